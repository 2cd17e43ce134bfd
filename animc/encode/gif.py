"""A streaming GIF writer that stores only what changes."""

from __future__ import annotations

from pathlib import Path

import imageio.v3 as iio
import numpy as np
from imageio.core.request import Request
from imageio.core.v3_plugin_api import PluginV3

from animc.encode import gif_format
from animc.encode.clip import Clip
from animc.encode.frame_changes import OPAQUE, PACKED, Box, bounds, count_steps, packed
from animc.encode.frame_delays import timed_frames
from animc.encode.gif_colors import GifColors
from animc.encode.gif_format import GifImage, compress
from animc.encode.palette_survey import Survey

_SAMPLED_FRAMES = 16
_TRIAL_PIXELS = 20_000  # up to this size, an image is compressed in each way to find the smallest


def write_gif(path: Path, clip: Clip, *, plays: int = 0, colors: int = 256, dither: bool = True) -> None:
    """Writes the clip to play `plays` times (0 is endless), with palettes of at most `colors` entries."""
    samples = {k * (clip.count - 1) // (_SAMPLED_FRAMES - 1) for k in range(_SAMPLED_FRAMES)}
    survey = Survey.of_frames(_visible(clip.frame(k), clip.transparent) for k in sorted(samples))
    limit = min(max(colors, 4), 256) - 1  # one entry is the transparent one
    gif_colors = GifColors(survey, clip.flat_colors, clip.size, limit, dither)
    with path.open("wb") as file, iio.imopen(file, "w", plugin=GifPlugin) as gif:
        assert isinstance(gif, GifPlugin)
        gif.start(clip.size, gif_colors, plays=plays, transparent=clip.transparent)
        for frame, delay in timed_frames(clip, gif_format.TICKS_PER_SECOND):
            gif.write(frame, delay=delay)
        gif.finish()


def _visible(frame: np.ndarray, transparent: bool) -> np.ndarray:
    """Packed pixels, each opaque or 0, as a GIF knows nothing in between."""
    pixels = packed(frame)
    return (pixels | OPAQUE) * (pixels >= 0x80000000) if transparent else pixels


class GifPlugin(PluginV3):
    """An imageio plugin: `start`, `write` each frame, then `finish`.

    imageio hides errors raised in a constructor and calls `close` even on Ctrl-C, so neither does any work.
    """

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self._pending: GifImage | None = None

    def start(self, size: tuple[int, int], colors: GifColors, *, plays: int, transparent: bool) -> None:
        self._colors, self._plays, self._transparent = colors, plays, transparent
        self._previous = np.zeros(size[::-1], PACKED)
        self._shown = np.zeros(size[::-1], np.uint8)  # 0 where clear, or painted from a local palette
        self._file = self.request.get_file()
        self._file.write(gif_format.header(size, colors.palette.colors, plays))

    def write(self, ndimage: np.ndarray, *, delay: int = 4) -> None:  # type: ignore[override]
        """Adds an (h, w, 4) frame that shows for `delay` hundredths of a second."""
        pixels = _visible(ndimage, self._transparent)
        if self._transparent:
            self._erase((pixels == 0) & (self._previous != 0))
        image = self._paint(pixels, delay)
        if self._pending is None or image is not None or self._pending.erased:
            self._flush()
            self._pending = image or self._blank(Box(0, 0, 1, 1), delay)
        else:
            self._pending.delay += delay

    def finish(self) -> None:
        if self._transparent and self._plays != 1:
            self._erase(self._previous != 0)  # not every player clears the canvas between plays
        self._flush()
        self._file.write(gif_format.TRAILER)

    def _flush(self) -> None:
        if self._pending is not None:
            self._file.write(self._pending.encode())

    def _erase(self, mask: np.ndarray) -> None:
        box = bounds(mask)
        if box is not None and self._pending is not None:
            self._pending.erase_afterwards(box)
            self._previous[self._pending.box.area] = 0
            self._shown[self._pending.box.area] = 0

    def _blank(self, box: Box, delay: int) -> GifImage:
        return GifImage(box, np.zeros_like(self._shown[box.area]), self._colors.palette.colors, False, delay)

    def _paint(self, pixels: np.ndarray, delay: int) -> GifImage | None:
        """The image that brings the canvas up to date, or None if nothing would look different."""
        height, width = pixels.shape
        places = np.flatnonzero(pixels != self._previous)
        shown = self._shown.ravel()
        self._previous.ravel()[places] = pixels.ravel().take(places)
        indices, local, local_colors = self._colors.index(pixels, places)
        news = np.flatnonzero((indices != shown.take(places)) | (indices == 0))
        shown[places] = indices
        places = places.take(news)

        if self._pending is None:
            box = Box(0, 0, width, height)  # some players take their size from the first image
        elif places.size:
            columns = places - places // width * width
            top, bottom = int(places[0]) // width, int(places[-1]) // width + 1
            box = Box(int(columns.min()), top, int(columns.max()) + 1, bottom)
        else:
            return None
        sparse = np.zeros((box.bottom - box.top, width), np.uint8)
        sparse.ravel()[places - box.top * width] = (indices if local is None else local).take(news)
        sparse = sparse[:, box.left : box.right]
        if local_colors is not None:
            return GifImage(box, sparse, local_colors, True, delay)
        return GifImage(
            box, _cheapest(sparse, self._shown[box.area]), self._colors.palette.colors, False, delay
        )


def _cheapest(sparse: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """An unchanged pixel may be left transparent or painted again. Picks what compresses better."""
    if sparse.size > _TRIAL_PIXELS:
        return whole.copy() if count_steps(whole[::3]) < count_steps(sparse[::3]) else sparse
    return min(
        sparse, whole.copy(), _whole_runs(sparse, whole), key=lambda indices: len(compress(indices, 8))
    )


def _whole_runs(sparse: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Paints all of each run of one colour in which some pixel changed, and nothing else."""
    line = whole.ravel()
    starts = np.flatnonzero(np.append(True, line[1:] != line[:-1]))
    painted = np.maximum.reduceat(sparse.ravel(), starts)
    return np.repeat(painted, np.diff(starts, append=line.size)).reshape(whole.shape)
