"""Keys that rectangles, ellipses and images share: an `anchor`, and `around`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar

from animc.expr.graph import Node
from animc.expr.values import Point, Value
from animc.objects.shapes.outline import FilledSpec
from animc.schema.behaviour import DefaultPaint
from animc.schema.common_forms import ANCHOR, ANCHORS, TARGET
from animc.schema.keys import AnyKey, Key, Pair, PairKey, SignalKey, TargetKey, Values
from animc.schema.objects import ObjectSpec
from animc.schema.spec import Problem

SIZE_KEY = PairKey.named("size")  # each of these types declares its own


class AnchoredSpec(ObjectSpec):
    """Something rectangular, of which a chosen point goes at `at`."""

    anchor = Key[str](ANCHOR, "The point of it that goes at `at`, as seen on screen.", "center")

    @property
    def anchor_shares(self) -> Pair:
        return ANCHORS[self.anchor]

    def center(self, values: Values, down: float) -> Point | None:
        if self.anchor == "center":
            return None
        (width, height), (across, downwards) = values[SIZE_KEY], self.anchor_shares
        return width * (0.5 - across), height * ((0.5 - downwards) * down)

    def corners(self, values: Values) -> list[Point]:
        x, y = values[SIZE_KEY][0] / 2, values[SIZE_KEY][1] / 2
        return [(-x, -y), (x, -y), (x, y), (-x, y)]


class EnclosingSpec(FilledSpec):
    """A shape that can take its place and its size from another object."""

    enlargement: ClassVar[float] = 1.0  # how much larger than a box it must be to hold it

    around = TargetKey(TARGET, "In place of `at` and `size`: encloses that object, as an outline.")

    @property
    def default_paint(self) -> DefaultPaint | None:
        is_frame = self.has(EnclosingSpec.around) and not self.has(ObjectSpec.fill)
        return ("stroke", "accent") if is_frame else self.usual_paint

    @property
    def completes(self) -> tuple[SignalKey[Any, Any, Any], ...]:
        return (ObjectSpec.at, SIZE_KEY) if self.was_read(EnclosingSpec.around) else ()

    def completed(self, key: AnyKey, written: Value | None, values: Values, px: Node) -> Value:
        left, top, right, bottom = values[EnclosingSpec.around][:4]
        if key == ObjectSpec.at:
            return (left + right) / 2, (top + bottom) / 2
        sides = abs(right - left), abs(bottom - top)
        return tuple(
            side * self.enlargement + 2 * gap for side, gap in zip(sides, values[ObjectSpec.gap], strict=True)
        )

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        for key in (SIZE_KEY, AnchoredSpec.anchor):
            yield from self.one_of("a shape", EnclosingSpec.around, key, needed=False)
