"""Scenes of placed objects."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from . import _arrays, _core, _options, _trimesh
from ._arrays import Array
from ._errors import ArgumentError, warn
from ._material import Texture
from ._mesh import Mesh
from ._model import Model
from ._options import Option

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# A path, a shape like "@sphere", a file's bytes, an open file, a Mesh, a Scene or one of its
# objects, a trimesh object, or a list of these.
Source: TypeAlias = Any
_Part: TypeAlias = "tuple[Mesh | Model, Array | None]"

_HUGE = 1e40  # a pose is checked before its object is added, which cannot be undone
_LOAD_OPTIONS = _options.MODEL | {"threads", "name", "preset"}


class SceneInfo(NamedTuple):
    """What `phong info` prints. Counts include every instance."""

    vertices: int
    polygons: int
    triangles: int
    lines: int
    points: int
    meshes: int
    lights: int
    min: tuple[float, float, float]
    max: tuple[float, float, float]
    up: tuple[float, float, float]
    instances: list[str]
    """Their names, by their numbers in the id pass."""
    materials: list[str]
    textures: list[str]
    warnings: list[str]
    inputs: list[str]


class Object:
    """A mesh or a model at one place in a scene. `Scene.add` makes them."""

    def __init__(self, scene: _core.Scene, source: Mesh | Model, added: _core.Added) -> None:
        self._scene, self._source = scene, source
        self.number = added[0]
        """Its place in the scene's objects and poses."""
        self.instances = range(*added[1])
        """Its numbers in the id pass. A mesh has one, and a model may have many."""

    @property
    def mesh(self) -> Mesh | None:
        """Through which its vertices change. A model from a file has none."""
        return self._source if isinstance(self._source, Mesh) else None

    @property
    def pose(self) -> Array:
        """A 4x4 matrix from its own coordinates to the world. Assign a new one to move it."""
        return _poses(self._scene, self.number, (4, 4))

    @pose.setter
    def pose(self, pose: ArrayLike) -> None:
        _core.move(self._scene, self.number, _matrices("pose", pose, (4, 4)))

    def __reduce__(self) -> Any:
        raise TypeError("pickle the scene, and take the object from its objects")

    def __repr__(self) -> str:
        return f"<phong.Object {self.number}>"


def _matrices(name: str, given: ArrayLike, shape: tuple[int | None, ...]) -> Array:
    return _arrays.packed(_arrays.shaped(name, given, shape), np.float64)


def _poses(scene: _core.Scene, first: int, shape: tuple[int, ...]) -> Array:
    poses = np.empty(shape)
    _core.get_poses(scene, first, poses)
    poses.setflags(write=False)
    return poses


def _parts(source: Source, options: dict[str, Option]) -> Iterator[_Part]:
    """The meshes and models of a source, with their poses."""
    if isinstance(source, list | tuple):
        for each in source:
            yield from _parts(each, options)
    elif isinstance(source, str | os.PathLike):
        path = os.fsdecode(source)
        is_literal = not isinstance(source, str) and (path == "-" or path.startswith("@"))
        yield Model("./" * is_literal + path, None, options | {"name": None}), None
    elif isinstance(source, bytes | bytearray | memoryview) or hasattr(source, "read"):
        content = source.read() if hasattr(source, "read") else source
        name = options.get("name") or getattr(source, "name", None)
        yield (
            Model(
                os.fsdecode(name) if isinstance(name, str | os.PathLike) else "model",
                content.encode() if isinstance(content, str) else bytes(content),
                options | {"name": None},
            ),
            None,
        )
    elif _trimesh.is_trimesh(source):
        yield from _trimesh.parts(source, options)
    elif options.get("normals") is not None or options.get("crease") is not None:
        raise TypeError(f"a {type(source).__name__} takes normals and crease only as it is made")
    elif isinstance(source, Mesh):
        yield source, None
    elif isinstance(source, Object):
        yield source._source, source.pose
    elif isinstance(source, Scene):
        if source._normalization is not None:
            raise ArgumentError("a normalised scene cannot be added to another")
        yield from _parts(source._objects, options)
    else:
        raise TypeError(
            f"expected a path, bytes, a phong.Mesh, a phong.Scene or a trimesh object, "
            f"not {type(source).__name__}"
        )


class Scene:
    """Meshes and models, each with a pose. Any number of threads may draw and change it.

    The sources and options are those of `load`. A scene pickles with the contents of its files.
    """

    def __init__(self, *sources: Source, **options: Option) -> None:
        _options.check(options, _LOAD_OPTIONS)
        self._native = _core.make_scene()
        self._objects: list[Object] = []
        self._firsts: dict[int, int] = {}  # the first object of each source, by the source's id
        self._textures: dict[Texture, int] = {}
        self._has_up = False
        self._normalization: Array | None = None
        self._name = "scene"  # it seeds random layouts
        if (up := options.pop("up", None)) is not None:
            self.up = up
        if options and not sources:
            raise TypeError(f"{min(options)} is for loading; give it to add, with the model")
        self.extend(sources, **options)

    def add(self, source: Source, pose: ArrayLike | None = None, **options: Option) -> Object:
        """Places a mesh or a model, by a 4x4 matrix. The options are those of `load`.

        A Mesh, a loaded model or an object that is added again shares its memory with the first.
        """
        _options.check(options, _LOAD_OPTIONS - {"up"})
        parts = list(_parts(source, options))
        if len(parts) != 1:
            raise ArgumentError(f"add takes one object, not {len(parts)}; use extend")
        given = parts[0][1] if pose is None else _matrices("pose", pose, (4, 4))
        return self._place(parts[0][0], given)

    def extend(self, source: Source, **options: Option) -> list[Object]:
        """Adds each object of a list, of another scene or of a trimesh scene, where it stands."""
        _options.check(options, _LOAD_OPTIONS - {"up"})
        return [self._place(part, pose) for part, pose in list(_parts(source, options))]

    def _place(self, source: Mesh | Model, pose: Array | None) -> Object:
        if pose is not None and not (
            np.abs(pose).max() < _HUGE and pose[3].tolist() == [0, 0, 0, 1]
        ):
            raise ArgumentError(f"a pose must be finite and under {_HUGE}, and end with 0 0 0 1")
        first = self._firsts.get(id(source))
        if first is not None:
            added = _core.repeat(self._native, first)
        elif isinstance(source, Mesh):
            added = source._add_to(self._native, self._texture_number)
            source._numbers[self] = added[0]
        else:
            added = source.add_to(self._native)
        placed = Object(self._native, source, added)
        self._firsts.setdefault(id(source), placed.number)
        self._objects.append(placed)
        if pose is not None:
            placed.pose = pose
        if placed.number == 0:
            self._follow(source)
        for message in added[2]:
            warn(message)
        return placed

    def _follow(self, first: Mesh | Model) -> None:
        if isinstance(first, Model):
            self._name = first.name
        elif first._options["up"] is not None and not self._has_up:
            self.up = first._options["up"]

    def _texture_number(self, texture: Texture) -> int:
        if texture not in self._textures:
            self._textures[texture] = _core.add_texture(self._native, texture._pixels)
        return self._textures[texture]

    @property
    def objects(self) -> list[Object]:
        """In the order of their numbers."""
        return sorted(self._objects, key=lambda placed: placed.number)

    @property
    def poses(self) -> Array:
        """(N, 4, 4), of all objects. To assign new ones moves them all in one call."""
        return _poses(self._native, 0, (len(self._objects), 4, 4))

    @poses.setter
    def poses(self, poses: ArrayLike) -> None:
        _core.move(self._native, 0, _matrices("poses", poses, (len(self._objects), 4, 4)))

    @property
    def up(self) -> tuple[float, float, float]:
        """The axis that cameras keep upright. It can be set to "+z" and so on, or to a vector."""
        return self.info.up

    @up.setter
    def up(self, up: str | ArrayLike) -> None:
        _core.set_up(self._native, _options.job({"up": up}))
        self._has_up = True

    @property
    def info(self) -> SceneInfo:
        return SceneInfo(*_core.describe_scene(self._native))

    def normalize(self) -> Array:
        """Centres the scene, with its longest side 1 and Z up, and returns the matrix that did so.
        After that it cannot change."""
        if self._normalization is None:
            matrix, self._first_up = np.empty((4, 4)), self.up
            _core.normalize(self._native, matrix)
            self._normalization = matrix
        return self._normalization.copy()

    def __reduce__(self) -> Any:
        is_normalized = self._normalization is not None
        up = self._first_up if is_normalized else self.up
        sources = [placed._source for placed in self.objects]
        return _rebuild, (sources, self.poses, up, is_normalized)

    def __repr__(self) -> str:
        return f"<phong.Scene of {len(self._objects)} objects and {self.info.triangles} triangles>"


def _rebuild(
    sources: list[Mesh | Model], poses: Array, up: ArrayLike, is_normalized: bool
) -> Scene:
    scene = Scene(up=up)
    for source, pose in zip(sources, poses, strict=True):
        scene._place(source, None if (pose == np.eye(4)).all() else pose)
    if is_normalized:
        scene.normalize()
    return scene


def load(*sources: Source, **options: Option) -> Scene:
    """A scene of model files, shapes like "@sphere", files' bytes, meshes or trimesh objects.

    The options are the command's `up`, `mtl`, `plate`, `asset_root`, `normals`, `crease`, `preset`,
    `strict` and `threads`. Bytes may have a `name`, whose extension tells the format, and read side
    files only from `asset_root`. What a model lacks is a `ModelWarning`, or with `strict` an error.
    """
    if not sources:
        raise TypeError("load needs a model")
    return Scene(*sources, **options)
