"""The functions of formulas that read cells: `laplace` and its kin, `sample`, and reductions."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from animc import limits
from animc.bind.formulas.arguments import ArgumentBinder
from animc.bind.formulas.references import named_grid
from animc.expr.graph import Node
from animc.expr.grids import readings
from animc.expr.grids.lattice import Lattice
from animc.expr.grids.stencils import CentralDifference, Laplace, Neighbors, Shift, Stencil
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


def _lattice_of(binder: ArgumentBinder, cells: Population, value: Value) -> Lattice:
    if any(node.each or node.copies not in (None, cells) for node in nodes_of(value)):
        hint = f'read only the cells of "{cells.name}" and what is the same for all of them here'
        raise WrongKind("this mixes the cells of a grid with copies or other points", hint)
    lattice = binder.binding.grids[cells].lattice
    assert lattice
    return lattice.get()


def _stencil(binder: ArgumentBinder, name: str, argument: Expr, make: Callable[[Lattice], Stencil]) -> Value:
    value = binder.value(argument)
    own = (node.copies for node in nodes_of(value) if node.copies and node.copies.is_grid)
    cells = next(own, None) or _cells_at(binder)
    if cells is None:
        hint = f"use it in a grid, or as in sample({name}(tank.u), [x, y]); for a formula, use derivative()"
        raise WrongKind(f"{name} reads the cells of a grid, and there are none here", hint)
    stencil = make(_lattice_of(binder, cells, value))
    return partwise(lambda node: stencil.of(node, cells), value)


def laplace(binder: ArgumentBinder, argument: Expr) -> Value:
    return _stencil(binder, "laplace", argument, Laplace)


def neighbors(binder: ArgumentBinder, argument: Expr) -> Value:
    return _stencil(binder, "neighbors", argument, Neighbors)


def gradient(binder: ArgumentBinder, argument: Expr) -> Value:
    """A vector, or in one dimension a number."""
    lattices: list[Lattice] = []

    def along_x(lattice: Lattice) -> Stencil:
        lattices.append(lattice)
        return CentralDifference(lattice, 0)

    x = _stencil(binder, "gradient", argument, along_x)
    if len(lattices[0].axes) == 1:
        return x
    if isinstance(x, tuple):
        raise WrongKind("a list has no gradient", "take that of each part, as in gradient(v.x)")
    return x, _stencil(binder, "gradient", argument, lambda lattice: CentralDifference(lattice, 1))


def shift(binder: ArgumentBinder, argument: Expr, *offsets: Expr) -> Value:
    steps = [binder.number(offset).constant for offset in offsets] + [0.0]

    def make(lattice: Lattice) -> Stencil:
        whole = [int(s) for s in steps if s is not None and s == int(s) and abs(s) <= limits.GRID_CELLS]
        if len(whole) < len(steps):
            hint = "write shift(u, 1, 0), or sum(shift(u, k, 0) for k in [-1, 1]); sample() reads any place"
            raise WrongKind("shift needs whole numbers of cells, which do not change", hint)
        if len(lattice.axes) == 1 and whole[1]:
            raise WrongKind("this grid has one dimension, and so no other rows", "write shift(u, 1)")
        return Shift(lattice, tuple(whole[: len(lattice.axes)]))

    return _stencil(binder, "shift", argument, make)


def sample(binder: ArgumentBinder, argument: Expr, where: Expr) -> Value:
    cells = named_grid(argument, binder.site) or _cells_at(binder)
    value = binder.at(replace(binder.site, reducing=cells)).value(argument)
    cells = cells or next((n.copies for n in nodes_of(value) if n.copies and n.copies.is_grid), None)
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
