"""Polygon union and offsetting through pyclipper, with the results of x86-64 on every processor.

Coordinates are whole numbers.

pyclipper's builds for ARM use fused multiply-add (FMA), which rounds once where others round twice. That
moves a crossing that lies midway between two grid points, and can drop the cap of a line that doubles back.
With such a build, `offsets` widens the lines, and `fma_correction` corrects the union.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import pyclipper

from animc.geometry.fma_correction import correct
from animc.geometry.offsets import PathOffsetter
from animc.geometry.rings import Contours, Point, Rings

MITRE_LIMIT = 4.0  # half widths, as in SVG
_GLYPH_MITRE_LIMIT = 2.0


@cache
def uses_fma() -> bool:
    """Whether this build uses FMA, as told by a crossing at x = 22.5, which x86-64 puts at 23."""
    bow_tie: Contours = [[(7, 27), (24, 32), (11, 39), (28, 28)]]
    return [23, 32] not in _union(bow_tie, pyclipper.PFT_NONZERO).points.tolist()


def union(contours: Contours, strictly_simple: bool = False, even_odd: bool = False) -> Rings:
    """The area filled by the non-zero or the even-odd rule. If `strictly_simple`, no ring touches itself."""
    result = _union(contours, pyclipper.PFT_EVENODD if even_odd else pyclipper.PFT_NONZERO, strictly_simple)
    if uses_fma():
        correct(result, Rings.of(contours))
    return result


def intersection(one: Rings, other: Rings) -> Rings:
    """What two results of `union` have in common."""
    return _clipped(one, other, pyclipper.CT_INTERSECTION)


def difference(one: Rings, other: Rings) -> Rings:
    """What the first of two results of `union` covers, and the second does not."""
    return _clipped(one, other, pyclipper.CT_DIFFERENCE) if len(other.ends) else one


def _clipped(one: Rings, other: Rings, operation: int) -> Rings:
    clipper = pyclipper.Pyclipper()
    try:
        clipper.AddPaths(one.contours(), pyclipper.PT_SUBJECT)
        clipper.AddPaths(other.contours(), pyclipper.PT_CLIP)
    except pyclipper.ClipperException:  # one of them has no area
        return Rings.of([])
    result = Rings.of(clipper.Execute(operation, pyclipper.PFT_NONZERO, pyclipper.PFT_NONZERO))
    if uses_fma():
        correct(result, Rings.of(one.contours() + other.contours()))
    return result


def stroked(
    lines: Sequence[tuple[Sequence[Point], bool]], radius: float, sag: float, sharp: bool, flat_ends: bool
) -> Rings:
    """The outline of a stroke along open or closed lines. `sag` is how far the chords of arcs may stray."""
    if uses_fma() and (len(lines) > 1 or len(lines[0][0]) > 2):  # One segment has no corner and no crossing.
        own = PathOffsetter(radius, MITRE_LIMIT if sharp else None, sag, flat_ends)
        for points, closed in lines:
            own.add_line(points, closed)
        return _without_loops(own.rings())
    offset = pyclipper.PyclipperOffset(MITRE_LIMIT, sag)
    corner = pyclipper.JT_MITER if sharp else pyclipper.JT_ROUND
    end = pyclipper.ET_OPENBUTT if flat_ends else pyclipper.ET_OPENROUND
    for points, closed in lines:
        offset.AddPath(points, corner, pyclipper.ET_CLOSEDLINE if closed else end)
    return Rings.of(offset.Execute(radius))


def thickened(area: Rings, distance: float) -> Rings:
    """A result of `union`, grown by a positive distance with mitred corners."""
    if uses_fma():
        own = PathOffsetter(distance, _GLYPH_MITRE_LIMIT)
        for contour in area.contours():
            own.add_polygon(contour)
        return _without_loops(own.rings())
    offset = pyclipper.PyclipperOffset(_GLYPH_MITRE_LIMIT)
    offset.AddPaths(area.contours(), pyclipper.JT_MITER, pyclipper.ET_CLOSEDPOLYGON)
    return Rings.of(offset.Execute(distance))


def _without_loops(outlines: Rings) -> Rings:
    result = _union(outlines.contours(), pyclipper.PFT_POSITIVE)
    correct(result, outlines)
    return result


def _union(contours: Contours, rule: int, strictly_simple: bool = False) -> Rings:
    clipper = pyclipper.Pyclipper()
    clipper.StrictlySimple = strictly_simple
    try:
        clipper.AddPaths(contours, pyclipper.PT_SUBJECT)
    except pyclipper.ClipperException:  # no contour has any area
        return Rings.of([])
    return Rings.of(clipper.Execute(pyclipper.CT_UNION, rule, rule))
