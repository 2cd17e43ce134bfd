"""Evaluates the formulas of a curve or a field at many points at once."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from animc.bind.entity import Entity
from animc.evaluate.properties import is_changing
from animc.expr.graph import Node, walk
from animc.expr.program import Program
from animc.expr.sampling import PointSampler
from animc.expr.state import State


class FieldSampler(PointSampler):
    def __init__(self, entity: Entity, nodes: Sequence[Node]) -> None:
        assert entity.samples
        super().__init__(nodes, entity.samples, entity.sample_slots)
        self.changing = is_changing(entity, nodes)
        # An iteration can have detail at every scale, which a coarser grid of samples would blur.
        self.is_fractal = any(node.op == "call" and hasattr(node.data[0], "iterates") for node in walk(nodes))
        self.is_uniform = all(node.reads.isdisjoint(entity.sample_slots.values()) for node in nodes)
        self._nodes = nodes
        self._px = [slot.index for slot in entity.space.px_slots if slot in self.reads]

    def px_lengths(self, state: State) -> list[object]:
        """Those that it reads. They change with the view, which `inputs` leaves out."""
        return [np.ravel(state[index]).tolist() for index in self._px]

    def inputs(self, state: State) -> object:
        """While it stays equal, so do all samples. That spares a curve whose param seldom changes."""
        return self._inputs(state) if self._inputs else object()

    @cached_property
    def _inputs(self) -> Program | None:
        """The single numbers that the formulas read, unless they also read copies or other times."""
        if not self.changing:
            return Program([])
        found = walk(self._nodes, _is_single)
        if any(
            node.op == "stateful" or node.copies is not self._samples
            for node in found
            if not _is_single(node)
        ):
            return None
        return Program([node for node in found if _is_single(node) and node.varies])


def _is_single(node: Node) -> bool:
    return not (node.copies or node.each)
