"""One step of a pile, by RATTLE: impulses that keep the places apart, and then impulses for the velocities.

Contacts are speculative: each may close its gap within the step but no more, so nothing tunnels.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from animc import portable_math
from animc.simulate.mechanics import validation
from animc.simulate.mechanics.constraints import Constraint, Pose, Rows
from animc.simulate.mechanics.dynamics import Dynamics
from animc.simulate.mechanics.exact.proximity import Laps
from animc.simulate.mechanics.pile.arrays import PieceArrays
from animc.simulate.mechanics.pile.forces import PileForces, PointForces
from animc.simulate.mechanics.pile.impulses import Cone, impulses
from animc.simulate.mechanics.pile.narrow_phase import Points, contact_points
from animc.simulate.mechanics.pile.rows import Frames, RowArrays, RowLayout
from animc.simulate.mechanics.solution import Load

# As shares of a contact's scale:
_SLOP = 0.002  # an overlap that is left alone
_MARGIN = 0.1  # how much further apart than they can move two pieces still get a contact
_BEARABLE = 2e-4  # an error of the solver in one step
_BROKEN = 2.0  # the error of a joint that cannot hold
_RECOVERY = 0.2  # the share of an overlap that a step of dt takes out
_TOLERANCE = 1e-4  # of the speed that the applied forces give in a step


class WarmStart(NamedTuple):
    """The forces of the last step, from which the next begins its search."""

    keys: np.ndarray  # in order
    forces: np.ndarray  # a row for each of the two solves

    def guess(self, keys: np.ndarray) -> np.ndarray:
        if not len(self.keys):
            return np.zeros((2, len(keys)))
        places = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        return self.forces[:, places] * (self.keys[places] == keys)


def _frames(q: np.ndarray, v: np.ndarray) -> Frames:
    return Frames(q, v, *portable_math.sincos(q[2::3].copy()))


class PileStep:
    """`times` are its start and its end, as formulas are to see them."""

    def __init__(
        self,
        dynamics: Dynamics,
        times: tuple[float, float],
        h: float,
        y: np.ndarray,
        joints: Sequence[Constraint],
        laps: Laps,
        warm: WarmStart,
    ) -> None:
        apparatus, size = dynamics.apparatus, dynamics.size
        self._dynamics, self._pieces, self._h, self._size = dynamics, PieceArrays.of(apparatus), h, size
        self._inverse, self.laps, self._times = np.array(apparatus.inverse), laps, times
        self._state = dynamics.state(times[0], y)
        applied, self._motors = dynamics.applied(self._state)
        self._applied, self._start = np.array(applied), _frames(y[:size], y[size : 2 * size])
        self.pull = float(abs(self._applied.reshape(-1, 3)[:, :2]).max())
        speed = float(abs(self._start.v.reshape(-1, 3)[:, :2]).max())
        self._tolerance = _TOLERANCE * self.pull * h + 1e-7 * speed
        self.still = 1e-2 * sqrt(self.pull * apparatus.length) + 1e-4 * speed
        self.joints = self._joints_at(joints, self._start, self._motors, 2 * speed * h)
        self._before, self._warm = y, warm

    def _joints_at(
        self, joints: Sequence[Constraint], at: Frames, motors: Sequence[float], near: float
    ) -> list[Constraint]:
        if not joints:
            self._joint_rows: list[Rows] = []
            return []
        pose = Pose(at.q.tolist(), at.v.tolist(), motors)
        found = [joint.relocated(pose) for joint in joints]
        found += (
            [stop for joint in found for stop in joint.stops(pose, near + 0.01 * joint.scale)]
            if near >= 0
            else []
        )
        self._joint_rows = [joint.rows(pose) for joint in found]
        return found

    def take(self, other_slopes: np.ndarray) -> np.ndarray:
        """The variables at the end. The other ones are only carried on by these slopes."""
        dynamics, h, start = self._dynamics, self._h, self._start
        first_rows = self._joint_rows
        layout, rows, guess, pushes, halfway = self._positions(start.v + h / 2 * self._applied)
        y = np.concatenate(
            (
                start.q + h * halfway,
                halfway + h / 2 * self._applied,
                self._before[2 * self._size :] + h * other_slopes,
            )
        )
        applied, motors = self._applied, self._motors
        if not dynamics.formulas.is_uniform:
            state = dynamics.state(self._times[1], y)
            later, motors = dynamics.applied(state)
            y, applied = dynamics.synchronised(y, state), np.array(later)
        end = _frames(y[: self._size], y[self._size : 2 * self._size])
        self.joints = self._joints_at(self.joints, end, motors, -1.0)
        points = layout.moved(start, end)
        last = layout.rows(points, end, self._joint_rows)
        self._require_joints(first_rows)
        # Lasting forces act half along the first rows and half along the last; impacts only along the last.
        lasts = _with_tangents(layout, abs(rows.gap[: layout.normals]) < _SLOP * layout.scale)
        turning = rows.forces(pushes * lasts, self._size) - last.forces(pushes * lasts, self._size)
        free = np.where(
            self._inverse > 0, start.v + h / 2 * (self._applied + applied) + self._inverse * turning, end.v
        )
        total = self._velocities(layout, rows, last, pushes, free, guess[1])
        y[self._size : 2 * self._size] = v = free + self._inverse * last.forces(total, self._size)
        order = np.argsort(layout.keys, kind="stable")
        self.warm = WarmStart(layout.keys[order], (np.array([pushes, total]) * (lasts / h))[:, order])
        self.forces = self._forces(layout, points, last, total / h, v)
        return y

    def _cone(self, layout: RowLayout, rows: RowArrays) -> Cone:
        slides = abs(rows.times(self._start.v)[layout.normals :]) > self.still
        return Cone(
            np.where(layout.is_unilateral, 0.0, -inf),
            layout.rough,
            np.where(slides, layout.kinetic, layout.static),
        )

    def _solve(self, layout: RowLayout, rows: RowArrays, offset: np.ndarray, guess: np.ndarray) -> np.ndarray:
        bearable = _with_tangents(layout, _BEARABLE * layout.scale / self._dynamics.dt)
        return impulses(
            rows, self._inverse, offset, self._friction, guess * self._h, self._tolerance, bearable
        )

    def _positions(self, free: np.ndarray) -> tuple[RowLayout, RowArrays, np.ndarray, np.ndarray, np.ndarray]:
        """The rows, the guesses, the impulses, and the mean velocities over the step."""
        pieces, start, h = self._pieces, self._start, self._h
        placed, spare = (
            pieces.placed(start.q, start.sin, start.cos),
            np.where(pieces.is_solid, _MARGIN * pieces.thickness, 0.0),
        )
        margin = 1.2 * h * pieces.speeds(free) + spare
        for _ in range(4):
            points = contact_points(pieces, placed, *pieces.pairs(placed, margin, self.laps), margin)
            layout = RowLayout(pieces, points, self.joints, self._joint_rows)
            rows = layout.rows(points, start, self._joint_rows)
            self._friction, guess, gap = (
                self._cone(layout, rows),
                self._warm.guess(layout.keys),
                rows.gap.copy(),
            )
            own, scale = gap[: layout.count], layout.scale[: layout.count]
            recovery = np.maximum(np.minimum(own + _SLOP * scale, 0.0), -scale) * (
                _RECOVERY * h / self._dynamics.dt
            )
            gap[: layout.count] = np.where(own < 0, recovery, own)
            pushes = self._solve(
                layout, rows, rows.times(free) + rows.rate + gap / h + rows.bias * (h / 2), guess[0]
            )
            halfway = free + self._inverse * rows.forces(pushes, self._size)
            travel = h * pieces.speeds(halfway)
            if (travel <= margin).all():
                break
            margin = np.maximum(margin, 1.5 * travel + spare)  # what was struck may reach more
        return layout, rows, guess, pushes, halfway

    def _velocities(
        self,
        layout: RowLayout,
        first: RowArrays,
        rows: RowArrays,
        pushes: np.ndarray,
        free: np.ndarray,
        guess: np.ndarray,
    ) -> np.ndarray:
        """The whole impulses of the step, after which no closed contact approaches."""
        count, h = layout.normals, self._h
        is_closed = (
            (pushes[:count] > 0) | (rows.gap[:count] < _SLOP / 10 * layout.scale) | ~layout.is_unilateral
        )
        approach = -first.times(self._start.v)[:count]
        # The speed at which it meets, after crossing its gap.
        square = approach * approach - 2 * first.times(self._applied)[:count] * np.maximum(
            first.gap[:count], 0.0
        )
        approach = np.where(
            (approach > 2 * self.pull * h + self.still) & is_closed, np.sqrt(np.maximum(square, 0.0)), 0.0
        )
        struck = (approach[: layout.count] > 0).nonzero()[0]
        self.hits = (3 * np.concatenate((layout.a[struck], layout.b[struck]))).tolist()
        offset = rows.times(free) + rows.rate
        offset[:count] = np.where(
            is_closed, offset[:count] - np.where(approach > 0, layout.restitution, 0.0) * approach, 1e100
        )
        return self._solve(layout, rows, offset, guess * _with_tangents(layout, is_closed))

    def _require_joints(self, before: Sequence[Rows]) -> None:
        for joint, rows, earlier in zip(self.joints, self._joint_rows, before, strict=True):
            errors = [-row.gap if joint.is_unilateral else abs(row.gap) for row in (*rows[0], *earlier[0])]
            if min(errors[0], errors[-1]) > _BROKEN * joint.scale:
                raise validation.broken_joint(self._dynamics.apparatus, joint, self._times[1])

    def _forces(
        self, layout: RowLayout, points: Points, rows: RowArrays, forces: np.ndarray, v: np.ndarray
    ) -> PileForces:
        pieces, apparatus = self._pieces, self._dynamics.apparatus
        friction = np.zeros(layout.normals)
        friction[layout.rough] = forces[layout.normals :]
        loads, place = [], layout.count
        for joint, own in zip(self.joints, self._joint_rows, strict=True):
            loads.append(
                Load(joint, own, forces[place : place + len(own[0])].tolist(), float(friction[place]))
            )
            place += len(own[0])
        kept = (forces[: layout.count] > 0).nonzero()[0]
        points, frames = points.only(kept), np.array([layout.a[kept], layout.b[kept]])
        x, y = (
            points.x - pieces.radius[points.holder] * points.nx,
            points.y - pieces.radius[points.holder] * points.ny,
        )
        q, (a, b) = self._start.q + self._h * v, 3 * frames
        slip = (v[a + 1] + v[a + 2] * (x - q[a]) - v[b + 1] - v[b + 2] * (x - q[b])) * points.nx
        slip -= (v[a] - v[a + 2] * (y - q[a + 1]) - v[b] + v[b + 2] * (y - q[b + 1])) * points.ny
        if pieces.has_loops:
            self.laps = dict(self.laps)
            for one, other in zip(points.holder.tolist(), points.surface.tolist(), strict=True):
                one, other = (one, other) if pieces.is_solid[one] else (other, one)
                if pieces.turn[other] == pieces.turn[other]:
                    self.laps[pieces.owners(one, other)] = float(pieces.turn[other])
        values = np.array([x, y, points.nx, points.ny, forces[kept], friction[kept], slip])
        found = PointForces(frames, pieces.source[np.array([points.holder, points.surface])], values)
        return PileForces(
            apparatus.ids, loads, v.tolist() if loads else (), self.still, pieces.owner_ids, found
        )


def _with_tangents(layout: RowLayout, of_normals: np.ndarray) -> np.ndarray:
    return np.concatenate((of_normals, of_normals[layout.rough]))
