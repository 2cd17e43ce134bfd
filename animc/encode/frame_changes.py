"""Frame differencing for animated images: finds the part of a frame that differs from the one before."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

PACKED = np.dtype("<u4")  # one pixel as 0xAABBGGRR
OPAQUE = np.uint32(0xFF000000)


class PixelBox(NamedTuple):
    """A rectangle of pixels; `right` and `bottom` lie just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def area(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def union(self, other: PixelBox) -> PixelBox:
        return PixelBox(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


def packed(frame: np.ndarray) -> np.ndarray:
    """An (h, w) view of an RGBA frame with one number for each pixel."""
    return frame.view(PACKED)[..., 0]


def channels(colors: np.ndarray) -> np.ndarray:
    """Packed colours as signed red, green and blue along a new last axis."""
    return np.ascontiguousarray(colors, PACKED)[..., None].view(np.uint8)[..., :3].astype(np.int32)


def bounds(mask: np.ndarray) -> PixelBox | None:
    """The smallest box around the true pixels, if there are any."""
    rows = np.flatnonzero(mask.any(axis=1))
    if not rows.size:
        return None
    top, bottom = int(rows[0]), int(rows[-1]) + 1
    columns = np.flatnonzero(mask[top:bottom].any(axis=0))
    return PixelBox(int(columns[0]), top, int(columns[-1]) + 1, bottom)


def runs(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The start and the length of each run of equal pixels, in reading order."""
    line = pixels.ravel()
    starts = np.flatnonzero(np.append(line.size > 0, line[1:] != line[:-1]))
    return starts, np.diff(starts, append=line.size)


def count_steps(pixels: np.ndarray) -> int:
    """How often a pixel differs from the one to its left: a cheap guide to the compressed size."""
    return int(np.count_nonzero(pixels[:, 1:] != pixels[:, :-1]))


@dataclass
class FramePatch:
    """RGBA pixels that turn one frame into the next, and how long the result shows."""

    left: int
    top: int
    pixels: np.ndarray
    blend: bool
    """Whether clear pixels let the last frame show through, instead of erasing it."""
    delay: int

    @classmethod
    def pause(cls, delay: int) -> FramePatch:
        return cls(0, 0, np.zeros((1, 1, 4), np.uint8), True, delay)


def patches(frames: Iterable[tuple[np.ndarray, int]], grid: int = 1) -> Iterator[FramePatch]:
    """The changes from frame to frame, with equal frames merged. Patches start at multiples of `grid`."""
    pending = None
    for frame, delay in frames:
        pixels = packed(frame)
        if pending is None:
            previous = pixels.copy()
            pending = FramePatch(0, 0, frame.copy(), False, delay)
            continue
        changed = pixels != previous
        box = bounds(changed)
        if box is None:
            pending.delay += delay
            continue
        yield pending
        box = box._replace(left=box.left - box.left % grid, top=box.top - box.top % grid)
        whole, changed = pixels[box.area].copy(), changed[box.area]
        previous[box.area] = whole
        sparse = (whole * changed).astype(PACKED, copy=False)
        # Blending gives the exact colour only where the new pixel is opaque.
        blend = not (changed & (whole < OPAQUE)).any() and count_steps(sparse) < count_steps(whole)
        pending = FramePatch(
            box.left, box.top, (sparse if blend else whole)[..., None].view(np.uint8), blend, delay
        )
    if pending is not None:
        yield pending
