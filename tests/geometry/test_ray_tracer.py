"""The tracer against closed forms, and seeded properties of it."""

import math
import random

import pytest

from animc.geometry.optics.shapes import (
    Combined,
    ExactOutline,
    PlacedOutline,
    joined,
    of_svg_path,
    rounded_box,
)
from animc.geometry.optics.surfaces import Elliptic
from animc.geometry.optics.tracer import Element, Tracer
from animc.geometry.path import Affine
from animc.geometry.svg_path import parse

STILL = Affine()


def box(left, bottom, right, top, affine=STILL, corner=0.0):
    middle, size = ((left + right) / 2, (bottom + top) / 2), (right - left, top - bottom)
    return PlacedOutline(ExactOutline(rounded_box(middle, size, corner)), affine)


def disc(x, y, radius, affine=STILL):
    return PlacedOutline(ExactOutline([Elliptic((x, y), (radius, 0.0), (0.0, radius))]), affine)


def polygon(*points, closed=True):
    return PlacedOutline(ExactOutline(joined(points, closed)), STILL)


def path(d, affine=STILL):
    return PlacedOutline(ExactOutline(of_svg_path(parse(d), False)), affine)


def glass(shape, index=1.5):
    return Element("medium", shape, index_at=lambda _: index)


def mirror(shape):
    return Element("mirror", shape)


def trace(elements, start, angle, most=100, reflect_at=()):
    return Tracer(elements).trace(start, (math.cos(angle), math.sin(angle)), 589.3, most, reflect_at)


def angle_of(way):
    return math.atan2(way.direction[1], way.direction[0])


def turned(angle, scale=1.0, x=0.0, y=0.0):
    cos, sin = scale * math.cos(angle), scale * math.sin(angle)
    return Affine(cos, -sin, sin, cos, x, y)


@pytest.mark.parametrize("scale", [1e-9, 1e-3, 1.0, 1e3, 1e9])
@pytest.mark.parametrize("degrees", [0, 10, 45, 80, 89.99])
def test_snells_law_at_any_scale(scale, degrees):
    angle, place = math.radians(degrees), turned(0.7, scale, 3 * scale, -scale)
    start = place.point(-math.cos(angle), -math.sin(angle))
    way = trace([glass(box(0, -9, 2, 9, place))], start, angle + 0.7)
    (x, y), (u, v) = way.points[1:]
    assert math.sin(math.atan2(v - y, u - x) - 0.7) == pytest.approx(math.sin(angle) / 1.5, abs=1e-9)
    assert angle_of(way) == pytest.approx(angle + 0.7, abs=1e-9)


@pytest.mark.parametrize("turn", [0.0, 0.3, -1.1])
def test_at_and_about_the_critical_angle(turn):
    critical, place = math.asin(1 / 1.5), turned(turn)

    def leaves_at(angle):
        start = place.point(-math.cos(angle), -math.sin(angle))
        way = trace([glass(box(-5, -5, 0, 5, place))], start, angle + turn, most=1)
        return math.remainder(angle_of(way) - turn, math.tau), way.ends

    below = critical - 1e-9
    assert leaves_at(below) == (pytest.approx(math.asin(1.5 * math.sin(below)), abs=1e-9), False)
    assert leaves_at(critical) == (pytest.approx(math.pi / 2), False)
    assert leaves_at(critical + 1e-9) == (pytest.approx(math.pi - critical), True)


def test_a_light_guide_keeps_what_is_within_its_aperture():
    guide = [glass(box(0, -2, 200, 2), 1.4), glass(box(0, -1, 200, 1), 1.5)]
    aperture = math.asin(math.sqrt(1.5**2 - 1.4**2))
    kept, lost = (trace(guide, (0.0 - 1e-3, 0.0), aperture + step) for step in (-1e-7, 1e-7))
    assert max(abs(y) for _, y in kept.points) == pytest.approx(1)
    assert (kept.points[-1][0], abs(angle_of(kept))) == pytest.approx((200, aperture - 1e-7), abs=1e-9)
    assert max(abs(y) for _, y in lost.points) > 1.01


@pytest.mark.parametrize("height", [0.05, 0.4, 0.7, 0.95])
def test_a_spherical_mirror_has_a_nephroid_as_its_caustic(height):
    way = trace([mirror(disc(0, 0, 1))], (0.0, height), 0.0, most=1)
    (x, y), (dx, dy), angle = way.points[1], way.direction, math.asin(height)
    caustic = (3 * math.cos(angle) - math.cos(3 * angle)) / 4, (3 * math.sin(angle) - math.sin(3 * angle)) / 4
    assert (caustic[0] - x) * dy - (caustic[1] - y) * dx == pytest.approx(0, abs=1e-12)
    assert x - y * dx / dy == pytest.approx(1 / (2 * math.cos(angle)), abs=1e-12)


@pytest.mark.parametrize("d", ["M -2 1 Q 0 -1 2 1", "M -3 2.25 C -1 -0.75 1 -0.75 3 2.25"])
@pytest.mark.parametrize("x", [-2, -0.5, 0, 1.234, 2])
def test_a_bezier_parabola_has_its_focus(d, x):
    way = trace([mirror(path(d))], (x, 5.0), -math.pi / 2, most=1)
    (u, v), (dx, dy) = way.points[1], way.direction
    assert (v, -u * dy - (1 - v) * dx) == pytest.approx((x * x / 4, 0), abs=1e-9)


def test_a_curve_is_met_where_a_ray_barely_cuts_it():
    way = trace([mirror(path("M -2.1 1.1025 Q -0.05 -1.05 2 1"))], (-5.0, 1e-8), 0.0, most=0)
    assert way.points[1] == pytest.approx((-2e-4, 1e-8), abs=1e-9)


@pytest.mark.parametrize("bubble_first", [True, False])
def test_a_bubble_counts_in_either_order(bubble_first):
    media = [glass(box(-9, -9, 9, 9), 1.33), glass(disc(0, 0, 1), 1.0)]
    way = trace(media[:: -1 if bubble_first else 1], (-5.0, 0.5), 0.0, most=2)
    assert angle_of(way) == pytest.approx(2 * (math.asin(0.5 * 1.33) - math.asin(0.5)))


def test_where_media_overlap_the_later_counts():
    way = trace([glass(box(0, -9, 2, 9), 1.2), glass(box(1, -8, 3, 8), 2.0)], (-1.0, 0.0), 0.5)
    assert [x for x, _ in way.points] == pytest.approx([-1, 0, 1, 3])


@pytest.mark.parametrize("second", [1.5, 1.4])
def test_a_shared_face_has_no_air_in_it(second):
    place = turned(0.4, 1.0, 0.1, 0.2)
    slabs = [glass(box(-9, -9, 0.1 + 0.2, 9, place)), glass(box(0.3, -9, 2, 9, place), second)]
    way = trace(slabs, place.point(-1, -3), 1.4, most=1 if second != 1.5 else 0)
    assert angle_of(way) == pytest.approx(0.4 + math.asin(1.5 * math.sin(1) / second))


def test_a_film_of_nanometres_on_a_slab_of_a_metre():
    way = trace([glass(box(0, -1, 1, 1)), glass(box(-1e-8, -1, 0, 1), 1.38)], (-0.1, 0.0), 0.5)
    (x, y), (u, v) = way.points[1:3]
    assert (v - y) / (u - x) == pytest.approx(math.tan(math.asin(math.sin(0.5) / 1.38)), abs=1e-6)


def test_a_drop_of_a_millimetre_a_kilometre_away():
    way = trace([glass(disc(0, 0, 1e-3), 1.33)], (-1e3, 8e-4), 0.0, reflect_at=[2])
    assert math.acos(-way.direction[0]) == pytest.approx(4 * math.asin(0.8 / 1.33) - 2 * math.asin(0.8))


def test_a_ray_from_a_surface_starts_in_what_it_heads_into():
    slab = [glass(box(0, -9, 1, 9))]
    assert angle_of(trace(slab, (0.0, 0.0), 0.3)) == pytest.approx(math.asin(1.5 * math.sin(0.3)))
    assert trace(slab, (1.0, 0.0), 0.3).meetings == []


@pytest.mark.parametrize("side", [1.0, -1.0])
@pytest.mark.parametrize("turn", [0.0, 0.3, 2.0])
def test_what_a_ray_only_grazes_lets_it_pass(side, turn):
    place = turned(turn)
    rim = Combined("intersection", [disc(-0.75, 0, 1.25, place), disc(0.75, 0, 1.25, place)])
    for shape in (box(-1, -1, 1, 1, place), disc(0, 0, 1, place), box(-1, -1, 1, 1, place, 0.3), rim):
        assert trace([glass(shape)], place.point(-3, side), turn).meetings == []


@pytest.mark.parametrize("angle", [0.0, 0.3, -0.6])
def test_a_corner_reflector_returns_a_ray_aimed_at_its_corner(angle):
    corner = [mirror(polygon((-2, 2), (0, 0), (-2, -2), closed=False))]
    way = trace(corner, (-math.cos(angle), -math.sin(angle)), angle)
    assert way.direction == pytest.approx((-math.cos(angle), -math.sin(angle)), abs=1e-12)


def test_a_ray_at_the_apex_of_a_prism_takes_one_of_its_faces():
    way = trace([glass(polygon((0, 0), (2, -2), (2, 2)))], (-1.0, 0.0), 0.0, most=1)
    assert abs(angle_of(way)) == pytest.approx(math.pi / 4 - math.asin(math.sqrt(0.5) / 1.5))


def test_a_silvered_face_reflects_and_the_later_of_two_outlines_counts():
    line = polygon((1, -5), (1, 5), closed=False)
    assert angle_of(trace([mirror(line), glass(box(0, -5, 1, 5))], (-1.0, 0.0), 0.3)) == pytest.approx(
        math.pi - 0.3
    )
    assert trace([mirror(line), Element("stop", line)], (0.0, 0.0), 0.0).ends
    assert not trace([Element("stop", line), mirror(line)], (0.0, 0.0), 0.0).ends


def test_only_the_outline_of_a_combination_reflects():
    bitten = Combined("difference", [box(0, -1, 3, 1), disc(0, 0, 0.5)])
    assert trace([mirror(bitten)], (-2.0, 0.0), 0.0).points[1] == pytest.approx((0.5, 0))


def random_elements(rng):
    def shape():
        place = turned(rng.uniform(0, 6), rng.uniform(0.5, 2), rng.uniform(-2, 2), rng.uniform(-2, 2))
        place = place.after(Affine(rng.choice([1, -1, 1.5])))
        return rng.choice(
            [
                lambda: disc(0, 0, 1, place),
                lambda: box(-1, -0.5, 1, 0.5, place, rng.choice([0, 0.3])),
                lambda: path("M -1 0 C -1 2 1 1 1 0 A 1 0.5 0 0 0 0 -0.5 Z", place),
                lambda: Combined(
                    rng.choice(["union", "difference"]), [disc(0, 0, 1, place), box(0, 0, 2, 2, place)]
                ),
            ]
        )()

    return [mirror(shape()) if rng.random() < 0.2 else glass(shape(), rng.uniform(1.1, 2)) for _ in range(3)]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_every_way_can_be_run_backwards(seed):
    rng, met = random.Random(seed), 0
    for _ in range(30):
        elements = random_elements(rng)
        way = trace(elements, (-9.0, rng.uniform(-1, 1)), rng.uniform(-0.1, 0.1), most=8)
        if not way.ends:
            (x, y), (dx, dy) = way.points[-1], way.direction
            back = Tracer(elements).trace((x + dx, y + dy), (-dx, -dy), 589.3, 8)
            assert back.points[1:] == [pytest.approx(point, abs=1e-7) for point in way.points[:0:-1]]
            met += len(way.meetings)
    assert met > 30


@pytest.mark.parametrize("seed", range(3))
def test_concentric_shells_keep_bouguers_invariant(seed):
    rng = random.Random(seed)
    for _ in range(20):
        indices = [rng.uniform(1, 2) for _ in range(4)]
        shells = [glass(disc(0, 0, 4 - n), index) for n, index in enumerate(indices)]
        rng.shuffle(shells)
        way = trace(shells, (-9.0, height := rng.uniform(0, 3.9)), 0.0)
        for (x, y), (u, v) in zip(way.points[1:], way.points[2:], strict=False):
            index = indices[min(int(4 - math.hypot(x + (u - x) * 1e-5, y + (v - y) * 1e-5)), 3)]
            assert index * abs(x * v - y * u) / math.hypot(u - x, v - y) == pytest.approx(height, abs=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_no_ray_leaks_from_a_closed_mirror_even_through_its_corners(seed):
    rng = random.Random(seed)
    for _ in range(20):
        place = turned(turn := rng.choice([0, rng.uniform(0, 6)]), 10 ** rng.randint(-6, 6))
        x, y = rng.choice([(1, 1), (1, 3), (3, 5), (1, 0.7), (-1, 1)])
        room = box(-1, -1, 1, 1, place, rng.choice([0, 0.3]))
        assert trace([mirror(room)], (0.0, 0.0), turn + math.atan2(y, x), most=40).ends
