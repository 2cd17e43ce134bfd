"""Exact bounces, checked against conservation laws and closed forms."""

import numpy as np
import pytest

from animc.simulate.contacts import bounces
from animc.simulate.contacts.bodies import TooManyContacts
from animc.simulate.contacts.solver import resolve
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
LEFT_WALL = (0, INF, -INF, INF)


def mixed_gas(count, columns, unit=1.0, **settings):
    size = np.random.default_rng(3).uniform(0.4, 1.2, (count, 1))
    at, velocity = lattice(count, columns, 3) * unit, 20 * unit * headings(count)
    return World(at, velocity, size=size * unit, mass=size[:, 0] ** 2, **settings)


def test_no_bodies():
    assert World([]).step().position.shape == (0, 2)


@pytest.mark.parametrize("count", [3, 200])
def test_bodies_that_touch_nothing_keep_their_bits(count):
    at = lattice(count, 10, 9.7, 1)
    at[1] = at[0] + (2.01, 0)
    velocity = headings(count)
    velocity[:2] = (9, 0), (0, 0)
    world = World(at, velocity, gravity=(0.3, -9.81), stepper=symplectic)
    free = symplectic(world.motion, world.gravity, 1 / 120)
    world.step()
    assert world.hits.tolist() == [1, 1] + [0] * (count - 2)
    assert world.position[2:].tobytes() == free.position[2:].tobytes()
    assert world.velocity[2:].tobytes() == free.velocity[2:].tobytes()


@pytest.mark.slow
@pytest.mark.parametrize(("unit", "gravity", "h"), [(1, 0, 1 / 120), (0.01, 30, 1 / 120), (10, 30, 0.1)])
def test_an_elastic_gas_keeps_its_energy(unit, gravity, h):
    box = (0, 30 * unit, 0, 30 * unit)
    world = mixed_gas(100, 10, unit, limits=box, gravity=(0, -gravity * unit))
    energy = world.energy
    world.run(2, h)
    assert world.hits.sum() > 3000
    assert world.energy == pytest.approx(energy, rel=1e-9)
    assert world.deepest_overlap < 1e-9


def test_a_free_cloud_keeps_its_momentum():
    world = mixed_gas(900, 30)
    momentum, energy = world.momentum, world.energy
    world.run(0.4)
    assert world.hits.sum() > 3000
    assert world.momentum == pytest.approx(momentum, rel=1e-9)
    assert world.energy == pytest.approx(energy, rel=1e-9)


def test_the_length_of_the_step_does_not_change_the_outcome():
    def gas():
        return mixed_gas(100, 10, limits=(0, 30, 0, 30), gravity=(0, -30), walls=[((15, 0), (15, 20))])

    coarse, fine = gas().run(0.2, 0.1), gas().run(0.2, 0.002)
    assert coarse.hits.tolist() == fine.hits.tolist()
    assert coarse.position == pytest.approx(fine.position, abs=1e-6)


@pytest.mark.parametrize("restitution", [0, 0.6, 1])
@pytest.mark.parametrize("offset", [0, 0.3, 1.2, 1.499])
def test_oblique_impact(offset, restitution):
    world = World(
        [[-5, offset], [0, 0]], [[4, 0], [0, 0]], size=[[1], [0.5]], mass=[2, 3], restitution=[1, restitution]
    )
    world.run(2, 0.1)
    normal = np.array([np.sqrt(1.5**2 - offset**2), -offset]) / 1.5
    impulse = (1 + restitution) * 4 * normal[0] * (2 * 3 / 5) * normal
    moment = (5 - 1.5 * normal[0]) / 4
    assert world.velocity == pytest.approx(np.array([(4, 0) - impulse / 2, impulse / 3]), abs=1e-9)
    assert world.position[1] == pytest.approx(impulse / 3 * (2 - moment), abs=1e-9)
    assert world.hits.tolist() == [1, 1]


@pytest.mark.slow
@steppers
@pytest.mark.parametrize(("count", "swung"), [(5, 1), (5, 2), (30, 3)])
def test_newtons_cradle_on_a_floor(count, swung, stepper):
    at, velocity = np.array([(0.2 * k, 0.1) for k in range(count)]), np.zeros((count, 2))
    at[:swung, 0] -= 0.33
    velocity[:swung, 0] = 1
    world = World(at, velocity, size=0.1, limits=FLOOR, gravity=(0, -9.81), stepper=stepper).run(0.5)
    assert world.velocity == pytest.approx(velocity[::-1], abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("digits", "h"),
    [(digits, h) for digits in (3, 31, 314) for h in (0.001, 1 / 120, 0.1)] + [(3141, 1 / 120), (31415, 0.1)],
)
def test_galperins_carts_count_pi(digits, h):
    heavy = 100 ** (len(str(digits)) - 1)
    world = World(
        [[2, 0], [4, 0]], [[0, 0], [-10, 0]], size=0.5, cart=True, mass=[1, heavy], limits=LEFT_WALL
    )
    while not 0 <= world.velocity[0, 0] <= world.velocity[1, 0]:
        world.step(h)
    assert world.hits[0] == digits
    assert world.energy == pytest.approx(50 * heavy, rel=1e-9)


@pytest.mark.slow
def test_galperins_carts_on_a_track_of_segments():
    walls = [((0, 0), (0, 5))] + [((k, 0), (k + 1, 0)) for k in range(-1, 60, 1)]
    world = World(
        [[2.2, 0.25], [4, 0.5]], [[0, 0], [-3, 0]], size=[[0.25], [0.5]], cart=True, mass=[1, 100],
        walls=walls, gravity=(0, -9.81),
    ).run(5)  # fmt: skip
    assert world.hits[0] == 31
    assert world.position[:, 1] == pytest.approx([0.25, 0.5])


def test_carts_meet_along_either_axis_and_stick():
    world = World(
        [[0, 0], [0.7, 5]], [[0, 3], [0, 0]], size=(1, 0.5), cart=True, mass=[2, 1], restitution=0
    ).run(2)
    assert world.velocity == pytest.approx(np.array([[0, 2], [0, 2]]))
    assert world.hits.tolist() == [1, 1]


@pytest.mark.parametrize("bystanders", [0, 10])
@pytest.mark.parametrize(("height", "rebound"), [(0.5, (0, 0)), (1.6, (0.36, 0.48))])
def test_a_disc_hits_the_face_or_corner_of_a_cart(height, rebound, bystanders):
    at = [[-5, height], [0, 0]] + [[100, 9 * k] for k in range(bystanders)]
    world = World(at, [[1, 0]] + [[0, 0]] * (bystanders + 1), cart=np.arange(len(at)) > 0).run(4, 0.1)
    assert world.velocity[0] == pytest.approx(rebound, abs=1e-9)
    assert world.momentum == pytest.approx((1, 0))


@pytest.mark.slow
@pytest.mark.parametrize("cart", [False, True])
@pytest.mark.parametrize(
    "box", [{"limits": (0, 10, 0, 10)}, {"walls": outline((0, 0), (10, 0), (10, 10), (0, 10))}]
)
@pytest.mark.parametrize("velocity", [(3600, 1234.5), (3601, 3601)])
def test_three_box_widths_a_step_land_on_the_folded_line(velocity, box, cart):
    world = World([5, 5], velocity, size=0.5, cart=cart, **box).run(1)
    unfolded = 4.5 + np.array(velocity)
    assert world.position[0] == pytest.approx(9.5 - np.abs(unfolded % 18 - 9), abs=1e-6)
    assert world.hits[0] == (unfolded // 9).sum()


def test_the_end_of_a_wall_is_hit_as_a_point():
    world = World([-5, 0.6], (1e6, 0), walls=[((0, 0), (0, -4)), ((0, 0), (4, -4))]).step()
    assert world.velocity[0] == pytest.approx((-0.28e6, 0.96e6))
    assert world.hits[0] == 1


@pytest.mark.slow
@pytest.mark.parametrize("restitution", [0, 0.7, 1])
def test_nothing_leaves_a_sharp_triangle(restitution):
    corners = (0, 0), (60, 0), (0, 12)
    world = World(
        lattice(12, 6, 2) + 1, 3000 * headings(12), size=0.4, restitution=restitution,
        cart=np.arange(12) % 4 == 0, walls=outline(*corners),
    )  # fmt: skip
    energy = world.energy
    for _ in range(30):
        x, y = world.step().position.T
        assert min(x.min(), y.min(), ((60 - x - 5 * y) / np.sqrt(26)).min()) > 0.4 - 1e-6
        assert world.energy <= energy * (1 + 1e-9)


@pytest.mark.slow
@steppers
def test_a_hundred_elastic_bounces_keep_their_height(stepper):
    world = World([0, 1.1], size=0.1, limits=FLOOR, gravity=(0, -9.81), stepper=stepper)
    apexes = np.zeros(101)
    while world.hits[0] <= 100:
        apexes[world.hits[0]] = max(apexes[world.hits[0]], world.position[0, 1] - 0.1)
        world.step()
    assert apexes == pytest.approx(1, rel=1e-3)


@pytest.mark.parametrize("h", [0.125, 0.1, 1 / 120])
def test_a_bounce_at_the_end_of_a_step_counts_once(h):
    assert World([0, 2], (0, -1), limits=FLOOR).run(2, h).hits.tolist() == [1]
    assert World([[0, 0], [3, 0]], [[1, 0], [0, 0]]).run(2, h).hits.tolist() == [1, 1]


def test_a_bounce_within_a_very_short_step():
    world = World([700, 10 + 1e-10], (3, -400), size=10, limits=FLOOR, gravity=(0, -1000)).step(1e-12)
    assert world.velocity[0] == pytest.approx((3, 400), rel=1e-9)


@pytest.mark.slow
def test_a_gas_relaxes_to_maxwell_boltzmann():
    world = World(lattice(400, 20, 5), 30 * headings(400), limits=(0, 100, 0, 100)).run(0.6, 0.05)
    speeds = np.sort(np.concatenate([world.run(0.2, 0.05).speed for _ in range(8)]))
    expected = 1 - np.exp(-((speeds / 30) ** 2))
    assert np.abs(expected - np.linspace(0, 1, len(speeds))).max() < 0.03


def test_too_many_bounces_name_the_body(monkeypatch):
    monkeypatch.setattr(bounces, "FIRINGS_PER_STEP", 1000)
    with pytest.raises(TooManyContacts) as caught:
        World([[5, 0], [5, 9]], [[0, 0], [1e9, 0]], limits=(0, 10, -INF, INF)).step()
    assert caught.value.body == 1


@pytest.mark.parametrize("count", [2, 50])
@pytest.mark.parametrize("value", [np.nan, INF, 1e200])
def test_motion_that_has_blown_up_is_passed_through(value, count):
    world = World(lattice(count, 10, 2), limits=FLOOR)
    after = exact(world.motion, world.gravity, 0.01)
    after.position[0] = value
    assert resolve(world.bodies, world.walls, world.motion, after, 0.01)[0] is after
