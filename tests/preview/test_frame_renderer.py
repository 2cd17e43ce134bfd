"""Sliders, values and coordinates, without a server."""

import math
import textwrap

import numpy as np
import pytest

from animc.preview.frame_renderer import FrameRenderer


@pytest.fixture
def project(tmp_path):
    def load(text, **overrides):
        path = tmp_path / "scene.yaml"
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        renderer = FrameRenderer(path, overrides)
        loaded = renderer.load({}, None)
        assert loaded.error is None
        return renderer, loaded.sliders

    return load


def values_at(renderer, number):
    return dict(renderer.frame(number, 64).info["values"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("9.81", ("", 9.81, 0, 20, 0.1)),
        ("-3", ("", -3, -10, 0, 0.1)),
        ("0", ("", 0, -1, 1, 0.01)),
        ("1.6e-19", ("", 1.6e-19, 0, 5e-19, 1e-20)),
        ("1/4", ("", 0.25, 0, 0.5, 0.01)),
        ("50°", ("°", 50, 0, 90, 1)),
        ("120 deg", ("°", 120, 0, 180, 1)),
        ("radians(30)", ("°", 30, 0, 90, 1)),
        ("{value: 50°, min: 10°, max: pi/2}", ("°", 50, 10, 90, 1)),
        ("{value: 50°, min: 10, max: 80}", ("°", 50, 10, 80, 1)),
        ("{value: 7, min: 0, max: 5}", ("", 7, 0, 7, 0.1)),
        ("500ms", ("ms", 500, 0, 1000, 10)),
        ("12px", ("px", 12, 0, 50, 1)),
        ("80%", ("%", 80, 0, 100, 1)),
        ("true", ("", 1, 0, 1, 1)),
    ],
)
def test_a_slider_is_in_the_unit_of_its_param(project, written, expected):
    renderer, [slider] = project(f"duration: 1\nparams:\n  a: {written}\nmodel: {{b: a}}")
    assert slider[1:] == expected
    before = values_at(renderer, 0)["b"][0]
    for factor in (2, -1e-7):
        assert renderer.load({slider: factor * slider.start}, None).error is None
        assert values_at(renderer, 0)["b"] == [pytest.approx(factor * before, rel=1e-12, abs=0)]


def test_a_slider_starts_at_what_was_set(project):
    assert project("{duration: 1, params: {a: 50°}}", a="30")[1][0][:3] == ("a", "°", 30)


def test_only_free_numbers_have_sliders_and_counts_stay_whole(project):
    renderer, sliders = project("""
        duration: 1
        params: {n: 3, k: 4, all: n*n, tint: red, who: {text: Anna}, p: [1, 2]}
        objects: [{type: circle, count: all}]
    """)
    assert [(s.name, s.low, s.step) for s in sliders] == [("n", 1, 1), ("k", 0, 0.1)]
    assert values_at(renderer, 0) == {"t": [0], "all": [9], "p": [1, 2]}


@pytest.mark.parametrize(
    ("scene", "expected"),
    [
        ("params: {n: 400}, objects: [{type: circle, count: n}]", (1, 1000, 1)),
        ("params: {n: 4}, objects: [{type: circle, count: n/2}]", (2, 10, 2)),
        ("params: {n: 4, m: n - 3}, objects: [{type: circle, count: m}]", (3, 10, 1)),
        ("params: {n: {value: 4, min: -2.5, max: 6.5}}, objects: [{type: circle, count: n}]", (0, 6, 1)),
        ("params: {n: 5}, objects: [{type: polygon, sides: n}]", (3, 10, 1)),
        ("params: {n: 0, w: {texts: [a, b, c, d]}}, objects: [{type: text, text: '{w[n]}'}]", (0, 3, 1)),
        ("params: {n: 2, w: [5, 6, 7]}, model: {a: 'w[n - 1]'}", (1, 3, 1)),
        (
            "params: {n: 4}, parts: [{set: {k: n + 1},"
            " scene: {duration: 1, params: {k: 5}, objects: [{type: polygon, sides: k}]}}]",
            (2, 10, 1),
        ),
        ("params: {n: 2, twice: 2*n}, model: {a: 1/sqrt(twice)}", (0.1, 5, 0.1)),
        ("params: {n: 2}, objects: [{type: circle, count: round(3*n)}]", (0, 5, 0.1)),
        ("params: {n: 2}, model: {a: '[1, 2, 3][t*n % 3]'}", (0, 5, 0.1)),
        ("params: {n: 2}, model: {a: 1/(1 + n)}", (0, 5, 0.1)),
    ],
)
def test_a_slider_offers_only_values_that_work(project, scene, expected):
    renderer, [slider] = project(f"{{duration: 1, {scene}}}")
    assert (slider.low, slider.high, slider.step) == expected
    for value in (slider.low, slider.low + slider.step, slider.high):
        assert renderer.load({slider: value}, None).error is None
        assert "error" not in renderer.frame(0, 16).info


def test_angles_are_told_from_other_numbers(project):
    renderer, sliders = project("""
        duration: 1
        params: {tilt: {value: pi/4, min: 0.5, max: pi/2}, start: 20°, rest: 90° - start, L: 2, area: pi*4}
        model:
          θ'': -sin(θ)/L
          θ(0): start
          double: 2*start
          arc: L*start
          plain: start/1°
          height: sin(start)
          heading: atan2(1, t)
          turn: 3*t
        objects: [{type: rect, rotation: turn + tilt}]
    """)
    assert set(renderer.frame(0, 16).info["angles"]) == {
        "rest",
        "θ",
        "θ'",
        "θ''",
        "double",
        "heading",
        "turn",
    }
    assert [slider.unit for slider in sliders] == ["°", "°", "", ""]
    assert sliders[0][2:5] == pytest.approx((45, math.degrees(0.5), 90))


def test_the_languages_are_those_that_every_part_has(project):
    renderer, _ = project("""
        strings: {en: {a: A}, de-CH: {a: B}, ja: {a: C}}
        parts: [{scene: {duration: 1, strings: {de: {b: B}, en: {b: A}, ru: {b: C}}}}]
    """)
    assert renderer.load({}, None).info["languages"] == ["en", "de-ch"]
    assert renderer.load({}, None, {"language": "de-ch"}).error is None


def test_values_follow_the_clock(project):
    renderer, _ = project("""
        duration: 4
        clock: time / 2
        model: {y'': -y, y(0): 1, pole: 1 / (t - 1), f(x): x}
        objects:
          - {type: circle, id: ball, velocity: [3, 4]}
          - {type: circle, id: rain, emit: {rate: 2.5}}
    """)
    values = values_at(renderer, 60)
    assert values["t"] == [1]
    assert values["y"] + values["y'"] == pytest.approx([math.cos(1), -math.sin(1)])
    assert values["ball.at"] == pytest.approx([3, 4])
    assert (values["pole"], values["rain.count"]) == ([None], [3])


def coordinates_of_the_red_dot(frame):
    info = frame.info
    pixels = np.frombuffer(frame.pixels, np.uint8).reshape(info["height"], info["width"], 4)
    y, x = (axis.mean() + 0.5 for axis in np.nonzero((pixels[..., :3] == (255, 0, 0)).all(axis=2)))
    for view in reversed(info["views"]):
        left, top, right, bottom = view["window"]
        if left <= x <= right and top <= y <= bottom:
            shares = (x - left) / (right - left), (y - top) / (bottom - top)
            return [a + (b - a) * share for (a, b), share in zip((view["x"], view["y"]), shares, strict=True)]


DOT = "{type: circle, at: [3, 2], radius: 30px, fill: red}"
WORLD = f"view: {{x: [0, 8], y: [-1, 4]}}, objects: [{DOT}]"


@pytest.mark.slow
@pytest.mark.parametrize(
    "scene",
    [
        f"{WORLD}, axes: true",
        f"objects: [{{type: panel, area: right, objects: [{{type: panel, area: bottom, {WORLD}}}]}}]",
        f"objects: [{{type: panel, count: 2, area: [600*index, 0, 600, 500], visible: index == 1, {WORLD}}}]",
        f"objects: [{{type: plot, area: left, {WORLD}}}, {{type: panel, start: 0.9}}]",
        "objects: [{type: scene, file: inner.yaml, area: bottom_right}]",
        "parts: [{scene: inner.yaml}]",
    ],
)
def test_coordinates_are_those_that_the_picture_is_drawn_in(project, tmp_path, scene):
    (tmp_path / "inner.yaml").write_text(f"{{duration: 1, size: 600x600, {WORLD}}}", encoding="utf-8")
    renderer, _ = project(f"{{duration: 1, {scene}}}")
    assert coordinates_of_the_red_dot(renderer.frame(3, 800)) == pytest.approx([3, 2], abs=0.02)


def test_a_lesson_shows_the_values_of_the_part_that_plays(project):
    renderer, [speed] = project("""
        params: {speed: 2}
        parts:
          - scene: {duration: 1, model: {a: t}}
          - {scene: {duration: 1, params: {v: 0}, model: {b: v*t}}, set: {v: speed}, title: Second}
    """)
    renderer.load({speed: 6}, None)
    assert values_at(renderer, 15) == {"t": [0.5], "a": [0.5]}
    assert values_at(renderer, 45) == {}  # the title card
    assert values_at(renderer, 120) == {"t": [0.5], "v": [6], "b": [3]}


def test_a_frame_that_cannot_be_drawn_spoils_no_other(project):
    renderer, _ = project("{duration: 2, objects: [{type: circle, radius: sqrt(1 - t)}]}")
    assert "square root" in renderer.frame(45, 64).info["error"]
    assert len(renderer.frame(15, 64).pixels) == 64 * 36 * 4
    for numbers in ([29, 30, 31, 32], [31, 32]):
        for number, frame in zip(numbers, renderer.frames(numbers, 64).info["frames"], strict=False):
            assert ("error" in frame) == (number > 30)


def test_a_grid_is_inspected_by_its_least_mean_and_greatest_values(tmp_path):
    path = tmp_path / "grid.yaml"
    model = "{k: 2, u': k, u(0): x, slope: gradient(u), psi(0): 1i*x}"
    grid = f"{{type: grid, id: g, cells: [4, 2], model: {model}, fill: red}}"
    path.write_text(f"duration: 1\nview: {{x: [0, 4], y: [0, 2]}}\nobjects: [{grid}]", encoding="utf-8")
    renderer = FrameRenderer(path, {})
    renderer.load({}, None)
    values = dict(renderer.frame(0, 64).info["values"])
    assert [values[name] for name in ("g.k", "min(g.u)", "mean(g.u)", "max(g.u)")] == [[2], [0.5], [2], [3.5]]
