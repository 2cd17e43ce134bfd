"""The functions of geometry, whose arguments may be lines and circles by their ids."""

from __future__ import annotations

from functools import reduce
from typing import Any, NamedTuple

from animc.bind.entity import Entity
from animc.bind.formulas.references import Reference
from animc.bind.steps.change_markers import marked
from animc.expr.functions import Function, dot, length
from animc.expr.graph import Node
from animc.expr.linear import intersections
from animc.expr.linear.intersections import CircleNodes, Crossings, EndlessLine
from animc.expr.linear.undefined import undefined_if
from animc.expr.parser import Expr
from animc.expr.values import (
    Value,
    Vector,
    WrongKind,
    alike,
    arithmetic,
    as_number,
    as_point,
    as_triple,
    describe,
    is_point,
    is_triple,
    rotated,
)
from animc.schema.keys import ValueKey
from animc.schema.objects import MATRIX, MOVING_KEYS, LayoutKeys, ObjectSpec, SegmentSpec

_FORMS = "name a line or a circle by its id, or write a line as [A, B] and a circle as [centre, radius]"
_POINTS, _RADIUS, _VECTOR = map(ValueKey.named, ("points", "radius", "vector"))
_GUARD = 'show what needs it only while it exists, with "visible: intersects(a, b)"'


class _SpaceLine(NamedTuple):
    start: Vector
    end: Vector


class _Operand(NamedTuple):
    figure: EndlessLine | _SpaceLine | CircleNodes | Value
    entity: Entity | None = None


def _operand(binder: Any, tree: Expr) -> _Operand:
    """A line or a circle, or any other value as it is."""
    found = binder.value_or_namespace(tree)
    if isinstance(found, Reference):
        if found.entity.spec.is_point:
            return _Operand(found.member(ObjectSpec.at, binder.site), found.entity)  # type: ignore[arg-type]
        return _Operand(_of_object(binder, found), found.entity)
    value = found if isinstance(found, tuple) else binder.value(tree)
    if isinstance(value, tuple) and len(value) == 2 and any(map(is_triple, value)):
        return _Operand(_SpaceLine(*map(as_triple, value)))
    if isinstance(value, tuple) and len(value) == 2 and is_point(value[0]):
        if is_point(value[1]):
            return _Operand(EndlessLine(*value))
        return _Operand(CircleNodes(value[0], abs(as_number(value[1]))))
    return _Operand(value)


def _of_object(binder: Any, found: Reference) -> EndlessLine | _SpaceLine | CircleNodes:
    """In the coordinates that its `at` is in."""
    entity, spec = found.entity, found.entity.spec

    def key(name: str) -> Any:
        return found.member(name, binder.site)

    if any(entity.space.logs):
        message = f'"{found.name}" stands on logarithmic axes, so it is no line or circle in their units'
        raise WrongKind(message, "write a line as [A, B], or use solve()")
    if spec.is_circular and not entity.space.has_depth:
        if entity.space.stage.spec.stretched:
            message = f'"{found.name}" is drawn round in a stretched view, so it is no circle in its units'
            raise WrongKind(message, "write the circle as [centre, radius]")
        across, down = key(ObjectSpec.scale)
        if across is not down:
            raise WrongKind(f'"{found.name}" is scaled unevenly, so it is no circle', _FORMS)
        return CircleNodes(key(ObjectSpec.at), abs(key(_RADIUS) * across))
    if not isinstance(spec, SegmentSpec) and entity.space.has_depth:
        hint = "for a plane through A with the unit normal n, the distance of P is abs(dot(P - A, n))"
        raise WrongKind(f'"{found.name}" is no line, and in a view with "z" only lines work here', hint)
    if not isinstance(spec, SegmentSpec):
        raise WrongKind(f'"{found.name}" is neither a line nor a circle', _FORMS)
    if spec.has(_POINTS):
        ends = key(_POINTS)
        if len(ends) != 2:
            raise WrongKind(
                f'"{found.name}" bends',
                f"take one piece, as in [{found.name}.points[0], {found.name}.points[1]]",
            )
    else:
        start = key(SegmentSpec.from_)
        ends = start, arithmetic("+", start, key(_VECTOR)) if spec.has(_VECTOR) else key(SegmentSpec.to)
    if entity.space.has_depth:
        from animc.bind.formulas.space_places import in_parent

        return _SpaceLine(*(in_parent(entity, end, key) for end in ends))
    at, scale = key(ObjectSpec.at), key(ObjectSpec.scale)
    turned = (rotated((x * scale[0], y * scale[1]), key(ObjectSpec.rotation)) for x, y in ends)
    return EndlessLine(*((at[0] + x, at[1] + y) for x, y in turned))


def operands_of(binder: Any, *trees: Expr, beside: Entity | None = None) -> list[_Operand]:
    """Objects must share their coordinates, or the answer would not be where it is seen."""
    operands = [_operand(binder, tree) for tree in trees]
    named = [one for one in (beside, *(operand.entity for operand in operands)) if one]
    if len({_coordinates(one) for one in named}) > 1:
        message = f'"{named[0].name}" and "{named[1].name}" are not in the same coordinates'
        raise WrongKind(message, "put them in the same group or panel, or give their points, as in A.at")
    return operands


def _coordinates(entity: Entity) -> Entity:
    """The innermost group that moves it, or else its stage."""
    keys = (*MOVING_KEYS, LayoutKeys.layout, LayoutKeys.area)
    moving = (
        group for group in entity.groups_around() if any(map(group.spec.has, keys)) or MATRIX in group.values
    )
    return next(moving, entity.space.stage)


def _existing(binder: Any, point: Vector, failures: dict[str, Node], hint: str) -> Vector:
    nodes: tuple[Node, ...] = point
    for cause, holds in reversed(failures.items()):
        nodes = undefined_if(holds, nodes, cause, hint)
    if any(holds.constant for holds in failures.values()) and not binder.site.stream[1].startswith("params."):
        # A constant is checked at once. Marked, it is a mistake only where it is used, as one that moves is.
        marker = binder.graph.slot("no intersection", varies=False)
        nodes = tuple(marked(node, marker) for node in nodes)
    return nodes


def _vector(value: Any) -> Value:
    if isinstance(value, EndlessLine | _SpaceLine | CircleNodes):
        raise WrongKind("expected a point, not a line or a circle", "a circle's centre is its .at")
    if not isinstance(value, tuple):
        raise WrongKind(f"expected a point, not {describe(value)}", "write it as [x, y]")
    return value


def _midpoint(binder: Any, *trees: Expr) -> Value:
    a, b = alike(*(_vector(one.figure) for one in operands_of(binder, *trees)))
    return arithmetic("/", arithmetic("+", a, b), binder.graph.number(2))


def _foot_on(binder: Any, point: Any, line: Any) -> Vector:
    if isinstance(line, _SpaceLine) or (isinstance(line, EndlessLine) and is_triple(point)):
        start, end = map(as_triple, line)
        way = arithmetic("-", end, start)
        share = dot(arithmetic("-", as_triple(_vector(point)), start), way) / dot(way, way)
        foot: Any = arithmetic("+", start, arithmetic("*", way, share))
        return _existing(binder, foot, {intersections.NO_DIRECTION: ~dot(way, way)}, "keep them apart")
    if not isinstance(line, EndlessLine):
        raise WrongKind("the second argument must be a line", "name one by its id, or write [A, B]")
    nearest = intersections.foot(as_point(_vector(point)), line)
    return _existing(binder, nearest, {intersections.NO_DIRECTION: line.is_point}, "keep them apart")


def _foot(binder: Any, *trees: Expr) -> Value:
    return _foot_on(binder, *(one.figure for one in operands_of(binder, *trees)))


def _distance(binder: Any, *trees: Expr) -> Value:
    a, b = (one.figure for one in operands_of(binder, *trees))
    a, b = (b, a) if isinstance(a, EndlessLine | _SpaceLine) else (a, b)
    other = _foot_on(binder, a, b) if isinstance(b, EndlessLine | _SpaceLine) else _vector(b)
    return length(arithmetic("-", *alike(_vector(a), other)))


def _crossings(binder: Any, *trees: Expr) -> Crossings:
    operands = operands_of(binder, *trees)
    a, b = (one.figure for one in operands)
    if isinstance(a, _SpaceLine) or isinstance(b, _SpaceLine):
        raise WrongKind("intersections are found only in a flat view", "write the equation, and use solve()")
    if isinstance(a, EndlessLine) and isinstance(b, EndlessLine):
        return intersections.of_lines(a, b)
    if isinstance(a, CircleNodes) and isinstance(b, CircleNodes):
        space = next((one.entity for one in operands if one.entity), binder.entity).space
        return intersections.of_circles(a, b, -space.direction(0) * space.direction(1))
    a, b = (b, a) if isinstance(a, CircleNodes) else (a, b)
    if not (isinstance(a, EndlessLine) and isinstance(b, CircleNodes)):
        raise WrongKind("only lines and circles intersect", _FORMS)
    return intersections.of_line_and_circle(a, b)


def _intersect(binder: Any, a: Expr, b: Expr, pick: Expr | None = None) -> Value:
    points, failures = _crossings(binder, a, b)
    which = binder.number(pick) if pick else binder.graph.number(0)
    cause = "the third argument must be 0 or 1" if points[1:] else "two lines meet in only one point"
    wrong = which.truth() & which.apply("!=", len(points) - 1)
    if wrong.constant:
        raise WrongKind(cause, None if points[1:] else "leave out the third argument")
    x, y = (which.select(last, first) for first, last in zip(points[0], points[-1], strict=True))
    return _existing(binder, (x, y), failures | {cause: wrong}, _GUARD)


def _intersects(binder: Any, a: Expr, b: Expr) -> Value:
    """What is itself built on a missing point meets nothing."""
    fails = reduce(Node.__or__, _crossings(binder, a, b).failures.values())
    return binder.graph.call(_is_zero, fails)


def _is_zero(value: Any) -> Any:
    """Unlike the comparison of formulas, it is false for nan."""
    return (value == 0) * 1.0


CONSTRUCTIONS = {
    "midpoint": Function("A, B", 2, 2, _midpoint),
    "distance": Function("A, B", 2, 2, _distance),
    "foot": Function("P, line", 2, 2, _foot),
    "intersect": Function("a, b, which", 2, 3, _intersect),
    "intersects": Function("a, b", 2, 2, _intersects),
}
