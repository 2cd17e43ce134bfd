"""A traced program's values in formulas: `run.i`, `run.dist[node]`, `node in run.done`, `run.u == node`.

In Python a variable may be None, then 3, then a list. So a `Recorded` is one node, whose number is the code
of a value in the record, with the set of codes that it can ever be. Indexing, `in`, comparisons, conditions,
`len` and text templates work on it as Python does. Anywhere else it turns into an ordinary number, text or
list, according to those codes.

A key, or the other side of a comparison, is any ordinary value:

    a number    any Node
    a name      `binding.plain_text("A", span)`, or a choice among such: `Text(graph.pick(place, numbers))`
    a tuple     a list of those, as in `run.cost[[row, column]]`

These may differ for each copy or sample. A scene file does not tell 1 from "1", so a name matches a number
where the program has only numbers, and a number matches a name where it has only texts.

A key that is missing at some step gives an absent value: it is empty as text, false as a condition and in
comparisons, and an error as a number. In text, infinity is ∞.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection
from functools import cached_property, partial
from typing import Any

from animc import limits
from animc.bind.entity import Binding, Site
from animc.bind.programs.lookups import ABSENT, Pointwise, ValueLookups, compared, is_number
from animc.bind.scope import Comparable, Dynamic, Namespace
from animc.bind.text_choices import choices_of
from animc.diagnostics import did_you_mean
from animc.expr import operations
from animc.expr.graph import Node
from animc.expr.values import Text, Value, WrongKind, describe
from animc.text.numerals import MINUS, format_number
from animc.tracing.record import TOO_LARGE, Compound, ProgramRecord, Unstored

_LONGEST = 200  # characters of a list or a mapping in a text
_Operand = tuple[list[Node], Callable[..., Any]]  # nodes, and what makes a Python value of their numbers


def shown(record: ProgramRecord, code: int, language: str | None, number_format: str = "") -> str:
    """A value among words: text without quotes, and numbers as the scene writes them."""
    value = record.values[code]
    if isinstance(value, str):
        return value
    if isinstance(value, float) and math.isinf(value):
        return MINUS * (value < 0) + "∞"
    if type(value) is int and not number_format:
        return str(value).replace("-", MINUS)
    if type(value) in (int, float) and value == value:
        return format_number(value, number_format, language)
    return record.written(code, _LONGEST, short_float)


def short_float(value: float, digits: int = 6) -> str:
    """As Python writes it, but rounded. Up to twelve digits are kept, so that no whole ones turn to zeros."""
    return repr(float(f"{value:.{digits if abs(value) < 10 ** (digits - 1) else max(digits, 12)}g}"))


class Recorded(Comparable):
    def __init__(
        self, name: str, record: ProgramRecord, lookups: ValueLookups, code: Node, codes: Collection[int]
    ) -> None:
        self.name, self.record, self.lookups = name, record, lookups
        self.code, self.codes = code, sorted(codes)
        self.may_be_absent = False
        self.variable: str | None = None  # that it is, or is a part of

    def _like(self, name: str, code: Node, codes: Collection[int]) -> Recorded:
        other = Recorded(name, self.record, self.lookups, code, codes)
        other.may_be_absent, other.variable = True, self.variable
        return other

    @cached_property
    def possible(self) -> list[Any]:
        return [self.record.values[code] for code in self.codes]

    @cached_property
    def compounds(self) -> list[Compound]:
        return self.lookups.compounds(self.codes)

    @cached_property
    def containers(self) -> list[Compound]:
        """The same, and its texts as lists of characters."""
        return [one for one in map(self.lookups.container, self.codes) if one is not None]

    @cached_property
    def item_codes(self) -> set[int]:
        return set().union(*(one.items for one in self.containers))

    def described(self) -> str:
        return f"{self.name} is {self.record.written(self.codes[-1], 40)}" if self.codes else self.name

    @property
    def ever_exists(self) -> bool:
        return bool(self.codes)

    def require_stored(self) -> None:
        """Or it would seem empty at the steps where it is too large."""
        if any(isinstance(one, Unstored) and TOO_LARGE in one.description for one in self.possible):
            message = f"{self.name} grows too large to record: the limit is {limits.TRACE_ITEMS:,} items"
            raise WrongKind(message, "trace the program with less data")

    def _call(self, function: Callable[..., float], *others: Node, cause: str = "") -> Node:
        return self.code.graph.call(Pointwise(function, cause), self.code, *others)

    def as_value(self, site: Site) -> Value:
        if any(map(is_number, self.possible)) or not self.codes:
            return self.as_number()
        if any(isinstance(value, str) for value in self.possible):
            return self.as_text(site)
        lengths = {len(value.items) for value in self.compounds}
        if len(lengths) == 1 and 0 not in lengths and not any(value.keys for value in self.compounds):
            places = map(site.graph.number, range(lengths.pop()))
            return tuple(self.item(place, site).as_value(site) for place in places)
        hint = f'show it in a text, as in "{{{self.name}}}"'
        if self.compounds:
            hint = f"read an item, as in {self.name}[k], or len({self.name}); or {hint}"
        raise WrongKind(f"{self.described()}, which is no number, text or list of a fixed length", hint)

    def as_number(self) -> Node:
        cause = f"{self.name} is missing, infinite or no number then"
        return self._call(self.lookups.number, cause=cause)

    def number_at(self, place: int) -> Node:
        """An item as a number, or nan."""
        number, item = self.lookups.number, self.lookups.item
        return self._call(lambda code: number(item(code, place)))

    def as_text(self, site: Site, number_format: str = "") -> Text:
        binding, graph = site.scope.entity.binding, site.graph
        hint = 'show one of its items, or use an object of the type "variables"'
        what = f"different texts for {self.name}"
        limits.require_within(len(self.codes), limits.RECORDED_TEXTS, what, graph.span, hint)
        try:
            texts = [shown(self.record, code, binding.language, number_format) for code in self.codes]
        except ValueError:
            raise WrongKind(f'the format "{number_format}" does not suit {self.name}') from None
        texts += [""] * self.may_be_absent
        numbers = tuple(binding.plain_text(text, graph.span).number.data for text in texts)
        places = {code: place for place, code in enumerate(self.codes)}
        place = self._call(lambda code: places.get(code, len(places)))
        return Text(graph.call(operations.look_up, place, fixed=(numbers,)))

    def in_text(self, site: Site, number_format: str) -> tuple[Value, str]:
        """A variable that is always a number is shown like any other that changes."""
        if all(type(value) in (int, float) and abs(value) < 1e15 for value in self.possible) and (
            not self.may_be_absent or len(self.codes) > limits.RECORDED_TEXTS
        ):
            return self.as_number(), number_format
        if any(map(is_number, self.possible)):
            return self.as_text(site, number_format), ""
        return self.as_text(site), number_format

    def truth(self) -> Node:
        return self._call(self.lookups.truth)

    def reduced(self, kind: str) -> Node:
        self.require_stored()
        if self.codes and not (self.containers if kind == "len" else self.compounds):
            raise WrongKind(f"{self.described()}, so it has no {kind}")
        function = self.lookups.length if kind == "len" else partial(self.lookups.reduced, kind)
        return self._call(function, cause=f"{self.name} has no {kind} then")

    def member(self, name: str, site: Site) -> Value | Namespace:
        attributes = {self.record.values[key] for one in self.compounds if one.class_name for key in one.keys}
        if name in attributes:
            found = self.item(site.scope.entity.binding.plain_text(name, None), site)
            found.name = f"{self.name}.{name}"
            return found
        if name in ("x", "y") and self.compounds and not any(one.keys for one in self.compounds):
            return self.item(site.graph.number("xy".index(name)), site)
        hint = did_you_mean(name, sorted(map(str, attributes))) or self.described()
        if any(one.kind == "dict" for one in self.compounds):
            hint = f'for a key of a mapping, write {self.name}["{name}"]'
        raise WrongKind(f'{self.name} has no "{name}"', hint)

    def item(self, key: Value | Dynamic, site: Site) -> Recorded:
        self.require_stored()
        if self.codes and not self.containers:
            raise WrongKind(f"{self.described()}, so it takes no index")
        keys = {code for one in self.compounds for code in one.keys}
        nodes, read = self._operand(key, [self.record.values[code] for code in keys] or [0], site)
        look_up = self.lookups.item
        cause = f"{self.name} has no such item then"
        code = self._call(lambda code, *numbers: look_up(code, read(*numbers)), *nodes, cause=cause)
        if any(node.constant is None for node in nodes):
            return self._like(f"{self.name}[…]", code, self.item_codes)
        wanted = read(*(node.data for node in nodes))
        codes = {int(found) for one in self.codes if (found := look_up(one, wanted)) == found}
        written = f"{wanted:g}" if isinstance(wanted, float) else f'"{wanted}"'
        return self._like(f"{self.name}[{written}]", code, codes)

    def contains(self, key: Value | Dynamic, site: Site) -> Node:
        inside = {code for one in self.compounds for code in one.keys or one.items}
        self.require_stored()
        if self.codes and not self.containers:
            raise WrongKind(f"{self.described()}, so nothing is in it")
        nodes, read = self._operand(key, [self.record.values[code] for code in inside], site)
        contains = self.lookups.contains
        return self._call(lambda code, *numbers: contains(code, read(*numbers)), *nodes)

    def compared(self, sign: str, other: Value | Dynamic, site: Site) -> Node:
        nodes, read = self._operand(other, self.possible, site)
        plain = self.lookups.plain

        def holds(code: float, *numbers: float) -> float:
            if not is_recorded and any(map(math.isnan, numbers)):
                return math.nan
            return compared(sign, plain(code), read(*numbers))

        is_recorded = isinstance(other, Recorded)
        return self._call(holds, *nodes, cause=f"the record has only a description of {self.name} then")

    def is_none(self) -> Node:
        stored = self.lookups.stored
        return self._call(lambda code: stored(code) is None)

    def chosen(self, condition: Node, other: Dynamic) -> Recorded | None:
        if not (isinstance(other, Recorded) and other.record is self.record):
            return None
        either = self._like(self.name, condition.select(self.code, other.code), {*self.codes, *other.codes})
        either.variable = None
        return either

    def _operand(self, value: Value | Dynamic, among: list[Any], site: Site) -> _Operand:
        """`among` are the values that it is to be matched with."""
        if isinstance(value, Recorded):
            return [value.code], value.lookups.plain
        has_texts, has_numbers = any(isinstance(one, str) for one in among), any(map(is_number, among))
        if isinstance(value, Node):
            return [value], (lambda x: f"{x:.15g}") if has_texts and not has_numbers else float
        if isinstance(value, Text):
            words = _words_of(site.scope.entity.binding, value)
            if has_numbers:
                own = {one for one in among if isinstance(one, str)}
                words = {n: word if word in own else _as_number(word) for n, word in words.items()}
            return [value.number], lambda number: words.get(number, ABSENT)
        if isinstance(value, tuple) and all(isinstance(one, Node | Text) for one in value):
            inner = [self.record.values[c] for one in among if isinstance(one, Compound) for c in one.items]
            nodes, reads = zip(*(self._operand(one, inner, site) for one in value), strict=True)
            return [node for (node,) in nodes], lambda *xs: tuple(
                read(x) for read, x in zip(reads, xs, strict=True)
            )
        what = value.name if isinstance(value, Dynamic) else describe(value)
        raise WrongKind(
            f"{what} cannot be matched with {self.name}", "use a number, a text or a list of them"
        )


def _words_of(binding: Binding, text: Text) -> dict[float, Any]:
    """What each template says that the text may be. Where only a frame can tell, that is any so far."""
    choices, words = choices_of(binding, text), {}
    for number in choices or range(len(binding.templates)):
        parts = binding.templates[number].parts
        if all(isinstance(part, str) for part in parts):
            words[float(number)] = "".join(map(str, parts))
        elif choices:
            raise WrongKind("a program's value can be matched only with plain text, without values or maths")
    return words


def _as_number(word: str) -> float | str:
    try:
        return float(word.replace(MINUS, "-"))
    except ValueError:
        return word
