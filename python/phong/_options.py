"""Keyword arguments as the command's options. The library's one table names and parses them."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._errors import ArgumentError

# Text as the command takes it, a number, numbers, a flag, a light or a material. None is the default.
Option: TypeAlias = Any
Pairs: TypeAlias = list[tuple[str, str | None]]

_TABLE = {row[0].replace("-", "_"): row for row in _core.list_options()}
_DASHED = {keyword: row[0] for keyword, row in _TABLE.items()}


def _under(*headings: str) -> frozenset[str]:
    return frozenset(keyword for keyword, row in _TABLE.items() if row[1] in headings)


def _of(command: int) -> frozenset[str]:
    taken = frozenset(keyword for keyword, row in _TABLE.items() if row[3] >> command & 1)
    return taken - {"output", "help", "version", "json"}


# As in job_command.
RENDER_COMMAND, BATCH_COMMAND, EXPLAIN_COMMAND = 0, 2, 3

# The keywords that each kind of call takes.
FILES, BATCH = _of(RENDER_COMMAND), _of(BATCH_COMMAND)
ENCODING = (_under("Output") & FILES) - {"size", "samples", "background", "gamma"}
_OF_FILES = ENCODING | {"depth_scale", "save_cameras", "stats"}
EXPLAIN = _of(EXPLAIN_COMMAND) - _OF_FILES
MODEL = _under("Model") | {"strict"}
RENDERER = (_under("Running") & FILES) - MODEL - _OF_FILES
VIEW = FILES - _OF_FILES - MODEL - RENDERER
PLACING = (_under("Camera") - {"near", "far"}) | {"layout", "seed", "intrinsics"}
# A list of any of these gives a view for each entry.
LISTS = frozenset({"azimuth", "elevation", "distance"})
# The values of these change neither the shape of a result nor how it is encoded.
SHAPELESS = (_under("Surfaces", "Lights", "Camera") | {"background", "seed"}) - {
    "preset",
    "views",
    *LISTS,
}

_HOMES = (
    (MODEL, "phong.load, phong.Scene or phong.Mesh"),
    (RENDERER, "phong.Renderer"),
    (VIEW, "phong.render"),
    (ENCODING, "Image.save and phong.render_files"),
    (FILES, "phong.render_files"),
    (BATCH, "phong.batch"),
    (EXPLAIN, "phong.explain"),
)


def check(options: Mapping[str, Option], known: frozenset[str]) -> None:
    if known.issuperset(options):
        return
    keyword = min(options.keys() - known)
    for keywords, home in _HOMES:
        if keyword in keywords:
            raise TypeError(f"{keyword} does not apply here; it is an option of {home}")
    nearest = _core.nearest_word(keyword, "|".join(sorted(known)))
    advice = f"; did you mean {nearest!r}?" if nearest else ""
    raise TypeError(f"unknown option {keyword!r}{advice}")


def take(options: dict[str, Option], keywords: frozenset[str]) -> dict[str, Option]:
    """Moves those keywords out of the options."""
    if keywords.isdisjoint(options):
        return {}
    return {keyword: options.pop(keyword) for keyword in keywords.intersection(options)}


class Keyed:
    """A light or a material: something that the command spells as key=value pairs."""

    def __init__(self, keys: Mapping[str, Option]) -> None:
        self._keys = {key: text(key, value) for key, value in keys.items() if value is not None}
        self._text = " ".join(map("=".join, self._keys.items()))

    def _as_option(self) -> str:
        return self._text


def text(name: str, value: Option, between: str = ",") -> str:
    """A value as the command would be given it."""
    if type(value) is str:
        return value
    if type(value) is int or type(value) is float:
        return repr(value)
    if isinstance(value, (tuple, list, range)):
        return between.join(
            [repr(item) if type(item) is float else text(name, item) for item in value]
        )
    if isinstance(value, Keyed):
        return value._as_option()
    if isinstance(value, (dict, Mapping)):
        return Keyed(value)._as_option()
    if isinstance(value, (str, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, (set, frozenset)) and name == "passes":
        return text(name, list(value))
    array = np.asarray(value)
    if array.dtype.kind not in "iuf" or array.itemsize > 8:
        raise TypeError(f"{name} cannot be of type {type(value).__name__}")
    return between.join(map(repr, array.ravel().tolist()))


def _turned_off(keyword: str) -> Pairs:
    """False has to be said where it can win over a preset."""
    name, _, syntax, *_ = _TABLE[keyword]
    if syntax and syntax[0] != "[":
        raise ArgumentError(f"{keyword} needs a value: {syntax}")
    return [
        (name, word) for word in (syntax or "").strip("[]").split("|") if word in ("off", "none")
    ]


def pairs(options: Mapping[str, Option]) -> Pairs:
    """The names and texts of options that have been checked. A flag has no text."""
    result: Pairs = []
    for keyword, value in options.items():
        if value is None:
            continue
        if value is True or value is np.True_:
            result.append((_DASHED[keyword], None))
        elif value is False or value is np.False_:
            result += _turned_off(keyword)
        elif keyword == "light" or (keyword == "lights" and not isinstance(value, str)):
            lights = value if isinstance(value, (list, tuple)) else [value]
            result += [("light", text(keyword, light)) for light in lights]
            if keyword == "lights":
                result.append(("lights", "none"))
        else:
            result.append(
                (_DASHED[keyword], text(keyword, value, "x" if keyword == "size" else ","))
            )
    return result


def job(
    options: Mapping[str, Option], model: str = "scene", command: int = RENDER_COMMAND
) -> _core.Job:
    """Options that have been checked, as the library holds them."""
    return _core.make_job([("", model), *pairs(options)], command)
