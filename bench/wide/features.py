"""Each kind of model and of view, against a plain frame of a smooth mesh."""

from pathlib import Path
from typing import Any

import numpy as np

import phong
from measuring import Bench, Options, fastest, print_table

PLAIN = "ring-100000.ply"


def lamps(count: int) -> Options:
    places = np.random.default_rng(0).uniform(-4, 4, (count, 3))
    return {"light": [f"point position={x},{y},{z} color={2 / count}" for x, y, z in places]}


GLASS = {"material": "opacity=0.5"}
CASES: dict[str, tuple[str | Path, Options]] = {
    "plain": (PLAIN, {}),
    "flat shading": (PLAIN, {"shading": "flat"}),
    "Gouraud shading": (PLAIN, {"shading": "gouraud"}),
    "1 sample": (PLAIN, {"samples": 1}),
    "16 samples": (PLAIN, {"samples": 16}),
    "1 point light": (PLAIN, lamps(1)),
    "8 point lights": (PLAIN, lamps(8)),
    "64 point lights": (PLAIN, lamps(64)),
    "all six passes": (PLAIN, {"passes": "color,depth,normal,mask,albedo,id"}),
    "glass": (PLAIN, GLASS),
    "quads": ("quads-100000.obj", {}),
    "quads, Gouraud shading": ("quads-100000.obj", {"shading": "gouraud"}),
    "a texture of 2048²": ("textured-100000.glb", {}),
    "shuffled triangles": ("shuffled-100000.ply", {}),
    "long thin triangles": ("slivers-100000.stl", {}),
    "100,000 points": ("points-100000.ply", {}),
    "500 instances": ("instances-500.gltf", {}),
    "500 instances of glass": ("instances-500.gltf", GLASS),
    "500 meshes": ("meshes-500.gltf", {}),
    "inside 5,000 instances": (
        "instances-5000.gltf",
        {"eye": "0,0,0", "target": "1,0,0", "fov": 90},
    ),
}


def time_frame(scene: phong.Scene, options: Options) -> float:
    """The first frame completes the scene, and is not timed."""
    drawn: Any = phong.render(scene, **options)
    if not (drawn.color if "passes" in options else drawn).any():
        raise SystemExit(f"nothing was drawn with {options}")
    return fastest(lambda: phong.render(scene, **options))


def time_case(bench: Bench, model: str | Path, options: Options) -> tuple[float, ...]:
    run = bench.render(model, options | {"size": 512})
    scene = phong.load(bench.model(model))
    warm = (time_frame(scene, options | {"size": size}) for size in (64, 512))
    return run.ms, run.peak_mib, run.stages["render"], *warm


def report(bench: Bench, own_models: list[Path]) -> None:
    cases = CASES.copy()
    cases.update({str(path): (path, {}) for path in own_models})
    if not (chosen := bench.choose("frames", cases)):
        return
    timed = {name: time_case(bench, *cases[name]) for name in {"plain": None} | chosen}
    print_table(
        "Frames of 512², of 100,000 triangles unless a case says otherwise, in ms:",
        "case | command | its MiB | C, first frame | Python, 64² | Python | times the plain frame",
        [(name, *figures, figures[-1] / timed["plain"][-1]) for name, figures in timed.items()],
    )
