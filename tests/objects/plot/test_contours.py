"""Contours, and the choice of their levels."""

import numpy as np
import pytest

from animc import AnimcError
from animc.objects.plot.contours import round_levels
from tests.objects.plot.lines import SCALE, Drawing, with_middles


def radii(lines):
    """Of lines that must be circles about the middle, in the view's units."""
    found = [np.hypot(*with_middles([line]).T) for line in lines]
    assert all(np.ptp(one) < 0.25 for one in found)
    return np.array([one.max() for one in found]) / SCALE


def test_listed_levels_may_move():
    drawing = Drawing("type: field, contours: x^2 + y^2, levels: [9, 1 + 3*t, -1]")
    assert sorted(radii(drawing.lines(1))) == pytest.approx([2, 3], abs=1e-3)


def test_a_count_gives_round_levels_that_hold_for_the_run():
    drawing = Drawing("type: field, contours: '(1 + t) * length([x, y])', levels: 9")  # at most 18.2
    for t in (0, 0.5, 1):
        values = set(np.round(radii(drawing.lines(t)) * (1 + t), 2))
        assert values == set(range(2, int(9.1 * (1 + t)) + 1, 2))


@pytest.mark.parametrize("charge", [1, -1.44e-9, 3e20])
def test_a_pole_does_not_draw_all_levels_to_itself(charge):
    found = np.unique(radii(Drawing(f"type: field, contours: '{charge}/length([x, y])'").lines()).round(3))
    assert 7 <= len(found) <= 13 and found[0] > 0.5 and found[-1] > 3
    steps = np.diff(1 / found)
    assert steps == pytest.approx(steps[0], rel=0.05)


def test_a_narrow_hill_gets_levels_up_to_its_top():
    values = np.exp(-(radii(Drawing("type: field, contours: exp(-x^2 - y^2), levels: 9").lines()) ** 2))
    assert sorted(values) == pytest.approx(np.arange(1, 10) / 10, abs=1e-3)


def test_round_levels_are_about_as_many_as_asked_for():
    random = np.random.default_rng(2)
    for _ in range(200):
        low, high = np.sort(random.normal(size=2) * 10.0 ** random.integers(-30, 30)).tolist()
        count = int(random.integers(4, 60))
        levels = round_levels(low, high, count)
        assert 0.6 * count - 1 <= len(levels) <= 1.4 * count + 1
        assert low < levels[0] and levels[-1] < high
        assert f"{levels[1] - levels[0]:.3e}"[:5] in ("1.000", "2.000", "2.500", "5.000")


def test_a_loop_shrinks_to_nothing_without_blinking():
    drawing = Drawing("type: field, contours: 'length([x - t/3, y])^2 - (0.1*(1 - t))^2', levels: [0]")
    for t in np.linspace(0, 0.97, 20):
        (loop,) = drawing.lines(t)
        assert np.hypot(*(loop - (SCALE * t / 3, 0)).T) == pytest.approx(8 * (1 - t), abs=0.1)


def test_the_stroke_may_follow_the_value():
    drawing = Drawing("type: field, contours: x, levels: [-1, 1], stroke: red if x > 0 else blue, dash: 5")
    found = {node.pen.paint: (round(node.path.points[0, 0]), node.pen.dash) for node in drawing.nodes()}
    assert found == {(255, 0, 0, 1): (720, (5, 5)), (0, 0, 255, 1): (560, (5, 5))}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("contours: 10", "neither x nor y"),
        ("contours: x, levels: 0.5", "whole number"),
        ("contours: x, levels: 3 + t", "does not change"),
        ("contours: x, levels: 201", "limit is 200"),
        ("contours: x, levels: [[1, 2]]", "number"),
        ("fill: red, levels: 3", 'without "contours"'),
        ("contours: sin(1000*x*y), levels: 100", "too close together"),
        ("contours: x, lines: 3", 'without "vector"'),
        ("vector: [1, 0], lines: true", "takes a number"),
        ("vector: [1, 0], lines: 201", "from 1 to 200"),
        ("vector: [1, 0], lines: 5, spacing: 1", "cannot have both"),
        ("vector: [sin(9*x), sin(9*y)], lines: 5", "more than 200 charges"),
    ],
)
def test_mistakes_are_located(keys, message):
    with pytest.raises(AnimcError, match=message) as caught:
        Drawing(f"type: field, {keys}").lines()
    assert "scene.yaml:3:" in str(caught.value)


def test_levels_suit_a_field_in_a_group_that_moves():
    field = "{type: field, at: [2, 0], contours: x, levels: 7}"  # x runs from -6 to 2 in view
    drawing = Drawing(f"type: group, at: [t/1000, 0], scale: 2, objects: [{field}]")
    levels = sorted((line[0, 0] / SCALE - 4) / 2 for line in drawing.lines())
    assert levels == pytest.approx(range(-5, 2), abs=1e-3)
