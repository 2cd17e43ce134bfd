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
from animc.geometry.regions import Region, fill_region, stroke_region
from animc.raster.byte_cache import MEGABYTE, ByteCache
from animc.raster.coverage import BATCH_OUTLINE, FILL, STROKE, Runs, cover
from animc.raster.pillow_bridge import PixelBox
from animc.raster.sprites import corners
from animc.scenegraph.display_list import Prototype, Sprite

DISC_TOLERANCE = 0.025  # px
WIDTH_STEPS = 256  # in each doubling of a template's stroke width, which is then right to 0.2%
_FILL_TEMPLATE_REACH = 1024.0  # px; overlaps are resolved at this size, whatever the prototype's own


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


class _Copies(NamedTuple):
    """Scaled copies of templates, one for each of some instances."""

    templates: list[Region]
    template: np.ndarray
    instance: np.ndarray
    scale: np.ndarray
    channel: int
    reverse: bool = False  # mirrored, which turns a disc into a hole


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
        self, infos: Sequence[PrototypeInfo], instances: InstanceArrays, clip: PixelBox | None
    ) -> Runs:
        """One layer for each instance, none of which may be a sprite."""
        kinds, kind = np.unique(instances.prototype, return_inverse=True)
        used = [infos[index] for index in kinds.tolist()]
        disc = np.array([info.is_disc for info in used])[kind]
        reach = np.array([info.reach for info in used])[kind]
        copies = _disc_copies(instances, disc, reach * instances.size) if disc.any() else []
        if not disc.all():
            copies += self._path_copies(used, kind, instances, ~disc, reach)
        sine, cosine = portable_math.sincos(instances.angle)
        placed = [_placed(each, instances, sine, cosine) for each in copies if len(each.instance)]
        if not placed:
            return cover(np.empty((0, 2)), np.empty(0, np.intp), np.empty(0, np.intp), len(kind))
        points, sizes, slots = map(np.concatenate, zip(*placed, strict=True))
        ends = sizes.cumsum()
        if clip is not None:
            points, ends = clip_polygons(points, ends, clip)
        return cover(points, ends, slots, len(kind))

    def _path_copies(
        self,
        infos: list[PrototypeInfo],
        kind: np.ndarray,
        instances: InstanceArrays,
        chosen: np.ndarray,
        reach: np.ndarray,
    ) -> list[_Copies]:
        filled = (chosen & (instances.fill != 0) & (reach > 0)).nonzero()[0]
        kinds, template = np.unique(kind[filled], return_inverse=True)
        fills = [self._fill(infos[index]) for index in kinds.tolist()]
        copies = [_Copies(fills, template, filled, instances.size[filled], FILL)]

        # A stroke is outlined at the power of two above the instance's size, and shrunk from there.
        stroked = (chosen & (instances.width > 0)).nonzero()[0]
        size = instances.size[stroked]
        mantissa, exponent = np.frexp(size)
        nominal = np.ldexp(1.0, exponent - (mantissa == 0.5))
        mantissa, exponent = np.frexp(instances.width[stroked] * (nominal / size))
        width = np.ldexp(np.rint(mantissa * 2 * WIDTH_STEPS) / (2 * WIDTH_STEPS), exponent)
        keys = list(zip(kind[stroked].tolist(), nominal.tolist(), width.tolist(), strict=True))
        numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
        strokes = [self._stroke(infos[index], scale, pen) for index, scale, pen in numbers]
        template = np.array([numbers[key] for key in keys], np.intp)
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


def outline_batches(
    infos: Sequence[PrototypeInfo], instances: InstanceArrays, reach: np.ndarray
) -> Iterator[slice]:
    """Slices of the instances, each with about as much outline as fits the CPU's cache."""
    outline = 6 * reach + np.array([info.points for info in infos])[instances.prototype] + 16
    return ragged.batches(outline * np.where(instances.width > 0, 3, 1), 2 * BATCH_OUTLINE)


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
    rings = [
        (chosen & (instances.fill != 0), radius, FILL, False),
        (stroked, radius + half, STROKE, False),
        (stroked & (radius > half), radius - half, STROKE, True),
    ]
    # The corners of a polygon with a disc's area stick out by radius * (pi / sides)^2 / 3.
    wanted = math.pi * np.sqrt(np.where(chosen, radius + half, 0.0) / (3 * DISC_TOLERANCE))
    sides, template = np.unique(np.ceil(wanted / 8).clip(2).astype(np.intp) * 8, return_inverse=True)
    templates = [Region(unit_disc(number), np.array([number])) for number in sides.tolist()]
    return [
        _Copies(templates, template[rows], rows.nonzero()[0], scale[rows], channel, reverse)
        for rows, scale, channel, reverse in rings
    ]


def _placed(
    copies: _Copies, instances: InstanceArrays, sine: np.ndarray, cosine: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The points of the copies, and the size and slot of each of their contours."""
    templates, template, instance, scale, channel, reverse = copies
    point_counts = np.array([len(region.points) for region in templates])
    contour_counts = np.array([len(region.ends) for region in templates])
    counts, contours = point_counts[template], contour_counts[template]
    index = ragged.ranges((point_counts.cumsum() - point_counts)[template], counts)
    u, v = np.concatenate([region.points for region in templates]).T.take(index, axis=1)
    if reverse:
        v = -v
    a, b = (scale * cosine[instance]).repeat(counts), (scale * sine[instance]).repeat(counts)
    points = np.empty((len(index), 2))
    points[:, 0] = a * u - b * v + instances.x[instance].repeat(counts)
    points[:, 1] = b * u + a * v + instances.y[instance].repeat(counts)
    ends = np.concatenate([region.ends for region in templates])
    sizes = ragged.sizes(ends + (point_counts.cumsum() - point_counts).repeat(contour_counts))
    sizes = sizes[ragged.ranges((contour_counts.cumsum() - contour_counts)[template], contours)]
    return points, sizes, (2 * instance + channel).repeat(contours)
