"""The reflection model itself, through the renderer's own arithmetic."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from . import _arrays, _core, _options
from ._arrays import Array
from ._errors import ArgumentError
from ._mesh import Mesh
from ._options import Option

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_OPTIONS = frozenset({"light", "lights", "material", "ambient", "gamma", "preset"})


class Terms(NamedTuple):
    """Linear r, g, b for each point, unclamped. The total includes the emissive colour."""

    ambient: Array
    diffuse: Array
    specular: Array
    total: Array


class QuadPoint(NamedTuple):
    """u runs from corner 0 to corner 1, and v from corner 0 to corner 3. Outside, all is 0."""

    inside: bool
    u: float
    v: float
    terms: Terms


def _job(eye: ArrayLike, options: dict[str, Option]) -> _core.Job:
    _options.check(options, _OPTIONS)
    if isinstance(options.get("lights"), str):
        raise ArgumentError("a rig needs a scene and a camera; give the lights themselves")
    return _options.job({"eye": eye, **options})


def _vectors(name: str, given: ArrayLike) -> Array:
    array = _arrays.numbers(name, given)
    if array.shape[-1:] != (3,):
        raise ArgumentError(f"{name} must have the shape (..., 3), not {array.shape}")
    return array


def light_points(
    positions: ArrayLike, normals: ArrayLike, *, eye: ArrayLike, **options: Option
) -> Terms:
    """The terms at one point or at an array of points, (..., 3). Normals may have any length.

    The options are `light`, `material`, `ambient`, `gamma` and `preset`, as for `render`. By
    default there is no ambient light, and a light's intensity is 1.
    """
    points, directions = _vectors("positions", positions), _vectors("normals", normals)
    try:
        points, directions = np.broadcast_arrays(points, directions)
    except ValueError:
        shapes = f"{points.shape} do not go with normals of {directions.shape}"
        raise ArgumentError(f"positions of the shape {shapes}") from None
    terms = np.empty((*points.shape[:-1], len(Terms._fields), 3), np.float32)
    _core.light_points(
        _job(eye, options),
        _arrays.packed(points, np.float64),
        _arrays.packed(directions, np.float64),
        terms,
    )
    return Terms(*np.moveaxis(terms, -2, 0))


def light_quad(
    corners: ArrayLike, normals: ArrayLike, point: ArrayLike, *, eye: ArrayLike, **options: Option
) -> QuadPoint:
    """The terms at a point of a convex quad, with the normal interpolated from all four corners.
    The options are those of `light_points`."""
    terms = np.empty((len(Terms._fields), 3), np.float32)
    place = _core.light_quad(
        _job(eye, options),
        _arrays.packed(_arrays.shaped("corners", corners, (4, 3)), np.float64),
        _arrays.packed(_arrays.shaped("normals", normals, (4, 3)), np.float64),
        terms,
        _arrays.point("point", point),
    )
    return QuadPoint(*place, Terms(*terms))


def vertex_normals(
    vertices: ArrayLike,
    faces: ArrayLike | Sequence[Sequence[int]],
    *,
    normals: ArrayLike | str | None = None,
    crease: float | None = None,
) -> Array:
    """The unit normals that the renderer would use at each corner of each face: (F, 3, 3) for
    triangles, or (corners, 3) for faces of several sizes. A vertex on a crease has several."""
    mesh = Mesh(vertices, faces, normals=normals, crease=crease)
    result = mesh._corner_normals()
    return result if mesh._face_sizes else result.reshape(-1, mesh._face_size, 3)
