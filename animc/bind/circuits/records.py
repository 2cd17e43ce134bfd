"""What the simulation is given of circuits."""

from __future__ import annotations

from typing import NamedTuple

from animc.diagnostics import Span
from animc.expr.graph import Node
from animc.expr.state import Population, Slot


class CircuitPart(NamedTuple):
    kind: str  # its type
    name: str | None  # its id
    identity: str
    span: Span
    copies: Population | None
    board: str  # the identity of the stage or moving group, within which alone it is joined to others
    board_copies: Population | None
    points: tuple[Node, ...]  # x and y of each in turn, in the coordinates of its board
    value: Node  # its voltage, resistance, capacitance or inductance, or whether it is closed
    initial: Node


class Circuit(NamedTuple):
    """All the parts of a scene, whether they are joined or not."""

    solution: Slot
    parts: tuple[CircuitPart, ...]
