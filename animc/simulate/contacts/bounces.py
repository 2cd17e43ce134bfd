"""Bounces between colliding bodies and off walls, resolved exactly: one impulse at a time, in time order.

Contacts that have no such order are left to `pile`: bodies that lean on each other, on a corner or on two
walls, and bodies that are jammed.
"""

from heapq import heappop, heappush
from itertools import count
from math import sqrt

import numpy as np

from animc.limits import FIRINGS_PER_STEP
from animc.simulate.contacts.bodies import OVERLAP, Bodies, TooManyContacts, Trajectories, Walls
from animc.simulate.contacts.broad_phase import boxes_around, boxes_overlapping
from animc.simulate.contacts.narrow_phase import LIMIT_NORMALS, Contacts
from animc.simulate.contacts.time_of_impact import Impact, Limit, MovingBody, Obstacle, Wall, next_impact

_LOWEST_HOP = 1e-4  # of a body's size: an inelastic body that would hop less comes to rest
_RATTLE = 0.05  # of a body's size: a long run of bounces within this distance is a jam


class TrackedBody(MovingBody):
    """A moving body, with its cached neighbours and its count of bounces in this step."""

    def __init__(self, row: int, bodies: Bodies, paths: Trajectories, reach: float, in_pile: bool) -> None:
        super().__init__(row, bodies, paths)
        self.reach = reach  # neighbours and statics are known up to this distance from `home`
        self.neighbours: list[int] | None = None
        self.statics: list[Obstacle] | None = None
        self.in_pile = in_pile
        self.is_jammed = False
        self.impacts = self.bounces = self.taps = 0
        # By id, as two bodies that held each other would be a cycle. The solver keeps all obstacles alive.
        self.last_impact: dict[int, float] = {}
        self.run_start, self.run_length = 0.0, 0

    def load(self, impact: Impact) -> float:
        """The size of the free acceleration along a normal."""
        return abs(self.free_acceleration[0] * impact.nx + self.free_acceleration[1] * impact.ny)

    def record(self, other: Obstacle, impact: Impact, h: float) -> None:
        """Counts a bounce off `other`. One that is slower than two steps of falling is also a tap."""
        # Touching inelastic bodies pass one impulse back and forth; that is a single hit.
        if min(self.restitution, other.restitution) >= 1 or self.last_impact.get(id(other)) != impact.time:
            self.bounces += 1
            self.taps += impact.approach < 2 * self.load(impact) * h
        self.last_impact[id(other)] = impact.time

    @property
    def hits(self) -> int:
        """The bounces to report. In a pile, taps are only the jitter of resting, and do not count."""
        return self.bounces - self.taps if self.in_pile else self.bounces


class BounceSolver:
    """An event-driven solver for one step, with a priority queue of predicted impacts.

    Only bodies that come near something are ever `tracked`. Statics are the walls and limits.
    """

    def __init__(
        self,
        bodies: Bodies,
        walls: Walls,
        paths: Trajectories,
        reach: np.ndarray,
        contacts: Contacts | None,
        in_pile: np.ndarray,
    ) -> None:
        """Without `contacts`, every body is a neighbour of every other."""
        self.tracked: dict[int, TrackedBody] = {}
        self._bodies, self._walls, self._paths = bodies, walls, paths
        self._reach, self._in_pile = reach, in_pile
        self._end = paths.duration
        self._queue: list[tuple[float, int, TrackedBody, int, Obstacle, int, Impact]] = []
        self._order = count()
        self._known_walls: dict[int, Wall] = {}
        self._known_limits: dict[tuple[int, float], Limit] = {}
        self._boxes: np.ndarray | None = None
        if contacts is not None:
            self._boxes = boxes_around(paths.start.position, bodies.half_size, reach)
            paired = contacts.second < len(reach)
            first, second = contacts.first[paired], contacts.second[paired]
            owners = np.concatenate([first, second])
            self._listed = np.concatenate([second, first])[np.argsort(owners, kind="stable")]
            self._list_starts = np.cumsum(np.bincount(owners + 1, minlength=len(reach) + 1)).tolist()

    def run(self, pairs: list[tuple[int, int]], near_statics: list[int]) -> None:
        """Resolves all impacts, starting from the candidate pairs and the bodies near a wall or limit."""
        for row in near_statics:
            body = self._track(row)
            for static in self._statics(body):
                self._predict(body, static)
        for first, second in pairs:
            self._predict(self._track(first), self._track(second))
        while self._queue:
            _, _, body, version, other, other_version, impact = heappop(self._queue)
            if body.version == version and other.version == other_version:
                self._resolve(body, other, impact)

    def _resolve(self, body: TrackedBody, other: Obstacle, impact: Impact) -> None:
        """Handles one impact: the body bounces, starts to slide, or is handed to the pile solver."""
        involved = [body, other] if isinstance(other, TrackedBody) else [body]
        free = [each for each in involved if not each.in_pile]
        restitution = min(body.restitution, other.restitution)
        for each in free:
            each.advance(impact.time)
            self._watch_for_jam(each, restitution)
        if len(free) < len(involved) or any(each.is_jammed for each in free):
            settled = False
        elif not self._is_resting(body, other, impact, restitution):
            settled = True
            self._bounce(body, other, impact, restitution)
        elif settled := not isinstance(other, TrackedBody) and self._can_slide(body, impact):
            body.slide(impact.nx, impact.ny)
        for each in free:
            if settled:
                self._predict_all(each, skip=body)
            else:
                each.in_pile = True

    def _is_resting(self, body: TrackedBody, other: Obstacle, impact: Impact, restitution: float) -> bool:
        """Whether the approach is too slow to count as a bounce."""
        if isinstance(other, TrackedBody):
            # In an elastic stack, the least unevenness would otherwise rattle for ever.
            speed = max(abs(body.ux) + abs(body.uy), abs(other.ux) + abs(other.uy))
            if speed < min(body.load(impact), other.load(impact)) * self._end:
                return True
        if not impact.pressure:
            return False
        # An inexact integrator starts even a body at rest on a path that heads into its support.
        drift = (body.drift_x - other.drift_x) * impact.nx + (body.drift_y - other.drift_y) * impact.ny
        approach = min(impact.approach, impact.approach + drift)
        is_elastic = restitution >= 1
        lowest_hop = body.size * (OVERLAP if is_elastic else _LOWEST_HOP)
        # The pile solver may leave a body off a curve or a stack, by less than one step's fall.
        is_stacked = isinstance(other, TrackedBody) and (body.is_sliding or other.is_sliding or other.in_pile)
        steps = 1.0 if is_stacked or (impact.is_curved and not is_elastic) else 0.01
        return approach <= max(sqrt(2 * impact.pressure * lowest_hop), steps * impact.pressure * self._end)

    def _can_slide(self, body: TrackedBody, impact: Impact) -> bool:
        """Whether flat walls, end to end, carry a body that is not yet sliding to the end of the step."""
        if impact.is_curved or body.is_sliding:
            return False
        nx, ny, left = impact.nx, impact.ny, self._end - body.time
        coasting, falling = (
            (body.uy * nx - body.ux * ny) * left,
            0.5 * (body.ay * nx - body.ax * ny) * left * left,
        )
        covered, goal = min(coasting, 0.0) + min(falling, 0.0), max(coasting, 0.0) + max(falling, 0.0)
        for low, high in sorted(
            filter(None, (each.sliding_range(body, nx, ny) for each in self._statics(body)))
        ):
            if low <= covered <= high:
                covered = high
        return covered > goal

    def _bounce(self, body: TrackedBody, other: Obstacle, impact: Impact, restitution: float) -> None:
        impulse = (1 + restitution) * max(impact.approach, 0.0) / (body.inverse_mass + other.inverse_mass)
        body.kick(impulse * impact.nx, impulse * impact.ny)
        body.record(other, impact, self._end)
        if isinstance(other, TrackedBody):
            other.kick(-impulse * impact.nx, -impulse * impact.ny)
            other.record(body, impact, self._end)

    def _watch_for_jam(self, body: TrackedBody, restitution: float) -> None:
        """Marks a body as jammed if it bounces many times while hardly moving."""
        body.impacts += 1
        if body.impacts > FIRINGS_PER_STEP:
            raise TooManyContacts(body.row)
        body.run_length += 1
        # Between just two things, thousands of bounces are cheap to follow, and may be the lesson.
        is_crowded, is_elastic = len(body.last_impact) > 2, restitution >= 1
        patience = (64 if is_elastic else 12) * (1 if is_crowded else 16)
        if body.run_length >= patience:
            elapsed = body.time - body.run_start
            if is_elastic and not is_crowded:
                body.is_jammed = elapsed == 0
            else:
                body.is_jammed = (abs(body.ux) + abs(body.uy)) * elapsed <= _RATTLE * body.size
            body.run_start, body.run_length = body.time, 0

    def _predict_all(self, body: TrackedBody, skip: TrackedBody) -> None:
        """Predicts the impacts on a body's new path, except with `skip`, which has predicted its own."""
        left = self._end - body.time
        away_x, away_y = body.x - body.home[0], body.y - body.home[1]
        speed = sqrt(body.ux * body.ux + body.uy * body.uy)
        needed = sqrt(away_x * away_x + away_y * away_y)
        needed += (speed + 0.5 * (abs(body.ax) + abs(body.ay)) * left) * left
        if needed > body.reach:
            self._widen(body, 1.5 * needed)
        for static in self._statics(body):
            self._predict(body, static)
        for row in self._neighbours(body):
            if row != skip.row:
                self._predict(body, self.tracked.get(row) or self._track(row))

    def _predict(self, body: TrackedBody, other: Obstacle) -> None:
        if impact := next_impact(body, other, body.time, self._end):
            entry = impact.time, next(self._order), body, body.version, other, other.version, impact
            heappush(self._queue, entry)

    def _track(self, row: int) -> TrackedBody:
        if row not in self.tracked:
            reach, in_pile = self._reach.item(row), self._in_pile.item(row)
            self.tracked[row] = TrackedBody(row, self._bodies, self._paths, reach, in_pile)
        return self.tracked[row]

    def _widen(self, body: TrackedBody, reach: float) -> None:
        """Enlarges a body's search box, and adds the neighbours that it now overlaps."""
        body.reach, body.statics = reach, None
        if self._boxes is None:
            return
        self._boxes[:, body.row] = box = _search_box(body)
        neighbours = self._neighbours(body)
        known = {body.row, *neighbours}
        for row in boxes_overlapping(self._boxes, *box):
            if row not in known:
                neighbours.append(row)
                self._neighbours(self._track(row)).append(body.row)

    def _neighbours(self, body: TrackedBody) -> list[int]:
        if body.neighbours is None:
            if self._boxes is None:
                body.neighbours = [row for row in range(len(self._reach)) if row != body.row]
            else:
                begin, end = self._list_starts[body.row : body.row + 2]
                body.neighbours = self._listed[begin:end].tolist()
        return body.neighbours

    def _statics(self, body: TrackedBody) -> list[Obstacle]:
        """The limits and walls within a body's reach."""
        if body.statics is None:
            box = _search_box(body)
            body.statics = []
            for side, level in enumerate(self._bodies.limits[body.row].tolist()):
                if box[side] >= level if side % 2 else box[side] <= level:
                    body.statics.append(
                        self._known_limits.setdefault((side, level), Limit(*LIMIT_NORMALS[side], level))
                    )
            if len(self._walls.start):
                body.statics += [self._wall(row) for row in boxes_overlapping(self._walls.boxes, *box)]
        return body.statics

    def _wall(self, row: int) -> Wall:
        if row not in self._known_walls:
            walls = self._walls
            start, end = walls.start[row].tolist(), walls.end[row].tolist()
            self._known_walls[row] = Wall(start, end, walls.restitution.item(row))
        return self._known_walls[row]


def _search_box(body: TrackedBody) -> tuple[float, float, float, float]:
    (x, y), across, up = body.home, body.half_x + body.reach, body.half_y + body.reach
    return x - across, x + across, y - up, y + up
