"""What joints and contacts have in common: each restricts the motion of two frames by rows of a Jacobian."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import ClassVar, NamedTuple, Self

from animc import portable_math
from animc.bind.mechanics.results import CopyId, ReactionKind
from animc.geometry.path import Vector

WORLD = 0
TOUCH = 1e-6  # a gap below this share of a constraint's `scale` counts as closed
SMOOTH = (0.0, 0.0)  # no friction


class Configuration:
    """Where all frames are, and how fast they move."""

    __slots__ = ("_turns", "motors", "q", "v")

    def __init__(self, q: list[float], v: list[float], motors: Sequence[float] = ()) -> None:
        self.q, self.v = q, v
        self.motors = motors  # the spin of each, and the rate of that
        self._turns = {WORLD: (0.0, 1.0)}

    def turn(self, frame: int) -> Vector:
        """The sine and cosine of its angle."""
        turn = self._turns.get(frame)
        if turn is None:
            turn = self._turns[frame] = portable_math.sincos(self.q[frame + 2])
        return turn

    def turned(self, frame: int, x: float, y: float) -> Vector:
        """A vector of the frame, in the world's directions."""
        if not (frame and (x or y)):
            return x, y
        sin, cos = self.turn(frame)
        return cos * x - sin * y, sin * x + cos * y

    def point(self, frame: int, x: float, y: float) -> Vector:
        x, y = self.turned(frame, x, y)
        return x + self.q[frame], y + self.q[frame + 1]

    def local(self, frame: int, x: float, y: float) -> Vector:
        """A point of the world, in the frame."""
        if not frame:
            return x, y
        (sin, cos), x, y = self.turn(frame), x - self.q[frame], y - self.q[frame + 1]
        return cos * x + sin * y, cos * y - sin * x


class Row(NamedTuple):
    """A gap changes at J·v + rate, and that at J·a + bias. A multiplier λ exerts the forces Jᵀλ."""

    a: int
    ax: float
    ay: float
    aw: float
    b: int
    bx: float
    by: float
    bw: float
    bias: float
    gap: float
    points: tuple[float, float, float, float]  # where it acts on a, and on b
    margin: float = inf  # how far it can move on before this row no longer describes it
    rate: float = 0.0

    def with_gap(self, gap: float) -> Row:
        """Quicker than `_replace`."""
        return Row(*self[:9], gap, *self[10:])

    def times(self, values: Sequence[float]) -> float:
        a, ax, ay, aw, b, bx, by, bw, _, _, _, _, _ = self
        own = ax * values[a] + ay * values[a + 1] + aw * values[a + 2]
        return own + bx * values[b] + by * values[b + 1] + bw * values[b + 2]


Rows = tuple[Sequence[Row], Sequence[Row]]  # the normal ones; for what can slide, also a tangent for each


@dataclass(frozen=True, eq=False, kw_only=True)
class Constraint:
    is_contact: ClassVar[bool] = False  # it exists only while it is closed, as collision detection finds it

    a: int
    b: int
    sources: tuple[CopyId, CopyId]  # what a feels, and what b feels
    scale: float  # a length that is typical of it
    kind: ReactionKind = "normal"
    is_unilateral: bool = True
    friction: Vector = SMOOTH  # static and kinetic
    restitution: float = 0.0

    def rows(self, pose: Configuration) -> Rows:
        raise NotImplementedError

    def followed(self, pose: Configuration) -> Self:
        """The same, with its searches along curves set to start from this pose."""
        return self

    def relocated(self, pose: Configuration) -> Self:
        """The same for a pose that may be past its margin."""
        return self

    def stops(self, pose: Configuration, near: float) -> Sequence[Constraint]:
        """The contacts that it has of its own, within that distance."""
        return ()


def pair_friction(one: Vector, other: Vector) -> Vector:
    """The coefficients that are given, or the smaller of two. Those that are not given are negative."""
    if one[0] < 0 or other[0] < 0:
        return max(one, other, SMOOTH)
    return min(one[0], other[0]), min(one[1], other[1])
