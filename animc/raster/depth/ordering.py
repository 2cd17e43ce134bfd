"""Puts the things in each group, such as a pixel, in order of depth, and finds how much of each shows."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from animc.raster.depth.scanning import run_starts

_DEPTH_BITS = 24
_ONE = int(np.float32(1).view(np.int32))
_TOUCHING = 1e-5  # px by which one plane may pass through another unnoticed
UNSEEN = 1 / 2048  # of the light


class Planes(NamedTuple):
    """Depths in the middle of a group, and how they grow for a px across and down."""

    z: np.ndarray
    across: np.ndarray
    down: np.ndarray

    def take(self, index: np.ndarray) -> Planes:
        return Planes(*(each.take(index) for each in self))


def least_of_group(group: np.ndarray, values: np.ndarray, groups: int) -> np.ndarray:
    """For each value, the least in its group."""
    least = np.empty(groups)  # most groups are empty, and are never touched
    least[group] = values
    np.minimum.at(least, group, values)
    return least.take(group)


def front_to_back(group: np.ndarray, z: np.ndarray, groups: int) -> np.ndarray:
    """The indices that sort by group and then by depth. Of equals, the last comes first."""
    # The bits of a float rise with it, and tell depths apart most finely at the front, where it matters.
    behind = np.minimum(z - least_of_group(group, z, groups) + 1, 4e9).astype(np.float32).view(np.int32)
    return sorted_order(group << _DEPTH_BITS | (behind - _ONE) >> 4, groups << _DEPTH_BITS)


def sorted_order(keys: np.ndarray, bound: int) -> np.ndarray:
    """The indices that sort whole numbers below a bound. Of equals, the last comes first."""
    last, bits = len(keys) - 1, len(keys).bit_length()
    if bound.bit_length() + bits > 63:
        return last - keys[::-1].argsort(kind="stable")
    # With its index in it each key is unique, so the quick sort has only one answer.
    packed = keys << bits
    packed |= np.arange(last, -1, -1)
    packed.sort()
    packed &= (1 << bits) - 1
    return last - packed


def layers(
    group: np.ndarray, planes: Planes, opaque: np.ndarray, width: np.ndarray | float
) -> tuple[np.ndarray, np.ndarray]:
    """For sorted planes that fill groups `width` px long and one high: their level, and any crossings.

    The level counts from 0 for the farthest that shows, and is negative for hidden ones. The crossings are
    the groups in which the order is not the same all over.
    """
    index, starts = np.arange(len(group)), run_starts(group)
    # Seen from the back, an opaque plane or a group's last starts a stack. Only a group's first stack shows.
    ends = opaque | np.roll(starts, -1)
    stack_end = np.minimum.accumulate(np.where(ends, index, len(group))[::-1])[::-1]
    last_shown = np.maximum.accumulate(np.where(starts, stack_end, 0))
    later = (~starts).nonzero()[0]
    back, front = planes.take(later), planes.take(np.minimum(later - 1, last_shown.take(later)))
    length = width.take(later) if isinstance(width, np.ndarray) else width
    tilt = abs(back.across - front.across) * length + abs(back.down - front.down)
    crossed = (back.z - front.z + _TOUCHING < tilt / 2) & (tilt > _TOUCHING)
    return last_shown - index, group.take(later[crossed])


def transmitted(group: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    """For sorted layers, the share of each one's light that passes those in front of it."""
    starts = run_starts(group)
    result, clear = starts.astype(float), 1 - alpha
    clear[np.roll(starts, -1)] = 0  # nothing follows the last
    at = (starts & (clear > UNSEEN)).nonzero()[0]
    light = clear.take(at)
    while len(at):
        at += 1
        result[at] = light
        light *= clear.take(at)
        going = (light > UNSEEN).nonzero()[0]
        at, light = at.take(going), light.take(going)
    return result
