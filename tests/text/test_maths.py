import random

import numpy as np
import pytest

from animc.text.layout import Maths, TextError, TextStyle, Words, lay_out
from animc.text.maths import commands, formula, symbols
from tests.text.shapes import boxes

SIZE = 100


def block(latex, **style):
    return lay_out((Maths(latex),), TextStyle(SIZE, **style))


@pytest.mark.parametrize(
    ("latex", "message", "culprit"),
    [
        (r"\farc12", "unknown LaTeX command", r"\farc"),
        (r"\frac{a", "never closed", "{a"),
        (r"\frac{\val{12}", "never closed", "{"),
        ("a}", "closes nothing", "}"),
        (r"\frac{a}", "lacks an argument", r"\frac"),
        (r"{\sqrt}", "lacks an argument", r"\sqrt"),
        ("x^", "lacks an argument", "^"),
        ("x^^2", "lacks an argument", "^"),
        ("x^2^3", "double superscript", "^2^"),
        ("x^2'", "double superscript", "^2'"),
        ("x_1^2_3", "double subscript", "_1^2_"),
        (r"\sqrt[3{x}", "never closed", r"\sqrt"),
        (r"\left(x", r"has no \right", r"\left"),
        (r"x\right)", r"has no \left", r"\right"),
        (r"\left{x\right}", "followed by a bracket", r"\left"),
        (r"\begin{pmatix}1\end{pmatix}", "unknown environment", "pmatix"),
        (r"\begin{cases}1", "never ended", r"\begin"),
        (r"\begin{cases}1\end{matrix}", "is ended by", "matrix"),
        (r"1\end{cases}", r"has no \begin", r"\end"),
        (r"\begin{array}{q}1\end{array}", "does not describe columns", "q"),
        (r"\begin{array}{c}1&2\end{array}", "more columns", "array"),
        (r"\text{a \frac12}", "inside text", r"\frac"),
        (r"\text{a", "never closed", "{a"),
        (r"x\limits_1", "must follow an operator", r"\limits"),
        (r"\hspace{far}", "length", r"\hspace"),
        ("x\\", "unknown LaTeX command", "\\"),
        ("\theta", r"backslash of \theta", "heta"),
        ("{" * 500, "too deeply", "{" * 20),
        (r"\sqrt" * 500, "too deeply", r"\sqrt" * 4),
    ],
)
def test_mistakes_are_named(latex, message, culprit):
    with pytest.raises(TextError) as caught:
        block(latex)
    assert message in caught.value.message
    assert caught.value.culprit == culprit
    assert caught.value.hint


@pytest.mark.parametrize(
    ("latex", "fix"),
    [
        (r"\farc", r"\frac"),
        (r"\alpah", r"\alpha"),
        (r"\Omgea", r"\Omega"),
        (r"\lamda", r"\lambda"),
        (r"\Deltat", r"\Delta t"),
        (r"\R", r"\mathbb{R}"),
    ],
)
def test_an_unknown_command_gets_a_suggestion(latex, fix):
    with pytest.raises(TextError) as caught:
        block(latex)
    assert fix in caught.value.hint


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (r"\frac12", r"{1 \over 2}"),
        ("x_1^2", "x^{2}_{1}"),
        ("f'", r"f^{\prime}"),
        (r"\alpha\le\pi\cdot 2", "α≤π·2"),
        (r"a\not=b", r"a\ne b"),
        (r"30^\circ", "30°"),
        ("a<b&c%", r"a\lt b\&c\%"),
        (r"{\rm d}x", r"\mathrm{d}x"),
        (r"\mathbb R", "ℝ"),
    ],
)
def test_spellings_agree(one, other):
    assert block(one).path().points == pytest.approx(block(other).path().points)


def test_spaces_are_those_of_tex():
    mu = (block(r"a\quad b").width - block("ab").width) / 18
    assert block("a=b").width - block("a{=}b").width == pytest.approx(10 * mu)
    assert block("a+b").width - block("a{+}b").width == pytest.approx(8 * mu)
    assert block("(-b)").width == pytest.approx(block("({-}b)").width)
    assert block("9,81").width - block("9,81", language="de").width == pytest.approx(3 * mu)
    assert block("1,2,3").width == block("1,2,3", language="de").width


def test_maths_matches_the_text_beside_it():
    word, letter = boxes(lay_out((Words("H"), Maths("H")), TextStyle(SIZE)))
    assert letter[3] == pytest.approx(word[3], abs=0.01)
    assert letter[1] == pytest.approx(word[1], abs=0.03 * SIZE)


def test_a_fraction_is_full_size_and_clear_of_its_bar():
    above, bar, below = boxes(block(r"\frac{g}{b}"))
    assert above[3] < bar[1] < bar[3] < below[1]
    assert above[3] - above[1] == pytest.approx(np.ptp(block("g").path().points[:, 1]))


@pytest.mark.parametrize("rows", [2, 3, 7])
@pytest.mark.parametrize("environment", ["pmatrix", "bmatrix", "Bmatrix", "vmatrix"])
def test_brackets_fit_their_content_in_one_piece(environment, rows):
    matrix = block(rf"\begin{{{environment}}}" + r"1\\" * rows + rf"\end{{{environment}}}")
    bracket, *cells, _ = boxes(matrix)
    assert len(cells) == rows
    assert -0.1 * SIZE < cells[0][1] - bracket[1] < 0.4 * SIZE
    assert -0.1 * SIZE < bracket[3] - cells[-1][3] < 0.5 * SIZE
    assert len(matrix.clusters()[0].ends) == 1


def test_text_in_other_scripts():
    assert [len(block(rf"v_\text{{{word}}}").clusters()) for word in ("тр", "אב", "速さ")] == [3, 3, 3]
    first, value, last = boxes(block(r"\text{א \val{1} ב}"))
    assert first[0] > value[0] > last[0]


def test_a_changed_value_swaps_glyphs_without_a_new_layout():
    template = r"x=\frac{\val{%s}}{2}+\text{a \val{%s}}"
    zeros = block(template % ("00,0", "0"))
    layouts = formula._template.cache_info().misses
    changed = block(template % ("17,4", "9"))
    assert formula._template.cache_info().misses == layouts
    assert (changed.width, changed.height) == (zeros.width, zeros.height)
    shown = changed.clusters()
    for place, digit in ((2, "1"), (3, "7"), (5, "4"), (7, "2"), (10, "9")):
        expected = block(digit).path().points
        assert shown[place].points - shown[place].points[0] == pytest.approx(expected - expected[0])


def test_padded_values_keep_their_width():
    values = ["  1.5", " -1.5", "−11.5", "+11.5", "111.5"]
    assert len({round(block(rf"\val{{{value}}}").width, 9) for value in values}) == 1
    assert len(block(r"\val{1,5e+03%}").clusters()) == 8


@pytest.mark.slow
def test_any_input_is_set_or_refused():
    rng = random.Random(7)
    named = ["\\" + name for name in (*commands._HANDLERS, *rng.sample(sorted(symbols.names()), 30))]
    plain = [*"{}^_&'()[]|.,x1 -=$яא", "{x}", "{}", "{-1}", "\\\\", r"\right)", r"\hline", r"\limits"]
    plain += [r"\begin{cases}", r"\end{cases}", r"{\hspace{-9em}}"]
    accepted = 0
    for _ in range(2500):
        latex = " ".join(rng.choice(rng.choice([named, plain])) for _ in range(rng.randint(1, 6)))
        try:
            accepted += bool(np.isfinite(block(latex).path().points).all())
        except TextError as error:
            assert error.culprit and error.culprit in latex, latex
    assert accepted > 500
