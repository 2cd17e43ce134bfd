"""The narrow phase on arrays: the points at which pairs of pieces touch, or soon may."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from animc.simulate.mechanics.pile.arrays import PieceArrays, Placed

_SEAM = 0.05  # of a thickness; faces that lie opposite for less only meet at a seam, and pass each other
_STEADY = 0.002  # of a thickness: by how much an axis must be better to be preferred, lest it flicker


class Points(NamedTuple):
    """Each is a circle of one piece, which may be a mere point, and the surface of another."""

    holder: np.ndarray
    surface: np.ndarray
    feature: np.ndarray  # tells the points of one pair apart
    x: np.ndarray  # the circle's centre
    y: np.ndarray
    nx: np.ndarray  # from the surface towards it
    ny: np.ndarray
    gap: np.ndarray
    bend: np.ndarray  # the curvature of the way that the centre would take around the surface

    def only(self, kept: np.ndarray) -> Points:
        return Points(*(column[kept] for column in self))


def contact_points(
    pieces: PieceArrays, placed: Placed, first: np.ndarray, second: np.ndarray, margin: np.ndarray
) -> Points:
    """Those whose gap is below the margins of their two pieces together."""
    swapped = pieces.is_round[second] & ~pieces.is_round[first]
    first, second = np.where(swapped, second, first), np.where(swapped, first, second)
    is_round, on_round, on_curve = (
        pieces.is_round[first],
        pieces.is_round[second],
        pieces.curvature[second] != 0,
    )
    kinds = (
        (_on_discs, on_round),
        (_on_curves, is_round & on_curve),
        (_on_polygons, is_round & ~on_round & ~on_curve),
        (_between_polygons, ~is_round),
    )
    found = [test(pieces, placed, first[chosen], second[chosen]) for test, chosen in kinds if chosen.any()]
    found = found or [_on_discs(pieces, placed, first, second)]
    points = found[0] if len(found) == 1 else Points(*map(np.concatenate, zip(*found, strict=True)))
    return points.only((points.gap < margin[points.holder] + margin[points.surface]).nonzero()[0])


def _away(dx: np.ndarray, dy: np.ndarray, radius: np.ndarray) -> tuple[np.ndarray, ...]:
    """The direction and length of an offset. Discs on the very same spot part along y."""
    distance = np.sqrt(dx * dx + dy * dy)
    is_same = distance == 0
    distance = np.where(is_same, 1e-6 * radius + 1e-300, distance)
    return dx / distance, np.where(is_same, 1.0, dy / distance), distance


def _on_discs(pieces: PieceArrays, placed: Placed, one: np.ndarray, other: np.ndarray) -> Points:
    x, y, radii = placed.x[0, one], placed.y[0, one], pieces.radius[one] + pieces.radius[other]
    nx, ny, distance = _away(x - placed.x[0, other], y - placed.y[0, other], radii)
    return Points(one, other, 0 * one, x, y, nx, ny, distance - radii, 1 / np.maximum(distance, radii))


def _on_polygons(pieces: PieceArrays, placed: Placed, one: np.ndarray, other: np.ndarray) -> Points:
    x, y, radius = placed.x[0, one], placed.y[0, one], pieces.radius[one]
    dx, dy = x - placed.x[:, other], y - placed.y[:, other]
    heights = dx * placed.nx[:, other] + dy * placed.ny[:, other]
    face = heights.argmax(0)
    best = face, np.arange(len(one))
    height, nx, ny = heights[best], placed.nx[face, other], placed.ny[face, other]
    along = dy[best] * nx - dx[best] * ny
    past = np.where(height < 0, 0.0, along - along.clip(0.0, pieces.length[face, other]))
    across, up, distance = _away(height * nx - past * ny, height * ny + past * nx, radius)
    on_face = past == 0
    nx, ny, gap = (
        np.where(on_face, nx, across),
        np.where(on_face, ny, up),
        np.where(on_face, height, distance) - radius,
    )
    return Points(
        one, other, 0 * one, x, y, nx, ny, gap, np.where(on_face, 0.0, 1 / np.maximum(distance, radius))
    )


def _on_curves(pieces: PieceArrays, placed: Placed, one: np.ndarray, other: np.ndarray) -> Points:
    """On the circular arc through the ends of a facet, if that is the one opposite."""
    x, y, curvature, length = (
        placed.x[0, one],
        placed.y[0, one],
        pieces.curvature[other],
        pieces.length[0, other],
    )
    tx, ty, dx, dy = -placed.ny[0, other], placed.nx[0, other], x - placed.x[0, other], y - placed.y[0, other]
    along, aside = dx * tx + dy * ty - length / 2, dy * tx - dx * ty + curvature * length * length / 8
    across, back = 1 - curvature * aside, curvature * along
    ratio = np.maximum(np.sqrt(across * across + back * back), 1e-3)
    distance = (2 * aside - curvature * (along * along + aside * aside)) / (1 + ratio)
    side = np.where(distance < 0, -1.0, 1.0) / ratio
    nx, ny = side * (-ty * across - tx * back), side * (tx * across - ty * back)
    points = Points(one, other, 0 * one, x, y, nx, ny, abs(distance) - pieces.radius[one], -side * curvature)
    return points.only((abs(along) <= 0.52 * length * ratio) & (across > 0))


def _best_faces(placed: Placed, owner: np.ndarray, facing: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The face of each owner that the other piece lies furthest outside, and how far."""
    dx, dy = placed.x[:, None, facing] - placed.x[:, owner], placed.y[:, None, facing] - placed.y[:, owner]
    gaps = (dx * placed.nx[:, owner] + dy * placed.ny[:, owner]).min(0)
    return gaps.argmax(0), gaps.max(0)


def _between_polygons(pieces: PieceArrays, placed: Placed, one: np.ndarray, other: np.ndarray) -> Points:
    """The separating axis gives a face; the other's opposite edge, clipped to that, gives two points."""
    scale = np.minimum(pieces.thickness[one], pieces.thickness[other])
    (own_face, own_gap), (face, gap) = _best_faces(placed, one, other), _best_faces(placed, other, one)
    swapped = own_gap > gap + _STEADY * scale
    holder, surface, face = (
        np.where(swapped, other, one),
        np.where(swapped, one, other),
        np.where(swapped, own_face, face),
    )
    x, y, nx, ny = (part[face, surface] for part in placed)
    edge = (placed.nx[:, holder] * nx + placed.ny[:, holder] * ny).argmin(0)
    start_x, start_y, edge_nx, edge_ny = (part[edge, holder] for part in placed)
    way_x, way_y = -edge_ny * pieces.length[edge, holder], edge_nx * pieces.length[edge, holder]
    # The edge runs against the face, so `along` falls from its start to its end.
    along, width = (start_y - y) * nx - (start_x - x) * ny, np.maximum(way_x * ny - way_y * nx, 1e-9 * scale)
    shares = np.array(
        [np.maximum((along - pieces.length[face, surface]) / width, 0.0), np.minimum(along / width, 1.0)]
    )
    overlap = shares[1] - shares[0]
    kept = ((overlap > 0.5) | (overlap * width > _SEAM * scale)).nonzero()[0]
    kept, end = np.concatenate((kept, kept)), np.repeat([0, 1], len(kept))
    shares, nx, ny = shares[end, kept], nx[kept], ny[kept]
    point_x, point_y = start_x[kept] + shares * way_x[kept], start_y[kept] + shares * way_y[kept]
    gap = (point_x - x[kept]) * nx + (point_y - y[kept]) * ny
    return Points(holder[kept], surface[kept], 2 * edge[kept] + end, point_x, point_y, nx, ny, gap, 0 * gap)
