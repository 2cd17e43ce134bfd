"""The pieces of an apparatus as arrays, and the broad phase on them."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from itertools import pairwise, permutations
from math import inf
from typing import NamedTuple

import numpy as np

from animc.geometry.collision.convex import Convex, convex
from animc.simulate.contacts.broad_phase import pairs_among, pairs_between
from animc.simulate.mechanics.apparatus import Apparatus
from animc.simulate.mechanics.exact.proximity import Laps
from animc.simulate.mechanics.pieces import OTHER_LAP, Piece

_MIXER = 0x9E3779B97F4A7C15


class Placed(NamedTuple):
    """All pieces in the world's coordinates, with a row for each corner and the face that leaves it."""

    x: np.ndarray
    y: np.ndarray
    nx: np.ndarray
    ny: np.ndarray


def _facets(piece: Piece) -> Iterator[tuple[Convex, float]]:
    """A spline is taken as short straight lines, each with the curvature that discs feel on it."""
    if piece.part.spline is None:
        yield piece.part.hull, 0.0
        return
    for (_, x, y, tx, ty), (_, end_x, end_y, end_tx, end_ty) in pairwise(piece.part.spline.polyline):
        facet = convex([(x, y), (end_x, end_y)])
        yield facet, (tx * end_ty - ty * end_tx) / facet.faces[0].length or 1e-300


class PieceArrays:
    """Here a frame is known by its number, which is a third of its index."""

    def __init__(self, apparatus: Apparatus) -> None:
        self._size, self._pieces = apparatus.size, apparatus.pieces
        pieces = apparatus.pieces
        every = [(place, *facet) for place, piece in enumerate(pieces) for facet in _facets(piece)]
        self.source = np.array([place for place, _, _ in every], np.intp)  # the piece that each is part of
        self.owner_ids = [piece.owner for piece in pieces]
        self.curvature = np.array([curvature for _, _, curvature in every])
        width = max([len(hull.corners) for _, hull, _ in every], default=1)
        faces = [hull.faces or ((*hull.corners[0], 0.0, 0.0, 0.0),) for _, hull, _ in every]
        padded = np.array([(*own, *own[-1:] * (width - len(own))) for own in faces]).reshape(-1, width, 5)
        *local, self.length = np.ascontiguousarray(padded.transpose(2, 1, 0))
        self._local = Placed(*local)
        self.is_round = np.array([not hull.faces for _, hull, _ in every], bool)

        def column(values: list, kind: type = float) -> np.ndarray:
            return np.array(values, kind)[self.source]

        self.frame = column([piece.frame // 3 for piece in pieces], np.intp)
        self.radius = column([piece.part.hull.radius for piece in pieces])
        self.thickness = column([piece.part.hull.thickness or inf for piece in pieces])
        self.sweep = column([piece.part.sweep for piece in pieces])
        self.static, self.kinetic = (column([piece.friction[n] for piece in pieces]) for n in (0, 1))
        self.restitution = column([piece.restitution for piece in pieces])
        self.key = column(list(_keys(pieces)), np.uint64)
        self._layer = column([piece.layer if piece.meets_others else np.nan for piece in pieces])
        self._turn = column([np.nan if piece.part.turn is None else piece.part.turn for piece in pieces])
        self._has_loops = not np.isnan(self._turn).all()
        self._edges = [
            (n, np.array(sorted(pieces[p].only)) // 3) for n, p in enumerate(self.source) if pieces[p].only
        ]
        self.inverse = np.array(apparatus.inverse)
        self.masses = np.array([1 / part if part else 0.0 for part in apparatus.inverse])
        self.is_solid = self.inverse[3 * self.frame] > 0
        self._solid, self._walls = self.is_solid.nonzero()[0], (~self.is_solid).nonzero()[0]
        self._hinged = np.array([a * apparatus.size + b for a, b in sorted(apparatus.hinged)], np.intp) // 3

    @staticmethod
    def of(apparatus: Apparatus) -> PieceArrays:
        return apparatus.cache.get(PieceArrays) or apparatus.cache.setdefault(
            PieceArrays, PieceArrays(apparatus)
        )

    def placed(self, q: np.ndarray, sin: np.ndarray, cos: np.ndarray) -> Placed:
        (x, y, nx, ny), sin, cos = self._local, sin[self.frame], cos[self.frame]
        origin_x, origin_y = q[0::3][self.frame], q[1::3][self.frame]
        return Placed(
            origin_x + cos * x - sin * y,
            origin_y + sin * x + cos * y,
            cos * nx - sin * ny,
            sin * nx + cos * ny,
        )

    def pairs(self, placed: Placed, margin: np.ndarray, laps: Laps) -> tuple[np.ndarray, np.ndarray]:
        """Those that may come to touch. The first of each is part of a body."""
        rim, solid, walls = self.radius + margin, self._solid, self._walls
        boxes = np.array(
            [placed.x.min(0) - rim, placed.x.max(0) + rim, placed.y.min(0) - rim, placed.y.max(0) + rim]
        )
        own = boxes[:, solid]
        if not len(solid):
            return solid, solid
        one, other = pairs_among(own)
        # Clipped, as an edge is far too large for the grid of the broad phase.
        near = boxes[:, walls].clip(
            own[[0, 0, 2, 2]].min(1)[:, None] - rim[solid].max(),
            own[[1, 1, 3, 3]].max(1)[:, None] + rim[solid].max(),
        )
        body, wall = pairs_between(own, near)
        first = np.concatenate((solid[np.minimum(one, other)], solid[body]))
        second = np.concatenate((solid[np.maximum(one, other)], walls[wall]))
        a, b = self.frame[first], self.frame[second]
        meets = (self._layer[first] == self._layer[second]) & (a != b)
        if len(self._hinged):
            meets &= ~np.isin(a * self._size + b, self._hinged)
        for edge, frames in self._edges:
            meets[second == edge] = np.isin(a[second == edge], frames)
        for place in (meets & ~np.isnan(self._turn[second])).nonzero()[0].tolist() if laps else ():
            turn = self._turn[second[place]]
            meets[place] = abs(laps.get(self._owners(first[place], second[place]), turn) - turn) <= OTHER_LAP
        return first[meets], second[meets]

    def _owners(self, one: int, other: int) -> tuple[tuple[str, int], tuple[str, int]]:
        return self.owner_ids[self.source[one]], self.owner_ids[self.source[other]]

    def laps_after(self, laps: Laps, touching: np.ndarray) -> Laps:
        """`touching` has two rows of the apparatus's pieces."""
        found = dict(laps)
        for pair in touching.T.tolist() if self._has_loops else ():
            for body, wall in permutations(self._pieces[place] for place in pair):
                if wall.part.turn is not None:
                    found[body.owner, wall.owner] = wall.part.turn
        return found

    def speeds(self, v: np.ndarray) -> np.ndarray:
        """A bound on how fast the outline of each moves."""
        return (
            np.sqrt(v[0::3] * v[0::3] + v[1::3] * v[1::3])[self.frame] + abs(v[2::3])[self.frame] * self.sweep
        )


def _keys(pieces: list[Piece]) -> Iterator[int]:
    """A number for each that stays the same while other copies come and go."""
    counts: dict[tuple[str, int], int] = {}
    for piece in pieces:
        count = counts[piece.owner] = counts.get(piece.owner, 0) + 1
        yield (zlib.crc32(piece.owner[0].encode()) * 65536 + piece.owner[1] + count) * _MIXER % 2**64
