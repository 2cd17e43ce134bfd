import math
import random
import re
from pathlib import Path

import numpy as np
import pytest

import animc
from tests.compose.staged import Staged
from tests.samples import SAMPLES
from tests.scenes import error, read

NIST = {
    "BoxBOD": "b1*(1 - exp(-b2*x))",
    "Chwirut2": "exp(-b1*x)/(b2 + b3*x)",
    "DanWood": "b1*x^b2",
    "Gauss1": "b1*exp(-b2*x) + b3*exp(-(x - b4)^2/b5^2) + b6*exp(-(x - b7)^2/b8^2)",
    "Kirby2": "(b1 + b2*x + b3*x^2)/(1 + b4*x + b5*x^2)",
    "Lanczos3": "b1*exp(-b2*x) + b3*exp(-b4*x) + b5*exp(-b6*x)",
    "Misra1a": "b1*(1 - exp(-b2*x))",
    "Misra1b": "b1*(1 - (1 + b2*x/2)^(-2))",
    "Rat42": "b1/(1 + exp(b2 - b3*x))",
}
TABLE = "data: {run: {rows: {F: [1, 2, 3, 4], x: [0.6, 1.0, 1.6, 2.0]}}}\n"


def fitted(xs, ys, formula, guess, **keys):
    fit = {"data": "run", "x": "x", "y": "y", "formula": formula, "guess": guess, **keys}
    scene = animc.load({"duration": 1, "data": {"run": {"rows": {"x": xs, "y": ys}}}, "fits": {"f": fit}})
    return lambda name: read(scene, f"f.{name}")


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("name", NIST)
def test_certified_values(name, start):
    path = Path(SAMPLES, "nist-strd", f"{name}.dat")
    if not path.exists():
        pytest.skip("NIST's reference data are not here")
    lines = path.read_text(encoding="ascii").splitlines()
    rows = [line.replace("=", " ").split() for line in lines[40:60] if re.match(r"\s*b\d+ =", line)]
    ys, xs = zip(*(map(float, line.split()) for line in lines[60:] if line.strip()), strict=True)
    result = fitted(list(xs), list(ys), NIST[name], {row[0]: float(row[1 + start]) for row in rows})
    for parameter, _, _, value, deviation in rows:
        assert result(parameter) == pytest.approx(float(value), rel=1e-8, abs=0)
        assert result(f"{parameter}_error") == pytest.approx(float(deviation), rel=1e-6, abs=0)


def test_straight_lines_at_any_scale_agree_with_the_closed_form():
    chance = random.Random(5)
    for _ in range(12):
        wide, high, n = (
            10.0 ** chance.randint(-30, 30),
            10.0 ** chance.randint(-30, 30),
            chance.randint(3, 12),
        )
        xs = [wide * chance.uniform(1, 9) for _ in range(n)]
        ys = [high * (3 * x / wide + 20 + chance.gauss(0, 1)) for x in xs]
        mx, my = math.fsum(xs) / n, math.fsum(ys) / n
        sxx = math.fsum((x - mx) ** 2 for x in xs)
        slope = math.fsum((x - mx) * (y - my) for x, y in zip(xs, ys, strict=True)) / sxx
        squares = math.fsum((y - my - slope * (x - mx)) ** 2 for x, y in zip(xs, ys, strict=True))
        s, result = math.sqrt(squares / (n - 2)), fitted(xs, ys, "a*x + b", {"a": 1, "b": 0})
        found = [result(name) for name in ("a", "b", "a_error", "b_error", "r2")]
        r2 = 1 - squares / math.fsum((y - my) ** 2 for y in ys)
        expected = [slope, my - slope * mx, s / math.sqrt(sxx), s * math.sqrt(1 / n + mx * mx / sxx), r2]
        assert found == pytest.approx(expected, rel=1e-9, abs=0)


def test_errors_come_from_y_error_where_there_is_one():
    result = fitted([1, 2], [10, 20], "m", {"m": 0}, y_error="x")
    assert [result("m"), result("m_error"), result("chi2")] == pytest.approx([12, math.sqrt(0.8), 20])


@pytest.mark.parametrize("k", [2e-7, 25, 3e9])
def test_a_reciprocal_is_found_from_far_off(k):
    result = fitted([1, 2, 3, 4], [(f + 0.5) / k for f in (1, 2, 3, 4)], "x/k + c", {"k": 1, "c": 0})
    assert [result("k"), result("c") * k] == pytest.approx([k, 0.5], rel=1e-10)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e3, 1e9])
def test_a_decay_is_found_from_a_guess_in_the_wrong_unit(unit):
    xs, ys = [100 * n * unit for n in range(1, 7)], [900 * math.exp(-n / 2) for n in range(1, 7)]
    result = fitted(xs, ys, "N*exp(-l*x)", {"N": 1, "l": 1})
    assert [result("N"), result("l") * unit] == pytest.approx([900, 0.005], rel=1e-9)
    result = fitted(xs, [y + 20 for y in ys], "c + N*exp(-x/T)", {"c": 0, "N": 1, "T": 1})
    assert [result("c"), result("T") / unit] == pytest.approx([20, 200], rel=1e-9)


def test_a_peak_that_is_guessed_far_from_the_data():
    with pytest.raises(animc.AnimcError, match="bring the curve near the data"):
        fitted([1950, 1960, 1970, 1980], [1, 5, 4, 1], "a*exp(-(x - m)^2/50)", {"a": 1, "m": 1})


def test_a_false_minimum_is_pointed_out():
    xs = [n / 5 for n in range(50)]
    with pytest.warns(UserWarning, match="explains little"):
        fitted(xs, [math.sin(6 * x) for x in xs], "a*sin(w*x)", {"a": 1, "w": 1})


def test_a_power_law_through_the_origin():
    result = fitted([0, 1, 4, 9], [0, 2, 16, 54], "a*x^n", {"a": 1, "n": 1})
    assert [result("a"), result("n")] == pytest.approx([2, 1.5], rel=1e-12)


def test_the_bits_are_the_same_everywhere():
    result = fitted([0, 1, 2, 3, 4], [10.1, 6.0, 3.7, 2.2, 1.4], "a*exp(-x/tau)", {"a": 1, "tau": 1})
    assert [result("tau").hex(), result("tau_error").hex()] == [
        "0x1.fb13f11c4b693p+0",
        "0x1.7afe64f2c6a74p-6",
    ]


def test_results_drive_a_model_and_the_curve_spans_the_data():
    scene = Staged(f"""duration: 1\n{TABLE}
fits: {{hooke: {{data: run, x: F, y: x, formula: F/k + c, guess: {{k: 1, c: 0}}}}}}
model: {{z': hooke.k, z(0): 0}}
checks: [{{at: 1, expect: z, near: 1/0.48}}]
objects: [{{type: plot, series: [{{fit: hooke}}]}}]""")
    assert not scene.loaded.failed_checks()
    x, y = scene.in_view(np.concatenate([line.points for line in scene.lines(0)[:-1]])).T
    assert (x.min(), x.max()) == pytest.approx((1, 4))
    assert y == pytest.approx(0.48 * x + 0.1)
    assert scene.layout.legend(scene.layout.spaces[-1])


def test_x_stands_for_the_abscissa_where_no_column_has_that_name():
    scene = Staged("""
        duration: 1
        data: {gas: {rows: {V: [1, 2, 4], p: [8, 4, 2]}}}
        fits: {boyle: {data: gas, x: 1/V, y: p, formula: a*x, guess: {a: 1}}}
        objects: [{type: plot, axes: {x_scale: log, y_scale: log}, series: [{fit: boyle}]}]""")
    x, y = scene.in_view(scene.lines(0)[0].points).T
    assert y == pytest.approx(x + np.log10(8))


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("formula: a*b*F, guess: {a: 1, b: 2}", 'cannot tell "a" and "b" apart'),
        ("formula: a + b*F + c, guess: {a: 1, b: 2, c: 0}", 'cannot tell "a" and "c" apart'),
        ("formula: -exp(a*F), guess: {a: 1}", "does not converge"),
        ("formula: a + b*F + c*F^2 + d*F^3, guess: {a: 1, b: 1, c: 1, d: 1}", "at least 5 rows"),
        ("formula: F/k, guess: {k: 0}", "no finite value or slope in row 1"),
        ("formula: a*F, guess: {a: 1, b: 1}", 'does not use "b"'),
        ("formula: a*F + b, guess: {a: 1}", 'unknown name "b"'),
        ("formula: linear, guess: {a: 1}", "write the formula out"),
        ("formula: a*x, guess: {a: 1}", "meant to predict"),
        ("formula: a*F, guess: {a: 1}, y_error: F - 1", "not above 0 in row 1"),
        ("formula: a*F, guess: {a: f.a}", "depends on itself"),
    ],
)
def test_mistakes(keys, expected):
    found = str(error(f"{TABLE}fits: {{f: {{data: run, x: F, y: x, {keys}}}}}"))
    assert expected in found
    assert "scene.yaml:2:" in found
