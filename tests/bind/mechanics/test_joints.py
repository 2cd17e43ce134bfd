"""Ropes, pulleys and hinges as they are written: alone, in copies, and with ends that move."""

import math

import pytest
from pytest import approx

from tests.apparatus import FLOOR, G, apparatus, text
from tests.scenes import error, load, read

WHEEL = "type: pulley, id: wheel, at: [0, 3], radius: 0.5"
HEAVY = "type: rect, id: a, at: [-0.5, 0], size: 0.4, mass: 3"
LIGHT = "type: rect, id: b, at: [0.5, -1], size: 0.4, mass: 2"
ROPE = "type: rope, id: rope, between: [a, b], over: wheel"
PLANK = "type: rect, id: plank, at: [1, 0], size: [2, 0.2], rigid: true"
BOB = "{type: circle, id: bob, at: [0, -2], radius: 0.1, mass: 2}"
VIEW = "view: {x: [-8, 8], y: [-4.5, 4.5]}"


def machine(wheel=WHEEL, heavy=HEAVY, light=LIGHT, rope=ROPE):
    return [f"{{{one}}}" for one in (wheel, heavy, light, rope)]


@pytest.mark.parametrize("ends", ["[a, b]", "[b, a]"])
def test_a_massless_pulley_turns_with_its_rope(ends):
    scene = apparatus(*machine(rope=ROPE.replace("[a, b]", ends)), duration=1)
    assert read(scene, "[b.vy, wheel.spin, wheel.rotation]", 1) == approx([G / 5, 2 * G / 5, G / 5])
    assert read(scene, "[rope.tension, rope.length]", 1) == approx([2.4 * G, 7 + math.pi / 2])


def test_a_pulley_may_be_a_hoop():
    scene = apparatus(*machine(f"{WHEEL}, mass: 2, inertia: hoop"), duration=1)
    assert read(scene, "[b.vy, wheel.kinetic_energy]", 1) == approx([G / 7, (G / 7) ** 2])


def test_a_rope_passes_over_two_pulleys():
    second = "{type: pulley, id: small, at: [2, 3], radius: 0.25}"
    parts = machine(light=LIGHT.replace("0.5", "2.25"), rope=ROPE.replace("wheel", "[wheel, small]"))
    scene = apparatus(*parts, second, duration=1)
    assert read(scene, "[b.vy, wheel.rotation, small.rotation]", 1) == approx([G / 5, G / 5, 2 * G / 5])


@pytest.mark.parametrize("ends", ["[a, [0.5, -t^2]]", "[[0.5, -t^2], a]"])
def test_a_hand_hauls_a_load(ends):
    scene = apparatus(*machine(rope=ROPE.replace("[a, b]", ends)), duration=1)
    assert read(scene, "[a.y, rope.tension, wheel.rotation]", 1) == approx([1, 3 * (G + 2), -2])


@pytest.mark.parametrize("part", range(1, 4))
def test_removing_any_part_lets_the_load_fall(part):
    parts = [HEAVY, WHEEL, LIGHT, ROPE]
    parts[part] += ", events: [{at: 0.5, remove: true}]"
    scene = apparatus(*(f"{{{one}}}" for one in parts), duration=1)
    assert read(scene, "[a.vy, rope.tension, wheel.rotation]", 1) == approx([-0.6 * G, 0, G / 20])


def test_a_rope_snaps_at_its_strength():
    rope = "{type: rope, between: [[0, 0], bob], events: [{when: self.tension > 25, id: snap, remove: true}]}"
    scene = apparatus(BOB, rope, forces="{type: gravity}, {type: push, force: [0, -10*t]}", duration=1)
    assert read(scene, "snap.t", 1) == approx((25 - 2 * G) / 10)


PARTS = ", ".join(machine(heavy=f"{HEAVY} + index"))
COPIED = {
    "groups": f"{VIEW}\nobjects: [{{type: group, count: 2, at: [3*index, 0], objects: [{PARTS}]}}]",
    "panels": f"objects: [{{type: panel, count: 2, area: [640*index, 0, 640, 720], {VIEW}, objects: [{PARTS}]}}]",
    "each": f"""{VIEW}
objects:
  - {{{WHEEL}, count: 2}}
  - {{{HEAVY} + index, count: 2}}
  - {{{LIGHT}, count: 2}}
  - {{type: rope, count: 2, between: ['a[1 - index]', 'b[1 - index]'], over: 'wheel[1 - index]'}}""",
}


@pytest.mark.parametrize("name", COPIED)
def test_each_copy_is_a_machine_of_its_own(name):
    scene = load(f"forces: [{{type: gravity}}]\n{COPIED[name]}")
    assert read(scene, "b.vy", 1) == approx([G / 5, G / 3])
    assert read(scene, "wheel.rotation", 1) == approx([G / 5, G / 3])


def test_a_defined_type_holds_a_machine():
    define = f"define: {{atwood: {{params: {{more: 0}}, objects: [{PARTS.replace('index', 'more')}]}}}}"
    scene = apparatus(
        "{type: atwood, id: p}", "{type: atwood, id: q, more: 1, at: [3, 0]}", top=define, duration=1
    )
    assert read(scene, "[p.rope.tension, q.b.vy]", 1) == approx([2.4 * G, G / 3])


def test_a_load_stops_under_its_pulley_in_an_automatic_view():
    assert read(apparatus(*machine(), top="view: auto", duration=3), "b.y", 3) == approx(2.3)


def test_emitted_groups_bring_their_own_rods():
    rod = "{type: rod, id: rod, between: [[0, 0], bob], length: 160px}"
    scene = apparatus(
        f"{{type: group, emit: {{rate: 2}}, at: [index, 0], objects: [{BOB}, {rod}]}}", duration=1
    )
    assert read(scene, "sum(rod.tension)", 0.7) == approx(4 * G)


def test_two_ropes_share_a_plank_by_the_law_of_the_lever():
    scene = apparatus(
        f"{{{PLANK}}}",
        "{type: rope, id: far, between: [[0, 3], {body: plank, at: [-80px, 0.1]}]}",
        "{type: rope, id: near, between: [{body: plank, at: [0.5, 0.1]}, [1.5, 3]]}",
    )
    assert read(scene, "[far.tension, near.tension]", 1) == approx([G / 3, 2 * G / 3])


@pytest.mark.parametrize(
    ("body", "hinge"),
    [
        (", spin: 2", "at: [0, 0]"),
        (", velocity: [0, 2]", "at: 'plank.at - [1, 0]'"),
        ("", "at: [0, 0], motor: 2"),
    ],
)
def test_a_hinged_body_starts_as_fast_as_is_written(body, hinge):
    scene = apparatus(
        f"{{{PLANK}{body}}}", f"{{type: hinge, id: pin, body: plank, {hinge}}}", forces="", duration=1
    )
    assert read(scene, "plank.at", 1) == approx([math.cos(2), math.sin(2)])
    assert read(scene, "pin.at", 1) == approx([0, 0], abs=1e-9)


def test_a_hinge_on_one_copy_leaves_the_start_of_the_others():
    planks = f"{{{PLANK}, count: 2, spin: 1, collide: false}}"
    scene = apparatus(planks, "{type: hinge, body: 'plank[1]', at: [0, 0]}", forces="", duration=1)
    assert read(scene, "plank.x", 1) == approx([1, math.cos(1)])


def test_a_hinge_is_by_default_where_its_body_is():
    scene = apparatus(f"{{{PLANK}}}", "{type: hinge, body: plank, motor: 90°*t}", duration=1)
    assert read(scene, "[plank.x, plank.y, plank.rotation]", 1) == approx([1, 0, math.pi / 4], abs=1e-8)


def test_a_motor_between_two_bodies_turns_both():
    other = "{type: rect, id: other, at: [-1, 0], size: [2, 0.2], rigid: true}"
    hinge = "{type: hinge, id: pin, body: plank, to: other, at: [0, 0], motor: 1}"
    scene = apparatus(f"{{{PLANK}}}", other, hinge, forces="", duration=1)
    assert read(scene, "[plank.spin, other.spin, pin.y]", 1) == approx([0.5, -0.5, -math.sin(0.5)])


@pytest.mark.parametrize(
    ("place", "model"),
    [
        ("[0, t^2]", ""),
        ("{from: [0, 0], to: [0, 0.64], duration: 0.8, ease: ease_in}", ""),
        ("[0, h]", "model: {h'': 2, h(0): 0}"),
        ("[0, h]", "model: {h': 2*t, h(0): 0}"),
    ],
)
def test_walls_and_anchors_that_accelerate_add_to_the_load(place, model):
    scene = apparatus(
        FLOOR.replace("}", f", at: {place}}}"),
        "{type: rect, id: box, size: 1, rest_on: floor}",
        BOB,
        f"{{type: rod, id: rod, between: [{place}, bob]}}",
        top=model,
        duration=1,
    )
    assert read(scene, "[box.normal.y, rod.tension]", 0.7) == approx([G + 2, 2 * (G + 2)])


def test_a_slack_rope_does_not_turn_its_pulley():
    table = "{type: ground, from: [-3, -1.2], to: [0, -1.2]}"
    scene = apparatus(table, *machine(heavy=f"{HEAVY}, rigid: true", rope=ROPE.replace("a, b", "b, a")))
    lands = math.sqrt(10 / G)
    assert read(scene, "wheel.spin", 1) == approx(G / 5 / 0.5)
    assert read(scene, "b.vy", lands + 0.1) > 0.5
    assert read(scene, "[wheel.spin, wheel.rotation]", lands + 0.1) == approx([0, 2], abs=1e-3)


@pytest.mark.parametrize("end", ["wheel", "{body: wheel, at: [-0.5, 0]}"])
def test_a_rope_cannot_be_wound_on_a_pulley(end):
    objects = machine(wheel=f"{WHEEL}, mass: 1", rope=f"type: rope, between: [a, {end}]")
    assert "nothing can be tied to a pulley" in str(error(text(*objects)))
