"""Meshes from arrays."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _arrays, _core, _options
from ._arrays import Array
from ._errors import ArgumentError
from ._material import Color, Material, Picture, Texture, as_texture
from ._options import Option

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._scene import Scene

_LIGHT_OF_LEVELS = np.array(_core.light_of_levels(), np.float32)


class FaceIndexError(ArgumentError, IndexError):
    """A face uses a vertex that there is not."""


def _positions(vertices: ArrayLike, count: int | None = None) -> Array:
    array = _arrays.shaped("vertices", vertices, (count, 3))
    return _arrays.frozen(array, np.float64 if array.itemsize >= 8 else np.float32)


def _attribute(name: str, values: ArrayLike | None, count: int, width: int) -> Array | None:
    if values is None:
        return None
    return _arrays.frozen(_arrays.shaped(name, values, (count, width)), np.float32)


def _linear_colors(colors: ArrayLike, count: int) -> Array:
    array = _arrays.numbers("colors", colors)
    array = _arrays.shaped("colors", array, (count, 4 if array.shape[-1:] == (4,) else 3))[:, :3]
    if array.dtype.kind != "f":
        array = _LIGHT_OF_LEVELS[_arrays.levels("colors", array)]
    elif array.max(initial=0) > 2:
        raise ArgumentError(f"colors that are floats run from 0 to 1, not to {array.max()}")
    return _arrays.frozen(array, np.float32)


def _corners(faces: ArrayLike | Sequence[Sequence[int]]) -> tuple[Array, Array | None]:
    """The indices: a row for each face, or flat with the size of each face."""
    if (
        isinstance(faces, list | tuple)
        and len({len(face) for face in faces if hasattr(face, "__len__")}) > 1
    ):
        flat = _arrays.shaped("faces", [index for face in faces for index in face], (None,))
        return flat, np.array([len(face) for face in faces], np.uint32)
    array = _arrays.numbers("faces", faces)
    return _arrays.shaped(
        "faces", array, (None, (array.shape[-1] if array.ndim > 1 else 0) or 3)
    ), None


def _check_indices(indices: Array, sizes: Array | None, count: int) -> None:
    is_whole = indices.dtype.kind != "f" or bool((indices == np.floor(indices)).all())
    if indices.size == 0 or (is_whole and indices.min() >= 0 and indices.max() < count):
        return
    flat = indices.ravel()
    corner = int(np.argmin((flat >= 0) & (flat < count) & (flat == np.floor(flat))))
    face = (
        corner // indices.shape[1]
        if sizes is None
        else np.searchsorted(sizes.cumsum(), corner, "right")
    )
    raise FaceIndexError(f"faces[{face}] uses vertex {flat[corner]}, but there are {count}")


class Mesh:
    """Polygons, lines or points, copied from arrays. Polygons meet where they share an index.

    `vertices` is (V, 3). `faces` is (F, 3) for triangles, (F, 4) for quads and so on, (F, 2) for
    lines, a list of faces of any sizes, or None for a point at each vertex.

    `normals`, `colors`, `uvs` and `second_uvs` have a row for each vertex. Colours that are whole
    numbers are sRGB from 0 to 255, and floats are linear light; a fourth column is ignored.
    `color` is one colour for all, and `texture` the diffuse map. `normals` may instead say how to
    weigh polygons, and those more than `crease` degrees apart keep a sharp edge (180 by default).
    `preset` may choose those two. `up` is that of a scene which starts with the mesh.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | Sequence[Sequence[int]] | None = None,
        *,
        normals: ArrayLike | str | None = None,
        colors: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        second_uvs: ArrayLike | None = None,
        color: Color | None = None,
        texture: Texture | Picture | None = None,
        material: Material | Mapping[str, Option] | None = None,
        crease: float | None = None,
        preset: str | None = None,
        up: str | ArrayLike | None = None,
    ) -> None:
        self._vertices = _positions(vertices)
        count = len(self._vertices)
        indices, sizes = _corners(np.arange(count).reshape(-1, 1) if faces is None else faces)
        _check_indices(indices, sizes, count)
        self._indices = indices.astype(np.uint32, copy=False).tobytes()
        self._face_size: int = indices.shape[1] if sizes is None else 1
        self._face_sizes = None if sizes is None else sizes.tobytes()

        weights = normals if isinstance(normals, str) else None
        self._options = {"normals": weights, "crease": crease, "preset": preset, "up": up}
        _options.job(self._options)
        self._normals = None if weights else _attribute("normals", normals, count, 3)
        self._colors = None if colors is None else _linear_colors(colors, count)
        self._uvs = _attribute("uvs", uvs, count, 2), _attribute("second_uvs", second_uvs, count, 2)
        self._texture = None if texture is None else as_texture(texture)
        self._material = self._choose_material(material, color)
        self._forget_scenes()

    def _choose_material(
        self, material: Material | Mapping[str, Option] | None, color: Color | None
    ) -> Material | None:
        if color is not None and material is not None:
            raise ArgumentError("color cannot go with material; give the material a diffuse")
        if isinstance(material, Mapping):
            material = Material(**material)
        elif material is None and (color is not None or self._texture):
            material = Material(diffuse=color)
        elif not isinstance(material, Material | None):
            raise TypeError(f"material must be a phong.Material or a dict, not {material!r}")
        if (self._texture or (material and material._maps)) and all(uv is None for uv in self._uvs):
            raise ArgumentError("a texture needs uvs")
        return material

    def _forget_scenes(self) -> None:
        self._numbers = weakref.WeakKeyDictionary["Scene", int]()  # in each scene that holds it
        self._alone: Scene | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {
            key: value for key, value in vars(self).items() if key not in ("_numbers", "_alone")
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._vertices = _positions(self._vertices)
        self._forget_scenes()

    def _geometry(self) -> _core.Geometry:
        return (
            self._vertices,
            self._vertices.itemsize == 8,
            self._normals,
            self._colors,
            *self._uvs,
            self._indices,
            self._face_size,
            self._face_sizes,
            _options.job(self._options),
        )

    def _corner_normals(self) -> Array:
        normals = np.empty((len(self._indices) // 4, 3), np.float32)
        _core.vertex_normals(self._geometry(), normals)
        return normals

    def _with_preset(self, preset: str) -> Mesh:
        other = Mesh.__new__(Mesh)
        other.__setstate__(self.__getstate__() | {"_options": self._options | {"preset": preset}})
        return other

    def _add_to(self, scene: _core.Scene, number_of: Callable[[Texture], int]) -> _core.Added:
        has_colors = self._colors is not None
        look = (
            self._material._look(number_of, self._texture, has_colors) if self._material else None
        )
        return _core.add_mesh(scene, self._geometry(), look)

    @property
    def vertices(self) -> Array:
        """They cannot be written to. To assign new ones is to call `deform`."""
        return self._vertices

    @vertices.setter
    def vertices(self, vertices: ArrayLike) -> None:
        self.deform(vertices)

    def deform(self, vertices: ArrayLike, normals: ArrayLike | None = None) -> None:
        """Replaces the vertices with as many others, in every scene that holds the mesh. It is
        cheap enough for each frame. The normals follow, unless they are given."""
        positions = _positions(vertices, len(self._vertices))
        directions = _attribute("normals", normals, len(positions), 3)
        for reference in self._numbers.keyrefs():
            if (scene := reference()) is not None:
                number = self._numbers[scene]
                _core.deform(scene._native, number, positions, positions.itemsize == 8, directions)
        self._vertices, self._normals = positions, directions

    def __repr__(self) -> str:
        faces = len(self._face_sizes or self._indices) // (4 * self._face_size)
        return f"<phong.Mesh of {len(self._vertices)} vertices and {faces} faces>"
