"""Drawing scenes into arrays."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from typing import Any, overload

from . import _core, _device, _options, _repeat
from ._arrays import Array
from ._camera import Camera
from ._device import DeviceArray
from ._image import Image, Views
from ._options import Option
from ._request import Request
from ._scene import Source


class Renderer:
    """Threads and working memory that last from call to call; on the CPU, also after a fork.

    The options are the command's `threads`, `isa` and `device`. Threads that share a renderer take
    turns; each thread that calls `phong.render` gets one of its own.
    """

    def __init__(self, **options: Option) -> None:
        _options.check(options, _options.RENDERER)
        self._options = options
        self._native = _core.make_renderer(_options.job(options))
        self.threads, self.isa, self.device = _core.describe_renderer(self._native)

    def __getstate__(self) -> dict[str, Any]:
        return {"options": self._options}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Renderer.__init__(self, **state["options"])

    def __repr__(self) -> str:
        return f"<phong.Renderer of {self.threads} threads, {self.isa}, {self.device}>"

    @overload
    def render(
        self, scene: Source, *, passes: None = None, out: Array | None = None, **options: Option
    ) -> Image: ...
    @overload
    def render(
        self,
        scene: Source,
        *,
        passes: str | Sequence[str],
        out: Array | Mapping[str, Array] | Views | None = None,
        **options: Option,
    ) -> Views: ...
    @overload
    def render(
        self, scene: Source, *, out: Mapping[str, Array] | Views, **options: Option
    ) -> Views: ...
    def render(self, scene: Source, **options: Option) -> Image | Views:
        """As `phong.render`."""
        return _repeat.render(self._native, scene, options)

    @overload
    def render_on_device(
        self, scene: Source, *, passes: None = None, **options: Option
    ) -> DeviceArray: ...
    @overload
    def render_on_device(
        self, scene: Source, *, passes: str | Sequence[str], **options: Option
    ) -> dict[str, DeviceArray]: ...
    def render_on_device(
        self, scene: Source, **options: Option
    ) -> DeviceArray | dict[str, DeviceArray]:
        """As `phong.render_on_device`."""
        return _device.render(self._native, scene, options)


class _Defaults(threading.local):
    def __init__(self) -> None:
        self.renderers: dict[tuple[tuple[str, Option], ...], _core.Renderer] = {}


_defaults = _Defaults()


def own_renderer(options: dict[str, Option]) -> _core.Renderer:
    """This thread's, for the options that it takes."""
    chosen, renderers = _options.take(options, _options.RENDERER), _defaults.renderers
    key = tuple(chosen.items())
    if key not in renderers:
        renderers[key] = Renderer(**chosen)._native
    return renderers[key]


@overload
def render(
    scene: Source, *, passes: None = None, out: Array | None = None, **options: Option
) -> Image: ...
@overload
def render(
    scene: Source,
    *,
    passes: str | Sequence[str],
    out: Array | Mapping[str, Array] | Views | None = None,
    **options: Option,
) -> Views: ...
@overload
def render(scene: Source, *, out: Mapping[str, Array] | Views, **options: Option) -> Views: ...
def render(scene: Source, **options: Option) -> Image | Views:
    """Draws a Scene, a Mesh, or whatever `load` takes. With no camera, it frames the scene.

    The options are those of `phong render --help`, such as `size=(640, 480)`, `shading="flat"`,
    `azimuth=90` and `light=phong.Light(...)`, and these:

    camera      a `Camera`
    cameras     a list of them, an `orbit`, or a transforms.json. The results get an axis of views,
                as they do with `views` or with a list of angles
    passes      any of color, depth, normal, mask, albedo and id. With it the result is a `Views`,
                and without it an `Image`, uint8 (H, W, 4)
    background  may also be a picture, (H, W, 3) or (H, W, 4). The result has its size and channels,
                and its bytes wherever nothing covers it
    bgr         that picture and the result are blue first, as OpenCV has them
    out         an array to draw into, or a dict of them by pass, or an earlier `Views`
    """
    return _repeat.render(own_renderer(options), scene, options)


@overload
def render_on_device(scene: Source, *, passes: None = None, **options: Option) -> DeviceArray: ...
@overload
def render_on_device(
    scene: Source, *, passes: str | Sequence[str], **options: Option
) -> dict[str, DeviceArray]: ...
def render_on_device(scene: Source, **options: Option) -> DeviceArray | dict[str, DeviceArray]:
    """As `render` with `device="cuda"`, but the result stays on the GPU, for `torch.from_dlpack`.

    It returns without waiting for the GPU. With `passes`, the result is a dict of them. It takes no
    `out`, and no picture as the background.
    """
    options.setdefault("device", "cuda")
    return _device.render(own_renderer(options), scene, options)


def fit_cameras(scene: Source, **options: Option) -> list[Camera]:
    """The cameras that `render` would use with these options, to keep while the scene changes."""
    return [Camera._of(fields) for fields in Request(own_renderer(options), scene, options).aim()]
