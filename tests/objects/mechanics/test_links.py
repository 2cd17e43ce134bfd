import math

import numpy as np
import pytest

from animc.objects.mechanics.rope import catenary
from tests.compose.on_white import box, drawn, ink, scene_of
from tests.scenes import read

Y_UP = "view: {x: [0, 400], y: [0, 200]}"
BALL = "type: circle, id: a, at: [300, 50], radius: 20, mass: 1"


def length_of(points):
    return np.hypot(*np.diff(points, axis=0).T).sum()


def test_a_catenary_is_a_cosh():
    points = catenary((-1.0, -math.cosh(1)), (2.0, -math.cosh(2)), math.sinh(1) + math.sinh(2), (0.0, 1.0))
    assert points[:, 1] == pytest.approx(-np.cosh(points[:, 0]), abs=1e-7)


@pytest.mark.parametrize("end", [(3, 0), (-2, 1), (0.01, -2), (0, 2), (0, 0)])
@pytest.mark.parametrize("slack", [1e-9, 1e-3, 1, 50])
@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_a_slack_rope_keeps_its_length_and_its_ends(end, slack, unit):
    length = math.hypot(*end) + slack
    points = catenary((0.0, 0.0), (end[0] * unit, end[1] * unit), length * unit, (0.0, 1.0)) / unit
    assert length_of(points) == pytest.approx(length, rel=2e-3)
    assert points[[0, -1]].ravel() == pytest.approx([0, 0, *end], abs=1e-9)


@pytest.mark.parametrize("view", ["", Y_UP])
@pytest.mark.parametrize("slack", [0, 0.1, 4])
def test_it_sags_down_the_screen_from_straight(slack, view):
    ball = "type: circle, id: a, at: [300, 100], radius: 1, mass: 1"
    column = drawn(ball, f"type: rope, between: [[100, 100], a], length: {200 + slack}", top=view)[:, 200]
    sag = (column * (np.arange(200) + 0.5)).sum() / column.sum() - 100
    assert sag == pytest.approx(math.sqrt(3 * 200 * slack / 8), rel=0.02, abs=0.02)  # of a shallow parabola


@pytest.mark.parametrize("kind", ["rod", "rope"])
@pytest.mark.parametrize("shape", ["circle, radius: 20", "rect, size: 40, corner: 6", "polygon, points: [[-20, -20], [20, 0], [-20, 20]]"])  # fmt: skip
def test_it_stops_at_the_outline_of_its_body(kind, shape):
    cover = drawn(
        f"type: {shape}, id: a, at: [300, 50], mass: 1, fill: white", f"type: {kind}, between: [[100, 50], a]"
    )
    assert box(cover)[2] == 280


def test_a_bare_point_and_a_place_on_a_body_get_pins():
    cover = drawn(
        f"{BALL}, fill: black, rigid: true", "type: rod, between: [[100, 50], {body: a, at: [-10, 0]}]"
    )
    assert [cover[50, x] for x in (95, 100, 200, 290)] == pytest.approx([1, 0, 1, 0], abs=0.01)


@pytest.mark.parametrize(("view", "top"), [("", 50), (Y_UP, 150)])
def test_a_rope_wraps_its_pulley(view, top):
    ends = (f"type: rect, id: {name}, at: [{x}, {200 - top}], size: 10, mass: 1, opacity: 0" for name, x in (("a", 170), ("b", 230)))  # fmt: skip
    wheel = f"type: pulley, id: p, at: [200, {top}], radius: 30, opacity: 0"
    scene = scene_of(wheel, *ends, "type: rope, id: r, between: [a, b], over: p, stroke_width: 2", top=view)
    assert box(ink(scene)) == (169, 19, 231, 145)
    assert ink(scene).sum() / 2 == pytest.approx(2 * 95 + 30 * math.pi, rel=0.005)
    assert read(scene, "[r.bbox.width, r.bbox.height]") == pytest.approx([60, 130], abs=0.05)


@pytest.mark.parametrize("joint", ["rod, between: [[100, 50], a]", "rope, between: [[100, 50], a], label: L", "hinge, body: a, at: [100, 50]"])  # fmt: skip
def test_a_joint_goes_with_its_body(joint):
    scene = scene_of(f"{BALL}, rigid: true, events: [{{when: t > 0.5, remove: true}}]", f"type: {joint}")
    assert ink(scene, 0.4)[:, :200].any()
    assert not ink(scene, 0.6).any()


def test_each_copy_holds_its_own_body():
    balls = (
        "type: circle, id: a, count: 6, at: [50 + 60*index, 150], radius: 5 + 3*index, mass: 1, fill: white"
    )
    cover = drawn(balls, "type: rope, count: 6, between: ['[50 + 60*index, 20]', 'a[index]']")
    assert [box(cover[:, 60 * n + 20 :][:, :60])[3] for n in range(6)] == [145 - 3 * n for n in range(6)]


def test_reveal_and_dash():
    rod = "type: rod, between: [[100, 50], a]"
    assert box(drawn(f"{BALL}, opacity: 0", f"{rod}, reveal: 0.5"))[2] == 190
    assert drawn(BALL, f"{rod}, dash: 10")[50, 120:260].mean() == pytest.approx(0.5, abs=0.02)


def test_a_rope_passes_behind_the_middle_shape_of_a_group():
    parts = "{type: circle, at: [0, 40], radius: 5}, {type: rect, size: 40}"
    cart = f"type: group, id: a, at: [300, 50], mass: 1, opacity: 0, objects: [{parts}]"
    assert box(drawn(cart, "type: rope, between: [[100, 50], a], stroke_width: 2"))[2] == 280
