"""What Python adds to a call and to a start."""

import itertools
import os
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np

import phong

IMPORT = "import numpy, time; t = time.perf_counter(); import phong; print(time.perf_counter() - t)"


def calls() -> dict[str, Callable[[], object]]:
    """The same as those of calls.c."""
    scene, renderer = phong.load("@cube"), phong.Renderer(threads=1)
    camera, lamp = phong.Camera((3, 4, 5)), phong.Light("point", position=(2, 3, 4))
    angles = itertools.count(35, 1e-9)
    return {
        "`phong.render`, framed": lambda: phong.render(scene, size=32, threads=1),
        "a renderer and a camera": lambda: renderer.render(scene, camera=camera, size=32),
        "the same, with two passes and four more options": lambda: renderer.render(
            scene,
            camera=camera,
            size=(32, 32),
            passes=("color", "depth"),
            samples=1,
            shading="flat",
            background=1,
            light=lamp,
        ),
        "a new azimuth at each call": lambda: renderer.render(scene, size=32, azimuth=next(angles)),
    }


def report(build: Path) -> None:
    print("\nA warm call on a cube at 32², on one thread, in µs:\n")
    print("| | C | Python | Python adds |\n|---|---|---|---|")
    named, in_c, in_python = calls(), [], []
    for _ in range(12):  # in turns, so that both meet the machine at its quietest
        in_c.append(subprocess.check_output([build / "bench/phong_bench_calls"]).split())
        in_python.append(
            [min(timeit.repeat(call, number=20, repeat=40)) for call in named.values()]
        )
    best = np.array(in_c).astype(float).min(0), 1e6 / 20 * np.min(in_python, 0)
    for name, base, took in zip(named, *best, strict=True):
        print(f"| {name} | {base:.1f} | {took:.1f} | {took - base:.1f} |")

    with tempfile.TemporaryDirectory() as cache:  # an installed package has its bytecode
        settings = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        command = [sys.executable, "-c", IMPORT]
        seconds = min(float(subprocess.check_output(command, env=settings)) for _ in range(8))
    print(f"\n`import phong` adds {1e3 * seconds:.1f} ms to `import numpy`.")
