import random
import tracemalloc
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from animc import AnimcError
from animc.encode.video.yuv import YuvFrame
from animc.pipeline.loaded_scene import load_scene
from animc.raster.backdrop import LayeredFrame
from animc.raster.canvas import Canvas
from animc.scenegraph.display_list import Group, Pen, Segments, Shape, TrailStroke
from tests.raster.drawing import BLACK, CLEAR, RED, disc, line
from tests.raster.test_canvas import random_items

pytestmark = pytest.mark.slow

SCENES = Path(__file__).parents[2] / "scenes"


@pytest.mark.parametrize("name", ["damped-spring", "smear", "mixed-fountain", "keyframes", "oblique-throw"])
def test_redrawing_and_converting_only_what_changed_gives_the_whole_frame(name):
    loaded, size = load_scene(SCENES / f"{name}.yaml", {"duration": "2"}), (321, 201)
    pipeline, following = loaded.frame_pipeline(size, True), YuvFrame(size, False)
    for time in (Fraction(k, 10) for k in (0, 1, 2, 3, 4, 19, 20, 20, 7, 8)):
        planes = following.update(pipeline(time), pipeline.changed)
        alone = loaded.frame_pipeline(size, True)(time)
        assert np.array_equal(planes, YuvFrame(size, False).update(alone))


def test_a_moving_ball_changes_little_of_the_frame():
    pipeline = load_scene(SCENES / "bouncing-ball.yaml", {}).frame_pipeline((640, 400), True)
    for k in range(4):
        pipeline(Fraction(k, 60))
    assert 0 < sum((right - left) * (bottom - top) for left, top, right, bottom in pipeline.changed) < 5000


@pytest.mark.parametrize("name", ["damped-spring", "smear", "mixed-fountain", "keyframes", "oblique-throw"])
def test_frames_that_are_expected_are_the_same(name):
    loaded, size = load_scene(SCENES / f"{name}.yaml", {"duration": "2"}), (321, 201)
    told, untold = loaded.frame_pipeline(size, True), loaded.frame_pipeline(size, True)
    told.expect(Fraction(k, 20) for k in range(40))
    for time in (Fraction(k, 20) for k in (*range(30), 3, 31)):
        assert np.array_equal(told(time), untold(time))


def random_segments(rng):
    count = rng.choice([0, 1, 5])
    numbers = np.random.default_rng(rng.randrange(1000))
    x, y = numbers.uniform(-20, 620, (2, 1, 1)) + numbers.uniform(-40, 40, (2, 2, count))
    alpha, travelled = numbers.uniform(0, 1, (2, count)), numbers.uniform(0, 50, (2, count))
    return Segments(x, y, alpha, travelled, numbers.uniform(0, 255, (count, 3)), numbers.uniform(0, 9, count))


@pytest.mark.parametrize("seed", range(6))
def test_whatever_changes_lies_in_the_boxes(seed):
    rng, rasterizer = random.Random(seed), Canvas()
    pool = [*random_items(seed, 4), disc(300, 300, 90, RED), disc(350, 300, 90), disc(500, 99, 9)]
    trails = [TrailStroke((random_segments(rng),)) for _ in range(2)]
    order, layered_frames = [0, *rng.sample(pool, 3), 1], []
    for _ in range(60):
        for n, trail in enumerate(trails):
            older = trail.segments[:-1]
            grown = (*older, random_segments(rng))
            rare = [(older[:1], {}), (trails[0].segments[:-1], {})]
            rare += [(older, {"dash": (5, 3)}), (older, {"opacity": 0.5})]
            older, change = rng.choice([rng.choice(rare), *[(grown, {}), (older, {})] * 4])
            changed = replace(trail, segments=(*older, random_segments(rng)), **change)
            trails[n] = rng.choice([trail, *[changed] * 4])
        if rng.random() < 0.2:
            order[rng.randrange(5)] = rng.choice([*pool, 0, 1])
        if rng.random() < 0.1:
            rng.shuffle(order)
        items = tuple(trails[each] if isinstance(each, int) else each for each in order)
        items = rng.choice([(Group(items, rng.choice([1, 0.5]), (9, 9, 500, 500)),), *[items] * 15])
        layered_frames.append(
            LayeredFrame((600, 600), CLEAR if rng.random() < 0.03 else BLACK, tuple(pool[: seed % 2]), items)
        )

    shown = np.zeros((600, 600, 4), np.uint8)
    for number, layered in enumerate(layered_frames):
        if number % 10 == 0:
            rasterizer.prefetch(layered_frames[number : number + 7])
        frame = rasterizer.draw(layered)
        for left, top, right, bottom in rasterizer.changed:
            shown[top:bottom, left:right] = frame[top:bottom, left:right]
        assert np.array_equal(shown, frame)
        assert np.array_equal(frame, Canvas().draw(layered))


def test_a_growing_trail_changes_only_at_its_tip():
    scene = {
        "duration": 9,
        "view": {"x": [0, 9], "y": [-1, 1]},
        "objects": [{"type": "group", "at": ["t", "sin(t)"], "trail": {}}],
    }
    pipeline = load_scene(scene, {}).frame_pipeline((900, 600), True)
    for k in range(500, 504):
        pipeline(Fraction(k, 60))
    assert pipeline.changed and all(left > 700 for left, _, _, _ in pipeline.changed)


def test_many_long_lines_are_not_remembered_pixel_by_pixel():
    lines = tuple(Shape(line((0, k), (900, 900 - k)), None, Pen(RED, 2)) for k in range(300))
    rasterizer = Canvas()
    rasterizer.draw(LayeredFrame((900, 900), BLACK, (), ()))
    tracemalloc.start()
    try:
        rasterizer.draw(LayeredFrame((900, 900), BLACK, (), lines))
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert held < 3e6
    assert not rasterizer.draw(LayeredFrame((900, 900), BLACK, (), ()))[..., :3].any()


def test_of_the_expected_frames_the_first_with_a_fault_is_named():
    scene = {"duration": 6, "objects": [{"type": "circle", "radius": "sqrt(-1 - t)"}]}
    pipeline = load_scene(scene, {}).frame_pipeline((64, 36), True)
    pipeline.expect(map(Fraction, (2, 3, 4)))
    with pytest.raises(AnimcError, match=r"at t = 2\b"):
        pipeline(Fraction(2))
