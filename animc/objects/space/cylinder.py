"""The `cylinder` and `cone` objects."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import Any, TypeVar

import numpy as np

from animc.expr.functions import length
from animc.geometry.solids.shapes import frustum_outline, frustum_rims, sides_for, unit_frustum
from animc.geometry.solids.vectors import frames_along, norms, units
from animc.objects.space.copies import PlacedCopies
from animc.objects.space.solid import SolidBuilder, SolidSpec, sized, with_outlines
from animc.scenegraph.depth import Primitive
from animc.schema.common_forms import EXTENT, POINT
from animc.schema.forms import Flag, Kind, SignalForm
from animc.schema.keys import Key, NumberKey, TripleKey, Values
from animc.schema.spec import Problem


class CylinderSpec(SolidSpec):
    """A cylinder, in a view with `z`. It stands on `at`. A `stroke` draws its rims and its outline."""

    radius = NumberKey(EXTENT, "The radius of its base.", "20px")
    height = NumberKey(SignalForm(Kind.LENGTH), "Along z; a negative one goes down.", "60px")
    from_ = TripleKey(POINT, "The middle of its base, relative to `at`.", "[0, 0, 0]")
    to = TripleKey(POINT, "In place of `height`: the middle of its other end.")
    open = Key[bool](Flag(), "Leaves out its flat ends.", False)

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of("a solid", CylinderSpec.height, CylinderSpec.to, needed=False)
        yield from self.axis_without_turn(
            'to lay it along another direction, write its other end, as in "to: [2, 0, 0]"'
        )

    def ends(self, values: Any) -> tuple[Any, Any]:
        """The middles of its base and its top, as formulas or as numbers."""
        x, y, z = base = values[CylinderSpec.from_]
        return base, values[CylinderSpec.to] if self.has(CylinderSpec.to) else (
            x,
            y,
            z + values[CylinderSpec.height],
        )

    def radii(self, values: Any) -> tuple[Any, Any]:
        return values[CylinderSpec.radius], values[CylinderSpec.radius]

    def corners(self, values: Values) -> list[Any]:
        """Those of the box around each of its ends."""
        base, top = ends = self.ends(values)
        x, y, z = way = tuple(b - a for a, b in zip(base, top, strict=True))
        whole = length(way)
        shares = [(whole > 0).select(length(others) / whole, 1) for others in ((y, z), (x, z), (x, y))]
        return [
            tuple(part + radius * share * sign for part, share, sign in zip(end, shares, signs, strict=True))
            for end, radius in zip(ends, self.radii(values), strict=True)
            for signs in product((-1, 1), repeat=3)
        ]

    def moving_end(self, values: Values) -> Any:
        return values.get(CylinderSpec.to)


class ConeSpec(CylinderSpec):
    """A cone, in a view with `z`. It stands on `at`. A `stroke` draws its rim and its outline."""

    to = TripleKey(POINT, "In place of `height`: its tip.")
    top_radius = NumberKey(EXTENT, "Gives it a flat top in place of its tip.", "0")

    def radii(self, values: Any) -> tuple[Any, Any]:
        return values[ConeSpec.radius], values[ConeSpec.top_radius]


C = TypeVar("C", bound=CylinderSpec)


class CylinderBuilder(SolidBuilder[C]):
    spec_type = CylinderSpec

    def _taper(self, copies: PlacedCopies) -> float:
        """The smaller radius over the larger."""
        small, large = sorted(
            max(float(np.ravel(radius)[0]), 0.0) for radius in self.spec.radii(copies.props)
        )
        return small / large if large else 1.0

    def can_batch(self, props: Any) -> bool:
        base, top = self.spec.radii(props)
        is_one_shape = base is top or not np.any(top) or not (np.ndim(base) or np.ndim(top))
        return is_one_shape and super().can_batch(props)

    def shaped(self, copies: PlacedCopies) -> PlacedCopies:
        (base, top), radii = (
            map(copies.vectors, self.spec.ends(copies.props)),
            copies.vectors(self.spec.radii(copies.props)),
        )
        widens = radii[:, 1:] > np.maximum(radii[:, :1], 0.0)
        base, way = np.where(widens, top, base), np.where(widens, base - top, top - base)
        height, radius = norms(way), radii.max(axis=1)
        frames = frames_along(np.where(height[:, None] > 0, units(way), (0.0, 0.0, 1.0)))
        sizes = np.stack([radius, radius, height * (radius > 0)], axis=1)
        return sized(copies.within(base, frames), sizes)

    def faces(self, copies: PlacedCopies, colors: np.ndarray) -> Iterator[Primitive]:
        sides = sides_for(copies.reach(2))
        faces = unit_frustum(sides, self._taper(copies), not self.spec.open, fine=sides > 24)
        self.require_faces(copies.size * len(faces.triangles))
        yield copies.mesh(faces, colors, closed=not self.spec.open)

    def edges(self, copies: PlacedCopies) -> np.ndarray:
        top = self._taper(copies)
        outlines = [frustum_outline(*viewer, top) for viewer in copies.viewers()]
        return with_outlines(frustum_rims(sides_for(copies.reach(2)), top), outlines)


class ConeBuilder(CylinderBuilder[ConeSpec]):
    spec_type = ConeSpec
