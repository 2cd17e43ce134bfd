"""Bodies that turn or grow while they meet the edges."""

import random

import numpy as np
import pytest

from tests.scenes import load

pytestmark = pytest.mark.slow

ROOM = "duration: 8\nview: {x: [0, 16], y: [0, 9]}\n"
BOX = "(abs(cos(b.rotation)) + abs(sin(b.rotation)))/2"


def assert_inside(scene, reach):
    data = scene.data("b.x", "b.y", reach, "b.hits", "b.speed", every=0.01)
    x, y, half = data["b.x"], data["b.y"], data[reach]
    assert min((x - half).min(), (y - half).min(), (16 - x - half).min(), (9 - y - half).min()) > -1e-9
    return data


def test_a_spinning_box_bounces_and_stays_inside():
    body = "{type: rect, id: b, at: [8, 5], size: 1, spin: 2, edges: bounce, restitution: 0.6}"
    data = assert_inside(load(f"{ROOM}forces: [{{type: gravity}}]\nobjects: [{body}]"), BOX)
    assert data["b.hits"][-1] >= 3
    assert data["b.y"][100:200].max() > 1.5 and data["b.y"][600:].max() < 0.8


def test_a_slow_box_that_spins_fast_keeps_its_speed():
    body = "{type: rect, id: b, at: [14, 5], velocity: [0.5, 0], size: 1, spin: 20rad, edges: bounce}"
    data = assert_inside(load(f"{ROOM}objects: [{body}]"), BOX)
    assert np.allclose(data["b.speed"], 0.5) and data["b.x"][-1] < 13.5


@pytest.mark.parametrize("more", ["", ", collide: true"])
@pytest.mark.parametrize("radius", ["0.2 + 0.4*t", "1 + 0.8*sin(5*t)"])
def test_a_ball_that_grows(radius, more):
    body = f"{{type: circle, id: b, at: [8, 5], velocity: [1, 0], radius: {radius}, edges: bounce, restitution: 0.5{more}}}"
    scene = load(f"{ROOM}forces: [{{type: gravity}}]\nobjects: [{body}]")
    data = scene.data("b.y - b.radius", every=0.01)["b.y - b.radius"]
    # Colliding bodies keep their size for a step, and are pushed out after it.
    assert -(0.1 if more else 1e-9) < data.min() < 0.01


def test_random_spinning_copies_stay_inside():
    rng = random.Random(2)
    for seed in range(4):
        scene = load(
            f"""{ROOM}forces: [{{type: gravity, acceleration: {rng.choice([0, 9.81])}}}]
objects:
  - {{type: rect, id: b, count: 6, at: [8, 5], size: 1, spin: "random(-12, 12)", edges: bounce,
     velocity: "polar(random(0, 9), random(0, tau))", restitution: "random(0, 1)"}}""",
            seed=seed,
            duration=4,
        )
        assert_inside(scene, BOX)
