"""Parses each LaTeX command and its arguments."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace

from animc.diagnostics import did_you_mean
from animc.text.errors import TextError
from animc.text.maths import symbols, tree
from animc.text.maths.colors import read_color
from animc.text.maths.environments import em_of, parse_environment, parse_lines
from animc.text.maths.expansion.names import DEFINERS, REWRITTEN
from animc.text.maths.parser import MathsParser
from animc.text.maths.tree import AtomKind, MathsNode, MathsRow, MathsSpace, MathsText, Symbol

# A handler gets the command's name without the backslash, and reads the arguments.
_Handler = Callable[[MathsParser, str], MathsNode]
_HANDLERS: dict[str, _Handler] = {}

_STYLES = ("displaystyle", "textstyle", "scriptstyle", "scriptscriptstyle")
_SWITCHES = {"rm": "upright", "bf": "bold", "it": "italic", "cal": "script"}
_BIG = {"big": 1.15, "Big": 1.65, "bigg": 2.35, "Bigg": 2.85}  # em
_BIG_KINDS: dict[str, AtomKind] = {"": "ord", "l": "open", "r": "close", "m": "rel"}
_CLASSES: dict[str, AtomKind] = {
    "mathord": "ord", "mathop": "op", "mathbin": "bin", "mathrel": "rel", "mathopen": "open",
    "mathclose": "close", "mathpunct": "punct",
}  # fmt: skip
_TEXTS = ("text", "textrm", "textnormal", "mbox", "textbf", "textit", "emph", "texttt", "textsf")
_ADVICE = {
    "definecolor": "write the colour where it is used, by its name or as #ff8800",
    **dict.fromkeys(
        ("metre", "meter", "per", "kilo", "gram"), r"units go in \si, as in \si{\metre\per\second}"
    ),
    "usepackage": "remove it; all commands are built in",
    **dict.fromkeys(("(", ")", "[", "]"), "remove it; the formula has already begun"),
    "": r"remove it, or write \backslash to show one",
}


def parse_command(parser: MathsParser, token: str) -> MathsNode:
    name = " " if token[1:].isspace() else token[1:]
    if name in _HANDLERS:
        return _HANDLERS[name](parser, name)
    names = symbols.names()
    if name not in names:
        raise unknown_command(name)
    upright = name.startswith("up") and names[name].isalpha()  # as in \upmu
    return Symbol(names[name]) if upright else parser.symbol(names[name], name)


def is_command(name: str) -> bool:
    return name in _HANDLERS or name in symbols.names()


def unknown_command(name: str) -> TextError:
    known = [*symbols.names(), *_HANDLERS, *DEFINERS, *REWRITTEN]
    hint = _ADVICE.get(name)
    if name in ("N", "Z", "Q", "R", "C"):
        hint = rf"write \mathbb{{{name}}}"
    elif not hint and len(name) > 2 and name[-1] == name[-2] and is_command(name[:-1]):
        hint = rf'did you mean "\{name[:-1]}", or "\{name[:-1]} {name[-1]}"?'
    elif not hint and len(name) > 2 and is_command(name[:-1]) and not is_command(name[:-2] + name[:-3:-1]):
        hint = rf'did you mean "\{name[:-1]} {name[-1]}"?'
    # Suggestions ignore case, so the spelling whose first letter matches goes last, where it wins.
    ordered = sorted(known, key=lambda other: other[:1] == name[:1])
    hint = hint or did_you_mean("\\" + name, ["\\" + other for other in ordered])
    return TextError(f"unknown LaTeX command \\{name}", hint or r"words go in \text{...}", "\\" + name)


def _handles(*names: str) -> Callable[[_Handler], _Handler]:
    def register(handler: _Handler) -> _Handler:
        _HANDLERS.update(dict.fromkeys(names, handler))
        return handler

    return register


@_handles("begin")
def _begin(parser: MathsParser, name: str) -> MathsNode:
    return parse_environment(parser, parser.tokens.source_of(r"\begin")[0])


@_handles("label", "nonumber", "notag")
def _numbering(parser: MathsParser, name: str) -> MathsNode:
    """Equations copied from a worksheet have these, but only a tag numbers one here."""
    if name == "label":
        parser.tokens.verbatim(r"\label", r"\label{energy}")
    return MathsSpace(0.0)


@_handles("tag")
def _tag(parser: MathsParser, name: str) -> MathsNode:
    source = parser.tokens.source_of(r"\tag")
    if parser.tags:
        raise TextError(r"a line has two \tag", r"remove one, or start a new line with \\", r"\tag")
    bare = parser.tokens.take_if("*")
    words = _text(parser, name)
    items = (words,) if bare else (Symbol("("), words, Symbol(")"))
    parser.tags.append(MathsRow(items, source=source, color=parser.color))
    return MathsSpace(0.0)


@_handles("color")
def _color(parser: MathsParser, name: str) -> MathsNode:
    parser.color = read_color(parser.tokens, r"\color")
    return MathsSpace(0.0)


@_handles("textcolor", "mathcolor")
def _colored(parser: MathsParser, name: str) -> MathsNode:
    color = read_color(parser.tokens, "\\" + name)
    return tree.ungrouped(parser.argument("\\" + name, "{red}{x}"), color)


@_handles("ensuremath")
def _maths(parser: MathsParser, name: str) -> MathsNode:
    return tree.ungrouped(parser.argument(r"\ensuremath"))


@_handles("LaTeX", "TeX")
def _logo(parser: MathsParser, name: str) -> MathsNode:
    la = (Symbol("L"), MathsSpace(-0.36), tree.Shifted(Symbol("A"), 0.18, 0.72), MathsSpace(-0.13))
    tex = (Symbol("T"), MathsSpace(-0.15), tree.Shifted(Symbol("E"), -0.22), MathsSpace(-0.09), Symbol("X"))
    return MathsRow(la + tex if name == "LaTeX" else tex)


@_handles("val")
def _value(parser: MathsParser, name: str) -> MathsNode:
    return parser.value()


@_handles(*symbols.SPACES)
def _space(parser: MathsParser, name: str) -> MathsNode:
    return MathsSpace(symbols.SPACES[name] / 18)


@_handles("hspace")
def _measured_space(parser: MathsParser, name: str) -> MathsNode:
    length = parser.tokens.verbatim(r"\hspace", r"\hspace{1em}")
    if (width := em_of(length)) is None:
        raise TextError(f'"{length}" is not a usable length', r"write it as in \hspace{1em}", r"\hspace")
    return MathsSpace(width)


@_handles(*_STYLES)
def _style(parser: MathsParser, name: str) -> MathsNode:
    return tree.StyleChange(_STYLES.index(name))


@_handles(*_SWITCHES)
def _switch(parser: MathsParser, name: str) -> MathsNode:
    parser.alphabet = _SWITCHES[name]
    return MathsSpace(0.0)


@_handles(*symbols.ALPHABETS, "operatorname")
def _alphabet(parser: MathsParser, name: str) -> MathsNode:
    starred = name == "operatorname" and parser.tokens.take_if("*")
    outer, parser.alphabet = parser.alphabet, symbols.ALPHABETS.get(name, "upright")
    body = parser.argument("\\" + name)
    parser.alphabet = outer
    return MathsRow((body,), kind="op", limits=None if starred else False) if name == "operatorname" else body


@_handles(*symbols.FUNCTIONS, *symbols.LIMIT_FUNCTIONS)
def _function(parser: MathsParser, name: str) -> MathsNode:
    word = re.sub("^lim(?=.)", "lim\u2009", name)
    return MathsText((word,), kind="op", limits=None if name in symbols.LIMIT_FUNCTIONS else False)


@_handles("bmod", "mod", "pmod")
def _modulo(parser: MathsParser, name: str) -> MathsNode:
    if name != "pmod":
        return MathsText(("mod",), kind="bin" if name == "bmod" else "rel")
    return MathsRow(
        (MathsSpace(0.45), Symbol("("), MathsText(("mod ",)), parser.argument(r"\pmod", "{n}"), Symbol(")"))
    )


@_handles(*_CLASSES)
def _classed(parser: MathsParser, name: str) -> MathsNode:
    return MathsRow(
        (parser.argument("\\" + name),), kind=_CLASSES[name], limits=None if name == "mathop" else False
    )


@_handles("frac", "dfrac", "tfrac", "cfrac", "binom", "dbinom", "tbinom")
def _fraction(parser: MathsParser, name: str) -> MathsNode:
    above, below = (parser.argument("\\" + name, "{a}{b}") for _ in range(2))
    fraction = tree.Fraction(above, below, bar=name.endswith("frac"))
    node = fraction if fraction.bar else tree.fenced("(", fraction, ")")
    level = {"d": tree.DISPLAY, "c": tree.DISPLAY, "t": tree.TEXT}.get(name[0])
    return node if level is None else MathsRow((tree.StyleChange(level), node))


@_handles("sqrt")
def _root(parser: MathsParser, name: str) -> MathsNode:
    degree = parser.optional_argument(r"\sqrt")
    return tree.Root(parser.argument(r"\sqrt"), degree)


@_handles(*symbols.ACCENTS, *symbols.WIDE_ACCENTS)
def _accent(parser: MathsParser, name: str) -> MathsNode:
    body = parser.argument("\\" + name)
    if isinstance(body, Symbol):
        body = Symbol({"𝑖": "𝚤", "𝑗": "𝚥"}.get(body.char, body.char), source=body.source, color=body.color)
    wide = name in symbols.WIDE_ACCENTS or (name == "vec" and isinstance(body, MathsRow))
    char = symbols.ACCENTS.get(name) or symbols.WIDE_ACCENTS[name]
    return tree.Accent(body, char, wide, below=name == "underbrace", limits=name.endswith("brace"))


@_handles("cancelto")
def _cancelled_to(parser: MathsParser, name: str) -> MathsNode:
    value, body = (parser.argument(r"\cancelto", "{0}{x}") for _ in range(2))
    return tree.CancelledTo(body, value)


@_handles("overline", "underline", "boxed", "cancel", "bcancel", "xcancel", "phantom", "hphantom", "vphantom")
def _marked(parser: MathsParser, name: str) -> MathsNode:
    return tree.Marked(parser.argument("\\" + name), name)


@_handles("not")
def _negated(parser: MathsParser, name: str) -> MathsNode:
    start, _ = parser.tokens.source_of(r"\not")
    body = parser.argument(r"\not", "=")
    if isinstance(body, Symbol) and len(char := unicodedata.normalize("NFC", body.char + "\u0338")) == 1:
        return replace(body, char=char, source=(start, parser.tokens.at))
    return tree.Marked(body, "cancel", kind=body.kind)


@_handles("overset", "stackrel", "underset")
def _stacked(parser: MathsParser, name: str) -> MathsNode:
    note, body = (parser.argument("\\" + name, "{!}{=}") for _ in range(2))
    below, above = (note, None) if name == "underset" else (None, note)
    kind = "rel" if name == "stackrel" else body.kind
    return tree.Scripts(MathsRow((body,), limits=True), below, above, kind=kind)


@_handles("substack")
def _substack(parser: MathsParser, name: str) -> MathsNode:
    if not parser.tokens.take_if("{"):
        raise TextError(r"\substack lacks an argument", r"write it as in \substack{a \\ b}", r"\substack")
    start = parser.tokens.at - 1
    lines = parse_lines(parser, tree.MathsTable((), "c", (0.5,), tree.SCRIPT))
    parser.tokens.close(start)
    return lines


@_handles(*symbols.LONG_ARROWS)
def _long_arrow(parser: MathsParser, name: str) -> MathsNode:
    below = parser.optional_argument("\\" + name)
    return tree.LongArrow(symbols.LONG_ARROWS[name], below, parser.argument("\\" + name), kind="rel")


def _delimiter(
    parser: MathsParser, command: str, kind: AtomKind, size: float | None = None
) -> tree.Delimiter:
    token = parser.tokens.take()
    char = (
        symbols.names().get(token[1:]) if token.startswith("\\") else {"<": "⟨", ">": "⟩"}.get(token, token)
    )
    if token == ".":
        return tree.Delimiter("", size, kind=kind)
    if not char or char not in symbols.DELIMITERS or token in ("{", "}"):
        hint = rf'write it as in {command}( or {command}\{{, or "{command}." for none'
        raise TextError(f"{command} must be followed by a bracket", hint, command)
    return tree.Delimiter(char, size, kind=kind, source=parser.tokens.source_of(token))


@_handles("left")
def _fenced(parser: MathsParser, name: str) -> MathsNode:
    items: list[MathsNode] = [_delimiter(parser, r"\left", "open"), *parser.row().items]
    while parser.tokens.take_if(r"\middle"):
        items += [_delimiter(parser, r"\middle", "rel"), *parser.row().items]
    if not parser.tokens.take_if(r"\right"):
        raise TextError(r"\left has no \right", r'add "\right)", or "\right." for no bracket', r"\left")
    return MathsRow((*items, _delimiter(parser, r"\right", "close")), kind="inner")


@_handles(*(size + side for size in _BIG for side in _BIG_KINDS))
def _big(parser: MathsParser, name: str) -> MathsNode:
    size = name.rstrip("lrm")
    return _delimiter(parser, "\\" + name, _BIG_KINDS[name[len(size) :]], _BIG[size])


@_handles(*_TEXTS)
def _text(parser: MathsParser, name: str) -> MathsNode:
    if not parser.tokens.take_if("{"):
        raise TextError(f"\\{name} needs an argument in braces", f"write \\{name}{{words}}", "\\" + name)
    return _words(parser, name, parser.tokens.at - 1)


def _words(parser: MathsParser, name: str, start: int) -> MathsNode:
    """Reads up to the brace that closes the one at `start`, and takes it."""
    tokens, depth = parser.tokens, 0
    parts: list[str | MathsNode] = []
    sources = []
    while (token := tokens.take_any()) != "}" or depth:
        if not token:
            raise tokens.unclosed(start)
        if token in ("{", "}"):
            depth += 1 if token == "{" else -1
            continue
        sources.append(tokens.source_of(token))
        if token == "$":
            parts.append(parser.row(until="$"))
            if not tokens.take_if("$"):
                raise TextError(f'a "$" in \\{name} has no partner', r'write "\$" to show one', "\\" + name)
        elif token in (r"\color", r"\textcolor"):
            parts.append(_colored_words(parser, token, name, start))
        elif token.startswith("\\"):
            parts.append(_command_in_text(parser, token))
        else:
            parts.append({"~": "\xa0", "\n": " ", "\r": " ", "\t": " "}.get(token, token))
            parser.in_words.add(tokens.at - 1)
    return MathsText(
        tuple(parts),
        name == "textbf",
        name in ("textit", "emph"),
        name == "texttt",
        name == "textsf",
        tuple(sources),
    )


def _colored_words(parser: MathsParser, token: str, name: str, start: int) -> MathsNode:
    tokens = parser.tokens
    color = read_color(tokens, token)
    if token == r"\textcolor" and not tokens.take_if("{"):
        raise TextError(f"{token} lacks an argument", f"write it as in {token}{{red}}{{words}}", token)
    with tokens.nested():
        words = _words(parser, name, start)
    tokens.at -= token == r"\color"  # the brace that ends its reach is not its own
    return tree.in_color(words, color)


def _command_in_text(parser: MathsParser, token: str) -> str | MathsNode:
    name = token[1:]
    if name in ("{", "}", "%", "$", "&", "#", "_", " "):
        return name
    if name in symbols.TEXT_SYMBOLS:
        return symbols.TEXT_SYMBOLS[name]
    if name in _HANDLERS and name not in (*_TEXTS, *symbols.SPACES, "val", "ensuremath", "LaTeX", "TeX"):
        raise TextError(f"{token} cannot be used inside text", "close the text's brace before it", token)
    with parser.tokens.nested():
        return parser.command(token)
