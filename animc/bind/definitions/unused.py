"""Finds the mistakes in definitions that have no instance, by binding the scene with one of each."""

from __future__ import annotations

from animc.bind.binder import bind
from animc.bind.formulas.references import COPY_NAMES
from animc.diagnostics import Diagnostic, InputError, Report
from animc.expr.values import ADD_Z
from animc.schema.document import Document


def refuse_mistakes_in_unused(document: Document) -> None:
    report = Report()
    with report.collecting():
        bind(
            document.replacing(
                objects=(*document.given.get(Document.objects, ()), *document.unused_instances)
            ),
            report,
        )
    if mistakes := list(filter(_is_in_unused, report.diagnostics)):
        raise InputError(mistakes)


def _is_in_unused(found: Diagnostic) -> bool:
    if found.severity != "error" or found.hint in COPY_NAMES.values():  # a real instance may have copies
        return False
    if ADD_Z in (found.hint or ""):  # or be in a view with z
        return False
    return found.span is not None and any(around.span is None for around in found.span.instantiations())
