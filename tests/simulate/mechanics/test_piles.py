import math
import random

import numpy as np
import pytest

from animc.simulate.contacts.clusters import clusters
from animc.simulate.mechanics.exact import solver
from tests.apparatus import FLOOR, G, apparatus, energy, over_time
from tests.scenes import read


@pytest.fixture
def as_pile(monkeypatch):
    monkeypatch.setattr(solver, "MOST_COLLIDING", -1)


def test_a_wall_of_a_hundred_boxes_stands_for_a_minute_and_carries_its_weight():
    boxes = "{type: rect, id: box, count: 100, at: [index % 10*0.6, 0.25 + floor(index/10)/2], size: 0.5, rigid: true, friction: 0.5}"
    scene = apparatus(FLOOR, boxes, duration=60)
    assert np.array(read(scene, "box.at", 60)) == pytest.approx(np.array(read(scene, "box.at")), abs=5e-4)
    assert read(scene, "box.at", 60) == read(scene, "box.at", 2)
    assert read(scene, "box.normal.y", 60) == pytest.approx([G] * 100, 1e-2)


@pytest.mark.slow
def test_boxes_that_fall_into_a_pile_stay_in_their_container_and_gain_no_energy():
    boxes = """{type: rect, id: box, count: 80, at: [index % 8*0.7 - 2.45, 0.5 + floor(index/8)*0.7],
      rotation: "random(-0.2, 0.2)", size: 0.45, rigid: true, friction: 0.5}"""
    scene = apparatus("{type: ground, points: [[-3, 9], [-3, 0], [3, 0], [3, 9]]}", boxes, duration=2)
    total = over_time(scene, energy("box*"), 2)
    assert np.diff(total).max() < 1e-4 * total[0]
    assert over_time(scene, "min(box.y)", 2).min() > 0.223
    assert over_time(scene, "max(abs(box.x))", 2).max() < 2.777


def test_a_gas_in_a_round_vessel_keeps_nearly_all_of_its_energy():
    gas = """{type: circle, id: gas, count: 81, at: [index % 9/2 - 2, floor(index/9)/2 - 2],
      velocity: "polar(3, index)", radius: 0.1, collide: true}"""
    scene = apparatus("{type: circle, radius: 4, collide: true}", gas, forces="")
    assert 0.99 < read(scene, "sum(gas.kinetic_energy)", 2) / (81 * 4.5) <= 1 + 1e-9
    assert over_time(scene, "max(length(gas.at))", 2).max() < 3.901


def test_the_pile_solver_rolls_sticks_swings_and_bounces_nearly_right(as_pile):
    scene = apparatus(
        "{type: ground, id: ramp, from: [-8, 4], to: [8, -4], friction: 0.51}",
        "{type: circle, id: disc, at: [-6, 4], radius: 0.3, rigid: true, rest_on: ramp}",
        "{type: rect, id: box, at: [-7.5, 4], size: 0.3, rigid: true, rest_on: ramp}",
        "{type: circle, id: bob, at: [22, 0], radius: 0.1, rigid: true}",
        "{type: rod, id: rod, between: [[20, 0], bob]}",
        "{type: ground, from: [30, 0], to: [40, 0]}",
        "{type: circle, id: ball, at: [35, 1], radius: 0.1, rigid: true, restitution: 1}",
    )
    assert read(scene, "disc.speed", 2) == pytest.approx(2 * G / math.sqrt(5) / 1.5, 1e-4)
    assert read(scene, "box.at", 2) == pytest.approx(read(scene, "box.at"), abs=1e-5)
    assert read(scene, energy("bob"), 2) == pytest.approx(0, abs=1e-3 * G)
    assert over_time(scene, "rod.tension", 2).max() == pytest.approx(3 * G, 1e-3)
    assert read(scene, energy("ball"), 2) == pytest.approx(G, 1e-6)
    assert read(scene, "ball.hits", 2) == 2


def test_in_a_pile_a_heavy_box_does_not_crush_a_light_one_nor_a_bullet_pass_a_wall(as_pile):
    scene = apparatus(
        FLOOR,
        "{type: rect, id: light, size: [1, 0.2], mass: 0.1, rigid: true, rest_on: floor, friction: 0.5}",
        "{type: rect, id: heavy, at: [0, 2], size: 1, mass: 1000, rigid: true}",
        "{type: rect, id: bullet, at: [5, 1], size: [0.02, 0.008], velocity: [0, -1000], rigid: true}",
        duration=1,
    )
    assert read(scene, "[light.y, heavy.y]", 1) == pytest.approx([0.1, 0.7], abs=1e-3)
    assert read(scene, "bullet.y", 1) > 0


def tumbling(seed):
    draw = random.Random(seed)
    walls = [
        "{type: ground, points: [[-3, 30], [-3, 2], [0, 0], [1, 0.5], [3, 2], [3, 30]], friction: 0.4}",
        "{type: curve, y: x^2/3, range: [-9, 9], friction: 0.8}",
        "{type: circle, at: [0, 4], radius: 4, collide: true}",
    ]
    shapes = [
        "circle, radius: 0.4",
        "rect, size: [0.9, 0.3]",
        "rect, size: 0.7, corner: 0.1",
        "star, radius: 0.6",
        "group, objects: [{type: circle, radius: 0.2, at: [0.4, 0]}, {type: rect, size: [0.9, 0.15]}]",
    ]
    bodies = [
        f"{{type: {draw.choice(shapes)}, id: b{n}, at: [{draw.uniform(-1, 1)}, {1.8 + 1.3 * n}], rigid: true,"
        f" mass: {draw.choice([0.1, 1, 10])}, spin: {draw.uniform(-5, 5)}, restitution: {draw.choice([0, 0.5, 1])}}}"
        for n in range(3)
    ]
    link = f"{{type: {draw.choice(['rod', 'rope'])}, between: [b0, {{body: b1, at: [0.1, 0]}}]}}"
    return apparatus(walls[seed % 3], *bodies, link, duration=1.5)


@pytest.mark.parametrize(("most_colliding", "allowed"), [(64, 1e-6), (-1, 1e-3)])
@pytest.mark.parametrize("seed", range(6))
def test_tumbling_bodies_gain_no_energy_and_stay_inside(monkeypatch, most_colliding, allowed, seed):
    monkeypatch.setattr(solver, "MOST_COLLIDING", most_colliding)
    scene = tumbling(seed)
    total = over_time(scene, energy("b0", "b1", "b2"), 1.5, 181)
    assert (total - np.minimum.accumulate(total)).max() < allowed * total[0]
    assert read(scene, "min(b0.y, b1.y, b2.y)", 1.5) > 0


def test_clusters_are_what_a_search_finds():
    draw = np.random.default_rng(1)
    for _ in range(50):
        one, other = draw.integers(30, size=(2, 20))
        labels = list(range(30))
        for a, b in zip(one, other, strict=True):
            low, high = sorted((labels[a], labels[b]))
            labels = [low if label == high else label for label in labels]
        assert clusters(30, one, other).tolist() == labels


@pytest.mark.parametrize("rate", [1, 30, 2000])
def test_the_frequency_of_a_charge_in_a_magnetic_field(rate):
    charge = f"{{type: circle, id: ion, charge: {rate}, velocity: [1, 0]}}"
    scene = apparatus(charge, forces="{type: magnetic, field: 1}", duration=min(1, 100 / rate))
    t = min(1, 100 / rate)
    turned = [math.cos(rate * t), -math.sin(rate * t)]
    assert read(scene, "ion.velocity", t) == pytest.approx(turned, abs=1e-6 * rate * t)
