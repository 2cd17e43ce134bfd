"""The functions that make colours: `rgb`, `hsl` and `colormap`."""

from __future__ import annotations

import math

from animc import color
from animc.bind.formulas.arguments import ArgumentBinder
from animc.expr.functions import clamp
from animc.expr.graph import Node
from animc.expr.parser import Expr
from animc.expr.values import Color, Value, WrongKind, as_color


def _in_units(binder: ArgumentBinder, argument: Expr, unit: str, factor: float) -> Node:
    """A CSS colour's component, which means something else when it is written with the unit."""
    with binder.binding.resolver.noting_units() as units:
        node = binder.number(argument)
    return node * factor if unit in units else node


def _alpha(binder: ArgumentBinder, arguments: tuple[Expr, ...]) -> Node:
    return binder.number(arguments[0]) if arguments else binder.graph.number(1)


def bind_rgb(binder: ArgumentBinder, *arguments: Expr) -> Value:
    if len(arguments) == 2:
        return Color((*as_color(binder.value(arguments[0])).channels[:3], clamp(binder.number(arguments[1]))))
    channels = (clamp(_in_units(binder, argument, "%", 255), 0, 255) for argument in arguments[:3])
    return Color((*channels, clamp(_alpha(binder, arguments[3:]))))


def bind_hsl(binder: ArgumentBinder, *arguments: Expr) -> Value:
    hue = _in_units(binder, arguments[0], "angle", 180 / math.pi)
    saturation, lightness = (clamp(_in_units(binder, part, "%", 100) / 100) for part in arguments[1:3])
    channels = (
        binder.graph.call(color.hsl_channel, hue, saturation, lightness, fixed=(n,)) for n in range(3)
    )
    return Color((*channels, clamp(_alpha(binder, arguments[3:]))))


def bind_colormap(binder: ArgumentBinder, name: Expr, position: Expr) -> Value:
    word = name.value.lower().replace("grey", "gray") if name.kind in ("name", "text") else ""
    if word not in color.COLORMAPS:
        raise WrongKind("this is not the name of a colour map", f"there are {', '.join(color.COLORMAPS)}")
    p = binder.number(position)
    channels = (binder.graph.call(color.colormap_channel, p, fixed=(word, n)) for n in range(3))
    return Color((*channels, binder.graph.number(1)))
