"""Whole processes: how they end, what they leave behind, and how much memory they take."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from animc.diagnostics import InputError, RunError
from animc.parallel.pool import ProcessPool
from animc.render.render import Output, render
from tests import fake_scene
from tests.fake_scene import FakeScene

pytestmark = pytest.mark.slow

linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

# Like a teacher's script, this has no `__main__` guard.
PRELUDE = f"""
import signal, sys
sys.path.insert(0, {str(Path(__file__).parents[2])!r})
signal.signal(signal.SIGINT, signal.default_int_handler)
from pathlib import Path
from animc.parallel.pool import ProcessPool
from animc.render.render import Output, render
from tests.fake_scene import *
"""


def start(tmp_path, code):
    script = tmp_path / "script.py"
    script.write_text(PRELUDE + code, encoding="utf-8")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, script], cwd=tmp_path, encoding="utf-8", **pipes)


def descendants(pid):
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            found += map(int, listing.read_bytes().split())
    return found + [each for child in found for each in descendants(child)]


def program(pid):
    """Empty once the process has ended."""
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes()
    except OSError:
        return b""


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


@pytest.fixture
def old(tmp_path):
    """A folder with earlier outputs, which the test must leave exactly as it is."""
    folder = tmp_path / "out"
    folder.mkdir()
    before = dict.fromkeys(["a.mp4", "a.gif", "0.png"], b"old")
    for name, content in before.items():
        (folder / name).write_bytes(content)
    yield folder
    assert {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()} == before


@linux
@pytest.mark.parametrize(
    ("victim", "name", "words"),
    [
        ("main", "SIGINT", "KeyboardInterrupt"),
        ("main", "SIGTERM", ""),
        ("encoder", "SIGKILL", "ffmpeg, was killed by SIGKILL"),
        ("worker", "SIGKILL", "a worker process was killed by SIGKILL"),
    ],
)
def test_an_interrupted_render_leaves_nothing(tmp_path, old, victim, name, words):
    process = start(
        tmp_path,
        "render(FakeScene(slow, duration=600), [Output(Path('out/a.mp4'))], executor=ProcessPool(2, True))",
    )

    def encoders():
        return [pid for pid in descendants(process.pid) if b"libx264" in program(pid)]

    wait_for(lambda: len(encoders()) == 2)
    family = descendants(process.pid)
    [worker] = set(family) - set(encoders())
    os.kill({"main": process.pid, "worker": worker, "encoder": encoders()[-1]}[victim], getattr(signal, name))
    _, errors = process.communicate(timeout=60)
    assert words in errors
    assert process.returncode == (-getattr(signal, name) if victim == "main" else 1)
    wait_for(lambda: not any(map(program, family)))


@linux
def test_workers_end_when_their_parent_is_killed(tmp_path):
    process = start(
        tmp_path, "render(FakeScene(slow, duration=600), [Output(Path('a.mp4'))], executor=ProcessPool(1))"
    )
    wait_for(lambda: any(b"libx264" in program(pid) for pid in descendants(process.pid)))
    family = descendants(process.pid)
    process.kill()
    process.communicate()
    assert wait_for(lambda: not any(map(program, family)))


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on file size")
def test_a_disk_that_takes_no_more_is_named(tmp_path, old):
    code = """
import resource
from animc.diagnostics import RunError
resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))
def noise(frame, t):
    frame[..., :3] = np.random.default_rng(int(t * 10)).integers(0, 256, frame[..., :3].shape)
for name in ("a.mp4", "a.gif", "%d.png"):
    try:
        render(FakeScene(noise, (256, 144), fps=8), [Output(Path("out", name))])
    except RunError as error:
        print(error)
"""
    output, errors = start(tmp_path, code).communicate(timeout=60)
    assert (output.count("file too large"), errors) == (3, "")


@pytest.mark.skipif(os.name == "nt", reason="needs a shell script")
@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("echo 'Error writing trailer: No space left on device' >&2; exit 0", "the disk is full"),
        ("cat >/dev/null; echo 'out of luck' >&2; exit 3", "exit status 3\n  out of luck"),
        (None, "cannot start the video encoder"),
    ],
)
def test_a_failing_encoder_is_named(tmp_path, old, monkeypatch, script, words):
    if script:
        (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\n{script}\n", encoding="utf-8")
        (tmp_path / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(tmp_path / "ffmpeg"))
    with pytest.raises(RunError, match=words):
        render(FakeScene(), [Output(old / "a.mp4")])


def test_a_crashed_worker_is_an_error(old):
    with pytest.raises(RunError, match="a worker process stopped with exit status 7"):
        render(FakeScene(fake_scene.crash, duration=2), [Output(old / "%d.png")], executor=ProcessPool(1))


def test_an_error_in_a_worker_arrives_as_itself(old):
    with pytest.raises(InputError, match="no such colour\n  hint: try red"):
        render(FakeScene(fake_scene.complain, duration=2), [Output(old / "a.mp4")], executor=ProcessPool(1))


def test_a_script_needs_no_main_guard(tmp_path):
    code = "print(render(FakeScene(), [Output(Path('%d.png'))], executor=ProcessPool(2))[0].frames)"
    assert start(tmp_path, code).communicate(timeout=60) == ("30\n", "")
    assert len(list(tmp_path.glob("*.png"))) == 30


@linux
def test_ten_times_the_duration_takes_no_more_memory(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMPY_MADVISE_HUGEPAGE", "0")  # or the peak jumps by 2 MB at random
    code = """
for seconds in (4, 40):
    render(FakeScene(size=(256, 144), duration=seconds), [Output(Path("a.mp4"))], jobs=1)
    print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""
    short, long = map(int, start(tmp_path, code).communicate(timeout=120)[0].split())
    assert long < 1.1 * short
