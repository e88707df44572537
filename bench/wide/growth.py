"""Whole commands, before and after one thing grows tenfold."""

from features import GLASS, PLAIN, lamps
from measuring import Bench, Options, print_table

Job = tuple[str, Options]


def larger_model(pattern: str, count: int, options: Options | None = None) -> tuple[Job, Job]:
    return (pattern.format(count), options or {}), (pattern.format(10 * count), options or {})


CASES: dict[str, tuple[Job, Job]] = {
    "triangles, to 2 million": larger_model("ring-{}.ply", 200_000),
    "triangles, to 20 million": larger_model("ring-{}.ply", 2_000_000),
    "shuffled triangles, to a million": larger_model("shuffled-{}.ply", 100_000),
    "long thin triangles, to 100,000": larger_model("slivers-{}.stl", 10_000),
    "points, to a million": larger_model("points-{}.ply", 100_000),
    "instances, to 50,000": larger_model("instances-{}.gltf", 5_000),
    "instances of glass, to 5,000": larger_model("instances-{}.gltf", 500, GLASS),
    "meshes, to 5,000": larger_model("meshes-{}.gltf", 500),
    "pixels, to 8K": ((PLAIN, {"size": "2429x1366"}), (PLAIN, {"size": "7680x4320"})),
    "lights, to 60": ((PLAIN, lamps(6)), (PLAIN, lamps(60))),
    "views, to 40": ((PLAIN, {"views": 4}), (PLAIN, {"views": 40})),
}


def report(bench: Bench) -> None:
    rows = []
    for name, jobs in bench.choose("growth", CASES).items():
        before, after = (bench.render(model, {"size": 512} | options) for model, options in jobs)
        growth = after.peak_mib / before.peak_mib, after.ms / before.ms
        rows.append((name, before.ms, after.ms, after.peak_mib, *growth))
    if rows:
        print_table(
            "Whole commands at 512², when one thing grows tenfold:",
            "ten times the | ms before | ms after | MiB after | times the memory | times the time",
            rows,
        )
