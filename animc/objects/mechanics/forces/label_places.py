"""Places the labels of force arrows. Each keeps one spot by its arrow, and gives way where two meet."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence

import numpy as np

from animc.geometry.arrowheads import BARB
from animc.geometry.path import Box, Vector
from animc.objects.labels.choice import Sighting, best_spots
from animc.objects.labels.spots import pushed_into
from animc.objects.mechanics.forces.arrows import ForceArrow
from animc.objects.text.label import edge_along, extent_along

# Beyond the tip; beside the head; at a corner ahead; beside the middle. Each but the first on either side,
# and the corner also on whichever side is away from the body's other arrows.
_SPOTS = [(0, 0), *((place, side) for place in (1, 2, 3) for side in (-1, 1)), (2, 0)]
_RANK = 14  # the cost of each step down that order
_ON_ARROW, _ON_LINE, _ON_BODY, _PUSHED = 30, 9, 2, 4  # for each cell
_ASTRAY = 120  # for a label that may be taken for that of another arrow
_CELL = 4.0  # px at 720p
_LETTERS = 0.12  # em of a label's room, on each side, that its letters and their plate leave empty
_GUESSED = 240.0  # px at 720p for which a rope or a surface is taken to go on
_CORNERING = 2.0  # how soon a label beside a slanting arrow turns a corner to it, and not a side
_ROUNDS = 8

Spots = Mapping[Hashable, int]


def _wanted(arrow: ForceArrow, spot: int, arrows: Sequence[ForceArrow]) -> Vector:
    (place, side), half, (dx, dy) = _SPOTS[spot], arrow.half, arrow.way
    if arrow.lean < 0:  # a component keeps its label towards or away from the weight
        side = -side
    if place == 0:
        return _off(arrow.point(arrow.length), (dx, dy), half, 1.0)
    if place == 2:
        turn = side or _free_side(arrow, arrows)
        return _off(arrow.point(arrow.length), (dx - turn * dy, dy + turn * dx), half, 1.0)
    # Beside a short arrow it moves ahead, clear of what else starts at the tail.
    along = arrow.length - arrow.head / 2 if place == 1 else arrow.length / 2
    along = max(along, min(extent_along(half, arrow.way), arrow.font_size * 0.75))
    aside = (BARB * arrow.head if place == 1 else arrow.width) / 2
    return _off(arrow.point(along, side * aside), (-side * dy, side * dx), half, _CORNERING)


def _free_side(arrow: ForceArrow, arrows: Sequence[ForceArrow]) -> float:
    """From -1 to 1, and gradually, so that a label swings round its tip as another arrow passes."""
    (dx, dy), (x, y), side = arrow.way, arrow.tail, 0.0
    for other in (one for one in arrows if one.key[0] == arrow.key[0] and one.owner == arrow.owner):
        tip = other.point(other.length)
        along, aside = (tip[0] - x) * dx + (tip[1] - y) * dy, (tip[1] - y) * dx - (tip[0] - x) * dy
        side -= min(max(aside / (2 * arrow.head), -1.0), 1.0) * min(max(along / (2 * arrow.head), 0.0), 1.0)
    return min(max(side, -1.0), 1.0)


def _off(point: Vector, way: Vector, half: Vector, cornering: float) -> Vector:
    """The middle of a label that touches the point, and lies that way from it."""
    most = max(abs(way[0]), abs(way[1]))
    x, y = (point[n] + half[n] * min(max(cornering * way[n] / most, -1.0), 1.0) for n in (0, 1))
    return x, y


def _lines(
    arrows: Sequence[ForceArrow], unit: float, on_bodies: bool
) -> Iterator[tuple[Vector, Vector, int]]:
    """What labels should keep off, with its cost: the arrows, and the ropes and surfaces behind them."""
    far = _GUESSED * unit
    for one in arrows:
        length = min(one.length, 4 * far)
        yield one.tail, one.point(length), _ON_ARROW
        if one.lean:
            yield one.point(length), one.point(length, min(max(one.lean, -far), far)), _ON_LINE
        if on_bodies and one.kind in ("tension", "spring"):
            yield one.point(-far if one.kind == "spring" else 0.0), one.point(length + far), _ON_LINE
        elif on_bodies and one.kind == "normal":
            for depth in (0.0, -10 * unit):  # ground is hatched
                yield one.point(depth, -far), one.point(depth, far), _ON_LINE


def _dots(lines: Iterator[tuple[Vector, Vector, int]], cell: float) -> tuple[np.ndarray, np.ndarray]:
    points, costs = [], []
    for start, end, cost in lines:
        step = np.subtract(end, start)
        count = math.ceil(float(np.abs(step).max()) / cell) + 1
        points.append(start + step * ((np.arange(count) + 0.5) / count)[:, None])
        costs.append(np.full(count, cost))
    return np.concatenate(points), np.concatenate(costs)


def choose_spots(instants: Sequence[tuple[Sequence[ForceArrow], Box]], unit: float, on_bodies: bool) -> Spots:
    """`instants` are the arrows and the window at times all over the run."""
    cell, sightings = _CELL * unit, defaultdict[Hashable, list[Sighting]](list)
    ranks = _RANK * np.array([place if side else min(place, 1) for place, side in _SPOTS])
    for instant, (arrows, window) in enumerate(instants):
        if not arrows:
            continue
        dots, weights = _dots(_lines(arrows, unit, on_bodies), cell)
        bodies = np.array(list(dict.fromkeys(one.body for one in arrows)))
        for arrow in (one for one in arrows if one.label and one.label_opacity * one.opacity > 0.5):
            half = arrow.half
            wanted = [_wanted(arrow, spot, arrows) for spot in range(len(_SPOTS))]
            middles = np.array([pushed_into(window, one, half) for one in wanted])
            letters = np.array(half) - _LETTERS * arrow.font_size
            near = ((dots > middles.min(axis=0) - half) & (dots < middles.max(axis=0) + half)).all(axis=1)
            covered = (np.abs(dots[near] - middles[:, None]) < letters + arrow.width / 2).all(axis=2)
            low, high = (middles - letters)[:, None], (middles + letters)[:, None]
            sides = ((np.minimum(high, bodies[:, 2:]) - np.maximum(low, bodies[:, :2])) / cell).clip(0, None)
            on_body = (sides[..., 0] * sides[..., 1]).astype(np.int64).sum(axis=1)
            pushed = (np.abs(middles - wanted).max(axis=1).clip(0, 4 * half[0]) / cell).astype(np.int64)
            costs = ranks + (covered * weights[near]).sum(axis=1) + _ON_BODY * on_body + _PUSHED * pushed
            costs += _ASTRAY * _is_astray(arrow, arrows, middles)
            sightings[arrow[:2]].append(Sighting(instant, np.hstack([middles - half, middles + half]), costs))
    return best_spots(sightings, {}, cell)


def _is_astray(arrow: ForceArrow, arrows: Sequence[ForceArrow], middles: np.ndarray) -> np.ndarray:
    """For each place of a label, whether the tip of another arrow is nearer to it than its own."""
    tips = np.array([one.point(one.length) for one in (arrow, *arrows)])
    gaps = (np.abs(tips - middles[:, None]) - arrow.half).clip(0.0, None).max(axis=2)
    return gaps.min(axis=1) < gaps[:, 0]


def label_places(arrows: Sequence[ForceArrow], spots: Spots, window: Box) -> list[Vector | None]:
    """The middle of each label. It is pushed off the heads of arrows, and off the labels before it."""
    places: list[Vector | None] = []
    taken = [_head(arrow) for arrow in arrows]
    for arrow in arrows:
        if arrow.label is None or not _shows(arrow, window):
            places.append(None)
            continue
        half = arrow.half
        middle = pushed_into(window, _wanted(arrow, spots.get(arrow[:2], 0), arrows), half)
        letters = half[0] - _LETTERS * arrow.font_size, half[1] - _LETTERS * arrow.font_size
        places.append(middle := _clear_of(taken, middle, letters, arrow.way, window))
        taken.append((middle, letters))
    return places


def _head(arrow: ForceArrow) -> tuple[Vector, Vector]:
    half = min(arrow.head, arrow.length) / 2
    return arrow.point(arrow.length - half), (half / 2, half / 2)


def _shows(arrow: ForceArrow, window: Box) -> bool:
    ends = arrow.tail, arrow.point(arrow.length)
    return any(window[0] <= x <= window[2] and window[1] <= y <= window[3] for x, y in ends)


def _overlapped(
    taken: Sequence[tuple[Vector, Vector]], middle: Vector, half: Vector
) -> tuple[Vector, Vector] | None:
    """The middle of the first label that it overlaps, and how far the two must be apart."""
    for other, room in taken:
        apart = room[0] + half[0], room[1] + half[1]
        if abs(middle[0] - other[0]) < apart[0] - 1e-6 and abs(middle[1] - other[1]) < apart[1] - 1e-6:
            return other, apart
    return None


def _clear_of(
    taken: Sequence[tuple[Vector, Vector]], middle: Vector, half: Vector, way: Vector, window: Box
) -> Vector:
    """Straight away from each label that it overlaps, so that it glides round that one and does not leap."""
    for _ in range(_ROUNDS):
        if not (found := _overlapped(taken, middle, half)):
            return middle
        (x, y), apart = found
        away = (middle[0] - x, middle[1] - y) if middle != (x, y) else way
        far = edge_along(apart, away)
        middle = pushed_into(window, (x + away[0] * far, y + away[1] * far), half)
    # It is hemmed in. There is always room above or below, on the side of the window's middle.
    down = 1.0 if 2 * middle[1] < window[1] + window[3] else -1.0
    while found := _overlapped(taken, middle, half):
        middle = middle[0], found[0][1] + down * found[1][1]
    return middle
