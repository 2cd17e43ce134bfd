"""Declares a grid: its cells, the names that they know, and the lattice that its keys describe."""

from __future__ import annotations

from functools import partial

from animc import limits
from animc.bind.entity import Entity, Scope
from animc.bind.scope import NameScope
from animc.diagnostics import InputError
from animc.expr.graph import Node
from animc.expr.grids.lattice import Lattice, LatticeAxis
from animc.expr.values import Point, describe, is_point, nodes_of
from animc.schema.grids.keys import CORNERS, GridRangeSpec, GridSpec

_PLACES = ("x", "y", "column", "row")
_FINEST = 1e-150  # 1/spacing² must be a number


def declare_cells(grid: Entity) -> Scope:
    """Makes the grid's scope that of a cell. Returns the scope for the keys of the grid as a whole."""
    spec, around = grid.spec, grid.scope.outer
    if grid.copies:
        hint = 'write each grid out, or make it a type under "define"'
        if not grid.own_copies:  # which has been reported
            grid.binding.report.error("a grid cannot be inside what has copies", spec.span, hint)
        grid.binding.report.raise_errors()
    grid.cells = cells = grid.graph.population(grid.name, None, dynamic=False)
    cells.is_grid = True
    grid.lattice = grid.lazy("cells", spec.where(GridSpec.cells), partial(_lattice, grid), once=True)
    grid.binding.grids[cells] = grid
    grid.values.lazies[CORNERS] = grid.lazy("range", spec.span, partial(_corners, grid))
    places = {name: grid.lazy(name, spec.span, partial(_place, grid, name)) for name in _PLACES}
    grid.derived |= {name: lazy.get for name, lazy in places.items()}
    whole = NameScope(grid, around, None)
    grid.scope = NameScope(grid, whole.inner(places, cells), cells)
    return whole.inner(grid.scope.names)


def _lattice(grid: Entity) -> Lattice:
    assert grid.cells
    written, span = grid.values[GridSpec.cells], grid.spec.where(GridSpec.cells)
    if not (isinstance(written, Node) or is_point(written)):
        hint = "write [columns, rows], or one number for a grid along x alone"
        raise InputError(f"expected one or two numbers, not {describe(written)}", span, hint)
    counts = [node.constant for node in (written if isinstance(written, tuple) else (written,))]
    if None in counts:
        raise InputError('"cells" must be known before the simulation runs', span, "use numbers and params")
    size = counts[0] * counts[-1] if counts[1:] else counts[0]
    limits.require_within(size, limits.GRID_CELLS, "cells", span, "use fewer; they are blended when drawn")
    if len(counts) == 1:
        _require_no_picture(grid)
    grid.cells.columns = round(counts[0])
    axes = (_axis(grid, number, round(count)) for number, count in enumerate(counts))
    return Lattice(tuple(axes), grid.spec.get(GridSpec.boundary))


def _require_no_picture(grid: Entity) -> None:
    hint = (
        f"for rows too, write cells: [40, 30]; or draw {{type: curve, y: 'sample({grid.id or 'rod'}.u, x)'}}"
    )
    for key in filter(grid.spec.has, (GridSpec.fill, GridSpec.stroke, GridSpec.label)):
        message = f'a grid of one dimension draws nothing, so it has no "{key}"'
        raise InputError(message, grid.spec.where(key), hint)
    if (own := grid.part(GridSpec.range)) and own.spec.has(GridRangeSpec.y):
        raise InputError('a grid of one dimension has no "y"', own.spec.where(GridRangeSpec.y), hint)


def _axis(grid: Entity, number: int, count: int) -> LatticeAxis:
    key, own, space = (GridRangeSpec.x, GridRangeSpec.y)[number], grid.part(GridSpec.range), grid.space
    ends, span = own.values.get(key) if own else None, own.spec.where(key) if own else grid.spec.span
    if ends is None:
        ends = space.extent(number)
    # The simulation keeps the view that is written, whatever steps do to it.
    first = nodes_of(grid.binding.changes.at_first(ends or ()))
    known = [end.data for end in first if end.op == "constant"]
    if len(known) < 2:
        hint = f'write "range: {{{key}: [0, 10]}}" for the grid, or give the view a fixed {key}'
        raise InputError(f"this grid needs a fixed range of {key}", span, hint)
    axis = LatticeAxis(count, min(known), max(known))
    if not _FINEST < axis.spacing < 1 / _FINEST:
        problem = "is empty" if axis.low == axis.high else "is too short or too long to be divided into cells"
        raise InputError(f"this range {problem}", span, "give it two other ends")
    return axis


def _corners(grid: Entity) -> tuple[Point, ...]:
    assert grid.lattice
    x, *rest = grid.lattice.get().axes
    low, high = (rest[0].low, rest[0].high) if rest else (0.0, 0.0)
    corners = (x.low, low), (x.high, low), (x.high, high), (x.low, high)
    return tuple((grid.graph.number(a), grid.graph.number(b)) for a, b in corners)


def _place(grid: Entity, name: str) -> Node:
    assert grid.cells and grid.lattice
    lattice, index = grid.lattice.get(), grid.graph.read(grid.cells.index)
    number = _PLACES.index(name) % 2
    if number >= len(lattice.axes):
        return grid.graph.number(0)
    place = (index / lattice.columns).apply("floor") if number else index.apply("%", lattice.columns)
    if name in ("column", "row"):
        return place
    # From the middle, so that cells which mirror each other get coordinates that do.
    axis = lattice.axes[number]
    return (place - (axis.cells - 1) / 2) * axis.spacing + (axis.low + axis.high) / 2
