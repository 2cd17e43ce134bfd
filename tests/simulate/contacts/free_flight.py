"""A minimal world to drive the contact solver: free flight under uniform gravity, then `resolve`."""

import numpy as np

from animc.simulate.contacts.bodies import Bodies, Kinematics, Walls
from animc.simulate.contacts.solver import resolve

INF = float("inf")
OPEN = (-INF, INF, -INF, INF)
FLOOR = (-INF, INF, 0, INF)


def exact(motion, gravity, h):
    return Kinematics(
        motion.position + (motion.velocity + 0.5 * gravity * h) * h, motion.velocity + gravity * h
    )


def symplectic(motion, gravity, h):
    velocity = motion.velocity + gravity * h
    return Kinematics(motion.position + velocity * h, velocity)


class World:
    def __init__(
        self, at, velocity=0.0, *, size=1.0, mass=1.0, restitution=1.0, cart=False,
        limits=OPEN, walls=(), gravity=(0, 0), stepper=exact,
    ):  # fmt: skip
        """`size` is a radius or a column of radii, or rows of half widths and heights."""
        at = np.array(at, float).reshape(-1, 2)
        n = len(at)

        def rows(value, *shape, kind=float):
            return np.broadcast_to(np.array(value, kind), (n, *shape))  # read-only

        self.bodies = Bodies(
            rows(size, 2), rows(cart, kind=bool), rows(mass), rows(restitution), rows(limits, 4)
        )
        segments = np.array(walls, float).reshape(-1, 2, 2)
        self.walls = Walls(segments[:, 0], segments[:, 1], np.ones(len(segments)))
        self.motion = Kinematics(at, rows(velocity, 2))
        self.gravity, self.stepper = np.array(gravity, float), stepper
        self.hits = np.zeros(n, int)

    def step(self, h=1 / 120):
        after = self.stepper(self.motion, self.gravity, h)
        for array in (self.position, self.velocity, after.position, after.velocity):
            array.flags.writeable = False
        self.motion, hits = resolve(self.bodies, self.walls, self.motion, after, h)
        self.hits += hits
        return self

    def run(self, seconds, h=1 / 120):
        for _ in range(round(seconds / h)):
            self.step(h)
        return self

    @property
    def position(self):
        return self.motion.position

    @property
    def velocity(self):
        return self.motion.velocity

    @property
    def speed(self):
        return np.linalg.norm(self.velocity, axis=1)

    @property
    def momentum(self):
        return self.bodies.mass @ self.velocity

    @property
    def energy(self):
        return self.bodies.mass @ (self.speed**2 / 2 - (self.position * self.gravity).sum(axis=1))

    @property
    def deepest_overlap(self):
        """Between discs, in radii of the smaller."""
        radius = self.bodies.half_size[:, 0]
        distance = np.linalg.norm(self.position[:, None] - self.position, axis=2)
        np.fill_diagonal(distance, INF)
        return ((radius[:, None] + radius - distance) / np.minimum(radius[:, None], radius)).max()


def lattice(count, columns, spacing, jiggle=0.0, seed=1):
    index = np.arange(count)
    points = (np.column_stack([index % columns, index // columns]) + 0.5) * spacing
    return points + np.random.default_rng(seed).uniform(-jiggle, jiggle, (count, 2))


def headings(count, seed=2):
    angle = np.random.default_rng(seed).uniform(0, 2 * np.pi, count)
    return np.column_stack([np.cos(angle), np.sin(angle)])


def outline(*corners):
    return list(zip(corners, corners[1:] + corners[:1], strict=True))
