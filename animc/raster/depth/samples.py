"""Samples the pixels in which faces end, fold or cross at 32 places each. A mask has a bit for each place."""

from __future__ import annotations

import numpy as np

from animc.raster.depth.faces import Faces
from animc.raster.depth.fragments import Fragments
from animc.raster.depth.ordering import front_to_back, sorted_order, transmitted
from animc.raster.depth.scanning import Band, batches, counted, first_pixel, run_starts

SAMPLES = 32
ALL = np.uint32(2**SAMPLES - 1)
# A lattice with one sample in each of 32 rows and 32 columns, from the middle of the pixel. They run downwards.
_X = (np.arange(SAMPLES) * 7 + 3) % SAMPLES / SAMPLES + (0.5 / SAMPLES - 0.5)
_Y = np.arange(SAMPLES) / SAMPLES + (0.5 / SAMPLES - 0.5)
_ABOVE = ((1 << np.arange(SAMPLES + 1)) - 1).astype(np.uint32)  # the masks of the first n samples
_BITS = np.arange(256)[:, None] >> np.arange(8) & 1
# For each byte of a mask and each value, the sums of its samples' x and y. They are exact in any order.
_SUMS = np.array([(_BITS * part.reshape(-1, 1, 8)).sum(axis=2) for part in (_X, _Y)])
_BLOCK = 8  # px
_BATCH = 2048  # fragments, whose samples fit in the CPU's cache


def covered(faces: Faces, pixels: np.ndarray, band: Band) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The face, the pixel and the mask of each part that a face has in these pixels, which ascend."""
    some = _near(faces, pixels, band)
    face, y = band.rows(faces.footprints.top.take(some) - 0.5, faces.footprints.bottom.take(some) + 0.5)
    face = some.take(face)
    edges = faces.edges.take(face)
    left, right = edges.extent(y, y + 1)
    reached = (edges.bottom >= y) & (edges.top <= y + 1)
    left, right = np.where(reached, left, np.inf), np.where(reached, right, -np.inf)
    first, stop = (
        pixels.searchsorted(band.index(first_pixel(side, band.left, band.right), y))
        for side in (left.min(axis=0) - 0.5, right.max(axis=0) + 0.5)
    )
    row, pixel = counted(first, stop - first)
    pixel = pixels.take(pixel)
    x, y = band.place(pixel)

    # A sample is inside if an odd number of the edges that pass its height lie to the left of it.
    mask = np.zeros(len(row), np.uint32)
    for side in range(3):
        start, top, bottom, slope = (each[side].take(row) for each in edges[:4])
        heights = _ABOVE.take(first_pixel((bottom - y) * SAMPLES, 0, SAMPLES))
        heights ^= _ABOVE.take(first_pixel((top - y) * SAMPLES, 0, SAMPLES))
        offset = start + (y + 0.5 - top) * slope - (x + 0.5)
        beside = np.where(offset < 0, ALL, np.uint32(0))
        cut = ((2 * abs(offset) < 1 + abs(slope)) & (heights != 0)).nonzero()[0]
        beside[cut] = _right_of(offset.take(cut), slope.take(cut))
        mask ^= beside & heights
    kept = mask.nonzero()[0]
    return face.take(row.take(kept)), pixel.take(kept), mask.take(kept)


def _right_of(offset: np.ndarray, slope: np.ndarray) -> np.ndarray:
    """The masks of the samples to the right of lines, which pass the middle row of a pixel at an offset."""
    masks = np.empty(len(offset), np.uint32)
    for start in range(0, len(masks), _BATCH):
        some = slice(start, start + _BATCH)
        line = slope[some, None] * _Y
        line += offset[some, None]
        masks[some] = np.packbits((line <= _X).reshape(-1), bitorder="little").view(np.uint32)
    return masks


def _near(faces: Faces, pixels: np.ndarray, band: Band) -> np.ndarray:
    """The faces whose boxes reach a block that has one of the pixels."""
    x, y = band.place(pixels)
    table = np.zeros(((band.bottom - band.top) // _BLOCK + 2, band.width // _BLOCK + 2), np.int32)
    table[(y - band.top) // _BLOCK + 1, (x - band.left) // _BLOCK + 1] = 1
    table = table.cumsum(axis=0).cumsum(axis=1)
    some = faces.footprints.touching(band)
    left, top, right, bottom = (
        (side.take(some) - band[axis]).clip(0, band[axis + 2] - band[axis] - 1).astype(np.intp) // _BLOCK
        for side, axis in zip(faces.footprints[:4], (0, 1, 0, 1), strict=True)
    )
    count = table[bottom + 1, right + 1] - table[top, right + 1] - table[bottom + 1, left] + table[top, left]
    return np.asarray(some[count > 0])


def centroids(mask: np.ndarray) -> np.ndarray:
    """The mean x and y of each mask's samples, from the middle of the pixel."""
    a, b, c, d = (_SUMS[:, byte].take(mask.view(np.uint8)[byte::4], axis=1) for byte in range(4))
    return np.asarray((a + b + c + d) / np.bitwise_count(mask))


def shares(fragments: Fragments, mask: np.ndarray, band: Band) -> np.ndarray:
    """How much of its pixel each fragment shows in."""
    count = np.bitwise_count(mask).astype(np.intp)
    result = count / SAMPLES
    if not len(mask):
        return result
    order = sorted_order(fragments.pixel, band.size)[::-1]
    first = run_starts(fragments.pixel.take(order)).nonzero()[0]
    sizes = np.diff(first, append=len(order))
    # Most pixels are on a plain outline, where no part lies over another.
    joint = np.bitwise_count(np.bitwise_or.reduceat(mask.take(order), first))
    overlaid = (np.add.reduceat(count.take(order), first) > joint).nonzero()[0]
    first, sizes = first.take(overlaid), sizes.take(overlaid)
    for batch in batches(sizes, _BATCH):
        pixel, some = counted(first[batch], sizes[batch])
        some = order.take(some)
        z, across, down = (each[:, None] for each in fragments.planes.take(some))
        entry = np.unpackbits(mask.take(some).view(np.uint8), bitorder="little").view(bool).nonzero()[0]
        owner = entry // SAMPLES
        sample = entry + ((pixel - np.arange(len(some))) * SAMPLES).take(owner)
        depth = (z + across * _X + down * _Y).take(entry)
        ranked = front_to_back(sample, depth, len(sizes[batch]) * SAMPLES)
        owner = owner.take(ranked)
        light = transmitted(sample.take(ranked), fragments.color[3].take(some).take(owner))
        result[some] = np.bincount(owner, light, len(some)) / SAMPLES
    return result
