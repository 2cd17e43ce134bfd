"""A record under `data`, which plays step by step as t runs."""

from __future__ import annotations

import math

import numpy as np

from animc.bind.entity import BoundRecord, Entity, Scope, Site
from animc.bind.measurements import data_setting
from animc.bind.programs.lookups import Pointwise, ValueLookups
from animc.bind.programs.recorded import Recorded
from animc.bind.scope import Dynamic, Namespace
from animc.diagnostics import InputError, did_you_mean
from animc.expr import operations
from animc.expr.graph import Node
from animc.expr.tokens import as_name
from animc.expr.values import Text, Value, WrongKind
from animc.schema.document import Document
from animc.schema.forms import Word
from animc.schema.sources import DataSpec
from animc.tracing.record import ProgramRecord

_SLACK = 1e-7  # of a step, so that rounding does not make one start a frame late
_OF_THE_TRACE = ("line", "depth", "length", "step", "function")


class Playback(Dynamic):
    """`run.NAME` and `run["NAME"]` are a variable, and `"NAME" in run` tells whether it exists."""

    def __init__(self, name: str, spec: DataSpec, scene: Entity[Document]) -> None:
        self.name, self.spec, self._scene = name, spec, scene
        self.settings = BoundRecord(spec)
        for key in (DataSpec.rate, DataSpec.offset):
            self.settings.values.lazies[key] = data_setting(scene, name, spec, key)
        self._variables: dict[str, Recorded] = {}
        self._lookups: ValueLookups | None = None

    @property
    def record(self) -> ProgramRecord:
        if self.spec.record is None:
            raise InputError([])  # reported when the file was read
        return self.spec.record

    @property
    def example(self) -> str:
        return f"{self.name}.trace.line"

    @property
    def step(self) -> Node:
        """From 0. It stays at the last."""
        values, t = self.settings.values, self._scene.graph.t
        position = (t - values[DataSpec.offset]) * values[DataSpec.rate] + _SLACK
        return position.apply("floor").apply("max", 0).apply("min", len(self.record) - 1)

    def middle_of(self, steps: np.ndarray) -> np.ndarray:
        """A t within each of these steps."""
        values = self.settings.values
        return values[DataSpec.offset].data + (steps + 0.5) / values[DataSpec.rate].data

    def member(self, name: str, site: Site) -> Value | Namespace:
        return _Progress(self) if name == "trace" else self.variable(name)

    def require_variable(self, name: str) -> None:
        if name not in (known := self.record.variables):
            hint = did_you_mean(name, known) or f"its variables are {', '.join(list(known)[:30]) or 'none'}"
            hint = f"write {self.name}.trace.{name}" if name in _OF_THE_TRACE else hint
            raise WrongKind(f'{self.record.program} has no variable "{name}" in the record', hint)

    def variable(self, name: str) -> Recorded:
        if name not in self._variables:
            self.require_variable(name)
            history, step = self.record.variables[name], self.step
            self._lookups = self._lookups or ValueLookups(self.record)
            code = step.graph.call(Pointwise(history.code_at), step)
            self._variables[name] = Recorded(
                f"{self.name}.{name}", self.record, self._lookups, code, set(history.codes)
            )
            self._variables[name].variable = name
        return self._variables[name]

    def exists(self, name: str) -> Node:
        self.require_variable(name)
        return self._scene.graph.call(Pointwise(self.record.variables[name].exists_at), self.step)

    def while_defined(self, node: Node) -> Node:
        """The node, but nan while a variable that it reads does not exist."""
        graph = node.graph
        for name, variable in self._variables.items():
            guarded = graph.call(Pointwise(_unless_gone), variable.code, self.exists(name))
            node = graph.replace(node, variable.code, guarded)
        return node

    def item(self, key: Value | Dynamic, site: Site) -> Recorded:
        return self.variable(self._name_in(key))

    def contains(self, key: Value | Dynamic, site: Site) -> Node:
        return self.exists(self._name_in(key))

    def _name_in(self, key: Value | Dynamic) -> str:
        if not isinstance(key, Text) or key.number.constant is None:
            raise WrongKind("expected the name of a variable in quotes", f'write it like "i" in {self.name}')
        return self._scene.binding.templates[int(key.number.data)].source


def _unless_gone(code: float, exists: float) -> float:
    return code if exists else math.nan


class _Progress(Namespace):
    """`run.trace`."""

    def __init__(self, playback: Playback) -> None:
        self.name, self._playback = f"{playback.name}.trace", playback

    @property
    def example(self) -> str:
        return f"{self.name}.line"

    def member(self, name: str, site: Site) -> Value | Namespace:
        playback, graph = self._playback, site.graph
        record, step, values = playback.record, playback.step, playback.settings.values
        if name == "length":
            return values[DataSpec.offset] + graph.number(len(record)) / values[DataSpec.rate]
        if name == "step":
            return step
        if name in ("line", "depth"):
            column = record.lines if name == "line" else record.depths
            return graph.call(Pointwise(lambda step: column[int(step)] if step == step else math.nan), step)
        if name == "function":
            binding = site.scope.entity.binding
            numbers = {
                one: binding.plain_text(one, graph.span).number.data for one in sorted({*record.functions})
            }
            table = tuple(map(numbers.__getitem__, record.functions))
            return Text(graph.call(operations.look_up, step, fixed=(table,)))
        hint = did_you_mean(name, _OF_THE_TRACE) or f"it has {', '.join(_OF_THE_TRACE)}"
        raise WrongKind(f'"{self.name}" has no "{name}"', hint)


def declare_playbacks(scene: Entity[Document]) -> None:
    for word, spec in scene.spec.data:
        if spec.is_record and (name := as_name(word.text)):
            with scene.binding.report.collecting():
                playback = Playback(name, spec, scene)
                scene.scope.define(name, playback, word.span)
                scene.inner[Document.data] = (*scene.parts(Document.data), playback.settings)


def playbacks_in(scope: Scope) -> list[Playback]:
    return [meaning for meaning in scope.names.values() if isinstance(meaning, Playback)]


def playback_named(word: Word, scope: Scope) -> Playback:
    if not isinstance(found := scope.names.get(word.text), Playback):
        hint = did_you_mean(word.text, [one.name for one in playbacks_in(scope)])
        hint = hint or f'run "animc trace", and add data: {{{word.text}: PROGRAM.trace.json}} to the scene'
        raise InputError(f'there is no record of a program called "{word.text}"', word.span, hint)
    return found
