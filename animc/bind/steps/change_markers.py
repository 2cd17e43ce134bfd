"""Marks what depends on a step's `change`, so that what must stay constant can say why it does not."""

from __future__ import annotations

from collections.abc import Iterable

from animc.diagnostics import InputError, Span
from animc.expr.graph import Graph, Node
from animc.expr.state import Numbers, Slot
from animc.expr.values import Value, map_nodes, nodes_of


def marked(node: Node, marker: Slot) -> Node:
    """The same value. It counts as reading the marker, and so does all that is made from it."""
    # With the marker among its data, it is not shared with the same value under another marker.
    return node.graph.combine("call", [node], (_same, (marker,)), reads=[marker])


def _same(_: Slot, value: Numbers) -> Numbers:
    return value


class ChangeMarkers:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._is_param: dict[Slot, bool] = {}
        self._first: dict[Node, Node] = {}
        self._intervals: dict[Slot, list[tuple[float, float]]] = {}

    def time_for(self, name: str, span: Span, is_param: bool) -> Node:
        """The video time, for the signal of one key or param that steps change."""
        marker = self._graph.slot(name, varies=False, span=span)
        self._is_param[marker] = is_param
        return marked(self._graph.time, marker)

    def note_intervals(self, time: Node, intervals: list[tuple[float, float]]) -> None:
        """`time` is from `time_for`, and the intervals are the video times in which its signal moves."""
        self._intervals |= dict.fromkeys(time.reads.intersection(self._is_param), intervals)

    def intervals_of(self, nodes: Iterable[Node]) -> list[tuple[float, float]]:
        """When steps change any of the nodes, in order."""
        read = {slot for node in nodes for slot in node.reads}
        return sorted({one for slot in read for one in self._intervals.get(slot, ())})

    def note_first(self, signal: Value, first: Value) -> None:
        self._first.update(zip(nodes_of(signal), nodes_of(self.at_first(first)), strict=False))

    def at_first(self, value: Value) -> Value:
        """The value with each noted signal as it is before any step changes it."""

        def first(node: Node) -> Node:
            for signal, start in reversed(self._first.items()) if node.reads else ():
                node = self._graph.replace(node, signal, start)
            return node

        return map_nodes(first, value) if self._first else value

    def _read_by(self, nodes: Iterable[Node]) -> Slot | None:
        markers = (slot for node in nodes for slot in node.reads if slot in self._is_param)
        return min(markers, key=lambda slot: slot.index, default=None) if self._is_param else None

    def refuse_reading(self, simulated: Iterable[Node], own_key: str = "") -> None:
        """`own_key` is the key that they are the value of, if a step may change that."""
        if marker := self._read_by(simulated):
            hint = "give the simulation a value of its own, which no step changes"
            if self._is_param[marker]:
                hint = f'to start again with another value, write "rerun: {{{marker.name}: ...}}"'
            if own_key:
                hint = f'change the part itself, as in "change: {{{own_key}: ...}}"; or {hint}'
            message = f'the simulation reads "{marker.name}", so a step cannot change it'
            raise InputError(message, marker.span, hint)

    def require_unchanged(self, value: Value, span: Span) -> None:
        """For the value of a key that must be constant."""
        if marker := self._read_by(nodes_of(value)):
            message = f'line {span.line} needs "{marker.name}" to be constant, so a step cannot change it'
            raise InputError(message, marker.span, 'give that line a param of its own, or use "rerun"')
