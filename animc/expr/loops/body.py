"""The body of a loop: a pure function of the loop's variables and of the values that it captures.

A body is first bound like any formula, with a stand-in node for each variable. `close` then cuts out the
operations that depend on those. All else is computed once, outside the loop, and handed in. So a body knows
nothing of copies, samples or the state.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from animc.expr import operations
from animc.expr.graph import Graph, Node, walk
from animc.expr.state import Slot
from animc.expr.values import WrongKind
from animc.immutable import immutable


class NotPure(WrongKind):
    """The variable is used to read other copies, times or boxes."""


def variable(graph: Graph, name: str = "") -> Node:
    """A new stand-in. Its slot is in no state, so `close` must remove it."""
    return graph.read(Slot(-1, name))


class Instruction(NamedTuple):
    op: str
    data: Any
    args: tuple[int, ...]  # places among the inputs and the results so far


@immutable()
class LoopBody:
    """Equal bodies compare equal, so a loop that is written twice is computed once."""

    inputs: int  # the variables, then the captured values
    instructions: tuple[Instruction, ...]
    outputs: tuple[int, ...]

    def __hash__(self) -> int:
        return hash((self.inputs, len(self.instructions), self.outputs))

    def applied(self, *inputs: Node) -> list[Node]:
        """The outputs as nodes, for these inputs."""
        graph, nodes = inputs[0].graph, list(inputs)
        for op, data, places in self.instructions:
            args = [nodes[place] for place in places]
            if op == "constant":
                nodes.append(graph.number(data))
            elif op == "call":
                nodes.append(graph.call(data[0], *args, fixed=data[1]))
            else:
                nodes.append(graph.apply(op, *args))
        return [nodes[place] for place in self.outputs]

    @cached_property
    def on_floats(self) -> Callable[..., tuple[Any, ...]]:
        return self._compiled(arrays=False)

    @cached_property
    def on_arrays(self) -> Callable[..., tuple[Any, ...]]:
        """The variables must be arrays. An output that depends on none of them may be a float."""
        return self._compiled(arrays=True)

    def _compiled(self, arrays: bool) -> Callable[..., tuple[Any, ...]]:
        namespace = dict(operations.NAMESPACE)
        names = [f"v{place}" for place in range(self.inputs)]
        lines = [f"def run({', '.join(names)}):"]
        for place, (op, data, places) in enumerate(self.instructions, self.inputs):
            args = [names[arg] for arg in places]
            names.append(f"({data!r})" if op == "constant" else f"v{place}")
            if op == "call":
                namespace[f"f{place}"] = partial(data[0], *data[1])
                lines.append(f" v{place} = f{place}({', '.join(args)})")
            elif op != "constant":
                lines.append(f" v{place} = {operations.SOURCE[op][arrays].format(*args)}")
        lines.append(f" return ({''.join(f'{names[place]}, ' for place in self.outputs)})")
        exec("\n".join(lines), namespace)
        return namespace.pop("run")


def close(variables: Sequence[Node], outputs: Sequence[Node]) -> tuple[LoopBody, list[Node]]:
    """The body that computes the outputs, and the values that it captures."""
    slots = {node.data for node in variables}

    def is_outside(node: Node) -> bool:
        return node.reads.isdisjoint(slots)

    inside = [node for node in walk(outputs, is_outside) if not is_outside(node) and node.op != "slot"]
    if any(node.op not in ("call", "lift", *operations.SOURCE) for node in inside):
        message = f'"{variables[0].data.name}" cannot be used here to read other copies, other times or boxes'
        hint = (
            "read copies one by one, as in sum(q[k].x*s for k in range(q.count)); over time, use an equation"
        )
        raise NotPure(message, hint)
    used = [*(arg for node in inside for arg in node.args), *outputs]
    outside = list(dict.fromkeys(filter(is_outside, used)))
    captured = [node for node in outside if node.op != "constant"]
    places = {node: place for place, node in enumerate((*variables, *captured))}
    inputs, instructions = len(places), list[Instruction]()
    for node in (*(node for node in outside if node.op == "constant"), *inside):
        if node.op == "lift":  # the loop's own node lifts all that it captures
            places[node] = places[node.args[0]]
        else:
            places[node] = inputs + len(instructions)
            instructions.append(Instruction(node.op, node.data, tuple(places[arg] for arg in node.args)))
    return LoopBody(inputs, tuple(instructions), tuple(places[node] for node in outputs)), captured


def substituted(outputs: Sequence[Node], variables: Sequence[Node], values: Sequence[Node]) -> list[Node]:
    body, captured = close(variables, outputs)
    return body.applied(*values, *captured)
