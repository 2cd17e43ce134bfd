"""The preview's inspector: the model's values in a frame, and the coordinate system of each view."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from typing import Any

from animc.bind.entity import Entity
from animc.bind.formulas.references import live_count, own_value
from animc.bind.lazy import Lazy
from animc.compose.staging import StagedRun
from animc.expr.graph import Node
from animc.expr.grids.readings import summary
from animc.expr.program import Program
from animc.expr.state import T
from animc.expr.values import Value, is_point, is_triple, nodes_of
from animc.pipeline.loaded_scene import LoadedScene
from animc.preview.angles import angle_names
from animc.preview.views import ViewLocator
from animc.schema.objects import ObjectSpec

_MOST_VALUES = 200


class Inspector:
    """Reads one plain scene. `hidden` names the params that sliders show already."""

    def __init__(self, scene: LoadedScene, hidden: Collection[str]) -> None:
        self._take_number = scene.lazy_run.take_number
        self._takes = [_TakeInspector(take, hidden) for take in scene.takes]

    def read(self, time: float, size: tuple[int, int]) -> dict[str, Any]:
        return self._takes[self._take_number(time)].read(time, size)


class _TakeInspector:
    def __init__(self, take: StagedRun, hidden: Collection[str]) -> None:
        self._run, root = take.run, take.run.plan.scene
        named = [pair for entity in root.subtree() for pair in _values_of(entity) if pair[0] not in hidden]
        self._values = [(name, Program(list(nodes_of(value)))) for name, value in named[:_MOST_VALUES]]
        angles = angle_names(take.run.plan)
        own = {name: name.rpartition(".")[2].rstrip("'") for name, _ in self._values}
        self._angles = [name for name, bare in own.items() if bare in angles]
        self._views = ViewLocator(take.run, take.layout)

    def read(self, time: float, size: tuple[int, int]) -> dict[str, Any]:
        state = self._run.shown_at(time)
        views = self._views.within((0, 0, *size), state)  # First, as it tells the state how long a px is.
        values = [(name, _finite(program(state))) for name, program in self._values]
        return {"values": [("t", [state[T]]), *values], "angles": self._angles, "views": views}


def _values_of(entity: Entity) -> Iterator[tuple[str, Value]]:
    prefix = f"{entity.name}." if entity.parent else ""
    if entity.copies:
        if entity.own_copies and entity.own_copies.parent is None and entity.own_copies.dynamic:
            yield f"{prefix}count", live_count(entity, None)
        return
    for name, meaning in entity.names.items():
        value = meaning.get() if isinstance(meaning, Lazy) else ()
        if isinstance(value, Node) or is_point(value) or (entity.binding.has_depth and is_triple(value)):
            yield from _summarised(prefix + name, entity.space.resolve_px(value))
    if entity.spec.is_circuit_part and entity.id:
        yield from ((prefix + name, own_value(entity, name)) for name in ("current", "voltage"))
    if entity.is_body:
        yield from (
            (prefix + key, entity.values[key])
            for key in (ObjectSpec.at, ObjectSpec.velocity)
            if key in entity.values
        )


def _summarised(name: str, value: Value) -> Iterator[tuple[str, Value]]:
    """The value itself, or for one of a grid's cells, its least, mean and greatest."""
    cells = next((node.copies for node in nodes_of(value) if node.copies), None)
    if cells is None:
        yield name, value
    elif isinstance(value, Node):
        yield from summary(name, value, cells)


def _finite(numbers: tuple[Any, ...]) -> list[float | None]:
    """JSON has no infinity."""
    return [float(number) if math.isfinite(number) else None for number in numbers]
