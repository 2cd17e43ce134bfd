"""Finds from the drawing what is joined to what."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from animc import limits
from animc.bind.circuits.records import CircuitPart
from animc.diagnostics import Diagnostic, InputError, Span
from animc.expr.program import Program
from animc.expr.state import State
from animc.geometry.measure import distances, dots

_ROUNDING = 1e-9  # of a drawing's size: points nearer than this are one
_CLOSE = 0.04  # and a loose end nearer than this to something is probably meant to touch it


class Branch(NamedTuple):
    """One copy of a part, or a straight piece of a wire from one node to the next."""

    kind: str
    name: str  # for messages
    span: Span
    part: int  # its place among the circuit's parts
    row: int  # which copy
    start: int
    end: int
    along: tuple[int, float, float] = (0, 0.0, 1.0)  # which segment of its part, and between which shares
    is_opposite: bool = False  # the way of a two-way switch that conducts while it is not closed


@dataclass(eq=False)
class Wiring:
    branches: list[Branch] = field(default_factory=list)
    places: list[tuple[float, float]] = field(default_factory=list)  # of the nodes, each on its board
    boards: list[int] = field(default_factory=list)  # of the nodes
    sizes: list[float] = field(default_factory=list)  # of each board's drawing
    of_copy: dict[tuple[str, int], list[int]] = field(default_factory=dict)  # branches, by identity and row
    warnings: list[Diagnostic] = field(default_factory=list)

    def meeting(self) -> list[list[int]]:
        """The branches at each node."""
        found: list[list[int]] = [[] for _ in self.places]
        for number, branch in enumerate(self.branches):
            found[branch.start].append(number)
            found[branch.end].append(number)
        return found


class _Placed(NamedTuple):
    number: int
    part: CircuitPart
    row: int
    points: np.ndarray

    @property
    def name(self) -> str:
        part = self.part
        name = part.name or f"the {part.kind} on line {part.span.line}" if part.span.line else part.name
        name = name or f"the {part.kind}"
        return (
            name if not part.copies else f"{name}[{self.row}]" if part.name else f"{name} (copy {self.row})"
        )


def listed(names: Iterable[str], most: int = 8) -> str:
    names = list(dict.fromkeys(names))
    names = names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def wire_up(parts: Sequence[CircuitPart], state: State) -> Wiring:
    boards: dict[tuple[str, int], list[_Placed]] = defaultdict(list)
    pieces = 0
    for number, part in enumerate(parts):
        count = part.copies.size(state) if part.copies else 1
        pieces += count * (len(part.points) // 2 - 1)
        limits.require_within(pieces, limits.CIRCUIT_PARTS, "parts and pieces of wire", part.span)
        columns = Program([node.graph.lift(node, part.copies) for node in part.points]).checked(state)
        table = np.stack([np.broadcast_to(column, count) for column in columns], axis=1)
        outer = part.copies.rows_in(part.board_copies, state) if part.copies and part.board_copies else None
        for row in range(count):
            board = part.board, 0 if outer is None else int(outer[row])
            boards[board].append(_Placed(number, part, row, table[row].reshape(-1, 2)))
    wiring = Wiring()
    for placed in boards.values():
        _add_board(wiring, placed)
    wiring.warnings = [*_loose_ends(wiring), *_ends_on_leads(wiring), *_bridged_parts(wiring)]
    return wiring


def nearest(points: np.ndarray, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For points and segments: the share along the segment that is nearest, and the distance from there."""
    way, offset = (end - start).reshape(-1, 2), (points - start).reshape(-1, 2)
    share = (dots(offset, way) / dots(way, way)).clip(0, 1)
    return share, distances(share[:, None] * way, offset)


def _add_board(wiring: Wiring, placed: list[_Placed]) -> None:
    points = np.concatenate([one.points for one in placed])
    size = float(np.ptp(points, axis=0).max())
    slack, first = max(_ROUNDING * size, 1e-14 * float(abs(points).max())), len(wiring.places)
    twin = (abs(points[:, None] - points).max(axis=2) <= slack).argmax(axis=1)
    kept, node_of = np.unique(twin, return_inverse=True)
    places, nodes = points[kept], iter(node_of.tolist())
    wiring.places += map(tuple, places.tolist())
    wiring.boards += [len(wiring.sizes)] * len(places)
    wiring.sizes.append(size)
    for one in placed:
        own = wiring.of_copy[one.part.identity, one.row] = []
        is_two_way = one.part.kind == "switch" and len(one.points) == 3
        for segment, (start, end) in enumerate(pairwise([next(nodes) for _ in one.points])):
            if start == end and one.part.kind == "wire":
                continue
            if start == end:
                own.clear()
                break
            stops = [(0.0, start), (1.0, end)]
            if is_two_way and not segment:  # both ways start at the hinge
                stops.reverse()
            if one.part.kind == "wire":
                shares, gaps = nearest(places, places[start], places[end])
                on_it = set((gaps <= slack).nonzero()[0].tolist()) - {start, end}
                stops[1:1] = sorted((float(shares[node]), node) for node in on_it)
            for (low, a), (high, b) in pairwise(stops):
                own.append(len(wiring.branches))
                about = one.part.kind, one.name, one.part.span, one.number, one.row
                wiring.branches.append(
                    Branch(*about, first + a, first + b, (segment, low, high), is_two_way and segment == 1)
                )
        if not own:
            raise InputError(f"{one.name} has no length", one.part.span, "its two ends must differ")


def _point(place: Iterable[float]) -> str:
    return "[{:z.10g}, {:z.10g}]".format(*place)


def _loose_ends(wiring: Wiring) -> Iterator[Diagnostic]:
    places, branches, told = np.array(wiring.places).reshape(-1, 2), wiring.branches, set[int]()
    for node, meeting in enumerate(wiring.meeting()):
        if len(meeting) != 1 or node in told:
            continue
        own, board = branches[meeting[0]], wiring.boards[node]
        root = own.start + own.end - node
        others = [one for one in branches if one is not own and wiring.boards[one.start] == board]
        if not others:
            continue
        starts, ends = places[[one.start for one in others]], places[[one.end for one in others]]
        shares, gaps = nearest(places[node], starts, ends)
        # What its other end is joined to is no nearer than that end, unless the two run side by side.
        length = float(distances(places[[node]], places[[root]])[0])
        best, close = int(gaps.argmin()), min(_CLOSE * wiring.sizes[board], length / 2)
        if gaps[best] >= close:
            continue
        other = others[best]
        tip = other.start if shares[best] < 0.5 else other.end
        goal = places[tip]
        if other.kind == "wire" and distances(places[[node]], places[[tip]])[0] >= close:
            goal = starts[best] + shares[best] * (ends[best] - starts[best])
        else:
            told.add(tip)
        message = f"the end of {own.name} at {_point(places[node])} is close to {other.name}, but not joined"
        yield Diagnostic(message, own.span, f"to join them, end it at {_point(goal)}", "warning")


def _ends_on_leads(wiring: Wiring) -> Iterator[Diagnostic]:
    """Parts that meet each other on the lead of another look joined to it. A lone end is told of as loose."""
    places, meeting = np.array(wiring.places).reshape(-1, 2), wiring.meeting()
    for one in wiring.branches:
        if one.kind == "wire":
            continue
        board = wiring.boards[one.start]
        gaps = nearest(places, places[one.start], places[one.end])[1]
        for node in (gaps <= _ROUNDING * wiring.sizes[board]).nonzero()[0].tolist():
            if wiring.boards[node] == board and node not in (one.start, one.end) and len(meeting[node]) > 1:
                names = listed(wiring.branches[number].name for number in meeting[node])
                message = f"{one.name} passes {_point(places[node])}, but is not joined there to {names}"
                yield Diagnostic(message, one.span, "end it at that point, and go on with a wire", "warning")
                break


def _bridged_parts(wiring: Wiring) -> Iterator[Diagnostic]:
    wires = {frozenset((one.start, one.end)): one for one in wiring.branches if one.kind == "wire"}
    for one in wiring.branches:
        if one.kind != "wire" and (wire := wires.get(frozenset((one.start, one.end)))):
            message = f"{wire.name} runs beneath {one.name}, and so bypasses it"
            yield Diagnostic(message, one.span, "end the wire where the part begins", "warning")
