"""The `point` object: a dot whose id is also its position in formulas."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from animc.expr.graph import Node
from animc.expr.signal import Latex, WrittenText
from animc.expr.values import Value, color_of
from animc.frame.builder import BuildContext
from animc.frame.cutting import RIM, is_plotted_point
from animc.geometry.clipping import contains, grown
from animc.objects.shapes.circle import CircleBuilder, CircleSpec
from animc.scenegraph.nodes import GroupNode, PathNode, SceneNode
from animc.schema.common_forms import EXTENT
from animc.schema.keys import AnyKey, Key, NumberKey, SignalKey, TextKey, Values
from animc.schema.objects import LABEL, LabelSpec

_RADIUS = 2.0  # stroke widths


class PointSpec(CircleSpec):
    """A dot whose id is also its position in formulas. With only a `stroke` it is hollow."""

    usual_paint = ("fill", "ink")
    is_point = True

    radius = NumberKey(EXTENT, "By default twice the `stroke_width`.")
    label = TextKey(LABEL, "Its name, on the least obstructed side. One letter is set as maths.")

    def get(self, key: Key[Any]) -> Any:
        value = super().get(key)
        if isinstance(value, LabelSpec) and value.was_read(LabelSpec.text):
            return value.replacing(text=_as_maths(value.text))
        return _as_maths(value)

    @property
    def completes(self) -> tuple[SignalKey[Any, Any, Any], ...]:
        return (PointSpec.radius,)

    def completed(self, key: AnyKey, written: Value | None, values: Values, px: Node) -> Value:
        return values[PointSpec.stroke_width] * _RADIUS * px if written is None else written


def _as_maths(label: Any) -> Any:
    """A Latin letter, perhaps with primes, as books set it."""
    if not (isinstance(label, WrittenText) and label.parts == (label.text,)):
        return label
    letter = label.text.rstrip("'")
    is_name = len(letter) == 1 and letter.isascii() and letter.isalpha()
    return label._replace(parts=(Latex((label.text,)),)) if is_name else label


class PointBuilder(CircleBuilder):
    spec_type = PointSpec

    def drawn_values(self) -> dict[str, Value]:
        values = super().drawn_values()
        values.setdefault(PointSpec.fill, color_of(self.entity.graph, self.palette.paper))
        if PointSpec.stroke not in self.entity.values:  # a `stroke_width` alone sets its size
            values.pop(PointSpec.stroke, None)
        return values

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        transform = context.transform
        middle = (transform.affine.dx, transform.affine.dy) * 2
        if is_plotted_point(self.entity) and not contains(grown(transform.window, RIM), middle):
            return ()
        return super().build(context) or (GroupNode(()),)  # without a dot, it still has its label

    def node(self, context: BuildContext) -> PathNode:
        return super().node(
            context._replace(transform=context.transform._replace(rigid=context.transform.level))
        )
