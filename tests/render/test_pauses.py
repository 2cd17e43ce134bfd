"""Repeated frames are put into the H.264 stream without x264, so other decoders must agree with it."""

import shutil
import subprocess
from fractions import Fraction

import numpy as np
import pytest
from imageio_ffmpeg import get_ffmpeg_exe

from animc.encode.video import h264_chunk
from animc.executor import InProcess
from animc.parallel.pool import ProcessPool
from animc.pipeline.loaded_scene import load_scene
from animc.raster.canvas import Canvas
from animc.render.render import Output, render
from tests.browser import do_without
from tests.fake_scene import FakeScene, clock, decode, ffmpeg, read_clock, timestamps
from tests.scenes import load

pytestmark = pytest.mark.slow

SIZE = 128, 48
# The picture changes in these frames alone. Key frames are due at multiples of 200.
CHANGES = [0, 1, 2, 3, 40, *range(100, 125), 199, 200, 201, 605, 790, 799]


def shown(frame):
    return max(each for each in CHANGES if each <= frame)


def stepping(frame, t):
    clock(frame, Fraction(shown(t * 25), 1000))


def shaded(frame, t):
    frame[..., :3] = np.arange(frame.shape[1])[:, None] // 6 + 80
    stepping(frame[:16], t)


def shaded_later(frame, t):
    (shaded if t * 25 >= 110 else stepping)(frame, t)


class Foretold(FakeScene):
    def changes(self, times):
        return np.isin(np.arange(times.count), CHANGES)


@pytest.fixture(
    params=[
        (Foretold, stepping, "normal"),
        (Foretold, shaded, "normal"),
        (Foretold, shaded_later, "low"),
        (Foretold, stepping, "high"),
        (FakeScene, stepping, "normal"),
        (FakeScene, shaded, "high"),
    ],
    ids=lambda each: f"{each[0].__name__}-{each[1].__name__}-{each[2]}",
    scope="module",
)
def video(request, tmp_path_factory):
    kind, paint, quality = request.param
    path = tmp_path_factory.mktemp("pauses") / "a.mp4"
    return render(kind(paint, SIZE, 25, 32), [Output(path, quality=quality)], jobs=1)[0].path


def test_every_frame_is_there_at_a_constant_rate(video):
    assert timestamps(video) == [Fraction(k, 25) for k in range(801)]
    assert [read_clock(frame) for frame in decode(video, SIZE)] == [shown(k) for k in range(800)]


def test_strict_ffmpeg_finds_nothing_to_say(video):
    strict = "-v warning -xerror -err_detect +crccheck+bitstream+buffer+explode+careful+compliant+aggressive"
    done = subprocess.run(
        [get_ffmpeg_exe(), *strict.split(), "-i", video, "-f", "null", "-"], capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")


def test_key_frames_are_at_most_250_frames_apart(video):
    lines = ffmpeg(video, "-c", "copy", "-f", "framecrc").stdout.decode().splitlines()
    keys = [n for n, line in enumerate(line for line in lines if line[0] != "#") if "F=" not in line]
    assert keys[0] == 0 and np.diff([*keys, 800]).min() > 1 and np.diff([*keys, 800]).max() <= 250


def test_openh264_decodes_the_same_pixels(video):
    if not (decoder := shutil.which("h264dec")):
        do_without("OpenH264's h264dec")
    stream, out = video.with_suffix(".264"), video.with_suffix(".yuv")
    stream.write_bytes(ffmpeg(video, "-c", "copy", "-f", "h264").stdout)
    subprocess.run([decoder, stream, out], check=True, capture_output=True)
    assert out.read_bytes() == ffmpeg(video, "-fps_mode", "passthrough", "-f", "rawvideo").stdout


STORY = """
size: 160x90
fps: 25
objects: [{type: text, id: a, text: A}, {type: circle, id: c, at: [30, 30]}]
params: {pause: 1}
steps:
  - {show: a, duration: 4, wait: pause}
  - {show: c, duration: 4, wait: pause}
  - {say: Done, wait: pause}
"""


@pytest.fixture
def story(tmp_path):
    (tmp_path / "story.yaml").write_text(STORY, encoding="utf-8")
    return lambda pause: load_scene(tmp_path / "story.yaml", {"pause": str(pause)})


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.gif", "%d.png"])
def test_a_pause_is_not_drawn(tmp_path, story, monkeypatch, name):
    drawn, draw = [], Canvas.draw
    monkeypatch.setattr(Canvas, "draw", lambda *arguments: drawn.append(1) or draw(*arguments))
    [done] = render(story(20), [Output(tmp_path / name, size=32)], executor=InProcess())
    assert done.frames > 1700 and len(drawn) < 330


def test_a_long_pause_does_not_reach_x264(tmp_path, story, monkeypatch):
    fed, send = [], h264_chunk._send
    monkeypatch.setattr(h264_chunk, "_send", lambda *arguments: fed.append(1) or send(*arguments))
    render(story(600), [Output(tmp_path / "a.mp4")], executor=InProcess())
    assert len(fed) < 260


def test_the_bytes_do_not_depend_on_the_workers(tmp_path, story):
    executors = {"a.mp4": InProcess(), "b.mp4": ProcessPool(2)}
    done = [
        render(story(15), [Output(tmp_path / name)], executor=each)[0] for name, each in executors.items()
    ]
    assert done[0].path.read_bytes() == done[1].path.read_bytes()


def test_a_video_shows_the_frames_that_stills_do(tmp_path):
    text = "duration: 1\nsize: 320x180\nmodel: {y': 30}\nobjects: [{type: plot, series: [{y: y}]}]"
    done = load(text).render(tmp_path / "a.mp4")
    difference = decode(done.path, done.size)[20, ..., :3] - load(text).frame(20 / 30)[..., :3].astype(float)
    assert np.abs(difference).mean() < 1.5


@pytest.mark.parametrize(("z", "chunks"), [("", 1), (", z: [-2, 2]", 2)])
def test_a_short_video_in_space_is_shared_with_the_same_bytes(tmp_path, z, chunks):
    path = tmp_path / "scene.yaml"
    view = f"view: {{x: [-2, 2], y: [-2, 2]{z}}}"
    path.write_text(f"size: 64x36\nduration: 2\n{view}\nobjects: [{{type: point, at: [t, 0]}}]", "utf-8")
    executors = {"a.mp4": InProcess(), "b.mp4": ProcessPool(2)}
    one, other = (
        render(load_scene(path, {}), [Output(tmp_path / name)], executor=each)[0].path.read_bytes()
        for name, each in executors.items()
    )
    assert one == other
    key_frames = one.index(b"stss") + 8  # the table's count follows its name and version
    assert int.from_bytes(one[key_frames : key_frames + 4], "big") == chunks
