"""The field lines of a `field`, with their arrowheads."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from animc import limits
from animc.bind.entity import Entity
from animc.color import Rgba
from animc.diagnostics import InputError
from animc.evaluate.field_sampler import FieldSampler
from animc.frame.builder import BuildContext
from animc.geometry.arrowheads import BARB, NECK, head_length
from animc.geometry.clipping import clip_polyline, grown
from animc.geometry.isolines.crossings import TooIntricate
from animc.geometry.measure import arc_lengths, interpolated_points, leading_part
from animc.geometry.path import Affine, Path
from animc.geometry.streamlines.critical_points import CriticalPoints, critical_points
from animc.geometry.streamlines.seeding import Streamline, streamlines
from animc.geometry.streamlines.stream_function import stream_function
from animc.geometry.streamlines.vectors import VectorField, size_of, turned
from animc.objects.plot.contours import traced_levels, usual_range
from animc.objects.plot.plane import Plane, colored, kept_while_still, path_of, surveyed_planes
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.scenegraph.paints import rgba
from animc.schema.keys import NumberKey
from animc.schema.objects import ObjectSpec

_HEAD_AT = 15.0  # cells from a charge to the arrowhead on its line
_HEAD = np.array([(0.5, 0.0), (-0.5, BARB), (0.5 - NECK, 0.0), (-0.5, -BARB)])  # along and across


class _Density(NamedTuple):
    """How many lines a flux gets. It holds for the whole run, so lines change only as the field does."""

    zoom: float  # the px for a unit at which flux is measured, however the camera zooms
    strongest: float  # the flux of the largest charge
    levels: list[float] | None  # of the stream function, if the field has one throughout


class FieldLines:
    """All but the strokes is worked out in design px, so that the lines are the same at any size."""

    def __init__(self, entity: Entity, vector: FieldSampler, key: NumberKey) -> None:
        self._vector, self._key, self._where = vector, key, entity.spec.where(key)
        self._densities: dict[int, _Density] = {}

    def nodes(
        self, context: BuildContext, colors: FieldSampler | None, usual: Rgba, dashed: bool
    ) -> Iterable[SceneNode]:
        make = partial(self._nodes, context, colors, usual, dashed)
        return kept_while_still(self, context, make, self._vector, colors)

    def _field(self, plane: Plane) -> VectorField:
        linear = Affine(*(part / (plane.affine.zoom or 1.0) for part in plane.affine[:4]))
        return lambda points: linear.points(np.moveaxis(plane.values(self._vector, points), 0, -1))

    def _critical_points(self, plane: Plane) -> CriticalPoints:
        try:
            return critical_points(self._field(plane), plane.window, plane.cell, limits.FIELD_SOURCES)
        except TooIntricate:
            message = (
                f"this field has more than {limits.FIELD_SOURCES} charges and vortices for lines to start at"
            )
            raise InputError(message, self._where, 'remove "lines" to get arrows') from None

    def _density(self, context: BuildContext, count: int) -> _Density:
        if count not in self._densities:
            planes = list(surveyed_planes(context.entity, context.frame, self._vector.changing))
            zoom = planes[0].affine.zoom if planes else 1.0
            planes = [plane.magnified(zoom / plane.affine.zoom) for plane in planes]
            found = [self._critical_points(plane) for plane in planes]
            strongest = max((float(np.abs(one.flux).max(initial=0.0)) for one in found), default=0.0)
            streams, levels = [], None
            for plane, points in zip(planes, found, strict=True):
                if not (
                    f := stream_function(self._field(plane), points, plane.window, plane.cell, check=True)
                ):
                    break
                streams.append((f, plane))
            else:
                if ends := usual_range(streams):
                    levels = [ends[0] + (ends[1] - ends[0]) * (n + 0.5) / count for n in range(count)]
            self._densities[count] = _Density(zoom, strongest, levels)
        return self._densities[count]

    def lines(self, context: BuildContext) -> list[Streamline]:
        """In output px."""
        transform, count = context.transform, round(context.props[self._key])
        density, screen = self._density(context, count), transform.screen
        to_design = screen.inverse()
        design = transform._replace(affine=to_design.after(transform.affine), screen=Affine())
        plane = Plane.seen(context.entity, context.frame.state, design)
        factor = density.zoom / plane.affine.zoom
        plane, to_plane = plane.magnified(factor), Affine(factor, 0, 0, factor).after(to_design)
        field, found = self._field(plane), self._critical_points(plane)
        if density.levels and (f := stream_function(field, found, plane.window, plane.cell)):
            lines = traced_levels(
                context, lambda points: f(to_plane.points(points)), density.levels, self._key
            )
            return [Streamline(line, 0.0) for line in lines]
        back = to_plane.inverse()
        traced = streamlines(field, found, count, density.strongest, plane.window, plane.cell)
        return [line._replace(points=back.points(line.points)) for line in traced if len(line.points) > 1]

    def _nodes(
        self, context: BuildContext, colors: FieldSampler | None, usual: Rgba, dashed: bool
    ) -> Iterator[SceneNode]:
        transform, width = context.transform, context.props[ObjectSpec.stroke_width] * context.transform.zoom
        if width <= 0:
            return
        plane = Plane.of(context)
        size = head_length(width, context.entity.binding.theme.get().unit * transform.zoom)
        window, field = grown(plane.window, width), self._field(plane)
        heads: list[tuple[np.ndarray, float, float]] = []
        for line in self.lines(context):
            pieces = [part for _, part in clip_polyline(line.points, window)]
            paths = [leading_part(path_of(piece, untangled=True), context.reveal) for piece in pieces]
            for color, own in colored(context, paths, colors, usual).items():
                if pen := context.pen(color):
                    pen = pen if dashed else replace(pen, dash=())
                    yield from (PathNode(path, None, pen, opacity=line.opacity, name="line") for path in own)
            shown = min(max(4 * context.reveal - 3, 0.0), 1.0)
            heads += [(at, shown * grown_to, line.opacity) for at, grown_to in _head_places(line, plane.cell)]
        if not heads:
            return
        places = np.array([at for at, _, _ in heads])
        with np.errstate(all="ignore"):
            vectors = field(places)
            ways = vectors / size_of(vectors)[:, None]
        inks = plane.values(colors, places).T.tolist() if colors else [usual] * len(heads)
        for (at, share, opacity), way, ink in zip(heads, ways, inks, strict=True):
            if share > 0 and np.isfinite([*way, *ink]).all():
                corners = at + size * share * (_HEAD[:, :1] * way + _HEAD[:, 1:] * turned(way))
                yield PathNode(Path.polygon(corners, simple=True), rgba(ink), opacity=opacity, name="head")


def _head_places(line: Streamline, cell: float) -> list[tuple[np.ndarray, float]]:
    """Where its arrowheads are, each with its share of the full size. Both change smoothly with the line."""
    points, near = line.points, _HEAD_AT * cell
    travelled = arc_lengths(points)
    length = float(travelled[-1])
    full = min(max(length / (4 * cell) - 1, 0.0), 1.0)
    if (points[0] == points[-1]).all():
        marks = (
            [(0.0, full), (length / 2, full)]
            if not line.sign
            else [(length / 4, full), (0.75 * length, full)]
        )
    elif not line.sign:
        marks = [(length / 2, full)]
    else:
        marks = [(min(length / 2, near), full), (length - near, min(max(length / near - 3.5, 0.0), 0.25) * 4)]
        # A long line, such as a spiral, gets more.
        marks += [(n * near, min(max(length / near - n - 3, 0.0), 1.0)) for n in (6, 12, 18)]
    at = np.array([mark for mark, _ in marks])
    places = interpolated_points(at, travelled, points)
    return [(place, share) for place, (_, share) in zip(places, marks, strict=True)]
