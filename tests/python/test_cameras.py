"""Cameras against the projection written out, and the model against its equation."""

import numpy as np
import pytest
from trimesh.transformations import euler_matrix

import phong
from samples import QUAD, SQUARE, ball

K = np.array([[90, 0, 20.25], [0, 70, 31], [0, 0, 1]])
R, T = euler_matrix(0.4, -0.7, 2.0)[:3, :3], np.array([0.2, -0.1, 6])
SIZE = (64, 48)


def test_an_opencv_camera_projects_as_opencv_does():
    camera = phong.Camera.opencv(K, R, T.reshape(3, 1), size=SIZE)
    depth = phong.render(phong.Mesh(SQUARE, QUAD), camera=camera, passes="depth").depth
    y, x = np.mgrid[:48, :64]
    rays = np.stack([x, y, np.ones_like(x)], -1) @ np.linalg.inv(K).T
    distance = (T @ R[:, 2]) / (rays @ R[:, 2])
    reach = np.abs((rays * distance[..., None] - T) @ R).max(-1)
    assert (reach < 0.99).sum() > 300
    assert depth[reach < 0.99] == pytest.approx(distance[reach < 0.99], rel=1e-4)
    assert not depth[reach > 1.01].any()
    for given, found in ((K, camera.K), (R, camera.R), (T, camera.t)):
        assert found == pytest.approx(given)


def test_poses_in_either_axes_agree():
    to_world = np.linalg.inv(np.block([[R, T[:, None]], [np.eye(4)[3:]]]))
    opengl = to_world @ np.diag([1, -1, -1, 1])
    assert phong.Camera.opencv(K, R, T, size=SIZE).pose == pytest.approx(opengl)
    assert phong.Camera.from_pose(opengl[:3], fov=40).pose == pytest.approx(opengl)
    assert phong.Camera.from_pose(to_world, "opencv").pose == pytest.approx(opengl)
    assert phong.Camera.look_at((0, 0, 5), fov=90, size=100).K[0] == pytest.approx([50, 0, 49.5])


def test_fitted_cameras_draw_the_same_again():
    scene = phong.load("@knot", up="+z")
    views = phong.render(scene, cameras=phong.orbit(3, elevation=60), size=(24, 16), passes="color")
    assert views.cameras == phong.fit_cameras(scene, views=3, elevation=60, size=(24, 16))
    assert (phong.render(scene, cameras=views.cameras) == views.color).all()
    posed = phong.Camera.from_pose(
        views.cameras[1].pose, intrinsics=views.cameras[1].K, size=(24, 16)
    )
    assert np.abs(phong.render(scene, camera=posed).astype(int) - views.color[1]).max() <= 1
    assert not phong.render(scene, camera=posed, far=0.01).any()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: phong.Camera((0, 0, 0)), "eye and target must differ"),
        (lambda: phong.Camera((0, 5)), "eye must be three numbers"),
        (lambda: phong.Camera((0, 0, 5), fov=200), "field of view"),
        (lambda: phong.Camera((0, 0, 5), intrinsics=K), "intrinsics need the size"),
        (lambda: phong.Camera((0, 0, 5), size=(4, 0)), "size must be"),
        (
            lambda: phong.render(
                "@cube", camera=phong.Camera.opencv(K, size=SIZE), size=SIZE[::-1]
            ),
            "stretched",
        ),
        (lambda: phong.Camera.opencv(K.T, size=SIZE), "K must be"),
        (lambda: phong.Camera.opencv(K, T, T, size=SIZE), r"R must have the shape \(3, 3\)"),
        (lambda: phong.Camera.opencv(K, -R, T, size=SIZE), "mirror"),
        (lambda: phong.Camera.from_pose(np.diag([2, 2, 2, 1])), "scale"),
        (lambda: phong.Camera.from_pose(phong.Camera((0, 0, 5)).pose.T), "transposed"),
    ],
)
def test_wrong_cameras_are_named(make, message):
    with pytest.raises(phong.ArgumentError, match=message):
        make()


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


LIT = {
    "eye": (0, 1, 6),
    "light": phong.Light("point", position=(2, 3, 4), intensity=9, attenuation=(1, 0, 0.5)),
    "material": phong.Material(diffuse=(0.8, 0.4, 0.2), specular=0.5, shininess=8),
    "ambient": 0.1,
}


def test_the_model_at_points_is_the_equation():
    points = ball()[0].reshape(12, 12, 3)
    terms = phong.light_points(points, 3 * points, **LIT)
    to_light, kd = (2, 3, 4) - points, np.array([0.8, 0.4, 0.2])
    strength = 9 / (1 + 0.5 * (to_light**2).sum(-1, keepdims=True))
    cosine = (points * unit(to_light)).sum(-1, keepdims=True)
    mirrored = 2 * cosine * points - unit(to_light)
    shine = (mirrored * unit((0, 1, 6) - points)).sum(-1, keepdims=True).clip(0) ** 8
    facing = (points * ((0, 1, 6) - points)).sum(-1) > 0
    assert terms.ambient[facing] == pytest.approx(0.1 * kd + 0 * points[facing], abs=1e-5)
    assert terms.diffuse[facing] == pytest.approx(
        (strength * cosine.clip(0) * kd)[facing], abs=1e-4
    )
    expected = (0.5 * strength * shine * (cosine > 0))[facing, 0]
    assert terms.specular[facing, 0] == pytest.approx(expected, abs=1e-3)
    assert terms.total == pytest.approx(sum(terms[:3]), abs=1e-5)
    with pytest.raises(ValueError, match="do not go with normals"):
        phong.light_points(points, points[:5], **LIT)


def test_a_point_of_a_quad_blends_all_four_normals():
    normals = unit(SQUARE + np.array([0, 0, 2]))
    found = phong.light_quad(SQUARE, normals, (0.5, 0, 0), **LIT)
    assert (found.inside, found.u, found.v) == pytest.approx((True, 0.75, 0.5))
    blended = np.array([1, 3, 3, 1]) @ normals
    expected = phong.light_points((0.5, 0, 0), blended, **LIT)
    assert found.terms.total == pytest.approx(expected.total, abs=1e-5)
    assert not phong.light_quad(SQUARE, normals, (2, 0, 0), **LIT).inside


def test_vertex_normals_follow_the_crease():
    roof, faces = [(0, 1, 0), (0, 1, 1), (1, 0, 0), (-1, 0, 0)], [(0, 1, 2), (1, 0, 3)]
    assert phong.vertex_normals(roof, faces)[0, 0] == pytest.approx([0, 1, 0], abs=1e-6)
    sharp = phong.vertex_normals(roof, faces, crease=30)
    assert sharp[0] == pytest.approx(unit(np.array([[1.0, 1, 0]] * 3)), abs=1e-6)
