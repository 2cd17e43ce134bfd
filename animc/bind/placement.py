"""`below`, `above`, `left_of` and `right_of`: an object's `at`, from its own box and that of its target."""

from __future__ import annotations

from functools import partial

from animc.bind.bounding_boxes import NO_BASELINE, own_box
from animc.bind.entity import Entity
from animc.expr.values import Point
from animc.schema.keys import TargetKey
from animc.schema.objects import BESIDE_KEYS, ObjectSpec

_GAP, _CLOSE_GAP = 16.0, 8.0  # px at 720p: between neighbours, and to a frame or a brace


def declare_placement(entity: Entity) -> None:
    """Gives an object that names a target its default `gap`, and one that is beside it its `at`."""
    spec, lazies = entity.spec, entity.values.lazies
    beside = next((key for key in BESIDE_KEYS if key in entity.values), None)
    if entity.target_keys():
        gap = partial(_in_view_units, entity, _GAP if beside else _CLOSE_GAP)
        lazies.setdefault(ObjectSpec.gap, entity.lazy(ObjectSpec.gap, spec.span, gap))
    if beside:
        at = partial(_beside, entity, beside)
        lazies[ObjectSpec.at] = entity.lazy(ObjectSpec.at, spec.where(beside), at)


def _in_view_units(entity: Entity, px_at_720p: float) -> Point:
    gap = px_at_720p * entity.binding.theme.get().unit
    return entity.space.px[0] * gap, entity.space.px[1] * gap


def _beside(entity: Entity, key: TargetKey) -> Point:
    target, own = entity.values[key], own_box(entity)
    axis = int(key in (ObjectSpec.below, ObjectSpec.above))  # along which they lie apart
    gap = entity.values[ObjectSpec.gap][axis] * entity.space.direction(axis)
    if key in (ObjectSpec.below, ObjectSpec.right_of):
        apart = target[axis + 2] + gap - own[axis]
    else:
        apart = target[axis] - gap - own[axis + 2]

    # The other way their middles line up, or the edges that its `anchor` names.
    other = 1 - axis
    share = entity.spec.anchor_shares[other]
    aligned = (target[other] - own[other]) * (1 - share) + (target[other + 2] - own[other + 2]) * share
    if axis == 0 and share == 0.5:
        both_texts = (target.baseline < NO_BASELINE) & (own.baseline < NO_BASELINE)
        aligned = both_texts.select(target.baseline - own.baseline, aligned)
    return (aligned, apart) if axis else (apart, aligned)
