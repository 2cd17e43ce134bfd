"""Which side of a ground is solid, as a `hand` of hatching.py. All points are in px, with y down."""

from __future__ import annotations

import math

import numpy as np

from animc.bind.entity import Entity
from animc.bind.mechanics.members import changes
from animc.geometry.measure import distances
from animc.objects.mechanics.start import Start
from animc.schema.mechanics.apparatus import LinkSpec, PulleySpec
from animc.schema.objects import ObjectSpec, SegmentSpec

WAYS = {"top": (0.0, -1.0), "bottom": (0.0, 1.0), "left": (-1.0, 0.0), "right": (1.0, 0.0)}
_TOUCHING = 6.0  # px within which the end of a line is fixed to the ground
_UPRIGHT = 0.1  # the width of a wall, for its height
_MOST_COPIES = 256  # of one object, that are looked at


def hand_towards(points: np.ndarray, side: str) -> float:
    """The hand that faces that side of the screen, or the inside or the outside of the bend."""
    if side in WAYS:
        (dx, dy), (x, y) = (points[-1] - points[0]).tolist(), WAYS[side]
        if abs(facing := dx * y - dy * x) > 1e-9 * (abs(dx) + abs(dy)) + 1e-9:
            return math.copysign(1.0, facing)
        return usual_hand(points)
    return (_inner_hand(points) or usual_hand(points)) * (1 if side == "inside" else -1)


def _inner_hand(points: np.ndarray) -> float:
    """0 for a straight line."""
    x, y = (points - points[0]).T
    return float(np.sign(math.fsum((x[:-1] * y[1:] - x[1:] * y[:-1]).tolist())))


def usual_hand(points: np.ndarray) -> float:
    """Beneath it, or inside it if it is closed, or else on its right."""
    dx, dy = (points[-1] - points[0]).tolist()
    if abs(dx) + abs(dy) < 1e-6:
        return _inner_hand(points) or 1.0
    return -1.0 if dx < -1e-9 * abs(dy) else 1.0


class Surroundings:
    """What shows where the open side of a ground is."""

    def __init__(self, ground: Entity, start: Start) -> None:
        ties, bodies, others = [np.empty((0, 2, 2))], [np.empty((0, 2))], [np.empty((0, 2))]
        for one in ground.space.stage.subtree():
            spec, values = one.spec, one.values
            if one.space is not ground.space or not one.parent or spec.is_wall or spec.fills_area:
                continue
            if one.is_body or isinstance(spec, PulleySpec):
                bodies.append(start.placed(one)[:_MOST_COPIES, 0])
            elif _is_tie(one):
                corners = spec.corners(values)
                ties.append(start.placed(one, (corners[0], corners[-1]))[:_MOST_COPIES])
            elif spec.collider and changes(one, values[ObjectSpec.at]):
                others.append(start.placed(one)[:_MOST_COPIES, 0])
        both_ways = np.concatenate(ties)
        self._ties = np.concatenate([both_ways, both_ways[:, ::-1]])
        self._bodies, self._others = np.concatenate(bodies), np.concatenate(others)

    @np.errstate(all="ignore")
    def hand(self, points: np.ndarray) -> float:
        """Away from what hangs on it, or else from the bodies or moving shapes that it faces."""
        dx, dy = np.abs(points[-1] - points[0]).tolist()
        is_closed, usual = dx + dy < 1e-6, usual_hand(points)
        is_wall = dx <= _UPRIGHT * dy and not is_closed
        fixed = np.abs(_beside(points, self._ties[:, 0], False)) < _TOUCHING
        for places, endless in (
            (self._ties[fixed, 1], True),
            (self._bodies, is_wall),
            (self._others, is_wall),
        ):
            offsets = _beside(points, places, endless)
            if not len(offsets := offsets[np.abs(offsets) > 1e-3]):
                continue
            if is_wall:
                return -math.copysign(1.0, offsets[np.abs(offsets).argmin()])
            # One body above it makes it a floor, and one inside it a container.
            in_solid = offsets * usual > 0
            return -usual if (in_solid.any() if is_closed else in_solid.all()) else usual
        return usual


def _is_tie(entity: Entity) -> bool:
    """A rod, a rope, or a line or spring with an end that moves."""
    spec = entity.spec
    if isinstance(spec, LinkSpec):
        return True
    is_line = (
        isinstance(spec, SegmentSpec) and spec.default_paint == ("stroke", "ink") and spec.has(SegmentSpec.to)
    )
    return is_line and changes(entity, entity.values[SegmentSpec.from_], entity.values[SegmentSpec.to])


def _beside(points: np.ndarray, places: np.ndarray, endless: bool) -> np.ndarray:
    """How far each place is to the right of the line. NaN for those beyond its ends, unless `endless`."""
    lengths = distances(points[:-1], points[1:])
    way_x, way_y = ((points[1:] - points[:-1]) / lengths[:, None]).T
    x, y = np.moveaxis(places[:, None] - points[:-1], -1, 0)
    along, across = x * way_x + y * way_y, y * way_x - x * way_y
    beyond = along - along.clip(0, lengths)
    apart = np.sqrt(beyond * beyond + across * across)
    # At a corner two segments are as near, and the one that faces the place tells the side.
    nearest = (apart - 1e-6 * np.abs(across)).argmin(axis=1)
    beyond, across, apart = (table[np.arange(len(places)), nearest] for table in (beyond, across, apart))
    is_open = np.abs(points[0] - points[-1]).max() > 1e-6
    past = ((nearest == 0) & (beyond < -_TOUCHING)) | ((nearest == len(lengths) - 1) & (beyond > _TOUCHING))
    return np.where(past & is_open & (not endless), np.nan, np.sign(across) * apart)
