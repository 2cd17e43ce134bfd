"""The `curve` object: the graph of a function, or a curve traced by a parameter."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from animc.bind.entity import Entity
from animc.evaluate.field_sampler import FieldSampler
from animc.expr.graph import Node
from animc.frame.builder import BuildContext, Builder
from animc.geometry.adaptive_sampling import sample_curve
from animc.geometry.clipping import clip_polyline, grown
from animc.geometry.path import Path
from animc.geometry.simplification import simplified
from animc.scenegraph.nodes import Extent, PathNode, SceneNode
from animc.scenegraph.viewport import LOG_OF_ZERO
from animc.schema.behaviour import CurveExtent
from animc.schema.forms import Kind, SignalForm
from animc.schema.keys import NumberKey, PairKey, Values
from animc.schema.objects import ObjectSpec
from animc.schema.spec import Problem


class CurveSpec(ObjectSpec):
    """The graph of `y` against `x`, or a `point` traced by `u`. It breaks at poles."""

    takes_log_axes = True
    usual_paint = ("stroke", "accent")
    stroke_weight = 4 / 3
    is_curve = True

    y = NumberKey(SignalForm(Kind.NUMBER, sampled=True), "A formula of `x`. A `fill` reaches to the x axis.")
    point = PairKey(
        SignalForm(Kind.POINT, sampled=True),
        "A formula of `u`. A `fill` closes through the origin, `at`, like a sector.",
    )
    range = PairKey(SignalForm(Kind.RANGE), "Of `x`, by default the view's; or of `u`, by default 0 to 1.")

    @property
    def samples(self) -> tuple[str, ...]:
        return ("x",) * self.has(CurveSpec.y) + ("u",) * self.has(CurveSpec.point)

    @property
    def follows_view(self) -> bool:
        return self.has(CurveSpec.y) and not self.has(CurveSpec.range)

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of("a curve", CurveSpec.y, CurveSpec.point)

    def curve_extent(self, values: Values, samples: Mapping[str, Node]) -> CurveExtent:
        ends, number = values.get(CurveSpec.range), values[CurveSpec.rotation].graph.number
        if point := values.get(CurveSpec.point):
            return CurveExtent(point, ends or (number(0), number(1)))
        return CurveExtent((samples["x"], values[CurveSpec.y]), ends)


class CurveBuilder(Builder[CurveSpec]):
    spec_type = CurveSpec

    def __init__(self, entity: Entity[CurveSpec]) -> None:
        super().__init__(entity)
        self._is_graph = CurveSpec.y in entity.values
        values = entity.values
        self._sampler = FieldSampler(
            entity, (values[CurveSpec.y],) if self._is_graph else values[CurveSpec.point]
        )
        self.live = self._sampler.changing

    def _sampled(self, context: BuildContext, start: float, end: float) -> tuple[np.ndarray, np.ndarray]:
        """Shares of the way, and the points there in output px."""
        transform, state = context.transform, context.frame.state

        def points_at(along: np.ndarray) -> np.ndarray:
            if self._is_graph:
                points = np.stack([along, self._sampler(state, transform.row, x=along)[0]], axis=1)
            else:
                points = self._sampler(state, transform.row, u=along).T
            with np.errstate(all="ignore"):
                return transform.affine.points(points)

        window = grown(transform.window, context.props[CurveSpec.stroke_width] * transform.zoom)
        return sample_curve(points_at, start, end, window)

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        """The part in view. A curve that is wholly outside has its box on the nearest edge."""
        start, end, _ = self._range(context)
        if start == end:
            return ()
        window, pieces = context.transform.window, _unbroken(self._sampled(context, start, end)[1])
        seen = [part for piece in pieces for _, part in clip_polyline(piece, window)] or pieces
        if seen and CurveSpec.fill in context.props:
            seen += [self._ground(context, np.concatenate(seen))]
        return [PathNode(Path.polyline(part.clip(window[:2], window[2:]))) for part in seen]

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        start, end, revealed = self._range(context)
        if start == end or revealed <= 0:
            return ()
        window = context.transform.window
        shares, points = self._sampled(context, start, end)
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
        nodes: list[SceneNode] = []
        if CurveSpec.fill in context.props:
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


def _unbroken(points: np.ndarray) -> list[np.ndarray]:
    known = np.concatenate([[False], ~np.isnan(points[:, 0]), [False]])
    edges = (known[1:] != known[:-1]).nonzero()[0].reshape(-1, 2).tolist()
    return [simplified(points[start:stop]) for start, stop in edges if stop - start > 1]
