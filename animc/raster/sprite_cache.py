"""A cache of small instances as pre-drawn tiles.

An instance's size, angle, stroke width and place within a pixel are snapped to steps, so that they recur.
The coverage mask of each combination is cached, and so is each colouring of it: instances that differ
only in colour or opacity then need no geometry.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from animc.geometry import ragged
from animc.geometry.path import Box
from animc.raster import colors
from animc.raster.bitmaps import Bitmaps
from animc.raster.byte_cache import MEGABYTE, ByteCache
from animc.raster.coverage import Runs
from animc.raster.instance_geometry import (
    InstanceArrays,
    InstanceGeometry,
    PrototypeInfo,
    are_sprites,
)
from animc.raster.shapes import flat_words
from animc.raster.sprites import warped
from animc.raster.surface import Atlas, Patch, PlacedTiles, Tile
from animc.scenegraph.display_list import Sprite

PHASES = 4  # places within a pixel, along each axis
SIZE_STEP = 1 / 8  # px at the prototype's farthest point, at most
TURN_STEP = 1 / 2  # likewise
WIDTH_STEP = 1 / 16  # px
_MASK_TRAITS = 5  # the first so many of a tile's traits settle its mask
_SAMPLE = 64  # one in so many instances tells whether their masks are cached
_RUN = np.dtype([("length", np.uint16), ("fill", np.uint8), ("stroke", np.uint8)])
_NO_TILE = np.zeros(1, np.uint32), (0, 0, 1, 1)


class _Mask(NamedTuple):
    """A snapped instance before it has a colour or an opacity."""

    box: list[int]
    data: bytes  # the runs of a path, or the words of a sprite


class _Snapped(NamedTuple):
    instances: InstanceArrays  # each within the pixel (0, 0)
    traits: np.ndarray  # a row for each, which settles its tile
    reach: np.ndarray
    x: np.ndarray  # the whole pixels by which it is to be moved
    y: np.ndarray


class SpriteCache:
    def __init__(self, geometry: InstanceGeometry, bitmaps: Bitmaps) -> None:
        self._geometry, self._bitmaps = geometry, bitmaps
        self.masks: ByteCache[_Mask] = ByteCache(12 * MEGABYTE)
        self.tiles: ByteCache[Tile] = ByteCache(32 * MEGABYTE)

    def patches(self, infos: Sequence[PrototypeInfo], instances: InstanceArrays, box: Box) -> Iterable[Patch]:
        """The instances in turn. `box` is around all that they cover."""
        snapped = _snap(infos, instances)
        if _is_full(self.masks) and not are_sprites(infos, instances).any():
            sample = _as_keys(snapped.traits[::_SAMPLE, :_MASK_TRAITS])
            if 2 * list(map(self.masks.get, sample)).count(None) > len(sample):
                return self._uncached(infos, snapped, sample)
        return [PlacedTiles(*self._tiles(infos, snapped), box)]

    def _uncached(
        self, infos: Sequence[PrototypeInfo], snapped: _Snapped, sample: list[bytes]
    ) -> Iterator[Patch]:
        """The same pixels for shapes that hardly recur. Only a sample is cached, to notice when they do."""
        instances, moves = snapped.instances, np.array([snapped.x, snapped.y] * 2).T
        for batch, runs in self._geometry.coverage(infos, instances, snapped.reach, None):
            layers = np.arange(-batch.start % _SAMPLE, len(runs.boxes), _SAMPLE)
            for layer, mask in zip(layers.tolist(), _masks_of(runs, layers), strict=True):
                self.masks.put(sample[(batch.start + layer) // _SAMPLE], mask, len(mask.data))
            words = flat_words(runs, instances.fill[batch], instances.stroke[batch], instances.opacity[batch])
            yield Atlas(words.repeat(runs.length), runs.boxes + moves[batch])

    def tiles_for(
        self, infos: Sequence[PrototypeInfo], instances: InstanceArrays
    ) -> tuple[list[Tile], np.ndarray, np.ndarray]:
        """Each instance's tile, and the whole pixels by which it is to be moved."""
        return self._tiles(infos, _snap(infos, instances))

    def _tiles(
        self, infos: Sequence[PrototypeInfo], snapped: _Snapped
    ) -> tuple[list[Tile], np.ndarray, np.ndarray]:
        instances, rows, reach, x, y = snapped
        keys = _as_keys(rows)
        tiles: list[Any] = list(map(self.tiles.get, keys))
        if not all(tiles):
            missing = {keys[row]: row for row, tile in enumerate(tiles) if tile is None}
            chosen = np.array(list(missing.values()))
            wanted = instances.take(chosen)
            masks = self._masks_for(infos, wanted, _as_keys(rows[chosen, :_MASK_TRAITS]), reach[chosen])
            new_keys = list(missing)
            made = {new_keys[row]: tile for row, tile in _colored(infos, wanted, masks)}
            # When a full cache mostly misses, colours hardly recur, and a sample is all that pays.
            thrashing = 4 * len(made) > 3 * len(tiles) and _is_full(self.tiles)
            for key in new_keys[:: 8 if thrashing else 1]:
                self.tiles.put(key, made[key], made[key].nbytes)
            tiles = [tile or made[key] for tile, key in zip(tiles, keys, strict=True)]
        return tiles, x, y

    def _masks_for(
        self, infos: Sequence[PrototypeInfo], instances: InstanceArrays, keys: list[bytes], reach: np.ndarray
    ) -> list[_Mask]:
        masks: list[Any] = list(map(self.masks.get, keys))
        missing = np.array(
            list({keys[row]: row for row, mask in enumerate(masks) if not mask}.values()), np.intp
        )
        made = {
            keys[missing[row]]: self.masks.put(keys[missing[row]], mask, len(mask.data))
            for row, mask in self._new_masks(infos, instances.take(missing), reach[missing])
        }
        return [mask or made[key] for mask, key in zip(masks, keys, strict=True)]

    def _new_masks(
        self, infos: Sequence[PrototypeInfo], instances: InstanceArrays, reach: np.ndarray
    ) -> Iterator[tuple[int, _Mask]]:
        """Each instance's row and mask, in no particular order."""
        is_sprite = are_sprites(infos, instances)
        for index in set(instances.prototype[is_sprite].tolist()):
            sprite, rows = infos[index].prototype.shape, (instances.prototype == index).nonzero()[0]
            assert isinstance(sprite, Sprite)
            warps = warped(
                sprite.bitmap, instances.take(rows).placements(sprite.placement), None, self._bitmaps
            )
            for row, (words, box) in zip(rows.tolist(), warps, strict=True):
                yield row, _Mask(box, words.tobytes())
        paths = (~is_sprite).nonzero()[0]
        for batch, runs in self._geometry.coverage(infos, instances.take(paths), reach[paths], None):
            yield from zip(paths[batch].tolist(), _masks_of(runs, np.arange(len(runs.boxes))), strict=True)


def _masks_of(runs: Runs, layers: np.ndarray) -> list[_Mask]:
    counts = runs.first[layers + 1] - runs.first[layers]
    own = slice(None) if len(layers) == len(runs.boxes) else ragged.ranges(runs.first[layers], counts)
    packed = np.empty(counts.sum(), _RUN)
    packed["length"], packed["fill"], packed["stroke"] = runs.length[own], runs.fill[own], runs.stroke[own]
    data, stops = packed.tobytes(), (counts.cumsum() * _RUN.itemsize).tolist()
    return [
        _Mask(box, data[start:stop])
        for box, start, stop in zip(runs.boxes[layers].tolist(), [0, *stops], stops, strict=False)
    ]


def _is_full(cache: ByteCache[Any]) -> bool:
    return 10 * cache.used > 9 * cache.budget


def _snap(infos: Sequence[PrototypeInfo], instances: InstanceArrays) -> _Snapped:
    reach = np.array([info.reach for info in infos])[instances.prototype] * instances.size
    x, y = np.rint(instances.x * PHASES).astype(np.int64), np.rint(instances.y * PHASES).astype(np.int64)
    whole_x, whole_y = x // PHASES, y // PHASES
    x, y = x - whole_x * PHASES, y - whole_y * PHASES
    instances = _in_steps(instances, reach)._replace(x=x / PHASES, y=y / PHASES)
    traits = np.empty((len(x), 8))  # doubles hold all of these exactly
    traits[:, 0] = np.array([info.serial for info in infos])[instances.prototype]
    traits[:, 1] = (x * PHASES + y) * 2 + (instances.fill != 0)
    for column, values in enumerate(instances[3:], start=2):
        traits[:, column] = values
    return _Snapped(instances, traits, reach, whole_x, whole_y)


def _in_steps(instances: InstanceArrays, reach: np.ndarray) -> InstanceArrays:
    """Steps are powers of two, so that round sizes, widths and quarter turns stay exact."""
    share = np.minimum(SIZE_STEP / np.maximum(reach, SIZE_STEP), 1 / 32)
    size_step = np.ldexp(0.5, np.frexp(instances.size * share)[1])
    size = np.rint(instances.size / size_step) * size_step
    turns = np.ldexp(1.0, np.frexp(np.maximum(reach, 1.0) * (math.tau / TURN_STEP))[1])
    turn = np.rint(instances.angle / math.tau * turns) / turns
    width_step = np.minimum(np.ldexp(1 / 32, np.frexp(instances.width)[1]), WIDTH_STEP)
    width = np.rint(instances.width / width_step) * width_step
    angle = (turn - np.floor(turn)) * math.tau
    # Odd levels of opacity only, which halves the tiles of fading instances and cannot be seen.
    return instances._replace(size=size, angle=angle, width=width, opacity=instances.opacity | 1)


def _as_keys(rows: np.ndarray) -> list[bytes]:
    return np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}").ravel().tolist()


def _colored(
    infos: Sequence[PrototypeInfo], instances: InstanceArrays, masks: list[_Mask]
) -> Iterator[tuple[int, Tile]]:
    """Each instance's row and tile, in no particular order."""
    is_sprite = are_sprites(infos, instances)
    counts = np.array([len(mask.data) // 4 for mask in masks])  # runs and words take 4 bytes alike
    for row in (counts == 0).nonzero()[0].tolist():
        yield row, Tile.of(*_NO_TILE)
    sprites = (is_sprite & (counts > 0)).nonzero()[0]
    for batch in ragged.batches(counts[sprites], colors.BAND):
        chosen = sprites[batch]
        words = np.frombuffer(b"".join([masks[row].data for row in chosen.tolist()]), np.uint32)
        words = colors.faded(words, instances.opacity[chosen].repeat(counts[chosen]))
        for row, stop in zip(chosen.tolist(), counts[chosen].cumsum().tolist(), strict=True):
            yield row, Tile.of(words[stop - len(masks[row].data) // 4 : stop].copy(), masks[row].box)
    paths = (~is_sprite & (counts > 0)).nonzero()[0]
    for batch in ragged.batches(counts[paths], colors.BAND // 2):
        chosen = paths[batch]
        rows, first = chosen.tolist(), np.concatenate([[0], counts[chosen].cumsum()])
        packed = np.frombuffer(b"".join([masks[row].data for row in rows]), _RUN)
        runs = Runs(np.empty(0), first, packed["length"].astype(np.intp), packed["fill"], packed["stroke"])
        words = flat_words(runs, instances.fill[chosen], instances.stroke[chosen], instances.opacity[chosen])
        for row, start, stop in zip(rows, first[:-1].tolist(), first[1:].tolist(), strict=True):
            yield row, Tile.of(words[start:stop].repeat(runs.length[start:stop]), masks[row].box)
