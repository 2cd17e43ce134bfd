"""A cache of small instances as pre-drawn tiles.

An instance's size, angle, stroke width and place within a pixel are snapped to steps, so that they recur.
The coverage mask of each combination is cached, and so is each colouring of it: instances that differ
only in colour or opacity then need no geometry.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from animc.geometry import ragged
from animc.raster import colors
from animc.raster.bitmaps import Bitmaps
from animc.raster.byte_cache import MEGABYTE, ByteCache
from animc.raster.coverage import Runs
from animc.raster.instance_geometry import (
    InstanceArrays,
    InstanceGeometry,
    PrototypeInfo,
    are_sprites,
    outline_batches,
)
from animc.raster.shapes import flat_words
from animc.raster.sprites import warped
from animc.raster.surface import Tile
from animc.scenegraph.display_list import Sprite

PHASES = 4  # places within a pixel, along each axis
SIZE_STEP = 1 / 8  # px at the prototype's farthest point, at most
TURN_STEP = 1 / 2  # likewise
WIDTH_STEP = 1 / 16  # px
_RUN = np.dtype([("length", np.uint16), ("fill", np.uint8), ("stroke", np.uint8)])
_NO_TILE = np.zeros(1, np.uint32), (0, 0, 1, 1)


class _Mask(NamedTuple):
    """A snapped instance before it has a colour or an opacity."""

    box: list[int]
    data: bytes  # the runs of a path, or the words of a sprite


class SpriteCache:
    def __init__(self, geometry: InstanceGeometry, bitmaps: Bitmaps) -> None:
        self._geometry, self._bitmaps = geometry, bitmaps
        self.masks: ByteCache[_Mask] = ByteCache(12 * MEGABYTE)
        self.tiles: ByteCache[Tile] = ByteCache(32 * MEGABYTE)

    def tiles_for(
        self, infos: Sequence[PrototypeInfo], instances: InstanceArrays
    ) -> tuple[list[Tile], np.ndarray, np.ndarray]:
        """Each instance's tile, and the whole pixels by which it is to be moved."""
        reach = np.array([info.reach for info in infos])[instances.prototype] * instances.size
        x, y = np.rint(instances.x * PHASES).astype(np.int64), np.rint(instances.y * PHASES).astype(np.int64)
        instances = _snapped(instances, reach)._replace(x=x % PHASES / PHASES, y=y % PHASES / PHASES)
        rows = np.empty((len(x), 8))  # doubles hold all of these exactly
        rows[:, 0] = np.array([info.serial for info in infos])[instances.prototype]
        rows[:, 1] = (x % PHASES * PHASES + y % PHASES) * 2 + (instances.fill != 0)
        for column, values in enumerate(instances[3:], start=2):
            rows[:, column] = values
        keys = _as_keys(rows)
        tiles: list[Any] = list(map(self.tiles.get, keys))
        if not all(tiles):
            missing = {keys[row]: row for row, tile in enumerate(tiles) if tile is None}
            chosen = np.array(list(missing.values()))
            wanted = instances.take(chosen)
            masks = self._masks_for(infos, wanted, _as_keys(rows[chosen, :5]), reach[chosen])
            new_keys = list(missing)
            made = {new_keys[row]: tile for row, tile in _colored(infos, wanted, masks)}
            # When a full cache mostly misses, colours hardly recur, and a sample is all that pays.
            thrashing = 4 * len(made) > 3 * len(tiles) and 10 * self.tiles.used > 9 * self.tiles.budget
            for key in new_keys[:: 8 if thrashing else 1]:
                self.tiles.put(key, made[key], made[key].nbytes)
            tiles = [tile or made[key] for tile, key in zip(tiles, keys, strict=True)]
        return tiles, x // PHASES, y // PHASES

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
        for batch in outline_batches(infos, instances.take(paths), reach[paths]):
            runs = self._geometry.coverage(infos, instances.take(paths[batch]), None)
            packed = np.empty(len(runs.length), _RUN)
            packed["length"], packed["fill"], packed["stroke"] = runs.length, runs.fill, runs.stroke
            data, first = packed.tobytes(), (runs.first * _RUN.itemsize).tolist()
            for layer, (row, box) in enumerate(zip(paths[batch].tolist(), runs.boxes.tolist(), strict=True)):
                yield row, _Mask(box, data[first[layer] : first[layer + 1]])


def _snapped(instances: InstanceArrays, reach: np.ndarray) -> InstanceArrays:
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
