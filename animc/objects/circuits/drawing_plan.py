"""What follows for drawing from a circuit's shape: junction dots, room for labels, and the tracks of dots."""

from __future__ import annotations

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from animc.geometry.measure import distances
from animc.simulate.circuits.wiring import Wiring
from animc.simulate.contacts.clusters import clusters

_MOST_DOTS = 2000  # on one track
_plans: WeakKeyDictionary[Wiring, DrawingPlan] = WeakKeyDictionary()


class Room(NamedTuple):
    """Beside the middle of a branch, as multiples of its length."""

    is_outside: bool  # whether nothing of its own circuit lies that way
    free: float


class DrawingPlan:
    def __init__(self, wiring: Wiring) -> None:
        self._branches, meeting = wiring.branches, wiring.meeting()
        places = np.array(wiring.places).reshape(-1, 2)
        starts, ends = np.array([(one.start, one.end) for one in wiring.branches], np.intp).reshape(-1, 2).T
        self._starts, self._ends = places[starts], places[ends]
        self._lengths = distances(self._starts, self._ends).tolist()
        self._boards = np.array([wiring.boards[one.start] for one in wiring.branches])
        self._circuits = clusters(len(places), starts, ends)[starts]
        self._rooms: dict[int, tuple[Room, Room]] = {}
        self.meeting = meeting
        # Nodes with a dot: junctions, and the contacts of two-way switches.
        self.marked = {node for node, there in enumerate(meeting) if len(there) > 2}
        for number, branch in enumerate(wiring.branches):
            if branch.is_opposite:
                self.marked |= {branch.end, wiring.branches[number - 1].end}
        self._tracks: dict[int, tuple[float, float, float]] = {}
        for number in range(len(wiring.branches)):
            if number not in self._tracks:
                self._lay_track(number)

    def track(self, number: int, spacing: float) -> tuple[float, float]:
        """Where a branch's ends lie, counted in dots that are about `spacing` apart on its board.

        A track runs from one junction to the next. It holds a whole number, and none rests on a junction.
        """
        start, end, length = self._tracks[number]
        dots = min(max(round(length / spacing), 1), _MOST_DOTS)
        return 0.5 + dots * start / length, 0.5 + dots * end / length

    def main(self, own: list[int]) -> int:
        """Of a part's branches, the one that has its symbol and its label: of a wire's, the longest."""
        if self._branches[own[0]].kind != "wire":
            return own[0]
        longest = max(self._lengths[number] for number in own)
        return next(number for number in own if self._lengths[number] > longest * (1 - 1e-9))

    def _onwards(self, number: int, forwards: bool) -> tuple[int, bool] | None:
        """The branch that takes all of this one's current, and whether it runs the same way."""
        branch = self._branches[number]
        node = branch.end if forwards else branch.start
        others = [n for n in self.meeting[node] if n != number and self._branches[n].kind != "voltmeter"]
        if len(others) != 1 or branch.kind == "voltmeter":
            return None
        return others[0], self._branches[others[0]].start == node

    def _lay_track(self, number: int) -> None:
        first = number, False
        while (earlier := self._onwards(*first)) and earlier[0] != number:
            first = earlier
        chain = [(first[0], not first[1])]
        while (later := self._onwards(*chain[-1])) and later[0] != first[0]:
            chain.append(later)
        length = math.fsum(self._lengths[one] for one, _ in chain)
        done = 0.0
        for one, forwards in chain:
            start, done = done, done + self._lengths[one]
            self._tracks[one] = (start, done, length) if forwards else (-done, -start, length)

    def rooms(self, number: int) -> tuple[Room, Room]:
        """On the side that +y is of +x, and on the other."""
        if number not in self._rooms:
            start, way = self._starts[number], self._ends[number] - self._starts[number]
            squared = way[0] * way[0] + way[1] * way[1]
            (x, y), (to_x, to_y) = (
                ((dx * way[0] + dy * way[1]) / squared, (dy * way[0] - dx * way[1]) / squared)
                for dx, dy in ((self._starts - start).T, (self._ends - start).T)
            )
            crosses = ((x < 0.5) != (to_x < 0.5)) & (self._boards == self._boards[number])
            height = y + (to_y - y) * (0.5 - x) / np.where(crosses, to_x - x, 1.0)
            own = self._circuits == self._circuits[number]
            left, right = (
                Room(not (hit & own).any(), float(abs(height[hit]).min(initial=math.inf)))
                for hit in (crosses & (height > 1e-9), crosses & (height < -1e-9))
            )
            self._rooms[number] = left, right
        return self._rooms[number]


def plan_of(wiring: Wiring) -> DrawingPlan:
    return _plans.get(wiring) or _plans.setdefault(wiring, DrawingPlan(wiring))
