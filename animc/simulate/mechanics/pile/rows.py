"""The rows of all contacts and joints as arrays, at the start of a step and again at its end."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from animc.simulate.mechanics.constraints import Constraint, Rows
from animc.simulate.mechanics.pile.arrays import PieceArrays
from animc.simulate.mechanics.pile.narrow_phase import Points


class RowArrays(NamedTuple):
    """As `Row`, with a column for each: the contact points, the joints, then the rough tangents."""

    places: np.ndarray  # of the six coordinates that it acts on
    values: np.ndarray
    bias: np.ndarray
    gap: np.ndarray
    rate: np.ndarray

    def times(self, values: np.ndarray) -> np.ndarray:
        terms = self.values * values[self.places]
        terms = terms[:3] + terms[3:]
        return terms[0] + terms[1] + terms[2]

    def forces(self, multipliers: np.ndarray, size: int) -> np.ndarray:
        return np.bincount(self.places.ravel(), (self.values * multipliers).ravel(), size)


class Frames(NamedTuple):
    q: np.ndarray
    v: np.ndarray
    sin: np.ndarray
    cos: np.ndarray


class RowLayout:
    """What stays the same over a step: which rows there are, and of what materials."""

    def __init__(
        self, pieces: PieceArrays, points: Points, joints: Sequence[Constraint], joint_rows: Sequence[Rows]
    ) -> None:
        self.points, self.joints, one, other = points, joints, points.holder, points.surface
        self.a, self.b, self._radius = pieces.frame[one], pieces.frame[other], pieces.radius[one]
        is_given = np.minimum(pieces.static[one], pieces.static[other]) >= 0
        static, kinetic = (
            np.where(
                is_given, np.minimum(mu[one], mu[other]), np.maximum(np.maximum(mu[one], mu[other]), 0.0)
            )
            for mu in (pieces.static, pieces.kinetic)
        )
        owners = [joint for joint, rows in zip(joints, joint_rows, strict=True) for _ in rows[0]]

        def column(of_points: np.ndarray, of_joints: list) -> np.ndarray:
            return np.concatenate((of_points, np.array(of_joints, of_points.dtype))) if owners else of_points

        static, kinetic = (
            column(static, [j.friction[0] for j in owners]),
            column(kinetic, [j.friction[1] for j in owners]),
        )
        self.count, self.normals = len(one), len(static)  # of contact points, and of all normal rows
        self.rough = (static > 0).nonzero()[0]  # the normal row that each tangent belongs to
        self.static, self.kinetic = static[self.rough], kinetic[self.rough]
        self.scale = column(
            np.minimum(pieces.thickness[one], pieces.thickness[other]), [j.scale for j in owners]
        )
        self.restitution = column(
            np.minimum(pieces.restitution[one], pieces.restitution[other]), [j.restitution for j in owners]
        )
        self.is_unilateral = column(np.ones(len(one), bool), [joint.is_unilateral for joint in owners])
        keys = (
            pieces.key[one] * np.uint64(0x2545F4914F6CDD1D)
            + pieces.key[other]
            + 2 * points.feature.astype(np.uint64)
        )
        keys = column(keys, _joint_keys(owners))
        self.keys = np.concatenate((keys, keys[self.rough] + np.uint64(1)))

    def with_tangents(self, of_normals: np.ndarray) -> np.ndarray:
        """A value for every row, each tangent having that of its normal."""
        return np.concatenate((of_normals, of_normals[self.rough]))

    def moved(self, start: Frames, end: Frames) -> Points:
        """The same points after the frames have moved."""
        points, a, b = self.points, self.a, self.b
        sin, cos = end.sin * start.cos - end.cos * start.sin, end.cos * start.cos + end.sin * start.sin

        def carried(frame: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            x, y, s, c = (
                points.x - start.q[0::3][frame],
                points.y - start.q[1::3][frame],
                sin[frame],
                cos[frame],
            )
            return end.q[0::3][frame] + c * x - s * y, end.q[1::3][frame] + s * x + c * y

        (x, y), (base_x, base_y), bend = carried(a), carried(b), points.bend
        nx, ny = cos[b] * points.nx - sin[b] * points.ny, sin[b] * points.nx + cos[b] * points.ny
        aside, along = (x - base_x) * nx + (y - base_y) * ny, (y - base_y) * nx - (x - base_x) * ny
        across, onwards = 1 + bend * aside, bend * along
        ratio = np.maximum(np.sqrt(across * across + onwards * onwards), 1e-9)
        gap = points.gap + (2 * aside + bend * (along * along + aside * aside)) / (1 + ratio)
        nx, ny = (nx * across - ny * onwards) / ratio, (ny * across + nx * onwards) / ratio
        return points._replace(x=x, y=y, nx=nx, ny=ny, gap=gap, bend=bend / ratio)

    def rows(self, points: Points, frames: Frames, joint_rows: Sequence[Rows]) -> RowArrays:
        """The formulas are those of `contacts._rows`."""
        q, v, a, b, nx, ny = frames.q, frames.v, 3 * self.a, 3 * self.b, points.nx, points.ny
        ax, ay, bx, by = points.x - q[a], points.y - q[a + 1], points.x - q[b], points.y - q[b + 1]
        an, at, bn, bt = ax * nx + ay * ny, ay * nx - ax * ny, bx * nx + by * ny, by * nx - bx * ny
        spin_a, spin_b = v[a + 2], v[b + 2]
        sliding = (v[a + 1] - v[b + 1]) * nx - (v[a] - v[b]) * ny + spin_a * an - spin_b * bn
        bias = spin_b * spin_b * bn - spin_a * spin_a * an + (2 * spin_b + points.bend * sliding) * sliding
        zero, radius = np.zeros(self.count), self._radius
        tangent_bias = spin_b * spin_b * bt - spin_a * spin_a * at
        normals = np.array([a, nx, ny, -at, b, -nx, -ny, bt, bias, points.gap, zero])
        tangents = np.array([a, -ny, nx, an - radius, b, ny, -nx, radius - bn, tangent_bias, zero, zero])
        if joint_rows:
            own = np.array([(*row[:10], row.rate) for rows in joint_rows for row in rows[0]]).T
            along = np.array([(*row[:10], 0.0) for rows in joint_rows for row in rows[1] or rows[0]]).T
            normals, tangents = np.concatenate((normals, own), 1), np.concatenate((tangents, along), 1)
        table = np.concatenate((normals, tangents[:, self.rough]), 1)
        index = table[[0, 0, 0, 4, 4, 4]].astype(np.intp) + np.array([[0], [1], [2], [0], [1], [2]])
        return RowArrays(index, table[[1, 2, 3, 5, 6, 7]], *table[8:])


def _joint_keys(owners: Sequence[Constraint]) -> list[int]:
    counts: dict[object, int] = {}
    keys = []
    for joint in owners:
        count = counts[joint.sources] = counts.get(joint.sources, 0) + 2
        keys.append(zlib.crc32(repr(joint.sources).encode()) * 65536 + count)
    return keys
