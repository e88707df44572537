"""Meshes from arrays, and pictures into them."""

import gc

import numpy as np
import pytest
import trimesh
from PIL import Image

import phong
from samples import (
    QUAD,
    SQUARE,
    SQUARE_UVS,
    TEXELS,
    TRIANGLES,
    ball,
    quarters,
    shift,
    write_obj,
    write_textured_obj,
)

FRONT = phong.Camera((0, 0, 5), ortho=2, size=16)
PASSES = ("color", "depth", "normal", "mask", "albedo", "id")


def albedo(source):
    return phong.render(source, camera=FRONT, passes="albedo").albedo


def misaligned(array):
    room = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    room[...] = array
    return room


FORMS = {
    "list": np.ndarray.tolist,
    "fortran": np.asfortranarray,
    "strided": lambda array: array.repeat(2, 0)[::2],
    "reversed": lambda array: array[::-1].copy()[::-1],
    "big-endian": lambda array: array.astype(array.dtype.newbyteorder(">")),
    "misaligned": misaligned,
    "batch of one": lambda array: array[np.newaxis],
    "float32": lambda array: array.astype(np.float32),
    "float16": lambda array: array.astype(np.float16),
    "int16": lambda array: array.astype(np.int16),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_any_type_and_stride_draws_as_the_file_does(form):
    vertices, faces = ball()
    vertices = np.rint(100 * vertices)
    expected = phong.render(write_obj("ball.obj", vertices, faces), size=32, crease=180)
    assert (phong.render(phong.Mesh(form(vertices), form(faces)), size=32) == expected).all()


def test_faces_may_have_any_size():
    vertices = [*SQUARE * 0.5, (0.6, 0, 0), (1, -1, 0), (1, 1, 0)]
    mixed = phong.render(phong.Mesh(vertices, [[0, 1, 2, 3], [4, 5, 6]]), camera=FRONT, passes="id")
    assert (mixed.id[8, 8, 1], mixed.id[8, 14, 1], mixed.id[0, 0, 1]) == (0, 1, -1)
    assert phong.load(phong.Mesh(SQUARE, [[0, 1], [1, 2]])).info.lines == 2
    assert phong.load(phong.Mesh(SQUARE)).info.points == 4


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        (
            {"vertices": SQUARE.T},
            ValueError,
            r"vertices must have the shape \(N, 3\), not \(3, 4\)",
        ),
        ({"vertices": [[0, 0, 0], [1, 0]]}, ValueError, "vertices has rows of different lengths"),
        ({"vertices": "abc"}, TypeError, "vertices must hold real numbers"),
        ({"vertices": SQUARE * 1j}, TypeError, "not complex128"),
        ({"vertices": SQUARE * np.nan}, phong.FormatError, "not finite"),
        ({"faces": [0, 1, 2]}, ValueError, r"faces must have the shape \(N, 3\)"),
        (
            {"faces": [[0, 1, 2], [0, 2, 4]]},
            IndexError,
            r"faces\[1\] uses vertex 4, but there are 4",
        ),
        ({"faces": [[0, 1, 2, 3], [0, -1, 2]]}, ValueError, r"faces\[1\] uses vertex -1"),
        ({"faces": [[0, 1, 2**32]]}, IndexError, "vertex 4294967296"),
        ({"faces": [[0, 1, 1.5]]}, IndexError, r"vertex 1\.5"),
        ({"faces": [[0, 1, 2], []]}, ValueError, "face 1 has no corners"),
        ({"faces": np.zeros((0, 3), int)}, phong.FormatError, "nothing to draw"),
        ({"normals": SQUARE[:3]}, ValueError, r"normals must have the shape \(4, 3\)"),
        ({"colors": np.full((4, 3), 300)}, ValueError, "colors .* from 0 to 255"),
        ({"colors": np.full((4, 3), 200.0)}, ValueError, "colors .* from 0 to 1"),
        ({"texture": TEXELS}, ValueError, "needs uvs"),
        ({"texture": np.zeros((3, 5, 7)), "uvs": SQUARE_UVS}, ValueError, r"texture .*\(3, 5, 7\)"),
        ({"material": {"shininess": -1}}, ValueError, "shininess"),
    ],
)
def test_wrong_arrays_are_named(arguments, kind, message):
    with pytest.raises(kind, match=message):
        phong.render(phong.Mesh(**{"vertices": SQUARE, "faces": QUAD} | arguments), size=4)


def test_a_mesh_keeps_copies():
    vertices, faces = ball()
    mesh = phong.Mesh(vertices, faces)
    expected = phong.render(phong.Mesh(*ball()), size=16)
    vertices[:], faces[:] = np.nan, 10**9
    assert (phong.render(mesh, size=16) == expected).all()
    with pytest.raises(ValueError, match="read-only"):
        mesh.vertices[0] = 0


def test_colours_are_srgb_bytes_or_linear_floats():
    for looks in (
        {"colors": [[188, 0, 255, 7]] * 4},
        {"colors": [[0.503, 0, 1]] * 4},
        {"colors": [[0.503, 0, 1]] * 4, "material": phong.Material(shininess=3)},
        {"color": "#bc00ff"},
        {"material": {"diffuse": (0.503, 0, 1)}},
    ):
        assert albedo(phong.Mesh(SQUARE, QUAD, **looks))[8, 8].tolist() == [188, 0, 255, 255]


def test_textures_come_in_many_forms():
    large = TEXELS.repeat(8, 0).repeat(8, 1)
    Image.fromarray(large).save("texels.png")
    nearest = phong.Texture(TEXELS, nearest=True)
    for texture in (nearest, large / 255, Image.fromarray(large).convert("P"), "texels.png"):
        mesh = phong.Mesh(SQUARE, QUAD, uvs=SQUARE_UVS, texture=texture)
        assert (quarters(albedo(mesh)) == TEXELS).all()
    mirrored = phong.Texture(large, transform=[[-1, 0, 1], [0, 1, 0]], second_uvs=True)
    glowing = phong.Material(diffuse=0, unlit=True, maps={"emissive": mirrored})
    mesh = phong.Mesh(SQUARE, QUAD, uvs=0 * SQUARE_UVS, second_uvs=SQUARE_UVS, material=glowing)
    assert (quarters(phong.render(mesh, camera=FRONT)) == TEXELS[:, ::-1]).all()


def test_trimesh_objects_keep_their_looks():
    textured = trimesh.load(write_textured_obj("."))
    assert (quarters(albedo(textured)) == TEXELS).all()
    textured.export("square.glb")
    assert (quarters(albedo(trimesh.load("square.glb"))) == quarters(albedo("square.glb"))).all()
    painted = trimesh.Trimesh(SQUARE, TRIANGLES, face_colors=[[255, 0, 0], [0, 90, 0]])
    assert albedo(painted)[[14, 1], [14, 1], :3].tolist() == [[255, 0, 0], [0, 90, 0]]
    painted = trimesh.Trimesh(SQUARE, TRIANGLES, vertex_colors=[[9, 99, 199]] * 4)
    assert albedo(painted)[8, 8, :3].tolist() == [9, 99, 199]
    bare = trimesh.Trimesh(SQUARE, TRIANGLES, visual=trimesh.visual.TextureVisuals(SQUARE_UVS))
    assert (albedo(bare) == albedo(phong.Mesh(SQUARE, QUAD))).all()
    assert phong.load(trimesh.PointCloud(SQUARE)).info.points == 4


def test_a_trimesh_draws_the_same_once_it_has_computed_normals():
    box = trimesh.creation.box()
    crisp = phong.render(box, size=32)
    assert box.vertex_normals.any()
    assert (phong.render(box, size=32) == crisp).all()
    box.vertex_normals = np.tile([0.0, 0, 1], (8, 1))
    assert (phong.render(box, size=32) != crisp).any()
    assert (phong.render(box, size=32, crease=20) == crisp).all()


def test_the_alpha_of_a_trimesh_is_its_opacity():
    for kind in ("face_colors", "vertex_colors"):
        glass = trimesh.Trimesh(SQUARE, TRIANGLES, **{kind: [255, 0, 0, 80]})
        assert albedo(glass)[8, 4].tolist() == [255, 0, 0, 80]


def test_the_textbook_preset_weighs_the_normals_of_arrays_too():
    vertices, faces = ball(bump=0.4)
    options = {"size": 32, "preset": "textbook"}
    expected = phong.render(write_obj("ball.obj", vertices, faces), **options)
    for source in (phong.Mesh(vertices, faces), trimesh.Trimesh(vertices, faces)):
        assert (phong.render(source, **options) == expected).all()


def test_a_trimesh_scene_shares_meshes_and_keeps_edges_sharp():
    scene = trimesh.Scene()
    scene.add_geometry(trimesh.creation.box(), geom_name="box")
    scene.graph.update("second", matrix=shift(3), geometry="box")
    info = phong.load(scene).info
    assert (info.meshes, info.triangles, info.max) == (1, 24, (3.5, 0.5, 0.5))
    views = phong.render(scene, size=32, passes=("normal", "mask"))
    assert len(np.unique(views.normal[views.mask > 0], axis=0)) == 3


def test_out_takes_any_strides_and_gives_the_size():
    expected = phong.render("@knot", size=(20, 12), passes=PASSES, views=2)
    for form in (np.array, np.asfortranarray, misaligned, FORMS["reversed"]):
        out = {name: form(np.full_like(array, 7)) for name, array in expected.items()}
        views = phong.render("@knot", views=2, out=out)
        for name in PASSES:
            assert (out[name] == expected[name]).all()
            assert np.shares_memory(views[name], out[name])
    wall = np.zeros((30, 30, 4), np.uint8)
    phong.render("@knot", out=wall[5:17, 5:25])
    assert (wall[5:17, 5:25] == phong.render("@knot", size=(20, 12))).all()
    assert not wall[17:].any()
    assert phong.render("@cube", views=2, out=expected).depth is expected.depth


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"out": np.zeros((4, 4, 3), np.uint8)}, r"must be uint8 of the shape \(4, 4, 4\)"),
        ({"out": np.zeros((4, 4, 4))}, "not float64"),
        ({"out": np.zeros((4, 4, 4), np.uint8), "size": 8}, r"\(8, 8, 4\)"),
        ({"out": np.zeros((0, 4, 4), np.uint8)}, "size"),
        ({"out": np.zeros(4, np.uint8)}, r"\(H, W, 4\)"),
        ({"out": np.broadcast_to(np.uint8(0), (4, 4, 4))}, "read-only"),
        ({"out": {"depth": np.zeros((4, 4), np.float32)}, "passes": "mask"}, "not among"),
        ({"background": np.zeros((4, 4), np.uint8)}, r"background must have the shape"),
        ({"background": np.zeros((4, 4, 3), np.uint8), "size": 8}, r"background has the shape"),
        ({"bgr": True}, "needs a picture"),
    ],
)
def test_wrong_targets_are_named(options, message):
    with pytest.raises(phong.ArgumentError, match=message):
        phong.render("@cube", **options)


def test_views_unpack_in_the_order_asked():
    depth, color = phong.render("@cube", size=4, passes=("depth", "color"))
    assert (depth.shape, color.shape) == ((4, 4), (4, 4, 4))


def test_a_mesh_may_choose_its_up_axis():
    upright = phong.render(phong.Scene(phong.Mesh(*ball()), up="+z"), size=16)
    assert (phong.render(phong.Mesh(*ball(), up="+z"), size=16) == upright).all()
    assert (phong.render(phong.Mesh(*ball(), up="+x"), size=16, up="+z") == upright).all()
    assert (phong.render(phong.Mesh(*ball()), size=16) != upright).any()


def test_results_outlive_all_else():
    renderer, scene = phong.Renderer(), phong.load("@knot")
    depth = renderer.render(scene, size=64, passes=PASSES).depth[10:]
    expected = depth.copy()
    renderer.render(scene, size=64, passes=PASSES, azimuth=200)
    del renderer, scene
    gc.collect()
    assert depth.any()
    assert (depth == expected).all()


def test_a_picture_as_the_background():
    frame = np.random.default_rng(0).integers(0, 256, (24, 40, 3), np.uint8)
    glass = {"material": "diffuse=#ff8000 opacity=0.6"}
    alone = phong.render("@knot", size=(40, 24), **glass)
    over = phong.render("@knot", background=frame, **glass)
    assert ((over == frame).all(-1) == (alone[..., 3] == 0)).mean() > 0.99
    assert (over == frame)[alone[..., 3] == 0].all()

    flat = phong.render("@knot", background=np.full((24, 40, 3), (30, 90, 200)), **glass)
    drawn = phong.render("@knot", size=(40, 24), background="#1e5ac8", **glass)
    assert np.abs(flat.astype(int) - drawn[..., :3]).max() <= 2

    backward = phong.render("@knot", background=frame[..., ::-1], bgr=True, **glass)
    assert (backward[..., ::-1] == over).all()
    assert backward._repr_png_() == over._repr_png_() == backward[..., ::-1]._repr_png_()
    assert backward[..., [2, 1, 0]]._repr_png_() == over._repr_png_()
    assert (phong.render("@knot", background=frame / 255, views=2, **glass).shape) == (2, 24, 40, 3)
    phong.render("@knot", background=frame, out=frame, **glass)
    assert (frame == over).all()


def test_a_mesh_out_of_view_returns_the_background():
    frame = np.random.default_rng(0).integers(0, 256, (16, 16, 4), np.uint8)
    away = phong.Camera((0, 0, 5), (0, 0, 9))
    assert (phong.render(phong.Mesh(*ball()), camera=away, background=frame) == frame).all()
