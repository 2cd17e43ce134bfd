"""What formulas compute from a record's values: functions of codes, which work on floats and on arrays.

A code is nan where there is no value, as for a key that a mapping does not have at that step.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np

from animc.expr.state import Numbers
from animc.tracing.record import Compound, ProgramRecord, Unstored

ABSENT = type("Absent", (), {})()
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_KEPT = 4096  # values in a cache


class Pointwise:
    """A function of floats, for `Graph.call`. `cause` explains a result that is not finite."""

    remedy = "guard it with a condition, as in run.d[k] if k in run.d else 0, or min(run.d[k], 99) for ∞"

    def __init__(self, function: Callable[..., float], cause: str = "") -> None:
        self._function = function
        self.cause = cause or "the record has no such value then"

    def __call__(self, *arguments: Numbers) -> Numbers:
        if not any(isinstance(argument, np.ndarray) for argument in arguments):
            return float(self._function(*arguments))
        arrays = np.broadcast_arrays(*arguments)
        results = map(self._function, *(array.ravel().tolist() for array in arrays))
        return np.fromiter(results, float, arrays[0].size).reshape(arrays[0].shape)


def is_number(value: Any) -> bool:
    return isinstance(value, int | float)


class ValueLookups:
    """Python's own operations on the values of one record."""

    def __init__(self, record: ProgramRecord) -> None:
        self.values = record.values
        self._texts: dict[str, Compound] = {}
        self._characters: dict[str, int] = {}
        self._places: dict[int, dict[Hashable, int]] = {}

    def stored(self, code: float) -> Any:
        return self.values[int(code)] if code == code else ABSENT

    def plain(self, code: float, depth: int = 0) -> Any:
        """A hashable value that equals what Python finds equal, but that a list equals a tuple."""
        value = self.stored(code)
        if not isinstance(value, Compound):
            return value
        if depth > 32:
            return ABSENT
        items = tuple(self.plain(item, depth + 1) for item in value.items)
        if value.keys:
            return frozenset(zip((self.plain(key, depth + 1) for key in value.keys), items, strict=True))
        return frozenset(items) if value.kind == "set" else items

    def places(self, code: int) -> dict[Hashable, int]:
        """Where each key of a mapping is, or each item of a list or a set."""
        if code not in self._places:
            if len(self._places) > _KEPT:
                self._places.clear()
            value = self.values[code]
            self._places[code] = {self.plain(one): n for n, one in enumerate(value.keys or value.items)}
        return self._places[code]

    def container(self, code: float) -> Compound | None:
        """What takes an index. A text is a list of its characters, which get codes when first needed."""
        value = self.stored(code)
        if not isinstance(value, str):
            return value if isinstance(value, Compound) else None
        if value not in self._texts:
            for character in (one for one in value if one not in self._characters):
                self._characters[character] = len(self.values)
                self.values.append(character)
            self._texts[value] = Compound("list", tuple(map(self._characters.__getitem__, value)))
        return self._texts[value]

    def item(self, code: float, key: Any) -> float:
        if (value := self.container(code)) is None:
            return math.nan
        if value.keys:
            place = self.places(int(code)).get(key)
            return math.nan if place is None else value.items[place]
        is_inside = is_number(key) and -len(value.items) <= key < len(value.items) and key % 1 == 0
        return value.items[int(key)] if is_inside else math.nan

    def contains(self, code: float, key: Any) -> bool:
        value = self.stored(code)
        if isinstance(value, str):
            return isinstance(key, str) and key in value
        return isinstance(value, Compound) and key in self.places(int(code))

    def number(self, code: float) -> float:
        return value if is_number(value := self.stored(code)) else math.nan

    def truth(self, code: float) -> bool:
        value = self.stored(code)
        if isinstance(value, Compound):
            return bool(value.items or value.class_name)
        return value is not ABSENT and bool(value)

    def length(self, code: float) -> float:
        value = self.stored(code)
        if isinstance(value, Compound):
            return len(value.items)
        return len(value) if isinstance(value, str) else math.nan

    def reduced(self, kind: str, code: float) -> float:
        """Over a list's items, or a mapping's keys."""
        value = self.stored(code)
        if not isinstance(value, Compound):
            return math.nan
        numbers = [float(self.number(item)) for item in value.keys or value.items]
        if any(map(math.isnan, numbers)) or not (numbers or kind == "sum"):
            return math.nan
        if kind in ("min", "max"):
            return min(numbers) if kind == "min" else max(numbers)
        total = 0.0
        for number in numbers:
            total += number
        return total / len(numbers) if kind == "mean" else total

    def compounds(self, codes: Iterable[int]) -> list[Compound]:
        return [value for code in codes if isinstance(value := self.values[code], Compound)]


def compared(sign: str, left: Any, right: Any) -> float:
    """What is absent equals nothing, and what Python cannot order is neither less nor greater."""
    for one, other in ((left, right), (right, left)):
        if isinstance(one, Unstored):  # only its description is known, such as Light.RED
            if sign not in ("==", "!=") or is_number(other):
                return math.nan
            return (other in (one, one.description)) == (sign == "==")
    if sign in ("==", "!="):
        return (left is not ABSENT and left == right) == (sign == "==")
    try:
        return _ORDERS[sign](left, right)
    except TypeError:
        return False
