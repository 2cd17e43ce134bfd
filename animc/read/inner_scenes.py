"""Reads the file of a `scene` object, with the overrides that the outer scene gives it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from animc.diagnostics import InputError, Report
from animc.expr.times import match_time
from animc.expr.tokens import as_name
from animc.read.files import beside
from animc.read.overrides import is_design_size
from animc.read.scenes import read_scene_tree
from animc.read.signal_reader import read_signal
from animc.read.spec_reader import SpecReader
from animc.schema.keys import Deferred, Kind, Word
from animc.syntax.documents import read_document
from animc.syntax.nodes import Mapping, Node, Scalar, Sequence

if TYPE_CHECKING:
    from animc.schema.document import Document
    from animc.schema.embedded import EmbeddedSceneSpec, OuterScene

_WORDS = ("integrator", "theme", "language")  # settings that are not formulas
_ONLY_OUTERMOST = ("parts", "captions", "audio", "voice")


def open_inner(outer: SpecReader, spec: EmbeddedSceneSpec, around: OuterScene, report: Report) -> Document:
    path, span = beside(outer.folder, spec.file.text), spec.file.span
    data = outer.files.read_scene(path, span)
    nesting = outer.nesting.entering(path, len(data), span)
    root = read_document(data, str(path), report)
    for key in _ONLY_OUTERMOST:
        if _entry(root, key):
            message = f'"{path.name}" has "{key}", so it cannot be shown inside another scene'
            raise InputError(message, span, f'move "{key}" to the outermost file')
    overrides: dict[str, Node] = {"language": Scalar(around.language, span)} if around.language else {}
    overrides |= handed_overrides(root, spec.set, around, report)
    return read_scene_tree(root, overrides, SpecReader(path.parent, outer.files, report, nesting))


def handed_overrides(
    root: Node, set: Iterable[tuple[Word, Deferred]], around: OuterScene, report: Report
) -> dict[str, Node]:
    """What `set` says to the scene at `root`, with the outer scene's names worked out."""
    params = _entry(root, "params")
    declared = {as_name(name): _entry(params, name) for name in getattr(params, "entries", ())}
    overrides: dict[str, Node] = {}
    for word, (node, _) in set:
        with report.collecting():
            param = declared.get(as_name(word.text))
            if _entry(param, "text"):
                node = Scalar(around.words(read_signal(node, Kind.TEXT, report)), node.span)
            elif word.text not in _WORDS and not (
                is_design_size(root, word.text) and isinstance(node, Scalar)
            ):
                node = _worked_out(node, _entry(param, "value") or param, around, report)
            overrides[word.text] = node
    return overrides


def _entry(node: Node | None, key: str) -> Node | None:
    return node.entries[key].value if isinstance(node, Mapping) and key in node.entries else None


def _worked_out(node: Node, declared: Node | None, around: OuterScene, report: Report) -> Node:
    """The node with a plain value in place of each formula of the outer scene's names."""
    if isinstance(node, Sequence):
        return Sequence(tuple(_worked_out(item, None, around, report) for item in node.items), node.span)
    if isinstance(node, Scalar) and (literal := around.literal(read_signal(node, Kind.ANY, report))):
        # A formula gives seconds, and a bare number would be taken in the declared unit.
        is_time = isinstance(declared, Scalar) and match_time(declared.text) and declared.text[-1].isalpha()
        return Scalar(f"({literal})" if is_time else literal, node.span)
    return node
