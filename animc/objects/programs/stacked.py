"""What arrays and variables share: with no place of their own, they stand in a column beside any listing."""

from __future__ import annotations

import math
from typing import Self, TypeVar

from animc.bind.entity import Binding, Entity
from animc.bind.text_choices import ROW_TEXTS, TextRowsSpec
from animc.evaluate.text_templates import style_of
from animc.frame.builder import BuildContext
from animc.geometry.path import Affine, Box
from animc.layout.text_size import label_size, text_size
from animc.objects.programs.sides import SideSpec, given_side, is_alone_with, side_of, side_room
from animc.objects.text.block import BlockBuilder, BlockSpec, Setting
from animc.schema.behaviour import EntitySpec, TextExtent
from animc.schema.keys import Properties, Values
from animc.schema.objects import ObjectSpec
from animc.schema.stages import ContainerKeys
from animc.text.errors import TextError
from animc.text.layout import TextBlock, lay_out
from animc.text.paragraph import has_leftward_letters
from animc.text.pieces import CodeWords

_GAP = 36.0  # px at 720p between two of them
_GROWTH = 1.6, 1.2  # where there is room: alone on the stage, and beside something
_UNDER_A_FIGURE = 0.4  # of the height of their side, the most that they take from a network beside them
_KEPT_BLOCKS = 4096


class StackedSpec(BlockSpec, TextRowsSpec, SideSpec):
    """An object that shows a program's data."""

    colors = None  # type: ignore[assignment]

    @property
    def is_stacked(self) -> bool:
        return given_side(self) is not None

    def settled_in(self, parent: EntitySpec) -> Self:
        if not (parent.is_stage and self.is_unplaced):
            return self
        has_right = any(one.pin == "right" for one in parent.get(ContainerKeys.objects))
        is_alone = is_alone_with(StackedSpec, parent)
        return self.on_side("center" if is_alone else "left" if has_right else "right", parent)

    def text_extent(self, values: Values) -> TextExtent:
        return TextExtent(values[ROW_TEXTS][1][0], values[BlockSpec.font_size], None, self.anchor)


class Lettering:
    """Lays out a program's values, at a size of 1."""

    def __init__(self, binding: Binding, spec: BlockSpec, mono: bool) -> None:
        self._style = style_of(binding, size=1.0, mono=mono, bold=spec.bold, font=spec.font)
        self._blocks: dict[str, TextBlock] = {}

    def __call__(self, words: str) -> TextBlock:
        if words not in self._blocks:
            if len(self._blocks) > _KEPT_BLOCKS:
                self._blocks.clear()
            self._blocks[words] = self._laid_out(words)
        return self._blocks[words]

    def _laid_out(self, words: str) -> TextBlock:
        """A character that cannot be drawn is shown by its escape, as a program's data is no mistake."""
        words = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in words)
        while True:
            try:
                return lay_out((CodeWords(_in_code_order(words)),), self._style)
            except TextError as error:
                if not error.culprit or error.culprit.isascii() or error.culprit not in words:
                    raise
                words = words.replace(error.culprit, ascii(error.culprit)[1:-1])


def _in_code_order(words: str) -> str:
    """A mark after each Hebrew or Arabic string keeps the items of a list from left to right."""
    return "\u200e" + words.replace("'", "\u200e'") if has_leftward_letters(words) else words


def _growth(entity: Entity) -> float:
    is_fixed = entity.spec.has(BlockSpec.font_size) or _is_under_figure(entity)
    return 1.0 if is_fixed else _GROWTH[side_of(entity.spec) != "center"]


def _over(entity: Entity) -> float:
    """The height that its label takes above it, in design px."""
    return label_size(entity)[1] if ObjectSpec.label in entity.values else 0.0


def _stack_in(stage: Entity) -> list[Entity]:
    return [one for one in stage.children if isinstance(one.spec, StackedSpec) and one.spec.is_stacked]


def _is_under_figure(entity: Entity) -> bool:
    """Whether something that fills its room, such as a network, has been put on the same side."""
    others = (one.spec for one in entity.space.stage.children)
    figures = (one for one in others if isinstance(one, SideSpec) and one.fills_side and given_side(one))
    return side_of(entity.spec) in map(side_of, figures)


def height_under_figure(stage: Entity, side: object, room_height: float) -> float:
    """What the column on that side takes at the bottom, in design px."""
    gap = _GAP * stage.binding.theme.get().unit
    heights = [
        text_size(one, None)[1] + _over(one) + gap for one in _stack_in(stage) if side_of(one.spec) == side
    ]
    return min(max(math.fsum(heights) - gap, 0.0), _UNDER_A_FIGURE * room_height)


S = TypeVar("S", bound=StackedSpec)


class StackedBuilder(BlockBuilder[S]):
    def __init__(self, entity: Entity[S]) -> None:
        super().__init__(entity, [])
        self._sizes: dict[Entity, tuple[float, float]] = {}

    def setting(self, context: BuildContext, box: Properties | None) -> Setting:
        setting = super().setting(context, box)
        if not self.spec.is_stacked:
            return setting
        growth = _growth(self.entity)
        return setting._replace(anchor=(0.5, 0.5), affine=setting.affine.after(Affine(growth, 0, 0, growth)))

    def room(self, context: BuildContext) -> Box:
        if self.spec.pin is None:
            return super().room(context)
        room = self.room_beside_others(context)
        if not self.spec.is_stacked:
            return room
        zoom, unit, (left, top, right, bottom) = context.outer.zoom, self.theme.unit, side_room(context, room)
        if not self._sizes:
            self._sizes = {one: text_size(one, None) for one in _stack_in(self.entity.space.stage)}
        if _is_under_figure(self.entity):
            inputs = self.entity.space.stage, side_of(self.spec), (bottom - top) / zoom
            top = bottom - zoom * context.frame.memo.get((self, "height"), height_under_figure, *inputs)
        gap = _GAP * unit * zoom
        heights = [
            high * min(zoom * _growth(one), (right - left) / wide)
            for one, (wide, high) in self._sizes.items()
        ]
        labels, place = [zoom * _over(one) for one in self._sizes], list(self._sizes).index(self.entity)
        total = math.fsum(heights) + gap * (len(heights) - 1)
        fixed = math.fsum(labels)  # labels do not shrink
        shrunk = min(1.0, max(bottom - top - fixed, 1.0) / total)
        top = (top + bottom - shrunk * total - fixed) / 2 + math.fsum(labels[: place + 1])
        top += shrunk * (math.fsum(heights[:place]) + gap * place)
        return left, top, right, top + shrunk * heights[place]
