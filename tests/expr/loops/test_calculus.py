"""`derivative`, `integral` and `solve`, against closed forms."""

import math
import random

import numpy as np
import pytest

from animc.expr.easing import EASINGS
from tests.scenes import error, load, read, value


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("derivative(x^3, x, 2)", 12),
        ("derivative(x^x, x, 2)", 4 * (1 + math.log(2))),
        ("derivative(tanh(x), x, 30)", 4 * math.exp(-60)),
        ("derivative(erf(x), x, 1)", 2 / math.sqrt(math.pi) / math.e),
        ("derivative(1/r, r, 1e-15)", -1e30),
        ("derivative(derivative(derivative(sin(2*x), x), x), x, 1)", -8 * math.cos(2)),
        ("derivative(x*derivative(x + y, y, 1), x, 1)", 1),
        ("derivative(sum(x^k/factorial(k) for k in range(40)), x, 0)", 1),
        ("derivative(prod(x + k for k in range(30)), x, 0)", math.factorial(29)),
        ("derivative(max(k*x for k in range(50)), x, 1)", 49),
        ("derivative(iterate(a*x, x, a, 9), a, 2)", 10 * 2**9),
        ("derivative(integral(exp(-a*x), x, -a, a), a, 1)", 4 * math.cosh(1) - 2 * math.sinh(1)),
        ("derivative(derivative(solve(x^2 == a, x, 1), a), a, 4)", -1 / 32),
        ("derivative(p.x*p.y^2, p, [3, 2])", [4, 12]),
        ("derivative([cos(s), sin(s)], s, 0)", [0, 1]),
        ("derivative(z^3, z, 1 + 1i)", 6j),
        ("derivative(abs(x + 4i), x, 3)", 0.6),
        ("derivative(ease_in_quint(x), x, 0.5)", 5 / 16),
        ("derivative(cubic_bezier(1/3, 0, 2/3, 1, x), x, 0.25)", 1.125),
    ],
)
def test_derivatives(formula, expected):
    assert value(formula) == pytest.approx(expected, rel=2e-14, abs=0)


def test_every_easing_and_noise_has_the_slope_that_differences_show():
    scene = load("")
    for call in [*(f"{name}(X)" for name in EASINGS), "noise(X)", "noise(X, 2*X)"]:
        up, down, plain = (call.replace("X", x) for x in ("0.370001", "0.369999", "x"))
        slope, difference = read(scene, f"[derivative({plain}, x, 0.37), ({up} - {down})/2e-6]")
        assert slope == pytest.approx(difference, abs=1e-7), call


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("integral(x^2, x, 3, 0)", -9),
        ("integral(1/x, x, 2, 2)", 0),
        ("integral(sin(x), x, 0, 2*pi)", 0),
        ("integral(x*exp(-x^2), x, -inf, inf)", 0),
        ("integral(exp(-x^2), x, -1e99, 1e99)", math.sqrt(math.pi)),
        ("integral(exp(-(x - 1000)^2), x, -1e6, 1e6)", math.sqrt(math.pi)),
        ("integral(x*exp(-(x/1e-10)^2), x, 0, 1)", 5e-21),
        ("integral(x^3/(exp(x) - 1), x, 0, 1e9)", math.pi**4 / 15),
        ("integral(3.986e14/r^2, r, 6.371e6, 1e30)", 3.986e14 / 6.371e6),
        ("integral(exp(-x^2), x, inf, -inf)", -math.sqrt(math.pi)),
        ("integral(exp(-x^2), x, -inf, 1e5)", math.sqrt(math.pi)),
        ("integral(x^20*exp(-x), x, 0, inf)", math.factorial(20)),
        ("integral(x^-1.2, x, 1, inf)", 5),
        ("integral(x^2*exp(x)/(exp(x) - 1)^2, x, 0, inf)", math.pi**2 / 3),
        ("integral(4*r^2/5.29e-11^3*exp(-2*r/5.29e-11), r, 0, inf)", 1),
        ("integral(exp(-x^2) + exp(-(x - 1e4)^2), x, -inf, inf)", 2 * math.sqrt(math.pi)),
        ("integral(exp(-((x - 656e-9)/1e-11)^2), x, 0, 1)", 1e-11 * math.sqrt(math.pi)),
        ("integral(1 + exp(-(1e4*x - 53e3)^2), x, 0, 10)", 10 + 1e-4 * math.sqrt(math.pi)),
        ("integral((x - 333)^2*exp(-1e4*(x - 333)^2), x, -1000, 1000)", 5e-7 * math.sqrt(math.pi)),
        ("integral(1 if 300 < x < 301 else 0, x, 0, 1000)", 1),
        ("integral(1/sqrt(1 - x^2), x, -1, 1)", math.pi),
        ("integral(ln(x), x, 0, 1)", -1),
        ("integral(x^-0.9, x, 0, 1)", 10),
        ("integral(sin(x)/x, x, -1, 1)", 2 * 0.946083070367183),
        ("integral(sin(x), x, 0, 1000)", 1 - math.cos(1000)),
        ("integral(floor(x), x, 0, 10.5)", 50),
        ("integral(1 if x < 0.001 else 0, x, 0, 1)", 0.001),
        ("integral(integral(x*y, y, 0, x), x, 0, 1)", 1 / 8),
        ("integral(exp(1i*x), x, 0, pi/2)", 1 + 1j),
        ("solve(cos(x) - x, x, 1)", 0.7390851332151607),
        ("solve(sin(x), x, 1.5)", 0),
        ("solve(sin(x), x, 1.6)", math.pi),
        ("solve(tan(x) == x, x, 4.7)", 4.493409457909064),
        ("solve(x^2 - 2*x + 1, x, 3)", 1),
        ("solve(x - sin(x), x, 1)", 0),
        ("solve((x - 1)*(x - 1.0001), x, 5)", 1.0001),
        ("solve(ln(x) + 30, x, 1)", math.exp(-30)),
        ("solve(sqrt(2 - x^2), x, 1)", math.sqrt(2)),
        ("solve(x^2 - 1e60, x, 1)", 1e30),
        ("solve(integral(exp(s), s, 0, x) == 1, x, 0)", math.log(2)),
    ],
)
def test_integrals_and_roots(formula, expected):
    assert value(formula) == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("kelvin", [2.725, 5772, 1e7])
def test_plancks_law_gives_stefans(kelvin):
    scene = load(f"""
        model:
          h: 6.62607015e-34
          c: 299792458
          kT: 1.380649e-23*{kelvin}
          by_length: integral(2*pi*h*c^2/s^5/(exp(h*c/(s*kT)) - 1), s, 0, inf)
          by_frequency: integral(2*pi*h*f^3/c^2/(exp(h*f/kT) - 1), f, 0, 1e30)
        """)
    expected = [5.670374419184e-8 * kelvin**4] * 2
    assert read(scene, "[by_length, by_frequency]") == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("amplitude", [0.001, 0.01, 0.05, 1, 3.14])
def test_the_period_of_a_pendulum_is_that_by_gausss_mean(amplitude):
    a, b = 1.0, math.cos(amplitude / 2)
    for _ in range(12):
        a, b = (a + b) / 2, math.sqrt(a * b)
    found = value(f"4*integral(1/sqrt(2*(cos(x) - cos({amplitude}))), x, 0, {amplitude})")
    assert found == pytest.approx(math.tau / a, rel=1e-7)


def test_at_any_scale():
    chance, scene = random.Random(3), load("")
    for _ in range(40):
        size, unit = (10 ** chance.uniform(-30, 30) for _ in range(2))
        a, b, w = chance.uniform(-9, 9), chance.uniform(-9, 9), chance.uniform(0.1, 30)
        found = read(scene, f"integral({size}*(2 + cos({w}*x/{unit})), x, {a * unit}, {b * unit})")
        exact = 2 * (b - a) + (math.sin(w * b) - math.sin(w * a)) / w
        assert found == pytest.approx(size * unit * exact, rel=1e-9, abs=0)
        found = read(scene, f"solve({size}*(exp(x/{unit}) - {w}), x, {a * unit})")
        assert found == pytest.approx(unit * math.log(w), rel=1e-9, abs=0)


def test_copies_have_the_same_bits_as_single_values():
    formulas = [
        "integral(sqrt(x)*cos(N*x), x, 0, 30*N)",
        "integral(exp(-(x - 90*N)^2), x, -inf, N^3)",
        "solve(x^3 - N*x - 1, x, 2)",
        "sum(sin(k*N) for k in range(9*N))",
        "derivative(erf(x/3), x, N)",
    ]
    model = ", ".join(f"v{n}: '{text.replace('N', 'index')}'" for n, text in enumerate(formulas))
    scene = load(f"objects: [{{type: circle, id: c, count: 8, model: {{{model}}}}}]")
    for n, text in enumerate(formulas):
        assert read(scene, f"c.v{n}") == [read(scene, text.replace("N", f"({k} + t)")) for k in range(8)]


def test_the_derivative_of_a_sum_over_copies():
    scene = load("""
        model:
          V(p): sum(1/length(p - q.at))
          slope(x): derivative(V([x, 0]), x)
          a': slope(t + 3)
        objects:
          - {type: circle, id: q, count: 2, at: [index, 0]}
          - {type: circle, id: probe, count: 2, model: {E: '-derivative(V(p), p, [index + 2, 0])'}}
        """)
    assert read(scene, "probe.E.x") == pytest.approx([1 + 1 / 4, 1 / 4 + 1 / 9], rel=1e-15)
    assert read(scene, "derivative(slope(x), x, 2)") == pytest.approx(2 + 2 / 8, rel=1e-15)
    assert read(scene, "a", 1) == pytest.approx(1 / 4 - 1 / 2)
    assert read(scene, "solve(sum(q[k].x - s for k in range(q.count)), s, 9)") == 0.5


def test_the_nearest_root_of_a_wave():
    scene = load(
        "objects: [{type: circle, id: c, count: 2000, model: {g: 'random(-99, 99)', r: 'solve(sin(x), x, g)'}}]"
    )
    nearest = np.round(np.array(read(scene, "c.g")) / math.pi) * math.pi
    assert read(scene, "c.r") == pytest.approx(nearest, abs=1e-12)


def test_a_prime_on_a_function_points_to_derivative():
    assert "write derivative(f(x), x, 2)" in str(error("model:\n  f(x): x^2\n  a: f'(2)"))


def test_in_a_model():
    scene = load("""
        model:
          U(x): 2*x^2
          x'': -derivative(U(x), x)
          x(0): 1
          a': solve(s^3 == t + 1, s, 1)
          b': integral(2*s, s, 0, t)
        """)
    expected = [math.cos(2), 0.75 * (2 ** (4 / 3) - 1), 1 / 3]
    assert read(scene, "[x, a, b]", 1) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("formula", "closed"),
    [
        ("solve(s^2 == x, s, 1)", "sqrt(x)"),
        ("integral(1/s, s, 1, x)", "ln(x)"),
        ("derivative(x^3/3, x)", "x^2"),
    ],
)
def test_a_curve_is_that_of_the_closed_form_with_its_gap(formula, closed):
    one, other = (
        load(f"view: {{x: [-1, 5], y: [-2, 3]}}\nobjects: [{{type: curve, y: '{y}'}}]").frame(
            0, size=(320, 180)
        )
        for y in (formula, closed)
    )
    assert np.abs(one.astype(int) - other).max() <= 8


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("integral(1/x, x, -1, 1)", "diverges, or is too steep to compute, near x = 0"),
        ("integral(1/(x - 0.3), x, 0, 1)", "near x = 0.3"),
        ("integral(tan(x), x, 0, pi)", "near x = 1.5708"),
        ("integral(sqrt(x), x, -1, 1)", "what is integrated has no finite value"),
        ("integral(sin(x*x), x, 0, 1e3)", "does not settle"),
        *(
            (f"integral({f}, x, 1, inf)", "towards infinity")
            for f in ("1/x", "sin(x)", "exp(x)", "x^3/(1 + x^4)", "(1 + x^4)^-0.25")
        ),
        ("integral(sqrt(-x), x, 1, inf)", "what is integrated has no finite value"),
        ("integral(sqrt(x)*exp(-x^2), x, -inf, inf)", "what is integrated has no finite value"),
        ("integral(sqrt(1 - x), x, 0, 1.0001)", "near x = 1"),
        ("sum(1/k^2 for k in range(1, inf))", "large enough"),
        ("integral(t, t, 0, 1)", "cannot be the variable"),
        ("integral(x, 0, 1, x)", "name of its variable"),
        *((f"solve({f}, x, 1)", "no root") for f in ("x^2 + 1e-30", "exp(-x)", "1/x", "floor(x) - 2.5")),
        ("solve(tanh(x) - 1, x, 1)", "no root"),
        ("solve(x > 2, x, 1)", "condition"),
        ("derivative(ln(x), x, -1)", "logarithm"),
        ("derivative(x^2, x)", "say where"),
        ("integral(exp(-x), x, 0, ∞)", "write inf"),
        ("derivative(factorial(x), x, 3)", "whole numbers"),
        ("derivative(integral(1 if x < a else 0, x, 0, 1), a, 0.5)", "jump that moves"),
    ],
)
def test_failures_are_named_and_located(formula, words):
    found = error(f"model:\n  a(0): '{formula}'")
    assert words in str(found)
    assert found.diagnostics[0].span.line == 2


@pytest.mark.parametrize(
    "call",
    ["derivative(%s, 2)", "integral(%s, 0, 1)", "solve(%s, 1)", "iterate(%s, 1, 2)", "escape(%s, 1, 0, 2)"],
)
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("E, x", "does not occur"),
        ("t - 1, t", "cannot be the variable"),
        ("time, time", "cannot be the variable"),
    ],
)
def test_the_variable_is_written_in_the_first_argument_and_is_no_time(call, arguments, words):
    assert words in str(error(f"model: {{x: 3, E: x^2, a: '{call % arguments}'}}"))
