"""A render into arrays: their shapes, and what becomes of them."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _core, _targets
from ._arrays import Array
from ._errors import ArgumentError
from ._image import Image, Views, as_image
from ._options import Option
from ._request import Request, common_size
from ._scene import Source
from ._targets import PASSES

_NO_GAMMA = 1.0


class Plan:
    """All that follows from a call's options, and from the shapes of its arrays."""

    __slots__ = ("gamma", "gives_views", "height", "is_bgr", "passes", "width")

    def __init__(
        self,
        request: Request,
        asked: list[str] | None,
        is_bgr: bool,
        out: dict[str, Array],
        backdrop: Array | None,
    ) -> None:
        self.gamma, self.is_bgr = request.gamma, is_bgr
        self.gives_views = asked is not None
        self.height, self.width = request.shape[-2:]
        # Each has its name, its place in job_pass, its shape and type, and a picture's gamma.
        self.passes: list[tuple[str, int, tuple[int, ...], np.dtype[Any], float | None]] = []
        for name in dict.fromkeys(asked or ["color"]):
            pixel, dtype = PASSES[name]
            gamma = {"color": self.gamma, "albedo": self.gamma, "normal": _NO_GAMMA}.get(name)
            self.passes.append(
                (name, list(PASSES).index(name), request.shape + pixel, dtype, gamma)
            )
            if name == "color" and backdrop is not None:
                pixel = backdrop.shape[-1:]
            if name in out:
                _targets.check_out(name, out[name], request.shape + pixel)
        for name in out.keys() - (asked or ["color"]):
            raise ArgumentError(f"out has {name}, which is not among the passes")
        if backdrop is None:
            return
        if asked and "color" not in asked:
            raise ArgumentError("a picture as the background needs color among the passes")
        if backdrop.shape[:-1] not in (request.shape, request.shape[-2:]):
            shapes = f"{backdrop.shape}, but the views have {request.shape}"
            raise ArgumentError(f"background has the shape {shapes}")

    def draw(
        self,
        renderer: _core.Renderer,
        scene: _core.Scene,
        job: _core.Job,
        cameras: list[_core.Fields] | None,
        out: dict[str, Array],
        backdrop: Array | None,
    ) -> Image | Views:
        arrays: list[Any] = [None] * len(PASSES)
        for name, place, shape, dtype, _ in self.passes:
            is_direct = name in out and (backdrop is None or name != "color")
            arrays[place] = _targets.drawable(out[name]) if is_direct else np.empty(shape, dtype)
        if cameras is None:
            cameras = _core.aim(renderer, scene, job)
            if len(cameras) > 1:
                common_size(cameras)
        _core.draw(renderer, scene, job, cameras, self.width, self.height, arrays)

        results: dict[str, Any] = {}
        for name, place, _, _, gamma in self.passes:
            result, is_bgr = arrays[place], False
            if backdrop is not None and name == "color":
                result, is_bgr = self._cover(renderer, result, backdrop, out.get(name)), self.is_bgr
            if name in out and out[name] is not result:
                out[name][...] = result
                result = out[name]
            results[name] = result if gamma is None else as_image(result, gamma, is_bgr)
        return Views(results, cameras) if self.gives_views else results["color"]

    def _cover(
        self, renderer: _core.Renderer, top: Array, backdrop: Array, out: Array | None
    ) -> Array:
        if out is None:
            under = np.empty(top.shape[:-1] + backdrop.shape[-1:], np.uint8)
        else:
            under = _targets.drawable(out)
        if under is not backdrop:
            under[...] = backdrop
        _core.composite(renderer, top.reshape(-1, self.width, 4), self.gamma, under, self.is_bgr)
        return under


def make_plan(
    renderer: _core.Renderer,
    source: Source,
    options: dict[str, Option],
    out: dict[str, Array],
    backdrop: Array | None,
) -> tuple[Plan, Request]:
    is_bgr = bool(options.pop("bgr", False))
    if is_bgr and backdrop is None:
        raise ArgumentError("bgr needs a picture as the background")
    if options.get("size") is None and backdrop is not None:
        options["size"] = backdrop.shape[-2], backdrop.shape[-3]
    elif options.get("size") is None and out:
        options["size"] = _targets.size_of(*next(iter(out.items())))
    asked = None if options.get("passes") is None else _targets.names_of(options["passes"])
    options["passes"] = asked
    request = Request(renderer, source, options)
    return Plan(request, asked, is_bgr, out, backdrop), request
