"""Surfaces against closed forms. A unit is 100 px."""

import math

import numpy as np
import pytest

from animc.geometry.solids.cutting import faces_in_box
from animc.geometry.solids.surfaces import sample_surface

HIGH = np.full(3, 200.0)


def surface(point, cells=24):
    def points_at(places):
        return np.stack(np.broadcast_arrays(*point(*places.T)), axis=1) * 100.0

    faces = faces_in_box(sample_surface(points_at, (cells, cells), -HIGH, HIGH), -HIGH, HIGH)
    return faces._replace(points=faces.points / 100)


def graph(z, cells=24):
    return surface(lambda u, v: (4 * u - 2, 4 * v - 2, z(4 * u - 2, 4 * v - 2)), cells)


def areas(faces):
    """The vector area of each face."""
    a, b, c = faces.points[faces.triangles].transpose(1, 0, 2)
    return np.cross(b - a, c - a) / 2


def area(faces):
    return np.linalg.norm(areas(faces), axis=1).sum()


def test_a_hemisphere_reaches_its_rim_all_round():
    faces = graph(lambda x, y: np.sqrt(1 - x * x - y * y))
    assert area(faces) == pytest.approx(2 * math.pi, rel=5e-3)
    assert areas(faces)[:, 2].sum() == pytest.approx(math.pi, rel=1e-3)
    rim = faces.points[faces.points[:, 2] < 1e-3]
    assert np.diff(np.sort(np.arctan2(rim[:, 1], rim[:, 0]))).max() < 0.1
    is_off = ((faces.normals * faces.points).sum(axis=1) < 0.99)[faces.triangles].any(axis=1)
    assert np.linalg.norm(areas(faces)[is_off], axis=1).sum() < 1e-3 * area(faces)


def test_a_pole_is_cut_at_the_top_of_the_box():
    faces = graph(lambda x, y: 1 / (x * x + y * y))
    top = faces.points[faces.points[:, 2] > 2 - 1e-6]
    assert np.hypot(*top.T[:2]) == pytest.approx(math.sqrt(1 / 2), abs=4e-3)
    assert areas(faces)[:, 2].sum() == pytest.approx(16 - math.pi / 2, rel=1e-3)


@pytest.mark.parametrize("cells", [23, 24])
def test_no_wall_joins_the_branches_at_a_pole(cells):
    faces = graph(lambda x, y: 0.2 / x, cells)
    assert abs(faces.points[:, 0]).min() == pytest.approx(0.1, abs=3e-3)
    assert (np.ptp(np.sign(faces.points[faces.triangles, 0]), axis=1) == 0).all()


@pytest.mark.parametrize("cells", [23, 24])
def test_no_wall_closes_a_jump(cells):
    steps = graph(lambda x, y: np.floor(x + 0.3 * y) / 2, cells)
    assert area(steps) == pytest.approx(16, rel=1e-6)
    assert steps.normals[:, 2] == pytest.approx(1)
    # A helicoid z = k·φ has the area ∫ √(k² + r²) dr dφ.
    angles = (np.arange(4000) + 0.5) * math.tau / 4000
    r, k = 2 / np.maximum(abs(np.cos(angles)), abs(np.sin(angles))), 0.5
    exact = (r * np.hypot(r, k) + k * k * np.arcsinh(r / k)).mean() * math.pi
    assert area(graph(lambda x, y: k * np.arctan2(y, x), cells)) == pytest.approx(exact, rel=0.02)


def test_an_edge_that_grazes_a_step_leaves_no_spike():
    faces = graph(lambda x, y: 1.0 * (x * x / 4 + y * y < 0.83))
    assert (np.ptp(faces.points[faces.triangles, 2], axis=1) == 0).all()


def test_a_single_missing_point_leaves_no_hole():
    faces = graph(lambda x, y: np.sin(3 * np.hypot(x, y)) / np.hypot(x, y) / 2)
    assert areas(faces)[:, 2].sum() == pytest.approx(16, rel=1e-9)
    assert faces.points[:, 2].max() == pytest.approx(1.5)


def test_a_closed_surface_has_its_true_normals_at_the_seam_and_the_poles():
    def sphere(u, v):
        u, v = math.tau * u, math.pi * v
        return np.sin(v) * np.cos(u), np.sin(v) * np.sin(u), -np.cos(v)

    faces = surface(sphere)
    assert faces.normals == pytest.approx(faces.points, abs=0.01)
    assert area(faces) == pytest.approx(4 * math.pi, rel=0.01)


def test_a_crease_stays_sharp():
    faces = graph(lambda x, y: abs(x) - 1)
    own = areas(faces) / np.linalg.norm(areas(faces), axis=1, keepdims=True)
    assert (faces.normals[faces.triangles] * own[:, None]).sum(axis=2) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(5))
def test_refining_leaves_no_cracks_or_overlaps(seed):
    a, b, c = np.random.default_rng(seed).uniform(1, 4, 3)
    faces = graph(lambda x, y: np.sin(a * x * y + c) * np.cos(b * y), 8)
    assert len(faces.triangles) > 128 and (areas(faces)[:, 2] > 0).all()
    _, point = np.unique(faces.points, axis=0, return_inverse=True)
    corners = point.ravel()[faces.triangles]
    edges = {*zip(corners.ravel().tolist(), np.roll(corners, 1, axis=1).ravel().tolist(), strict=True)}
    lone = [end for edge in edges if edge[::-1] not in edges for end in edge]
    assert abs(np.unique(faces.points, axis=0)[lone, :2]).max(axis=1) == pytest.approx(2)


def test_a_formula_with_no_value_gives_no_faces():
    assert not len(graph(lambda x, y: np.sqrt(-1 - x * x)).triangles)
