"""The recursive-descent parser for formulas: text to a syntax tree."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from animc import color, limits
from animc.expr.tokens import FormulaError, Token, tokenize

_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_METHODS = ("image",)  # the members that take arguments
_UNITS = ("deg", "rad", "px")
_PLAIN_NUMBER = re.compile(r"[0-9]{1,30}(?:\.[0-9]{1,30})?")
_CLOSING = {"(": ")", "[": "]"}


class Expr(NamedTuple):
    """A node of the syntax tree. A chain such as a + b - c is one node, which keeps the tree shallow.

    kind        value             parts
    number      the float
    imaginary   the factor of i
    text, name  the string
    color       the Rgba
    unit        deg, rad, px, %   the quantity
    arithmetic  the signs         the operands
    compare     the signs         the operands
    and, or                       the operands
    not, negate                   the operand
    if                            value, condition, value, condition, ..., otherwise
    list                          the items
    for         a name for each   the item, then for each clause what its name runs over, or its condition
                clause; None for an `if`
    call        the function      the arguments
    member      the name          the owner
    method      the name          the member, then the arguments
    index                         the list or object, and the index
    """

    kind: str
    start: int
    end: int
    value: Any = None
    parts: tuple[Expr, ...] = ()

    def walk(self) -> list[Expr]:
        """This node and all below it, breadth first."""
        pieces = [self]
        for piece in pieces:
            pieces += piece.parts
        return pieces

    def names(self) -> list[str]:
        return [piece.value for piece in self.walk() if piece.kind == "name"]


def parse(formula: str) -> Expr:
    if len(formula) > limits.FORMULA_CHARACTERS:
        raise FormulaError(
            f"{len(formula):,} characters in a formula: the limit is {limits.FORMULA_CHARACTERS:,}",
            0,
            len(formula),
            "give parts of it names under model or params",
        )
    if _PLAIN_NUMBER.fullmatch(formula):  # long lists are mostly these
        return Expr("number", 0, len(formula), float(formula))
    parser = _Parser(formula)
    try:
        tree = parser.item()
    except RecursionError:
        raise FormulaError("this formula is nested too deeply", 0, len(formula)) from None
    if parser.next.kind != "end":
        raise parser.unexpected()
    return tree


class _Parser:
    def __init__(self, formula: str) -> None:
        self.formula = formula
        self.tokens = tokenize(formula)
        self.position = 0
        self.depth = -1  # the formula itself is not nested in anything

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    @property
    def last(self) -> Token:
        return self.tokens[self.position - 1]

    def take(self, *kinds: str) -> bool:
        if self.next.kind not in kinds:
            return False
        self.position += 1
        return True

    def descend(self) -> None:
        self.depth += 1
        if self.depth > limits.NESTING:
            message = f"this formula is nested too deeply: the limit is {limits.NESTING}"
            raise FormulaError(message, self.next.start, self.next.end)

    def nested(self, rule: Callable[[], Expr]) -> Expr:
        self.descend()
        tree = rule()
        self.depth -= 1
        return tree

    def joined(self, kind: str, parts: list[Expr], value: Any = None) -> Expr:
        return parts[0] if len(parts) == 1 else Expr(kind, parts[0].start, parts[-1].end, value, tuple(parts))

    def expression(self) -> Expr:
        self.descend()
        parts = [self.logic("or")]
        while self.take("if"):
            keyword = self.last
            parts.append(self.logic("or"))
            if not self.take("else"):
                if self.next.kind in ("name", "number", "imaginary", "(") and self.next.text != "for":
                    raise self.unexpected()
                hint = 'write "a if condition else b"'
                raise FormulaError('this "if" has no "else"', keyword.start, keyword.end, hint)
            parts.append(self.logic("or"))
        self.depth -= 1
        return self.joined("if", parts)

    def take_word(self, word: str) -> bool:
        """Takes `for` or `in`, which are plain names where a value may stand."""
        return self.next.text == word and self.take("name")

    def item(self) -> Expr:
        """An expression, or a comprehension without its brackets."""
        parts = [self.expression()]
        names: list[str | None] = []
        outer_depth = self.depth
        while True:
            keyword = self.next
            if self.take_word("for"):
                name = self.next.text
                if not (self.take("name") and self.take_word("in")):
                    hint = "write it like sum(k^2 for k in range(1, 11))"
                    raise FormulaError('"for" needs one name and then "in"', keyword.start, keyword.end, hint)
                names.append(name)
            elif names and self.take("if"):
                names.append(None)
            else:
                self.depth = outer_depth
                return self.joined("for", parts, tuple(names))
            self.descend()
            parts.append(self.logic("or"))

    def logic(self, keyword: str) -> Expr:
        parts: list[Expr] = []
        while not parts or self.take(keyword):
            parts.append(self.logic("and") if keyword == "or" else self.comparison())
        return self.joined(keyword, parts)

    def comparison(self) -> Expr:
        if self.take("not"):
            return self.prefixed("not", self.comparison)
        parts, signs = [self.arithmetic("+", "-")], []
        while sign := self.last.kind if self.take(*_COMPARISONS) else self.membership():
            signs.append(sign)
            parts.append(self.arithmetic("+", "-"))
        return self.joined("compare", parts, tuple(signs))

    def membership(self) -> str | None:
        """Takes `in` or `not in` if a list may follow. In "5 in" it is more likely a unit."""
        negated = self.next.kind == "not"
        word, *following = self.tokens[self.position + negated : self.position + negated + 2]
        if (word.kind, word.text) != ("name", "in") or following[0].kind not in ("name", "[", "("):
            return None
        self.position += 1 + negated
        return "not in" if negated else "in"

    def arithmetic(self, *level: str) -> Expr:
        parts: list[Expr] = []
        signs = []
        while not parts or self.take(*level):
            if parts:
                signs.append(self.last.kind)
            parts.append(self.arithmetic("*", "/", "//", "%", "@") if "+" in level else self.power())
        return self.joined("arithmetic", parts, tuple(signs))

    def prefixed(self, kind: str, rule: Callable[[], Expr]) -> Expr:
        start = self.last.start
        operand = self.nested(rule)
        return Expr(kind, start, operand.end, None, (operand,))

    def power(self) -> Expr:
        if self.take("-"):
            return self.prefixed("negate", self.power)
        if self.take("+"):
            return self.nested(self.power)
        base = self.suffixed(self.atom())
        return self.joined("arithmetic", [base, self.nested(self.power)], ("^",)) if self.take("^") else base

    def suffixed(self, tree: Expr) -> Expr:
        outer_depth = self.depth
        while True:
            token = self.next
            parts: tuple[Expr, ...] = (tree,)
            value: Any = None
            if self.take("."):
                if not self.take("name"):
                    raise FormulaError("a name must follow the dot", token.start, token.end)
                kind, value = "member", self.last.text
                if value in _METHODS and self.next.kind == "(":
                    member = Expr(kind, tree.start, self.last.end, value, parts)
                    self.take("(")
                    kind, parts = "method", (member, *self.items())
            elif self.take("["):
                kind, parts = "index", (tree, self.expression())
                if self.next.kind == ",":
                    hint = "for an entry of a matrix, write M[0][1]"
                    raise FormulaError("an index is one number", self.next.start, self.next.end, hint)
                self.close(token)
            elif self.take("raised"):
                exponent = Expr("number", token.start, token.end, float(token.text))
                kind, value, parts = "arithmetic", ("^",), (tree, exponent)
            elif self.at_unit():
                self.position += 1
                kind, value = "unit", "deg" if token.kind == "°" else token.text
            else:
                self.depth = outer_depth
                return tree
            tree = Expr(kind, tree.start, self.last.end, value, parts)
            self.descend()

    def at_unit(self) -> bool:
        if self.next.kind == "%":
            return self.tokens[self.position + 1].kind in (",", ")", "]", "end")
        return self.next.kind == "°" or (self.next.kind == "name" and self.next.text in _UNITS)

    def atom(self) -> Expr:
        token = self.next
        if self.take("number", "imaginary"):
            if math.isinf(number := float(token.text)):
                raise FormulaError("this number is too large", token.start, token.end)
            return Expr(token.kind, token.start, token.end, number)
        if self.take("text"):
            return Expr("text", token.start, token.end, token.text)
        if self.take("color"):
            if (rgba := color.parse_hex(token.text)) is None:
                hint: str | None = "write #rgb or #rrggbb with the digits 0-9 and a-f, like #e63946"
                raise FormulaError(f'"{token.text}" is not a colour', token.start, token.end, hint)
            return Expr("color", token.start, token.end, rgba)
        if self.take("name"):
            if not self.take("("):
                return Expr("name", token.start, token.end, token.text)
            arguments = self.items()
            return Expr("call", token.start, self.last.end, token.text, arguments)
        if self.take("["):
            items = self.items()
            return Expr("list", token.start, self.last.end, None, items)
        if self.take("("):
            inner = self.expression()
            self.close(token)
            return inner
        if token.kind == "end":
            raise FormulaError("the formula ends where a value should follow", token.start - 1, token.start)
        hint = 'write "a if condition else b"' if token.kind == "if" else None
        if self.formula[token.start - 1 : token.end] == "<>":
            hint = 'write "!=" in place of "<>"'
        elif token.kind == "//":
            hint = 'start a comment with " # "'
        raise FormulaError(f'expected a value, not "{token.text}"', token.start, token.end, hint)

    def items(self) -> tuple[Expr, ...]:
        opening = self.last
        items = []
        while self.next.kind != _CLOSING[opening.kind]:
            items.append(self.item())
            if not self.take(","):
                break
        self.close(opening)
        if len(items) > 1 and (repeated := next((item for item in items if item.kind == "for"), None)):
            hint = "put square brackets around it"
            raise FormulaError('a "for" must be alone in its brackets', repeated.start, repeated.end, hint)
        return tuple(items)

    def close(self, opening: Token) -> None:
        closing = _CLOSING[opening.kind]
        if self.next.kind == "end":
            message = f'this "{opening.kind}" is never closed'
            raise FormulaError(message, opening.start, opening.end, f'add "{closing}"')
        if not self.take(closing):
            raise self.unexpected()

    def unexpected(self) -> FormulaError:
        from animc.expr.typos import unexpected  # only mistakes pay for its patterns

        return unexpected(self.formula, self.tokens, self.position)
