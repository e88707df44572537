"""Times each feature through the command, the C library and Python, and ranks them by their gaps."""

import argparse
import tempfile
from pathlib import Path

import encoders
import features
import growth
import readers
from measuring import Bench


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("models", nargs="*", type=Path, help="files to add to the table of frames")
    parser.add_argument(
        "--only",
        default="",
        help='a regular expression for cases, whose names are like "readers: OBJ", '
        '"encoders: GIF", "frames: glass" and "growth: lights"',
    )
    parser.add_argument("--keep", type=Path, help="a folder in which generated models are reused")
    arguments = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory(dir=arguments.build / "bench") as folder:
        work = Path(folder)
        bench = Bench(arguments.build / "phong", arguments.only, arguments.keep or work, work)
        bench.models.mkdir(exist_ok=True)
        readers.report(bench)
        encoders.report(bench)
        features.report(bench, arguments.models)
        growth.report(bench)
        if not any(work.iterdir()):
            parser.error("no case has such a name")


if __name__ == "__main__":
    main()
