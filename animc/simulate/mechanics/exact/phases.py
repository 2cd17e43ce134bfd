"""A *phase* is a stretch of time in which no contact opens, closes, sticks or slips."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from operator import attrgetter
from typing import NamedTuple

from animc.simulate.mechanics.constraints import Constraint, Row
from animc.simulate.mechanics.contacts import Manifold, OnCorner
from animc.simulate.mechanics.dynamics import Dynamics
from animc.simulate.mechanics.exact.impacts import Item, Scales
from animc.simulate.mechanics.exact.linear import LinearSystem
from animc.simulate.mechanics.exact.modes import Mode, pressure
from animc.simulate.mechanics.exact.proximity import Laps, Pair
from animc.simulate.mechanics.solution import Load

BIAS = attrgetter("bias")
SINKING = 0.1  # how far a gap may fall below where it was, in gaps that count as closed


class RestingBodies(NamedTuple):
    """Bodies that touch or are joined, and have come to rest under constant forces."""

    frames: frozenset[int]
    loads: Sequence[Load]


@dataclass(frozen=True, eq=False)
class Phase:
    constraints: Sequence[Constraint]  # on the bodies that are awake: all joints, and the closed contacts
    modes: Sequence[Mode]
    resting: Sequence[RestingBodies]
    awake: frozenset[int]  # with the driven frames
    scales: Scales
    applied: tuple[list[float], Sequence[float]] | None  # if that is constant
    floors: Sequence[float]  # for each of `guards`, the value below which the phase has ended
    tolerances: Sequence[float]
    closed: dict[Pair, list[Manifold]]
    sunk: dict[Pair, float]  # the gaps that are below 0 already
    laps: Laps

    @cached_property
    def resting_loads(self) -> list[Load]:
        return [load for block in self.resting for load in block.loads]

    def is_sealed(self, pair: Pair, dynamics: Dynamics) -> bool:
        """Whether the two pieces cannot touch in any other way while this phase lasts."""
        pieces = dynamics.apparatus.pieces
        one, other = pieces[pair[0]].part, pieces[pair[1]].part
        for contact in self.closed.get(pair, ()):
            if len(contact.points) > 1 or not (one.hull.faces or other.hull.faces):
                return True
            if (one.hull.radius or other.hull.radius) and not isinstance(contact.points[0], OnCorner):
                return True
        return False


def guards(
    loads: Sequence[Load], modes: Sequence[Mode], v: Sequence[float]
) -> Iterator[tuple[float, str, int]]:
    """What must not fall below 0 while a phase lasts: each value, its kind, and the number of its load."""
    for place, ((constraint, (normals, tangents), pushes, friction, _), mode) in enumerate(
        zip(loads, modes, strict=True)
    ):
        for row, push, is_closed in zip(normals, pushes, mode.closed, strict=True):
            if constraint.is_unilateral:
                yield (push, "force", place) if is_closed else (row.gap, "gap", place)
            if row.margin < inf:
                yield row.margin, "margin", place
        if mode.sticks(constraint):
            limit = constraint.friction[0] * pressure(pushes)
            yield limit - friction, "force", place
            yield limit + friction, "force", place
        elif mode.slip and True in mode.closed:
            slip = mode.slip * tangents[0].times(v)
            yield slip, "speed", place
            if not mode.is_kinetic:
                yield -slip, "creep", place


def projected(
    inverse: Sequence[float], items: Sequence[Item], modes: Sequence[Mode], v: list[float]
) -> list[float]:
    """The nearest velocities that keep closed what is closed, and let nothing slip that sticks."""
    rows: list[Row] = []
    for (constraint, (normals, tangents)), mode in zip(items, modes, strict=True):
        rows += [row for row, is_closed in zip(normals, mode.closed, strict=True) if is_closed]
        rows += tangents[: mode.sticks(constraint)]
    return LinearSystem(inverse, rows, rows).solve(v, [row.rate for row in rows])[1] if rows else v
