"""Builds fractions and roots from typeset boxes. Lengths are in em."""

from __future__ import annotations

from animc.text.boxes import GlyphBox, arranged, rule
from animc.text.fonts import Font
from animc.text.maths.decorations import LINE
from animc.text.maths.font import constant, tall

_FRACTION_MARGIN = 0.1
_FRACTION_OVERHANG = 0.06


def fraction(above: GlyphBox, below: GlyphBox, bar: bool, display: bool) -> GlyphBox:
    axis = constant("AXIS_HEIGHT")
    # The display shifts leave room for descenders, so that neighbouring fractions share baselines.
    up, down, gap = (0.67, 0.68, 0.13) if display else (0.44, 0.38, 0.07)
    up = max(up, axis + LINE / 2 + gap + above.depth)
    down = max(down, below.height + gap + LINE / 2 - axis)
    margin, overhang = (_FRACTION_MARGIN, _FRACTION_OVERHANG) if bar else (0.0, 0.0)
    width = max(above.width, below.width) + 2 * (margin + overhang)
    line = [(rule(width - 2 * margin, LINE), margin, axis - LINE / 2)] if bar else []
    parts = [(above, (width - above.width) / 2, up), *line, (below, (width - below.width) / 2, -down)]
    return arranged(width, parts)


def root(font: Font, body: GlyphBox, degree: GlyphBox | None, display: bool) -> GlyphBox:
    thickness = constant("RADICAL_RULE_THICKNESS")
    gap = 0.14 if display else constant("RADICAL_VERTICAL_GAP")
    needed = body.height + body.depth + gap + thickness
    sign = tall(font, "√", needed)
    length = sign.height + sign.depth
    top = body.height + gap + thickness + max(length - needed, 0.0) / 2
    parts, x = [], 0.0
    if degree is not None:
        x = max(degree.width + 0.05 + constant("RADICAL_KERN_AFTER_DEGREE"), 0.0)
        right = x - constant("RADICAL_KERN_AFTER_DEGREE")
        parts.append((degree, right - degree.width - 0.02, top - 0.36 * length + degree.depth))
    roof = rule(body.width + 0.06, thickness)
    whole_sign = arranged(0.0, [(sign, 0.0, top - sign.height), (roof, sign.width, top - thickness)])
    parts += [(whole_sign.fused(), x, 0.0), (body, x + sign.width, 0.0)]
    return arranged(x + sign.width + roof.width + 0.04, parts)
