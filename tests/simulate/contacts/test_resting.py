"""Resting, sliding, piling up and starting in an overlap."""

import numpy as np
import pytest

from tests.simulate.contacts.free_flight import (
    FLOOR,
    INF,
    World,
    exact,
    headings,
    lattice,
    outline,
    symplectic,
)

steppers = pytest.mark.parametrize("stepper", [exact, symplectic])


@pytest.mark.slow
@steppers
@pytest.mark.parametrize("h", [0.001, 1 / 120, 0.1])
@pytest.mark.parametrize("unit", [0.01, 10])
def test_a_ball_comes_to_rest_and_leaves_when_pulled(unit, h, stepper):
    world = World(
        [0, 51 * unit], size=unit, restitution=0.5, limits=FLOOR, gravity=(0, -100 * unit), stepper=stepper
    )
    hits = world.run(3.2, h).hits[0]  # the bounces add up to 3 s
    assert 3 <= hits <= 12
    world.run(0.3, h).step(1e-12).step(1e-7).step(h)
    assert world.hits[0] == hits
    assert world.position[0, 1] == pytest.approx(unit, rel=1e-9)
    assert world.speed[0] < 1e-9 * unit
    world.gravity = np.array([0, 2.0 * unit])
    assert world.run(0.5, h).velocity[0, 1] == pytest.approx(unit)


@pytest.mark.slow
@steppers
@pytest.mark.parametrize("restitution", [0, 1])
@pytest.mark.parametrize("segments", [1, 40])
@pytest.mark.parametrize("degrees", [10, 30, 70])
def test_a_disc_slides_down_a_slope(degrees, segments, restitution, stepper):
    sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    down, up = np.array([cosine, -sine]), np.array([sine, cosine])
    points = np.linspace(-1, 9, segments + 1)[:, None] * down
    walls = np.stack([points[:-1], points[1:]], axis=1)
    world = World(
        0.2 * up, size=0.2, restitution=restitution, walls=walls, gravity=(0, -9.81), stepper=stepper
    ).run(1)
    assert world.velocity[0] == pytest.approx(9.81 * sine * down, rel=1e-9)
    assert world.position[0] @ up == pytest.approx(0.2, rel=1e-9)
    assert world.hits[0] == 0


@pytest.mark.slow
@steppers
def test_a_disc_leaves_a_peg_where_the_normal_force_ends(stepper):
    angle = 0.05
    world = World(
        [np.sin(angle), np.cos(angle)],
        restitution=0,
        walls=[((0, 0), (0, 0))],
        gravity=(0, -9.81),
        stepper=stepper,
    )
    height = 2 / 3 * np.cos(angle)
    assert world.run(2).velocity[0, 0] == pytest.approx(np.sqrt(9.81 * height) * height, rel=0.03)
    assert world.hits[0] == 0


@pytest.mark.slow
@steppers
def test_a_disc_rests_in_a_wedge(stepper):
    walls = [((0, 0), (-3, 9)), ((0, 0), (3, 9))]
    world = World([0.3, 7], restitution=0.5, walls=walls, gravity=(0, -30), stepper=stepper).run(2)
    hits = world.hits[0]
    assert world.run(0.2).position[0] == pytest.approx((0, np.sqrt(10)), abs=1e-3)
    assert world.speed[0] < 1e-3
    assert world.hits[0] == hits


@pytest.mark.slow
@steppers
@pytest.mark.parametrize("restitution", [0.3, 1])
def test_a_stack_of_carts_stands_still(restitution, stepper):
    at = [[0.1 * k, 0.5 + k] for k in range(4)]
    world = World(
        at, size=0.5, cart=True, restitution=restitution, limits=FLOOR, gravity=(0, -9.81), stepper=stepper
    )
    assert world.run(0.5).position == pytest.approx(np.array(at), abs=1e-3)
    assert world.speed.max() < 1e-3
    assert not world.hits.any()


def test_inelastic_collapse_ends_in_a_common_velocity():
    velocity = np.zeros((8, 2))
    velocity[0, 0] = 8
    world = World([[2.001 * k, 0] for k in range(8)], velocity, restitution=0).run(0.2)
    assert world.momentum == pytest.approx((8, 0))
    assert world.velocity[:, 0] == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("width", [2, 1.5])
def test_a_ball_that_fills_its_box_slides_along_it(width):
    world = World([width / 2, 0], (5, 1), limits=(0, width, -INF, INF)).run(0.5)
    assert world.position[0] == pytest.approx((width / 2, 0.5), abs=1e-6)
    assert world.velocity[0] == pytest.approx((0, 1), abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("count", "columns", "unit", "gravity", "h", "stepper"),
    [
        (500, 22, 10, 1000, 1 / 120, symplectic),
        (80, 8, 0.01, 9.81, 1 / 120, exact),
        (80, 8, 10, 1000, 0.1, exact),
    ],
)
def test_a_pile_settles(count, columns, unit, gravity, h, stepper):
    width = 2.3 * columns * unit
    world = World(
        lattice(count, columns, 2.3, 0.14) * unit, size=unit, restitution=0.5,
        limits=(0, width, 0, INF), gravity=(0, -gravity), stepper=stepper,
    )  # fmt: skip
    energy = world.energy
    world.run(50 * np.sqrt(unit / gravity), h)
    assert world.speed.mean() < 0.002 * np.sqrt(unit * gravity)
    position, hits = world.position, world.hits.sum()
    for interval in (h, 1e-12, h, 0.3 * h, 0.7 * h, h):
        assert np.abs(world.step(interval).position - position).max() < 0.05 * unit
    assert world.speed.mean() < 0.01 * np.sqrt(unit * gravity)
    assert world.hits.sum() == hits
    assert world.energy < energy
    assert world.deepest_overlap < 0.05
    assert (np.minimum(world.position, width - world.position[:, :1]) > unit * (1 - 1e-9)).all()


@pytest.mark.slow
def test_a_heavy_ball_squeezes_nothing_out_of_a_funnel():
    at = np.vstack([lattice(40, 5, 2.2, 0.1) + np.array([-5.5, 20]), [0, 50]])
    world = World(
        at, size=[[1]] * 40 + [[4]], mass=[1] * 40 + [1e4], restitution=0.2,
        walls=outline((0, 0), (30, 90), (-30, 90)), gravity=(0, -300),
    )  # fmt: skip
    for _ in range(150):
        x, y = world.step().position.T
        assert ((y - 3 * np.abs(x)) / np.sqrt(10)).min() > 1 - 1e-6


@pytest.mark.slow
@pytest.mark.parametrize("restitution", [0.5, 1])
@pytest.mark.parametrize("speed", [0, 10])
def test_discs_placed_at_random_part_without_gaining_energy(speed, restitution):
    at = np.random.default_rng(5).uniform(0, 36, (120, 2))
    world = World(at, speed * headings(120), restitution=restitution, limits=(0, 36, 0, 36))
    energy = world.energy
    world.run(0.6)
    assert world.deepest_overlap < 0.01
    assert np.abs(world.position - 18).max() < 17 + 1e-6
    assert world.energy <= energy * (1 + 1e-9)
    if restitution == 1:
        assert world.energy == pytest.approx(energy, rel=1e-9)


def test_an_overfull_box_holds_its_discs_without_heating_them():
    at = np.random.default_rng(1).uniform(1, 29, (500, 2))
    world = World(at, 10 * headings(500), limits=(0, 30, 0, 30))
    energy = world.energy
    assert world.run(0.1).energy <= energy * (1 + 1e-9)
    assert np.abs(world.position - 15).max() < 14 + 1e-6


def test_a_ball_rebounds_from_a_pile():
    at = np.vstack([lattice(25, 5, 2), [5, 14]])
    velocity = [[0, 0]] * 25 + [[0, -40]]
    world = World(at, velocity, restitution=0.8, limits=(0, 10, 0, INF), gravity=(0, -10)).run(0.15)
    assert world.hits[-1] == 1
    assert 10 < world.velocity[-1, 1] < 40


def test_discs_on_one_spot_spread_out():
    world = World(np.zeros((30, 2))).run(0.8)
    assert world.deepest_overlap < 0.01
    assert np.ptp(world.position, axis=0).max() < 20
    assert not world.velocity.any()


@pytest.mark.parametrize("cart", [False, True])
@pytest.mark.parametrize(
    ("height", "fixture"),
    [(-5, {"limits": FLOOR}), (0.2, {"walls": [((-9, 0), (9, 0))]}), (0, {"walls": [((-9, 0), (9, 0))]})],
)
def test_a_body_is_eased_out_of_what_is_fixed(height, fixture, cart):
    world = World([0, height], cart=cart, **fixture)
    assert 0 < world.step().position[0, 1] - height < 1
    assert world.run(0.5).position[0] == pytest.approx((0, 1))
    assert not world.velocity.any()
    assert not world.hits.any()
