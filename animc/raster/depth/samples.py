"""Samples the pixels in which faces end, fold or cross at 32 places each. A mask has a bit for each place."""

from __future__ import annotations

import numpy as np

from animc.geometry.ragged import batches
from animc.raster.depth.faces import FaceTable
from animc.raster.depth.fragments import DepthFragments
from animc.raster.depth.ordering import (
    UNSEEN,
    Planes,
    front_to_back,
    least_of_group,
    sorted_order,
    transmitted,
)
from animc.raster.depth.scanning import Band, Edges, counted, first_pixel, run_starts

SAMPLES = 32
ALL = np.uint32(2**SAMPLES - 1)
# A sample in each of 32 rows and 32 columns, placed by search so that no straight edge is off by over 6%.
_PLACES = "31 16 7 22 4 12 25 18 0 10 28 5 17 24 11 29 21 3 14 8 27 20 1 15 9 23 30 2 19 6 26 13"
_X = np.array(_PLACES.split(), float) / SAMPLES + (0.5 / SAMPLES - 0.5)  # from the middle of the pixel
_Y = np.arange(SAMPLES) / SAMPLES + (0.5 / SAMPLES - 0.5)
_ABOVE = ((1 << np.arange(SAMPLES + 1)) - 1).astype(np.uint32)  # the masks of the first n samples
_BITS = np.arange(256)[:, None] >> np.arange(8) & 1
# For each byte of a mask and each value, the sums of its samples' x and y. They are exact in any order.
_SUMS = np.array([(_BITS * part.reshape(-1, 1, 8)).sum(axis=2) for part in (_X, _Y)])
_COLUMNS = np.array([_X, _Y], np.float32)[..., None]
_BIT_VALUES = (1 << np.arange(8)).astype(np.uint8)[:, None]
_BLOCK = 8  # px
_FEW = 24  # fragments in a pixel; with more, sorting its samples is quicker than comparing all pairs
_BATCH = 2048  # fragments, whose samples fit in the CPU's cache


def covered(faces: FaceTable, pixels: np.ndarray, band: Band) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The face, the pixel and the mask of each part that a face has in these pixels, which ascend.

    Parts behind an opaque face that fills their pixel are left out.
    """
    some = _near(faces, pixels, band)
    face, y = band.rows(faces.footprints.top.take(some) - 0.5, faces.footprints.bottom.take(some) + 0.5)
    face = some.take(face)
    edges = faces.edges.take(face)
    left, right = edges.extent(y, y + 1)
    reached = (edges.bottom >= y) & (edges.top <= y + 1)
    # Where only two edges pass a row, the face fills the pixels between them.
    inner_left = np.where(reached.all(axis=0), np.inf, np.where(reached, right, np.inf).min(axis=0)) + 0.5
    inner_right = np.where(reached, left, -np.inf).max(axis=0) - 0.5
    left, right = np.where(reached, left, np.inf), np.where(reached, right, -np.inf)
    # For each pixel of the band, how many of the given ones precede it.
    before = np.arange(len(pixels) + 1, dtype=np.int32).repeat(np.diff(pixels, prepend=-1, append=band.size))
    first, stop = (
        before.take(band.pixel(first_pixel(side, band.left, band.right), y)).astype(np.intp)
        for side in (left.min(axis=0) - 0.5, right.max(axis=0) + 0.5)
    )
    row, number = counted(first, stop - first)
    x = (band.place(pixels)[0] + 0.5).take(number)
    fills = (x >= inner_left.take(row)) & (x <= inner_right.take(row))

    if (hides := fills & faces.opaque.take(face).take(row)).any():
        z, across, down = faces.planes(face.take(row), x, (y + 0.5).take(row))
        tilt = (abs(across) + abs(down)) / 2
        ends = least_of_group(number, np.where(hides, z + tilt, np.inf), len(pixels))
        shown = (z - tilt <= ends).nonzero()[0]
        row, number, x, fills = (each.take(shown) for each in (row, number, x, fills))

    mask, cut = fills * ALL, (~fills).nonzero()[0]
    starts = run_starts(row.take(cut))
    own = row.take(cut[starts])
    mask[cut] = _inside(edges.take(own), y.take(own), starts.cumsum() - 1, x.take(cut))
    kept = (mask != 0).nonzero()[0]
    return face.take(row.take(kept)), pixels.take(number.take(kept)), mask.take(kept)


def _inside(edges: Edges, y: np.ndarray, row: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The masks of pixels at `x`. Each lies in a `row` of a face, which has three edges and a `y`."""
    # A sample is inside if an odd number of the edges that pass its height lie to the left of it.
    heights = _ABOVE.take(first_pixel((edges.bottom - y) * SAMPLES, 0, SAMPLES))
    heights ^= _ABOVE.take(first_pixel((edges.top - y) * SAMPLES, 0, SAMPLES))
    mask = np.zeros(len(row), np.uint32)
    for passed, middle, slope in zip(heights, edges.x_at(y + 0.5), edges.slope, strict=True):
        passed = passed.take(row)
        mask ^= passed & _half_planes(x - middle.take(row), 1.0, -slope.take(row), passed != 0)
    return mask


def _half_planes(
    middle: np.ndarray, across: np.ndarray | float, down: np.ndarray, wanted: np.ndarray | bool = True
) -> np.ndarray:
    """The masks of the samples where linear functions are positive, given their values in the middle."""
    masks = (middle > 0) * ALL
    scale = np.abs(across) + abs(down)
    cut = ((2 * abs(middle) < scale) & wanted).nonzero()[0]
    parts = np.array([np.broadcast_to(each, len(middle)).take(cut) for each in (middle, across, down)])
    parts = (parts / scale.take(cut)).astype(np.float32)
    for start in range(0, len(cut), _BATCH):
        offset, right, below = parts[:, start : start + _BATCH]
        values = right * _COLUMNS[0]
        values += below * _COLUMNS[1]
        bits = (values > -offset).view(np.uint8).reshape(4, 8, -1) * _BIT_VALUES
        masks[cut[start : start + _BATCH]] = np.bitwise_or.reduce(bits, axis=1).T.copy().view(np.uint32)[:, 0]
    return masks


def _near(faces: FaceTable, pixels: np.ndarray, band: Band) -> np.ndarray:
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


def unburied(fragments: DepthFragments, mask: np.ndarray, band: Band) -> np.ndarray:
    """The fragments by pixel, but for those that are out of sight behind ones that fill their pixel."""
    pixel, z, across, down, color = fragments
    tilt = (abs(across) + abs(down)) / 2
    filling = (mask == ALL).nonzero()[0]
    backs = (z + tilt).take(filling)
    order = front_to_back(pixel.take(filling), backs, band.size)
    filling, backs = filling.take(order), backs.take(order)
    alpha = color[3].take(filling)
    last = transmitted(pixel.take(filling), alpha) * (1 - alpha) <= UNSEEN
    ends = np.full(len(pixel), np.inf)
    ends[filling[last]] = backs[last]
    kept = (z - tilt <= least_of_group(pixel, ends, band.size)).nonzero()[0]
    return kept.take(sorted_order(pixel.take(kept), band.size)[::-1])


def shares(fragments: DepthFragments, mask: np.ndarray, order: np.ndarray) -> np.ndarray:
    """How much of its pixel each fragment shows in. `order` sorts them by pixel, with the last on top."""
    mask, planes, alpha = mask.take(order), fragments.planes.take(order), fragments.color[3].take(order)
    count = np.bitwise_count(mask).astype(np.intp)
    result = count.astype(float)
    first = run_starts(fragments.pixel.take(order)).nonzero()[0]
    sizes = np.diff(first, append=len(order))
    # Most pixels are on a plain outline, where no part lies over another.
    overlaid = np.add.reduceat(count, first) > np.bitwise_count(np.bitwise_or.reduceat(mask, first))
    for method, chosen, cost in (
        (_by_pairs, overlaid & (sizes <= _FEW), sizes * sizes // 2),
        (_by_samples, overlaid & (sizes > _FEW), sizes * SAMPLES),
    ):
        own_first, own_sizes = first[chosen], sizes[chosen]
        for batch in batches(cost[chosen], _BATCH * SAMPLES):
            pixel, some = counted(own_first[batch], own_sizes[batch])
            result[some] = method(pixel, mask.take(some), planes.take(some), alpha.take(some))
    return result / SAMPLES


def _by_pairs(pixel: np.ndarray, mask: np.ndarray, planes: Planes, alpha: np.ndarray) -> np.ndarray:
    """For fragments in pixels numbered from 0, the sums of the light that comes from their samples."""
    following = np.arange(1, len(pixel) + 1)
    one, other = counted(following, np.bincount(pixel).cumsum().take(pixel) - following)
    shared = mask.take(one) & mask.take(other)
    meeting = (shared != 0).nonzero()[0]
    one, other, shared = one.take(meeting), other.take(meeting), shared.take(meeting)
    in_front = shared & _half_planes(*(each.take(other) - each.take(one) for each in planes))
    veiled = np.append(in_front, shared ^ in_front)
    some = (veiled != 0).nonzero()[0]
    veiled, behind, veil = (
        each.take(some) for each in (veiled, np.append(other, one), np.append(one, other))
    )
    clear = (1 - alpha).take(veil)

    opaque, hidden = clear <= 0, np.zeros_like(mask)
    np.bitwise_or.at(hidden, behind[opaque], veiled[opaque])
    mask = mask & ~hidden
    showing = mask.take(behind)
    veiled &= showing
    # Most veils lie over all of a fragment, and only dim it.
    light, wholly = np.ones(len(mask)), veiled == showing
    np.multiply.at(light, behind, np.where(wholly, clear, 1.0))
    dimmed = ((veiled != 0) & ~wholly).nonzero()[0]
    dimmed = dimmed.take(sorted_order(behind.take(dimmed), len(mask)))
    veiled, clear = veiled.take(dimmed), clear.take(dimmed)
    counts = np.bincount(behind.take(dimmed), minlength=len(mask))
    stops = counts.cumsum()

    # Each other veil in turn splits a fragment into the part behind it and the rest.
    total = np.where(counts == 0, light * np.bitwise_count(mask), 0.0)
    owner = counts.nonzero()[0]
    mask, light, turn = mask.take(owner), light.take(owner), (stops - counts).take(owner)
    while len(owner):
        part = mask & veiled.take(turn)
        mask, light = np.append(part, mask ^ part), np.append(light * clear.take(turn), light)
        owner, turn = np.append(owner, owner), np.append(turn, turn) + 1
        done = turn == stops.take(owner)
        np.add.at(total, owner, light * (np.bitwise_count(mask) * done))
        going = (~done & (mask != 0)).nonzero()[0]
        owner, mask, light, turn = (each.take(going) for each in (owner, mask, light, turn))
    return total


def _by_samples(pixel: np.ndarray, mask: np.ndarray, planes: Planes, alpha: np.ndarray) -> np.ndarray:
    """As `_by_pairs`."""
    z, across, down = (each[:, None] for each in planes)
    entry = np.unpackbits(mask.view(np.uint8), bitorder="little").view(bool).nonzero()[0]
    owner = entry // SAMPLES
    sample = entry + ((pixel - np.arange(len(pixel))) * SAMPLES).take(owner)
    ranked = front_to_back(sample, (z + across * _X + down * _Y).take(entry), int(pixel[-1] + 1) * SAMPLES)
    owner = owner.take(ranked)
    return np.bincount(owner, transmitted(sample.take(ranked), alpha.take(owner)), len(pixel))
