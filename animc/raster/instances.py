"""Rasterizes instances, in the order of their arrays.

Each instance takes one of four routes, chosen from the item alone and never from what is cached:
a tile from the sprite cache, a batch of paths, a batch of sprites, or singly, as any other shape or sprite.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice, tee

import numpy as np

from animc import portable_math
from animc.color import Rgba
from animc.geometry import ragged
from animc.geometry.outlines import ellipse
from animc.geometry.path import Affine, Box, Path
from animc.raster import colors
from animc.raster.bitmaps import Bitmaps
from animc.raster.coverage import Runs
from animc.raster.instance_geometry import (
    DISC_TOLERANCE,
    InstanceArrays,
    InstanceGeometry,
    PrototypeInfo,
    are_sprites,
)
from animc.raster.layers import faded_groups
from animc.raster.long_strokes import LongStrokes
from animc.raster.pillow_bridge import PixelBox
from animc.raster.shapes import flat_words, run_patches, shape_patches
from animc.raster.sprite_cache import SpriteCache
from animc.raster.sprites import sprite_patches, warped
from animc.raster.surface import Atlas, Patch, Tile
from animc.scenegraph.display_list import Instances, Pen, Shape, Sprite

CACHED, PATHS, SPRITES, SINGLE = range(4)
SMALL_REACH = 48.0  # px from an instance's origin, for cached tiles and for sprites in batches
ATLAS_REACH = 24.0  # px, for paths that are pasted as one patch
FEW = 32  # paths that are patches of their own, so that the frame between them is known not to change
TILE_MARGIN = 3.0  # px beyond its reach that snapping and a sprite's soft edge stay within
BATCHED_REACH = 2048.0  # px, for paths in batches
BATCHED_WIDTH = 32.0  # px; wider strokes would show the steps between templates
CHUNK_PIXELS = 1 << 23  # of small instances, made before any of them is pasted
SMALLEST = 1e-100  # sizes and widths below this count as this, to keep their ratios finite


class InstanceRasterizer:
    def __init__(self, bitmaps: Bitmaps, strokes: LongStrokes) -> None:
        self._bitmaps, self._strokes = bitmaps, strokes
        self._geometry = InstanceGeometry()
        self.sprite_cache = SpriteCache(self._geometry, bitmaps)

    def bounds(self, item: Instances, clip: PixelBox) -> Box | None:
        _, instances, reach, _ = self._visible(item, clip)
        return _bounds(instances, reach + 1) if len(reach) else None

    def tiled_reach(self, item: Instances) -> float | None:
        """How far any instance reaches, if all are paths so small that their patches are tiles."""
        infos = [self._geometry.info(prototype) for prototype in item.prototypes]
        if not all(isinstance(info.prototype.shape, Path) for info in infos):
            return None
        size, width = float(np.abs(item.size).max()), max(float(item.stroke_width.max()), 0.0)
        reach = max(info.reach * size + width / 2 * info.mitre for info in infos)
        return reach + TILE_MARGIN if reach <= SMALL_REACH and width <= BATCHED_WIDTH else None

    def patches(self, item: Instances, clip: PixelBox) -> Iterator[Patch]:
        infos, instances, reach, rows = self._visible(item, clip)
        if not len(reach):
            return
        parts = self._patch_lists(item, clip, infos, instances, reach, rows)
        if item.groups is None:
            for part in parts:
                yield from part
            return
        group, opacity = item.groups[0][rows], colors.levels(item.groups[1])
        firsts = np.concatenate([[True], group[1:] != group[:-1]]).nonzero()[0]
        near = [np.minimum.reduceat(place - reach - 2, firsts) for place in (instances.x, instances.y)]
        far = [np.maximum.reduceat(place + reach + 2, firsts) for place in (instances.x, instances.y)]
        boxes = np.array([*np.floor(near), *np.ceil(far)]).T.clip(clip[:2] * 2, clip[2:] * 2).astype(np.intp)
        counts = np.diff(firsts, append=len(rows)).tolist()
        groups = ([patch for part in islice(parts, count) for patch in part] for count in counts)
        yield from faded_groups(groups, boxes, opacity[group[firsts]], clip)

    def _patch_lists(
        self,
        item: Instances,
        clip: PixelBox,
        infos: list[PrototypeInfo],
        instances: InstanceArrays,
        reach: np.ndarray,
        rows: np.ndarray,
    ) -> Iterator[list[Patch]]:
        """The patches of each instance in turn. Without groups, several instances may share one list."""
        is_sprite = are_sprites(infos, instances)
        is_disc = np.array([info.is_disc for info in infos])[instances.prototype]
        small = reach <= SMALL_REACH
        route = np.full(len(reach), SINGLE)
        route[~is_sprite & (reach <= BATCHED_REACH) & (is_disc | (instances.width <= BATCHED_WIDTH))] = PATHS
        route[is_sprite & small] = SPRITES
        if item.snapped:
            route[small] = CACHED
        side = 2 * np.minimum(reach, SMALL_REACH) + 8
        for chunk in ragged.batches(side * side, CHUNK_PIXELS):
            part, routes = instances.take(chunk), route[chunk]
            if item.groups is None and (routes == CACHED).all():
                box = _bounds(part, reach[chunk] + TILE_MARGIN)
                yield from ([patch] for patch in self.sprite_cache.patches(infos, part, box))
                continue
            if (
                item.groups is None
                and len(routes) > FEW
                and ((routes == PATHS) & (reach[chunk] <= ATLAS_REACH)).all()
            ):
                for runs, words in self._shaded(infos, part, reach[chunk], clip):
                    yield [Atlas(words.repeat(runs.length), runs.boxes)]
                continue
            paths, single = routes == PATHS, routes == SINGLE
            made = {
                CACHED: self._cached(infos, part.take(routes == CACHED)),
                PATHS: self._paths(infos, part.take(paths), reach[chunk][paths], clip),
                SPRITES: self._sprites(infos, part.take(routes == SPRITES), clip),
                SINGLE: self._singly(infos, part.take(single), item, rows[chunk][single], clip),
            }
            for each in routes.tolist():
                yield next(made[each])

    def _visible(
        self, item: Instances, clip: PixelBox
    ) -> tuple[list[PrototypeInfo], InstanceArrays, np.ndarray, np.ndarray]:
        """The prototypes' measurements, the instances that may show, their reach in px, and their rows."""
        infos = [self._geometry.info(prototype) for prototype in item.prototypes]
        constants = np.array([_constants(info) for info in infos], float).reshape(-1, 5)
        extent, mitre, turns, painted, own_opacity = constants.T.take(item.prototype, axis=1)
        with np.errstate(all="ignore"):
            stroked = (painted > 0) & (item.stroke[:, 3] > 0) & (item.stroke_width > 0)
            width = np.where(stroked, np.maximum(item.stroke_width, SMALLEST), 0.0)
            size = np.maximum(np.abs(item.size), SMALLEST)
            reach = extent * size + width / 2 * mitre
            opacity = colors.levels(item.opacity * own_opacity)
            # A negative size is half a turn.
            angle = np.where(turns > 0, np.fmod(item.angle, math.tau) + (item.size < 0) * math.pi, 0.0)
            x, y, margin = item.x, item.y, reach + 1
            shows = (x + margin > clip[0]) & (y + margin > clip[1]) & (x - margin < clip[2])
            shows &= (y - margin < clip[3]) & (opacity > 0) & np.isfinite(reach + angle)
        rows = shows.nonzero()[0]
        fill = colors.premultiplied(item.fill.take(rows, axis=0)) * (painted[rows] > 0)
        stroke = colors.premultiplied(item.stroke.take(rows, axis=0)) * stroked[rows]
        geometry = (column[rows] for column in (item.prototype, x, y, size, angle, width))
        return infos, InstanceArrays._make([*geometry, fill, stroke, opacity[rows]]), reach[rows], rows

    def _cached(self, infos: list[PrototypeInfo], instances: InstanceArrays) -> Iterator[list[Patch]]:
        tiles, xs, ys = self.sprite_cache.tiles_for(infos, instances)
        for (source, left, top, right, bottom), x, y in zip(tiles, xs.tolist(), ys.tolist(), strict=True):
            yield [Tile(source, x + left, y + top, x + right, y + bottom)]

    def _paths(
        self, infos: list[PrototypeInfo], instances: InstanceArrays, reach: np.ndarray, clip: PixelBox
    ) -> Iterator[list[Patch]]:
        for runs, words in self._shaded(infos, instances, reach, clip):
            yield from run_patches(runs, words)

    def _shaded(
        self, infos: list[PrototypeInfo], instances: InstanceArrays, reach: np.ndarray, clip: PixelBox
    ) -> Iterator[tuple[Runs, np.ndarray]]:
        """The runs of each batch of paths, and their words."""
        for batch, runs in self._geometry.coverage(infos, instances, reach, clip):
            part = instances.take(batch)
            yield runs, flat_words(runs, part.fill, part.stroke, part.opacity)

    def _sprites(
        self, infos: list[PrototypeInfo], instances: InstanceArrays, clip: PixelBox
    ) -> Iterator[list[Patch]]:
        warps = {}
        for index in set(instances.prototype.tolist()):
            sprite = infos[index].prototype.shape
            assert isinstance(sprite, Sprite)
            placements = instances.take(instances.prototype == index).placements(sprite.placement)
            warps[index] = iter(warped(sprite.bitmap, placements, clip, self._bitmaps))
        for index, opacity in zip(instances.prototype.tolist(), instances.opacity.tolist(), strict=True):
            words, box = next(warps[index])
            yield (
                [Tile.of(colors.faded(words, opacity) if opacity < 255 else words, box)] if len(words) else []
            )

    def _singly(
        self,
        infos: list[PrototypeInfo],
        instances: InstanceArrays,
        item: Instances,
        rows: np.ndarray,
        clip: PixelBox,
    ) -> Iterator[list[Patch]]:
        # Shapes are covered in batches, and so are made ahead of their turn.
        drawn, ahead = tee(_items(infos, instances, item, rows, clip))
        shapes = shape_patches(((each, clip) for each in ahead if isinstance(each, Shape)), self._strokes)
        for each in drawn:
            yield next(shapes) if isinstance(each, Shape) else sprite_patches(each, clip, self._bitmaps)


def _items(
    infos: list[PrototypeInfo], instances: InstanceArrays, item: Instances, rows: np.ndarray, clip: PixelBox
) -> Iterator[Shape | Sprite]:
    """Each instance as an item of its own. `rows` are theirs in `item`."""
    for instance, numbers in enumerate(instances.placements(Affine()).tolist()):
        info, placement, row = infos[instances.prototype[instance]], Affine(*numbers), rows[instance]
        shape, opacity = info.prototype.shape, instances.opacity[instance] / 255
        if isinstance(shape, Sprite):
            yield Sprite(shape.bitmap, placement.after(shape.placement), opacity)
            continue
        width = float(instances.width[instance])
        if info.is_disc:
            radius = info.reach * instances.size[instance]
            path = _huge_disc(placement.dx, placement.dy, radius, width, clip)
        else:
            with np.errstate(all="ignore"):
                path = shape.transformed(placement)
        pen = Pen(_rgba(item.stroke[row]), width, "round" if info.is_disc else info.prototype.pen_style)
        yield Shape(path, _rgba(item.fill[row]), pen, opacity)


def _bounds(instances: InstanceArrays, reach: np.ndarray) -> Box:
    x, y = instances.x, instances.y
    return (x - reach).min(), (y - reach).min(), (x + reach).max(), (y + reach).max()


def _constants(info: PrototypeInfo) -> tuple[float, ...]:
    """A prototype's reach and mitre, whether it turns, whether it takes colours, and its own opacity."""
    shape = info.prototype.shape
    opacity = shape.opacity if isinstance(shape, Sprite) else 1.0
    return info.reach, info.mitre, not info.prototype.round, isinstance(shape, Path), opacity


def _rgba(row: np.ndarray) -> Rgba:
    red, green, blue, alpha = row.tolist()
    return red, green, blue, alpha


def _huge_disc(x: float, y: float, radius: float, width: float, clip: PixelBox) -> Path:
    """A disc, or the sector of it that holds all that can be seen, so that its rim stays smooth."""
    toward_x, toward_y = (clip[0] + clip[2]) / 2 - x, (clip[1] + clip[3]) / 2 - y
    seen = clip[2] - clip[0] + clip[3] - clip[1] + width
    distance = max(abs(toward_x), abs(toward_y))
    if distance < 2 * seen or radius < width:
        return ellipse(radius, radius, DISC_TOLERANCE).transformed(Affine(dx=x, dy=y))
    angles = portable_math.atan2(toward_y, toward_x) + np.arange(-256, 257) * (seen / distance / 256)
    sine, cosine = portable_math.sincos(angles)
    rim = np.stack([x + radius * cosine, y + radius * sine], axis=1)
    return Path.polygon(np.concatenate([[(x, y)], rim]), simple=True)
