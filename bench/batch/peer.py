"""The dataset job with pyrender, in processes that each keep one context."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import trimesh
from numpy.typing import NDArray
from PIL import Image

os.environ.update(PYOPENGL_PLATFORM="egl", EGL_PLATFORM="surfaceless")
import pyrender
from OpenGL import GL
from pyrender.platforms import egl

VIEWS, SIZE, DISTANCE, ELEVATION, FOV = 24, 512, 4, 25, 30

# phong's studio rig: where each light shines from, in the camera's space, and its intensity.
LIGHTS = [((-0.56, 0.52, 0.64), 0.75), ((0.75, -0.05, 0.66), 0.2), ((0.55, 0.55, -0.62), 0.4)]


@cache
def renderer() -> pyrender.OffscreenRenderer:
    os.environ["EGL_DEVICE_ID"] = str(len(egl.query_devices()) - 1)  # llvmpipe follows any GPUs
    return pyrender.OffscreenRenderer(SIZE, SIZE)


def driver() -> str:
    renderer()._platform.make_current()
    version = GL.glGetString(GL.GL_VERSION).decode()
    name = GL.glGetString(GL.GL_RENDERER).decode()
    return f"{name.split()[0]}, {version[version.index('Mesa') :]}"


def looking_from(eye: NDArray[np.float64]) -> NDArray[np.float64]:
    """The pose of something upright that faces the origin."""
    back = eye / np.linalg.norm(eye)
    right = np.array([back[2], 0, -back[0]]) / np.hypot(back[0], back[2])
    pose = np.eye(4)
    pose[:3] = np.stack([right, np.cross(back, right), back, eye], axis=1)
    return pose


def add_lights(scene: pyrender.Scene, camera: pyrender.Node) -> None:
    for source, intensity in LIGHTS:
        light = pyrender.DirectionalLight(intensity=np.pi * intensity)
        scene.add(light, pose=looking_from(np.array(source)), parent_node=camera)


def draw(model: Path, folder: Path, views: int = VIEWS) -> None:
    """Writes the files that `phong batch` would."""
    scene = pyrender.Scene.from_trimesh_scene(
        trimesh.load_scene(model), bg_color=[0.0] * 4, ambient_light=[0.1] * 3
    )
    camera = scene.add(pyrender.PerspectiveCamera(np.radians(FOV), znear=1, zfar=10))
    add_lights(scene, camera)

    folder.mkdir(parents=True, exist_ok=True)
    for view in range(views):
        turn, tilt = np.radians(360 * view / VIEWS), np.radians(ELEVATION)
        eye = np.array([np.sin(turn) * np.cos(tilt), np.sin(tilt), np.cos(turn) * np.cos(tilt)])
        scene.set_pose(camera, looking_from(DISTANCE * eye))
        color, depth = renderer().render(scene, pyrender.RenderFlags.RGBA)
        Image.fromarray(color).save(folder / f"{view:03}.png", compress_level=1)
        np.save(folder / f"{view:03}_depth.npy", depth)
