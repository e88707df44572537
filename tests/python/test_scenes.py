"""Loading, placing, moving and pickling."""

import copy
import gc
import io
import json
import pickle
import shutil
import weakref
from pathlib import Path

import numpy as np
import pytest

import phong
from samples import QUAD, SQUARE, ball, command, shift, write_obj, write_textured_obj

WIDE = phong.Camera((0, 2, 12), size=48)


def picture(scene):
    return phong.render(scene, camera=WIDE)


def test_bytes_and_open_files_load_as_paths_do():
    path = Path(write_textured_obj("model"))
    expected = picture(path)
    with path.open("rb") as file:
        for source in (path.read_bytes(), io.StringIO(path.read_text()), file):
            assert (picture(phong.load(source, name="a.obj", asset_root="model")) == expected).all()


def test_info_is_what_the_command_prints():
    path = write_textured_obj(".")
    printed, info = json.loads(command("info", "--json", path)), phong.load(path).info
    printed["instances"] = printed["instance_names"]
    assert json.loads(json.dumps(info._asdict())).items() <= printed.items()


def test_bad_files_raise_and_missing_parts_warn():
    with pytest.raises(FileNotFoundError, match=r"none\.obj"):
        phong.load("none.obj")
    with pytest.raises(phong.FormatError, match=r"bad\.obj:2: .*vertex 9"):
        phong.load(b"v 0 0 0\nf 1 1 9\n", name="bad.obj")
    with pytest.raises(TypeError, match="not int"):
        phong.load(3)
    path = write_textured_obj(".", texture="gone.png")
    with pytest.warns(phong.ModelWarning, match=r"gone\.png") as caught:
        phong.render(path, size=4)
    assert caught[0].filename == __file__
    scene = phong.Scene()
    with pytest.raises(phong.FormatError, match=r"gone\.png.*under strict"):
        scene.add(path, strict=True)
    assert (scene.add("@cube", shift(1)).number, scene.info.triangles) == (0, 12)


def test_objects_move_and_share_their_meshes():
    vertices, faces = ball()
    mesh, model, scene = phong.Mesh(vertices, faces), phong.load("@cube"), phong.Scene()
    objects = [scene.add(source, shift(9)) for source in (mesh, model, mesh, model)]
    assert scene.info.meshes == 2
    scene.poses = np.array([shift(-2, 2), shift(2, 2), shift(5), shift(2, -2)], np.float32)
    objects[2].pose = shift(-2, -2)
    assert (scene.poses[2] == objects[2].pose).all()

    views = phong.render(scene, camera=phong.Camera((0, 0, 9), ortho=8), size=32, passes="id")
    assert views.id[8::16, 8::16, 0].ravel().tolist() == [each.instances[0] for each in objects]
    objects[0].pose = shift(1, 1, 1)
    alone = phong.Scene(objects[0])
    baked = phong.Mesh(vertices + 1, faces)
    assert np.abs(picture(alone).astype(int) - picture(baked)).max() <= 1


@pytest.mark.parametrize("pose", [np.eye(3), shift(1).T, shift(np.nan), shift(1e300), "abc"])
def test_a_wrong_pose_changes_nothing(pose):
    scene = phong.load("@cube")
    with pytest.raises((phong.Error, TypeError), match=r"pose|transform|coordinate"):
        scene.objects[0].pose = pose
    with pytest.raises((phong.Error, TypeError), match=r"pose|transform|coordinate"):
        scene.add("@sphere", pose)
    assert np.array_equal(scene.poses, [np.eye(4)])


def test_new_vertices_reach_every_scene_and_normals_follow():
    vertices, faces = ball()
    mesh, scene = phong.Mesh(vertices, faces, normals=vertices), phong.Scene()
    scene.add(mesh, shift(-1))
    scene.add(mesh, shift(1))
    before = picture(mesh), picture(scene)
    mesh.vertices = ball(bump=0.4)[0]

    fresh, expected = phong.Mesh(*ball(bump=0.4)), phong.Scene()
    expected.add(fresh, shift(-1))
    expected.add(fresh, shift(1))
    assert (picture(mesh) == picture(fresh)).all()
    assert (picture(scene) == picture(expected)).all()
    mesh.deform(vertices, normals=vertices)
    assert (picture(mesh) == before[0]).all()
    assert (picture(scene) == before[1]).all()
    with pytest.raises(ValueError, match=r"vertices must have the shape \(144, 3\), not \(4, 3\)"):
        mesh.vertices = SQUARE


def test_a_mesh_that_was_drawn_goes_without_the_collector():
    mesh = phong.Mesh(SQUARE, QUAD)
    picture(mesh)
    gc.disable()
    scene = weakref.ref(mesh._alone)
    del mesh
    gc.enable()
    assert scene() is None


def test_a_scene_pickles_with_its_files():
    mesh = phong.Mesh(*ball(), color="#f00")
    scene = phong.load(write_textured_obj("model"), "@torus:8", up="+z")
    scene.add(Path(write_obj("model/ball.obj", *ball())).read_bytes(), shift(2), name="a.obj")
    scene.add(mesh, shift(-2))
    scene.add(mesh, shift(0, 2))
    mesh.vertices = ball(bump=0.3)[0]
    expected, pickled = picture(scene), pickle.dumps((scene, mesh, WIDE))
    shutil.rmtree("model")

    again, its_mesh, camera = pickle.loads(pickled)
    assert camera == WIDE
    assert (picture(again) == expected).all()
    assert (picture(copy.deepcopy(again)) == expected).all()
    assert [each.mesh for each in again.objects] == [None, None, None, its_mesh, its_mesh]
    its_mesh.vertices = ball()[0]
    assert (picture(again) != expected).any()
    with pytest.raises(phong.FileError, match="cannot pickle"):
        pickle.dumps(scene)


@pytest.mark.parametrize("order", [1, -1])
def test_a_mesh_that_is_pickled_with_its_scene_stays_in_it(order):
    mesh, scene = phong.Mesh(*ball()), phong.Scene()
    scene.add(mesh)
    scene, mesh = pickle.loads(pickle.dumps((scene, mesh)[::order]))[::order]
    mesh.vertices = mesh.vertices * [1, 2, 1]
    assert (picture(scene) == picture(mesh)).all()


def test_a_pickle_leaves_out_files_that_a_model_may_not_read(folder):
    Path("private.png").write_bytes(b"for no one's eyes")
    for number, name in enumerate(("../private.png", folder / "private.png")):
        with pytest.warns(phong.ModelWarning):
            scene = phong.load(write_textured_obj(f"model{number}", texture=name))
        assert b"no one's eyes" not in pickle.dumps(scene)


def test_a_normalised_scene_pickles_and_stays():
    scene = phong.load("@knot")
    scene.objects[0].pose = shift(5)
    matrix = scene.normalize()
    assert scene.up == (0, 0, 1)
    assert max(np.subtract(scene.info.max, scene.info.min)) == pytest.approx(1)
    again = pickle.loads(pickle.dumps(scene))
    assert (again.normalize() == matrix).all()
    assert (
        phong.render(again, size=16, normalize=True) == phong.render(scene, size=16, normalize=True)
    ).all()
    with pytest.raises(ValueError, match="normalised"):
        scene.add("@cube")


def test_results_and_renderers_pickle():
    renderer = pickle.loads(pickle.dumps(phong.Renderer(threads=3, isa="scalar")))
    assert (renderer.threads, renderer.isa) == (3, "scalar")
    views = renderer.render("@cube", size=8, gamma=2.2, passes=("color", "depth"))
    again = pickle.loads(pickle.dumps(views))
    assert (again.depth == views.depth).all()
    assert again.cameras == views.cameras
    assert again._repr_png_() == views._repr_png_()
