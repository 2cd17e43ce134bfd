"""Typesets a formula's syntax tree. Each part has an em of 1, and is scaled by whatever holds it."""

from __future__ import annotations

from dataclasses import replace

from animc.immutable import immutable
from animc.text.boxes import Glyph, GlyphBox, Ink, arranged, raised, side_by_side
from animc.text.fonts import MATHS, Family, bundled
from animc.text.maths import decorations, tree
from animc.text.maths.font import (
    accent_position,
    constant,
    glyph_box,
    italic_correction,
    script_form,
    sizes,
    subscript_kern,
    tall,
    wide,
)
from animc.text.maths.fractions_and_roots import fraction, root
from animc.text.maths.tree import DISPLAY, SCRIPT, SCRIPT_SCRIPT, TEXT, AtomKind, MathsNode
from animc.text.paragraph import lay_out_paragraph

_SCALES = (1.0, 1.0, 0.72, 0.58)  # of each style; scripts are a little larger than in print
_KINDS = ("ord", "op", "bin", "rel", "open", "close", "punct", "inner")
# TeX's spaces in eighteenths of an em, by the kind on the left (row) and on the right (column).
_SPACES = ("03450003", "33050003", "44004004", "55005005", "00000000", "03450003", "33033333", "33453033")
_SPACED_IN_SCRIPTS = {("ord", "op"), ("op", "ord"), ("op", "op"), ("close", "op"), ("inner", "op")}
_ARROW_PAIRS = {"⇌": "⇀↽", "⇄": "→←"}  # the font can stretch only their halves
_PAIR_OFFSETS = {"⇌": 0.08, "⇄": 0.16}  # em from the axis
_SIGN_SCALE = 0.76  # makes a live value's sign fit the width of a digit


@immutable()
class MathsStyle:
    """TeX's style: display, text, script or scriptscript, each of which may be cramped."""

    level: int = DISPLAY
    cramped: bool = False  # under a bar, where superscripts sit lower

    def script(self, cramped: bool = False) -> MathsStyle:
        return MathsStyle(SCRIPT if self.level < SCRIPT else SCRIPT_SCRIPT, self.cramped or cramped)


class Typesetter:
    def __init__(self, family: Family) -> None:
        self._family = replace(family, in_maths=True, mono=False)
        self._font = bundled(MATHS, family.bold)

    def box(self, node: MathsNode, style: MathsStyle) -> GlyphBox:
        box = self._typeset(node, style).with_source(node.source)
        return decorations.colored(box, node.color) if node.color else box

    def _typeset(self, node: MathsNode, style: MathsStyle) -> GlyphBox:
        display, cramped = style.level == DISPLAY, MathsStyle(style.level, cramped=True)
        match node:
            case tree.Symbol():
                return self._symbol(node, style)
            case tree.MathsRow():
                return self._row(node.items, style)
            case tree.MathsSpace():
                return GlyphBox(node.width)
            case tree.Delimiter():
                return self._delimiter(node.char, node.size or 0.0)
            case tree.Scripts():
                return self._scripts(node, style)
            case tree.Fraction():
                level = min(style.level + 1, SCRIPT_SCRIPT)
                above = self._within(node.numerator, MathsStyle(level, style.cramped), style)
                below = self._within(node.denominator, MathsStyle(level, cramped=True), style)
                return fraction(above, below, node.bar, display)
            case tree.Root():
                degree = self._within(node.degree, MathsStyle(SCRIPT_SCRIPT), style) if node.degree else None
                return root(self._font, self.box(node.body, cramped), degree, display)
            case tree.Accent():
                return self._accent(node, cramped)
            case tree.Marked():
                body = self.box(node.body, cramped if node.mark == "overline" else style)
                return decorations.marked(body, node.mark)
            case tree.CancelledTo():
                value = self._within(node.value, style.script(), style)
                return decorations.cancelled_to(self.box(node.body, style), value)
            case tree.Shifted():
                return raised(self.box(node.body, style).scaled(node.scale), node.rise)
            case tree.LongArrow():
                return self._long_arrow(node, style)
            case tree.MathsTable():
                inner = MathsStyle(max(node.level, style.level))
                cells = [[self.box(cell, inner) for cell in row] for row in node.rows]
                scale = _SCALES[inner.level] / _SCALES[style.level]
                tags = [self.box(tag, inner) for tag in node.tags]
                return decorations.on_axis(decorations.grid(cells, node, tags).scaled(scale))
            case tree.LiveValue():
                return self._value(node)
            case tree.MathsText():
                return self._text(node, style)
        return GlyphBox()  # a change of style with nothing after it

    def _within(self, node: MathsNode, own: MathsStyle, outer: MathsStyle) -> GlyphBox:
        box, scale = self.box(node, own), _SCALES[own.level] / _SCALES[outer.level]
        return box if scale == 1 else box.scaled(scale)

    def _glyph(self, node: MathsNode, style: MathsStyle) -> int:
        """The node's glyph in the maths font, or 0 if it is anything else."""
        if not isinstance(node, tree.Symbol) or not self._font.covers(node.char):
            return 0
        if node.kind == "op" and style.level == DISPLAY:
            return sizes(self._font, node.char, "TTB")[:2][-1][0]
        return (
            script_form(node.char, style.level - TEXT) if style.level > TEXT else self._font.glyph(node.char)
        )

    def _symbol(self, node: tree.Symbol, style: MathsStyle) -> GlyphBox:
        glyph = self._glyph(node, style)
        if not glyph:
            return self._text(tree.MathsText((node.char,)), style)
        box = glyph_box(self._font, glyph)
        if node.kind == "op":
            return decorations.on_axis(box)
        return box._replace(width=box.width + italic_correction(self._font, glyph) + self._font.spread)

    def _row(self, items: tuple[MathsNode, ...], outer: MathsStyle) -> GlyphBox:
        kinds = _spacing_kinds(items)
        boxes: list[GlyphBox] = []
        fitted: dict[int, tree.Delimiter] = {}
        style, previous = outer, None
        for item, kind in zip(items, kinds, strict=True):
            if isinstance(item, tree.StyleChange):
                style = MathsStyle(item.level, style.cramped)
            if previous and kind and (style.level < SCRIPT or (previous, kind) in _SPACED_IN_SCRIPTS):
                boxes.append(GlyphBox(int(_SPACES[_KINDS.index(previous)][_KINDS.index(kind)]) / 18))
            previous = kind or previous
            if isinstance(item, tree.Delimiter) and item.size is None:
                fitted[len(boxes)] = item
                boxes.append(GlyphBox())
            else:
                boxes.append(self._within(item, style, outer))
        if fitted:
            axis = constant("AXIS_HEIGHT")
            length = 2 * max(max(box.height - axis, box.depth + axis) for box in boxes)
            length = max(0.92 * length, length - 0.3)
            for i, delimiter in fitted.items():
                boxes[i] = self._delimiter(delimiter.char, length).with_source(delimiter.source)
        return side_by_side(boxes)

    def _delimiter(self, char: str, length: float) -> GlyphBox:
        return decorations.on_axis(tall(self._font, char, length)) if char else GlyphBox(0.1)

    def _scripts(self, node: tree.Scripts, style: MathsStyle) -> GlyphBox:
        base = self.box(node.base, style)
        below = self._within(node.below, style.script(cramped=True), style) if node.below else None
        above = self._within(node.above, style.script(), style) if node.above else None
        # Scripts belong to the letter under an accent, so that they sit as they would without it.
        nucleus = node.base
        while isinstance(nucleus, tree.Accent) and not nucleus.wide:
            nucleus = nucleus.body
        glyph = self._glyph(nucleus, style)
        slant = italic_correction(self._font, glyph) if glyph else 0.0
        if node.base.limits or (node.base.limits is None and style.level == DISPLAY):
            return decorations.with_limits(base, below, above, slant)

        up = constant("SUPERSCRIPT_SHIFT_UP") - 0.07 * style.cramped
        down = constant("SUBSCRIPT_SHIFT_DOWN")
        if isinstance(nucleus, tree.MathsText | tree.LiveValue) or (glyph and nucleus.kind != "op"):
            base_top, base_bottom = 0.0, 0.0
        else:
            base_top, base_bottom = base.height, base.depth
        if above is not None:
            lowest = above.depth + constant("SUPERSCRIPT_BOTTOM_MIN")
            up = max(up, lowest, base_top - constant("SUPERSCRIPT_BASELINE_DROP_MAX") - 0.08)
        if below is not None:
            down = max(down, below.height - constant("SUBSCRIPT_TOP_MAX"), base_bottom + 0.05)
        if above is not None and below is not None:
            lack = max(constant("SUB_SUPERSCRIPT_GAP_MIN") - (up - above.depth) + (below.height - down), 0.0)
            lift = min(max(0.42 - (up - above.depth), 0.0), lack)
            up, down = up + lift, down + lack - lift

        parts = [(base, 0.0, 0.0)]
        if below is not None:
            kern = subscript_kern(self._font, glyph, below.height - down) if glyph else 0.0
            parts.append((below, base.width - slant + kern, -down))
        if above is not None:
            clearance = 0.06 if nucleus is not node.base else 0.0
            parts.append((above, base.width + clearance, up))
        return arranged(max(x + box.width for box, x, _ in parts) + constant("SPACE_AFTER_SCRIPT"), parts)

    def _accent(self, node: tree.Accent, style: MathsStyle) -> GlyphBox:
        body = self.box(node.body, style)
        mark = wide(self._font, node.char, body.width if node.wide else 0.0)
        letter = node.body
        while isinstance(letter, tree.Accent | tree.Scripts) and not node.wide:
            letter = letter.body if isinstance(letter, tree.Accent) else letter.base
        glyph = self._glyph(letter, style)
        middle = accent_position(self._font, glyph) if glyph else body.width / 2
        if node.below:
            y = -body.depth - 0.12 - mark.height
        else:
            y = max(body.height, constant("ACCENT_BASE_HEIGHT")) + (0.1 if node.limits else 0.07) + mark.depth
        return arranged(body.width, [(body, 0.0, 0.0), (mark, middle - mark.width / 2, y)])

    def _long_arrow(self, node: tree.LongArrow, style: MathsStyle) -> GlyphBox:
        below = self._within(node.below, style.script(cramped=True), style) if node.below else None
        above = self._within(node.above, style.script(), style)
        length = max(above.width, below.width if below else 0.0, 0.4) + 0.7
        halves = [wide(self._font, char, length) for char in _ARROW_PAIRS.get(node.char, node.char)]
        arrow, apart = halves[0], 0.0
        if len(halves) > 1:
            apart = _PAIR_OFFSETS[node.char]
            arrow = arranged(arrow.width, [(arrow, 0.0, apart), (halves[1], 0.0, -apart)]).fused()
        # The notes keep their distance from the shaft, not from the head.
        notes = decorations.with_limits(GlyphBox(arrow.width, 0.3 + apart, apart - 0.2), below, above)
        return arranged(notes.width, [(arrow, (notes.width - arrow.width) / 2, 0.0), (notes, 0.0, 0.0)])

    def _text(self, node: tree.MathsText, style: MathsStyle) -> GlyphBox:
        bold = node.bold or self._family.bold
        family = replace(
            self._family, bold=bold, slanted=node.slanted, mono=node.mono, in_maths=not node.sans
        )
        pieces = [part if isinstance(part, str) else self.box(part, style) for part in node.parts]
        line, parts = lay_out_paragraph(pieces, family).lines[0], []
        for unit, x in zip(line.units, line.places, strict=True):
            own = node.sources[slice(*unit.source)]
            parts.append((unit.box.with_source((own[0][0], own[-1][1]) if own else None), x, 0.0))
        return arranged(line.width, parts)

    def _value(self, node: tree.LiveValue) -> GlyphBox:
        """Digits, signs and padding all have one width, so that a padded value stands still."""
        font, boxes = self._font, []
        sources = tree.each_character(node.start, node.start + len(node.text))
        cell = font.digit_width + font.spread
        zero = glyph_box(font, font.glyph("0"))._replace(width=cell)
        if any(char.isalpha() and char not in "eE" for char in node.text) and not any(
            map(str.isdigit, node.text)
        ):
            return self._text(tree.MathsText((node.text,), sources=sources), MathsStyle())
        for char, source in zip(node.text, sources, strict=True):
            if "0" <= char <= "9":
                box = zero._replace(clusters=((Ink(Glyph(font, font.glyph(char))),),))
            elif char in "+-−":
                sign = glyph_box(font, font.glyph(char.replace("-", "−"))).scaled(_SIGN_SCALE)
                sign = raised(sign, constant("AXIS_HEIGHT") * (1 - _SIGN_SCALE))
                box = arranged(cell, [(sign, (cell - sign.width) / 2, 0.0)])
            else:
                box = (
                    GlyphBox(cell) if char in " \u2007" else self._text(tree.MathsText((char,)), MathsStyle())
                )
            boxes.append(box.with_source(source))
        return side_by_side(boxes)


def _spacing_kinds(items: tuple[MathsNode, ...]) -> list[AtomKind | None]:
    """Each item's kind, or None for spaces. An operation that lacks an operand is a mere sign."""
    kinds = [None if isinstance(item, tree.MathsSpace | tree.StyleChange) else item.kind for item in items]
    atoms = [i for i, kind in enumerate(kinds) if kind]
    for place, i in enumerate(atoms):
        before = kinds[atoms[place - 1]] if place else "open"
        after = kinds[atoms[place + 1]] if place + 1 < len(atoms) else "close"
        if kinds[i] == "bin" and (
            before not in ("ord", "close", "inner") or after in ("rel", "close", "punct")
        ):
            kinds[i] = "ord"
    return kinds
