"""Evaluates the formulas of a curve or a field at many points at once."""

from __future__ import annotations

from collections.abc import Sequence

from animc.bind.entity import Entity
from animc.evaluate.properties import is_changing
from animc.expr.graph import Node
from animc.expr.sampling import PointSampler


class FieldSampler(PointSampler):
    def __init__(self, entity: Entity, nodes: Sequence[Node]) -> None:
        assert entity.samples
        super().__init__(nodes, entity.samples, entity.sample_slots)
        self.changing = is_changing(entity, nodes)
        self.is_uniform = all(node.reads.isdisjoint(entity.sample_slots.values()) for node in nodes)
