import math

import numpy as np
import pytest

from animc.geometry.outlines import arc, ellipse, rounded_rect


def area(path):
    x, y = path.points.T
    return abs((x * np.roll(y, -1) - y * np.roll(x, -1)).sum()) / 2


@pytest.mark.parametrize("radius", [0.01, 0.5, 3, 400, 1e9])
def test_an_ellipse_keeps_its_area(radius):
    path = ellipse(radius, radius / 2, 0.05)
    assert area(path) == pytest.approx(math.pi * radius * radius / 2, rel=1e-9)
    assert len(path.points) <= 4096


@pytest.mark.parametrize("radius", [0.5, 30, 5000])
def test_a_circle_stays_within_tolerance(radius):
    points = ellipse(radius, radius, 0.05).points
    middles = (points + np.roll(points, 1, axis=0)) / 2
    assert np.abs(np.hypot(*np.concatenate([points, middles]).T) - radius).max() <= 0.05


def test_an_arc_runs_between_its_angles_either_way():
    points = arc(20, 10, math.pi / 2, -math.pi, 0.05)
    assert points[[0, -1]] == pytest.approx(np.array([(0, 10), (-20, 0)]), abs=1e-9)
    assert points[1, 0] > 0
    assert np.hypot(*(points / (20, 10)).T) == pytest.approx(1)


def test_an_arc_of_many_laps_has_few_points_and_the_right_end():
    points = arc(10, 10, 0, 1e6, 0.05)
    assert len(points) < 100
    assert points[-1] == pytest.approx([10 * math.cos(1e6), 10 * math.sin(1e6)], abs=1e-6)


@pytest.mark.parametrize(("corner", "lost"), [(0, 0), (10, 10 * 10), (500, 50 * 20)])
def test_rounded_corners_lose_the_right_area(corner, lost):
    path = rounded_rect(100, 40, corner, corner, 0.005)
    assert area(path) == pytest.approx(4000 - (4 - math.pi) * lost, rel=3e-4)
    assert path.bounds() == (-50, -20, 50, 20)
