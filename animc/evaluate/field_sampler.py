"""Evaluates the formulas of a curve or a field at many points at once."""

from __future__ import annotations

from collections.abc import Sequence

from animc.bind.entity import Entity
from animc.evaluate.properties import is_changing
from animc.expr.graph import Node, walk
from animc.expr.sampling import PointSampler


class FieldSampler(PointSampler):
    def __init__(self, entity: Entity, nodes: Sequence[Node]) -> None:
        assert entity.samples
        super().__init__(nodes, entity.samples, entity.sample_slots)
        self.changing = is_changing(entity, nodes)
        # An iteration can have detail at every scale, which a coarser grid of samples would blur.
        self.is_fractal = any(node.op == "call" and hasattr(node.data[0], "iterates") for node in walk(nodes))
        self.is_uniform = all(node.reads.isdisjoint(entity.sample_slots.values()) for node in nodes)
