"""`below`, `above`, `left_of` and `right_of`: an object's `at`, from its own box and that of its target.

Also what a `label` needs in order to be placed.
"""

from __future__ import annotations

import math
from functools import partial

from animc import limits
from animc.bind.bounding_boxes import NO_BASELINE, own_box, target_box, with_labels
from animc.bind.entity import Entity
from animc.diagnostics import Span
from animc.expr.values import Point
from animc.schema.keys import TargetKey
from animc.schema.objects import BESIDE_KEYS, LabelSpec, ObjectSpec

LABEL_BOX = TargetKey.named("label box")  # of a group with a label: its bbox, whichever of its objects show
_GAP, _CLOSE_GAP = 16.0, 8.0  # px at 720p: between neighbours, and to a frame or a brace


def declare_placement(entity: Entity) -> None:
    """Gives an object that names a target its default `gap`, and one that is beside it its `at`."""
    spec, lazies = entity.spec, entity.values.lazies
    beside = next((key for key in BESIDE_KEYS if key in entity.values), None)
    if entity.target_keys():
        gap = partial(gap_in_view_units, entity, _GAP if beside else _CLOSE_GAP)
        lazies.setdefault(ObjectSpec.gap, entity.lazy(ObjectSpec.gap, spec.span, gap))
    if beside:
        at = partial(_beside, entity, beside)
        lazies[ObjectSpec.at] = entity.lazy(ObjectSpec.at, spec.where(beside), at)
    _declare_label(entity)


def _declare_label(entity: Entity) -> None:
    """However the label is written, its text is the value of `label`."""
    lazies, span = entity.values.lazies, entity.spec.where(ObjectSpec.label)
    for record in entity.inner.get(ObjectSpec.label, ()):
        lazies[ObjectSpec.label] = record.values.lazies[LabelSpec.text]
    if entity.spec.label_side and entity.spec.is_group and not entity.spec.merges:
        box = partial(target_box, entity, entity.site(ObjectSpec.label, follows_t=False))
        lazies[LABEL_BOX] = entity.lazy(LABEL_BOX, span, box)


def require_few_labels(entity: Entity) -> None:
    """Refuses too many copies, as far as their counts are constant."""
    if entity.spec.label_side:
        counts = (one.values.get(ObjectSpec.count) for one in entity.outwards())
        total = math.prod(count.constant or 1.0 for count in counts if count is not None)
        limits.require_within(total, limits.LABELLED_COPIES, *too_many(entity))


def too_many(entity: Entity) -> tuple[str, Span, str]:
    """What is counted, the place and the hint, for the error of too many labels."""
    hint = "to name one copy, add a text beside it, as in {type: text, above: dot[0], text: ...}"
    return "copies with a label", entity.spec.where(ObjectSpec.label), hint


def gap_in_view_units(entity: Entity, px_at_720p: float) -> Point:
    gap = px_at_720p * entity.binding.theme.get().unit
    return entity.space.px[0] * gap, entity.space.px[1] * gap


def _beside(entity: Entity, key: TargetKey) -> Point:
    target, own = entity.values[key], own_box(entity)
    axis = int(key in (ObjectSpec.below, ObjectSpec.above))  # along which they lie apart
    gap = entity.values[ObjectSpec.gap][axis] * entity.space.direction(axis)
    theirs, ours = with_labels(target), with_labels(own)
    if key in (ObjectSpec.below, ObjectSpec.right_of):
        apart = theirs[axis + 2] + gap - ours[axis]
    else:
        apart = theirs[axis] - gap - ours[axis + 2]

    # The other way their middles line up, or the edges that its `anchor` names.
    other = 1 - axis
    share = entity.spec.anchor_shares[other]
    aligned = (target[other] - own[other]) * (1 - share) + (target[other + 2] - own[other + 2]) * share
    if axis == 0 and share == 0.5:
        both_texts = (target.baseline < NO_BASELINE) & (own.baseline < NO_BASELINE)
        aligned = both_texts.select(target.baseline - own.baseline, aligned)
    return (aligned, apart) if axis else (apart, aligned)
