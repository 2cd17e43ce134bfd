"""Looks up what a step names: objects, copies and parts."""

from __future__ import annotations

from typing import NamedTuple

from animc import limits
from animc.bind.embedded import EmbeddedReference, EmbeddedScene
from animc.bind.entity import Entity
from animc.bind.formulas.parts import PartReference
from animc.bind.formulas.references import Reference
from animc.bind.formulas.signals import binder_for
from animc.bind.lazy import Lazy
from animc.bind.steps.storyboard import StepTarget
from animc.bind.strings import written_item_count
from animc.bind.text_choices import TextRowsSpec, item_count
from animc.diagnostics import InputError, Span, did_you_mean
from animc.expr.parser import Expr
from animc.expr.signal import Formula, Signal, Unreadable
from animc.expr.values import Text
from animc.scenegraph.parts import ObjectPart

_EXAMPLES = 'name an object by its id, a copy as in dot[3], or a part as in eq["6x"] or list[0]'


class StepText(NamedTuple):
    """The text that an object has in a step."""

    bound: Lazy[Text]
    written: Signal | None


def target_of(scene: Entity, signal: Signal) -> StepTarget:
    if isinstance(signal, Unreadable):
        raise InputError([])  # which has been reported
    if not isinstance(signal, Formula):
        raise InputError("expected a target", signal.span, _EXAMPLES)
    return resolve_target(scene, signal, signal.tree)


def drawn_target_of(scene: Entity, signal: Signal) -> StepTarget:
    """For what needs the target's own picture, as a highlight and a morph do."""
    target = target_of(scene, signal)
    if outer := next((group for group in target.entity.groups_around() if group.spec.merges), None):
        message = f'"{target.text}" is only a part of a combine, and is not drawn itself'
        raise InputError(
            message, target.span, f'name the whole, "{outer.id}"' if outer.id else "name the whole"
        )
    return target


def resolve_target(scene: Entity, formula: Formula, tree: Expr) -> StepTarget:
    """What a tree within the formula names."""
    binder = binder_for(formula, scene.site("steps", follows_t=False))
    text, span = formula.text[tree.start : tree.end], binder.span(tree)
    _require_known(scene, tree, formula)
    with binder.as_origin():
        found = binder.value_or_namespace(tree)
    if isinstance(found, EmbeddedScene):
        return StepTarget(found, None, None, text, span)
    owner, part = (found.owner, found.part) if isinstance(found, PartReference) else (found, None)
    if isinstance(owner, EmbeddedReference):
        hint = f'name the whole scene, "{owner.entity.name}"'
        raise InputError("a step cannot reach an object in an inner scene", span, hint)
    if not isinstance(owner, Reference):
        raise InputError(f'"{text}" is not an object', span, _EXAMPLES)
    return StepTarget(owner.entity, _copy(owner, span), part, text, span)


def _require_known(scene: Entity, tree: Expr, formula: Formula) -> None:
    """Hints at ids alone, where a formula's hint would offer any name."""
    while tree.kind in ("index", "member"):
        tree = tree.parts[0]
    if tree.kind == "name" and scene.scope.find(tree.value) is None:
        ids = [name for name, meaning in scene.scope.names.items() if isinstance(meaning, Reference | Entity)]
        listed = f"; the ids are {', '.join(ids)}" if 0 < len(ids) <= 12 else ""
        hint = did_you_mean(tree.value, ids) or f'give the object "id: {tree.value}"{listed}'
        span = binder_for(formula, scene.site("steps", follows_t=False)).span(tree)
        raise InputError(f'no object has the id "{tree.value}"', span, hint)


def _copy(owner: Reference, span: Span) -> int | None:
    if owner.index is None:
        return None
    index, count = owner.index.constant, copy_count(owner.entity)
    if index is None or index < 0 or index % 1:
        raise InputError(
            "a step names a copy by a whole number from 0", span, f"write it as in {owner.name}[0]"
        )
    if count is not None and index >= count:
        raise InputError(
            f'"{owner.name}" has {count} copies, so there is no copy {index:g}', span, "copies count from 0"
        )
    return int(index)


def copy_count(entity: Entity) -> int | None:
    count = entity.constant_count
    return None if count is None else round(count)


def whole(entity: Entity, span: Span) -> StepTarget:
    return StepTarget(entity, None, None, entity.name, span)


def parts_of(target: StepTarget, text: StepText | None) -> list[StepTarget] | None:
    """Its copies, the members of a group, or its items while it has this text. None if it has none."""
    entity = target.entity
    if target.part is not None:
        return None
    if entity.own_copies and target.copy is None:
        if (count := copy_count(entity)) is None:
            return None
        hint = 'let "opacity" or "start" depend on "index" instead'
        limits.require_within(count, limits.STEP_TARGETS, "copies to show one by one", target.span, hint)
        return [target._replace(copy=n, text=f"{target.text}[{n}]") for n in range(count)]
    if entity.children and target.copy is None:
        return [whole(child, target.span) for child in entity.children]
    if entity.item_names:
        names = enumerate(entity.item_names.get())
        return [target._replace(part=ObjectPart(item=n), text=f"{target.text}.{name}") for n, name in names]
    if entity.spec.has_items:
        if isinstance(entity.spec, TextRowsSpec):
            items = entity.spec.items(entity, text.bound.get() if text else None)
        elif text and (count := written_item_count(text.written, entity)) is not None:
            items = range(count)
        else:
            items = range(item_count(entity.binding, text.bound.get()) if text else 0)
        return [target._replace(part=ObjectPart(item=n), text=f"{target.text}[{n}]") for n in items]
    return None
