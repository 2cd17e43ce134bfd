"""The record of a program's run: its format, and what it is once read.

It is a JSON object with `format`, `version`, `program`, `checksum`, `ending`, `values` and `steps`.

`values` lists each different value once, and a value's place there is its *code*. An entry is null, true,
false, a number, a text, or a list that begins with a kind:

    ["list", code, ...], and likewise "tuple" and "set"
    ["dict", key's code, value's code, ...]
    ["object", code of the class's name, attribute's code, value's code, ...]
    ["float", "inf"], or "-inf" or "nan"
    ["other", "<what it was>"], for what cannot be stored

A step is [line, depth, function, {name: code}, [name, ...]]: the variables that have appeared or changed, and
those that have gone. One that has gone may be given a last value. Line 0 is the end of the program.
"""

from __future__ import annotations

import math
import re
import zlib
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

FORMAT = "animc trace"
RECORD_VERSION = 1
TOO_LARGE = "too large to record"
SEQUENCES = ("list", "tuple", "set")
_BRACKETS = {
    "list": ("[", "]"),
    "tuple": ("(", ")"),
    "set": ("{", "}"),
    "dict": ("{", "}"),
    "object": ("(", ")"),
}


def checksum_of(source: str) -> str:
    """Of a program's lines, whatever ends them. A listing has spaces for form feeds and the like."""
    lines = "\n".join(re.sub(r"\s", " ", line).rstrip() for line in source.rstrip().split("\n"))
    return f"{zlib.crc32(lines.encode('utf-8', 'replace')):08x}"


class Compound(NamedTuple):
    """A value that holds others, by their codes."""

    kind: str
    items: tuple[int, ...]  # of a dict or an object, the values
    keys: tuple[int, ...] = ()
    class_name: str = ""


class Unstored(NamedTuple):
    description: str


class VariableHistory(NamedTuple):
    """The steps at which a variable changes, appears or goes, and what holds from each on."""

    steps: list[int]
    codes: list[int]
    exists: list[bool]

    def code_at(self, step: float) -> int:
        """Before it is set, its first value; once it has gone, its last."""
        return self.codes[max(bisect_right(self.steps, step) - 1, 0)]

    def exists_at(self, step: float) -> bool:
        place = bisect_right(self.steps, step)
        return place > 0 and self.exists[place - 1]


class ProgramRecord:
    def __init__(self, program: str, checksum: str, values: list[Any]) -> None:
        self.program, self.checksum = program, checksum
        self.values = values  # each is None, a bool, a number, a str, a Compound or an Unstored
        self.lines: list[int] = []
        self.depths: list[int] = []
        self.functions: list[str] = []
        self.variables: dict[str, VariableHistory] = {}  # in order of appearance

    def __len__(self) -> int:
        return len(self.lines)

    def awaited(self, name: str) -> Callable[[float], bool]:
        """Tells of a step whether a local variable is still to be set. Any value is then another call's."""
        history, depths = self.variables[name], self.depths
        steps = [step for step, exists in zip(history.steps, history.exists, strict=True) if exists]
        functions, first = {self.functions[step] for step in steps if depths[step]}, history.steps[0]
        is_late = first > 0 and 0 < depths[first] <= depths[first - 1]  # it is no global, and no argument

        def is_awaited(step: float) -> bool:
            if step < first and is_late:
                return True
            return self.functions[int(step)] in functions and not history.exists_at(step)

        return is_awaited

    def written(self, code: int, longest: int, number: Callable[[float], str] = repr) -> str:
        """The value as Python writes it, cut to so many characters."""
        text = ""
        for piece in self._pieces(code, number):
            if len(text := text + piece) > longest:
                return text[: longest - 1] + "…"
        return text

    def _pieces(self, code: int, number: Callable[[float], str]) -> Iterator[str]:
        value = self.values[code]
        if isinstance(value, Unstored):
            yield value.description
        elif not isinstance(value, Compound):
            yield number(value) if isinstance(value, float) and math.isfinite(value) else repr(value)
        elif value.kind == "set" and not value.items:
            yield "set()"
        else:
            opening, closing = _BRACKETS[value.kind]
            yield value.class_name + opening
            for place, item in enumerate(value.items):
                yield ", " * bool(place)
                if value.kind == "object":
                    yield f"{self.values[value.keys[place]]}="
                elif value.kind == "dict":
                    yield from self._pieces(value.keys[place], number)
                    yield ": "
                yield from self._pieces(item, number)
            yield "," * (value.kind == "tuple" and len(value.items) == 1) + closing
