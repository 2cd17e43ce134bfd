"""Turns a running program's values into the entries of a record, without running any of its code."""

from __future__ import annotations

import marshal
import math
import os
import sys
import types
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from enum import Enum
from itertools import chain
from typing import Any

from animc import limits
from animc.tracing.record import TOO_LARGE

_DEEPEST = 12  # containers inside one another
_LARGEST_BITS = 1000  # of an integer, which a float can still hold
_CONTAINERS = {list: "list", deque: "list", tuple: "tuple", set: "set", frozenset: "set", dict: "dict"}
_SELF_DESCRIBING = ("complex", "Fraction", "Decimal", "range", "date", "datetime", "time", "timedelta")
_KEPT_BYTES = 50_000_000  # of the values that are recognised without a walk
_NO_DATA = (types.ModuleType, types.FunctionType, types.BuiltinFunctionType, types.MethodType, type)


class _TooLarge(Exception):
    pass


def is_data(name: object, value: object) -> bool:
    """Whether a variable is recorded. Functions, classes, modules and Python's own names are not."""
    if not isinstance(name, str) or name.startswith("__") or not name.isidentifier():
        return False
    kind = type(value)
    return not issubclass(kind, _NO_DATA) and kind.__module__ not in ("typing", "__future__", "functools")


class Snapshots:
    """Gives each different value a code, and passes its entry to `emit` when it first occurs."""

    def __init__(self, emit: Callable[[Any], None], folder: str) -> None:
        self._emit, self._folder = emit, folder  # the program's
        self._codes: dict[Hashable, int] = {}
        self._known: dict[bytes, int] = {}
        self._known_bytes = 0
        self._too_large: set[int] = set()  # ids; such a value is not worth serialising
        self._room = 0
        self._has_array = False

    def code_of(self, value: Any) -> int:
        if type(value) is int and value.bit_length() <= _LARGEST_BITS:  # most are
            return self._code(value)
        key = None
        if type(value) in (list, dict, tuple, set):
            if len(value) > limits.TRACE_ITEMS:
                return self._large(value)
            if id(value) not in self._too_large:
                with suppress(ValueError):  # it holds more than Python's plain types
                    key = marshal.dumps(value, 2)
            if key in self._known:
                return self._known[key]
        self._room, self._has_array = limits.TRACE_ITEMS, False
        try:
            code = self._walk(value, ())
        except _TooLarge:
            self._too_large.add(id(value))
            return self._large(value)
        # marshal keeps only the bytes of a numpy array, and not its type or shape.
        if key and not self._has_array and self._known_bytes < _KEPT_BYTES:
            self._known[key], self._known_bytes = code, self._known_bytes + len(key)
        return code

    def _large(self, value: Any) -> int:
        return self._other(f"<{type(value).__name__} {TOO_LARGE}>")

    def _other(self, description: str) -> int:
        return self._code(("other", description))

    def _code(self, entry: Any) -> int:
        key = entry if type(entry) in (tuple, int) else repr(entry)  # which tells 1 from 1.0 and True
        if key not in self._codes:
            self._codes[key] = len(self._codes)
            self._emit(entry)
        return self._codes[key]

    def _walk(self, value: Any, around: tuple[int, ...]) -> int:
        kind = type(value)
        if value is None or kind is bool or (kind is int and value.bit_length() <= _LARGEST_BITS):
            return self._code(value)
        if issubclass(kind, Enum):
            return self._other(f"{kind.__name__}.{value._name_}")
        if issubclass(kind, int):
            fits = int.bit_length(value) <= _LARGEST_BITS
            return self._code(int.__int__(value)) if fits else self._large(value)
        if issubclass(kind, float):
            number = float.__float__(value)
            return self._code(number if math.isfinite(number) else ("float", repr(number)))
        if issubclass(kind, str):
            fits = str.__len__(value) <= limits.TRACE_ITEMS
            return self._code(str.__str__(value)) if fits else self._large(value)
        if id(value) in around or len(around) >= _DEEPEST:
            return self._other("…")
        around = (*around, id(value))
        for base, name in _CONTAINERS.items():
            if issubclass(kind, base):
                return self._container(name, base, value, around)
        if kind.__module__ == "numpy" and hasattr(kind, "tolist"):
            if value.size > self._room:
                raise _TooLarge
            self._has_array = True
            return self._walk(value.tolist(), around)
        if self._is_own(kind):
            pairs = chain.from_iterable(_attributes(value))
            return self._code(("object", self._code(kind.__name__), *self._all(pairs, around)))
        if kind.__name__ in _SELF_DESCRIBING:
            with suppress(ValueError):  # too many digits
                return self._other(f"{value!s:.100}")
        return self._other(f"<{kind.__name__}>")

    def _is_own(self, kind: type) -> bool:
        """Whether the program defines the class, or a file beside it."""
        file = getattr(sys.modules.get(kind.__module__), "__file__", None)
        return kind.__module__ == "__main__" or os.path.dirname(file or "") == self._folder

    def _container(self, name: str, base: Any, value: Any, around: tuple[int, ...]) -> int:
        if name == "dict":
            # An OrderedDict keeps an order of its own.
            items = value.items() if type(value).__module__ == "collections" else dict.items(value)
            self._room += min(dict.__len__(value), limits.TRACE_ITEMS)  # a key and its value count as one
            return self._code((name, *self._all(chain.from_iterable(items), around)))
        items = base.__iter__(value)
        if name == "set":
            if base.__len__(value) > self._room:
                raise _TooLarge
            items = sorted(items, key=_order)
        return self._code((name, *self._all(items, around)))

    def _all(self, items: Iterable[Any], around: tuple[int, ...]) -> list[int]:
        codes = []
        for item in items:
            self._room -= 1
            if self._room < 0:
                raise _TooLarge
            codes.append(self._walk(item, around))
        return codes


def _order(item: Any) -> tuple[Any, ...]:
    """A set's own order differs between versions of Python."""
    if type(item) in (int, float, bool):
        return 0, item
    if type(item) is str:
        return 1, item
    return (2, tuple(map(_order, item))) if type(item) is tuple else (3,)


def _attributes(value: Any) -> list[tuple[str, Any]]:
    """Those that it stores, and no properties."""
    found: dict[str, Any] = {}
    for base in reversed(type(value).__mro__):
        for name, slot in vars(base).items():
            if type(slot) is types.MemberDescriptorType:
                with suppress(AttributeError):
                    found[name] = slot.__get__(value)
    with suppress(AttributeError):
        found |= object.__getattribute__(value, "__dict__")
    return [pair for pair in found.items() if is_data(*pair)]
