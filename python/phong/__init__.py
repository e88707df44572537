"""Draws 3D models with the Phong reflection model, with no display or graphics driver.

    image = phong.render("chair.glb", size=512)
    image.save("chair.png")

Keyword arguments are the options of the `phong` command, under the same names.
"""

from ._batch import BatchResult, batch
from ._camera import Camera, Orbit, orbit
from ._command import render_files
from ._core import VERSION as __version__
from ._device import DeviceArray
from ._errors import (
    ArgumentError,
    Error,
    FileError,
    FormatError,
    LimitError,
    ModelWarning,
    UnsupportedError,
)
from ._explain import Working, explain
from ._image import Image, Views
from ._lighting import QuadPoint, Terms, light_points, light_quad, vertex_normals
from ._material import Light, Material, Texture
from ._mesh import Mesh
from ._render import Renderer, fit_cameras, render, render_on_device
from ._scene import Object, Scene, SceneInfo, load

__all__ = [
    "ArgumentError",
    "BatchResult",
    "Camera",
    "DeviceArray",
    "Error",
    "FileError",
    "FormatError",
    "Image",
    "Light",
    "LimitError",
    "Material",
    "Mesh",
    "ModelWarning",
    "Object",
    "Orbit",
    "QuadPoint",
    "Renderer",
    "Scene",
    "SceneInfo",
    "Terms",
    "Texture",
    "UnsupportedError",
    "Views",
    "Working",
    "__version__",
    "batch",
    "explain",
    "fit_cameras",
    "light_points",
    "light_quad",
    "load",
    "orbit",
    "render",
    "render_files",
    "render_on_device",
    "vertex_normals",
]
