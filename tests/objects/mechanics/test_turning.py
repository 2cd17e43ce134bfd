"""Pulleys, hinges, and the marks and edges of rigid shapes."""

import numpy as np
import pytest

from animc.scenegraph.display_list import Instances
from tests.compose.on_white import box, centroid, drawn, ink, items, scene_of
from tests.scenes import error, read

Y_UP = "view: {x: [0, 400], y: [0, 200]}"
DISC = "type: circle, at: [200, 100], radius: 50, fill: black"


def test_a_pulley_turns_with_its_rope():
    ends = "type: rect, size: 4, mass: 1, opacity: 0"
    scene = scene_of(
        "type: pulley, id: p, at: [200, 50], radius: 40",
        f"{ends}, id: a, at: [160, 180], velocity: [0, -20*pi]",
        f"{ends}, id: b, at: [240, 100], velocity: [0, 20*pi]",
        "type: rope, between: [a, b], over: p, opacity: 0",
    )
    before, after = (ink(scene, time)[:100, 150:250] for time in (0, 1))
    assert after == pytest.approx(np.rot90(before, -1), abs=0.05)
    assert np.abs(after - before).max() > 0.5


@pytest.mark.parametrize(("view", "down"), [("", 1), (Y_UP, -1)])
@pytest.mark.parametrize(
    ("x", "y", "is_above"), [(0, 0, False), (60, 0, False), (0, 60, True), (0, -60, False)]
)
def test_the_support_of_a_hinge_is_below_unless_the_body_hangs(view, down, x, y, is_above):
    body = f"type: rect, id: a, at: [{200 + x}, {100 + down * y}], rigid: true, opacity: 0"
    _, middle = centroid(drawn(body, "type: hinge, body: a, at: [200, 100]", top=view))
    assert middle < 95 if is_above else middle > 105


def test_a_support_is_as_high_as_is_written():
    body, hinge = "type: rect, id: a, at: [2, 1], rigid: true, opacity: 0", "type: hinge, body: a, at: [2, 1]"
    scene = scene_of(body, f"{hinge}, id: h, height: 0.7", top="view: {x: [0, 4], y: [0, 2]}")
    assert read(scene, "h.bbox.bottom") == pytest.approx(0.3)
    assert "no support" in str(error("objects: [{type: hinge, body: a, to: b, height: 1}]"))


def test_a_hinge_between_bodies_is_a_pin_that_moves_with_them():
    body = "type: rect, at: [200, 100], rigid: true, velocity: [50, 0], opacity: 0"
    cover = drawn(f"{body}, id: a", f"{body}, id: b", "type: hinge, body: a, to: b, at: [200, 100]", time=1)
    assert centroid(cover) == pytest.approx((250, 100), abs=0.01)


def test_a_rigid_circle_shows_its_angle():
    scene = scene_of(f"{DISC}, rigid: true, spin: pi/2")
    for time, place in ((0, (234, 100)), (1, (200, 134))):
        assert centroid((drawn(DISC) - ink(scene, time)).clip(0.01) - 0.01) == pytest.approx(place, abs=0.1)


def test_the_mark_can_be_switched():
    assert (drawn(f"{DISC}, rigid: true, mark: false") == drawn(DISC)).all()
    assert (drawn(f"{DISC}, mark: true") == drawn(f"{DISC}, rigid: true")).all()


def test_a_hoop_is_hollow_and_its_label_shows():
    hoop = f"{DISC}, rigid: true, inertia: hoop"
    assert box(drawn(hoop)) == (150, 50, 250, 150)
    assert not drawn(hoop)[80:120, 180:220].any()
    assert drawn(f"{hoop}, label: {{text: m, side: inside}}")[80:120, 180:220].max() > 0.9


@pytest.mark.parametrize("count", [6, 200])
def test_marked_copies_are_instances_that_turn(count):
    scene = scene_of(f"type: circle, count: {count}, at: [20 + 40*index, 20], radius: 16, mark: true, rotation: pi*index, fill: black")  # fmt: skip
    ((copies,),) = items(scene, 0)
    assert isinstance(copies, Instances)
    assert [ink(scene)[20, x] for x in (9, 30, 49, 70)] == pytest.approx([1, 0, 0, 1], abs=0.05)


def test_rigid_boxes_that_touch_are_told_apart():
    boxes = "type: rect, count: 6, at: [50 + 40*index, 100], size: 40, fill: white"
    assert drawn(f"{boxes}, rigid: true")[100, 60:80].sum() == pytest.approx(2, abs=0.05)
    assert not drawn(f"{boxes}, rigid: true, stroke: none").any()
    assert not drawn(f"{boxes}, mass: 1").any()
