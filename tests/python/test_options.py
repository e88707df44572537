"""One vocabulary: a keyword gives the picture that the command's option does."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import phong
from phong import _core, _options
from samples import ball, command, read, write_obj

LAMP = phong.Light("point", position=np.array([2, 3, 4]), intensity=20, color="#ffeedd")
LAMP_TEXT = "point position=2,3,4 intensity=20 color=#ffeedd"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, []),
        ({"size": (40, 24), "samples": 16}, ["-s", "40x24", "--samples", "16"]),
        ({"shading": "flat", "crease": np.float32(10)}, ["--shading", "flat", "--crease", "10"]),
        ({"background": (0, 0.5, 1), "gamma": 2.2}, ["--background=0,.5,1", "--gamma=2.2"]),
        ({"ortho": True, "up": "+z"}, ["--ortho", "--up", "+z"]),
        ({"ortho": 3, "azimuth": -20}, ["--ortho", "3", "--azimuth", "-20"]),
        ({"ortho": False, "eye": np.array([[1.0], [2], [9]]), "fov": None}, ["--eye", "1,2,9"]),
        ({"light": LAMP, "ambient": 0.1}, ["--light", LAMP_TEXT, "--ambient", "0.1"]),
        ({"lights": [LAMP, LAMP_TEXT]}, ["--light", LAMP_TEXT] * 2),
        ({"lights": []}, ["--lights", "none"]),
        ({"material": {"diffuse": "#cc5533"}}, ["--material", "diffuse=#cc5533"]),
        ({"material": phong.Material(opacity=0.5)}, ["--material", "opacity=0.5"]),
        ({"preset": "textbook", "light": LAMP}, ["--preset", "textbook", "--light", LAMP_TEXT]),
        ({"preset": "product"}, ["--preset", "product"]),
        ({"preset": "product", "ground": False}, ["--preset", "product", "--ground", "off"]),
        ({"shadows": True, "occlusion": True}, ["--shadows", "--occlusion"]),
        ({"edges": True, "edge_color": "#f00"}, ["--edges", "--edge-color", "#f00"]),
        ({"edges": "feature", "term": "diffuse"}, ["--edges", "feature", "--term", "diffuse"]),
        ({"normalize": True, "threads": 1}, ["--normalize"]),
        ({"layout": "random", "seed": 2**63 + 1}, ["--layout=random", f"--seed={2**63 + 1}"]),
    ],
)
def test_keywords_match_the_command(options, words):
    model = write_obj("ball.obj", *ball(bump=0.3))
    command("render", model, "-s", 32, *words, "-o", "expected.png")
    assert (phong.render(model, **{"size": 32} | options) == read("expected.png")).all()


def test_every_option_has_a_call():
    homes = _options.MODEL | _options.RENDERER | _options.VIEW | _options.FILES | _options.BATCH
    homes |= _options.EXPLAIN
    names = {row[0].replace("-", "_") for row in _core.list_options()}
    assert names - homes == {"output", "help", "version", "json"}


def test_views_and_passes_match_the_command():
    words = "@knot -s 24 --views 3 --elevation 10,50 --passes color,depth,id -o out/"
    command("render", *words.split())
    views = phong.render("@knot", size=24, views=3, elevation=[10, 50], passes="color,depth,id")
    assert views.color.shape == (6, 24, 24, 4)
    for i in range(6):
        assert (views.color[i] == read(f"out/{i:03}.png")).all()
        assert (views.depth[i] == np.load(f"out/{i:03}_depth.npy")).all()
        assert (views["id"][i] == np.load(f"out/{i:03}_id.npy")).all()


@pytest.mark.parametrize(
    ("options", "shape"),
    [
        ({"azimuth": 10}, (8, 8, 4)),
        ({"azimuth": [10]}, (1, 8, 8, 4)),
        ({"azimuth": np.arange(3)}, (3, 8, 8, 4)),
        ({"views": 1}, (1, 8, 8, 4)),
        ({"cameras": phong.orbit(5, layout="sphere")}, (5, 8, 8, 4)),
        ({"cameras": iter([phong.Camera((0, 0, 5))])}, (1, 8, 8, 4)),
    ],
)
def test_several_views_get_an_axis(options, shape):
    assert phong.render("@cube", size=8, **options).shape == shape


@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"shadin": "flat"}, TypeError, "did you mean 'shading'"),
        ({"shading": "flta"}, ValueError, "^shading: unknown value 'flta'; did you mean 'flat'"),
        ({"point_size": -1}, phong.ArgumentError, "^point_size: expected a number"),
        ({"size": (1, 2, 3)}, ValueError, "size: expected"),
        ({"size": 10**6}, ValueError, "32768"),
        ({"size": True}, ValueError, "size needs a value"),
        ({"size": False}, ValueError, "size needs a value"),
        ({"fov": float("nan")}, ValueError, "fov"),
        ({"fov": object()}, TypeError, "fov cannot be of type object"),
        ({"normalize": "no"}, ValueError, "True or False"),
        ({"normalize": True}, ValueError, r"normalize\(\) first"),
        ({"background": (255, 0, 0)}, ValueError, "from 0 to 1"),
        ({"eye": (1, 2, 3), "azimuth": 3}, ValueError, "^eye cannot go with azimuth"),
        ({"crease": 10}, TypeError, "phong.load"),
        ({"save_cameras": "nerf"}, TypeError, "phong.render_files"),
        ({"passes": ["colour"]}, ValueError, "did you mean 'color'"),
        ({"shading": "a\0b"}, ValueError, "null"),
        ({"camera": (0, 0, 5)}, TypeError, "phong.Camera"),
        ({"cameras": []}, TypeError, "phong.Camera"),
        ({"camera": phong.Camera((0, 0, 5)), "fov": 9}, ValueError, "never refitted"),
        ({"material": phong.Material(unlit=True)}, ValueError, "phong.Mesh"),
    ],
)
def test_mistakes_are_named(options, kind, message):
    with pytest.raises(kind, match=message):
        phong.render(phong.load("@cube"), **options)


def test_render_files_writes_what_the_command_does():
    phong.render_files("@torus", "a/", size=16, views=2, save_cameras="nerfstudio")
    command("render", "@torus", "-o", "b/", "-s", 16, "--views", 2, "--save-cameras", "nerfstudio")
    files = [{path.name: path.read_bytes() for path in Path(name).iterdir()} for name in "ab"]
    assert files[0] == files[1]
    assert len(json.loads(files[0]["transforms.json"])["frames"]) == 2
    assert (phong.render("@torus", cameras="a/transforms.json")[1] == read("a/001.png")).all()
    with pytest.raises(phong.Error, match=r"^none\.obj: "):
        phong.render_files("none.obj", "c.png")
    with pytest.raises(phong.ArgumentError, match=r"^depth_scale needs depth"):
        phong.render_files("@torus", "c.png", depth_scale=2)


def test_images_save_and_show_themselves():
    image = phong.render("@knot", size=(24, 16))
    image.save(Path("a.png"))
    assert (read("a.png") == image).all()
    assert (read(io.BytesIO(image._repr_png_())) == image).all()
    assert (
        read(io.BytesIO(image[2:9, ::2, :3]._repr_png_()))[..., :3] == image[2:9, ::2, :3]
    ).all()
    image.save("a.ppm")
    white = phong.render("@knot", size=(24, 16), background=1)
    assert np.abs(read("a.ppm").astype(int) - white).max() <= 1
    assert type(image.max()) is np.uint8
    assert type(image / 255) is np.ndarray
    assert image[0, 0]._repr_png_() is None
    with pytest.raises(OSError, match=r"none/a\.png"):
        image.save("none/a.png")


def test_several_views_save_as_an_animation_or_a_sheet():
    views = phong.render("@knot", size=16, views=6)
    for name, options in (("a.gif", {"fps": 10}), ("a.webp", {}), ("a.png", {"sheet": 3})):
        views.save(name, **options)
        phong.render_files("@knot", "b" + name, size=16, views=6, **options)
        assert Path(name).read_bytes() == Path("b" + name).read_bytes()
    assert Image.open("a.gif").n_frames == 6
    assert read(io.BytesIO(views._repr_png_())).size == views.size
    with pytest.raises(ValueError, match="a GIF, a WebP or a sheet"):
        views.save("c.png")


def test_explain_gives_what_the_command_does():
    words = ["explain", "@torus", "-s", 32, "--shading", "gouraud"]
    working = phong.explain("@torus", size=32, shading="gouraud", pixel=(16, 21))
    assert working["layers"]
    assert working == json.loads(command(*words, "--pixel", "16,21", "--json"))
    assert f"{working}\n" == command(*words, "--pixel", "16,21").decode()
    command(*words, "-o", "sheet.png")
    assert (phong.explain("@torus", size=32, shading="gouraud") == read("sheet.png")).all()
    command(*words, "-o", "panels/")
    panels = phong.explain("@torus", size=32, shading="gouraud", panels=True)
    assert panels.keys() == {path.stem for path in Path("panels").iterdir()}
    assert all((image == read(f"panels/{name}.png")).all() for name, image in panels.items())
    mesh, camera = phong.Mesh(*ball()), phong.Camera((0, 0, 5), size=16)
    pixel = phong.render(mesh, camera=camera)[7, 9].tolist()
    assert phong.explain(mesh, camera=camera, pixel=(9, 7))["rendered"] == pixel
    with pytest.raises(ValueError, match="outside the picture"):
        phong.explain(mesh, camera=camera, pixel=(99, 7))


def test_options_that_only_look_the_same_are_not_confused():
    scene, eye = phong.load("@cube"), [1, 2, 9]
    assert (phong.render(scene, size=16, ortho=1) != phong.render(scene, size=16, ortho=True)).any()
    first = phong.render(scene, size=16, eye=eye)
    eye[0] = 9
    assert (phong.render(scene, size=16, eye=eye) != first).any()


def test_values_that_change_from_call_to_call_all_count():
    scene = phong.load("@knot")
    for step in range(4):
        options = {
            "azimuth": 40 * step,
            "elevation": [10.0] * (1 + step // 2),
            "color": np.array([0.2 * step, 0.5, 0.1]),
            "light": phong.Light("point", position=(3, step, 3)),
            "material": {"shininess": 1 + 9 * step},
        }
        anew = phong.render("@knot", size=24, **options)
        assert np.array_equal(phong.render(scene, size=24, **options), anew)
    phong.render(scene, size=24, elevation=0)
    with pytest.raises(phong.ArgumentError, match="elevation"):
        phong.render(scene, size=24, elevation=91)


def test_a_mesh_takes_a_presets_normals_whatever_was_drawn_before():
    vertices, faces = ball(4, bump=0.3)
    textbook = phong.Mesh(vertices, faces, preset="textbook")
    mesh = phong.Mesh(vertices, faces)
    phong.render(mesh, size=33)
    plain = phong.render(phong.Scene(mesh), size=33, preset="textbook")
    for _ in range(2):
        expected = phong.render(textbook, size=33, preset="textbook")
    assert not np.array_equal(plain, expected)
    assert np.array_equal(phong.render(mesh, size=33, preset="textbook"), expected)


def test_an_animation_takes_its_format_from_the_option():
    phong.render("@cube", size=8, views=2).save("spin.bin", format="gif")
    assert Path("spin.bin").read_bytes().startswith(b"GIF89a")
