"""White light after a medium has dispersed it: bands of colour between rays of a few wavelengths."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from animc.bind.optics.rays import Launch
from animc.color import Rgba
from animc.geometry.measure import distances, interpolated_points
from animc.geometry.optics.spectrum import spectral_channel
from animc.geometry.optics.tracer import Way
from animc.geometry.path import Affine, Box, Path
from animc.objects.optics.stretches import RayStretch, course_of, stretches_of
from animc.scenegraph.display_list import Pen
from animc.scenegraph.nodes import Extent, PathNode

WAVELENGTHS = tuple(400.0 + 12.5 * n for n in range(25))  # nm
_FEW_APART, _CLOSE = 4, 0.96  # the last is the cosine of 16°
_BAND, _LEAST_BANDS, _MOST_BANDS = 3.0, 6, 96  # the first in output px
_MOST_PARTINGS, _HALVINGS = 4, 7
_UNDERLAP = 1.5  # output px
_SAME = 1e-3  # output px


def spectrum_of(launch: Launch) -> dict[float, Way]:
    """By the wavelength. A few serve where they meet the same things and stay close together."""
    ways = {one: launch._replace(wavelength=one).traced() for one in WAVELENGTHS[::_FEW_APART]}
    first, *others = ways.values()
    (dx, dy), course = first.direction, course_of(first)
    if all(
        course_of(way) == course and dx * way.direction[0] + dy * way.direction[1] > _CLOSE for way in others
    ):
        return ways
    ways = {one: ways.get(one) or launch._replace(wavelength=one).traced() for one in WAVELENGTHS}
    partings = [
        pair for pair in pairwise(WAVELENGTHS) if course_of(ways[pair[0]]) != course_of(ways[pair[1]])
    ]
    for low, high in partings[:_MOST_PARTINGS]:
        ways |= _parting(launch, (low, ways[low]), (high, ways[high]))
    return dict(sorted(ways.items()))


def _parting(launch: Launch, low: tuple[float, Way], high: tuple[float, Way]) -> dict[float, Way]:
    """The two sides of where the spectrum parts, as at the end of a screen, so that no gap is left."""
    course = course_of(low[1])
    for _ in range(_HALVINGS):
        middle = (low[0] + high[0]) / 2
        found = middle, launch._replace(wavelength=middle).traced()
        low, high = (found, high) if course_of(found[1]) == course else (low, found)
    return dict((low, high))


def shared_stretches(ways: Sequence[Sequence[RayStretch]]) -> int:
    """How many all wavelengths have in common."""
    for number, stretches in enumerate(zip(*ways, strict=False)):
        table = np.array([(*one.start, *one.at(min(one.length, 1e4))) for one in stretches])
        if np.ptp(table, axis=0).max() > _SAME:
            return number
    return min(map(len, ways))


def fan_nodes(
    spectrum: dict[float, Way],
    affine: Affine,
    first: int,
    front: tuple[int, float],
    width: float,
    window: Box,
) -> Iterator[PathNode]:
    """From the stretch `first` on. `front` is the last stretch to draw, and the length of it that shows."""
    ways, wavelengths = list(spectrum.values()), np.array(list(spectrum))
    courses, stretches = list(map(course_of, ways)), [stretches_of(way, affine) for way in ways]
    kinship = [0] * len(ways)  # equal for the wavelengths that have met the same things
    for number in range(min(front[0] + 1, max(map(len, stretches)))):
        marks = [(kin, course[number : number + 1]) for kin, course in zip(kinship, courses, strict=True)]
        for kin, (_, run) in enumerate(groupby(range(len(ways)), marks.__getitem__)):
            rows = list(run)
            kinship[rows[0] : rows[-1] + 1] = [kin] * len(rows)
            if number >= first and number < len(stretches[rows[0]]):
                reach = front[1] if number == front[0] else math.inf
                own = [stretches[row][number] for row in rows]
                yield from _bands(own, wavelengths[rows], reach, width, window)


def _bands(
    stretches: list[RayStretch], wavelengths: np.ndarray, reach: float, width: float, window: Box
) -> Iterator[PathNode]:
    starts, ways = (np.array([one[part] for one in stretches]) for part in (0, 1))
    corners = Path.boxes(window).points
    nearest = float(distances(starts, starts.clip(window[:2], window[2:])).min())
    farthest = float(distances(corners, starts[[0] * 4]).max() + np.ptp(starts, axis=0).max())
    lengths = np.minimum([one.length for one in stretches], min(reach, 1.5 * farthest))
    if not lengths.max() > nearest:
        return
    ends = starts + ways * lengths[:, None]
    starts = starts + ways * np.minimum(nearest, lengths)[:, None]
    middle = len(stretches) // 2
    # Beneath the bands, a line keeps the ray whole where they cross. Boxes, labels and highlights go by it.
    line = Path.polyline(np.array([starts[middle], ends[middle]]))
    seen = (one.at(end) for one in stretches for ends in [one.within(window)] if ends[1] for end in ends)
    pen = Pen(_color(float(wavelengths[middle])), width * 0.8)
    yield PathNode(line, None, pen, extent=Extent(list(seen)), name="spectrum")
    if len(stretches) == 1:
        return
    normal = ways[middle, ::-1] * (-1.0, 1.0)
    first, last = _spreads(starts, ends, normal)
    crosses, places = min(first, last) < -_SAME and max(first, last) > _SAME, [starts, ends]
    if crosses:  # each side of the crossing has its own order of colours
        places.insert(1, starts + (ends - starts) * (first / (first - last)))
    for near, far in pairwise(places):
        yield from _strips(near, far, normal, wavelengths, width, crosses)


def _spreads(starts: np.ndarray, ends: np.ndarray, normal: np.ndarray) -> list[float]:
    """From violet to red, at both ends."""
    return [float(x * normal[0] + y * normal[1]) for x, y in (starts[-1] - starts[0], ends[-1] - ends[0])]


def _strips(
    starts: np.ndarray,
    ends: np.ndarray,
    normal: np.ndarray,
    wavelengths: np.ndarray,
    width: float,
    crosses: bool,
) -> Iterator[PathNode]:
    spreads = _spreads(starts, ends, normal)
    spread = max(spreads, key=abs)
    count = int(min(max(abs(spread) / _BAND, _LEAST_BANDS), _MOST_BANDS))
    shares = np.arange(count + 1) / count
    # Rays are spread nearly evenly over 1/wavelength², so the bands are too.
    known = -1 / (wavelengths * wavelengths)
    marks = known[0] + (known[-1] - known[0]) * shares
    # The colours lie side by side across the pen's width, so that none hides another in a narrow fan.
    aside = normal * (math.copysign(width, spread) * (shares[:, None] - 0.5))
    near, far = (interpolated_points(marks, known, points) + aside for points in (starts, ends))
    middles = np.sqrt(-2 / (marks[:-1] + marks[1:]))
    colors = np.stack([spectral_channel(channel, middles) for channel in range(3)], axis=1).tolist()
    # Each band reaches under the next ones, or the paper would show through their seams.
    near_over, far_over = (1 + math.ceil(_UNDERLAP * count / (abs(one) + width)) for one in spreads)
    for band, (red, green, blue) in enumerate(colors):
        outline = np.concatenate([near[band : band + near_over + 1], far[band : band + far_over + 1][::-1]])
        path = Path.polygon(outline, simple=not crosses)
        yield PathNode(path, (red, green, blue, 1.0), decoration=True)


def _color(wavelength: float) -> Rgba:
    red, green, blue = (float(spectral_channel(channel, wavelength)) for channel in range(3))
    return red, green, blue, 1.0
