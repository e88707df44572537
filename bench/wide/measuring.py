"""What every table of the survey needs: its models, the command, and a clock."""

import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import models

Options = dict[str, Any]  # keywords for the package, whose values are the command's text
Case = TypeVar("Case")

# A measurement is repeated for about this long, and at least once unless it is very long.
SECONDS, VERY_LONG, MOST_RUNS = 0.2, 1, 10


@dataclass
class Run:
    """A whole process. Its stages are calls of the C library, which times them."""

    ms: float
    peak_mib: float
    stages: dict[str, float]  # in milliseconds


def fastest(call: Callable[[], object]) -> float:
    """In milliseconds."""
    times: list[float] = []
    while sum(times) < (SECONDS if len(times) > 1 else VERY_LONG) and len(times) < MOST_RUNS:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1e3 * min(times)


def words_of(options: Options) -> list[str]:
    """A list repeats its option."""
    return [
        f"--{name.replace('_', '-')}={each}"
        for name, value in options.items()
        for each in (value if isinstance(value, list) else [value])
    ]


@dataclass
class Bench:
    phong: Path
    pattern: str
    models: Path
    work: Path

    def choose(self, table: str, cases: dict[str, Case]) -> dict[str, Case]:
        return {
            name: cases[name]
            for name in cases
            if re.search(self.pattern, f"{table}: {name}", re.IGNORECASE)
        }

    def model(self, name: str | Path) -> Path:
        return name if isinstance(name, Path) else models.provide(self.models, name)

    def render(self, model: str | Path, options: Options, output: str = "picture.png") -> Run:
        """The best of each figure. A child of Python would count Python's memory."""
        command = ["time", "--format=%M", str(self.phong), "render", str(self.model(model))]
        command += ["--stats", "-o", str(self.work / output), *words_of(options)]
        reports: list[str] = []

        def run() -> None:
            result = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False)
            if result.returncode != 0:
                sys.exit(result.stderr)
            reports.append(result.stderr)

        ms = fastest(run)
        lines = re.findall(r"^(\w+) +([0-9.]+) ms", "".join(reports), re.MULTILINE)
        stages = {name: min(float(ms) for each, ms in lines if each == name) for name, _ in lines}
        return Run(ms, min(int(report.split()[-1]) for report in reports) / 1024, stages)


def figure(value: float) -> str:
    return f"{value:,.{0 if value >= 20 else 1 if value >= 1 else 2}f}"


def print_table(title: str, heads: str, rows: Iterable[tuple[Any, ...]]) -> None:
    """Each row is a name and figures. The last is its gap, and the widest gap comes first."""
    print(f"\n{title}\n\n| {heads} |\n|---{'|--:' * heads.count('|')}|")
    for name, *figures in sorted(rows, key=lambda row: -row[-1]):
        print(f"| {name} | {' | '.join(map(figure, figures))} |", flush=True)
