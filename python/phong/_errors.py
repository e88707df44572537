"""The exceptions that stand for the library's statuses."""

import errno
import os
import re
import sys
import warnings
from typing import NoReturn

from . import _core


class Error(Exception):
    """Anything that phong refuses. The message names the file, the place and the cause."""


class ArgumentError(Error, ValueError):
    """An option, an array or a camera makes no sense."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or folder does not exist."""


class FormatError(Error, ValueError):
    """A model is damaged, or holds nothing to draw."""


class LimitError(Error):
    """Something is past a stated limit."""


class UnsupportedError(Error):
    """It is not in this build, or not on this machine."""


class ModelWarning(UserWarning):
    """A model was drawn without some part, such as a missing texture, or a batch lost a model."""


# In the order of phong_status.
_BY_STATUS = (
    Error,
    ArgumentError,
    FileError,
    FormatError,
    LimitError,
    MemoryError,
    UnsupportedError,
)


def as_keywords(message: str) -> str:
    """The message with options spelled as in Python: --point-size becomes point_size."""
    names = {option[0] for option in _core.list_options()}
    return re.sub(
        r"(?<![^ (])--([a-z-]+)",
        lambda found: found[1].replace("-", "_") if found[1] in names else found[0],
        message,
    )


def fail(status: int, message: bytes) -> NoReturn:
    """The extension module calls this for each failure."""
    text = as_keywords(message.decode(errors="replace"))
    if _BY_STATUS[status] is FileError and text.endswith(os.strerror(errno.ENOENT)):
        raise MissingFileError(text)
    raise _BY_STATUS[status](text)


def warn(message: str) -> None:
    """Blames the first caller outside the package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, ModelWarning, stacklevel=level)
