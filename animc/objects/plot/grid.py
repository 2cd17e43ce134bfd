"""The `grid` object: draws the colours of the cells as a bitmap."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from animc.bind.entity import Entity
from animc.expr.program import Program
from animc.frame.builder import BuildContext, ReadingBuilder
from animc.geometry.clipping import bounds
from animc.geometry.path import Affine, Path
from animc.scenegraph.display_list import CellBitmap
from animc.scenegraph.nodes import ImageNode, PathNode, SceneNode
from animc.scenegraph.paints import pixels_of
from animc.schema.grids.keys import GridSpec

_FINEST = 4096  # px on a side of the bitmap of crisp cells


class _Inputs:
    """What the colours are computed from. No array changes in place, so the same one has the same values."""

    def __init__(self, values: list[object]) -> None:
        self._values = values

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Inputs) and all(
            a is b or (isinstance(a, float) and a == b)
            for a, b in zip(self._values, other._values, strict=True)
        )


class GridBuilder(ReadingBuilder[GridSpec]):
    spec_type = GridSpec

    def __init__(self, entity: Entity[GridSpec]) -> None:
        fill = entity.values.get(GridSpec.fill)
        channels = fill.channels if fill and fill.channels[3].constant != 0 else ()
        super().__init__(entity, channels)
        assert entity.lattice
        self._lattice = entity.lattice.get()
        self._colors = Program(channels) if channels else None
        self._read = sorted({slot.index for node in channels for slot in node.reads})

    def read(self, context: BuildContext) -> _Inputs:
        return _Inputs([context.frame.state[index] for index in self._read])

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        return [self._frame(context)] if self._lattice.axes[1:] else []

    def build_from(self, context: BuildContext, reading: _Inputs) -> Iterable[SceneNode]:
        if self._colors:
            lattice = self._lattice
            pixels = pixels_of(self._colors(context.frame.state), lattice.rows, lattice.columns)
            placement = self._placement(context)
            if not self.spec.smooth:
                pixels, placement = _crisp(pixels, placement, context)
            yield ImageNode(CellBitmap(pixels), placement, opacity=context.reveal, name="map")
        if GridSpec.stroke in context.props:
            yield self._frame(context)

    def _placement(self, context: BuildContext) -> Affine:
        """From columns and rows to output px."""
        x, y = self._lattice.axes
        return context.affine.after(Affine(x.spacing, 0, 0, y.spacing, x.low, y.low))

    def _frame(self, context: BuildContext) -> PathNode:
        box = Path.boxes((0, 0, self._lattice.columns, self._lattice.rows))
        corners = self._placement(context).points(box.points)
        pen = context.pen(context.paint_over(GridSpec.stroke, corners), "sharp")
        return PathNode(Path.polygon(corners), None, pen, opacity=context.reveal)


def _crisp(pixels: np.ndarray, placement: Affine, context: BuildContext) -> tuple[np.ndarray, Affine]:
    """The cells that show, each as a block of about its size on screen, so that only edges are blended."""
    window, lens = context.transform.window, context.frame.lens
    seen = bounds(placement.inverse().points(Path.boxes(lens.part_of(window) if lens else window).points))
    xx, xy, yx, yy, _, _ = placement
    firsts, blocks = [], []
    for axis, length in enumerate((math.sqrt(xx * xx + yx * yx), math.sqrt(xy * xy + yy * yy))):
        count = pixels.shape[1 - axis]
        first = int(np.fmin(np.fmax(seen[axis] - 1, 0), count - 1))
        stop = int(np.fmax(np.fmin(seen[axis + 2] + 2, count), first + 1))
        block = max(1, math.ceil(min(length - 1e-6, _FINEST // (stop - first))))
        pixels = pixels.take(np.arange(first, stop).repeat(block), axis=1 - axis)
        firsts.append(first)
        blocks.append(block)
    return pixels, placement.after(Affine(1 / blocks[0], 0, 0, 1 / blocks[1], *firsts))
