"""Graphs of functions, and curves traced by a parameter."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from animc.bind.entity import Entity
from animc.evaluate.field_sampler import FieldSampler, visible_part
from animc.expr.values import nodes_of
from animc.frame.builder import Painter, Sketch
from animc.geometry.adaptive_sampling import trace
from animc.geometry.clipping import grown
from animc.geometry.path import Path
from animc.geometry.polylines import thinned
from animc.scenegraph.display_list import Item, Shape


class CurvePainter(Painter):
    def __init__(self, entity: Entity) -> None:
        super().__init__(entity)
        self._is_graph = "y" in entity.values
        self._sampler = FieldSampler(
            entity, list(nodes_of(entity.values["y" if self._is_graph else "point"]))
        )
        self.live = self._sampler.changing

    def paint(self, sketch: Sketch) -> Iterable[Item]:
        place, state = sketch.place, sketch.moment.state

        def points_at(along: np.ndarray) -> np.ndarray:
            if self._is_graph:
                points = np.stack([along, self._sampler(state, place.row, x=along)[0]], axis=1)
            else:
                points = self._sampler(state, place.row, u=along).T
            with np.errstate(all="ignore"):
                return place.affine.points(points)

        start, end, revealed = self._range(sketch)
        if start == end or revealed <= 0:
            return ()
        window = place.on_screen(place.viewport.window)
        shares, points = trace(
            points_at, start, end, grown(window, sketch.values["stroke_width"] * place.zoom)
        )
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
        items: list[Item] = []
        if "fill" in sketch.values:
            ground = self._ground(sketch, extent).clip(window[:2], window[2:])
            if fill := sketch.paint_over("fill", np.concatenate([extent, ground])):
                areas = [np.concatenate([piece, self._ground(sketch, piece[[-1, 0]])]) for piece in pieces]
                items.append(Shape(Path.joined([Path.polygon(area) for area in areas]), fill))
        if pen := sketch.pen(sketch.paint_over("stroke", extent)):
            items.append(Shape(Path.joined([Path.polyline(piece) for piece in pieces]), None, pen))
        return items

    def _range(self, sketch: Sketch) -> tuple[float, float, float]:
        """Where to begin and end, and the share of that which is revealed."""
        if not self._is_graph:
            start, end = sketch.values.get("range", (0.0, 1.0))
            return start, end, sketch.reveal
        left, _, right, _ = visible_part(sketch.place, sketch.place.affine)
        start, end = sketch.values.get("range", (left, right))
        front, spare = start + (end - start) * sketch.reveal, right - left
        start, end = (min(max(x, left - spare), right + spare) for x in (start, end))
        return start, end, (front - start) / (end - start) if sketch.reveal < 1 and start != end else 1.0

    def _ground(self, sketch: Sketch, points: np.ndarray) -> np.ndarray:
        """What the fill reaches from these points: the x axis, or `at`."""
        affine = sketch.place.affine
        if not self._is_graph:
            return np.array([(affine.dx, affine.dy)])
        return affine.points(affine.inverse().points(points) * (1.0, 0.0))


def _unbroken(points: np.ndarray) -> list[np.ndarray]:
    known = np.concatenate([[False], ~np.isnan(points[:, 0]), [False]])
    edges = (known[1:] != known[:-1]).nonzero()[0].reshape(-1, 2).tolist()
    return [thinned(points[start:stop]) for start, stop in edges if stop - start > 1]
