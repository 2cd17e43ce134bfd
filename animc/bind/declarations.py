"""The first pass of binding: every object and every name is declared. Inner scenes are then bound whole."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from animc.bind import styles
from animc.bind.embedded import EmbeddedScene, SceneBinder, embedded_scenes
from animc.bind.entity import Binding, BoundRecord, Entity, Scope
from animc.bind.formulas.event_times import EventTime
from animc.bind.formulas.references import Reference
from animc.bind.formulas.signals import ANY, bind_keeping_px
from animc.bind.measurements import declare_data
from animc.bind.mechanics.members import Members
from animc.bind.physics.bodies import Body
from animc.bind.physics.copies import declare_copies
from animc.bind.physics.models import Variable, declare_model
from animc.bind.physics.springs import declare_force_ids
from animc.bind.placement import declare_placement
from animc.bind.records import declare_keys
from animc.bind.strings import bind_texts, declare_strings
from animc.bind.timing import NO_VIDEO_TIME, declare_time_scale
from animc.diagnostics import InputError
from animc.expr.tokens import NAME_RULE, as_name
from animc.expr.values import Color, Value, describe, nodes_of
from animc.schema.document import SETTINGS, Document, ParamSpec
from animc.schema.embedded import EmbeddedSceneSpec
from animc.schema.forms import Kind, SignalForm, Word
from animc.schema.keys import AnyKey
from animc.schema.mechanics.apparatus import HingeSpec, LinkSpec, PulleySpec
from animc.schema.objects import ObjectSpec
from animc.schema.stages import ContainerKeys

if TYPE_CHECKING:
    from animc.bind.mechanics.hinges import Hinge
    from animc.bind.mechanics.links import Link
    from animc.bind.steps.binder import StepBinder

_BOUND_ELSEWHERE = (
    Document.objects,
    Document.events,
    ObjectSpec.emit,
    ObjectSpec.count,
    Document.theme,
    Document.steps,
)


def _same_kind(one: Value, other: Value) -> bool:
    """A list may change its length, and one of three numbers is also a colour."""
    if isinstance(one, tuple) and isinstance(other, tuple):
        return _same_kind(one[0], other[0])
    if isinstance(one, Color) or isinstance(other, Color):
        return all(isinstance(v, Color) or (isinstance(v, tuple) and len(v) == 3) for v in (one, other))
    return type(one) is type(other)


class Declarations:
    """Builds the entities of a scene. `stateful` lists the variables and bodies among them."""

    def __init__(self, binding: Binding, bind_inner: SceneBinder) -> None:
        self.binding, self._bind_inner = binding, bind_inner
        self.stateful: list[Variable | Body] = []
        self.joints: dict[Entity, Link | Hinge] = {}
        self.params: dict[str, Any] = {}
        self._accents: Iterator[int] = itertools.count()
        self.scene: Entity[Document] = Entity(binding.document, binding, None)
        scene = self.scene
        binding.theme = scene.lazy(
            "theme", scene.spec.where(Document.theme), partial(styles.bind_theme, scene), once=True
        )
        for word, param in scene.spec.params:
            with binding.report.collecting():
                self._declare_param(word, param)
        declare_data(scene)
        if scene.spec.has_records:
            from animc.bind.programs import playback

            playback.declare_playbacks(scene)
        if scene.spec.fits:
            from animc.bind.plots.fits import declare_fits

            declare_fits(scene)
        self._declare(scene)
        declare_strings(scene)
        if diagrams := [one for one in scene.subtree() if one.spec.shows_forces]:
            from animc.bind.mechanics.free_bodies import declare_diagrams

            declare_diagrams(diagrams)
        self.circuit_parts = [one for one in scene.subtree() if one.spec.is_circuit_part]
        if self.circuit_parts:
            from animc.bind.circuits.declaration import declare_parts

            self.circuit_solution = declare_parts(self.circuit_parts)
        self.steps: StepBinder | None = None
        if scene.spec.has(Document.steps):
            from animc.bind.steps import binder

            self.steps = binder.StepBinder(scene)
        for stage in (one for one in scene.subtree() if any(one.spec.logs)):
            from animc.bind.plots.log_scales import declare_log_scales

            with binding.report.collecting():
                declare_log_scales(stage)
        for inner in embedded_scenes(scene):
            with binding.report.collecting():
                inner.plan.get()

    def _declare_param(self, word: Word, param: ParamSpec) -> None:
        scene, name = self.scene, as_name(word.text)
        if name is None or name.endswith("'"):
            raise InputError(f'"{word.text}" cannot be the name of a param', word.span, NAME_RULE)
        if name in SETTINGS:
            hint = f'write "{name}" at the top of the scene, outside "params"'
            raise InputError(f'"{name}" is a setting, so no param can have that name', word.span, hint)
        self.params[name] = scene.lazy(name, word.span, partial(self._param_value, name, param))
        scene.scope.define(name, self.params[name], word.span)
        slider = declare_keys(
            BoundRecord(param), scene, scene.scope, f"params.{name}.", skip=(ParamSpec.value,)
        )
        scene.inner[Document.params] = (*scene.parts(Document.params), slider)

    def _param_value(self, name: str, param: ParamSpec) -> Value:
        if param.text:
            return self.binding.plain_text(param.text.text, param.text.span)
        if param.was_read(ParamSpec.texts):
            return bind_texts(self.scene, name, param)
        if param.value is None:
            raise InputError([])  # reported when the file was read
        value = bind_keeping_px(
            param.value, SignalForm(Kind.ANY), self.scene.site(f"params.{name}", follows_t=False)
        )
        first = self.binding.changes.at_first(value)  # it follows the params that steps change
        if reads := {slot for node in nodes_of(first) for slot in node.reads} - {self.scene.graph.px.data}:
            hint = (
                NO_VIDEO_TIME if self.binding.step_time_marker in reads else 'put what changes under "model"'
            )
            raise InputError("a param is a constant", param.value.span, hint)
        return value

    def require_declared_kind(self, word: Word, param: ParamSpec) -> None:
        """Refuses an override that is, say, a point where the file has a number."""
        name = as_name(word.text)
        if param.declared is None or param.value is None or name not in self.params:
            return
        value = self.params[name].get()
        try:
            declared = bind_keeping_px(
                param.declared, ANY, self.scene.site(f"params.{name}", follows_t=False)
            )
        except InputError:
            return  # it has no kind to keep
        if not _same_kind(declared, value):
            message = f'"{name}" is {describe(declared)}, so it cannot be set to {describe(value)}'
            hint = f"give it {describe(declared)}, as at {param.declared.span}"
            self.params[name].refuse(InputError(message, param.value.span, hint))

    def _declare(self, entity: Entity) -> None:
        spec, report = entity.spec, self.binding.report
        if entity.inside:
            entity.inside.palette = entity.lazy(
                "background", spec.span, partial(styles.palette_of, entity.inside), once=True
            )
            entity.inside.members = entity.lazy(
                "objects", spec.span, partial(Members, entity.inside), once=True
            )
        if entity.parent:
            declare_copies(entity)
            if entity.local:
                from animc.bind.definitions.instances import declare_local_names

                declare_local_names(entity)
            if word := spec.get(ObjectSpec.id):
                with report.collecting():
                    entity.parent.top_scope_at(word.span).define(
                        word.text,
                        entity if isinstance(entity, EmbeddedScene) else Reference(entity),
                        word.span,
                    )
        keys_scope = entity.scope
        if spec.has_cells:
            from animc.bind.grids.declaration import declare_cells

            keys_scope = declare_cells(entity)
        self.stateful += declare_model(entity)
        for event in spec.events:
            if event.id:
                with report.collecting():
                    time = EventTime(entity.full_name(event.id), entity.graph)
                    entity.top_scope_at(event.id.span).define(event.id.text, time, event.id.span)
                    self.binding.event_times.append(time)
        if spec.is_group:
            from animc.bind.groups.declaration import enter_group

            enter_group(entity)
        self._declare_keys(entity, keys_scope)
        declare_force_ids(entity)
        for place, child in enumerate(spec.get(ContainerKeys.objects)):
            inner = (
                EmbeddedScene(child, self.binding, entity, place, self._bind_inner)
                if isinstance(child, EmbeddedSceneSpec)
                else Entity(child.settled_in(spec), self.binding, entity, place)
            )
            entity.children.append(inner)
            self._declare(inner)
        if spec.is_group:
            from animc.bind.groups.declaration import complete_group

            complete_group(entity)

    def _declare_keys(self, entity: Entity, scope: Scope) -> None:
        spec, graph, lazies = entity.spec, entity.graph, entity.values.lazies
        if entity.parent is None:
            declare_keys(entity, entity, entity.scope, skip=_BOUND_ELSEWHERE)
            declare_time_scale(self.scene)
            styles.declare_theme_colors(self.scene)
            return
        sampled = entity.scope if entity.cells else None
        skip = (*_BOUND_ELSEWHERE, *spec.declared_by_itself(entity))
        if spec.samples:
            entity.samples = graph.population(entity.name, entity.copies, dynamic=True, sampled=True)
            entity.sample_slots = {name: graph.slot(name, entity.samples) for name in spec.samples}
            sampled = entity.scope.inner(entity.sample_names(), entity.samples)
        declare_keys(entity, entity, scope, skip=skip, sampled=sampled)
        if entity.local:
            from animc.bind.definitions.instances import declare_defined_keys

            declare_defined_keys(entity, skip=_BOUND_ELSEWHERE)
        for key in spec.completes:
            lazies[key] = entity.lazy(
                key, spec.where(key), partial(self._completed, entity, key, lazies.get(key))
            )
        if spec.is_optical:
            from animc.bind.optics.declaration import Optics

            self.binding.optics = self.binding.optics or Optics(self.scene)
            self.binding.optics.declare(entity)
        styles.declare_defaults(entity, self._accents)
        declare_placement(entity)
        if entity.is_body:
            self.stateful.append(Body(entity))
        elif isinstance(spec, LinkSpec | HingeSpec | PulleySpec):
            from animc.bind.mechanics.joints import declare_joint

            declare_joint(entity, self.joints)

    @staticmethod
    def _completed(entity: Entity, key: AnyKey, written: Any) -> Value:
        return entity.spec.completed(
            key, written.get() if written else None, entity.values, entity.space.px[0]
        )
