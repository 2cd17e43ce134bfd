import math

import numpy as np
import pytest

from tests.apparatus import FLOOR, G, apparatus, energy, over_time, text
from tests.scenes import error, read


def bob(name, at, more=""):
    return f"{{type: circle, id: {name}, at: {at}, radius: 0.1, mass: 1{more}}}"


def period(length, amplitude):
    """Of a pendulum, by the arithmetic-geometric mean."""
    a, b = 1.0, math.cos(amplitude / 2)
    for _ in range(10):
        a, b = (a + b) / 2, math.sqrt(a * b)
    return math.tau * math.sqrt(length / G) / a


@pytest.mark.parametrize("wheel", [0, 4])
def test_atwoods_machine(wheel):
    scene = apparatus(
        f"{{type: pulley, id: wheel, at: [0, 9], radius: 0.5{f', mass: {wheel}' * bool(wheel)}}}",
        "{type: rect, id: a, at: [-0.5, 4], size: 0.4, mass: 3}",
        "{type: rect, id: b, at: [0.5, 2], size: 0.4, mass: 2}",
        "{type: rope, id: rope, between: [a, b], over: wheel}",
    )
    acceleration = G / (5 + wheel / 2)
    assert read(scene, "b.vy", 2) == pytest.approx(2 * acceleration, 1e-9)
    assert read(scene, "rope.tension", 1) == pytest.approx(3 * (G - acceleration), 1e-9)
    assert read(scene, "wheel.rotation", 1) == pytest.approx(acceleration, 1e-9)


def test_a_load_stops_short_of_its_pulley():
    scene = apparatus(
        "{type: pulley, id: wheel, at: [0, 5], radius: 0.5}",
        "{type: rect, id: a, at: [-0.5, 3], size: 0.4, mass: 3}",
        "{type: rect, id: b, at: [0.5, 3], size: 0.4, mass: 1}",
        "{type: rope, id: rope, between: [a, b], over: wheel}",
    )
    assert read(scene, "b.at", 2) == pytest.approx([0.5, 4.3], 1e-5)
    assert read(scene, "rope.tension", 2) == pytest.approx(3 * G)


def test_a_hanging_mass_drags_a_block_over_a_table():
    scene = apparatus(
        "{type: ground, id: table, from: [-9, 0], to: [0, 0], friction: 0.25}",
        "{type: pulley, id: wheel, at: [0.3, 0], radius: 0.2}",
        "{type: rect, id: a, at: [-6, 1], size: [0.8, 0.4], mass: 4, rigid: true, rest_on: table}",
        "{type: rect, id: b, at: [0.5, -1], size: 0.3, mass: 2}",
        "{type: rope, between: [{body: a, at: [0.4, 0]}, b], over: wheel}",
    )
    assert read(scene, "a.vx", 2) == pytest.approx(2 * G * (2 - 1) / 6, 1e-9)


def test_a_swinging_atwood_machine_keeps_its_energy():
    scene = apparatus(
        "{type: pulley, id: left, at: [-2, 5], radius: 0.2, mass: 1}",
        "{type: pulley, id: right, at: [2, 5], radius: 0.3}",
        "{type: circle, id: a, at: [-2.2, 0], radius: 0.1, mass: 1.2}",
        bob("b", "[4, 2]"),
        "{type: rope, between: [a, b], over: [left, right]}",
        duration=3,
    )
    total = over_time(scene, energy("a", "b") + " + left.kinetic_energy", 3)
    assert total == pytest.approx(total[0], 1e-8)


@pytest.mark.parametrize("amplitude", [0.01, 1.0, 3.0])
@pytest.mark.parametrize("size", [1e-5, 1, 1e3])
def test_the_period_of_a_physical_pendulum(amplitude, size):
    whole = period((2**2 + 0.1**2) / 12 * size + size, amplitude)
    scene = apparatus(
        f"""{{type: rect, id: bar, size: [{0.1 * size}, {2 * size}], anchor: top, rotation: {amplitude}, rigid: true,
          events: [{{id: turns, when: self.spin < 0 and t > {0.75 * whole}}}]}}""",
        "{type: hinge, body: bar, at: [0, 0]}",
        top=f"simulate: {1.1 * whole}",
    )
    assert read(scene, "turns.t") == pytest.approx(whole, 1e-7)


@pytest.mark.slow
def test_a_double_pendulum_keeps_its_energy_and_its_lengths_for_a_minute():
    rods = "{type: rod, between: [[0, 0], a]}", "{type: rod, between: [a, b]}"
    scene = apparatus(bob("a", "[1, 0]"), bob("b", "[1, 1]"), *rods, duration=60)
    assert over_time(scene, energy("a", "b"), 60, 1001) == pytest.approx(G, 1e-6)
    for length in ("length(a.at)", "length(b.at - a.at)"):
        assert over_time(scene, length, 60, 1777) == pytest.approx(1, abs=1e-9)


def test_a_rope_goes_slack_and_taut_at_its_instants():
    events = ", velocity: [sqrt(3.5*9.81), 0], events: [{id: slack, when: rope.tension <= 0}, {id: taut, when: rope.tension > 0 and t > 0.7}]"
    scene = apparatus(bob("ball", "[0, -1]", events), "{type: rope, id: rope, between: [[0, 0], ball]}")
    slack, taut = read(scene, "slack.t"), read(scene, "taut.t")
    assert read(scene, "ball.y", slack) == pytest.approx(0.5, 1e-6)
    # From 30° above the level of the peg, it flies straight to the lowest point.
    assert taut - slack == pytest.approx(4 * math.sqrt(G / 2) * math.sqrt(0.75) / G, 1e-6)
    assert read(scene, "ball.at", taut) == pytest.approx([0, -1], abs=1e-5)
    assert read(scene, "ball.speed", taut + 1e-9) == pytest.approx(math.sqrt(G / 2) / 2, 1e-5)


def test_a_rod_pushes_where_a_rope_would_go_slack():
    scene = apparatus(
        bob("ball", "[0, 1]", ", velocity: [1, 0]"), "{type: rod, id: rod, between: [[0, 0], ball]}"
    )
    assert read(scene, "rod.tension") == pytest.approx(1 - G)


def test_a_sign_on_two_ropes_and_on_three():
    left = "{type: rope, id: left, between: [[-3, 4], sign]}"
    right = "{type: rope, id: right, between: [[4, 3], sign]}"
    scene = apparatus(bob("sign", "[0, 0]"), left, right)
    assert [read(scene, f"{name}.tension", 2) for name in ("left", "right")] == pytest.approx(
        [0.8 * G, 0.6 * G]
    )
    scene = apparatus(bob("sign", "[0, 0]"), "{type: rope, id: r, count: 3, between: [[index - 1, 2], sign]}")
    one, middle, other = read(scene, "r.tension", 2)
    assert one == pytest.approx(other)
    assert middle + 4 / math.sqrt(5) * one == pytest.approx(G)
    assert read(scene, "sign.at", 2) == [0, 0]


def test_a_pendulum_on_a_cart_keeps_the_momentum():
    cart = "{type: rect, id: cart, size: [1, 0.4], mass: 3, rigid: true, rest_on: floor}"
    scene = apparatus(FLOOR, cart, bob("ball", "[1, 0.2]"), "{type: rod, between: [cart, ball]}", duration=4)
    assert abs(over_time(scene, "cart.momentum.x + ball.momentum.x", 4)).max() < 1e-8
    assert over_time(scene, energy("cart", "ball"), 4) == pytest.approx(0.8 * G, 1e-8)


def test_a_motor_drives_a_crank_and_its_piston():
    scene = apparatus(
        "{type: rect, id: crank, at: [0.5, 0], size: [1, 0.1], rigid: true}",
        "{type: hinge, body: crank, at: [0, 0], motor: 1 + t}",
        "{type: line, id: bore, from: [0, 0], to: [9, 0]}",
        bob("piston", "[4, 0]", ", track: bore"),
        "{type: rod, between: [{body: crank, at: [0.5, 0]}, piston]}",
        duration=4,
    )
    angle = np.linspace(0, 4, 241) * (1 + np.linspace(0, 2, 241))
    assert over_time(scene, "piston.x", 4) == pytest.approx(
        np.cos(angle) + np.sqrt(9 - np.sin(angle) ** 2), 1e-7
    )


def test_a_chain_of_hinged_bars_keeps_its_energy():
    bars = (
        "{type: rect, id: bar, count: 5, at: [index + 0.5, 0], size: [1.1, 0.1], rigid: true, collide: false}"
    )
    pins = "{type: hinge, count: 4, at: [index + 1, 0], body: 'bar[index]', to: 'bar[index + 1]'}"
    scene = apparatus(bars, "{type: hinge, body: 'bar[0]', at: [0, 0]}", pins)
    assert abs(over_time(scene, energy("bar*"), 2)).max() < 1e-6


@pytest.mark.parametrize("start", [0.3, 1.5, 2.8])
def test_beads_on_a_cycloid_reach_the_bottom_together(start):
    wire = "{type: curve, id: wire, point: [u - sin(u), cos(u) - 1], range: [0, 2*pi]}"
    at = f"[{start - math.sin(start)!r}, {math.cos(start) - 1!r}]"
    scene = apparatus(wire, bob("bead", at, ", track: wire, events: [{id: down, when: self.x > pi}]"))
    assert read(scene, "down.t") == pytest.approx(math.pi / math.sqrt(G), 1e-7)


def test_friction_on_a_ring_slows_a_bead_exponentially():
    scene = apparatus(
        "{type: circle, id: ring, radius: 2}",
        bob("bead", "[2, 0]", ", track: ring, velocity: 8, friction: 0.1"),
        forces="",
    )
    assert read(scene, "bead.speed", 2) == pytest.approx(8 / (1 + 0.1 * 8 * 2 / 2), 1e-7)


def test_a_bead_takes_corners_without_loss_and_stops_at_the_end():
    wire = "{type: line, id: wire, points: [[0, 3], [1, 0], [2, 1], [3, 0], [5, 0]]}"
    scene = apparatus(wire, bob("bead", "[0, 3]", ", track: wire"), duration=3)
    assert over_time(scene, "bead.speed", 3).max() == pytest.approx(math.sqrt(6 * G), 1e-6)
    assert read(scene, "bead.at", 3) == pytest.approx([5, 0], abs=1e-6)


def test_a_bead_flies_out_along_a_turning_wire():
    wire = "{type: line, id: wire, from: [0, 0], to: [50, 0], rotation: 2*t}"
    scene = apparatus(wire, bob("bead", "[1, 0]", ", track: wire"), forces="", duration=1)
    assert read(scene, "length(bead.at)", 1) == pytest.approx(math.cosh(2), 1e-8)


@pytest.mark.parametrize(
    ("objects", "words", "line"),
    [
        ([bob("a", "[0, -2]"), "{type: rod, between: [[0, 0], a], length: 1}"], "its ends are 2 apart", 7),
        ([bob("a", "[0, -2]"), "{type: rope, between: [[0, 0], a], length: 1}"], "needs 2 to reach", 7),
        ([bob("a", "[0, 0]"), "{type: rod, between: [[0, 0], a]}"], "in the same place", 7),
        (
            [FLOOR, "{type: rect, id: a, size: 1, at: [0, 0.3], rigid: true}"],
            '"a" overlaps "floor" by 0.2',
            7,
        ),
        (["{type: rect, count: 2, size: 1, at: [index/2, 0], rigid: true}"], "overlaps another by 0.5", 6),
        (
            [bob("a", "[0, 0]"), "{type: rod, count: 2, between: [[2*index - 1, 0], a], length: 0.995}"],
            "contradicts",
            7,
        ),
        (
            [
                "{type: rect, id: a, size: [4, 1], rigid: true}",
                "{type: hinge, count: 2, body: a, motor: index}",
            ],
            "contradicts",
            7,
        ),
        (
            [bob("a", "[0, -1]"), "{type: rod, count: 2, between: [[(2*index - 1)*(1 + t), 0], a]}"],
            "cannot hold at t = 0.414",
            7,
        ),
    ],
)
def test_apparatus_that_cannot_be(objects, words, line):
    (found,) = error(text(*objects)).diagnostics
    assert words in found.message
    assert found.span.line == line
    assert found.hint


def test_a_rod_that_is_nearly_right_moves_its_end():
    scene = apparatus(bob("a", "[1.41, -1.41]"), "{type: rod, between: [[0, 0], a], length: 2}")
    assert read(scene, "length(a.at)") == pytest.approx(2, 1e-9)
