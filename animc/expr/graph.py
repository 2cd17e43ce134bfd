"""The expression graph: formulas with their names resolved, as operations on single numbers.

Points and colours are taken apart before they get here, and equal operations are one node, so each
is computed once. A node that belongs to copies is an array with a row for each; any other is a float.

The graph owns its nodes and slots, and they refer back to it weakly. Whoever uses a node must keep its
graph alive, as a scene's `Binding` does.
"""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

from animc import limits
from animc.diagnostics import InputError, Span
from animc.expr import operations
from animc.expr.state import Population, Slot, is_within

_NOTHING: frozenset[Slot] = frozenset()


class Origin(Protocol):
    """The written formula that a node came from, for error messages."""

    @property
    def text(self) -> str: ...

    @property
    def span(self) -> Span: ...


class Node:
    """One operation, with its arguments. Python's operators on nodes build new nodes."""

    __slots__ = ("args", "copies", "data", "each", "graph", "op", "order", "origin", "reads", "varies")

    graph: Graph  # a weak proxy, so `is` does not find it equal to the graph
    op: str
    args: tuple[Node, ...]
    data: Any
    copies: Population | None  # the population along its last axis; None for a single number
    each: Population | None  # inside sum() and its kin: the copies reduced over, along a first axis
    reads: frozenset[Slot]  # the state slots that it depends on
    varies: bool  # whether it can change during the life of a copy
    order: int  # its topological rank: higher than that of its arguments
    origin: Origin | None  # the first formula that needed it

    @property
    def constant(self) -> float | None:
        return self.data if self.op == "constant" else None

    def apply(self, op: str, *others: Node | float) -> Node:
        return self.graph.apply(op, self, *others)

    def select(self, yes: Node | float, no: Node | float) -> Node:
        return self.graph.apply("select", self, yes, no)

    def __add__(self, other: Node | float) -> Node:
        return self.graph.apply("+", self, other)

    def __radd__(self, other: float) -> Node:
        return self.graph.apply("+", other, self)

    def __sub__(self, other: Node | float) -> Node:
        return self.graph.apply("-", self, other)

    def __rsub__(self, other: float) -> Node:
        return self.graph.apply("-", other, self)

    def __mul__(self, other: Node | float) -> Node:
        return self.graph.apply("*", self, other)

    def __rmul__(self, other: float) -> Node:
        return self.graph.apply("*", other, self)

    def __truediv__(self, other: Node | float) -> Node:
        return self.graph.apply("/", self, other)

    def __neg__(self) -> Node:
        return self.graph.apply("negate", self)

    def __abs__(self) -> Node:
        return self.graph.apply("abs", self)

    def __lt__(self, other: Node | float) -> Node:
        return self.graph.apply("<", self, other)

    def __le__(self, other: Node | float) -> Node:
        return self.graph.apply("<=", self, other)

    def __gt__(self, other: Node | float) -> Node:
        return self.graph.apply("<", other, self)

    def __ge__(self, other: Node | float) -> Node:
        return self.graph.apply("<=", other, self)

    def __and__(self, other: Node) -> Node:
        return self.select(other.truth(), 0.0)

    def __or__(self, other: Node) -> Node:
        return self.select(1.0, other.truth())

    def __invert__(self) -> Node:
        return self.apply("==", 0.0)

    def truth(self) -> Node:
        """The node as a boolean: 1 or 0."""
        return self if self.is_boolean() else self.apply("!=", 0.0)

    def is_boolean(self) -> bool:
        if self.op == "select":
            return any(branch.constant in (0.0, 1.0) for branch in self.args[1:]) and all(
                branch.is_boolean() for branch in self.args[1:]
            )
        return self.op in ("<", "<=", "==", "!=") or self.constant in (0.0, 1.0)


class Graph:
    """Makes the nodes and state slots of a scene, sharing equal nodes and folding constants."""

    def __init__(self) -> None:
        self.slots: list[Slot] = []
        self.origin: Origin | None = None  # the formula being bound
        self.programs: dict[Any, Any] = {}  # see program_for
        self.counters: list[Slot] = []  # see counter_at
        self._nodes: dict[tuple[Any, ...], Node] = {}
        self._proxy: Graph = weakref.proxy(self)
        self.t = self.read(self.slot("t"))
        self.time = self.read(self.slot("time"))
        self.history = self.slot("past()")
        self.px = self.read(self.slot("px"))  # stands for a pixel's length until its view is known

    @property
    def span(self) -> Span | None:
        return self.origin.span if self.origin else None

    def slot(
        self, name: str, copies: Population | None = None, varies: bool = True, span: Span | None = None
    ) -> Slot:
        """Adds a slot to the state."""
        self.slots.append(Slot(len(self.slots), name, copies, varies, span))
        return self.slots[-1]

    def population(
        self, name: str, parent: Population | None, dynamic: bool, sampled: bool = False
    ) -> Population:
        return Population(name, parent, dynamic, sampled, self.slot)

    def node(
        self,
        op: str,
        args: Sequence[Node] = (),
        data: Any = None,
        copies: Population | None = None,
        each: Population | None = None,
        reads: Iterable[Slot] = (),
    ) -> Node:
        """The node with exactly these fields, without folding. `reads` adds to what its arguments read."""
        key = (op, data, copies, *args)
        if known := self._nodes.get(key):
            return known
        limits.require_within(len(self._nodes) + 1, limits.NODES, "operations in the formulas", self.span)
        node = self._nodes[key] = Node()
        node.graph, node.op, node.args, node.data = self._proxy, op, tuple(args), data
        node.copies, node.each, node.order, node.origin = copies, each, len(self._nodes), self.origin
        node.reads = frozenset(reads) or _NOTHING
        node.varies = any(slot.varies for slot in node.reads) or any(arg.varies for arg in args)
        for arg in args:
            node.reads = arg.reads if node.reads <= arg.reads else node.reads | arg.reads
        return node

    def number(self, value: Node | float) -> Node:
        return value if isinstance(value, Node) else self.node("constant", data=float(value) + 0.0)

    def read(self, slot: Slot) -> Node:
        return self.node("slot", data=slot, copies=slot.copies, reads=(slot,))

    def apply(self, op: str, *operands: Node | float) -> Node:
        """A node for one of the primitive operations in `operations.SOURCE`."""
        args = [self.number(operand) for operand in operands]
        if op == "select" and args[0].constant is not None:
            return args[1] if args[0].constant else args[2]
        if (op in ("+", "-") and args[1].constant == 0) or (op in ("*", "/") and args[1].constant == 1):
            return args[0]
        if (op == "+" and args[0].constant == 0) or (op == "*" and args[0].constant == 1):
            return args[1]
        return self._folded(operations.on_floats(op), (), args) or self.combine(op, args)

    def call(
        self, function: Callable[..., Any], *operands: Node | float, fixed: tuple[Any, ...] = ()
    ) -> Node:
        """A node that calls a function of floats or arrays, with the `fixed` arguments first."""
        args = [self.number(operand) for operand in operands]
        return self._folded(function, fixed, args) or self.combine("call", args, (function, fixed))

    def _folded(self, function: Callable[..., Any], fixed: tuple[Any, ...], args: list[Node]) -> Node | None:
        if any(arg.op != "constant" for arg in args):
            return None
        value = function(*fixed, *(arg.data for arg in args))
        # A bad result stays an operation, so that an error can tell how it came about.
        return self.number(value) if math.isfinite(value) else None

    def combine(
        self,
        op: str,
        args: Sequence[Node],
        data: Any = None,
        copies: Population | None = None,
        reads: Iterable[Slot] = (),
    ) -> Node:
        """An elementwise node, with its arguments first broadcast to the innermost of their populations."""
        each = None
        for arg in args:
            copies = self.innermost(copies, arg.copies)
            if arg.each and each and arg.each is not each:
                raise self._mixed(each, arg.each)
            each = each or arg.each
        return self.node(op, [self.lift(arg, copies) for arg in args], data, copies, each, reads)

    def innermost(self, one: Population | None, other: Population | None) -> Population | None:
        """The more deeply nested of two populations. It is an error if neither lies inside the other."""
        if is_within(one, other):
            return one
        if is_within(other, one):
            return other
        assert one and other
        raise self._mixed(one, other)

    def _mixed(self, one: Population, other: Population) -> InputError:
        for cells, rest in ((one, other), (other, one)):
            if cells.is_grid and not rest.is_grid:
                what = "the points of what is drawn" if rest.sampled else f'the copies of "{rest.name}"'
                hint = (
                    f"a cell's own place is {cells.name}.x; put what is not the grid's outside of sample(...)"
                )
                return InputError(f'this mixes the cells of "{cells.name}" with {what}', self.span, hint)
        if one.is_grid:
            hint = "read one of them at the other's cells, with sample(...)"
            return InputError(f'this mixes the cells of "{one.name}" and of "{other.name}"', self.span, hint)
        hint = f"read one copy, like {other.name}[0], or reduce over each on its own"
        return InputError(f'this mixes the copies of "{one.name}" and of "{other.name}"', self.span, hint)

    def lift(self, node: Node, copies: Population | None) -> Node:
        """Broadcasts a value of enclosing copies to each of the `copies` inside them."""
        if node.copies is None or node.copies is copies:
            return node
        assert copies
        return self.node("lift", (self.lift(node, copies.parent),), None, copies, node.each)

    def pick(self, index: Node, items: Sequence[Node]) -> Node:
        """A node for items[index]."""
        if index.constant is not None and 0 <= index.constant < len(items):
            return items[int(index.constant)]
        if all(item.op == "constant" for item in items):
            return self.call(operations.look_up, index, fixed=(tuple(item.data for item in items),))
        return self.call(operations.pick, index, *items)

    def replace(self, node: Node, old: Node, new: Node) -> Node:
        """The node with `new` wherever it has the scene-wide value `old`."""
        replaced = {old: new}
        for part in walk([node]):
            if any(arg in replaced for arg in part.args):
                args = [replaced.get(arg, arg) for arg in part.args]
                replaced[part] = self._rebuilt(part, args)
        return replaced.get(node, node)

    def _rebuilt(self, node: Node, args: list[Node]) -> Node:
        if node.op in operations.SOURCE:
            return self.apply(node.op, *args)
        if node.op == "call":
            return self.call(node.data[0], *args, fixed=node.data[1])
        own = node.reads.difference(*(arg.reads for arg in node.args))
        return self.node(node.op, args, node.data, node.copies, node.each, own)


def walk(roots: Iterable[Node], is_leaf: Callable[[Node], bool] | None = None) -> list[Node]:
    """The roots and all nodes that they depend on, in topological order: each after its arguments."""
    pending = list(roots)
    found = set(pending)
    while pending:
        node = pending.pop()
        if not (is_leaf and is_leaf(node)):
            fresh = [arg for arg in node.args if arg not in found]
            found.update(fresh)
            pending += fresh
    return sorted(found, key=lambda node: node.order)
