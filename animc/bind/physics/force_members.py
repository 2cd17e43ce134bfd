"""Finds the objects and the copies that a force acts on."""

from __future__ import annotations

from collections.abc import Iterator

from animc.bind.entity import Entity
from animc.bind.mechanics.targets import require_copy, unknown_id
from animc.diagnostics import InputError
from animc.expr.graph import Node
from animc.expr.state import is_within
from animc.schema.forces import BodyForce, PairForce
from animc.schema.forms import Word
from animc.schema.keys import NumberKey
from animc.schema.objects import ObjectSpec


def needed_key(force: BodyForce) -> NumberKey:
    return ObjectSpec.charge if force.on_charges else ObjectSpec.mass


def members_of(stage: Entity, force: BodyForce) -> list[Entity]:
    """The entities that a force of this stage acts on, or that exert it."""

    def takes_part(entity: Entity) -> bool:
        return entity.spec.has(ObjectSpec.charge) if force.on_charges else entity.is_body

    if not force.bodies:
        return [entity for entity in stage.subtree() if entity is not stage and takes_part(entity)]
    members: list[Entity] = []
    for word, named, _ in _named_by(stage, force):
        if not is_within(named.copies, stage.copies):
            message = f'the forces of a copied panel cannot act on "{word.text}", which is outside it'
            raise InputError(message, word.span, 'move the force to the "forces" of the scene')
        found = [named] if takes_part(named) else list(filter(takes_part, named.subtree()))
        if not found:
            key = needed_key(force)
            hint = "name a body" if key in named.spec.refused or named.spec.has(key) else f'give it a "{key}"'
            raise InputError(f'this force cannot act on "{word.text}"', word.span, hint)
        members += [entity for entity in found if entity not in members]
    return members


def _named_by(stage: Entity, force: BodyForce) -> Iterator[tuple[Word, Entity, int | None]]:
    """Each id in `bodies`, its object, and the number of the copy if it names just one."""
    by_id = {entity.id: entity for entity in stage.root.subtree() if entity.id}
    for written in force.bodies:
        text, _, number = written.text.removesuffix("]").partition("[")
        word, index = Word(text, written.span), int(number) if number else None
        named = by_id.get(stage.full_name(word)) or by_id.get(text)
        if named is None:
            raise unknown_id(stage, text, word.span)
        if index is not None:
            if not named.own_copies:
                raise InputError(f'"{text}" has no copies', word.span, f'write just "{text}"')
            if isinstance(force, PairForce):
                hint = f'write just "{text}", or make that copy an object of its own'
                raise InputError("a force between bodies cannot single out one copy", word.span, hint)
            require_copy(named, text, index, word.span)
        yield word, named, index


def chosen_copies(body: Entity, stage: Entity, force: BodyForce) -> Node | None:
    """Whether the force acts on each copy of one of its members; None if it does on all."""
    if not any(word.text.endswith("]") for word in force.bodies):  # looking ids up walks the whole scene
        return None
    chosen, around = None, list(body.outwards())
    for _, named, index in _named_by(stage, force):
        if named in around:
            if index is None or named.own_copies is None:
                return None
            is_it = body.graph.read(named.own_copies.index).apply("==", index)
            chosen = is_it if chosen is None else chosen.apply("max", is_it)
    return chosen
