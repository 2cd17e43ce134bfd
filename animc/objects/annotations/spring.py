"""The `spring` object, drawn as a helix seen almost from the side."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from animc import portable_math
from animc.frame.builder import BuildContext, Builder
from animc.geometry import outlines
from animc.geometry.measure import leading_part
from animc.geometry.path import Path
from animc.objects.annotations.segment import segment_of
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.schema.common_forms import EXTENT, POINT
from animc.schema.forms import Kind, SignalForm
from animc.schema.keys import NumberKey, PairKey
from animc.schema.objects import SegmentSpec
from animc.schema.spec import Problem

SPRING_RADIUS = 20.0  # px at 720p
_TILT = 0.36  # how wide a turn looks, for its height
_FLATNESS = 0.08  # output px


class SpringSpec(SegmentSpec):
    """A coil spring. It is only drawn; the force is in the model or in `forces`."""

    has_inside = False

    to = PairKey(POINT, "Where it ends, relative to `at`.", required=True)
    coils = NumberKey(SignalForm(Kind.NUMBER, least=1, most=1000, whole=True), "The number of turns.", "10")
    radius = NumberKey(EXTENT, "Half its width; by default 20 px at 720p.")

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of("a spring", SpringSpec.stroke, SpringSpec.fill, needed=False)


class SpringBuilder(Builder[SpringSpec]):
    spec_type = SpringSpec

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        if (segment := segment_of(context)) is None:
            return ()
        props, transform, (start, end, length) = context.props, context.transform, segment
        px = (
            props[SpringSpec.radius] / transform.px
            if SpringSpec.radius in props
            else SPRING_RADIUS * self.theme.unit
        )
        radius = max(px, 0.0) * transform.zoom
        lead = min(radius, length / 8)  # the straight piece at each end
        lean = min(_TILT * radius, length / 8)
        coils = min(max(round(props[SpringSpec.coils]), 1), 1000)
        progress, sin, cos = _turns(coils, min(outlines.circle_sides(radius, _FLATNESS), 128))
        along = lead + (length - 2 * lead - 2 * lean) * progress + lean * (1 - cos)
        way = (end - start) / length
        helix = start + along[:, None] * way + (radius * sin)[:, None] * (way[1], -way[0])
        path = Path.polyline(np.concatenate([[start], helix, [end]]))
        pen = context.pen(context.paint_over(SpringSpec.stroke, path.points))
        return [PathNode(leading_part(path, context.reveal), None, pen)] if pen else ()


@lru_cache(maxsize=32)
def _turns(coils: int, sides: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Half a turn more than `coils`, so that the wire leaves each end outwards."""
    steps = np.arange(coils * sides + sides // 2 + 1)
    return (steps / steps[-1], *portable_math.sincos(steps * (math.tau / sides)))
