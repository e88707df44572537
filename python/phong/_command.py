"""Work that goes from files to files, which the package's own copy of the command does."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator

from . import _arrays, _core, _options
from ._errors import ArgumentError, Error, as_keywords, warn
from ._options import Option, Pairs

COMMAND = os.path.join(os.path.dirname(_core.__file__), "phong")

_EXIT_USAGE = 2


def paths_of(given: _arrays.Path | Iterable[_arrays.Path]) -> list[str]:
    return [
        os.fsdecode(path)
        for path in ([given] if isinstance(given, str | bytes | os.PathLike) else given)
    ]


def words_of(pairs: Pairs) -> list[str]:
    return [f"--{name}" if text is None else f"--{name}={text}" for name, text in pairs]


class Run:
    """A run of the command. It gives the lines of both its streams, and stops it if they are left."""

    def __init__(self, words: list[str], folder: str | None = None, feed: bytes = b"") -> None:
        self._words, self._folder, self._feed = words, folder, feed
        self.status, self._last_message = 0, ""

    def __iter__(self) -> Iterator[str]:
        import subprocess
        import tempfile

        with tempfile.TemporaryFile() as feed:
            feed.write(self._feed)
            feed.seek(0)
            process = subprocess.Popen(
                [COMMAND, *self._words],
                cwd=self._folder,
                stdin=feed,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
        with process:
            try:
                for line in process.stdout or ():
                    self._last_message = line.decode(errors="replace").rstrip("\n")
                    yield self._last_message
            except BaseException:
                process.terminate()
                raise
        self.status = process.returncode

    def error(self) -> Error:
        """Why it failed."""
        if self.status < 0:
            return Error(f"the phong command was ended by signal {-self.status}")
        kind = ArgumentError if self.status == _EXIT_USAGE else Error
        return kind(as_keywords(self._last_message.removeprefix("phong: ")))


def write_files(command: str, models: list[str], output: _arrays.Path, pairs: Pairs) -> None:
    if os.fspath(output) == "-":
        raise ArgumentError("output must be a file or a folder")
    run = Run([command, *words_of([*pairs, ("output", os.fsdecode(output))]), "--", *models])
    for line in run:
        if line.startswith("phong: warning: "):
            warn(line.removeprefix("phong: warning: "))
        elif not line.startswith("phong: "):
            print(line, file=sys.stderr)
    if run.status != 0:
        raise run.error()


def render_files(
    models: _arrays.Path | Iterable[_arrays.Path], output: _arrays.Path, **options: Option
) -> None:
    """Does what `phong render MODEL... -o OUTPUT` does, with any of its options: it writes numbered
    views, passes and camera files, without holding them in memory."""
    _options.check(options, _options.FILES)
    write_files("render", paths_of(models), output, _options.pairs(options))
