"""The coverage of many instances at once, from transformed copies of their prototypes' outlines."""

from __future__ import annotations

import math
import weakref
from collections.abc import Hashable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from animc import portable_math
from animc.geometry import ragged
from animc.geometry.clipping import clip_polygons, grown
from animc.geometry.measure import FARTHEST, distances
from animc.geometry.outlines import unit_disc
from animc.geometry.path import Affine, Path
from animc.geometry.polygon_ops import MITRE_LIMIT
from animc.geometry.regions import NOTHING, Region, fill_region, stroke_region
from animc.raster.byte_cache import MEGABYTE, ByteCache
from animc.raster.coverage import BATCH_OUTLINE, FILL, STROKE, Runs, cover
from animc.raster.pillow_bridge import PixelBox
from animc.raster.sprites import corners
from animc.scenegraph.display_list import Prototype, Sprite

DISC_TOLERANCE = 0.025  # px
WIDTH_STEPS = 256  # in each doubling of a template's stroke width, which is then right to 0.2%
_FILL_TEMPLATE_REACH = 1024.0  # px; overlaps are resolved at this size, whatever the prototype's own
_BATCHED_OUTLINE = 20 * BATCH_OUTLINE  # px of instances, by a generous estimate
_PREPARED_OUTLINE = 128 * BATCH_OUTLINE  # px of instances whose templates are held at once
_POWERS = 4096  # more than a float has exponents


class PrototypeInfo(NamedTuple):
    """A prototype and its measurements, which depend on its contents alone."""

    prototype: Prototype
    serial: int  # a cache key: prototypes with different contents never share one
    reach: float  # from the origin to the farthest point at size 1; a disc's radius
    mitre: float  # how far its stroke can reach, in half widths
    points: int  # how many its outline has; 0 for a disc

    @property
    def is_disc(self) -> bool:
        return self.prototype.round and isinstance(self.prototype.shape, Path)


class InstanceArrays(NamedTuple):
    """One row for each instance. Colours are premultiplied words, and opacity is a level."""

    prototype: np.ndarray  # an index into the item's prototypes
    x: np.ndarray
    y: np.ndarray
    size: np.ndarray  # positive
    angle: np.ndarray
    width: np.ndarray  # 0 for no stroke
    fill: np.ndarray
    stroke: np.ndarray
    opacity: np.ndarray

    def take(self, rows: np.ndarray | slice) -> InstanceArrays:
        return InstanceArrays(*(column[rows] for column in self))

    def placements(self, inner: Affine) -> np.ndarray:
        """Rows of Affine's six numbers, for `inner` followed by each instance's own placement."""
        sine, cosine = portable_math.sincos(self.angle)
        a, b = self.size * cosine, self.size * sine
        xx, xy, yx, yy, dx, dy = inner
        linear = [a * xx - b * yx, a * xy - b * yy, b * xx + a * yx, b * xy + a * yy]
        return np.stack([*linear, a * dx - b * dy + self.x, b * dx + a * dy + self.y], axis=1)


class _Copies:
    """Scaled copies of templates, one for each of some instances, whose rows ascend."""

    def __init__(
        self,
        templates: list[Region],
        template: np.ndarray,
        instance: np.ndarray,
        scale: np.ndarray,
        channel: int,
    ) -> None:
        self.instance, self._scale, self._channel = instance, scale, channel
        points, ends = zip(NOTHING, *templates, strict=True)
        counts = np.array([list(map(len, points)), list(map(len, ends))])
        firsts = counts.cumsum(axis=1) - counts
        self._points = np.concatenate(points).T.copy()
        self._sizes = ragged.sizes(np.concatenate(ends) + firsts[0].repeat(counts[1]))
        # Where each copy's points and contours start in those, and how many they are.
        self._ranges = np.concatenate([firsts, counts]).take(template + 1, axis=1)

    def placed(self, batch: slice, placements: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Rows of x and y for a batch of instances, and the size and slot of each contour.

        `placements` has rows of cosine, sine, x and y for all instances.
        """
        own = slice(*self.instance.searchsorted((batch.start, batch.stop)).tolist())
        instance, (first_point, first_contour, counts, contours) = self.instance[own], self._ranges[:, own]
        u, v = self._points.take(ragged.ranges(first_point, counts), axis=1, mode="wrap")
        placements = placements.take(instance, axis=1)
        placements[:2] *= self._scale[own]
        placements = placements.repeat(counts, axis=1)
        a, b, x, y = placements
        x += a * u - b * v
        y += b * u + a * v
        slots = 2 * (instance - batch.start) + self._channel
        return placements[2:], self._sizes[ragged.ranges(first_contour, contours)], slots.repeat(contours)


class InstanceGeometry:
    """Caches *templates*: the outline of the fill or stroke of a prototype, ready to be scaled and placed."""

    def __init__(self) -> None:
        self._serials = count()
        self._measures: ByteCache[tuple[int, float, float, int]] = ByteCache(2 * MEGABYTE)
        self._templates: ByteCache[Region] = ByteCache(4 * MEGABYTE)

    def info(self, prototype: Prototype) -> PrototypeInfo:
        shape = prototype.shape
        key: Hashable
        if isinstance(shape, Sprite):
            key, nbytes = (weakref.ref(shape.bitmap), shape.placement, prototype.round), 0
        else:
            contours = shape.points.tobytes(), shape.ends, shape.closed, shape.simple
            key, nbytes = (contours, prototype.pen_style, prototype.round), shape.points.nbytes
        known = self._measures.get(key) or self._measures.put(
            key, (next(self._serials), *_measure(prototype)), nbytes
        )
        return PrototypeInfo(prototype, *known)

    def coverage(
        self,
        infos: Sequence[PrototypeInfo],
        instances: InstanceArrays,
        reach: np.ndarray,
        clip: PixelBox | None,
    ) -> Iterator[tuple[slice, Runs]]:
        """Batches of the instances, with a layer for each. None may be a sprite. `reach` is in px."""
        for part in ragged.batches(_outline(infos, instances, reach), _PREPARED_OUTLINE):
            for batch, runs in self._covered(infos, instances.take(part), reach[part], clip):
                yield slice(part.start + batch.start, part.start + batch.stop), runs

    def _covered(
        self,
        infos: Sequence[PrototypeInfo],
        instances: InstanceArrays,
        reach: np.ndarray,
        clip: PixelBox | None,
    ) -> Iterator[tuple[slice, Runs]]:
        disc = np.array([info.is_disc for info in infos])[instances.prototype]
        extent = np.array([info.reach for info in infos])[instances.prototype]
        copies = _disc_copies(instances, disc, extent * instances.size) if disc.any() else []
        if not disc.all():
            copies += self._path_copies(infos, instances, ~disc, extent)
        copies = [each for each in copies if len(each.instance)] or copies[:1]
        sine, cosine = portable_math.sincos(instances.angle)
        placements = np.array([cosine, sine, instances.x, instances.y])
        for batch in ragged.batches(_outline(infos, instances, reach), _BATCHED_OUTLINE):
            rows, sizes, slots = zip(*(each.placed(batch, placements) for each in copies), strict=True)
            points, ends = np.concatenate(rows, axis=1).T, np.concatenate(sizes).cumsum()
            if clip is not None:
                points, ends = clip_polygons(points, ends, clip)
            yield batch, cover(points, ends, np.concatenate(slots), batch.stop - batch.start)

    def _path_copies(
        self,
        infos: Sequence[PrototypeInfo],
        instances: InstanceArrays,
        chosen: np.ndarray,
        reach: np.ndarray,
    ) -> list[_Copies]:
        kind = instances.prototype
        filled = (chosen & (instances.fill != 0) & (reach > 0)).nonzero()[0]
        kinds, template = np.unique(kind[filled], return_inverse=True)
        fills = [self._fill(infos[index]) for index in kinds.tolist()]
        copies = [_Copies(fills, template, filled, instances.size[filled], FILL)]

        # A stroke is outlined at the power of two above the instance's size, and shrunk from there.
        stroked = (chosen & (instances.width > 0)).nonzero()[0]
        size = instances.size[stroked]
        mantissa, exponent = np.frexp(size)
        power = exponent - (mantissa == 0.5)
        nominal = np.ldexp(1.0, power)
        mantissa, exponent = np.frexp(instances.width[stroked] * (nominal / size))
        steps = np.rint(mantissa * 2 * WIDTH_STEPS)
        width = np.ldexp(steps / (2 * WIDTH_STEPS), exponent)
        keys = ((kind[stroked] * _POWERS + power) * _POWERS + exponent) * (4.0 * WIDTH_STEPS) + steps
        _, rows, template = np.unique(keys, return_index=True, return_inverse=True)
        used = zip(kind[stroked[rows]].tolist(), nominal[rows].tolist(), width[rows].tolist(), strict=True)
        strokes = [self._stroke(infos[index], scale, pen) for index, scale, pen in used]
        return [*copies, _Copies(strokes, template, stroked, size / nominal, STROKE)]

    def _fill(self, info: PrototypeInfo) -> Region:
        region = self._templates.get(info.serial)
        if region is None:
            path = info.prototype.shape
            assert isinstance(path, Path)
            scale = math.ldexp(_FILL_TEMPLATE_REACH, -max(math.frexp(info.reach)[1], -900))
            path = Path(path.points * scale, path.ends, path.closed, path.simple)
            points, ends = fill_region(path, grown((0, 0, 0, 0), 2 * _FILL_TEMPLATE_REACH))
            region = self._templates.put(info.serial, Region(points / scale, ends), points.nbytes)
        return region

    def _stroke(self, info: PrototypeInfo, size: float, width: float) -> Region:
        key = info.serial, size, width
        region = self._templates.get(key)
        if region is None:
            path = info.prototype.shape
            assert isinstance(path, Path)
            path = Path(path.points * size, path.ends, path.closed, path.simple)
            box = grown((0, 0, 0, 0), info.reach * size + width * info.mitre + 1)
            region = stroke_region(
                path, width, info.prototype.pen_style == "sharp", (), box, whole=True
            ).region
            self._templates.put(key, region, region.points.nbytes)
        return region


def are_sprites(infos: Sequence[PrototypeInfo], instances: InstanceArrays) -> np.ndarray:
    return np.array([isinstance(info.prototype.shape, Sprite) for info in infos])[instances.prototype]


def _outline(infos: Sequence[PrototypeInfo], instances: InstanceArrays, reach: np.ndarray) -> np.ndarray:
    """About how many px of outline each instance has."""
    outline = 6 * reach + np.array([info.points for info in infos])[instances.prototype] + 16
    return outline * np.where((instances.width > 0) & (instances.fill != 0), 4, 2)


def _measure(prototype: Prototype) -> tuple[float, float, int]:
    """The `reach`, `mitre` and `points` of a PrototypeInfo."""
    shape = prototype.shape
    if isinstance(shape, Sprite):
        points = corners(shape.bitmap, np.array([shape.placement], float))
    else:
        points = shape.points[np.isfinite(shape.points).all(axis=1)].clip(-FARTHEST, FARTHEST)
    reach = float(distances(np.zeros(2), points).max()) if len(points) else 0.0
    if prototype.round and isinstance(shape, Path):
        if reach > 0:  # the radius of the disc with the polygon's area, which is how discs are flattened
            x, y = (points / reach).T
            reach *= math.sqrt(abs(math.fsum(x * np.roll(y, -1) - y * np.roll(x, -1))) / math.tau)
        return reach, 1.0, 0
    return reach, MITRE_LIMIT if prototype.pen_style == "sharp" else 1.0, len(points)


def _disc_copies(instances: InstanceArrays, chosen: np.ndarray, radius: np.ndarray) -> list[_Copies]:
    half = instances.width / 2
    stroked = chosen & (half > 0)
    rings = [  # a mirrored disc is a hole
        (chosen & (instances.fill != 0), radius, FILL, 1.0),
        (stroked, radius + half, STROKE, 1.0),
        (stroked & (radius > half), radius - half, STROKE, -1.0),
    ]
    # The corners of a polygon with a disc's area stick out by radius * (pi / sides)^2 / 3.
    wanted = math.pi * np.sqrt(np.where(chosen, radius + half, 0.0) / (3 * DISC_TOLERANCE))
    sides, template = np.unique(np.ceil(wanted / 8).clip(2).astype(np.intp) * 8, return_inverse=True)
    discs = [unit_disc(number) for number in sides.tolist()]
    return [
        _Copies(
            [Region(disc * (1.0, mirror), np.array([len(disc)])) for disc in discs],
            template[rows],
            rows.nonzero()[0],
            scale[rows],
            channel,
        )
        for rows, scale, channel, mirror in rings
    ]
