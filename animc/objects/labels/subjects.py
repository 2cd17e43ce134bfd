"""Finds the outline that a label stands beside, from the nodes of its object."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

import numpy as np

from animc import portable_math
from animc.frame.builder import BuildContext
from animc.geometry.clipping import bounds, clip_polyline
from animc.geometry.path import Box, Path, Vector
from animc.objects.labels.spots import Branches, Course, Figure, Subject
from animc.objects.text.label import LabelledSpec
from animc.scenegraph.nodes import DepthNode, GroupNode, ImageNode, PathNode, SceneNode, TextNode
from animc.schema.behaviour import EntitySpec
from animc.schema.keys import ValueKey
from animc.schema.objects import ObjectSpec, SegmentSpec

_POINTS, _AROUND, _VECTOR, _Y, _EQUATION = map(
    ValueKey.named, ("points", "around", "vector", "y", "equation")
)
_FARTHEST = 1e9  # output px
_MOST_POINTS = 1024


def figure_of(spec: EntitySpec) -> Figure:
    if spec.is_curve:
        return Figure.CURVE
    if isinstance(spec, SegmentSpec) and not spec.has(_POINTS):
        return Figure.ARROW if _VECTOR in spec.keys else Figure.SEGMENT
    if spec.default_paint and spec.default_paint[0] == "stroke" and not spec.has(_AROUND):
        return Figure.LINE
    return Figure.AREA if spec.fills_area or (spec.samples and not spec.fits_view) else Figure.SHAPE


def subject_of(
    context: BuildContext, figure: Figure, nodes: Iterable[SceneNode], window: Box
) -> Subject | None:
    """`nodes` show the whole object. None if there is nothing to stand beside, as for a line of no length."""
    spec, props, affine = context.entity.spec, context.props, context.transform.affine
    pieces = [piece.clip(-_FARTHEST, _FARTHEST) for node in nodes for piece in _outlines(node) if len(piece)]
    if not pieces and figure is Figure.SHAPE:
        pieces = [np.array([(affine.dx, affine.dy)])]
    if not pieces or not np.isfinite(points := np.concatenate(pieces)).all():
        return None
    stroked = ObjectSpec.stroke in props and figure not in (Figure.ARROW, Figure.AREA)
    margin = max(props.get(ObjectSpec.stroke_width, 0.0), 0.0) * context.transform.zoom / 2 * stroked
    points = points[:: len(points) // _MOST_POINTS + 1]
    if figure in (Figure.SHAPE, Figure.AREA):
        pieces = [Path.boxes(bounds(points)).points] if context.transform.space else pieces  # in no order
        return Subject(figure, points, _middle(pieces, window), margin, window)
    if figure in (Figure.SEGMENT, Figure.ARROW):
        pieces = [
            context.transform.seen(np.array(spec.bare_points(props), float)).clip(-_FARTHEST, _FARTHEST)
        ]
    if figure is Figure.CURVE and not ((points > window[:2]) & (points < window[2:])).all(axis=1).any():
        inner = (points[1:] + points[:-1]) / 2  # what is out of sight is measured as lying on the edge
        if not ((inner > window[:2]) & (inner < window[2:])).all(axis=1).any():
            return None
    seen = [part for piece in pieces for _, part in clip_polyline(piece, window)] or pieces
    course = Branches.through(seen) if spec.has(_EQUATION) else Course.through(seen, spec.has(_Y))
    if not course.length > 1e-6:
        return None
    x, y = course.around(0.5, 0.0)[0].tolist()
    is_arc = figure is Figure.LINE and isinstance(spec, LabelledSpec)
    return Subject(figure, points, (x, y), margin, window, course, (affine.dx, affine.dy) if is_arc else None)


def middle_of_fill(nodes: Iterable[SceneNode], window: Box, by_area: bool = False) -> Vector | None:
    """For a line that has an inside, such as a sector or the area under a graph."""
    paths = (node.output_path for node in nodes if isinstance(node, PathNode) and node.fill)
    rings = [ring.clip(window[:2], window[2:]) for path in paths for ring, _ in path.contours() if len(ring)]
    return _middle([max(rings, key=_area if by_area else len)], window) if rings else None


def _area(ring: np.ndarray) -> int:
    """In whole steps of 1%, so that the first of two equal rings always wins."""
    x, y = ring.T
    twice = abs(math.fsum((x * np.roll(y, -1) - y * np.roll(x, -1)).tolist()))
    return round(100 * float(portable_math.ln(1 + twice)))


def _outlines(node: SceneNode) -> Iterator[np.ndarray]:
    if node.decoration:
        return
    if isinstance(node, PathNode) and len(node.path.points):
        for points, closed in node.output_path.contours():
            yield np.concatenate([points, points[:1]]) if closed else points
    elif isinstance(node, TextNode):
        yield node.transform.points(Path.boxes((0, 0, node.block.width, node.block.height)).points)
    elif isinstance(node, ImageNode):
        height, width = node.bitmap.pixels.shape[:2]
        yield node.transform.points(Path.boxes((0, 0, width, height)).points)
    elif isinstance(node, DepthNode):
        from animc.scenegraph.silhouettes import pieces

        yield from (piece for primitive in node.primitives for piece in pieces(primitive))
    elif isinstance(node, GroupNode) and not node.box:
        for child in node.children:
            yield from _outlines(child)
    elif box := node.bounds():
        yield Path.boxes(box).points


def _middle(pieces: list[np.ndarray], window: Box) -> Vector:
    """The centroid of one outline, or else the middle of the box; moved towards the part that shows."""
    left, top, right, bottom = bounds(np.concatenate(pieces))
    x, y = (left + right) / 2, (top + bottom) / 2
    (low_x, low_y), (high_x, high_y) = np.clip(
        [(left, top), (right, bottom)], window[:2], window[2:]
    ).tolist()
    if len(pieces) == 1:
        one = pieces[0] - (x, y)
        following = np.roll(one, -1, axis=0)
        crosses = one[:, 0] * following[:, 1] - one[:, 1] * following[:, 0]
        if abs(area := math.fsum(crosses.tolist())) > 0.1 * (right - left) * (bottom - top) > 0:
            dx, dy = (math.fsum(column) / (3 * area) for column in ((one + following).T * crosses).tolist())
            x, y = x + dx, y + dy

    def moved(at: float, low: float, high: float, seen_low: float, seen_high: float) -> float:
        share = (at - low) / (high - low) if high > low else 0.5
        return min(max(seen_low + share * (seen_high - seen_low), low), high)

    return moved(x, left, right, low_x, high_x), moved(y, top, bottom, low_y, high_y)
