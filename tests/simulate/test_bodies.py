import math

import numpy as np
import pytest
from pytest import approx

from tests.scenes import load, read


def ball(keys, top="", count="", **options):
    return load(
        f"size: 640x400\nduration: 10\n{top}\nobjects: [{{type: circle, id: b, {count} {keys}}}]", **options
    )


# The same body on floats, as one of many on clocks of their own, and in the contact solver.
WAYS = pytest.mark.parametrize(("way", "b"), [("", "b"), ("count: 2,", "b[1]"), ("collide: true,", "b")])


@pytest.mark.slow
@WAYS
@pytest.mark.parametrize("dt", ["1/120", 0.7, 10])
def test_bouncing_is_the_folded_line_at_any_dt(way, b, dt):
    scene = ball("radius: 20, at: [40, 200], velocity: [180, 0], edges: bounce", count=way, dt=dt)
    assert scene.data(f"{b}.x", at=[1, 4, 10])[f"{b}.x"] == approx([220, 480, 600], abs=1e-6)
    assert read(scene, f"{b}.hits", 10) == 3


@pytest.mark.slow
@WAYS
def test_three_box_widths_a_step_do_not_tunnel(way, b):
    data = ball("radius: 20, at: [40, 200], velocity: [19001, 0], edges: bounce", count=way, dt=0.1).data(
        f"{b}.x"
    )
    folded = 620 - np.abs((20 + 19001 * data["t"]) % 1200 - 600)
    assert data[f"{b}.x"] == approx(folded, abs=1e-6)


@pytest.mark.slow
@WAYS
@pytest.mark.parametrize("vx", [-50, 0, 50])
def test_a_ball_that_starts_in_the_wall_is_soon_inside(way, b, vx):
    scene = ball(f"radius: 20, at: [5, 200], velocity: [{vx}, 0], edges: bounce", count=way)
    x = scene.data(f"{b}.x")[f"{b}.x"]
    assert x[15:].min() >= 20 - 1e-6
    assert x[-1] == approx(20 + abs(vx) * 10, abs=16)


@pytest.mark.slow
@WAYS
def test_half_restitution_settles(way, b):
    scene = ball(
        "radius: 20, at: [99, 20], acceleration: [0, 980], edges: bounce, restitution: 0.5", count=way
    )
    assert read(scene, f"[{b}.y, {b}.vy]", 5) == approx([380, 0], abs=1e-3)
    assert 4 < read(scene, f"{b}.hits", 5) == read(scene, f"{b}.hits", 10) < 15


@pytest.mark.slow
@WAYS
def test_a_hundred_elastic_bounces_keep_their_height(way, b):
    scene = ball("radius: 20, at: [99, 280], acceleration: [0, 80000], edges: bounce", count=way)
    apexes = scene.data(f"{b}.y", every=0.1)[f"{b}.y"]
    assert read(scene, f"{b}.hits", 10) == 100
    assert apexes == approx(280, abs=1e-3)


def test_sides_are_as_seen_on_screen_and_at_the_written_bounds():
    keys = "radius: 1, at: [5, 5], velocity: [1, -2], edges: {bottom: bounce, right: bounce}"
    assert read(ball(keys, "view: {x: [0, 10], y: [0, 10]}"), "b.at", 6) == approx([7, 9])
    assert read(ball(keys), "b.at", 6) == approx([11, -7])
    assert read(ball(keys + ", bounds: {x: [0, 7], y: [2, 10]}", "view: auto"), "b.at", 2) == approx([5, 5])


@pytest.mark.slow
def test_edges_act_on_the_outline():
    scene = load("""
        size: 100x100
        duration: 9
        objects:
          - {type: rect, id: a, size: [20, 10], anchor: top_left, velocity: [10, 0], edges: bounce}
          - {type: rect, id: b, size: 20, rotation: 45°, at: [50, 50], velocity: [10, 0], edges: bounce}
          - {type: ellipse, id: c, size: [10, 20], scale: 2, at: [50, 50], velocity: [0, 10], edges: bounce}
          - {type: group, id: d, at: [50, 50], velocity: [10, 0], edges: bounce, objects: [{type: circle, at: [20, 0], radius: 5}]}
    """)
    assert read(scene, "[a.x, b.x, c.y, d.x]", 9) == approx([70, 60 - 20 * 2**0.5, 20, 10])


def test_a_radius_in_px_meets_the_edge_of_a_view():
    scene = ball(
        "radius: 40px, at: [5, 5], velocity: [0, 1], edges: bounce", "view: {x: [0, 10], y: [0, 10]}"
    )
    assert read(scene, "b.y", 5) == approx(8)


def test_a_wrapped_object_leaves_wholly_before_it_returns():
    scene = ball("radius: 20, at: [600, 200], velocity: [100, 0], edges: wrap")
    assert scene.data("b.x", at=[0.59, 0.61, 7.5])["b.x"] == approx([659, -19, -10])


@pytest.mark.slow
def test_removal_at_the_edge_spares_what_is_coming_in():
    scene = ball(
        "radius: 20, at: [-100, 200], velocity: [100*(index + 1), 0], edges: remove", count="count: 2,"
    )
    assert scene.data("b.count", at=[0, 3.7, 3.9, 7.7])["b.count"].tolist() == [2, 2, 1, 0]


def test_the_oblique_throw_of_the_classroom():
    scene = ball(
        "velocity: {speed: 32, angle: 50°}, acceleration: [0, -9.81]", dt=0.1, integrator="symplectic_euler"
    )
    assert read(scene, "b.at", 2.5) == approx([51.423009, 29.401055], abs=1e-6)


def test_spin_turns_and_events_steer():
    scene = ball("rotation: 1, spin: 2, events: [{at: 1, set: {self.spin: -1, self.vy: 3, self.at.x: 7}}]")
    assert read(scene, "[b.rotation, b.x, b.y, b.speed]", 2) == approx([2, 7, 3, 3])


def test_gravity_and_drag_reach_the_terminal_speed():
    forces = "forces: [{type: gravity, acceleration: 10}, {type: drag, %s: 5}]"
    assert read(ball("mass: 2", forces % "linear"), "b.vy", 1) == approx(4 * (1 - math.exp(-2.5)))
    assert read(ball("mass: 2", forces % "quadratic"), "b.vy", 0.3) == approx(2 * math.tanh(1.5))
    assert read(ball("mass: 2", forces % "linear" + "\nview: auto"), "b.acceleration") == [0, -10]


def test_a_spring_between_two_bodies_has_the_reduced_mass():
    scene = load("""
        forces: [{type: spring, between: [a, b], stiffness: 6, length: 2}, {type: gravity, bodies: [c]}]
        objects: [{type: circle, id: a, mass: 1}, {type: circle, id: b, mass: 2, at: [3, 0]}, {type: circle, id: c, mass: 1}]
    """)
    assert read(scene, "[b.x - a.x, a.x + 2*b.x, a.y, c.y]", 1) == approx([2 + math.cos(3), 6, 0, 4.905])


@pytest.mark.slow
def test_springs_reach_one_copy_or_all():
    scene = load("""
        forces:
          - {type: spring, between: [bead[1], [0, 0]], stiffness: 3}
          - {type: spring, between: [bead, hub], stiffness: 1, damping: 2}
        objects:
          - {type: circle, id: bead, count: 2, at: [index + 1, 0], velocity: [1, 0]}
          - {type: circle, id: hub, mass: 10}
    """)
    assert read(scene, "bead.acceleration.x") == approx([-3, -10])
    assert read(scene, "hub.acceleration.x") == approx(0.7)


def test_a_charge_circles_a_fixed_one():
    scene = load("""
        forces: [{type: coulomb, strength: 2}]
        objects: [{type: circle, charge: 3}, {type: circle, id: b, charge: -3, mass: 2, at: [1, 0], velocity: [0, 3]}]
    """)
    assert read(scene, "b.at", 1) == approx([math.cos(3), math.sin(3)], abs=1e-6)


@pytest.mark.slow
def test_elastic_collisions_keep_energy_and_momentum():
    scene = load("""
        duration: 3
        objects:
          - type: circle
            id: gas
            count: 64
            radius: random(6, 12)
            mass: random(1, 5)
            at: 30*[index % 8, floor(index/8)]
            velocity: "[random(-20, 20), random(-20, 20)] + [105, 105] - self.at"
            collide: true
    """)
    for kept in ("sum(gas.mass*gas.speed^2)", "sum(gas.mass*gas.vx)", "sum(gas.mass*gas.vy)"):
        assert read(scene, kept, 3) == approx(read(scene, kept, 0), rel=1e-9)
    assert read(scene, "sum(gas.hits)", 3) > 200


@pytest.mark.slow
@pytest.mark.parametrize(("ratio", "count"), [(1, 3), (100, 31), (10_000, 314)])
def test_galperin_from_carts(ratio, count):
    scene = load(f"""
        duration: 12
        objects:
          - {{type: line, from: [0, -5], to: [0, 5], collide: true}}
          - {{type: rect, id: small, size: 1, at: [1.5, 0], mass: 1, collide: true}}
          - {{type: rect, size: 2, at: [4, 0], mass: {ratio}, velocity: [-1, 0], collide: true}}
    """)
    assert read(scene, "small.hits", 12) == count


def test_a_pair_uses_the_smaller_restitution_and_walls_may_be_turned():
    scene = load("""
        objects:
          - {type: circle, id: b, radius: 1, velocity: [1000, 0], collide: true, restitution: 0.9}
          - {type: rect, size: [0.01, 50], at: [10, 0], rotation: 45°, collide: true, restitution: 0.5}
    """)
    assert read(scene, "b.velocity", 1) == approx([250, -750])


@pytest.mark.slow
def test_a_pile_of_500_settles():
    scene = load("""
        size: 400x600
        duration: 4
        objects:
          - type: circle
            id: b
            count: 500
            radius: 7
            at: [20 + 18*(index % 20) + random(0, 3), 590 - 18*floor(index/20)]
            acceleration: [0, 900]
            restitution: 0.2
            edges: bounce
            collide: true
    """)
    assert read(scene, "mean(b.speed)", 4) < 1
    assert 290 < read(scene, "min(b.y)", 4) < 400
    assert read(scene, "max(b.y)", 4) <= 593 + 1e-6
