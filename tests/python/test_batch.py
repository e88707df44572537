"""A batch on any executor leaves what the command does, and resumes as it does."""

import json
import multiprocessing
import os
import signal
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import pytest
import trimesh
from distributed import Client, LocalCluster

import phong
from samples import ball, command, write_obj, write_textured_obj

OPTIONS = {"size": 16, "views": 2, "layout": "random", "passes": ("color", "depth")}
WORDS = ["-s", "16", "--views", "2", "--layout", "random", "--passes", "color,depth"]

EXECUTORS = {
    "none": nullcontext,
    "threads": lambda: ThreadPoolExecutor(2),
    "forks": lambda: ProcessPoolExecutor(2, multiprocessing.get_context("fork")),
}


def write_models(count):
    for number in range(count):
        write_obj(f"in/{number % 3}/{number}.obj", *ball(5 + number))


def files(folder):
    found = [path for path in Path(folder).rglob("*") if path.name != "manifest.jsonl"]
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in found}


def records(folder):
    lines = map(json.loads, Path(folder, "manifest.jsonl").read_text().splitlines())
    return sorted((line | {"seconds": 0} for line in lines), key=lambda line: line["model"])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("make", EXECUTORS.values(), ids=EXECUTORS)
def test_the_output_and_the_resume_are_the_commands(make):
    write_models(5)
    write_obj(os.fsdecode(b"in/-odd \xff\n.obj"), *ball())
    write_textured_obj("in/lacking", texture="gone.png")
    command("batch", "in", "-o", "theirs", *WORDS)
    with make() as executor:

        def run(**options):
            return phong.batch(Path("in"), "ours", executor=executor, **OPTIONS, **options)

        seen = []
        assert run(progress=seen.append, chunksize=3) == (7, 0, 0, {})
        assert {"0/0.obj", os.fsdecode(b"-odd \xff\n.obj")} < {record["model"] for record in seen}
        assert files("ours") == files("theirs")
        assert records("ours") == records("theirs")
        assert run() == (0, 7, 0, {})
        assert b'"drawn":0,"up_to_date":7' in command("batch", "in", "-o", "ours", *WORDS, "--json")

        Path("ours/1/1.obj/001.png").unlink()
        write_obj("in/2/2.obj", *ball(20))
        Path("in/0/3.obj").write_text("f 1 2 3\n")
        with pytest.warns(phong.ModelWarning, match="1 of the models failed"):
            result = run()
        assert result[:3] == (2, 4, 1)
        assert result.errors["0/3.obj"].startswith("in/0/3.obj")
        assert not Path("ours/0/3.obj").exists()
        assert [each["attempt"] for each in records("ours") if each["model"] == "2/2.obj"] == [1, 2]
        with pytest.warns(phong.ModelWarning):
            assert run(skip_failed=True) == (0, 6, 1, {})


def test_a_model_that_hangs_costs_only_itself():
    write_models(2)
    os.mkfifo("in/stuck.obj")
    inputs = ["in/stuck.obj", "in/0", "in/1"]
    with ThreadPoolExecutor(1) as executor, pytest.warns(phong.ModelWarning):
        result = phong.batch(inputs, "out", executor=executor, chunksize=3, timeout=1, size=8)
    assert result[:3] == (2, 0, 1)
    assert "timeout" in result.errors["in/stuck.obj"]


@pytest.mark.parametrize("make", list(EXECUTORS.values())[:2])
def test_what_stops_a_batch_is_raised(make):
    write_models(6)

    def interrupt(record):
        raise KeyboardInterrupt

    with make() as executor:
        Path("empty").mkdir()
        with pytest.raises(phong.Error, match="found no models"):
            phong.batch("empty", "out", executor=executor)
        with pytest.raises(phong.ArgumentError, match=r"^shard: expected"):
            phong.batch("in", "out", executor=executor, shard="3/2")
        with pytest.raises(KeyboardInterrupt):
            phong.batch("in", "out", executor=executor, size=8, progress=interrupt)
        result = phong.batch("in", "out", executor=executor, size=8)
    assert result.up_to_date > 0
    assert result.drawn + result.up_to_date == 6
    assert not list(Path("out").glob(".*"))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_broken_pool_blames_no_model():
    write_models(40)

    def kill_workers(record):
        for process in multiprocessing.active_children():
            process.kill()

    with EXECUTORS["forks"]() as executor, pytest.raises(BrokenExecutor):
        phong.batch("in", "out", executor=executor, size=256, progress=kill_workers)
    assert {record["outcome"] for record in records("out")} == {"ok"}
    assert sum(phong.batch("in", "out", size=256)[:2]) == 40


def test_a_dask_cluster_survives_a_killed_worker():
    write_models(40)
    settings = {"threads_per_worker": 1, "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=2, **settings) as cluster, Client(cluster) as client:
        victim, killed_with = min(client.run(os.getpid).values()), []

        def kill_once(record):
            if not killed_with:
                killed_with.append(sum(map(len, client.processing().values())))
                os.kill(victim, signal.SIGKILL)

        options = {"executor": client, "size": 128, "views": 8}
        assert phong.batch("in", "ours", progress=kill_once, **options) == (40, 0, 0, {})
        assert killed_with[0] > 0
        assert phong.batch("in", "ours", **options | {"executor": client.get_executor()})[1] == 40
    command("batch", "in", "-o", "theirs", "-s", 128, "--views", 8)
    assert files("ours") == files("theirs")
    assert records("ours") == records("theirs")


def test_an_executor_takes_gltf_with_the_usual_crease_spelled_out():
    trimesh.creation.box().export("box.glb")
    with ThreadPoolExecutor(1) as executor:
        assert phong.batch("box.glb", "out", executor=executor, size=8, crease=40).drawn == 1
    assert phong.batch("box.glb", "out", size=8, crease=40).up_to_date == 1
