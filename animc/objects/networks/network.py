"""Draws the `network` object."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from animc import color
from animc.bind.entity import Entity
from animc.bind.text_choices import nodes_in
from animc.color import Rgba
from animc.diagnostics import InputError
from animc.effects.entrances import entering
from animc.evaluate.text_colors import cluster_colors
from animc.evaluate.text_templates import TextFiller, located, style_of
from animc.evaluate.value_ranges import sampled_states
from animc.expr.program import Program
from animc.expr.values import TextTemplate
from animc.frame.builder import BuildContext, ReadingBuilder
from animc.geometry import outlines
from animc.geometry.arrowheads import NECK, arrow_corners, head_length
from animc.geometry.measure import arc_lengths, leading_part
from animc.geometry.networks.routes import beside, points_along
from animc.geometry.networks.structure import lengths
from animc.geometry.path import Affine, Box, Path
from animc.layout.pinned_text import MARGIN
from animc.layout.text_placement import placed
from animc.lazy_regex import regex
from animc.objects.networks.arrangement import NetworkArrangement, TextSizes, arranged, laid_out, scaled_into
from animc.objects.networks.spec import NetworkSpec
from animc.objects.programs.sides import given_side, shared_room, shares_stage
from animc.objects.programs.stacked import height_under_figure
from animc.objects.text.label import plate
from animc.scenegraph.display_list import Pen
from animc.scenegraph.nodes import GroupNode, PathNode, SceneNode
from animc.scenegraph.paints import dash_of, rgba
from animc.scenegraph.transform import Transform, tolerance
from animc.scenegraph.viewport import Size, size_of
from animc.schema.common_forms import ANCHORS
from animc.schema.theme import legible_on
from animc.simulate.run import Run
from animc.text.errors import TextError
from animc.text.layout import Maths, TextBlock, Words, lay_out

if TYPE_CHECKING:
    from animc.evaluate.text_templates import Pieces

# In em:
_RADIUS, _LARGEST_RADIUS = 0.85, 1.1  # for a longer name, the nodes become ellipses
_AROUND_NAME = 0.3
_SMALL = 0.85  # the size of weights and labels
_INK_HEIGHT = 0.9  # of a line of them

_SURVEYED = 48  # instants at which the labels are measured
_MATHS = regex(r"\$([^$]+)\$")


class _Placement(NamedTuple):
    arrangement: NetworkArrangement
    affine: Affine  # from its radii to output px
    em: float  # in output px
    zoom: float  # output px for a px of its strokes


class NetworkBuilder(ReadingBuilder[NetworkSpec]):
    spec_type = NetworkSpec

    def __init__(self, entity: Entity[NetworkSpec]) -> None:
        self._texts = entity.values.get(NetworkSpec.label) or ()
        super().__init__(entity, [node for text in self._texts for node in nodes_in(entity.binding, text)])
        self._network = entity.spec.network(entity)
        self._filler = TextFiller(entity.binding, entity.copies)
        self._sizes: TextSizes | None = None

    def _block(self, words: str, size: float) -> TextBlock:
        """A name or a weight, as typed but for maths between dollars."""
        parts = enumerate(_MATHS.split(words))
        pieces: Pieces = tuple(Maths(part) if n % 2 else Words(part) for n, part in parts if part)
        try:
            return lay_out(pieces or (Words(""),), style_of(self.entity.binding, size=size, align="center"))
        except TextError as error:
            raise located(error, [TextTemplate((), "", self.spec.where(NetworkSpec.links))]) from None

    @cached_property
    def _names(self) -> list[TextBlock]:
        return [self._block(name, 1.0) for name in self._network.names]

    @cached_property
    def _weights(self) -> list[TextBlock]:
        return [self._block(weight, _SMALL) for weight in self._network.weights]

    @cached_property
    def _radii(self) -> Size:
        """In em. All nodes are as large as the longest name needs."""
        across = max(_RADIUS, max(name.width for name in self._names) / 2 + _AROUND_NAME)
        down = max(name.height for name in self._names) * _RADIUS / 1.2
        return (across, max(across, down)) if across <= _LARGEST_RADIUS else (across * 1.08, down)

    def _half(self, block: TextBlock) -> Size:
        height = block.height - (1.2 - _INK_HEIGHT) * _SMALL
        return (block.width / 2 / self._radii[0], height / 2 / self._radii[1]) if block.inks else (0.0, 0.0)

    def _text_sizes(self, run: Run) -> TextSizes:
        """The largest over the run, so that nothing moves when a label changes."""
        if self._sizes is None:
            labels, copies = np.zeros((len(self._names), 2)), self.entity.copies
            numbers = Program([self.entity.graph.lift(text.number, copies) for text in self._texts])
            for state in sampled_states(run, _SURVEYED if self.live else 2) if self._texts else ():
                for node, number in enumerate(numbers(state) if not copies or copies.size(state) else ()):
                    with suppress(InputError):  # it may not be drawn then
                        block = self._filler.block(np.ravel(number)[0], state, size=_SMALL, align="center")
                        labels[node] = np.maximum(labels[node], self._half(block))
            weights = tuple(map(self._half, self._weights))
            self._sizes = TextSizes(weights, tuple((across, down) for across, down in labels.tolist()))
        return self._sizes

    def read(self, context: BuildContext) -> list[TextBlock]:
        """The label of each node."""
        frame, numbers = context.frame, context.props.get(NetworkSpec.label, ())
        self._filler.stabilize_numbers(frame.run)
        return [
            self._filler.block(one, frame.state, context.row, size=_SMALL, align="center") for one in numbers
        ]

    def _room(self, context: BuildContext) -> Box:
        """In design px. A named one is a share of what pinned texts and captions leave."""
        left, top, right, bottom = context.outer.viewport.area
        if NetworkSpec.area in context.props:
            x, y, width, height = context.props[NetworkSpec.area]
            return left + x, top + y, left + x + width, top + y + height
        assert isinstance(self.spec.area, str)
        taken = context.frame.layout.margins.reserved(self.entity.space.stage)
        margin = min(MARGIN * self.theme.unit, min(right - left, bottom - top) / 16)
        ends = []
        for axis, (low, high) in enumerate(((left, right), (top, bottom))):
            anchor, middle = ANCHORS[self.spec.area][axis], (low + high) / 2
            low = max(low + taken[axis], middle if anchor == 1 else low)
            high = min(high - taken[axis + 2], middle if anchor == 0 else high)
            ends.append((low + margin, high - margin))
        room = ends[0][0], ends[1][0], ends[0][1], ends[1][1]
        left, top, right, bottom = shared_room(context, room, 1.0) if shares_stage(self.entity) else room
        inputs = self.entity.space.stage, given_side(self.spec), bottom - top
        under = context.frame.memo.get((self, "under"), height_under_figure, *inputs)
        return left, top, right, bottom - (under and under + margin)

    def _placement(self, context: BuildContext) -> _Placement:
        props, network, memo = context.props, self._network, context.frame.memo
        size, sizes = props[NetworkSpec.font_size], self._text_sizes(context.frame.run)
        radii = np.array(self._radii) * size  # in design px
        room = self._room(context) if self.spec.has(NetworkSpec.area) else None
        free = (
            (max(size_of(room)[0], 1.0) / radii.item(0), max(size_of(room)[1], 1.0) / radii.item(1))
            if room
            else None
        )
        written = None
        if NetworkSpec.positions in props:
            by_name = dict(
                zip((word.text for word, _ in self.spec.positions), props[NetworkSpec.positions], strict=True)
            )
            written = tuple(by_name[name] for name in network.names), context.outer.viewport.scale

        def arrange() -> NetworkArrangement:
            if written is None:
                return arranged(network, laid_out(network, self.spec.layout, sizes, free), sizes)
            points = np.array(written[0]) * written[1] / radii
            return arranged(network, scaled_into(points, network, sizes, free) if free else points, sizes)

        arrangement = memo.keep((self, "arrangement", context.row), (free, written, size), arrange)
        left, top, right, bottom = arrangement.box
        own, transform, shrunk = Affine(radii.item(0), 0, 0, radii.item(1)), context.transform, 1.0
        if room or not written:
            own = own.after(Affine(dx=-(left + right) / 2, dy=-(top + bottom) / 2))
        if room and free:
            shrunk = min(1.0, free[0] / (right - left), free[1] / (bottom - top))
            transform = Transform.inside(context.outer.viewport, context.outer.screen)
            transform = transform.moved((0.0, 0.0), props[NetworkSpec.rotation], props[NetworkSpec.scale])
        px = transform.px * shrunk
        affine = transform.upright.after(Affine(px, 0, 0, px))
        if room:
            x, y = transform.screen.point((room[0] + room[2]) / 2, (room[1] + room[3]) / 2)
            affine = affine._replace(dx=x, dy=y)
        return _Placement(
            arrangement, affine.after(own), size * transform.zoom * shrunk, transform.zoom * shrunk
        )

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        """Its box does not depend on its colours, which may read that box."""
        ink, network = self.palette.ink, self._network
        colors = {"fill": (ink,) * len(network.names), "stroke": (ink,) * len(network.weights)}
        props: Any = context.props
        return self.build_from(context._replace(props=props | colors), [])

    def build_from(self, context: BuildContext, reading: list[TextBlock]) -> Iterable[SceneNode]:
        props, memo = context.props, context.frame.memo
        if props[NetworkSpec.font_size] <= 0:
            return ()
        place = self._placement(context)
        pen = Pen(
            self.palette.ink,
            props[NetworkSpec.stroke_width] * place.zoom,
            "round",
            dash_of(props.get(NetworkSpec.dash, ()), place.zoom),
        )

        def kept(make: Any, number: int, *inputs: Any) -> SceneNode:
            key = self, make.__name__, context.row, number
            return memo.keep(key, (place, *inputs), lambda: make(place, number, *inputs))

        strokes = [rgba(one) for one in props[NetworkSpec.stroke]]
        nodes = [
            kept(self._link, n, replace(pen, paint=one))
            for n, one in enumerate(strokes)
            if one[3] and pen.width > 0
        ]
        nodes += [
            kept(self._weight, n, one[3]) for n, one in enumerate(strokes) if one[3] and self._weights[n].inks
        ]
        nodes += [kept(self._label, n, block) for n, block in enumerate(reading) if block.inks]
        nodes += [kept(self._node, n, rgba(one)) for n, one in enumerate(props[NetworkSpec.fill])]
        return (
            nodes if context.reveal >= 1 else entering(GroupNode(tuple(nodes)), context.reveal, "draw", 1.0)
        )

    def _link(self, place: _Placement, number: int, pen: Pen) -> SceneNode:
        line = place.affine.points(place.arrangement.lines[number])
        length = arc_lengths(line)[-1].item()
        if not (self._network.directed and length > 0):
            return PathNode(Path.polyline(line), None, pen, name="link")
        head = min(head_length(pen.width, self.theme.unit * place.zoom), 0.6 * length)
        way = line[-1] - points_along(line, np.array([length - head]))[0]
        corners = arrow_corners(line[-1], way / lengths(way), head, 0.0, head)[[0, 1, 2, 6]]
        shaft = leading_part(Path.polyline(line), 1 - 0.9 * NECK * head / length)
        parts = PathNode(shaft, None, pen), PathNode(Path.polygon(corners, simple=True), pen.paint)
        return GroupNode(parts, name="link")

    def _text(self, place: _Placement, block: TextBlock, middle: np.ndarray, ink: Rgba) -> SceneNode:
        """It stays level however the network is turned."""
        screen = Affine(place.em, 0, 0, place.em, *place.affine.point(*middle.tolist()))
        return placed(block, (0.0, 0.0), ink, screen=screen, colors=cluster_colors(self.entity, block))

    def _on_plate(self, place: _Placement, text: SceneNode) -> tuple[SceneNode, ...]:
        return plate(
            text.ink_bounds() or (0.0, 0.0, 0.0, 0.0), 0.16 * place.em, self.palette.paper, 1.0
        ), text

    def _weight(self, place: _Placement, number: int, opacity: float) -> SceneNode:
        text = self._text(place, self._weights[number], place.arrangement.weights[number], self.palette.ink)
        return GroupNode(self._on_plate(place, text), name="weight", opacity=opacity)

    def _node(self, place: _Placement, number: int, fill: Rgba) -> SceneNode:
        middle, palette = place.arrangement.points[number], self.palette
        affine = place.affine.after(Affine(1, 0, 0, 1, *middle.tolist()))
        seen = color.mix(palette.paper, (*fill[:3], 1.0), fill[3])
        ink = palette.ink_on(seen)
        rim = Pen(palette.ink, self.theme.stroke_width * place.zoom * 2 / 3)
        disc = PathNode(
            outlines.ellipse(1, 1, tolerance(affine)), fill if fill[3] else None, rim, affine, name="cell"
        )
        return GroupNode((disc, self._text(place, self._names[number], middle, ink)), name="node")

    def _label(self, place: _Placement, number: int, block: TextBlock) -> SceneNode:
        arrangement, palette = place.arrangement, self.palette
        way = (
            arrangement.label_ways[number] if arrangement.label_ways[number].any() else np.array([0.0, -1.0])
        )
        middle = beside(arrangement.points[number], way, np.array(self._half(block)))
        text = self._text(
            place, block, middle, legible_on(palette.paper, palette.accents[1 % len(palette.accents)])
        )
        return GroupNode(self._on_plate(place, text), name="label", decoration=True)
