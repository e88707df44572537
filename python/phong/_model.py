"""A model file as a part of a scene, and how it travels in a pickle."""

from __future__ import annotations

import os
from typing import Any

from . import _core, _options
from ._errors import FileError
from ._options import Option


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


class Model:
    """A file, a shape or bytes, with the options to load them by."""

    def __init__(self, name: str, content: bytes | None, options: dict[str, Option]) -> None:
        self.name, self._content, self._options = name, content, dict(options)
        self._files: dict[str, bytes] | None = None  # by absolute path, once it has been pickled
        self._stamps: dict[str, tuple[int, int] | None] = {}
        self._is_file = content is None and not name.startswith("@")
        self._path = os.path.abspath(name) if self._is_file else name
        self._root = options.get("asset_root") and os.path.abspath(options["asset_root"])
        self._was_loaded = False

    def _load(self, scene: _core.Scene, name: str, root: str | None) -> _core.Added:
        job = _options.job(self._options | {"asset_root": root}, name)
        return _core.load(scene, job, self._content)

    def add_to(self, scene: _core.Scene) -> _core.Added:
        if self._files:
            return self._load_from_copies(scene, self._files)
        if self._was_loaded:  # perhaps from another folder
            return self._load(scene, self._path, self._root)
        added = self._load(scene, self.name, self._options.get("asset_root"))
        self._stamps = {os.path.abspath(path): _stamp(path) for path in added[3]}
        self._was_loaded = True
        return added

    def _load_from_copies(self, scene: _core.Scene, files: dict[str, bytes]) -> _core.Added:
        import tempfile

        with tempfile.TemporaryDirectory(prefix="phong-") as folder:
            for path, content in files.items():
                os.makedirs(os.path.dirname(folder + path), exist_ok=True)
                with open(folder + path, "wb") as file:
                    file.write(content)
            name = folder + self._path if self._is_file else self._path
            if self._root:
                os.makedirs(folder + self._root, exist_ok=True)
            return self._load(scene, name, self._root and folder + self._root)

    def _may_read(self, path: str) -> bool:
        """A model may name any file, but reads only those under its folder or the asset root."""
        folders = filter(None, [os.path.dirname(self._path) * self._is_file, self._root])
        real = os.path.realpath(path)
        return path == self._path or (
            os.path.isfile(real)
            and any(real.startswith(os.path.join(os.path.realpath(each), "")) for each in folders)
        )

    def _read_files(self) -> dict[str, bytes]:
        if self._is_file and not (self.name != "-" and os.path.isfile(self._path)):
            raise FileError(
                f"{self.name}: cannot pickle a scene whose file is gone; load its bytes"
            )
        files = {}
        for path, stamp in self._stamps.items():
            if stamp and _stamp(path) != stamp:
                raise FileError(
                    f"{path}: cannot pickle a scene whose file has changed since loading"
                )
            if stamp and self._may_read(path):
                with open(path, "rb") as file:
                    files[path] = file.read()
        return files

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_files": self._files or self._read_files()}
