"""Builds a switch, whose lever moves in video time."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from animc.bind.entity import Entity
from animc.expr.state import TIME
from animc.frame.builder import BuildContext
from animc.geometry.path import Path
from animc.objects.circuits import symbols
from animc.objects.circuits.dots import (
    JUNCTION_RADIUS,
    discs,
)
from animc.objects.circuits.parts import HEAVY, PartBuilder, StillPart, SymbolPlace
from animc.objects.circuits.survey import survey_of
from animc.objects.circuits.symbols import CircuitSymbol
from animc.scenegraph.display_list import Paint
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.schema.circuits import parts as specs
from animc.schema.circuits.parts import THROW_SECONDS, CircuitPartSpec
from animc.simulate.circuits.solution import CircuitSolution


class SwitchBuilder(PartBuilder):
    spec_type = specs.SwitchSpec

    def __init__(self, entity: Entity[CircuitPartSpec]) -> None:
        super().__init__(entity)
        self._is_two_way = self.spec.has(specs.SwitchSpec.open_to)
        self._has_dots &= not self._is_two_way

    def symbol(self, context: BuildContext, solution: CircuitSolution, branch: int) -> CircuitSymbol | None:
        """Its lever arrives just as it closes, and leaves just as it opens."""
        if self._is_two_way:
            return None
        if solution.mode.setting[branch]:
            return symbols.switch(0.0)
        share = min(_from_throws(context, solution, branch))
        return symbols.switch(max(share * (2 - share), 0.15))

    def _drawn(
        self,
        context: BuildContext,
        points: np.ndarray,
        symbol: CircuitSymbol | None,
        at: SymbolPlace,
        paint: Paint,
    ) -> Iterator[SceneNode]:
        if not self._is_two_way:
            yield from super()._drawn(context, points, symbol, at, paint)
        elif (radius := JUNCTION_RADIUS * at.scale * context.reveal) > 0:
            yield from discs([(x, y, radius) for x, y in points.tolist()], paint, "symbol")

    def above(self, context: BuildContext, solution: CircuitSolution, still: StillPart) -> list[SceneNode]:
        """The lever of a two-way switch, which arrives just as the switch is thrown."""
        if not (self._is_two_way and (pen := context.pen(still.paint))):
            return []
        now, coming = still.pieces[:: 1 if solution.mode.setting[still.main] else -1]
        share, hinge = _from_throws(context, solution, still.main)[1], now.start
        tip = np.array(coming.end) + (np.array(now.end) - coming.end) * (share * share * (3 - 2 * share))
        return [
            PathNode(
                Path.polyline(np.array([hinge, tip])),
                None,
                replace(pen, width=HEAVY * pen.width),
                name="lever",
            )
        ]


def _from_throws(context: BuildContext, solution: CircuitSolution, branch: int) -> tuple[float, float]:
    """The video time since a switch's last throw and until its next, as shares of a throw, at most 1."""
    run, now = context.frame.run, context.frame.state[TIME]
    throws = survey_of(run).throws.get(branch, [])
    passed = sum(number == branch for _, number in solution.segment.tally.throws)
    last = run.clock.time_of(throws[passed - 1]) if 0 < passed <= len(throws) else -math.inf
    # t may stand still at a throw, and then the lever arrives only as it runs on.
    coming = run.clock.time_of(throws[passed] + 1e-6 * float(run.dt)) if passed < len(throws) else math.inf
    return min(abs(now - last) / THROW_SECONDS, 1.0), min(abs(coming - now) / THROW_SECONDS, 1.0)
