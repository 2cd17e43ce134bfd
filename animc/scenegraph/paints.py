"""Colours, gradients and dashes as the display list takes them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from animc import portable_math
from animc.color import Rgba
from animc.geometry.path import Affine
from animc.scenegraph.display_list import Gradient, Paint


class GradientValue(NamedTuple):
    """An evaluated gradient, before it is fitted to a shape. For copies, its numbers may be arrays."""

    colors: tuple[Any, ...]
    angle: Any
    radial: bool


def rgba(color: Sequence[float]) -> Rgba:
    """The colour, clamped: easings overshoot, so it can leave its range."""
    r, g, b, a = color
    return min(max(r, 0.0), 255.0), min(max(g, 0.0), 255.0), min(max(b, 0.0), 255.0), min(max(a, 0.0), 1.0)


def dash_of(lengths: tuple[float, ...], zoom: float) -> tuple[float, ...]:
    """In output px. Without any length, the line is solid."""
    dash = tuple(max(length, 0.0) * zoom for length in lengths)
    return dash if any(dash) else ()


def paint(value: Rgba | GradientValue | None, points: np.ndarray, affine: Affine) -> Paint | None:
    """A fill or stroke, if any shows, for a shape with these points, which `affine` takes to pixels."""
    if not isinstance(value, GradientValue):
        return rgba(value) if value is not None and value[3] > 0 else None
    if not len(points):
        return None
    colors = tuple(map(rgba, value.colors))
    if value.radial:
        (left, top), (right, bottom) = points.min(0).tolist(), points.max(0).tolist()
        across, down = max((right - left) / 2, 1e-12), max((bottom - top) / 2, 1e-12)
        return Gradient(
            colors, affine.after(Affine(across, 0, 0, down, left + across, top + down)), radial=True
        )
    sin, cos = portable_math.sincos(value.angle)
    along = points[:, 0] * cos + points[:, 1] * sin
    start = float(along.min())
    length = max(float(along.max()) - start, 1e-12)
    frame = Affine(cos * length, -sin * length, sin * length, cos * length, cos * start, sin * start)
    return Gradient(colors, affine.after(frame))


def pixels_of(channels: Iterable[Any], rows: int, columns: int) -> np.ndarray:
    """A bitmap's pixels from a colour's channels, each a number or a flat array. A nan makes one clear."""
    pixels, unknown = np.empty((rows * columns, 4), np.uint8), np.False_
    for place, channel in enumerate(channels):
        levels = np.clip(channel * 255 if place == 3 else channel, 0, 255) + 0.5
        if (missing := np.isnan(levels)).any():
            levels, unknown = np.where(missing, 0.0, levels), unknown | missing
        pixels[:, place] = levels
    pixels[unknown] = 0
    return pixels.reshape(rows, columns, 4)


def unit_colors(channels: np.ndarray) -> np.ndarray:
    """Rows of RGBA as formulas give them, with every channel from 0 to 1."""
    return (channels / (255.0, 255.0, 255.0, 1.0)).clip(0.0, 1.0)
