"""Meshes from trimesh's objects, without importing trimesh."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ._arrays import Array
from ._lighting import vertex_normals
from ._material import Material, Picture, Texture
from ._mesh import Mesh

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


def _surface(
    given: Any, weights: str | None, crease: float, materials: dict[Any, Material | None]
) -> Mesh:
    visual, vertices, faces = given.visual, given.vertices, given.faces
    # Asking for them would compute them, and smooth every edge. trimesh's exporters do the same.
    has_normals = weights in (None, "auto") and "vertex_normals" in given._cache
    normals = given.vertex_normals if has_normals else weights
    if visual.kind == "face":  # each face needs vertices of its own
        at_corners = vertex_normals(vertices, faces, normals=normals, crease=crease)
        return Mesh(
            vertices[faces.ravel()],
            np.arange(faces.size).reshape(faces.shape),
            normals=at_corners.reshape(-1, 3),
            colors=np.repeat(visual.face_colors, faces.shape[1], axis=0),
        )
    if visual.kind != "texture":
        colors = visual.vertex_colors if visual.kind == "vertex" else None
        return Mesh(vertices, faces, normals=normals, colors=colors, crease=crease)
    uvs = visual.uv if visual.uv is not None and len(visual.uv) else None
    key = id(visual.material), uvs is None
    if key not in materials:
        materials[key] = _material(visual.material, uvs is not None)
    colors = visual.vertex_attributes.get("color")
    if colors is not None and colors.dtype.kind != "f":  # glTF's are linear
        colors = colors / np.iinfo(colors.dtype).max
    return Mesh(
        vertices,
        faces,
        normals=normals,
        colors=colors,
        uvs=uvs,
        material=materials[key],
        crease=crease,
    )


def _mesh(
    given: Any, weights: str | None, crease: float, materials: dict[Any, Material | None]
) -> Mesh:
    if hasattr(given, "faces"):
        return _surface(given, weights, crease, materials)
    if hasattr(given, "vertex_nodes"):  # a path
        flat = np.zeros((len(given.vertices), 3 - given.vertices.shape[1]))
        return Mesh(np.hstack([given.vertices, flat]), given.vertex_nodes)
    if hasattr(given, "vertices"):
        return Mesh(given.vertices, colors=given.colors if len(given.colors) else None)
    raise TypeError(f"cannot draw trimesh's {type(given).__name__}; make a Trimesh of it")


def parts(
    given: Any, weights: str | None, crease: float | None
) -> Iterator[tuple[Mesh, Array | None]]:
    """Of a Trimesh, a PointCloud, a path or a Scene. The nodes of one geometry share its mesh."""
    crease = _CREASE if crease is None else crease
    materials: dict[Any, Material | None] = {}
    if not hasattr(given, "graph"):
        yield _mesh(given, weights, crease, materials), None
        return
    meshes: dict[str, Mesh] = {}
    for node in given.graph.nodes_geometry:
        pose, name = given.graph[node]
        if name not in meshes and not given.geometry[name].is_empty:
            meshes[name] = _mesh(given.geometry[name], weights, crease, materials)
        if name in meshes:
            yield meshes[name], np.vstack([pose[:3], (0, 0, 0, 1)])
