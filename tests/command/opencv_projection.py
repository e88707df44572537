"""Holds saved cameras to OpenCV itself, and the passes to NumPy's and OpenCV's readers.

Usage: opencv_projection.py PHONG
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np

CORNERS = np.array([[9, 18, 27], [12, 19, 28], [10, 22, 29], [11, 20, 33]], float)
FACES = np.array([[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]])
OPTIONS = (
    "-s 200x150 --intrinsics 260,210,80.25,90.5 --views 6 --layout random "
    "--passes depth,mask,id --save-cameras opencv"
)


def check_frame(folder, frame):
    k, r, t = (np.array(frame[key], float) for key in "KRt")
    depth = np.load(folder / frame["depth_file_path"])
    ids = np.load(folder / frame["id_file_path"])
    mask = cv2.imread(str(folder / frame["mask_path"]), cv2.IMREAD_UNCHANGED)
    assert depth.dtype == np.float32 and ids.dtype == np.int32
    np.testing.assert_array_equal(mask, 255 * (depth > 0))
    rows, columns = np.nonzero(mask)
    assert len(rows) > 500

    # Each pixel lies inside the projection of the face that it names.
    projected = cv2.projectPoints(CORNERS, cv2.Rodrigues(r)[0], t, k, None)[0]
    outlines = projected.astype(np.float32)[FACES]
    faces = ids[rows, columns, 1]
    for x, y, face in zip(columns, rows, faces, strict=True):
        assert cv2.pointPolygonTest(outlines[face], (int(x), int(y)), True) > -0.01

    # Its depth puts it on that face's plane.
    pixels = np.stack([columns, rows, np.ones_like(rows)], axis=1)
    points = (pixels @ np.linalg.inv(k).T * depth[rows, columns, None] - t) @ r
    a, b, c = CORNERS[FACES[faces]].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    heights = np.sum((points - a) * normals, axis=1) / np.linalg.norm(normals, axis=1)
    np.testing.assert_allclose(heights, 0, atol=1e-3)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lines = [f"v {x} {y} {z}\n" for x, y, z in CORNERS]
        lines += [f"f {a} {b} {c}\n" for a, b, c in FACES + 1]
        model = folder / "tetrahedron.obj"
        model.write_text("".join(lines))
        command = [sys.argv[1], "render", model, "-o", f"{folder}/", *OPTIONS.split()]
        subprocess.run(command, check=True)
        frames = json.loads((folder / "cameras.json").read_text())["frames"]
        assert len(frames) == 6
        for frame in frames:
            check_frame(folder, frame)


if __name__ == "__main__":
    main()
