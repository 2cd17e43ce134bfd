"""A real scheduler and real workers, on loopback only."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from PIL import Image

from animc.parallel import cluster
from tests.batch.course import THROW, batch, contents, give_voice, rendered, start, wait_for, write

distributed = pytest.importorskip("distributed")

JOBS = """\
jobs:
  - scene: throw.yaml
    each: {alpha: [10, 20, 30, 40, 50, 60]}
    to: ["out/{alpha}.mp4", "out/{alpha}.gif", "out/{alpha}/%d.png"]
"""
LONG = "jobs: [{scene: throw.yaml, set: {duration: 6}, to: out/long.mp4}]"
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask(folder, *arguments):
    """It runs in a folder of its own, where the relative paths of a batch lead nowhere."""
    process = subprocess.Popen(
        [sys.executable, "-m", "dask", *arguments, *LOOPBACK],
        cwd=folder,
        env={**os.environ, "DASK_TEMPORARY_DIRECTORY": str(folder), "TMPDIR": str(folder)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """The scheduler's address, a client, and the process of the worker that tests may kill."""
    folder = tmp_path_factory.mktemp("cluster")
    note = folder / "scheduler.json"
    with ExitStack() as stack:
        stack.enter_context(dask(folder, "scheduler", "--port", "0", "--scheduler-file", note))
        worker = ["worker", "--scheduler-file", note, "--no-nanny"]
        doomed = stack.enter_context(dask(folder, *worker, "--name", "doomed", "--nthreads", "1"))
        stack.enter_context(dask(folder, *worker, "--nthreads", "2"))
        wait_for(lambda: note.exists() and note.read_bytes().rstrip().endswith(b"}"))
        address = json.loads(note.read_bytes())["address"]
        client = stack.enter_context(distributed.Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        yield address, client, doomed


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    scene = THROW + "  - {type: image, file: logo.png, at: [80, 10]}\n"
    write(tmp_path, throw_yaml=scene, b_yaml=JOBS, long_yaml=LONG)
    Image.new("RGB", (8, 8), "blue").save(tmp_path / "logo.png")
    monkeypatch.chdir(tmp_path)


def made_by(*arguments):
    rendered(*arguments)
    files = contents(Path("out"))
    shutil.rmtree("out")
    return files


@pytest.mark.slow
def test_other_versions_are_refused(running, monkeypatch):
    monkeypatch.setitem(cluster.versions(), "pillow", "1.0")
    result = batch("b.yaml", "--scheduler", running[0])
    assert result.exit_code == 1
    assert "there, 1.0 here" in result.stderr
    assert not Path("out").exists()


@pytest.mark.slow
def test_one_long_video_goes_out_in_chunks(running, monkeypatch):
    sent, pack = [], cluster._pack
    monkeypatch.setattr(cluster, "_pack", lambda value: sent.append(value) or pack(value))
    assert made_by("long.yaml", "--scheduler", running[0]) == made_by("long.yaml", "--jobs", "2")
    assert [chunk.frames for chunk in sent[1:3]] == [range(90, 180), range(90)]


@pytest.mark.slow
def test_speech_travels_to_workers_that_have_no_voice(running, monkeypatch):
    give_voice(Path.cwd(), monkeypatch)
    write(Path(), b_yaml="jobs: [{scene: spoken.yaml, to: out/a.mp4}]")
    remote = made_by("b.yaml", "--scheduler", running[0])
    assert b"mp4a" in remote[Path("a.mp4")]
    assert remote == made_by("b.yaml")


@pytest.mark.slow
def test_files_are_the_same_from_one_process_several_and_a_cluster_that_loses_a_worker(running):
    address, client, doomed = running
    alone = made_by("b.yaml", "--jobs", "1")
    assert len(alone) == 6 * (2 + 6) + 2
    assert made_by("b.yaml", "--jobs", "3") == alone

    workers = client.scheduler_info()["workers"]
    victim = next(place for place, worker in workers.items() if worker["name"] == "doomed")
    with start("b.yaml", "--scheduler", address) as process:
        wait_for(lambda: client.processing()[victim] or process.poll() is not None)
        assert process.poll() is None, "the batch ended without giving this worker a job"
        doomed.kill()
        messages = process.communicate()[1]
    assert process.returncode == 0, messages
    assert len(client.nthreads()) == 1
    assert contents(Path("out")) == alone


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:  # Bound, so that it is nobody else's, but not listening.
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        result = batch("b.yaml", "--scheduler", address)
    assert result.exit_code == 1
    assert f'cannot reach a Dask scheduler at "{address}"' in result.stderr


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = batch("b.yaml", "--scheduler", "unused")
    assert result.exit_code == 2
    assert 'install "distributed>=' in result.stderr


@pytest.mark.parametrize("address", ["", "8786", "tcp://:8786", "127.0.0.1:99999"])
def test_what_is_no_address_is_refused_before_connecting(address, monkeypatch):
    monkeypatch.delattr(distributed, "Client")
    result = batch("b.yaml", "--scheduler", address)
    assert result.exit_code == 2
    assert "is not the address of a scheduler" in result.stderr
