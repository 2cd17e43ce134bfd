"""Finds a grid's equations, and the terms in them that tell what kind they are."""

from __future__ import annotations

from animc.bind.entity import Entity
from animc.expr.derivatives import partial_derivative
from animc.expr.graph import Node
from animc.expr.grids.lattice import Lattice
from animc.expr.grids.stencils import Laplace
from animc.expr.state import Slot


def equations_of(grid: Entity) -> list[tuple[Slot, Node]]:
    """Each variable of the cells with its highest derivative."""
    system = grid.binding.system
    found = [*system.rates, *((motion.position, motion.acceleration) for motion in system.motions)]
    return [(slot, node) for slot, node in found if slot.copies is grid.cells]


def laplace_factor(lattice: Lattice, equation: Node, slot: Slot) -> Node | None:
    """What multiplies the variable's `laplace` in the equation, if that has it."""
    assert slot.copies
    factor = partial_derivative(equation, Laplace(lattice).of(equation.graph.read(slot), slot.copies))
    return None if factor.constant == 0 else factor
