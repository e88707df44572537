"""The arrays that a render fills: new ones or the caller's, and a picture as the background."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from . import _arrays
from ._arrays import Array
from ._errors import ArgumentError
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


def names_of(passes: Option) -> list[str]:
    try:
        return (passes if isinstance(passes, str) else ",".join(passes)).replace(" ", "").split(",")
    except TypeError:
        raise TypeError(f"passes must be names, not {passes!r}") from None


def backdrop_of(background: Option) -> Array | None:
    """The bytes of a background that is a picture, and not a colour."""
    if background is None or isinstance(background, (str, int, float, tuple)):
        return None
    pixels: Array = background
    if type(pixels) is not np.ndarray or pixels.ndim < 2 or pixels.dtype != np.uint8:
        if not isinstance(background, os.PathLike) and np.ndim(background) < 2:
            return None
        pixels = _arrays.picture("background", background)
    if pixels.ndim not in (3, 4) or pixels.shape[-1] not in (3, 4) or pixels.size == 0:
        raise ArgumentError(
            "background must have the shape (H, W, 3) or (H, W, 4), or one such for each view, "
            f"not {pixels.shape}"
        )
    return pixels


def by_name(out: Any, passes: Option) -> dict[str, Array]:
    """One array is for the first pass, which is colour by default."""
    if hasattr(out, "keys"):
        named = dict(out.items())
    else:
        named = {"color" if passes is None else names_of(passes)[0]: out}
    for name, array in named.items():
        if name not in PASSES:
            raise ArgumentError(f"out: unknown pass {name!r}; expected {', '.join(PASSES)}")
        if not isinstance(array, np.ndarray):
            raise TypeError(f"out: {name} must be a NumPy array, not {type(array).__name__}")
        if not array.flags.writeable:
            raise ArgumentError(f"out: {name} is read-only")
    return named


def size_of(name: str, array: Array) -> tuple[int, int]:
    """(width, height)"""
    pixel = PASSES[name][0]
    sides = array.shape[: array.ndim - len(pixel)]
    if len(sides) not in (2, 3):
        wanted = ", ".join(["H", "W", *map(str, pixel)])
        raise ArgumentError(f"out: {name} must have the shape ({wanted}), not {array.shape}")
    return sides[-1], sides[-2]


def check_out(name: str, given: Array, shape: tuple[int, ...]) -> None:
    dtype = PASSES[name][1]
    if given.shape != shape or given.dtype != dtype:
        raise ArgumentError(
            f"out: {name} must be {dtype} of the shape {shape}, not {given.dtype} of {given.shape}"
        )


def drawable(result: Array) -> Array:
    """The array itself if the library can write to it, and otherwise one to copy from."""
    flags = result.flags
    return result if flags.c_contiguous and flags.aligned else np.empty(result.shape, result.dtype)
