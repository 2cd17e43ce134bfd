"""The optics of one scene: declares its rays, lenses and optical shapes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from animc.bind.entity import Entity, Space
from animc.bind.lazy import Lazy
from animc.bind.optics.bench import Bench
from animc.bind.optics.colors import declare_colors
from animc.bind.optics.presence import Presences
from animc.bind.optics.rays import BoundRay
from animc.diagnostics import InputError
from animc.expr.graph import Node
from animc.expr.state import Slot
from animc.expr.values import Value
from animc.schema.optics.keys import LensSpec, OpticalKeys, RaySpec

_NOT_SIMULATED = (
    "the simulation cannot read where a ray goes",
    "only what is drawn, plots, checks and data can; give the simulation a formula instead",
)
_CYCLE_HINT = "a ray depends on all mirrors, media and lenses, so none of them can depend on a ray"
_RESULTS = {"tip": (0, 1), "direction": (2, 3), "turns": (4,)}


class Optics:
    def __init__(self, scene: Entity) -> None:
        self.presences = Presences(scene.root)
        self._marker = scene.graph.slot("rays", varies=False)
        self._benches: dict[Space, Lazy[Bench]] = {}
        self._members: list[Entity] = []

    @property
    def not_simulated(self) -> dict[Slot, tuple[str, str]]:
        return {self._marker: _NOT_SIMULATED}

    def declare(self, entity: Entity) -> None:
        """Call it after its keys are declared, and before their defaults."""
        if entity.space.has_depth:
            if isinstance(entity.spec, OpticalKeys):  # a ray or a lens is refused by its type
                hint = 'remove "z" from the view, or put the optics in a panel'
                entity.binding.report.error(
                    "light rays are traced only in a flat view", entity.spec.span, hint
                )
            return
        declare_colors(entity)
        self._members.append(entity)
        if not isinstance(entity.spec, RaySpec):
            return
        lazy = partial(Lazy, entity.binding.resolver, span=entity.spec.span, cycle_hint=_CYCLE_HINT)
        if entity.space not in self._benches:
            self._benches[entity.space] = lazy(
                "what rays meet", compute=partial(Bench, entity.space, self.presences)
            )
        entity.contents = lazy(f"the way of {entity.name}", compute=partial(self._bound, entity))
        for name, places in _RESULTS.items():
            entity.derived[name] = partial(_result, entity, places)

    def _bound(self, ray: Entity[Any]) -> BoundRay:
        with ray.binding.resolver.noting_units() as units:
            bound = BoundRay(ray, self._benches[ray.space].get(), self._marker)
            units.clear()  # a tip is no angle, though it follows from some
        return bound

    def lazies(self) -> Iterator[Lazy[object]]:
        for one in self._members:
            if isinstance(one.spec, RaySpec):
                yield one.contents
            elif isinstance(one.spec, LensSpec):
                yield one.lazy("focus", one.spec.span, partial(_require_focus, one))


def _result(ray: Entity, places: tuple[int, ...]) -> Value:
    nodes: tuple[Node, ...] = tuple(map(ray.contents.get().result, places))
    return nodes if len(nodes) > 1 else nodes[0]


def _require_focus(lens: Entity) -> None:
    if lens.values[LensSpec.focal_length].constant == 0:
        hint = "it is positive for a converging lens, and negative for a diverging one"
        raise InputError("a focal length cannot be 0", lens.spec.span_of(LensSpec.focal_length), hint)
