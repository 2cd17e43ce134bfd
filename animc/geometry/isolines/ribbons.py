"""The stroke of a gently bending line as its two offset sides, far quicker than a general stroke."""

from __future__ import annotations

import math

import numpy as np

from animc import portable_math

_CLOSEST = 0.25  # px between points; a shorter step has no reliable direction
_OVERSHOOT = 0.03  # px by which a mitre may pass for a round corner
_CAP = np.stack(portable_math.sincos(np.arange(1, 12) * (math.pi / 12)), axis=1)


def ribbon(points: np.ndarray, closed: bool, radius: float) -> tuple[np.ndarray, np.ndarray] | None:
    """The outline's points, and the end of each ring. None if the line bends too sharply anywhere."""
    apart = np.abs(points - np.roll(points, 1, axis=0)).max(axis=1) > _CLOSEST
    if not closed:
        apart[apart.nonzero()[0][-1:]] = False  # the line's own end takes the place of the last
        apart[[0, -1]] = True
    points = points[apart]
    if len(points) < 2 + closed:
        return None
    ends = (
        (points[-1:], points[:1])
        if closed
        else (2 * points[:1] - points[1:2], 2 * points[-1:] - points[-2:-1])
    )
    dx, dy = np.diff(np.concatenate([ends[0], points, ends[1]]), axis=0).T
    length = np.sqrt(dx * dx + dy * dy)
    if not length.min() > 0:
        return None
    dx, dy = dx / length, dy / length
    sine, one_plus_cosine = dx[:-1] * dy[1:] - dy[:-1] * dx[1:], 1 + dx[:-1] * dx[1:] + dy[:-1] * dy[1:]
    mitre = 1 + _OVERSHOOT / radius
    if one_plus_cosine.min() * mitre * mitre < 2:
        return None
    shortening = np.abs(sine) / one_plus_cosine * radius  # of the inner side at each corner
    if (shortening + np.roll(shortening, -1) > length[1:]).any():
        return None
    side = np.stack([dy[:-1] + dy[1:], -dx[:-1] - dx[1:]], axis=1) * (radius / one_plus_cosine)[:, None]
    there, back = points + side, (points - side)[::-1]
    if closed:
        return np.concatenate([there, back]), np.array([1, 2]) * len(side)
    last, first = (
        points[n] + way * (_CAP[:, 1:] * side[n] + _CAP[:, :1] * side[n, ::-1] * (-1.0, 1.0))
        for n, way in ((-1, 1.0), (0, -1.0))
    )
    outline = np.concatenate([there, last, back, first])
    return outline, np.array([len(outline)])
