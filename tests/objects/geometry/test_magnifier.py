import math

import pytest

from tests.compose.on_white import centroid, drawn
from tests.scenes import error

DOT = "type: circle, id: dot, at: [50 + 20*t, 150], radius: 2, fill: black"
LENS = "type: magnifier, factor: 20, area: [200, 0, 200, 100]"


@pytest.mark.parametrize("of", ["dot", "[70, 150]"])
def test_it_is_sharp(of):
    cover = drawn(f"{LENS}, of: {of}, stroke: none", DOT, time=1)[:100, 200:]
    assert cover.sum() == pytest.approx(math.pi * 1600, rel=0.002)
    assert centroid(cover) == pytest.approx((100, 50), abs=0.01)
    assert ((cover > 0.02) & (cover < 0.98)).sum() < 8 * 40


def test_it_frames_the_place():
    cover = drawn("type: magnifier, of: [100, 150], factor: 2, area: [200, 0, 200, 100]")
    assert cover[150, [49, 50, 149, 150]] == pytest.approx(1) and cover[
        [124, 125, 174, 175], 100
    ] == pytest.approx(1)
    assert cover[130:170, 55:145].max() == 0


def test_in_a_panel():
    inside = f"{{{DOT}}}, {{type: magnifier, of: dot, factor: 10, area: [100, 0, 100, 100], stroke: none}}"
    cover = drawn(f"type: panel, area: right, objects: [{inside}]")[:100, 300:]
    assert cover.sum() == pytest.approx(math.pi * 400, rel=0.003)
    assert centroid(cover) == pytest.approx((50, 50), abs=0.01)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("of: [0, 0], factor: 1000", "from 1 to 100"),
        ("of: 3", "expected a point"),
        ("of: [0, 0], at: [1, 1]", '"at"'),
    ],
)
def test_mistakes(keys, words):
    assert words in str(error(f"objects: [{{type: magnifier, {keys}}}]"))


def test_a_colour_map_is_sampled_again():
    cover = drawn(
        'type: field, fill: "black if distance([x, y], [70, 150]) < 2 else white"',
        f"{LENS}, of: [70, 150], stroke: none",
    )
    assert cover[:100, 200:].sum() == pytest.approx(math.pi * 1600, rel=0.02)
    assert cover[50, 264:336].min() > 0.98 and cover[50, 343:].max() < 0.02


def test_a_point_on_logarithmic_axes():
    top = "view: {x: [1, 1e4], y: [1, 1e4]}\naxes: {x_scale: log, y_scale: log, grid: false}"
    lens = "type: magnifier, of: [10, 100], factor: 4, area: [300, 20, 80, 80], stroke: none"
    assert centroid(drawn("type: point, at: [10, 100]", lens, top=top)[20:100, 300:380]) == pytest.approx(
        (40, 40), abs=0.1
    )


def test_it_may_show_what_is_placed_beside_it():
    cover = drawn(
        "type: circle, id: dot, below: m, radius: 2, fill: black", f"{LENS}, id: m, of: dot, stroke: none"
    )
    assert cover[:100, 200:].sum() == pytest.approx(math.pi * 1600, rel=0.002)
