"""Rasterizes filled and stroked paths, a batch at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from animc.geometry.clipping import bounds, contains, grown
from animc.geometry.path import Box
from animc.geometry.regions import NOTHING, Region, StrokePiece, fill_region, stroke_reach, stroke_region
from animc.raster import colors
from animc.raster.coverage import BATCH_OUTLINE, FILL, STROKE, Runs, cover_regions
from animc.raster.layers import flattened
from animc.raster.long_strokes import LongStrokes
from animc.raster.pillow_bridge import PixelBox
from animc.raster.surface import ALWAYS_TILED, Patch, Scatter, Tile, pixels_touched, worth_scattering
from animc.scenegraph.display_list import Gradient, Paint, Shape

CLEAR = (0.0, 0.0, 0.0, 0.0)
_WORTH_A_TABLE = 4000  # runs of one colour
_BATCHED_OUTLINE = 4 * BATCH_OUTLINE  # px around the boxes of shapes


class _Outlined(NamedTuple):
    """A shape whose fill and stroke have been turned into polygons."""

    box: PixelBox | None = None
    fill: Region = NOTHING
    stroke: Region = NOTHING
    pieces: tuple[StrokePiece, ...] = ()  # instead of `stroke`, for a long one
    fill_paint: Paint = CLEAR
    stroke_paint: Paint = CLEAR
    opacity: float = 0.0


def shape_bounds(shape: Shape) -> Box | None:
    if not len(shape.path.points):
        return None
    pen = shape.pen
    reach = stroke_reach(pen.width, pen.style == "sharp") + 1 if pen and pen.width > 0 else 0.0
    return grown(bounds(shape.path.points), reach)


def shape_patches(shapes: Iterable[tuple[Shape, PixelBox]], strokes: LongStrokes) -> Iterator[list[Patch]]:
    """The patches of each shape in turn, cut to the box that comes with it."""
    batch: list[_Outlined] = []
    outline = 0
    for shape, clip in shapes:
        batch.append(outlined := _outlined(shape, clip))
        left, top, right, bottom = outlined.box or (0, 0, 0, 0)
        sides = 2 * (right - left + bottom - top)
        outline += sides + len(outlined.fill.points) + len(outlined.stroke.points) + 1
        if outline > _BATCHED_OUTLINE:
            yield from _painted(batch, strokes)
            batch, outline = [], 0
    if batch:
        yield from _painted(batch, strokes)


def flat_words(runs: Runs, fill: np.ndarray, stroke: np.ndarray, opacity: np.ndarray) -> np.ndarray:
    """The word of each run, from each layer's fill word, stroke word and opacity level."""
    opacity = runs.spread(opacity)
    if fill.any() and stroke.any():
        fill, stroke = runs.spread(colors.lanes(fill)), runs.spread(colors.lanes(stroke))
        return colors.shaded(fill, runs.fill, stroke, runs.stroke, opacity)
    words, cover = (stroke, runs.stroke) if stroke.any() else (fill, runs.fill)
    if len(cover) > _WORTH_A_TABLE and (words == words[0]).all():
        return colors.shades(words[0]).take((cover * opacity + 127) // 255, mode="wrap")
    return colors.shaded(runs.spread(colors.lanes(words)), cover, None, cover, opacity)


def run_patches(runs: Runs, words: np.ndarray) -> Iterator[list[Patch]]:
    """Each layer in turn: as a tile, or as single pixels if it is mostly empty."""
    first = runs.first.tolist()
    for layer, box in enumerate(runs.boxes.tolist()):
        own = slice(first[layer], first[layer + 1])
        area = (box[2] - box[0]) * (box[3] - box[1])
        if not area:
            yield []
        elif area > ALWAYS_TILED and worth_scattering(runs.length[own][words[own] != 0].sum(), area):
            x, y, run = runs.pixels(layer, words[own] != 0)
            yield [Scatter(words[own][run], x, y)]
        else:
            yield [Tile.of(words[own].repeat(runs.length[own]), box)]


def _outlined(shape: Shape, clip: PixelBox) -> _Outlined:
    area = shape_bounds(shape) if shape.opacity > 0 else None
    box = pixels_touched(area, clip) if area else None
    if area is None or box is None:
        return _Outlined()
    fill, fill_paint, pen = NOTHING, shape.fill or CLEAR, shape.pen
    if _shows(fill_paint):
        # A small shape becomes a tile, which is cut as it is pasted.
        width, height = area[2] - area[0] + 2, area[3] - area[1] + 2
        if shape.path.simple and (contains(clip, area) or width * height <= ALWAYS_TILED):
            fill = Region(shape.path.points, np.array(shape.path.ends))
        else:
            fill = fill_region(shape.path, clip)
    if pen is None or not pen.width > 0 or not _shows(pen.paint):
        return _Outlined(box, fill, NOTHING, (), fill_paint, CLEAR, shape.opacity)
    stroke, pieces, duty_cycle = stroke_region(shape.path, pen.width, pen.style == "sharp", pen.dash, clip)
    paint = pen.paint if duty_cycle == 1 else _faded(pen.paint, duty_cycle)
    return _Outlined(box, fill, stroke, pieces, fill_paint, paint, shape.opacity)


def _shows(paint: Paint) -> bool:
    return bool(paint.colors) if isinstance(paint, Gradient) else paint[3] > 0


def _faded(paint: Paint, duty_cycle: float) -> Paint:
    if isinstance(paint, Gradient):
        return Gradient(
            tuple((*c[:3], c[3] * duty_cycle) for c in paint.colors), paint.placement, paint.radial
        )
    return (*paint[:3], paint[3] * duty_cycle)


def _painted(batch: list[_Outlined], strokes: LongStrokes) -> Iterator[list[Patch]]:
    regions, slots = [NOTHING], [0]
    for layer, shape in enumerate(batch):
        for channel, region in (FILL, shape.fill), (STROKE, shape.stroke):
            if len(region.points):
                regions.append(region)
                slots.append(2 * layer + channel)
    opacity = colors.levels(np.array([shape.opacity for shape in batch]))
    # A fill under a stroke in pieces is faded later, together with it.
    early = np.where([bool(shape.pieces) for shape in batch], np.int32(255), opacity)
    flat: Iterator[list[Patch]] = iter([[] for _ in batch])
    if len(regions) > 1:
        runs = cover_regions(regions, slots, len(batch))
        paints = [paint for shape in batch for paint in (shape.fill_paint, shape.stroke_paint)]
        words = colors.premultiplied(
            np.array([CLEAR if isinstance(p, Gradient) else p for p in paints], float)
        )
        flat = run_patches(runs, flat_words(runs, words[::2].copy(), words[1::2].copy(), early))
    for layer, (shape, patches) in enumerate(zip(batch, flat, strict=True)):
        if patches and (isinstance(shape.fill_paint, Gradient) or isinstance(shape.stroke_paint, Gradient)):
            patches = [_gradient_patch(runs, layer, shape, int(early[layer]))]
        if shape.pieces and shape.box:
            level = int(opacity[layer])
            if patches and level < 255:
                patches = [flattened([*patches, _long_stroke_patch(shape, strokes, 255)], shape.box, level)]
            else:
                patches = [*patches, _long_stroke_patch(shape, strokes, level)]
        yield patches


def _lanes_at(paint: Paint, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    if isinstance(paint, Gradient):
        return colors.lanes(colors.gradient_ramp(paint)).take(colors.gradient_steps(paint, x, y))
    return colors.lanes(colors.premultiplied(np.array([paint], float)))


def _gradient_patch(runs: Runs, layer: int, shape: _Outlined, opacity: int) -> Patch:
    """A layer with a gradient. Only its edges and its stroke need shading pixel by pixel."""
    left, top, right, bottom = box = runs.boxes[layer].tolist()
    own = runs.of(layer)
    length, fill, stroke = runs.length[own], runs.fill[own], runs.stroke[own]
    covered = (fill | stroke) != 0
    sparse = worth_scattering(length[covered].sum(), (right - left) * (bottom - top))
    plain = (fill == 255) & (stroke == 0)
    x, y, run = runs.pixels(layer, covered if sparse else covered & ~plain)
    fill_lanes, stroke_lanes = _lanes_at(shape.fill_paint, x, y), _lanes_at(shape.stroke_paint, x, y)
    shaded = colors.shaded(fill_lanes, fill[run], stroke_lanes, stroke[run], opacity)
    if sparse:
        return Scatter(shaded, x, y)
    pixels = plain.astype(np.uint32).repeat(length).reshape(bottom - top, right - left)
    if isinstance(shape.fill_paint, Gradient):
        ramp = colors.faded(colors.gradient_ramp(shape.fill_paint), opacity)
        columns, rows = np.arange(left, right), np.arange(top, bottom)[:, None]
        step = colors.BAND // len(columns) + 1
        for band in (slice(start, start + step) for start in range(0, len(rows), step)):
            pixels[band] *= ramp.take(colors.gradient_steps(shape.fill_paint, columns, rows[band]))
    else:
        pixels *= colors.faded(colors.premultiplied(np.array([shape.fill_paint], float)), opacity)
    pixels[y - top, x - left] = shaded
    return Tile.of(pixels, box)


def _long_stroke_patch(shape: _Outlined, strokes: LongStrokes, opacity: int) -> Scatter:
    x, y, cover = strokes.coverage(shape.pieces)
    return Scatter(colors.shaded(_lanes_at(shape.stroke_paint, x, y), cover, None, cover, opacity), x, y)
