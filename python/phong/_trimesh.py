"""Meshes from trimesh's objects, without importing trimesh."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ._arrays import Array
from ._errors import warn
from ._lighting import vertex_normals
from ._material import Material, Picture, Texture
from ._mesh import Mesh
from ._options import Option

# These come from files, mostly, so they get the crease angle that files do.
_CREASE = 40

_PBR_MAPS = {
    "diffuse": "baseColorTexture",
    "emissive": "emissiveTexture",
    "normal": "normalTexture",
    "metallic_roughness": "metallicRoughnessTexture",
    "occlusion": "occlusionTexture",
}


def is_trimesh(source: object) -> bool:
    return any(kind.__module__.startswith("trimesh.") for kind in type(source).__mro__)


def _hex(levels: Array) -> str:
    return "#" + bytes(levels[:3].tolist()).hex()


def _is_placeholder(image: Any) -> bool:
    """trimesh gives this dark grey to a mesh that has UVs but no material."""
    return image.size == (2, 2) and bool((np.asarray(image.convert("RGB")) == 100).all())


def _material(given: Any, has_uvs: bool) -> Material | None:
    """Of a SimpleMaterial, as OBJ files give, or of a PBRMaterial, as glTF files do."""
    if not hasattr(given, "baseColorFactor"):
        if has_uvs and getattr(given, "image", None) is not None:
            return None if _is_placeholder(given.image) else Material(maps={"diffuse": given.image})
        return Material(diffuse=_hex(given.main_color))
    pictures = {kind: getattr(given, name) for kind, name in _PBR_MAPS.items() if has_uvs}
    maps: dict[str, Texture | Picture] = {
        kind: picture for kind, picture in pictures.items() if picture is not None
    }
    factor = np.ones(4) if given.baseColorFactor is None else given.baseColorFactor / 255
    is_blended, is_cut_out = given.alphaMode == "BLEND", given.alphaMode == "MASK"
    return Material(
        diffuse=factor[:3],
        opacity=factor[3] if is_blended else None,
        emissive=0 if given.emissiveFactor is None else given.emissiveFactor,
        metallic=1 if given.metallicFactor is None else given.metallicFactor,
        roughness=1 if given.roughnessFactor is None else given.roughnessFactor,
        alpha="blend" if is_blended else "cut_out" if is_cut_out else "ignore",
        alpha_cutoff=given.alphaCutoff,
        maps=maps,
    )


def _own_normals(given: Any) -> Array | None:
    """Those of its file, or that were assigned. trimesh keeps them where it also keeps those that
    it computes on being asked, which smooth every edge and are told apart by their values."""
    if "vertex_normals" not in given._cache:
        return None
    computed = vertex_normals(given.vertices, given.faces, normals="angle")
    agreement = (computed * given.vertex_normals[given.faces]).sum(-1) > 0.9999
    return None if agreement.mean() > 0.95 else given.vertex_normals


def _glass(colors: Array) -> Material | None:
    """A mesh has one opacity."""
    if colors.shape[-1] < 4 or colors[:, 3].min() == 255:
        return None
    if colors[:, 3].min() != colors[:, 3].max():
        warn("the colours of a trimesh object differ in alpha, so it is drawn with their mean")
    return Material(opacity=colors[:, 3].mean() / 255)


class _Converter:
    def __init__(self, options: dict[str, Option]) -> None:
        self._weights, self._preset = options.get("normals"), options.get("preset")
        self._crease = options.get("crease")
        self._takes_normals = self._weights in (None, "auto") and self._crease is None
        if self._crease is None and self._preset != "textbook":
            self._crease = _CREASE
        self._materials: dict[tuple[int, bool], Material | None] = {}

    def _looks(self, visual: Any) -> dict[str, Any]:
        if visual.kind == "vertex":
            return {"colors": visual.vertex_colors, "material": _glass(visual.vertex_colors)}
        if visual.kind != "texture":
            return {}
        uvs = visual.uv if visual.uv is not None and len(visual.uv) else None
        key = id(visual.material), uvs is None
        if key not in self._materials:
            self._materials[key] = _material(visual.material, uvs is not None)
        colors = visual.vertex_attributes.get("color")
        if colors is not None and colors.dtype.kind != "f":  # glTF's are linear
            colors = colors / np.iinfo(colors.dtype).max
        return {"colors": colors, "uvs": uvs, "material": self._materials[key]}

    def _surface(self, given: Any) -> Mesh:
        visual, vertices, faces = given.visual, given.vertices, given.faces
        own = _own_normals(given) if self._takes_normals else None
        normals = self._weights if own is None else own
        smoothing: dict[str, Any] = {
            "normals": normals,
            "crease": self._crease,
            "preset": self._preset,
        }
        mesh = Mesh(vertices, faces, **smoothing, **self._looks(visual))
        if visual.kind != "face":
            return mesh
        return Mesh(  # each face needs vertices of its own
            vertices[faces.ravel()],
            np.arange(faces.size).reshape(faces.shape),
            normals=mesh._corner_normals(),
            colors=np.repeat(visual.face_colors, faces.shape[1], axis=0),
            material=_glass(visual.face_colors),
        )

    def mesh(self, given: Any) -> Mesh:
        if hasattr(given, "faces"):
            return self._surface(given)
        if hasattr(given, "vertex_nodes"):  # a path
            flat = np.zeros((len(given.vertices), 3 - given.vertices.shape[1]))
            return Mesh(np.hstack([given.vertices, flat]), given.vertex_nodes)
        if hasattr(given, "vertices"):
            return Mesh(given.vertices, colors=given.colors if len(given.colors) else None)
        raise TypeError(f"cannot draw trimesh's {type(given).__name__}; make a Trimesh of it")


def parts(given: Any, options: dict[str, Option]) -> Iterator[tuple[Mesh, Array | None]]:
    """Of a Trimesh, a PointCloud, a path or a Scene. The nodes of one geometry share its mesh."""
    converter = _Converter(options)
    if not hasattr(given, "graph"):
        yield converter.mesh(given), None
        return
    meshes: dict[str, Mesh] = {}
    for node in given.graph.nodes_geometry:
        pose, name = given.graph[node]
        if name not in meshes and not given.geometry[name].is_empty:
            meshes[name] = converter.mesh(given.geometry[name])
        if name in meshes:
            yield meshes[name], np.vstack([pose[:3], (0, 0, 0, 1)])
