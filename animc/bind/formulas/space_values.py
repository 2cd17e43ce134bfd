"""What the keys that take points, sizes and matrices hold in a view with `z`."""

from __future__ import annotations

from animc.expr.graph import Node
from animc.expr.values import BoxNodes, Value, WrongKind, as_triple, describe, is_point, is_triple
from animc.schema.forms import Kind, SignalForm


def in_space(value: Value, form: SignalForm) -> Value | None:
    """The value with three numbers to a point. None for a kind that is the same as in a flat view."""
    if form.kind is Kind.POINT or (form.kind is Kind.PLACE and not isinstance(value, BoxNodes)):
        return as_triple(value)
    if form.kind is Kind.POINTS:
        if not (isinstance(value, tuple) and len(value) > 1) or isinstance(value[0], Node):
            raise WrongKind("expected a list of points", "write it as [[0, 0, 0], [4, 0, 0], [4, 3, 1]]")
        return tuple(map(as_triple, value))
    if form.kind is Kind.SIZE and form.in_depth:
        if not (isinstance(value, Node) or is_triple(value)):
            raise WrongKind(f"expected one number or three, not {describe(value)}", "write it as [x, y, z]")
        return (value,) * 3 if isinstance(value, Node) else value
    if form.kind is Kind.ANGLE and is_triple(value):
        hint = 'write one angle, and the direction to turn about as "axis"; for two turns, nest groups'
        raise WrongKind("expected one angle, not three", hint)
    return _matrix(value) if form.kind is Kind.MATRIX else None


def _matrix(value: Value) -> Value:
    """One of two rows leaves z as it is."""
    if isinstance(value, tuple) and len(value) == 2 and all(map(is_point, value)):
        number = value[0][0].graph.number
        return (*map(as_triple, value), (number(0), number(0), number(1)))
    if not (isinstance(value, tuple) and len(value) == 3 and all(map(is_triple, value))):
        hint = "write it as [[1, 1, 0], [0, 1, 0], [0, 0, 1]]"
        raise WrongKind("expected a matrix of three rows and three columns", hint)
    return value
