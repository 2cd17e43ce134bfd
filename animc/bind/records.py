"""Binds the keys of any scene class by their declared forms."""

from __future__ import annotations

from functools import partial
from typing import Any

from animc.bind.entity import BoundRecord, Entity
from animc.bind.formulas.signals import bind_signal
from animc.bind.measurements import declare_points
from animc.bind.scope import Scope
from animc.bind.strings import bind_text
from animc.expr.signal import Signal, Unreadable
from animc.schema import keys
from animc.schema.containers import SeriesSpec
from animc.schema.keys import Kind, SignalForm, Spec

_SIZE = SignalForm(Kind.SIZE, constant=True, least=1, whole=True)


def signal_form(form: keys.Form) -> SignalForm | None:
    """The form that a key has when its value is a signal."""
    if isinstance(form, keys.PictureSize):
        return _SIZE
    if isinstance(form, keys.Choice | keys.ByShape) and form.otherwise:
        return signal_form(form.otherwise)
    return form if isinstance(form, SignalForm) else None


def bind_key(
    entity: Entity, signal: Signal, form: SignalForm, stream: str, scope: Scope | None = None
) -> Any:
    if form.kind is Kind.TEXT:
        return bind_text(signal, form, stream, scope or entity.scope)
    return bind_signal(signal, form, entity.site(stream, form.follows_t, scope))


def declare_keys(
    bound: BoundRecord,
    entity: Entity,
    scope: Scope,
    path: str = "",
    skip: tuple[str, ...] = (),
    sampled: Scope | None = None,
) -> BoundRecord:
    """Gives each signal of the record a lazy value, and does the same for the records inside it."""
    spec: Spec = bound.spec
    for name, key in spec.keys.items():
        value, stream = spec.get(name), path + name
        if name in skip:
            continue
        if key.required and value is None and signal_form(key.form):
            value = Unreadable(spec.span)  # that it is missing has been reported
        if isinstance(value, Signal) and (form := signal_form(key.form)):
            compute = partial(bind_key, entity, value, form, stream, sampled if form.sampled else scope)
            bound.values.lazies[name] = entity.lazy(stream, spec.where(name), compute)
        elif isinstance(value, Spec):
            bound.parts[name] = (declare_keys(BoundRecord(value), entity, scope, f"{stream}."),)
        elif type(value) is tuple and value and isinstance(value[0], Spec):
            bound.parts[name] = tuple(
                declare_keys(BoundRecord(item), entity, scope, f"{stream}[{place}].")
                for place, item in enumerate(value)
            )
    if isinstance(spec, SeriesSpec) and "data" in spec.given:
        declare_points(bound, entity, path)
    return bound
