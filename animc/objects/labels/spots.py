"""The places that a label can take beside what it names. All is in output px, with y down."""

from __future__ import annotations

import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from animc import portable_math
from animc.geometry.clipping import bounds
from animc.geometry.measure import distances, interpolated, interpolated_points
from animc.geometry.path import Box, Vector

# In the order in which they are preferred.
DIRECTIONS = {
    "above": (0.0, -1.0),
    "right": (1.0, 0.0),
    "below": (0.0, 1.0),
    "left": (-1.0, 0.0),
    "above_right": (1.0, -1.0),
    "above_left": (-1.0, -1.0),
    "below_right": (1.0, 1.0),
    "below_left": (-1.0, 1.0),
}
_CURVE_SHARES = (0.85, 0.7, 1.0, 0.55, 0.4, 0.25, 0.1, 0.0)
_LINE_SHARES = (0.5, 0.3, 0.7, 0.15, 0.85)
_ARROW_SHARES = (0.75, 0.5, 0.25)
_SIN, _COS = portable_math.sincos(np.arange(32) * (math.tau / 32))
_FEW_CORNERS = 12  # up to which each edge is tested exactly
_NEARBY = np.arange(-8, 9) / 8  # shares of a label's reach, along a line
_CLOSE = np.arange(-64, 65) / 64  # the same, more finely
_SWEEP, _FIRST = 5.6, 0.97  # radians for a whole share, and the share that lies to the right: none on an axis
_OUT = 0.8  # of the way from the middle of a box to its edge
_ABOUT = 1.0  # px by which places are about as near as each other
_ROUNDING = 0.6  # of a label's half height: letters do not fill its corners
_SIDESTEP = 3.0  # px sideways for each px that the window's edge pushes a label towards its object


class Figure(Enum):
    """What kind of thing is labelled."""

    SHAPE = auto()
    AREA = auto()  # a panel or a field, into which its label may be pushed
    SEGMENT = auto()
    ARROW = auto()
    LINE = auto()  # one that bends
    CURVE = auto()


class Spot(NamedTuple):
    """One place for a label, which it keeps however its object moves."""

    way: Vector | None  # from the object to the label; None for its middle
    share: float = 0.5  # of the way along a line
    turns: bool = False  # whether `way` is along and across the line, and not on the screen
    rank: int = 0  # the higher, the less it is wanted


MIDDLE = Spot(None)


def spots_for(figure: Figure, side: str) -> list[Spot]:
    """Those that this `side` allows, the most wanted first."""
    if side in ("center", "inside"):
        return [MIDDLE]
    ways = list(DIRECTIONS.values()) if side == "auto" else [DIRECTIONS[side]]
    if figure is Figure.CURVE or (figure is Figure.LINE and side != "auto"):
        shares = _CURVE_SHARES if figure is Figure.CURVE else _LINE_SHARES
        return [
            Spot(way, share, False, 3 * m + n) for m, share in enumerate(shares) for n, way in enumerate(ways)
        ]
    if side != "auto" or figure in (Figure.SHAPE, Figure.AREA):
        return [Spot(way, rank=n) for n, way in enumerate(ways)]
    flanks = [
        Spot((0.0, across), share, True, 4 + 3 * n)
        for n, share in enumerate(_ARROW_SHARES if figure is Figure.ARROW else _LINE_SHARES)
        for across in (-1.0, 1.0)
    ]
    if figure is Figure.ARROW:
        return [Spot((1.0, 0.0), 1.0, True), *flanks]
    return [*flanks, Spot((1.0, 0.0), 1.0, True, 24), Spot((-1.0, 0.0), 0.0, True, 24)]


class Course(NamedTuple):
    """The way that a line takes."""

    points: np.ndarray
    travelled: np.ndarray  # up to each point; the leap from one piece to the next counts nothing
    marks: np.ndarray  # what shares are measured in: that, or the x of a graph, which does not waver

    @staticmethod
    def through(pieces: list[np.ndarray], is_graph: bool = False) -> Course:
        points = np.concatenate(pieces)
        steps = np.concatenate([np.append(0.0, distances(piece[:-1], piece[1:])) for piece in pieces])
        travelled, across = np.cumsum(steps), np.abs(points[:, 0] - points[0, 0])
        by_x = is_graph and across[-1] > 0 and bool((np.diff(across) >= 0).all())
        return Course(points, travelled, across if by_x else travelled)

    def around(self, share: float, reach: float) -> np.ndarray:
        """Points from that far before a share of the way to that far after it, with it in their middle."""
        middle = interpolated(np.array([share * self.marks[-1]]), self.marks, self.travelled)
        return self._between_ends(middle + reach * _NEARBY)

    @property
    def length(self) -> float:
        return float(self.travelled[-1])

    def at(self, places: np.ndarray) -> np.ndarray:
        """The points this far along. A loop goes round again."""
        is_loop = self.length > 0 and (self.points[0] == self.points[-1]).all()
        return self._between_ends(places % self.length if is_loop else places)

    def _between_ends(self, places: np.ndarray) -> np.ndarray:
        return interpolated_points(places, self.travelled, self.points)

    def nearest(self, point: np.ndarray) -> tuple[float, float]:
        """How far it is from a point, and how far along it that is."""
        (dx, dy), (x, y) = np.diff(self.points, axis=0).T, (point - self.points[:-1]).T
        shares = ((x * dx + y * dy) / np.maximum(dx * dx + dy * dy, 1e-300)).clip(0, 1)
        places = self.travelled[:-1] + shares * np.diff(self.travelled)
        far = distances(self._between_ends(places), point)
        return float(far.min()), float(places[far.argmin()])


class Branches(NamedTuple):
    """Lines with no beginning and no order, which may split and join, as those of an equation do.

    A share is a direction from the middle of their box, and names the nearest place to a point out that way.
    """

    courses: list[Course]
    box: Box

    @staticmethod
    def through(pieces: list[np.ndarray]) -> Branches:
        return Branches([Course.through([piece]) for piece in pieces], bounds(np.concatenate(pieces)))

    @property
    def length(self) -> float:
        return math.fsum(course.length for course in self.courses)

    def around(self, share: float, reach: float) -> np.ndarray:
        (left, top, right, bottom), (sin, cos) = self.box, portable_math.sincos(_SWEEP * (_FIRST - share))
        aim = (
            np.array([left + right + _OUT * cos * (right - left), top + bottom - _OUT * sin * (bottom - top)])
            / 2
        )
        course, (_, middle) = min(
            ((course, course.nearest(aim)) for course in self.courses), key=lambda found: found[1][0]
        )
        # The nearest place leaps from chord to chord, so take the mean of all that are about as near.
        places = middle + reach * _CLOSE
        far = distances(course.at(places), aim)
        weights = (far.min() + _ABOUT - far).clip(0, None)
        middle = math.fsum((places * weights).tolist()) / math.fsum(weights.tolist())
        return course.at(middle + reach * _NEARBY)


class Subject(NamedTuple):
    """What is labelled, at one instant."""

    figure: Figure
    points: np.ndarray  # the label stays outside their convex hull, or for a line that bends, off its course
    middle: Vector
    margin: float  # half the width of its stroke
    window: Box  # which the label stays in
    course: Course | Branches | None = None
    pivot: Vector | None = None  # the centre of an arc, from which "across" points away

    def position(self, spot: Spot, half: Vector) -> Vector:
        """The middle of a label with this half size, regardless of the window."""
        return self.positions(spot.share, [spot], half)[1][0]

    def positions(self, share: float, spots: Sequence[Spot], half: Vector) -> tuple[Vector, list[Vector]]:
        """The same for spots that have this share, after the point from which they all start."""
        points, start, spread, along = self.points, self.middle, half, (1.0, 0.0)
        if spots[0].way is None:
            return start, [start]
        bends = self.figure in (Figure.LINE, Figure.CURVE)
        if not bends:  # diagonals go to a corner
            left, top, right, bottom = bounds(points)
            spread = half[0] + (right - left) / 2, half[1] + (bottom - top) / 2
        if self.course is not None:
            near = self.course.around(share, 1.5 * (half[0] + half[1]))
            start, along = tuple(near[8].tolist()), _unit(*(near[9] - near[7]).tolist())
            points = near if bends else points
        pivot = self.pivot
        flip = -1 if pivot and along[0] * (start[1] - pivot[1]) > along[1] * (start[0] - pivot[0]) else 1
        ways = []
        for spot in spots:
            x, y = spot.way or along
            turned = x * along[0] - flip * y * along[1], x * along[1] + flip * y * along[0]
            ways.append(turned if spot.turns else _unit(x * spread[0], y * spread[1]))
        far = _clearing(points - start, np.array(ways), half, self.margin, along).tolist()
        return start, [(start[0] + x * d, start[1] + y * d) for (x, y), d in zip(ways, far, strict=True)]

    def in_window(self, spot: Spot, wanted: Vector, half: Vector) -> Vector:
        """The nearest place that shows. Pushed back onto its object, the label steps aside."""
        x, y = pushed_into(self.window, wanted, half)
        if (x, y) == wanted or spot.way is None or self.figure not in (Figure.SHAPE, Figure.ARROW):
            return x, y
        box, middle = bounds(self.points), [x, y]
        outwards = wanted[0] - self.middle[0], wanted[1] - self.middle[1]
        axis = int(abs(outwards[0]) < abs(outwards[1]))
        pushed = (wanted[axis] - middle[axis]) * math.copysign(1, outwards[axis])
        lacking = box[2] + half[0] - x if axis else y - (box[1] - half[1])
        step = max(min(lacking + self.margin, _SIDESTEP * pushed), 0.0)
        return pushed_into(self.window, (x + step, y) if axis else (x, y - step), half)

    def distance_out(self) -> float:
        """How far all of it lies outside the window."""
        box, window = bounds(self.points), self.window
        return max(window[0] - box[2], window[1] - box[3], box[0] - window[2], box[1] - window[3], 0.0)


def pushed_into(window: Box, middle: Vector, half: Vector) -> Vector:
    """The nearest middle at which a label of this half size is wholly in the window."""
    x, y = (max(min(middle[n], window[n + 2] - half[n]), window[n] + half[n]) for n in (0, 1))
    return x, y


def _unit(x: float, y: float) -> Vector:
    length = math.sqrt(x * x + y * y)
    return (x / length, y / length) if length > 1e-9 else (1.0, 0.0)


def _clearing(points: np.ndarray, ways: np.ndarray, half: Vector, margin: float, along: Vector) -> np.ndarray:
    """How far a box must move from the origin along each unit vector, until a line parts it from the points.

    The distance is continuous in the points, so a label never leaps while its object turns.
    """
    edges = np.diff(points, axis=0, append=points[:1]) if len(points) <= _FEW_CORNERS else np.empty((0, 2))
    edges = np.concatenate([edges, [along]])
    edges = edges / np.maximum(distances(edges * 0, edges), 1e-300)[:, None]
    x = np.concatenate([_COS, edges[:, 1], -edges[:, 1], edges[-1:, 0], -edges[-1:, 0]])
    y = np.concatenate([_SIN, -edges[:, 0], edges[:, 0], edges[-1:, 1], -edges[-1:, 1]])
    corner = _ROUNDING * min(half)
    reach = np.abs(x) * (half[0] - corner) + np.abs(y) * (half[1] - corner) + corner + margin
    needed = (points[:, :1] * x + points[:, 1:] * y).max(axis=0) + reach
    speed = ways[:, :1] * x + ways[:, 1:] * y
    return np.where(speed > 1e-6, needed / np.maximum(speed, 1e-6), np.inf).min(axis=1).clip(0.0, None)
