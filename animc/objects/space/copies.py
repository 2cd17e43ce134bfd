"""The copies of an object in space as arrays, and their primitives. A lone object is one copy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from animc import portable_math
from animc.effects.space_lines import strokes
from animc.evaluate.properties import of_rows
from animc.frame.builder import BuildContext
from animc.geometry.solids.cutting import leading_line
from animc.geometry.solids.faces import TriangleMesh
from animc.geometry.solids.shapes import BREAK
from animc.geometry.solids.vectors import cofactors, combined, crosses, dots, norms, units
from animc.geometry.space.affine import turn_rows
from animc.scenegraph.depth import Mesh, Polylines
from animc.scenegraph.lighting import shaded
from animc.scenegraph.paints import dash_of, unit_colors
from animc.scenegraph.projection import Placement
from animc.scenegraph.transform import Transform
from animc.schema.keys import AnyKey, ArrayProperties
from animc.schema.objects import ObjectSpec


class PlacedCopies(NamedTuple):
    """Each array has a row for each copy. Places are in the eye's coordinates."""

    view: Transform  # of the object, or of what is around all its copies
    props: ArrayProperties
    origins: np.ndarray  # (k, 3)
    axes: np.ndarray  # (k, 3, 3): the rows are its own x, y and z
    rigid: np.ndarray  # the same for what keeps its proportions
    zoom: np.ndarray
    opacity: np.ndarray
    reveal: np.ndarray

    @staticmethod
    def at(transform: Transform, props: Any) -> PlacedCopies:
        """One copy with these coordinates."""
        to_eye, rigid = transform.placement.to_eye, transform.placement.rigid
        arrays = to_eye.shift, to_eye.columns, rigid.columns, transform.zoom, 1.0, transform.reveal
        return PlacedCopies(transform, props, *(np.array([one], float) for one in arrays))

    @staticmethod
    def of(context: BuildContext) -> PlacedCopies:
        return PlacedCopies.at(context.transform._replace(reveal=context.reveal), context.props)

    @property
    def size(self) -> int:
        return len(self.zoom)

    @property
    def placement(self) -> Placement:
        return self.view.placement

    def only(self, rows: np.ndarray) -> PlacedCopies:
        return PlacedCopies(self.view, of_rows(self.props, rows), *(table[rows] for table in self[2:]))  # type: ignore[index]

    def entered(self, props: ArrayProperties, opacity: Any) -> PlacedCopies:
        """The coordinates of an object with these keys, inside each of these."""
        own = self._replace(props=props)
        scale, rotation = own.vectors(props[ObjectSpec.scale]), props[ObjectSpec.rotation]
        turn = np.eye(3)[None]
        if np.any(rotation):
            axis = units(own.vectors(props[ObjectSpec.axis]))
            sin, cos = portable_math.sincos(np.where(np.isnan(axis[:, 0]), 0.0, rotation))
            turn = np.array(turn_rows(list(np.nan_to_num(axis).T), sin, cos)).T
        return own.within(own.vectors(props[ObjectSpec.at]), turn * scale[..., None])._replace(
            zoom=self.zoom * np.sort(np.abs(scale), axis=1)[:, 1],
            opacity=self.opacity * opacity,
            reveal=self.reveal * np.clip(props[ObjectSpec.reveal], 0.0, 1.0),
        )

    def within(self, origins: np.ndarray, axes: np.ndarray) -> PlacedCopies:
        """With another origin and other axes, given in its own coordinates."""
        return self._replace(
            origins=self.origins + combined(origins, self.axes),
            axes=combined(axes, self.axes[:, None]),
            rigid=combined(axes, self.rigid[:, None]),
        )

    def scaled(self, factors: np.ndarray) -> PlacedCopies:
        """By one factor or three for each copy."""
        factors = factors.reshape(self.size, -1, 1)
        return self._replace(axes=self.axes * factors, rigid=self.rigid * factors)

    def numbers(self, key: AnyKey) -> np.ndarray:
        return self.props[key] + np.zeros(self.size)

    def vectors(self, value: Any) -> np.ndarray:
        """A point or a colour from its properties, with a row for each copy."""
        table = np.empty((self.size, len(value)))
        for column, numbers in enumerate(value):
            table[:, column] = numbers
        return table

    def colors(self, key: AnyKey) -> np.ndarray | None:
        """From 0 to 1. None if no copy has any."""
        if key not in self.props:
            return None
        colors = unit_colors(self.vectors(self.props[key]))
        colors[:, 3] *= self.opacity
        return colors if colors[:, 3].any() else None

    def px_of(self, lengths: Any) -> np.ndarray:
        """Lengths in units of x, for what no view or matrix distorts."""
        return np.maximum(lengths, 0.0) / self.view.px * self.zoom

    def reach(self, axes: int = 3) -> float:
        """The most px that a unit along one of its first so many axes takes on the screen."""
        sizes = norms(self.axes[:, :axes]).max(axis=1) * self.placement.magnification(self.origins)
        return float(np.fmax.reduce(sizes, initial=0.0))

    def placed(self, points: np.ndarray) -> np.ndarray:
        """(k, n, 3), of n points in its own coordinates. They may be the same for all copies."""
        return combined(points, self.axes[:, None]) + self.origins[:, None]

    def placed_own(self, points: Iterable[Any]) -> np.ndarray:
        """The same for points from its properties."""
        return self.placed(np.stack([self.vectors(one) for one in points], axis=1))

    def viewers(self) -> Iterator[tuple[np.ndarray, float]]:
        """The viewer in each copy's coordinates, as a vector over a weight, which is 0 at infinity."""
        convergence, axes = self.placement.convergence, self.axes
        minors = crosses(axes[:, (1, 2, 0)], axes[:, (2, 0, 1)])
        ways = dots(minors, (-self.origins * convergence - (0.0, 0.0, 1.0))[:, None])
        return zip(ways, (dots(minors[:, 0], axes[:, 0]) * convergence).tolist(), strict=True)

    def mesh(
        self, faces: TriangleMesh, colors: np.ndarray, closed: bool = False, strength: float = 1.0
    ) -> Mesh:
        """The same faces for each copy, lit. `colors` has a row for each copy."""
        count, carriers = len(faces.points), cofactors(self.axes)
        triangles = faces.triangles + (np.arange(self.size) * count)[:, None, None]
        if (
            mirrored := dots(carriers[:, 0], self.axes[:, 0]) < 0
        ).any():  # so that the outside stays in front
            carriers[mirrored] *= -1
            triangles[mirrored] = triangles[mirrored][..., ::-1]
        normals = np.nan_to_num(units(combined(faces.normals, carriers[:, None])))
        front = shaded(colors[:, None], normals, strength).reshape(-1, 4)
        back = None if closed else shaded(colors[:, None], -normals, strength).reshape(-1, 4)
        points = self.placed(faces.points).reshape(-1, 3)
        return Mesh(points, triangles.reshape(-1, 3), front, back, closed=closed)

    def lines(
        self, points: np.ndarray, colors: np.ndarray, widths: np.ndarray | None = None
    ) -> list[Polylines]:
        """Strokes through (k, n, 3) points in the eye's coordinates, as far as they are revealed."""
        if widths is None:
            widths = self.numbers(ObjectSpec.stroke_width) * self.zoom
        if (self.reveal < 1).any():
            whole, points = points, np.full(points.shape, np.nan)
            for row, share in enumerate(self.reveal.tolist()):
                part = leading_line(whole[row], share)
                points[row, : len(part)] = part
        points = np.concatenate([points, np.broadcast_to(BREAK, (self.size, 1, 3))], axis=1)
        count, dash = points.shape[1], dash_of(self.props.get(ObjectSpec.dash, ()), float(self.zoom[0]))
        return strokes(points.reshape(-1, 3), colors.repeat(count, axis=0), widths.repeat(count), dash)
