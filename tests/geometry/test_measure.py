import numpy as np
import pytest

from animc.geometry.measure import interpolated, leading_part
from animc.geometry.path import Path

SQUARE = Path.polygon(np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float))


def test_the_leading_part_includes_the_closing_edge():
    part = leading_part(SQUARE, 7 / 8)
    assert part.points.tolist() == [[0, 0], [1, 0], [1, 1], [0, 1], [0, 0.5]]
    assert part.closed == (False,)


def test_finished_contours_stay_closed_and_gaps_have_no_length():
    path = Path.joined([SQUARE, Path.polyline(np.array([(10.0, 0), (14, 0)]))])
    part = leading_part(path, 0.75)
    assert (part.ends, part.closed) == ((4, 6), (True, False))
    assert part.points[-1].tolist() == [12, 0]


def test_none_and_all():
    assert leading_part(SQUARE, 0).ends == ()
    assert leading_part(SQUARE, 1) is SQUARE


def test_a_vast_line_does_not_overflow():
    part = leading_part(Path.polyline(np.array([(0, 0), (1e300, 1e300)])), 0.5)
    assert part.points[-1] == pytest.approx([5e299, 5e299])


def test_interpolation_holds_its_ends_and_steps_where_marks_repeat():
    marks, values = np.array([0.0, 2, 2, 4]), np.array([0.0, 1, 5, 9])
    assert interpolated(np.array([-1.0, 1, 2, 3, 4, 7]), marks, values).tolist() == [0, 0.5, 5, 7, 9, 9]


def test_interpolation_rounds_the_product_before_it_adds():
    places = np.arange(1, 100) / 33
    found = interpolated(places, np.array([0.0, 3]), np.array([0.1, 0.8]))
    assert found.tolist() == [(0.8 - 0.1) / 3 * place + 0.1 for place in places.tolist()]
