import math

import numpy as np
import pytest

from animc.geometry.solids import shapes
from animc.geometry.solids.cutting import faces_in_box, leading_line, line_in_box
from animc.geometry.solids.heads import unit_head
from animc.geometry.solids.polygons import polygon_faces
from animc.geometry.solids.vectors import frames_along, units


def vector_areas(faces):
    a, b, c = faces.points[faces.triangles].transpose(1, 0, 2)
    return np.cross(b - a, c - a) / 2


@pytest.mark.parametrize(
    ("faces", "volume"),
    [
        (shapes.unit_cube(), 1),
        (shapes.unit_sphere(96), 4 / 3 * math.pi),
        (shapes.unit_frustum(96, 1.0), math.pi),
        (shapes.unit_frustum(96, 0.0), math.pi / 3),
        (shapes.unit_frustum(96, 0.5), math.pi * 1.75 / 3),
    ],
)
def test_a_solid_is_closed_with_its_outside_in_front(faces, volume):
    areas = vector_areas(faces)
    assert (areas * faces.points[faces.triangles[:, 0]]).sum() / 3 == pytest.approx(volume, rel=3e-3)
    assert areas.sum(axis=0) == pytest.approx(0, abs=1e-12)
    assert (units(faces.normals)[faces.triangles] * units(areas)[:, None]).sum(axis=2).min() > 0.99


def test_an_arrows_head_is_a_closed_cone():
    head = unit_head(96)
    assert (vector_areas(head) * head.points[head.triangles[:, 0]]).sum() == pytest.approx(math.pi, rel=3e-3)


def test_a_box_cuts_a_zone_from_a_sphere():
    zone = faces_in_box(shapes.unit_sphere(96), np.array([-2, -2, -0.31]), np.array([2, 2, 0.52]))
    assert np.linalg.norm(vector_areas(zone), axis=1).sum() == pytest.approx(math.tau * 0.83, rel=2e-3)


def test_outlines_are_where_the_line_of_sight_touches():
    viewer = np.array([3.0, 1.0, 2.0])
    circle = shapes.sphere_outline(viewer, 1.0, 16)
    assert ((viewer - circle) * circle).sum(axis=1) == pytest.approx(0, abs=1e-12)
    for base in shapes.frustum_outline(viewer, 1.0, 0.25)[::3]:
        assert (viewer - base) @ (base[0], base[1], 0.75) == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_any_polygon_in_any_plane_is_covered_once_by_the_non_zero_rule(seed):
    random = np.random.default_rng(seed)
    flat, axes = random.uniform(-1, 1, (3 + seed % 8, 2)), frames_along(units(random.normal(size=3)))[:2]
    faces = polygon_faces(flat @ axes * 1e-9)
    tests = random.uniform(-1, 1, (300, 1, 2)) @ (1, 1j)

    def windings(corners):
        spokes = corners @ (1, 1j) - tests.reshape(-1, *[1] * (corners.ndim - 1))
        return np.rint(np.angle(np.roll(spokes, -1, axis=-1) / spokes).sum(axis=-1) / math.tau)

    covers = windings((faces.points @ axes.T * 1e9)[faces.triangles])
    assert covers.min() >= 0 or covers.max() <= 0
    assert (abs(covers.sum(axis=1)) == (windings(flat) != 0)).all()
    assert (vector_areas(faces) @ faces.normals[0]).min() > -1e-27


@pytest.mark.parametrize("sides", [9, 10, 23, 96])
def test_a_regular_polygon_has_its_area(sides):
    areas = vector_areas(polygon_faces(shapes.unit_circle(sides)[:-1]))[:, 2]
    assert areas.min() > 0 and areas.sum() == pytest.approx(sides / 2 * math.sin(math.tau / sides))


def test_points_in_a_line_have_no_faces():
    assert polygon_faces(np.outer([0.0, 1.0, 3.0], [1.0, 2.0, 3.0])) is None


def test_a_line_is_cut_where_it_leaves_and_enters():
    line = np.array([[0, 0, 0], [0.5, 0, 0], [2.5, 0, 0], [2, 0.5, 0], [-2, 0.5, 0.0]])
    cut = line_in_box(line, -np.ones(3), np.ones(3))
    assert cut[:, 0] == pytest.approx([0, 0.5, 1, np.nan, 1, -1], nan_ok=True)
    assert leading_line(cut, 0.5)[-1] == pytest.approx([0.5, 0.5, 0])
