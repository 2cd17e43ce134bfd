"""The `sphere` object."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from animc.bind.entity import Entity
from animc.effects.crowd_size import is_many
from animc.expr.functions import length
from animc.expr.graph import Node
from animc.expr.values import Point
from animc.geometry.solids.shapes import sides_for, sphere_outline, unit_circle, unit_sphere
from animc.geometry.solids.vectors import dots, norms
from animc.objects.space.copies import PlacedCopies
from animc.objects.space.solid import SolidBuilder, SolidSpec, sized, with_outlines
from animc.scenegraph.depth import Balls, Primitive
from animc.schema.common_forms import EXTENT
from animc.schema.keys import NumberKey, Values
from animc.schema.space.keys import SpaceExtent

_LARGEST_BALL = 24.0  # px; perspective draws a larger sphere visibly oval, which takes faces


class SphereSpec(SolidSpec):
    """A ball, in a view with `z`. A `stroke` draws its outline and its equator."""

    is_round = True

    radius = NumberKey(EXTENT, "Its radius.", "20px")

    @property
    def keeps_proportions(self) -> bool:
        return True

    def reach(self, values: Values, direction: Point) -> Node:
        return values[SphereSpec.radius] * length(direction)

    def round_radius(self, values: Values) -> Node:
        return values[SphereSpec.radius]

    def space_extents(self, values: Values, samples: Mapping[str, Node]) -> list[SpaceExtent]:
        return [
            one._replace(radius=values[SphereSpec.radius]) for one in super().space_extents(values, samples)
        ]


class SphereBuilder(SolidBuilder[SphereSpec]):
    spec_type = SphereSpec

    def __init__(self, entity: Entity[SphereSpec]) -> None:
        super().__init__(entity)
        self._many = is_many(entity)

    def shaped(self, copies: PlacedCopies) -> PlacedCopies:
        return sized(copies._replace(axes=copies.rigid), copies.numbers(SphereSpec.radius))

    def faces(self, copies: PlacedCopies, colors: np.ndarray) -> Iterator[Primitive]:
        radii, reach = norms(copies.axes[:, 0]), copies.reach()
        products = dots(copies.axes[:, :, None], copies.axes[:, None]) / (radii * radii)[:, None, None]
        if (self._many or reach <= _LARGEST_BALL) and (np.abs(products - np.eye(3)) < 1e-6).all():
            yield Balls(copies.origins, radii, colors)
            return
        faces = unit_sphere(min(sides_for(reach), 128))
        self.require_faces(copies.size * len(faces.triangles))
        mesh = copies.mesh(faces, colors, closed=True)
        yield replace(mesh, back_colors=mesh.colors * 0)  # as of a ball, only the near side shows

    def edges(self, copies: PlacedCopies) -> np.ndarray:
        sides = sides_for(copies.reach())
        return with_outlines(unit_circle(sides), [sphere_outline(*one, sides) for one in copies.viewers()])
