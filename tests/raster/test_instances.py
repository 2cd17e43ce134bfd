import math

import numpy as np
import pytest

from animc.geometry.outlines import ellipse
from animc.geometry.path import Affine
from animc.raster.backdrop import LayeredFrame
from animc.raster.byte_cache import ByteCache
from animc.raster.canvas import Canvas
from animc.scenegraph.display_list import Pen, Prototype, Shape, Sprite
from tests.raster.drawing import (
    BLACK,
    centroid,
    draw,
    flat_bitmap,
    ink,
    instances,
    line,
    placed,
    polygon,
    rect,
)

pytestmark = pytest.mark.filterwarnings("error")

DISC = Prototype(ellipse(1, 1, 0.05), round=True)
ARROW = Prototype(polygon((1, 0), (-1, 0.7), (-0.4, 0), (-1, -0.7)), "round")
BOX = Prototype(rect(-1, -0.5, 1, 0.5), "sharp")
TICK = Prototype(line((0, 0), (1, 0)))
PHOTO = Prototype(Sprite(flat_bitmap(40, 40), Affine(0.05, 0, 0, 0.05, -1, -1), 0.8))


def one_by_one(item):
    for i, index in enumerate(item.prototype):
        prototype = item.prototypes[index]
        placement = placed(item.x[i], item.y[i], item.size[i], item.angle[i])
        if prototype is PHOTO:
            yield Sprite(PHOTO.shape.bitmap, placement.after(PHOTO.shape.placement), 0.8 * item.opacity[i])
            continue
        path = prototype.shape.transformed(placement)
        if prototype.round:
            path = ellipse(item.size[i], item.size[i], 0.005).transformed(placed(*placement[4:]))
        pen = Pen(tuple(item.stroke[i]), item.stroke_width[i], prototype.pen_style)
        yield Shape(path, tuple(item.fill[i]), pen, item.opacity[i])


def mixed(seed, snapped, count=60):
    rng = np.random.default_rng(seed)
    fill, stroke = rng.uniform(0, 1, (2, count, 4)) * (255, 255, 255, 1)
    fill[::7, 3] = 0
    return instances(
        (DISC, ARROW, BOX, TICK, PHOTO),
        *rng.uniform(-20, 220, (2, count)),
        prototype=rng.integers(0, 5, count),
        size=rng.choice([3, 12, 12, -12, 70], count) * rng.uniform(0.7, 1.2, count),
        angle=rng.uniform(-9, 9, count),
        opacity=rng.uniform(0.3, 1, count),
        fill=fill,
        stroke=stroke,
        width=rng.choice([0, 1, 2.7, 7], count),
        snapped=snapped,
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("snapped", "worst", "mean"), [(False, 12, 0.1), (True, 90, 1.0)])
def test_instances_look_like_shapes_drawn_in_turn(seed, snapped, worst, mean):
    item = mixed(seed, snapped)
    error = np.abs(draw(item, size=(200, 200)) - draw(*one_by_one(item), size=(200, 200)))
    assert error.max() <= worst
    assert error.mean() < mean


@pytest.mark.slow
@pytest.mark.parametrize("snapped", [False, True])
@pytest.mark.parametrize("radius", [1.5, 10, 45, 300])
def test_round_prototypes_are_true_discs_at_any_size(snapped, radius):
    plane = ink(instances([DISC], [320.25], [319.5], size=radius, snapped=snapped), size=(640, 640))
    y, x = np.indices(plane.shape) + 0.5
    distance = np.hypot(x - 320.25, y - 319.5)
    assert plane.sum() == pytest.approx(math.pi * radius * radius, rel=0.005)
    assert centroid(plane) == pytest.approx((320.25, 319.5), abs=0.02)
    assert plane[distance < radius - 0.75].min() == 1
    assert not plane[distance > radius + 0.75].any()


@pytest.mark.parametrize("radius", [3e3, 1e6, 1e10])
def test_the_rim_of_a_vast_disc_is_in_its_place(radius):
    x, y = 50 + radius * math.cos(1), 50 + radius * math.sin(1)
    plane = ink(instances([DISC], [x], [y], size=radius, snapped=True))
    rows, columns = np.indices(plane.shape) + 0.5
    assert np.abs(plane - (0.5 + radius - np.hypot(columns - x, rows - y)).clip(0, 1)).max() < 0.1


def test_cached_tiles_stay_within_an_eighth_of_a_pixel():
    for x in np.arange(49, 51, 0.07):
        plane = ink(instances([DISC], [x], [100 - x], size=5, snapped=True))
        assert centroid(plane) == pytest.approx((x, 100 - x), abs=0.13)


def test_cached_tiles_are_found_by_content_and_instances_off_screen_make_none():
    rasterizer = Canvas()
    used = []
    for shift in range(3):
        prototype = Prototype(ellipse(4, 4, 0.05), round=True)
        far = [1e300, -500.25, math.nan][: shift + 1]
        item = instances([prototype], [10 + shift, *far], [20] * (len(far) + 1), angle=shift, snapped=True)
        assert rasterizer.draw(LayeredFrame((50, 50), BLACK, (), (item,)))[20, 10 + shift, 0] == 255
        used.append(rasterizer._instances.sprite_cache.tiles.used)
    assert 0 < used[0] == used[2]


def test_a_small_sprite_cache_stays_small_and_changes_no_pixel():
    rasterizer = Canvas()
    sprite_cache = rasterizer._instances.sprite_cache
    sprite_cache.tiles, sprite_cache.masks = ByteCache(30_000), ByteCache(30_000)
    for seed in 0, 1, 0:
        item = mixed(seed, snapped=True)
        assert np.array_equal(rasterizer.draw(LayeredFrame((100, 100), BLACK, (), (item,))), draw(item))
        assert max(sprite_cache.tiles.used, sprite_cache.masks.used) <= 30_000


@pytest.mark.slow
def test_a_cached_tile_leaves_nothing_behind_in_the_next_frame():
    rasterizer, rng = Canvas(), np.random.default_rng(1)
    blank = rasterizer.draw(LayeredFrame((100, 100), BLACK, (), ())).copy()
    for prototype in [DISC, ARROW, BOX, TICK, PHOTO] * 20:
        style = {"size": rng.uniform(0.1, 22), "angle": rng.uniform(0, 7), "width": rng.uniform(0, 7)}
        item = instances(
            [prototype], *rng.uniform(40, 60, (2, 1)), stroke=(9, 99, 9, 1), snapped=True, **style
        )
        rasterizer.draw(LayeredFrame((100, 100), BLACK, (), (item,)))
        assert np.array_equal(rasterizer.draw(LayeredFrame((100, 100), BLACK, (), ())), blank)


def test_no_instances_draw_nothing():
    assert not ink(instances([], [], []), instances([DISC], [], [], snapped=True)).any()
