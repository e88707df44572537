"""Times the Python package. The arguments are the build folder, and any of the parts to run."""

import multiprocessing
import os
import statistics
import sys
import time
from pathlib import Path

import numpy as np

import overhead
import peer
import players
import shows
from main import CORES, mesa_settings
from shows import FRAMES, Array, Show

Timing = tuple[float, Array]  # the median frame's milliseconds, and the last frame's depth


def time_player(play: players.Player) -> Timing:
    """The first frames warm it up. A fast renderer gets several rounds."""
    play(0), play(1)
    seconds: list[float] = []
    while sum(seconds) < 0.3:
        for frame in range(FRAMES):
            start = time.perf_counter()
            depth = play(frame)[1]
            seconds.append(time.perf_counter() - start)
    return 1e3 * statistics.median(seconds), depth


def time_pyrender(chosen: list[Show]) -> tuple[str, list[Timing]]:
    timings = [time_player(players.with_pyrender(show)) for show in chosen]
    return f"pyrender, {peer.driver()}", timings


def time_in_a_process(chosen: list[Show], settings: dict[str, str]) -> tuple[str, list[Timing]]:
    """A process reads the settings that choose its Mesa only as it starts."""
    os.environ.update(settings)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        for name in settings:
            del os.environ[name]
        return pool.apply(time_pyrender, (chosen,))


def check_depths(name: str, ours: Array, theirs: Array) -> None:
    """The peers' depths are taken up to half a pixel from the centre in each direction."""
    both, either = (ours > 0) & (theirs > 0), (ours > 0) | (theirs > 0)
    pixel = 2 * np.linalg.norm(shows.EYE) * np.tan(np.radians(shows.FOV / 2)) / len(ours)
    if both.sum() < 0.8 * either.sum() or np.median(np.abs(ours - theirs)[both]) > pixel:
        sys.exit(f"{name} drew another picture than phong")


def race(build: Path, chosen: list[Show]) -> None:
    rivals = [(*time_in_a_process(chosen, settings), 4) for settings in mesa_settings(build)]
    rivals.append(("PyBullet", [time_player(players.with_pybullet(show)) for show in chosen], 1))
    print(f"\nA change and then colour and depth as arrays, in ms a frame, on {CORES} cores:\n")
    print("| scene | peer | samples | peer | phong | phong is faster by |")
    print("|---|---|---|---|---|---|")
    for index, show in enumerate(chosen):
        by_samples = {count: time_player(players.with_phong(show, count)) for count in (1, 4)}
        for name, timings, samples in rivals:
            (ours, depth), (theirs, their_depth) = by_samples[samples], timings[index]
            check_depths(name, depth, their_depth)
            figures = f"{samples} | {theirs:.2f} | {ours:.2f} | {theirs / ours:.1f}x"
            print(f"| {show.name} | {name} | {figures} |", flush=True)


def main() -> None:
    build, parts = Path(sys.argv[1]), sys.argv[2:] or ["overhead", "deforming", "moving"]
    if "overhead" in parts:
        overhead.report(build)
    chosen = [shows.deforming(size) for size in (256, 512) if "deforming" in parts]
    if "moving" in parts:
        chosen.append(shows.moving())
    if chosen:
        race(build, chosen)


if __name__ == "__main__":
    main()
