"""Times whole processes that turn one model into one picture, with their default settings."""

import argparse
import importlib.metadata
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

import folders

SIZE = 512
FRAMES = 60
CORES = len(os.sched_getaffinity(0))
OUR_RUNS, THEIR_RUNS = 9, 2  # after one that warms the caches and measures memory

# Triangles, format, and the side of the texture or 0.
KINDS = [
    (5_000, "stl", 0),
    (6_000, "obj", 1024),
    (20_000, "glb", 1024),
    (70_000, "obj", 0),
    (90_000, "ply", 0),
    (100_000, "stl", 0),
    (1_000_000, "stl", 0),
    (1_000_000, "ply", 0),
    (1_000_000, "obj", 0),
]
TURNTABLE = KINDS[3]  # as large as the Stanford bunny

Command = Callable[[Path, Path], list[object]]  # from a model and a picture


@dataclass
class Cost:
    seconds: float
    peak_mib: float


def seconds_of(words: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def measure(command: Command, model: Path, picture: Path, runs: int) -> Cost | None:
    """The fastest run. None if the program fails, or draws nothing."""
    words = [str(word) for word in command(model, picture)]
    picture.unlink(missing_ok=True)
    # A child of Python would count Python's memory.
    first = subprocess.run(["time", "--format=\n%M", *words], capture_output=True, check=False)
    if first.returncode != 0 or not picture.exists():
        return None
    with Image.open(picture) as image:
        pixels = np.asarray(image.convert("RGBA"))
    if pixels.shape[:2] != (SIZE, SIZE) or (pixels == pixels[0, 0]).all():
        return None
    return Cost(min(seconds_of(words) for _ in range(runs)), int(first.stderr.split()[-1]) / 1024)


@contextmanager
def x_server() -> Iterator[None]:
    words = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"
        try:
            yield
        finally:
            server.terminate()


def debian_f3d(model: Path, picture: Path) -> list[object]:
    return ["f3d", model, "--resolution", f"{SIZE},{SIZE}", "--output", picture]


def pypi_f3d(api: str) -> Command:
    script = Path(__file__).with_name("pypi_f3d.py")
    return lambda model, picture: [sys.executable, script, api, SIZE, model, picture]


def choose_peers(sample: Path, picture: Path) -> dict[str, Command]:
    """PyPI's F3D gets whichever of EGL and GLX is faster here."""
    costs = {api: measure(pypi_f3d(api), sample, picture, THEIR_RUNS) for api in ("egl", "glx")}
    _, api = min((cost.seconds, api) for api, cost in costs.items() if cost)
    about = subprocess.run(["f3d", "--version"], capture_output=True, text=True, check=True).stdout
    return {
        f"Debian's F3D {re.findall(r'[0-9]+(?:[.][0-9]+)+', about)[0]}": debian_f3d,
        f"PyPI's F3D {importlib.metadata.version('f3d')}, {api.upper()}": pypi_f3d(api),
    }


def cell(cost: Cost | None) -> str:
    return f"{1000 * cost.seconds:.1f} ms, {cost.peak_mib:.0f} MiB" if cost else "draws nothing"


def race(phong: Path, models: dict[str, Path], picture: Path) -> None:
    def render(model: Path, picture: Path) -> list[object]:
        return [phong, "render", model, "--size", SIZE, "-o", picture]

    peers = choose_peers(next(iter(models.values())), picture)
    print(f"\nFile to PNG at {SIZE}², whole processes, on {CORES} cores:\n")
    print(f"| model | phong | {' | '.join(peers)} | faster by | share of the memory |")
    print("|---|---|---|---|---|---|")
    ratios = []
    for name, model in models.items():
        ours = measure(render, model, picture, OUR_RUNS)
        if not ours:
            sys.exit(f"{model}: phong draws nothing")
        theirs = [measure(peer, model, picture, THEIR_RUNS) for peer in peers.values()]
        verdict = "|"
        if drawn := [cost for cost in theirs if cost]:
            ratios.append(min(cost.seconds for cost in drawn) / ours.seconds)
            share = ours.peak_mib / min(cost.peak_mib for cost in drawn)
            verdict = f"{ratios[-1]:.1f}x | {share:.0%}"
        print(f"| {name} | {' | '.join(map(cell, [ours, *theirs]))} | {verdict} |", flush=True)
    if ratios:
        print(f"\nThe geometric mean is {statistics.geometric_mean(ratios):.1f}x.")


def time_turntables(phong: Path, models: dict[str, Path], work: Path) -> None:
    def render(model: Path, picture: Path) -> list[object]:
        return [phong, "render", model, "--size", SIZE, "--views", FRAMES, "-o", picture]

    print(f"\nTurntables of {FRAMES} frames at {SIZE}², whole processes, on {CORES} cores:\n")
    print("| model | file | phong | MiB in the file |\n|---|---|---|---|")
    for name, model in models.items():
        for picture in work / "spin.gif", work / "spin.webp":
            cost = measure(render, model, picture, 2)
            size = picture.stat().st_size / 2**20
            print(f"| {name} | {picture.name} | {cell(cost)} | {size:.1f} |", flush=True)


def name_of(kind: tuple[int, str, int]) -> str:
    triangles, extension, side = kind
    return f"{extension.upper()}, {triangles:,} triangles" + (f", {side}² texture" if side else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("models", nargs="*", type=Path, help="files beside the generated ones")
    parser.add_argument("--only", default="", help="a regular expression for the models' names")
    arguments = parser.parse_intermixed_args()
    phong = arguments.build.resolve() / "phong"
    given = {str(path): path for path in arguments.models}
    with tempfile.TemporaryDirectory(dir=arguments.build / "bench") as folder:
        work = Path(folder)
        models: dict[str, Path] = {}
        for kind in KINDS:
            if re.search(arguments.only, name_of(kind)):
                place = work / str(len(models))  # F3D's command would split a path at its commas
                models[name_of(kind)] = place / folders.write_mixed(place, [kind])[0]
        models |= {name: path for name, path in given.items() if re.search(arguments.only, name)}
        if not models:
            parser.error("no model has such a name")
        with x_server():
            race(phong, models, work / "picture.png")
        turning = [name for name in models if name == name_of(TURNTABLE) or "bunny" in name]
        if turning:
            time_turntables(phong, {name: models[name] for name in turning}, work)


if __name__ == "__main__":
    main()
