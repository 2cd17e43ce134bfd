"""Which of an object's keys are evaluated for drawing it, and which of those decide its bbox."""

from __future__ import annotations

from collections.abc import Iterator

from animc.bind.entity import Entity
from animc.bind.text_choices import ROW_TEXTS
from animc.schema.forms import Kind, Named, SignalForm, signal_form
from animc.schema.keys import AnyKey
from animc.schema.mechanics.apparatus import COURSE, FIRST_END, SECOND_END, LinkSpec
from animc.schema.objects import BESIDE_KEYS, ObjectSpec
from animc.schema.stages import StageKeys

# These decide whether it shows, and where; they have been worked into other values.
_FOLDED_IN = (ObjectSpec.opacity, ObjectSpec.visible, ObjectSpec.end, ObjectSpec.fade, *BESIDE_KEYS)


def drawn_keys(entity: Entity) -> list[AnyKey]:
    if entity.parent is None:
        return [StageKeys.background] if StageKeys.background in entity.values else []
    keys = [
        key for key, form in _signals(entity) if not (form.follows_t or form.sampled or key in _FOLDED_IN)
    ]
    if isinstance(entity.spec, LinkSpec):
        keys += [key for key in (FIRST_END, SECOND_END, COURSE, LinkSpec.length) if key in entity.values]
    return [*keys, ROW_TEXTS] if ROW_TEXTS in entity.values else keys


def measured_keys(entity: Entity) -> list[AnyKey]:
    """Without paints, labels and effects."""
    paints = [key for key, form in _signals(entity) if form.kind in (Kind.COLOR, Kind.PAINT)]
    left_out = (*paints, *entity.spec.label_keys, *entity.spec.unmeasured, ObjectSpec.reveal, ObjectSpec.dash)
    return [key for key in drawn_keys(entity) if key not in left_out]


def sampled_keys(entity: Entity) -> list[AnyKey]:
    """The formulas of a curve's or a field's sample names, but for colours."""
    return [key for key, form in _signals(entity) if form.sampled and form.kind is not Kind.COLOR]


def _signals(entity: Entity) -> Iterator[tuple[AnyKey, SignalForm]]:
    for key in entity.spec.keys.values():
        item = key.form.item if isinstance(key.form, Named) else key.form
        if key in entity.values and key not in entity.spec.param_defaults and (form := signal_form(item)):
            yield key, form
