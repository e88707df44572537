"""Scenes that change in every frame. Y is up, and all is in view from the one camera."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import trimesh
from numpy.typing import NDArray

import folders

EYE, FOV, NEAR, FAR = (0.0, 1.7, 3.6), 30, 1, 10
FRAMES = 16

Array = NDArray[Any]


@dataclass
class Show:
    """One mesh. Either its vertices change, or the poses of its instances."""

    name: str
    size: int
    faces: Array
    vertices: Array  # (frames or 1, V, 3)
    poses: Array | None = None  # (frames, instances, 4, 4)


def deforming(size: int) -> Show:
    """A closed surface of about the size of a body model."""
    mesh = folders.bumpy_ring(14_000, 1)[0]
    mesh.merge_vertices()
    rest, phases = mesh.vertices, np.linspace(0, 2 * np.pi, FRAMES, endpoint=False)
    moved = [0.9 * rest + 0.06 * np.sin(4 * rest[:, [2, 0, 1]] + phase) for phase in phases]
    name = f"{len(mesh.faces):,} triangles that deform, {size}²"
    return Show(name, size, np.array(mesh.faces), np.array(moved, np.float32))


def moving() -> Show:
    """Parts that tumble and drift."""
    mesh, random = trimesh.creation.icosphere(2), np.random.default_rng(0)
    places, drifts, axes = random.uniform(-1, 1, (3, 200, 3))
    poses = np.array(
        [
            [trimesh.transformations.rotation_matrix(0.3 * frame, axis) for axis in axes]
            for frame in range(FRAMES)
        ]
    )
    poses[..., :3, 3] = 0.6 * places + 0.01 * np.arange(FRAMES)[:, None, None] * drifts
    vertices = np.array([mesh.vertices * (0.12, 0.05, 0.05)], np.float32)
    name = f"200 instances of {len(mesh.faces)} triangles that move, 128²"
    return Show(name, 128, np.array(mesh.faces), vertices, poses)
