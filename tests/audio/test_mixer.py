import os
import random
import re
import subprocess
import sys
from fractions import Fraction

import imageio_ffmpeg
import pytest

from animc.diagnostics import InputError, RunError
from tests.fake_scene import describe, ffmpeg, timestamps
from tests.lesson.lessons import RATE, bursts, load_lesson, rendered, samples, write, write_tone

BEEPS = """
    size: 64x36
    fps: 10
    duration: 2
    hold: 1
    events: [{id: bang, at: 0.75}]
    audio: [{file: tone.wav, start: bang.time}, {file: tone.wav, start: 2.5, volume: 0.5}]
"""
IN_SYNC = 0.003  # s


@pytest.fixture(autouse=True)
def tone(tmp_path):
    write_tone(tmp_path / "tone.wav")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "aac"), ("a.mov", "aac"), ("a.webm", "opus")])
def test_sound_is_in_sync_through_the_hold(tmp_path, name, codec):
    path = rendered(load_lesson(tmp_path, BEEPS), tmp_path / name).path
    assert f"Audio: {codec}" in describe(path)
    assert "48000 Hz, stereo" in describe(path)
    assert bursts(path) == pytest.approx([0.75, 0.95, 2.5, 2.7], abs=IN_SYNC)
    heard = samples(path)
    assert len(heard) / RATE == pytest.approx(3, abs=0.025)
    levels = [heard[round(time * RATE) :][:4800].std() * 2**0.5 for time in (0.8, 2.55)]
    assert levels == pytest.approx([0.5, 0.25], rel=0.05)
    for stream in (["-vf", "showinfo"], ["-af", "ashowinfo"]):
        shown = ffmpeg(path, "-copyts", *stream, "-t", "0.2", "-f", "null", level="info").stderr
        assert float(re.search(rb"pts_time:(\S+)", shown)[1]) == pytest.approx(0, abs=0.001)


@pytest.mark.slow
def test_a_stretch_has_its_own_sound(tmp_path):
    scene = load_lesson(tmp_path, BEEPS)
    path = rendered(scene, tmp_path / "a.mp4", start=Fraction("0.85"), end=Fraction("2.65")).path
    assert bursts(path) == pytest.approx([0, 0.1, 1.65, 1.8], abs=0.005)


@pytest.mark.slow
def test_a_parts_sound_shifts_with_it_and_ends_with_it(tmp_path):
    write_tone(tmp_path / "long.wav", seconds=5)
    write(tmp_path, "parts/a.yaml", "duration: 1\naudio: {file: ../long.wav, start: 0.5}")
    text = "size: 64x36\nfps: 10\naudio: tone.wav\nparts: [{scene: parts/a.yaml, title: A}, parts/a.yaml]"
    path = rendered(load_lesson(tmp_path, text), tmp_path / "a.mp4").path
    assert bursts(path) == pytest.approx([0, 0.2, 3, 3.5, 4, 4.5], abs=0.005)


@pytest.mark.slow
def test_a_budget_counts_the_sound(tmp_path):
    noise = "objects: [{type: circle, count: 150, radius: 9, at: [320*noise(9*t + index), random(0, 180)]}]"
    scene = load_lesson(tmp_path, BEEPS.replace("64x36", "320x180") + f"    {noise}")
    result = rendered(scene, tmp_path / "a.mp4", max_size=30_000)
    assert result.bytes == result.path.stat().st_size <= 30_000
    assert "sound reduced" in result.notices[0]
    assert float(timestamps_of_picture(result.path)[-1]) == pytest.approx(3)
    assert bursts(result.path) == pytest.approx([0.75, 0.95, 2.5, 2.7], abs=0.02)
    with pytest.raises(RunError, match="sound alone"):
        rendered(scene, tmp_path / "b.mp4", max_size=500)


def timestamps_of_picture(path):
    silent = path.with_name("silent.mp4")
    silent.write_bytes(ffmpeg(path, "-an", "-c", "copy", "-movflags", "empty_moov", "-f", "mp4").stdout)
    return timestamps(silent)


@pytest.mark.slow
@pytest.mark.parametrize("container", ["mp3", "ogg", "opus", "flac", "aiff", "ipod", "asf"])
def test_common_files_are_read_by_their_content(tmp_path, container):
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", "tone.wav", "-f", container, "sound.bin"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, stdin=subprocess.DEVNULL)
    scene = load_lesson(tmp_path, "size: 64x36\nduration: 1\naudio: {file: sound.bin, start: 0.5}")
    assert bursts(rendered(scene, tmp_path / "a.mp4").path) == pytest.approx([0.5, 0.7], abs=0.05)


@pytest.mark.parametrize(
    "content",
    [
        "",
        "RIFF",
        random.Random(1).randbytes(500).hex(),
        "ffconcat version 1.0\nfile '{tone}'\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{tone}\n#EXT-X-ENDLIST\n",
    ],
    ids=["empty", "cut", "text", "concat", "hls"],
)
def test_a_bad_file_or_a_playlist_is_a_located_error(tmp_path, content):
    write(tmp_path, "bad.mp3", content.replace("{tone}", (tmp_path / "tone.wav").as_posix()))
    with pytest.raises(InputError, match="no sound that can be read") as caught:
        rendered(load_lesson(tmp_path, "duration: 1\naudio: bad.mp3"), tmp_path / "a.mp4")
    assert caught.value.diagnostics[0].span.line == 2
    assert not (tmp_path / "a.mp4").exists()


def test_a_format_without_sound_says_so(tmp_path):
    scene = load_lesson(tmp_path, BEEPS)
    assert rendered(scene, tmp_path / "a.gif").notices == ("GIF has no sound; .mp4, .webm and .mov keep it",)
    assert rendered(scene, tmp_path / "a.png").notices == ()


@pytest.mark.slow
def test_the_bytes_do_not_depend_on_the_process_or_its_maths_library(tmp_path):
    here = rendered(load_lesson(tmp_path, BEEPS), tmp_path / "a.mp4").path
    command = [sys.executable, "-m", "animc", "render", "lesson.yaml", "-o", "b.mp4"]
    plain = os.environ | {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2"}
    subprocess.run(command, cwd=tmp_path, env=plain, check=True, capture_output=True)
    assert here.read_bytes() == (tmp_path / "b.mp4").read_bytes()
