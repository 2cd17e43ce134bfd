"""Analyses a `when` condition: how far it is from true, and whether it describes a boundary to rest on."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from animc.bind.entity import Entity
from animc.bind.physics.system import Assignment, Contact
from animc.expr.graph import Node, walk
from animc.expr.state import Slot

_DEEPEST = 50  # levels of a condition worth looking into


def margin_of(condition: Node, depth: int = _DEEPEST) -> Node:
    """A number that crosses zero, smoothly if possible, where the condition turns true."""
    args = condition.args
    if condition.op in ("<", "<="):
        return args[1] - args[0]
    if depth and condition.op == "select" and condition.is_boolean():
        # As in the condition itself, the second half counts only if the first leaves the matter open.
        first = margin_of(args[0], depth - 1)
        if args[2].constant == 0:
            return args[0].select(first.apply("min", margin_of(args[1], depth // 2)), first)
        if args[1].constant == 1:
            return args[0].select(first, first.apply("max", margin_of(args[2], depth // 2)))
    if depth and condition.op == "==" and args[1].constant == 0 and args[0].is_boolean():
        return -margin_of(args[0], depth - 1)
    return condition.truth() - 0.5


def tests_one_instant(entity: Entity, condition: Node) -> bool:
    """Whether it asks that t, or a variable with an equation, be exactly equal to something."""
    moving = {entity.graph.t.data, *_with_equations(entity)}
    return condition.op == "==" and any(side.op == "slot" and side.data in moving for side in condition.args)


def tie_of(entity: Entity, condition: Node) -> Node | None:
    """Whether something that moves is born right on the boundary of a <= or >= in the condition."""
    moving = _with_equations(entity)
    if not any(node.op == "<=" and not node.reads.isdisjoint(moving) for node in walk([condition])):
        return None
    return entity.graph.t.apply("==", entity.birth) & margin_of(condition).apply("==", 0)


def _with_equations(entity: Entity) -> set[Slot]:
    system = entity.binding.system
    return {rate.slot for rate in system.rates} | {slot for motion in system.motions for slot in motion[:2]}


def find_contact(
    entity: Entity, condition: Node, steps: tuple[tuple[Assignment, ...], ...]
) -> Contact | None:
    """The boundary, if the condition compares one position with one and the event sets its velocity."""
    system, graph = entity.binding.system, entity.graph
    assigned = {
        part.slot for step in steps for part in step if part.row is None and part.slot.copies is entity.copies
    }
    rates = {rate.slot: rate.rate for rate in system.rates}
    moving = [(motion.position, motion.velocity, motion.acceleration) for motion in system.motions]
    moving += [
        (slot, rate.data, rates.get(rate.data, graph.number(0)))
        for slot, rate in rates.items()
        if rate.op == "slot"
    ]
    tests = list(_conjuncts(condition))
    candidates = [
        (test, motion)
        for test in tests
        for motion in moving
        if test.op in ("<", "<=") and motion[0] in test.reads and motion[1] in assigned
    ]
    if len(candidates) != 1:
        return None
    test, (position, velocity, acceleration) = candidates[0]
    linear = _linear(test.args[0] - test.args[1], position)
    if linear is None or linear[0] == 0 or velocity in test.reads:
        return None
    factor, rest = linear
    boundary = -rest / factor
    others = [other for other in tests if other is not test and velocity not in other.reads]
    holds = reduce(Node.__and__, others, graph.number(1))
    resting = system.variable(entity.slot("resting"), graph.number(0))
    side = 1.0 if factor > 0 else -1.0
    return Contact(position, velocity, resting, boundary, side, acceleration, holds, boundary.varies)


def _conjuncts(condition: Node) -> Iterator[Node]:
    pending = [condition]
    while pending:
        node = pending.pop()
        if node.op == "select" and node.args[2].constant == 0:
            pending += node.args[:2]
        else:
            yield node


def _linear(node: Node, slot: Slot, depth: int = _DEEPEST) -> tuple[float, Node] | None:
    """The node as factor * slot + rest, if it has that form."""
    if slot not in node.reads:
        return 0.0, node
    if node.op == "slot":
        return 1.0, node.graph.number(0)
    if not depth or node.op not in ("+", "-", "negate", "*", "/"):
        return None
    parts = []
    for arg in node.args:
        if (part := _linear(arg, slot, depth - 1)) is None:
            return None
        parts.append(part)
    if node.op == "negate":
        return -parts[0][0], -parts[0][1]
    (a, a_rest), (b, b_rest) = parts
    if node.op in ("+", "-"):
        return a + b if node.op == "+" else a - b, a_rest.apply(node.op, b_rest)
    left, right = (arg.constant for arg in node.args)
    if right:
        return a * right if node.op == "*" else a / right, a_rest.apply(node.op, right)
    return (left * b, left * b_rest) if left and node.op == "*" else None
