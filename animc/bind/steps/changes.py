"""`change`: makes a key, or a param, a signal that moves from each of its values to the next."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from animc.bind.embedded import EmbeddedScene
from animc.bind.entity import BoundRecord, Entity, Scope, Site, Space
from animc.bind.formulas.references import COPY_NAMES, Reference
from animc.bind.formulas.signals import ANY, bind_keeping_px
from animc.bind.lazy import Lazy
from animc.bind.plots.log_scales import charted_range
from animc.bind.records import bind_key
from animc.bind.scope import NameScope, Namespace
from animc.bind.steps.simulated_changes import SimulatedChanges
from animc.bind.steps.storyboard import SAME_TIME, Interval, TextChange, ViewChange
from animc.bind.steps.targets import StepText, resolve_target
from animc.diagnostics import InputError, Span, did_you_mean
from animc.expr import operations
from animc.expr.graph import Node
from animc.expr.keyframes import Ease, keyed
from animc.expr.parser import Expr
from animc.expr.signal import Formula
from animc.expr.values import (
    ADD_Z,
    Color,
    Text,
    Value,
    WrongKind,
    alike,
    color_of,
    describe,
    is_wider,
    map_nodes,
    padded,
    shaped_like,
)
from animc.schema.document import Document
from animc.schema.forms import CodeFile, Kind, SignalForm, signal_form
from animc.schema.objects import TURNING_KEYS, AreaKeys, ObjectSpec
from animc.schema.stages import StageKeys, ViewSpec
from animc.schema.steps import NewValue

_COORDINATES = {"x": 0, "y": 1, "z": 2}
_VARIABLE_HINT = 'a step changes params and drawn keys; an event can "set" a variable'
_CYCLE_HINT = (
    "a new value may use the one before by its own name, as in k: k + 1, but not through another key"
)


class _Entry(NamedTuple):
    """One new value for a key."""

    step: int
    value: NewValue
    copy: int | None
    axis: int | None  # if it is for one coordinate of a point


@dataclass(eq=False)
class _ChangedKey:
    entity: Entity
    name: str  # in its record
    path: str  # from its entity, with the records in between
    form: SignalForm
    is_param: bool
    first: Lazy[Any]  # as the file has it
    entries: list[_Entry] = field(default_factory=list)
    after: dict[int, Lazy[Any]] = field(default_factory=dict)  # its value after each step that changes it
    before: dict[int, Lazy[Any]] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return f"{self.entity.name}.{self.path}" if self.entity.parent else self.path


class _Earlier(Reference):
    """An object whose keys have the values from before the step that changes them."""

    def __init__(self, entity: Entity, before: dict[str, Lazy[Any]], is_self: bool = False) -> None:
        super().__init__(entity, is_self=is_self)
        self._before = before

    def member(self, name: str, site: Site) -> Value | Namespace:
        if name in self._before:
            return self._before[name].get()
        if name in _COORDINATES and ObjectSpec.at in self._before and name not in self.entity.names:
            return self._before[ObjectSpec.at].get()[_COORDINATES[name]]
        return super().member(name, site)


class Changes:
    """Call `declare` for every new value before anything is bound."""

    def __init__(
        self,
        scene: Entity[Document],
        interval: Callable[[int], Interval],
        ease: Callable[[int], Ease],
        simulated: Lazy[SimulatedChanges],
    ) -> None:
        self._scene, self._interval, self._ease, self._simulated = scene, interval, ease, simulated
        self._keys: dict[Lazy[Any], _ChangedKey] = {}
        self._of_step: dict[int, list[_ChangedKey]] = {}
        self._views: list[tuple[Space, int, str, NewValue]] = []

    def declare(self, step: int, value: NewValue) -> None:
        formula = Formula.read(*value.key)
        owner, names = _split(formula.tree)
        scene, span, copy = self._scene, value.key.span, None
        meaning = scene.scope.find(owner.value) if owner.kind == "name" else None
        if isinstance(meaning, Lazy):
            self._declare_param(step, value, owner.value, meaning, names)
            return
        entity: Entity = scene
        if owner.kind == "name" and meaning is None and owner.value in scene.spec.keys:
            names.insert(0, owner.value)
        elif owner.kind == "name" and meaning is None and not names:
            params = [word.text for word, _ in scene.spec.params]
            hint = did_you_mean(owner.value, params) or "name a param, or an object's key as in box.fill"
            raise InputError(f'the scene has no param "{owner.value}"', span, hint)
        else:
            entity, copy, part, text, _ = resolve_target(scene, formula, owner)
            if part is not None:
                hint = 'to recolour it, give it a param under "colors", and change that; "highlight" marks it'
                raise InputError(f"{text} is a part, which has no keys to change", span, hint)
            while len(names) > 1 and (inner := Reference(entity).inner(names[0])):
                entity, names = inner.entity, names[1:]
        if not names:
            key = "text" if "text" in entity.spec.keys else "at"
            raise InputError(
                f'which key of "{entity.name}" is to change?', span, f"write {value.key.text}.{key}"
            )
        if names == [StageKeys.view] and entity.spec.has_depth:
            raise InputError("which key of the view is to change?", span, "write view.azimuth: 90°")
        if names[0] == StageKeys.view and entity.inside and not entity.inside.has_depth:
            self._declare_view(step, value, entity.inside, names[1:])
        else:
            self._declare_key(_Entry(step, value, copy, None), entity, names)

    def _declare_param(
        self, step: int, value: NewValue, name: str, lazy: Lazy[Any], names: list[str]
    ) -> None:
        scene, span = self._scene, value.key.span
        param = next((spec for word, spec in scene.spec.params if word.text == name), None)
        if param is None:
            raise InputError(f'"{name}" is no param, so a step cannot change it', span, _VARIABLE_HINT)
        if names and (len(names) > 1 or names[0] not in _COORDINATES):
            raise InputError(f'"{name}" has no "{names[0]}"', span, f"change {name} as a whole")
        form = SignalForm(Kind.TEXT) if param.text else ANY
        entry = _Entry(step, value, None, _COORDINATES[names[0]] if names else None)
        self._add(lazy, entry, scene, name, name, form, is_param=True)

    def _declare_view(self, step: int, value: NewValue, space: Space, names: list[str]) -> None:
        if space.in_pixels:
            raise InputError("there is no view to change", value.key.span, 'add a "view", or use "zoom"')
        if names not in (["x"], ["y"]):
            hint = ADD_Z if names and names[0] in ("z", "azimuth", "elevation") else "write view.x: [0, 5]"
            raise InputError('of a view, "x" and "y" can change', value.key.span, hint)
        space.has_camera = True
        self._views.append((space, step, names[0], value))

    def _declare_key(self, entry: _Entry, entity: Entity, names: list[str]) -> None:
        record: BoundRecord[Any] = entity
        span, path = entry.value.key.span, list[str]()
        while len(names) > 1 and len(record.inner.get(names[0], ())) == 1:
            record, path, names = record.inner[names[0]][0], [*path, names[0]], names[1:]
        if record is entity and names[0] in _COORDINATES and names[0] not in entity.spec.keys:
            names = [ObjectSpec.at, *names]
        if (file := record.spec.keys.get(names[0])) and isinstance(file.form, CodeFile):
            text = entry.value.read(file.form).text  # another file is another text
            entry, names = entry._replace(value=entry.value._replace(read=lambda _: text)), ["text"]
        name, lazies = names[0], record.values.lazies
        if names[1:] in (["x"], ["y"], ["z"]):
            entry = entry._replace(axis=_COORDINATES[names[1]])
        elif len(names) > 1:
            raise InputError(f'"{entity.name}" has no "{".".join(names[:2])}" to change', span)
        label = ".".join([*[entity.name] * bool(entity.parent), *path, name])
        form = _changeable_form(entity, record, name, label, span)
        if name not in lazies and name == StageKeys.background and not entity.spec.has(StageKeys.background):
            lazies[name] = entity.lazy(name, span, partial(_paper_behind, entity))
        if name not in lazies and form.kind is Kind.MATRIX:
            if problem := next(entity.spec.replacing(matrix=None).problems(), None):
                raise InputError(problem.message, span, problem.hint)
            one, zero, axes = entity.graph.number(1), entity.graph.number(0), range(len(entity.space.zero))
            lazies[name] = entity.lazy(
                name, span, lambda: tuple(tuple(one if a == b else zero for b in axes) for a in axes)
            )
        if name not in lazies:
            if form.kind is not Kind.PAINT or not entity.spec.default_paint:
                raise InputError(f"{label} has no value to start from", span, f'write a "{name}" for it')
            lazies[name] = entity.lazy(name, span, partial(color_of, entity.graph, (0, 0, 0, 0)))
        self._add(lazies[name], entry, entity, name, ".".join([*path, name]), form)

    def _add(
        self,
        lazy: Lazy[Any],
        entry: _Entry,
        entity: Entity,
        name: str,
        path: str,
        form: SignalForm,
        is_param: bool = False,
    ) -> None:
        if lazy not in self._keys:
            first = lazy.redefine(partial(self._signal, lazy), _CYCLE_HINT)
            self._keys[lazy] = _ChangedKey(entity, name, path, form, is_param, first)
        key, span = self._keys[lazy], entry.value.key.span
        key.entries.append(entry)
        if entry.step not in key.after:
            key.before[entry.step] = next(reversed(key.after.values()), key.first)
            key.after[entry.step] = entity.lazy(path, span, partial(self._after, key, entry.step))
            self._of_step.setdefault(entry.step, []).append(key)
        if form.kind is Kind.ITEMS:
            entity.contents.versions = [key.first, *key.after.values()]

    def _scope(self, key: _ChangedKey, step: int) -> Scope:
        """That of the key, in which all that the step changes has its value from before."""
        entity, names = key.entity, dict[str, Any]()
        scope = entity.scope
        if entity.top_scope_at(entity.spec.span) is not self._scene.scope:  # a definition's names are its own
            own = {name: found for name in COPY_NAMES if (found := scope.find(name)) is not None}
            scope = NameScope(entity, self._scene.scope, entity.copies).inner(own)
        earlier: dict[Entity, dict[str, Lazy[Any]]] = {}
        for other in self._of_step[step]:
            if other.is_param:
                if scope.find(other.name) is self._scene.scope.find(other.name):
                    names[other.name] = other.before[step]
            elif other.path == other.name and other.entity.copies in (None, entity.copies):
                earlier.setdefault(other.entity, {})[other.name] = other.before[step]
        for owner, before in earlier.items():
            if owner.id and "." not in owner.id and not isinstance(owner, EmbeddedScene):
                names[owner.id] = _Earlier(owner, before)
            if owner is entity and entity.parent and scope.find("self") is None:
                names["self"] = _Earlier(owner, before, is_self=True)
        if key.form.sampled and key.form.kind is not Kind.ITEMS:
            return scope.inner(names | entity.sample_names(), entity.samples)
        return scope.inner(names)

    def _after(self, key: _ChangedKey, step: int) -> Value:
        new: Any
        value, entity = key.before[step].get(), key.entity
        for entry in (entry for entry in key.entries if entry.step == step):
            form = key.form if entry.axis is None else SignalForm(Kind.NUMBER)
            signal, scope = entry.value.read(form), self._scope(key, step)
            stream = f"steps[{step}].{key.path}" + ("" if entry.axis is None else f".{'xyz'[entry.axis]}")
            if form.kind is Kind.ANY or (key.is_param and entry.axis is not None):  # params keep their px
                new = bind_keeping_px(signal, form, entity.site(stream, False, scope))
            else:
                new = bind_key(entity, signal, form, stream, scope)
            try:
                if entry.axis is not None:
                    if not (isinstance(value, tuple) and len(value) in (2, 3)):
                        raise InputError(f"{key.label} is not a point", entry.value.key.span)
                    if entry.axis == len(value):
                        raise InputError(f"{key.label} has no z", entry.value.key.span, ADD_Z)
                    new = (*value[: entry.axis], new, *value[entry.axis + 1 :])
                new = alike(new, value)[0] if entity.binding.has_depth else new
                new = new if key.form.kind is Kind.ITEMS else shaped_like(new, value)
            except WrongKind:
                hint = 'give it a value of the same kind, or "morph" into another object'
                if is_wider(new, value):
                    hint = "let it start as a complex number too, as in 1 + 0i"
                message = f"{key.label} is {describe(value)}, so it cannot change to {describe(new)}"
                raise InputError(message, signal.span, hint) from None
            if entry.copy is not None and entity.copies:
                both = padded([new, value], entity.graph) if key.form.kind is Kind.ITEMS else (new, value)
                new = map_nodes(entity.graph.read(entity.copies.index).apply("==", entry.copy).select, *both)
            value = new
        return value

    def _signal(self, lazy: Lazy[Any]) -> Value:
        key = self._keys[lazy]
        binding, graph = key.entity.binding, key.entity.graph
        values = [key.first.get(), *(after.get() for after in key.after.values())]
        if key.form.follows_t:
            return self._signal_of_t(key, values)
        intervals = [self._interval(step) for step in key.after]
        now = binding.changes.time_for(key.label, key.entries[0].value.key.span, key.is_param)
        binding.changes.note_intervals(now, [(when.start, when.end) for when in intervals])
        if key.form.kind is Kind.ITEMS:
            values = padded(values, graph)
        if isinstance(values[0], Text) or key.form.kind in (Kind.BOOLEAN, Kind.TEXT, Kind.ITEMS):
            middles = tuple((when.start + when.end) / 2 - SAME_TIME for when in intervals)
            place = graph.call(operations.count_reached, now, fixed=(middles,))
            value = map_nodes(lambda *nodes: graph.pick(place, nodes), *values)
        else:
            times = [graph.number(time) for when in intervals for time in (when.start, when.end)]
            eases = [self._ease(step) for step in key.after for _ in range(2)]
            ends = [value for pair in pairwise(values) for value in pair]
            value = keyed(now, times, ends, eases, None, steps=False)
        if key.is_param or key.path in (StageKeys.background, "box.fill"):  # these decide the default ink
            binding.changes.note_first(value, values[0])
        return value

    def _signal_of_t(self, key: _ChangedKey, values: list[Node]) -> Node:
        value, spans = values[0], {entry.step: entry.value.key.span for entry in key.entries}
        for step, after in zip(key.after, values[1:], strict=True):
            ease = None if key.form.kind is Kind.BOOLEAN else self._ease(step)
            value = self._simulated.get().changed(value, after, step, ease, key.label, spans[step])
        return value

    def text_in_step(self, entity: Entity, step: int) -> tuple[int, StepText | None]:
        """How often steps have changed its text, up to and with this one, and the text that it has then."""
        lazy = entity.values.lazies.get("text")
        if lazy is None:
            return 0, None
        written = entity.spec.given.get("text")
        if lazy not in self._keys:
            return 0, StepText(lazy, written)
        key = self._keys[lazy]
        version = bisect_right(list(key.after), step)
        if version:
            entry = [entry for entry in key.entries if entry.step <= step][-1]
            written = entry.value.read(key.form)
        return version, StepText([key.first, *key.after.values()][version], written)

    def text_changes(self) -> dict[Entity, list[TextChange]]:
        """Those of objects' own keys, in order of time. Other texts switch halfway."""
        found: dict[Entity, list[TextChange]] = {}
        for step, keys in self._of_step.items():
            for key in keys:
                if key.form.kind is Kind.TEXT and not key.is_param and key.path == key.name:
                    change = TextChange(
                        key.name, key.before[step].get(), key.after[step].get(), self._interval(step)
                    )
                    found.setdefault(key.entity, []).append(change)
        return found

    def view_changes(self) -> dict[Space, list[ViewChange]]:
        """Each has both ranges as far as steps have changed them by then."""
        found: dict[Space, list[ViewChange]] = {}
        for space, step, name, value in self._views:
            with self._scene.binding.report.collecting():
                stage, form = space.stage, ViewSpec.keys[name].form
                assert isinstance(form, SignalForm)
                signal = value.read(SignalForm(Kind.RANGE))
                ends: tuple[Node, Node] = bind_key(stage, signal, form, f"steps[{step}].view.{name}")
                if ends[0].apply("==", ends[1]).constant:
                    raise InputError("this range is empty", signal.span, "its two ends must differ")
                if stage.binding.reads_bbox(ends):
                    raise InputError("a view cannot read a bbox", signal.span, 'use "zoom" to fit an object')
                ends = charted_range(space, "xy".index(name), ends, signal.span)
                changes = found.setdefault(space, [])
                latest = changes[-1] if changes else ViewChange(None, None, self._interval(step))
                if changes and latest.when.step == step:
                    changes.pop()
                x, y = (ends, latest.y) if name == "x" else (latest.x, ends)
                changes.append(ViewChange(x, y, self._interval(step)))
        return found

    @property
    def params(self) -> dict[str, Span]:
        """Those that change, each with the place where it first does."""
        return {key.name: key.entries[0].value.key.span for key in self._keys.values() if key.is_param}


def _paper_behind(stage: Entity) -> Color:
    """A panel without a background is clear."""
    return color_of(stage.graph, (0, 0, 0, 0) if stage.parent else stage.binding.theme.get().palette.paper)


def _split(tree: Expr) -> tuple[Expr, list[str]]:
    """`dot[3].box.fill` as `dot[3]` and the names after it."""
    names: list[str] = []
    while tree.kind == "member":
        names.insert(0, tree.value)
        tree = tree.parts[0]
    return tree, names


def _changeable_form(
    entity: Entity, record: BoundRecord[Any], name: str, label: str, span: Span
) -> SignalForm:
    spec, key = record.spec, record.spec.keys.get(name)
    if key is None:
        if record is entity and name in entity.names:
            raise InputError(
                f"{label} belongs to the model, so a step cannot change it", span, _VARIABLE_HINT
            )
        hint = did_you_mean(name, spec.keys) or f"it has {', '.join(record.values.lazies)}"
        raise InputError(f'"{entity.name}" has no key "{name}"', span, hint)
    form = None if name in spec.references else signal_form(key.form)
    turns = any(map(entity.spec.has, TURNING_KEYS))
    of_body = (
        record is entity
        and entity.is_body
        and (key is ObjectSpec.at or (key is ObjectSpec.rotation and turns))
    )
    if isinstance(spec, ViewSpec) and form and name not in record.values.lazies:
        raise InputError(
            f"{label} is fitted, so a step cannot change it", span, f'write a range for "{name}"'
        )
    if (
        form
        and form.follows_t
        and entity.spec.is_circuit_part
        and not form.constant
        and key not in spec.refused
    ):
        return form
    if of_body or (form and form.follows_t):
        hint = 'an event can "set" where a body is, and "rerun" starts again with other params'
        if entity.spec.is_circuit_part:
            hint = 'make it a param, and "rerun" with another value'
        raise InputError(f"{label} belongs to the simulation, so a step cannot change it", span, hint)
    is_pinned = record is entity and spec.has(AreaKeys.area)
    if (is_pinned and key is ObjectSpec.at) or isinstance(spec.get(key), str) or key in spec.refused:
        hint = 'to move it, place it with "at", or "morph" it into a second object'
        problem = (
            '"area" pins it' if is_pinned and not entity.spec.fills_area else "it is no value that can move"
        )
        raise InputError(f"{label} cannot change, as {problem}", span, hint if is_pinned else None)
    if (
        form is None
        or form.constant
        or (entity.parent is None and record is entity and key is not StageKeys.background)
    ):
        hint = 'write a second object, and "morph" into it' if entity.parent else "remove this"
        raise InputError(f"{label} is fixed for the whole video, so a step cannot change it", span, hint)
    return form
