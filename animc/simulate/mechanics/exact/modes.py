"""Which contacts are closed, and which of those stick: a complementarity problem, solved by pivoting.

The same serves forces, impulses and displacements; only the base and the rows' offsets differ.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from animc.simulate.mechanics.constraints import Constraint, Row, Rows
from animc.simulate.mechanics.exact.linear import Column, LinearSystem, own_mass
from animc.simulate.mechanics.solution import Load

_MOST_TRIES = 60  # and 6 more for each constraint
# As shares of the problem's scale:
_NEGLIGIBLE_MOTION = 1e-9
_NEGLIGIBLE_FORCE = 1e-7
_REDUNDANT_NOISE = 3e-8  # of the largest multiplier


class Jammed(Exception):
    """The exact solver cannot go on, as in Painlevé's paradox. `culprit` is a joint that cannot hold."""

    def __init__(self, culprit: Constraint | None = None) -> None:
        self.culprit = culprit


class Mode(NamedTuple):
    closed: tuple[bool, ...]  # for each normal row
    slip: int = 0  # the way it slides along its tangent; 0 if it sticks, or has no friction
    is_kinetic: bool = False  # if not, one with a `slip` is only at the limit of static friction

    def sticks(self, constraint: Constraint) -> bool:
        return constraint.friction[0] > 0 and not self.slip and True in self.closed


class Answer(NamedTuple):
    loads: list[Load]
    result: list[float]  # the base, with their effects
    is_redundant: bool


def solve(
    inverse: Sequence[float],
    items: Sequence[tuple[Constraint, Rows]],
    modes: Sequence[Mode],
    base: Sequence[float],
    offset: Callable[[Row], float],
    preloads: Sequence[float] = (),
) -> Answer:
    """In these modes. A preload is a normal impulse that is in the base already, and allows friction."""
    rows: list[Row] = []
    columns: list[Column] = []
    for place, ((constraint, (normals, tangents)), (closed, slip, is_kinetic)) in enumerate(
        zip(items, modes, strict=True)
    ):
        drag = -slip * constraint.friction[is_kinetic]
        preload = preloads[place] if preloads else 0.0
        for number, normal in enumerate(normals):
            if closed[number]:
                rows.append(normal)
                columns.append(_with_friction(normal, tangents[number], drag) if drag else normal)
        if constraint.friction[0] and not slip and (preload or True in closed):
            rows.append(tangents[0])
            columns.append(tangents[0])
        elif preload and drag:
            base = pushed(inverse, base, tangents[0], drag * preload)
    system = LinearSystem(inverse, rows, columns)
    multipliers, result = system.solve(base, list(map(offset, rows)))
    found, loads = iter(multipliers), []
    for place, ((constraint, own), (closed, slip, is_kinetic)) in enumerate(zip(items, modes, strict=True)):
        pushes = [next(found) if is_closed else 0.0 for is_closed in closed]
        preload, friction = preloads[place] if preloads else 0.0, 0.0
        if slip:
            friction = -slip * constraint.friction[is_kinetic] * (pressure(pushes) + preload)
        elif constraint.friction[0] and (preload or True in closed):
            friction = next(found)
        loads.append(Load(constraint, own, pushes, friction, bool(slip) and is_kinetic))
    return Answer(loads, result, system.is_redundant)


def pressure(pushes: Sequence[float]) -> float:
    """The whole normal force of a contact, which has one point or two."""
    return pushes[0] + pushes[1] if len(pushes) > 1 else pushes[0]


def _with_friction(normal: Row, tangent: Row, drag: float) -> Column:
    a, ax, ay, aw, b, bx, by, bw = normal[:8]
    _, tx, ty, tw, _, ux, uy, uw = tangent[:8]
    return (
        a,
        ax + drag * tx,
        ay + drag * ty,
        aw + drag * tw,
        b,
        bx + drag * ux,
        by + drag * uy,
        bw + drag * uw,
    )


def pushed(inverse: Sequence[float], base: Sequence[float], row: Row, size: float) -> list[float]:
    result = list(base)
    for frame, *parts in (row[:4], row[4:8]):
        for axis, part in enumerate(parts, int(frame)):
            result[axis] += part * inverse[axis] * size
    return result


def force_tolerances(inverse: Sequence[float], answer: Answer, scales: Sequence[float]) -> list[float]:
    """For each load, the multiplier that counts as none."""
    largest = max((abs(push) for load in answer.loads for push in load.normals), default=0.0)
    noise = largest * (_REDUNDANT_NOISE if answer.is_redundant else 1e-13)
    every = zip(answer.loads, scales, strict=True)
    return [_NEGLIGIBLE_FORCE * scale * own_mass(load.rows[0][0], inverse) + noise for load, scale in every]


class ModeSearch:
    """`scale` is typical of the base."""

    def __init__(
        self,
        inverse: Sequence[float],
        items: Sequence[tuple[Constraint, Rows]],
        base: Sequence[float],
        offset: Callable[[Row], float],
        scale: float,
        preloads: Sequence[float] = (),
    ) -> None:
        self._inverse, self._items, self._base, self._offset = inverse, items, base, offset
        self._scale, self._preloads = scale, preloads

    def run(
        self, first: Sequence[Mode], guess: Sequence[Mode] | None = None
    ) -> tuple[Sequence[Mode], Answer]:
        """What is open in the `first` modes stays so, and what slides in them goes on sliding."""
        modes, answer = self._consistent(tuple(guess or first), first)
        for _ in self._items:
            moving = [
                mode._replace(is_kinetic=True) if mode.slip and self._slip(mode, load, answer) > 1 else mode
                for mode, load in zip(modes, answer.loads, strict=True)
            ]
            if moving == list(modes):
                break
            modes, answer = self._consistent(tuple(moving), first)
        return modes, answer

    def _motion(self, row: Row, answer: Answer) -> float:
        """As a multiple of what is negligible."""
        return (row.times(answer.result) + self._offset(row)) / (_NEGLIGIBLE_MOTION * self._scale)

    def _slip(self, mode: Mode, load: Load, answer: Answer) -> float:
        return mode.slip * self._motion(load.rows[1][0], answer)

    def _consistent(self, start: tuple[Mode, ...], first: Sequence[Mode]) -> tuple[tuple[Mode, ...], Answer]:
        """A depth-first search, which tries all changes at once before each alone."""
        pending, seen = [start], dict[tuple[Mode, ...], None]()
        while len(seen) < _MOST_TRIES + 6 * len(start):
            # With much friction, a violation may point the wrong way.
            pending = pending or [
                other for known in seen for other in self._others(known, first) if other not in seen
            ]
            if not pending:
                break
            if (modes := pending.pop()) in seen:
                continue
            seen[modes] = None
            answer = solve(self._inverse, self._items, modes, self._base, self._offset, self._preloads)
            changes = sorted(self._changes(modes, first, answer), key=lambda change: change[0])
            if not changes:
                return modes, answer
            pending += [(*modes[:place], mode, *modes[place + 1 :]) for _, place, mode in changes]
            if len(seen) < 8:
                worst = {place: mode for _, place, mode in changes}
                pending.append(tuple(worst.get(place, mode) for place, mode in enumerate(modes)))
        raise Jammed

    def _others(self, modes: tuple[Mode, ...], first: Sequence[Mode]) -> Iterator[tuple[Mode, ...]]:
        """All that differ from these in one constraint."""
        for place, ((constraint, _), mode, given) in enumerate(zip(self._items, modes, first, strict=True)):
            slips = (0, 1, -1) if constraint.friction[0] and not given.slip else (mode.slip,)
            for closed in (
                product(*((False, True)[: 1 + may] for may in given.closed))
                if constraint.is_unilateral
                else ()
            ):
                yield from (
                    (*modes[:place], Mode(closed, slip, mode.is_kinetic), *modes[place + 1 :])
                    for slip in slips
                )

    def _changes(
        self, modes: Sequence[Mode], first: Sequence[Mode], answer: Answer
    ) -> Iterator[tuple[float, int, Mode]]:
        """Each violation: how bad it is, its constraint, and the mode that would mend it."""
        tolerances = force_tolerances(self._inverse, answer, [self._scale] * len(modes))
        for place, (mode, load, tolerance) in enumerate(zip(modes, answer.loads, tolerances, strict=True)):
            constraint, closed = load.constraint, mode.closed
            if not (constraint.is_unilateral and tolerance):
                continue
            for number, (row, push) in enumerate(zip(load.rows[0], load.normals, strict=True)):
                wrong = -push / tolerance if closed[number] else -self._motion(row, answer)
                if wrong > 1 and first[place].closed[number]:
                    flipped = (*closed[:number], not closed[number], *closed[number + 1 :])
                    yield wrong, place, mode._replace(closed=flipped)
            grip = pressure(load.normals) + (self._preloads[place] if self._preloads else 0.0)
            if not (constraint.friction[0] and (grip or True in closed)) or first[place].slip:
                continue
            if mode.slip and (wrong := -self._slip(mode, load, answer)) > 1:
                yield wrong, place, mode._replace(slip=0)
            limit = constraint.friction[mode.is_kinetic] * grip
            if not mode.slip and (wrong := (abs(load.friction) - max(limit, 0.0)) / tolerance) > 1:
                yield wrong, place, mode._replace(slip=-1 if load.friction > 0 else 1)
