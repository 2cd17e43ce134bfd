"""The state of a scene at an instant: a flat list, with a slot for each number or array of numbers.

A slot that belongs to copies holds an array with a row for each living copy. No array is ever
changed in place, so a shallow copy of the list is a snapshot.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from animc.diagnostics import Span
from animc.immutable import immutable

State = list[Any]
Numbers = Any  # a float, or an array with one for each copy

T, TIME, HISTORY = 0, 1, 2  # the slots of simulated time, video time and the run's `Past`
NEVER = 1e300  # a time that does not come; finite, so that arithmetic on it stays finite


@immutable(eq=False)
class Slot:
    """One entry of the state: a float, or an array with a row for each of its `copies`."""

    index: int
    name: str
    copies: Population | None = None
    varies: bool = True  # false if each copy keeps its value for life
    span: Span | None = None


class Population:
    """The copies of one object, the points at which a curve or a field is sampled, or a grid's cells."""

    is_grid = False
    columns = 0  # of a grid

    def __init__(
        self,
        name: str,
        parent: Population | None,
        dynamic: bool,
        sampled: bool,
        add_slot: Callable[[str, Population, bool], Slot],
    ) -> None:
        """Made by `Graph.population`. `add_slot` is the graph's `slot`."""
        self.name = name
        self.parent = parent
        self.dynamic: bool = dynamic or (parent is not None and parent.dynamic)  # whether copies come and go
        self.sampled = sampled
        # The graph owns the slots. They point at this population, so strong references would be cycles.
        self._roster: Callable[[], Any] = weakref.ref(add_slot(name, self, self.dynamic))
        self._index: Callable[[], Any] = weakref.ref(add_slot(f"{name}.index", self, False))
        self.roster_index = self.roster.index  # for code that runs at every step

    @property
    def roster(self) -> Slot:
        """The slot that holds the `Roster` of living copies."""
        return self._roster()

    @property
    def index(self) -> Slot:
        """The slot that holds each copy's `index`."""
        return self._index()

    def lineage(self) -> Iterator[Population]:
        """This population, then those that enclose it, from the inside out."""
        population: Population | None = self
        while population:
            yield population
            population = population.parent

    def size(self, state: State) -> int:
        return len(state[self.roster_index].serial)

    def rows_in(self, outer: Population, state: State) -> np.ndarray:
        """For each copy, the row of the copy of `outer` that it is part of."""
        rows = np.arange(self.size(state))
        for population in self.lineage():
            if population is outer:
                break
            rows = state[population.roster_index].parent[rows]
        return rows


def is_within(inner: Population | None, outer: Population | None) -> bool:
    """Whether `inner` is `outer` or is nested in it. None stands for the scene, which encloses all."""
    return outer is None or (inner is not None and outer in inner.lineage())


class Roster:
    """Which copies are alive, ordered by enclosing copy and then by index."""

    __slots__ = ("memo", "parent", "serial")

    def __init__(self, serial: np.ndarray, parent: np.ndarray) -> None:
        self.serial = serial  # tells copies apart in random draws; it follows from their indices alone
        self.parent = parent  # the row of the enclosing copy, or 0
        self.memo: dict[object, np.ndarray] = {}  # values that never change for these copies

    def __getitem__(self, rows: np.ndarray | slice) -> Roster:
        return Roster(self.serial[rows], self.parent[rows])

    def __reduce__(self) -> tuple[type, tuple[np.ndarray, np.ndarray]]:
        return Roster, (self.serial, self.parent)

    @property
    def nbytes(self) -> int:
        return self.serial.nbytes + self.parent.nbytes


def is_unchanged(one: Any, other: Any) -> bool:
    """Whether two values of one slot are the same."""
    if one is other:
        return True
    if isinstance(one, Roster):
        one, other = one.serial, other.serial
    return one == other if isinstance(one, float) else np.array_equal(one, other)
