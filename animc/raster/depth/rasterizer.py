"""Draws a DepthGroup, in bands of rows that bound the memory."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from animc import limits
from animc.diagnostics import InputError, Span
from animc.geometry.ragged import batches
from animc.raster import colors
from animc.raster.depth.balls import Discs
from animc.raster.depth.band_painter import BandPainter
from animc.raster.depth.faces import FaceTable
from animc.raster.depth.scanning import Band, Footprints
from animc.raster.depth.shading import Shader
from animc.raster.depth.strokes import Strokes
from animc.raster.layers import faded_layer
from animc.raster.pillow_bridge import PixelBox
from animc.raster.surface import Patch, Tile
from animc.scenegraph.depth import Balls, DepthGroup, Mesh, Polylines

_BAND_WORK = 1_000_000  # pixels of faces
_FRAGMENT_WORK = 6  # a pixel of a stroke or a ball takes the memory of this many
_ROW_WORK = 12  # pixels that the two ends of a row count as
_ALL_LEADS = 0.01  # px by which the last primitive lies nearer than the first, so that it wins a tie
_SMALL_PICTURE = 1_000_000  # pixels; a smaller one may have as much drawn in it as this


def depth_patches(group: DepthGroup, clip: PixelBox) -> Iterator[Patch]:
    count = len(group.primitives)
    every = zip(group.primitives, group.fades or (1.0,) * count, strict=True)
    shown = [
        (each, min(fade, 1.0), _ALL_LEADS * n / count) for n, (each, fade) in enumerate(every) if fade > 0
    ]
    meshes = [(each, fade, lead) for each, fade, lead in shown if isinstance(each, Mesh)]
    lines = [
        (each, fade, lead) for each, fade, lead in shown if isinstance(each, Polylines) and each.width > 0
    ]
    rounds = [(each, fade, lead) for each, fade, lead in shown if isinstance(each, Balls)]
    dots, balls = ([each for each in rounds if each[0].shaded == shaded] for shaded in (False, True))

    faces = FaceTable(meshes, clip) if meshes else None
    shading = (faces, Shader(faces)) if faces else None
    flat: list[Strokes | Discs] = [Strokes(lines)] if lines else []
    flat += [Discs(dots)] if dots else []
    spheres = [Discs(balls)] if balls else []
    work = [(each.footprints, _FRAGMENT_WORK) for each in (*flat, *spheres)]
    opacity = int(colors.levels(np.array(group.opacity)))
    for band in _bands([*work, (faces.footprints, 1)] if faces else work, clip, group.span):
        marks, fragments = [each.marks(band) for each in flat], [each.fragments(band) for each in spheres]
        layer = BandPainter(band, shading, marks, fragments).paint()
        is_plain = faces and opacity == 255  # strokes and balls alone leave most pixels empty
        yield Tile.of(layer.pixels.reshape(-1), band) if is_plain else faded_layer(layer, opacity)


def _bands(work: Sequence[tuple[Footprints, int]], clip: PixelBox, span: Span | None) -> Iterator[Band]:
    """Bands of about equal work, each as wide as what lies in it. Footprints come with a pixel's work."""
    if not work:
        return
    parts = [
        np.array([*each, np.full(len(each.left), weight)])[:, each.touching(clip)] for each, weight in work
    ]
    *sides, row_width, weight = np.concatenate(parts, axis=1)
    left, top, right, bottom = (
        whole(side.clip(clip[axis], clip[axis + 2])).astype(np.intp)
        for side, whole, axis in zip(sides, (np.floor, np.floor, np.ceil, np.ceil), (0, 1, 0, 1), strict=True)
    )
    row_width = np.ceil(np.minimum(row_width, right - left)) + _ROW_WORK  # whole numbers add up exactly
    _require_drawable(float((row_width * (bottom - top)).sum()), clip, span)
    row_work = row_width * weight
    changes = np.bincount(top, row_work, clip[3] + 1) - np.bincount(bottom, row_work, clip[3] + 1)
    for rows in batches(changes.cumsum()[clip[1] : clip[3]] + (clip[2] - clip[0]) / 2, _BAND_WORK):
        first, stop = rows.start + clip[1], rows.stop + clip[1]
        inside = (top < stop) & (bottom > first)
        if inside.any():
            first, stop = max(first, int(top[inside].min())), min(stop, int(bottom[inside].max()))
            band = Band(int(left[inside].min()), first, int(right[inside].max()), stop)
            if band.size:
                yield band


def _require_drawable(covered: float, clip: PixelBox, span: Span | None) -> None:
    layers = covered / max(Band(*clip).size, _SMALL_PICTURE)
    if layers > limits.DEPTH_LAYERS:
        raise InputError(
            f"objects cover their view about {layers:,.0f} times over: the limit is {limits.DEPTH_LAYERS}",
            span,
            "use fewer or smaller objects, or a smoother surface",
        )
