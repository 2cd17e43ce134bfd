"""Tells which objects come in such numbers that they are drawn as snapped instances."""

from __future__ import annotations

from animc.bind.entity import Entity
from animc.schema.document import Document
from animc.schema.dynamics import EmitSpec
from animc.schema.objects import ObjectSpec

_MANY = 150  # copies; more are snapped to a quarter of a pixel


def is_many(entity: Entity) -> bool:
    """Whether the scene may have very many of it. This must not depend on the frame."""
    expected = 1.0
    for outer in entity.outwards():
        if emit := outer.part(ObjectSpec.emit):
            life = outer.binding.system.starts[outer.life].constant if outer.life else None
            rate = emit.values[EmitSpec.rate].constant if EmitSpec.rate in emit.values else 0.0
            births = _MANY if rate is None else rate * (life or outer.root.values[Document.duration].data)
            expected *= (1 + births) * (emit.values[EmitSpec.burst].constant or _MANY)
        elif outer.own_copies:
            expected *= outer.values[ObjectSpec.count].constant or _MANY
    return expected > _MANY
