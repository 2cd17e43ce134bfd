import math

import pytest

from tests.apparatus import FLOOR, G, apparatus, energy, over_time
from tests.scenes import read


def ramp(degrees, length=60, more=""):
    x, y = length * math.cos(math.radians(degrees)), -length * math.sin(math.radians(degrees))
    return f"{{type: ground, id: ramp, from: [{-x / 10!r}, {-y / 10!r}], to: [{x!r}, {y!r}]{more}}}"


def block(friction, more="", on="ramp"):
    return f"{{type: rect, id: box, size: [0.8, 0.3], mass: 2, rigid: true, rest_on: {on}, friction: {friction}{more}}}"


@pytest.mark.parametrize("degrees", [10, 30, 55])
def test_a_block_sticks_just_below_the_angle_of_friction_without_creep(degrees):
    scene = apparatus(ramp(degrees), block(math.tan(math.radians(degrees)) * (1 + 1e-6)), duration=60)
    assert read(scene, "box.at", 60) == read(scene, "box.at", 0)
    assert read(scene, "box.slipping", 60) == 0
    assert read(scene, "length(box.friction_force)", 30) == pytest.approx(
        2 * G * math.sin(math.radians(degrees))
    )


@pytest.mark.parametrize("degrees", [10, 30, 55])
def test_just_above_it_slides_with_kinetic_friction(degrees):
    angle = math.radians(degrees)
    static = math.tan(angle) * (1 - 1e-5)
    scene = apparatus(ramp(degrees), block(f"{{static: {static}, kinetic: 0.1}}"))
    assert read(scene, "box.speed", 2) == pytest.approx(
        2 * G * (math.sin(angle) - 0.1 * math.cos(angle)), 1e-9
    )
    assert read(scene, "length(box.normal)", 1) == pytest.approx(2 * G * math.cos(angle), 1e-9)
    assert read(scene, "box.slipping", 1) == 1


@pytest.mark.parametrize(
    ("kind", "share"), [("hoop", 1), ("disc", 1 / 2), ("sphere", 2 / 5), ("shell", 2 / 3)]
)
@pytest.mark.parametrize("size", [1e-6, 0.3, 1e4])
def test_round_bodies_roll(kind, share, size):
    ball = f"{{type: circle, id: ball, radius: {size}, mass: {size**3}, rigid: true, inertia: {kind}, rest_on: ramp}}"
    seconds = math.sqrt(size)
    scene = apparatus(ramp(25, 100 * size, ", friction: 0.5"), ball, top=f"simulate: {seconds!r}")
    speed = seconds * G * math.sin(math.radians(25)) / (1 + share)
    assert read(scene, "ball.speed", seconds) == pytest.approx(speed, 1e-9)
    assert read(scene, "ball.spin", seconds) == pytest.approx(-speed / size, 1e-9)


def test_a_sphere_slips_where_friction_is_below_two_sevenths_of_the_slope():
    ball = "{type: circle, id: ball, radius: 0.3, rigid: true, inertia: sphere, rest_on: ramp}"
    for share, slips in ((0.9999, 1), (1.0001, 0)):
        assert (
            read(apparatus(ramp(45, more=f", friction: {share * 2 / 7}"), ball), "ball.slipping", 1) == slips
        )


def test_a_bowling_ball_begins_to_roll_at_five_sevenths_of_its_speed():
    ball = """{type: circle, id: ball, radius: 0.1, rigid: true, inertia: sphere, rest_on: floor, friction: 0.2,
      velocity: [7, 0], events: [{id: rolls, when: not self.slipping}]}"""
    scene = apparatus(FLOOR, ball)
    assert read(scene, "rolls.t") == pytest.approx(2 / (0.2 * G), 1e-7)
    assert read(scene, "ball.vx", 2) == pytest.approx(5, 1e-8)


def test_a_block_thrown_up_a_ramp_stops_and_stays_or_comes_back():
    sin, cos = 0.5, math.sqrt(0.75)
    throw = ", velocity: {speed: 3, angle: 150°}"
    held = apparatus(ramp(30), block("{static: 0.6, kinetic: 0.2}", throw))
    way = 9 / (2 * G * (sin + 0.2 * cos))
    assert read(held, "box.y", 2) - read(held, "box.y") == pytest.approx(way * sin, 1e-8)
    back = apparatus(ramp(30), block(0.2, throw))
    rest = 2 - 3 / (G * (sin + 0.2 * cos))
    assert read(back, "box.speed", 2) == pytest.approx(rest * G * (sin - 0.2 * cos), 1e-7)


def test_a_growing_push_breaks_it_loose_at_the_limit_of_static_friction():
    box = block("{static: 0.5, kinetic: 0.3}", ", events: [{id: slips, when: self.slipping}]", "floor")
    scene = apparatus(FLOOR, box, forces="{type: gravity}, {type: push, force: [10*t, 0]}")
    start = 0.5 * 2 * G / 10
    assert read(scene, "slips.t") == pytest.approx(start, 1e-6)
    assert read(scene, "box.friction_force.x", 0.5) == pytest.approx(-5)
    assert read(scene, "box.vx", 2) == pytest.approx(2.5 * (4 - start**2) - 0.3 * G * (2 - start), 1e-6)


def test_forces_go_with_a_push_at_the_very_instant_that_it_switches():
    for push in ("3 if t >= 1 else 0", "3 if t > 1 else 0"):
        scene = apparatus(
            FLOOR, block(0.5, on="floor"), forces=f"{{type: gravity}}, {{type: push, force: [{push}, 0]}}"
        )
        assert abs(over_time(scene, "box.acceleration", 2)).max() < 1e-9


@pytest.mark.parametrize("ground", ["to: [8, 0], rotation: t/4", "to: [8*cos(t/4), 8*sin(t/4)]"])
def test_a_ramp_that_is_raised_lets_go_near_the_angle_of_friction(ground):
    box = block(0.5, ", at: [2, 1], events: [{id: slips, when: self.slipping and t > 0.1}]")
    scene = apparatus(f"{{type: ground, id: ramp, {ground}}}", box, duration=3)
    angle, (x, y) = read(scene, "slips.t") / 4, read(scene, "box.at", 0.1)
    along = x * math.cos(0.025) + y * math.sin(0.025)
    # The centripetal force takes its share, along the ramp and across it.
    assert G * math.sin(angle) - along / 16 == pytest.approx(0.5 * (G * math.cos(angle) - 0.15 / 16), 1e-5)


def test_an_oscillator_with_dry_friction_loses_the_same_amplitude_each_swing():
    spring = "{type: spring, between: [box, [0, 0.15]], stiffness: 50}"
    scene = apparatus(
        FLOOR, block(0.2, ", at: [1, 1]", "floor"), forces=f"{{type: gravity}}, {spring}", duration=6
    )
    loss = 2 * 0.2 * 2 * G / 50
    for swings in (1, 2, 5):
        assert read(scene, "box.x", swings * math.pi / 5) == pytest.approx(
            (-1) ** swings * (1 - swings * loss), 1e-7
        )
    assert read(scene, "box.x", 6) == pytest.approx(1 - 6 * loss, 1e-6)


def test_a_ladder_stands_until_both_ends_are_at_their_limits():
    def ladder(degrees):
        sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
        corners = (
            f"[[0, {4 * sin!r}], [{4 * cos!r}, 0], [{2 * cos + 1e-4 * sin!r}, {2 * sin + 1e-4 * cos!r}]]"
        )
        room = "{type: ground, points: [[0, 9], [0, 0], [20, 0]], friction: 0.4}"
        return apparatus(room, f"{{type: polygon, id: ladder, points: {corners}, rigid: true}}")

    least = math.degrees(math.atan((1 - 0.4**2) / (2 * 0.4)))
    assert read(ladder(least + 0.01), "ladder.speed", 2) == 0
    assert read(ladder(least - 0.01), "ladder.speed", 0.5) > 1e-4


def test_a_tall_block_tips_over_before_it_slides():
    tall = "{type: rect, id: box, size: [0.5, 1], rigid: true, rest_on: ramp, friction: 2}"
    limit = math.degrees(math.atan(0.5))
    assert read(apparatus(ramp(limit - 0.001), tall), "box.spin", 1) == 0
    assert read(apparatus(ramp(limit + 0.001), tall), "box.spin", 1) < -1e-4


def test_a_block_on_a_free_wedge_pushes_it_back():
    wedge = (
        "{type: polygon, id: wedge, points: [[0, 0], [4, 0], [0, 3]], mass: 5, rigid: true, rest_on: floor}"
    )
    scene = apparatus(FLOOR, wedge, block(0, ", at: [1, 5]", "wedge"), duration=0.5)
    assert read(scene, "wedge.acceleration.x", 0.4) == pytest.approx(
        -2 * G * 0.6 * 0.8 / (5 + 2 * 0.36), 1e-9
    )
    assert over_time(scene, energy("wedge", "box"), 0.5) == pytest.approx(
        read(scene, energy("wedge", "box")), 1e-9
    )


def test_a_block_slides_over_the_seams_of_a_floor_and_of_other_blocks():
    floor = "{type: ground, id: floor, points: [[-5, 0], [1, 0], [2, 0], [2.3, 0], [50, 0]]}"
    assert read(apparatus(floor, block(0, ", velocity: [3, 0]", "floor")), "box.vx", 2) == pytest.approx(
        3, 1e-9
    )
    row = "{type: rect, id: row, count: 8, at: [index, -0.5], size: 1, collide: true}"
    assert read(apparatus(row, block(0, ", velocity: [3, 0]", "row")), "box.vx", 2) == pytest.approx(3, 1e-9)


def test_a_belt_brings_a_parcel_up_to_its_speed():
    belt = "{type: ground, id: floor, at: [2*t, 0], from: [-50, 0], to: [50, 0]}"
    scene = apparatus(belt, block(0.25, on="floor"))
    assert read(scene, "box.vx", 0.5) == pytest.approx(0.125 * G, 1e-9)
    assert read(scene, "box.x", 2) == pytest.approx(4 - 4 / (0.5 * G), 1e-7)


def test_a_box_lifts_off_a_shaking_table_when_that_falls_faster_than_g():
    table = "{type: ground, id: floor, at: [0, 0.5*(1 - cos(4*t))*t], from: [-5, 0], to: [5, 0]}"
    scene = apparatus(
        table, block(0.5, ", events: [{id: off, when: self.normal.y <= 0}]", "floor"), duration=3
    )
    t = read(scene, "off.t")
    assert 4 * math.sin(4 * t) + 8 * t * math.cos(4 * t) == pytest.approx(-G, 1e-6)


def test_a_table_on_redundant_legs_shares_its_weight():
    legs = (
        "{type: rect, id: legs, count: 3, at: [2*index - 2, 0.5], size: [0.2, 1], rigid: true, friction: 0.5}"
    )
    top = "{type: rect, id: top, size: [5, 0.2], at: [0, 3], mass: 6, rigid: true, rest_on: legs, friction: 0.5}"
    scene = apparatus(FLOOR, legs, top, duration=10)
    assert read(scene, "top.at", 10) == pytest.approx([0, 1.1], abs=1e-12)
    assert read(scene, "top.normal", 10) == pytest.approx([0, 6 * G], abs=1e-7)


@pytest.mark.parametrize("ends", ["from: [3, 2], to: [6, 1]", "from: [5, 1.333], to: [2, 2.334]"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_rough_patch_on_a_smooth_ramp_takes_its_share_of_the_energy(ends, order):
    walls = ["{type: ground, id: ramp, from: [0, 3], to: [9, 0]}", f"{{type: ground, {ends}, friction: 0.1}}"]
    box = "{type: rect, id: box, at: [1, 4], size: 0.3, rest_on: ramp}"
    first, last = over_time(apparatus(*walls[::order], box, duration=2.3), energy("box"), 2.3, 2)
    assert first - last == pytest.approx(0.1 * G * 3, rel=1e-3)


@pytest.mark.parametrize(
    ("floor", "body", "used"),
    [(0.2, 0.6, 0.2), (0.6, 0.3, 0.3), (0.4, None, 0.4), (None, 0.1, 0.1), (None, None, 0)],
)
def test_a_pair_uses_the_friction_that_is_given_or_the_smaller(floor, body, used):
    below, above = ("" if one is None else f", friction: {one}" for one in (floor, body))
    box = f"{{type: rect, id: box, size: [1, 0.3], rigid: true, rest_on: floor, velocity: [5, 0]{above}}}"
    scene = apparatus(FLOOR.replace("}", below + "}"), box, duration=0.5)
    assert read(scene, "box.vx", 0.5) == pytest.approx(5 - 0.5 * used * G)


def test_normal_and_friction_are_summed_over_the_contacts():
    """A ball lies in the corner of a ramp and a wall."""
    corner = "{type: ground, points: [[-4, 3], [0, 0], [0, 5]], friction: 0.2}"
    ball = "{type: circle, id: ball, at: [-0.5, 1], radius: 0.5, mass: 3, rigid: true}"
    scene = apparatus(corner, ball, duration=0.5)
    assert read(scene, "ball.normal + ball.friction_force", 0.5) == pytest.approx([0, 3 * G], abs=1e-7)
