"""Logarithmic axes. Along one, a view's coordinate is the power of ten of what the file writes.

Binding converts the view and the places of its objects, so layout and drawing need know nothing of it.
Formulas still read each key as it is written, from `Entity.as_written`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from animc import portable_math
from animc.bind.entity import Entity, Space
from animc.bind.group_matrices import matrix_of
from animc.diagnostics import InputError, Span
from animc.expr.derivatives import derivative
from animc.expr.graph import Node
from animc.expr.state import Numbers
from animc.expr.values import BoxNodes, Point, Value
from animc.scenegraph.viewport import LOG_OF_ZERO
from animc.schema.forms import Kind, SignalForm, signal_form
from animc.schema.keys import AnyKey, PairKey
from animc.schema.objects import BODY_KEYS, MATRIX, WALL_KEYS, AreaKeys, LayoutKeys, ObjectSpec, SegmentSpec
from animc.schema.stages import StageKeys, ViewSpec

_VECTOR, _SIZE, _RANGE, _OF = (PairKey.named(name) for name in ("vector", "size", "range", "of"))
_TURNING = (ObjectSpec.rotation, ObjectSpec.scale)


class _Place(NamedTuple):
    """The origin of a conversion, for errors."""

    text: str
    span: Span


class _Exponent:
    cause = "a logarithmic axis has no place for 0 or less"

    def __call__(self, value: Numbers) -> Numbers:
        return portable_math.log10(value)


_EXPONENT = _Exponent()


def declare_log_scales(stage: Entity) -> None:
    """Call it once steps have declared their changes, which work on the values as written."""
    assert stage.inside
    space, view = stage.inside, stage.part(StageKeys.view)
    if space.in_pixels:
        hint = 'add "view: auto", or ranges such as view: {x: [1, 100], y: [1, 100]}'
        raise InputError('logarithmic axes need a "view"', stage.spec.where(StageKeys.axes), hint)
    if view and view.spec.stretch is False:
        message = "logarithmic axes cannot keep circles round"
        raise InputError(message, view.spec.where(ViewSpec.stretch), 'remove "stretch"')
    for axis, key in enumerate((ViewSpec.x, ViewSpec.y)):
        if view and key in view.values:
            span, written = view.spec.where(key), view.values.lazies[key]
            compute = partial(_view_range, space, axis, written.get, span)
            view.values.lazies[key] = stage.lazy(f"view.{key}", span, compute)
    for child in stage.children:
        _declare(child, is_carried=False)


def _view_range(space: Space, axis: int, written: Callable[[], Point], span: Span) -> Point:
    return charted_range(space, axis, written(), span)


def charted_range(space: Space, axis: int, ends: Point, span: Span) -> Point:
    """A range along an axis, in the view's coordinates."""
    if space.logs[axis] and any((end <= 0).constant for end in ends):
        message = f"the {'xy'[axis]} axis is logarithmic, so both ends of this range must be above 0"
        raise InputError(message, span, "write it like [0.1, 100]")
    with _origin(space, "xy"[axis], span):
        return _charted(space, axis, ends[0]), _charted(space, axis, ends[1])


@contextmanager
def _origin(space: Space, key: str, span: Span) -> Iterator[None]:
    graph = space.stage.graph
    outer, graph.origin = graph.origin, _Place(key, span)
    try:
        yield
    finally:
        graph.origin = outer


def _charted(space: Space, axis: int, node: Node) -> Node:
    """A part in px stays a distance on the screen, as in `at: [10, 100 + 20px]`."""
    if not space.logs[axis]:
        return node
    graph, shift = node.graph, node.graph.number(0)
    for px in space.px:
        if px.data in node.reads:
            shift += derivative(node, {px.data: px})
            node = graph.replace(node, px, px * 0 if px.copies else graph.number(0))
    if (node <= 0).constant and not node.copies:
        message = f"the {'xy'[axis]} axis is logarithmic, so it has no place for {'xy'[axis]} = {node.data:g}"
        raise InputError(message, graph.span, "write a value above 0, such as the lower end of the view")
    return graph.call(_EXPONENT, node) + shift


def _declare(entity: Entity, is_carried: bool) -> None:
    """`is_carried` holds inside a group that has a place of its own, from which all is measured in px."""
    spec = entity.spec
    if spec.fills_area and _OF in spec.keys and _OF in entity.values:
        _convert(entity, _OF, partial(_magnified_place, entity.space))
    if isinstance(spec, SegmentSpec) and "length" not in spec.keys:  # it would count powers of ten
        entity.values.lazies.pop("length", None)
    if spec.fills_area or (spec.is_group and spec.has(LayoutKeys.area)):
        return
    forms = {
        key: form for key in spec.keys.values() if key in entity.values and (form := signal_form(key.form))
    }
    points = [
        key
        for key, form in forms.items()
        if form.kind in (Kind.POINT, Kind.POINTS) and key != ObjectSpec.at and not form.sampled
    ]
    is_placed = bool(entity.target_keys()) or spec.has(AreaKeys.area)
    with entity.binding.report.collecting():
        _refuse(entity, forms, bool(points), is_carried)
        for key, form in forms.items():
            if form.kind is Kind.LENGTH or key == _SIZE:
                _convert(entity, key, partial(_in_px, entity, key))
        if is_carried:
            for key in filter(spec.has, (ObjectSpec.at, *points)):
                _convert(entity, key, partial(_in_px, entity, key))
        elif spec.samples:
            _declare_sampled(entity, forms)
        elif not is_placed:
            is_carried = any(map(spec.has, (ObjectSpec.at, LayoutKeys.layout, *_TURNING)))
            if is_carried or not (points or spec.is_group):
                _convert(entity, ObjectSpec.at, partial(_point, entity.space))
            for key in points:
                _convert(entity, key, partial(_relative, entity, key))
    for child in entity.children:
        _declare(child, is_carried or is_placed)


def _refuse(entity: Entity, forms: dict[AnyKey, SignalForm], has_points: bool, is_carried: bool) -> None:
    spec = entity.spec
    if not spec.takes_log_axes:
        name = type(spec).__name__.removesuffix("Spec").lower()
        hint = "these can: curve, line, arrow, polygon, text, and shapes with a size in px"
        raise InputError(f'the type "{name}" cannot stand on logarithmic axes', spec.span, hint)
    if spec.samples and is_carried:
        hint = 'take it out of the group, or remove the group\'s "at"'
        raise InputError("on logarithmic axes, a group cannot move this", spec.span, hint)
    refused: dict[str, str] = dict.fromkeys(
        (*BODY_KEYS, *WALL_KEYS), 'move it by a formula under "at"; a "model" can hold its equations'
    )
    refused |= dict.fromkeys(("matrix", "extend"), "draw it with a curve")
    if spec.samples:
        refused |= dict.fromkeys((ObjectSpec.at, *_TURNING, *entity.target_keys()), "change its formula")
        refused |= {_VECTOR: "the directions of arrows would mislead; use linear axes"}
        if "u" in spec.samples:
            refused[ObjectSpec.fill] = "it would close through the origin; use a polygon"
    elif has_points and not is_carried:
        refused |= dict.fromkeys(_TURNING, "change its points")
    for key, hint in refused.items():
        if key in spec.spans or (key == MATRIX and matrix_of(entity)):  # a step may have added that
            raise InputError(f'"{key}" does not work here, on logarithmic axes', spec.where(key), hint)


def _convert(entity: Entity, key: AnyKey, conversion: Callable[[Any], Value]) -> None:
    written, span = entity.values.lazies[key], entity.spec.where(key)

    def compute() -> Value:
        value = written.get()
        with _origin(entity.space, key, span):
            return conversion(value)

    entity.as_written[key] = written
    entity.values.lazies[key] = entity.lazy(key, span, compute)


def _point(space: Space, point: Point) -> Point:
    return _charted(space, 0, point[0]), _charted(space, 1, point[1])


def _magnified_place(space: Space, box: BoxNodes) -> BoxNodes:
    """An object's box is measured as it is drawn, and only a point is as written."""
    if space.stage.binding.reads_bbox([box.exists]):
        return box
    x, y = _point(space, (box.left, box.top))
    return box._replace(left=x, top=y, right=x, bottom=y)


def _relative(entity: Entity, key: AnyKey, value: Any) -> Value:
    """Points that are measured from `at`, or a vector that is measured from `from`."""
    if isinstance(value[0], tuple):
        return tuple(_relative(entity, key, point) for point in value)
    written = entity.as_written
    starts = (ObjectSpec.at, SegmentSpec.from_) if key == _VECTOR else (ObjectSpec.at,)
    x, y = value
    for start in filter(written.__contains__, starts):
        x, y = x + written[start].get()[0], y + written[start].get()[1]
    x, y = _point(entity.space, (x, y))
    for start in starts:
        x, y = x - entity.values[start][0], y - entity.values[start][1]
    return x, y


def _in_px(entity: Entity, key: AnyKey, value: Any) -> Value:
    """A length in the view's units would mean something else at every place."""
    space = entity.space
    if isinstance(value, tuple) and isinstance(value[0], tuple):
        return tuple(_in_px(entity, key, point) for point in value)
    for axis, node in enumerate(value if isinstance(value, tuple) else (value,)):
        is_log = space.logs[0 if entity.spec.keeps_proportions and key == _SIZE else axis]
        if is_log and node.constant != 0 and node.reads.isdisjoint(space.px_slots) and entity.spec.has(key):
            hint = "write it like 10px; for a shape that spans values, use a polygon with points"
            if key != _SIZE and isinstance(value, tuple):
                hint = 'inside a group with an "at", write it like [10px, 0]'
            raise InputError(f'on a logarithmic axis, "{key}" must be in px', entity.spec.where(key), hint)
    return value


def _declare_sampled(entity: Entity, forms: dict[AnyKey, SignalForm]) -> None:
    """A curve breaks where it is 0 or less, and a fill reaches down out of sight."""
    space, graph = entity.space, entity.graph

    def along(axis: int, node: Node) -> Node:
        return graph.call(portable_math.log10, node) if space.logs[axis] else node

    def floor(node: Node) -> Node:
        return (node <= 0).select(LOG_OF_ZERO, along(1, node)) if space.logs[1] else node

    conversions: dict[str, Callable[[Any], Value]] = {
        "y": partial(along, 1),
        "fill_to": floor,
        "point": lambda point: (along(0, point[0]), along(1, point[1])),
    }
    if "x" in entity.spec.samples:
        conversions[_RANGE] = partial(charted_range, space, 0, span=entity.spec.where(_RANGE))
    for key in forms:
        if key in conversions:
            _convert(entity, key, conversions[key])
