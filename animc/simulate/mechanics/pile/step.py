"""One step of a pile, by RATTLE: impulses that keep the places apart, and then impulses for the velocities.

Contacts are speculative: each may close its gap within the step but no more, so nothing tunnels.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from animc import portable_math
from animc.simulate.contacts.clusters import clusters
from animc.simulate.mechanics import validation
from animc.simulate.mechanics.constraints import Configuration, Constraint, Rows
from animc.simulate.mechanics.dynamics import Dynamics
from animc.simulate.mechanics.energy import without_gain
from animc.simulate.mechanics.exact.proximity import Laps
from animc.simulate.mechanics.pile.arrays import PieceArrays
from animc.simulate.mechanics.pile.forces import PileForces, point_forces
from animc.simulate.mechanics.pile.impulses import Cone, impulses
from animc.simulate.mechanics.pile.narrow_phase import contact_points
from animc.simulate.mechanics.pile.rows import Frames, RowArrays, RowLayout
from animc.simulate.mechanics.solution import Load

# As shares of a contact's scale:
_SLOP = 0.002  # an overlap that is left alone
_MARGIN = 0.1  # how much further apart than they can move two pieces still get a contact
_BEARABLE = 2e-4  # an error of the solver in one step
_BROKEN = 2.0  # the error of a joint that cannot hold
_RECOVERY = 0.2  # the share of an overlap that a step of dt takes out
_TOLERANCE = 1e-4  # of the speed that the applied forces give in a step
_SEARCHES = 4  # for contacts, as what is struck may reach further than it seemed to


class WarmStart(NamedTuple):
    """The forces of the last step, from which the next begins its search."""

    keys: np.ndarray  # in order
    forces: np.ndarray  # a row for each of the two solves

    def guess(self, keys: np.ndarray) -> np.ndarray:
        if not len(self.keys):
            return np.zeros((2, len(keys)))
        places = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        return self.forces[:, places] * (self.keys[places] == keys)


class PileState(NamedTuple):
    """What one step hands to the next."""

    y: np.ndarray
    joints: Sequence[Constraint]
    laps: Laps
    warm: WarmStart = WarmStart(np.empty(0, np.uint64), np.empty((2, 0)))


class _Placing(NamedTuple):
    """The first half of a step."""

    layout: RowLayout
    rows: RowArrays
    cone: Cone
    guess: np.ndarray  # of the whole impulses
    pushes: np.ndarray
    velocity: np.ndarray  # the mean over the step


def _frames(y: np.ndarray, size: int) -> Frames:
    return Frames(y[:size], y[size : 2 * size], *portable_math.sincos(y[2:size:3].copy()))


def _pose(frames: Frames, motors: Sequence[float]) -> Configuration:
    return Configuration(frames.q.tolist(), frames.v.tolist(), motors)


class PileStep:
    """`times` are its start and its end, as formulas are to see them."""

    def __init__(self, dynamics: Dynamics, times: tuple[float, float], h: float, before: PileState) -> None:
        apparatus = dynamics.apparatus
        self._dynamics, self._times, self._h, self._before = dynamics, times, h, before
        self._pieces, self._size, self._start = (
            PieceArrays.of(apparatus),
            dynamics.size,
            _frames(before.y, dynamics.size),
        )
        applied, self._motors = dynamics.applied(dynamics.state(times[0], before.y))
        self._inverse, self._applied = self._pieces.inverse, np.array(applied)
        self.pull, speed = (
            float(abs(part.reshape(-1, 3)[:, :2]).max()) for part in (self._applied, self._start.v)
        )
        self._tolerance = _TOLERANCE * self.pull * h + 1e-7 * speed
        self._still = 1e-2 * sqrt(self.pull * apparatus.length) + 1e-4 * speed  # below it, nothing slips
        self._joints: list[Constraint] = []
        self._joint_rows: list[Rows] = []
        if before.joints:
            pose = _pose(self._start, self._motors)
            joints = [joint.relocated(pose) for joint in before.joints]
            stops = (joint.stops(pose, 2 * speed * h + 0.01 * joint.scale) for joint in joints)
            self._joints = joints + [stop for some in stops for stop in some]
            self._joint_rows = [joint.rows(pose) for joint in self._joints]
        self.hits: list[int] = []
        self.fastest = 0.0  # at the end, before anything is slowed for the sake of the energy

    def take(self, other_slopes: np.ndarray) -> tuple[PileState, PileForces]:
        """The island's other variables are only carried on by these slopes."""
        dynamics, h, size, start = self._dynamics, self._h, self._size, self._start
        placing = self._placing(start.v + h / 2 * self._applied)
        layout, mean, others = placing.layout, placing.velocity, self._before.y[2 * size :]
        y = np.concatenate((start.q + h * mean, mean + h / 2 * self._applied, others + h * other_slopes))
        applied, motors = self._applied, self._motors
        if not dynamics.formulas.is_uniform:
            state = dynamics.state(self._times[1], y)
            later, motors = dynamics.applied(state)
            y, applied = dynamics.synchronised(y, state), (applied + later) / 2
        end = _frames(y, size)
        joints, joint_rows = self._joints_at(end, motors)
        points = layout.moved(start, end)
        rows = layout.rows(points, end, joint_rows)
        # Lasting forces act half along the first rows and half along the last; impacts only along the last.
        lasts = layout.with_tangents(
            (placing.rows.gap[: layout.normals] < _SLOP * layout.scale) | ~layout.is_unilateral
        )
        turning = placing.rows.forces(placing.pushes * lasts, size) - rows.forces(
            placing.pushes * lasts, size
        )
        free = np.where(self._inverse > 0, start.v + h * applied + self._inverse * turning, end.v)
        total, v = self._velocities(placing, rows, free, applied)
        y[size : 2 * size], order = v, np.argsort(layout.keys, kind="stable")
        warm = WarmStart(layout.keys[order], (np.array([placing.pushes, total]) * (lasts / h))[:, order])
        pushes, friction = total[: layout.normals] / h, np.zeros(layout.normals)
        friction[layout.rough] = total[layout.normals :] / h
        loads, place = [], layout.count
        for joint, own in zip(joints, joint_rows, strict=True):
            loads.append(
                Load(joint, own, pushes[place : place + len(own[0])].tolist(), float(friction[place]))
            )
            place += len(own[0])
        found = point_forces(self._pieces, points, pushes, friction, end.q, v)
        forces = PileForces(
            dynamics.apparatus.ids,
            loads,
            v.tolist() if loads else (),
            self._still,
            self._pieces.owner_ids,
            found,
        )
        laps = self._pieces.laps_after(self._before.laps, found.pieces)
        return PileState(y, [joint for joint in joints if not joint.is_contact], laps, warm), forces

    def _joints_at(self, end: Frames, motors: Sequence[float]) -> tuple[list[Constraint], list[Rows]]:
        if not self._joints:
            return [], []
        pose = _pose(end, motors)
        joints = [joint.relocated(pose) for joint in self._joints]
        rows = [joint.rows(pose) for joint in joints]
        for joint, *both in zip(joints, rows, self._joint_rows, strict=True):
            errors = (
                max(-row.gap if joint.is_unilateral else abs(row.gap) for row in own[0]) for own in both
            )
            if min(errors) > _BROKEN * joint.scale and not joint.is_contact:
                raise validation.broken_joint(self._dynamics.apparatus, joint, self._times[1])
        return joints, rows

    def _solve(
        self, layout: RowLayout, rows: RowArrays, offset: np.ndarray, cone: Cone, guess: np.ndarray
    ) -> np.ndarray:
        bearable = layout.with_tangents(_BEARABLE * layout.scale / self._dynamics.dt)
        return impulses(rows, self._inverse, offset, cone, guess, self._tolerance, bearable)

    def _placing(self, free: np.ndarray) -> _Placing:
        pieces, start, h = self._pieces, self._start, self._h
        placed = pieces.placed(start.q, start.sin, start.cos)
        spare = np.where(pieces.is_solid, _MARGIN * pieces.thickness, 0.0)
        margin = 1.2 * h * pieces.speeds(free) + spare
        for _ in range(_SEARCHES):
            points = contact_points(pieces, placed, *pieces.pairs(placed, margin, self._before.laps), margin)
            layout = RowLayout(pieces, points, self._joints, self._joint_rows)
            rows = layout.rows(points, start, self._joint_rows)
            slides = abs(rows.times(start.v)[layout.normals :]) > self._still
            cone = Cone(
                np.where(layout.is_unilateral, 0.0, -inf),
                layout.rough,
                np.where(slides, layout.kinetic, layout.static),
            )
            guess, gap, scale = (
                h * self._before.warm.guess(layout.keys),
                rows.gap.copy(),
                layout.scale[: layout.count],
            )
            overlap = np.maximum(np.minimum(points.gap + _SLOP * scale, 0.0), -scale)
            gap[: layout.count] = np.where(
                points.gap < 0, overlap * (_RECOVERY * h / self._dynamics.dt), points.gap
            )
            pushes = self._solve(
                layout, rows, rows.times(free) + rows.rate + gap / h + rows.bias * (h / 2), cone, guess[0]
            )
            mean = free + self._inverse * rows.forces(pushes, self._size)
            if ((travel := h * pieces.speeds(mean)) <= margin).all():
                break
            margin = np.maximum(margin, 1.5 * travel + spare)
        return _Placing(layout, rows, cone, guess[1], pushes, mean)

    def _velocities(
        self, placing: _Placing, rows: RowArrays, free: np.ndarray, applied: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The whole impulses of the step, after which no closed contact approaches; and the velocities."""
        layout, first, cone, guess, pushes, _ = placing
        count, h, start = layout.normals, self._h, self._start
        is_closed = (
            (pushes[:count] > 0) | (rows.gap[:count] < _SLOP / 10 * layout.scale) | ~layout.is_unilateral
        )
        offset = rows.times(free) + rows.rate
        offset[:count][~is_closed] = 1e100
        total = self._solve(layout, rows, offset, cone, guess * layout.with_tangents(is_closed))
        stopped = after = free + self._inverse * rows.forces(total, self._size)
        approach = -first.times(start.v)[:count]
        is_struck = (approach > 2 * self.pull * h + self._still) & (offset[:count] < 0) & layout.is_unilateral
        struck = is_struck[: layout.count].nonzero()[0]
        self.hits = (3 * np.concatenate((layout.a[struck], layout.b[struck]))).tolist()
        bounce = np.where(is_struck, layout.restitution, 0.0)
        if bounce.any():  # by Poisson's law, for the speed at which they met within the step
            square = approach * approach - 2 * first.times(applied)[:count] * np.maximum(
                first.gap[:count], 0.0
            )
            bounce *= np.where(
                is_struck, np.minimum(np.sqrt(np.maximum(square, 0.0)) / -offset[:count], 1.5), 0.0
            )
            cone = cone._replace(least=np.where(bounce > 0, total[:count] * (1 + bounce), cone.least))
            total = self._solve(layout, rows, offset, cone, total * layout.with_tangents(1 + bounce))
            after = free + self._inverse * rows.forces(total, self._size)
        self.fastest = float((abs(after) * self._dynamics.apparatus.levers).max())
        if self._dynamics.apparatus.driven or self._motors or (layout.restitution[is_struck] > 1).any():
            return total, after
        return total, self._without_gain(placing, applied, total, stopped, after)

    def _without_gain(
        self,
        placing: _Placing,
        applied: np.ndarray,
        total: np.ndarray,
        stopped: np.ndarray,
        after: np.ndarray,
    ) -> np.ndarray:
        places, masses, frames = placing.rows.places, self._pieces.masses, self._size // 3
        is_movable = masses[0::3] + masses[2::3] > 0
        a, b = places[::3, (total != 0) | (placing.pushes != 0)] // 3
        joined = is_movable[a] & is_movable[b]
        masses = masses * np.repeat(np.bincount(np.concatenate((a, b)), minlength=frames) > 0, 3)
        work = masses * applied * placing.velocity * self._h
        layout, is_lifted = placing.layout, np.zeros(self._size)
        is_sunk = layout.points.gap < -_SLOP * layout.scale[: layout.count]
        is_lifted[3 * layout.a[is_sunk]] = is_lifted[3 * layout.b[is_sunk]] = 1.0
        groups = np.repeat(clusters(frames, a[joined], b[joined]), 3)
        return without_gain(masses, groups, self._start.v, work, stopped, after, is_lifted)
