"""Holds animations, as Pillow and ffmpeg play them, to the raw frames.

Usage: animations.py PHONG
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageSequence

SIDE = 96
MANUAL = Path(__file__).parents[2] / "docs" / "turntables.md"
COLORFUL = (
    "@knot:12 --background '#204060' --light 'directional direction=1,-1,0 color=#ff8040' "
    "--light 'directional direction=-1,-1,-1 color=#40a0ff' "
    "--light 'directional space=camera color=#60c060' "
)


def run(line):
    return subprocess.run(line, shell=True, check=True, stdout=subprocess.PIPE).stdout


def frames_of(data):
    return np.frombuffer(data, np.uint8).reshape(-1, SIDE, SIDE, 4).astype(int)


def draw(options, path):
    """Gives the frames as they were rendered, and as they are played."""
    command = f"phong render -s {SIDE} {options}"
    run(f"{command} -o {path}")
    raw = run(re.sub(r"--(fps|quality) \S+", "", command) + " --format raw -o -")
    with Image.open(path) as file:
        played = [frame.convert("RGBA").tobytes() for frame in ImageSequence.Iterator(file)]
    return frames_of(raw), frames_of(b"".join(played))


def check_timing():
    for path, options, seconds in [
        ("a.gif", "", 0.48),
        ("a.gif", "--fps 30", 0.4),
        ("a.webp", "--fps 60", 0.2),
    ]:
        run(f"phong render @cube -s 8 --views 12 {options} -o {path}")
        with Image.open(path) as file:
            assert file.n_frames == 12 and file.info["loop"] == 0
            frames = ImageSequence.Iterator(file)
            durations = [frame.convert("RGBA").info["duration"] for frame in frames]
        assert sum(durations) == 1000 * seconds, durations


def check_webp():
    for options in [
        "@knot:12 --views 5 --material opacity=0.7",
        "@knot:12 --views 70 --background '#204060' --threads 1",  # more than one group of views
        "@cube --azimuth 0,0,40,40 --distance 4,4,30,9",  # a frame repeats, and the model shrinks
    ]:
        raw, played = draw(options, "a.webp")
        np.testing.assert_array_equal(played, raw)
    raw, played = draw("@knot:12 --views 5 --quality 90", "a.webp")
    np.testing.assert_array_equal(played[..., 3], raw[..., 3])
    assert abs(played - raw)[raw[..., 3] == 255].mean() < 3


def check_gif_keeps_few_colors_exactly():
    raw, played = draw("@cube --background '#123456' --samples 1 --material specular=0", "a.gif")
    np.testing.assert_array_equal(played, raw)


def check_gif_colors():
    raw, played = draw(COLORFUL + "--views 40", "a.gif")
    assert len(np.unique(raw.reshape(-1, 4), axis=0)) > 10000
    background = (raw == raw[0, 0, 0]).all(-1)
    np.testing.assert_array_equal(played[background], raw[background])
    errors = (played - raw)[..., :3].astype(float)
    from_afar = np.array([cv2.blur(frame, (4, 4)) for frame in errors])
    assert abs(errors[~background]).mean() < 4
    assert abs(from_afar[~background]).mean() < 1.2


def check_gif_does_not_flicker():
    raw, played = draw("@sphere --color '#cc5533' --views 20", "a.gif")
    unchanged = (raw[1:] == raw[:-1]).all(-1) & (raw[1:, ..., 3] == 255)
    assert unchanged.mean() > 0.3
    np.testing.assert_array_equal(played[1:][unchanged], played[:-1][unchanged])


def check_gif_transparency():
    raw, by_pillow = draw("@knot:12 --views 6 --color '#402010' --material specular=0", "a.gif")
    by_ffmpeg = frames_of(run("ffmpeg -v error -i a.gif -f rawvideo -pix_fmt rgba -"))
    alpha = raw[..., 3]
    for played in by_pillow, by_ffmpeg:
        shown = played[..., 3] == 255
        assert not shown[alpha == 0].any() and shown[alpha == 255].all()
        assert abs(played - raw)[shown, :3].max() < 8, "the outline has a fringe"
    raw, played = draw("@sphere --material 'opacity=0.3 specular=0' --cull back", "a.gif")
    assert abs(played[..., 3].sum() / raw[..., 3].sum() - 1) < 0.05


def check_the_manuals_pipe():
    line = re.search(
        r"^    (phong render .*\|\n.*ffmpeg (.*\\\n)*.*)$", MANUAL.read_text(), re.MULTILINE
    )
    small = line[1].replace("chair.glb", "@knot:12").replace("1280x720", f"{SIDE}x{SIDE}")
    run(small.replace("ffmpeg", "ffmpeg -v error"))
    raw = frames_of(run(small.split("|")[0]))
    played = frames_of(run("ffmpeg -v error -i chair.mp4 -f rawvideo -pix_fmt rgba -"))
    assert played.shape == raw.shape and abs(played - raw).mean() < 3


if __name__ == "__main__":
    os.environ["PATH"] = f"{Path(sys.argv[1]).resolve().parent}:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        check_timing()
        check_webp()
        check_gif_keeps_few_colors_exactly()
        check_gif_colors()
        check_gif_does_not_flicker()
        check_gif_transparency()
        check_the_manuals_pipe()
