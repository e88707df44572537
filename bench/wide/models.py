"""Models of the kinds that users bring. Y is up, and each fits in the unit ball."""

import ctypes.util
import io
import json
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import trimesh

import folders

ASSIMP = ctypes.CDLL(ctypes.util.find_library("assimp"))
ASSIMP.aiImportFile.restype = ctypes.c_void_p


def ring(triangles: int) -> trimesh.Trimesh:
    return folders.bumpy_ring(triangles, 1)[0]


def write_3mf(mesh: trimesh.Trimesh, path: Path) -> None:
    schemas = "http://schemas.microsoft.com/3dmanufacturing"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr(
            "_rels/.rels",
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            f'<Relationship Id="r" Target="/3D/3dmodel.model" Type="{schemas}/2013/01/3dmodel"/>'
            "</Relationships>",
        )
        with io.TextIOWrapper(package.open("3D/3dmodel.model", "w")) as model:
            model.write(f'<model xmlns="{schemas}/core/2015/02"><resources><object id="1">')
            model.write("<mesh><vertices>")
            np.savetxt(model, mesh.vertices, '<vertex x="%.6f" y="%.6f" z="%.6f"/>')
            model.write("</vertices><triangles>")
            np.savetxt(model, mesh.faces, '<triangle v1="%d" v2="%d" v3="%d"/>')
            model.write("</triangles></mesh></object></resources>")
            model.write('<build><item objectid="1"/></build></model>')


def import_with_assimp(path: Path) -> ctypes.c_void_p:
    """The caller releases it with aiReleaseImport."""
    if scene := ASSIMP.aiImportFile(bytes(path), 0):
        return ctypes.c_void_p(scene)
    raise OSError(f"Assimp cannot read {path}")


def convert(source: Path, exporter: bytes, path: Path) -> None:
    scene = import_with_assimp(source)
    failed = ASSIMP.aiExportScene(scene, exporter, bytes(path), 0)
    ASSIMP.aiReleaseImport(scene)
    if failed:
        raise OSError(f"Assimp cannot write {path}")


def embedded_gltf(mesh: trimesh.Trimesh) -> bytes:
    files = trimesh.exchange.gltf.export_gltf(mesh.scene(), embed_buffers=True)
    return bytes(files["model.gltf"])


def plain(count: int, path: Path) -> None:
    match path.suffix:
        case ".3mf":
            write_3mf(ring(count), path)
        case ".dae":
            convert(provide(path.parent, f"{path.stem}.ply"), b"collada", path)
        case ".fbx":
            convert(provide(path.parent, f"{path.stem}.ply"), b"fbxa", path)
        case ".gltf":
            path.write_bytes(embedded_gltf(ring(count)))
        case _:
            ring(count).export(path)


def text(count: int, path: Path) -> None:
    if path.suffix == ".stl":
        ring(count).export(path, file_type="stl_ascii")
    else:
        ring(count).export(path, encoding="ascii")


def shuffled(count: int, path: Path) -> None:
    """Both the triangles and the vertices are in random order."""
    mesh, random = ring(count), np.random.default_rng(0)
    order = random.permutation(len(mesh.vertices))
    faces = np.argsort(order)[random.permutation(mesh.faces)]
    trimesh.Trimesh(mesh.vertices[order], faces, process=False).export(path)


def quads(count: int, path: Path) -> None:
    """An OBJ file, with a quad for each two triangles."""
    mesh = ring(count)
    with path.open("w") as file:
        np.savetxt(file, mesh.vertices, "v %.6f %.6f %.6f")
        np.savetxt(file, mesh.faces.reshape(-1, 6)[:, [0, 1, 2, 5]] + 1, "f %d %d %d %d")


def slivers(count: int, path: Path) -> None:
    """Slanting pipes, cut as CAD programs cut them: each triangle runs their whole length."""
    sides = 256
    pipes, random = count // (4 * sides), np.random.default_rng(0)
    ends = trimesh.unitize(random.normal(size=(2 * pipes, 3))).reshape(pipes, 2, 3)
    radius = 0.4 / pipes**0.5
    parts = [trimesh.creation.cylinder(radius, segment=0.9 * end, sections=sides) for end in ends]
    trimesh.util.concatenate(parts).export(path)


def points(count: int, path: Path) -> None:
    trimesh.PointCloud(ring(2 * count).vertices).export(path)


def textured(count: int, path: Path) -> None:
    mesh, uvs = folders.bumpy_ring(count, 1)
    mesh.visual = trimesh.visual.TextureVisuals(uvs, image=folders.texture(2048))
    mesh.export(path)


def scatter(count: int, path: Path, shared: bool) -> None:
    """A glTF file of rings of 200 triangles, each on a node of its own."""
    document = json.loads(embedded_gltf(ring(200)))
    places = np.random.default_rng(0).uniform(-0.5, 0.5, (count, 3)).tolist()
    scale = [0.5 / count ** (1 / 3)] * 3
    document["meshes"] *= 1 if shared else count
    document["nodes"] = [
        {"mesh": 0 if shared else i, "translation": place, "scale": scale}
        for i, place in enumerate(places)
    ]
    document["scenes"] = [{"nodes": list(range(count))}]
    path.write_text(json.dumps(document))


KINDS: dict[str, Callable[[int, Path], None]] = {
    "ring": plain,
    "text": text,
    "shuffled": shuffled,
    "quads": quads,
    "slivers": slivers,
    "points": points,
    "textured": textured,
    "instances": lambda count, path: scatter(count, path, shared=True),
    "meshes": lambda count, path: scatter(count, path, shared=False),
}


def provide(folder: Path, name: str) -> Path:
    """A name like ring-1000.stl gives the kind, a count and the format. Each is written once."""
    path = folder / name
    if not path.exists():
        kind, count = path.stem.split("-")
        KINDS[kind](int(count), path)
    return path
