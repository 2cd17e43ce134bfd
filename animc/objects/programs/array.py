"""The `array` object."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from animc import color
from animc.bind.entity import Entity
from animc.bind.programs.items import BoundItems, ItemKeys
from animc.bind.text_choices import TextRows, choices_of, fields_of
from animc.color import Rgba
from animc.diagnostics import InputError
from animc.effects.morph.blending import ramp
from animc.evaluate.field_sampler import FieldSampler
from animc.evaluate.text_colors import cluster_colors
from animc.evaluate.value_ranges import sampled_states
from animc.expr.program import not_finite
from animc.expr.values import Text
from animc.frame.builder import BuildContext
from animc.geometry.outlines import rounded_rect
from animc.geometry.path import Affine, Path
from animc.objects.programs.array_contents import ArrayContents
from animc.objects.programs.array_motion import ArrayMotion, ArrayTile, PointerPlace
from animc.objects.programs.stacked import Lettering, StackedBuilder, StackedSpec
from animc.scenegraph.display_list import Pen
from animc.scenegraph.nodes import GroupNode, PathNode, SceneNode, TextNode
from animc.scenegraph.paints import rgba
from animc.scenegraph.transform import tolerance
from animc.scenegraph.viewport import Size
from animc.schema.behaviour import HiddenMotion
from animc.schema.forms import Choice, Flag, Kind, SignalForm
from animc.schema.keys import AnyKey, ColorKey, Key, NumberKey
from animc.schema.spec import Problem
from animc.simulate.run import Run

# In em:
_BOX = 1.7  # its height, and its least width
_GAP = 0.14
_CORNER = 0.2
_BARS = 7.0  # their height
_WIDEST_BARS = 36.0  # all together; more bars are narrower, and lose their labels
_SWERVE = 0.53 * _BOX
_RAISED = _BOX + 0.25
_INDEX, _INDEX_ROW = 0.6, 0.95  # the size of its digits, and the height that they take
_TIP = 0.42  # of a pointer
_NAME, _NAME_ROW = 0.75, 0.95
_BAR_LABEL = 0.7

_TINT = 0.14
_AWAITED = 0.2  # the opacity of a list that is not yet set
_SURVEYED = 64  # instants at which values that only the run knows are read
_MEASURED = 16  # of the longest labels


class ArraySpec(StackedSpec, ItemKeys):
    """A list as a row of boxes or bars, with pointers. Values glide when they change places."""

    noun = "an array"
    usual_paint = None  # type: ignore[assignment]
    stroke_weight = 2 / 3
    unmeasured = ("glide",)
    has_items = True

    style = Key[str](Choice("boxes", "bars"), "Bars are as high as their numbers.", "boxes")
    fill = ColorKey(
        SignalForm(Kind.COLOR, sampled=True),
        "The colour of each item, which may read `index` and `value`; `none` leaves it plain.",
        "none",
    )
    stroke = ColorKey(SignalForm(Kind.COLOR), "The outline of the boxes.")
    indices = Key[bool | None](
        Flag(), "Whether the items are numbered, from 0; by default, unless it is a set."
    )
    glide = NumberKey(
        SignalForm(Kind.TIME, constant=True, least=0, most=1),
        "Seconds of video that a move takes. One that a step's `change` makes takes as long as the step.",
        "0.4",
    )

    @property
    def samples(self) -> tuple[str, ...]:
        return ("index",)

    def declared_by_itself(self, entity: Any) -> tuple[AnyKey, ...]:
        entity.contents = BoundItems(entity)
        return ItemKeys.values, ItemKeys.pointers

    def problems(self) -> Iterator[Problem]:
        yield from (one for one in super().problems() if one.key != ArraySpec.stroke_width)

    def bound_rows(self, entity: Entity) -> TextRows:
        entity.contents.require_unchanged_record()
        contents, binding, where = ArrayContents(entity), entity.binding, self.where(ItemKeys.values)
        for text in (item for item in contents.items if isinstance(item, Text)):
            templates = [binding.templates[number] for number in choices_of(binding, text)]
            if any(any(fields_of(one)) or tuple in map(type, one.parts) for one in templates):
                hint = 'for values and maths in cells, use the type "table"'
                raise InputError("an array shows numbers and plain words", where, hint)
        keys = contents.known_keys()
        if self.style == "bars" and keys and all(math.isnan(contents.item(key).number) for key in keys):
            raise InputError("bars need numbers, and this list has none", where, 'remove "style: bars"')
        return (), (binding.plain_text("", None),)

    def hidden_motion(self, entity: Entity) -> HiddenMotion:
        glide = entity.values[ArraySpec.glide].constant
        return HiddenMotion(ArrayContents(entity).nodes, 1.0 if glide is None else glide)

    def settling_time(self, entity: Entity) -> float:
        """A run through a record stops just as a value changes."""
        return (entity.values[ArraySpec.glide].constant or 0.0) * entity.root.spec.has_records

    def items(self, entity: Entity, text: Text | None) -> Iterable[int]:
        return range(entity.contents.most_items())

    def estimated_size(self, entity: Entity, font_size: float, longest: float | None) -> Size:
        contents = ArrayContents(entity)
        layout = _layout(self, contents, contents.known_keys(), Lettering(entity.binding, self, mono=False))
        return layout.width * font_size, layout.height * font_size


class _Layout(NamedTuple):
    """In em from its top left. It holds all that the run shows."""

    width: float
    height: float
    first: float  # the middle of the first item
    pitch: float
    top: float  # of the boxes or the highest bar
    zero: float  # where bars start
    scale: float  # of bars, for 1
    indices: float  # the top of their row
    pointers: float
    has_labels: bool

    def x(self, place: float) -> float:
        return self.first + place * self.pitch


def _has_indices(spec: ArraySpec, contents: ArrayContents) -> bool:
    if spec.indices is not None:
        return spec.indices
    return not contents.recorded or any(one.kind != "set" for one in contents.recorded.containers)


def _layout(spec: ArraySpec, contents: ArrayContents, keys: list[Hashable], lettering: Lettering) -> _Layout:
    items, count = list(map(contents.item, keys)), len(contents.items)
    longest = sorted({item.label for item in items}, key=lambda label: (-len(label), label))[:_MEASURED]
    widest = max([0.0, *(lettering(label).width for label in longest)])
    if spec.style == "boxes":
        pitch, has_labels = max(_BOX, widest + 0.6) + _GAP, True
        top = _RAISED if contents.sets_aside else _SWERVE * any(node.reads for node in contents.nodes)
        zero = bottom = top + _BOX
        scale = 0.0
    else:
        pitch = max(1.3, widest * _BAR_LABEL + 0.4)
        has_labels = pitch * count <= _WIDEST_BARS
        pitch = pitch if has_labels else _WIDEST_BARS / count
        numbers = [0.0, *(item.number for item in items if not math.isnan(item.number))]
        low, high, label = min(numbers), max(numbers), 1.3 * _BAR_LABEL * has_labels
        top, scale = label, _BARS / ((high - low) or 1.0)
        zero = top + (high * scale if high > low else _BARS)
        bottom = top + _BARS + label * (low < 0)
    names = [lettering(name).width * _NAME for name in contents.pointers]
    margin = pitch / 2 + max([pitch, *names]) / 2 if names else 0.0  # for one just outside the list
    under = bottom + _INDEX_ROW * _has_indices(spec, contents)
    height = under + (_TIP + 0.1 + _NAME_ROW * len(names) if names else 0.0)
    width, first = count * pitch + 2 * margin, margin + pitch / 2
    return _Layout(width, height, first, pitch, top, zero, scale, bottom, under + 0.1, has_labels)


class _Look(NamedTuple):
    """All but the tile itself that decides how one is drawn."""

    layout: _Layout
    affine: Affine  # from em
    pen: Pen | None
    opacity: float
    holds_index: bool  # as an item's box does, so that what is put below it keeps off the number


class ArrayBuilder(StackedBuilder[ArraySpec]):
    spec_type = ArraySpec

    def __init__(self, entity: Entity[ArraySpec]) -> None:
        super().__init__(entity)
        self._contents = ArrayContents(entity)
        self._motion = ArrayMotion(self._contents)
        self._lettering = Lettering(entity.binding, self.spec, mono=False)
        fill = entity.values[ArraySpec.fill].channels
        self._fill = None if fill[3].constant == 0 else FieldSampler(entity, fill)
        self._layout: _Layout | None = None
        self.live = self.live or self._motion.is_changing or bool(self._fill and self._fill.changing)
        self.live = self.live or bool(entity.copies)  # whose values are not among the properties

    def _surveyed(self, run: Run) -> _Layout:
        if self._layout is None:
            contents, copies = self._contents, self.entity.copies
            keys = contents.known_keys()
            if not contents.recorded and any(node.reads for node in contents.nodes):
                steps = (run.shown_at(end) for _, end in self._motion.intervals)
                for state in map(self._motion.settled, (*sampled_states(run, _SURVEYED), *steps)):
                    numbers = contents.numbers_in(state)
                    for row in range(copies.size(state) if copies else 1):
                        keys += contents.moment(numbers, row).arrangement.items
            self._layout = _layout(self.spec, contents, list(dict.fromkeys(keys)), self._lettering)
        return self._layout

    def read(self, context: BuildContext) -> Any:
        """Its tiles, its pointers, the colour of each item, its opacity, and the properties of its box."""
        state = context.frame.state
        is_drawn = not context.frame.measuring  # an item's box is that of its place
        glide = context.props[ArraySpec.glide] if is_drawn else 0.0
        tiles, pointers = self._motion.at(state, context.row, glide)
        count = sum(tile.slot is not None for tile in tiles)
        fills: list[Rgba] = [(0.0, 0.0, 0.0, 0.0)] * count
        if self._fill and count and is_drawn:
            state = self._motion.settled(state)
            channels = self._fill(state, context.row, index=np.arange(float(count)))
            if not np.isfinite(channels).all():
                self._raise_for_fill(state, context.row, channels)
            fills = list(map(rgba, channels.T.tolist()))
        opacity = _AWAITED if self._contents.is_awaited(state, context.row) else 1.0
        return tiles, pointers, fills, opacity, self.read_box(context)

    def _raise_for_fill(self, state: Any, row: int, channels: np.ndarray) -> None:
        assert self._fill
        channel, index = np.argwhere(~np.isfinite(channels))[0].tolist()
        state = self._fill.state_at(state, row, index=np.array([float(index)]))
        raise not_finite(self.entity.values[ArraySpec.fill].channels[channel], state)

    def build_from(self, context: BuildContext, reading: Any) -> Iterable[SceneNode]:
        (tiles, pointers, fills, opacity, box), props, memo = reading, context.props, context.frame.memo
        size, layout = props[ArraySpec.font_size], self._surveyed(context.frame.run)
        if size <= 0:
            return ()
        width, height = layout.width * size, layout.height * size
        behind, affine = self.placed(context, self.setting(context, box), (width, height))
        stroke = rgba(props.get(ArraySpec.stroke, self.palette.accents[0]))
        line = props[ArraySpec.stroke_width] * affine.zoom
        affine = affine.after(Affine(size, 0, 0, size, -width / 2, -height / 2))
        pen = Pen(stroke, line, "round") if line > 0 and stroke[3] else None
        holds_index = context.frame.measuring and _has_indices(self.spec, self._contents)
        look = _Look(layout, affine, pen, 1.0, holds_index)

        key = self, context.row
        nodes = [
            memo.get((*key, "indices"), self._indices, len(fills), look._replace(opacity=context.reveal))
        ]
        for number, tile in enumerate(tiles):
            fill = None if tile.slot is None else fills[tile.slot]
            shown = ramp(context.reveal * (len(fills) + 2) - tile.x, 0, 3) if context.reveal < 1 else 1.0
            place = ("other", number) if tile.slot is None else tile.slot
            nodes.append(memo.get((*key, place), self._tile, tile, fill, look._replace(opacity=shown)))
        nodes.append(
            memo.get((*key, "pointers"), self._pointers, pointers, look._replace(opacity=context.reveal))
        )
        whole = affine.box((0.0, 0.0, layout.width, layout.height))
        return [*behind, GroupNode(tuple(nodes), opacity=opacity, box=whole)]

    def _letters(self, words: str, x: float, y: float, size: float, ink: Rgba, affine: Affine) -> TextNode:
        """Centred on a point."""
        block = self._lettering(words)
        place = Affine(size, 0, 0, size, x - size * block.width / 2, y - size * block.height / 2)
        return TextNode(
            block, ink, affine.after(place), colors=cluster_colors(self.entity, block), name="text"
        )

    def _tile(self, tile: ArrayTile, fill: Rgba | None, look: _Look) -> SceneNode:
        palette, layout, is_bar = self.palette, look.layout, self.spec.style == "bars"
        plain = color.mix(palette.paper, palette.accents[0], 0.55 if is_bar else _TINT)
        inside = color.mix(plain, (*fill[:3], 1.0), fill[3]) if fill else plain
        parts = self._bar(tile, inside, look) if is_bar else self._box_of(tile, inside, look)
        # A bar has no room to rise, so it pales where it is.
        opacity = look.opacity * tile.opacity * (1 - (0.65 if is_bar else 0.25) * ramp(tile.raised))
        if not layout.has_labels or (is_bar and tile.raised > 0.5):
            parts = parts[:1]
        if look.holds_index:
            foot = np.array([(layout.x(tile.x), layout.indices + _INDEX_ROW)])
            parts.append(PathNode(Path.polyline(foot), transform=look.affine))
        return GroupNode(tuple(parts), opacity=opacity, item=tile.slot)

    def _box_of(self, tile: ArrayTile, inside: Rgba, look: _Look) -> list[SceneNode]:
        layout, palette, width = look.layout, self.palette, look.layout.pitch - _GAP
        swerve = min(max(tile.swerve, -1.0), 1.0)
        x, y = layout.x(tile.x), layout.top + _BOX / 2 - tile.raised * _RAISED - swerve * _SWERVE
        outline = rounded_rect(width, _BOX, _CORNER, _CORNER, tolerance(look.affine))
        ink = palette.ink_on(inside)
        size = min(1.0, (width - 0.3) / max(self._lettering(tile.item.label).width, 1e-9))
        return [
            PathNode(outline, inside, look.pen, look.affine.after(Affine(dx=x, dy=y)), name="cell"),
            self._letters(tile.item.label, x, y, size, ink, look.affine),
        ]

    def _bar(self, tile: ArrayTile, inside: Rgba, look: _Look) -> list[SceneNode]:
        layout, number = look.layout, 0.0 if math.isnan(tile.item.number) else tile.item.number
        x, half = layout.x(tile.x), 0.42 * layout.pitch
        end = layout.zero - math.copysign(max(abs(number) * layout.scale, 0.06), number)
        bar = Path.boxes((x - half, min(end, layout.zero), x + half, max(end, layout.zero)))
        pen = look.pen if self.spec.has(ArraySpec.stroke) else None
        y = end - math.copysign(0.65 * _BAR_LABEL, number)
        return [
            PathNode(bar, inside, pen, look.affine, name="cell"),
            self._letters(tile.item.label, x, y, _BAR_LABEL, self.palette.ink, look.affine),
        ]

    def _indices(self, count: int, look: _Look) -> SceneNode:
        """As outlines, so that they are not taken for values when a piece of text is looked for."""
        layout, nodes = look.layout, []
        needed = self._lettering(str(len(self._contents.items))).width * _INDEX + 0.25
        every = next((n for n in (1, 2, 5, 10, 20) if n * layout.pitch >= needed), 50)
        for index in range(0, count * _has_indices(self.spec, self._contents), every):
            x, y = layout.x(index), layout.indices + _INDEX_ROW / 2 + 0.05
            letters = self._letters(str(index), x, y, _INDEX, self.palette.muted, look.affine)
            nodes.append(PathNode(letters.path, letters.fill, None, letters.transform))
        return GroupNode(tuple(nodes), name="indices", opacity=look.opacity)

    def _pointers(self, pointers: tuple[PointerPlace, ...], look: _Look) -> SceneNode:
        layout, ink, top = look.layout, self.palette.ink, look.layout.pointers
        spans = [(layout.x(one.x), self._lettering(one.name).width * _NAME, one.opacity) for one in pointers]
        nodes: list[SceneNode] = []
        for pointer, (x, _, opacity), row in zip(pointers, spans, stacked_rows(spans), strict=True):
            tip = np.array([(x, top), (x + 0.6 * _TIP, top + _TIP), (x - 0.6 * _TIP, top + _TIP)])
            name = self._letters(
                pointer.name, x, top + _TIP + (row + 0.5) * _NAME_ROW, _NAME, ink, look.affine
            )
            nodes.append(PathNode(Path.polygon(tip, simple=True), ink, None, look.affine, opacity=opacity))
            nodes.append(replace(name, opacity=opacity, name="pointer"))
        return GroupNode(tuple(nodes), name="pointers", opacity=look.opacity)


def stacked_rows(spans: list[tuple[float, float, float]]) -> list[float]:
    """The row of each name, from its middle, width and opacity. It sinks as an earlier one draws near."""
    rows: list[float] = []
    for x, width, _ in spans:
        row = 0.0
        for (other, other_width, opacity), above in zip(spans, rows, strict=False):
            clearance = abs(x - other) - (width + other_width) / 2
            row = max(row, (above + 1) * (1 - ramp(clearance, 0.05, 0.3)) * min(4 * opacity, 1.0))
        rows.append(row)
    return rows
