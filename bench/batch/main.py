"""Times `phong batch`. The argument is the build folder, which also holds the files meanwhile."""

import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from multiprocessing.synchronize import Barrier
from pathlib import Path

import numpy as np

import folders
import peer

CORES = len(os.sched_getaffinity(0))
DATASET_OPTIONS = (
    f"--views {peer.VIEWS} --size {peer.SIZE} --passes color,depth --up +y --target 0,0,0 "
    f"--azimuth 0 --elevation {peer.ELEVATION} --distance {peer.DISTANCE} --fov {peer.FOV}"
)


@dataclass
class Cost:
    seconds: float
    peak_mib: float  # of the largest process


def run_phong(build: Path, models: Path, output: Path, options: str) -> Cost:
    """From the command's start to its end. A child of Python would count Python's memory."""
    command = map(str, [build / "phong", "batch", models, "-o", output, "--threads", CORES])
    start = time.perf_counter()
    result = subprocess.run(
        ["time", "--format=%M", *command, *options.split()],
        stderr=subprocess.PIPE,
        text=True,
        check=False,
    )
    seconds = time.perf_counter() - start
    if result.returncode != 0:
        sys.exit(result.stderr[-2000:])
    return Cost(seconds, int(result.stderr.split()[-1]) / 1024)


def warm_up(models: list[Path], work: Path, ready: Barrier) -> None:
    """Makes the process's context, and compiles its shaders."""
    try:
        for model in models:
            peer.draw(model, work / "warm" / str(os.getpid()), views=2)
    except Exception:
        ready.abort()
        raise
    ready.wait()


def run_pyrender(work: Path, models: list[Path], samples: list[Path]) -> tuple[str, float]:
    """The driver and the seconds, with a warm process on each core and large models first."""
    context = multiprocessing.get_context("spawn")
    ready = context.Barrier(CORES + 1)
    tasks = [(work / "mixed" / model, work / "theirs" / model) for model in reversed(models)]
    with context.Pool(CORES, warm_up, (samples, work, ready)) as pool:
        ready.wait()
        start = time.perf_counter()
        pool.starmap(peer.draw, tasks, chunksize=1)
        seconds = time.perf_counter() - start
        return pool.apply(peer.driver), seconds


def check_depths(ours: Path, theirs: Path, models: list[Path]) -> float:
    """The worst view's median difference, in widths of a pixel.

    pyrender's depth is that of one sample of four, which lies 0.4 pixels from the centre.
    """
    pixel = 2 * peer.DISTANCE * np.tan(np.radians(peer.FOV / 2)) / peer.SIZE
    worst = 0.0
    for name in (model / f"{view:03}_depth.npy" for model in models for view in range(peer.VIEWS)):
        a, b = np.load(ours / name), np.load(theirs / name)
        both, either = (a > 0) & (b > 0), (a > 0) | (b > 0)
        worst = max(worst, float(np.median(np.abs(a - b)[both]) / pixel))
        if both.sum() <= 0.99 * either.sum() or worst > 0.5:
            sys.exit(f"{name}: phong's depth and pyrender's disagree")
    return worst


def mesa_settings(build: Path) -> list[dict[str, str]]:
    """For the system's Mesa, and then for conda-forge's if bench/run has installed it."""
    mesa = build / "bench" / "mesa"
    newer = {
        "LD_LIBRARY_PATH": str(mesa / "lib"),
        "__EGL_VENDOR_LIBRARY_DIRS": str(mesa / "share/glvnd/egl_vendor.d"),
    }
    return [{}, newer] if (mesa / "installed").exists() else [{}]


def time_phong(build: Path, work: Path) -> float:
    """The median of several runs, which together last about as long as one of the peer's."""
    times = []
    for _ in range(7):
        shutil.rmtree(work / "ours", ignore_errors=True)
        times.append(run_phong(build, work / "mixed", work / "ours", DATASET_OPTIONS).seconds)
    return float(np.median(times))


def time_dataset(build: Path, work: Path) -> None:
    models = folders.write_mixed(work / "mixed", folders.MIXED)
    kinds = [(100 + i, *kind[1:]) for i, kind in enumerate(folders.MIXED)]
    samples = [work / "samples" / model for model in folders.write_mixed(work / "samples", kinds)]
    views = len(models) * peer.VIEWS
    ours = time_phong(build, work)
    print(f"\n{len(models)} models, {peer.VIEWS} views each at {peer.SIZE}², colour and depth,")
    print(f"on {CORES} cores:\n")
    print("| | seconds | views a second | phong is faster by | depths differ by, in pixels |")
    print("|---|---|---|---|---|")
    print(f"| phong batch | {ours:.2f} | {views / ours:.0f} | | |", flush=True)
    for settings in mesa_settings(build):
        os.environ.update(settings)
        driver, theirs = run_pyrender(work, models, samples)
        for name in settings:
            del os.environ[name]
        difference = check_depths(work / "ours", work / "theirs", models)
        shutil.rmtree(work / "theirs")
        speed = f"{theirs:.2f} | {views / theirs:.0f} | {theirs / ours:.1f}x"
        print(f"| pyrender, {driver} | {speed} | {difference:.2f} |", flush=True)


def time_thumbnails(build: Path, work: Path) -> None:
    print(f"\nSmall STL files to 256² thumbnails, on {CORES} cores:\n")
    print("| files | files a second | MiB in the largest process | seconds to find all done |")
    print("|---|---|---|---|")
    for count in (1_000, 10_000):
        parts, output = work / f"parts{count}", work / f"thumbnails{count}"
        folders.write_parts(parts, count)
        first, again = (run_phong(build, parts, output, "--size 256") for _ in range(2))
        if len(list(output.rglob("*.png"))) != count:
            sys.exit(f"{output}: thumbnails are missing")
        speed = count / first.seconds
        print(f"| {count:,} | {speed:.0f} | {first.peak_mib:.1f} | {again.seconds:.2f} |")


def main() -> None:
    build = Path(sys.argv[1])
    for timing in (time_dataset, time_thumbnails):
        with tempfile.TemporaryDirectory(dir=build / "bench") as work:
            timing(build, Path(work))


if __name__ == "__main__":
    main()
