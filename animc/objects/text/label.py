"""The nodes of a label, and the place that an arrow, an arc or a brace gives it unless it has a `side`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from animc import color
from animc.bind.entity import Entity
from animc.bind.text_choices import nodes_in
from animc.color import Rgba
from animc.evaluate.text_colors import cluster_colors
from animc.evaluate.text_templates import TextFiller
from animc.expr.values import Color, Point
from animc.frame.builder import BuildContext, ReadingBuilder, S
from animc.geometry import outlines
from animc.geometry.path import Affine, Box, Vector
from animc.layout.text_placement import placed
from animc.scenegraph.display_list import Paint
from animc.scenegraph.nodes import GroupNode, PathNode, SceneNode
from animc.schema.behaviour import TextExtent
from animc.schema.common_forms import FONT_SIZE
from animc.schema.keys import AnyKey, NumberKey, TextKey, Values
from animc.schema.objects import LABEL, LabelSpec, ObjectSpec
from animc.schema.stages import StageKeys

if TYPE_CHECKING:
    from animc.text.layout import TextBlock


_GAP = 0.25  # em between a label and what it names
_READABLE = 3.0  # WCAG's least contrast for large text
_PLATE, _PLATE_OPACITY = 0.13, 0.85  # em of paper around a label, as lines and fills may lie behind it
_LEADING = 0.3  # em of a block's height that are mostly empty


class LabelledSpec(ObjectSpec):
    """An object that has a place of its own for its label."""

    label = TextKey(LABEL, "Words beside its middle.")
    font_size = NumberKey(FONT_SIZE, "Of the label.")

    @property
    def label_side(self) -> str | None:
        written = self.get(ObjectSpec.label)
        return written.usual_side if isinstance(written, LabelSpec) and written.has(LabelSpec.side) else None

    @property
    def label_keys(self) -> tuple[AnyKey, ...]:
        return LabelledSpec.label, LabelledSpec.font_size

    def label_point(self, values: Values) -> Point | None:
        """The point beside which an automatic view leaves room for the label; by default the origin."""
        return None

    def text_extent(self, values: Values) -> TextExtent | None:
        label = None if self.label_side else values.get(LabelledSpec.label)
        return TextExtent(label, values[LabelledSpec.font_size], self.label_point(values)) if label else None


class LabelledBuilder(ReadingBuilder[S]):
    """`build_from` gets the label's text, laid out. A label stays level however its object is turned."""

    def __init__(self, entity: Entity[S]) -> None:
        text = None if entity.spec.label_side else entity.values.get(LabelledSpec.label)
        super().__init__(entity, nodes_in(entity.binding, text) if text else ())
        self._filler = TextFiller(entity.binding, entity.copies)

    def read(self, context: BuildContext) -> TextBlock | None:
        props, frame = context.props, context.frame
        if (
            self.spec.label_side
            or LabelledSpec.label not in props
            or (size := props[LabelledSpec.font_size]) <= 0
        ):
            return None
        self._filler.stabilize_numbers(frame.run)
        return self._filler.block(
            props[LabelledSpec.label], frame.state, context.row, size=size, align="center"
        )

    @staticmethod
    def clearance(context: BuildContext, label: TextBlock) -> Vector:
        """Half the width and height that the label needs, with a gap around it, in output px."""
        return clearance(label, context.props[LabelledSpec.font_size], context.transform.zoom)

    def label_node(
        self, context: BuildContext, label: TextBlock, middle: Vector, fill: Paint, opacity: float
    ) -> SceneNode:
        size, zoom = context.props[LabelledSpec.font_size], context.transform.zoom
        return label_node(self.entity, label, size, zoom, middle, fill, opacity)


def clearance(label: TextBlock, size: float, zoom: float) -> Vector:
    """Half the width and height that a label of this font size needs, with a gap around it, in output px."""
    across, down = label.width / 2 + _GAP * size, (label.height - _LEADING * size) / 2 + _GAP * size
    return across * zoom, down * zoom


def label_node(
    entity: Entity,
    label: TextBlock,
    size: float,
    zoom: float,
    middle: Vector,
    fill: Paint,
    opacity: float,
    on_fill: Rgba | None = None,
) -> SceneNode:
    """The part named "label", centred on a point in output px. `on_fill` is the colour under it, if any."""
    parts = list[SceneNode]()
    if opacity > 0:
        screen, colors = Affine(zoom, 0, 0, zoom, *middle), cluster_colors(entity, label)
        if colors and on_fill:  # a term often has the very colour of the shape that it names
            colors = tuple(
                one if one and color.contrast(one, on_fill) >= _READABLE else None for one in colors
            )
        parts.append(text := placed(label, (0.0, 0.0), fill, screen=screen, colors=colors))
        if on_fill is None and _is_on_paper(entity) and (ink := text.ink_bounds()):
            parts.insert(0, plate(ink, _PLATE * size * zoom, entity.space.palette.get().paper))
    return GroupNode(tuple(parts), opacity=opacity, name="label", decoration=True)


def plate(letters: Box, margin: float, paper: Rgba, opacity: float = _PLATE_OPACITY) -> SceneNode:
    """What lies under some letters, so that lines do not strike them out."""
    left, top, right, bottom = letters
    path = outlines.rounded_rect(
        right - left + 2 * margin, bottom - top + 2 * margin, 2 * margin, 2 * margin, 0.05
    )
    middle = Affine(1, 0, 0, 1, (left + right) / 2, (top + bottom) / 2)
    return PathNode(path, (*paper[:3], opacity), None, middle)


def _is_on_paper(entity: Entity) -> bool:
    """Whether its background is one opaque colour, on which a plate of that colour cannot be seen."""
    stage = next(
        (one for one in entity.outwards() if one.inside and one.spec.has(StageKeys.background)), None
    )
    if stage is None:
        return True
    color = stage.values.get(StageKeys.background)
    return (
        isinstance(color, Color)
        and color.channels[3].constant == 1
        and not any(c.reads for c in color.channels)
    )


def edge_along(half: Vector, direction: Vector) -> float:
    """The distance from the middle of a box to its edge, along a unit vector."""
    return 1 / max(abs(direction[0]) / half[0], abs(direction[1]) / half[1])


def extent_along(half: Vector, direction: Vector) -> float:
    """How far the furthest corner of a box lies along a unit vector."""
    return abs(direction[0]) * half[0] + abs(direction[1]) * half[1]
