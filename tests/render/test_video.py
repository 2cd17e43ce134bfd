from fractions import Fraction

import numpy as np
import pytest

from animc.executor import InProcess
from animc.parallel.pool import ProcessPool
from animc.pipeline.loaded_scene import load_scene
from animc.raster.canvas import Canvas
from animc.render.render import Output, render
from tests import fake_scene
from tests.fake_scene import INK, PAPER, FakeScene, clock, decode, describe, ffmpeg, read_clock, timestamps

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("duration", "hold", "fps", "frames"),
    [(4.1, 0, 30, 123), (1.1, 0, 50, 55), (0.001, 0, 30, 1), (1, 0.51, 10, 16), (17, 0, "30000/1001", 510)],
)
def test_frame_k_is_shown_at_exactly_k_over_fps(tmp_path, duration, hold, fps, frames):
    loaded = FakeScene(clock, (128, 16), fps, duration, hold)
    [done] = render(loaded, [Output(tmp_path / "a.mp4")])
    assert done.frames == frames
    assert timestamps(done.path) == [k / loaded.fps for k in range(frames + 1)]
    shown = [read_clock(frame) for frame in decode(done.path, done.size)]
    assert shown == [round(1000 * min(k / loaded.fps, loaded.duration)) for k in range(frames)]


def test_a_stretch_starts_at_its_own_time(tmp_path):
    output = Output(tmp_path / "a.mp4", start=Fraction("0.25"), end=Fraction("0.6"))
    [done] = render(FakeScene(clock, (128, 16), fps=10), [output])
    assert [read_clock(frame) for frame in decode(done.path, done.size)] == [250, 350, 450, 550]


@pytest.mark.parametrize("size", [(1920, 1080), (640, 360)])
def test_even_sizes_are_exact(tmp_path, size):
    [done] = render(FakeScene(duration=0.01), [Output(tmp_path / "a.mp4", size=size)])
    assert f" {size[0]}x{size[1]}," in describe(done.path)
    assert (done.size, done.notices) == (size, ())


def stripes(frame, t):
    frame[:, ::2, :3] = 0


def test_odd_sizes_are_padded_and_not_resampled(tmp_path):
    [done] = render(FakeScene(stripes, (641, 361), duration=0.01), [Output(tmp_path / "a.mp4")])
    assert done.size == (642, 362)
    assert "641x361 to 642x362" in done.notices[0]
    [frame] = decode(done.path, done.size)
    assert frame[:, 0:641:2, 1].max() < 30 and frame[:, 1:641:2, 1].min() > 220


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.mov"])
def test_green_has_the_bt709_luma_and_says_so(tmp_path, name):
    [done] = render(FakeScene(fake_scene.green, duration=0.1), [Output(tmp_path / name)])
    planes = ffmpeg(done.path, "-frames:v", "1", "-f", "rawvideo").stdout
    luma = np.frombuffer(planes, "<u2") / 16 if name == "a.mov" else np.frombuffer(planes, np.uint8)
    assert np.abs(luma[: 64 * 36] - 173.0).max() <= {"a.mp4": 0, "a.mov": 0.75, "a.webm": 1}[name]
    # ProRes has no other range than the limited one, and older ffmpegs do not mention it.
    assert ("bt709" if name == "a.mov" else "(tv, bt709") in describe(done.path)


@pytest.mark.parametrize("quality", ["low", "normal", "high"])
def test_mp4_is_high_profile_with_fast_start_and_its_title(tmp_path, quality):
    title = "Wurf; h=2 #1 \\ זריקה"
    [done] = render(FakeScene(duration=0.1, title=title), [Output(tmp_path / "a.mp4", quality=quality)])
    content, description = done.path.read_bytes(), describe(done.path)
    assert content.index(b"moov") < content.index(b"mdat")
    assert "h264 (High)" in description and "yuv420p" in description and f": {title}" in description
    assert done.bytes == len(content)


@pytest.mark.parametrize("name", ["a.webm", "a.mov"])
def test_alpha_survives_in_every_chunk_at_an_odd_size(tmp_path, name):
    loaded = FakeScene(size=(65, 41), duration=6, transparent=True)
    [done] = render(loaded, [Output(tmp_path / name)])
    frames, draw = decode(done.path, (65, 41)), loaded.frame_pipeline((65, 41), False)
    assert len(frames) == 180
    assert max(abs(t - k / loaded.fps) for k, t in enumerate(timestamps(done.path))) <= Fraction(1, 1000)
    for index in (0, 89, 90, 179):
        drawn = draw(index / loaded.fps).astype(int)
        assert np.abs(frames[index, ..., 3] - drawn[..., 3]).mean() < 1
        assert np.abs(np.median(frames[index][drawn[..., 3] > 0], axis=0)[:3] - INK).max() < 8


def test_a_transparent_scene_gets_the_paper_in_mp4(tmp_path):
    [done] = render(FakeScene(transparent=True, duration=0.1), [Output(tmp_path / "a.mp4")])
    assert "paper" in done.notices[0]
    assert np.abs(decode(done.path, done.size)[0, 0, -1, :3].astype(int) - PAPER).max() <= 3


def test_a_draft_is_small_and_keeps_the_duration(tmp_path):
    [done] = render(
        FakeScene(size=(1920, 1080), fps=60, duration=0.55), [Output(tmp_path / "a.mp4", draft=True)]
    )
    assert (done.size, done.frames) == ((640, 360), 9)
    assert timestamps(done.path)[-1] == Fraction("0.55")


class FarAway(InProcess):
    shares_disk = False


def test_bytes_do_not_depend_on_who_draws(tmp_path):
    loaded = FakeScene(fake_scene.quiet_then_burst, (32, 18), fps=500, duration=2.1)  # six chunks
    executors = [InProcess(), ProcessPool(2, includes_caller=True), ProcessPool(5), FarAway()]
    results = [
        render(loaded, [Output(tmp_path / f"{n}.mp4")], executor=e)[0] for n, e in enumerate(executors)
    ]
    assert len({done.path.read_bytes() for done in results}) == 1


@pytest.mark.parametrize("budget", [None, 12_000])
def test_a_gifs_bytes_do_not_depend_on_who_draws(tmp_path, budget):
    loaded = FakeScene(fake_scene.quiet_then_burst, (64, 36), fps=50, duration=2.6, hold=1.2)
    executors = [
        InProcess(),
        ProcessPool(2, includes_caller=True),
        FarAway(),
        *[ProcessPool(5)] * (not budget),
    ]
    outputs = [Output(tmp_path / f"{n}.gif", max_size=budget) for n in range(len(executors))]
    results = [render(loaded, [output], executor=e)[0] for output, e in zip(outputs, executors, strict=True)]
    assert len({(done.path.read_bytes(), done.notices, done.warnings) for done in results}) == 1
    assert bool(results[0].notices) == bool(budget)


@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_a_cheap_render_starts_no_pool(tmp_path, monkeypatch, name):
    monkeypatch.delattr("animc.parallel.pool.ProcessPool")
    assert render(FakeScene(duration=6), [Output(tmp_path / name)], jobs=8)[0].frames == 180


def flashes_around_three_seconds(frame, t):
    if abs(t - 3) < 0.45 and int(t * 10) % 2:
        frame[..., :3] = 0


@pytest.mark.parametrize("name", ["a.mp4", "a.gif", "%d.png"])
def test_flashing_is_found_across_a_chunk_boundary(tmp_path, name):
    [done] = render(FakeScene(flashes_around_three_seconds, duration=6), [Output(tmp_path / name)], jobs=1)
    assert "near 3.1 s" in done.warnings[0]


def test_plain_motion_gets_no_warning(tmp_path):
    assert render(FakeScene(duration=2), [Output(tmp_path / "a.gif")])[0].warnings == ()


def test_a_video_prefetches_its_frames_even_after_timing_some(tmp_path, monkeypatch):
    prefetched, prefetch = [], Canvas.prefetch
    monkeypatch.setattr(
        Canvas, "prefetch", lambda self, frames: prefetch(self, prefetched.extend(frames) or frames)
    )
    monkeypatch.setattr("animc.render.workers._WORKER_START_SECONDS", 1e9)
    scene = {
        "size": [64, 36],
        "duration": 6,
        "fps": 30,
        "objects": [{"type": "circle", "at": ["9*time", 18], "radius": 4}],
    }
    assert render(load_scene(scene, {}), [Output(tmp_path / "a.mp4")], jobs=2)[0].frames == 180
    assert len(prefetched) >= 178
