"""Folders of models, on this machine or on an executor."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from . import _arrays, _core, _options
from ._command import Run, paths_of, words_of
from ._errors import ArgumentError, FileError, warn
from ._options import Option, Pairs

if TYPE_CHECKING:
    from concurrent.futures import Executor

# A line of the manifest.
Record: TypeAlias = dict[str, Any]

# By default a batch has at least this many tasks, if it can, of at most this many models.
_TASKS, _LARGEST_CHUNK = 256, 32
# How JSON spells the bytes of a name that is not UTF-8, and how Python does.
_STRAY_BYTES = {0x10FF00 + byte: 0xDC00 + byte for byte in range(128, 256)}
_COUNTED_AS = {"ok": "drawn", "unchanged": "up_to_date"}

_open_plans: set[_core.Plan] = set()


def _leave_plans() -> None:
    while _open_plans:
        _core.close_plan(_open_plans.pop())


os.register_at_fork(after_in_child=_leave_plans)


class BatchResult(NamedTuple):
    """What became of the models."""

    drawn: int
    up_to_date: int
    failed: int
    errors: dict[str, str]
    """By model. It lacks those that `skip_failed` left."""


def _parse(line: str | bytes) -> Record:
    import json

    record: Record = json.loads(line)
    if "model" in record:
        record["model"] = os.fsdecode(os.fsencode(record["model"].translate(_STRAY_BYTES)))
    return record


def _json_lines(run: Run) -> Iterator[str]:
    """The records of `phong batch --json`, and then its totals."""
    last = ""
    for line in run:
        if line.startswith("{"):
            yield (last := line)
        elif line.startswith("phong: waiting"):
            print(line, file=sys.stderr)
    if not last or _parse(last).get("left") != 0:
        raise run.error()


def _draw_here(paths: list[str], pairs: Pairs) -> Iterator[Record]:
    listed = b""
    if sum(map(len, paths)) > 1 << 16 and "list" not in dict(pairs):  # too long for a command line
        listed = b"\n".join(os.fsencode(path) for path in paths if "\n" not in path)
        paths, pairs = [path for path in paths if "\n" in path], [*pairs, ("list", "-")]
    return map(
        _parse, _json_lines(Run(["batch", "--json", *words_of(pairs), "--", *paths], None, listed))
    )


def draw_models(words: list[str], here: str, scratch: str) -> tuple[str, list[str]]:
    """A task. It runs a small batch into a folder of its own, so that it may run twice or die at
    any moment, and a model that crashes or hangs cannot harm the executor's worker."""
    import tempfile

    if not os.path.isdir(here) or not os.path.isdir(scratch):
        raise FileError(
            f"a worker does not see {here} and {scratch}; it must share the file system"
        )
    folder = tempfile.mkdtemp(dir=scratch) + "/"
    return folder, list(_json_lines(Run(["batch", "--json", "-o", folder, *words], here)))[:-1]


def _run_plan(
    plan: _core.Plan, pairs: Pairs, executor: Executor, chunksize: int | None
) -> Iterator[Record]:
    import shutil
    from concurrent.futures import as_completed

    names, root, scratch, up_to_date, failed = _core.describe_plan(plan)
    totals = {"drawn": 0, "up_to_date": up_to_date, "failed": failed}
    numbers = {name: number for number, name in enumerate(names)}
    kept = [pair for pair in pairs if pair[0] not in ("output", "list", "root", "shard")]
    words = [*words_of([("threads", "1"), *kept, ("root", root)]), "--"]
    # The random name also keeps Dask from taking a task for one of an earlier run.
    here = os.getcwd()
    scratch = os.path.join(here, scratch, os.urandom(8).hex())
    os.makedirs(scratch)

    # The largest models come first, and are dealt out like cards.
    size = chunksize or min(max(len(names) // _TASKS, 1), _LARGEST_CHUNK)
    count = -(-len(names) // size)
    futures = set()
    try:
        for first in range(count):
            paths = [root + name for name in names[first::count]]
            futures.add(executor.submit(draw_models, words + paths, here, scratch))
        for future in as_completed(futures):
            futures.remove(future)
            folder, lines = future.result()
            for line in lines:
                task = numbers[_parse(line)["model"]]
                record = _parse(_core.adopt_task(plan, task, os.fsencode(folder), line.encode()))
                totals[_COUNTED_AS.get(record["outcome"], "failed")] += 1
                if record["outcome"] != "unchanged":
                    yield record
            shutil.rmtree(folder, ignore_errors=True)
    finally:
        for future in futures:
            future.cancel()
    yield totals


def _draw_on(
    job: _core.Job, pairs: Pairs, executor: Any, chunksize: int | None
) -> Iterator[Record]:
    if hasattr(executor, "get_executor"):  # a Dask client
        executor = executor.get_executor()
    plan = _core.plan_batch(job)
    _open_plans.add(plan)
    try:
        yield from _run_plan(plan, pairs, executor, chunksize)
    finally:
        _open_plans.discard(plan)
        _core.close_plan(plan)


def batch(
    inputs: _arrays.Path | Iterable[_arrays.Path],
    output: _arrays.Path,
    *,
    executor: Executor | Any = None,
    chunksize: int | None = None,
    progress: Callable[[Record], object] | None = None,
    **options: Option,
) -> BatchResult:
    """Draws every model in folders or files, as `phong batch` does and with its options. It can be
    stopped at any moment, and the same call or the command then does what is missing.

    `executor` is any of `concurrent.futures`, or a Dask client, whose workers see the same files
    at the same paths. Each task has up to `chunksize` models, and by default one thread.
    `progress` is called with each model's line of the manifest, as a dict.
    """
    _options.check(options, _options.BATCH)
    if chunksize is not None and chunksize < 1:
        raise ArgumentError(f"chunksize must be at least 1, not {chunksize}")
    paths, pairs = paths_of(inputs), _options.pairs({**options, "output": output})
    job = _core.make_job([*(("", path) for path in paths), *pairs], _options.BATCH_COMMAND)
    errors = {}
    for record in (
        _draw_here(paths, pairs) if executor is None else _draw_on(job, pairs, executor, chunksize)
    ):
        if "error" in record:
            errors[record["model"]] = record["error"]
        if progress and "model" in record:
            progress(record)
    result = BatchResult(record["drawn"], record["up_to_date"], record["failed"], errors)
    if result.failed:
        warn(f"{result.failed} of the models failed; the manifest in {output} has the causes")
    return result
