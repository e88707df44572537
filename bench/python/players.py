"""Each renderer's fastest usual way to update a scene, and to get colour and depth as arrays."""

from collections.abc import Callable

import numpy as np
from trimesh.transformations import quaternion_from_matrix

import peer
from shows import EYE, FAR, FOV, NEAR, Array, Show

# From a frame's number to its colour and its depth along the axis, which is 0 where empty.
Player = Callable[[int], tuple[Array, Array]]


def with_phong(show: Show, samples: int) -> Player:
    import phong

    mesh, scene = phong.Mesh(show.vertices[0], show.faces), phong.Scene()
    for _ in range(1 if show.poses is None else show.poses.shape[1]):
        scene.add(mesh)
    camera = phong.Camera(EYE, fov=FOV, size=show.size)

    def play(frame: int) -> tuple[Array, Array]:
        if show.poses is None:
            mesh.vertices = show.vertices[frame]
        else:
            scene.poses = show.poses[frame]
        views = phong.render(scene, camera=camera, samples=samples, passes=("color", "depth"))
        return views.color, views.depth

    return play


def normals_of(vertices: Array, faces: Array) -> Array:
    """Weighted by area. It is several times faster than trimesh, which pyrender's users call."""
    a, b, c = vertices[faces.T]
    of_faces = np.cross(b - a, c - a)
    sums = [np.bincount(faces.ravel(), axis.repeat(3), len(vertices)) for axis in of_faces.T]
    normals: Array = np.stack(sums, axis=1) / np.linalg.norm(sums, axis=0)[:, None]
    return normals


def with_pyrender(show: Show) -> Player:
    """It always takes four samples. It cannot change a mesh, so each frame gets a new one."""
    import pyrender

    renderer, scene = peer.renderer(), pyrender.Scene(bg_color=[0.0] * 4, ambient_light=[0.1] * 3)
    renderer.viewport_width = renderer.viewport_height = show.size
    lens = pyrender.PerspectiveCamera(np.radians(FOV), znear=NEAR, zfar=FAR)
    peer.add_lights(scene, scene.add(lens, pose=peer.looking_from(np.array(EYE))))
    material = pyrender.MetallicRoughnessMaterial(metallicFactor=0, roughnessFactor=0.6)
    first_normals = normals_of(show.vertices[0], show.faces)

    def play(frame: int) -> tuple[Array, Array]:
        # One instanced draw call is much faster than a node for each instance.
        if show.poses is None:
            vertices, poses = show.vertices[frame], None
            normals = normals_of(vertices, show.faces)
        else:
            vertices, poses, normals = show.vertices[0], show.poses[frame], first_normals
        part = pyrender.Primitive(
            vertices, normals, indices=show.faces, material=material, poses=poses
        )
        node = scene.add(pyrender.Mesh([part]))
        color, depth = renderer.render(scene, pyrender.RenderFlags.RGBA)
        scene.remove_node(node)
        return color, depth

    return play


def with_pybullet(show: Show) -> Player:
    """Its CPU renderer has one light, one sample and one thread."""
    import pybullet

    if not pybullet.isConnected():
        pybullet.connect(pybullet.DIRECT)
    view = pybullet.computeViewMatrix(EYE, (0, 0, 0), (0, 1, 0))
    lens = pybullet.computeProjectionMatrixFOV(FOV, 1, NEAR, FAR)
    indices = show.faces.ravel().tolist()

    def make_bodies(vertices: Array, count: int) -> list[int]:
        pybullet.resetSimulation()
        normals = normals_of(vertices, show.faces)
        shape = pybullet.createVisualShape(
            pybullet.GEOM_MESH,
            vertices=vertices.tolist(),
            indices=indices,
            normals=normals.tolist(),
        )
        return [pybullet.createMultiBody(baseVisualShapeIndex=shape) for _ in range(count)]

    if show.poses is not None:
        bodies = make_bodies(show.vertices[0], show.poses.shape[1])
        places = show.poses[..., :3, 3].tolist()
        quaternions = [list(map(quaternion_from_matrix, poses)) for poses in show.poses]
        turns = np.roll(quaternions, -1, axis=-1).tolist()

    def play(frame: int) -> tuple[Array, Array]:
        if show.poses is None:
            make_bodies(show.vertices[frame], 1)
        else:
            for placing in zip(bodies, places[frame], turns[frame], strict=True):
                pybullet.resetBasePositionAndOrientation(*placing)
        _, _, color, buffer, _ = pybullet.getCameraImage(
            show.size,
            show.size,
            view,
            lens,
            renderer=pybullet.ER_TINY_RENDERER,
            flags=pybullet.ER_NO_SEGMENTATION_MASK,
        )
        buffer = np.reshape(buffer, (show.size, show.size))
        return color, np.where(buffer < 1, FAR * NEAR / (FAR - (FAR - NEAR) * buffer), 0)

    return play
