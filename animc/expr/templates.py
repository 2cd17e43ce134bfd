"""Parses text templates: splits a text into plain strings, `{formula:format}` and `$maths$`."""

from __future__ import annotations

from animc import limits
from animc.diagnostics import Span
from animc.expr.math_delimiters import BARE_COMMAND, BEFORE_ARGUMENT, maths_at, values_in_quantities
from animc.expr.signal import Formula, Latex, Placeholder, WrittenText, located, part_of
from animc.expr.tokens import FormulaError, is_in_square_brackets
from animc.lazy_regex import regex
from animc.text.numerals import SI_FORMAT

_MARKUP = regex(r"\{\{|\}\}|\\\$|[{}$]|\\[(\[]|\\begin\b|\\textcolor" + f"{BEFORE_ARGUMENT}|{BARE_COMMAND}")
_ESCAPED = {"{{": "{", "}}": "}", "\\$": "$"}
_VALUE_IN_MATHS = regex(r"\\val\s*\{")
_BARE_VALUE = regex(r"(?<!\\val)(?<!\\val )(\{[^{}:]{1,200}:\.[0-9]{1,2}[efg%]\})")
_ALIGNMENT_MARK = regex(r"(?<!\\)&")
# Python's number formats, with at most two digits of width and precision.
_FORMAT = regex(r"(?:.?[<>=^])?[-+ ]?z?#?0?[0-9]{0,2}[,_]?(?:\.[0-9]{1,2})?[bdeEfFgGosxX%]?")


def read_template(text: str, span: Span) -> WrittenText:
    limits.require_within(len(text), limits.STRING_CHARACTERS, "characters in a text", span, "shorten it")
    parts: list[str | Placeholder | Latex] = []
    plain, position = "", 0
    with located(text, span):
        while markup := _MARKUP.search(text, position):
            plain += text[position : markup.start()]
            position = markup.end()
            part: Placeholder | Latex
            if markup[0] == "{":
                part, position = _placeholder(text, span, position)
            elif markup[0] == "}":
                raise FormulaError(
                    'this "}" closes nothing', markup.start(), position, 'write "}}" to show one'
                )
            elif markup[0].startswith(r"\textcolor"):
                hint = 'put maths between dollars, or colour words with "colors: {word: red}"'
                raise FormulaError(r"\textcolor works only in maths", markup.start(), position, hint)
            elif maths := maths_at(text, markup.start()):
                part, position = _latex(text, span, maths.start, maths.stop), maths.end
            else:
                plain += _ESCAPED.get(markup[0], markup[0])
                continue
            parts += [plain, part]
            plain = ""
    return WrittenText(tuple(part for part in (*parts, plain + text[position:]) if part), text, span)


def read_maths(text: str, span: Span) -> WrittenText:
    """LaTeX without dollars. Here `{v:.1f}` is a value too, and the `&` of `x &= 1` is passed over."""
    limits.require_within(len(text), limits.STRING_CHARACTERS, "characters in a text", span, "shorten it")
    parts: list[str | Placeholder] = []
    latex, position = text if "\\begin" in text else _ALIGNMENT_MARK.sub(" ", text), 0
    with located(text, span):
        while bare := _BARE_VALUE.search(latex, position):
            parts += _latex(latex, span, position, bare.start()).parts
            value, position = _placeholder(latex, span, bare.start() + 1)
            parts.append(value)
        parts += _latex(latex, span, position, len(latex)).parts
    return WrittenText((Latex(tuple(parts)),) if text.strip() else (), text, span)


def _latex(text: str, span: Span, position: int, end: int) -> Latex:
    quantities = values_in_quantities(text, position, end)
    for bare in _BARE_VALUE.finditer(text, position, end):
        if bare.start() not in quantities:
            hint = f"inside maths write \\val{bare[1]}, with the text in single quotes"
            raise FormulaError("in maths, braces alone do not fill in a value", *bare.span(1), hint)
    # For each value: where the LaTeX before it stops, and where its formula starts.
    values = [command.span() for command in _VALUE_IN_MATHS.finditer(text, position, end)]
    parts: list[str | Placeholder] = []
    for stop, start in sorted(values + [(brace + 1, brace + 1) for brace in quantities]):
        if stop >= position:
            parts.append(text[position:stop])
            value, position = _placeholder(text, span, start, end)
            parts.append(value)
            position -= stop == start  # a quantity keeps its braces
    return Latex((*parts, text[position:end]))


def _placeholder(text: str, span: Span, start: int, limit: int | None = None) -> tuple[Placeholder, int]:
    """The placeholder whose formula begins at `start`, and the offset just past its closing brace."""
    end = text.find("}", start, limit)
    if end < 0:
        raise FormulaError('this "{" is never closed', start - 1, start, 'add "}", or write "{{" to show one')
    formula, colon, number_format = text[start:end].rpartition(":")
    is_quoted = number_format.count('"') % 2 or number_format.count("'") % 2
    if not colon or is_quoted or ("]" in number_format and is_in_square_brackets(formula)):
        formula, number_format = text[start:end], ""
    if not formula.strip():
        raise FormulaError(
            "there is no formula in these braces", start - 1, end + 1, 'write "{{}}" to show them'
        )
    if not _is_format(number_format):
        hint = "for example .2f gives two decimals, .3g three digits and d a whole number"
        raise FormulaError(f'"{number_format}" is not a number format', end - len(number_format), end, hint)
    where = part_of(span, text, start, start + len(formula))
    return Placeholder(Formula.read(formula, where), number_format), end + 1


def _is_format(number_format: str) -> bool:
    if SI_FORMAT.fullmatch(number_format):
        return True
    if not _FORMAT.fullmatch(number_format):
        return False
    try:
        format({"s": "", **dict.fromkeys("bdoxX", 0)}.get(number_format[-1:], 0.0), number_format)
    except ValueError:
        return False
    return True
