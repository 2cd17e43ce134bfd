"""The `cuboid` object."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from animc.geometry.solids.shapes import cube_edges, unit_cube
from animc.objects.space.copies import PlacedCopies
from animc.objects.space.solid import SolidBuilder, SolidSpec, sized
from animc.scenegraph.depth import Primitive
from animc.schema.common_forms import POINT
from animc.schema.forms import Kind, SignalForm
from animc.schema.keys import TripleKey, Values
from animc.schema.spec import Problem


class CuboidSpec(SolidSpec):
    """A box, in a view with `z`, with its middle at `at`. A `stroke` draws its edges."""

    size = TripleKey(
        SignalForm(Kind.SIZE, least=0, in_depth=True), "Along x, y and z; one number makes a cube.", "40px"
    )
    from_ = TripleKey(POINT, "With `to`: one corner, relative to `at`.", "[0, 0, 0]")
    to = TripleKey(POINT, "In place of `size`: the opposite corner.")

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of("a cuboid", CuboidSpec.size, CuboidSpec.to, needed=False)
        yield from self.only_with(CuboidSpec.to, CuboidSpec.from_)

    def diagonal(self, values: Any) -> tuple[Any, Any]:
        """Two opposite corners, as formulas or as numbers."""
        if self.has(CuboidSpec.to):
            return values[CuboidSpec.from_], values[CuboidSpec.to]
        return tuple(side / -2 for side in values[CuboidSpec.size]), tuple(
            side / 2 for side in values[CuboidSpec.size]
        )

    def corners(self, values: Values) -> list[Any]:
        return list(product(*zip(*self.diagonal(values), strict=True)))


class CuboidBuilder(SolidBuilder[CuboidSpec]):
    spec_type = CuboidSpec

    def shaped(self, copies: PlacedCopies) -> PlacedCopies:
        first, last = map(copies.vectors, self.spec.diagonal(copies.props))
        return sized(copies.within((first + last) / 2, np.eye(3)), np.abs(last - first))

    def faces(self, copies: PlacedCopies, colors: np.ndarray) -> Iterator[Primitive]:
        self.require_faces(copies.size * len(unit_cube().triangles))
        yield copies.mesh(unit_cube(), colors, closed=True)

    def edges(self, copies: PlacedCopies) -> np.ndarray:
        return cube_edges()
