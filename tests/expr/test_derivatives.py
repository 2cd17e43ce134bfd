"""Symbolic derivatives agree with finite differences."""

import random

import pytest
from pytest import approx

import animc
from animc.expr.derivatives import derivative
from animc.expr.easing import EASINGS
from animc.expr.program import Program
from animc.expr.state import T
from animc.expr.values import WrongKind

# Each is defined for all numbers, and none grows fast.
FORMS = [
    *("({a} + {b})", "({a} - {b})", "(-{a})", "({a}*{b})", "({a}/(2 + sin({b})))", "({a} % 0.7)"),
    *("sin({a})", "cos({a})", "tan(sin({a}))", "asin(sin({a})/2)", "acos(cos({a})/2)", "atan({a})"),
    *(
        "sinh(sin({a}))",
        "cosh(sin({a}))",
        "tanh({a})",
        "exp(sin({a}))",
        "ln(2 + sin({a}))",
        "log10(1 + {a}^2)",
    ),
    *("sqrt(1 + {a}^2)", "((2 + sin({a}))^cos({b}))", "atan2({a}, 2 + sin({b}))", "length([{a}, 1])"),
    *("abs({a})", "min({a}, {b})", "max({a}, {b})", "clamp({a}, 0, 1)", "floor({a})", "sign({a})"),
    *("({a} if t > 0.5 else {b})", "[{a}, {b}][floor(2*t) % 2]", "lerp({a}, {b}, t)"),
]
STEP = 1e-6


@pytest.fixture(scope="module")
def scene():
    return animc.load(
        {"duration": 1, "objects": [{"type": "circle", "id": "c", "count": 2, "at": ["t", 0]}]}
    )._scene


def formula(rng, depth):
    if not depth:
        return rng.choice(["t", "(2*t)", "(1 - t)", f"{rng.uniform(0.1, 2):.3f}"])
    return rng.choice(FORMS).format(a=formula(rng, depth - 1), b=formula(rng, depth - 1))


def rate_of(node):
    return derivative(node, {node.graph.t.data: node.graph.number(1)})


def slopes(node, t):
    """The symbolic one, and the differences on either side."""
    program, state = Program([node, rate_of(node)]), [0.0] * len(node.graph.slots)
    values = []
    for state[T] in (t - STEP, t, t + STEP):
        values.append(program(state))
    (before, _), (now, slope), (after, _) = values
    return slope, (now - before) / STEP, (after - now) / STEP


@pytest.mark.parametrize("seed", range(8))
def test_random_formulas_and_their_second_derivatives(scene, seed):
    rng, compared = random.Random(seed), 0
    for _ in range(20):
        text, t = formula(rng, 3), rng.uniform(0.05, 0.95)
        node = scene.plan.formula(text)
        for slope, left, right in (slopes(node, t), slopes(rate_of(node), t)):
            if left == approx(right, rel=1e-2, abs=1e-2):  # not at a kink
                assert slope == approx((left + right) / 2, rel=1e-6, abs=1e-6), f"{text} at {t}"
                compared += 1
    assert compared >= 36


@pytest.mark.parametrize("function", [*EASINGS, "noise"])
def test_functions_without_a_rule(scene, function):
    node = scene.plan.formula(f"{function}(t)")
    for t in (0.1, 0.3, 0.6, 0.85):
        slope, left, right = slopes(node, t)
        assert slope == approx((left + right) / 2, rel=1e-4, abs=1e-5)


def test_a_sum_over_moving_copies_is_refused(scene):
    node = scene.plan.formula("sum(c.x*c.index)")
    with pytest.raises(WrongKind, match="rate of change"):
        rate_of(node)
