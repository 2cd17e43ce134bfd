"""`below`, `above`, `left_of` and `right_of`: an object's `at`, from its own box and that of its target."""

from __future__ import annotations

from functools import partial

from animc.bind.bounding_boxes import NO_BASELINE, own_box
from animc.bind.entity import Entity
from animc.expr.values import Point
from animc.schema.common_forms import TARGET
from animc.schema.keys import TargetKey
from animc.schema.objects import BESIDE_KEYS, ObjectSpec

GAP_AT_720P = 16.0  # px


def declare_placement(entity: Entity) -> None:
    """Gives an object that names a target its default `gap`, and one that is beside it its `at`."""
    spec, lazies = entity.spec, entity.values.lazies
    if any(key.form is TARGET and key in entity.values for key in spec.keys.values()):
        lazies.setdefault(
            ObjectSpec.gap, entity.lazy(ObjectSpec.gap, spec.span, partial(_default_gap, entity))
        )
    if key := next((key for key in BESIDE_KEYS if key in entity.values), None):
        lazies[ObjectSpec.at] = entity.lazy(ObjectSpec.at, spec.where(key), partial(_beside, entity, key))


def _default_gap(entity: Entity) -> Point:
    gap = GAP_AT_720P * entity.binding.theme.get().unit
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
        both_texts = (abs(target[4]) < NO_BASELINE / 1e100) & (own[4] < NO_BASELINE)
        aligned = both_texts.select(target[4] - own[4], aligned)
    return (aligned, apart) if axis else (apart, aligned)
