"""Joins the crossings around each cell of the grid, as marching squares does, and chains them into lines."""

from __future__ import annotations

import math
from itertools import combinations

import numpy as np

from animc.geometry.isolines.crossings import GridCrossings
from animc.geometry.isolines.grid import SampledGrid
from animc.geometry.isolines.search import ScalarField, flat_points, heights_at
from animc.geometry.measure import distances

_DIFFERENCE = 1e-4  # px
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
            # The cell's sides are numbered clockwise from the top.
            side = np.where(entries < count, 2 - found.axis[own], 3 * found.axis[own])
            way = np.where(side < 2, 1, -1)
            around = np.lexsort((way * found.points[own, found.axis[own]], side))
            rings.append(own[around])
            turns.append((way * found.rising[own])[around])
            boxes.append((grid.xs[across - 1], grid.ys[down - 1], grid.xs[across], grid.ys[down]))
    if not rings:
        return found.points, found.level, pairs

    level = found.level[[ring[0] for ring in rings]]
    middles = np.array([_middle(found.points[ring].tolist()) for ring in rings])
    saddles, is_flat = flat_points(f, middles, grid.cell)
    corners = np.array(boxes)
    is_flat &= ((saddles >= corners[:, :2]) & (saddles < corners[:, 2:])).all(axis=1)
    saddles = np.where(is_flat[:, None], saddles, middles)
    heights, slack = heights_at(f, saddles, grid.cell)
    heights = heights - levels[level]
    meet = (np.abs(heights) <= slack) & (is_flat | [len(ring) > 4 for ring in rings])
    normals, used = np.zeros((count, 2)), np.concatenate(rings)
    normals[used] = _normals(f, found.points[used])
    links: list[Link] = []
    junctions: list[int] = []
    for n, (ring, turn) in enumerate(zip(rings, turns, strict=True)):
        own, half, alternate = ring.tolist(), len(ring) // 2, bool((turn * np.roll(turn, 1) < 0).all())
        if len(own) % 2 == 0 and meet[n]:  # each branch runs straight on, so that its dashes do too
            for one, other in zip(own[:half], own[half:], strict=True):
                links += (one, count + len(junctions)), (count + len(junctions), other)
                junctions.append(n)
        elif alternate and len(own) == 4 and is_flat[n]:  # the saddle's height tells which way they part
            a, b, c, d = own
            links += [(b, c), (d, a)] if (turn[0] > 0) == (heights[n] >= 0) else [(a, b), (c, d)]
        else:
            best = _best_pairs(found.points[ring].tolist(), normals[ring].tolist(), alternate)
            links += [(own[one], own[other]) for one, other in best]
    return (
        np.concatenate([found.points, saddles[junctions]]),
        np.append(found.level, level[junctions]),
        np.concatenate([pairs, np.array(links, np.intp).reshape(-1, 2)]),
    )


def _middle(points: list[list[float]]) -> tuple[float, float]:
    """Where two long diagonals meet, or else the mean of the points."""
    if len(points) % 2 == 0:
        (ax, ay), (bx, by), (cx, cy), (dx, dy) = (points[n * len(points) // 4] for n in range(4))
        if cross := (cx - ax) * (dy - by) - (cy - ay) * (dx - bx):
            share = ((bx - ax) * (dy - by) - (by - ay) * (dx - bx)) / cross
            return ax + share * (cx - ax), ay + share * (cy - ay)
    x, y = (math.fsum(column) / len(points) for column in zip(*points, strict=True))
    return x, y


def _normals(f: ScalarField, points: np.ndarray) -> np.ndarray:
    """The direction of the slope of f at each point; 0 where it has none."""
    slopes = np.stack([f(points + h) - f(points - h) for h in np.eye(2) * _DIFFERENCE], axis=1)
    return np.nan_to_num(slopes / distances(slopes * 0, slopes)[:, None])


def _best_pairs(points: list[list[float]], normals: list[list[float]], alternate: bool) -> list[Link]:
    """Pairs off the crossings around a cell, so that the chords follow the line's direction at their ends."""

    def misfit(pair: Link) -> float:
        dx, dy = (q - p for p, q in zip(points[pair[0]], points[pair[1]], strict=True))
        across = (abs(dx * normals[n][0] + dy * normals[n][1]) for n in pair)
        return math.fsum(across) / (math.sqrt(dx * dx + dy * dy) or 1.0)

    if alternate and len(points) == 4:
        return min([(0, 1), (2, 3)], [(1, 2), (3, 0)], key=lambda pairs: misfit(pairs[0]) + misfit(pairs[1]))
    free, links = set(range(len(points))), []
    for one, other in sorted(combinations(range(len(points)), 2), key=misfit):
        if {one, other} <= free and (not alternate or (other - one) % 2):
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
