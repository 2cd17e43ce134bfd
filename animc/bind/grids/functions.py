"""The functions of formulas that read cells: `laplace` and its kin, `sample`, and reductions."""

from __future__ import annotations

from dataclasses import replace
from functools import partial, reduce
from operator import add

from animc import limits
from animc.bind.formulas.arguments import ArgumentBinder
from animc.bind.formulas.references import named_grid
from animc.expr.derivatives import STEPWISE, partial_derivative, reads_elsewhere
from animc.expr.graph import Node, walk
from animc.expr.grids import readings
from animc.expr.grids.lattice import Lattice
from animc.expr.grids.stencils import CentralDifference, Conduction, Laplace, Neighbors, Shift, stencil_of
from animc.expr.parser import Expr
from animc.expr.state import Population
from animc.expr.values import (
    Color,
    Value,
    WrongKind,
    as_number,
    as_point,
    elementwise,
    map_nodes,
    nodes_of,
    partwise,
)


def _cells_at(binder: ArgumentBinder) -> Population | None:
    """The cells for each of which the formula is computed here."""
    around = binder.site.reducing, binder.site.scope.copies
    return next((copies for copies in around if copies and copies.is_grid), None)


def _cells_in(value: Value) -> Population | None:
    return next((node.copies for node in nodes_of(value) if node.copies and node.copies.is_grid), None)


def _lattice_of(binder: ArgumentBinder, cells: Population, value: Value) -> Lattice:
    if any(node.each or node.copies not in (None, cells) for node in nodes_of(value)):
        hint = f'read only the cells of "{cells.name}" and what is the same for all of them here'
        raise WrongKind("this mixes the cells of a grid with copies or other points", hint)
    lattice = binder.binding.grids[cells].lattice
    assert lattice
    return lattice.get()


def _operand(binder: ArgumentBinder, name: str, argument: Expr) -> tuple[Value, Population, Lattice]:
    value = binder.value(argument)
    cells = _cells_in(value) or _cells_at(binder)
    if cells is None:
        hint = f"use it in a grid, or as in sample({name}(tank.u), [x, y]); for a formula, use derivative()"
        raise WrongKind(f"{name} reads the cells of a grid, and there are none here", hint)
    return value, cells, _lattice_of(binder, cells, value)


def laplace(binder: ArgumentBinder, argument: Expr) -> Value:
    value, cells, lattice = _operand(binder, "laplace", argument)
    return partwise(lambda node: Laplace(lattice).of(node, cells), value)


def neighbors(binder: ArgumentBinder, argument: Expr) -> Value:
    value, cells, lattice = _operand(binder, "neighbors", argument)
    return partwise(lambda node: Neighbors(lattice).of(node, cells), value)


def gradient(binder: ArgumentBinder, argument: Expr) -> Value:
    """A vector, or in one dimension a number."""
    value, cells, lattice = _operand(binder, "gradient", argument)
    if lattice.axes[1:] and isinstance(value, tuple):
        raise WrongKind("a list has no gradient", "take that of each part, as in gradient(v.x)")
    parts = [partwise(partial(_slope, lattice, axis, cells), value) for axis in range(len(lattice.axes))]
    return tuple(parts) if parts[1:] else parts[0]


def _slope(lattice: Lattice, axis: int, cells: Population, node: Node) -> Node:
    """Along one axis. Its terms of the form k*gradient(u) are flows."""
    difference, graph, flows = CentralDifference(lattice, axis), node.graph, []
    slopes = [part for part in walk([node], reads_elsewhere) if stencil_of(part) == difference]
    for slope in slopes:
        factor = partial_derivative(node, slope)
        unseen = [part for part in walk([node]) if part.op in STEPWISE or reads_elsewhere(part)]  # by factor
        if factor.constant != 0 and slope not in walk([factor, *(a for part in unseen for a in part.args)]):
            flows.append(Conduction(lattice, axis).of(slope.args[0], cells, factor))
            node = graph.replace(node, slope, graph.number(0))
    rest = [] if flows and node.constant == 0 else [difference.of(node, cells)]
    return reduce(add, flows + rest)


def shift(binder: ArgumentBinder, argument: Expr, *offsets: Expr) -> Value:
    value, cells, lattice = _operand(binder, "shift", argument)
    steps = [binder.number(offset).constant for offset in offsets] + [0.0]
    whole = [int(s) for s in steps if s is not None and abs(s) <= limits.GRID_CELLS and s == int(s)]
    if len(whole) < len(steps):
        hint = "write shift(u, 1, 0), or sum(shift(u, k, 0) for k in [-1, 1]); sample() reads any place"
        raise WrongKind("shift needs whole numbers of cells, which do not change", hint)
    if len(lattice.axes) == 1 and whole[1]:
        raise WrongKind("this grid has one dimension, and so no other rows", "write shift(u, 1)")
    stencil = Shift(lattice, tuple(whole[: len(lattice.axes)]))
    return partwise(lambda node: stencil.of(node, cells), value)


def sample(binder: ArgumentBinder, argument: Expr, where: Expr) -> Value:
    cells = named_grid(argument, binder.site) or _cells_at(binder)
    value = binder.at(replace(binder.site, reducing=cells)).value(argument)
    cells = cells or _cells_in(value)
    if cells is None:
        raise WrongKind("sample reads the cells of a grid", "name one, as in sample(tank.u, [x, y])")
    lattice, place = _lattice_of(binder, cells, value), binder.value(where)
    point = as_point(place) if lattice.axes[1:] else (as_number(place),)
    apply = map_nodes if isinstance(value, Color) else partwise
    return apply(lambda node: readings.sample(lattice, node, point), value)


def over_cells(binder: ArgumentBinder, kind: str, argument: Expr) -> Value | None:
    """The sum, mean, min or max of the cells. None if the argument is not about cells."""
    named = named_grid(argument, binder.site)
    cells = named or _cells_at(binder)
    if cells is None or (argument.kind == "list" and _cells_at(binder)):
        return None
    value = binder.at(replace(binder.site, reducing=cells)).value(argument)
    is_per_cell = any(node.copies is cells for node in nodes_of(value))
    if (isinstance(value, tuple) and not (named and is_per_cell)) or not (named or is_per_cell):
        return None
    reduction = readings.CellReduction(_lattice_of(binder, cells, value), kind)
    apply = partwise if kind in ("sum", "mean") else elementwise
    return apply(lambda node: reduction.of(node, cells), value)


def any_cell(lattice: Lattice, holds: Node) -> Node:
    assert holds.copies
    return readings.CellReduction(lattice, "max").of(holds.truth(), holds.copies)
