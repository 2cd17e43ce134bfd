"""Sorts the copies of a shape by prototype, so that each copy is a prototype that is scaled and turned."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from animc.expr.state import Numbers
from animc.frame.instanced_builder import Directions, InstancedBuilder
from animc.geometry.measure import interpolated
from animc.geometry.path import Affine, Path
from animc.scenegraph.display_list import Bitmap, Prototype, Sprite
from animc.scenegraph.memo import Memo
from animc.schema.keys import ArrayProperties

_FINEST = 4  # steps in a px, to which the proportions of unlike copies are rounded
_LARGEST_GLOW = 63.0  # px
_GLOW_LEVELS = (1 / 5, 1 / 5, 1 / 5, 100.0)  # to which the channels of its colours are rounded


class NotInstanceable(Exception):
    """The copies differ in a way that instances cannot show."""


class InstanceKeys(NamedTuple):
    prototypes: list[Prototype]
    prototype: Numbers  # for each copy
    size: Numbers


class Appearance(NamedTuple):
    """How the copies appear on the screen."""

    shown: np.ndarray
    size: Numbers  # px in a unit
    warp: tuple[Numbers, Numbers]  # factors on their own x and y, besides that
    directions: Directions
    rough: bool  # whether proportions may be rounded


def instance_keys(
    builder: InstancedBuilder, memo: Memo, props: ArrayProperties, appearance: Appearance, played: Numbers
) -> InstanceKeys:
    """`played` is how many seconds an animated image has run."""
    lengths = tuple((name, props[name]) for name in builder.lengths if name in props)
    leaves = list(_leaves(lengths))
    size: Numbers = 1.0
    if any(isinstance(leaf, np.ndarray) for leaf in leaves):
        size = np.where(appearance.shown, np.abs(np.broadcast_arrays(*leaves)).max(axis=0), 0.0)
        leaves = [np.where(size > 0, leaf, 0.0) / np.where(size > 0, size, 1.0) for leaf in leaves]
    px = np.where(appearance.shown, size * appearance.size, 0.0)
    rows = (px > 0).nonzero()[0]
    if not len(rows):
        return InstanceKeys([], 0, 0.0)
    counts = [np.rint(props[name]) for name in builder.counts if name in props]
    bitmaps: list[Bitmap | None] = []
    if builder.bitmap_at(0.0):
        times, which = np.unique(played, return_inverse=True)
        shown = [builder.bitmap_at(time) for time in times.tolist()]
        numbers = {bitmap: number for number, bitmap in enumerate(dict.fromkeys(shown))}
        bitmaps, counts = list(numbers), [np.array([numbers[one] for one in shown], float)[which]]

    extent = px * max(float(np.max(np.abs(leaf))) for leaf in leaves) if leaves else px * 256
    traits = [_shared(trait, rows) for trait in (*leaves, *appearance.warp)]
    prototype = np.zeros(len(px), np.intp)
    kinds = [tuple(traits + [_shared(count, rows) for count in counts])]
    if any(isinstance(trait, np.ndarray) for trait in kinds[0]):
        if not appearance.rough:
            raise NotInstanceable
        steps = np.ldexp(1.0, np.frexp(np.maximum(extent, 4.0) * _FINEST)[1])
        traits = [np.rint(trait * steps) / steps if np.ndim(trait) else trait for trait in traits]
        table = np.stack(np.broadcast_arrays(px, *traits, *counts)[1:], axis=1)[rows]
        kinds, prototype[rows] = _distinct_rows(table)

    largest = np.zeros(len(kinds))
    np.maximum.at(largest, prototype[rows], px[rows])
    form = tuple((name, _form(value)) for name, value in lengths)
    names = tuple(name for name in builder.counts if name in props)
    prototypes = []
    for kind, scale in zip(kinds, np.ldexp(1.0, np.frexp(largest)[1]).tolist(), strict=True):
        key = (
            builder,
            form,
            names,
            kind,
            appearance.directions,
            scale,
            bitmaps[int(kind[-1])] if bitmaps else None,
        )
        prototypes.append(memo.get(key, _prototype, *key))
    empty = np.array([one is None for one in prototypes])
    return InstanceKeys(
        [one or _NO_PROTOTYPE for one in prototypes], prototype, np.where(empty[prototype], 0.0, px)
    )


_NO_PROTOTYPE = Prototype(Path.polygon(np.zeros((3, 2))))


def glow_keys(colors: tuple[Any, ...], radius: Numbers, shown: np.ndarray) -> InstanceKeys:
    """Discs with a radial gradient, as sprites. `radius` is in px."""
    radius = np.where(shown, np.maximum(radius, 0.0), 0.0)
    if radius.max() > _LARGEST_GLOW:
        raise NotInstanceable
    levels = [
        np.rint(channel * scale)
        for color in colors
        for channel, scale in zip(color, _GLOW_LEVELS, strict=True)
    ]
    side = np.ldexp(2.0, np.frexp(np.maximum(radius, 8.0))[1])
    kinds, prototype = _distinct_rows(np.stack(np.broadcast_arrays(side, *levels), axis=1))
    return InstanceKeys(list(map(_glow, kinds)), prototype, radius)


@lru_cache(maxsize=512)
def _glow(kind: tuple[float, ...]) -> Prototype:
    side, stops = int(kind[0]), (np.reshape(kind[1:], (-1, 4)) / _GLOW_LEVELS).clip(0, (255, 255, 255, 1))
    offset = np.arange(side + 2) - (side + 1) / 2  # with a clear px all round
    distance = np.sqrt(offset * offset + (offset * offset)[:, None])
    stops[:, :3] *= stops[:, 3:]  # so that a fade to nothing does not grey
    along = distance * (2 * (len(stops) - 1) / side)
    *mixed, alpha = (interpolated(along, np.arange(len(stops)), channel) for channel in stops.T)
    cover = np.clip(side / 2 + 0.5 - distance, 0.0, 1.0)
    channels = np.stack(
        [*(channel / np.maximum(alpha, 1e-9) for channel in mixed), 255 * alpha * cover], axis=2
    )
    placement = Affine(2 / side, 0, 0, 2 / side, -1 - 2 / side, -1 - 2 / side)
    return Prototype(Sprite(Bitmap((channels + 0.5).astype(np.uint8)), placement), round=True)


def _distinct_rows(table: np.ndarray) -> tuple[list[tuple[float, ...]], np.ndarray]:
    """The distinct rows, and which of them each row is."""
    rows = list(map(tuple, table.tolist()))
    numbers = {row: number for number, row in enumerate(dict.fromkeys(rows))}
    return list(numbers), np.array(list(map(numbers.__getitem__, rows)))


def _shared(trait: Numbers, rows: np.ndarray) -> Numbers:
    """A float, if it is the same in those rows."""
    if not np.ndim(trait):
        return float(trait)
    own = trait[rows]
    return round(own.item(0), 9) if own.max() - own.min() <= 1e-7 else trait


def _leaves(value: Any) -> Iterator[Numbers]:
    for item in value:
        if not isinstance(item, str):
            yield from _leaves(item) if isinstance(item, tuple) else (item,)


def _form(value: Any) -> Any:
    """The nesting of its tuples, without their numbers."""
    return tuple(map(_form, value)) if isinstance(value, tuple) else None


def _filled(form: Any, numbers: Iterator[float]) -> Any:
    return next(numbers) if form is None else tuple(_filled(item, numbers) for item in form)


def _prototype(
    builder: InstancedBuilder,
    form: tuple[tuple[str, Any], ...],
    counts: tuple[str, ...],
    traits: tuple[float, ...],
    directions: Directions,
    scale: float,
    bitmap: Bitmap | None,
) -> Prototype | None:
    """`traits` are the lengths, the warp and the counts. It is drawn at up to `scale` px a unit."""
    numbers = iter(traits)
    props: Any = {name: _filled(nested, numbers) for name, nested in form}
    warp = Affine(next(numbers), 0, 0, next(numbers))
    props |= dict(zip(counts, numbers, strict=False))
    return builder.prototype(props, directions, warp, scale, bitmap) if warp.xx and warp.yy else None
