"""The commands as whole processes, in what differs between systems. `.ci/platforms` runs them emulated."""

import hashlib
import json
import os
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest
from PIL import Image

from tests.fake_scene import decode
from tests.platforms.terminal import ANIMC, NEW_CONSOLE, in_a_terminal, press_ctrl_c

pytestmark = pytest.mark.slow

SCENE = """
duration: 1
fps: 10
size: [200, 200]
params: {r: 9}
objects:
  - {type: line, points: [[172.0, 101.0], [22.5, 40.0], [126.0, 39.0]], stroke_width: 6, stroke: black}
  - {type: circle, at: [20 + 9*t, 150], radius: r}
  - {type: text, at: [100, 150], text: 'Wurf мяч $x^2$', font_size: 20}
"""
FIRST_FRAME = "7071b320059b"  # as 059dbec drew it on x86-64 Linux
ENDLESS = ["--duration", "9000", "--jobs", "2"]


@pytest.fixture(autouse=True)
def _in_a_teachers_folder(tmp_path, monkeypatch):
    folder = tmp_path / "Übung 1 урок 授業"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    Path("a.yaml").write_text(SCENE, encoding="utf-8")


def animc(*arguments):
    done = subprocess.run(
        [*ANIMC, *arguments], capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL
    )
    assert done.returncode == 0, done.stderr
    return done


def digest(image):
    return hashlib.sha256(image.convert("RGB").tobytes()).hexdigest()[:12]


def wait_until_encoding(process):
    deadline = time.monotonic() + 300
    while not any(name.endswith(".h264") for at, _, names in os.walk(".") if at != "." for name in names):
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.05)


def test_render():
    names = ["мяч.mp4", "שיעור.gif", "授業.png"]
    done = animc("render", "a.yaml", "--jobs", "2", *(word for name in names for word in ("-o", name)))
    assert (done.stdout.splitlines(), done.stderr) == (names, "")
    assert len(decode(Path(names[0]), (200, 200))) == 10
    with Image.open(names[1]) as gif, Image.open(names[2]) as still:
        assert (gif.n_frames, digest(still)) == (10, FIRST_FRAME)
    assert len(os.listdir()) == 4


def test_batch():
    Path("b.yaml").write_text("jobs: [{scene: a.yaml, each: {r: [5, 9]}, to: 'ü/{r}.mp4'}]", encoding="utf-8")
    assert "2 rendered, 0 unchanged" in animc("batch", "b.yaml").stderr
    Path("ü/9.mp4").write_bytes(b"spoilt")
    assert animc("batch", "b.yaml").stdout.splitlines() == [str(Path("ü/9.mp4"))]
    assert len(decode(Path("ü/9.mp4"), (200, 200))) == 10


def test_preview_follows_a_save_and_ends_on_ctrl_c():
    with in_a_terminal("preview", "a.yaml", "--no-browser") as process:
        url = process.stdout.readline().strip()

        def get(path, token=""):
            request = urllib.request.Request(url + path, headers={"X-Preview-Token": token})
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
                return answer.read()

        def wait_for_frames(count):
            deadline, status = time.monotonic() + 300, json.loads(get("status"))
            while (status["scene"] or {}).get("frames") != count:
                assert time.monotonic() < deadline and not status["error"], status
                status = json.loads(get(f"status?after={status['version']}"))

        wait_for_frames(10)
        status = json.loads(get("status"))
        answer = get(f"frame?version={status['frames_version']}&number=0&width=200", status["token"])
        pixels = answer.partition(b"\n")[2]
        assert digest(Image.frombytes("RGBA", (200, 200), pixels)) == FIRST_FRAME
        Path("a.yaml").write_text(SCENE.replace("fps: 10", "fps: 7"), encoding="utf-8")
        wait_for_frames(7)
        status, messages = press_ctrl_c(process)
    assert (status, "Traceback" in messages) == (0, False)


@pytest.mark.parametrize(
    "command", [["render", "a.yaml", "-o", "a.mp4"], ["batch", "b.yaml"]], ids=lambda c: c[0]
)
def test_ctrl_c_keeps_the_old_output_and_leaves_nothing_else(command):
    Path("b.yaml").write_text("jobs: [{scene: a.yaml, to: a.mp4}]", encoding="utf-8")
    Path("a.mp4").write_bytes(b"old")
    with in_a_terminal(*command, *ENDLESS) as process:
        wait_until_encoding(process)
        assert press_ctrl_c(process) == (130, "interrupted\n")
    assert set(os.listdir()) - {".animc"} == {"a.yaml", "b.yaml", "a.mp4"}
    assert Path("a.mp4").read_bytes() == b"old" and not Path(".animc/scratch").exists()


def test_a_later_render_clears_what_a_killed_one_left():
    with subprocess.Popen([*ANIMC, "render", "a.yaml", "-o", "a.mp4", *ENDLESS]) as process:
        try:
            wait_until_encoding(process)
        finally:
            process.kill()
    assert list(Path().glob(".animc-*"))
    for _ in range(5):  # Windows deletes nothing that the killed render's encoders still have open.
        animc("render", "a.yaml", "-o", "a.png")
        if not list(Path().glob(".animc-*")):
            break
    assert sorted(os.listdir()) == ["a.png", "a.yaml"]


def test_data_ends_quietly_when_its_reader_has_gone():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*ANIMC, "data", "a.yaml", "-c", "t^2"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows' console")
def test_a_classic_console_is_told_to_read_colour_codes():
    code = """if True:
        import ctypes, msvcrt, os, subprocess, sys
        screen = os.open("CONOUT$", os.O_RDWR)
        handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(screen)), ctypes.c_ulong()
        assert ctypes.windll.kernel32.SetConsoleMode(handle, 3)
        subprocess.run(sys.argv[1:], stdout=screen, stderr=screen)
        ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode))
        print(mode.value)
    """
    command = [sys.executable, "-c", code, *ANIMC, "rendre"]
    mode = subprocess.check_output(command, env=os.environ | {"TERM": ""}, **NEW_CONSOLE)
    assert int(mode) & 4  # ENABLE_VIRTUAL_TERMINAL_PROCESSING
