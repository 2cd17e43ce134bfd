"""`Path`, a set of straight-edged contours, and `Affine`, the 2D transform that moves it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from animc.immutable import immutable

Vector = tuple[float, float]  # x, y
Box = tuple[float, float, float, float]  # left, top, right, bottom


class Affine(NamedTuple):
    """(x, y) goes to (xx*x + xy*y + dx, yx*x + yy*y + dy)."""

    xx: float = 1.0
    xy: float = 0.0
    yx: float = 0.0
    yy: float = 1.0
    dx: float = 0.0
    dy: float = 0.0

    def after(self, inner: Affine) -> Affine:
        """The map that applies `inner` first."""
        (xx, xy, yx, yy, dx, dy), (a, b, c, d, x, y) = self, inner
        return Affine(
            xx * a + xy * c,
            xx * b + xy * d,
            yx * a + yy * c,
            yx * b + yy * d,
            xx * x + xy * y + dx,
            yx * x + yy * y + dy,
        )

    def inverse(self) -> Affine:
        """The inverse map. For a singular map it is huge but finite."""
        xx, xy, yx, yy, dx, dy = self
        determinant = xx * yy - xy * yx or 1e-300
        linear = Affine(yy / determinant, -xy / determinant, -yx / determinant, xx / determinant)
        return linear.after(Affine(dx=-dx, dy=-dy))

    @property
    def zoom(self) -> float:
        """The factor by which lengths grow, on average."""
        return math.sqrt(abs(self.xx * self.yy - self.xy * self.yx))

    def box(self, box: Box) -> Box:
        """The transformed box. The map must neither rotate nor mirror."""
        return (*self.point(box[0], box[1]), *self.point(box[2], box[3]))

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.xx * x + self.xy * y + self.dx, self.yx * x + self.yy * y + self.dy

    def points(self, points: np.ndarray) -> np.ndarray:
        # Spelled out, because a matrix product rounds differently from one CPU to the next.
        moved = np.empty(points.shape)
        x, y = points[..., 0], points[..., 1]
        moved[..., 0] = self.xx * x + self.xy * y + self.dx
        moved[..., 1] = self.yx * x + self.yy * y + self.dy
        return moved


@immutable(eq=False)
class Path:
    """Straight-edged contours in one array. Filling closes every contour; `closed` matters to strokes."""

    points: np.ndarray  # (n, 2) float64; a closed contour does not repeat its first point
    ends: tuple[int, ...]  # one past the last point of each contour
    closed: tuple[bool, ...]
    # A promise that no area is covered twice and holes run against their outlines, which spares
    # the search for overlaps. Without it the path is filled by the non-zero rule.
    simple: bool = False
    # A promise that its one contour keeps clear of itself, as a field's lines do, which speeds up its stroke.
    untangled: bool = False

    @staticmethod
    def polygon(points: np.ndarray, simple: bool = False) -> Path:
        return Path(points, (len(points),), (True,), simple)

    @staticmethod
    def polyline(points: np.ndarray) -> Path:
        return Path(points, (len(points),), (False,))

    @staticmethod
    def boxes(*boxes: Box) -> Path:
        """A path of rectangles, which must not overlap."""
        corners = np.array(boxes, float).reshape(-1, 4)[:, (0, 1, 2, 1, 2, 3, 0, 3)].reshape(-1, 2)
        return Path(corners, tuple(range(4, len(corners) + 1, 4)), (True,) * len(boxes), simple=True)

    @staticmethod
    def joined(paths: Sequence[Path], simple: bool = False) -> Path:
        ends: list[int] = []
        for path in paths:
            offset = ends[-1] if ends else 0
            ends += [offset + end for end in path.ends]
        points = np.concatenate([path.points for path in paths]) if paths else np.empty((0, 2))
        return Path(points, tuple(ends), tuple(c for path in paths for c in path.closed), simple)

    def contours(self) -> Iterator[tuple[np.ndarray, bool]]:
        """Each contour's points, and whether it is closed."""
        for start, end, closed in zip((0, *self.ends), self.ends, self.closed, strict=False):
            yield self.points[start:end], closed

    def transformed(self, affine: Affine) -> Path:
        return Path(affine.points(self.points), self.ends, self.closed, self.simple)

    def bounds(self) -> Box | None:
        if not len(self.points):
            return None
        (left, top), (right, bottom) = self.points.min(0).tolist(), self.points.max(0).tolist()
        return left, top, right, bottom
