from itertools import combinations

import numpy as np
import pytest

from animc.objects.plot.cross import Cross
from tests.compose.staged import Staged, overlap, words
from tests.objects.test_axes import assert_legible


def crossed(x, y, more=""):
    return Staged(f"duration: 1\naxes: {{style: cross}}\nview: {{x: {x}, y: {y}, stretch: true}}\n{more}")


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
    boxes = [shape.path.bounds() for shape in words(scene.items()) if len(shape.path.points) > 7]  # no arrows
    assert not any(overlap(*pair) for pair in combinations(boxes, 2))
    assert all(0 <= box[0] < box[2] <= 1280 and 0 <= box[1] < box[3] <= 720 for box in boxes)


def test_there_is_one_zero():
    scene = Staged(
        "duration: 1\naxes: {style: cross, x_step: 1, y_step: 1}\nview: {x: [-1, 1], y: [-1, 1], stretch: true}"
    )
    assert len(words(scene.items())) == 2 + 5 + 2  # arrows, numbers and names


def test_a_dot_on_the_rim_is_whole():
    scene = crossed([-2, 2], [-2, 2], "objects: [{type: circle, at: [-2, 2], radius: 10px, fill: red}]")
    red = (np.abs(scene.frame() - (255, 0, 0)).max(axis=2) < 128).sum()
    assert red == pytest.approx(np.pi * 100, rel=0.05)


def test_a_title_gets_room_above_the_plot():
    plain, titled = (
        Staged(f"duration: 1\nobjects: [{{type: plot, {keys} series: [{{y: t}}]}}]")
        for keys in ("", "title: Free fall,")
    )
    top = titled.viewport().window[1]
    assert top > plain.viewport().window[1] + 20
    assert sum(box[3] < top - 10 for box in assert_legible(titled)) == 1
