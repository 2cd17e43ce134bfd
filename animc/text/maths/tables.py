"""Parses what has rows and columns: matrices, cases and aligned equations."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from animc.diagnostics import did_you_mean
from animc.text.errors import TextError
from animc.text.maths.tree import DISPLAY, SCRIPT, TEXT, Node, Row, Table, fenced

if TYPE_CHECKING:
    from animc.text.maths.parser import Parser

_MATRIX = Table((), "c", (0.9,), TEXT)
_CASES = Table((), "l", (1.0,), TEXT)
_ALIGNED = Table((), "rl", (0.0, 1.5), DISPLAY)
_GATHERED = Table((), "c", (1.0,), DISPLAY)
_ENVIRONMENTS = {  # the layout, and the brackets
    "matrix": (_MATRIX, "", ""),
    "pmatrix": (_MATRIX, "(", ")"),
    "bmatrix": (_MATRIX, "[", "]"),
    "Bmatrix": (_MATRIX, "{", "}"),
    "vmatrix": (_MATRIX, "|", "|"),
    "Vmatrix": (_MATRIX, "‖", "‖"),
    "smallmatrix": (Table((), "c", (0.5,), SCRIPT), "", ""),
    "array": (_MATRIX, "", ""),
    "cases": (_CASES, "{", ""),
    "dcases": (replace(_CASES, level=DISPLAY), "{", ""),
    "rcases": (_CASES, "", "}"),
    **dict.fromkeys(("aligned", "align", "align*", "split"), (_ALIGNED, "", "")),
    **dict.fromkeys(("gathered", "gather", "gather*", "equation", "equation*"), (_GATHERED, "", "")),
    **dict.fromkeys(("multline", "multline*"), (_GATHERED, "", "")),
    **dict.fromkeys(("eqnarray", "eqnarray*"), (Table((), "rcl", (0.3,), DISPLAY), "", "")),
}
_EM_PER = {"em": 1.0, "ex": 0.45, "mu": 1 / 18, "pt": 0.1, "mm": 0.2845, "cm": 2.845, "in": 7.227}  # at 10 pt
ROW_SPACING = re.compile(r"\[ *[-+]?[0-9.]+ *[a-z]{2} *\]")


def em_of(length: str) -> float | None:
    """A length such as 2pt, if it is one that can be used."""
    match = re.fullmatch(rf" *([-+]?(?:[0-9]{{1,3}}(?:\.[0-9]*)?|\.[0-9]+)) *({'|'.join(_EM_PER)}) *", length)
    return em if match and abs(em := float(match[1]) * _EM_PER[match[2]]) <= 1000 else None


def parse_lines(parser: Parser, layout: Table = _GATHERED) -> Node:
    """One line, or several centred ones."""
    table = _rows(parser, layout)
    return table if len(table.rows) > 1 or table.lines or len(table.rows[0]) > 1 else table.rows[0][0]


def parse_environment(parser: Parser) -> Node:
    tokens = parser.tokens
    name = tokens.verbatim(r"\begin", r"\begin{pmatrix}")
    begin, end = rf"\begin{{{name}}}", rf"\end{{{name}}}"
    if name not in _ENVIRONMENTS:
        hint = did_you_mean(name, reversed(_ENVIRONMENTS)) or "use pmatrix, cases, aligned or array"
        raise TextError(f'unknown environment "{name}"', hint, name or r"\begin")
    layout, left, right = _ENVIRONMENTS[name]
    if name == "array":
        layout = _with_columns(layout, tokens.verbatim(begin, begin + "{cc|c}"))
    outer, parser.in_table = parser.in_table, True
    table = _rows(parser, layout)
    parser.in_table = outer
    if not tokens.take_if(r"\end"):
        raise (
            tokens.stray() if tokens.peek() else TextError(f"{begin} is never ended", f"add {end}", r"\begin")
        )
    if (ended := tokens.verbatim(r"\end", end)) != name:
        raise TextError(rf"{begin} is ended by \end{{{ended}}}", f"write {end}", ended or r"\end")
    if name == "array" and max(map(len, table.rows)) > len(table.align):
        raise TextError("a row has more columns than the array", f"add a letter to {{{table.align}}}", name)
    return fenced(left, table, right) if left or right else table


def _with_columns(layout: Table, columns: str) -> Table:
    letters = columns.replace(" ", "")
    if not re.fullmatch(r"\|?(?:[lcr]\|?)+", letters):
        hint = "give l, c or r for each column, and | for a line, as in {cc|c}"
        raise TextError(f'"{columns}" does not describe columns', hint, columns or "array")
    bars = tuple(len(letters[:i].replace("|", "")) for i, letter in enumerate(letters) if letter == "|")
    return replace(layout, align=letters.replace("|", ""), bars=bars)


def _rows(parser: Parser, layout: Table) -> Table:
    tokens = parser.tokens
    rows: list[tuple[Node, ...]] = []
    lines = []
    skips: list[float] = []
    while True:
        while tokens.take_if(r"\hline"):
            lines.append(len(rows))
        cells = [parser.row()]
        while tokens.take_if("&"):
            cell = parser.row()
            # An empty atom before "= b" earns it the space that it would have had after "a".
            cells.append(Row((Row(), *cell.items)) if layout is _ALIGNED and len(cells) % 2 else cell)
        more = tokens.take_if("\\\\")
        if more or not rows or cells != [Row()]:
            rows.append(tuple(cells))
        if not more:
            return replace(layout, rows=tuple(rows), lines=tuple(lines), skips=tuple(skips))
        written = tokens.skip(ROW_SPACING)
        if (skip := em_of(written[1:-1]) if written else 0.0) is None:
            raise TextError(f'"{written[1:-1]}" is not a usable length', r"write it as in \\[4pt]", written)
        skips.append(skip)
