"""Why a picture looks as it does."""

from __future__ import annotations

from typing import Any, Literal, overload

import numpy as np

from . import _core, _options
from ._errors import ArgumentError
from ._image import Image, as_image
from ._options import Option
from ._render import own_renderer
from ._request import Request
from ._scene import Source

_KEYWORDS = _options.EXPLAIN | {"camera", "name"}


class Working(dict[str, Any]):
    """A pixel's working, with the keys of `phong explain --json`. It prints as the command's text."""

    text = ""

    def __repr__(self) -> str:
        return self.text


@overload
def explain(scene: Source, *, pixel: tuple[int, int], **options: Option) -> Working: ...
@overload
def explain(scene: Source, *, panels: Literal[True], **options: Option) -> dict[str, Image]: ...
@overload
def explain(scene: Source, **options: Option) -> Image: ...
def explain(
    scene: Source, *, pixel: tuple[int, int] | None = None, panels: bool = False, **options: Option
) -> Working | dict[str, Image] | Image:
    """The labelled sheet of `phong explain`; with `panels`, its pictures alone, by name; or with
    `pixel=(x, y)`, from the top left, that pixel's working. The options are as for `render`."""
    _options.check(options, _KEYWORDS)
    if pixel is not None and panels:
        raise ArgumentError("pixel cannot go with panels")
    request = Request(own_renderer(options), scene, options, _options.EXPLAIN_COMMAND, pixel)
    subject = request.renderer, request.scene._native, request.job, request.aim()[0]
    if pixel is not None:
        import json

        text, keys = _core.explain_pixel(subject)
        working = Working(json.loads(keys))
        working.text = text.decode(errors="replace").rstrip("\n")
        return working
    pictures = {
        name: as_image(np.frombuffer(pixels, np.uint8).reshape(height, width, 4), request.gamma)
        for name, pixels, width, height in _core.explain_view(subject, panels)
    }
    return pictures if panels else pictures[""]
