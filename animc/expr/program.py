"""Compiles nodes to a Python function of the state.

The source holds only our own operations, numbered names and float literals: no character of a scene
file reaches it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from animc import limits, portable_math
from animc.diagnostics import AnimcError, InputError, RunError
from animc.expr import operations
from animc.expr.graph import Node, walk
from animc.expr.linear.undefined import no_value
from animc.expr.loops.pair_tables import is_tabulated, written_out
from animc.expr.state import NEVER, Numbers, Population, State, T
from animc.portable_math import special

_SMALL = 24  # up to this length, an array is quicker to map as floats
_CAUSES: dict[Any, str] = {
    "sqrt": "it takes the square root of a negative number",
    portable_math.ln: "it takes the logarithm of a number that is not positive",
    portable_math.log10: "it takes the logarithm of a number that is not positive",
    portable_math.asin: "asin needs a value from -1 to 1",
    portable_math.acos: "acos needs a value from -1 to 1",
    portable_math.power: "this power is too large or has no real value",
    special.factorial: "factorial needs a whole number from 0 to 170",
    special.binom: "binom(n, k) needs a whole k, and a result that is not too large",
    special.gcd: "gcd needs whole numbers, of 15 digits at most",
    operations.require_terms: "there are no terms to take the mean, the least or the greatest of",
    operations.look_up: "the index is past the end of the list",
    operations.pick: "the index is past the end of the list",
}


class Program:
    """Computes some nodes from a state. It is compiled on first use.

    With `own_clocks`, t may be an array with a time for each copy. With `remember`, values that are
    constant over a copy's life are cached in its `Roster`.
    """

    def __init__(self, outputs: Sequence[Node], own_clocks: bool = False, remember: bool = True) -> None:
        self.outputs = tuple(outputs)
        self._own_clocks = own_clocks
        self._remember = remember

    def __call__(self, state: State) -> tuple[Numbers, ...]:
        return self.run(state)

    def checked(self, state: State, rows: Numbers = True) -> tuple[Numbers, ...]:
        """The values, or an error that names the cause if one is not finite in the selected `rows`."""
        values = self.run(state)
        for node, value in zip(self.outputs, values, strict=True):
            if not is_finite(value) and np.any(~np.isfinite(value) & rows):
                raise not_finite(node, state, rows, self._own_clocks)
        return values

    @cached_property
    def run(self) -> Callable[[State], tuple[Numbers, ...]]:
        nodes = walk(self.outputs, self._is_remembered)
        namespace: dict[str, Any] = dict(
            operations.NAMESPACE, remembered=_remembered, check_pairs=_check_pairs
        )
        computed = [node for node in nodes if not self._is_remembered(node)]
        last_use = {
            arg: node for node in computed for arg in node.args if arg.each and arg not in self.outputs
        }
        lines = ["def run(s):"]
        for node in nodes:
            if node.each and node.copies and not any(arg.each and arg.copies for arg in node.args):
                namespace[f"n{node.order}"] = node
                lines.append(f" check_pairs(s, n{node.order})")
            if node.op != "constant":
                lines.append(f" {_name(node)} = {self._source(node, namespace)}")
            # Tables over pairs of copies are large, so each is deleted after its last use.
            lines += [f" del {_name(arg)}" for arg in set(node.args) if last_use.get(arg) is node]
        lines.append(f" return ({''.join(f'{_name(node)}, ' for node in self.outputs)})")
        exec("\n".join(lines), namespace)
        run = namespace.pop("run")  # left among its own globals, it would be a reference cycle
        return np.errstate(all="ignore")(run) if any(map(self._is_array, nodes)) else run

    def _is_remembered(self, node: Node) -> bool:
        return self._remember and bool(node.copies) and not (node.varies or node.each or node.op == "slot")

    def _is_array(self, node: Node) -> bool:
        clocks = node.graph.t.data, node.graph.time.data
        return bool(node.copies or node.each) or (self._own_clocks and not node.reads.isdisjoint(clocks))

    def _source(self, node: Node, namespace: dict[str, Any]) -> str:
        args = [_name(arg) for arg in node.args]
        helper = f"f{node.order}"
        if self._is_remembered(node):
            namespace[helper] = node
            return f"remembered(s, {helper})"
        if node.op in ("call", "stateful"):
            function, fixed = node.data
            by_element = node.op == "call" and len(args) == 1 and not fixed and self._is_array(node)
            namespace[helper] = partial(_small_as_floats, function) if by_element else function
            namespace[f"k{node.order}"] = fixed
            lead = ["s"] * (node.op == "stateful") + [f"*k{node.order}"] * bool(fixed)
            return f"{helper}({', '.join(lead + args)})"
        match node.op:
            case "slot":
                return f"s[{node.data.index}]"
            case "lift":
                assert node.copies
                return f"{args[0]}.take(s[{node.copies.roster_index}].parent, axis=-1)"
            case "each":
                return f"{args[0]}[:, None]"
            case "item":
                return f"{args[0]}[{node.data}]"
        return operations.SOURCE[node.op][self._is_array(node)].format(*args)


def program_for(outputs: tuple[Node, ...], remember: bool = True) -> Program:
    """A program that is cached in the nodes' graph, and so compiled once for the scene."""
    programs, key = outputs[0].graph.programs, (outputs, remember)
    return programs.get(key) or programs.setdefault(key, Program(outputs, remember=remember))


def _name(node: Node) -> str:
    return f"({node.data!r})" if node.op == "constant" else f"v{node.order}"


def _small_as_floats(function: Callable[[Numbers], Numbers], values: Numbers) -> Numbers:
    """Maps a short array as floats: `portable_math` takes dozens of numpy calls, and the bits agree."""
    if isinstance(values, np.ndarray) and values.ndim == 1 and len(values) <= _SMALL:
        return np.array([function(value) for value in values.tolist()], float)
    return function(values)


def _remembered(state: State, node: Node) -> np.ndarray:
    assert node.copies
    memo = state[node.copies.roster_index].memo
    if node not in memo:
        memo[node] = program_for((node,), remember=False)(state)[0]
    return memo[node]


def _check_pairs(state: State, node: Node) -> None:
    assert node.each and node.copies
    sizes = node.each.size(state), node.copies.size(state)
    if sizes[0] * sizes[1] > limits.INTERACTING_COPIES**2:
        span = node.origin.span if node.origin else None
        limits.require_within(max(sizes), limits.INTERACTING_COPIES, "copies that act on each other", span)


def is_finite(value: Numbers) -> bool:
    return math.isfinite(value) if isinstance(value, float) else bool(np.isfinite(value).all())


def constant_value(node: Node) -> float | None:
    """The node's value if it is the same always and everywhere, which must then be finite."""
    if node.op == "constant":
        return node.data
    return None if node.reads or node.copies else Program([node]).checked([])[0]


def not_finite(node: Node, state: State, rows: Numbers = True, own_clocks: bool = False) -> AnimcError:
    """The error for a node that is not finite, traced to the formula where the trouble starts."""
    nodes = walk([node])
    values = dict(zip(nodes, Program(nodes, own_clocks, remember=False)(state), strict=True))
    bad = ~np.isfinite(values[node]) & rows
    now = float(np.broadcast_to(state[T], np.shape(bad))[bad].min()) if state else None
    copy = _which_copy(node.copies, state, bad)
    while not is_tabulated(node) and (source := _bad_argument(node, values, bad)) is not None:
        parent, (node, bad) = node, source
        if node.op == "slot":
            node = parent
            break
    if is_tabulated(node):
        return not_finite(written_out(node), state, bad, own_clocks)
    is_loop = node.op == "call" and hasattr(node.data[0], "failure")
    if node.op in ("/", "%") and np.any((values[node.args[1]] == 0) & bad):
        cause = "it divides by zero"
    elif is_loop:
        *args, wrong = np.broadcast_arrays(*(values[arg] for arg in node.args), bad)
        with np.errstate(all="ignore"):
            cause = node.data[0].failure(*node.data[1], *(float(arg[wrong][0]) for arg in args))
    elif any(np.any(np.abs(values[arg]) == NEVER) for arg in node.args):
        cause = "it uses the time of an event that never fires"
    else:
        operation = node.data[0] if node.op == "call" else node.op
        cause = _CAUSES.get(operation) or getattr(operation, "cause", "its value is too large")
    remedy = getattr(node.data[0], "remedy", None) if node.op == "call" else None
    if node.op == "call" and node.data[0] is no_value:
        cause, remedy = node.data[1][:2]
    formula = f'"{node.origin.text[:80]}"' if node.origin else "a formula"
    span = node.origin.span if node.origin else None
    if now is None:
        return InputError(f"{formula} has no finite value: {cause}", span, remedy)
    hint = remedy or "guard it, as in 1/x if x != 0 else 0; if the motion blows up, use a smaller dt"
    if is_loop:
        hint = 'guard it with "if" where it has no value'
    return RunError(f"{formula} has no finite value at t = {now:.6g}{copy}: {cause}", span, hint)


def _which_copy(copies: Population | None, state: State, bad: Numbers) -> str:
    if copies is None or copies.sampled or np.ndim(bad) != 1:
        return ""
    if copies.is_grid:
        row, column = divmod(int(state[copies.index.index][bad][0]), copies.columns)
        return f" (column {column}, row {row})"
    return f" (index {state[copies.index.index][bad][0]:.0f})"


def _bad_argument(node: Node, values: dict[Node, Numbers], bad: Numbers) -> tuple[Node, Numbers] | None:
    """The argument that made the node's `bad` rows not finite, with its own bad rows; None if none did."""
    row_by_row = node.op in operations.SOURCE or node.op == "call"
    for position, arg in enumerate(node.args):
        wrong = ~np.isfinite(values[arg]) & (bad if row_by_row else True)
        if node.op == "select" and position:
            wrong = wrong & ((values[node.args[0]] != 0) == (position == 1))
        if np.any(wrong):
            return arg, wrong
    return None
