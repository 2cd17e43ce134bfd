"""The first firing of an event with an id, known once the simulation has run."""

from __future__ import annotations

from typing import Any

from animc.bind.scope import FormulaSite, Namespace
from animc.expr.graph import Graph
from animc.expr.values import Value, WrongKind


class EventTime(Namespace):
    def __init__(self, name: str, graph: Graph) -> None:
        self.name = name
        self.t, self.time = (graph.slot(f"{name}.{clock}", varies=False) for clock in ("t", "time"))

    def member(self, name: str, site: FormulaSite[Any]) -> Value:
        if name not in ("t", "time"):
            raise WrongKind(f'an event has no "{name}"', f"it has {self.name}.t and {self.name}.time")
        return site.graph.read(self.t if name == "t" else self.time)
