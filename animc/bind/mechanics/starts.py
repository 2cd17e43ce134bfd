"""Starting values that follow from geometry: the distribution of mass, `rest_on` and `track`.

Each has a public function that makes nodes, and a private one that computes them for every copy.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from animc import portable_math
from animc.bind.mechanics.records import OutlineRecord, Owner
from animc.bind.mechanics.shapes import blaming, rows_of, shapes_of, slots_read
from animc.diagnostics import InputError, Span
from animc.expr.graph import Node
from animc.expr.state import Numbers, Population, Slot, State, is_within
from animc.geometry.collision import shapes, tracks
from animc.geometry.collision.convex import Convex
from animc.geometry.collision.resting import rested
from animc.geometry.collision.shapes import CollisionShape
from animc.geometry.collision.splines import Spline


class NamedOutlines(NamedTuple):
    """What a body rests on or runs along."""

    name: str
    span: Span  # of the key that names it
    outlines: tuple[OutlineRecord, ...]  # in the coordinates of the scene or panel
    copies: Population | None
    row: Node  # the one copy that is meant, or -1 for all


def _computed(function: Callable[..., Any], body: Owner, reads: set[Slot], *fixed: Any) -> Node:
    reads |= {body.copies.roster} if body.copies else set()
    return body.present.graph.node("stateful", (), (function, (body, *fixed)), body.copies, None, reads)


def _column(body: Owner, values: Sequence[float]) -> Numbers:
    return np.array(values, float) if body.copies else values[0]


def _related(
    outlines: Sequence[OutlineRecord],
    copies: Population | None,
    state: State,
    only: NamedOutlines | None = None,
) -> list[list[tuple[OutlineRecord, CollisionShape]]]:
    """For each of the copies, the shapes that lie in the same copy of all that encloses both."""
    found: list[list[tuple[OutlineRecord, CollisionShape]]] = [
        [] for _ in range(copies.size(state) if copies else 1)
    ]
    wanted = [row for (row,) in rows_of([only.row], copies, state)] if only else [-1.0] * len(found)
    for outline in outlines:
        own, every = outline.of.copies, shapes_of(outline, state)
        shared = next((outer for outer in own.lineage() if is_within(copies, outer)), None) if own else None
        for row, related in enumerate(found):
            rows: Any = range(len(every))
            if own and only and only.copies and wanted[row] >= 0:
                rows = (own.rows_in(only.copies, state) == wanted[row]).nonzero()[0]
            elif own and copies and shared:
                rows = (own.rows_in(shared, state) == copies.rows_in(shared, state)[row]).nonzero()[0]
            related += [(outline, every[place]) for place in rows]
    return found


def mass_distribution(body: Owner, outlines: Sequence[OutlineRecord]) -> list[Node]:
    """Of a uniform plate: the x and y of its centre of mass, and its inertia about that for a mass of 1."""
    reads, graph = slots_read(outlines), body.present.graph
    if not reads:
        return [graph.number(_mass_distribution([], body, outlines, part)) for part in range(3)]
    return [_computed(_mass_distribution, body, reads, tuple(outlines), part) for part in range(3)]


def _mass_distribution(state: State, body: Owner, outlines: Sequence[OutlineRecord], part: int) -> Numbers:
    values = []
    for related in _related(outlines, body.copies, state):
        _solids(related)
        moments = [shapes.moments(shape) for _, shape in related]
        area, x, y, polar = map(math.fsum, zip(*moments, strict=True)) if moments else (1.0, 0.0, 0.0, 1.0)
        x, y = x / area, y / area
        values.append((x, y, polar / area - x * x - y * y)[part])
    return _column(body, values)


def _solids(related: Sequence[tuple[OutlineRecord, CollisionShape]]) -> list[Convex]:
    pieces: list[Convex] = []
    for outline, shape in related:
        with blaming(outline):
            pieces += shapes.solids(shape)
    return pieces


class Resting(NamedTuple):
    outlines: tuple[OutlineRecord, ...]  # of the body, in its frame
    pose: tuple[Node, ...]  # x, y and the rotation, as written
    is_turned: bool
    support: NamedOutlines
    filled: tuple[OutlineRecord, ...]  # those of the support's outlines that count as solid
    up: float
    panel: Population | None


def resting_pose(body: Owner, resting: Resting, y: Slot, rotation: Slot) -> list[Node]:
    """The starting values of these two variables, in the coordinates of the scene or panel."""
    reads = slots_read((*resting.outlines, *resting.support.outlines))
    reads.update(*(node.reads for node in (*resting.pose, resting.support.row)))
    return [_computed(_resting_pose, body, reads, resting, slot, n) for n, slot in enumerate((y, rotation))]


def _unborn(state: State, slot: Slot) -> list[bool]:
    """Which copies have no value for the variable yet. The others need none."""
    return np.isnan(np.atleast_1d(state[slot.index])).tolist()


def _resting_pose(state: State, body: Owner, resting: Resting, slot: Slot, part: int) -> Numbers:
    copies, support, values = body.copies, resting.support, []
    panels = copies.rows_in(resting.panel, state).tolist() if copies and resting.panel else None
    stacked: dict[int, list[Convex]] = {}  # copies come to lie on earlier ones
    pieces: dict[int, list[Convex | Spline]] = {}
    every = zip(
        _unborn(state, slot),
        rows_of(resting.pose, copies, state),
        _related(resting.outlines, copies, state),
        _related(support.outlines, copies, state, support),
        strict=True,
    )
    for row, (is_new, (x, y, rotation), own, related) in enumerate(every):
        if not is_new:
            values.append(0.0)
            continue
        for outline, shape in related:
            if id(shape) not in pieces:
                pieces[id(shape)] = list(_support_pieces(outline, shape, outline in resting.filled))
        solids, earlier = _solids(own), stacked.setdefault(panels[row] if panels else 0, [])
        below = [piece for _, shape in related for piece in pieces[id(shape)]]
        pose = rested(solids, (x, y), rotation, resting.is_turned, below + earlier, resting.up)
        if pose is None:
            message = f'"{support.name}" is nowhere below or above "{body.name}", which is at x = {x:.6g}'
            raise InputError(message, support.span, 'move it sideways with "at"')
        sin, cos = portable_math.sincos(pose[1])
        earlier += [piece.placed(x, pose[0], cos, sin) for piece in solids]
        values.append(pose[part])
    return _column(body, values)


def _support_pieces(
    outline: OutlineRecord, shape: CollisionShape, is_solid: bool
) -> Iterator[Convex | Spline]:
    with blaming(outline):
        if is_solid:
            yield from shapes.solids(shape)
        else:
            for contour in shapes.contours(shape):
                yield from shapes.wall_pieces(contour)


def place_on_track(body: Owner, at: Sequence[Node], track: NamedOutlines) -> list[Node]:
    """The x and y of the track's nearest point, and its direction there."""
    reads = slots_read(track.outlines).union(*(node.reads for node in (*at, track.row)))
    whole = _computed(_place_on_track, body, reads, tuple(at), track)
    return [whole.graph.node("item", (whole,), part, body.copies) for part in range(4)]


def _place_on_track(state: State, body: Owner, at: Sequence[Node], track: NamedOutlines) -> Any:
    values = []
    known: dict[int, list[tracks.SmoothTrack]] = {}
    every = _related(track.outlines, body.copies, state, track)
    for (x, y), ((outline, shape),) in zip(rows_of(at, body.copies, state), every, strict=True):
        if id(shape) not in known:
            with blaming(outline):
                known[id(shape)] = tracks.tracks_of(shape)
        if not known[id(shape)]:
            raise InputError(f'"{track.name}" has no length', track.span)
        way, place, u = tracks.nearest(known[id(shape)], x, y)
        values.append(way.splines[place].heading(u))
    return np.array(values, float).reshape(-1, 4).T if body.copies else values[0]


def rowwise(function: Callable[..., Sequence[float]], part: int, *nodes: Node) -> Node:
    """One of the results of a function of floats, for each copy."""
    return nodes[0].graph.call(_rowwise, *nodes, fixed=(function, part))


def _rowwise(function: Callable[..., Sequence[float]], part: int, *values: Numbers) -> Numbers:
    if all(isinstance(value, float) for value in values):
        return function(*values)[part]
    return np.vectorize(lambda *row: function(*row)[part], otypes=[float])(*values)
