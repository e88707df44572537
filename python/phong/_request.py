"""The scene, cameras and options of one call, sorted out for the library."""

from __future__ import annotations

from collections.abc import Iterable

from . import _core, _options
from ._camera import Camera, Orbit
from ._errors import ArgumentError
from ._mesh import Mesh
from ._options import Option
from ._scene import Scene, Source

_OF_A_SCENE = _options.VIEW | {"camera"}
_OF_LOADING = _options.MODEL | {"name"}
_OF_A_FILE = _OF_A_SCENE | _OF_LOADING


def _scene_of(
    renderer: _core.Renderer, source: Source, options: dict[str, Option]
) -> tuple[Scene, bool]:
    """Takes the options that are for loading. Also tells whether the scene is this call's own."""
    if isinstance(source, Scene):
        _options.check(options, _OF_A_SCENE)
        return source, False
    if isinstance(source, Mesh):
        up = options.pop("up", None)
        _options.check(options, _OF_A_SCENE)
        if options.get("preset") == "textbook" != source._options["preset"]:  # it has other normals
            return Scene(source._with_preset("textbook"), up=up), True
        if up is not None or options.get("normalize"):
            return Scene(source, up=up), True
        return source._alone or _set_apart(source), False
    _options.check(options, _OF_A_FILE)
    loading = _options.take(options, _OF_LOADING)
    threads = _core.describe_renderer(renderer)[0]
    return Scene(source, preset=options.get("preset"), threads=threads, **loading), True


def _set_apart(mesh: Mesh) -> Scene:
    """A scene of the mesh alone, which holds no reference to it, so that both go at once."""
    scene = Scene(mesh)
    scene._objects.clear()
    mesh._alone = scene
    return scene


def _asks_for_views(options: dict[str, Option]) -> bool:
    for keyword in _options.LISTS.intersection(options):
        value = options[keyword]
        if isinstance(value, (list, tuple, range)) or getattr(value, "ndim", 0) > 0:
            return True
    return options.get("views") is not None


def _take_cameras(options: dict[str, Option]) -> tuple[list[_core.Fields] | None, bool]:
    """The cameras that are given outright, if any, and whether results get an axis of views."""
    camera, cameras = options.pop("camera", None), options.pop("cameras", None)
    if cameras is None:
        if camera is None:
            return None, _asks_for_views(options)
        return _fields_of([camera], options), False
    if camera is not None:
        raise ArgumentError("camera cannot go with cameras")
    if isinstance(cameras, Orbit):
        for keyword in options.keys() & cameras._options.keys():
            raise ArgumentError(f"{keyword} is given both to orbit and to render")
        options.update(cameras._options)
    elif isinstance(cameras, str) or hasattr(cameras, "__fspath__"):
        options["cameras"] = cameras
    else:
        return _fields_of(cameras if isinstance(cameras, Iterable) else [], options), True
    return None, True


def _fields_of(cameras: Iterable[Camera], options: dict[str, Option]) -> list[_core.Fields]:
    for keyword in _options.PLACING.intersection(options):
        if options[keyword] is not None:
            raise ArgumentError(f"{keyword} cannot go with a phong.Camera, which is never refitted")
    fields = []
    for camera in cameras:
        if not isinstance(camera, Camera):
            raise TypeError(f"a camera must be a phong.Camera, not {type(camera).__name__}")
        fields.append(camera._fields)
    if not fields:
        raise TypeError("cameras must be a list of phong.Camera, an orbit or a path")
    return fields


def common_size(cameras: list[_core.Fields]) -> tuple[int, int] | None:
    size = None
    for fields in cameras:
        if fields[9][0] and fields[9] != size:
            if size:
                raise ArgumentError("the cameras differ in size; give a size, or render each alone")
            size = fields[9]
    return size


def _check_aspect(camera: _core.Fields, width: int, height: int) -> None:
    """Intrinsics scale with the picture, whose sides may have been rounded."""
    wide, high = camera[9]
    if camera[8][0] and abs(width * high - height * wide) > wide + high:
        raise ArgumentError(
            f"a camera with intrinsics for (width, height) = {camera[9]} "
            f"would be stretched in a picture of {(width, height)}"
        )


class Request:
    """It takes the options over."""

    __slots__ = ("gamma", "given_cameras", "job", "renderer", "scene", "shape")

    def __init__(
        self,
        renderer: _core.Renderer,
        source: Source,
        options: dict[str, Option],
        command: int = _options.RENDER_COMMAND,
        pixel: tuple[int, int] | None = None,
    ) -> None:
        self.renderer = renderer
        self.scene, is_own = _scene_of(renderer, source, options)
        cameras, is_stack = _take_cameras(options)
        self.given_cameras = cameras
        if cameras and options.get("size") is None:
            options["size"] = common_size(cameras)
        if pixel is not None:
            options["pixel"] = pixel
        self.job = _options.job(options, self.scene._name, command)
        count, width, height, self.gamma, normalizes = _core.describe_job(self.job)
        if normalizes and self.scene._normalization is None:
            if not is_own:
                raise ArgumentError("normalize would change the scene; call its normalize() first")
            self.scene.normalize()
        for fields in cameras or ():
            _check_aspect(fields, width, height)
        count = len(cameras) if cameras else count
        self.shape = (count, height, width) if is_stack or count > 1 else (height, width)

    def aim(self) -> list[_core.Fields]:
        return self.given_cameras or _core.aim(self.renderer, self.scene._native, self.job)
