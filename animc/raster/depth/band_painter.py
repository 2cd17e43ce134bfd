"""Paints one band in three passes. Each leaves to the next the pixels that it cannot do.

1. Runs: stretches of a row that lie under the same faces, in the same order. Most pixels are in these.
2. Pixels that have a stroke or a ball, or belong to a run in which faces cross.
3. Samples, in the pixels where a face ends, folds or crosses something.
"""

from __future__ import annotations

import numpy as np

from animc.geometry.ragged import batches
from animc.raster import colors
from animc.raster.depth import samples
from animc.raster.depth.faces import FaceTable
from animc.raster.depth.fragments import DepthFragments, Marks
from animc.raster.depth.ordering import front_to_back, layers, sorted_order, transmitted
from animc.raster.depth.scanning import Band, counted, run_starts
from animc.raster.depth.settling import settled
from animc.raster.depth.shading import LONGEST_RUN, Shader
from animc.raster.surface import Surface, composite_at

_RUN, _PIXEL, _SAMPLED = range(3)  # the pass that paints a pixel
_HAZE = 12  # where more layers than this show in a pixel, no crossing stands out
_NONE = np.zeros(0, np.intp)


class BandPainter:
    """Paints faces, with the marks and the fragments of balls that lie in the band."""

    def __init__(
        self,
        band: Band,
        meshes: tuple[FaceTable, Shader] | None,
        marks: list[Marks],
        balls: list[DepthFragments],
    ) -> None:
        self._band, self._meshes, self._marks, self._balls = band, meshes, marks, balls
        self._surface = Surface.blank(band)
        self._pass = np.zeros(band.size + 1, np.uint8)

    def paint(self) -> Surface:
        face = pixel = _NONE
        if self._meshes:
            faces, shader = self._meshes
            for each in [*(marks.pixel for marks in self._marks), *(balls.pixel for balls in self._balls)]:
                self._pass[each] = _PIXEL
            _, x, y = faces.contours.pixels(np.full(len(faces.contours.x), 0.5), self._band)
            self._pass[self._band.pixel(x, y)] = _SAMPLED
            face, pixel = self._paint_runs(faces, shader)
        self._paint_pixels(face, pixel)
        self._paint_samples()
        return self._surface

    def _paint_runs(self, faces: FaceTable, shader: Shader) -> tuple[np.ndarray, np.ndarray]:
        """Returns the faces and pixels that are left for the second pass."""
        band, spans = self._band, faces.spans(self._band)
        cuts = run_starts(self._pass)
        cuts[spans.start] = cuts[spans.stop] = True
        cuts[:-1].reshape(-1, band.width)[:, -band.left % LONGEST_RUN :: LONGEST_RUN] = True
        starts = cuts.nonzero()[0]
        lengths, passes = np.diff(starts, append=band.size), self._pass.take(starts)
        number = np.empty(len(cuts), np.int32)
        number[starts] = np.arange(len(starts), dtype=np.int32)
        first = number.take(spans.start).astype(np.intp)
        span, run = counted(first, number.take(spans.stop) - first)
        face = spans.face.take(span)

        level = np.zeros(len(run), np.intp)
        stacked = ((np.bincount(run, minlength=len(starts)) > 1) & (passes == _RUN)).take(run).nonzero()[0]
        if len(stacked):
            group = run.take(stacked)
            (x, y), length = band.place(starts.take(group)), lengths.take(group)
            planes = faces.planes(face.take(stacked), x + length / 2, y + 0.5)
            order = front_to_back(group, planes.z, len(starts))
            stacked = stacked.take(order)
            opaque = faces.opaque.take(face.take(stacked))
            level[stacked], crossed = layers(
                group.take(order), planes.take(order), opaque, length.take(order)
            )
            passes[crossed] = _PIXEL

        passes = passes.take(run)
        shown = ((passes == _RUN) & (level >= 0)).nonzero()[0]
        level = level.take(shown)
        if level.any():
            shown = shown.take(sorted_order(level, len(level)))
        for height, layer in enumerate(np.split(shown, np.bincount(level).cumsum()[:-1])):
            own = run.take(layer)
            self._fill(shader, face.take(layer), starts.take(own), lengths.take(own), height > 0)
        left = (passes == _PIXEL).nonzero()[0]
        piece, pixel = counted(starts.take(run.take(left)), lengths.take(run.take(left)))
        return face.take(left.take(piece)), pixel

    def _fill(
        self, shader: Shader, face: np.ndarray, start: np.ndarray, length: np.ndarray, over: bool
    ) -> None:
        x, y = self._band.place(start)
        for some in batches(length, colors.BAND):
            pixel, words = shader.runs(face[some], x[some] + 0.5, y[some] + 0.5, start[some], length[some])
            if over:
                composite_at(self._surface.buffer, pixel, words)
            else:
                self._surface.buffer[pixel] = words

    def _paint_pixels(self, face: np.ndarray, pixel: np.ndarray) -> None:
        if not (len(face) or self._marks or self._balls):
            return
        fragments = self._fragments(face, pixel, None)
        if fragments is None:
            return
        order = front_to_back(fragments.pixel, fragments.z, self._band.size)
        pixel, alpha = fragments.pixel.take(order), fragments.color[3].take(order)
        light = transmitted(pixel, alpha)
        if self._meshes or self._balls:  # marks are level, and never cross each other
            _, crossed = layers(pixel, fragments.planes.take(order), (alpha >= 1) | (light == 0), 1.0)
            lit = pixel[light > 0]
            showing = lit.searchsorted(crossed, "right") - lit.searchsorted(crossed)
            self._pass[crossed[showing <= _HAZE]] = _SAMPLED
        self._write(fragments, order, light)

    def _paint_samples(self) -> None:
        pixels = (self._pass == _SAMPLED).nonzero()[0]
        if not len(pixels):
            return
        face, pixel, mask = _NONE, _NONE, np.zeros(0, np.uint32)
        if self._meshes:
            face, pixel, mask = samples.covered(self._meshes[0], pixels, self._band)
        self._surface.buffer[pixels] = 0
        if fragments := self._fragments(face, pixel, mask):
            mask = np.append(mask, np.full(len(fragments.pixel) - len(mask), samples.ALL))
            order = samples.unburied(fragments, mask, self._band)
            self._write(fragments, order, samples.shares(fragments, mask, order))

    def _fragments(
        self, face: np.ndarray, pixel: np.ndarray, mask: np.ndarray | None
    ) -> DepthFragments | None:
        """Those of these faces, then all others in the pixels of the pass: with masks, the third."""
        parts, marks, balls = [], self._marks, self._balls
        in_pass = _PIXEL if mask is None else _SAMPLED
        if self._meshes or in_pass == _SAMPLED:
            marks = [each.take((self._pass.take(each.pixel) == in_pass).nonzero()[0]) for each in marks]
            balls = [each.take((self._pass.take(each.pixel) == in_pass).nonzero()[0]) for each in balls]
        if self._meshes and len(face):
            faces, shader = self._meshes
            x, y = (each + 0.5 for each in self._band.place(pixel))
            # A face is shaded where it is: the middle of the pixel may lie outside it.
            color = shader.colors(
                face, *((x, y) if mask is None else samples.centroids(mask) + np.array([x, y]))
            )
            cover = np.ones(len(face)) if mask is None else np.bitwise_count(mask) / samples.SAMPLES
            parts = [DepthFragments(pixel, *faces.planes(face, x, y), color)]
            for each in marks:
                fragments, doubtful = settled(each, parts[0], face, cover, faces, self._band)
                self._pass[doubtful] = _SAMPLED
                parts.append(fragments)
        else:
            parts = [each.fragments() for each in marks]
        parts = [each for each in parts + balls if len(each.pixel)]
        return DepthFragments.joined(parts) if parts else None

    def _write(self, fragments: DepthFragments, order: np.ndarray, weight: np.ndarray) -> None:
        """Sets pixels to the weighted sums of their fragments. `order` sorts those by pixel."""
        shown = (weight > 0).nonzero()[0]
        order, weight = order.take(shown), weight.take(shown) * 255
        pixel = fragments.pixel.take(order)
        starts = run_starts(pixel)
        number, pixel = starts.cumsum() - 1, pixel[starts]
        channels = np.empty((len(pixel), 4), np.uint8)
        for channel, values in zip(channels.T, fragments.color, strict=True):
            channel[:] = np.minimum(np.bincount(number, values.take(order) * weight) + 0.5, 255)
        self._surface.buffer[pixel] = channels.view(np.uint32)[:, 0]
