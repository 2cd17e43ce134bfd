"""Complex numbers against cmath, and wherever a scene can use one."""

import cmath
import random

import pytest

from animc.simulate.data_columns import DataColumns
from tests.scenes import error, load, read, value


def test_arithmetic_and_functions_agree_with_cmath():
    chance, scene = random.Random(1), load("")
    names = {
        name: getattr(cmath, name) for name in ["exp", "sqrt", "sin", "cos", "tan", "sinh", "cosh", "tanh"]
    }
    names |= {"ln": cmath.log, "arg": cmath.phase, "abs": abs, "conj": complex.conjugate}
    formulas = [*(f"{name}(Z)" for name in names), "Z*W - Z", "-Z/W", "Z**W", "Z**-5", "2**Z", "1 + Z/3"]
    for formula in formulas * 5:
        z, w = (complex(chance.uniform(-3, 3), chance.uniform(-3, 3)) for _ in range(2))
        text = formula.replace("Z", str(z)).replace("W", str(w)).replace("j)", "i)").replace("coni)", "conj)")
        assert read(scene, text) == pytest.approx(eval(formula, {**names, "Z": z, "W": w}), rel=1e-13), text


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("1i^2", -1),
        ("sqrt(-4 + 0i)", 2j),
        ("sqrt(conj(-4 + 0i))", 2j),
        ("arg(-(1 + 0i))", cmath.pi),
        ("(0i)^t", 1),
        ("1/(1e200i)", -1e-200j),
        ("[(3 + 4i).re, (3 + 4i).im, t.im]", [3, 4, 0]),
        ("1i if t > 1 else 2", 2),
        ("2 + 0i == 2", 1),
        ("mean([1, 1i])", 0.5 + 0.5j),
        ("sum(k*1i for k in range(101))", 5050j),
        ("prod(1 + 1i for k in range(40))", 2**20),
        ("iterate(z^2 + 1i, z, 0, 5)", -1j),
    ],
)
def test_values(formula, expected):
    assert value(formula) == pytest.approx(expected, rel=1e-15, abs=0)


def test_a_variable_turns_complex_with_its_equation():
    scene = load("""
        model: {z': 1i*z, z(0): 1, w': z}
        objects: [{type: circle, id: c, at: w}]
        checks: [{at: 1, expect: z, near: exp(1i)}, {at: 0, expect: z, near: 1}, {at: 0, expect: 1, near: z}]
        """)
    assert not scene._scene.failed_checks()
    w = (cmath.exp(1j) - 1) / 1j
    assert read(scene, "w", 1) == pytest.approx(w)
    assert read(scene, "c.at", 1) == pytest.approx([w.real, w.imag])
    assert DataColumns(scene._scene.plan, ["z"]).names(scene._scene.run) == ["z.re", "z.im"]
    assert list(scene.data(at=0)) == ["t", "z.re", "z.im", "w.re", "w.im"]


def test_on_copies():
    scene = load("objects: [{type: circle, id: c, count: 4, model: {z: index + 2i}}]")
    assert read(scene, "c.z") == [2j, 1 + 2j, 2 + 2j, 3 + 2j]
    assert read(scene, "mean(c.z)") == 1.5 + 2j


@pytest.mark.parametrize(
    ("text", "written"),
    [("{z:.1f}", "3.0 − 4.0i"), ("$w = \\val{conj(z)}$", "$w = 3 + 4i$"), ("{exp(pi*1i)}", "−1 + 0i")],
)
def test_in_text(text, written):
    one, other = (
        load(f"params: {{z: 3 - 4i}}\nobjects: [{{type: text, text: '{words}'}}]").frame(0, size=(320, 180))
        for words in (text, written)
    )
    assert (one == other).all()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("params: {i: 3, a: 2i}", "2*i"),
        ("params: {a: 'sum(2i for i in range(3))'}", "2*i"),
        ("params: {a: 2*i}", "write 1i"),
        ("params: {a: 1i < 2}", ".re or .im"),
        ("params: {a: 'max(k*1i for k in range(3))'}", ".re or .im"),
        ("params: {a: sqrt(-1)}", "negative"),
        ("params: {a: '[1, 2] + 1i'}", "[z.re, z.im]"),
        ("objects: [{type: circle, radius: 2i}]", "not a complex number"),
        ("model: {z(0): 1}\nevents: [{at: 0.5, set: {z: 1i}}]", "z(0): 1 + 0i"),
    ],
)
def test_mistakes(text, words):
    assert words in str(error(text))
