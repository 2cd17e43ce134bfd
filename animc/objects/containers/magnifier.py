"""The `magnifier` object. It draws its scene or panel once more at a larger scale, so it is sharp."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from animc import limits
from animc.effects.reveal import drawn_on
from animc.evaluate.properties import row_around
from animc.expr.values import BoxNodes
from animc.frame.builder import BuildContext, Builder
from animc.frame.context import Lens
from animc.geometry.clipping import grown
from animc.geometry.path import Affine, Box, Path
from animc.scenegraph.nodes import Extent, GroupNode, PathNode, SceneNode
from animc.scenegraph.transform import Transform
from animc.scenegraph.viewport import size_of
from animc.schema.common_forms import AREA
from animc.schema.forms import Kind, SignalForm
from animc.schema.keys import AreaKey, NumberKey, TargetKey
from animc.schema.objects import MATERIAL_KEYS, MOVING_KEYS, ObjectSpec
from animc.schema.spec import Problem

_EXISTS = BoxNodes._fields.index("exists")
_FACTOR = 3.0
_FILLED = 0.8  # the most of the area that an object takes at the default factor
_INSET = 24.0  # px at 720p around a named area
_RAYS = 0.4  # the opacity of the lines from the place to the area


class MagnifierSpec(ObjectSpec):
    """Shows a part of its scene or panel enlarged, and frames that part."""

    refused = (*MOVING_KEYS, *MATERIAL_KEYS, ObjectSpec.fill, ObjectSpec.count, ObjectSpec.emit)
    usual_paint = ("stroke", "ink")
    stroke_weight = 2 / 3
    fills_area = True
    passes_axes = True
    unmeasured = ("of", "factor")

    of = TargetKey(SignalForm(Kind.PLACE), "The point or the object that it shows.", required=True)
    factor = NumberKey(
        SignalForm(Kind.NUMBER, least=1, most=limits.MAGNIFICATION),
        "How much larger. By default 3, or less if the object would not fit.",
    )
    area = AreaKey(AREA, "Its part of the screen or of the panel around it.", "top_right")

    def problems(self) -> Iterator[Problem]:
        for key in filter(self.has, self.refused):
            yield Problem(
                key, f'a magnifier cannot have "{key}"', 'it looks at "of", and stands in its "area"'
            )
        yield from self.only_with(ObjectSpec.label, *self.label_keys)


class MagnifierBuilder(Builder[MagnifierSpec]):
    spec_type = MagnifierSpec
    live = True

    def _area(self, context: BuildContext) -> Box:
        """In output px."""
        (x, y, width, height), (left, top) = (
            context.props[MagnifierSpec.area],
            context.outer.viewport.area[:2],
        )
        box = left + x, top + y, left + x + width, top + y + height
        if isinstance(self.spec.area, str):
            box = grown(box, -min(_INSET * self.theme.unit, width / 8, height / 8))
        left, top, right, bottom = context.outer.on_screen(box)
        return left, top, right, bottom

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        return (GroupNode((), box=self._area(context)),)

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        frame, outer, area = context.frame, context.outer, self._area(context)
        of, (width, height) = context.props[MagnifierSpec.of], size_of(area)
        if len(of) == 3:  # a point in space
            of = (*outer.affine.inverse().point(*outer.seen(np.array(of)).tolist()),) * 2 + (0.0, 1.0)
        target = Extent.of_box((of[0], of[1], of[2], of[3])).bounds(outer.affine)
        if frame.lens or target is None or min(width, height) < 1 or not of[_EXISTS]:
            return ()
        share = max(size_of(target)[0] / width, size_of(target)[1] / height, _FILLED / _FACTOR)
        factor = min(max(context.props.get(MagnifierSpec.factor, _FILLED / share), 1.0), limits.MAGNIFICATION)
        x, y = (target[0] + target[2]) / 2, (target[1] + target[3]) / 2
        across, down = width / factor / 2, height / factor / 2
        place = x - across, y - down, x + across, y + down
        lens = Affine(factor, 0, 0, factor, area[0] - factor * place[0], area[1] - factor * place[1])

        stage_row = row_around(self.entity.copies, self.entity.space.stage.copies, frame.state, context.row)
        inside = Transform.inside(outer.viewport, lens.after(outer.screen), stage_row)
        paper = PathNode(Path.boxes(area), self.palette.paper)
        picture = (paper, *frame.magnified(self.entity, inside, Lens(factor, area)))
        nodes: list[SceneNode] = [GroupNode(picture, area, opacity=context.reveal, decoration=True)]
        if pen := context.pen(context.paint_over(MagnifierSpec.stroke, Path.boxes(area).points), "sharp"):
            marks = drawn_on(PathNode(Path.boxes(place), None, pen, name="frame"), context.reveal)
            if rays := _rays(place, area):
                marks.append(PathNode(Path.joined(rays), None, pen, opacity=_RAYS * context.reveal))
            nodes.insert(0, GroupNode(tuple(marks), decoration=True))
            nodes += drawn_on(PathNode(Path.boxes(area), None, pen, name="border"), context.reveal)
        return (GroupNode(tuple(nodes), box=area),)


def _rays(place: Box, area: Box) -> list[Path]:
    """The lines between like corners that pass outside both boxes."""
    rays = []
    for x, y in ((0, 1), (2, 1), (2, 3), (0, 3)):
        outwards = (area[x] - place[x]) * (x - 1), (area[y] - place[y]) * (y - 2)
        if outwards[0] * outwards[1] < 0:
            rays.append(Path.polyline(np.array([(place[x], place[y]), (area[x], area[y])])))
    return rays
