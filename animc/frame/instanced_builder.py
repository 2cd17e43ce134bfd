"""The base class of builders whose copies can be drawn as instances of a few shared prototypes."""

from __future__ import annotations

from typing import ClassVar

from animc.expr.state import Numbers
from animc.expr.values import Value, color_of
from animc.frame.builder import Builder, S
from animc.geometry.path import Affine
from animc.scenegraph.display_list import Bitmap, Prototype
from animc.schema.keys import AnyKey, ArrayProperties, Properties
from animc.schema.objects import ObjectSpec

Directions = tuple[float, float]  # see Transform.directions


class InstancedBuilder(Builder[S]):
    """Copies whose `lengths` are in proportion, and whose `counts` are equal, share a prototype."""

    lengths: ClassVar[tuple[AnyKey, ...]] = ()  # the keys that grow with the shape
    counts: ClassVar[tuple[AnyKey, ...]] = ()  # the other keys that its outline depends on
    filled: ClassVar[bool] = True

    def drawn_values(self) -> dict[str, Value]:
        values = super().drawn_values()
        if self.spec.has(ObjectSpec.dash) or self.spec.has(ObjectSpec.stroke_width):  # both ask for a stroke
            values.setdefault(ObjectSpec.stroke, color_of(self.entity.graph, self.palette.ink))
        return values

    def prototype(
        self, props: Properties, directions: Directions, warp: Affine, scale: float, bitmap: Bitmap | None
    ) -> Prototype | None:
        """The shape with these lengths and counts after `warp`, fine enough for `scale` px a unit."""
        raise NotImplementedError

    def can_instance(self, props: ArrayProperties, stretched: bool) -> bool:
        """Whether prototypes can show these copies. `stretched` says whether the view is."""
        return True

    def bitmap_at(self, seconds: float) -> Bitmap | None:
        """For an image: the frame that shows after it has played so long."""
        return None

    def disc_radius(self, props: ArrayProperties) -> Numbers | None:
        """For a disc, whose radial gradient can then be drawn as a sprite."""
        return None

    def segment(self, props: ArrayProperties) -> tuple[tuple[Numbers, Numbers], ...] | None:
        """For one straight line: its two ends. All such lines share a prototype, whatever their direction."""
        return None
