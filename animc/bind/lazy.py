"""Values that are bound when first needed, so that the order of a file does not matter."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from typing import Any, Generic, TypeVar

from animc.diagnostics import InputError, Span
from animc.expr import stateful_ops
from animc.expr.graph import Graph
from animc.expr.state import Population
from animc.expr.values import Color, WrongKind, map_nodes, nodes_of, shaped_like, with_nodes

V = TypeVar("V")
_UNBOUND: Any = object()


class Resolver:
    """Knows which values are being bound just now."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.stack: list[Lazy[Any] | None] = []  # None marks a step to another copy, as in arm[index - 1]
        self.declared: list[Lazy[Any]] = []
        self.bound: list[Lazy[Any]] = []  # in the order in which they were finished
        self.units: set[str] = set()  # those that the value in hand involves: angle, %

    @contextmanager
    def in_another_copy(self) -> Iterator[None]:
        self.stack.append(None)
        try:
            yield
        finally:
            self.stack.pop()

    @contextmanager
    def noting_units(self) -> Iterator[set[str]]:
        outer, self.units = self.units, set()
        try:
            yield self.units
        finally:
            outer |= self.units
            self.units = outer


class _ReadsEarlierCopy(Exception):
    def __init__(self, lazy: Lazy[Any]) -> None:
        self.lazy = lazy


class Lazy(Generic[V]):
    def __init__(
        self,
        resolver: Resolver,
        name: str,
        span: Span | None,
        compute: Callable[[], V],
        copies: Population | None = None,  # set if it may read itself in earlier copies
        once: bool = False,  # it makes slots, so it must not be computed twice
        cycle_hint: str | None = None,  # for the error, if it is part of a cycle
        is_written: bool = True,  # false if no key of the file holds it, so that a cycle is blamed elsewhere
    ) -> None:
        self.resolver, self.name, self.span = resolver, name, span
        self._compute: Callable[[], Any] = compute
        self._copies, self._once, self._cycle_hint = copies, once, cycle_hint
        self._is_written = is_written
        self._value: Any = _UNBOUND
        self._units: set[str] = set()
        resolver.declared.append(self)

    @property
    def in_progress(self) -> bool:
        return self in self.resolver.stack

    def get(self) -> V:
        if self._value is _UNBOUND:
            self._bind()
        if isinstance(self._value, InputError):
            raise self._value.with_traceback(None)
        self.resolver.units |= self._units
        return self._value

    def redefine(self, compute: Callable[[], V], cycle_hint: str) -> Lazy[V]:
        """Gives it another definition, before it is bound. Returns a lazy value with the former one."""
        former = Lazy(self.resolver, self.name, self.span, self._compute, self._copies, self._once)
        self._compute, self._cycle_hint = compute, cycle_hint
        return former

    def refuse(self, error: InputError) -> None:
        """From now on it gives this error, so that what uses it adds none of its own."""
        self._value = error
        raise error

    def _bind(self) -> None:
        resolver = self.resolver
        if self.in_progress:
            raise self._cycle()
        resolver.stack.append(self)
        try:
            with resolver.noting_units() as units:
                self._value = self._computed()
                self._units = units
        except InputError as error:
            self._value = error
        except WrongKind as error:
            self._value = error.at(self.span)
        finally:
            resolver.stack.pop()
        resolver.bound.append(self)

    def _cycle(self) -> Exception:
        loop = self.resolver.stack[self.resolver.stack.index(self) :]
        if None in loop and self._copies:
            return _ReadsEarlierCopy(self)
        lazies = [lazy for lazy in loop if lazy]
        first = next((place for place, lazy in enumerate(lazies) if lazy._is_written), 0)
        blamed = lazies[first]
        others = [*lazies[first + 1 :], *lazies[:first]]
        names = [blamed.name, *(name for name, _ in groupby(lazy.name for lazy in others)), blamed.name]
        hint = "a value that builds on its own past needs a starting value, and an equation or an event"
        hint = next((lazy._cycle_hint for lazy in lazies if lazy._cycle_hint), hint)
        return InputError(f"{blamed.name} depends on itself: {' → '.join(names)}", blamed.span, hint)

    def _computed(self) -> Any:
        try:
            return self._compute()
        except _ReadsEarlierCopy as cycle:
            if cycle.lazy is not self:
                raise
        # Its kind is not known before it is bound, so each kind is assumed in turn until one fits.
        zero = self.resolver.graph.number(0)
        try:
            return self._chained(zero)
        except (InputError, WrongKind):
            for shape in ((zero, zero), Color((zero,) * 4), (zero,) * 3):
                with suppress(InputError, WrongKind):
                    return self._chained(shape)
            raise

    def _chained(self, shape: Any) -> Any:
        resolver, graph = self.resolver, self.resolver.graph
        assert self._copies
        guess = map_nodes(lambda _: graph.read(graph.slot(self.name, self._copies, span=self.span)), shape)
        self._value, before = guess, len(resolver.bound)
        try:
            result = shaped_like(self._compute(), guess)
        finally:
            self._value = _UNBOUND
            for lazy in resolver.bound[before:]:
                if not lazy._once or isinstance(lazy._value, InputError):
                    lazy._value = _UNBOUND
        slots = [node.data for node in nodes_of(guess)]
        return with_nodes(result, stateful_ops.chain(list(nodes_of(result)), slots, self._copies))
