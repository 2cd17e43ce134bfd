import random
import shutil
import subprocess
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

from animc.encode.apng import write_apng
from animc.encode.webp import write_webp
from tests.encode.animated_images import (
    CLEAR,
    RED,
    clip_of,
    decode,
    delays,
    gradient,
    plain,
    played,
    with_disc,
)


@pytest.fixture(params=[write_webp, write_apng])
def write(request, tmp_path):
    def to_file(clip, plays=0, quality="normal"):
        request.param(tmp_path / "out", clip, plays=plays, quality=quality)
        return tmp_path / "out"

    return to_file


@pytest.mark.slow
@pytest.mark.parametrize("quality", ["low", "normal", "high"])
def test_opaque_frames_come_back_exactly(write, quality):
    def draw(k):
        return with_disc(gradient(), 7.3 * k, 20 + 3 * k)

    clip = clip_of(draw, 12, 30)
    assert np.array_equal(played(write(clip, quality=quality), clip), [draw(k) for k in range(12)])


@pytest.mark.slow
def test_soft_alpha_is_kept_and_leaves_no_ghost(write):
    def draw(k):
        return with_disc(with_disc(plain(CLEAR), 80, color=(0, 90, 200, 100)), 11.3 * k - 30, 41)

    clip = clip_of(draw, 20, transparent=True)
    assert np.array_equal(played(write(clip), clip), [draw(k) for k in range(20)])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_random_changes_come_back_exactly(write, seed):
    rng = random.Random(seed)
    frames = [gradient()[:31, :45].copy()]
    for _ in range(20):
        frames.append(frames[-1].copy())
        for _ in range(rng.randrange(4)):
            x, y = rng.randrange(45), rng.randrange(31)
            frames[-1][y : y + 9, x : x + 9] = rng.choice([RED, CLEAR, (1, 2, 3, 255), (9, 200, 9, 77)])
    clip = clip_of(frames.__getitem__, len(frames), transparent=True)
    assert np.array_equal(played(write(clip), clip), frames)


@pytest.mark.slow
@pytest.mark.parametrize("fps", [24, 30, 60, 120, Fraction(30000, 1001)])
@pytest.mark.parametrize("seconds", [Fraction(1), Fraction(1001, 1000)])
def test_the_duration_is_exact_and_no_delay_is_one_that_browsers_stretch(write, fps, seconds):
    count = -int(-seconds * fps // 1)
    path = write(clip_of(lambda k: plain((k, 0, 0, 255))[:4, :4], count, fps, seconds=seconds))
    assert sum(delays(path)) == pytest.approx(float(seconds * 1000), abs=1e-6)
    assert min(delays(path)) > 10
    assert decode(path)[-1][0][0, 0, 0] == count - 1


def test_apng_keeps_a_duration_that_is_no_whole_number_of_milliseconds(tmp_path):
    write_apng(tmp_path / "out", clip_of(lambda k: plain((k, 0, 0, 255)), 4, 30))
    assert delays(tmp_path / "out") == pytest.approx([1000 / 30] * 4)


def test_equal_frames_merge_and_progress_counts_them_all(write):
    calls = []
    clip = clip_of(lambda k: with_disc(plain(), 40 * (k // 10)), 30, advance=lambda: calls.append(1))
    assert delays(write(clip)) == [400, 400, 400]
    assert len(calls) == 30


@pytest.mark.slow
def test_a_still_longer_than_one_delay_can_hold(write):
    frames = decode(write(clip_of(lambda k: gradient(), 1, seconds=Fraction(20_000))))
    assert sum(delay for _, delay in frames) == pytest.approx(20_000_000)
    assert all((pixels == gradient()).all() for pixels, _ in frames)


@pytest.mark.slow
def test_only_changes_are_stored(write):
    noise = np.frombuffer(random.Random(0).randbytes(plain().size), np.uint8).reshape(plain().shape) | plain(
        (0, 0, 0, 255)
    )
    still = write(clip_of(lambda k: noise, 1)).stat().st_size
    assert write(clip_of(lambda k: with_disc(noise, 5 * k, radius=3), 30)).stat().st_size < 1.4 * still


@pytest.mark.parametrize("plays", [0, 1, 3])
def test_loop_counts(write, plays):
    with Image.open(write(clip_of(lambda k: with_disc(plain(), 9 * k), 3), plays)) as image:
        assert image.info["loop"] == plays


@pytest.mark.parametrize(
    ("draw", "transparent", "has_alpha"),
    [
        (lambda k: with_disc(gradient(), 30 + 50 * k), False, True),  # patches that let the rest show
        (lambda k: plain((k, 0, 0, 255)), False, False),
        (lambda k: with_disc(plain(CLEAR), 30 + k), True, True),
        (lambda k: plain((k, 0, 0, 255)), True, False),
    ],
)
def test_a_webp_declares_alpha_exactly_if_a_frame_has_it(tmp_path, draw, transparent, has_alpha):
    write_webp(tmp_path / "a.webp", clip_of(draw, 3, transparent=transparent))
    data = (tmp_path / "a.webp").read_bytes()
    in_frames = any(frame[8] & 0x10 for frame in data.split(b"VP8L")[1:])  # the bit alpha_is_used
    assert bool(data[20] & 0x10) == in_frames == has_alpha
    if webpinfo := shutil.which("webpinfo"):
        verdict = subprocess.run([webpinfo, "-diag", tmp_path / "a.webp"], capture_output=True, check=True)
        assert b"warning" not in (verdict.stdout + verdict.stderr).lower()
