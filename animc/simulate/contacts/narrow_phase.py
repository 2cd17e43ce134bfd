"""Narrow phase: the gap and normal of every contact that might close during a step, as arrays."""

from typing import NamedTuple

import numpy as np

from animc.simulate.contacts.bodies import OVERLAP, Bodies, Walls, dots, lengths, mean
from animc.simulate.contacts.broad_phase import boxes_around, pairs_among, pairs_between

LIMIT_NORMALS = ((1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0))


class Contacts(NamedTuple):
    """Pairs of things near each other. With n bodies, `second` is n for a wall or a limit."""

    first: np.ndarray
    second: np.ndarray
    gap: np.ndarray  # negative in an overlap
    normal: np.ndarray  # (c, 2), towards `first`; the gap is never less than it is along this
    restitution: np.ndarray
    size: np.ndarray  # of the smaller body

    def where(self, wanted: np.ndarray) -> "Contacts":
        """The contacts that a mask selects."""
        rows = wanted.nonzero()[0]
        return self if len(rows) == len(wanted) else Contacts(*(field.take(rows, 0) for field in self))

    def opening(self, vectors: np.ndarray) -> np.ndarray:
        """How much a displacement, velocity or acceleration of each body widens each gap."""
        padded = np.concatenate([vectors, np.zeros((1, 2))])
        return dots(padded.take(self.first, 0) - padded.take(self.second, 0), self.normal)

    def either(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The value of the body on each side, with zero for what is fixed."""
        return values[self.first], np.concatenate([values, np.zeros(1, values.dtype)])[self.second]


def reach_for(bodies: Bodies, travel: np.ndarray) -> np.ndarray:
    """The search distance around each body: enough for its path, even after a typical bounce."""
    return 1.5 * np.maximum(travel, mean(travel)) + 0.05 * bodies.size


def wall_reach(bodies: Bodies, reach: np.ndarray) -> np.ndarray:
    """The search distance for walls. It is larger, so that no correction can reach a wall that was missed."""
    return reach + 0.5 * bodies.size


def find_contacts(
    bodies: Bodies, walls: Walls, position: np.ndarray, goal: np.ndarray, reach: np.ndarray, rows: np.ndarray
) -> Contacts:
    """The contacts that the bodies in `rows` could make within their reach. `goal` is where they head."""
    centre, half_size = position.take(rows, 0), bodies.half_size.take(rows, 0)
    i, j = pairs_among(boxes_around(centre, half_size, reach[rows]))
    pairs = _between_bodies(bodies, position, rows[i], rows[j])
    parts = [pairs.where(pairs.gap <= reach[pairs.first] + reach[pairs.second])]
    far = wall_reach(bodies, reach)
    parts.append(_against_limits(bodies, position, far, rows))
    if len(walls.start):
        i, wall = pairs_between(boxes_around(centre, half_size, far[rows]), walls.boxes)
        near = _against_walls(bodies, walls, position, rows[i], wall)
        within = near.gap <= far[near.first]
        near, wall = near.where(within), wall[within]
        parts.append(
            _clearer_of(near, _against_walls(bodies, walls, goal, near.first, wall), goal - position)
        )
    return Contacts(*(np.concatenate(field) for field in zip(*parts, strict=True)))


def _between_bodies(bodies: Bodies, position: np.ndarray, i: np.ndarray, j: np.ndarray) -> Contacts:
    apart = position.take(i, 0) - position.take(j, 0)
    depth: np.ndarray | float = 0.0
    outside = apart
    if has_carts := bodies.is_cart.any():
        clear = np.abs(apart) - bodies.core[i] - bodies.core[j]
        side = np.where(apart < 0, -1.0, 1.0)
        outside = side * np.maximum(clear, 0.0)
        depth = np.minimum(clear.max(axis=1), 0.0)
    distance = lengths(outside)
    merged = distance == 0
    normal = outside / (distance + merged)[:, None]
    if merged.any():
        normal[merged] = _scattered_directions(i[merged] * 7 + j[merged] * 13)
        if has_carts:
            shallowest = np.where((clear[:, 0] >= clear[:, 1])[:, None], [1.0, 0.0], [0.0, 1.0])
            flat = merged & (bodies.is_cart[i] | bodies.is_cart[j])
            normal[flat] = (side * shallowest)[flat]
    gap = distance + depth - bodies.radius[i] - bodies.radius[j]
    restitution = np.minimum(bodies.restitution[i], bodies.restitution[j])
    return Contacts(i, j, gap, normal, restitution, np.minimum(bodies.size[i], bodies.size[j]))


def _scattered_directions(seed: np.ndarray) -> np.ndarray:
    """Discs on one spot must part in different directions, or they would end up in a row."""
    direction = np.column_stack([seed % 17 - 8.5, seed % 23 - 11.5])
    return direction / lengths(direction)[:, None]


def _against_limits(bodies: Bodies, position: np.ndarray, reach: np.ndarray, rows: np.ndarray) -> Contacts:
    outline = boxes_around(position, bodies.half_size, np.zeros(len(position)))
    gaps = ((outline - bodies.limits.T) * [[1.0], [-1.0], [1.0], [-1.0]]).take(rows, 1)
    side, found = (gaps <= reach[rows]).nonzero()
    i = rows[found]
    return _fixed(bodies, i, gaps[side, found], np.array(LIMIT_NORMALS)[side], bodies.restitution[i])


def _against_walls(
    bodies: Bodies, walls: Walls, position: np.ndarray, i: np.ndarray, wall: np.ndarray
) -> Contacts:
    start = walls.start.take(wall, 0)
    along, offset = walls.end.take(wall, 0) - start, position.take(i, 0) - start
    length = lengths(along)
    tangent = along / (length + (length == 0))[:, None]
    tangent[length == 0] = (1.0, 0.0)
    across = tangent[:, ::-1] * [-1.0, 1.0]
    away = offset - tangent * np.clip(dots(offset, tangent), 0.0, length)[:, None]
    distance = lengths(away)
    on_wall = distance <= OVERLAP * bodies.size[i]
    normal = np.where(on_wall[:, None], across, away / (distance + on_wall)[:, None])
    gap = distance - bodies.radius[i]
    if (cart := bodies.is_cart[i]).any():
        gap[cart], normal[cart] = _widest_axis(
            (offset - 0.5 * along)[cart], bodies.half_size[i[cart]], 0.5 * along[cart], across[cart]
        )
    return _fixed(bodies, i, gap, normal, np.minimum(bodies.restitution[i], walls.restitution[wall]))


def _clearer_of(now: Contacts, later: Contacts, move: np.ndarray) -> Contacts:
    """Prefers the normal at the end of a move, lest a body catch on the joint between two walls in line."""
    gap = later.gap - later.opening(move)
    parts_them = gap >= -OVERLAP * now.size
    normal = np.where(parts_them[:, None], later.normal, now.normal)
    return now._replace(gap=np.where(parts_them, gap, now.gap), normal=normal)


def _widest_axis(
    offset: np.ndarray, half_size: np.ndarray, half_wall: np.ndarray, across: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The gap and normal between carts and walls, by separating axes. `offset` joins their centres."""
    axes = np.array(
        [across, np.broadcast_to([0.0, 1.0], across.shape), np.broadcast_to([1.0, 0.0], across.shape)]
    )
    apart = np.array([dots(offset, axis) for axis in axes])
    gaps = np.abs(apart) - [dots(half_size, np.abs(axis)) + np.abs(dots(half_wall, axis)) for axis in axes]
    best = gaps.argmax(axis=0), np.arange(len(offset))
    return gaps[best], axes[best] * np.where(apart[best] < 0, -1.0, 1.0)[:, None]


def _fixed(
    bodies: Bodies, i: np.ndarray, gap: np.ndarray, normal: np.ndarray, restitution: np.ndarray
) -> Contacts:
    return Contacts(i, np.full(len(i), len(bodies.mass)), gap, normal, restitution, bodies.size[i])
