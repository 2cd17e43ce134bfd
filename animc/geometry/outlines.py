"""Ellipses, arcs and rounded rectangles as polygons about the origin.

Angles are radians and turn +x towards +y.
`tolerance` is how far a straight edge may stray from the curve, in the units of the radii.
"""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from animc import portable_math
from animc.geometry.path import Path

FEWEST_SIDES = 16
MOST_SIDES = 4096


def circle_sides(radius: float, tolerance: float) -> int:
    """How many sides a whole circle needs: a multiple of four, so that it keeps its symmetry."""
    # A chord of a circle with n sides sags by radius * (pi / n)^2 / 2.
    wanted = math.pi * math.sqrt(abs(radius) / (2 * tolerance)) if tolerance > 0 else math.inf
    if not wanted < MOST_SIDES:
        return MOST_SIDES
    return max(FEWEST_SIDES, 4 * math.ceil(wanted / 4))


@lru_cache(maxsize=256)
def unit_disc(sides: int) -> np.ndarray:
    """The corners of the regular polygon whose area is pi. They lie just outside the unit circle."""
    step = math.tau / sides
    corners = _on_unit_circle(np.arange(sides) * step) * math.sqrt(step / portable_math.sin(step))
    corners.flags.writeable = False
    return corners


def ellipse(rx: float, ry: float, tolerance: float) -> Path:
    """A polygon with the area of the ellipse, starting on the +x axis."""
    sides = circle_sides(max(abs(rx), abs(ry)), tolerance)
    return Path.polygon(unit_disc(sides) * (rx, ry), simple=True)


def arc(rx: float, ry: float, start: float, end: float, tolerance: float) -> np.ndarray:
    """Points on an ellipse from one angle to the other, both included."""
    sweep = end - start
    if abs(sweep) > 2 * math.tau:  # further laps would cover the same ground
        sweep = math.copysign(math.tau, sweep) + math.fmod(sweep, math.tau)
    sides = circle_sides(max(abs(rx), abs(ry)), tolerance)
    steps = max(1, math.ceil(sides * abs(sweep) / math.tau))
    return _on_unit_circle(start + sweep * (np.arange(steps + 1) / steps)) * (rx, ry)


def rounded_rect(width: float, height: float, corner_x: float, corner_y: float, tolerance: float) -> Path:
    """A centred rectangle whose corners are quarter ellipses, with radii of at most half a side."""
    half = np.array([abs(width) / 2, abs(height) / 2])
    signs = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])
    radii = np.minimum((corner_x, corner_y), half)
    if not radii.min() > 0:
        return Path.polygon(signs * half, simple=True)
    corners = _quarter_circles(circle_sides(float(radii.max()), tolerance)) * radii
    return Path.polygon((corners + (signs * (half - radii))[:, None]).reshape(-1, 2), simple=True)


@lru_cache(maxsize=64)
def _quarter_circles(sides: int) -> np.ndarray:
    """The four quarters of the unit circle, from the one at -x, -y on, each with both its ends."""
    quarter = _on_unit_circle(np.arange(sides // 4 + 1) * (math.tau / sides))
    quarter[-1] = 0.0, 1.0
    turned = quarter[:, ::-1] * (-1.0, 1.0)
    return np.stack([-quarter, -turned, quarter, turned])


def _on_unit_circle(angles: np.ndarray) -> np.ndarray:
    sine, cosine = portable_math.sincos(angles)
    return np.stack([cosine, sine], axis=1)
