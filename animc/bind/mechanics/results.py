"""What the mechanics solver finds, and the formula nodes that read it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

import numpy as np

from animc.expr.graph import Graph, Node
from animc.expr.state import Numbers, Population, Slot, State

CopyId = tuple[str, int]  # an object's identity, and the serial of one of its copies
ReactionKind = Literal["normal", "friction", "tension", "hinge"]


class Reaction(NamedTuple):
    """The force of one contact or joint on one body, in the coordinates of the scene or panel."""

    kind: ReactionKind
    source: CopyId  # what exerts it
    force: tuple[float, float]
    point: tuple[float, float]
    slips: bool = False


class Solution(Protocol):
    """The forces in a mechanism at one instant."""

    @property
    def reactions(self) -> Mapping[CopyId, Sequence[Reaction]]:
        """By the body that they act on."""

    @property
    def tensions(self) -> Mapping[CopyId, float]:
        """By the rod or rope."""


def copy_ids(identity: str, copies: Population | None, state: State) -> list[CopyId]:
    serials = state[copies.roster_index].serial.tolist() if copies else [0]
    return [(identity, serial) for serial in serials]


def result(graph: Graph, solution: Slot, identity: str, copies: Population | None, *what: str | int) -> Node:
    """`what` is "tension", "slipping", or a kind of reaction ("all" for any) and an axis."""
    reads = (solution, copies.roster) if copies else (solution,)
    return graph.node(
        "stateful", (), (_result, (solution.index, identity, copies, what)), copies, None, reads
    )


def _result(state: State, index: int, identity: str, copies: Population | None, what: tuple) -> Numbers:
    values = [_of_copy(state[index], copy, *what) for copy in copy_ids(identity, copies, state)]
    return np.array(values, float) if copies else values[0]


def _of_copy(solution: Solution | float, copy: CopyId, kind: str, axis: int = 0) -> float:
    if isinstance(solution, float):  # nothing is solved yet
        return 0.0
    if kind == "tension":
        return solution.tensions.get(copy, 0.0)
    reactions, total = solution.reactions.get(copy, ()), 0.0
    if kind == "slipping":
        return float(any(reaction.slips for reaction in reactions))
    for reaction in reactions:
        if kind in ("all", reaction.kind):
            total += reaction.force[axis]
    return total
