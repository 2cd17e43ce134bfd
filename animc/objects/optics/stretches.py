"""The stretches of a traced ray in output px, and how far back its virtual image lies."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from animc.bind.optics.rays import Launch
from animc.geometry.optics.tracer import Way
from animc.geometry.path import Affine, Box, Vector

_NUDGE = 1e-6  # radians, or shares of the way, to a neighbouring ray


class RayStretch(NamedTuple):
    start: Vector
    way: Vector  # of length 1
    length: float  # it may be infinite

    def at(self, along: float) -> Vector:
        return self.start[0] + self.way[0] * along, self.start[1] + self.way[1] * along

    def within(self, box: Box) -> tuple[float, float]:
        """From where to where along it. If none of it is in the box, they are equal."""
        first, last = 0.0, self.length
        for at, step, low, high in zip(self.start, self.way, box[:2], box[2:], strict=True):
            if step:
                enters, leaves = sorted(((low - at) / step, (high - at) / step))
                first, last = max(first, enters), min(last, leaves)
            elif not low <= at <= high:
                return 0.0, 0.0
        return (first, last) if first < last < math.inf else (0.0, 0.0)


def stretches_of(way: Way, affine: Affine) -> list[RayStretch]:
    linear, found = affine._replace(dx=0.0, dy=0.0), []
    for number, (x, y) in enumerate(way.points[: len(way.points) - way.ends]):
        is_endless = number + 1 == len(way.points)
        step = way.direction if is_endless else (way.points[number + 1][0] - x, way.points[number + 1][1] - y)
        dx, dy = linear.point(*step)
        length = math.sqrt(dx * dx + dy * dy)
        unit = (dx / length, dy / length) if length else (1.0, 0.0)
        found.append(RayStretch(affine.point(x, y), unit, math.inf if is_endless else length))
    return found


def course_of(way: Way) -> list[tuple[object, ...]]:
    """What it meets, and how."""
    return [(one.element.owner, one.surface, one.reflected) for one in way.meetings]


def backwards(launch: Launch, way: Way, affine: Affine) -> RayStretch | None:
    """From its last turn, against its last stretch: to its virtual image, if it has a sharp one.

    That is where neighbouring rays seem to come from: those from its start, or those parallel to it.
    """
    stretches = stretches_of(way, affine)
    if len(stretches) < 2:
        return None
    last, reach = stretches[-1], 0.0
    turns = way._replace(meetings=way.meetings[: len(stretches) - 1])
    if turns.images_sharply:
        (x, y), (dx, dy) = launch.start, np.subtract(way.points[1], way.points[0]).tolist()
        for sign in (_NUDGE, -_NUDGE):  # one of them may miss the edge of a lens
            for other in (
                launch._replace(direction=(dx - dy * sign, dy + dx * sign)),
                launch._replace(start=(x - dy * sign, y + dx * sign)),
            ):
                if course_of(beside := other.traced()) == course_of(way):
                    reach = max(reach, _behind(last, stretches_of(beside, affine)[-1]))
    return RayStretch(last.start, (-last.way[0], -last.way[1]), reach or math.inf)


def _behind(own: RayStretch, other: RayStretch) -> float:
    """How far before its start the other's line crosses its own; 0 if they are parallel."""
    turn = own.way[0] * other.way[1] - own.way[1] * other.way[0]
    x, y = own.start[0] - other.start[0], own.start[1] - other.start[1]
    return (x * other.way[1] - y * other.way[0]) / turn if abs(turn) > 1e-13 else 0.0
