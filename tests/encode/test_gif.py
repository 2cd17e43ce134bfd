import hashlib
import random
import subprocess
import tracemalloc
from fractions import Fraction
from itertools import pairwise

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image

from animc.encode.gif import indexing
from animc.encode.gif.writer import CHUNK_FRAMES, write_gif
from animc.executor import InProcess
from tests.encode.animated_images import (
    CLEAR,
    HEIGHT,
    PAPER,
    RED,
    WIDTH,
    X,
    Y,
    clip_of,
    decode,
    delays,
    gradient,
    plain,
    played,
    with_disc,
)

pytestmark = pytest.mark.slow

UNSAMPLED = 21  # of 46 frames, every third is sampled for the palette


@pytest.fixture
def gif(tmp_path):
    return tmp_path / "out.gif"


def play(gif, clip, **options):
    write_gif(gif, clip, **options)
    return played(gif, clip)


def error(a, b):
    return np.abs(a.astype(int) - b)[..., :3]


@pytest.mark.parametrize("fps", [24, 30, 50, 60, Fraction(30000, 1001)])
def test_three_seconds_play_for_three_seconds_and_each_picture_comes_on_time(gif, fps):
    def place(k):
        return min(k, 20) + max(k - 50, 0)  # still from frame 20 to 50

    def draw(k):
        frame = plain()
        frame[0, place(k)] = RED
        return frame

    write_gif(gif, clip_of(draw, -int(-3 * fps // 1), fps, seconds=Fraction(3)))
    now = 0
    for pixels, delay in decode(gif):
        shown = int(pixels[0, :, 1].argmin())
        due = (shown if shown <= 20 else shown + 30) * 1000 / fps
        assert delay >= 20
        assert abs(now - due) <= (5 if fps <= 50 and now < 2960 else 25)
        now += delay
    assert now == 3000
    assert max(delays(gif)) >= 30 * 1000 / fps - 20


def test_the_last_frame_shows_however_little_time_is_left_for_it(gif):
    write_gif(gif, clip_of(lambda k: plain((9 * k, 0, 0, 255)), 26, seconds=Fraction(1001, 1000)))
    assert sum(delays(gif)) == 1000 and min(delays(gif)) == 20
    assert decode(gif)[-1][0][0, 0, 0] == 225


@pytest.mark.parametrize("transparent", [False, True])
def test_a_still_longer_than_one_delay_can_hold(gif, transparent):
    def draw(k):
        return with_disc(plain(CLEAR if transparent else PAPER), 30 + 90 * k)

    write_gif(gif, clip_of(draw, 2, Fraction(100, 65536), transparent))
    frames = decode(gif)
    assert [delay for _, delay in frames] == [327680] * 4
    assert [tuple(pixels[48, 30]) == RED for pixels, _ in frames] == [True, True, False, False]
    assert [tuple(pixels[48, 120]) == RED for pixels, _ in frames] == [False, False, True, True]


@pytest.mark.parametrize(("plays", "stored"), [(0, 0), (1, None), (2, 1), (5, 4), (10**6, 65535)])
def test_loop_counts(gif, plays, stored):
    write_gif(gif, clip_of(lambda k: with_disc(plain(), 9 * k), 3), plays=plays)
    with Image.open(gif) as image:
        assert image.info.get("loop") == stored


@pytest.mark.parametrize("colors", [256, 32])
def test_a_sprite_over_a_gradient_neither_flickers_nor_leaves_a_trail(gif, colors):
    def draw(k):
        return with_disc(gradient(), 4.3 * k - 20)

    shown = play(gif, clip_of(draw, 48), colors=colors)
    for k, (before, after) in enumerate(pairwise(shown)):
        still = (draw(k) == draw(k + 1)).all(axis=2)
        assert (before[still] == after[still]).all()
        assert (after[(draw(k + 1) == RED).all(axis=2)] == RED).all()
    assert (shown[-1] == shown[0]).all()


def test_dither_brings_a_gradient_closer_from_a_distance_and_spares_flat_areas(gif):
    def blurred_error(frame):
        return error(*(np.array(Image.fromarray(a).reduce(4)) for a in (frame, picture))).mean()

    picture = gradient()
    picture[20:60, 20:60] = flat = (81, 109, 181, 255)  # unnamed, and close to the gradient around it
    clip = clip_of(lambda k: picture, 1)
    (dithered,), (banded,) = play(gif, clip, colors=64), play(gif, clip, colors=64, dither=False)
    assert blurred_error(dithered) < 0.85 * blurred_error(banded)
    assert (dithered[20:60, 20:60] == flat).all()


def test_shapes_on_a_flat_background_are_never_dithered(gif):
    def draw(k):
        frame, rng = plain(), random.Random(1)
        for _ in range(30):
            color = (*rng.choices(range(256), k=3), 60 + 20 * k)
            frame = with_disc(frame, rng.uniform(0, WIDTH) + k, rng.uniform(0, HEIGHT), 6, color)
        return frame

    clip = clip_of(draw, 4)
    assert np.array_equal(play(gif, clip, colors=64), play(gif, clip, colors=64, dither=False))


def test_named_colours_are_exact_even_as_single_pixels_among_hundreds_that_never_show(gif):
    rng = random.Random(2)
    named = [tuple(rng.choices(range(256), k=3)) for _ in range(600)]

    def draw(k):
        frame = gradient()
        frame[5, :150, :3] = named[:150]
        if k == UNSAMPLED:
            frame[9, 9, :3] = named[-1]
        return frame

    shown = play(gif, clip_of(draw, 46, flat_colors=named))
    assert all((frame[5, :150, :3] == named[:150]).all() for frame in shown)
    assert tuple(shown[UNSAMPLED][9, 9, :3]) == named[-1]


def test_many_unnamed_flat_colours_are_exact(gif):
    cell = X // 12 + Y // 12 * 14
    cells = np.dstack([2 * cell, 37 * cell % 256, 255 - 2 * cell, 255 + 0 * X]).astype(np.uint8)[:, :156]
    picture = np.vstack([cells, gradient()[:, :156]])
    assert (play(gif, clip_of(lambda k: picture, 1))[0][:HEIGHT] == cells).all()


@pytest.mark.parametrize("background", [plain, gradient])
@pytest.mark.parametrize("flash", [(0, 255, 0, 255), (226, 90, 49, 255)])
def test_a_colour_that_shows_for_one_frame_is_exact(gif, background, flash):
    def draw(k):
        frame = with_disc(background(), 3.3 * k, 70)
        return with_disc(frame, 100, 25, color=flash) if k == UNSAMPLED else frame

    shown = play(gif, clip_of(draw, 46))
    assert (shown[UNSAMPLED][17:33, 92:108] == flash).all()
    assert (shown[UNSAMPLED + 1][:45] == shown[UNSAMPLED - 1][:45]).all()


def test_a_thin_line_in_a_new_colour_keeps_it(gif):
    def draw(k):
        frame = with_disc(plain(), 3.3 * k)
        frame[5, 10:20] = (0, 0, 255, 255) if k == UNSAMPLED else PAPER
        return frame

    assert (play(gif, clip_of(draw, 46))[UNSAMPLED][5, 10:20] == (0, 0, 255, 255)).all()


def test_a_picture_that_shows_for_one_frame_gets_a_palette_of_its_own(gif):
    shown = play(gif, clip_of(lambda k: gradient() if k == UNSAMPLED else with_disc(plain(), 80), 46))
    assert error(shown[UNSAMPLED], gradient()).mean() < 3.5
    assert (shown[UNSAMPLED + 1] == shown[0]).all()


def test_a_flat_colour_that_changes_every_frame_is_always_exact(gif):
    def color(k):
        return (k, 255 - k // 2, 90, 255)

    shown = play(gif, clip_of(lambda k: with_disc(gradient(), 80, color=color(k)), 50))
    assert [tuple(frame[48, 80]) for frame in shown] == [color(k) for k in range(50)]


def test_a_missed_colour_stays_exact_from_one_stretch_to_the_next(gif):
    brief = (1, 254, 7, 255)

    def draw(k):
        frame = with_disc(gradient(), 3 * k % WIDTH, radius=60, color=(9 * k % 256, 40, 40, 255))
        frame[40:60, 70:90] = brief if abs(k - CHUNK_FRAMES) <= 2 else PAPER
        return frame

    shown = play(gif, clip_of(draw, 151))  # every tenth is sampled
    for frame in shown[CHUNK_FRAMES - 2 : CHUNK_FRAMES + 3]:
        assert (frame[40:60, 70:90] == brief).all()


def test_stretches_may_come_back_in_any_order(gif):
    class Backwards:
        def run(self, work, shared, tasks, advance, collect):
            InProcess().run(work, shared, tasks[::-1], advance, collect)

    clip = clip_of(lambda k: with_disc(gradient(), min(k, 20) + max(k - 90, 0)), 110)
    write_gif(gif, clip)
    forwards = gif.read_bytes()
    write_gif(gif, clip, executor=Backwards())
    assert gif.read_bytes() == forwards
    assert delays(gif) == [40] * 20 + [71 * 40] + [40] * 19


def decoded_by_ffmpeg(gif):
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-i", str(gif), "-fps_mode", "passthrough"]
    raw = subprocess.run(
        [*command, "-f", "rawvideo", "-pix_fmt", "rgba", "-"], capture_output=True, check=True
    )
    frames = np.frombuffer(raw.stdout, np.uint8).reshape(-1, HEIGHT, WIDTH, 4)
    return frames * (frames[..., 3:] > 0)


def test_a_disc_crossing_a_transparent_gif_leaves_no_ghost(gif):
    def draw(k):
        return with_disc(with_disc(plain(CLEAR), 80, color=PAPER), 7.3 * k - 30, 40)

    for k, frame in enumerate(play(gif, clip_of(draw, 32, transparent=True))):
        solid = draw(k)[..., 3] >= 128
        assert (frame[..., 3] == 255 * solid).all()
        assert error(frame, draw(k))[solid].max() <= 8
    assert np.array_equal(decoded_by_ffmpeg(gif), [pixels for pixels, _ in decode(gif)])


@pytest.mark.parametrize("seed", range(30))
def test_random_rectangles_come_back_exactly(gif, seed):
    rng = random.Random(seed)
    transparent = seed % 2 == 1
    colors = [(*rng.choices(range(256), k=3), 255) for _ in range(rng.choice([1, 3, 40]))]
    colors += [CLEAR] * len(colors) * transparent
    width, height = rng.choice([1, 2, 33, 200]), rng.choice([1, 17, 120])
    frames = [np.full((height, width, 4), rng.choice(colors), np.uint8)]
    for _ in range(rng.choice([0, 5, 60])):
        frames.append(frames[-1].copy())
        for _ in range(rng.randrange(3)):
            (left, right), (top, bottom) = (sorted(rng.choices(range(n + 1), k=2)) for n in (width, height))
            frames[-1][top:bottom, left:right] = rng.choice(colors)
    clip = clip_of(frames.__getitem__, len(frames), 25, transparent, flat_colors=[c[:3] for c in colors])
    assert np.array_equal(play(gif, clip), frames)


def test_only_changes_are_stored(gif):
    write_gif(gif, clip_of(lambda k: gradient(), 1))
    still = gif.stat().st_size
    write_gif(gif, clip_of(lambda k: with_disc(gradient(), 3 * k, radius=3), 40))
    assert gif.stat().st_size < still + 40 * 130


def whole_number_picture(k):
    frame = gradient()
    frame[(X - 5 * k) * (X - 5 * k) + (Y - 40) * (Y - 40) < 300] = (200, 7 * k, 30, 255)
    return frame


def test_pixels_are_the_same_on_every_machine_and_with_any_cache(gif, monkeypatch):
    for bits in (indexing._CACHE_BITS, 4):
        monkeypatch.setattr(indexing, "_CACHE_BITS", bits)
        shown = np.array(play(gif, clip_of(whole_number_picture, 24)))
        assert hashlib.sha256(shown.tobytes()).hexdigest()[:16] == "8da1d60319b45c83"


def test_memory_does_not_grow_with_length(gif):
    def peak(count):
        tracemalloc.start()
        write_gif(gif, clip_of(lambda k: plain((k % 2, 0, 0, 255)), count))
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    assert peak(20) + 200_000 > peak(200)


def test_progress_counts_every_frame_once(gif):
    calls = []
    write_gif(gif, clip_of(lambda k: plain(), 30, advance=lambda: calls.append(1)))
    assert len(calls) == 30 and delays(gif) == [1200]


@pytest.mark.parametrize("trouble", [KeyboardInterrupt, OSError])
def test_errors_pass_through_unchanged(gif, trouble):
    def fail():
        raise trouble("stop")

    with pytest.raises(trouble, match="stop"):
        write_gif(gif, clip_of(lambda k: plain(), 3, advance=fail))
