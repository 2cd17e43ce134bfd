"""Turns a crowd into patches, in the order of its members.

Each member takes one of four routes, chosen from the crowd alone and never from what is cached.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from animc import portable_math
from animc.color import Rgba
from animc.geometry import ragged
from animc.geometry.outlines import ellipse
from animc.geometry.path import Affine, Box, Path
from animc.raster import colors
from animc.raster.bitmaps import Bitmaps
from animc.raster.instance_geometry import (
    DISC_TOLERANCE,
    InstanceGeometry,
    InstanceStyle,
    Members,
    outline_batches,
)
from animc.raster.layers import each_faded
from animc.raster.long_strokes import LongStrokes
from animc.raster.pillow_bridge import PixelBox
from animc.raster.shapes import flat_words, run_patches, shape_patches
from animc.raster.sprite_cache import Stamper
from animc.raster.sprites import sprite_patches, warped
from animc.raster.surface import Patch, Stamps, Tile
from animc.scenegraph.display_list import Instances, Pen, Shape, Sprite

STAMPED, PATHS, SPRITES, ALONE = range(4)
SMALL_REACH = 48.0  # px from a member's origin, for stamps and for sprites in batches
STAMP_MARGIN = 3.0  # px beyond its reach that snapping and a sprite's soft edge stay within
BATCHED_REACH = 2048.0  # px, for paths in batches
BATCHED_WIDTH = 32.0  # px; wider strokes would show the steps between templates
CHUNK_PIXELS = 1 << 22  # of small members, made before any of them is pasted
SMALLEST = 1e-100  # sizes and widths below this count as this, to keep their ratios finite


class InstanceRasterizer:
    def __init__(self, bitmaps: Bitmaps, strokes: LongStrokes) -> None:
        self._bitmaps, self._strokes = bitmaps, strokes
        self._figures = InstanceGeometry()
        self.stamper = Stamper(self._figures, bitmaps)

    def bounds(self, crowd: Instances, clip: PixelBox) -> Box | None:
        _, members, reach, _ = self._visible(crowd, clip)
        return _around(members, reach + 1) if len(reach) else None

    def patches(self, crowd: Instances, clip: PixelBox) -> Iterator[Patch]:
        looks, members, reach, rows = self._visible(crowd, clip)
        if not len(reach):
            return
        parts = self._parts(crowd, clip, looks, members, reach, rows)
        if crowd.groups is None:
            for part in parts:
                yield from part
            return
        bundle, opacity = crowd.groups[0][rows], colors.levels(crowd.groups[1])
        firsts = np.concatenate([[True], bundle[1:] != bundle[:-1]]).nonzero()[0]
        near = [np.minimum.reduceat(place - reach - 2, firsts) for place in (members.x, members.y)]
        far = [np.maximum.reduceat(place + reach + 2, firsts) for place in (members.x, members.y)]
        boxes = np.array([*np.floor(near), *np.ceil(far)]).T.clip(clip[:2] * 2, clip[2:] * 2).astype(np.intp)
        counts = np.diff(firsts, append=len(rows)).tolist()
        bundles = ([patch for part in islice(parts, count) for patch in part] for count in counts)
        yield from each_faded(bundles, boxes, opacity[bundle[firsts]], clip)

    def _parts(
        self,
        crowd: Instances,
        clip: PixelBox,
        looks: list[InstanceStyle],
        members: Members,
        reach: np.ndarray,
        rows: np.ndarray,
    ) -> Iterator[list[Patch]]:
        """The patches of each member in turn; without bundles, those of several may come as one."""
        is_sprite = np.array([isinstance(look.figure.shape, Sprite) for look in looks])[members.look]
        is_disc = np.array([look.is_disc for look in looks])[members.look]
        small = reach <= SMALL_REACH
        route = np.full(len(reach), ALONE)
        route[~is_sprite & (reach <= BATCHED_REACH) & (is_disc | (members.width <= BATCHED_WIDTH))] = PATHS
        route[is_sprite & small] = SPRITES
        if crowd.snapped:
            route[small] = STAMPED
        side = 2 * np.minimum(reach, SMALL_REACH) + 8
        for chunk in ragged.batches(side * side, CHUNK_PIXELS):
            part, routes = members.only(chunk), route[chunk]
            if crowd.groups is None and (routes == STAMPED).all():
                yield [Stamps(*self.stamper.stamps(looks, part), _around(part, reach[chunk] + STAMP_MARGIN))]
                continue
            paths, alone = routes == PATHS, routes == ALONE
            made = {
                STAMPED: self._stamped(looks, part.only(routes == STAMPED)),
                PATHS: self._paths(looks, part.only(paths), reach[chunk][paths], clip),
                SPRITES: self._sprites(looks, part.only(routes == SPRITES), clip),
                ALONE: self._alone(looks, part.only(alone), crowd, rows[chunk][alone], clip),
            }
            for each in routes.tolist():
                yield next(made[each])

    def _visible(
        self, crowd: Instances, clip: PixelBox
    ) -> tuple[list[InstanceStyle], Members, np.ndarray, np.ndarray]:
        """The looks, the members that may show, how far each reaches, and their rows in the crowd."""
        looks = [self._figures.look(figure) for figure in crowd.prototypes]
        traits = np.array([_traits(look) for look in looks], float).reshape(-1, 5)
        extent, mitre, turns, painted, own_opacity = traits.T.take(crowd.prototype, axis=1)
        with np.errstate(all="ignore"):
            stroked = (painted > 0) & (crowd.stroke[:, 3] > 0) & (crowd.stroke_width > 0)
            width = np.where(stroked, np.maximum(crowd.stroke_width, SMALLEST), 0.0)
            size = np.maximum(np.abs(crowd.size), SMALLEST)
            reach = extent * size + width / 2 * mitre
            opacity = colors.levels(crowd.opacity * own_opacity)
            # A negative size is half a turn.
            angle = np.where(turns > 0, np.fmod(crowd.angle, math.tau) + (crowd.size < 0) * math.pi, 0.0)
            x, y, margin = crowd.x, crowd.y, reach + 1
            shows = (x + margin > clip[0]) & (y + margin > clip[1]) & (x - margin < clip[2])
            shows &= (y - margin < clip[3]) & (opacity > 0) & np.isfinite(reach + angle)
        rows = shows.nonzero()[0]
        fill = colors.premultiplied(crowd.fill.take(rows, axis=0)) * (painted[rows] > 0)
        stroke = colors.premultiplied(crowd.stroke.take(rows, axis=0)) * stroked[rows]
        geometry = (column[rows] for column in (crowd.prototype, x, y, size, angle, width))
        return looks, Members._make([*geometry, fill, stroke, opacity[rows]]), reach[rows], rows

    def _stamped(self, looks: list[InstanceStyle], members: Members) -> Iterator[list[Patch]]:
        tiles, xs, ys = self.stamper.stamps(looks, members)
        for (source, left, top, right, bottom), x, y in zip(tiles, xs.tolist(), ys.tolist(), strict=True):
            yield [Tile(source, x + left, y + top, x + right, y + bottom)]

    def _paths(
        self, looks: list[InstanceStyle], members: Members, reach: np.ndarray, clip: PixelBox
    ) -> Iterator[list[Patch]]:
        for batch in outline_batches(looks, members, reach):
            part = members.only(batch)
            runs = self._figures.coverage(looks, part, clip)
            yield from run_patches(runs, flat_words(runs, part.fill, part.stroke, part.opacity))

    def _sprites(self, looks: list[InstanceStyle], members: Members, clip: PixelBox) -> Iterator[list[Patch]]:
        warps = {}
        for index in set(members.look.tolist()):
            sprite = looks[index].figure.shape
            assert isinstance(sprite, Sprite)
            placements = members.only(members.look == index).placements(sprite.placement)
            warps[index] = iter(warped(sprite.bitmap, placements, clip, self._bitmaps))
        for index, opacity in zip(members.look.tolist(), members.opacity.tolist(), strict=True):
            words, box = next(warps[index])
            yield (
                [Tile.of(colors.faded(words, opacity) if opacity < 255 else words, box)] if len(words) else []
            )

    def _alone(
        self, looks: list[InstanceStyle], members: Members, crowd: Instances, rows: np.ndarray, clip: PixelBox
    ) -> Iterator[list[Patch]]:
        for member, numbers in enumerate(members.placements(Affine()).tolist()):
            look, placement, row = looks[members.look[member]], Affine(*numbers), rows[member]
            drawn, opacity = look.figure.shape, members.opacity[member] / 255
            if isinstance(drawn, Sprite):
                sprite = Sprite(drawn.bitmap, placement.after(drawn.placement), opacity)
                yield list(sprite_patches(sprite, clip, self._bitmaps))
                continue
            width = float(members.width[member])
            if look.is_disc:
                path = _huge_disc(placement.dx, placement.dy, look.reach * members.size[member], width, clip)
            else:
                with np.errstate(all="ignore"):
                    path = drawn.transformed(placement)
            pen = Pen(_rgba(crowd.stroke[row]), width, "round" if look.is_disc else look.figure.pen_style)
            yield from shape_patches(
                [(Shape(path, _rgba(crowd.fill[row]), pen, opacity), clip)], self._strokes
            )


def _around(members: Members, reach: np.ndarray) -> Box:
    x, y = members.x, members.y
    return (x - reach).min(), (y - reach).min(), (x + reach).max(), (y + reach).max()


def _traits(look: InstanceStyle) -> tuple[float, ...]:
    """Its reach and mitre, whether it turns, whether it takes colours, and its own opacity."""
    drawn = look.figure.shape
    opacity = drawn.opacity if isinstance(drawn, Sprite) else 1.0
    return look.reach, look.mitre, not look.figure.round, isinstance(drawn, Path), opacity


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
