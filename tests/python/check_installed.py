"""Checks an installed package as a user meets it. Run it with that environment's Python, in an
empty folder. With --self-contained, it may load no library that a bare system lacks."""

import json
import re
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np

import phong

PYRAMID = """; FBX 7.4.0 project file
FBXHeaderExtension:  {\nFBXVersion: 7400\n}
Objects:  {
Geometry: 1, "Geometry::", "Mesh" {
Vertices: *15 {\na: 0,0,0,2,0,0,2,0,2,0,0,2,0.5,1.5,1\n}
PolygonVertexIndex: *16 {\na: 0,1,2,-4,1,0,-5,2,1,-5,3,2,-5,0,3,-5\n}
}
Model: 2, "Model::pyramid", "Mesh" {\nVersion: 232\n}
}
Connections:  {\nC: "OO",2,0\nC: "OO",1,2\n}
"""
TRIANGLE_3MF = """<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
<resources><object id="1"><mesh><vertices>
<vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="0" z="1"/>
</vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object></resources>
<build><item objectid="1"/></build></model>
"""
# What the manylinux policies let a wheel take from the system.
OF_ANY_SYSTEM = r"(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|gcc_s|stdc\+\+|z|expat))\.so"


def textured_glb():
    """A square whose left half is red and whose right half is blue."""
    texels = np.array([[[255, 0, 0]] * 8 + [[0, 0, 255]] * 8], np.uint8)
    texels.view(phong.Image).save("texels.png")
    corners = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]], "<f4").tobytes()
    binary = corners + Path("texels.png").read_bytes()
    floats = {"bufferView": 0, "componentType": 5126, "count": 4}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [
            {
                "primitives": [
                    {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}
                ]
            }
        ],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"bufferView": 1, "mimeType": "image/png"}],
        "accessors": [
            floats | {"type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
            floats | {"type": "VEC2"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 48, "byteStride": 12},
            {"buffer": 0, "byteOffset": 48, "byteLength": len(binary) - 48},
        ],
        "buffers": [{"byteLength": len(binary)}],
    }
    chunks = b""
    for kind, content, filler in (
        (b"JSON", json.dumps(document).encode(), b" "),
        (b"BIN\0", binary, b"\0"),
    ):
        padded = content + filler * (-len(content) % 4)
        chunks += struct.pack("<I", len(padded)) + kind + padded
    return b"glTF" + struct.pack("<II", 2, 12 + len(chunks)) + chunks


def check_libraries(package, script):
    paths = []
    for program in (*package.glob("*.so"), package / "phong-assimp"):
        paths += re.findall(r"=> (\S+)", subprocess.check_output(["ldd", program], text=True))
    words, settings = [script, "info", "part.3mf"], {"LD_DEBUG": "libs"}
    traced = subprocess.check_output(words, env=settings, stderr=subprocess.STDOUT, text=True)
    paths += re.findall(r"calling init: (\S+)", traced)  # also those that are loaded late
    assert any("phong.libs/libassimp" in path for path in paths)
    for path in paths:
        assert path.startswith(sys.prefix) or re.match(OF_ANY_SYSTEM, Path(path).name), path
    assert list(package.parent.glob("phong.libs/licenses/libassimp*"))


def main():
    package = Path(phong.__file__).parent
    assert package.is_relative_to(sys.prefix)
    assert (package / "py.typed").exists()

    Path("square.glb").write_bytes(textured_glb())
    albedo = phong.render("square.glb", size=32, azimuth=0, elevation=0, passes="albedo").albedo
    assert albedo[16, [8, 24]].tolist() == [[255, 0, 0, 255], [0, 0, 255, 255]]

    Path("pyramid.fbx").write_text(PYRAMID)
    assert phong.load("pyramid.fbx").info.triangles == 6
    image = phong.render("pyramid.fbx", size=32)
    assert image[16, 16, 3] == 255

    script = Path(sys.prefix, "bin/phong")
    assert script.read_bytes().startswith(b"\x7fELF")
    words = ["render", "pyramid.fbx", "-s", "32", "--format", "raw", "-o", "-"]
    for command in ([script], [sys.executable, "-m", "phong"]):
        assert subprocess.check_output([*command, *words], env={}) == image.tobytes()
    with zipfile.ZipFile("part.3mf", "w") as archive:  # the command loads libzip late
        archive.writestr("3D/3dmodel.model", TRIANGLE_3MF)
    assert phong.batch(["square.glb", "pyramid.fbx", "part.3mf"], "out", size=8).drawn == 3

    if "--self-contained" in sys.argv:
        check_libraries(package, script)


if __name__ == "__main__":
    main()
