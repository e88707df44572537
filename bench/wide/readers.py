"""Each format, against Assimp with no post-processing, and against the plainest format."""

import models
import phong
from measuring import Bench, fastest, print_table

SMALL, LARGE = 2_000, 200_000  # triangles
FORMATS = {
    "binary PLY": "ring-{}.ply",
    "text PLY": "text-{}.ply",
    "binary STL": "ring-{}.stl",
    "text STL": "text-{}.stl",
    "OBJ": "ring-{}.obj",
    "OBJ of quads": "quads-{}.obj",
    "OFF": "ring-{}.off",
    "GLB": "ring-{}.glb",
    "glTF with base64": "ring-{}.gltf",
    "3MF": "ring-{}.3mf",
    "DAE": "ring-{}.dae",
    "text FBX": "ring-{}.fbx",
}
FLOOR = "binary PLY"


def time_format(bench: Bench, pattern: str) -> tuple[float, ...]:
    small, large = (bench.render(pattern.format(count), {"size": 64}) for count in (SMALL, LARGE))
    path = bench.model(pattern.format(LARGE))
    in_python = fastest(lambda: phong.load(path))
    in_assimp = fastest(lambda: models.ASSIMP.aiReleaseImport(models.import_with_assimp(path)))
    return large.stages["load"], in_python, in_assimp, small.ms, large.peak_mib, large.ms


def report(bench: Bench) -> None:
    if not (chosen := bench.choose("readers", FORMATS)):
        return
    timed = {name: time_format(bench, FORMATS[name]) for name in {FLOOR: None} | chosen}
    print_table(
        f"Loading {LARGE:,} triangles, and whole commands that draw 64², in ms:",
        f"format | C | Python | Assimp | command, {SMALL:,} triangles | command's MiB | command "
        f"| times {FLOOR}'s",
        [(name, *figures, figures[-1] / timed[FLOOR][-1]) for name, figures in timed.items()],
    )
