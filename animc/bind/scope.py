"""Name lookup: where a formula stands, and so which names it sees."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import field
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from animc.diagnostics import InputError, Span
from animc.expr.graph import Graph, Node
from animc.expr.signal import Signal
from animc.expr.state import Population
from animc.expr.values import BoxNodes, Value, WrongKind
from animc.immutable import immutable


class _HasGraph(Protocol):
    graph: Graph


# An Entity. It is a parameter because entity.py imports this module.
E = TypeVar("E", bound=_HasGraph)
_RESERVED = {"t": "the simulation's time", "time": "the video's time", "dt": "the step"}


class Namespace:
    """Something that a formula reads through a dot, such as an object or an event."""

    name: str

    @property
    def example(self) -> str:
        """A formula that reads something of it, for hints."""
        return f"{self.name}.t"

    def member(self, name: str, site: FormulaSite[Any]) -> Value | Namespace:
        raise NotImplementedError

    def box(self, site: FormulaSite[Any]) -> BoxNodes:
        """As a target: see `TargetKey`."""
        raise WrongKind(f'"{self.name}" is not drawn, so it has no box', "name an object by its id")


class Tabular(Namespace):
    """A table, whose columns can also be read row by row."""

    def rows_of(self, name: str) -> np.ndarray:
        """A column, with nan for an empty cell."""
        raise NotImplementedError


class Dynamic(Namespace):
    """A value whose kind may change as t runs, as in a traced program. See programs/recorded.py."""

    @property
    def ever_exists(self) -> bool:
        return True

    def as_value(self, site: FormulaSite[Any]) -> Value:
        """As an ordinary number, text or list."""
        raise WrongKind(f'"{self.name}" is not a value', f"read something of it, as in {self.example}")

    def as_text(self, site: FormulaSite[Any]) -> Value:
        return self.as_value(site)

    def in_text(self, site: FormulaSite[Any], number_format: str) -> tuple[Value, str]:
        """What a template's field shows, and the format that is left to apply."""
        return self.as_value(site), number_format

    def item(self, key: Value | Dynamic, site: FormulaSite[Any]) -> Dynamic:
        raise NotImplementedError

    def contains(self, key: Value | Dynamic, site: FormulaSite[Any]) -> Node:
        raise NotImplementedError


class Comparable(Dynamic):
    """One that is a value itself, and not only a holder of others."""

    def compared(self, sign: str, other: Value | Dynamic, site: FormulaSite[Any]) -> Node:
        raise NotImplementedError

    def is_none(self) -> Node:
        raise NotImplementedError

    def truth(self) -> Node:
        raise NotImplementedError

    def reduced(self, kind: str) -> Node:
        """Its len, sum, mean, min or max."""
        raise NotImplementedError

    def chosen(self, condition: Node, other: Dynamic) -> Comparable | None:
        """`self if condition else other`, where that can stay dynamic."""
        raise NotImplementedError


class UserFunction(NamedTuple):
    parameters: tuple[str, ...]
    body: Signal
    scope: NameScope[Any]


class NameScope(Generic[E]):
    """Names, each for a Value, a Lazy one, a Namespace or a UserFunction."""

    def __init__(self, entity: E, outer: NameScope[E] | None, copies: Population | None) -> None:
        self.entity: E = entity
        self.outer: NameScope[E] | None = outer
        self.copies = copies
        self.names: dict[str, Any] = {}
        self._spans: dict[str, Span] = {}

    def define(self, name: str, meaning: Any, span: Span) -> None:
        if name in _RESERVED:
            raise InputError(
                f'"{name}" is {_RESERVED[name]} and cannot be given another meaning', span, "rename it"
            )
        if first := self._spans.get(name):
            where = f" (the other is on line {first.line})" if first.line else ""
            if first.line and first.source.name != span.source.name:  # one of them is included
                where = f" (the other is at {first})"
            raise InputError(f'two things are called "{name}"{where}', span, "rename one of them")
        self.names[name], self._spans[name] = meaning, span

    def inner(self, names: dict[str, Any], copies: Population | None = None) -> NameScope[E]:
        scope = NameScope(self.entity, self, copies or self.copies)
        scope.names = names
        return scope

    def without(self, name: str) -> NameScope[E]:
        """The same scope, with the name left to those around it."""
        scope = NameScope(self.entity, self.outer, self.copies)
        scope.names = {key: meaning for key, meaning in self.names.items() if key != name}
        return scope

    def outwards(self) -> Iterator[NameScope[E]]:
        scope: NameScope[E] | None = self
        while scope:
            yield scope
            scope = scope.outer

    def find(self, name: str, function: bool = False) -> Any:
        for scope in self.outwards():
            if name in scope.names and isinstance(scope.names[name], UserFunction) == function:
                return scope.names[name]
        return None


@immutable()
class FormulaSite(Generic[E]):
    """One property of one object, while its formulas are bound."""

    scope: NameScope[E]
    stream: tuple[str, str]  # the object and the property, which key its random draws
    follows_t: bool
    firing: Node | None = None  # in an event: how often it has fired
    reducing: Population | None = None  # inside a reduction such as sum(): the copies reduced over
    calls: tuple[UserFunction, ...] = ()  # the functions that led here
    rounds: tuple[Node, ...] = ()  # inside `for` and iterate(): which round of each, for random draws
    written_out: int = 1  # how often `for` binds this place, counted as nested ones multiply it
    draws: Iterator[int] = field(default_factory=itertools.count)

    @property
    def graph(self) -> Graph:
        return self.scope.entity.graph
