"""The geometry of a crowd's members, placed many at a time from a few templates."""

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
_FILL_TEMPLATE_REACH = 1024.0  # px; overlaps are resolved at this size, whatever the figure's own


class InstanceStyle(NamedTuple):
    """What is known of a figure, from its contents alone."""

    figure: Prototype
    serial: int  # never given to other contents
    reach: float  # from the origin to the farthest point at size 1; a disc's radius
    mitre: float  # how far its stroke can reach, in half widths
    points: int

    @property
    def is_disc(self) -> bool:
        return self.figure.round and isinstance(self.figure.shape, Path)


class Members(NamedTuple):
    """One row for each member. Colours are premultiplied words, and opacity is a level."""

    look: np.ndarray  # an index into the crowd's looks
    x: np.ndarray
    y: np.ndarray
    size: np.ndarray  # positive
    angle: np.ndarray
    width: np.ndarray  # 0 for no stroke
    fill: np.ndarray
    stroke: np.ndarray
    opacity: np.ndarray

    def only(self, rows: np.ndarray | slice) -> Members:
        return Members(*(column[rows] for column in self))

    def placements(self, inner: Affine) -> np.ndarray:
        """Rows of Affine's six numbers, for `inner` followed by each member's own placement."""
        sine, cosine = portable_math.sincos(self.angle)
        a, b = self.size * cosine, self.size * sine
        xx, xy, yx, yy, dx, dy = inner
        linear = [a * xx - b * yx, a * xy - b * yy, b * xx + a * yx, b * xy + a * yy]
        return np.stack([*linear, a * dx - b * dy + self.x, b * dx + a * dy + self.y], axis=1)


class _Copies(NamedTuple):
    """Scaled copies of templates, one for each of some members."""

    templates: list[Region]
    template: np.ndarray
    member: np.ndarray
    scale: np.ndarray
    channel: int
    reverse: bool = False  # mirrored, which turns a disc into a hole


class InstanceGeometry:
    def __init__(self) -> None:
        self._serials = count()
        self._measures: ByteCache[tuple[int, float, float, int]] = ByteCache(2 * MEGABYTE)
        self._templates: ByteCache[Region] = ByteCache(4 * MEGABYTE)

    def look(self, figure: Prototype) -> InstanceStyle:
        drawn = figure.shape
        key: Hashable
        if isinstance(drawn, Sprite):
            key, nbytes = (weakref.ref(drawn.bitmap), drawn.placement, figure.round), 0
        else:
            contours = drawn.points.tobytes(), drawn.ends, drawn.closed, drawn.simple
            key, nbytes = (contours, figure.pen_style, figure.round), drawn.points.nbytes
        known = self._measures.get(key) or self._measures.put(
            key, (next(self._serials), *_measured(figure)), nbytes
        )
        return InstanceStyle(figure, *known)

    def coverage(self, looks: Sequence[InstanceStyle], members: Members, clip: PixelBox | None) -> Runs:
        """One layer for each member, none of which may be a sprite."""
        kinds, kind = np.unique(members.look, return_inverse=True)
        used = [looks[index] for index in kinds.tolist()]
        disc = np.array([look.is_disc for look in used])[kind]
        reach = np.array([look.reach for look in used])[kind]
        copies = _disc_copies(members, disc, reach * members.size) if disc.any() else []
        if not disc.all():
            copies += self._path_copies(used, kind, members, ~disc, reach)
        sine, cosine = portable_math.sincos(members.angle)
        placed = [_placed(each, members, sine, cosine) for each in copies if len(each.member)]
        if not placed:
            return cover(np.empty((0, 2)), np.empty(0, np.intp), np.empty(0, np.intp), len(kind))
        points, sizes, slots = map(np.concatenate, zip(*placed, strict=True))
        ends = sizes.cumsum()
        if clip is not None:
            points, ends = clip_polygons(points, ends, clip)
        return cover(points, ends, slots, len(kind))

    def _path_copies(
        self,
        looks: list[InstanceStyle],
        kind: np.ndarray,
        members: Members,
        chosen: np.ndarray,
        reach: np.ndarray,
    ) -> list[_Copies]:
        filled = (chosen & (members.fill != 0) & (reach > 0)).nonzero()[0]
        kinds, template = np.unique(kind[filled], return_inverse=True)
        fills = [self._fill(looks[index]) for index in kinds.tolist()]
        copies = [_Copies(fills, template, filled, members.size[filled], FILL)]

        # A stroke is outlined at the power of two above the member's size, and shrunk from there.
        stroked = (chosen & (members.width > 0)).nonzero()[0]
        size = members.size[stroked]
        mantissa, exponent = np.frexp(size)
        nominal = np.ldexp(1.0, exponent - (mantissa == 0.5))
        mantissa, exponent = np.frexp(members.width[stroked] * (nominal / size))
        width = np.ldexp(np.rint(mantissa * 2 * WIDTH_STEPS) / (2 * WIDTH_STEPS), exponent)
        keys = list(zip(kind[stroked].tolist(), nominal.tolist(), width.tolist(), strict=True))
        numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
        strokes = [self._stroke(looks[index], scale, pen) for index, scale, pen in numbers]
        template = np.array([numbers[key] for key in keys], np.intp)
        return [*copies, _Copies(strokes, template, stroked, size / nominal, STROKE)]

    def _fill(self, look: InstanceStyle) -> Region:
        region = self._templates.get(look.serial)
        if region is None:
            path = look.figure.shape
            assert isinstance(path, Path)
            scale = math.ldexp(_FILL_TEMPLATE_REACH, -max(math.frexp(look.reach)[1], -900))
            path = Path(path.points * scale, path.ends, path.closed, path.simple)
            points, ends = fill_region(path, grown((0, 0, 0, 0), 2 * _FILL_TEMPLATE_REACH))
            region = self._templates.put(look.serial, Region(points / scale, ends), points.nbytes)
        return region

    def _stroke(self, look: InstanceStyle, size: float, width: float) -> Region:
        key = look.serial, size, width
        region = self._templates.get(key)
        if region is None:
            path = look.figure.shape
            assert isinstance(path, Path)
            path = Path(path.points * size, path.ends, path.closed, path.simple)
            box = grown((0, 0, 0, 0), look.reach * size + width * look.mitre + 1)
            region = stroke_region(path, width, look.figure.pen_style == "sharp", (), box, whole=True).region
            self._templates.put(key, region, region.points.nbytes)
        return region


def outline_batches(looks: Sequence[InstanceStyle], members: Members, reach: np.ndarray) -> Iterator[slice]:
    """Slices of the members that are worth covering together."""
    outline = 6 * reach + np.array([look.points for look in looks])[members.look] + 16
    return ragged.batches(outline * np.where(members.width > 0, 3, 1), 2 * BATCH_OUTLINE)


def _measured(figure: Prototype) -> tuple[float, float, int]:
    """The reach, mitre and points of a Look."""
    drawn = figure.shape
    if isinstance(drawn, Sprite):
        points = corners(drawn.bitmap, np.array([drawn.placement], float))
    else:
        points = drawn.points[np.isfinite(drawn.points).all(axis=1)].clip(-FARTHEST, FARTHEST)
    reach = float(distances(np.zeros(2), points).max()) if len(points) else 0.0
    if figure.round and isinstance(drawn, Path):
        if reach > 0:  # the radius of the disc with the polygon's area, which is how discs are flattened
            x, y = (points / reach).T
            reach *= math.sqrt(abs(math.fsum(x * np.roll(y, -1) - y * np.roll(x, -1))) / math.tau)
        return reach, 1.0, 0
    return reach, MITRE_LIMIT if figure.pen_style == "sharp" else 1.0, len(points)


def _disc_copies(members: Members, chosen: np.ndarray, radius: np.ndarray) -> list[_Copies]:
    half = members.width / 2
    stroked = chosen & (half > 0)
    rings = [
        (chosen & (members.fill != 0), radius, FILL, False),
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
    copies: _Copies, members: Members, sine: np.ndarray, cosine: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The points of the copies, and the size and slot of each of their contours."""
    templates, template, member, scale, channel, reverse = copies
    point_counts = np.array([len(region.points) for region in templates])
    contour_counts = np.array([len(region.ends) for region in templates])
    counts, contours = point_counts[template], contour_counts[template]
    index = ragged.ranges((point_counts.cumsum() - point_counts)[template], counts)
    u, v = np.concatenate([region.points for region in templates]).T.take(index, axis=1)
    if reverse:
        v = -v
    a, b = (scale * cosine[member]).repeat(counts), (scale * sine[member]).repeat(counts)
    points = np.empty((len(index), 2))
    points[:, 0] = a * u - b * v + members.x[member].repeat(counts)
    points[:, 1] = b * u + a * v + members.y[member].repeat(counts)
    ends = np.concatenate([region.ends for region in templates])
    sizes = ragged.sizes(ends + (point_counts.cumsum() - point_counts).repeat(contour_counts))
    sizes = sizes[ragged.ranges((contour_counts.cumsum() - contour_counts)[template], contours)]
    return points, sizes, (2 * member + channel).repeat(contours)
