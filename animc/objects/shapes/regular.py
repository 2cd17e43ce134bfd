"""Corners at even angles, for regular polygons and stars. The first lies towards +y."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from animc import portable_math
from animc.expr.functions import polar
from animc.expr.graph import Node
from animc.expr.values import Point, WrongKind
from animc.schema.forms import Kind, SignalForm

_MOST_CORNERS = 1000


def corner_count(least: int) -> SignalForm:
    return SignalForm(Kind.NUMBER, least=least, most=_MOST_CORNERS, whole=True)


def clamped_count(number: float, least: int) -> int:
    """A formula can leave the bounds that are checked for constants."""
    return min(max(round(number), least), _MOST_CORNERS)


@lru_cache(maxsize=64)
def unit_corners(count: int) -> np.ndarray:
    sin, cos = portable_math.sincos(np.arange(count) * (math.tau / count))
    return np.stack([-sin, cos], axis=1)


def corner_nodes(radii: tuple[Node, ...], count: Node) -> list[Point]:
    """The corners as formulas, taking the radii in turn."""
    if count.constant is None:
        hint = "give every copy the same number, or use a group with one child for each"
        raise WrongKind("an outline that meets edges or walls needs a fixed number of corners", hint)
    total = int(count.constant) * len(radii)
    return [
        polar(radii[k % len(radii)], count.graph.number(math.pi / 2 + math.tau * k / total))
        for k in range(total)
    ]
