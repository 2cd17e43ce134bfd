"""What text, derivations and tables share: a block of type, anchored or pinned, with a box behind it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from animc.bind.entity import Entity
from animc.bind.text_choices import fields_of, nodes_in, templates_in
from animc.evaluate.properties import Evaluator, is_changing, of_rows
from animc.evaluate.text_colors import cluster_colors, colors_key
from animc.evaluate.text_templates import TextFiller
from animc.expr.values import Text, nodes_of
from animc.frame.builder import BuildContext, ReadingBuilder
from animc.geometry import outlines
from animc.geometry.path import Affine, Box, Path
from animc.layout.pinned_text import MARGIN
from animc.scenegraph.display_list import Paint, Pen
from animc.scenegraph.nodes import PathNode, SceneNode, TextNode
from animc.scenegraph.paints import GradientValue, dash_of, paint
from animc.scenegraph.transform import Transform, tolerance
from animc.scenegraph.viewport import Size
from animc.schema.common_forms import ANCHOR, ANCHORS, AREA, FONT_SIZE
from animc.schema.forms import Flag, FontFile, RecordForm
from animc.schema.keys import AreaKey, Key, NumberKey, Pair, Properties
from animc.schema.objects import BESIDE_KEYS, BODY_KEYS, ObjectSpec
from animc.schema.spec import Problem
from animc.schema.text_box import TextBoxSpec

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

_PADDING = 0.5, 0.3  # em beside and above the text in a box
_CORNER = 0.3  # em


class BlockSpec(ObjectSpec):
    """An object that is set in type."""

    takes_log_axes = True
    usual_paint = ("fill", "ink")
    stroke_is_halo = True
    noun: ClassVar[str] = "text"  # in messages

    font_size = NumberKey(FONT_SIZE, "By default the theme's.")
    font = Key[bytes | None](FontFile(), "A TTF or OTF file; the built-in fonts fill its gaps.")
    bold = Key[bool](Flag(), "Heavier letters.", False)
    colors = colors_key()
    anchor = Key[str](ANCHOR, "The point of it that goes at `at`.", "center")
    box = Key[TextBoxSpec | None](
        RecordForm(TextBoxSpec, switch=True, short="fill"), "`true`, a colour or a mapping."
    )
    area = AreaKey(AREA, "In place of `at`: pins it to that edge of the screen or panel.")

    @property
    def keeps_proportions(self) -> bool:
        return True

    def text_box_key(self) -> Key[TextBoxSpec | None]:
        return BlockSpec.box

    @property
    def fits_view(self) -> bool:
        return not self.has(BlockSpec.area)

    @property
    def pin(self) -> str | None:
        return self.area if isinstance(self.area, str) else None

    @property
    def anchor_shares(self) -> Pair:
        return ANCHORS[self.anchor]

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of(self.noun, BlockSpec.at, BlockSpec.area, needed=False)
        for key in filter(self.has, self.target_keys):
            yield from self.one_of(self.noun, key, BlockSpec.area, needed=False)
        yield from self.only_with(BlockSpec.stroke, BlockSpec.stroke_width)
        if self.has(BlockSpec.dash) and self.box is None:
            yield Problem(
                BlockSpec.dash, "only the box around a text can be dashed", 'add "box: true", or remove it'
            )
        if isinstance(self.area, str) and self.has(BlockSpec.anchor):
            hint = 'remove it; "align" says how the lines line up' if self.noun == "text" else "remove it"
            yield Problem(BlockSpec.anchor, f'"area: {self.area}" already anchors this text', hint)
        for name in (*BODY_KEYS, BlockSpec.trail) if self.has(BlockSpec.area) else ():
            if self.has(name):
                yield Problem(
                    name, 'text that "area" pins cannot move', 'remove "area", and place it with "at"'
                )


PLACING_KEYS = (BlockSpec.at, BlockSpec.area, BlockSpec.anchor, BlockSpec.trail, *BODY_KEYS, *BESIDE_KEYS)
B = TypeVar("B", bound=BlockSpec)


class Setting(NamedTuple):
    """What is known of a block's place before its size is."""

    anchor: Pair
    affine: Affine  # from design px to output px
    room: Box | None  # if it is pinned
    box: Properties | None
    padding: Pair

    @property
    def longest(self) -> float | None:
        """The longest line that fits, if it is pinned."""
        return longest_in(self.room, self.affine) - 2 * self.padding[0] if self.room else None


class BlockBuilder(ReadingBuilder[B]):
    """A subclass lays its type out in design px, and has `placed` find the transform and draw the box."""

    def __init__(self, entity: Entity[B], texts: Iterable[Text]) -> None:
        box = entity.part(BlockSpec.box)
        box_values = box.values.by_name() if box else {}
        nodes = [node for value in box_values.values() for node in nodes_of(value)]
        super().__init__(
            entity, [*nodes, *(node for text in texts for node in nodes_in(entity.binding, text))]
        )
        self.filler = TextFiller(entity.binding, entity.copies)
        self._box = Evaluator(box_values, entity.copies) if box else None
        self._pin = _pin(entity)
        self._steady: dict[float, bool] = {}

    def read_box(self, context: BuildContext) -> Properties | None:
        if not self._box:
            return None
        frame = context.frame
        return of_rows(self._box(frame.state, frame.pose(self.entity).opacity > 0), context.row)

    def setting(self, context: BuildContext, box: Properties | None) -> Setting:
        size, px = context.props[BlockSpec.font_size], context.transform.px
        pad_x, pad_y = (
            (0.0, 0.0) if box is None else (box.get(TextBoxSpec.padding, share * size) for share in _PADDING)
        )
        room = self.room(context) if self._pin or self.spec.has(BlockSpec.area) else None
        transform = context.transform if room is None else _unmoved(context)
        affine = transform.upright.after(Affine(px, 0, 0, px))
        return Setting(ANCHORS[self._pin or self.spec.anchor], affine, room, box, (pad_x, pad_y))

    def placed(self, context: BuildContext, setting: Setting, size: Size) -> tuple[list[SceneNode], Affine]:
        """The box behind a block of this size, and the transform from the block's middle to output px."""
        anchor, affine, room, box, (pad_x, pad_y) = setting
        width, height = size[0] + 2 * pad_x, size[1] + 2 * pad_y
        if room:
            affine = _fitted(affine, (width, height), room, anchor)
        else:
            affine = affine.after(Affine(dx=(0.5 - anchor[0]) * width, dy=(0.5 - anchor[1]) * height))
        return [] if box is None else self._box_nodes(context, box, (width, height), affine), affine

    def letters(self, context: BuildContext, number: float, block: TextBlock, affine: Affine) -> TextNode:
        """The letters of the template with this number, over their halo."""
        zoom, props = affine.zoom, context.props
        whole = block.path(zoom)
        fill, stroke = (
            block_paint(context, props.get(key), whole, affine) for key in (BlockSpec.fill, BlockSpec.stroke)
        )
        if not len(whole.points):  # only spaces, which still take room
            return TextNode(block, None, affine, name="text")
        width = props[BlockSpec.stroke_width] * zoom * (2 if fill else 1)  # the letters hide half of a halo
        halo = Pen(stroke, width) if stroke and props[BlockSpec.stroke_width] > 0 else None
        colors = cluster_colors(context.entity, block, props)
        return TextNode(block, fill, affine, halo, colors=colors, steady=self._is_steady(number), name="text")

    def _is_steady(self, number: float) -> bool:
        if number not in self._steady:
            templates = templates_in(self.entity.binding, int(number))
            fields = (field for template in templates for field in fields_of(template))
            nodes = (node for field in fields for node in nodes_of(field.value))
            self._steady[number] = not is_changing(self.entity, nodes)
        return self._steady[number]

    def room(self, context: BuildContext) -> Box:
        """What pinned text must stay inside, in output px."""
        transform, viewport = context.outer, context.outer.viewport
        if BlockSpec.area in context.props:
            left, top, width, height = context.props[BlockSpec.area]
            left, top = left + viewport.area[0], top + viewport.area[1]
            return transform.on_screen((left, top, left + width, top + height))
        assert self._pin
        margins, stage = context.frame.layout.margins, self.entity.space.stage
        (across, down), (left, top, right, bottom) = ANCHORS[self._pin], viewport.area
        bottom -= margins.caption_height(stage)
        if down == 0.5:  # in the middle of the axes, or in the column that they leave
            top, bottom = viewport.window[1], min(viewport.window[3], bottom)
            column = None if across == 0.5 else margins.column_width(stage, int(across))
            if column is None:
                left, right = viewport.window[::2]
        margin = min(MARGIN * self.theme.unit, min(right - left, bottom - top) / 16)
        if down == 0.5 and column:
            left, right = (right - column - margin, right) if across else (left, left + column + margin)
        return transform.on_screen((left + margin, top + margin, right - margin, bottom - margin))

    def room_beside_others(self, context: BuildContext) -> Box:
        """As for a pinned group: what cannot wrap as text does shrinks to keep off axes and titles."""
        left, top = context.outer.viewport.area[:2]
        room = self.entity.binding.pinned_groups().room(self.entity, context.frame.state)
        return context.outer.on_screen(Affine(dx=left, dy=top).box(room))

    def _box_nodes(
        self, context: BuildContext, box: Properties, size: Size, affine: Affine
    ) -> list[SceneNode]:
        palette, unit = self.palette, self.theme.unit
        corner = box.get(TextBoxSpec.corner, _CORNER * context.props[BlockSpec.font_size])
        path, zoom = outlines.rounded_rect(*size, corner, corner, tolerance(affine)), affine.zoom
        written_dash = context.props.get(BlockSpec.dash, ())
        dash = dash_of(written_dash, zoom)
        bordered = TextBoxSpec.fill not in box or TextBoxSpec.stroke_width in box or bool(written_dash)
        border = box.get(TextBoxSpec.stroke, palette.muted if bordered else None)
        fill, stroke = (
            block_paint(context, value, path, affine)
            for value in (box.get(TextBoxSpec.fill, palette.paper), border)
        )
        width = box.get(TextBoxSpec.stroke_width, 1.5 * unit) * zoom
        pen = Pen(stroke, width, "sharp", dash) if stroke and width > 0 else None
        return [PathNode(path, fill, pen, affine, opacity=min(1.0, 5 * context.reveal), name="box")]


def _pin(label: Entity[BlockSpec]) -> str | None:
    """Where it is pinned. Text with no place at all would be cut off by the corner of a pixel screen."""
    spec = label.spec
    if spec.pin:
        return spec.pin
    unplaced = not any(map(spec.has, PLACING_KEYS))
    return "center" if unplaced and label.space.in_pixels and label.parent is label.space.stage else None


def _unmoved(context: BuildContext) -> Transform:
    """Pinned text has its own rotation and scale, but not those of the groups around it."""
    outer = Transform.inside(context.outer.viewport, context.outer.screen)
    return outer.moved((0.0, 0.0), context.props[BlockSpec.rotation], context.props[BlockSpec.scale])


def longest_in(room: Box, affine: Affine) -> float:
    """The longest line of text that fits, however it is turned."""
    sides = (room[2] - room[0], affine.xx), (room[3] - room[1], affine.yx)
    return min(side / abs(step) for side, step in sides if step)


def _fitted(affine: Affine, size: Size, room: Box, anchor: tuple[float, float]) -> Affine:
    """Puts a rectangle about the origin at that side of the room, and shrinks it if it must."""
    xx, xy, yx, yy, _, _ = affine
    width, height = abs(xx) * size[0] + abs(xy) * size[1], abs(yx) * size[0] + abs(yy) * size[1]
    across, down = max(room[2] - room[0], 0.0), max(room[3] - room[1], 0.0)
    k = min(1.0, across / max(width, 1e-9), down / max(height, 1e-9))
    x = room[0] + anchor[0] * (across - k * width) + k * width / 2
    y = room[1] + anchor[1] * (down - k * height) + k * height / 2
    return Affine(k * xx, k * xy, k * yx, k * yy, x, y)


def block_paint(context: BuildContext, value: Any, path: Path, affine: Affine) -> Paint | None:
    """Text has y down, but a gradient's angle turns as all others in the view."""
    if not isinstance(value, GradientValue):
        return paint(value, path.points, affine)
    across, down = context.transform.directions
    return paint(value, path.points * (across, down), affine.after(Affine(across, 0, 0, down)))
