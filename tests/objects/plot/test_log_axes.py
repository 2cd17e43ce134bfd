import math
import random
from itertools import pairwise

import numpy as np
import pytest

from animc.layout.log_ticks import log_ticks, rounded_to_ticks
from tests.compose.staged import Staged
from tests.scenes import error, findings, load, read

LOG_LOG = "axes: {x_scale: log, y_scale: log}\nview: {x: [1, 100], y: [1, 1e4]}\n"


def numbers(low, high, length=1000.0, language=None):
    ends = math.log10(low), math.log10(high)
    ticks = log_ticks(ends, length, 20.0, lambda text: 12.0 * len(text) + 24, language)
    return [tick.number for tick in ticks if tick.number]


def test_numbers():
    assert numbers(1, 100) == ["1", "2", "5", "10", "20", "50", "100"]
    assert numbers(1e-10, 1e10)[:2] + numbers(1e-10, 1e10)[-1:] == ["10⁻¹⁰", "10⁻⁸", "10¹⁰"]
    assert numbers(2, 8) == list("2345678")
    assert numbers(0.01, 100, language="de") == ["0,01", "0,1", "1", "10", "100"]
    assert numbers(990, 1010)[:2] == ["990", "992"]


def test_every_number_stands_at_its_value():
    chance, level = random.Random(1), str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
    for _ in range(300):
        low = chance.uniform(-40, 40) * chance.choice([1, 0.05])
        ends, length = (low, low + 10 ** chance.uniform(-2, 1.8)), chance.uniform(500, 1200)
        ticks = [tick for tick in log_ticks(ends, length, 20.0, lambda _: 80.0, None) if tick.number]
        assert 2 <= len(ticks) <= 12, ends
        assert all((b.place - a.place) / (ends[1] - ends[0]) * length > 79 for a, b in pairwise(ticks))
        for place, text in ticks:
            text = f"1×{text}" if text != text.translate(level) and "×" not in text else text
            assert math.log10(float(text.replace("×10", "e").translate(level))) == pytest.approx(place)
        wider = rounded_to_ticks(ends)
        assert wider[0] <= ends[0] < ends[1] <= wider[1]


def test_a_power_law_is_a_straight_line():
    scene = Staged(f"duration: 1\n{LOG_LOG}objects: [{{type: curve, y: x^2}}]")
    x, y = scene.in_view(scene.points(0)).T
    assert (x.min(), x.max()) == pytest.approx((0, 2), abs=0.01)
    assert y == pytest.approx(2 * x, abs=1e-6)


def test_a_curve_is_as_fine_in_the_first_decade_as_in_the_last():
    scene = Staged("""
        duration: 1
        axes: {x_scale: log}
        view: {x: [1e-10, 1e10], y: [-2, 2]}
        objects: [{type: curve, y: sin(3*log10(x))}]""")
    points = scene.in_view(scene.points(0))
    x, y = ((points[1:] + points[:-1]) / 2).T
    assert y == pytest.approx(np.sin(3 * x), abs=0.03)


@pytest.mark.parametrize(
    "keys",
    ["line, from: [10, 10], to: [100, 1000]", "line, at: [5, 5], points: [[5, 5], [95, 995]]"],
)
def test_points_are_placed_by_their_values(keys):
    scene = Staged(f"duration: 1\n{LOG_LOG}objects: [{{type: {keys}}}]")
    assert scene.in_view(scene.points(0)) == pytest.approx(np.array([(1, 1), (2, 3)]))


def test_px_stay_px_and_formulas_read_what_is_written():
    scene = load(f"""{LOG_LOG}objects:
  - {{type: circle, id: a, at: [10, 100], radius: 5px}}
  - {{type: circle, id: b, at: [a.x + 30px, a.y], radius: 5px}}
  - {{type: circle, id: c, right_of: a, gap: 20px, radius: 5px}}""")
    assert read(scene, "a.at") == [10, 100]
    assert read(scene, "a.bbox.center") == pytest.approx([10, 100])
    assert read(scene, "b.bbox.center") == pytest.approx(read(scene, "c.bbox.center"))


def test_the_automatic_range_holds_what_can_be_shown():
    scene = Staged("""
        duration: 2
        objects: [{type: plot, axes: {y_scale: log}, series: [{y: 3e23 * 10^(-10*t)}]}]""")
    assert scene.viewport().ends(1) == (3, 24)
    x, y = scene.in_view(scene.points(2)).T
    assert y == pytest.approx(math.log10(3e23) - 10 * x, abs=1e-6)


def test_a_fill_reaches_the_lower_edge():
    scene = Staged("""
        duration: 1
        axes: {y_scale: log, grid: false}
        view: {x: [0, 1], y: [0.01, 100]}
        objects: [{type: curve, y: 10, fill: red}]""")
    assert scene.frame()[int(scene.viewport().window[3]) - 5, 640].tolist() == [255, 0, 0]


def test_a_magnifier_looks_at_the_point_as_written():
    by_point, by_id = (
        Staged(f"""duration: 1\n{LOG_LOG}objects:
  - {{type: circle, id: dot, at: [2, 10], radius: 8px}}
  - {{type: magnifier, of: {of}, factor: 3}}""").points(0)
        for of in ("[2, 10]", "dot")
    )
    assert by_point == pytest.approx(by_id)


def test_a_step_moves_the_view():
    scene = Staged(f"{LOG_LOG}objects: [{{type: curve, y: x}}]\nsteps: [{{change: {{view.x: [10, 1e5]}}}}]")
    assert scene.viewport(float(scene.loaded.duration)).x == pytest.approx((1, 5))


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("series: [{y: 0.5 - t}]", ["this series reaches y = -0.5"]),
        ("view: {x: [1, 10]}, objects: [{type: curve, y: 5 - x}]", ["this curve reaches y = -5"]),
        ("series: [{y: t}]", []),
    ],
)
def test_what_is_left_out_is_named(keys, expected):
    _, found = findings(f"objects: [{{type: plot, axes: {{y_scale: log}}, {keys}}}]")
    assert len(found) == len(expected)
    assert all(words in text for words, text in zip(expected, found, strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("axes: {x_scale: log}", 'need a "view"'),
        ("axes: {x_scale: log}\nview: {x: [0, 10], y: [0, 1]}", "must be above 0"),
        ("axes: {x_scale: log, x_step: 2}\nview: auto", "powers of ten"),
        (LOG_LOG + "objects: [{type: line, from: [10, 0], to: [10, 5]}]", "no place for y = 0"),
        (LOG_LOG + "objects: [{type: circle, at: [2, 2], radius: 1}]", '"radius" must be in px'),
        (LOG_LOG + "objects: [{type: circle, at: [2, 2], velocity: [1, 1]}]", '"velocity" does not work'),
        (LOG_LOG + "objects: [{type: spring, from: [1, 1], to: [2, 2]}]", 'the type "spring" cannot'),
        (LOG_LOG + "objects: [{type: field, vector: [x, y]}]", '"vector" does not work'),
        (LOG_LOG + "objects: [{type: group, at: [2, 2], objects: [{type: star, at: [1, 1]}]}]", "in px"),
        ("objects: [{type: plot, axes: {x_scale: log}, series: [{bar: 1}]}]", "bars have names"),
    ],
)
def test_mistakes(text, expected):
    assert expected in str(error(text))


@pytest.mark.parametrize(
    ("y_scale", "gain"), [("y_scale: log", "1/sqrt(1 + x^2)"), ("", "-10*log10(1 + x^2)")]
)
def test_the_plateau_of_a_filter_lies_clear_of_the_top(y_scale, gain):
    plot = f"type: plot, axes: {{x_scale: log, {y_scale}}}, view: {{x: [1e-10, 1e10]}}"
    scene = Staged(f"duration: 1\nobjects: [{{{plot}, objects: [{{type: curve, y: {gain}}}]}}]")
    assert 4 < scene.points(0)[:, 1].min() - scene.viewport().window[1] < 100
