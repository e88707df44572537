"""The folders of models that are timed. Y is up, and each model fits in the unit ball."""

from pathlib import Path

import numpy as np
import trimesh
from PIL import Image

# Triangles, format, and the side of the texture or 0.
MIXED = [
    (1_000, "stl", 0),
    (4_000, "obj", 512),
    (5_000, "off", 0),
    (10_000, "glb", 1024),
    (15_000, "stl", 0),
    (30_000, "obj", 1024),
    (50_000, "glb", 2048),
    (70_000, "ply", 0),
]


def bumpy_ring(triangles: int, seed: int) -> tuple[trimesh.Trimesh, np.typing.NDArray[np.float64]]:
    """A closed, wavy torus that hides parts of itself, and its texture coordinates."""
    steps = round((triangles / 2) ** 0.5)
    u, v = np.meshgrid(*[np.linspace(0, 1, steps + 1)] * 2, indexing="ij")
    around, across = 2 * np.pi * (u % 1), 2 * np.pi * (v % 1)
    thickness = 0.3 + 0.05 * np.sin((3 + seed % 5) * around + seed) * np.sin(3 * across)
    reach = 0.62 + thickness * np.cos(across)
    height = thickness * np.sin(across) + 0.25 * np.sin(2 * around + seed)
    points = np.stack([reach * np.sin(around), height, reach * np.cos(around)], axis=-1)
    index = np.arange(u.size).reshape(u.shape)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    faces = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    mesh = trimesh.Trimesh(points.reshape(-1, 3), faces, process=False)
    return mesh, np.stack([u, v], axis=-1).reshape(-1, 2)


def texture(side: int) -> Image.Image:
    """Coloured patches with a fine grain."""
    random = np.random.default_rng(side)
    patches = random.integers(40, 220, (16, 16, 3)).repeat(side // 16, 0).repeat(side // 16, 1)
    return Image.fromarray((patches + random.integers(0, 16, (side, side, 1))).astype(np.uint8))


def write_mixed(folder: Path, kinds: list[tuple[int, str, int]]) -> list[Path]:
    """Writes each model into a folder of its own. Returns their paths from the first folder."""
    models = []
    for seed, (triangles, extension, side) in enumerate(kinds):
        mesh, uvs = bumpy_ring(triangles, seed)
        _ = mesh.vertex_normals  # trimesh saves them only once they are computed
        if side:
            mesh.visual = trimesh.visual.TextureVisuals(uvs, image=texture(side))
        models.append(Path(str(triangles), f"model.{extension}"))
        (folder / models[-1]).parent.mkdir(parents=True)
        mesh.export(folder / models[-1])
    return models


def write_parts(folder: Path, count: int) -> None:
    """Binary STL files of 200 to 2,000 triangles, a hundred to a folder."""
    shapes = [bumpy_ring(200 + 18 * seed, seed)[0] for seed in range(100)]
    files = [trimesh.exchange.stl.export_stl(shape) for shape in shapes]
    for number in range(count):
        path = folder / str(number // 100) / f"{number}.stl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(files[number % 100])
