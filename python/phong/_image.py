"""What a render returns."""

from __future__ import annotations

import os
from collections.abc import ItemsView, Iterator, KeysView
from typing import Any

import numpy as np

from . import _arrays, _core, _options
from ._arrays import Array
from ._camera import Camera
from ._errors import ArgumentError, Error
from ._options import Option

_SHOWN = 16  # views, in a notebook


class Image(np.ndarray[Any, np.dtype[np.uint8]]):
    """An array of bytes, (H, W, 4) or (N, H, W, 4), that saves itself and shows in a notebook.

    Its slices are images too. Arithmetic on it gives plain arrays.
    """

    _gamma = 0.0
    _is_bgr = False

    def __array_finalize__(self, source: Array | None) -> None:
        if isinstance(source, Image):
            self._gamma = source._gamma
            self._is_bgr = source._is_bgr and self.strides[-1:] == (self.itemsize,)

    def __array_wrap__(self, array: Array, context: Any = None, scalar: bool = False, /) -> Any:
        if array is self:
            return self
        return array[()] if array.ndim == 0 else array.view(np.ndarray)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return as_image, (np.asarray(self), self._gamma, self._is_bgr)

    @property
    def color(self) -> Image:
        """Itself, as if it were the one pass of a `Views`."""
        return self

    def _write(self, options: dict[str, Option]) -> bytes:
        views = _arrays.levels("an image", np.asarray(self))
        if views.ndim < 4:
            views = views[np.newaxis]
        if views.ndim not in (3, 4) or views.size == 0:
            raise ArgumentError(f"an array of the shape {self.shape} is not a picture")
        strip = _arrays.rgba("an image", views.reshape(-1, *views.shape[2:]))
        if self._is_bgr:
            strip[..., [0, 2]] = strip[..., [2, 0]]
        layout = {"views": len(views), "size": views.shape[2:0:-1], "gamma": self._gamma or None}
        return _core.save_views(_options.job(layout | options), strip)

    def save(self, path: _arrays.Path, **options: Option) -> None:
        """Writes a .png, .jpg, .webp, .gif, .ppm or .raw file, whole or not at all.

        Several views make a looping GIF or WebP, or with `sheet=True` a grid. The options are the
        command's `format`, `quality`, `compression`, `fps` and `sheet`.
        """
        _options.check(options, _options.ENCODING)
        self._write(options | {"output": os.fspath(path)})

    def _repr_png_(self) -> bytes | None:
        try:
            if self.ndim == 4:
                return self[:_SHOWN].view(Image)._write({"sheet": True})
            return self._write({})
        except (Error, TypeError):
            return None


def as_image(pixels: Array, gamma: float, is_bgr: bool = False) -> Image:
    image = pixels.view(Image)
    if gamma != image._gamma or is_bgr != image._is_bgr:
        image._gamma, image._is_bgr = gamma, is_bgr
    return image


class Views:
    """The passes of a render, as attributes and by name. It unpacks in the order that they were
    asked for. With several views, each has a first axis for those."""

    color: Image
    """uint8 (H, W, 4), with straight alpha."""
    depth: Array
    """float32 (H, W): the distance along the camera's axis, or 0 where empty."""
    normal: Image
    """uint8 (H, W, 4): n / 2 + 0.5, or 0 where empty."""
    mask: Array
    """uint8 (H, W): 255, or 0 where empty."""
    albedo: Image
    """uint8 (H, W, 4): the diffuse colour, unlit."""
    id: Array
    """int32 (H, W, 2): the instance and its face, or -1 where empty."""

    def __init__(self, passes: dict[str, Array], cameras: list[_core.Fields]) -> None:
        self.__dict__.update(passes)
        self._passes, self._cameras = passes, cameras

    @property
    def cameras(self) -> list[Camera]:
        """Of each view."""
        return [Camera._of(fields) for fields in self._cameras]

    def __getitem__(self, name: str) -> Array:
        return self._passes[name]

    def __contains__(self, name: str) -> bool:
        return name in self._passes

    def __iter__(self) -> Iterator[Array]:
        return iter(self._passes.values())

    def keys(self) -> KeysView[str]:
        return self._passes.keys()

    def items(self) -> ItemsView[str, Array]:
        return self._passes.items()

    def __repr__(self) -> str:
        shapes = (f"{name} {array.shape}" for name, array in self.items())
        return f"<phong.Views {', '.join(shapes)}>"

    def _repr_png_(self) -> bytes | None:
        return next((each._repr_png_() for each in self if isinstance(each, Image)), None)
