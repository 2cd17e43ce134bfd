"""The names that LaTeX has for characters, and the mathematical alphabets."""

from __future__ import annotations

import re
from functools import cache
from string import ascii_lowercase, ascii_uppercase, digits

from animc.text.fonts import package_file
from animc.text.maths.tree import AtomKind

_KINDS: dict[str, AtomKind] = {
    "": "ord", "mathord": "ord", "mathalpha": "ord", "mathfence": "ord", "mathop": "op", "mathbin": "bin",
    "mathrel": "rel", "mathopen": "open", "mathclose": "close", "mathpunct": "punct",
}  # fmt: skip
# Where LaTeX differs from the table, or the table is silent.
_OWN_KINDS: dict[str, AtomKind] = {
    ":": "rel", "!": "close", "?": "close", "/": "ord", "\\": "ord", "…": "inner", "⋯": "inner", "⋮": "ord",
    "⋱": "inner", "△": "ord", "□": "ord",
}  # fmt: skip
_OWN_NAMES = {
    "dots": "…", "dotsc": "…", "dotsb": "⋯", "hbar": "ℏ", "degree": "°", "celsius": "℃", "ohm": "Ω",
    "emptyset": "∅", "varnothing": "⌀", "lt": "<", "gt": ">", "Box": "□", "square": "□", "triangle": "△",
    "omicron": "ο", "permil": "‰", "AA": "Å", "euro": "€", "micro": "µ", "bullet": "∙", "bigcirc": "○",
    "implies": "⟹", "impliedby": "⟸", "iff": "⟺", "backslash": "\\", "setminus": "∖", "dag": "†",
    "lvert": "|", "rvert": "|", "lVert": "‖", "rVert": "‖", "|": "‖", "colon": ":", "surd": "√",
    "imath": "𝚤", "jmath": "𝚥", "hateq": "≙", "textdegree": "°", "varpropto": "∝",
    **{char: char for char in "{}%$&#_"},
}  # fmt: skip
_NAMED_KINDS: dict[str, AtomKind] = {
    "lvert": "open", "lVert": "open", "rvert": "close", "rVert": "close", "colon": "punct",
}  # fmt: skip
TYPED = {"-": "−", "*": "∗", "·": "⋅", "–": "−"}  # what a key stands for in a formula
TEXT_SYMBOLS = {"textbackslash": "\\", "textasciitilde": "~", "textasciicircum": "^"}

FUNCTIONS = frozenset(
    """sin cos tan cot sec csc arcsin arccos arctan arccot sinh cosh tanh coth exp log ln lg arg deg dim
    hom ker sgn tg ctg arctg arcctg sh ch th cth cosec""".split()  # noqa: SIM905
)
LIMIT_FUNCTIONS = frozenset({"lim", "liminf", "limsup", "max", "min", "sup", "inf", "det", "gcd", "Pr"})
INTEGRALS = "∫∬∭⨌∮∯∰∱∲∳"
DELIMITERS = "()[]{}|‖⟨⟩⌊⌋⌈⌉⟦⟧/\\↑↓↕⇑⇓"
SPACES = {  # in eighteenths of an em
    ",": 3, "thinspace": 3, ":": 4, ">": 4, "medspace": 4, ";": 5, "thickspace": 5, "!": -3, " ": 5,
    "enspace": 9, "quad": 18, "qquad": 36,
}  # fmt: skip
ACCENTS = {
    "hat": "\u0302", "check": "\u030c", "tilde": "\u0303", "acute": "\u0301", "grave": "\u0300",
    "dot": "\u0307", "ddot": "\u0308", "dddot": "\u20db", "breve": "\u0306", "bar": "\u0304",
    "vec": "\u20d7", "mathring": "\u030a",
}  # fmt: skip
WIDE_ACCENTS = {
    "widehat": "\u0302", "widetilde": "\u0303", "overrightarrow": "\u20d7", "overleftarrow": "\u20d6",
    "overleftrightarrow": "\u20e1", "overparen": "⏜", "overbrace": "⏞", "underbrace": "⏟",
}  # fmt: skip
LONG_ARROWS = {
    "xrightarrow": "→", "xleftarrow": "←", "xleftrightarrow": "↔", "xrightleftharpoons": "⇌",
    "xrightleftarrows": "⇄",
}  # fmt: skip
ALPHABETS = {
    "mathrm": "upright", "mathit": "italic", "mathbf": "bold", "boldsymbol": "bold italic",
    "bm": "bold italic", "mathcal": "script", "mathscr": "script", "mathfrak": "fraktur", "mathbb": "double",
    "mathsf": "sans", "mathtt": "mono", "mathnormal": "normal",
}  # fmt: skip

# The order of letters in Unicode's mathematical alphabets, and where each alphabet begins.
_LATIN = ascii_uppercase + ascii_lowercase
_GREEK = "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡϴΣΤΥΦΧΨΩ∇αβγδεζηθικλμνξοπρςστυφχψω∂ϵϑϰϕϱϖ"
_STARTS = {
    _LATIN: {
        "bold": 0x1D400, "italic": 0x1D434, "bold italic": 0x1D468, "script": 0x1D49C, "fraktur": 0x1D504,
        "double": 0x1D538, "sans": 0x1D5A0, "mono": 0x1D670,
    },
    _GREEK: {"bold": 0x1D6A8, "italic": 0x1D6E2, "bold italic": 0x1D71C},
    digits: {"bold": 0x1D7CE, "bold italic": 0x1D7CE, "double": 0x1D7D8, "sans": 0x1D7E2, "mono": 0x1D7F6},
}  # fmt: skip
_ELSEWHERE = {  # letters that Unicode had before it had the alphabets
    "italic": ("h", "ℎ"),
    "script": ("BEFHILMRego", "ℬℰℱℋℐℒℳℛℯℊℴ"),
    "fraktur": ("CHIRZ", "ℭℌℑℜℨ"),
    "double": ("CHNPQRZ", "ℂℍℕℙℚℝℤ"),
}


def in_alphabet(char: str, alphabet: str) -> str:
    if alphabet == "normal":
        alphabet = "upright" if char in _GREEK[:26] else "italic"
    plain, styled = _ELSEWHERE.get(alphabet, ("", ""))
    if char in plain:
        return styled[plain.index(char)]
    for letters, starts in _STARTS.items():
        if char in letters and alphabet in starts:
            return chr(starts[alphabet] + letters.index(char))
    return char


def is_word_letter(char: str) -> bool:
    """Whether it is a letter that formulas have no alphabet for, such as a Cyrillic one."""
    mathematical = char in _LATIN or char in _GREEK or "\u2100" <= char <= "\u214f"
    return char.isalpha() and not mathematical and not "\U0001d400" <= char <= "\U0001d7ff"


def names() -> dict[str, str]:
    """The character for each command, which is given without its backslash."""
    return _table()[0]


def kind_of(char: str, name: str = "") -> AtomKind:
    return _NAMED_KINDS.get(name) or _table()[1].get(char, "ord")


@cache
def _table() -> tuple[dict[str, str], dict[str, AtomKind]]:
    """Günter Milde's table of Unicode characters and LaTeX commands, which latex2mathml carries."""
    commands: dict[str, str] = {}
    aliases: dict[str, str] = {}
    kinds: dict[str, AtomKind] = {}
    alias = re.compile(r"= ?\\([A-Za-z]+)(?![A-Za-z{])")
    for line in package_file("latex2mathml", "unimathsymbols.txt").decode().splitlines():
        fields = line.split("^", 7)
        if line.startswith("#") or len(fields) < 8 or fields[5] not in _KINDS:
            continue
        char = chr(int(fields[0], 16))
        kinds[char] = _KINDS[fields[5]]
        if fields[2].startswith("\\") and fields[2][1:].isalpha():
            commands.setdefault(fields[2][1:], char)
        for name in (fields[3][1:], *(alias.findall(fields[7]) if "=" in fields[7] else ())):
            if name:
                aliases.setdefault(name, char)
    return aliases | commands | _OWN_NAMES, kinds | _OWN_KINDS
