import random

import numpy as np
import pytest

from animc.geometry.path import Affine
from animc.raster.backdrop import LayeredFrame
from animc.raster.canvas import Canvas
from animc.scenegraph.display_list import Shape
from animc.text.characters import may_break
from animc.text.layout import Maths, TextStyle, Words, lay_out
from tests.text.shapes import area, boxes, covered_area

SIZE = 40
SAMPLES = ["Größe AVATAR fj", "Ελεύθερη", "Падение й", "שָׁלוֹם עוֹלָם", "السُّقُوط الحر", "自由落下です", "速度，→✓"]


def block(text, **style):
    pieces = tuple((Maths if i % 2 else Words)(part) for i, part in enumerate(text.split("$")))
    return lay_out(pieces, TextStyle(SIZE, **style))


def as_seen(text, **style):
    """The visible characters from left to right."""
    lefts = [box[0] for box in boxes(block(text, **style))]
    return "".join(
        char for _, char in sorted(zip(lefts, text.replace(" ", "").replace("$", ""), strict=True))
    )


def lines(text, ems):
    """The visible characters of each line."""
    rows = {}
    visible = [char for char in text if not char.isspace()]
    for char, box in zip(visible, boxes(block(text, max_width=ems * SIZE)), strict=True):
        rows.setdefault((box[1] + box[3]) / 2 // (1.3 * SIZE), []).append(char)
    return ["".join(row) for row in rows.values()]


def test_metrics_are_the_fonts():
    capital = block("H")
    assert capital.cap_height == pytest.approx(0.689 * SIZE)
    _, top, _, bottom = capital.path().bounds()
    assert (top, bottom) == pytest.approx((capital.baseline - capital.cap_height, capital.baseline), abs=1e-3)


def test_the_line_box_does_not_depend_on_what_shows():
    texts = [*SAMPLES, "", " ", "1", "$v_y$", r"$\vec F$", "$x^2$"]
    assert len({(block(text).height, block(text).baseline) for text in texts}) == 1
    tall = block(r"$\frac{b}{g}$")
    assert 0 <= tall.path().bounds()[1] < tall.path().bounds()[3] <= tall.height


@pytest.mark.parametrize("style", [{}, {"bold": True}, {"mono": True}])
def test_digits_are_steady(style):
    numbers = ["11.1", "77.7", "40.4", "\u20079.0"]
    assert len({round(block(f"T{number}, A", **style).width, 9) for number in numbers}) == 1


@pytest.mark.parametrize("bold", [False, True])
@pytest.mark.parametrize("text", [*SAMPLES, r"$\sqrt{\frac ab}\cancel{x}\boxed{\overrightarrow{ABCD}}$"])
def test_no_area_is_covered_twice(text, bold):
    path = block(text, bold=bold).path()
    assert path.simple
    assert area(path) == pytest.approx(covered_area(path), rel=1e-5)


@pytest.mark.parametrize("text", SAMPLES)
def test_bold_is_bolder(text):
    assert area(block(text, bold=True).path()) > 1.2 * area(block(text).path())


def test_arabic_letters_join():
    assert len(block("سلم").clusters()) == 3
    assert len(block("سلم").path().ends) <= 2  # the word, and the eye of its last letter


def test_chinese_has_its_own_forms():
    assert area(block("直", language="zh").path()) != area(block("直", language="ja").path())


def test_zooming_refines_curves_and_leaves_no_trace():
    letter = block("o")
    before = letter.path().points
    assert len(letter.path(64).points) > 4 * len(before)
    assert area(letter.path(64)) == pytest.approx(area(letter.path()), rel=0.01)
    assert np.array_equal(letter.path().points, before)


def test_a_slow_label_stays_on_its_line():
    canvas, path, strays = Canvas(), block("Hill 12").path(), []
    for shift in np.arange(11) / 10:
        label = Shape(path.transformed(Affine(dx=5 + shift, dy=5 + shift)), (255, 255, 255, 1))
        ink = canvas.draw(LayeredFrame((160, 60), (0, 0, 0, 1), (), (label,)))[..., 0]
        strays.append([np.average(axis, weights=ink) - shift for axis in np.indices(ink.shape)])
    assert np.ptp(strays, axis=0).max() < 0.05


def test_nothing_snaps_to_pixels():
    small, large = (lay_out((Words("Hill 1"),), TextStyle(size)).path().points for size in (20, 20.1))
    assert large == pytest.approx(small * 20.1 / 20)


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("אב 12 ג", "ג12בא"),
        ("א -1.5 ב", "ב-1.5א"),
        ("א −1.5e+03 ב", "ב−1.5e+03א"),
        ("א 1.5×10⁻⁷ ב", "ב1.5×10⁻⁷א"),
        ("א ב-3", "3-בא"),
        ("א 1-2", "1-2א"),
        ("س -12", "-12س"),
        ("a אב c", "aבאc"),
        ("א $x+1$ ב", "בx+1א"),
        ("$x$ א $y$ $z$", "zyאx"),
        ("א a(b)", "a(b)א"),
    ],
)
def test_order_in_right_to_left_text(text, seen):
    assert as_seen(text) == seen


def test_the_language_settles_a_mixed_paragraph():
    assert as_seen("v אב") == "vבא"
    assert as_seen("v אב", language="he") == "באv"
    assert as_seen("v = 5", language="he") == "v=5"


def test_brackets_are_mirrored():
    mirrored, plain = block("א(").clusters()[1].points, block(")").path().points
    assert mirrored - mirrored[0] == pytest.approx(plain - plain[0])


@pytest.mark.parametrize(
    ("text", "ems", "expected"),
    [
        ("one two three", 4, ["onetwo", "three"]),
        ("one two\xa0three", 5, ["one", "twothree"]),
        ("Weg-Zeit", 3, ["Weg-", "Zeit"]),
        ("ab -12345", 4, ["ab", "-12345"]),
        ("0000000", 1.7, ["000", "000", "0"]),
        ("あいう。えお", 3, ["あい", "う。え", "お"]),
        ("あい「うえ」", 3, ["あい", "「う", "え」"]),
        ("אבג דהו זחט", 2.2, ["אבג", "דהו", "זחט"]),
    ],
)
def test_wrapping(text, ems, expected):
    assert lines(text, ems) == expected


def test_no_break_spaces_hold_in_japanese_too():
    assert not may_break("あ\xa0い", 1) and not may_break("あ\xa0い", 2)


def test_a_soft_hyphen_shows_only_at_a_break():
    assert len(block("abc\xaddeg").clusters()) == 6
    assert len(block("abc\xaddeg", max_width=2.5 * SIZE).clusters()) == 7


@pytest.mark.parametrize(
    ("text", "align", "share"),
    [("H", "left", 0), ("H", "center", 0.5), ("H", "right", 1), ("H", "auto", 0), ("ה", "auto", 1)],
)
def test_alignment(text, align, share):
    both = block(f"{text}\r\n{text * 5}", align=align)
    shift = boxes(both)[0][0] - boxes(block(text))[0][0]
    assert shift == pytest.approx(share * (both.width - block(text).width))


@pytest.mark.slow
def test_wrapping_loses_nothing_and_keeps_to_its_width():
    rng = random.Random(3)
    words = [
        "ab",
        "Wort-Teil",
        "אבג",
        "سلم",
        "日本",
        "「あ」",
        "-1.5",
        " ",
        " ",
        "\n",
        "\u2067",
        "\u2069",
        "$x^2$",
        "(",
    ]
    for _ in range(200):
        text, limit = "".join(rng.choices(words, k=12)), rng.uniform(2, 9) * SIZE
        free, wrapped = block(text), block(text, max_width=limit)
        assert wrapped.width <= limit + 1e-6, text
        assert len(wrapped.clusters()) == len(free.clusters()), text
        assert block(text, max_width=free.width).height == free.height, text


def test_nothing_and_no_size_are_empty():
    assert lay_out((), TextStyle(SIZE)).path().bounds() is None
    assert lay_out((Words("a b"),), TextStyle(0, max_width=0)).width == 0
