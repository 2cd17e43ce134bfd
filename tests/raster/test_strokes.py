import math
from itertools import pairwise

import numpy as np
import pytest

from animc.geometry.path import Path
from animc.scenegraph.display_list import Pen, Shape
from tests.raster.drawing import (
    BLUE,
    RED,
    WHITE,
    disc,
    draw,
    ink,
    line,
    rect,
)

pytestmark = pytest.mark.filterwarnings("error")


def stroked(path, width, style="round", dash=(), size=(100, 100), paint=WHITE):
    return ink(Shape(path, None, Pen(paint, width, style, dash)), size=size)


def distance_to(points, size):
    y, x = np.indices(size[::-1]) + 0.5
    nearest = np.full(x.shape, np.inf)
    for (ax, ay), (bx, by) in pairwise(points):
        along = (((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / math.dist((ax, ay), (bx, by)) ** 2).clip(
            0, 1
        )
        nearest = np.minimum(nearest, np.hypot(x - ax - along * (bx - ax), y - ay - along * (by - ay)))
    return nearest


def test_ends_are_round_or_flat():
    path = line((20, 20), (50, 60))
    assert stroked(path, 8).sum() == pytest.approx(400 + 16 * math.pi, rel=0.002)
    assert stroked(path, 8, "sharp").sum() == pytest.approx(400, rel=0.002)


def test_corners_are_round_or_mitred():
    square = rect(20, 20, 60, 60)
    assert stroked(square, 10, "sharp").sum() == 1600
    assert stroked(square, 10).sum() == pytest.approx(1500 + 25 * math.pi, rel=0.002)


def test_the_first_corner_survives_clipping():
    assert stroked(rect(20, 20, 1e9, 1e9), 10, "sharp").sum() == 85 * 85 - 75 * 75


@pytest.mark.parametrize("width", [2, 5, 40])
@pytest.mark.parametrize("points", [1, 3])
def test_a_point_is_a_dot(width, points):
    path = line(*[(50.3, 49.6)] * points)
    assert stroked(path, width).sum() == pytest.approx(math.pi * width * width / 4, rel=0.005)
    assert not stroked(path, width, "sharp").any()


@pytest.mark.parametrize(("radius", "width"), [(30, 1), (30, 12), (5, 30)])
def test_a_ring_has_its_area(radius, width):
    expected = math.pi * ((radius + width / 2) ** 2 - max(radius - width / 2, 0) ** 2)
    assert stroked(disc(50, 50, radius).path, width).sum() == pytest.approx(expected, rel=0.005)


@pytest.mark.parametrize("points", [150, 3000])
def test_a_stroke_over_itself_adds_no_ink(points):
    angles = np.linspace(0, 3 * math.tau, points)
    laps = Path.polyline(50 + 35 * np.stack([np.cos(angles), np.sin(angles)], axis=1))
    plane = stroked(laps, 6, paint=(255, 255, 255, 0.5))
    assert plane.max() == 128 / 255
    assert plane.sum() == pytest.approx(128 / 255 * math.tau * 35 * 6, rel=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_scribble_covers_what_is_near_it_and_nothing_else(seed):
    rng = np.random.default_rng(seed)
    points = 50 + rng.normal(0, 4, (60 if seed % 2 else 400, 2)).cumsum(axis=0)
    plane, distance = stroked(Path.polyline(points), 5), distance_to(points, (100, 100))
    assert (plane[distance < 2.5 - 0.75] == 1).all()
    assert not plane[distance > 2.5 + 0.75].any()


@pytest.mark.parametrize("style", ["round", "sharp"])
def test_a_long_thin_line_has_no_seams(style):
    x = np.linspace(0, 1000, 20_000)
    slope = np.cos(x / 15) * 2
    plane = stroked(
        Path.polyline(np.stack([x, 50 + 30 * np.sin(x / 15)], axis=1)), 1, style, size=(1000, 100)
    )
    expected = np.sqrt(1 + slope * slope).reshape(1000, 20).mean(axis=1)
    assert np.abs(plane.sum(axis=0) - expected)[2:-2].max() < 0.08


def test_opacity_applies_to_fill_and_stroke_as_a_whole():
    x = np.linspace(10, 90, 400)
    jagged = Path.polygon(
        np.concatenate([np.stack([x, 20 + np.arange(400) % 2], axis=1), [(90, 80), (10, 80)]])
    )
    for path in rect(10, 20, 90, 80), jagged:
        frame = draw(Shape(path, RED, Pen(BLUE, 10), 0.5))
        assert frame[78, 50].tolist() == [0, 0, 128, 255]
        assert frame[50, 50].tolist() == [128, 0, 0, 255]


@pytest.mark.parametrize("start", [0, -15, -1.5e9])
def test_dashes_keep_their_phase_however_far_off_they_start(start):
    plane = stroked(line((start, 50), (1e300, 50)), 4, dash=(10, 5))
    assert np.array_equal(plane[50], np.arange(100) % 15 < 10)


def test_dashes_run_round_corners_and_an_odd_pattern_alternates():
    plane = stroked(rect(10, 10, 40, 40), 2, "sharp", dash=(20,))
    assert plane.sum() == 120
    assert [plane[10, 20], plane[10, 35], plane[30, 40], plane[40, 30], plane[35, 10]] == [1, 0, 1, 0, 1]


def test_dashes_too_fine_to_see_make_a_paler_line():
    assert stroked(line((0, 50), (100, 50)), 4, dash=(1e-9, 3e-9))[50] == pytest.approx(0.25, abs=0.003)


@pytest.mark.parametrize("far", [1e6, 1e19, 1e300, math.inf])
def test_a_vast_line_is_cut_in_the_right_place(far):
    expected = stroked(line((-10, -10), (110, 110)), 3)
    assert np.abs(stroked(line((-far, -far), (far, far)), 3) - expected).max() < 0.005
    dashed = stroked(line((-far, -far), (far, far)), 3, dash=(2, 2))
    assert dashed.sum() == pytest.approx(expected.sum() / 2, rel=0.03)


def test_a_point_that_is_not_a_number_breaks_the_line():
    plane = stroked(line((0, 50), (20, 50), (math.nan, 0), (70, 50), (100, 50)), 2, "sharp")
    assert plane.sum() == 100
