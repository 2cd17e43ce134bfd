"""Draws the frames that the page keeps for playing, and compresses them.

Little of a frame moves, and compressing and decoding all of it would take longer than drawing it. So most
frames hold only the tiles in which they differ from a key frame, packed row by row into a small picture.
"""

from __future__ import annotations

import io
import itertools
import os
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from PIL import Image

from animc.render.frame_pipeline import FramePipeline

_JPEG_QUALITY = 90
_TILE = 32  # px. JPEG's blocks of 8 px fit in, so no tile colours its neighbour.
_MOST_CHANGED = 0.3  # the share of tiles from which a frame becomes the new key


class PlaybackEncoder:
    """Each frame is a description and a file: a JPEG, or a PNG if the scene is transparent.

    A key frame has a new `key` and no `runs`. In another, each run is a row of tiles:
    (left, top in the file; width, height; left, top in the frame). With no file, a frame has the last one's.
    """

    def __init__(self, transparent: bool) -> None:
        self._transparent = transparent
        self._key = ""
        self._key_pixels = np.zeros((0, 0), np.uint32)

    def frames(
        self, pipeline: FramePipeline, times: list[Fraction], known_key: str
    ) -> Iterator[tuple[dict[str, Any], bytes]]:
        """`known_key` is the key frame that the page has. It is used if it is still the latest."""
        if known_key != self._key:
            self._key_pixels = np.zeros((0, 0), np.uint32)
        pipeline.expect(times)
        for place, time in enumerate(times):
            pixels = pipeline(time).view(np.uint32)[..., 0]
            if place == 0 or pipeline.changed:
                runs, file = self._encoded(pixels)
                yield {"key": self._key, "runs": runs}, file
            else:
                yield {"key": self._key, "runs": runs}, b""

    def _encoded(self, pixels: np.ndarray) -> tuple[list[tuple[int, ...]] | None, bytes]:
        if pixels.shape == self._key_pixels.shape:
            changed = _tiles_with(pixels != self._key_pixels)
            if changed.mean() < _MOST_CHANGED:
                runs, packed = _packed(pixels, changed)
                return runs, self._compressed(packed) if runs else b""
        self._key, self._key_pixels = os.urandom(8).hex(), pixels.copy()
        return None, self._compressed(pixels)

    def _compressed(self, pixels: np.ndarray) -> bytes:
        mode, file = "RGBA" if self._transparent else "RGBX", io.BytesIO()
        image = Image.frombuffer(mode, (pixels.shape[1], pixels.shape[0]), pixels, "raw", mode, 0, 1)
        if self._transparent:
            image.save(file, "PNG", compress_level=1)
        else:  # With all its colour samples, or thin coloured lines would fade.
            image.save(file, "JPEG", quality=_JPEG_QUALITY, subsampling=0)
        return file.getvalue()


def _tiles_with(marked: np.ndarray) -> np.ndarray:
    rows = np.array([marked[top : top + _TILE].any(axis=0) for top in range(0, len(marked), _TILE)])
    return np.logical_or.reduceat(rows, range(0, marked.shape[1], _TILE), axis=1)


def _packed(pixels: np.ndarray, changed: np.ndarray) -> tuple[list[tuple[int, ...]], np.ndarray]:
    columns, count = changed.shape[1], int(changed.sum())
    packed = np.zeros((-(-count // columns) * _TILE, min(count, columns) * _TILE), np.uint32)
    runs: list[tuple[int, ...]] = []
    # Tiles form a run while they are neighbours both in the frame and in the packed picture.
    tiles = enumerate(np.argwhere(changed).tolist())
    for _, run in itertools.groupby(tiles, lambda t: (t[0] // columns, t[1][0], t[1][1] - t[0])):
        (place, (row, column)), *others = run
        x, y, left, top = place % columns * _TILE, place // columns * _TILE, column * _TILE, row * _TILE
        length = (1 + len(others)) * _TILE
        piece = pixels[top : top + _TILE, left : left + length]
        height, width = piece.shape
        # At the frame's edge, black beside it would bleed into the picture.
        if piece.shape != (_TILE, length):
            piece = np.pad(piece, ((0, _TILE - height), (0, length - width)), "edge")
        packed[y : y + _TILE, x : x + length] = piece
        runs.append((x, y, width, height, left, top))
    return runs, packed
