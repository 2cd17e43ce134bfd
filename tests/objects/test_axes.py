import math
import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from animc.layout.tick_format import TickStep, numeral, written_step
from tests.compose.staged import Staged, overlap, words


@pytest.mark.parametrize(
    ("step", "k", "language", "expected"),
    [
        (TickStep(Fraction(1, 10)), 3, None, "0.3"),
        (TickStep(Fraction(1, 2)), -2, "de", "−1,0"),
        (TickStep(Fraction(1, 2), padded=False), 2, None, "1"),
        (TickStep(Fraction(1, 2)), 0, None, "0"),
        (TickStep(Fraction(500_000)), 3, None, "1.5×10⁶"),
        (TickStep(Fraction(2, 10**19)), -4, None, "−8×10⁻¹⁹"),
        (TickStep(Fraction(1, 1000)), 10**9 + 1, None, "1000000.001"),
        (written_step(math.pi / 2), 3, None, "3π/2"),
        (written_step(math.pi / 2), -2, None, "−π"),
        (written_step(1 / 3), 2, None, "0.667"),
        (written_step(0.25), 2, None, "0.50"),
    ],
)
def test_numerals(step, k, language, expected):
    assert numeral(step, k, language) == expected


def assert_legible(scene, time=0.0):
    boxes = [shape.path.bounds() for shape in words(scene.items(time)) if shape.opacity > 0.3]
    left, top, right, bottom = scene.viewport(time).area
    assert boxes
    for box in boxes:
        assert left <= box[0] <= box[2] <= right, scene.viewport(time)
        assert top <= box[1] <= box[3] <= bottom, scene.viewport(time)
    assert not any(overlap(*pair) for pair in combinations(boxes, 2)), scene.viewport(time)
    return boxes


@pytest.mark.slow
def test_labels_never_collide_or_leave_the_area():
    chance = random.Random(3)

    def ends():
        span = chance.uniform(1, 10) * 10.0 ** chance.choice([chance.randint(-3, 4), chance.randint(-40, 40)])
        start = span * chance.choice([0, chance.uniform(-1, 1), 10.0 ** chance.randint(1, 10), -1e4])
        return [start, start + span][:: chance.choice([1, 1, 1, -1])]

    for _ in range(25):
        area = [20, 10, chance.randint(260, 1200), chance.randint(180, 700)]
        label = chance.choice(["$x$", "Time in s", "Quite a long label that has to wrap somewhere"])
        scene = Staged(
            f"{{duration: 1, objects: [{{type: plot, area: {area}, view: {{x: {ends()}, y: {ends()}}},"
            f" x_label: {label}, y_label: {label}}}]}}"
        )
        assert len(assert_legible(scene)) >= 4


def test_a_step_that_is_too_fine_numbers_only_some_ticks():
    scene = Staged("{duration: 1, view: {x: [0, 1000], y: [0, 500]}, axes: {x_step: 1e-6, y_step: 10}}")
    assert 10 < len(assert_legible(scene)) < 40


def test_default_numbers_are_24_px():
    scene = Staged("{duration: 1, objects: [{type: plot, area: top_left, series: [{y: t}]}]}")
    assert scene.layout.view_fit(scene.layout.spaces[1]).axes.em == 24


def test_static_axes_are_the_same_items_and_crisp():
    scene = Staged("{duration: 2, objects: [{type: plot, x_label: t, series: [{y: sin(t), label: sine}]}]}")
    first, later = scene.items(1.4), scene.items(1.5)
    assert len([item for item in later if item not in first]) == 2  # the line and its tip
    left, top, right, _ = map(round, scene.viewport().window)
    assert len(np.unique(scene.frame(0)[top + 9, left + 9 : right - 300], axis=0)) == 2  # paper and grid


def test_pixel_space_shows_all_its_pixels_inside_the_axes():
    scene = Staged("{duration: 1, axes: true}")
    view = scene.viewport()
    assert (view.x, view.y) == ((0, 1280), (0, 720))
    assert view.scale[0] == pytest.approx(view.scale[1])
    assert_legible(scene)


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "{duration: 3, axes: true, view: {x: [-exp(t), exp(t)], y: [-1, 1]}}",
        "{duration: 3, axes: true, view: {x: [5*t - 8, 5*t], y: [95 + 2*t, 99 + 2*t]}}",
        "{duration: 3, objects: [{type: plot, series: [{y: 0, stroke_width: 0, window: 1}]}]}",
    ],
)
def test_nothing_pops_or_jitters_as_the_view_moves(text):
    scene, before = Staged(text), None
    window = scene.viewport().window
    for frame in range(0, 200):
        time = 0.9 + frame / 400
        if frame % 20 == 0:
            assert scene.viewport(time).window == window
            assert_legible(scene, time)
        opacity = sum(shape.opacity for shape in words(scene.items(time)))
        assert before is None or abs(opacity - before) < 0.75
        before = opacity


def test_a_camera_that_jumps_has_sound_axes_at_once():
    scene = Staged(
        "{duration: 2, axes: true, view: {x: [0, 1 if t < 1.01 else 1e7], y: [0, 1], stretch: true}}"
    )
    for time in (1.0, 1.02, 1.1, 2):
        assert len(assert_legible(scene, time)) < 30
