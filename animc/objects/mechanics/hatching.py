"""The hatching of the ground and of supports, in output px.

A `hand` of 1 is the right of a line's way on the screen, and -1 its left.
"""

from __future__ import annotations

import numpy as np

from animc.geometry import ragged
from animc.geometry.measure import distances, dots
from animc.geometry.path import Box, Path

HATCH_WIDTH, HATCH_OPACITY = 1.5, 0.65  # the first in px at 720p
_GENTLE = 0.18  # the tangent of half a turn of 20°, which hatching follows without a mitre
_SHARPEST = -4.0, 40.0  # and those of the sharpest turns, away and towards, whose mitres are drawn in full


class Border:
    """A polyline with a solid side. Its points must be distinct from their neighbours."""

    def __init__(self, points: np.ndarray, hand: float) -> None:
        self._points, self._lengths = points, distances(points[:-1], points[1:])
        self._ways = ways = (points[1:] - points[:-1]) / self._lengths[:, None]
        self._normals = ways[:, ::-1] * (-hand, hand)
        self._is_closed = len(points) > 3 and bool(np.abs(points[0] - points[-1]).max() < 1e-6)
        first, last = (-1, 0) if self._is_closed else (0, -1)
        before, after = np.vstack([ways[first], ways]), np.vstack([ways, ways[last]])
        sine = hand * (before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0])
        # At each point, the tangent of half the turn towards the solid side.
        self._turns = (sine / np.maximum(1 + dots(before, after), 1e-9)).clip(*_SHARPEST)

    def inset(self, depth: float) -> Path:
        """The parallel line so far inside the solid."""
        own = np.append(np.arange(len(self._ways)), -1)
        along = self._turns * np.append(np.ones(len(self._ways)), -1.0)
        points = self._points + depth * (self._normals[own] + self._ways[own] * along[:, None])
        return Path.polygon(points[:-1]) if self._is_closed else Path.polyline(points)

    def hatching(self, depths: tuple[float, float], spacing: float, width: float, window: Box) -> Path:
        """Strokes at 45° between two depths, as thin polygons; only those that may be in the window.

        They are counted from the first point, so that they move with the line.
        """
        near, far = depths
        mitred = np.abs(self._turns) > _GENTLE
        mitred[[0, -1]] |= not self._is_closed
        segment, foot = self._feet(mitred, spacing, far, window)
        # At the depth d, a stroke is at foot - d along its segment. Each mitre asks for rate·d <= room.
        top, bottom = np.full(len(foot), near), np.full(len(foot), far)
        for corner, rate, room in (
            (segment, 1 + self._turns[segment], foot),
            (segment + 1, self._turns[segment + 1] - 1, self._lengths[segment] - foot),
        ):
            limit = room / np.where(np.abs(rate) < 1e-9, 1e-9, rate)
            top = np.where(mitred[corner] & (rate <= -1e-9), np.maximum(top, limit), top)
            bottom = np.where(mitred[corner] & (rate > -1e-9), np.minimum(bottom, limit), bottom)
        kept = bottom - top > width
        segment, depth = segment[kept], np.stack([top, top, bottom, bottom], axis=1)[kept]
        along = foot[kept, None] - depth + np.array([-1.0, 1.0, 1.0, -1.0]) * (width * np.sqrt(0.5))
        corners = (
            self._points[segment, None]
            + along[..., None] * self._ways[segment, None]
            + depth[..., None] * self._normals[segment, None]
        )
        count = len(corners)
        return Path(corners.reshape(-1, 2), tuple(range(4, 4 * count + 1, 4)), (True,) * count, simple=True)

    def _feet(
        self, mitred: np.ndarray, spacing: float, depth: float, window: Box
    ) -> tuple[np.ndarray, np.ndarray]:
        """The segment of each stroke, and how far along that it would meet the line."""
        beyond = np.where(mitred, depth * (1 + np.abs(self._turns)), 0.0)
        corners = Path.boxes(window).points[:, None] - self._points[:-1]
        along, across = dots(corners, self._ways), dots(corners, self._normals)
        low = np.maximum(-beyond[:-1], along.min(axis=0) - depth)
        high = np.minimum(self._lengths + beyond[1:], along.max(axis=0) + 2 * depth)
        seen = (across.max(axis=0) > 0) & (across.min(axis=0) < depth) & (low < high)
        phase = np.fmod(np.append(0.0, self._lengths[:-1]).cumsum(), spacing)
        first, stop = (np.ceil((end + phase) / spacing) for end in (low, high))
        counts = np.where(seen, stop - first, 0).astype(np.intp)
        segment = np.arange(len(counts)).repeat(counts)
        return segment, (first[segment] + ragged.ranges(counts * 0, counts)) * spacing - phase[segment]


def without_repeats(points: np.ndarray) -> np.ndarray:
    return points[np.append(True, distances(points[:-1], points[1:]) > 1e-9)]
