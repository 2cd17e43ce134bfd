"""Builds a lamp, with its glow."""

from __future__ import annotations

import math

from animc.frame.builder import BuildContext
from animc.geometry.path import Affine
from animc.objects.circuits import symbols
from animc.objects.circuits.parts import PartBuilder, SymbolPlace
from animc.objects.circuits.survey import full_power
from animc.objects.circuits.symbols import RADIUS
from animc.scenegraph.display_list import Gradient
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.schema.circuits import parts as specs
from animc.simulate.circuits.solution import CircuitSolution

_LIGHT = (255.0, 205.0, 30.0)
_DIMMEST = 1e-4  # of full power


class LampBuilder(PartBuilder):
    spec_type = specs.LampSpec

    def beneath(
        self, context: BuildContext, solution: CircuitSolution, branch: int, at: SymbolPlace
    ) -> list[SceneNode]:
        frame, power = (
            context.frame,
            solution.of_branch("current", branch) * solution.of_branch("voltage", branch),
        )
        if (share := power / full_power([*frame.earlier_runs(), frame.run])) < _DIMMEST:
            return []
        glow = round(min(math.sqrt(share), 1.5), 3)  # as the eye sees a quarter of the light as about half
        inputs = glow, context.props, context.outer
        return list(frame.memo.keep((self, context.row, "glow"), inputs, lambda: _glow(at, glow)))


def _glow(at: SymbolPlace, glow: float) -> tuple[SceneNode, ...]:
    size, strength = 1 + 1.7 * glow, min(glow, 1.0)
    fading = tuple(
        (*_LIGHT, strength * (1 - n / 8) * (1 - n / 8) * (1.5 if n > 1 else 1.0)) for n in range(9)
    )
    radius, bulb = RADIUS * size, symbols.disc(RADIUS)
    halo = Gradient(fading, at.upright().after(Affine(radius, 0, 0, radius)), radial=True)
    return (
        PathNode(
            bulb, halo, None, at.upright().after(Affine(size, 0, 0, size)), name="glow", decoration=True
        ),
        PathNode(bulb, (*_LIGHT, 0.6 * strength), None, at.upright()),
    )
