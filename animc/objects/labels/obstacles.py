"""How much is drawn where in one frame, on a coarse grid of whole numbers, so that no rounding differs."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from animc import portable_math
from animc.color import Rgba
from animc.geometry import ragged
from animc.geometry.clipping import clip_polygons
from animc.geometry.path import Box, Path
from animc.scenegraph.depth import Mesh
from animc.scenegraph.display_list import Gradient, Instances, Paint
from animc.scenegraph.nodes import (
    DepthNode,
    GroupNode,
    InstancesNode,
    PathNode,
    SceneNode,
    TextNode,
    TrailNode,
)

# What a label costs for each cell of these that it covers.
TEXT, _LINE, _PICTURE, _FILL = 12, 16, 3, 2
_FAINT = 0.16  # of the contrast between black and white; a grid is fainter, and does not count
_CLEAR = 0.5  # from which on a colour counts in full
_MOST_SEGMENTS = 20_000  # of one node; beyond that, only some are looked at
_MOST_INSTANCE_CORNERS = 12


def leaves(node: SceneNode, clip: Box, opacity: float = 1.0) -> Iterator[tuple[SceneNode, Box, float]]:
    """Each node without children, with the box that it is cut to and its whole opacity."""
    opacity *= node.opacity
    if opacity <= 0 or node.name == "background":
        return
    if not (isinstance(node, GroupNode) and node.children):
        yield node, clip, opacity
        return
    if node.clip:
        left, top, right, bottom = node.clip
        clip = max(clip[0], left), max(clip[1], top), min(clip[2], right), min(clip[3], bottom)
    for child in node.children if clip[0] < clip[2] and clip[1] < clip[3] else ():
        yield from leaves(child, clip, opacity)


class Obstacles:
    """`cell` is the side of a cell, in px."""

    def __init__(self, size: tuple[int, int], cell: float, paper: Rgba) -> None:
        self._cell, self._paper = cell, paper
        self._shape = math.ceil(size[1] / cell), math.ceil(size[0] / cell)
        self._areas = np.zeros(self._shape, np.int64)
        self._lines: list[np.ndarray] = []  # rows of two ends, a clip box and a weight

    def add(self, node: SceneNode, clip: Box, opacity: float) -> None:
        if isinstance(node, PathNode):
            self._add_path(node, clip, opacity)
        elif isinstance(node, TrailNode):
            for part in node.stroke.segments:
                start, end = (np.stack([part.x[n], part.y[n]], axis=1) for n in (0, 1))
                self._add_lines(start, end, clip, _LINE * opacity * node.stroke.opacity * part.alpha[0])
        elif isinstance(node, DepthNode):
            self._add_depth(node, clip, opacity)
        elif isinstance(node, InstancesNode):
            self._add_instances(node.instances, clip, opacity)
        elif not isinstance(node, GroupNode) and (box := node.bounds()):
            low, high = np.maximum(box[:2], clip[:2]).tolist(), np.minimum(box[2:], clip[2:]).tolist()
            self.add_box((*low, *high), round((TEXT if isinstance(node, TextNode) else _PICTURE) * opacity))

    def add_box(self, box: Box, weight: int) -> None:
        left, top, right, bottom = self._cells(np.array(box, float)).tolist()
        self._areas[top:bottom, left:right] = np.maximum(self._areas[top:bottom, left:right], weight)

    def costs(self, boxes: np.ndarray) -> np.ndarray:
        """The sum over the cells of each box. The last axis is left, top, right and bottom."""
        table = np.zeros((self._shape[0] + 1, self._shape[1] + 1), np.int64)
        table[1:, 1:] = np.maximum(self._areas, self._line_cells()).cumsum(axis=0).cumsum(axis=1)
        left, top, right, bottom = np.moveaxis(self._cells(boxes), -1, 0)
        return table[bottom, right] - table[top, right] - table[bottom, left] + table[top, left]

    def _cells(self, boxes: np.ndarray) -> np.ndarray:
        rows, columns = self._shape
        return np.nan_to_num(boxes / self._cell + 0.5).clip(0, (columns, rows, columns, rows)).astype(np.intp)

    def _strength(self, paint: Paint | None) -> float:
        """From 0 for what cannot be told from the paper, to 1."""
        if paint is None or isinstance(paint, Gradient):
            return float(paint is not None)
        contrast = max(abs(paint[n] - self._paper[n]) for n in range(3)) / 255 * paint[3]
        return 0.0 if contrast < _FAINT else min(contrast / _CLEAR, 1.0)

    def _add_path(self, node: PathNode, clip: Box, opacity: float) -> None:
        fill, stroke = self._strength(node.fill), self._strength(node.pen.paint if node.pen else None)
        if not (len(node.path.points) and (fill or stroke)):
            return
        path = node.output_path
        points, ends = np.nan_to_num(path.points).clip(-1e9, 1e9), np.array(path.ends)
        following = ragged.successors(ends)
        if not fill:
            last = ends[~np.array(path.closed)] - 1
            following[last] = last
        self._add_lines(points, points[following], clip, _LINE * opacity * max(fill, stroke))
        if fill and (np.ptp(points, axis=0) > 3 * self._cell).all():
            self._add_fill(*clip_polygons(points, ends, clip), round(_FILL * opacity * fill))

    def _add_fill(self, points: np.ndarray, ends: np.ndarray, weight: int) -> None:
        """By the winding number at the middle of each cell."""
        if not (len(points) and weight):
            return
        start = points / self._cell
        end = start[ragged.successors(ends)]
        first, last = (
            np.floor(one[:, 1] + 0.5).clip(0, self._shape[0]).astype(np.intp) for one in (start, end)
        )
        counts = np.abs(last - first)
        if not counts.any():
            return
        rows, edge = ragged.ranges(np.minimum(first, last), counts), np.repeat(np.arange(len(start)), counts)
        (x, y), (dx, dy) = start[edge].T, (end - start)[edge].T
        columns = np.floor(x + dx * ((rows + 0.5 - y) / dy) + 0.5).clip(0, self._shape[1]).astype(np.intp)
        top, left = rows.min(), columns.min()
        winding = np.zeros((rows.max() + 1 - top, columns.max() + 1 - left), np.int64)
        np.add.at(winding, (rows - top, columns - left), np.sign(last - first)[edge])
        inside = winding.cumsum(axis=1)[:, :-1] != 0
        part = self._areas[top : top + inside.shape[0], left : left + inside.shape[1]]
        np.maximum(part, inside * weight, out=part)

    def _add_depth(self, node: DepthNode, clip: Box, opacity: float) -> None:
        from animc.scenegraph.silhouettes import outline

        for primitive in node.primitives:
            alpha, segments = (
                float(primitive.colors[:, 3].max(initial=0.0)),
                outline(primitive).clip(-1e9, 1e9),
            )
            self._add_lines(segments[:, 0], segments[:, 1], clip, _LINE * opacity * alpha)
            if isinstance(primitive, Mesh) and len(segments):  # the edges of its faces stand for its inside
                edges = primitive.points[primitive.triangles[:, :2], :2]
                edges = edges[np.isfinite(edges).all(axis=(1, 2))].clip(-1e9, 1e9)
                self._add_lines(edges[:, 0], edges[:, 1], clip, _PICTURE * opacity * alpha)

    def _add_instances(self, table: Instances, clip: Box, opacity: float) -> None:
        for number, prototype in enumerate(table.prototypes):
            shape = prototype.shape
            if not isinstance(shape, Path):
                height, width = shape.bitmap.pixels.shape[:2]
                shape = Path.boxes((0, 0, width, height)).transformed(shape.placement)
            x, y = shape.points[:: len(shape.points) // _MOST_INSTANCE_CORNERS + 1].T
            rows = (table.prototype == number).nonzero()[0]
            rows = rows[:: len(rows) * len(x) // _MOST_SEGMENTS + 1, None]
            sin, cos = (part * table.size[rows] for part in portable_math.sincos(table.angle[rows]))
            points = np.stack([table.x[rows] + x * cos - y * sin, table.y[rows] + x * sin + y * cos], axis=-1)
            weights = np.repeat(_LINE * opacity * table.opacity[rows[:, 0]], len(x))
            self._add_lines(points.reshape(-1, 2), np.roll(points, 1, axis=1).reshape(-1, 2), clip, weights)

    def _add_lines(self, start: np.ndarray, end: np.ndarray, clip: Box, weight: np.ndarray | float) -> None:
        table = np.empty((len(start), 9))
        table[:, :2], table[:, 2:4], table[:, 4:8], table[:, 8] = start, end, clip, weight
        self._lines.append(table[:: len(table) // _MOST_SEGMENTS + 1])

    @np.errstate(all="ignore")
    def _line_cells(self) -> np.ndarray:
        cells = np.zeros(self._shape, np.int64)
        table = np.concatenate([np.empty((0, 9)), *self._lines])
        start, step, low, high = table[:, :2], table[:, 2:4] - table[:, :2], table[:, 4:6], table[:, 6:8]
        step = np.where(step == 0, 1e-9, step)
        enters, leaves = (low - start) / step, (high - start) / step
        first = np.minimum(enters, leaves).max(axis=1, initial=0.0)
        last = np.maximum(enters, leaves).min(axis=1, initial=1.0)
        shows = first <= last
        start, step = (start + step * first[:, None])[shows], (step * (last - first)[:, None])[shows]
        weights = np.floor(table[shows, 8] + 0.5).astype(np.int64)
        counts = (np.abs(step).max(axis=1, initial=0.0) / self._cell).astype(np.intp) + 1
        for some in ragged.batches(counts, 1 << 20) if len(counts) else ():
            line = np.repeat(np.arange(len(counts))[some], counts[some])
            shares = (ragged.ranges(counts[some] * 0, counts[some]) + 0.5) / counts[line]
            x, y = ((start[line] + step[line] * shares[:, None]) / self._cell).astype(np.intp).T
            np.maximum.at(
                cells, (y.clip(0, self._shape[0] - 1), x.clip(0, self._shape[1] - 1)), weights[line]
            )
        return cells
