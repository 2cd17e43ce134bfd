"""The `rope` object: straight and wrapped round its pulleys while taut, and a catenary while slack."""

from __future__ import annotations

import math

import numpy as np

from animc import portable_math
from animc.frame.builder import BuildContext
from animc.geometry import outlines
from animc.geometry.collision import ropes
from animc.objects.mechanics.link import LinkBuilder
from animc.scenegraph.transform import tolerance
from animc.schema.keys import Pair
from animc.schema.mechanics.apparatus import COURSE, FIRST_END, SECOND_END, RopeSpec

_TAUT = 1e-7  # of its length; so little slack is rounding
_SHARES = np.arange(49) / 48
_BOW = 1.5  # the sideways pull on a slack stretch that is upright, for the pull downwards


class RopeBuilder(LinkBuilder[RopeSpec]):
    spec_type = RopeSpec

    def course(self, context: BuildContext) -> np.ndarray:
        props = context.props
        circles = [(*props[FIRST_END], 0.0), *props.get(COURSE, ()), (*props[SECOND_END], 0.0)]
        stretches, fine = ropes.stretches(circles), tolerance(context.transform.affine)
        slack = max(props[RopeSpec.length] * (1 - _TAUT) - ropes.length_of(circles), 0.0)
        free, down = math.fsum(stretch[0] for stretch in stretches), context.transform.directions[1]
        pieces = []
        for place, (length, dx, dy) in enumerate(stretches):
            (x, y, radius), (to_x, to_y, to_radius) = circles[place : place + 2]
            if place:
                _, from_x, from_y = stretches[place - 1]
                angle = portable_math.atan2(-from_x, from_y)
                sweep = math.copysign(1.0, radius) * ropes.wrap(radius, (from_x, from_y), (dx, dy))
                pieces.append(
                    outlines.arc(radius, radius, angle, angle + sweep, fine)[1:-1] + np.array([x, y])
                )
            start, end = (x + radius * dy, y - radius * dx), (to_x + to_radius * dy, to_y - to_radius * dx)
            if slack:
                whole = length + slack * (length / free if free else 1 / len(stretches))
                outwards = math.copysign(1.0, (radius or to_radius or 1.0) * dy)
                pieces.append(
                    catenary(start, end, whole, _pull(dy * length / (whole or 1.0), dy, outwards, down))
                )
            else:
                pieces.append(np.array([start, end]))
        return np.concatenate(pieces)


def _pull(reach: float, steepness: float, outwards: float, down: float) -> Pair:
    """The way in which a stretch sags. An upright one would double back on itself unseen, so it bows out."""
    sideways = outwards * _BOW * reach * reach * portable_math.power(steepness * steepness, 16.0)
    size = portable_math.hypot(sideways, 1.0)
    return sideways / size, down / size


def catenary(start: Pair, end: Pair, length: float, down: Pair) -> np.ndarray:
    """The points of a chain of this length that hangs between two others, towards a unit vector."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    across, drop = dx * down[1] - dy * down[0], dx * down[0] + dy * down[1]
    level = math.sqrt(max(length * length - drop * drop, 0.0))  # its length if its ends were level
    ratio = level / max(abs(across), 1e-3 * level, 1e-300)
    if not ratio > 1 + 1e-12:
        return np.array([start, end])
    # The curve is cosh(u), over a range of 2·half, where sinh(half)/half is the ratio. Newton, from above.
    half = min(math.sqrt(6 * (ratio - 1)), 2 * portable_math.ln(2 * ratio) + 1)
    for _ in range(24 if half > 1e-2 else 0):
        step = (portable_math.sinh(half) - ratio * half) / (portable_math.cosh(half) - ratio)
        half -= step
        if step < 1e-9 * half:
            break
    middle = portable_math.ln((length - drop) / (length + drop)) / 2
    heights = portable_math.cosh(middle + half * (2 * _SHARES - 1))
    sag = (heights[0] - heights) * (level / ratio / (2 * half))
    sag += (drop - sag[-1]) * _SHARES  # what rounding has left
    return start + (across * _SHARES)[:, None] * (down[1], -down[0]) + sag[:, None] * down
