"""The arrays that a render fills: new ones or the caller's, and a picture as the background."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from . import _arrays, _core, _options
from ._arrays import Array
from ._errors import ArgumentError
from ._image import Image, Views, as_image
from ._options import Option

# In the order of job_pass: the shape of a pixel, and its type.
PASSES: dict[str, tuple[tuple[int, ...], np.dtype[Any]]] = {
    "color": ((4,), np.dtype(np.uint8)),
    "depth": ((), np.dtype(np.float32)),
    "normal": ((4,), np.dtype(np.uint8)),
    "mask": ((), np.dtype(np.uint8)),
    "albedo": ((4,), np.dtype(np.uint8)),
    "id": ((2,), np.dtype(np.int32)),
}
# For each set of bits, its passes with their places.
_CHOSEN = [
    {name: (place, *PASSES[name]) for place, name in enumerate(PASSES) if bits >> place & 1}
    for bits in range(1 << len(PASSES))
]
_NO_GAMMA = 1.0


def _backdrop_of(background: Option) -> Array | None:
    """The bytes of a background that is a picture, and not a colour."""
    if background is None or isinstance(background, (str, int, float, tuple)):
        return None
    if not isinstance(background, os.PathLike) and np.ndim(background) < 2:
        return None
    pixels = _arrays.picture("background", background)
    if pixels.ndim not in (3, 4) or pixels.shape[-1] not in (3, 4) or pixels.size == 0:
        raise ArgumentError(
            "background must have the shape (H, W, 3) or (H, W, 4), or one such for each view, "
            f"not {pixels.shape}"
        )
    return pixels


def _by_name(out: Any, passes: str | None) -> dict[str, Array]:
    """One array is for the first pass, which is colour by default."""
    named = dict(out) if hasattr(out, "keys") else {(passes or "color").partition(",")[0]: out}
    for name, array in named.items():
        if name not in PASSES:
            raise ArgumentError(f"out: unknown pass {name!r}; expected {', '.join(PASSES)}")
        if not isinstance(array, np.ndarray):
            raise TypeError(f"out: {name} must be a NumPy array, not {type(array).__name__}")
        if not array.flags.writeable:
            raise ArgumentError(f"out: {name} is read-only")
    return named


def _size_of(name: str, array: Array) -> tuple[int, int]:
    """(width, height)"""
    pixel = PASSES[name][0]
    sides = array.shape[: array.ndim - len(pixel)]
    if len(sides) not in (2, 3):
        wanted = ", ".join(["H", "W", *map(str, pixel)])
        raise ArgumentError(f"out: {name} must have the shape ({wanted}), not {array.shape}")
    return sides[-1], sides[-2]


def _check_out(name: str, given: Array, shape: tuple[int, ...]) -> None:
    dtype = PASSES[name][1]
    if given.shape != shape or given.dtype != dtype:
        raise ArgumentError(
            f"out: {name} must be {dtype} of the shape {shape}, not {given.dtype} of {given.shape}"
        )


def _drawable(result: Array) -> Array:
    """The array itself if the library can write to it, and otherwise one to copy from."""
    flags = result.flags
    return result if flags.c_contiguous and flags.aligned else np.empty(result.shape, result.dtype)


class Targets:
    """It takes the options that are about arrays, and adds the size and passes that they imply."""

    __slots__ = ("_asked", "_backdrop", "_is_bgr", "_out", "_passes")

    def __init__(self, options: dict[str, Option]) -> None:
        out, passes = options.pop("out", None), options.get("passes")
        self._is_bgr = bool(options.pop("bgr", False))
        asked = None if passes is None else _options.text("passes", passes).replace(" ", "")
        self._out = {} if out is None else _by_name(out, asked)
        if asked is None and out is not None and not isinstance(out, np.ndarray):
            asked = ",".join(self._out)
        self._asked = options["passes"] = asked
        self._backdrop = backdrop = _backdrop_of(options.get("background"))
        if backdrop is not None:
            del options["background"]
        elif self._is_bgr:
            raise ArgumentError("bgr needs a picture as the background")
        if options.get("size") is None:
            if backdrop is not None:
                options["size"] = backdrop.shape[-2], backdrop.shape[-3]
            elif self._out:
                options["size"] = _size_of(*next(iter(self._out.items())))

    def prepare(self, shape: tuple[int, ...], bits: int) -> list[Array | None]:
        """What the library is to draw into, for each pass."""
        self._passes = _CHOSEN[bits]
        arrays: list[Array | None] = [None] * len(PASSES)
        for name, (place, pixel, dtype) in self._passes.items():
            given = self._out.get(name)
            if name == "color" and self._backdrop is not None:
                self._prepare_backdrop(self._backdrop, shape, given)
                given = None
            elif given is not None:
                _check_out(name, given, shape + pixel)
            arrays[place] = np.empty(shape + pixel, dtype) if given is None else _drawable(given)
        for name in self._out:
            if name not in self._passes:
                raise ArgumentError(f"out has {name}, which is not among the passes")
        if self._backdrop is not None and "color" not in self._passes:
            raise ArgumentError("a picture as the background needs color among the passes")
        return arrays

    def _prepare_backdrop(self, backdrop: Array, shape: tuple[int, ...], out: Array | None) -> None:
        if backdrop.shape[:-1] not in (shape, shape[-2:]):
            raise ArgumentError(
                f"background has the shape {backdrop.shape}, but the views have {shape}"
            )
        if out is None:
            self._out["color"] = np.empty(shape + backdrop.shape[-1:], np.uint8)
        else:
            _check_out("color", out, shape + backdrop.shape[-1:])

    def _composite(self, renderer: _core.Renderer, top: Array, gamma: float) -> Array:
        under = _drawable(self._out["color"])
        if under is not self._backdrop:
            under[...] = self._backdrop
        _core.composite(renderer, top.reshape(-1, *top.shape[-2:]), gamma, under, self._is_bgr)
        return under

    def finish(
        self, renderer: _core.Renderer, arrays: list[Any], gamma: float, cameras: list[_core.Fields]
    ) -> Image | Views:
        """The result, once the library has drawn into the arrays."""
        results: dict[str, Any] = {}
        for name in dict.fromkeys((self._asked or "color").split(",")):
            place, pixel, _ = self._passes[name]
            drawn, is_bgr = arrays[place], False
            if name == "color" and self._backdrop is not None:
                drawn, is_bgr = self._composite(renderer, drawn, gamma), self._is_bgr
            result = self._out.get(name, drawn)
            if result is not drawn:
                result[...] = drawn
            if pixel == (4,):
                result = as_image(result, _NO_GAMMA if name == "normal" else gamma, is_bgr)
            results[name] = result
        return Views(results, cameras) if self._asked else results["color"]
