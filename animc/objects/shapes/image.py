"""The `image` object."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from animc.bind.entity import Entity
from animc.expr.graph import Node
from animc.expr.state import TIME
from animc.expr.values import Value, as_point
from animc.frame.builder import BuildContext
from animc.frame.instanced_builder import Directions, InstancedBuilder
from animc.geometry.clipping import bounds
from animc.geometry.path import Affine, Path
from animc.objects.shapes.boxed import AnchoredSpec
from animc.scenegraph.display_list import Bitmap, Prototype, Sprite
from animc.scenegraph.nodes import GroupNode, ImageNode, PathNode, SceneNode
from animc.scenegraph.paints import paint
from animc.schema.behaviour import HiddenMotion
from animc.schema.decoded_image import DecodedImage
from animc.schema.forms import ImageFile, Kind, SignalForm
from animc.schema.keys import AnyKey, ArrayProperties, Key, Pair, PairKey, Properties, SignalKey, Values


class ImageSpec(AnchoredSpec):
    """An SVG, PNG, JPEG, WebP, GIF, AVIF, TIFF or BMP file. An animated one plays, unless it is an SVG."""

    takes_log_axes = True

    file = Key[DecodedImage](ImageFile(), "The file, relative to the scene.", required=True)
    size = PairKey(SignalForm(Kind.ANY, least=0), "A width, or `[width, height]`; by default its own pixels.")

    def hidden_motion(self, entity: Entity) -> HiddenMotion:
        return HiddenMotion(plays=self.file.animated)

    @property
    def keeps_proportions(self) -> bool:
        return True

    @property
    def completes(self) -> tuple[SignalKey[Any, Any, Any], ...]:
        return (ImageSpec.size,)

    def completed(self, key: AnyKey, written: Value | None, values: Values, px: Node) -> Value:
        width, height = self.file.size if self.was_read(ImageSpec.file) else (1, 1)
        if written is None:
            return px * width, px * height
        return (written, written * height / width) if isinstance(written, Node) else as_point(written)


class ImageBuilder(InstancedBuilder[ImageSpec]):
    spec_type = ImageSpec
    lengths = (ImageSpec.size,)

    def __init__(self, entity: Entity[ImageSpec]) -> None:
        super().__init__(entity)
        self.live = entity.spec.file.animated

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        props = context.props
        if min(props[ImageSpec.size]) <= 0:
            return ()
        bitmap = self.bitmap_at(context.frame.state[TIME] - props.get(ImageSpec.start, 0.0))
        upright = context.transform._replace(undistorted=None).upright  # a matrix does distort a picture
        placement = self._placement(props[ImageSpec.size], upright)
        corners = Path.boxes((0, 0, *self.spec.file.size))
        behind, border = (
            paint(props.get(key), corners.points, placement) for key in (ImageSpec.fill, ImageSpec.stroke)
        )
        nodes: list[SceneNode] = [PathNode(corners, behind, None, placement)] if behind else []
        nodes.append(ImageNode(bitmap, placement))
        if pen := context.pen(border, "sharp"):
            nodes.append(PathNode(corners, None, pen, placement))
        if context.reveal < 1:  # it is uncovered from the left
            left, top, right, bottom = bounds(placement.points(corners.points))
            margin = pen.width if pen else 1.0
            edge = left - margin + (right - left + 2 * margin) * context.reveal
            return [GroupNode(tuple(nodes), clip=(left - margin, top - margin, edge, bottom + margin))]
        return nodes

    def _placement(self, size: Pair, affine: Affine) -> Affine:
        """From the file's pixels to output px. `affine` places the anchor, with y down."""
        (width, height), (across, down) = self.spec.file.size, self.spec.anchor_shares
        return affine.after(
            Affine(size[0] / width, 0, 0, size[1] / height, -across * size[0], -down * size[1])
        )

    def bitmap_at(self, seconds: float) -> Bitmap:
        return self.spec.file.bitmap_at(seconds)

    def prototype(
        self, props: Properties, directions: Directions, warp: Affine, scale: float, bitmap: Bitmap | None
    ) -> Prototype | None:
        assert bitmap
        size, upright = props[ImageSpec.size], warp.after(Affine(directions[0], 0, 0, directions[1]))
        return Prototype(Sprite(bitmap, self._placement(size, upright))) if min(size) > 0 else None

    def can_instance(self, props: ArrayProperties, stretched: bool) -> bool:
        return not (ImageSpec.fill in props or ImageSpec.stroke in props)
