"""Draws the `code` object."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from animc import color
from animc.bind.entity import Entity
from animc.effects.reveal import written_on
from animc.evaluate.properties import is_changing
from animc.expr.state import TIME
from animc.frame.builder import BuildContext
from animc.geometry.path import Affine, Box
from animc.layout.pinned_text import MARGIN
from animc.objects.listings.decoration import marker_band, palette_over, scroll_bar, syntax_colors
from animc.objects.listings.marks import LineMarks
from animc.objects.listings.scrolling import ListingWindow, ScrollPlan
from animc.objects.listings.source import GUTTER_GAP, PADDING, PITCH, Listing
from animc.objects.listings.spec import CodeSpec
from animc.objects.programs.sides import CODE_GROWTH, shares_stage, side_room
from animc.objects.text.block import BlockBuilder, Setting, longest_in
from animc.scenegraph.nodes import CODE_LINE, GroupNode, PathNode, SceneNode, TextNode
from animc.scenegraph.paints import GradientValue, rgba
from animc.schema.text_box import TextBoxSpec
from animc.schema.theme import Palette
from animc.simulate.run import Run
from animc.text.code import CodeLine
from animc.text.layout import TextBlock
from animc.text.pieces import CodeWords

_LEAST_BEFORE_SCROLLING = 0.7  # of the default size; a listing that would have to shrink further scrolls


class CodeBuilder(BlockBuilder[CodeSpec]):
    spec_type = CodeSpec

    def __init__(self, entity: Entity[CodeSpec]) -> None:
        super().__init__(entity, [entity.values[CodeSpec.text]])
        marker = entity.values.get(CodeSpec.marker)
        self.live = self.live or bool(marker and is_changing(entity, [marker]))
        self._listing = Listing(entity)
        self._marks = LineMarks(entity, self._listing)
        self._growth = CODE_GROWTH if shares_stage(entity) and not self.spec.has(CodeSpec.font_size) else 1.0
        self._named: dict[float, set[int]] = {}

    def read(self, context: BuildContext) -> Any:
        """Its setting, and how far it is scrolled."""
        props, size = context.props, context.props[CodeSpec.font_size]
        if size <= 0:
            return None
        count = len(self._listing.lines(props[CodeSpec.text]))
        first, last = (min(max(line, 1.0), count) for line in props.get(CodeSpec.lines, (1.0, count)))
        last, setting = max(first, last), self._setting(context)
        rows = last - first + 1
        if not (self.spec.has(CodeSpec.marker) and (most := self._most_rows(context, setting)) < rows):
            return setting, ListingWindow(first, last, rows, first)
        run, row, text = context.frame.run, context.row, props[CodeSpec.text]
        plan = context.frame.memo.keep(
            (self, "scroll", row, text),
            (most, first, last),
            lambda: ScrollPlan(self._marks.of(run, row, text), most, first, last),
        )
        return setting, ListingWindow(first, last, most, plan.top(context.frame.state[TIME]))

    def _setting(self, context: BuildContext) -> Setting:
        box: Any = self.read_box(context)
        if not self.spec.has(CodeSpec.box):
            box = {TextBoxSpec.fill: color.mix(self.palette.paper, self.palette.ink, 0.05)}
        padding = (box or {}).get(TextBoxSpec.padding, PADDING * context.props[CodeSpec.font_size])
        setting, grown = self.setting(context, box), Affine(self._growth, 0, 0, self._growth)
        return setting._replace(padding=(padding, padding), affine=setting.affine.after(grown))

    def _most_rows(self, context: BuildContext, setting: Setting) -> int:
        """How many lines fit in its room, or else in its stage."""
        size, affine, (pad_x, pad_y) = context.props[CodeSpec.font_size], setting.affine, setting.padding
        if room := setting.room:
            least = 1.0 if self.spec.has(CodeSpec.font_size) else _LEAST_BEFORE_SCROLLING / self._growth
            shrunk = min(least, longest_in(room, affine) / (self._listing.width * size + 2 * pad_x))
            height = longest_in(room, affine.after(Affine(0, 1, 1, 0))) / max(shrunk, 1e-3)
        else:
            _, top, _, bottom = context.outer.viewport.area
            height = bottom - top - 2 * MARGIN * self.theme.unit
        return max(math.floor((height - 2 * pad_y) / (PITCH * size) + 1e-6), 1)

    def room(self, context: BuildContext) -> Box:
        if self.spec.pin is None:
            return super().room(context)
        return side_room(context, self.room_beside_others(context))

    def build_from(self, context: BuildContext, reading: Any) -> Iterable[SceneNode]:
        if reading is None:
            return ()
        (setting, window), props, memo = reading, context.props, context.frame.memo
        size, width, height = props[CodeSpec.font_size], self._listing.width, window.rows * PITCH
        place = self, "place", context.row
        inputs = setting, size, height, props.get(CodeSpec.dash), context.reveal, context.transform
        behind, affine = memo.keep(
            place, inputs, lambda: self.placed(context, setting, (width * size, height * size))
        )
        affine = affine.after(Affine(size, 0, 0, size, -width * size / 2, -height * size / 2))  # from em
        palette, padding = self._palette_on(setting), setting.padding[0] / size

        shown, marker = min(1.0, 5 * context.reveal), props.get(CodeSpec.marker, 0.0)
        nodes: list[SceneNode] = []
        if window.first <= marker <= window.last and (opacity := shown * window.opacity(marker)):
            inputs_of_band = window.y(marker), width, padding, affine, palette.accents[0]
            nodes.append(memo.get((self, "marker", context.row), marker_band, *inputs_of_band, opacity))
        if window.rows < window.last - window.first + 1:
            inputs_of_bar = window, width + padding / 2, affine, palette.muted, shown
            nodes.append(memo.get((self, "scroll bar", context.row), scroll_bar, *inputs_of_bar))
        style = [props.get(key) for key in _LETTER_KEYS], context.transform, context.reveal, palette
        nodes += memo.keep(
            (self, "lines", context.row),
            (window, affine, style, context.frame.measuring),
            lambda: self._lines(context, window, affine, palette),
        )
        box = affine.box(
            (-padding, -padding, width + padding, height + padding) if behind else (0, 0, width, height)
        )
        return [*behind, GroupNode(tuple(nodes), box=box)]

    def _palette_on(self, setting: Setting) -> Palette:
        fill = setting.box.get(TextBoxSpec.fill) if setting.box else None
        if fill is None or isinstance(fill, GradientValue):
            return self.palette
        return palette_over(self.palette, rgba(fill), self.spec.has(CodeSpec.box))

    def _lines(
        self, context: BuildContext, window: ListingWindow, affine: Affine, palette: Palette
    ) -> list[SceneNode]:
        listing, text = self._listing, context.props[CodeSpec.text]
        lines, every = listing.lines(text), listing.numbers(text)
        near = range(math.floor(window.top), math.ceil(window.top + window.rows))
        visible = [n for n in near if n in every and window.opacity(n)]
        front = context.reveal * sum(len(lines[n - 1].roles) + 1 for n in visible)  # in characters
        nodes: list[SceneNode] = []
        for number in sorted({*visible, *self._named_lines(context.frame.run, text, every)}):
            line, opacity = lines[number - 1], window.opacity(number)
            block = listing.block(line.words, text)
            at = partial(_at, affine, window.y(number) - block.height / 2)
            start = at(listing.gutter + line.indent * listing.column)
            if not opacity:
                nodes.append(TextNode(block, None, start, only=(), item=number, name="text", decoration=True))
                continue
            share, front = front / (len(line.roles) + 1), front - len(line.roles) - 1
            if share <= 0:
                break
            if self.spec.numbers:
                # Outlines, so that no piece of the code is found in them, and named to stay put in an edit.
                digits = listing.block(CodeWords(str(number)))
                place = at(listing.gutter - GUTTER_GAP - digits.width)
                path, name = digits.path(affine.zoom), f"number {number}"
                nodes.append(
                    PathNode(
                        path,
                        palette.muted,
                        None,
                        place,
                        name=name,
                        item=number,
                        opacity=0.8 * opacity,
                        decoration=True,
                    )
                )
            letters = replace(self._colored(context, line, block, start, palette), opacity=opacity)
            parts = written_on(letters, 1.0 if context.reveal >= 1 else share) if block.inks else [letters]
            nodes.append(GroupNode(tuple(parts), item=number, name=CODE_LINE))
        return nodes

    def _named_lines(self, run: Run, text: float, every: range) -> set[int]:
        """Those that a part may lie in. They are found, and their pieces counted, even while out of view."""
        if text not in self._named:
            story = run.plan.storyboard
            own = story.visibility.get(self.entity) if story else None
            parts = {*self.entity.parts_named, *(one.target.part for one in (own.parts if own else ()))}
            named = (n for part in parts if part for n in self._listing.lines_with(part, text))
            self._named[text] = {*every[:1], *every[-1:], *named} if parts else set()
        return self._named[text]

    def _colored(
        self, context: BuildContext, line: CodeLine, block: TextBlock, affine: Affine, palette: Palette
    ) -> TextNode:
        node = self.letters(context, context.props[CodeSpec.text], block, affine)
        if node.halo:  # its width is in px, and the block's in em
            node = replace(
                node, halo=replace(node.halo, width=node.halo.width / context.props[CodeSpec.font_size])
            )
        by_role = syntax_colors(palette)
        colors = [by_role.get(line.roles[source.start]) for source in block.sources]
        own = node.colors or colors
        return replace(node, colors=tuple(a or b for a, b in zip(own, colors, strict=True)))


_LETTER_KEYS: tuple[Any, ...] = (
    CodeSpec.text,
    CodeSpec.fill,
    CodeSpec.stroke,
    CodeSpec.stroke_width,
    CodeSpec.colors,
)


def _at(affine: Affine, y: float, x: float) -> Affine:
    return affine.after(Affine(dx=x, dy=y))
