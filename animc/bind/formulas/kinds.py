"""Holds a bound value to the kind and the range that its key takes."""

from __future__ import annotations

import math

from animc import limits
from animc.expr import values
from animc.expr.graph import Node
from animc.expr.numbers.complex_numbers import Complex
from animc.expr.values import Color, GradientNodes, Text, Value, WrongKind, describe
from animc.schema.forms import Kind, SignalForm


def of_kind(value: Value, kind: Kind) -> Value:
    """The value converted to the kind. It raises WrongKind if that cannot be done."""
    match kind:
        case Kind.ANY | Kind.TARGET:
            return value
        case Kind.POINT:
            return values.as_point(value)
        case Kind.RANGE | Kind.ANGLES:
            if not values.is_point(value):
                raise WrongKind(f"expected two numbers, not {describe(value)}", "write it as [from, to]")
            return value
        case Kind.SIZE:
            return (value, value) if isinstance(value, Node) else values.as_point(value)
        case Kind.POINTS:
            if isinstance(value, tuple):
                value = tuple(values.as_point(item) if isinstance(item, Complex) else item for item in value)
            if not (isinstance(value, tuple) and len(value) > 1 and all(map(values.is_point, value))):
                is_deep = isinstance(value, tuple) and any(map(values.is_triple, value))
                hint = values.ADD_Z if is_deep else "write it as [[0, 0], [4, 0], [4, 3]]"
                raise WrongKind("expected a list of points" + " of two numbers" * is_deep, hint)
            return value
        case Kind.MATRIX:
            if not (isinstance(value, tuple) and len(value) == 2 and all(map(values.is_point, value))):
                raise WrongKind(
                    "expected a matrix of two rows and two columns", "write it as [[1, 1], [0, 1]]"
                )
            return value
        case Kind.PLACE if isinstance(value, values.BoxNodes):
            return value
        case Kind.PLACE:
            x, y = values.as_point(value)
            return values.BoxNodes(x, y, x, y, y, x.graph.number(1))
        case Kind.LEVELS if isinstance(value, tuple):
            return tuple(map(values.as_number, value))
        case Kind.ITEMS:
            if not (isinstance(value, tuple) and all(isinstance(item, Node | Text) for item in value)):
                hint = "write it as [3, 1, 2] or [A, B, C]; for each row of a table, use a copy"
                raise WrongKind(f"expected a list of numbers or words, not {describe(value)}", hint)
            if len(value) > limits.ARRAY_ITEMS:
                raise WrongKind(f"{len(value):,} items in an array: the limit is {limits.ARRAY_ITEMS:,}")
            return value
        case Kind.DASHES:
            return tuple(map(values.as_number, value if isinstance(value, tuple) else (value, value)))
        case Kind.AREA:
            if not (isinstance(value, tuple) and len(value) == 4):
                raise WrongKind(
                    "expected an area", "write left, top_right and so on, or [left, top, width, height]"
                )
            return tuple(map(values.as_number, value))
        case Kind.COLOR | Kind.PAINT:
            return value if kind is Kind.PAINT and isinstance(value, GradientNodes) else _color(value)
        case Kind.TEXT:
            if not isinstance(value, Text):
                raise WrongKind(f"expected text, not {describe(value)}")
            return value
    return values.as_number(value)


def _color(value: Value) -> Color:
    result = values.as_color(value)
    if any(channel.constant is not None and not 0 <= channel.constant <= 255 for channel in result.channels):
        raise WrongKind("red, green and blue each go from 0 to 255")
    return result


def require_in_range(number: float, form: SignalForm, is_angle: bool) -> None:
    if form.kind is Kind.ANGLE and abs(number) > math.tau and not is_angle:
        hint = f"for degrees write {number:g}° or {number:g}deg; if you do mean radians, write {number:g}rad"
        raise WrongKind(f"angles are in radians, and {number:g} is more than a full turn", hint)
    if form.whole and abs(number - round(number)) > 1e-9:
        raise WrongKind(f"expected a whole number, not {number:g}", "round it with round(...)")
    if form.positive and number <= 0:
        raise WrongKind(f"this must be above 0, not {number:g}")
    least = 0 if form.kind is Kind.DASHES else form.least
    if least is not None and form.most is not None and not least <= number <= form.most:
        raise WrongKind(f"this must be from {least:g} to {form.most:g}, not {number:g}")
    if least is not None and number < least:
        raise WrongKind(f"this must be at least {least:g}, not {number:g}")
