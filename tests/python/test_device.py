"""The device cuda, and results that stay on it. Skipped where there is no GPU or stand-in."""

import ctypes
import gc

import numpy as np
import pytest

import phong

PASSES = ("color", "depth", "normal", "mask", "albedo", "id")
VIEWS = {"size": (40, 30), "views": 3, "passes": PASSES}


@pytest.fixture(scope="module", autouse=True)
def renderer():
    try:
        return phong.Renderer(device="cuda")
    except phong.UnsupportedError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def knot():
    return phong.load("@knot")


@pytest.fixture
def torch():
    module = pytest.importorskip("torch")
    if not module.cuda.is_available():
        pytest.skip("PyTorch has no GPU")
    return module


def test_the_devices_agree(renderer, knot):
    on_cpu, on_gpu = phong.render(knot, **VIEWS), renderer.render(knot, **VIEWS)
    assert renderer.device == "cuda:0"
    assert on_gpu.mask.any()
    assert np.array_equal(on_gpu.id, on_cpu.id)
    assert np.abs(on_gpu.color.astype(int) - on_cpu.color).max() <= 1


def test_results_outlive_their_renderer(renderer, knot):
    kept = phong.Renderer(device="cuda").render_on_device(knot, **VIEWS)
    gc.collect()
    for name, expected in renderer.render(knot, **VIEWS).items():
        assert (kept[name].shape, kept[name].dtype) == (expected.shape, expected.dtype)
        assert np.array_equal(kept[name].numpy(), expected)


def test_the_capsule_describes_the_array(knot):
    ids = phong.render_on_device(knot, **VIEWS)["id"]
    capsule = ids.__dlpack__(stream=-1, max_version=(1, 0))
    prototype = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    tensor = prototype(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
    assert list((ctypes.c_int32 * 3).from_address(tensor + 8)) == [2, 0, 4]  # CUDA, number, axes
    assert list((ctypes.c_uint8 * 4).from_address(tensor + 20)) == [0, 32, 1, 0]  # int32
    shape, strides = (ctypes.POINTER(ctypes.c_int64) * 2).from_address(tensor + 24)
    assert (shape[:4], strides[:4]) == ([3, 30, 40, 2], [2400, 80, 2, 1])


def test_refusals(renderer, knot):
    with pytest.raises(phong.ArgumentError, match="cuda"):
        phong.render_on_device(knot, device="cpu")
    with pytest.raises(phong.Error, match="edges"):
        renderer.render(knot, edges=True)
    with pytest.raises(TypeError, match="out"):
        renderer.render_on_device(knot, out=np.empty((8, 8, 4), np.uint8))
    with pytest.raises(BufferError):
        renderer.render_on_device(knot, size=8).__dlpack__(dl_device=(1, 0))


def test_a_batch_runs_from_a_process_that_has_the_gpu(folder):
    (folder / "a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    phong.batch("a.obj", "out", size=16, device="cuda")
    assert (folder / "out/a.obj.png").exists()


def test_torch_shares_the_memory(torch, renderer, knot):
    kept, expected = renderer.render_on_device(knot, **VIEWS), renderer.render(knot, **VIEWS)
    tensors = {name: torch.from_dlpack(array) for name, array in kept.items()}
    assert torch.from_dlpack(kept["depth"]).data_ptr() == tensors["depth"].data_ptr()
    del kept
    gc.collect()
    for name, tensor in tensors.items():
        assert tensor.is_cuda
        assert np.array_equal(tensor.cpu().numpy(), expected[name])


def test_another_stream_waits_for_the_drawing(torch, renderer, knot):
    expected = renderer.render(knot, size=256)
    renderer.render_on_device(knot, size=256, azimuth=100)  # so that no later call allocates
    side = torch.cuda.Stream()
    with torch.cuda.stream(side):
        copy = torch.zeros(expected.shape, dtype=torch.uint8, device="cuda")
    torch.cuda._sleep(500_000_000)  # holds up the default stream
    kept = renderer.render_on_device(knot, size=256)
    assert not torch.cuda.default_stream().query()
    with torch.cuda.stream(side):
        copy.copy_(torch.from_dlpack(kept))
        assert np.array_equal(copy.cpu().numpy(), expected)
