"""A contour as a track for a bead: smooth throughout, as its corners are rounded off very tightly."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from animc import portable_math
from animc.geometry.collision import shapes, splines
from animc.geometry.collision.shapes import CollisionShape, Contour
from animc.geometry.collision.splines import Spline

_FILLET = 1e-3  # the length that is cut off on each side of a corner, as a share of the track's size
_SHARPEST = 3.0  # radians; at a sharper corner, as at the tip of a cycloid, the track ends


class SmoothTrack(NamedTuple):
    splines: tuple[Spline, ...]
    is_closed: bool
    size: float


def tracks_of(shape: CollisionShape) -> list[SmoothTrack]:
    return [track for contour in shapes.contours(shape) for track in _tracks(contour)]


def nearest(tracks: Sequence[SmoothTrack], x: float, y: float) -> tuple[SmoothTrack, int, float]:
    """The track with the nearest point, the number of the spline in it, and the parameter on that."""
    places = [
        (*spline.nearest(x, y), track, place)
        for track in tracks
        for place, spline in enumerate(track.splines)
    ]
    _, u, track, place = min(places, key=lambda found: found[0])
    return track, place, u


def _tracks(contour: Contour) -> Iterator[SmoothTrack]:
    size, closed = shapes.size_of(contour), shapes.is_closed(contour)
    cuts = [n for n, part in enumerate(contour) if abs(shapes.turn_between(contour[n - 1], part)) > _SHARPEST]
    if closed and not cuts:
        yield SmoothTrack(_rounded(contour, True, size), True, size)
        return
    cuts = cuts if closed else sorted({0, *cuts})
    for start, end in zip(cuts, [*cuts[1:], cuts[0] + len(contour)], strict=True):
        yield SmoothTrack(_rounded((contour + contour)[start:end], False, size), False, size)


def _rounded(parts: Contour, closed: bool, size: float) -> tuple[Spline, ...]:
    corners = [
        (closed or n > 0) and abs(shapes.turn_between(parts[n - 1], part)) > 1e-6
        for n, part in enumerate(parts)
    ]
    trimmed = [
        part.between(
            part.first + at_start * _cut(part, part.first, size),
            part.last - at_end * _cut(part, part.last, size),
        )
        for part, at_start, at_end in zip(parts, corners, [*corners[1:], corners[0]], strict=True)
    ]
    result = []
    for n, part in enumerate(trimmed):
        if corners[n]:
            x, y, ax, ay = trimmed[n - 1].heading(trimmed[n - 1].last)
            end_x, end_y, bx, by = part.heading(part.first)
            along = ((end_x - x) * by - (end_y - y) * bx) / (ax * by - ay * bx or 1.0)
            along = min(max(along, _FILLET * size * 1e-3), 2 * _FILLET * size)
            result.append(splines.parabola((x, y), (x + along * ax, y + along * ay), (end_x, end_y)))
        result.append(part)
    return tuple(result)


def _cut(part: Spline, u: float, size: float) -> float:
    return min(_FILLET * size / portable_math.hypot(*part.at(u)[2:4]), (part.last - part.first) / 3)
