"""Cameras that are given outright, and layouts that are fitted to a scene."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

import numpy as np

from . import _arrays, _core, _options
from ._arrays import Array
from ._errors import ArgumentError
from ._options import Option

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Size: TypeAlias = int | tuple[int, int]


def _width_and_height(size: Size) -> tuple[int, int]:
    sides = size if isinstance(size, tuple | list | np.ndarray) else (size, size)
    if len(sides) != 2 or not all(0 < side < 2**31 and side == int(side) for side in sides):
        raise ArgumentError(f"size must be N or (width, height), in whole pixels, not {size!r}")
    return int(sides[0]), int(sides[1])


def _focal_lengths_and_centre(intrinsics: ArrayLike) -> tuple[float, ...]:
    array = _arrays.numbers("intrinsics", intrinsics)
    if array.shape == (4,):
        fx, fy, cx, cy = array.tolist()
    else:
        (fx, skew, cx), (below, fy, cy), last = _arrays.shaped("K", array, (3, 3)).tolist()
        if skew or below or last != [0, 0, 1]:
            raise ArgumentError("K must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with no skew")
    if not (fx > 0 and fy > 0):
        raise ArgumentError("intrinsics must have positive focal lengths")
    return fx, fy, cx, cy


class Camera:
    """A camera at `eye` that looks at `target`. It is never refitted, and never changes.

    `up` is by default the scene's. The lens is one of `fov`, in vertical degrees and 30 by default;
    `ortho`, the height of an orthographic picture; and `intrinsics`, which are K or (fx, fy, cx, cy)
    with the first pixel's centre at (0, 0). `size` is (width, height): that of its pictures by
    default, and the one that intrinsics are for.
    """

    __slots__ = ("_fields",)
    _fields: _core.Fields

    def __init__(
        self,
        eye: ArrayLike,
        target: ArrayLike = (0, 0, 0),
        up: ArrayLike | None = None,
        *,
        fov: float | None = None,
        ortho: float | bool | None = None,
        intrinsics: ArrayLike | None = None,
        size: Size | None = None,
        near: float | None = None,
        far: float | None = None,
    ) -> None:
        if fov is not None and intrinsics is not None:
            raise ArgumentError("intrinsics cannot go with fov")
        self._fields = (
            _arrays.point("eye", eye),
            _arrays.point("target", target),
            (0.0, 0.0, 0.0) if up is None else _arrays.point("up", up),
            float(fov or 0),
            bool(ortho),
            0.0 if ortho is True else float(ortho or 0),
            float(near or 0),
            float(far or 0),
            (0.0,) * 4 if intrinsics is None else _focal_lengths_and_centre(intrinsics),
            (0, 0) if size is None else _width_and_height(size),
        )
        _core.check_camera(self._fields)

    @classmethod
    def look_at(
        cls, eye: ArrayLike, target: ArrayLike = (0, 0, 0), up: ArrayLike | None = None, **lens: Any
    ) -> Self:
        """The same as the constructor."""
        return cls(eye, target, up, **lens)

    @classmethod
    def from_pose(
        cls, pose: ArrayLike, axes: Literal["opengl", "opencv"] = "opengl", **lens: Any
    ) -> Self:
        """From a 4x4 or 3x4 camera-to-world matrix. The lens is as for the constructor.

        OpenGL's camera has X right and Y up, and looks along -Z. OpenCV's has Y down, and looks
        along +Z.
        """
        if axes not in ("opengl", "opencv"):
            raise ArgumentError(f"axes must be 'opengl' or 'opencv', not {axes!r}")
        given = _arrays.numbers("pose", pose)
        matrix = _arrays.shaped("pose", given, (3, 4) if given.shape[-2:] == (3, 4) else (4, 4))
        if not all(abs(matrix[3:] - (0, 0, 0, 1)).ravel() < 1e-4):
            raise ArgumentError("the last row of pose must be 0 0 0 1; is it transposed?")
        rotation, shift = matrix[:3, :3].tolist(), matrix[:3, 3].tolist()
        return cls(*_core.place_camera(rotation, shift, axes == "opencv", False), **lens)

    @classmethod
    def opencv(
        cls,
        K: ArrayLike,
        R: ArrayLike | None = None,
        t: ArrayLike = (0, 0, 0),
        *,
        size: Size,
        near: float | None = None,
        far: float | None = None,
    ) -> Self:
        """The camera that projects a point x of the world to K (R x + t), at (width, height)."""
        rotation = np.eye(3) if R is None else _arrays.shaped("the matrix R", R, (3, 3))
        place = _core.place_camera(rotation.tolist(), _arrays.point("t", t), True, True)
        return cls(*place, intrinsics=K, size=size, near=near, far=far)

    @classmethod
    def _of(cls, fields: _core.Fields) -> Self:
        camera = cls.__new__(cls)
        camera._fields = fields
        return camera

    @property
    def eye(self) -> Array:
        return np.array(self._fields[0])

    @property
    def target(self) -> Array:
        return np.array(self._fields[1])

    @property
    def size(self) -> tuple[int, int] | None:
        """(width, height), if it has one."""
        return self._fields[9] if self._fields[9][0] else None

    @property
    def pose(self) -> Array:
        """4x4, camera-to-world, in OpenGL's axes. Here, a camera with no `up` has +Y."""
        return np.array(_core.calibrate(self._fields)[0])

    @property
    def R(self) -> Array:
        """The world-to-camera rotation, in OpenCV's axes."""
        return np.array(_core.calibrate(self._fields)[1])[:3, :3].copy()

    @property
    def t(self) -> Array:
        """The world-to-camera shift, in OpenCV's axes."""
        return np.array(_core.calibrate(self._fields)[1])[:3, 3].copy()

    @property
    def K(self) -> Array:
        """OpenCV's matrix at `size`. If orthographic, fx and fy are pixels for each unit."""
        if not self.size:
            raise ArgumentError("K needs a camera with a size")
        return np.array(_core.calibrate(self._fields)[2])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Camera) and self._fields == other._fields

    def __hash__(self) -> int:
        return hash(self._fields)

    def __repr__(self) -> str:
        return f"<phong.Camera at {self._fields[0]}, looking at {self._fields[1]}>"


class Orbit:
    """Cameras that are yet to be fitted to a scene. See `orbit`."""

    def __init__(self, options: dict[str, Option]) -> None:
        _options.check(options, _options.PLACING | {"near", "far"})
        self._count = _core.describe_job(_options.job(options))[0]
        self._options = options

    def __len__(self) -> int:
        return self._count

    def __repr__(self) -> str:
        return f"<phong.Orbit {self._options}>"


def orbit(views: int, **options: Option) -> Orbit:
    """For `cameras=`: that many cameras round the up axis, with one framing for all.

    It takes the camera options of `render`, such as `elevation`, `fov` and `layout="sphere"`.
    """
    return Orbit({"views": views, **options})
