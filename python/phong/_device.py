"""Results that stay on a GPU."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from . import _core
from ._arrays import Array
from ._errors import ArgumentError
from ._options import Option
from ._request import Request, common_size
from ._scene import Source
from ._targets import PASSES, names_of

# DLPack's numbers: for CUDA, for NumPy's kinds of type, and for the streams that need no waiting.
_CUDA = 2
_TYPE_CODES = {"i": 0, "u": 1, "f": 2}
_UNORDERED, _DEFAULT_STREAM = -1, 1


class DeviceArray:
    """A pass in a GPU's memory, from `render_on_device`.

    `torch.from_dlpack`, and its like in CuPy and JAX, share it with no copy. Their work waits on
    the GPU until it has been drawn. `numpy()` copies it to the host.
    """

    def __init__(self, device: str, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
        self.device, self.shape, self.dtype = device, shape, dtype
        self._number = int(device.removeprefix("cuda:"))
        self._native = _core.make_device_array(self._number, math.prod(shape) * dtype.itemsize)

    def __repr__(self) -> str:
        return f"<phong.DeviceArray {self.dtype} {self.shape} on {self.device}>"

    def numpy(self) -> Array:
        result = np.empty(self.shape, self.dtype)
        _core.read_device_array(self._native, result)
        return result

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CUDA, self._number

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError(f"a DeviceArray is only shared, on {self.device}; numpy() copies it")
        if stream not in (None, _UNORDERED, _DEFAULT_STREAM):
            _core.hand_over(self._native, stream or 0)
        code, bits = _TYPE_CODES[self.dtype.kind], 8 * self.dtype.itemsize
        return _core.lend(self._native, code, bits, *self.shape)


def render(
    renderer: _core.Renderer, source: Source, options: dict[str, Option]
) -> DeviceArray | dict[str, DeviceArray]:
    """It takes the options over."""
    device = _core.describe_renderer(renderer)[2]
    if device == "cpu":
        raise ArgumentError('render_on_device needs device="cuda"')
    asked = None if options.get("passes") is None else names_of(options["passes"])
    request = Request(renderer, source, options | {"passes": asked})
    cameras = request.aim()
    if not request.given_cameras:
        common_size(cameras)
    results = {
        name: DeviceArray(device, request.shape + PASSES[name][0], PASSES[name][1])
        for name in asked or ["color"]
    }
    arrays = [results[name]._native if name in results else None for name in PASSES]
    height, width = request.shape[-2:]
    _core.draw(renderer, request.scene._native, request.job, cameras, width, height, arrays, True)
    return results["color"] if asked is None else results
