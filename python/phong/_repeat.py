"""What a render's arguments mean is worked out once, for a loop that repeats most of them."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import numpy as np

from . import _core, _options, _targets
from ._arrays import Array
from ._camera import Camera
from ._image import Image, Views
from ._material import Light, Material
from ._mesh import Mesh
from ._options import Option
from ._plan import Plan, make_plan
from ._scene import Scene, Source

_CONSTANT = frozenset({str, int, float, bool, type(None), Light, Material})
# What these mean depends on a file, or on the scene.
_UNSETTLED = frozenset({"cameras", "normalize"})
# By keyword, the types of value that may change from call to call under one plan.
_NUMBERS = frozenset({int, float, np.float32, np.float64, np.int64})
_VARYING = dict.fromkeys(
    _options.SHAPELESS, _NUMBERS | {tuple, list, dict, np.ndarray, Light, Material}
) | dict.fromkeys(_options.LISTS, _NUMBERS)


class _Known:
    """A plan, the options that do not vary, and the job for the last values of those that do."""

    __slots__ = ("last", "pairs", "plan")

    def __init__(self, plan: Plan, pairs: _options.Pairs, last: tuple[Hashable, _core.Job]) -> None:
        self.plan, self.pairs, self.last = plan, pairs, last


_MAX_KNOWN = 512
_known: dict[Hashable, _Known] = {}


def _likeness(value: Option) -> Hashable:
    """Equal only for values that mean the same, apart from where a camera stands."""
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
    if scene is not source:  # a mesh takes the normals of a preset that it was not made with
        key.append((Mesh, source._options["preset"]))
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

    varying: dict[str, Option] = {}
    values: tuple[Hashable, ...] = ()
    for keyword, value in options.items():
        kind = type(value)  # because True is equal to 1
        likeness = value if kind in _CONSTANT else _likeness(value)
        if keyword in _VARYING and kind in _VARYING[keyword]:
            varying[keyword] = value
            values += (likeness,)
            likeness = None
        key += keyword, kind, likeness

    if known := _known.get(known_by := tuple(key)):
        last_values, job = known.last
        if values != last_values:
            job = _core.make_job(known.pairs + _options.pairs(varying), _options.RENDER_COMMAND)
            known.last = values, job
        camera = options.get("camera")
        cameras = camera and [camera._fields]
        return known.plan.draw(renderer, scene._native, job, cameras, out, backdrop)

    is_settled = key[0] is not None and _UNSETTLED.isdisjoint(options)
    plan, request = make_plan(renderer, source, options, out, backdrop)
    if is_settled and request.scene is scene:
        if len(_known) >= _MAX_KNOWN:
            _known.clear()
        fixed = _options.pairs({each: options[each] for each in options if each not in varying})
        _known[known_by] = _Known(plan, [("", scene._name), *fixed], (values, request.job))
    native = request.scene._native
    return plan.draw(renderer, native, request.job, request.given_cameras, out, backdrop)
