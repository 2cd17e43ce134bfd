"""An override keeps the declared kind and unit."""

import math

import pytest
from pytest import approx

from tests.scenes import error, load, read


@pytest.mark.parametrize(
    ("declared", "given", "expected"),
    [
        ("90° - 2*b", "30", math.pi / 6),
        ("sin(30°)", "0.25", 0.25),
        ("50%", "20", 0.2),
        ("true", "no", 0),
        ("[1, 2, 3]", "[4, 5]", [4, 5]),
        ("red", "#00ff00", [0, 255, 0, 1]),
        ("red", [1, 2, 3], [1, 2, 3]),
        ("{value: 1, min: 0, max: 2}", "5*b", 5),
    ],
)
def test_accepted(declared, given, expected):
    assert read(load(f"params: {{a: {declared}, b: 1}}", set={"a": given}), "a") == approx(expected)


@pytest.mark.parametrize(
    ("declared", "given", "message"),
    [
        ("1", "[1, 2]", "is a number, so it cannot be set to a point"),
        ("{value: 1, min: 0, max: 2}", "red", "is a number, so it cannot be set to a colour"),
        ("b", 3, "is a point, so it cannot be set to a number"),
        ("red", "[1, 2]", "is a colour, so it cannot be set to a point"),
        ("[b, b]", "[1, 2]", "cannot be set to a point"),
        ("{text: A}", [1, 2], "expected text"),
    ],
)
def test_another_kind_is_refused(declared, given, message):
    problem = error(f"params: {{a: {declared}, b: [0, 0]}}", set={"a": given})
    assert message in str(problem)
    assert problem.exit_status == 2


def test_two_params_may_swap_which_follows_the_other():
    assert read(load("params: {a: 2*b, b: 1}", set={"a": 6, "b": "a/2"}), "b") == 3


def test_a_theme_changes_its_colours_and_keeps_its_sizes():
    text = "theme: {ink: navy, font_size: 50}\nobjects: [{type: text, id: a, text: A}]"
    scene = load(text, theme="dark")
    assert read(scene, "a.font_size") == 50
    assert read(scene, "ink") == read(load("theme: dark"), "ink")


def test_what_uses_a_refused_override_adds_no_error():
    (problem,) = error("params: {r: 1}\nobjects: [{type: circle, radius: r}]", set={"r": [1, 2]}).diagnostics
    assert "cannot be set to a point" in problem.message
