"""Quantities, derivatives, chemistry and macros, each against the same thing written out in plain LaTeX."""

import random

import numpy as np
import pytest

from animc.text.layout import Maths, TextError, TextStyle, lay_out
from animc.text.maths.plain import plain_maths
from tests.compose.on_white import drawn, says, scene_of
from tests.scenes import error, load
from tests.text.shapes import boxes


def block(latex, **style):
    return lay_out((Maths(latex),), TextStyle(100, **style))


def same(one, other, **style):
    return block(one, **style).path().points == pytest.approx(block(other, **style).path().points)


@pytest.mark.parametrize(
    ("short", "long"),
    [
        (r"\SI{9.81}{\metre\per\second\squared}", r"9.81\,\mathrm{m\,s^{-2}}"),
        (r"\SI{9.81}{m/s^2}", r"9.81\,\mathrm{m/s^2}"),
        (r"\qty{6.02e23}{\per\mole}", r"6.02\times10^{23}\,\mathrm{mol^{-1}}"),
        (r"\SI{1.6E-019}{C}", r"1.6\times10^{-19}\,\mathrm{C}"),
        (r"a\SI{-3}{\kilo\ohm}", r"a{-3}\,\mathrm{kΩ}"),
        (r"\SI{30}{\degree}+\ang{5}", "30°+5°"),
        (r"\SI{20}{\celsius}\SI{5}{\percent}", r"20\,\mathrm{°C}5\,\%"),
        (r"\SI{9,81+-0,02}{N.m}", r"(9{,}81\pm0{,}02)\,\mathrm{N\,m}"),
        (r"\num{1.2 \pm .1e3}", r"(1.2\pm0.1)\times10^3"),
        (r"\num{299792458}\num{1234}\num{0.12345}", r"299\,792\,45812340.123\,45"),
        (r"\num{-e3}", "-10^3"),
        (r"\si{\square\centi\metre}\unit{\um\tothe{4}}", r"\mathrm{cm^2μm^4}"),
        (r"\si[per-mode=symbol]{\joule\per\kg\per\K}", r"\mathrm{J/(kg\,K)}"),
        (r"\si{\km\per\hour}\sisetup{per-mode=fraction}", r"\frac{\mathrm{km}}{\mathrm{h}}"),
        (r"\SI{\val{1.50e+03}}{m}", r"\val{1.50}\times10^3\,\mathrm m"),
        (r"\SI{\pi}{rad}", r"\pi\,\mathrm{rad}"),
        (r"\dv{x}{t}", r"\frac{\mathrm dx}{\mathrm dt}"),
        (r"\dv[2]{x}{t}", r"\frac{\mathrm d^2x}{\mathrm dt^2}"),
        (r"\dv{t}y", r"\frac{\mathrm d}{\mathrm dt}y"),
        (r"\pdv{f}{x}{y}", r"\frac{\partial^2f}{\partial x\,\partial y}"),
        (r"\pdv[2,n]{f}{x,y}", r"\frac{\partial^{n+2}f}{\partial x^2\,\partial y^n}"),
        (r"\ce{2H2 + O2}", r"2\,\mathrm H{}_2+\mathrm O{}_2"),
        (r"\ce{SO4^2-}", r"\mathrm{SO}{}_4{}^{2-}"),
        (r"\ce{^14_6C}", r"{}^{14}_{\hphantom06}\mathrm C"),
        (
            r"\begin{align}\ce{A &= B \\ C &= D}\end{align}",
            r"\begin{align}\rm A&=\rm B\\\rm C&=\rm D\end{align}",
        ),
        (r"x\tag{1}+y", r"x+y\qquad(\text{1})"),
        (r"\newcommand{\half}[1]{\frac{#1}{2}}\half x\half{\half{y}}", r"\frac x2\frac{\frac y2}2"),
        (r"\p{x}\p[3]{y}\newcommand\p[2][2]{#2^{#1}}", "x^2y^3"),
        (r"\newcommand{\f}{\frac}\f12", r"\frac12"),
        (r"\def\a#1{\alpha#1}\a x", r"\alpha x"),
        (r"\renewcommand{\vec}[1]{\mathbf{#1}}\vec v", r"\mathbf v"),
        (r"\DeclareMathOperator{\rot}{rot}\rot F", r"\operatorname{rot}F"),
        (r"\newcommand{\r}[1]{\textcolor{#112233}{#1}}\r x", "x"),
        (r"\newcommand{\ms}[1]{\SI{#1}{m/s}}\ms{\val{17}}", r"\val{17}\,\mathrm{m/s}"),
    ],
)
def test_it_is_set_as_if_written_out(short, long):
    assert same(short, long)


def test_a_point_becomes_the_decimal_mark_of_the_language():
    assert same(r"\SI{9.81}{m}", r"9,81\,\mathrm m", language="de")
    assert plain_maths(r"\SI{9.81}{m}", "de") == "9,81 m"


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"\SI{9.81}{\metre\per\second\squared}", "9.81 m/s²"),
        (r"\SI{299792458}{m/s}", "299792458 m/s"),
        (r"\SI{\val{12}}{\micro\farad}", "12 μF"),
        (r"\dv[2]{x}{t}", "d²x/dt²"),
        (r"\ce{H2+O2->H2O}", "H₂ + O₂ → H₂O"),
        (r"\ce{Na+(aq) + Cl- <=> NaCl v}", "Na⁺(aq) + Cl⁻ ⇌ NaCl ↓"),
        (r"\ce{Fe^3+ + e- -> Fe^{2+}}", "Fe³⁺ + e⁻ → Fe²⁺"),
        (r"\ce{NH4+ + Al(OH)4-}", "NH₄⁺ + Al(OH)₄⁻"),
        (r"\ce{CuSO4.5H2O ->[heat] CuSO4 + 5 H2O ^}", "CuSO₄⋅5H₂O → (heat) CuSO₄ + 5 H₂O ↑"),
        (r"\ce{^{238}_{92}U -> ^0_-1e}", "²³⁸₉₂U → ⁰₋₁e"),
        (r"\ce{2H2+O2=2H2O}", "2H₂ + O₂ = 2H₂O"),
        (r"\ce{H2O_{(l)} + -(CH2)_n-}", "H₂O(l) + -(CH₂)_n-"),
        (r"\SI{10^-12}{m}", "10⁻¹² m"),
        (r"\ce{CH3-CH=CH2}", "CH₃-CH=CH₂"),
        (r"\ce{\val{2}H2O}", "2H₂O"),
        (r"\newcommand{\sq}[1]{#1^2}\sq x\tag{3}", "x² (3)"),
        (r"\cancelto{0}{v}\bcancel{m}\LaTeX", "(v → 0)mLaTeX"),
    ],
)
def test_plain_form(latex, plain):
    assert plain_maths(latex) == plain


@pytest.mark.parametrize(
    ("latex", "piece", "found"),
    [
        (r"g=\SI{9.81}{m/s^2}+x", "9.81", [(2, 3, 4, 5)]),
        (r"g=\SI{9.81}{m/s^2}+x", r"\SI{9.81}{m/s^2}", [tuple(range(2, 10))]),
        (r"g=\SI{9.81}{m/s^2}+x", "x", [(11,)]),
        (r"\SI{9,81}{km}", "9", []),
        (r"\SI{9,81}{km}", "m", []),
        (r"\SI{6e23}{\kilo\metre}", r"\kilo\metre", [(6, 7)]),
        (r"\SI{6e23}{m}", "6e23", [(0, 1, 2, 3, 4, 5)]),
        (r"\dv{x}{t}=t", "t", [(4,), (6,)]),
        (r"\dv{x}{t}=t", r"\dv{x}{t}", [(0, 1, 2, 3, 4)]),
        (r"\ce{CO2 + NaCl -> C}", "C", [(0,), (9,)]),
        (r"\ce{CO2 + NaCl -> C}", "Cl", [(6, 7)]),
        (r"\ce{CO2 + NaCl -> C}", "CO2", [(0, 1, 2)]),
        (r"\ce{Cl- -> C}", "->", [(3,)]),
        (r"\ce{Cl- -> C}", "-", [(2,)]),
        (r"\newcommand{\d}[1]{#1+#1}\d{x}=y", "x", [(0, 2)]),
        (r"\newcommand{\d}[1]{#1+#1}\d{x}=y", r"\d{x}", [(0, 1, 2)]),
        (r"a\textcolor{red}{+b}=c", "+b", [(1, 2)]),
        (r"a=b\tag{1}", r"\tag{1}", [(3, 4, 5)]),
        (r"\cancelto{0}{x}", "0", [(2,)]),
    ],
)
def test_pieces_are_found_by_what_was_written(latex, piece, found):
    assert block(latex).find(piece) == found


def test_the_pair_of_harpoons_grows_with_its_note():
    _, arrow, *note, _ = boxes(block(r"\ce{A <=>[catalyst] B}"))
    assert arrow[0] < note[0][0] < note[-1][2] < arrow[2]


@pytest.mark.parametrize(
    ("latex", "culprit", "hint"),
    [
        (r"\SI{3}", r"\SI", "{9.81}{m/s^2}"),
        (r"\si{\metr}", r"\metr", r"\metre"),
        (r"\si{\metre\per}", r"\per", r"\per\second"),
        (r"\num{1,000,000}", "1,000,000", "thousands"),
        (r"\num[round-mode=places]{1}", "round-mode", "per-mode"),
        (r"\ce{Fe3+}", "Fe3+", "Fe^3+"),
        (r"\ce{2H+ + SO42-}", "SO42-", "SO4^2-"),
        (r"\ce{CO3 2-}", " 2-", "^2-"),
        (r"\ce{H2O", "{H2O", "}"),
        (r"\pdv[1,2]{f}{x}", r"\pdv", "one for each"),
        (r"\newcommand{\a}{#1}", "#1", "[1]"),
        (r"\newcommand{\a}{\farc12}", r"\farc", r"\frac"),
        (r"\newcommand{\a}{x\a}", r"\a", "own name"),
        (r"\newcommand{\a}[1]{#1#1}\a\a", r"\a", "itself"),
        (r"\newcommand{\a}[1]{#1#1#1#1}" + r"\a{" * 12 + "x" + "}" * 12, r"\a", "split"),
        (r"\newcommand{\a}{\val{1}}", r"\val", "argument"),
        (r"x\tag{1}\tag{2}", r"\tag", "remove"),
    ],
)
def test_mistakes_are_named(latex, culprit, hint):
    with pytest.raises(TextError) as caught:
        block(latex)
    assert caught.value.culprit == culprit
    assert hint in caught.value.hint


def test_any_input_is_set_with_sources_or_refused():
    parts = [
        r"{",
        r"}",
        r"{",
        r"}",
        r"[",
        r"]",
        r"^",
        r"_",
        r"-",
        r"+",
        r".",
        r",",
        r";",
        r"2",
        r"0",
        r"H",
        r"Cl",
        r"e",
        r"x",
        r"(",
        r")",
        r"/",
        r"*",
        r"$",
        r"&",
        r"\\",
        r"=",
        r"#",
        r"->",
        r"<=>",
        r"\per",
        r"\kilo",
        r"\metre",
        r"\squared",
        r"\val{12}",
        r"\frac",
        r"\textcolor{red}",
        r"\color{red}",
        r"\tag",
        r"\ce",
        r"\SI",
        r"\dv",
        r"\a",
        r"#1",
        r"°",
        r"я",
        r"\text",
    ] + [" "] * 4
    frames = r"\ce{@} \SI{@}{m} \si{@} \ang{@} \pu{@} \pdv[@]{f}{x} \newcommand{\a}[1]{@}\a{2} \def\a{H2}@ \text{@}"
    generator, drawn_count = random.Random(1), 0
    for _ in range(600):
        inner = "".join(generator.choices(parts, k=generator.randint(0, 5)))
        latex = generator.choice(frames.split()).replace("@", inner)
        try:
            laid_out = block(latex)
        except TextError as refusal:
            assert refusal.hint, latex
            continue
        drawn_count += 1
        assert all(0 <= start < end <= len(latex) for _, start, end in laid_out.sources), latex
        whole = [index for found in laid_out.find(latex) for index in found]
        assert whole == list(range(len(laid_out.inks))) or "$" in latex, latex  # a search passes over dollars
        assert "\u200b" not in plain_maths(latex)
    assert drawn_count > 150


@pytest.mark.parametrize(
    ("text", "reads"),
    [
        (r"so \ce{H2O} is {g}", r"so $\ce{H2O}$ is 9.81"),
        (r"\SI{g}{m}", r"$\SI{\val{9.81}}{m}$"),
        (
            r"$\SI{2*g:.1f}{m} + \num{3e8} + \SI{2 x 3}{g}$",
            r"$\SI{\val{19.6}}{m} + \num{3e8} + \SI{2 x 3}{g}$",
        ),
        (r"$\dv{g}{t}\textcolor{red}{g}$", r"$\dv{g}{t}\textcolor{red}{g}$"),
        (r"\dv{g}{t} {g}", r"$\dv{g}{t}$ 9.81"),
        (r"C:\num{g}", r"C:\num9.81"),
    ],
)
def test_braces_hold_a_value_only_where_a_number_is_due(text, reads):
    assert says(scene_of(f"type: text, text: '{text}'", top="params: {g: 9.81}")) == reads


def test_a_definition_holds_in_the_whole_scene():
    use, define = (
        r"type: text, text: '$\R$'",
        r"type: text, text: '\newcommand{\R}{\Z}\newcommand{\Z}{\mathbb R}'",
    )
    assert (drawn(use, define) == drawn(r"type: text, text: '$\mathbb R$'")).all()


def test_the_theme_gives_its_macros_to_inner_scenes():
    def frame(theme, latex):
        return load(
            f"size: 200x100\n{theme}\nparts: [{{scene: {{duration: 1, size: 200x100, objects: [{{type: text, text: '${latex}$'}}]}}}}]\nduration: 1"
        ).frame(0.5)

    theme = "theme:\n  macros: |\n    \\usepackage{siunitx} % units\n    \\sisetup{per-mode=symbol}\n    \\newcommand{\\kmh}{\\si{\\km\\per\\hour}}"
    assert (frame(theme, r"\kmh") == frame("", r"\mathrm{km/h}")).all()


@pytest.mark.parametrize(
    ("scene", "message", "line"),
    [
        ("theme:\n  macros: '\\newcommand{\\a}{\\farc12}'", r"unknown LaTeX command \farc", 2),
        ("theme:\n  macros: 'x'", "not a definition", 2),
        ("objects:\n- {type: text, text: '$\\a$'}\n- {type: text, text: '$\\def\\a{1}$'}\n- {type: text, text: '$\\def\\a{2}$'}", "already defined", 4),
        ("objects:\n- {type: text, text: '\\textcolor{red}{a}'}", "only in maths", 2),
    ],
)  # fmt: skip
def test_mistakes_in_a_scene_are_located(scene, message, line):
    first = error(scene).diagnostics[0]
    assert (message in first.message, first.span.line) == (True, line)


def test_strokes_cancel_in_their_own_directions_and_the_logo_is_set():
    def lean(command):
        """Above 0 for a stroke that rises to the right."""
        rows, columns = drawn(rf"type: text, font_size: 80, text: '${command}{{\phantom{{MM}}}}$'").nonzero()
        return -np.corrcoef(rows, columns)[0, 1]

    assert lean(r"\bcancel") < -0.9 and min(lean(r"\cancel"), lean(r"\cancelto{}")) > 0.9
    logo, letters = (drawn(f"type: text, text: '${latex}$'") for latex in (r"\LaTeX", r"\text{LATEX}"))
    assert logo.any(axis=0).nonzero()[0].max() < letters.any(axis=0).nonzero()[0].max()
    assert logo.any(axis=1).nonzero()[0].max() > letters.any(axis=1).nonzero()[0].max()  # the lowered E
