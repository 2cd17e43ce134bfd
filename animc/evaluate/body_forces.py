"""The forces that a free-body diagram shows at one instant."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from animc import limits, portable_math
from animc.evaluate.properties import of_rows
from animc.expr.program import Program
from animc.expr.state import Population, State
from animc.geometry.path import Box
from animc.schema.keys import Pair

if TYPE_CHECKING:
    from animc.bind.mechanics.free_bodies import Diagram
    from animc.bind.mechanics.results import Reaction

_ROUNDING = 1e-9  # the share of a body's largest force below which another is only an error of rounding

Source = tuple[str, int, int]  # an object and its copy, and which of its contacts; or "" and which force


class ActingForce(NamedTuple):
    kind: str
    source: Source
    force: Pair
    point: Pair

    @property
    def size(self) -> float:
        return portable_math.hypot(*self.force)


class FreeBody(NamedTuple):
    """One copy of a body, in the coordinates of its scene or panel."""

    serial: int
    centre: Pair
    box: Box
    forces: list[ActingForce]


def serial_of(copies: Population | None, state: State, row: int) -> int:
    return int(state[copies.roster_index].serial[row]) if copies else 0


class ForceReader:
    def __init__(self, diagram: Diagram) -> None:
        self.diagram, body, graph = diagram, diagram.body, diagram.body.graph
        nodes = [body.present, *diagram.centre, *diagram.reaches]
        nodes += [node for _, force, point in diagram.applied for node in (*force, *point)]
        self._of_body = Program([graph.lift(node, body.copies) for node in nodes])
        own = [diagram.entity.present, *filter(None, [diagram.row])]
        self._own = Program([graph.lift(node, diagram.entity.copies) for node in own])

    def rows(self, state: State) -> range:
        """Those of the diagram's own copies."""
        copies = self.diagram.entity.copies
        return range(copies.size(state) if copies else 1)

    def bodies(self, state: State, row: int) -> list[FreeBody]:
        """Those that one copy of the diagram is of."""
        rows = self._body_rows(state, row)
        if len(rows) > limits.FREE_BODIES:
            what, span = "bodies in one free-body diagram", self.diagram.entity.spec.where("of")
            hint = f"name one, as in {self.diagram.body.name}[0]"
            limits.require_within(len(rows), limits.FREE_BODIES, what, span, hint)
        columns = self._of_body(state) if rows else ()
        numbers = [(one, of_rows(columns, one)) for one in rows]
        return [
            self._body(state, one, own) for one, own in numbers if own[0] and all(map(math.isfinite, own))
        ]

    def _body_rows(self, state: State, row: int) -> list[int]:
        diagram, copies = self.diagram, self.diagram.body.copies
        present, *named = of_rows(self._own(state), row)
        if not present or (named and named[0] < 0):
            return []
        if named or copies is None:
            return [int(named[0]) if named else 0]
        if diagram.shared is None:
            return list(range(copies.size(state)))
        assert diagram.entity.copies
        around = diagram.entity.copies.rows_in(diagram.shared, state)[row]
        return (copies.rows_in(diagram.shared, state) == around).nonzero()[0].tolist()

    def _body(self, state: State, row: int, numbers: Sequence[float]) -> FreeBody:
        diagram, serial = self.diagram, serial_of(self.diagram.body.copies, state, row)
        _, x, y, left, low, right, high, *rest = numbers
        forces = [
            ActingForce(kind, ("", 0, n), (rest[4 * n], rest[4 * n + 1]), (rest[4 * n + 2], rest[4 * n + 3]))
            for n, (kind, _, _) in enumerate(diagram.applied)
        ]
        solution: Any = state[diagram.solution.index] if diagram.solution else 0.0
        if not isinstance(solution, float):
            forces += _numbered(solution.reactions.get((diagram.body.identity, serial), ()))
        least = _ROUNDING * max((one.size for one in forces), default=0.0)
        forces = [one for one in forces if one.size > least]
        return FreeBody(serial, (x, y), (x - left, y - low, x + right, y + high), forces)


def _numbered(reactions: Sequence[Reaction]) -> Iterator[ActingForce]:
    """Tells apart those of one source, such as the two sides of a corner, in an order that lasts."""
    ordered = sorted(reactions, key=lambda one: (one.source, one.point))
    for reaction in ordered:
        kind = "normal" if reaction.kind == "friction" else reaction.kind
        like = [one.point for one in ordered if one.source == reaction.source and one.kind == kind]
        away = [portable_math.hypot(x - reaction.point[0], y - reaction.point[1]) for x, y in like]
        place = away.index(min(away)) if away else 0
        yield ActingForce(reaction.kind, (*reaction.source, place), reaction.force, reaction.point)
