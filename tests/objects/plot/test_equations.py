"""Curves with an `equation`, against their exact shapes."""

import numpy as np
import pytest

from animc import AnimcError
from tests.objects.plot.lines import (
    SCALE,
    VIEW,
    Drawing,
    area,
    exact,
    farthest,
    length,
    mismatch,
    with_middles,
)

S, TURN = np.linspace(0, 1, 300), np.linspace(0, 2 * np.pi, 401)
WIDE, ANGLE = 20 * S - 10, np.linspace(-0.7, np.pi / 2 + 0.7, 500)
FOLIUM = 6 * np.sin(ANGLE) * np.cos(ANGLE) / (np.sin(ANGLE) ** 3 + np.cos(ANGLE) ** 3)


def polar(radius, angle=TURN):
    return exact(radius * np.cos(angle), radius * np.sin(angle))


SHAPES = {
    "x^2 + y^2 == 9": [polar(3)],
    "x^2 + y^2 == 0.02^2": [polar(0.02)],
    "x^3 + y^3 == 6*x*y": [polar(FOLIUM, ANGLE)],
    "x^2 == y^2": [exact(WIDE, WIDE), exact(WIDE, -WIDE)],
    "x*y == 0": [exact(WIDE, 0), exact(0, WIDE)],
    "y^2 == (x/20)^2": [exact(WIDE, WIDE / 20), exact(WIDE, -WIDE / 20)],
    "y^2 == 0.01^2": [exact(WIDE, 0.01), exact(WIDE, -0.01)],
    "(x - y)^2 == 0": [exact(WIDE, WIDE)],
    "y == tan(x)": [exact(np.arctan(WIDE) + n * np.pi, WIDE) for n in range(-3, 4)],
    "y == floor(x)": [exact(n + S[::23], n) for n in range(-6, 7)],
    "y == sqrt(x)": [exact(16 * S * S, 4 * S)],
    "y == ln(x)": [exact(np.exp(WIDE), WIDE)],
    "y == sqrt(9 - x^2)": [polar(3, TURN / 2)],
    "y == 1/x": [exact(side * 10 ** (WIDE / 9), side / 10 ** (WIDE / 9)) for side in (1, -1)],
    "abs(x) + abs(y) == 3": [exact([3, 0, -3, 0, 3], [0, 3, 0, -3, 0])],
    "y^2 == x^3": [exact((WIDE / 4) ** 2, (WIDE / 4) ** 3)],
    "(x^2 + y^2)^2 == 4*(x^3 - 3*x*y^2)": [polar(4 * np.cos(1.5 * TURN), TURN / 2)],
    "(x^2 + y^2)^3 == 64*x^2*y^2": [polar(4 * np.sin(2 * TURN))],
}
# Where branches meet tangentially, the line may stray by half its width.
SLACK = {"y^2 == x^3": 2, "(x^2 + y^2)^3 == 64*x^2*y^2": 2}


def moving(equation, more=""):
    return Drawing(f"type: curve, equation: '{equation}', at: [0.31*t, 0.17*t], rotation: 0.9*t{more}")


def moved(curves, t):
    cos, sin = np.cos(0.9 * t), np.sin(0.9 * t)
    return [one @ [[cos, sin], [-sin, cos]] + np.array([0.31, 0.17]) * t * SCALE for one in curves]


@pytest.mark.parametrize("equation", SHAPES)
def test_it_lies_on_the_exact_curve_wherever_it_is_on_the_grid(equation):
    drawing = moving(equation)
    for t in (0, *np.random.default_rng(1).random(2)):
        assert mismatch(drawing.lines(t), moved(SHAPES[equation], t)) < SLACK.get(equation, 0.3)


def test_crossing_lines_run_straight_through_each_other():
    drawing = moving("x*y == 0")
    for t in np.linspace(0, 1, 25):
        lines = drawing.lines(t)
        assert len(lines) == 2
        assert length(lines) == pytest.approx(length([line[[0, -1]] for line in lines]), abs=0.05)


def test_branches_that_nearly_cross_stay_apart():
    lines = Drawing("type: curve, equation: x*y == 0.0004").lines()
    assert len(lines) == 2
    assert all(np.ptp(np.sign(line)) == 0 for line in lines)


@pytest.mark.parametrize("size", [1e-15, 1.5e11])
def test_si_scales(size):
    top = f"view: {{x: [{-8 * size}, {8 * size}], y: [{-4.5 * size}, {4.5 * size}]}}"
    drawing = Drawing(f"type: curve, equation: x^3 + y^3 == {6 * size}*x*y", top=top)
    assert mismatch(drawing.lines(), SHAPES["x^3 + y^3 == 6*x*y"]) < 0.3


def test_steep_branches_beside_their_poles():
    drawing = Drawing(
        "type: curve, equation: y == tan(x)", top="view: {x: [-8, 8], y: [-450, 450], stretch: true}"
    )
    y = np.sinh(WIDE * 0.7)
    assert mismatch(drawing.lines(), [exact(np.arctan(y) + n * np.pi, y / 100) for n in range(-3, 4)]) < 0.5


def test_px_space_and_a_range():
    drawing = Drawing(
        "type: curve, equation: 'length([x - 640, y - 360]) == 240', range: [640, 1000]", top=""
    )
    assert mismatch(drawing.lines(), [polar(3, TURN / 2 - np.pi / 2)]) < 0.3


@pytest.mark.parametrize("equation", ["x^2 + 2*y^2 == 9", "x^3 + y^3 == 6*x*y", "y == sin(x)"])
def test_dashes_and_the_label_move_smoothly(equation):
    drawing = Drawing(f"type: curve, equation: '{equation}', at: [0.5*t, 0.3*t], dash: 10, label: f")
    times = np.linspace(0, 0.5, 11)  # it moves 2.3 px from each to the next
    starts = np.array([drawing.lines(t)[0][:2] for t in times])
    ways = np.diff(starts, axis=1)[:, 0] @ (1, 1j)
    assert np.abs(np.diff(starts[:, 0], axis=0)).max() < 4
    assert np.abs(np.angle(ways[1:] / ways[:-1])).max() < 0.3
    boxes = np.array([drawing.label(t) for t in times])
    assert np.abs(np.diff(boxes, axis=0)).max() < 5
    assert (boxes >= 0).all() and (boxes[:, 2:] <= (1280, 720)).all()


@pytest.mark.parametrize(
    "equation",
    [
        "x^2 - y^2 == 0.5 - t",  # the branches change partners
        "(x^2 + y^2)^2 - 18*(x^2 - y^2) == 20*(t - 0.5)",  # two loops join
        "x^2 + y^2 == (4.25 + t/2)^2",  # the edge of the view cuts a loop
    ],
)
def test_dashes_and_the_label_hold_still_as_lines_split_and_join(equation):
    curve = Drawing(f"type: curve, equation: '{equation}', dash: 10, label: f")
    contour = Drawing(f"type: field, contours: '{equation.replace('==', '- (')})', levels: [0], dash: 10")
    times = 0.485, 0.515
    assert np.abs(curve.label(times[0]) - curve.label(times[1])).max() < 3
    for drawing in (curve, contour):
        before, after = (drawing.lines(t) for t in times)
        points = with_middles(before)
        assert farthest(points[np.hypot(*points.T) > 100], after) < 4  # shifted dashes would give 5


def test_the_dashes_of_a_changing_line_have_their_length():
    dashes = Drawing("type: curve, equation: x^2 + y^2 == (3 + t)^2, dash: [12, 6]").lines()
    assert 12 <= np.median([length([dash]) for dash in dashes]) < 13
    assert length(dashes) == pytest.approx(2 * np.pi * 240 * 12 / 18, rel=0.03)
    assert np.hypot(*np.vstack(dashes).T) == pytest.approx(240, abs=0.3)


def test_reveal_draws_each_branch_from_the_left():
    whole, half = (Drawing(f"type: curve, equation: y == tan(x), reveal: {n}").lines() for n in (1, 0.5))
    assert [length([one]) / 2 for one in whole] == pytest.approx([length([one]) for one in half])
    assert all(one[0, 0] < one[-1, 0] for one in half)


def test_copies_and_bbox():
    drawing = Drawing(
        "type: curve, id: c, count: 3, equation: x^2 + y^2 == (index + 1)^2",
        "type: line, to: '[c[1].bbox.right, c[1].bbox.top]'",
    )
    *circles, line = drawing.lines()
    assert mismatch(circles, [polar(1), polar(2), polar(3)]) < 0.2
    assert line[-1] == pytest.approx((160, 160), abs=0.2)


def test_a_step_changes_one_equation_into_another():
    steps = "steps: [{change: {c.equation: x^2 + y^2 == 9}}]"
    drawing = Drawing("type: curve, id: c, equation: x^2 + y^2 == 1", top=f"{VIEW}\n{steps}")
    assert mismatch(drawing.lines(drawing.scene.duration), [polar(3)]) < 0.2


@pytest.mark.parametrize(
    ("keys", "top", "message"),
    [
        ("equation: x^2 + y^2", VIEW, "two sides"),
        ("equation: x^2 + y^2", VIEW, '"=="'),
        ("equation: x^2 + y^2 < 4", VIEW, "no other comparison"),
        ("equation: t == 1", VIEW, "neither x nor y"),
        ("equation: x == y, y: x", VIEW, "cannot have both"),
        ("equation: x == y, fill: red", VIEW, "no inside"),
        ("equation: x == y, fill_to: 0", VIEW, "graph of a function"),
        ("equation: x == y", "view: auto", "automatic view"),
        ("equation: x == y, collide: true", VIEW, "wall"),
        ("equation: x == y, friction: 0.2", VIEW, "wall"),
    ],
)
def test_mistakes_are_located(keys, top, message):
    with pytest.raises(AnimcError, match=message) as caught:
        Drawing(f"type: curve, {keys}", "type: circle, radius: 0.2, at: [0, 2], rigid: true", top=top).lines()
    assert "scene.yaml:3:" in str(caught.value)


def test_it_is_no_track():
    with pytest.raises(AnimcError, match='"equation" cannot be a wall, a track'):
        Drawing("type: curve, id: c, equation: x == y", "type: circle, radius: 0.2, track: c").lines()


def test_on_log_axes_a_power_law_is_straight_and_the_area_follows():
    top = "view: {x: [1, 1e4], y: [1, 1e4]}\naxes: {x_scale: log, y_scale: log}"
    graph, *others = Drawing(
        "type: curve, y: 1000/x, range: [10, 100], fill_to: 10",
        "type: curve, equation: x*y == 1000, range: [10, 100]",
        "type: field, contours: x*y, levels: [1000]",
        top=top,
    ).lines()
    assert mismatch(others[:1], [graph]) < 0.1
    assert farthest(graph, others[1:]) < 0.1
    (ring,) = Drawing("type: curve, y: 1000/x, range: [10, 100], fill_to: 10", top=top).lines(name="fill")[:1]
    assert area(ring) == pytest.approx(np.ptp(graph, axis=0).prod() / 2, rel=1e-3)
    with pytest.raises(AnimcError, match="logarithmic"):
        Drawing("type: field, vector: [1, 1], lines: 4", top=top)
