"""Fits a view with `z` to its part of the screen."""

from __future__ import annotations

import math
from typing import Any

from animc.scenegraph.projection import Projection
from animc.scenegraph.viewport import Viewport, size_of


def space_viewport(area: Any, written: dict[str, Any]) -> Viewport:
    ranges = tuple(written.get(name, (-5.0, 5.0)) for name in "xyz")
    radius = math.sqrt(math.fsum((high - low) ** 2 for low, high in ranges)) / 2
    azimuth, elevation, perspective = written["angles"]
    projection = Projection(ranges, (1.0, 1.0, 1.0), azimuth, elevation, perspective / (5 * radius))
    x, y = (radius * side / min(size_of(area)) for side in size_of(area))
    return Viewport(area, area, (-x, x), (y, -y), projection=projection)
