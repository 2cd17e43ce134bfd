"""Scenes inside others: the keys that they may not have, and the overrides that their `set` gives them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from animc.diagnostics import InputError, Report, Span
from animc.expr.signal import Placeholder, WrittenText
from animc.expr.times import match_time
from animc.expr.tokens import as_name
from animc.read.overrides import is_design_size
from animc.read.signal_reader import read_signal
from animc.schema.forms import Deferred, Kind, Word
from animc.syntax.nodes import Node, Scalar, Sequence, value_under

if TYPE_CHECKING:
    from animc.schema.embedded import OuterScene

_NON_FORMULA_SETTINGS = ("integrator", "theme", "language")
_ONLY_OUTERMOST = ("parts", "captions", "audio", "voice", "steps")


def refuse_outermost_keys(root: Node, file_name: str, span: Span) -> None:
    for key in _ONLY_OUTERMOST:
        if value_under(root, key):
            message = f'"{file_name}" has "{key}", so it cannot be shown inside another scene'
            hint = ', or list this one under "parts"' * (key == "steps")
            raise InputError(message, span, f'move "{key}" to the outermost file{hint}')


def inner_overrides(
    root: Node, set: Iterable[tuple[Word, Deferred]], outer: OuterScene, report: Report
) -> dict[str, Node]:
    """The overrides for the scene at `root`: `set`, with the outer scene's names evaluated."""
    params = value_under(root, "params")
    declared = {as_name(name): value_under(params, name) for name in getattr(params, "entries", ())}
    overrides: dict[str, Node] = {}
    for word, (node, _) in set:
        with report.collecting():
            param = declared.get(as_name(word.text))
            if value_under(param, "text"):
                node = Scalar(outer.filled_text(read_signal(node, Kind.TEXT, report)), node.span)
            elif value_under(param, "texts"):
                if isinstance(node, Sequence):
                    node = Sequence(tuple(_filled(item, outer, report) for item in node.items), node.span)
            elif word.text not in _NON_FORMULA_SETTINGS and not (
                is_design_size(root, word.text) and isinstance(node, Scalar)
            ):
                node = _evaluated(node, value_under(param, "value") or param, outer, report)
            overrides[word.text] = node
    return overrides


def _filled(node: Node, outer: OuterScene, report: Report) -> Node:
    """One of a list of texts, with the outer scene's strings and text params filled in."""
    signal = read_signal(node, Kind.TEXT, report)
    if not (isinstance(signal, WrittenText) and any(isinstance(part, Placeholder) for part in signal.parts)):
        return node
    words = outer.filled_text(signal)
    return Scalar(words.replace("{", "{{").replace("}", "}}").replace("$", r"\$"), node.span)


def _evaluated(node: Node, declared: Node | None, outer: OuterScene, report: Report) -> Node:
    """The node with a plain value in place of each formula of the outer scene's names."""
    if isinstance(node, Sequence):
        return Sequence(tuple(_evaluated(item, None, outer, report) for item in node.items), node.span)
    if isinstance(node, Scalar) and (literal := outer.literal(read_signal(node, Kind.ANY, report))):
        # A formula gives seconds, and a bare number would be taken in the declared unit.
        is_time = isinstance(declared, Scalar) and match_time(declared.text) and declared.text[-1].isalpha()
        return Scalar(f"({literal})" if is_time else literal, node.span)
    return node
