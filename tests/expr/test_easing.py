import math
import random

import numpy as np
import pytest

from animc.expr.easing import EASINGS, cubic_bezier

pytestmark = pytest.mark.filterwarnings("error")

FAMILIES = ["quad", "cubic", "quart", "quint", "sine", "expo", "circ", "back", "elastic", "bounce"]
PROGRESS = [-math.inf, -1.0, -0.0, 1e-300, *(n / 88 for n in range(89)), 2.0, math.inf, math.nan]


def bits(values):
    return [float(value).hex() for value in values]


def test_every_name_of_the_language():
    stems = ["ease_in", "ease_out", "ease_in_out"]
    assert set(EASINGS) == {"linear", "step", *stems, *(f"{s}_{f}" for s in stems for f in FAMILIES)}


@pytest.mark.parametrize("name", EASINGS)
def test_exact_ends_and_the_same_bits_for_arrays(name):
    ease = EASINGS[name]
    assert [ease(p) for p in (-5, 0, 1, 5)] == [0, 0, 1, 1]
    assert math.isnan(ease(math.nan))
    assert {type(ease(p)) for p in [*PROGRESS, 0, 1]} == {float}
    assert bits(ease(np.array(PROGRESS))) == bits(map(ease, PROGRESS))


@pytest.mark.parametrize("name", [name for name in EASINGS if name != "step"])
def test_no_jumps(name):
    assert np.abs(np.diff(EASINGS[name](np.linspace(0, 1, 20001)))).max() < 0.011


@pytest.mark.parametrize(
    ("name", "p", "expected"),
    [
        ("linear", 0.25, 0.25),
        ("step", 0.999, 0),
        ("ease_in", 0.25, 0.0625),
        ("ease_out", 0.25, 0.4375),
        ("ease_in_out", 0.25, 0.125),
        ("ease_in_out", 0.75, 0.875),
        ("ease_in_back", 0.4, -0.099352),
        ("ease_in_bounce", 0.4, 0.2275),
        ("ease_out_bounce", 2.625 / 2.75, 0.984375),
        ("ease_out_cubic", 0.4, 0.784),
        ("ease_in_quart", 0.4, 0.0256),
        ("ease_in_out_quint", 0.4, 0.16384),
        ("ease_out_sine", 1 / 3, 0.5),
        ("ease_in_expo", 0.4, 1 / 64),
        ("ease_in_circ", 0.6, 0.2),
        ("ease_in_out_back", 0.4, 0.089926),
        ("ease_out_elastic", 0.4, 1.03125),
        ("ease_in_out_elastic", 0.4, -0.117462),
    ],
)
def test_known_values(name, p, expected):
    assert EASINGS[name](p) == pytest.approx(expected, abs=1e-6)


def test_cubic_bezier_matches_css():
    assert cubic_bezier(0.25, 0, 0.75, 1, 0.25) == pytest.approx(0.18235, abs=1e-5)
    assert cubic_bezier(0.25, 0, 0.75, 1, 0.9) == pytest.approx(0.96021, abs=1e-5)
    assert [cubic_bezier(0.3, -2, 0.1, 3, p) for p in (-1, 0, 1, 2)] == [0, 0, 1, 1]
    assert cubic_bezier(1, 0, 0, 1, 0.5) == pytest.approx(0.5, abs=1e-4)  # upright there


def test_cubic_bezier_passes_through_its_curve():
    def coordinate(first, second, u):
        return 3 * (1 - u) ** 2 * u * first + 3 * (1 - u) * u**2 * second + u**3

    rng = random.Random(1)
    cases = []
    for _ in range(200):
        a, b, c, d, u = rng.random(), rng.uniform(-2, 2), rng.random(), rng.uniform(-2, 2), rng.random()
        cases.append((a, b, c, d, coordinate(a, c, u)))
        assert cubic_bezier(*cases[-1]) == pytest.approx(coordinate(b, d, u), abs=1e-10)
    assert bits(cubic_bezier(*np.array(cases).T)) == bits(cubic_bezier(*case) for case in cases)


@pytest.mark.parametrize("slot", range(5))
def test_any_argument_of_cubic_bezier_may_be_an_array(slot):
    def with_argument(value):
        return cubic_bezier(*(value if n == slot else 0.3 for n in range(5)))

    assert bits(with_argument(np.array(PROGRESS))) == bits(map(with_argument, PROGRESS))
    assert math.isnan(with_argument(math.nan))


def test_a_curve_that_css_forbids_has_no_value():
    assert math.isnan(cubic_bezier(1.5, 0, 0.5, 1, 0.5))
