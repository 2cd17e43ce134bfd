"""Builds the `label` of any object, around that object's own builder."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from animc import color, limits
from animc.bind.placement import LABEL_BOX, too_many
from animc.bind.text_choices import can_change, nodes_in
from animc.color import Rgba
from animc.effects.crowd_size import is_many
from animc.evaluate.properties import Evaluator, is_changing, of_rows
from animc.evaluate.text_templates import TextFiller
from animc.frame.builder import BuildContext, Builder
from animc.frame.cutting import passes_axes
from animc.geometry.path import Box, Path, Vector
from animc.objects.labels.spots import Figure, Spot, Subject, spots_for
from animc.objects.labels.subjects import figure_of, middle_of_fill, subject_of
from animc.objects.text.label import LabelledSpec, clearance, label_node
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.scenegraph.paints import GradientValue, rgba
from animc.schema.keys import ValueKey
from animc.schema.objects import ObjectSpec

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

_FILL_TO = ValueKey.named("fill_to")
_LEGIBLE = 3.0  # WCAG's contrast for large text
_FADING = 0.4  # em by which an object has left the window when its label is gone
_IN_LINE = 60  # ranks by which a label is less wanted left or right of a text
_SHORTEST = 8.0  # design px of a line, below which its label fades, as it would leap about


class Label(NamedTuple):
    """A label at one instant, before it has a place."""

    subject: Subject
    block: TextBlock
    size: float  # of its em, in design px
    zoom: float
    opacity: float

    @property
    def half(self) -> Vector:
        """Half the room that it needs, in output px."""
        return clearance(self.block, self.size, self.zoom)


class LabelBuilder:
    def __init__(self, builder: Builder[Any]) -> None:
        self._builder, self.entity = builder, builder.entity
        entity, spec = builder.entity, builder.spec
        self._figure = figure_of(spec)
        self.spots = spots_for(self._figure, spec.label_side or "auto")
        if spec.stroke_is_halo:  # on the line of a text, it would read as more of that text
            level = [bool(spot.way and not spot.way[1]) for spot in self.spots]
            self.spots = [
                spot._replace(rank=spot.rank + _IN_LINE * own)
                for spot, own in zip(self.spots, level, strict=True)
            ]
        if is_many(entity):  # they are not surveyed
            self.spots = self.spots[:1]
        text = entity.values[ObjectSpec.label]
        # In strobe pictures, the same words again would be clutter.
        self.repeats = can_change(entity.binding, text)
        self._box = Evaluator(entity.values.only(LABEL_BOX), entity.copies)
        self.live = is_changing(
            entity, [*nodes_in(entity.binding, text), *(entity.values.get(LABEL_BOX) or ())]
        )
        self._filler = TextFiller(entity.binding, entity.copies)
        self._on_screen = passes_axes(entity)

    def copy_key(self, row: int) -> int:
        """Copies that come and go share one side. Others each have their own."""
        return 0 if self.entity.copies is None or self.entity.copies.dynamic else row

    def label(self, context: BuildContext, parts: Sequence[SceneNode], whole: bool = False) -> Label | None:
        """`parts` are the object's nodes in this frame. With `whole`, they are all of it, as measured."""
        props, frame, spec = context.props, context.frame, self.entity.spec
        if context.row >= limits.LABELLED_COPIES:
            limits.require_within(context.row + 1, limits.LABELLED_COPIES, *too_many(self.entity))
        size, zoom = props[ObjectSpec.font_size], (context.transform if self._scales else context.outer).zoom
        if ObjectSpec.font_size not in spec.label_keys:  # that is the size of its own text
            size = min(size, self._builder.theme.font_size)
        opacity = min(1.0, 2 * context.reveal - 1)
        if size <= 0 or opacity <= 0 or ((spec.is_group or spec.is_point) and not parts):
            return None
        outer = context.outer
        window = outer.on_screen(outer.viewport.area) if self._on_screen else outer.window
        window = (-1e9, -1e9, 1e9, 1e9) if whole else window
        subject = subject_of(context, self._figure, parts if whole else self._whole(context, parts), window)
        if subject is None:
            return None
        opacity *= 1 - subject.distance_out() / (_FADING * size * zoom)
        if subject.course:
            opacity *= min(1.0, subject.course.length / (_SHORTEST * zoom))
        self._filler.stabilize_numbers(frame.run)
        block = self._filler.block(
            props[ObjectSpec.label], frame.state, context.row, size=size, align="center"
        )
        return Label(subject, block, size, zoom, opacity) if opacity > 0 and block.width > 0 else None

    @property
    def _scales(self) -> bool:
        """Whether `scale` magnifies the label, as it does on an arrow with no `side`."""
        return isinstance(self.entity.spec, LabelledSpec)

    def _whole(self, context: BuildContext, parts: Sequence[SceneNode]) -> Sequence[SceneNode]:
        """Its nodes as they are laid out, so that the label stands still while they are revealed."""
        if LABEL_BOX in self.entity.values:
            box: Box = of_rows(self._box(context.frame.state), context.row)[LABEL_BOX][:4]
            return [PathNode(Path.boxes(box), transform=context.outer.affine)]
        is_line = self._figure in (Figure.LINE, Figure.CURVE)
        if parts and context.reveal >= 1 and self._figure is not Figure.AREA and not is_line:
            return parts
        props: Any = context.props
        left_out = (ObjectSpec.dash, *([ObjectSpec.fill] if is_line and ObjectSpec.stroke in props else []))
        props = {key: value for key, value in props.items() if key not in left_out} | {ObjectSpec.reveal: 1.0}
        outer, transform = context.outer._replace(reveal=1.0), context.transform._replace(reveal=1.0)
        return tuple(self._builder.measure(context._replace(props=props, outer=outer, transform=transform)))

    def node(self, context: BuildContext, parts: Sequence[SceneNode], label: Label, spot: Spot) -> SceneNode:
        subject, palette, half = label.subject, self._builder.palette, label.half
        middle, has_inside = subject.position(spot, half), self._figure is Figure.SHAPE
        is_inside_line = spot.way is None and self._figure in (Figure.LINE, Figure.CURVE)
        if is_inside_line and (
            filled := middle_of_fill(parts, subject.window, self.entity.spec.has(_FILL_TO))
        ):
            middle, has_inside = filled, True
        fill, stroke = (_flat(context.props.get(key)) for key in (ObjectSpec.fill, ObjectSpec.stroke))
        spec = self.entity.spec
        on_fill = spot.way is None and has_inside and spec.default_paint and not spec.stroke_is_halo
        behind = None
        if on_fill and fill and not spec.is_hollow:
            behind = under = color.mix(palette.paper, (*fill[:3], 1.0), fill[3])
            ink = palette.ink_on(under)
        else:
            own = (fill, stroke) if has_inside else (stroke, fill)
            ink = _legible(() if self._figure is Figure.AREA else own, palette.ink, palette.paper)
        middle = subject.in_window(spot, middle, half)
        return label_node(
            self.entity, label.block, label.size, label.zoom, middle, ink, label.opacity, behind
        )


def _flat(paint: Rgba | GradientValue | None) -> Rgba | None:
    """One colour that stands for a paint, if that shows."""
    if isinstance(paint, GradientValue):
        middle = (len(paint.colors) - 1) // 2
        paint = color.mix(paint.colors[middle], paint.colors[-1 - middle], 0.5)
    return rgba(paint) if paint and paint[3] > 0 else None


@lru_cache(maxsize=256)
def _legible(colors: tuple[Rgba | None, ...], ink: Rgba, paper: Rgba) -> Rgba:
    """The first of the colours that can be read on the paper, or else the first, mixed with enough ink."""
    solid = [(*one[:3], 1.0) for one in colors if one] or [ink]
    mixed = (color.mix(solid[0], ink, step / 10) for step in range(1, 11))
    enough = (one for one in mixed if color.contrast(one, paper) >= 1.5 * _LEGIBLE)
    return next((one for one in solid if color.contrast(one, paper) >= _LEGIBLE), None) or next(enough, ink)
