"""What a painter is given: one object, or one copy of it, at one instant."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from animc.bind.entity import Entity
from animc.evaluate.properties import GradientValue
from animc.expr.graph import Node
from animc.expr.state import Slot
from animc.geometry.measure import leading_part
from animc.geometry.path import Affine, Path
from animc.scenegraph.display_list import Group, Item, Paint, Pen, Shape
from animc.scenegraph.paints import dash_of, paint
from animc.scenegraph.transform import Transform

if TYPE_CHECKING:
    from animc.compose.composer import Moment

PenStyle = Literal["round", "sharp"]
_OUTLINED_BY = 0.7  # the share of a filled shape's reveal that its outline takes
_MOST_REMEMBERED = 256  # copies of one object


@dataclass(frozen=True)
class Sketch:
    moment: Moment
    entity: Entity
    values: dict[str, Any]  # its drawn keys, as floats
    outer: Transform  # the coordinates that its `at` is in
    place: Transform  # its own, with the origin at `at`

    @property
    def affine(self) -> Affine:
        return self.place.rigid if self.entity.spec.rigid else self.place.affine

    @property
    def reveal(self) -> float:
        return self.outer.reveal * min(max(self.values["reveal"], 0.0), 1.0)

    def pen(self, stroke: Paint | None, style: PenStyle = "round") -> Pen | None:
        zoom, width = self.place.zoom, self.values["stroke_width"]
        dash = dash_of(self.values.get("dash", ()), zoom)
        return Pen(stroke, width * zoom, style, dash) if stroke and width > 0 else None

    def paint_over(self, key: str, pixels: np.ndarray) -> Paint | None:
        """Its `fill` or `stroke`, for a shape whose points are already in output px."""
        look, affine = self.values.get(key), self.place.rigid
        return paint(
            look, affine.inverse().points(pixels) if isinstance(look, GradientValue) else pixels, affine
        )

    def shapes(self, path: Path, style: PenStyle = "round", filled: bool = True) -> list[Item]:
        """A path in its own coordinates, with its fill, stroke, dashes and reveal."""
        affine, reveal = self.affine, self.reveal
        fill = paint(self.values.get("fill"), path.points, affine) if filled else None
        pen = self.pen(paint(self.values.get("stroke"), path.points, affine), style)
        path = path.transformed(affine)
        if reveal >= 1 or not (fill or pen):
            return [Shape(path, fill, pen)] if fill or pen else []
        if fill is None:
            return [Shape(leading_part(path, reveal), None, pen)]
        # The outline draws itself, and the inside follows. A borrowed outline gives way to the inside.
        inside = max(0.0, (reveal - 0.5) * 2)
        traced = leading_part(path, reveal / _OUTLINED_BY) if reveal < _OUTLINED_BY else path
        outline = Shape(traced, None, pen or self.pen(fill, style), 1.0 if pen else 1 - inside * inside)
        return [Shape(path, fill, None, inside), outline] if inside else [outline]


class Painter:
    """Draws one object of some type. It may keep what it has worked out, but no frame may depend on that."""

    # Whether it reads the moment itself. Otherwise, equal values in an equal place look the same.
    live = False

    def __init__(self, entity: Entity) -> None:
        self.entity = entity

    def paint(self, sketch: Sketch) -> Iterable[Item]:
        """The object at full opacity."""
        raise NotImplementedError


class ReadingPainter(Painter):
    """Reads more from the moment than its keys, and draws anew only when something differs."""

    def __init__(self, entity: Entity, nodes: Iterable[Node]) -> None:
        """`nodes` are all that `read` depends on."""
        super().__init__(entity)
        self.live = is_changing(entity, {slot for node in nodes for slot in node.reads})
        self._last: dict[int, tuple[Any, list[Item]]] = {}

    def read(self, sketch: Sketch) -> Any:
        raise NotImplementedError

    def draw(self, sketch: Sketch, reading: Any) -> Iterable[Item]:
        raise NotImplementedError

    def paint(self, sketch: Sketch) -> Iterable[Item]:
        reading, row = self.read(sketch), sketch.place.row
        inputs, last = (reading, sketch.values, sketch.outer), self._last.get(row)
        if not last or last[0] != inputs:
            last = inputs, list(self.draw(sketch, reading))
            if row < _MOST_REMEMBERED:
                self._last[row] = last
        return last[1]


def is_changing(entity: Entity, reads: set[Slot]) -> bool:
    """Whether what reads these slots can differ between two frames that draw one row in one place."""
    changing = (
        slot.varies or (slot.copies and slot.copies.dynamic) for slot in reads - {*entity.space.px_slots}
    )
    return any(changing)


def faded(items: list[Item], opacity: float) -> list[Item]:
    """The items with an opacity that applies to them as a whole."""
    if opacity >= 1 or not items:
        return items
    if len(items) == 1 and isinstance(items[0].opacity, float):
        return [replace(items[0], opacity=items[0].opacity * opacity)]  # type: ignore[arg-type]
    return [Group(tuple(items), opacity)]
