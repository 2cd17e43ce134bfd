"""Parses LaTeX. What TeX would refuse is an error, except that `%`, `#` and `&` stand for themselves."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import replace

from animc.text.errors import TextError
from animc.text.maths import symbols, tree
from animc.text.maths.commands import parse_command
from animc.text.maths.tables import parse_lines
from animc.text.maths.tokens import ENDINGS, Tokens
from animc.text.maths.tree import Node, Row, Symbol

_DECIMAL_COMMA = re.compile(r"(?<![\d,])\d+,\d+(?!,?\d)")


class Parser:
    def __init__(self, source: str, decimal_comma: bool) -> None:
        self.tokens = Tokens(source)
        self.alphabet = "normal"
        self.in_table = False
        self._live_digits = 0
        numbers = _DECIMAL_COMMA.finditer(source) if decimal_comma else ()
        self._decimal_commas = {number.start() + number[0].index(",") for number in numbers}

    def formula(self) -> Node:
        node = parse_lines(self)
        if self.tokens.peek():
            raise self.tokens.stray()
        return node

    def row(self, until: str = "") -> Row:
        items: list[Node] = []
        alphabet, numerator = self.alphabet, None
        while not self._ends_row(token := self.tokens.peek()) and token != until:
            if token in (r"\over", r"\choose"):
                if numerator is not None:
                    raise TextError(f"a second {token} is ambiguous", r"use \frac{a}{b}", token)
                numerator, items = (Row(tuple(items)), self.tokens.take() == r"\over"), []
            else:
                items.append(self._with_scripts(Row() if token in ("^", "_", "'") else self.atom()))
        self.alphabet = alphabet
        if numerator is None:
            return Row(tuple(items))
        fraction = tree.Fraction(numerator[0], Row(tuple(items)), bar=numerator[1])
        return Row((fraction if fraction.bar else tree.fenced("(", fraction, ")"),))

    def argument(self, command: str, example: str = "{x}") -> Node:
        if self._ends_row(token := self.tokens.peek()) or token in ("^", "_"):
            raise TextError(f"{command} lacks an argument", f"write it as in {command}{example}", command)
        node = self.atom(whole_word=False)
        lone = node.items[0] if isinstance(node, Row) and len(node.items) == 1 else None
        return lone if isinstance(lone, Symbol) and node.kind == "ord" else node

    def optional_argument(self, command: str) -> Node | None:
        if not self.tokens.take_if("["):
            return None
        node = self.row(until="]")
        if not self.tokens.take_if("]"):
            raise TextError(f'the "[" after {command} is never closed', 'add a "]"', command)
        return node

    def value(self) -> tree.Value:
        value = tree.Value(self.tokens.verbatim(r"\val", r"\val{x:.1f}"), self._live_digits)
        self._live_digits += len(re.findall("[0-9]", value.text))
        return value

    def atom(self, whole_word: bool = True) -> Node:
        token = self.tokens.take()
        start = self.tokens.at - len(token)
        with self.tokens.nested():
            if token == "{":
                group = self.row()
                self.tokens.close(start)
                return group
            if token.startswith("\\"):
                return parse_command(self, token)
        if token in "~\xa0":
            return tree.Space(symbols.SPACES[" "] / 18)
        if start in self._decimal_commas:
            return Symbol(",")
        if symbols.is_word_letter(token):
            while whole_word and _continues_word(self.tokens.source[self.tokens.at : self.tokens.at + 1]):
                token += self.tokens.take_any()
            return tree.Text((token,), bold="bold" in self.alphabet, slanted="italic" in self.alphabet)
        return self.symbol(symbols.TYPED.get(token, token))

    def symbol(self, char: str, name: str = "") -> Symbol:
        kind = symbols.kind_of(char, name)
        limits = None if kind == "op" and char not in symbols.INTEGRALS else False
        return Symbol(symbols.in_alphabet(char, self.alphabet), kind=kind, limits=limits)

    def _ends_row(self, token: str) -> bool:
        return token in ENDINGS and (token != "&" or self.in_table)

    def _with_scripts(self, base: Node) -> Node:
        scripts: dict[str, Node] = {}
        primes: tuple[Node, ...] = ()
        start = self.tokens.at
        while (token := self.tokens.peek()) in ("^", "_", "'", "′", r"\limits", r"\nolimits"):
            self.tokens.take()
            if token.startswith("\\"):
                if base.kind != "op":
                    raise TextError(f"{token} must follow an operator", rf"write it as in \sum{token}", token)
                base = replace(base, limits=token == r"\limits")
            elif (place := "_" if token == "_" else "^") in scripts:
                raise TextError(
                    f"double {'subscript' if place == '_' else 'superscript'}",
                    f"group with braces: x{place}{{a{place}b}} or {{x{place}a}}{place}b",
                    self.tokens.source[start : self.tokens.at].strip().partition(r"\val")[0],
                )
            elif token == place:
                scripts[place] = self.argument(token, "{2}")
            else:
                primes += (Symbol("′"),)
        above = scripts.get("^")
        if primes:
            above = Row(primes if above is None else (*primes, above))
        if isinstance(above, Symbol) and above.char == "∘" and "_" not in scripts:
            return Row((base, Symbol("°")))
        if above is None and not scripts:
            return base
        if isinstance(base, tree.Space | tree.StyleChange):
            base = Row((base,))
        return tree.Scripts(base, scripts.get("_"), above, kind=base.kind)


def _continues_word(char: str) -> bool:
    return bool(char) and (symbols.is_word_letter(char) or unicodedata.category(char)[0] == "M")
