"""Models for the tests, and the command to compare with."""

import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
from PIL import Image

from phong._command import COMMAND

SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], float)
SQUARE_UVS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)
QUAD = [[0, 1, 2, 3]]
TRIANGLES = [[0, 1, 2], [0, 2, 3]]
# Red and green over blue and white.
TEXELS = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 255]]], np.uint8)


def ball(steps=12, bump=0.0):
    """The vertices and triangles of a sphere of radius 1, open at the poles."""
    u, v = np.meshgrid(np.arange(steps) * 2 * np.pi / steps, np.linspace(0.2, 2.9, steps))
    radius = 1 + bump * np.sin(3 * u)
    points = np.stack([np.sin(v) * np.sin(u), np.cos(v), np.sin(v) * np.cos(u)], -1)
    index = np.arange(steps**2).reshape(steps, steps)
    a, b = index[:-1], index[1:]
    c, d = np.roll(b, -1, 1), np.roll(a, -1, 1)
    faces = np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)
    return (points * radius[..., None]).reshape(-1, 3), faces


def shift(x=0.0, y=0.0, z=0.0):
    pose = np.eye(4)
    pose[:3, 3] = x, y, z
    return pose


def write_obj(path, vertices, faces):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    lines = [f"v {x!r} {y!r} {z!r}" for x, y, z in np.asarray(vertices).tolist()]
    lines += ["f " + " ".join(str(index + 1) for index in face) for face in faces]
    Path(path).write_text("\n".join(lines) + "\n")
    return str(path)


def write_textured_obj(folder, texture="maps/texels.png"):
    """The square, with the texels in a subfolder."""
    folder = Path(folder)
    (folder / "maps").mkdir(parents=True)
    Image.fromarray(TEXELS.repeat(8, 0).repeat(8, 1)).save(folder / "maps/texels.png")
    (folder / "square.mtl").write_text(f"newmtl m\nKd 1 1 1\nmap_Kd {texture}\n")
    lines = ["mtllib square.mtl", "usemtl m"]
    lines += [f"v {x} {y} {z}" for x, y, z in SQUARE] + [f"vt {u} {v}" for u, v in SQUARE_UVS]
    (folder / "square.obj").write_text("\n".join([*lines, "f 1/1 2/2 3/3 4/4\n"]))
    return str(folder / "square.obj")


def quarters(picture):
    """The colour in the middle of each quarter of a picture."""
    height, width = picture.shape[:2]
    return np.asarray(picture)[height // 4 :: height // 2, width // 4 :: width // 2, :3]


def command(*words):
    return subprocess.run([COMMAND, *map(str, words)], check=True, capture_output=True).stdout


def read(path):
    return np.asarray(Image.open(path).convert("RGBA"))


def start_python(code):
    words = [sys.executable, "-B", "-c", textwrap.dedent(code)]
    return subprocess.Popen(words, stdout=subprocess.PIPE, text=True)
