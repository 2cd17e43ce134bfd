"""Springs, drawn as a helix seen almost from the side."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from animc import portable_math
from animc.frame.builder import Painter, Sketch
from animc.geometry import outlines
from animc.geometry.measure import leading_part
from animc.geometry.path import Path
from animc.scenegraph.display_list import Item, Shape

_RADIUS = 20.0  # px at 720p
_TILT = 0.36  # how wide a turn looks, for its height
_FLATNESS = 0.08  # output px


class SpringPainter(Painter):
    def paint(self, sketch: Sketch) -> Iterable[Item]:
        values, place = sketch.values, sketch.place
        start, end = (np.array(place.affine.point(*values[key])) for key in ("from", "to"))
        length = portable_math.hypot(*(end - start).tolist())
        if not 1e-6 < length < 1e100:
            return ()
        px = (
            values["radius"] / place.px
            if "radius" in values
            else _RADIUS * self.entity.binding.theme.get().unit
        )
        radius = max(px, 0.0) * place.zoom
        lead = min(radius, length / 8)  # the straight piece at each end
        lean = min(_TILT * radius, length / 8)
        coils = min(max(round(values["coils"]), 1), 1000)
        progress, sin, cos = _turns(coils, min(outlines.circle_sides(radius, _FLATNESS), 128))
        along = lead + (length - 2 * lead - 2 * lean) * progress + lean * (1 - cos)
        way = (end - start) / length
        helix = start + along[:, None] * way + (radius * sin)[:, None] * (way[1], -way[0])
        path = Path.polyline(np.concatenate([[start], helix, [end]]))
        pen = sketch.pen(sketch.paint_over("stroke", path.points))
        return [Shape(leading_part(path, sketch.reveal), None, pen)] if pen else ()


@lru_cache(maxsize=32)
def _turns(coils: int, sides: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Half a turn more than `coils`, so that the wire leaves each end outwards."""
    steps = np.arange(coils * sides + sides // 2 + 1)
    return (steps / steps[-1], *portable_math.sincos(steps * (math.tau / sides)))
