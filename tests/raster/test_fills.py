import math
import random
from itertools import pairwise

import numpy as np
import pytest

from animc.geometry.path import Affine, Path
from animc.raster import coverage
from animc.scenegraph.display_list import Gradient, Pen, Shape
from tests.raster.drawing import (
    BLACK,
    BLUE,
    CLEAR,
    GREEN,
    RED,
    WHITE,
    centroid,
    disc,
    draw,
    ink,
    placed,
    polygon,
    rect,
)

pytestmark = pytest.mark.filterwarnings("error")


def area_in_pixel(points, x, y):
    """Cuts a polygon to one pixel, side by side, and measures what is left."""
    for axis, limit, sign in (0, x, 1), (0, x + 1, -1), (1, y, 1), (1, y + 1, -1):
        kept = []
        for p, q in pairwise(points + points[:1]):
            a, b = sign * (p[axis] - limit), sign * (q[axis] - limit)
            if a >= 0:
                kept.append(p)
            if a * b < 0:
                kept.append(tuple(u + (v - u) * a / (a - b) for u, v in zip(p, q, strict=True)))
        points = kept
    return abs(sum(p[0] * q[1] - p[1] * q[0] for p, q in pairwise(points + points[:1]))) / 2


@pytest.mark.parametrize("seed", range(30))
def test_every_pixel_of_a_polygon_has_its_exact_area(seed):
    rng = random.Random(seed)
    count, x, y = rng.randint(4, 9), rng.uniform(2, 14), rng.uniform(2, 14)
    polar = [(rng.uniform(3, 14), (i + rng.uniform(0, 0.8)) * math.tau / count) for i in range(count)]
    points = [(x + r * math.cos(a), y + r * math.sin(a)) for r, a in polar][:: rng.choice([1, -1])]
    exact = [[area_in_pixel(points, column, row) for column in range(16)] for row in range(16)]
    for simple, levels in (True, 0.52), (False, 0.8):
        drawn = ink(Shape(polygon(*points, simple=simple), WHITE), size=(16, 16))
        assert np.abs(drawn - exact).max() * 255 < levels


def test_a_square_on_whole_pixels_covers_just_those():
    expected = np.zeros((100, 100))
    expected[20:30, 90:] = 1
    assert np.array_equal(ink(Shape(rect(90, 20, 100, 30), WHITE)), expected)


@pytest.mark.parametrize("radius", [1.5, 2.5, 8, 40])
def test_a_disc_has_its_area_and_centroid(radius):
    rng = random.Random(1)
    for _ in range(8):
        x, y = rng.uniform(45, 55), rng.uniform(45, 55)
        plane = ink(disc(x, y, radius))
        assert plane.sum() == pytest.approx(math.pi * radius * radius, rel=0.005)
        assert centroid(plane) == pytest.approx((x, y), abs=0.02)


def test_a_slow_disc_moves_evenly():
    places = 40 + np.arange(30) * 0.1
    found = np.array([centroid(ink(disc(x, 50.3, 6)))[0] for x in places])
    assert np.abs(found - places).max() < 0.05
    assert (np.diff(found) > 0).all()


def test_overlaps_fill_once_and_reversed_contours_make_holes():
    twice = Path.joined([rect(10.5, 10.5, 50.5, 50.5), rect(10.5, 10.5, 70.5, 30.5)])
    assert ink(Shape(twice, WHITE)).sum() == pytest.approx(2000, abs=1)
    ring = Path.joined([rect(10, 10, 50, 50), rect(40, 20, 20, 40)], simple=True)
    assert ink(Shape(ring, WHITE)).sum() == 1200
    assert ink(Shape(polygon((0, 0), (40, 40), (40, 0), (0, 40)), WHITE)).sum() == pytest.approx(800, abs=1)


@pytest.mark.slow
@pytest.mark.parametrize("far", [1e3, 1e12, 1e30, 1e300])
@pytest.mark.parametrize("simple", [True, False])
def test_a_vast_triangle_is_cut_in_the_right_place(far, simple):
    plane = ink(Shape(polygon((-far, -far), (far, far), (-far, far), simple=simple), WHITE))
    assert plane == pytest.approx(np.tri(100) - np.eye(100) / 2, abs=0.003)


def test_a_huge_outline_gives_the_same_pixels_in_bounded_memory(monkeypatch):
    shapes = disc(40, 50, 30, RED, Pen(BLUE, 5)), disc(70, 50, 45, GREEN, opacity=0.5)
    expected = draw(*shapes)
    monkeypatch.setattr(coverage, "_MOST_SORTED", 0)
    monkeypatch.setattr(coverage, "BATCH_OUTLINE", 20)
    assert np.array_equal(draw(*shapes), expected)


def test_a_linear_gradient_follows_its_placement_and_runs_on():
    gradient = Gradient((BLACK, WHITE, BLACK), placed(0, 20, 60, math.pi / 2))
    expected = np.interp(np.arange(100) + 0.5, [20, 50, 80], [0, 1, 0])
    assert np.abs(ink(Shape(rect(0, 0, 100, 100), gradient)) - expected[:, None]).max() < 1 / 255


def test_a_radial_gradient_fades_without_greying():
    frame = draw(disc(50, 50, 45, Gradient((RED, CLEAR), placed(50, 50, 40), radial=True)), color=WHITE)
    y, x = np.indices((100, 100)) - 49.5
    assert (frame[..., 0] == 255).all()
    assert np.abs(frame[..., 1] - 255 * np.minimum(np.hypot(x, y) / 40, 1)).max() <= 1


@pytest.mark.parametrize("radius", [30, 280])
@pytest.mark.parametrize("fill", [RED, None])
def test_a_gradient_of_one_colour_is_that_colour(radius, fill):
    blue = (0, 0, 255, 0.5)
    plain = draw(disc(300, 300, radius, fill, Pen(blue, 4), 0.7), size=(600, 600))
    pen = Pen(Gradient((blue, blue), Affine()), 4)
    for paint in fill, fill and Gradient((fill, fill), Affine()):
        assert np.array_equal(draw(disc(300, 300, radius, paint, pen, 0.7), size=(600, 600)), plain)


@pytest.mark.parametrize("upright", [False, True])
def test_the_area_under_a_jagged_line_is_the_same_whether_or_not_it_is_promised_simple(upright):
    x = np.linspace(5, 95, 300)
    points = np.stack([[5, *x, 95], [90, *np.random.default_rng(0).uniform(-20, 80, 300), 90]], axis=1)
    points = points[:, ::-1] if upright else points
    planes = [ink(Shape(Path.polygon(points, simple), WHITE)) for simple in (True, False)]
    assert np.abs(planes[0] - planes[1]).max() < 0.01
