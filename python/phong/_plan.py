"""A render into arrays. What its arguments mean is worked out once, for a loop that repeats them."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import numpy as np

from . import _core, _targets
from ._arrays import Array
from ._camera import Camera
from ._errors import ArgumentError
from ._image import Image, Views, as_image
from ._material import Light, Material
from ._mesh import Mesh
from ._options import Option
from ._request import Request, common_size
from ._scene import Scene, Source
from ._targets import PASSES

_NO_GAMMA = 1.0


class Plan:
    """All that follows from a call's options, and from the shapes of its arrays."""

    __slots__ = ("gamma", "gives_views", "height", "is_bgr", "job", "passes", "width")

    def __init__(
        self,
        request: Request,
        asked: list[str] | None,
        is_bgr: bool,
        out: dict[str, Array],
        backdrop: Array | None,
    ) -> None:
        self.job, self.gamma, self.is_bgr = request.job, request.gamma, is_bgr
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
        cameras: list[_core.Fields] | None,
        out: dict[str, Array],
        backdrop: Array | None,
    ) -> Image | Views:
        arrays: list[Any] = [None] * len(PASSES)
        for name, place, shape, dtype, _ in self.passes:
            is_direct = name in out and (backdrop is None or name != "color")
            arrays[place] = _targets.drawable(out[name]) if is_direct else np.empty(shape, dtype)
        if cameras is None:
            cameras = _core.aim(renderer, scene, self.job)
            if len(cameras) > 1:
                common_size(cameras)
        _core.draw(renderer, scene, self.job, cameras, self.width, self.height, arrays)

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


def _make_plan(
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


# ---- Plans that are known ----

_MAX_PLANS = 512
_plans: dict[Hashable, Plan] = {}
_CONSTANT = frozenset({str, int, float, bool, type(None), Light, Material})
# What these mean depends on a file, or on the scene.
_UNSETTLED = frozenset({"cameras", "normalize"})


def _likeness(value: Option) -> Hashable:
    """Equal only for values that give the same plan."""
    kind = type(value)
    if kind is Camera:
        return Camera, value._fields[9], value._fields[8][0] > 0
    if kind is tuple or kind is list:
        return tuple([item if type(item) in _CONSTANT else _likeness(item) for item in value])
    if kind is dict:
        return _likeness([*value, *value.values()])
    if kind is np.ndarray or isinstance(value, np.generic):
        return value.shape, value.dtype, value.tobytes()
    return object()


def render(renderer: _core.Renderer, source: Source, options: dict[str, Option]) -> Image | Views:
    """It takes the options over."""
    scene: Any = source._alone if type(source) is Mesh else source
    key: list[Any] = [scene._name if type(scene) is Scene else None]
    out: dict[str, Array] = {}
    backdrop = None
    if (given := options.pop("out", None)) is not None:
        out = _targets.by_name(given, options.get("passes"))
        if options.get("passes") is None and not isinstance(given, np.ndarray):
            options["passes"] = list(out)
        key += [(name, array.shape, array.dtype) for name, array in out.items()]
    if (
        "background" in options
        and (backdrop := _targets.backdrop_of(options["background"])) is not None
    ):
        del options["background"]
        key.append(backdrop.shape)
    for keyword, value in options.items():
        kind = type(value)  # because True is equal to 1
        key += keyword, kind, value if kind in _CONSTANT else _likeness(value)

    plan = _plans.get(known_by := tuple(key))
    if plan is not None:
        camera = options.get("camera")
        return plan.draw(renderer, scene._native, camera and [camera._fields], out, backdrop)
    is_settled = key[0] is not None and _UNSETTLED.isdisjoint(options)
    plan, request = _make_plan(renderer, source, options, out, backdrop)
    if is_settled and request.scene is scene:
        if len(_plans) >= _MAX_PLANS:
            _plans.clear()
        _plans[known_by] = plan
    return plan.draw(renderer, request.scene._native, request.given_cameras, out, backdrop)
