import random
import re
import unicodedata

import pytest

from animc.text.characters import as_drawn, is_invisible, original_offsets
from animc.text.layout import Maths, SourceRange, TextStyle, Words, lay_out

WORDS = [
    "office", "Newton's", "3.14", "cafe\u0301", "е\u0308лка", "Ge\xadschwin\xaddig\xadkeit", "שָׁלוֹם", "(עולם)",
    "السلام", "क्षेत्रफल", "ความเร็วของลูกบอล", "速度か\u3099", "\u1112\u1161\u11ab\u1100\u1173\u11af", "x²", "−5", "$",
]  # fmt: skip
SEPARATORS = [" ", " ", "  ", "\t", "\n", "\r\n", "\u2028", ", ", "\u200f "]
# Each @ takes a formula.
CONSTRUCTS = [
    "@ + @", "@@", r"\frac{@}{@}", r"{@ \over @}", r"\binom{@}{@}", r"\sqrt{@}", r"\sqrt[n]{@}", "{@}^{@}",
    "{@}_{@}'", r"\vec{@}", r"\widehat{@}", r"\underbrace{@}_{@}", r"\left(@\middle|@\right]", r"\boxed{@}",
    r"\Big(@", r"\overline{@}", r"\cancel{@}", r"\sum_{@}^{@}", r"\xrightarrow[@]{@}", r"\overset{@}{=}",
    r"\begin{pmatrix}@ & @ \\ @ & 1\end{pmatrix}", r"\begin{array}{c|c}@ & @ \\ \hline 1 & 2\end{array}",
    r"\begin{cases}@ & @\end{cases}", r"\mathbf{@}", "@\n\\,@", r"@\pmod{@}",
]  # fmt: skip
ATOMS = [
    "x", "y", "12", "3.5", r"\alpha ", r"\sin ", r"\val{−4.75}", r"\val{yes}", r"\text{if {so} fine}", r"\not=",
    "\\text{е\u0308ж $z$ שלום}", "путь", r"\mathrm{kg}", r"\hat i", r"{30^\circ}", "\\text{か\u3099}",
]  # fmt: skip
MARKUP = re.compile(r"\\begin\{array\}\{c\|c\}|\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.|\[(?=n)|[\[\]{}^_&$]")


def random_formula(rng, depth=3):
    if not depth or rng.random() < 0.2:
        return rng.choice(ATOMS)
    return re.sub("@", lambda _: random_formula(rng, depth - 1), rng.choice(CONSTRUCTS))


def random_text(seed):
    rng = random.Random(seed)
    pieces = tuple(
        Maths(random_formula(rng))
        if rng.random() < 0.5
        else Words("".join(rng.choice(WORDS) + rng.choice(SEPARATORS) for _ in range(rng.randrange(6))))
        for _ in range(rng.randint(1, 4))
    )
    width, align = rng.choice([None, 60, 150, 400]), rng.choice(["auto", "center"])
    return pieces, TextStyle(20, bold=rng.random() < 0.2, max_width=width, align=align)


def string_of(piece):
    return piece.latex if isinstance(piece, Maths) else piece.text


def block_of(text, **style):
    parts = text.split("$")
    pieces = tuple(Maths(part) if n % 2 else Words(part) for n, part in enumerate(parts))
    return lay_out(pieces, TextStyle(20, **style))


def drawn(block):
    return [string_of(block.pieces[piece])[start:end] for piece, start, end in block.sources]


def found(text, wanted, **style):
    block = block_of(text, **style)
    return ["".join(drawn(block)[index] for index in match) for match in block.find(wanted)]


@pytest.mark.parametrize("seed", range(60))
def test_every_cluster_has_a_source_and_every_visible_character_a_cluster(seed):
    pieces, style = random_text(seed)
    block = lay_out(pieces, style)
    assert block.pieces == pieces
    for box, path in zip(block.cluster_boxes, block.clusters(), strict=True):
        assert box == pytest.approx(path.bounds(), abs=1e-3)
    assert len(block.sources) == len(block.clusters(zoom=3))
    assert [source.piece for source in block.sources] == sorted(source.piece for source in block.sources)
    for number, piece in enumerate(pieces):
        text = string_of(piece)
        ranges = [(start, end) for own, start, end in block.sources if own == number]
        assert all(0 <= start < end <= len(text) and text[start:end].strip() for start, end in ranges)
        shown = MARKUP.sub(lambda markup: " " * len(markup[0]), text) if isinstance(piece, Maths) else text
        visible = {at for at, char in enumerate(shown) if not (char.isspace() or is_invisible(char))}
        assert visible <= {at for start, end in ranges for at in range(start, end)}
        if isinstance(piece, Words):
            assert ranges == sorted(ranges)


@pytest.mark.parametrize("seed", range(60))
def test_a_whole_piece_is_found_with_all_its_clusters(seed):
    pieces, style = random_text(seed)
    for piece in pieces:
        block = lay_out((piece,), style)
        everything = tuple(range(len(block.sources)))
        assert block.find(string_of(piece)) == ([everything] if everything else [])


def test_offsets_map_back_through_normalisation():
    rng = random.Random(1)
    for _ in range(2000):
        text = "".join(
            rng.choices("ae\xe9еёか \u0301\u0308\u0323\u3099\u1112\u1161\u11ab\ufa19\u0958\u0344ொ", k=6)
        )
        normalised, offsets = as_drawn(text), original_offsets(text)
        assert len(offsets) == len(normalised)
        ranges = list(dict.fromkeys(offsets))
        assert "".join(text[start:end] for start, end in ranges) == text
        for start, end in ranges:
            made = "".join(char for char, own in zip(normalised, offsets, strict=True) if own == (start, end))
            assert unicodedata.normalize("NFD", made) == unicodedata.normalize("NFD", text[start:end])


@pytest.mark.parametrize(
    ("latex", "sources"),
    [
        (r"\frac{a}{\beta}", ["a", r"\frac", r"\beta"]),
        (r"a \over b", ["a", r"\over", "b"]),
        (r"\sqrt[3]{x_1^2}", ["3", r"\sqrt", "x", "1", "2"]),
        (r"\vec v' \not= 9^\circ", ["v", r"\vec", "'", r"\not=", "9", r"\circ"]),
        (r"\left\langle x \right. \big)", [r"\langle", "x", ")"]),
        (r"\ln\mathrm{e}", [r"\ln", r"\ln", "e"]),
        (r"\binom nk", [r"\binom", "n", "k", r"\binom"]),
        (r"\begin{bmatrix}1\\2\end{bmatrix}", [r"\begin{bmatrix}", "1", "2", r"\end{bmatrix}"]),
        (r"\begin{array}{c|c}\hline 1&2\end{array}", ["1", "2", r"\hline", "|"]),
        (r"\text{a {b}\% \alpha}", ["a", "b", r"\%", r"\alpha"]),
        ("\\text{е\u0308}\\val{\u2007−1.5}", ["е\u0308", "−", "1", ".", "5"]),
    ],
)
def test_sources_in_maths(latex, sources):
    assert drawn(lay_out((Maths(latex),), TextStyle(20))) == sources


def test_sources_count_in_the_string_as_given():
    block = lay_out((Words("е\u0308\tb\r\nc"), Maths(" x"), Words("d")), TextStyle(20))
    expected = [(0, 0, 2), (0, 3, 4), (0, 6, 7), (1, 1, 2), (2, 0, 1)]
    assert block.sources == tuple(SourceRange(*source) for source in expected)


def test_a_ligature_draws_both_letters_and_a_hyphen_the_soft_one():
    assert drawn(block_of("لا")) == ["لا"]
    assert drawn(block_of("mm\xadmm", max_width=50)) == ["m", "m", "\xad", "m", "m"]


def test_a_word_from_right_to_left_is_found_where_it_is_drawn():
    block = block_of("אחד שתיים")
    (first,), (second,) = block.find("אחד"), block.find("שתיים")
    assert min(block.cluster_boxes[i][0] for i in first) > max(block.cluster_boxes[i][2] for i in second)


@pytest.mark.parametrize(
    ("text", "wanted", "matches"),
    [
        ("$x^2 + 6x + 16x = 6 x$", "6x", ["6x", "6x"]),
        (r"$0.6 + 6.5 + 6 + \frac16 + x^61$", "6", ["6", "6", "6"]),
        (r"$\exp x + \max \text{a box} \begin{pmatrix}1\end{pmatrix}$", "x", ["x"]),
        (r"$\text{for x only}$", "x", ["x"]),
        (r"$g = 5\,\mathrm{kg}$", "g", ["g"]),
        (r"$m\,g + m~g$", "m g", ["mg", "mg"]),
        (r"$x \in t \int$", r"\int", [r"\int"]),
        (r"$\sin x \sinh x$", r"\sin x", [r"\sin\sin\sinx"]),
        (r"$1 + \frac{a}{b}$", r"\frac {a} {b}", [r"a\fracb"]),
        (r"$a \not= b = c$", "=", ["="]),
        (r"$\phantom{x} y$", "x", []),
        (r"$\val{12.5} + \val{37.5}$", "37.5", ["37.5"]),
        ("$aaa$", "aa", ["aa"]),
        ("the base\ncase, a database case", "base  case", ["basecase"]),
        ("Newton's s, don't", "s", ["s"]),
        ("Newton's law", "Newton", ["Newton"]),
        ("l'eau et l", "l", ["l"]),
        ("l'eau", "eau", ["eau"]),
        ("3.14, 3 and 31", "3", ["3"]),
        ("cafe\u0301 cafe", "caf\xe9", ["cafe\u0301"]),
        ("Ge\xadschwindigkeit", "Geschwindigkeit", ["Geschwindigkeit"]),
        ("初速度と速さ", "速度", ["速度"]),
        ("ออกจากลูกบอล", "ลูกบอล", ["ลูกบอล"]),
        ("มาก", "มา", []),
        ("speed $v$ is v", "speed $v$ is", ["speedvis"]),
        ("speed $v$ is v", "v", ["v", "v"]),
        ("speed $v$ is v", "$v$", ["v"]),
        ("a $b$", " ", []),
    ],
)
def test_find(text, wanted, matches):
    assert found(text, wanted) == matches


def test_a_decimal_comma_joins_a_number_only_where_the_language_has_one():
    assert found("$1,5$", "5", language="de") == []
    assert found("$1,5$", "5", language="en") == ["5"]
