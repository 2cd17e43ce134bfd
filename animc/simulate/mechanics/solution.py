"""Turns the multipliers that the solvers find into forces on bodies, if something reads them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from animc import portable_math
from animc.bind.mechanics.results import CopyId, Reaction, ReactionKind
from animc.simulate.mechanics.constraints import WORLD, Constraint, Row, Rows
from animc.simulate.mechanics.joints import Tether

_PARALLEL = 0.999  # the cosine above which two forces from one source are one


class Load(NamedTuple):
    """The multipliers of one constraint."""

    constraint: Constraint
    rows: Rows
    normals: Sequence[float]
    friction: float  # along its first tangent
    slides: bool = False  # whether it is sliding or just beginning to


class Forces:
    """A `Solution`. `still` is the speed up to which a contact does not slip."""

    def __init__(
        self, ids: Sequence[CopyId], loads: Sequence[Load], v: Sequence[float], still: float
    ) -> None:
        self._ids, self._loads, self._v, self._still = ids, loads, v, still

    @cached_property
    def tensions(self) -> dict[CopyId, float]:
        return {
            span.sources[0]: max(load.normals[0], 0.0) if span.is_unilateral else load.normals[0]
            for load in self._loads
            if isinstance(span := load.constraint, Tether) and span.gives_tension
        }

    @cached_property
    def reactions(self) -> dict[CopyId, list[Reaction]]:
        found: dict[CopyId, list[Reaction]] = {}
        for frame, reaction in self._each():
            if frame != WORLD:
                _add(found.setdefault(self._ids[frame // 3], []), reaction)
        return found

    def _each(self) -> Iterator[tuple[int, Reaction]]:
        for constraint, (normals, tangents), pushes, friction, slides in self._loads:
            if not any(pushes):
                continue
            slips = slides or (bool(tangents) and abs(tangents[0].times(self._v)) > self._still)
            for side, frame in enumerate((constraint.a, constraint.b)):
                parts = [
                    _on(row, side ^ (row.a != constraint.a), push)
                    for row, push in zip(normals, pushes, strict=True)
                ]
                whole = _resultant(constraint.kind, constraint.sources[side], parts, slips)
                yield frame, whole
                if friction:
                    force = _on(tangents[0], side ^ (tangents[0].a != constraint.a), friction)[0]
                    yield frame, whole._replace(kind="friction", force=force)


Part = tuple[tuple[float, float], tuple[float, float]]  # a force, and where it acts


def _on(row: Row, side: int, size: float) -> Part:
    if side:
        return (row.bx * size, row.by * size), row.points[2:]
    return (row.ax * size, row.ay * size), row.points[:2]


def _resultant(kind: ReactionKind, source: CopyId, parts: Iterable[Part], slips: bool) -> Reaction:
    """Of forces that are parallel, or that act at one point."""
    fx = fy = x = y = total = 0.0
    for force, point in parts:
        size = portable_math.hypot(*force) or 1e-300
        fx, fy, total = fx + force[0], fy + force[1], total + size
        x, y = x + (point[0] - x) * (size / total), y + (point[1] - y) * (size / total)
    return Reaction(kind, source, (fx, fy), (x, y), slips)


def _add(known: list[Reaction], new: Reaction) -> None:
    """What a body feels of several pieces of one flat thing is one force."""
    for place, old in enumerate(known):
        if old[:2] == new[:2] and new.kind != "tension":
            along = old.force[0] * new.force[0] + old.force[1] * new.force[1]
            if abs(along) >= _PARALLEL * portable_math.hypot(*old.force) * portable_math.hypot(*new.force):
                known[place] = _resultant(new.kind, new.source, (old[2:4], new[2:4]), old.slips or new.slips)
                return
    known.append(new)
