"""One object from frame to frame: whether it shows, its values, and its items."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from animc.bind.entity import Entity
from animc.bind.records import signal_form
from animc.evaluate.properties import Evaluator, of_rows
from animc.expr.functions import clamp
from animc.expr.graph import Node
from animc.expr.program import Program
from animc.expr.state import Numbers, State
from animc.expr.values import color_of, nodes_of
from animc.frame.builder import Sketch, faded, is_changing
from animc.objects.registry import painter_for
from animc.objects.shapes.shape import FigurePainter
from animc.scenegraph.display_list import Item
from animc.scenegraph.transform import Transform
from animc.schema.containers import GroupSpec

if TYPE_CHECKING:
    from animc.compose.composer import Moment

_SAME_TIME = 1e-9  # s
_MOST_REMEMBERED = 256  # copies of one object whose items are kept for the next frame


class Pose(NamedTuple):
    """An object at one instant, with arrays where its copies differ."""

    opacity: Numbers  # 0 where it does not show
    values: dict[str, Any]  # empty if it shows nowhere


class Actor:
    def __init__(self, entity: Entity) -> None:
        self.entity, self.painter = entity, painter_for(entity)
        self._opacity = Program([entity.graph.lift(_opacity(entity), entity.copies)])
        values = self._drawn_values()
        self._readout = Evaluator(values, entity.copies)
        nodes = [*self._opacity.outputs, *nodes_of(tuple(values.values()))]
        reads_moment = self.painter.live and not isinstance(entity.spec, GroupSpec)
        # Whether, children aside, it looks the same whenever it is drawn in the same place.
        self.steady = not (
            reads_moment
            or entity.spec.given.get("trail")
            or is_changing(entity, {slot for node in nodes for slot in node.reads})
            or (entity.copies and entity.copies.dynamic)
        )
        self._last: dict[int, tuple[Any, list[Item]]] = {}

    def _drawn_values(self) -> dict[str, Any]:
        entity = self.entity
        values = {name: entity.values[name] for name in _drawn_keys(entity)}
        if isinstance(self.painter, FigurePainter) and any(map(entity.spec.has, ("dash", "stroke_width"))):
            values.setdefault("stroke", color_of(entity.graph, entity.space.palette.get().ink))
        return values

    def pose(self, state: State, shown: Numbers = True) -> Pose:
        """`shown` is where the objects around it show."""
        opacity = self._opacity.checked(state, shown)[0]
        opacity = np.where(shown, opacity, 0.0) if isinstance(shown, np.ndarray) else opacity * shown
        shows = opacity.any() if isinstance(opacity, np.ndarray) else opacity
        return Pose(opacity, self._readout(state, opacity > 0) if shows else {})

    def draw(self, moment: Moment, pose: Pose, place: Transform) -> list[Item]:
        """The one copy at `place.row`. If nothing about it has changed, they are the same items as before."""
        opacity = of_rows(pose.opacity, place.row)
        if opacity <= 0:
            return []
        values = of_rows(pose.values, place.row) if self.entity.copies else pose.values
        inputs = values, opacity, place
        last = self._last.get(place.row)
        if last and not self.painter.live and last[0] == inputs:
            return last[1]
        sketch = Sketch(
            moment, self.entity, values, place, place.moved(values["at"], values["rotation"], values["scale"])
        )
        items = faded(
            list(self.painter.paint(sketch)) if sketch.reveal > 0 and sketch.place.zoom > 0 else [], opacity
        )
        if place.row < _MOST_REMEMBERED:
            self._last[place.row] = inputs, items
        return items


def _drawn_keys(entity: Entity) -> list[str]:
    if entity.parent is None:
        return [name for name in ("background",) if name in entity.values]
    forms = {name: signal_form(key.form) for name, key in entity.spec.keys.items() if name in entity.values}
    drawn = [name for name, form in forms.items() if form and not (form.follows_t or form.sampled)]
    return [name for name in drawn if name not in ("opacity", "visible", "end", "fade")]


def _opacity(entity: Entity) -> Node:
    if entity.parent is None:
        return entity.graph.number(1)
    return entity.present.select(scheduled(entity, clamp(entity.values["opacity"])), 0)


def scheduled(entity: Entity, opacity: Node) -> Node:
    """An opacity with `visible`, `start`, `end` and `fade` applied."""
    values, graph = entity.values, entity.graph
    shown = graph.number(1)
    elapsed = [graph.time - values["start"]] if "start" in values else []
    remaining = [values["end"] - graph.time] if "end" in values else []
    for seconds in elapsed:
        shown &= seconds >= -_SAME_TIME
    for seconds in remaining:
        shown &= seconds > _SAME_TIME
    if "fade" in values:
        if not (elapsed or remaining):  # then it fades with its own life
            elapsed = [graph.time if entity.birth.op == "constant" else graph.t - entity.birth]
            remaining = [graph.read(entity.death) - graph.t] if entity.death else []
        for seconds in elapsed + remaining:
            opacity *= (values["fade"] > 0).select(clamp(seconds / values["fade"]), 1)
    return (shown & values["visible"]).select(opacity, 0)
