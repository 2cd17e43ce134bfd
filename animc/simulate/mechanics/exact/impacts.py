"""Impacts among the bodies that touch at one instant.

They pass from contact to contact, as along Newton's cradle, while joints and inelastic contacts take part
in each. Restitution follows Poisson: the impulse that stops the approach is repeated, times e.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from animc.simulate.mechanics.constraints import TOUCH, Constraint, Row, Rows
from animc.simulate.mechanics.energy import without_gain
from animc.simulate.mechanics.exact.modes import Jammed, Mode, ModeSearch, pressure, pushed

_ELASTIC_ROUNDS = 200  # after so many, what still bounces within the instant is taken to collapse
_RATE = attrgetter("rate")

Item = tuple[Constraint, Rows]


class Scales(NamedTuple):
    """What is typical of some bodies just now."""

    speed: float
    acceleration: float

    @property
    def still(self) -> float:
        """A speed that is only rounding and integration error."""
        return 1e-9 * self.speed

    def hop(self, constraint: Constraint, row: Row, gaps: float) -> float:
        """The speed that would open a contact by so many times the gap that counts as closed."""
        return (
            sqrt(2 * (self.acceleration + abs(row.bias)) * gaps * TOUCH * constraint.scale) + 4 * self.still
        )


def touching(constraint: Constraint, rows: Rows) -> tuple[bool, ...]:
    return tuple(not constraint.is_unilateral or row.gap <= TOUCH * constraint.scale for row in rows[0])


def resolve_impacts(
    inverse: Sequence[float], items: Sequence[Item], v: list[float], scales: Scales, is_driven: bool
) -> tuple[list[float], list[Constraint]]:
    """The velocities at which nothing approaches any more, and the contacts that were hit."""
    hits: list[Constraint] = []
    items = [item for item in items if True in touching(*item)]
    for count in range(_ELASTIC_ROUNDS + 4):
        approaches = [_approach(item, v) for item in items]
        if max(approaches, default=0.0) <= scales.still:
            return v, hits
        hit = [
            constraint
            for (constraint, rows), approach in zip(items, approaches, strict=True)
            if constraint.is_contact and approach > scales.hop(constraint, rows[0][0], 10)
        ]
        hits += hit
        bouncing = [constraint for constraint in hit if constraint.restitution and count < _ELASTIC_ROUNDS]
        involved = [
            item
            for item, approach in zip(items, approaches, strict=True)
            if not (bouncing and item[0].restitution) or approach > scales.still
        ]
        v = _impact(inverse, involved, bouncing, v, max(scales.speed, *approaches), is_driven)
        if count > 2 and not bouncing and max(_approach(item, v) for item in items) > 0.5 * max(approaches):
            break
    approach, place = max((_approach(item, v), place) for place, item in enumerate(items))
    if approach <= 1000 * scales.still:
        return v, hits
    raise Jammed(None if items[place][0].is_contact else items[place][0])


def _approach(item: Item, v: Sequence[float]) -> float:
    constraint, rows = item
    speeds = [row.times(v) + row.rate for row, closed in zip(rows[0], touching(*item), strict=True) if closed]
    return -min(speeds) if constraint.is_unilateral else max(map(abs, speeds))


def _impact(
    inverse: Sequence[float],
    items: Sequence[Item],
    bouncing: Sequence[Constraint],
    before: list[float],
    speed: float,
    is_driven: bool,
) -> list[float]:
    closed = [Mode(touching(*item)) for item in items]
    stopped = ModeSearch(inverse, items, before, _RATE, speed / 10).run(closed)[1]
    if not bouncing:
        return stopped.result
    v, preloads = stopped.result, []
    for constraint, (normals, _), pushes, *_ in stopped.loads:
        share = constraint.restitution if constraint in bouncing else 0.0
        preloads.append(share * max(pressure(pushes), 0.0))
        for row, push in zip(normals, pushes, strict=True) if share else ():
            v = pushed(inverse, v, row, share * push)
    after = ModeSearch(inverse, items, v, _RATE, speed / 10, preloads).run(closed)[1].result
    if is_driven or any(constraint.restitution > 1 for constraint in bouncing):
        return after
    masses = np.zeros(len(inverse))
    for frame in {frame for constraint, _ in items for frame in (constraint.a, constraint.b)}:
        masses[frame : frame + 3] = [1 / part if part else 0.0 for part in inverse[frame : frame + 3]]
    return without_gain(
        masses,
        np.zeros(len(masses), np.intp),
        np.array(before),
        0 * masses,
        np.array(stopped.result),
        np.array(after),
    ).tolist()
