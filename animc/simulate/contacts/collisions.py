"""Connects the state to the contact solver: packs colliding bodies into arrays, and writes results back."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from animc import limits
from animc.bind.physics.system import CollisionWorld
from animc.diagnostics import InputError, RunError
from animc.expr.graph import Node
from animc.expr.program import Program
from animc.expr.state import NEVER, Numbers, Population, State, T, is_unchanged
from animc.simulate.contacts.bodies import Bodies, Kinematics, TooManyContacts, Walls
from animc.simulate.contacts.solver import resolve


class _CachedRows:
    """A table of nodes' values, with a row for each object or copy. It is rebuilt only when they change."""

    def __init__(self, parts: Sequence[tuple[Population | None, tuple[Node, ...]]], width: int) -> None:
        self._populations, self._width = [copies for copies, _ in parts], width
        self._program = Program([node.graph.lift(node, copies) for copies, nodes in parts for node in nodes])
        self._seen: tuple[list[int], tuple[Numbers, ...]] | None = None
        self.sizes: list[int] = []
        self.rows = np.empty((0, width))

    def refresh(self, state: State) -> bool:
        """Updates `rows` from the state, and returns whether they changed."""
        sizes = [copies.size(state) if copies else 1 for copies in self._populations]
        values = self._program(state)
        if self._seen and sizes == self._seen[0] and all(map(is_unchanged, values, self._seen[1])):
            return False
        self._seen, self.sizes = (sizes, self._program.checked(state)), sizes
        self.rows = _stacked(values, sizes, self._width)
        return True


def _stacked(values: Sequence[Numbers], sizes: list[int], width: int) -> np.ndarray:
    if all(isinstance(value, float) for value in values) and all(size == 1 for size in sizes):
        return np.array(values).reshape(-1, width)
    rows, top = np.empty((sum(sizes), width)), 0
    for part, size in enumerate(sizes):
        for column in range(width):
            rows[top : top + size, column] = values[part * width + column]
        top += size
    return rows


class Collisions:
    """The colliding bodies and walls of one scene or panel."""

    def __init__(self, world: CollisionWorld) -> None:
        self._world = world
        self._shapes = _CachedRows([(collider.copies, collider.shape) for collider in world.colliders], 11)
        self._segments = _CachedRows([(wall.copies, wall.segment) for wall in world.walls], 6)
        self._motion = [slot.index for collider in world.colliders for slot in collider.state[:4]]

    def _refresh(self, state: State) -> None:
        if self._segments.refresh(state):
            rows = self._segments.rows[self._segments.rows[:, 5] != 0]
            self._walls = Walls(start=rows[:, :2], end=rows[:, 2:4], restitution=rows[:, 4])
        if self._shapes.refresh(state):
            rows, span = self._shapes.rows, self._world.span
            limits.require_within(len(rows), limits.INTERACTING_COPIES, "copies that act on each other", span)
            # Bodies that are removed, or have shrunk to nothing, do not collide.
            self._present = ((rows[:, 10] != 0) & (rows[:, 2:4] > 0).all(axis=1)).nonzero()[0]
            is_cart = np.repeat([collider.is_cart for collider in self._world.colliders], self._shapes.sizes)
            rows = rows[self._present]
            if (rows[:, 4] <= 0).any():
                raise RunError(
                    f"a colliding body has no mass at t = {state[T]:.6g}", span, "masses must be above 0"
                )
            self._offset = rows[:, :2]
            self._bodies = Bodies(
                half_size=rows[:, 2:4],
                is_cart=is_cart[self._present],
                mass=rows[:, 4],
                restitution=rows[:, 5],
                limits=np.where(np.abs(rows[:, 6:10]) < NEVER, rows[:, 6:10], rows[:, 6:10] * np.inf),
            )

    def correct(self, before: State, after: State, h: float) -> None:
        """Changes `after`, which is where free flight from `before` ends, to allow for collisions."""
        self._refresh(before)
        present, sizes = self._present, self._shapes.sizes
        start, end = (
            _stacked([state[index] for index in self._motion], sizes, 4) for state in (before, after)
        )
        first, free = (
            Kinematics(rows[present, :2] + self._offset, rows[present, 2:]) for rows in (start, end)
        )
        try:
            corrected, bounces = resolve(self._bodies, self._walls, first, free, h)
        except TooManyContacts:
            message = f"a body is squeezed, and bounces without end at t = {before[T]:.6g}"
            hint = f"the limit is {limits.FIRINGS_PER_STEP:,} bounces in a step; give it more room"
            raise InputError(message, self._world.span, hint) from None
        if corrected is free:
            return
        end[present, :2] = np.where(
            corrected.position == free.position, end[present, :2], corrected.position - self._offset
        )
        end[present, 2:] = corrected.velocity
        hits = np.zeros(len(end))
        hits[present] = bounces
        top = 0
        for collider, size in zip(self._world.colliders, sizes, strict=True):
            *motion, counter = (slot.index for slot in collider.state)
            columns = [
                column[top : top + size].copy() if collider.copies else float(column[top])
                for column in (*end.T, hits)
            ]
            for index, column in zip(motion, columns, strict=False):
                after[index] = column
            after[counter] = after[counter] + columns[-1]
            top += size
