from itertools import combinations

import numpy as np
import pytest

from animc.objects.plot.cross import Cross
from tests.compose.staged import Staged, overlap, words
from tests.objects.test_axes import assert_legible


def crossed(x, y, more=""):
    return Staged(f"duration: 1\naxes: {{style: cross}}\nview: {{x: {x}, y: {y}, stretch: true}}\n{more}")


def inked(scene):
    """Its arrows and words, without the plates under the numbers."""
    return [shape for shape in words(scene.items()) if shape.fill[3] == 1]


def redness(scene, time=0.0):
    return np.abs(scene.frame(time) - (255, 0, 0)).max(axis=2) < 128


@pytest.mark.parametrize(
    ("x", "y", "meeting"),
    [
        ([-3, 5], [-2, 2], (0, 0)),
        ([0, 5], [0, 2], (0, 0)),
        ([3, -5], [2, -2], (0, 0)),
        ([1000, 1010], [-1, 1], (1000, 0)),
        ([-5, 5], [-9e-19, -2e-19], (0, -2e-19)),
        ([-10, -5], [3, 4], (-5, 3)),
    ],
)
def test_the_axes_meet_at_the_origin_or_nearest_to_it(x, y, meeting):
    scene = crossed(x, y)
    cross = Cross.of(scene.layout.view_fit(scene.layout.spaces[0]).axes, scene.viewport())
    assert (scene.in_view(cross.at) - meeting) / (x[1] - x[0], y[1] - y[0]) == pytest.approx([0, 0])
    boxes = [shape.path.bounds() for shape in inked(scene) if len(shape.path.points) > 7]  # no arrows
    assert not any(overlap(*pair) for pair in combinations(boxes, 2))
    assert all(0 <= box[0] < box[2] <= 1280 and 0 <= box[1] < box[3] <= 720 for box in boxes)


def test_there_is_one_zero():
    scene = Staged(
        "duration: 1\naxes: {style: cross, x_step: 1, y_step: 1}\nview: {x: [-1, 1], y: [-1, 1], stretch: true}"
    )
    assert len(inked(scene)) == 2 + 5 + 2  # arrows, numbers and names


DOT = "at: [2, 2], radius: 10px, fill: red"
LINE = "{type: line, from: [1, 1], to: [3, 1], stroke: blue}"  # it leaves the view


@pytest.mark.parametrize(
    ("style", "dot"),
    [
        ("cross", f"{{type: circle, {DOT}}}"),
        ("cross", f"{{type: group, objects: [{LINE}, {{type: circle, {DOT}}}]}}"),
        (
            "cross",
            f"{{type: group, count: 6, objects: [{LINE}, {{type: point, {DOT}, visible: index == 0}}]}}",
        ),
        (
            "",
            f"{{type: group, objects: [{{type: group, objects: [{LINE}, {{type: point, {DOT}}}]}}, {LINE}]}}",
        ),
        ("", "{type: point, count: 200, at: [2 + index/200, 2], radius: 10px, fill: red}"),
        ("cross", "{type: point, count: 200, at: [2 + index/200, 2], radius: 10px, fill: red}"),
        ("", f"{{type: point, {DOT}}}, {{type: point, at: [1 + 2*t, 1], fill: blue, trail: true}}"),
    ],
)
def test_a_dot_on_the_rim_is_whole_and_lines_end_there(style, dot):
    axes = f"{{style: {style}}}" if style else "true"
    view = "{x: [-2, 2], y: [-2, 2], stretch: true}"
    scene = Staged(f"duration: 1\nsize: 640x360\naxes: {axes}\nview: {view}\nobjects: [{dot}]")
    assert redness(scene, 1).sum() == pytest.approx(np.pi * 100, rel=0.05)
    blue = (scene.frame(1) @ (-1, 0, 1) > 100).any(axis=0).nonzero()[0]
    if "blue" in dot:
        assert blue.max() == pytest.approx(scene.viewport().window[2], abs=1.5)


@pytest.mark.parametrize(
    ("over", "shows"),
    [
        ("{type: curve, y: -0.14, stroke_width: 60, stroke: red}", True),
        ("{type: field, fill: 'red if y < 0 else none'}", True),
        ("{type: rect, size: 9, fill: red}", False),
    ],
)
def test_numbers_lie_over_lines_and_under_what_follows_them(over, shows):
    plain, scene = crossed([-2, 2], [-2, 2]), crossed([-2, 2], [-2, 2], f"objects: [{over}]")
    x, y = map(round, plain.viewport().affine.point(1, 0))
    around = np.s_[y + 8 : y + 40, x - 25 : x + 25]
    digits = plain.frame()[around].max(axis=2) < 60
    assert digits.sum() > 30
    assert (redness(scene)[around][digits] != shows).all()


def test_a_title_gets_room_above_the_plot():
    plain, titled = (
        Staged(f"duration: 1\nobjects: [{{type: plot, {keys} series: [{{y: t}}]}}]")
        for keys in ("", "title: Free fall,")
    )
    top = titled.viewport().window[1]
    assert top > plain.viewport().window[1] + 20
    assert sum(box[3] < top - 10 for box in assert_legible(titled)) == 1
