"""What stands in for pyclipper's own arithmetic on ARM, tried on any machine."""

from random import Random

import numpy as np
import pytest

from animc.geometry import fma_correction, polygon_ops
from animc.geometry.rings import Rings
from tests.platforms import drawings

unfused = pytest.mark.skipif(polygon_ops.uses_fma(), reason="compares with pyclipper as built for x86-64")

# A contour, a corner of its union on x86-64, and that corner on ARM.
MIDWAY = [
    ([(7, 27), (24, 32), (11, 39), (28, 28)], [23, 32], [22, 32]),
    ([(12, 15), (26, 29), (33, 33), (35, 35)], [32, 32], [32, 33]),
    ([(4, 9), (25, 20), (14, 9), (39, 24)], [21, 16], [22, 17]),
]


@pytest.mark.parametrize(("contour", "plain", "fused"), MIDWAY)
def test_a_midway_crossing_goes_where_x86_puts_it(contour, plain, fused):
    union = polygon_ops.union([contour])
    right = union.points.tolist()
    assert plain in right and fused not in right
    union.points[(union.points == plain).all(axis=1)] = fused
    fma_correction.correct(union, Rings.of([contour]))
    assert union.points.tolist() == right


def test_a_stroke_with_a_midway_crossing():
    line = [(176128, 103424), (23040, 40960), (129024, 39936)]
    assert [38339, 43884] in polygon_ops.stroked([(line, False)], 3072, 6.144, False, False).points.tolist()


@pytest.mark.parametrize("slope", range(1, 12))
def test_a_line_that_doubles_back_is_round_where_it_turns(slope):
    turn = np.array([7000, 1000 * slope])
    line = [(0, 0), tuple(turn.tolist()), (0, 0)]
    points = polygon_ops.stroked([(line, False)], 2000, 4, False, False).points
    assert (points @ turn).max() / np.hypot(*turn) == pytest.approx(np.hypot(*turn) + 2000, abs=6)


@pytest.mark.slow
@unfused
@pytest.mark.parametrize("seed", range(4))
def test_the_own_offsets_are_pyclippers(seed, monkeypatch):
    monkeypatch.setattr(polygon_ops, "correct", lambda union, given: None)
    random = Random(seed)
    kinds = [drawings.corners, drawings.mirrored, drawings.doubling_back, drawings.wandering]
    for _ in range(100):
        scale = random.choice([0.02, 1, 1024, 1024])
        lines = [
            ([(round(x * scale), round(y * scale)) for x, y in kind(random)[:40]], random.random() < 0.3)
            for kind in random.choices(kinds, k=2)
        ]
        radius = random.choice([0, 0.3, 2, 512, 3072, random.uniform(1, 20_000), 5e8])
        pen = radius, max(min(20, radius / 500), radius / 1e5), random.random() < 0.5, random.random() < 0.5
        area, results = polygon_ops.union([points for points, _ in lines]), []
        for uses_fma in (False, True):
            with monkeypatch.context() as patch:
                patch.setattr(polygon_ops, "uses_fma", lambda answer=uses_fma: answer)
                results.append(
                    [polygon_ops.stroked(lines, *pen).contours(), polygon_ops.thickened(area, 7.3).contours()]
                )
        assert results[0] == results[1]
