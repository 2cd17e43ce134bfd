"""Spawns and removes copies, as rows of the state's arrays, and gives variables their initial values."""

from __future__ import annotations

import math

import numpy as np

from animc import limits, portable_math
from animc.bind.physics.system import Copies, System
from animc.diagnostics import InputError
from animc.expr import random_draws
from animc.expr.graph import Graph
from animc.expr.program import Program
from animc.expr.state import Population, Roster, Slot, State, T
from animc.simulate.ode.clock_batching import Mask, where

NewRows = dict[Population | None, Mask]  # which rows of which populations are new


class Spawner:
    """Builds the first state, and keeps all arrays of a population in step as its copies come and go."""

    def __init__(self, system: System, graph: Graph) -> None:
        self._graph, self._copies, self._grids = graph, system.copies, system.grids
        self._starts = {slot: graph.lift(start, slot.copies) for slot, start in system.starts.items()}
        self._programs: dict[tuple[Slot, bool], Program] = {}
        self._counts = {
            c.population: Program([graph.lift(c.number, c.population.parent)])
            for c in system.copies
            if c.number
        }
        # Every slot with a row for each copy, besides the roster.
        self.columns: dict[Population, list[Slot]] = {
            c.population: [
                c.population.index,
                *filter(None, [c.birth]),
                *(s for s in system.starts if s.copies is c.population),
            ]
            for c in system.copies
        }

    def first_state(self, given: dict[int, float]) -> State:
        """The state at t = 0, before any event or birth."""
        state: State = [given.get(slot.index, math.nan) for slot in self._graph.slots]
        state[:2] = 0.0, 0.0
        for population, columns in self.columns.items():
            state[population.roster_index] = Roster(np.empty(0, np.uint64), np.empty(0, np.intp))
            for slot in columns:
                state[slot.index] = np.empty(0)
        new_rows: NewRows = {None: True}
        for grid in self._grids:
            from animc.expr.grids.lattice import CellRoster

            state[grid.cells.roster_index] = CellRoster(grid.lattice.size)
            state[grid.cells.index.index] = np.arange(float(grid.lattice.size))
            new_rows[grid.cells] = np.ones(grid.lattice.size, bool)
        self._add_counted(state, None, new_rows)
        self.initialize(state, new_rows)
        return state

    def add(
        self, state: State, copies: Copies, parents: np.ndarray, indices: np.ndarray, born: np.ndarray
    ) -> NewRows:
        """Adds rows for new copies, and for any `count` inside them. They still need `initialize`."""
        population = copies.population
        roster, old = state[population.roster_index], population.size(state)
        outer = state[population.parent.roster_index].serial[parents] if population.parent else 0
        serial = np.concatenate((roster.serial, random_draws.serial(outer, indices)))
        state[population.roster_index] = Roster(serial, np.concatenate((roster.parent, parents)))
        blank = np.full(len(indices), math.nan)
        for slot in self.columns[population]:
            new = indices if slot is population.index else born if slot is copies.birth else blank
            state[slot.index] = np.concatenate((state[slot.index], new))
        is_new = np.arange(len(serial)) >= old
        if population.parent:
            order = np.argsort(state[population.roster_index].parent, kind="stable")
            self._rearrange(state, population, order)
            is_new = is_new[order]
        new_rows: NewRows = {population: is_new}
        self._add_counted(state, population, new_rows)
        return new_rows

    def _add_counted(self, state: State, outer: Population | None, new_rows: NewRows) -> None:
        """Adds the copies that have a `count`, inside each new copy of `outer`."""
        for copies in self._copies:
            if copies.number is not None and copies.population.parent is outer:
                count = self._counts[copies.population].checked(state, new_rows[outer])[0]
                counts = whole_numbers(np.atleast_1d(where(new_rows[outer], count, 0.0)), "count", copies)
                self.require_room(state, copies, counts)
                parents, indices = expand_counts(counts)
                new_rows |= self.add(state, copies, parents, indices, indices)

    def require_room(self, state: State, copies: Copies, counts: np.ndarray) -> None:
        alive = sum(population.size(state) for population in self.columns)
        hint = "make fewer, or give them a shorter life"
        limits.require_within(
            alive + portable_math.total(counts), limits.LIVE_COPIES, "live copies", copies.span, hint
        )

    def initialize(self, state: State, new_rows: NewRows, own_clocks: bool = False) -> None:
        """Gives the variables of the new rows their initial values."""
        for slot, start in self._starts.items():
            if slot.copies in new_rows:
                rows, value = new_rows[slot.copies], start.constant
                if value is None:
                    program = self._programs.get((slot, own_clocks)) or Program([start], own_clocks)
                    value = self._programs.setdefault((slot, own_clocks), program).checked(state, rows)[0]
                state[slot.index] = np.where(rows, value, state[slot.index]) if slot.copies else value

    def remove_dead(self, state: State, copies: Copies, slack: float) -> State:
        """The state without the copies whose lifetime has ended."""
        assert copies.death
        alive = state[copies.death.index] > state[T] + slack
        if not alive.all():
            state = state[:]
            self._rearrange(state, copies.population, alive.nonzero()[0])
        return state

    def _rearrange(self, state: State, population: Population, rows: np.ndarray) -> None:
        """Keeps those rows, in that order, and the copies inside them."""
        before = population.size(state)
        for slot in (population.roster, *self.columns[population]):
            state[slot.index] = state[slot.index][rows]
        for inner in self.columns:
            if inner.parent is population:
                moved_to = np.full(before, -1)
                moved_to[rows] = np.arange(len(rows))
                roster = state[inner.roster_index]
                parents = moved_to[roster.parent]
                state[inner.roster_index] = Roster(roster.serial, parents)
                if (parents < 0).any():
                    self._rearrange(state, inner, (parents >= 0).nonzero()[0])


def whole_numbers(amounts: np.ndarray, key: str, copies: Copies) -> np.ndarray:
    rounded = np.floor(amounts + 0.5)
    wrong = (np.abs(amounts - rounded) > 1e-9) | (amounts < 0)
    if wrong.any():
        message = f'"{key}" must be a whole number from 0 up, not {amounts[wrong][0]:g}'
        raise InputError(message, copies.span, "use randint(a, b) or round(...)")
    return rounded


def expand_counts(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For counts [2, 1], the owners [0, 0, 1] and their places [0, 1, 0]."""
    whole = counts.astype(np.intp)
    owners = np.repeat(np.arange(len(whole)), whole)
    return owners, np.arange(float(len(owners))) - (whole.cumsum() - whole)[owners]
