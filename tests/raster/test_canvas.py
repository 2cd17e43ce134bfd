import gc
import math
import random
import weakref

import numpy as np
import pytest

from animc.geometry.outlines import ellipse
from animc.geometry.path import Affine, Path
from animc.raster import canvas, coverage, pillow_bridge
from animc.raster.backdrop import LayeredFrame
from animc.raster.canvas import Canvas
from animc.scenegraph.display_list import Gradient, Group, Pen, Prototype, Shape, Sprite
from tests.raster.drawing import (
    BLACK,
    BLUE,
    CLEAR,
    RED,
    WHITE,
    disc,
    draw,
    flat_bitmap,
    ink,
    instances,
    noise_bitmap,
    rect,
)

pytestmark = pytest.mark.filterwarnings("error")

SIZE = (260, 220)
BITMAP = noise_bitmap(40, 30, opaque=False)
EXTREMES = [0, 1e-300, 1e-9, 0.3, -7, 50, 130, 1e4, -1e7, 1e18, 1e300, -1e300]


def random_item(rng, number, depth=0):
    """Any kind of item. `number(low, high)` gives its coordinates and sizes."""

    def color():
        return (*(rng.uniform(0, 255) for _ in range(3)), rng.choice([1, 1, 0.4, 0]))

    def placement():
        turn = rng.choice([0, 1])
        linear = number(-3, 3), turn * number(-2, 2), turn * number(-2, 2), number(-3, 3)
        return Affine(*linear, number(-20, 280), number(-20, 240))

    def paint():
        return (
            Gradient((color(), color()), placement(), rng.random() < 0.5) if rng.random() < 0.2 else color()
        )

    def path(low, high):
        points = np.array(
            [(number(low, high), number(low, high)) for _ in range(rng.choice([0, 1, 2, 3, 6]))]
        )
        return Path(points.reshape(-1, 2), (len(points),), (rng.random() < 0.5,), len(points) < 4)

    opacity = rng.choice([1, 1, 0.5, 0.001])
    kind = rng.choice(["shape", "shape", "wave", "sprite", "instances", "group"][: 6 - depth // 2])
    pen = Pen(paint(), number(0, 9), rng.choice(["round", "sharp"]), rng.choice([(), (), (number(1, 9), 4)]))
    if kind == "shape":
        return Shape(path(-50, 300), rng.choice([None, paint()]), rng.choice([None, pen]), opacity)
    if kind == "wave":
        x = np.arange(rng.choice([200, 260]), dtype=float)
        return Shape(
            Path.polyline(np.stack([x, 99 + number(5, 9) * np.sin(x / 2)], 1)), color(), pen, opacity
        )
    if kind == "sprite":
        return Sprite(BITMAP, placement(), opacity)
    if kind == "group":
        clip = rng.choice([None, (number(-9, 99), number(-9, 99), number(99, 300), number(99, 300))])
        return Group(
            tuple(random_item(rng, number, depth + 1) for _ in range(rng.randint(0, 3))), opacity, clip
        )
    prototypes = (
        Prototype(ellipse(5, 5, 0.05), round=True),
        Prototype(path(-9, 9)),
        Prototype(Sprite(BITMAP, Affine())),
    )
    x, y, size, angle, width = ([number(0, high) for _ in range(6)] for high in (260, 220, 2, 7, 3))
    style = {"size": size, "angle": angle, "width": width, "fill": color(), "stroke": color()}
    return instances(
        prototypes, x, y, prototype=[0, 1, 2] * 2, opacity=opacity, snapped=rng.random() < 0.5, **style
    )


def random_items(seed, count):
    rng = random.Random(seed)
    return [random_item(rng, rng.uniform) for _ in range(count)]


def test_a_frame_is_contiguous_bytes_and_opaque():
    frame = Canvas().draw(LayeredFrame(SIZE, (1, 2, 3, 1), (), tuple(random_items(0, 30))))
    assert (frame.shape, frame.dtype, frame.flags.c_contiguous) == ((220, 260, 4), np.uint8, True)
    assert (frame[..., 3] == 255).all()


def test_a_clear_frame_has_straight_alpha():
    frame = draw(
        Shape(rect(0, 0, 60, 9), (255, 0, 0, 0.5)), Shape(rect(40, 0, 90.5, 9), (0, 0, 255, 0.5)), color=CLEAR
    )
    expected = [(255, 0, 0, 128), (85, 0, 170, 191), (0, 0, 255, 64), (0, 0, 0, 0)]
    assert np.abs(frame[4, [10, 50, 90, 95]] - expected).max() <= 1


def test_a_group_fades_as_a_whole_and_nests():
    inner = Group((Shape(rect(0, 0, 60, 99), RED), Shape(rect(40, 0, 99, 99), BLUE)), 0.5)
    assert draw(inner)[50, 50].tolist() == [0, 0, 128, 255]
    assert draw(Group((inner,), 0.5))[50, 10].tolist() == [64, 0, 0, 255]


@pytest.mark.parametrize("opacity", [1, 0.5])
def test_clips_round_to_whole_pixels_and_intersect(opacity):
    inner = Group((Shape(rect(-9, -9, 200, 200), WHITE),), opacity, (10.4, 19.6, math.inf, 1e300))
    expected = np.zeros((100, 100), bool)
    expected[20:, 10:71] = True
    assert np.array_equal(ink(Group((inner,), clip=(-5, 0, 70.5, 100))) > 0, expected)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_a_clip_or_a_layer_loses_nothing_inside_it(seed):
    for item in random_items(seed, 8):
        whole, cut = draw(item, size=SIZE), draw(Group((item,), clip=(31, 42, 200, 150)), size=SIZE)
        assert np.abs(whole - cut)[42:150, 31:200].mean() < 0.2
        cut[42:150, 31:200] = 0
        assert not cut[..., :3].any()
        assert np.abs(draw(Group((item,), 0.999), size=SIZE) - whole).mean() < 0.05


@pytest.mark.slow
@pytest.mark.parametrize("room", [canvas.KEPT_BYTES, 100_000])
def test_pixels_do_not_depend_on_earlier_frames(room, monkeypatch):
    monkeypatch.setattr(canvas, "KEPT_BYTES", room)
    rng, pool, rasterizer = random.Random(5), random_items(5, 24), Canvas()
    layered = LayeredFrame(SIZE, BLACK, tuple(pool[:3]), tuple(pool[3:12]))
    for _ in range(30):
        items = list(layered.items)
        items[rng.randrange(9)] = rng.choice(
            [rng.choice(pool), Group(tuple(items[:2]), 0.5, (9, 9, 150, 150))]
        )
        changes = [{"size": (rng.choice([260, 99]), 220)}, {"color": rng.choice([CLEAR, RED])}, {}, {}, {}]
        changes.append({"backdrop": tuple(rng.sample(pool, 2))})
        layered = layered._replace(items=tuple(items), **rng.choice(changes))
        frame = rasterizer.draw(layered)
        assert np.array_equal(frame, Canvas().draw(layered))
        assert not frame.flags.writeable  # so no caller can spoil the next frame


def test_a_growing_line_is_the_same_as_one_drawn_at_once():
    x, rasterizer = np.arange(0, 260, 0.1), Canvas()
    points = np.stack([x, 100 + 30 * np.sin(x / 2)], axis=1)
    for count in range(500, 2600, 300):
        shape = Shape(Path.polyline(points[:count]), None, Pen(WHITE, 2))
        assert np.array_equal(
            rasterizer.draw(LayeredFrame(SIZE, BLACK, (), (shape,))), draw(shape, size=SIZE)
        )


def test_unchanged_items_are_not_covered_again(monkeypatch):
    rasterizer, layered = Canvas(), LayeredFrame(SIZE, BLACK, (disc(50, 50, 9),), (disc(90, 90, 9),))
    rasterizer.draw(layered)
    expected = rasterizer.draw(layered).copy()
    monkeypatch.setattr(coverage, "cover", None)
    assert np.array_equal(rasterizer.draw(layered), expected)


def test_a_canvas_lets_go_of_old_items():
    rasterizer, bitmap = Canvas(), flat_bitmap(9, 9)
    prototype = Prototype(Sprite(bitmap, Affine()))
    rasterizer.draw(
        LayeredFrame(SIZE, BLACK, (), (prototype.shape, instances([prototype], [5], [5], snapped=True)))
    )
    reference = weakref.ref(bitmap)
    del bitmap, prototype
    rasterizer.draw(LayeredFrame(SIZE, BLACK, (), ()))
    assert reference() is None


def test_a_canvas_is_freed_without_a_search_for_garbage():
    gc.disable()
    try:
        rasterizer = Canvas()
        rasterizer.draw(LayeredFrame(SIZE, BLACK, (), ()))
        reference = weakref.ref(rasterizer)
        del rasterizer
        assert reference() is None
    finally:
        gc.enable()


@pytest.mark.slow
def test_pillows_public_calls_give_the_same_pixels(monkeypatch):
    assert pillow_bridge.DIRECT, "this Pillow needs the slow fallback"
    items = random_items(7, 30)
    expected = draw(*items, size=SIZE, color=CLEAR)
    monkeypatch.setattr(pillow_bridge, "DIRECT", False)
    assert np.array_equal(draw(*items, size=SIZE, color=CLEAR), expected)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_extreme_numbers_stay_inside_their_clip(seed):
    rng = random.Random(seed)

    def number(low, high):
        return rng.choice(EXTREMES) if rng.random() < 0.3 else rng.uniform(low, high)

    items = tuple(random_item(rng, number) for _ in range(12))
    frame = draw(Group(items, clip=(10, 10, 250, 210)), size=SIZE)
    assert (frame[..., 3] == 255).all()
    frame[10:210, 10:250] = 0
    assert not frame[..., :3].any()
