"""The `combine` object: the union, intersection or difference of shapes, as one shape."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

from animc.effects.reveal import drawn_on
from animc.frame.builder import BuildContext, Builder
from animc.geometry.clipping import grown
from animc.geometry.combination import combined
from animc.geometry.path import Box, Path
from animc.objects.containers.group import MEETING_KEYS, members_of, named
from animc.objects.shapes.outline import FilledSpec
from animc.objects.shapes.path import PathSpec
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.schema.forms import Choice
from animc.schema.keys import Key
from animc.schema.objects import ObjectSpec
from animc.schema.optics.keys import OpticalKeys
from animc.schema.spec import Problem
from animc.schema.stages import ContainerKeys

_OF_THE_WHOLE = (
    *(ObjectSpec.fill, ObjectSpec.stroke, ObjectSpec.stroke_width, ObjectSpec.dash, ObjectSpec.opacity),
    *(ObjectSpec.reveal, ObjectSpec.fade, ObjectSpec.label, ObjectSpec.trail),
    *(OpticalKeys.refractive_index, OpticalKeys.mirror, OpticalKeys.opaque),
)
_MARGIN = 4  # widths of the window around it, beyond which a huge shape is cut off


class CombineSpec(ContainerKeys, FilledSpec):
    """One shape with one outline, made of the shapes in its `objects`."""

    is_group = True
    merges = True

    mode = Key[str](
        Choice("union", "intersection", "difference"), "A `difference` is the first less all others.", "union"
    )

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if not self.has(CombineSpec.objects):
            yield Problem(None, 'a combine needs "objects"')
        for key in filter(self.has, (*MEETING_KEYS, *[CombineSpec.edges] * (self.mode != "union"))):
            yield Problem(key, f'a combine cannot have "{key}"', "for a body of several parts, use a group")
        for one in members_of(self):
            if not (isinstance(one, FilledSpec | PathSpec) or one.is_group):
                hint = "combine circles, ellipses, rects, polygons, stars, paths, and groups of them"
                yield Problem(CombineSpec.objects, f"{named(one)} is no shape with an inside", hint)
            for key in filter(one.has, (*_OF_THE_WHOLE, *MEETING_KEYS)):
                hint = "remove it; what is drawn is the combine, with its own keys"
                message = f'{named(one)} is only a part of this shape, so it cannot have "{key}"'
                yield Problem(CombineSpec.objects, message, hint)


class CombineBuilder(Builder[CombineSpec]):
    spec_type = CombineSpec
    live = True

    def _outline(self, context: BuildContext, within: Box | None) -> Path:
        frame, inside = context.frame, context.transform
        shapes = [
            [node.output_path for node in copy if isinstance(node, PathNode)]
            for child in self.entity.children
            for copy in frame.shapes(child, inside)
        ]
        inputs = within, [[(path.points.tobytes(), path.ends) for path in shape] for shape in shapes]
        key = self, context.row, within is None
        return frame.memo.keep(key, inputs, partial(combined, self.spec.mode, shapes, within))

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        path = self._outline(context, None)
        return (PathNode(path),) if path.ends else ()

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        window = context.transform.window
        path = self._outline(context, grown(window, _MARGIN * (window[2] - window[0])))
        if not path.ends:
            return ()
        fill, stroke = (
            context.paint_over(key, path.points) for key in (CombineSpec.fill, CombineSpec.stroke)
        )
        pen = context.pen(stroke, "sharp")
        if not (fill or pen):
            return ()
        node = context.frame.memo.get((self, context.row), PathNode, path, fill, pen)
        return drawn_on(node, context.reveal, context.pen(fill, "sharp"))
