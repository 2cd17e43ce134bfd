"""The forces in a pile, which are its impulses spread over the step."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from animc.bind.mechanics.results import CopyId, Reaction
from animc.simulate.mechanics.pile.arrays import PieceArrays
from animc.simulate.mechanics.pile.narrow_phase import Points
from animc.simulate.mechanics.solution import Forces, Load


class PointForces(NamedTuple):
    """Of the contact points that carry any."""

    frames: np.ndarray
    pieces: np.ndarray
    values: np.ndarray  # x, y, nx, ny, the normal force, the friction and the speed of slipping


def point_forces(
    pieces: PieceArrays,
    points: Points,
    pushes: np.ndarray,
    friction: np.ndarray,
    q: np.ndarray,
    v: np.ndarray,
) -> PointForces:
    kept = (pushes[: len(points.gap)] > 0).nonzero()[0]
    points = points.only(kept)
    pair, radius = np.array([points.holder, points.surface]), pieces.radius[points.holder]
    x, y, frames = points.x - radius * points.nx, points.y - radius * points.ny, 3 * pieces.frame[pair]
    across, up = (
        v[frames] - v[frames + 2] * (y - q[frames + 1]),
        v[frames + 1] + v[frames + 2] * (x - q[frames]),
    )
    slip = (up[0] - up[1]) * points.nx - (across[0] - across[1]) * points.ny
    return PointForces(
        frames,
        pieces.source[pair],
        np.array([x, y, points.nx, points.ny, pushes[kept], friction[kept], slip]),
    )


class PileForces(Forces):
    def __init__(
        self,
        ids: Sequence[CopyId],
        loads: Sequence[Load],
        v: Sequence[float],
        still: float,
        owners: Sequence[CopyId],
        points: PointForces,
    ) -> None:
        """`loads` are those of the joints. `owners` has the body or wall of each piece."""
        super().__init__(ids, loads, v, still)
        self._owners, self.points = owners, points

    def _each(self) -> Iterator[tuple[int, Reaction]]:
        yield from super()._each()
        columns = (part.T.tolist() for part in self.points)
        for frames, pieces, (x, y, nx, ny, push, friction, slip) in zip(*columns, strict=True):
            for frame, piece, sign in zip(frames, pieces[::-1], (1.0, -1.0), strict=True):
                force = sign * push * nx, sign * push * ny
                normal = Reaction("normal", self._owners[piece], force, (x, y), abs(slip) > self._still)
                yield frame, normal
                if friction:
                    yield (
                        frame,
                        normal._replace(kind="friction", force=(-sign * friction * ny, sign * friction * nx)),
                    )
