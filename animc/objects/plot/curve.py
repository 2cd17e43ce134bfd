"""The `curve` object: the graph of a function, a curve traced by a parameter, or that of an equation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

import numpy as np

from animc.bind.entity import Entity
from animc.diagnostics import InputError
from animc.evaluate.field_sampler import FieldSampler
from animc.expr.graph import Node
from animc.expr.values import Color, GradientNodes, Value, color_of
from animc.frame.builder import BuildContext, Builder
from animc.geometry import ragged
from animc.geometry.adaptive_sampling import sample_curve
from animc.geometry.clipping import clip_polyline, grown
from animc.geometry.measure import leading_part
from animc.geometry.path import Path
from animc.geometry.simplification import simplified
from animc.layout.pinned_text import is_automatic
from animc.objects.plot.areas import areas_between
from animc.scenegraph.nodes import Extent, PathNode, SceneNode
from animc.scenegraph.viewport import LOG_OF_ZERO
from animc.schema.behaviour import CurveExtent
from animc.schema.forms import Kind, SignalForm
from animc.schema.keys import NumberKey, PairKey, Values
from animc.schema.optics.keys import OpticalKeys
from animc.schema.spec import Problem

_SHADE = 0.25  # the opacity of an area that has no `fill`


class CurveSpec(OpticalKeys):
    """The graph of `y`, a `point` traced by `u`, or where an `equation` holds. It breaks at poles."""

    takes_log_axes = True
    usual_paint = ("stroke", "accent")
    stroke_weight = 4 / 3
    is_curve = True

    y = NumberKey(SignalForm(Kind.NUMBER, sampled=True), "A formula of `x`. A `fill` reaches to the x axis.")
    point = PairKey(
        SignalForm(Kind.POINT, sampled=True),
        "A formula of `u`. A `fill` closes through the origin, `at`, like a sector.",
    )
    equation = NumberKey(SignalForm(Kind.EQUATION, sampled=True), "In `x` and `y`, such as `x^2 + y^2 == 4`.")
    fill_to = NumberKey(
        SignalForm(Kind.NUMBER, sampled=True),
        "A formula of `x`: the area between its graph and `y` is filled.",
    )
    range = PairKey(SignalForm(Kind.RANGE), "Of `x`, by default the view's; or of `u`, by default 0 to 1.")

    @property
    def samples(self) -> tuple[str, ...]:
        if self.has(CurveSpec.equation):
            return ("x", "y") + ("u",) * self.has(CurveSpec.point)
        return ("x",) * self.has(CurveSpec.y) + ("u",) * self.has(CurveSpec.point)

    @property
    def follows_view(self) -> bool:
        return self.has(CurveSpec.equation) or (self.has(CurveSpec.y) and not self.has(CurveSpec.range))

    @property
    def fits_view(self) -> bool:
        return not self.has(CurveSpec.equation)

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of("a curve", CurveSpec.y, CurveSpec.point, CurveSpec.equation)
        if self.has(CurveSpec.fill_to) and not self.has(CurveSpec.y):
            yield Problem(
                CurveSpec.fill_to, '"fill_to" is for the graph of a function', 'give the curve as "y"'
            )
        if self.is_optical and self.has(CurveSpec.equation):
            hint = 'give it as "y", or as a "point" of u'
            yield Problem(CurveSpec.equation, 'rays cannot meet a curve with an "equation"', hint)
        if self.has(CurveSpec.equation):
            if self.has(CurveSpec.fill):
                hint = 'use "stroke"; to shade a region, use a field with "fill: red if x < y else none"'
                yield Problem(CurveSpec.fill, 'a curve with an "equation" has no inside to fill', hint)
            for key in filter(self.has, self.target_keys):
                message = f'a curve with an "equation" has no size by which "{key}" could place it'
                yield Problem(key, message, 'move its origin with "at"')

    def curve_extent(self, values: Values, samples: Mapping[str, Node]) -> CurveExtent:
        if self.has(CurveSpec.equation):
            message = 'a curve with an "equation" cannot be a wall, a track or a body'
            raise InputError(message, self.where(CurveSpec.equation), 'give it as "y", or as a "point" of u')
        ends, number = values.get(CurveSpec.range), values[CurveSpec.rotation].graph.number
        if point := values.get(CurveSpec.point):
            return CurveExtent(point, ends or (number(0), number(1)))
        return CurveExtent((samples["x"], values[CurveSpec.y]), ends)

    def curve_extents(self, values: Values, samples: Mapping[str, Node]) -> list[CurveExtent]:
        own = self.curve_extent(values, samples)
        if CurveSpec.fill_to not in values:
            return [own]
        return [own, own._replace(point=(own.point[0], values[CurveSpec.fill_to]))]


class CurveBuilder(Builder[CurveSpec]):
    spec_type = CurveSpec

    def __init__(self, entity: Entity[CurveSpec]) -> None:
        super().__init__(entity)
        self._is_graph = CurveSpec.y in entity.values
        values = entity.values
        self._implicit = CurveSpec.equation in values
        if self._implicit:
            _require_drawable(entity)
            nodes: tuple[Node, ...] = (values[CurveSpec.equation],)
        else:
            nodes = (values[CurveSpec.y],) if self._is_graph else values[CurveSpec.point]
        self._sampler = FieldSampler(entity, nodes)
        self._other = (
            FieldSampler(entity, (values[CurveSpec.fill_to],)) if CurveSpec.fill_to in values else None
        )
        self.live = self._sampler.changing or bool(self._other and self._other.changing)

    def drawn_values(self) -> dict[str, Value]:
        """With `fill_to` and no `fill`, the area is a shade of the line's colour."""
        values = super().drawn_values()
        if self._other and CurveSpec.fill not in values:
            line = values[CurveSpec.stroke]
            line = line.colors[0] if isinstance(line, GradientNodes) else line
            if not isinstance(line, Color) or line.channels[3].constant == 0:
                line = color_of(self.entity.graph, self.palette.accents[0])
            values[CurveSpec.fill] = Color((*line.channels[:3], line.channels[3] * _SHADE))
        return values

    def _solutions(self, context: BuildContext) -> list[Path]:
        """The lines on which its equation holds, from left to right."""
        from animc.objects.plot.contours import implicit_lines

        ends, width = context.props.get(CurveSpec.range), context.props[CurveSpec.stroke_width]
        make = partial(implicit_lines, context, self._sampler, CurveSpec.equation, ends)
        if self._sampler.changing:
            return make()
        return context.frame.memo.keep(
            (self, context.row), (context.transform._replace(reveal=1.0), ends, width), make
        )

    def _sampled(
        self, context: BuildContext, start: float, end: float, sampler: FieldSampler | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Shares of the way, and the points there in output px."""
        transform, state, sampler = context.transform, context.frame.state, sampler or self._sampler

        def points_at(along: np.ndarray) -> np.ndarray:
            if self._is_graph:
                points = np.stack([along, sampler(state, transform.row, x=along)[0]], axis=1)
            else:
                points = sampler(state, transform.row, u=along).T
            with np.errstate(all="ignore"):
                return transform.affine.points(points)

        window = grown(transform.window, context.props[CurveSpec.stroke_width] * transform.zoom)
        return sample_curve(points_at, start, end, window)

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        """The part in view. A curve that is wholly outside has its box on the nearest edge."""
        if self._implicit:
            return self._measured_solutions(context)
        start, end, _ = self._range(context)
        if start == end:
            return ()
        window, pieces = context.transform.window, _unbroken(self._sampled(context, start, end)[1])
        seen = [part for piece in pieces for _, part in clip_polyline(piece, window)] or pieces
        if self._other:
            if context.frame.measuring or CurveSpec.fill in context.props:  # a label keeps to its own graph
                others = _unbroken(self._sampled(context, start, end, self._other)[1])
                seen += [part for piece in others for _, part in clip_polyline(piece, window)] or others
        elif seen and CurveSpec.fill in context.props:
            seen += [self._ground(context, np.concatenate(seen))]
        return [PathNode(Path.polyline(part.clip(window[:2], window[2:]))) for part in seen]

    def _measured_solutions(self, context: BuildContext) -> list[SceneNode]:
        lines, window = self._solutions(context), context.transform.window
        rings = (np.concatenate([line.points, line.points[: line.closed[0]]]) for line in lines)
        return [PathNode(Path.polyline(part)) for ring in rings for _, part in clip_polyline(ring, window)]

    def _drawn_solutions(self, context: BuildContext) -> list[SceneNode]:
        """Its branches are revealed side by side."""
        from animc.objects.plot.contours import stroked

        lines, window = self._solutions(context), context.transform.window
        extent = Path.joined(lines).points.clip(window[:2], window[2:])
        if not lines or not (pen := context.pen(context.paint_over(CurveSpec.stroke, extent))):
            return []
        path = Path.joined([leading_part(line, context.reveal) for line in lines])
        path, pen = stroked(context, path, pen, self._sampler.changing)
        return [PathNode(path, None, pen, extent=Extent(extent))]

    def _area_between(
        self,
        context: BuildContext,
        start: float,
        end: float,
        revealed: float,
        own: tuple[np.ndarray, np.ndarray],
    ) -> list[SceneNode]:
        other, window = self._sampled(context, start, end, self._other), context.transform.window
        whole = areas_between(own, other, 1.0)
        areas = whole if revealed >= 1 else areas_between(own, other, revealed)
        if not areas:
            return []
        visible = np.concatenate(whole).clip(window[:2], window[2:])
        path = Path.joined([Path.polygon(area) for area in areas])
        fill = context.paint_over(CurveSpec.fill, visible)
        return [PathNode(path, fill, extent=Extent(visible), name="fill")] if fill else []

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        if not self.live or context.row:
            return self._nodes(context)
        read = [sampler.inputs(context.frame.state) for sampler in (self._sampler, self._other) if sampler]
        inputs = read, context.props, context.outer
        return context.frame.memo.keep((self, "nodes"), inputs, lambda: tuple(self._nodes(context)))

    def _nodes(self, context: BuildContext) -> Iterable[SceneNode]:
        if self._implicit:
            return self._drawn_solutions(context)
        start, end, revealed = self._range(context)
        if start == end or revealed <= 0:
            return ()
        window = context.transform.window
        shares, points = self._sampled(context, start, end)
        nodes = self._area_between(context, start, end, revealed, (shares, points)) if self._other else []
        # Gradients span what can be seen of the whole curve, so they stay put while it is revealed.
        extent = points[~np.isnan(points[:, 0])].clip(window[:2], window[2:])
        if revealed < 1:
            count = int(np.searchsorted(shares, revealed))
            between = (revealed - shares[count - 1]) / (shares[count] - shares[count - 1])
            tip = points[count - 1] + (points[count] - points[count - 1]) * between
            points = np.concatenate([points[:count], [tip]])
        pieces = _unbroken(points)
        if not pieces:
            return ()
        if CurveSpec.fill in context.props and not self._other:
            ground = self._ground(context, extent).clip(window[:2], window[2:])
            visible = np.concatenate([extent, ground])
            if fill := context.paint_over(CurveSpec.fill, visible):
                areas = [np.concatenate([piece, self._ground(context, piece[[-1, 0]])]) for piece in pieces]
                nodes.append(
                    PathNode(
                        Path.joined([Path.polygon(area) for area in areas]),
                        fill,
                        extent=Extent(visible),
                        name="fill",
                    )
                )
        if pen := context.pen(context.paint_over(CurveSpec.stroke, extent)):
            nodes.append(
                PathNode(
                    Path.joined([Path.polyline(piece) for piece in pieces]), None, pen, extent=Extent(extent)
                )
            )
        return nodes

    def _range(self, context: BuildContext) -> tuple[float, float, float]:
        """Where to begin and end, and the share of that which is revealed."""
        if not self._is_graph:
            start, end = context.props.get(CurveSpec.range, (0.0, 1.0))
            return start, end, context.reveal
        left, _, right, _ = context.transform.visible_part(context.transform.affine)
        start, end = context.props.get(CurveSpec.range, (left, right))
        front, spare = start + (end - start) * context.reveal, right - left
        start, end = (min(max(x, left - spare), right + spare) for x in (start, end))
        return start, end, (front - start) / (end - start) if context.reveal < 1 and start != end else 1.0

    def _ground(self, context: BuildContext, points: np.ndarray) -> np.ndarray:
        """What the fill reaches from these points: the x axis, or `at`."""
        affine = context.transform.affine
        if not self._is_graph:
            return np.array([(affine.dx, affine.dy)])
        floor = LOG_OF_ZERO if self.entity.space.logs[1] else 0.0
        return affine.points(affine.inverse().points(points) * (1.0, 0.0) + (0.0, floor))


def _require_drawable(curve: Entity[CurveSpec]) -> None:
    where = curve.spec.where(CurveSpec.equation)
    if is_automatic(curve.space):
        hint = "write both ranges, as in view: {x: [-4, 4], y: [-3, 3]}"
        raise InputError('an automatic view cannot be fitted to a curve with an "equation"', where, hint)
    if curve.values[CurveSpec.equation].reads.isdisjoint(curve.sample_slots.values()):
        raise InputError("this equation has neither x nor y in it", where, "write it like x^2 + y^2 == 4")


def _unbroken(points: np.ndarray) -> list[np.ndarray]:
    edges = ragged.runs(~np.isnan(points[:, 0])).tolist()
    return [simplified(points[start:stop]) for start, stop in edges if stop - start > 1]
