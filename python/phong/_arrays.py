"""Arrays of any sensible type and stride, as the packed ones that the library reads."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from . import _core
from ._errors import ArgumentError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike

Array: TypeAlias = "np.ndarray[Any, np.dtype[Any]]"
Path: TypeAlias = "str | os.PathLike[str]"


def numbers(name: str, value: object) -> Array:
    """An array of real numbers, with no copy if the value is one."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise ArgumentError(f"{name} has rows of different lengths") from None
    if array.dtype.kind not in "biuf":
        kind = array.dtype if isinstance(value, np.ndarray) else type(value).__name__
        raise TypeError(f"{name} must hold real numbers, not {kind}")
    return array


def shaped(name: str, value: object, shape: tuple[int | None, ...]) -> Array:
    """None in the shape is any length. Leading axes of length 1, as models give, are dropped."""
    array = given = numbers(name, value)
    while array.ndim > len(shape) and len(array) == 1:
        array = array[0]
    if array.shape != shape and (
        array.ndim != len(shape)
        or any(
            wanted not in (None, found) for wanted, found in zip(shape, array.shape, strict=True)
        )
    ):
        wanted = str(shape).replace("None", "N")
        raise ArgumentError(f"{name} must have the shape {wanted}, not {given.shape}")
    return array


def packed(array: Array, dtype: DTypeLike) -> Array:
    """The same array if the library can read it as it is."""
    array = np.ascontiguousarray(array, dtype)
    return array if array.flags.aligned else array.copy()


def frozen(array: Array, dtype: DTypeLike) -> Array:
    """A packed copy that cannot be written to."""
    array = np.array(array, dtype, order="C")
    array.setflags(write=False)
    return array


def point(name: str, value: ArrayLike) -> tuple[float, float, float]:
    """Three numbers, also as a row or a column."""
    array = numbers(name, value)
    if array.size != 3:
        raise ArgumentError(f"{name} must be three numbers, not of the shape {array.shape}")
    x, y, z = array.ravel().tolist()
    return float(x), float(y), float(z)


def levels(name: str, array: Array) -> Array:
    """Bytes, from floats that run from 0 to 1, or from whole numbers that run to 255."""
    if array.dtype == np.uint8:
        return array
    if array.dtype == np.uint16 and array.max(initial=0) > 255:
        array = array / 65535
    top = 1 if array.dtype.kind in "bf" else 255
    if array.size and not -0.001 <= array.min() <= array.max() <= top + 0.001:
        raise ArgumentError(
            f"{name} of type {array.dtype} must be from 0 to {top}, "
            f"not from {array.min()} to {array.max()}"
        )
    return np.asarray(np.rint(array * np.float32(255)) if top == 1 else array, np.uint8)


def picture(name: str, value: object) -> Array:
    """The bytes of an array, a Pillow image or a picture file, with the channels that it has."""
    if isinstance(value, str | os.PathLike):
        with open(value, "rb") as file:
            pixels, width, height = _core.decode_image(file.read(), os.fsencode(value))
        return np.frombuffer(pixels, np.uint8).reshape(height, width, 4)
    if hasattr(value, "convert") and getattr(value, "mode", "RGB") not in ("RGB", "RGBA", "I;16"):
        value = value.convert("RGBA")
    return levels(name, numbers(name, value))


def rgba(name: str, pixels: Array) -> Array:
    """A packed copy with four channels, of grey, RGB or RGBA bytes."""
    channels = pixels[..., np.newaxis] if pixels.ndim == 2 else pixels
    if channels.ndim != 3 or channels.shape[2] not in (1, 3, 4) or channels.size == 0:
        raise ArgumentError(
            f"{name} must have the shape (H, W), (H, W, 3) or (H, W, 4), not {pixels.shape}"
        )
    if channels.shape[2] == 4:
        return np.array(channels, np.uint8, order="C")
    result = np.full((*channels.shape[:2], 4), 255, np.uint8)
    for channel in range(3):  # NumPy copies three times faster along rows than across a pixel
        result[..., channel] = channels[..., channel % channels.shape[2]]
    return result
