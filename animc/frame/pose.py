"""Evaluates an object's keys at one instant: whether it shows, and its properties."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from animc.bind.entity import Entity
from animc.evaluate.properties import Evaluator, is_changing, of_rows
from animc.expr.functions import clamp
from animc.expr.graph import Node
from animc.expr.program import Program
from animc.expr.state import Numbers, State
from animc.expr.values import Value, nodes_of
from animc.schema.keys import ArrayProperties, Properties
from animc.schema.objects import ObjectSpec

_SAME_TIME = 1e-9  # s


class Pose(NamedTuple):
    """An object at one instant, with arrays where its copies differ."""

    opacity: Numbers  # 0 where it does not show
    props: ArrayProperties  # empty if no copy shows

    def of_copy(self, row: int) -> Properties:
        return of_rows(self.props, row)


class PoseEvaluator:
    def __init__(self, entity: Entity, values: Mapping[str, Value]) -> None:
        """`values` are those of its keys that its builder reads."""
        self._opacity = Program([entity.graph.lift(opacity_of(entity), entity.copies)])
        self._props = Evaluator(values, entity.copies)
        nodes = [*self._opacity.outputs, *nodes_of(tuple(values.values()))]
        self.changes = is_changing(entity, nodes) or bool(entity.copies and entity.copies.dynamic)

    def __call__(self, state: State, shown: Numbers = True) -> Pose:
        """`shown` says for each copy whether the objects around it show."""
        opacity = self._opacity.checked(state, shown)[0]
        opacity = np.where(shown, opacity, 0.0) if isinstance(shown, np.ndarray) else opacity * shown
        shows = opacity.any() if isinstance(opacity, np.ndarray) else opacity
        return Pose(opacity, self._props(state, opacity > 0) if shows else {})


def opacity_of(entity: Entity) -> Node:
    if entity.parent is None:
        return entity.graph.number(1)
    present = entity.present
    for key in entity.target_keys():  # it goes when the object that places it does
        present &= entity.values[key].exists
    return present.select(scheduled(entity, clamp(entity.values[ObjectSpec.opacity])), 0)


def scheduled(entity: Entity, opacity: Node) -> Node:
    """An opacity with `visible`, `start`, `end` and `fade` applied."""
    values, graph = entity.values, entity.graph
    shown = graph.number(1)
    elapsed = [graph.time - values[ObjectSpec.start]] if ObjectSpec.start in values else []
    remaining = [values[ObjectSpec.end] - graph.time] if ObjectSpec.end in values else []
    for seconds in elapsed:
        shown &= seconds >= -_SAME_TIME
    for seconds in remaining:
        shown &= seconds > _SAME_TIME
    if ObjectSpec.fade in values:
        if not (elapsed or remaining):  # then it fades with its own life
            elapsed = [graph.time if entity.birth.op == "constant" else graph.t - entity.birth]
            remaining = [graph.read(entity.death) - graph.t] if entity.death else []
        for seconds in elapsed + remaining:
            opacity *= (values[ObjectSpec.fade] > 0).select(clamp(seconds / values[ObjectSpec.fade]), 1)
    return (shown & values[ObjectSpec.visible]).select(opacity, 0)
