"""The labels of arrows and arcs, and the room that they need."""

from __future__ import annotations

from typing import TYPE_CHECKING

from animc.bind.entity import Entity
from animc.evaluate.text_choices import nodes_in
from animc.evaluate.text_templates import TextFiller, placed
from animc.expr.values import Color
from animc.frame.builder import ReadingPainter, Sketch, faded
from animc.geometry import outlines
from animc.geometry.path import Affine, Path
from animc.scenegraph.display_list import Item, Paint, Shape

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

Vector = tuple[float, float]

_GAP = 0.25  # em between a label and what it names
_PLATE, _PLATE_OPACITY = 0.13, 0.85  # em of paper around a label, as lines and fills may lie behind it
_LEADING = 0.3  # em of a block's height that are mostly empty


class LabelledPainter(ReadingPainter):
    """Something with a `label`, which stays level however the thing is turned. Lengths are in output px."""

    def __init__(self, entity: Entity) -> None:
        text = entity.values.get("label")
        super().__init__(entity, nodes_in(entity.binding, text) if text else ())
        self._lettering = TextFiller(entity.binding, entity.copies)

    def read(self, sketch: Sketch) -> TextBlock | None:
        values, moment = sketch.values, sketch.moment
        if "label" not in values or values["font_size"] <= 0:
            return None
        self._lettering.steady_in(moment.composer.run)
        return self._lettering.block(
            values["label"], moment.state, sketch.place.row, size=values["font_size"], align="center"
        )

    @staticmethod
    def clearance(sketch: Sketch, label: TextBlock) -> Vector:
        """Half the width and height that the label needs, with a gap around it."""
        size, zoom = sketch.values["font_size"], sketch.place.zoom
        across, down = label.width / 2 + _GAP * size, (label.height - _LEADING * size) / 2 + _GAP * size
        return across * zoom, down * zoom

    @staticmethod
    def labelled(sketch: Sketch, label: TextBlock, middle: Vector, fill: Paint, opacity: float) -> list[Item]:
        zoom = sketch.place.zoom
        shape = placed(label, (0.0, 0.0), fill, screen=Affine(zoom, 0, 0, zoom, *middle))
        if opacity <= 0:
            return []
        plate = _plate(sketch, shape.path) if len(shape.path.points) and _is_on_paper(sketch.entity) else []
        return faded([*plate, shape], opacity)


def _is_on_paper(entity: Entity) -> bool:
    """Whether its background is one opaque colour, on which a plate of that colour cannot be seen."""
    stage = next((one for one in entity.outwards() if one.inside and one.spec.has("background")), None)
    if stage is None:
        return True
    look = stage.values.get("background")
    return (
        isinstance(look, Color) and look.channels[3].constant == 1 and not any(c.reads for c in look.channels)
    )


def _plate(sketch: Sketch, letters: Path) -> list[Item]:
    edge = _PLATE * sketch.values["font_size"] * sketch.place.zoom
    low, high = letters.points.min(axis=0), letters.points.max(axis=0)
    width, height = (high - low + 2 * edge).tolist()
    path = outlines.rounded_rect(width, height, 2 * edge, 2 * edge, 0.05)
    paper = (*sketch.entity.space.palette.get().paper[:3], _PLATE_OPACITY)
    return [Shape(path.transformed(Affine(1, 0, 0, 1, *((low + high) / 2).tolist())), paper)]


def edge_along(half: Vector, direction: Vector) -> float:
    """The distance from the middle of a box to its edge, along a unit vector."""
    return 1 / max(abs(direction[0]) / half[0], abs(direction[1]) / half[1])


def extent_along(half: Vector, direction: Vector) -> float:
    """How far the furthest corner of a box lies along a unit vector."""
    return abs(direction[0]) * half[0] + abs(direction[1]) * half[1]
