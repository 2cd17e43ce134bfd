"""Calls in formulas: the user's functions, and the built-in ones that depend on where they stand."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from types import ModuleType

from animc import limits
from animc.bind.formulas.arguments import ArgumentBinder
from animc.bind.formulas.color_functions import bind_colormap, bind_hsl, bind_rgb
from animc.bind.formulas.constructions import CONSTRUCTIONS
from animc.bind.formulas.name_hints import function_hint
from animc.bind.formulas.random_functions import (
    bind_choice,
    bind_noise,
    bind_normal,
    bind_randint,
    bind_random,
)
from animc.bind.formulas.references import (
    REDUCTIONS,
    enclosing,
    named_copies,
    named_grid,
    not_removed,
    reduced_entities,
)
from animc.bind.formulas.smoothing import bind_smooth
from animc.bind.plots.table_rows import column_named, over_rows
from animc.bind.scope import Comparable, UserFunction
from animc.expr import operations, stateful_ops
from animc.expr.functions import FUNCTIONS, Function
from animc.expr.numbers.complex_numbers import COMPLEX_FUNCTIONS, Complex
from animc.expr.parser import Expr
from animc.expr.values import Value, WrongKind, arithmetic, elementwise, joined, map_nodes, nodes_of, partwise


def bind_call(binder: ArgumentBinder, call: Expr) -> Value:
    name, arguments = call.value, call.parts
    if own := binder.site.scope.find(name, function=True):
        return _user_function(binder, name, own, arguments)
    if (
        name == "len"
        and len(arguments) == 1
        and (column := column_named(arguments[0], binder.site)) is not None
    ):
        return binder.graph.number(len(column))
    if name in (*REDUCTIONS, "prod", "len") and len(arguments) == 1 and (terms := _terms(binder, *arguments)):
        return _comprehensions().reduced(binder, name, terms)
    if name in (*REDUCTIONS, "len") and len(arguments) == 1 and (whole := _recorded(binder, *arguments)):
        return whole.reduced(name)
    if name == "prod" and len(arguments) == 1 and column_named(arguments[0], binder.site) is not None:
        return _comprehensions().reduced(binder, name, arguments[0])
    if name == "range":
        return _comprehensions().listed_range(binder, call)
    if name in REDUCTIONS and len(arguments) == 1:
        return _reduction(binder, name, arguments[0])
    if name in SITE_FUNCTIONS:
        _require_arguments(name, SITE_FUNCTIONS[name], len(arguments))
        return SITE_FUNCTIONS[name].build(binder, *arguments)
    if name in FUNCTIONS:
        _require_arguments(name, FUNCTIONS[name], len(arguments))
        if name == "radians":
            binder.binding.resolver.units.add("angle")
        if name in COMPLEX_FUNCTIONS:
            return _maybe_complex(name, binder.value(arguments[0]))
        return FUNCTIONS[name].build(*map(binder.value, arguments))
    if name in REDUCTIONS:
        hint = f"write {name}(gas.speed), {name}([a, b, c]) or {name}(k^2 for k in range(1, 11))"
        raise WrongKind(f"{name} takes one argument", hint)
    if binder.site.scope.find(name) is not None or name in ("pi", "π", "t", "e"):
        raise WrongKind(f'"{name}" is not a function', f"to multiply, write {name}*(...)")
    raise WrongKind(f'unknown function "{name}"', function_hint(name, binder.site, NAMES))


def _recorded(binder: ArgumentBinder, argument: Expr) -> Comparable | None:
    """The argument, if it is a traced program's list, whose length may change."""
    if not binder.entity.root.spec.has_records or argument.kind not in ("member", "index", "name"):
        return None
    if named_copies(argument, binder.site) or column_named(argument, binder.site) is not None:
        return None
    if named_grid(argument, binder.site):
        return None
    found = binder.value_or_namespace(argument)
    return found if isinstance(found, Comparable) else None


def _terms(binder: ArgumentBinder, argument: Expr) -> Expr | None:
    """The comprehension or range that the argument is, in brackets or not."""
    inner = argument.parts[0] if argument.kind == "list" and len(argument.parts) == 1 else argument
    is_range = (argument.kind, argument.value) == ("call", "range")
    if is_range and not binder.site.scope.find("range", function=True):
        return argument
    return inner if inner.kind == "for" else None


def _maybe_complex(name: str, value: Value) -> Value:
    if isinstance(value, Complex):
        return COMPLEX_FUNCTIONS[name](value)
    if isinstance(value, tuple) and name != "length":
        return tuple(_maybe_complex(name, item) for item in value)
    return FUNCTIONS[name].build(value)


# These are imported late, so that only the scenes that use them pay for them.
def _comprehensions() -> ModuleType:
    from animc.bind.formulas import comprehensions

    return comprehensions


def _iteration() -> ModuleType:
    from animc.bind.formulas import iteration

    return iteration


def _calculus() -> ModuleType:
    from animc.bind.formulas import calculus

    return calculus


def _grids() -> ModuleType:
    from animc.bind.grids import functions

    return functions


def _late(module: Callable[[], ModuleType], name: str, usage: str, optional: int = 0) -> Function:
    count = usage.count(",") + 1
    return Function(usage, count - optional, count, lambda *given: getattr(module(), name)(*given))


def _require_arguments(name: str, function: Function, count: int) -> None:
    if not function.least <= count <= function.most:
        problem = "too few" if count < function.least else "too many"
        raise WrongKind(f"{problem} arguments for {name}", f"write {name}({function.usage})")


def _user_function(
    binder: ArgumentBinder, name: str, function: UserFunction, arguments: tuple[Expr, ...]
) -> Value:
    site, count = binder.site, len(function.parameters)
    _require_arguments(
        name, Function(", ".join(function.parameters), count, count, binder.bind_body), len(arguments)
    )
    if any(function is caller for caller in site.calls):
        raise WrongKind(f"{name} calls itself, which a function cannot do")
    limits.require_within(
        len(site.calls) + 1, limits.NESTING, "functions inside each other", binder.formula.span
    )
    names = dict(zip(function.parameters, map(binder.value, arguments), strict=True))
    # The caller's copies, so that a function that draws a random number draws one for each of them.
    scope = function.scope.inner(names, site.scope.copies)
    inside = replace(site, scope=scope, follows_t=True, reducing=None, calls=(*site.calls, function))
    return binder.bind_body(function.body, inside)


def _reduction(binder: ArgumentBinder, kind: str, argument: Expr) -> Value:
    over = named_copies(argument, binder.site)
    if over is None:
        if binder.binding.grids and (of_cells := _grids().over_cells(binder, kind, argument)):
            return of_cells
        if of_rows := over_rows(kind, argument, binder.site, lambda site: binder.at(site).value(argument)):
            return of_rows
        items = binder.value(argument)
        if not (isinstance(items, tuple) and items):
            hint = f"write {kind}(gas.speed) for an object with copies, or {kind}([a, b, c])"
            raise WrongKind(f"{kind} with one argument needs copies or a list", hint)
        total = reduce(lambda a, b: joined(operations.REDUCED_BY[kind], a, b), items)
        return arithmetic("/", total, binder.graph.number(len(items))) if kind == "mean" else total
    within = enclosing(over, binder.site.scope.copies)
    value = binder.at(replace(binder.site, reducing=over)).value(argument)
    if any(node.each not in (None, over) for node in nodes_of(value)):
        raise WrongKind("this reduction mixes two sets of copies")
    counted = not_removed(reduced_entities(argument, binder.site), over, binder.site)
    on_parts = partwise if kind in ("sum", "mean") else elementwise
    return on_parts(lambda node: stateful_ops.reduce_where(counted, kind, node, over, within), value)


def _past(binder: ArgumentBinder, formula: Expr, when: Expr) -> Value:
    value, instant = binder.entity.space.resolve_px(binder.value(formula)), binder.number(when)
    for node in (*nodes_of(value), instant):
        if node.each or (node is not instant and node.copies and node.copies.sampled):
            hint = "use it outside, as in x * past(y, t - 1), or in the time, as in past(y, t - x)"
            raise WrongKind("past() cannot look back at this value", hint)
    return map_nodes(lambda node: stateful_ops.past(node, instant), value)


# Those that need the site or the syntax tree of their call. The others are in expr/functions.py.
SITE_FUNCTIONS = {
    "random": Function("low, high", 0, 2, bind_random),
    "randint": Function("low, high", 2, 2, bind_randint),
    "normal": Function("mean, sd", 0, 2, bind_normal),
    "choice": Function("a, b, ...", 1, math.inf, bind_choice),
    "smooth": Function("value, seconds", 2, 2, bind_smooth),
    **CONSTRUCTIONS,
    "noise": Function("x, y", 1, 2, bind_noise),
    "iterate": _late(_iteration, "iterate", "next, z, start, n"),
    "escape": _late(_iteration, "escape", "next, z, start, condition, n"),
    "derivative": _late(_calculus, "derivative", "formula, x, at", optional=1),
    "integral": _late(_calculus, "integral", "formula, x, from, to"),
    "solve": _late(_calculus, "solve", "formula, x, guess"),
    "laplace": _late(_grids, "laplace", "u"),
    "gradient": _late(_grids, "gradient", "u"),
    "neighbors": _late(_grids, "neighbors", "u"),
    "neighbours": _late(_grids, "neighbors", "u"),
    "shift": _late(_grids, "shift", "u, columns, rows", optional=1),
    "sample": _late(_grids, "sample", "grid.u, point"),
    "past": Function("formula, t0", 2, 2, _past),
    "rgb": Function("red, green, blue", 3, 4, bind_rgb),
    "rgba": Function("red, green, blue, alpha", 2, 4, bind_rgb),
    "hsl": Function("hue, saturation, lightness", 3, 4, bind_hsl),
    "hsla": Function("hue, saturation, lightness, alpha", 3, 4, bind_hsl),
    "colormap": Function("viridis, p", 2, 2, bind_colormap),
}
NAMES = (*FUNCTIONS, *SITE_FUNCTIONS, *REDUCTIONS, "range")
