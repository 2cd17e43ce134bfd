"""Binds the keys of any spec by their declared forms."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any, TypeVar, cast

from animc.bind.entity import Binding, BoundRecord, Entity, Scope
from animc.bind.formulas.signals import bind_signal
from animc.bind.plots.measured_points import declare_points
from animc.bind.steps.change_markers import marked
from animc.bind.strings import bind_text
from animc.bind.text_choices import ROW_TEXTS, TextRowsSpec
from animc.expr.graph import Node
from animc.expr.signal import Signal, Unreadable
from animc.expr.values import Value
from animc.schema.common_forms import MARKDOWN_TEXT, NAMED_POINTS, PIECE_COLORS
from animc.schema.forms import Kind, PerItem, SignalForm, Word, signal_form
from animc.schema.keys import AnyKey, Key
from animc.schema.optics.keys import OF_WAVELENGTH, SODIUM_LINE
from animc.schema.series import SeriesSpec
from animc.schema.spec import Spec

R = TypeVar("R", bound=Spec)
_MARKDOWN = Key[bool].named("markdown")


class PerItemSpec:
    """What binding asks of a type that has keys of the form PerItem."""

    def bound_items(self, entity: Entity, signal: Signal, form: PerItem, stream: str, scope: Scope) -> Value:
        raise NotImplementedError


def wavelength_node(binding: Binding) -> Node:
    """`wavelength` in a refractive index. It is the usual one, marked so that rays can put in their own."""
    if binding.wavelength is None:
        graph = binding.graph
        binding.wavelength = marked(graph.number(SODIUM_LINE), graph.slot("wavelength", varies=False))
    return binding.wavelength


def bind_key(
    entity: Entity, signal: Signal, form: SignalForm, stream: str, scope: Scope | None = None
) -> Any:
    """`stream` is the key's path in its entity, which seeds its random draws."""
    if isinstance(form, PerItem) and isinstance(entity.spec, PerItemSpec):
        return entity.spec.bound_items(entity, signal, form, stream, scope or entity.scope)
    if form is OF_WAVELENGTH:
        scope = (scope or entity.scope).inner({"wavelength": wavelength_node(entity.binding)})
    if form.kind is Kind.TEXT:
        markdown = form is MARKDOWN_TEXT and entity.spec.get(_MARKDOWN)
        return bind_text(signal, form, stream, scope or entity.scope, markdown)
    return bind_signal(signal, form, entity.site(stream, form.follows_t, scope))


def bind_named(
    entity: Entity, pieces: Iterable[tuple[Word, Signal]], form: SignalForm, stream: str, scope: Scope
) -> tuple[Any, ...]:
    """The values of a mapping such as `colors`, in the order in which they are written."""
    return tuple(bind_key(entity, value, form, f"{stream}.{piece.text}", scope) for piece, value in pieces)


def declare_keys(
    bound: BoundRecord[R],
    entity: Entity,
    scope: Scope,
    path: str = "",
    skip: tuple[AnyKey, ...] = (),
    sampled: Scope | None = None,
) -> BoundRecord[R]:
    """Gives each signal of the record a lazy value, and does the same for the records inside it."""
    spec = bound.spec
    bound.values.may_lack_keys = entity.binding.report.failed
    for name, key in spec.keys.items():
        value, stream = spec.get(key), path + name
        if key in skip or name in spec.references:
            continue
        if key.required and value is None and signal_form(key.form):
            value = Unreadable(spec.span)  # that it is missing has been reported
        if isinstance(value, Signal) and (form := signal_form(key.form)):
            compute = partial(bind_key, entity, value, form, stream, sampled if form.sampled else scope)
            bound.values.lazies[name] = entity.lazy(stream, spec.where(key), compute)
        elif key.form in (PIECE_COLORS, NAMED_POINTS) and value:
            each: Any = key.form.item
            named = partial(bind_named, entity, value, each, stream, scope)
            bound.values.lazies[name] = entity.lazy(stream, spec.where(key), named)
        elif isinstance(value, Spec):
            bound.inner[name] = (declare_keys(BoundRecord(value), entity, scope, f"{stream}."),)
        elif type(value) is tuple and value and isinstance(value[0], Spec):
            bound.inner[name] = tuple(
                declare_keys(BoundRecord(item), entity, scope, f"{stream}[{place}].")
                for place, item in enumerate(value)
            )
    if isinstance(spec, TextRowsSpec):
        bound.values.lazies[ROW_TEXTS] = entity.lazy("rows", spec.span, partial(spec.bound_rows, entity))
    if isinstance(spec, SeriesSpec) and spec.was_read(SeriesSpec.data):
        declare_points(cast("BoundRecord[SeriesSpec]", bound), entity, path)
    elif isinstance(spec, SeriesSpec) and spec.was_read(SeriesSpec.fit):
        from animc.bind.plots.fits import declare_curve

        declare_curve(cast("BoundRecord[SeriesSpec]", bound), entity, path)
    return bound
