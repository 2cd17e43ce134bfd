"""The maths font: its constants, and symbols stretched to a size."""

from __future__ import annotations

import math
from functools import cache, lru_cache
from itertools import pairwise

import uharfbuzz as hb

from animc.text.boxes import Glyph, GlyphBox, Ink
from animc.text.fonts import MATHS, Font, bundled

_KERN_SHARE = 0.7  # the full amount lets upright subscripts touch their letter
_PART_OVERLAP = 0.05  # em, at least, between the pieces of a stretched symbol


@cache
def constant(name: str) -> float:
    """A length from the font's MATH table, in em."""
    font = bundled(MATHS)
    return font.shaper.get_math_constant(hb.OTMathConstant[name]) * font.unit


@lru_cache(maxsize=1024)
def script_form(glyph_char: str, depth: int) -> int:
    """The sturdier glyph that the font has for scripts (depth 1) and their scripts (2)."""
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(glyph_char)])
    buffer.direction, buffer.language = "ltr", "en"
    buffer.set_script_from_ot_tag("math")
    hb.shape(bundled(MATHS).shaper, buffer, {"ssty": depth})
    return buffer.glyph_infos[0].codepoint


def glyph_box(font: Font, glyph: int) -> GlyphBox:
    left, bottom, right, top = font.extents(glyph)
    return GlyphBox(font.advance(glyph), top, -bottom, ((Ink(Glyph(font, glyph)),),) if left != right else ())


def italic_correction(font: Font, glyph: int) -> float:
    return font.shaper.get_math_glyph_italics_correction(glyph) * font.unit


def accent_position(font: Font, glyph: int) -> float:
    return font.shaper.get_math_glyph_top_accent_attachment(glyph) * font.unit


def subscript_kern(font: Font, glyph: int, top: float) -> float:
    """How far a subscript that reaches up to `top` moves right. It is negative under a letter like T."""
    corner = hb.OTMathKern.BOTTOM_RIGHT
    low, high = (font.shaper.get_math_glyph_kerning(glyph, corner, round(y / font.unit)) for y in (0, top))
    return _KERN_SHARE * (low + high) / 2 * font.unit


def sizes(font: Font, char: str, direction: str) -> list[tuple[int, float]]:
    """The character's ready-made glyphs with their lengths, from the smallest."""
    glyph = font.glyph(char)
    variants = font.shaper.get_math_glyph_variants(glyph, direction)
    return [(variant.glyph, variant.advance * font.unit) for variant in variants] or [(glyph, 0.0)]


def tall(font: Font, char: str, length: float) -> GlyphBox:
    """The character at least `length` tall, if the font can make it so."""
    ready = sizes(font, char, "TTB")
    glyph = next((glyph for glyph, own in ready if own >= length), None)
    if glyph is not None or not (parts := _assembly(font, char, "TTB", length)):
        return glyph_box(font, glyph or ready[-1][0])
    inks = tuple(Ink(Glyph(font, part), 0.0, at - font.extents(part)[1]) for part, at in parts)
    height = inks[-1].y + font.extents(parts[-1][0])[3]
    return GlyphBox(max(font.advance(part) for part, _ in parts), height, 0.0, (inks,))


def wide(font: Font, char: str, length: float) -> GlyphBox:
    """The character about `length` wide, in a box that fits its ink."""
    ready = sizes(font, char, "LTR")
    parts = _assembly(font, char, "LTR", length) if length > ready[0][1] else []
    if not parts or (_span(font, parts)[1] - _span(font, parts)[0]) > length + 0.05:
        parts = [(min(ready, key=lambda size: abs(size[1] - length))[0], 0.0)]
    left, right = _span(font, parts)
    extents = [font.extents(part) for part, _ in parts]
    inks = tuple(Ink(Glyph(font, part), at - left) for part, at in parts)
    return GlyphBox(right - left, max(e[3] for e in extents), -min(e[1] for e in extents), (inks,))


def _span(font: Font, parts: list[tuple[int, float]]) -> tuple[float, float]:
    return font.extents(parts[0][0])[0], parts[-1][1] + font.extents(parts[-1][0])[2]


def _assembly(font: Font, char: str, direction: str, length: float) -> list[tuple[int, float]]:
    """The pieces that make a symbol of this length, with their offsets; none if it has no pieces."""
    recipe, _ = font.shaper.get_math_glyph_assembly(font.glyph(char), direction)
    overlap = _PART_OVERLAP / font.unit
    fixed = sum(part.full_advance for part in recipe if not part.flags)
    fixed_count = sum(not part.flags for part in recipe)
    growth = sum(part.full_advance for part in recipe if part.flags) - overlap * (len(recipe) - fixed_count)
    if growth <= 0:
        return []
    repeats = max(math.ceil((length / font.unit - fixed + overlap * (fixed_count - 1)) / growth), 0)
    parts = [part for part in recipe for _ in range(repeats if part.flags else 1)]
    # Each joint can give as much as its connectors allow, and all give the same share of that.
    give = [
        max(min(part.end_connector_length, following.start_connector_length) - round(overlap), 0)
        for part, following in pairwise(parts)
    ]
    excess = sum(part.full_advance for part in parts) - overlap * len(give) - length / font.unit
    share = min(max(excess / sum(give), 0.0), 1.0) if any(give) else 0.0
    placed, at = [], 0.0
    for part, joint in zip(parts, [*give, 0], strict=True):
        placed.append((part.glyph, at * font.unit))
        at += part.full_advance - overlap - share * joint
    return placed
