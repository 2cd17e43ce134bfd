"""Turns fills and strokes into regions: contours without overlaps, ready to rasterize. Units are pixels.

pyclipper aborts the process on coordinates beyond its range, so everything is clipped first.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from animc.geometry.clipping import bounds, clip_polygons, clip_polyline, contains, grown
from animc.geometry.isolines.ribbons import ribbon
from animc.geometry.measure import FARTHEST, distances
from animc.geometry.path import Box, Path
from animc.geometry.polygon_ops import MITRE_LIMIT, stroked, union
from animc.geometry.rings import Rings
from animc.geometry.simplification import WORTH_SIMPLIFYING, simplified

GRID = 1024  # pyclipper's whole units in a pixel
WIDEST_STROKE = 1e6
# Removing overlaps takes time that grows faster than the length, so long lines go in pieces.
LONGEST_WHOLE = 192  # points
PIECE_POINTS = 64
PIECE_OVERLAP = 3  # points; every corner then lies inside some piece
# Dashes finer or more numerous than this cannot be told apart, and become a paler solid line.
FINEST_DASH_PERIOD = 0.5
MOST_DASHES = 50_000

MITRE_TOLERANCE = 0.02  # px by which a mitre may overshoot and still pass for a round corner

_Line = tuple[np.ndarray, bool]  # points on pyclipper's grid, and whether the line is closed


class Region(NamedTuple):
    """Closed contours that cover no area twice."""

    points: np.ndarray
    ends: np.ndarray  # one past the last point of each contour


NOTHING = Region(np.empty((0, 2)), np.empty(0, np.intp))


class StrokePiece(NamedTuple):
    """A part of a long stroke, not yet outlined. It compares by value, so that its region can be cached."""

    lines: tuple[tuple[bytes, bool], ...]
    radius: float
    sharp: bool
    flat_ends: bool
    box: Box

    def region(self) -> Region:
        # The middle bound keeps a small dot's area right to 0.3%; the last bounds the count of points.
        sag = max(min(0.02, self.radius * 0.002), self.radius * 1e-5)
        lines = [
            (points := np.frombuffer(data, np.int64).reshape(-1, 2).tolist(), closed and len(points) > 2)
            for data, closed in self.lines
        ]
        covered = stroked(lines, self.radius * GRID, sag * GRID, self.sharp, self.flat_ends)
        return Region(*clip_polygons(*_region(covered), self.box))


class Stroke(NamedTuple):
    """The area of a stroke: one region, or for a long path, pieces that may overlap each other."""

    region: Region = NOTHING
    pieces: tuple[StrokePiece, ...] = ()
    ink: float = 1.0  # the share of the area that is covered, when dashes are too fine to draw


def stroke_reach(width: float, sharp: bool) -> float:
    """How far from its path a stroke can leave ink."""
    return min(width, WIDEST_STROKE) / 2 * (MITRE_LIMIT if sharp else 1.0)


def fill_region(path: Path, box: Box) -> Region:
    """The area that the non-zero rule fills inside the box."""
    points, ends = clip_polygons(path.points, np.array(path.ends, np.intp), box)
    if path.simple or len(points) <= 3:
        return Region(points, ends)
    # pyclipper sweeps along y, which is slow across the many upright edges under a jagged plot.
    across, down = np.abs(np.diff(_on_grid(points), axis=0)).sum(axis=0)
    axes = slice(None, None, -1 if down > across else 1)
    contours = [contour[:, axes] for contour in np.split(points, ends[:-1]) if len(contour) > 2]
    points, ends = _region(union([_on_grid(simplified(contour)).tolist() for contour in contours]))
    return Region(*clip_polygons(points[:, axes], ends, box))


def stroke_region(
    path: Path, width: float, sharp: bool, dash: tuple[float, ...], box: Box, whole: bool = False
) -> Stroke:
    """The area that a stroke covers inside the box. With `whole`, it is never split into pieces."""
    window = grown(box, stroke_reach(width, sharp) + 1)
    radius = min(width, WIDEST_STROKE) / 2
    if path.simple and path.closed == (True,) and not dash and (ring := _convex_ring(path, radius, sharp)):
        return Stroke(Region(*clip_polygons(*ring, box)))
    if path.untangled and not (dash or sharp) and (sides := ribbon(path.points, path.closed[0], radius)):
        return Stroke(Region(*clip_polygons(*sides, box)))
    pattern = np.nan_to_num(dash * (1 + len(dash) % 2)).clip(0, 1e12) if dash else None
    lines, ink = None, 1.0
    if pattern is not None and pattern[1::2].any():
        lines = _dashed_lines(path, pattern, window)
        if lines is None:
            ink = math.fsum(pattern[::2]) / math.fsum(pattern)
    flat_ends = sharp or lines is not None or ink < 1
    if lines is None:
        lines = list(_solid_lines(path, window))
    if flat_ends:
        lines = [line for line in lines if (line[0] != line[0][0]).any()]
    if not lines:
        return Stroke()
    # The contours of a simple path, such as glyphs, hardly meet, so only the longest one counts.
    counts = [len(points) for points, _ in lines]
    whole = whole or (max(counts) if path.simple and not dash else sum(counts)) <= LONGEST_WHOLE
    pieces = tuple(
        StrokePiece(
            tuple((points.tobytes(), closed) for points, closed in piece), radius, sharp, flat_ends, box
        )
        for piece in ([lines] if whole else _in_pieces(lines))
    )
    return Stroke(pieces[0].region(), (), ink) if whole else Stroke(NOTHING, pieces, ink)


def _convex_ring(path: Path, radius: float, sharp: bool) -> Region | None:
    """The stroke of a smooth convex outline, which needs no search for overlaps. None for any other."""
    if len(path.points) < 12 or not np.abs(path.points).max() < 1e9:
        return None
    x, y = np.concatenate([path.points[-1:], path.points, path.points[:1]]).T
    dx, dy = x[1:] - x[:-1], y[1:] - y[:-1]
    length = np.sqrt(dx * dx + dy * dy)
    if not length.min() > 1e-6:
        return None
    dx, dy = dx / length, dy / length
    sine, one_plus_cosine = dx[:-1] * dy[1:] - dy[:-1] * dx[1:], 1 + dx[:-1] * dx[1:] + dy[:-1] * dy[1:]
    mitre = MITRE_LIMIT if sharp else min(MITRE_LIMIT, 1 + MITRE_TOLERANCE / radius)
    if sine.min() < 0 < sine.max() or one_plus_cosine.min() * mitre * mitre < 2:
        return None
    shortening = np.abs(sine) / one_plus_cosine * radius  # of the inner edges at each corner
    if (2 * shortening > np.minimum(length[:-1], length[1:])).any():
        return None
    side = np.stack([dy[:-1] + dy[1:], -dx[:-1] - dx[1:]], axis=1) * (radius / one_plus_cosine)[:, None]
    return Region(
        np.concatenate([path.points + side, (path.points - side)[::-1]]), np.array([1, 2]) * len(side)
    )


def _solid_lines(path: Path, window: Box) -> Iterator[_Line]:
    inside = len(path.points) > 0 and contains(window, bounds(path.points))
    for points, closed in path.contours():
        if not len(points):
            continue
        if inside or contains(window, bounds(points)):
            yield _on_grid(points if len(points) <= WORTH_SIMPLIFYING else simplified(points)), closed
            continue
        if closed:  # going on past the start keeps the corner there
            points = np.concatenate([points, points[:2]])
        for _, stretch in clip_polyline(points.clip(-FARTHEST, FARTHEST), window):
            yield _on_grid(simplified(stretch)), False


def _dashed_lines(path: Path, pattern: np.ndarray, window: Box) -> list[_Line] | None:
    """None if the dashes are too fine to draw. Clipping does not shift the pattern."""
    period = math.fsum(pattern)
    if period < FINEST_DASH_PERIOD:
        return None
    from animc.geometry.dashing import dashes

    lines: list[_Line] = []
    for points, closed in path.contours():
        points = (np.concatenate([points, points[:1]]) if closed else points).clip(-FARTHEST, FARTHEST)
        lengths = np.nan_to_num(distances(points[:-1], points[1:]))
        phases = np.concatenate([[0.0], np.fmod(lengths, period)]).cumsum()
        for segment, stretch in clip_polyline(points, window):
            seen = distances(stretch[:-1], stretch[1:]).cumsum()[-1]
            if len(lines) + seen / period * len(pattern) / 2 > MOST_DASHES:
                return None
            hidden = math.fmod(distances(points[segment : segment + 1], stretch[:1])[0], period)
            phase = math.fmod(phases[segment] + hidden, period)
            lines += [(_on_grid(one), False) for one in dashes(simplified(stretch), pattern, phase)]
    return lines


def _in_pieces(lines: list[_Line]) -> Iterator[list[_Line]]:
    piece: list[_Line] = []
    size = 0
    for points, closed in lines:
        parts = [(points, closed)]
        if len(points) > PIECE_POINTS:
            points = np.concatenate([points, points[:PIECE_OVERLAP]]) if closed else points
            starts = range(0, len(points) - PIECE_OVERLAP, PIECE_POINTS - PIECE_OVERLAP)
            parts = [(points[start : start + PIECE_POINTS], False) for start in starts]
        for part in parts:
            if piece and size + len(part[0]) > PIECE_POINTS:
                yield piece
                piece, size = [], 0
            piece.append(part)
            size += len(part[0])
    yield piece


def _on_grid(points: np.ndarray) -> np.ndarray:
    return np.rint(points * GRID).astype(np.int64)


def _region(rings: Rings) -> Region:
    return Region(rings.points / GRID, rings.ends)
