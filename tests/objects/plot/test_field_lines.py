"""Field lines, against the quantities that are constant along them."""

import numpy as np
import pytest

from tests.objects.plot.lines import SCALE, VIEW, Drawing, farthest, with_middles

LAWS = f"{VIEW}\nmodel:\n  E(p): p/length(p)^3\n  B(p): '[-p.y, p.x]/length(p)^2'"
LEFT, RIGHT = np.array([-160, 0]), np.array([160, 0])


def field(vector, lines=12):
    return Drawing(f"type: field, vector: '{vector}', lines: {lines}", top=LAWS)


def ends_at(lines, *charges):
    """How many lines end on each charge. Any other end must be out of the picture."""
    ends = np.vstack([line[[0, -1]] for line in lines if (line[0] != line[-1]).any()] or [np.empty((0, 2))])
    on = np.array([np.hypot(*(ends - charge).T) < 0.01 for charge in charges]).reshape(
        len(charges), len(ends)
    )
    assert (on.any(axis=0) | (np.abs(ends) >= (640, 360)).any(axis=1)).all()
    return on.sum(axis=1).tolist()


@pytest.mark.parametrize(
    ("a", "b", "count", "ends"),
    [
        (1, -1, 12, [12, 12]),
        (1, -1, 9, [9, 9]),
        (-1, -1, 9, [9, 9]),
        (2, 1, 12, [12, 6]),
        (2, -1, 16, [16, 8]),
        (1, -3, 12, [4, 12]),
    ],
)
def test_lines_join_charges_in_numbers_that_follow_their_size(a, b, count, ends):
    lines = field(f"{a}*E([x + 2, y]) + {b}*E([x - 2, y])", count).lines()
    assert ends_at(lines, LEFT, RIGHT) == ends
    for line in lines:  # the flux through a cap about the axis is the same all along a line
        one, other = (with_middles([line[1:-1]]) - charge for charge in (LEFT, RIGHT))
        far = np.minimum(np.hypot(*one.T), np.hypot(*other.T)) > 20
        flux = a * one[far, 0] / np.hypot(*one[far].T) + b * other[far, 0] / np.hypot(*other[far].T)
        assert not far.any() or np.ptp(flux) < 0.01


def test_they_move_with_copies_at_atomic_scale():
    top = "view: {x: [-8e-10, 8e-10], y: [-4.5e-10, 4.5e-10]}"
    drawing = Drawing(
        "type: field, lines: 8, vector: 'sum(9e9 * q.charge * ([x, y] - q.at) / length([x, y] - q.at)^3)'",
        "type: circle, id: q, count: 2, radius: 1e-11, charge: 1.6e-19*(1 - 2*index), at: 'polar(1e-10, pi*index + t)'",
        top=top,
    )
    before = None
    for t in np.arange(8) / 200:
        lines, plus = drawing.lines(t), SCALE * np.array([np.cos(t), np.sin(t)])
        assert ends_at(lines, plus, -plus) == [8, 8]
        assert before is None or farthest(np.vstack(lines), before) < 5  # 0.005 rad, up to 730 px out
        before = lines


def test_a_growing_charge_gains_lines_one_by_one():
    drawing = field("(1 + t)*E([x, y])")
    counts = [sum(node.opacity for node in drawing.nodes(t)) for t in np.linspace(0, 1, 13)]
    assert counts[::2] == pytest.approx(range(6, 13))
    assert 6 < sum(node.opacity for node in drawing.nodes(0.4 / 6)) < 7


def test_a_charge_out_of_view_sends_its_lines_in():
    lines = field("E([x + 10, y])", 40).lines()
    assert len(lines) >= 10 and ends_at(lines) == []
    assert all(np.ptp(line[:, 1] / (line[:, 0] + 800)) < 1e-3 for line in lines)


def heads(drawing):
    """The middle and the direction of each."""
    corners = np.array(drawing.lines(name="head")) @ (1, 1j)
    back = (corners[:, 1] + corners[:, 3]) / 2
    return (corners[:, 0] + back) / 2, (corners[:, 0] - back) / np.abs(corners[:, 0] - back)


def test_a_wire_has_circles_with_equal_flux_between_them():
    drawing = field("B([x, y])")
    lines = drawing.lines()
    assert ends_at(lines) == [] and all(np.ptp(np.hypot(*line.T)) < 0.2 for line in lines)
    radii = np.unique([np.hypot(*line.T).max().round() for line in lines])
    assert len(radii) == 12 and radii[1:] / radii[:-1] == pytest.approx(radii[1] / radii[0], rel=0.02)
    places, ways = heads(drawing)
    assert ways == pytest.approx(1j * places / np.abs(places), abs=1e-3)


def test_a_uniform_field_has_even_straight_lines():
    drawing = field("[0, -3e4]", 8)
    assert sorted(line[0, 0] for line in drawing.lines()) == pytest.approx(np.arange(-560, 561, 160), abs=12)
    assert heads(drawing)[1] == pytest.approx([-1j] * 8)


def test_the_loops_of_a_point_dipole():
    lines = field("(3*y*[x, y]/(x^2 + y^2) - [0, 1]) / length([x, y])^3").lines()
    assert np.count_nonzero([np.hypot(*line[[0, -1]].T) < 0.05 for line in lines]) == 24
    for line in lines:  # r = L sin²θ
        x, y = line[np.hypot(*line.T) > 30].T
        reach = np.hypot(x, y) ** 3 / x**2
        assert np.ptp(reach) < 0.02 * reach[0]


def test_closed_orbits_of_a_field_with_no_stream_function():
    lines = field("[(x + 3)*(-y), (y + 2)*x] if x > -3 and y > -2 else [0, 0]", 6).lines()
    assert any((line[0] == line[-1]).all() for line in lines)
    for line in lines:  # Lotka and Volterra's invariant
        x, y = (line / SCALE + (3, 2)).T
        clear = (x > 0.2) & (y > 0.2)
        assert (
            not clear.any()
            or np.ptp(x[clear] - 3 * np.log(x[clear]) + y[clear] - 2 * np.log(y[clear])) < 0.05
        )


def test_lines_end_on_a_conductor():
    lines = field("E([x, y]) if x^2 + y^2 > 1 else [0, 0]").lines()
    assert [np.hypot(*line.T).min() for line in lines] == pytest.approx([SCALE] * 12, abs=0.1)


def test_a_charge_in_a_uniform_field():
    lines = field("E([x, y]) + [0.2, 0]").lines()
    assert ends_at(lines, np.zeros(2)) == [12] and len(lines) >= 24


def test_a_zooming_view_keeps_the_lines():
    top = "view: {x: [-8 + 7*t, 8 - 7*t], y: [-4.5 + 4*t, 4.5 - 4*t]}"
    drawing = Drawing("type: field, vector: '[x, y]/length([x, y])^3', lines: 10", top=top)
    assert [ends_at(drawing.lines(t), np.zeros(2)) for t in (0, 0.5, 1)] == [[10]] * 3


def test_a_field_between_plates():
    lines = field("[0, -1] if abs(x) < 3 and abs(y) < 1 else [0, 0]", 6).lines()
    ends = sorted(line[[0, -1]].ravel().tolist() for line in lines)
    assert np.array(ends) == pytest.approx(np.array([(x, 80, x, -80) for x in range(-200, 201, 80)]), abs=0.1)


def test_the_quick_stroke_covers_what_the_general_one_does():
    keys = "stroke: black, stroke_width: 6"
    for shape, level in (("x^2 + 3*y^2", 9), ("y - sin(x) if abs(x) < 4 else sqrt(-1 - x^2)", 0)):
        quick = Drawing(f"type: field, contours: '{shape}', levels: [{level}], {keys}").scene.frame()
        general = Drawing(f"type: curve, equation: '({shape}) == {level}', {keys}").scene.frame()
        assert np.abs(quick.astype(int) - general).max() < 40
