"""A scene inside another: its own plan, and what formulas outside read of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any, Protocol

import numpy as np

from animc.bind.bounding_boxes import BoundingBox, target_box
from animc.bind.entity import Binding, Entity, Site
from animc.bind.formulas.references import Reference, resolved
from animc.bind.inheritance import Inheritance
from animc.bind.lazy import Lazy
from animc.bind.plan import Plan
from animc.bind.scope import Comparable, Namespace, UserFunction
from animc.diagnostics import InputError, Report, did_you_mean
from animc.expr.graph import Node
from animc.expr.program import Program, constant_value
from animc.expr.state import Numbers, Slot, State
from animc.expr.values import BoxNodes, Text, TextTemplate, Value, WrongKind, map_nodes
from animc.schema.document import Document
from animc.schema.embedded import EmbeddedSceneSpec

SceneBinder = Callable[[Document, Report], Plan]


class StartedScene(Protocol):
    """An inner scene's `Run` and `SceneLayout`, whose types belong to later stages."""

    run: Any
    layout: Any


class EmbeddedScene(Entity[EmbeddedSceneSpec], Namespace):
    """A `scene` object. The values that its id gives are functions of the outer `time`."""

    start: Callable[[], StartedScene]  # simulates the inner scene; a later stage sets it

    def __init__(
        self, spec: EmbeddedSceneSpec, binding: Binding, parent: Entity, place: int, bind: SceneBinder
    ) -> None:
        super().__init__(spec, binding, parent, place)
        self.plan: Lazy[Plan] = self.lazy(
            "file", spec.where(EmbeddedSceneSpec.file), partial(self._bind, bind), once=True
        )
        self.marker = self.graph.slot(self.name)  # every value from inside reads it, and so can be recognized
        self._cached_state: tuple[float, State] | None = None

    def _bind(self, bind: SceneBinder) -> Plan:
        spec, inherited, report = self.spec, Inheritance(self), Report()
        if spec.opener is None:
            raise InputError([])  # that "file" is missing has been reported
        with report.collecting():
            plan = bind(inherited.themed(spec.opener(spec, inherited, report)), report)
            self.binding.report.extend(report.diagnostics)
            return plan
        raise InputError(report.diagnostics)

    @cached_property
    def started(self) -> StartedScene:
        return self.start()

    def own_time(self, time: float) -> float:
        return min(time, float(self.plan.get().settings.duration))

    def _value_at(self, program: Program, time: Numbers) -> Numbers:
        if isinstance(time, np.ndarray):
            return np.reshape([self._value_at(program, each) for each in time.ravel().tolist()], time.shape)
        if self._cached_state is None or self._cached_state[0] != time:
            self._cached_state = time, self.started.run.shown_at(self.own_time(time))
        return float(program.checked(self._cached_state[1])[0])

    def member(self, name: str, site: Site) -> Any:
        scene = self.plan.get().scene
        if name == "t":
            return self.exported(scene.graph.t)
        if name == "bbox" and name not in scene.scope.names:
            return BoundingBox(self.name, self.box(site))
        if name in ("dt", "duration") and name not in scene.scope.names:
            return self.exported(scene.values.lazies[name].get())
        if (meaning := scene.scope.find(name)) is None:
            known = [key for key, other in scene.scope.names.items() if not isinstance(other, UserFunction)]
            hint = did_you_mean(name, known) or f"it has {', '.join(['t', *known])}"
            raise WrongKind(f'the scene "{self.name}" has no "{name}"', hint)
        return self.exported(resolved(meaning))

    def box(self, site: Site) -> BoxNodes:
        return target_box(self, site)

    def exported(self, found: Any) -> Any:
        """A value or an object of the inner scene, as the outer one sees it."""
        if isinstance(found, Comparable):
            found = found.as_value(self.plan.get().scene.site("outside", follows_t=False))
        if isinstance(found, Namespace):
            return EmbeddedReference(self, found)
        if isinstance(found, Text):
            return self.binding.text(self._plain_template(found))
        return tuple(map(self.exported, found)) if isinstance(found, tuple) else map_nodes(self._node, found)

    def _plain_template(self, text: Text) -> TextTemplate:
        number = text.number.constant
        template = None if number is None else self.plan.get().binding.templates[int(number)]
        if template is None or not all(isinstance(part, str) for part in template.parts):
            raise WrongKind(f'only plain, constant text can be read from the scene "{self.name}"')
        return template

    def _node(self, inner: Node) -> Node:
        graph, scene = self.graph, self.plan.get().scene
        if (number := constant_value(inner)) is not None:
            return graph.number(number)
        inner = scene.space.resolve_px(inner)
        moving = [each.inside for each in scene.subtree() if each.inside and not each.inside.fixed]
        if any(inner.reads.intersection(space.px_slots) for space in moving):
            raise WrongKind(f'this is in px of a moving view, so only the scene "{self.name}" can read it')
        return graph.combine("call", [graph.time], (self._value_at, (Program([inner]),)), reads=[self.marker])


class EmbeddedReference(Reference):
    """An object, event or table of an inner scene. It is a Reference so that it can take an index."""

    def __init__(self, embedded: EmbeddedScene, namespace: Namespace) -> None:
        super().__init__(embedded)
        self._scene, self._namespace, self.name = embedded, namespace, f"{embedded.name}.{namespace.name}"
        self._site = embedded.plan.get().scene.site("outside", follows_t=False)

    def copy(self, index: Node, site: Site) -> Reference:
        if not isinstance(self._namespace, Reference) or index.constant is None:
            raise WrongKind("in an inner scene, only copies take an index, and it must be a constant")
        return EmbeddedReference(
            self._scene, self._namespace.copy(self._site.graph.number(index.constant), self._site)
        )

    def box(self, site: Site) -> BoxNodes:
        hint = f"use the box of the whole scene, {self._scene.name}, or place this inside that scene"
        raise WrongKind("the box of an object in an inner scene cannot be read from outside", hint)

    def member(self, name: str, site: Site) -> Value | Namespace:
        if (
            name == "bbox"
            and isinstance(self._namespace, Reference)
            and name not in self._namespace.entity.scope.names
        ):
            return BoundingBox(self.name, self.box(site))
        try:
            return self._scene.exported(self._namespace.member(name, self._site))
        except WrongKind as error:
            if not error.message.endswith("has many copies"):
                raise
            hint = f"read one, as in {self.name}[0].{name}, or take their mean in the inner scene's model"
            raise WrongKind(error.message, hint) from None


def embedded_scenes(scene: Entity) -> Iterator[EmbeddedScene]:
    return (entity for entity in scene.subtree() if isinstance(entity, EmbeddedScene))


def embedded_slots(scene: Entity) -> dict[Slot, tuple[str, str]]:
    """What the simulation cannot read of inner scenes, each with a message and a hint."""
    hint = "an inner scene's values serve drawing, series and checks; to couple two models, put them in one"
    return {
        embedded.marker: (f'the simulation cannot read the scene "{embedded.name}"', hint)
        for embedded in embedded_scenes(scene)
    }
