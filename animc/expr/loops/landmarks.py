"""Reads from a formula where it may have a narrow peak or a step, which samples alone could miss."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from animc.expr.loops.body import LoopBody
from animc.expr.state import Numbers

_DIFFERENCES = ("-", "<", "<=")
_MOST = 32


def landmarks(body: LoopBody, size: int, captured: Sequence[Numbers]) -> np.ndarray:
    """A row for each lane: 0, and the x where each linear part such as `x - mu` or `2*x < b` turns."""
    fixed: dict[int, Numbers] = dict(enumerate(captured, 1))
    lines = {0: np.array([np.ones(size), np.zeros(size)])}  # the slope, and the value at 0
    found = [np.zeros(size)]

    def line(place: int) -> np.ndarray:
        return lines[place] if place in lines else np.array([np.zeros(size), np.full(size, fixed[place])])

    for place, (op, data, args) in enumerate(body.instructions, body.inputs):
        if op == "constant":
            fixed[place] = data
        elif not all(arg in lines or arg in fixed for arg in args):
            continue
        elif op == "+" or op in _DIFFERENCES:
            slope, value = joined = line(args[0]) + (1 if op == "+" else -1) * line(args[1])
            found.append(-value / slope)
            if op in ("+", "-"):
                lines[place] = joined
        elif op == "negate":
            lines[place] = -lines[args[0]]
        elif op == "*" and args[0] in fixed:
            lines[place] = fixed[args[0]] * lines[args[1]]
        elif op in ("*", "/") and args[1] in fixed:
            lines[place] = (np.multiply if op == "*" else np.divide)(lines[args[0]], fixed[args[1]])
    return np.nan_to_num(np.column_stack(found[:_MOST]), posinf=0.0, neginf=0.0)
