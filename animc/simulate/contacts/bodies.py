"""The data of the contact solver, as arrays: bodies, walls, positions, velocities and trajectories."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

OVERLAP = 1e-9  # of a body's size: anything shallower is rounding


@dataclass(frozen=True, eq=False)
class Bodies:
    """One row for each colliding body. Sizes and masses are positive."""

    half_size: np.ndarray  # (n, 2); a disc has its radius twice
    is_cart: np.ndarray  # (n,); an unrotated rectangle
    mass: np.ndarray
    restitution: np.ndarray
    limits: np.ndarray  # (n, 4): low x, high x, low y, high y for the outline; infinite for none

    @cached_property
    def size(self) -> np.ndarray:
        """The length that tolerances are fractions of, since scenes come in any unit."""
        return np.minimum(self.half_size[:, 0], self.half_size[:, 1])

    @cached_property
    def radius(self) -> np.ndarray:
        """Each body is a core rectangle grown by a radius. A cart has no radius and a disc no core."""
        return np.where(self.is_cart, 0.0, self.half_size[:, 0])

    @cached_property
    def core(self) -> np.ndarray:
        return self.half_size - self.radius[:, None]


@dataclass(frozen=True, eq=False)
class Walls:
    """Fixed segments, solid from both sides."""

    start: np.ndarray  # (m, 2)
    end: np.ndarray
    restitution: np.ndarray

    @cached_property
    def boxes(self) -> np.ndarray:
        """(4, m): low x, high x, low y, high y."""
        low = np.minimum(self.start, self.end).reshape(-1, 2)
        high = np.maximum(self.start, self.end).reshape(-1, 2)
        return np.array([low[:, 0], high[:, 0], low[:, 1], high[:, 1]], float)


@dataclass(frozen=True, eq=False)
class Kinematics:
    """The positions and velocities of all bodies at one instant."""

    position: np.ndarray  # (n, 2), of centres
    velocity: np.ndarray


class TooManyContacts(Exception):
    """The body in row `body` bounced more often in one step than the limit allows."""

    def __init__(self, body: int) -> None:
        super().__init__(body)
        self.body = body


@dataclass(frozen=True, eq=False)
class Trajectories:
    """Free flight over an interval: for each body, the parabola through both of its end points."""

    start: Kinematics
    acceleration: np.ndarray
    drift: np.ndarray  # the parabola's velocity less the body's; zero if the integrator was exact
    travel: np.ndarray  # (n,): no body gets further than this from its start
    duration: float

    @staticmethod
    def between(before: Kinematics, after: Kinematics, h: float) -> "Trajectories":
        gained = after.velocity - before.velocity
        unexplained = after.position - before.position - (before.velocity + 0.5 * gained) * h
        # Divided by a very short interval, the rounding of a position would pass for a speed.
        rounding = 1e-15 * (np.abs(before.position) + np.abs(after.position))
        drift = np.where(np.abs(unexplained) > rounding, unexplained / h, 0.0)
        travel = (lengths(before.velocity + drift) + 0.5 * lengths(gained)) * h
        return Trajectories(before, gained / h, drift, travel, h)


def dots(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[:, 0] * b[:, 0] + a[:, 1] * b[:, 1]


def lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(dots(vectors, vectors))


def mean(values: np.ndarray) -> float:
    """Adds in order, so that every machine rounds alike."""
    return float(np.cumsum(values)[-1]) / len(values)
