"""Chooses where field lines start. Each seed moves smoothly with the field, so that no line flickers."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from animc import portable_math
from animc.geometry.isolines.search import between, domain_edges, lattice
from animc.geometry.measure import dots, interpolated_points
from animc.geometry.path import Box, Path
from animc.geometry.streamlines.critical_points import CriticalPoints
from animc.geometry.streamlines.tracing import NEAR, traced
from animc.geometry.streamlines.vectors import VectorField, size_of, turned

_GROWING = 0.35, 0.45  # past a whole number of lines, the stretch in which one more fades in
_NEUTRAL = 0.01  # of all charge, up to which a net charge counts as none
_SKEW = 1e-4  # radians, so that no line runs straight into a point where the field is zero
_RIM = np.arange(257) / 256
_DISTANT = 1e4  # window widths


class Streamline(NamedTuple):
    points: np.ndarray  # from its seed; a loop ends with its first point again
    sign: float = 1.0  # -1 if they run against the field; 0 for an isoline, which has no seed
    opacity: float = 1.0


@np.errstate(all="ignore")
def streamlines(
    field: VectorField, found: CriticalPoints, count: int, strongest: float, window: Box, cell: float
) -> list[Streamline]:
    """A source whose flux is `strongest` has `count` lines, and any other its share of them."""
    net, total = math.fsum(found.flux.tolist()), math.fsum(np.abs(found.flux).tolist())
    sign = -1.0 if net < -_NEUTRAL * total else 1.0
    stops = found.points[(found.flux != 0) | found.is_dipole]
    starts: list[Streamline] = []
    if not len(found.points):
        starts += _on_rim(field, count, window, either_way=True)
        if not starts:
            return list(_across_patch(field, count, window, cell))
    elif len(stops) and _has_background(field, window):
        starts += _on_rim(field, count, window, either_way=False)
        sign = 1.0
    confined = len(starts)
    starts += _around_sources(found, sign, count / max(strongest, 1e-300), count, cell)
    fanned = len(starts)
    if total and abs(net) <= _NEUTRAL * total:
        starts += _behind_sinks(found, count / max(strongest, 1e-300), cell)
    seeds = np.array([one.points[-1] for one in starts]).reshape(-1, 2)
    ways = traced(field, seeds, np.array([one.sign for one in starts]), stops, window, cell, confined)
    lines = [
        one._replace(points=np.concatenate([one.points[:-1], way]))
        for one, way in zip(starts, ways, strict=True)
    ]
    unmatched = [one for one in lines[fanned:] if not (one.points[-1] == stops).all(axis=1).any()]
    return [*lines[:fanned], *unmatched, *_loops(field, found, count, stops, window, cell)]


def _around_sources(
    found: CriticalPoints, sign: float, density: float, count: int, cell: float
) -> Iterator[Streamline]:
    """Evenly around each charge of the prevailing sign. The others get the lines that arrive."""
    for n in (sign * found.flux > 0).nonzero()[0].tolist():
        centre, share = found.points[n], min(sign * float(found.flux[n]) * density, 2.0 * count)
        growth = (share % 1 - _GROWING[0]) / (_GROWING[1] - _GROWING[0])
        lines = max(math.floor(share) + min(max(growth, 0.0), 1.0), 0.0)
        numbers = np.arange(math.ceil(lines))
        sin, cos = portable_math.sincos((numbers + 0.5) * (math.tau / max(lines, 1.0)) + _SKEW)
        facing = _facing(found, n, sign)
        ways = np.asarray(cos)[:, None] * facing + np.asarray(sin)[:, None] * turned(facing)
        for number, way in enumerate(ways):
            yield Streamline(np.array([centre, centre + NEAR * cell * way]), sign, min(lines - number, 1.0))


def _behind_sinks(found: CriticalPoints, density: float, cell: float) -> Iterator[Streamline]:
    """With an odd number of lines, one leaves a dipole along its axis, and another must come in along it."""
    for n in (found.flux < 0).nonzero()[0].tolist():
        if round(-float(found.flux[n]) * density) % 2:
            centre = found.points[n]
            yield Streamline(np.array([centre, centre - NEAR * cell * _facing(found, n, -1.0)]), -1.0)


def _facing(found: CriticalPoints, n: int, sign: float) -> np.ndarray:
    """The way in which the other charges bend a charge's lines. Its fan of lines is symmetric about that."""
    others = (np.arange(len(found.flux)) != n) & (found.flux != 0)
    away = found.points[n] - found.points[others]
    apart = size_of(away)
    pulls = sign * found.flux[others] / np.abs(found.flux).max() / (apart * apart)
    way = np.asarray(portable_math.total(away * (pulls / apart)[:, None]))
    # Where the pulls cancel, the fan would spin.
    way[0] += max(0.2 * math.fsum(np.abs(pulls).tolist()) - float(size_of(way[None])[0]), 0.0)
    return way / size_of(way[None]) if way.any() else np.array([1.0, 0.0])


def _has_background(field: VectorField, window: Box) -> bool:
    """Whether a uniform field remains far away, whose lines come from no charge."""
    far = field(_DISTANT * (window[2] - window[0]) * np.array([[1.0, 0.3], [-0.3, 1.0], [-2.0, -1.0]]))
    return bool((size_of(far - far[0]) < 0.01 * size_of(far)).all())


def _on_rim(field: VectorField, count: int, window: Box, either_way: bool) -> Iterator[Streamline]:
    """Where the field enters the window, with equal flux between them; or leaves it, if that is more."""
    corners = Path.boxes(window).points
    sides = np.roll(corners, -1, axis=0) - corners
    edge = between(corners[:, None], (corners + sides)[:, None], _RIM)
    middles, inwards = (edge[:, 1:] + edge[:, :-1]) / 2, turned(sides)[:, None]
    vectors = field(middles)
    inflow, sign = np.nan_to_num(dots(vectors, inwards)).ravel(), 1.0
    net, total = math.fsum(inflow.tolist()), math.fsum(np.abs(inflow).tolist())
    if either_way and abs(net) > 0.5 * total:  # a body in view is the source or the sink: space them by angle
        sign, apart = math.copysign(1.0, net), size_of(middles - (corners[0] + corners[2]) / 2)
        inflow = np.nan_to_num(dots(vectors, inwards) / size_of(vectors) / apart).ravel()
    flux = np.append(0.0, (sign * inflow).clip(0, None).cumsum())
    if flux[-1] > 0:
        rim = np.concatenate([edge[:, :-1].reshape(-1, 2), corners[:1]])
        shares = (np.arange(count) + 0.5) / count
        for seed in interpolated_points(shares, flux / flux[-1], rim):
            yield Streamline(seed[None], sign)


def _across_patch(field: VectorField, count: int, window: Box, cell: float) -> Iterator[Streamline]:
    """For a field that fills only a patch of the window, as between plates: evenly across its middle."""

    def inside(points: np.ndarray) -> np.ndarray:
        return np.where(size_of(field(points)) > 0, 1.0, np.nan)

    marks = (
        window[n] + np.arange(math.ceil(2 * (window[n + 2] - window[n]) / cell)) * (cell / 2) for n in (0, 1)
    )
    grid = lattice(*marks).reshape(-1, 2)
    patch = grid[inside(grid) > 0]
    if not len(patch):
        return
    middle = patch[size_of(patch - (patch.min(axis=0) + patch.max(axis=0)) / 2).argmin()][None]
    reach = np.array([[1.0], [-1.0]]) * (window[2] - window[0] + window[3] - window[1])
    # The middle of its samples moves in steps, and that between its edges does not.
    for across in (False, True):
        way = field(middle) / size_of(field(middle))[:, None]
        edges = domain_edges(
            inside, middle.repeat(2, axis=0), middle + reach * (turned(way) if across else way)
        )
        middle = (edges[:1] + edges[1:]) / 2
    seeds = between(edges[0], edges[1], (np.arange(count) + 0.5) / count)
    yield from map(Streamline, _both_ways(field, seeds, np.empty((0, 2)), window, cell))


def _both_ways(
    field: VectorField, seeds: np.ndarray, stops: np.ndarray, window: Box, cell: float
) -> list[np.ndarray]:
    lines = traced(field, seeds, np.ones(len(seeds)), stops, window, cell)
    unclosed = [k for k, line in enumerate(lines) if (line[0] != line[-1]).any()]
    backward = traced(field, seeds[unclosed], -np.ones(len(unclosed)), stops, window, cell)
    for k, back in zip(unclosed, backward, strict=True):
        lines[k] = np.concatenate([back[:0:-1], lines[k]])
    return lines


def _loops(
    field: VectorField, found: CriticalPoints, count: int, stops: np.ndarray, window: Box, cell: float
) -> Iterator[Streamline]:
    """The lines around vortices and point dipoles, through seeds on rays that cross them squarely."""
    reach, seeds, owners = max(window[2] - window[0], window[3] - window[1]), [], []
    vortices = ((found.flux == 0) & ~found.is_dipole).nonzero()[0].tolist()
    for n in found.is_dipole.nonzero()[0].tolist():
        shares = np.arange(1, (count + 1) // 2 + 1) / ((count + 1) // 2)
        radii = reach * (0.06 + 0.9 * shares * shares * shares)
        seeds += [
            found.points[n] + side * radius * turned(found.moment[n]) for radius in radii for side in (1, -1)
        ]
        owners += [n] * (2 * len(radii))
    for n in vortices:
        others = found.points[[m for m in vortices if m != n]]
        away = found.points[n] - others
        opposed = found.swirl[[m for m in vortices if m != n]] * found.swirl[n] < 0
        way, length = np.array([1.0, 0.0]), reach / 2
        if opposed.any():  # all of its loops pass between the two
            nearest = away[opposed][size_of(away[opposed]).argmin()]
            way, length = -nearest, 0.5
        seeds += [found.points[n] + way * length * (k + 0.75) / (count + 0.25) for k in range(count)]
        owners += [n] * count
    if not seeds:
        return
    for line, n in zip(_both_ways(field, np.array(seeds), stops, window, cell), owners, strict=True):
        earlier = found.points[[m for m in vortices if m < n]]
        is_repeated = (line[0] == line[-1]).all() and any(_encloses(line, point) for point in earlier)
        if not is_repeated:  # a loop around two vortices is left to the first
            yield Streamline(line)


def _encloses(loop: np.ndarray, point: np.ndarray) -> bool:
    x, y = (loop - point).T
    at = ((y[:-1] > 0) != (y[1:] > 0)).nonzero()[0]
    return bool(np.count_nonzero(x[at] - y[at] * (x[at + 1] - x[at]) / (y[at + 1] - y[at]) > 0) % 2)
