"""The `code` object."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple, Self

from animc import color
from animc.bind.entity import Entity
from animc.bind.text_choices import TextRows, TextRowsSpec, choices_of, literal_text
from animc.color import Rgba
from animc.diagnostics import InputError, did_you_mean
from animc.effects.reveal import written_on
from animc.evaluate.properties import is_changing, of_rows
from animc.evaluate.text_templates import TextFiller
from animc.evaluate.value_ranges import video_states
from animc.expr.program import Program
from animc.expr.state import TIME
from animc.expr.values import Text
from animc.frame.builder import BuildContext
from animc.geometry.outlines import rounded_rect
from animc.geometry.path import Affine, Box, Path
from animc.layout.pinned_text import MARGIN
from animc.objects.text.block import PLACING_KEYS, BlockBuilder, BlockSpec, Setting, longest_in
from animc.objects.text.scrolling import SCROLL_SECONDS, ScrollPlan
from animc.scenegraph.nodes import GroupNode, PathNode, SceneNode, TextNode
from animc.scenegraph.paints import GradientValue, rgba
from animc.scenegraph.transform import tolerance
from animc.scenegraph.viewport import Size
from animc.schema.behaviour import EntitySpec, HiddenMotion, TextExtent
from animc.schema.forms import CodeFile, CodeText, Flag, Kind, Plain, SignalForm, SourceFile, Word
from animc.schema.keys import AnyKey, Key, NumberKey, PairKey, TextKey, Values
from animc.schema.spec import Problem
from animc.schema.stages import ContainerKeys
from animc.schema.text_box import TextBoxSpec
from animc.schema.theme import Palette, legible_on, on_paper
from animc.simulate.run import Run
from animc.text.code import CodeLine, Role, code_lines, language_names, language_of_file
from animc.text.layout import TextBlock
from animc.text.pieces import CodeWords

# In em:
_PITCH = 1.35  # from line to line
_PADDING = 0.6
_GUTTER_GAP = 0.9
_BAR = 0.18  # the width of the marker's edge, and of the scroll bar

_LEAST_BEFORE_SCROLLING = 0.7  # of the default size; a listing that would have to shrink further scrolls
_LEGIBLE = 12.0  # px at 720p
_MOST_SURVEYED = 20_000  # instants at which the marker is read, to plan the scrolling
_MARKER_TINT = 0.16
_ACCENTS: dict[Role, int] = {"keyword": 0, "number": 1, "string": 2, "builtin": 3, "definition": 5}


class CodeSpec(BlockSpec, TextRowsSpec):
    """Source code as it is typed, with syntax colours and line numbers."""

    noun = "a listing"
    has_items = True
    unmeasured = ("marker",)

    file = Key[SourceFile | None](CodeFile(), "A UTF-8 file, relative to the scene.")
    text = TextKey(CodeText(), "In place of `file`: the code itself. Braces and dollars are shown as typed.")
    language = Key[Word | None](
        Plain(), "Such as `java`, or `text` for no colours. By default from the file's name, or else Python."
    )
    lines = PairKey(SignalForm(Kind.RANGE), "The first and the last line to show, from 1.")
    marker = NumberKey(
        SignalForm(Kind.NUMBER), "The number of the line that is marked and kept in view; 0 for none."
    )
    numbers = Key[bool](Flag(), "Whether the lines are numbered.", True)

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of(self.noun, CodeSpec.file, CodeSpec.text)
        if self.language and (name := self.language.text.strip().lower()) not in language_names():
            usual = 'write python, java, c, cpp, javascript, html, sql and so on, or "text" for no colours'
            hint = did_you_mean(name, language_names()) or usual
            yield Problem(CodeSpec.language, f'unknown language "{self.language.text}"', hint)

    def settled_in(self, parent: EntitySpec) -> Self:
        """With no place, it is pinned to the left, or alone to the middle."""
        spec = self.replacing(text=self.file.text) if self.file else self
        if parent.is_stage and not any(map(self.has, PLACING_KEYS)):
            listings = [one for one in parent.get(ContainerKeys.objects) if isinstance(one, CodeSpec)]
            others = [one for one in parent.get(ContainerKeys.objects) if one not in listings]
            is_alone = not parent.has_axes and all(one.pin in ("top", "bottom") for one in others)
            return spec.replacing(area="center" if is_alone else "left")
        return spec

    @cached_property
    def lexed_as(self) -> str | None:
        if self.language:
            return language_names().get(self.language.text.strip().lower())
        return language_of_file(self.file.name, self.file.text.text) if self.file else "Python"

    def hidden_motion(self, entity: Entity) -> HiddenMotion:
        marker = entity.values.get(CodeSpec.marker)
        return HiddenMotion(glide=SCROLL_SECONDS if marker and marker.varies else 0.0)

    def text_extent(self, values: Values) -> TextExtent:
        return TextExtent(values[CodeSpec.text], values[CodeSpec.font_size], None, self.anchor)

    def bound_rows(self, entity: Entity) -> TextRows:
        if CodeSpec.text not in entity.values:
            raise InputError([])  # which has been reported
        listing = Listing(entity)
        if written := listing.fixed_lines:
            where, hint = self.where(CodeSpec.lines), "write the first and the last, as in [5, 20]"
            if any(line < 1 or line % 1 for line in written) or written[0] > written[1]:
                raise InputError(f"there are no lines from {written[0]:g} to {written[1]:g}", where, hint)
            if written[0] > listing.most_lines:
                raise InputError(f"the code ends at line {listing.most_lines}", where, hint)
        marker = entity.values[CodeSpec.marker].constant if CodeSpec.marker in entity.values else None
        first, last = listing.widest_stretch
        if marker and not first <= marker <= last:
            message = f"line {marker:g} cannot be marked, as the listing shows lines {first} to {last}"
            entity.binding.report.warn(message, self.where(CodeSpec.marker), "write 0 for no marker")
        self._warn_if_illegible(entity, listing)
        return (), (entity.values[CodeSpec.text],)

    def _warn_if_illegible(self, entity: Entity, listing: Listing) -> None:
        width, height = (side.constant for side in entity.space.size)
        if not (self.pin and width and height):
            return
        unit, (first, last) = entity.binding.theme.get().unit, listing.widest_stretch
        width = width / 2 - MARGIN * unit if _shares_stage(entity) else width - 2 * MARGIN * unit
        where, least = self.where(CodeSpec.file if self.file else CodeSpec.text), _LEGIBLE * unit
        if (listing.width + 2 * _PADDING) * least > width:
            hint = 'break the longest lines, leave them out with "lines", or give it a wider "area"'
            entity.binding.report.warn("this code is too wide to be read, if it is to fit", where, hint)
        elif (last - first + 1) * _PITCH * least > height and not any(map(self.has, _SCROLLING)):
            hint = 'show a stretch with "lines: [1, 20]", or let it scroll to a "marker"'
            message = f"{last - first + 1:,} lines of code are too small to read, if they are to fit"
            entity.binding.report.warn(message, where, hint)

    def items(self, entity: Entity, text: Text | None) -> Iterable[int]:
        """The numbers of the lines that are not blank."""
        listing = Listing(entity)
        lines = listing.lines(choices_of(entity.binding, text or entity.values[CodeSpec.text])[0])
        first, last = listing.widest_stretch
        return [n for n in range(first, min(last, len(lines)) + 1) if lines[n - 1].words.text]

    def estimated_size(self, entity: Entity, font_size: float, longest: float | None) -> Size:
        listing = Listing(entity)
        first, last = listing.widest_stretch
        height = ((last - first + 1) * _PITCH + 2 * _PADDING) * font_size
        if self.has(CodeSpec.marker):
            height = min(height, entity.space.size[1].constant or math.inf)
        return (listing.width + 2 * _PADDING) * font_size, height


_SCROLLING: tuple[AnyKey, ...] = CodeSpec.marker, CodeSpec.lines


def _shares_stage(entity: Entity) -> bool:
    """Whether it stands at a side, and leaves the other half to what it is about."""
    return entity.spec.pin in ("left", "right") and len(entity.space.stage.children) > 1


class Listing:
    """The lines of every text that one object may show. Lengths are in em."""

    def __init__(self, entity: Entity) -> None:
        assert isinstance(entity.spec, CodeSpec)
        self._spec, self._binding = entity.spec, entity.binding
        self._texts = choices_of(entity.binding, entity.values[CodeSpec.text])
        written = [node.constant for node in entity.values.get(CodeSpec.lines) or ()]
        self.fixed_lines: Any = None if None in written else written
        self._filler = TextFiller(entity.binding)
        self._blocks: dict[CodeWords, TextBlock] = {}

    def lines(self, text: float) -> tuple[CodeLine, ...]:
        return code_lines(literal_text(self._binding.templates[int(text)]), self._spec.lexed_as)

    def block(self, words: CodeWords, text: float = 0) -> TextBlock:
        if words not in self._blocks:
            style = {"size": 1.0, "mono": True, "bold": self._spec.bold, "font": self._spec.font}
            self._blocks[words] = self._filler.lay_out(text, (words,), **style)
        return self._blocks[words]

    @cached_property
    def column(self) -> float:
        return self.block(CodeWords("0")).width

    @cached_property
    def most_lines(self) -> int:
        return max(len(self.lines(text)) for text in self._texts)

    @cached_property
    def widest_stretch(self) -> tuple[int, int]:
        """The first and the last line that may ever show."""
        first, last = self.fixed_lines or (1, self.most_lines)
        return max(int(first), 1), min(int(last), self.most_lines)

    @cached_property
    def gutter(self) -> float:
        return (len(str(self.widest_stretch[1])) * self.column + _GUTTER_GAP) * self._spec.numbers

    @cached_property
    def width(self) -> float:
        """It is the same throughout, so that an edit does not resize the lines that stay."""
        first, last = self.widest_stretch
        lines = ((line, text) for text in self._texts for line in self.lines(text)[first - 1 : last])
        return self.gutter + max([self.column, *(self._width_of(*one) for one in lines)])

    def _width_of(self, line: CodeLine, text: float) -> float:
        if line.words.text.isascii() and not self._spec.font:
            return (line.indent + len(line.words.text)) * self.column
        return line.indent * self.column + self.block(line.words, text).width


class _Window(NamedTuple):
    """The lines that show: `rows` of them, from `top`. While they move, these are fractions."""

    first: float
    last: float
    rows: float
    top: float

    def opacity(self, line: float) -> float:
        """A line fades as it leaves, and is gone before it is half out."""
        outside = max(self.top - line, line - (self.top + self.rows - 1), 0.0)
        return max(1 - outside / 0.45, 0.0)

    def y(self, line: float) -> float:
        """The middle of a line, in em from the top."""
        return (line - self.top + 0.5) * _PITCH


class CodeBuilder(BlockBuilder[CodeSpec]):
    spec_type = CodeSpec

    def __init__(self, entity: Entity[CodeSpec]) -> None:
        super().__init__(entity, [entity.values[CodeSpec.text]])
        marker = entity.values.get(CodeSpec.marker)
        self.live = self.live or bool(marker and is_changing(entity, [marker]))
        self._listing = Listing(entity)
        self._marks: dict[int, list[tuple[float, float]]] = {}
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
            return setting, _Window(first, last, rows, first)
        marks, memo = self._marks_of(context.frame.run, context.row), context.frame.memo
        plan = memo.keep(
            (self, "scroll", context.row), (most, first, last), lambda: ScrollPlan(marks, most, first, last)
        )
        return setting, _Window(first, last, most, plan.top(context.frame.state[TIME]))

    def _setting(self, context: BuildContext) -> Setting:
        box: Any = self.read_box(context)
        if not self.spec.has(CodeSpec.box):
            box = {TextBoxSpec.fill: color.mix(self.palette.paper, self.palette.ink, 0.05)}
        padding = (box or {}).get(TextBoxSpec.padding, _PADDING * context.props[CodeSpec.font_size])
        return self.setting(context, box)._replace(padding=(padding, padding))

    def _most_rows(self, context: BuildContext, setting: Setting) -> int:
        """How many lines fit in its room, or else in its stage."""
        size, affine, (pad_x, pad_y) = context.props[CodeSpec.font_size], setting.affine, setting.padding
        if room := setting.room:
            least = 1.0 if self.spec.has(CodeSpec.font_size) else _LEAST_BEFORE_SCROLLING
            shrunk = min(least, longest_in(room, affine) / (self._listing.width * size + 2 * pad_x))
            height = longest_in(room, affine.after(Affine(0, 1, 1, 0))) / max(shrunk, 1e-3)
        else:
            _, top, _, bottom = context.outer.viewport.area
            height = bottom - top - 2 * MARGIN * self.theme.unit
        return max(math.floor((height - 2 * pad_y) / (_PITCH * size) + 1e-6), 1)

    def _marks_of(self, run: Run, row: int) -> list[tuple[float, float]]:
        """When the marker moves, and to which line."""
        if row not in self._marks:
            marker, copies = self.entity.values[CodeSpec.marker], self.entity.copies
            program, marks = Program([marker.graph.lift(marker, copies)]), list[tuple[float, float]]()
            # A scroll must stay within the glide that `hidden_motion` gives, however long the video is.
            most = max(_MOST_SURVEYED, math.ceil(2 * run.plan.settings.duration / SCROLL_SECONDS) + 1)
            for state in video_states(run, float(run.plan.settings.fps), most):
                line = of_rows(program(state)[0], row) if not copies or row < copies.size(state) else 0.0
                if not marks or (line != marks[-1][1] and state[TIME] > marks[-1][0]):
                    marks.append((state[TIME], line))
            self._marks[row] = marks
        return self._marks[row]

    def room(self, context: BuildContext) -> Box:
        if self.spec.pin is None:
            return super().room(context)
        left, top, right, bottom = self.room_beside_others(context)
        stage = context.outer.on_screen(context.outer.viewport.area)
        middle = (stage[0] + stage[2]) / 2
        if _shares_stage(self.entity):
            left, right = (
                (left, min(right, middle)) if self.spec.pin == "left" else (max(left, middle), right)
            )
        return left, top, right, bottom

    def build_from(self, context: BuildContext, reading: Any) -> Iterable[SceneNode]:
        if reading is None:
            return ()
        (setting, window), props, memo = reading, context.props, context.frame.memo
        size, width, height = props[CodeSpec.font_size], self._listing.width, window.rows * _PITCH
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
            inputs_of_band = (
                window.y(marker),
                width,
                padding,
                affine,
                palette.accents[0],
            )
            nodes.append(memo.get((self, "marker", context.row), _band, *inputs_of_band, opacity))
        if window.rows < window.last - window.first + 1:
            inputs_of_bar = window, width + padding / 2, affine, palette.muted, shown
            nodes.append(memo.get((self, "scroll bar", context.row), _scroll_bar, *inputs_of_bar))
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
        return _palette_over(self.palette, rgba(fill), self.spec.has(CodeSpec.box))

    def _lines(
        self, context: BuildContext, window: _Window, affine: Affine, palette: Palette
    ) -> list[SceneNode]:
        listing, text = self._listing, context.props[CodeSpec.text]
        lines, (first, last) = listing.lines(text), listing.widest_stretch
        every = range(first, min(last, len(lines)) + 1)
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
                place = at(listing.gutter - _GUTTER_GAP - digits.width)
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
            nodes.append(GroupNode(tuple(parts), item=number, name="line"))
        return nodes

    def _named_lines(self, run: Run, text: float, every: range) -> set[int]:
        """Those that a part may lie in. They are found, and their pieces counted, even while out of view."""
        if text not in self._named:
            story, lines = run.plan.storyboard, self._listing.lines(text)
            own = story.visibility.get(self.entity) if story else None
            parts = {*self.entity.parts_named, *(one.target.part for one in (own.parts if own else ()))}
            items = {part.item for part in parts if part}
            pieces = {"".join(part.piece.split()) for part in parts if part and part.piece}

            def is_named(number: int) -> bool:
                words = lines[number - 1].words.text.replace(" ", "")
                return number in items or any(one in words or not (one + words).isascii() for one in pieces)

            self._named[text] = {*every[:1], *every[-1:], *filter(is_named, every)} if parts else set()
        return self._named[text]

    def _colored(
        self, context: BuildContext, line: CodeLine, block: TextBlock, affine: Affine, palette: Palette
    ) -> TextNode:
        node = self.letters(context, context.props[CodeSpec.text], block, affine)
        if node.halo:  # its width is in px, and the block's in em
            node = replace(
                node, halo=replace(node.halo, width=node.halo.width / context.props[CodeSpec.font_size])
            )
        by_role = _syntax_colors(palette)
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


@lru_cache(maxsize=16)
def _palette_over(palette: Palette, cover: Rgba, is_own: bool) -> Palette:
    paper = color.mix(palette.paper, (*cover[:3], 1.0), cover[3])
    return on_paper(palette, paper) if is_own else palette._replace(paper=paper)


@lru_cache(maxsize=16)
def _syntax_colors(palette: Palette) -> dict[Role, Rgba]:
    accents = {role: palette.accents[place % len(palette.accents)] for role, place in _ACCENTS.items()}
    return {role: legible_on(palette.paper, own) for role, own in accents.items()} | {
        "comment": palette.muted
    }


def _band(y: float, width: float, padding: float, affine: Affine, ink: Rgba, opacity: float) -> SceneNode:
    top, bottom = y - _PITCH / 2, y + _PITCH / 2
    band = PathNode(
        Path.boxes((-padding, top, width + padding, bottom)), (*ink[:3], _MARKER_TINT), None, affine
    )
    edge = PathNode(Path.boxes((-padding, top, _BAR - padding, bottom)), ink, None, affine)
    return GroupNode((band, edge), name="marker", opacity=opacity, decoration=True)


def _scroll_bar(window: _Window, x: float, affine: Affine, ink: Rgba, opacity: float) -> SceneNode:
    height, count = window.rows * _PITCH, window.last - window.first + 1
    length = min(max(height * window.rows / count, _PITCH), height)
    y = length / 2 + (height - length) * (window.top - window.first) / (count - window.rows)
    path = rounded_rect(_BAR, length, _BAR / 2, _BAR / 2, tolerance(affine))
    return PathNode(
        path, ink, None, _at(affine, y, x), name="scroll bar", opacity=0.45 * opacity, decoration=True
    )
