"""Small members of a crowd as ready-made tiles.

A member is snapped to one of a limited number of poses. A pose's coverage is kept, and so is each
colouring of it: members that differ only in colour or opacity then need no geometry.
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
from animc.raster.instance_geometry import InstanceGeometry, InstanceStyle, Members, outline_batches
from animc.raster.shapes import flat_words
from animc.raster.sprites import warped
from animc.raster.surface import Tile
from animc.scenegraph.display_list import Sprite

PHASES = 4  # places within a pixel, along each axis
SIZE_STEP = 1 / 8  # px at the figure's farthest point, at most
TURN_STEP = 1 / 2  # likewise
WIDTH_STEP = 1 / 16  # px
_RUN = np.dtype([("length", np.uint16), ("fill", np.uint8), ("stroke", np.uint8)])
_NO_TILE = np.zeros(1, np.uint32), (0, 0, 1, 1)


class _Pose(NamedTuple):
    box: list[int]
    data: bytes  # the runs of a path, or the words of a sprite


class Stamper:
    def __init__(self, figures: InstanceGeometry, bitmaps: Bitmaps) -> None:
        self._figures, self._bitmaps = figures, bitmaps
        self.poses: ByteCache[_Pose] = ByteCache(12 * MEGABYTE)
        self.tiles: ByteCache[Tile] = ByteCache(32 * MEGABYTE)

    def stamps(
        self, looks: Sequence[InstanceStyle], members: Members
    ) -> tuple[list[Tile], np.ndarray, np.ndarray]:
        """Each member's tile, and the whole pixels by which it is to be moved."""
        reach = np.array([look.reach for look in looks])[members.look] * members.size
        x, y = np.rint(members.x * PHASES).astype(np.int64), np.rint(members.y * PHASES).astype(np.int64)
        members = _snapped(members, reach)._replace(x=x % PHASES / PHASES, y=y % PHASES / PHASES)
        rows = np.empty((len(x), 8))  # doubles hold all of these exactly
        rows[:, 0] = np.array([look.serial for look in looks])[members.look]
        rows[:, 1] = (x % PHASES * PHASES + y % PHASES) * 2 + (members.fill != 0)
        for column, values in enumerate(members[3:], start=2):
            rows[:, column] = values
        keys = _as_keys(rows)
        tiles: list[Any] = list(map(self.tiles.get, keys))
        if not all(tiles):
            missing = {keys[row]: row for row, tile in enumerate(tiles) if tile is None}
            chosen = np.array(list(missing.values()))
            wanted = members.only(chosen)
            poses = self._poses(looks, wanted, _as_keys(rows[chosen, :5]), reach[chosen])
            names = list(missing)
            made = {names[row]: tile for row, tile in _colored(looks, wanted, poses)}
            # When a full cache mostly misses, colours hardly recur, and a sample is all that pays.
            thrashing = 4 * len(made) > 3 * len(tiles) and 10 * self.tiles.used > 9 * self.tiles.budget
            for name in names[:: 8 if thrashing else 1]:
                self.tiles.put(name, made[name], made[name].nbytes)
            tiles = [tile or made[key] for tile, key in zip(tiles, keys, strict=True)]
        return tiles, x // PHASES, y // PHASES

    def _poses(
        self, looks: Sequence[InstanceStyle], members: Members, keys: list[bytes], reach: np.ndarray
    ) -> list[_Pose]:
        poses: list[Any] = list(map(self.poses.get, keys))
        missing = np.array(
            list({keys[row]: row for row, pose in enumerate(poses) if not pose}.values()), np.intp
        )
        made = {
            keys[missing[row]]: self.poses.put(keys[missing[row]], pose, len(pose.data))
            for row, pose in self._posed(looks, members.only(missing), reach[missing])
        }
        return [pose or made[key] for pose, key in zip(poses, keys, strict=True)]

    def _posed(
        self, looks: Sequence[InstanceStyle], members: Members, reach: np.ndarray
    ) -> Iterator[tuple[int, _Pose]]:
        is_sprite = _sprites_among(looks, members)
        for index in set(members.look[is_sprite].tolist()):
            sprite, rows = looks[index].figure.shape, (members.look == index).nonzero()[0]
            assert isinstance(sprite, Sprite)
            warps = warped(
                sprite.bitmap, members.only(rows).placements(sprite.placement), None, self._bitmaps
            )
            for row, (words, box) in zip(rows.tolist(), warps, strict=True):
                yield row, _Pose(box, words.tobytes())
        paths = (~is_sprite).nonzero()[0]
        for batch in outline_batches(looks, members.only(paths), reach[paths]):
            runs = self._figures.coverage(looks, members.only(paths[batch]), None)
            packed = np.empty(len(runs.length), _RUN)
            packed["length"], packed["fill"], packed["stroke"] = runs.length, runs.fill, runs.stroke
            data, first = packed.tobytes(), (runs.first * _RUN.itemsize).tolist()
            for layer, (row, box) in enumerate(zip(paths[batch].tolist(), runs.boxes.tolist(), strict=True)):
                yield row, _Pose(box, data[first[layer] : first[layer + 1]])


def _snapped(members: Members, reach: np.ndarray) -> Members:
    """Steps are powers of two, so that round sizes, widths and quarter turns stay exact."""
    share = np.minimum(SIZE_STEP / np.maximum(reach, SIZE_STEP), 1 / 32)
    size_step = np.ldexp(0.5, np.frexp(members.size * share)[1])
    size = np.rint(members.size / size_step) * size_step
    turns = np.ldexp(1.0, np.frexp(np.maximum(reach, 1.0) * (math.tau / TURN_STEP))[1])
    turn = np.rint(members.angle / math.tau * turns) / turns
    width_step = np.minimum(np.ldexp(1 / 32, np.frexp(members.width)[1]), WIDTH_STEP)
    width = np.rint(members.width / width_step) * width_step
    angle = (turn - np.floor(turn)) * math.tau
    # Odd levels of opacity only, which halves the stamps of a fading crowd and cannot be seen.
    return members._replace(size=size, angle=angle, width=width, opacity=members.opacity | 1)


def _as_keys(rows: np.ndarray) -> list[bytes]:
    return np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}").ravel().tolist()


def _sprites_among(looks: Sequence[InstanceStyle], members: Members) -> np.ndarray:
    return np.array([isinstance(look.figure.shape, Sprite) for look in looks])[members.look]


def _colored(
    looks: Sequence[InstanceStyle], members: Members, poses: list[_Pose]
) -> Iterator[tuple[int, Tile]]:
    is_sprite = _sprites_among(looks, members)
    counts = np.array([len(pose.data) // 4 for pose in poses])  # runs and words take 4 bytes alike
    for row in (counts == 0).nonzero()[0].tolist():
        yield row, Tile.of(*_NO_TILE)
    sprites = (is_sprite & (counts > 0)).nonzero()[0]
    for batch in ragged.batches(counts[sprites], colors.BAND):
        chosen = sprites[batch]
        words = np.frombuffer(b"".join([poses[row].data for row in chosen.tolist()]), np.uint32)
        words = colors.faded(words, members.opacity[chosen].repeat(counts[chosen]))
        for row, stop in zip(chosen.tolist(), counts[chosen].cumsum().tolist(), strict=True):
            yield row, Tile.of(words[stop - len(poses[row].data) // 4 : stop].copy(), poses[row].box)
    paths = (~is_sprite & (counts > 0)).nonzero()[0]
    for batch in ragged.batches(counts[paths], colors.BAND // 2):
        chosen = paths[batch]
        rows, first = chosen.tolist(), np.concatenate([[0], counts[chosen].cumsum()])
        packed = np.frombuffer(b"".join([poses[row].data for row in rows]), _RUN)
        runs = Runs(np.empty(0), first, packed["length"].astype(np.intp), packed["fill"], packed["stroke"])
        words = flat_words(runs, members.fill[chosen], members.stroke[chosen], members.opacity[chosen])
        for row, start, stop in zip(rows, first[:-1].tolist(), first[1:].tolist(), strict=True):
            yield row, Tile.of(words[start:stop].repeat(runs.length[start:stop]), poses[row].box)
