"""The base classes of the object types that have depth."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar

import numpy as np

from animc import limits
from animc.bind.entity import Entity, S
from animc.diagnostics import InputError
from animc.expr.values import GradientNodes
from animc.frame.builder import BuildContext, Builder
from animc.objects.space.copies import PlacedCopies
from animc.scenegraph.depth import Primitive
from animc.scenegraph.nodes import DepthNode, SceneNode
from animc.schema.keys import AnyKey, ArrayProperties
from animc.schema.objects import ObjectSpec
from animc.schema.space.keys import InSpace
from animc.schema.spec import Problem

_SOLID = (0.0, 0.0, 0.0, 1.0)


class DrawnInSpace(InSpace):
    flat_keys: ClassVar[Mapping[str, str]] = {}  # those of the flat type that mean nothing here, with hints

    def problems(self) -> Iterator[Problem]:
        if refused := [key for key in self.flat_keys if key in self.spans]:
            for key in refused:
                yield Problem(key, f'"{key}" does not work in a view with "z"', self.flat_keys[key])
        else:
            yield from super().problems()

    def axis_without_turn(self, hint: str) -> Iterator[Problem]:
        """For a type whose `axis` one might take for its direction."""
        if self.has(ObjectSpec.axis) and not (self.has(ObjectSpec.rotation) or self.has(ObjectSpec.spin)):
            yield Problem(ObjectSpec.axis, '"axis" is only what "rotation" turns it about', hint)


class SpaceBuilder(Builder[S]):
    """A subclass gives the `primitives` of any number of copies at once."""

    alike: ClassVar[tuple[AnyKey, ...]] = ()  # copies that differ in these are built one by one

    def __init__(self, entity: Entity[S]) -> None:
        super().__init__(entity)
        for key in (ObjectSpec.fill, ObjectSpec.stroke):
            if isinstance(entity.values.get(key), GradientNodes):
                hint = (
                    'give it one colour; a "surface" can take a formula, as in "fill: colormap(viridis, z)"'
                )
                raise InputError('a gradient does not work in a view with "z"', self.spec.where(key), hint)

    def primitives(self, copies: PlacedCopies) -> Iterable[Primitive]:
        """In the eye's coordinates."""
        raise NotImplementedError

    def can_batch(self, props: ArrayProperties) -> bool:
        return not _differs(tuple(props.get(key) for key in (ObjectSpec.dash, *self.alike)))

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        return self.nodes(PlacedCopies.of(context))

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        return self.nodes(self.measured(context))

    def measured(self, context: BuildContext) -> PlacedCopies:
        return self.whole(PlacedCopies.of(context))

    def whole(self, copies: PlacedCopies) -> PlacedCopies:
        """Wholly revealed, and whatever their colours are."""
        paint = (self.spec.default_paint or ("stroke",))[0]
        props: Any = {"stroke_width": 1.0} | dict(copies.props) | {paint: _SOLID}  # type: ignore[call-overload]
        return copies._replace(props=props, reveal=np.ones(copies.size))

    @np.errstate(all="ignore")
    def nodes(self, copies: PlacedCopies) -> list[SceneNode]:
        return projected(copies, self.primitives(copies))

    def require_faces(self, count: int) -> None:
        """Before so many are made."""
        hint = "make fewer copies, or use points or small spheres, which take no faces"
        limits.require_within(count, limits.FACES, "faces", self.spec.where(ObjectSpec.count), hint)


class SampledBuilder(SpaceBuilder[S]):
    """It samples formulas in the frame's state, for one copy at a time."""

    def sampled_nodes(self, context: BuildContext, copy: PlacedCopies) -> list[SceneNode]:
        raise NotImplementedError

    def can_batch(self, props: ArrayProperties) -> bool:
        return False

    @np.errstate(all="ignore")
    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        return self.sampled_nodes(context, PlacedCopies.of(context))

    @np.errstate(all="ignore")
    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        return self.sampled_nodes(context, self.measured(context))


def projected(copies: PlacedCopies, primitives: Iterable[Primitive]) -> list[SceneNode]:
    seen = tuple(copies.placement.projected(each) for each in primitives)
    return [DepthNode(seen)] if seen else []


def _differs(value: Any) -> bool:
    return any(map(_differs, value)) if isinstance(value, tuple) else isinstance(value, np.ndarray)
