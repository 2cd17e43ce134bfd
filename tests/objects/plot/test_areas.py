"""`fill_to`, against integrals."""

import numpy as np
import pytest

from tests.objects.plot.lines import SCALE, Drawing, area


@pytest.mark.parametrize(
    ("keys", "areas"),
    [
        ("y: x, fill_to: x^2, range: [0, 1]", [1 / 6]),
        ("y: sin(x), fill_to: cos(x), range: [0, 5*pi/4]", [2**0.5 - 1, 2 * 2**0.5]),
        ("y: sin(x), fill_to: cos(x), range: [5*pi/4, 0]", [2 * 2**0.5, 2**0.5 - 1]),
        ("y: sqrt(4 - x^2), fill_to: -sqrt(1 - x^2)", [np.pi / 2 + 3**0.5 + 2 * np.pi / 3]),
        ("y: floor(x), fill_to: -1, range: [0, 3]", [1, 2, 3]),
        ("y: x, fill_to: 0, range: [0, 4], reveal: 0.5", [2]),
        ("y: x, fill_to: 0, range: [-1, 2], rotation: 90°", [0.5, 2]),
        ("y: 2, fill_to: 2*t - 1, range: [0, 1]", [3]),
    ],
)
def test_the_area_is_the_integral_of_the_difference(keys, areas):
    found = [area(ring) / SCALE**2 for ring in Drawing(f"type: curve, {keys}").lines(name="fill")]
    assert [one for one in found if one > 1e-6] == pytest.approx(areas, rel=2e-3)


def test_it_follows_the_other_graph_and_is_a_shade_of_the_line():
    drawing = Drawing("type: curve, y: 2, fill_to: t, range: [0, 1], stroke: red")
    assert [area(drawing.lines(t, "fill")[0]) / SCALE**2 for t in (0, 1)] == pytest.approx([2, 1])
    assert drawing.nodes(name="fill")[0].fill == (255, 0, 0, 0.25)


def test_an_automatic_view_and_the_bbox_hold_both_graphs():
    drawing = Drawing(
        "type: curve, id: c, y: 1, fill_to: -30, range: [0, 1]",
        "type: line, to: [0, c.bbox.bottom]",
        top="view: auto",
    )
    (ring,), line = drawing.lines(name="fill"), drawing.lines()[-1]
    assert 300 < np.abs(ring[:, 1]).max() < 360
    assert line[-1, 1] == pytest.approx(ring[:, 1].min())


def test_a_label_inside_is_in_the_largest_part():
    box = Drawing("type: curve, y: x, fill_to: 0, range: [-1, 3], label: {text: A, side: inside}").label()
    assert (box[:2] + box[2:]) / 2 == pytest.approx((640 + 2 * SCALE, 360 - SCALE), abs=3)
