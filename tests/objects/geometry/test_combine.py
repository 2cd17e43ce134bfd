import math

import numpy as np
import pytest

from animc.geometry.combination import combined
from animc.geometry.path import Path
from tests.compose.on_white import box, drawn
from tests.scenes import error

DISC = math.pi * 3600
LENS = 3600 * (2 * math.pi / 3 - math.sqrt(3) / 2)  # of two discs through each other's centres


@pytest.mark.parametrize("unit", [1e-15, 1e12])
@pytest.mark.parametrize(
    ("mode", "area"), [("union", 2 * DISC - LENS), ("intersection", LENS), ("difference", DISC - LENS)]
)
def test_areas(mode, area, unit):
    discs = "[{type: circle, count: 2, at: [(170 + 60*index*t)*u, 100*u], radius: 60*u}]"
    top = f"params: {{u: {unit}}}\nview: {{x: [0, 400*u], y: [0, 200*u]}}"
    cover = drawn(f"type: combine, mode: {mode}, fill: black, objects: {discs}", top=top, time=1)
    assert cover.sum() == pytest.approx(area, rel=0.002)


def test_random_boxes_against_counting_cells():
    random = np.random.default_rng(3)
    for _ in range(30):
        cells, shapes = np.zeros((3, 12, 12), bool), []
        for own, (x, y, width, height) in zip(cells, random.integers(1, 7, (3, 4)).tolist(), strict=True):
            own[x : x + width, y : y + height] = True
            shapes.append([Path.boxes((x, y, x + width, y + height))])
        wanted = {
            "union": cells.any(0),
            "intersection": cells.all(0),
            "difference": cells[0] & ~cells[1:].any(0),
        }
        for mode, covered in wanted.items():
            rings = [ring.T for ring, _ in combined(mode, shapes).contours()]
            area = sum((x * np.roll(y, -1) - y * np.roll(x, -1)).sum() / 2 for x, y in rings)
            assert area == pytest.approx(covered.sum(), abs=1e-3)
            assert bool(rings) == covered.any()


def test_shapes_that_share_a_slanted_edge_have_one_outline():
    parts = "[{type: rect, size: [80, 80], at: [-40, 0]}, {type: rect, size: [80, 51], at: [40, 3]}]"
    cover = drawn(f"type: combine, at: [200, 100], rotation: 0.3, stroke: black, objects: {parts}")
    assert cover[85:115, 185:215].max() == 0


def test_a_small_shape_beside_a_huge_one_and_its_box():
    parts = "[{type: circle, radius: 50}, {type: rect, size: 2e12, at: [1e12, 0]}]"
    shape = f"type: combine, id: s, mode: difference, at: [200, 100], objects: {parts}"
    assert drawn(f"{shape}, fill: black").sum() == pytest.approx(math.pi * 1250, rel=0.003)
    assert box(drawn(shape, "type: rect, around: s, gap: 0, fill: black")) == (150, 50, 200, 150)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("objects: [{type: text, id: a, text: x}]", '"a" is no shape'),
        ("objects: [{type: circle, fill: red}]", 'cannot have "fill"'),
        ("rigid: true, objects: [{type: circle}]", 'cannot have "rigid"'),
    ],
)
def test_mistakes(keys, words):
    assert words in str(error(f"objects: [{{type: combine, {keys}}}]"))
