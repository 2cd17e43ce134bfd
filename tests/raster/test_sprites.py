import hashlib
import math

import numpy as np
import pytest

from animc.geometry.path import Affine
from animc.raster import bitmaps, sprites
from animc.scenegraph.display_list import Bitmap, Shape, Sprite
from tests.raster.drawing import (
    CLEAR,
    WHITE,
    centroid,
    disc,
    draw,
    flat_bitmap,
    ink,
    noise_bitmap,
    placed,
    rect,
)

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("placement", "turned"),
    [
        (Affine(1, 0, 0, 1, 10, 20), lambda p: p),
        (Affine(-1, 0, 0, 1, 40, 20), np.fliplr),
        (Affine(1, 0, 0, -1, 10, 50), np.flipud),
        (Affine(0, 1, -1, 0, 10, 50), np.rot90),
        (placed(40, 50, 1, math.pi), lambda p: p[::-1, ::-1]),
    ],
)
def test_whole_pixels_are_copied_exactly(placement, turned):
    bitmap = noise_bitmap(30, 30)
    frame = draw(Sprite(bitmap, placement), color=CLEAR)
    assert np.array_equal(frame[20:50, 10:40], turned(bitmap.pixels))
    assert frame[..., 3].sum() == 900 * 255


def test_alpha_blends_source_over():
    bitmap = noise_bitmap(100, 100, opaque=False)
    alpha = bitmap.pixels[..., 3:] / 255 * 0.6
    expected = bitmap.pixels[..., :3] * alpha + np.array([10, 200, 90]) * (1 - alpha)
    assert np.abs(draw(Sprite(bitmap, Affine(), 0.6), color=(10, 200, 90, 1))[..., :3] - expected).max() < 2


@pytest.mark.slow
@pytest.mark.parametrize("scale", [0.07, 0.3, 1, 2.7])
@pytest.mark.parametrize("angle", [0, 0.5])
def test_a_slow_sprite_moves_evenly_and_keeps_its_ink(scale, angle):
    side = round(30 / scale)
    pixels = draw(disc(side / 2, side / 2, side / 3), size=(side, side), color=CLEAR).astype(np.uint8)
    bitmap, last = Bitmap(pixels), 0
    for step in range(12):
        placement = placed(30 + step / 10, 20, scale, angle)
        plane = ink(Sprite(bitmap, placement))
        assert centroid(plane) == pytest.approx(placement.point(side / 2, side / 2), abs=0.05)
        assert plane.sum() == pytest.approx(math.pi * (side * scale / 3) ** 2, rel=0.01)
        assert centroid(plane)[0] > last
        last = centroid(plane)[0]


@pytest.mark.parametrize("angle", [0, 0.3])
@pytest.mark.parametrize(("side", "scale"), [(1, 40.3), (333, 0.11), (700, 0.002)])
def test_edges_are_those_of_the_same_rectangle(angle, side, scale):
    placement = placed(30.3, 20.6, scale, angle)
    expected = ink(Shape(rect(0, 0, side, side).transformed(placement), WHITE))
    assert np.abs(ink(Sprite(flat_bitmap(side, side), placement)) - expected).max() < 1.01 / 255


@pytest.mark.parametrize("angle", [0, 0.2])
@pytest.mark.parametrize("scale", [0.09, 0.31])
def test_fine_stripes_shrink_to_grey(angle, scale):
    bitmap = flat_bitmap(600, 600)
    bitmap.pixels[:, ::2, :3] = 0
    assert np.abs(ink(Sprite(bitmap, placed(0, 0, scale, angle)))[20:45, 10:35] - 0.5).max() < 0.04


@pytest.mark.parametrize("placement", [placed(5.5, 5.5, 3.3), placed(40, 5, 2, 0.7), placed(9, 9, 0.3)])
def test_the_colour_of_clear_pixels_does_not_bleed(placement):
    pixels = np.zeros((20, 20, 4), np.uint8)
    pixels[:] = 0, 255, 0, 0
    pixels[5:15, 5:15] = 255, 0, 0, 255
    frame = draw(Sprite(Bitmap(pixels), placement))
    assert frame[..., 0].any()
    assert not frame[..., 1].any()


@pytest.mark.parametrize(
    "placement", [placed(-4e4, -4e4, 50), placed(-700, -900, 1, 0.1), placed(-300, -300, 0.3)]
)
def test_only_the_part_of_a_large_bitmap_that_shows_is_read(placement, monkeypatch):
    read, reduced = [], bitmaps._reduced

    def counted(bitmap, block, box):
        read.append((box[2] - box[0]) * (box[3] - box[1]) * block[0] * block[1])
        return reduced(bitmap, block, box)

    monkeypatch.setattr(bitmaps, "_reduced", counted)
    assert ink(Sprite(flat_bitmap(2000, 2000), placement)).min() == 1
    assert 0 < sum(read) < 150_000


@pytest.mark.parametrize(
    "placement", [placed(-100.3, -70, 0.9), placed(0, -200, 1.2, 0.4), placed(-9, -9, 0.21)]
)
def test_a_part_shows_what_the_whole_would(placement, monkeypatch):
    sprite = Sprite(noise_bitmap(500, 400), placement)
    whole = draw(sprite, size=(500, 400))[:40, :40]
    monkeypatch.setattr(sprites, "LARGEST_WHOLE_COPY", 0)
    assert np.abs(draw(sprite, size=(40, 40)) - whole).max() <= 2  # each of two passes rounds


def test_filtering_is_the_same_with_every_pillow_and_cpu():
    bitmap = Bitmap((np.arange(120 * 150 * 4) * 7919 % 251).astype(np.uint8).reshape(120, 150, 4))
    linear = [(0.9, 0, 0, 0.4), (0.4, 0, 0, 0.9), (2.3, 0, 0, 0.11), (0.3, -0.2, 0.2, 0.3)]
    frames = [draw(Sprite(bitmap, Affine(*part, 10.3, 5.6))).astype(np.uint8) for part in linear]
    assert hashlib.sha256(np.array(frames).tobytes()).hexdigest()[:16] == "7609aea88e0d98b7"
