import math

import numpy as np
import pytest

from tests.apparatus import FLOOR, G, apparatus, energy, over_time
from tests.scenes import read

LEAVES = "events: [{id: off, when: length(self.normal) == 0 and t > 0.01}]"


def loop(height):
    """Its centre is at [0, 1]. The ramp is at 45°."""
    side = math.sqrt(0.5)
    way = f"M {-side - height} {1 - side + height} L {-side} {1 - side} A 1 1 0 0 1 1 1 A 1 1 0 0 1 -1 1 A 1 1 0 0 1 0 0 L 30 0"
    return f"{{type: path, id: loop, d: {way}, collide: true}}"


@pytest.mark.parametrize(("more", "cosine"), [("", 2 / 3), (", inertia: sphere, friction: 1e5", 10 / 17)])
def test_a_ball_leaves_a_dome(more, cosine):
    ball = (
        f"{{type: circle, id: ball, at: [0.002, 3], radius: 0.1, rigid: true, rest_on: dome, {LEAVES}{more}}}"
    )
    scene = apparatus("{type: circle, id: dome, radius: 2}", ball, duration=6)
    assert read(scene, "ball.y", read(scene, "off.t")) / 2.1 == pytest.approx(cosine, 1e-5)


def test_a_star_has_its_notches_without_an_inner_radius():
    star = "{type: star, id: star, tips: 4, radius: 2, rotation: 45°, collide: true}"
    ball = (
        "{type: circle, id: ball, at: [0, 3], radius: 0.01, rigid: true, velocity: [0, -1], restitution: 0}"
    )
    scene = apparatus(star, ball, forces="", duration=3)
    assert read(scene, "ball.y", 3) == pytest.approx(1.01, abs=0.002)


def test_a_dome_may_be_an_arc_or_a_curve():
    ball = f"{{type: circle, id: ball, at: [0.002, 3], radius: 0.1, rigid: true, rest_on: dome, {LEAVES}}}"
    for dome in ("type: arc, radius: 2, angle: [0, 180°]", "type: curve, y: sqrt(4 - x^2), range: [-2, 2]"):
        scene = apparatus(f"{{id: dome, {dome}}}", ball, duration=6)
        assert read(scene, "ball.y", read(scene, "off.t")) / 2.1 == pytest.approx(2 / 3, 1e-5)


@pytest.mark.parametrize(("radii", "gets_round"), [(2.5001, True), (2.4999, False), (4, True), (2.1, False)])
def test_a_loop_needs_a_start_at_two_and_a_half_radii(radii, gets_round):
    y = 0.05 + 0.95 * radii  # the ball's centre runs on a circle of 0.95
    x = 1 - math.sqrt(2) * 0.95 - y
    ball = f"{{type: circle, id: ball, at: [{x!r}, {y!r}], radius: 0.05, rigid: true, {LEAVES}}}"
    scene = apparatus(loop(5), ball, duration=3)
    assert (read(scene, "off.t") > 3) == gets_round
    if gets_round:
        assert read(scene, "ball.velocity", 3) == pytest.approx([math.sqrt(2 * G * (y - 0.05)), 0], abs=1e-6)


def test_a_cylinder_rolls_to_and_fro_in_a_pipe():
    ball = """{type: circle, id: ball, at: [0.001, -1], radius: 0.5, rigid: true, friction: 1, rest_on: pipe,
      events: [{id: back, when: self.vx > 0 and t > 0.1}]}"""
    scene = apparatus("{type: circle, id: pipe, radius: 2, stroke: black}", ball)
    assert read(scene, "back.t") == pytest.approx(math.pi * math.sqrt(1.5 * 1.5 / G), 1e-6)


def test_a_plank_rocks_on_a_log():
    plank = """{type: rect, id: plank, at: [0, 2], size: [3, 0.2], rigid: true, friction: 1, rest_on: log, spin: 0.001,
      events: [{id: back, when: self.spin < 0}]}"""
    quarter = math.pi / 2 * math.sqrt(((9 + 0.04) / 12 + 0.01) / (G * 0.9))
    for log in (
        "type: circle, radius: 1",
        "type: arc, radius: 1, angle: [0, 180°]",
        "type: curve, y: 1 - x^2/2",
    ):
        assert read(apparatus(f"{{id: log, {log}}}", plank), "back.t") == pytest.approx(quarter, 1e-5)


def test_a_box_slides_through_a_bowl_without_loss():
    box = "{type: rect, id: box, at: [-2, 4], size: [0.6, 0.3], rigid: true, rest_on: bowl}"
    scene = apparatus("{type: curve, id: bowl, y: x^2/2}", box, duration=5)
    total = over_time(scene, energy("box"), 5)
    assert total == pytest.approx(total[0], 1e-6)


def test_a_ball_bounces_to_rest_in_the_time_that_the_series_gives():
    ball = """{type: circle, id: ball, at: [0, 2.1], radius: 0.1, rigid: true, restitution: 0.7,
      events: [{id: rests, when: self.normal.y > 0}]}"""
    scene = apparatus(FLOOR, ball, duration=5)
    fall = math.sqrt(4 / G)
    assert read(scene, "ball.y", fall * 1.7) == pytest.approx(0.1 + 2 * 0.49, 1e-8)
    assert read(scene, "rests.t") == pytest.approx(fall * 1.7 / 0.3, 2e-3)
    assert read(scene, "ball.y", 5) == pytest.approx(0.1, abs=1e-7)


def test_a_ball_that_strikes_a_free_bar_keeps_momentum_and_energy():
    ball = (
        "{type: circle, id: ball, at: [-1, 0.8], radius: 0.1, velocity: [2, 0], rigid: true, restitution: 1}"
    )
    bar = "{type: rect, id: bar, size: [0.1, 2], mass: 3, rigid: true, restitution: 1}"
    scene = apparatus(ball, bar, forces="", duration=0.6)
    inertia = 3 * 4.01 / 12
    impulse = 2 * 2 / (1 + 1 / 3 + 0.64 / inertia)
    assert read(scene, "[ball.vx, bar.vx]", 0.6) == pytest.approx([2 - impulse, impulse / 3], 1e-9)
    assert read(scene, "bar.spin", 0.6) == pytest.approx(-0.8 * impulse / inertia, 1e-9)
    assert read(scene, "ball.hits", 0.6) == 1


@pytest.mark.parametrize("lifted", [1, 2, 3])
def test_newtons_cradle_sends_off_as_many_balls_as_arrive(lifted):
    angle = f"(0.5 if index < {lifted} else 0)"
    scene = apparatus(
        f"{{type: circle, id: ball, count: 5, at: '[index/2 - 2*sin{angle}, 2 - 2*cos{angle}]', radius: 0.25, rigid: true, restitution: 1}}",
        "{type: rope, count: 5, between: [[index/2, 2], 'ball[index]']}",
        duration=10,
    )
    assert [speed > 1e-6 for speed in read(scene, "ball.speed", 1)] == [n >= 5 - lifted for n in range(5)]
    total = over_time(scene, energy("ball*"), 10)
    assert total == pytest.approx(total[0], 1e-7)


def test_a_rocking_block_loses_what_housner_found_and_comes_to_rest():
    tilt = 0.1
    at = [-0.25 + 0.25 * math.cos(tilt) - math.sin(tilt), 0.25 * math.sin(tilt) + math.cos(tilt)]
    box = f"""{{type: rect, id: box, at: {at}, rotation: {tilt}, size: [0.5, 2], rigid: true, friction: 2,
      events: [{{id: lands, when: self.rotation < -1e-6}}]}}"""
    scene = apparatus(FLOOR, box, duration=15)
    t = read(scene, "lands.t")
    assert read(scene, "box.spin", t) / read(scene, "box.spin", t - 1e-5) == pytest.approx(1 - 1.5 / 17, 1e-4)
    assert read(scene, "box.spin", 15) == 0


@pytest.mark.parametrize("speed", [30, 1e3, 1e6])
@pytest.mark.parametrize(
    "shape", ["type: circle, radius: 0.004", "type: rect, size: [0.02, 0.008], spin: 300rad"]
)
@pytest.mark.parametrize(
    "wall", ["type: line, from: [1, -9], to: [1, 9]", "type: arc, radius: 1, angle: [-2, 2]"]
)
def test_a_bullet_does_not_pass_a_thin_wall(speed, shape, wall):
    bullet = f"{{{shape}, id: bullet, velocity: [{speed}, 0], rigid: true, restitution: 0.1, friction: 0.5}}"
    scene = apparatus(f"{{{wall}, collide: true}}", bullet, forces="", duration=0.1)
    assert read(scene, "bullet.hits", 0.1) >= 1
    assert over_time(scene, "bullet.x", 0.05).max() < 1


def stack(count, shift):
    return f"{{type: rect, id: box, count: {count}, at: [index*{shift}, 0], size: 0.5, rigid: true, rest_on: floor, friction: 0.6}}"


def test_a_stack_stands_for_a_minute():
    scene = apparatus(FLOOR, stack(10, 0.0499), duration=60)
    assert read(scene, "box.at", 60) == read(scene, "box.at")
    assert read(scene, "box.y") == pytest.approx(np.arange(10) / 2 + 0.25)


def test_and_topples_once_its_upper_nine_overhang():
    scene = apparatus(FLOOR, stack(10, 0.0501), duration=8)
    assert read(scene, "max(box.y)", 8) < 2
    assert np.diff(over_time(scene, energy("box*"), 8, 961)).max() < 1e-5


@pytest.mark.slow
def test_twenty_dominoes_fall():
    row = "{type: rect, id: tile, count: 20, at: [index*0.03, 0], size: [0.008, 0.048], mass: 0.008, rigid: true, rest_on: floor, friction: 0.4}"
    nudge = "{type: push, force: ['0.02*(t < 0.1)', 0], at: [0, 0.024], bodies: first}"
    first = "{type: rect, id: first, at: [-0.03, 0], size: [0.008, 0.048], mass: 0.008, rigid: true, rest_on: floor, friction: 0.4}"
    scene = apparatus(FLOOR, first, row, forces=f"{{type: gravity}}, {nudge}", duration=3)
    assert max(read(scene, "tile.rotation", 3)) < -1.2
    total = over_time(scene, energy("first", "tile*"), 3, 361)
    assert np.diff(total[13:]).max() < 1e-5 * total[0]


@pytest.mark.parametrize("bump", ["max(0, HILL)", "max(HILL, 0)", "-min(0, -(HILL))", "(0 < HILL)*(HILL)"])
def test_a_narrow_force_is_not_stepped_over(bump):
    """Its work is 75 * 4/3 * 0.01 = 1 J, of the ball's 2 J."""
    force = bump.replace("HILL", "1 - ((ball.x - 1.03)/0.01)^2")
    ball = "{type: circle, id: ball, radius: 0.1, velocity: [2, 0], rigid: true}"
    scene = apparatus(ball, forces=f"{{type: push, force: ['-75*{force}', 0]}}", duration=1)
    assert read(scene, "ball.vx", 1) == pytest.approx(math.sqrt(2), 1e-5)
