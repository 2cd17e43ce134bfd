"""Joins the crossings around each cell of the grid, as marching squares does, and chains them into lines."""

from __future__ import annotations

import math
from itertools import combinations

import numpy as np

from animc.geometry.isolines.crossings import GridCrossings, SampledGrid
from animc.geometry.isolines.search import ScalarField, lattice

_STENCIL = lattice(np.arange(-1.0, 2.0), np.arange(-1.0, 2.0))
_DIFFERENCE = 0.002  # of a cell: the step of finite differences
_NEWTON_STEPS = 14
_LEVEL_SADDLE = 0.001  # of the change in f around a saddle, by which it may miss the level at a junction
_MOST_BRANCHES = 12  # in one cell; more are too fine to tell apart

Link = tuple[int, int]


def linked(
    f: ScalarField, grid: SampledGrid, found: GridCrossings, levels: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The crossings and then the junctions, the number of each one's level, and the pairs that are joined."""
    x, y = found.points.T
    on_row, count = found.axis == 0, len(x)
    column = np.where(on_row, grid.xs.searchsorted(x), found.line)
    row = np.where(on_row, found.line, grid.ys.searchsorted(y))
    # Each crossing borders two cells. Cell n lies between the lines n - 1 and n.
    column, row = np.append(column, column + ~on_row), np.append(row, row + on_row)
    cell = (np.tile(found.level, 2) * (len(grid.ys) + 1) + row) * (len(grid.xs) + 1) + column
    order = np.argsort(cell, kind="stable")
    starts = np.diff(cell[order], prepend=-1).nonzero()[0]
    sizes = np.diff(starts, append=2 * count)
    pairs = order[starts[sizes == 2, None] + (0, 1)] % count

    busy = (sizes > 2) & (sizes <= _MOST_BRANCHES)
    rings, turns, boxes = [], [], []
    for start, size in zip(starts[busy].tolist(), sizes[busy].tolist(), strict=True):
        entries = order[start : start + size]
        across, down = column[entries[0]], row[entries[0]]
        if 0 < across < len(grid.xs) and 0 < down < len(grid.ys):
            own = entries % count
            side = np.where(entries < count, 2 - found.axis[own], 3 * found.axis[own])  # clockwise from the top
            way = np.where(side < 2, 1, -1)
            around = np.lexsort((way * found.points[own, found.axis[own]], side))
            rings.append(own[around])
            turns.append((way * found.rising[own])[around])
            boxes.append((grid.xs[across - 1], grid.ys[down - 1], grid.xs[across], grid.ys[down]))
    if not rings:
        return found.points, found.level, pairs

    level = found.level[[ring[0] for ring in rings]]
    middles = np.array([_middle(found.points[ring].tolist()) for ring in rings])
    saddles, heights, meet = _saddles(f, middles, np.array(boxes), levels[level], grid.cell)
    links: list[Link] = []
    junctions: list[int] = []
    for n, (ring, turn) in enumerate(zip(rings, turns, strict=True)):
        own, half = ring.tolist(), len(ring) // 2
        if len(own) % 2 == 0 and meet[n]:  # each branch runs straight on, so that its dashes do too
            for one, other in zip(own[:half], own[half:], strict=True):
                links += (one, count + len(junctions)), (count + len(junctions), other)
                junctions.append(n)
        elif (turn * np.roll(turn, 1) < 0).all() and len(own) == 4:
            links += _two_branches(found.points[ring].tolist(), own, (turn[0] > 0) == (heights[n] >= 0))
        else:
            links += _closest_fits(f, found.points, own, levels[level[n]])
    return (
        np.concatenate([found.points, saddles[junctions]]),
        np.append(found.level, level[junctions]),
        np.concatenate([pairs, np.array(links, np.intp).reshape(-1, 2)]),
    )


def _middle(points: list[list[float]]) -> tuple[float, float]:
    """Where the diagonals of four points meet, or else their mean."""
    if len(points) == 4:
        (ax, ay), (bx, by), (cx, cy), (dx, dy) = points
        if cross := (cx - ax) * (dy - by) - (cy - ay) * (dx - bx):
            share = ((bx - ax) * (dy - by) - (by - ay) * (dx - bx)) / cross
            return ax + share * (cx - ax), ay + share * (cy - ay)
    x, y = (math.fsum(column) / len(points) for column in zip(*points, strict=True))
    return x, y


def _saddles(
    f: ScalarField, middles: np.ndarray, boxes: np.ndarray, level: np.ndarray, cell: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The point of each cell where f is flat, or else its middle; f - level there; and if branches meet."""
    points, h = middles, _DIFFERENCE * cell
    for _ in range(_NEWTON_STEPS):
        v = f(points[:, None, None] + h * _STENCIL) - level[:, None, None]
        v /= np.abs(v).max(axis=(1, 2), keepdims=True)
        gx, gy = (v[:, 1, 2] - v[:, 1, 0]) / 2, (v[:, 2, 1] - v[:, 0, 1]) / 2
        xx, yy = v[:, 1, 2] - 2 * v[:, 1, 1] + v[:, 1, 0], v[:, 2, 1] - 2 * v[:, 1, 1] + v[:, 0, 1]
        xy = (v[:, 2, 2] - v[:, 2, 0] - v[:, 0, 2] + v[:, 0, 0]) / 4
        step = h * np.stack([yy * gx - xy * gy, xx * gy - xy * gx], axis=1) / (xx * yy - xy * xy)[:, None]
        lost = ~(np.abs(step) < 4 * cell).all(axis=1)
        step[lost] = 0.0
        points = points - step
        if np.abs(step).max() < h / 100:
            break
    inside = ~lost & ((points >= boxes[:, :2]) & (points < boxes[:, 2:])).all(axis=1)
    points = np.where(inside[:, None], points, middles)
    v = f(points[:, None, None] + cell / 3 * _STENCIL) - level[:, None, None]
    return points, v[:, 1, 1], inside & (np.abs(v[:, 1, 1]) <= _LEVEL_SADDLE * np.abs(v).max(axis=(1, 2)))


def _two_branches(points: list[list[float]], ring: list[int], open_after_first: bool) -> list[Link]:
    """`open_after_first`: whether the cell's middle is on the side of the level that follows the first."""
    sides = [abs(p[0] - q[0]) + abs(p[1] - q[1]) for p, q in zip(points, [*points[1:], points[0]], strict=True)]
    first, second = sides[0] + sides[2], sides[1] + sides[3]
    if min(first, second) < 0.1 * max(first, second):  # the middle may miss a band so thin
        open_after_first = first < second
    a, b, c, d = ring
    return [(b, c), (d, a)] if open_after_first else [(a, b), (c, d)]


def _closest_fits(f: ScalarField, points: np.ndarray, ring: list[int], level: float) -> list[Link]:
    """Pairs them off, first those whose chord keeps nearest to the level for its length."""
    pairs = np.array(list(combinations(ring, 2)))
    a, b = points[pairs[:, 0]], points[pairs[:, 1]]
    misfit = np.abs(f((a + b) / 2) - level) / np.abs(a - b).max(axis=1)
    free, links = set(ring), []
    for one, other in pairs[np.argsort(misfit, kind="stable")].tolist():
        if {one, other} <= free:
            free -= {one, other}
            links.append((one, other))
    return links


def chains(count: int, links: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The points in order along their lines, and for each whether the next is joined to it.

    A loop ends with its first point again. No point may have more than two links.
    """
    ends, others = links.T.ravel(), links[:, ::-1].T.ravel()
    degree = np.bincount(ends, minlength=count)
    sums = np.bincount(ends, others, count).astype(np.intp).tolist()  # less one neighbour, it is the other
    neighbour = np.full(count, -1)
    np.maximum.at(neighbour, ends, others)
    inner, seen = (degree == 2).tolist(), [False] * count
    order: list[int] = []
    lasts = []
    for start in np.argsort(degree, kind="stable").tolist():
        if seen[start]:
            continue
        order.append(start)
        last, now = start, int(neighbour[start])
        while now >= 0:
            order.append(now)
            seen[now] = True
            if now == start or not inner[now]:
                break
            last, now = now, sums[now] - last
        lasts.append(len(order) - 1)
    joined = np.ones(len(order), bool)
    joined[lasts] = False
    return np.array(order, np.intp), joined
