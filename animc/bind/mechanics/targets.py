"""The objects that keys such as `rest_on` and `between` name."""

from __future__ import annotations

from animc.bind.entity import Entity
from animc.bind.formulas.references import Reference, enclosing
from animc.bind.formulas.signals import binder_for
from animc.diagnostics import InputError, Span, did_you_mean
from animc.expr import stateful_ops
from animc.expr.graph import Node
from animc.expr.signal import Formula, Signal, Unreadable
from animc.expr.state import is_within
from animc.expr.values import WrongKind
from animc.schema.mechanics.apparatus import PulleySpec


def named_object(entity: Entity, signal: Signal | None, key: str) -> Reference | None:
    """The object that a value of the entity's key names, if it names one."""
    if signal is None or isinstance(signal, Unreadable):
        raise InputError([])  # reported when the file was read
    if not isinstance(signal, Formula):
        return None
    site, tree = entity.site(key, True, entity.scope_at(signal.span)), signal.tree
    with binder_for(signal, site).as_origin() as binder:
        try:
            found = binder.value_or_namespace(tree)
        except (WrongKind, InputError) as error:
            head = tree.parts[0] if tree.kind == "index" else tree
            if head.kind == "name" and site.scope.find(head.value) is None:
                raise unknown_id(entity, head.value, signal.span) from None
            raise error.at(signal.span) if isinstance(error, WrongKind) else error from None
    return found if isinstance(found, Reference) else None


def unknown_id(entity: Entity, name: str, span: Span) -> InputError:
    if name in entity.binding.report.unread_ids:
        return InputError([])
    ids = [one.id for one in entity.root.subtree() if one.id]
    hint = did_you_mean(name, ids) or f'give the object that you mean "id: {name}"'
    return InputError(f'no object has the id "{name}"', span, hint)


def neighbour(entity: Entity, signal: Signal | None, key: str) -> Reference | None:
    """Like `named_object`, for one that must exist in the same scene or panel."""
    if found := named_object(entity, signal, key):
        assert signal
        if found.entity.space is not entity.space and not entity.spec.shows_forces:
            message = f'"{found.name}" is in another panel, or is pinned to the screen'
            raise InputError(message, signal.span, "put the two side by side in one list of objects")
        _require_index(entity, found, signal.span)
    return found


def required_object(entity: Entity, signal: Signal | None, key: str) -> Reference:
    if found := neighbour(entity, signal, key):
        return found
    assert signal
    hint = "write one such as ramp or box[0]"
    if key == "to":
        hint = 'to pin it to the world, leave "to" out and write the place under "at"'
    raise InputError("expected the id of one object", signal.span, hint)


def _require_index(entity: Entity, found: Reference, span: Span) -> None:
    """A formula would take the nearest copy, and so join the wrong one."""
    if found.index is None:
        return
    graph, indices = entity.graph, [found.index]
    if entity.own_copies and (own := entity.constant_count):
        index = graph.read(entity.own_copies.index)
        indices = [graph.replace(found.index, index, graph.number(end)) for end in (0, own - 1)]
    for index in indices:
        if index.constant is not None:
            require_copy(found.entity, found.name, index.constant, span)


def require_copy(entity: Entity, name: str, index: float, span: Span) -> None:
    if (count := entity.constant_count) is not None and not 0 <= index < count:
        hint = f"its copies are numbered from 0 to {count - 1:g}"
        raise InputError(f"there is no {name}[{index:g}]", span, hint)


def require_off_rim(found: Reference, span: Span) -> None:
    """What is tied to a pulley would follow it, but not turn it."""
    if isinstance(found.entity.spec, PulleySpec):
        hint = (
            f'a rope passes it with "over: {found.name}"; its axle is {found.name}.at, '
            'and a wheel with things tied to it is a circle with "rigid: true" and a "hinge"'
        )
        raise InputError("nothing can be tied to a pulley or wound on it", span, hint)


def total_for_target(joint: Entity, found: Reference, value: Node) -> Node:
    """For each copy of an object, the sum of a value over the copies of a joint that name it."""
    copies, over, rows = found.entity.copies, joint.copies, found.rows
    is_many = over is not None and not is_within(copies, over)
    if over and is_many:
        value, rows = stateful_ops.each(value, over), rows and stateful_ops.each(rows, over)
    if copies and rows:
        value = stateful_ops.row(joint.graph, copies).apply("==", rows).select(value, 0)
    return stateful_ops.reduce("sum", value, over, enclosing(over, copies)) if over and is_many else value
