"""The quick ways to draw crowds give the pixels of the plain ones."""

import dataclasses

import numpy as np
import pytest

from animc.geometry import clipping
from animc.geometry.outlines import ellipse
from animc.raster import coverage, instance_geometry, instances, pillow_bridge, shapes, sprite_cache
from animc.raster.backdrop import LayeredFrame
from animc.raster.byte_cache import ByteCache
from animc.raster.canvas import Canvas
from animc.raster.trails import plane
from animc.scenegraph.display_list import Group, Instances, Prototype, Segments, TrailStroke
from tests.raster.drawing import BLACK, RED, disc, draw, line

SIZE = 150, 90
STICK, DOT = Prototype(line((0, 0), (1, 0))), Prototype(ellipse(1.0, 1.0, 0.002), round=True)
WINDOW = 20, 10, 140, 70


def colors(random, count):
    return np.column_stack([random.integers(0, 256, (count, 3)), random.choice([0.5, 1], count)])


def crowd(seed, count, snapped=False, largest=14):
    random = np.random.default_rng(seed)
    x, y, size, angle, opacity = random.uniform(0, (170, 110, largest, 7, 2), (count, 5)).T
    kind, width = random.integers(0, 2, count), random.choice([0, 1, 4.5], count)
    paints = colors(random, count), colors(random, count)
    return Instances((STICK, DOT), kind, x - 10, y - 10, size, angle, opacity, *paints, width, snapped)


def first(item, count):
    arrays = {name: value for name, value in vars(item).items() if isinstance(value, np.ndarray)}
    return dataclasses.replace(item, **{name: value[:count] for name, value in arrays.items()})


def frame(*items):
    return LayeredFrame(SIZE, BLACK, (), items)


@pytest.fixture
def covered(monkeypatch):
    """How many instances each batch has outlined."""
    counts = []

    def cover(points, ends, slots, layers):
        counts.append(layers)
        return coverage.cover(points, ends, slots, layers)

    monkeypatch.setattr(instance_geometry, "cover", cover)
    return counts


@pytest.mark.parametrize("seed", range(3))
def test_coverage_is_the_same_however_it_is_summed(monkeypatch, seed):
    random = np.random.default_rng(seed)
    points = 20 + random.normal(0, random.choice([0.02, 0.4, 3], (3000, 1)), (3000, 2)).cumsum(axis=0)
    points[::7] = np.rint(points[::7])  # some lie on the sides of cells
    ends = np.array([0, 2, 900, 900, 1000, 3000])
    slots = np.array([0, 1, 2, 2, 3, 7]) | seed % 2  # both channels, or only one
    results = []
    for merging, sparsest in (np.inf, 0), (0, 0), (0, 1000), (np.inf, 1000):
        monkeypatch.setattr(coverage, "_WORTH_MERGING", merging)
        monkeypatch.setattr(coverage, "_SPARSEST_PLANE", sparsest)
        results.append([array.tolist() for array in coverage.cover(points, ends, slots, 5)])
    assert len(set(results[0][-1])) > 100
    assert results == results[:1] * 4


def test_an_outline_that_winds_within_one_pixel_leaves_the_rest_alone():
    square = [(0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9)]
    points = np.array([*square * 2000, (3, 0), (4, 0), (4, 1), (3, 1)])
    runs = coverage.cover(points, np.array([8000, 8004]), np.array([0, 0]), 1)
    assert runs.fill.repeat(runs.length).tolist() == [255, 0, 0, 255]


@pytest.mark.parametrize("scale", [1, 1e15])
def test_few_segments_are_cut_as_many_are(scale):
    random = np.random.default_rng(2)
    start, end = random.uniform(1, 9, (2, 40, 2)) * scale
    end[::2] = start[::2]  # these pass close to the origin, where rounding matters
    together = clipping._crossings(-start, end, 1, 0.5)
    apart = [clipping._crossings(-start[[row]], end[[row]], 1, 0.5)[0].tolist() for row in range(40)]
    assert together.tolist() == apart


@pytest.mark.parametrize("direct", [True, False])
def test_shapes_that_never_recur_pass_the_cache_by(monkeypatch, direct):
    item = Group((crowd(1, 200, snapped=True),), clip=WINDOW)
    expected, canvas = draw(item, size=SIZE), Canvas()
    cache = canvas._instances.sprite_cache
    cache.masks = ByteCache(20_000)
    canvas.draw(frame(crowd(2, 60, snapped=True)))
    tiles = cache.tiles.used
    monkeypatch.setattr(pillow_bridge, "DIRECT", direct and pillow_bridge.DIRECT)
    assert (canvas.draw(frame(item)) == expected).all()
    assert cache.tiles.used == tiles


def test_a_full_cache_takes_shapes_again_once_they_recur(covered):
    canvas = Canvas()
    canvas._instances.sprite_cache.masks = ByteCache(70_000)
    canvas.draw(frame(crowd(2, 200, snapped=True)))
    for _ in range(3):
        covered.clear()
        canvas.draw(frame(crowd(3, sprite_cache._SAMPLE, snapped=True)))
    assert not covered


def test_shades_of_one_colour_are_looked_up_exactly(monkeypatch):
    item = crowd(4, 40)
    item = dataclasses.replace(
        item, fill=0 * item.fill, stroke=item.stroke[[0] * 40], stroke_width=np.ones(40)
    )
    images = []
    for runs in 0, np.inf:
        monkeypatch.setattr(shapes, "_WORTH_A_TABLE", runs)
        images.append(draw(item, size=SIZE))
    assert len(np.unique(images[0])) > 50
    assert (images[0] == images[1]).all()


def test_small_paths_in_one_patch_look_as_they_do_apart(monkeypatch):
    item = Group((crowd(4, 150),), clip=WINDOW)
    together = draw(item, size=SIZE)
    monkeypatch.setattr(instances, "FEW", 1000)
    assert (draw(item, size=SIZE) == together).all()


@pytest.mark.parametrize("snapped", [False, True])
def test_a_growing_crowd_looks_as_if_drawn_anew(snapped):
    canvas, shown = Canvas(), np.zeros((*SIZE[::-1], 4), np.uint8)
    one, other = crowd(5, 160, snapped, 5), crowd(6, 160, snapped, 5)
    still = first(one, 130)
    turned = dataclasses.replace(first(one, 150), angle=one.angle[:150] + 1)
    steps = [first(one, 110), first(one, 120), still, still, still, first(one, 140), turned, first(one, 105)]
    for number, item in enumerate(steps):
        beneath = disc(20 + 9 * number, 40, 60 if number == 4 else 6, RED)
        items = beneath, Group((item, first(other, 110 + number)), clip=WINDOW), disc(9 * number, 30, 5)
        image = canvas.draw(frame(*items))
        for left, top, right, bottom in canvas.changed:
            shown[top:bottom, left:right] = image[top:bottom, left:right]
        assert (shown == draw(*items, size=SIZE)).all(), number


def test_a_growing_crowd_outlines_only_what_is_new_or_lies_over_a_change(covered):
    canvas, item = Canvas(), crowd(7, 500, largest=3)
    item = dataclasses.replace(item, x=item.x.clip(1, 149), y=item.y.clip(1, 89), opacity=np.ones(500))
    for count in 470, 480, 490:
        covered.clear()
        canvas.draw(frame(first(item, count)))
    assert covered == [10]
    canvas.draw(frame(disc(75, 45, 3), item))
    assert 20 < sum(covered) < 60


@pytest.mark.parametrize("one_color", [True, False])
@pytest.mark.parametrize(("dash", "opacity", "batches"), [((), 1, 1), ((5.0, 3.0), 0.6, 1), ((), 0.6, 2)])
def test_a_dense_trail_is_the_same_in_a_plane_as_sorted(monkeypatch, one_color, dash, opacity, batches):
    random = np.random.default_rng(8)

    def segments():
        x, y = random.uniform(-20, 170, (2, 1, 120)) + random.normal(0, 9, (2, 2, 120))
        color = colors(random, 120)[:, :3] * (not one_color) + 200.0 * one_color
        width = random.choice([0, 0.4, 3, 9], 120)
        width[0] = 150  # taller than the window
        return Segments(x, y, random.random((2, 120)), 50 * random.random((2, 120)), color, width)

    item = Group((TrailStroke(tuple(segments() for _ in range(batches)), dash, opacity),), clip=WINDOW)
    images = []
    for sparsest, sparsest_tile in (0, 0), (np.inf, 0), (np.inf, np.inf):
        monkeypatch.setattr(plane, "_SPARSEST", sparsest)
        monkeypatch.setattr(plane, "_SPARSEST_TILE", sparsest_tile)
        images.append(draw(item, size=SIZE))
    assert len(np.unique(images[0])) > 50
    assert (np.array(images) == images[0]).all()
