"""Threads, forks, signals, and calls that try to break the extension module."""

import itertools
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import phong
from phong import _core, _options
from samples import QUAD, SQUARE, ball, shift, start_python

CAMERA = phong.Camera((0, 1, 8), size=48)


def test_other_threads_run_while_one_draws():
    """With so long an interval, the thread gets a turn only if the GIL is given up."""
    scene, out = phong.load("@knot"), np.zeros((200, 64, 64, 4), np.uint8)
    seen, done = set(), threading.Event()

    def watch():
        while not done.wait(0.0002):
            seen.add((bool(out[0, 32].any()), bool(out[-1, 32].any())))

    watcher, interval = threading.Thread(target=watch), sys.getswitchinterval()
    sys.setswitchinterval(100)
    watcher.start()
    for _ in range(100):
        out.fill(0)
        phong.render(scene, views=200, out=out, threads=1)
        if (True, False) in seen:
            break
    done.set()
    sys.setswitchinterval(interval)
    watcher.join()
    assert (True, False) in seen


def test_threads_draw_and_change_one_scene():
    shapes = [ball(40)[0], ball(40, bump=0.3)[0]]
    mesh, scene, shared = phong.Mesh(*ball(40)), phong.Scene(), phong.Renderer()
    placed, states = scene.add(mesh), set()
    for mesh.vertices, placed.pose in itertools.product(shapes, (shift(0), shift(1))):
        states.add(phong.render(scene, camera=CAMERA).tobytes())

    def work(number):
        if number % 5 == 0:
            mesh.vertices = shapes[number % 2]
        elif number % 5 == 1:
            placed.pose = shift(number % 2)
        elif number % 50 == 2:
            scene.add(phong.Mesh(SQUARE + 500, QUAD))
        assert scene.info.triangles > 0
        return (shared if number % 3 else phong).render(scene, camera=CAMERA).tobytes()

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(work, range(300))) <= states


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_can_use_what_other_threads_were_using():
    vertices, faces = ball(60)
    mesh, renderer = phong.Mesh(vertices, faces), phong.Renderer(threads=3)
    expected, done = renderer.render(mesh, camera=CAMERA), threading.Event()

    def redraw():
        mesh.vertices = vertices
        return (renderer.render(mesh, camera=CAMERA) == expected).all()

    def keep_busy():
        while not done.is_set():
            redraw()

    with ThreadPoolExecutor(2) as threads:
        busy, statuses = [threads.submit(keep_busy) for _ in range(2)], []
        for _ in range(10):
            if (child := os.fork()) == 0:
                try:
                    signal.alarm(60)
                    os._exit(0 if redraw() else 1)
                finally:
                    os._exit(2)
            statuses.append(os.waitpid(child, 0)[1])
        done.set()
    assert statuses == [0] * 10
    assert [each.result() for each in busy] == [None, None]


INTERRUPTED = """
    import os, signal, threading, time, numpy, phong

    def render_and_interrupt(shape, handler, **options):
        global out
        out = numpy.zeros(shape, "u1")
        def interrupt():
            while not out.flat[3]:
                time.sleep(0.001)
            os.kill(os.getpid(), signal.SIGINT)
        signal.signal(signal.SIGINT, handler)
        threading.Thread(target=interrupt).start()
        phong.render("@cube", eye=(0, 0, 0.1), samples=16, threads=1, out=out, **options)
"""


@pytest.mark.parametrize("arguments", ["(9000, 128, 128, 4), views=9000", "(12000, 12000, 4)"])
def test_ctrl_c_stops_a_render_midway(arguments):
    process = start_python(f"""{INTERRUPTED}
    try:
        render_and_interrupt(handler=signal.default_int_handler, shape={arguments})
    except KeyboardInterrupt:
        print(out.flat[-1], phong.render("@knot", size=16).any())
    """)
    assert process.communicate(timeout=120)[0] == "0 True\n"


def test_a_handler_that_raises_nothing_leaves_the_picture_whole():
    process = start_python(f"""{INTERRUPTED}
    seen = threading.Event()
    render_and_interrupt((1000, 1000, 4), lambda *_: seen.set())
    print(seen.wait(60), out[..., 3].all())
    """)
    assert process.communicate(timeout=120)[0] == "True True\n"


@pytest.mark.parametrize("raises", [True, False])
def test_ctrl_c_stops_saving_an_animation_unless_its_handler_raises_nothing(raises):
    process = start_python(f"""
        import os, pathlib, signal, threading, numpy, phong
        noise = numpy.random.default_rng(1).integers(0, 256, (64, 64, 64, 4), "u1")
        frames = numpy.tile(noise, ({100 if raises else 2}, 1, 1, 1)).view(phong.Image)
        def is_writing():
            links = map(os.path.realpath, pathlib.Path("/proc/self/fd").iterdir())
            return any(link.startswith(os.getcwd() + "/") for link in links)
        def interrupt():
            while not is_writing() and not os.path.exists("a.webp"):
                pass
            os.kill(os.getpid(), signal.SIGINT)
        signal.signal(signal.SIGINT, {"signal.default_int_handler" if raises else "lambda *_: 0"})
        threading.Thread(target=interrupt).start()
        try:
            frames.save("a.webp")
        except KeyboardInterrupt:
            pass
        print(os.listdir())
    """)
    assert process.communicate(timeout=120)[0] == ("[]\n" if raises else "['a.webp']\n")


def test_a_daemon_thread_may_be_drawing_at_exit():
    process = start_python("""
        import threading, phong
        scene, started = phong.load("@knot"), threading.Event()
        def draw():
            while True:
                phong.render(scene, size=256)
                started.set()
        threading.Thread(target=draw, daemon=True).start()
        started.wait()
    """)
    process.communicate(timeout=60)
    assert process.returncode == 0


def test_importing_needs_nothing_slow():
    process = start_python("""
        import sys, numpy
        before = set(sys.modules)
        import phong
        print(*(name for name in set(sys.modules) - before if not name.startswith("phong")))
    """)
    cheap = {"__future__", "errno", "threading", "weakref", "_weakrefset"}
    assert set(process.communicate(timeout=60)[0].split()) <= cheap


def test_the_extension_module_refuses_wrong_sizes():
    scene, mesh = phong.load("@cube"), phong.Mesh(SQUARE, QUAD)
    renderer, job = phong.Renderer()._native, _options.job({})
    picture, small, geometry = np.zeros((4, 4, 4), np.uint8), np.zeros(3), mesh._geometry()
    for call, *arguments in [
        (_core.draw, renderer, scene._native, job, [CAMERA._fields], 5, 4, (picture, *[None] * 5)),
        (
            _core.draw,
            renderer,
            scene._native,
            job,
            [CAMERA._fields],
            -4,
            -4,
            (picture, *[None] * 5),
        ),
        (_core.draw, scene._native, renderer, job, [CAMERA._fields], 4, 4, (picture, *[None] * 5)),
        (_core.composite, renderer, picture, 0, small, False),
        (_core.move, scene._native, -1, np.eye(4)),
        (_core.get_poses, scene._native, 1, np.eye(4)),
        (_core.normalize, scene._native, small),
        (_core.deform, scene._native, 0, SQUARE, True, None),
        (_core.repeat, scene._native, 7),
        (_core.add_mesh, scene._native, (*geometry[:2], small, *geometry[3:]), None),
        (_core.add_mesh, scene._native, (*geometry[:8], b"\x09\0\0\0", job), None),
        (_core.add_texture, scene._native, picture[..., 0].copy()),
        (_core.vertex_normals, geometry, small),
        (_core.light_points, job, SQUARE, SQUARE, small),
        (_core.save_views, job, picture),
    ]:
        with pytest.raises(ValueError, match=r"."):
            call(*arguments)
    assert scene.info.triangles == 12
