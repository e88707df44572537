"""Each kind of file, against Pillow at its fastest setting for that kind."""

from typing import Any

import numpy as np
from PIL import Image

import phong
from measuring import Bench, Options, fastest, print_table

MODEL = "textured-100000.glb"
VIEWS = 12

# The extension, and the options of phong and of Pillow.
Kind = tuple[str, Options, Options]
PNG: Kind = ("png", {}, {"compress_level": 1})
JPEG: Kind = ("jpg", {}, {"quality": 90, "subsampling": 0})
WEBP: Kind = ("webp", {}, {"lossless": True, "exact": True, "quality": 0, "method": 0})
GIF: Kind = ("gif", {}, {})
KINDS: dict[str, Kind] = {
    "PNG": PNG,
    "small PNG": ("png", {"compression": "small"}, {"compress_level": 9}),
    "JPEG": JPEG,
    "lossless WebP": WEBP,
    "lossy WebP": ("webp", {"quality": 85}, {"quality": 85, "method": 0}),
    "GIF": GIF,
    "PPM": ("ppm", {}, {}),
}
CASES: dict[str, tuple[Kind, Options]] = {
    **{f"{name}, 1024²": (kind, {"size": 1024}) for name, kind in KINDS.items()},
    "PNG, 64²": (PNG, {"size": 64}),
    "PNG, 8K": (PNG, {"size": "7680x4320"}),
    "JPEG, 8K": (JPEG, {"size": "7680x4320"}),
    f"GIF of {VIEWS} frames, 512²": (GIF, {"size": 512, "views": VIEWS}),
    f"lossless WebP of {VIEWS} frames, 512²": (WEBP, {"size": 512, "views": VIEWS}),
}


def time_case(bench: Bench, scene: phong.Scene, kind: Kind, view: Options) -> tuple[float, ...]:
    extension, our_options, their_options = kind
    ours, theirs = (bench.work / f"{name}.{extension}" for name in ("ours", "theirs"))
    view = view | {"background": "white"}
    run = bench.render(MODEL, view | our_options, ours.name)
    image: Any = phong.render(scene, **view)
    first, *rest = (Image.fromarray(frame[..., :3]) for frame in np.array(image, ndmin=4))
    if rest:
        their_options = their_options | {"save_all": True, "append_images": rest}
    in_python = fastest(lambda: image.save(ours, **our_options))
    in_pillow = fastest(lambda: first.save(theirs, **their_options))
    sizes = ours.stat().st_size / 1024, theirs.stat().st_size / 1024
    return run.ms, run.stages["encode"], in_python, in_pillow, *sizes, in_python / in_pillow


def report(bench: Bench) -> None:
    if not (chosen := bench.choose("encoders", CASES)):
        return
    scene = phong.load(bench.model(MODEL))
    print_table(
        "Saving a textured model's picture, in ms:",
        "file | command | C, encoding | Python | Pillow | KiB | Pillow's KiB | times Pillow's time",
        [(name, *time_case(bench, scene, *case)) for name, case in chosen.items()],
    )
