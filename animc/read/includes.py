"""`include`: merges the theme, params, strings and definitions of other files into a scene's syntax tree."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from animc import limits
from animc.diagnostics import InputError, Report, Span, did_you_mean
from animc.expr.tokens import as_name
from animc.read.files import Files, resolve_path
from animc.read.overrides import recolored, with_entry
from animc.read.signal_reader import as_word, unexpected
from animc.read.versions import require_version
from animc.schema.document import FORMAT_VERSION, Document
from animc.syntax.documents import read_document
from animc.syntax.nodes import Mapping, MappingEntry, Node, Scalar, Sequence

SHARED_KEYS = ("theme", "params", "strings", "define")
STYLE_KEYS = (*SHARED_KEYS, "include", "version", "title")  # all that an included file may have

N = TypeVar("N", bound=Node)
_Merge = Callable[[Node, Node], Node]  # the first wins


def with_includes(root: N, folder: Path, files: Files, report: Report) -> N | Mapping:
    """The tree with all that it includes. It raises if any is wrong, as many names would be unknown."""
    if not (isinstance(root, Mapping) and Document.include in root.entries):
        return root
    included = _IncludedFiles(files, report)
    included.add_all(root, folder, (os.path.normpath(root.span.source.name),))
    merged: Mapping = root
    for other in reversed(included.trees.values()):
        merged = _with_shared_keys(merged, other)
    return merged


def handed_to_parts(lesson: Mapping, folder: Path) -> Mapping:
    """A lesson, with its defined types given to each part that is written out in it."""
    parts = lesson.entries.get(Document.parts)
    if not (parts and isinstance(parts.value, Sequence)):
        return lesson
    shared = _in_folder(Mapping({"define": lesson.entries[Document.define]}, lesson.span), folder)

    def handed(part: Node) -> Node:
        scene = part.entries.get("scene") if isinstance(part, Mapping) else None
        if not (isinstance(part, Mapping) and scene and isinstance(scene.value, Mapping)):
            return part
        return with_entry(part, "scene", _with_shared_keys(scene.value, shared))

    return with_entry(lesson, "parts", Sequence(tuple(map(handed, parts.value.items)), parts.value.span))


def _with_shared_keys(own: Mapping, other: Mapping) -> Mapping:
    """`own`, with what it lacks of the other's keys."""
    entries = dict(own.entries)
    for key in SHARED_KEYS:
        if key in entries and key in other.entries:
            merged = _MERGES[key](entries[key].value, other.entries[key].value)
            entries[key] = MappingEntry(entries[key].key, merged)
        elif key in other.entries:
            entries[key] = other.entries[key]
    return Mapping(entries, own.span)


def _in_folder(root: Mapping, folder: Path) -> Mapping:
    """The tree for use in another file: its paths stay relative to `folder`."""
    from animc.syntax.relocation import relocated

    return relocated(root, lambda source: source if source.folder else replace(source, folder=folder))


class _IncludedFiles:
    """Each file once, after those that it includes itself. So a later one wins."""

    def __init__(self, files: Files, report: Report) -> None:
        self._files, self._report = files, report
        self.trees: dict[str, Mapping] = {}
        self._sizes: list[int] = []

    def add_all(self, root: Mapping, folder: Path, chain: tuple[str, ...]) -> None:
        written = root.entries[Document.include].value
        for node in written.items if isinstance(written, Sequence) else (written,):
            if not isinstance(node, Scalar):
                raise unexpected(node, "a file name", "for example include: [house-style.yaml]")
            self._add(resolve_path(folder, node.text), node.span, chain)

    def _add(self, path: Path, span: Span, chain: tuple[str, ...]) -> None:
        name = os.path.normpath(path)
        if name in chain:
            loop = " → ".join(Path(each).name for each in (*chain[chain.index(name) :], name))
            hint = "move what both need to a third file, or remove this include"
            raise InputError(f'"{path.name}" includes itself: {loop}', span, hint)
        if name in self.trees:
            return
        limits.require_within(len(chain), limits.INCLUDE_DEPTH, "included files inside one another", span)
        limits.require_within(len(self._sizes) + 1, limits.INCLUDED_FILES, "included files", span)
        data = self._files.read_scene(path, span)
        self._sizes.append(len(data))
        limits.require_within(sum(self._sizes), limits.FILE_BYTES, "bytes in all included files", span)
        root = read_document(data, str(path), self._report)
        if not isinstance(root, Mapping):
            raise unexpected(root, f"a mapping with any of {', '.join(SHARED_KEYS)}")
        require_version(root, FORMAT_VERSION)
        _require_style(root, path.name, span)
        if Document.include in root.entries:
            self.add_all(root, path.parent, (*chain, name))
        self.trees[name] = _in_folder(root, path.parent)


def _require_style(root: Mapping, file_name: str, span: Span) -> None:
    report = Report()
    for key, entry in root.entries.items():
        if key in (Document.objects, Document.parts) or key == "steps":
            hint = (
                f'to show it inside this one, write {{type: scene, file: {file_name}}} under "objects";\n'
                'to share its objects, put them under "define" in a file of their own'
            )
            raise InputError(
                f'"{file_name}" is a scene, as it has "{key}", and cannot be included', span, hint
            )
        if key in Document.keys and key not in STYLE_KEYS:
            hint = f"move it to the scene; an included file gives only {', '.join(SHARED_KEYS)}"
            report.error(f'an included file cannot have "{key}"', entry.key.span, hint)
        elif key not in STYLE_KEYS:
            hint = did_you_mean(key, STYLE_KEYS) or f"the keys here are {', '.join(STYLE_KEYS)}"
            report.error(f'unknown key "{key}"', entry.key.span, hint)
    report.raise_errors()


def _by_name(own: Node, other: Node, spelling: Callable[[str], object], merge: _Merge | None = None) -> Node:
    """The entries of both. What is no mapping is kept, so that reading reports it."""
    if not isinstance(own, Mapping):
        return own
    if not isinstance(other, Mapping):
        return other
    entries, names = dict(own.entries), {spelling(name) or name: name for name in own.entries}
    for name, entry in other.entries.items():
        if (same := names.get(spelling(name) or name)) is None:
            entries[name] = entry
        elif merge:
            entries[same] = MappingEntry(entries[same].key, merge(entries[same].value, entry.value))
    return Mapping(entries, own.span)


def _theme(own: Node, other: Node) -> Node:
    if isinstance(own, Scalar):
        return recolored(other, own)
    if isinstance(other, Scalar):
        other = Mapping({"base": MappingEntry(Scalar("base", other.span), other)}, other.span)
    return _by_name(own, other, str, _theme_entry)


def _theme_entry(own: Node, other: Node) -> Node:
    return _by_name(own, other, str) if isinstance(other, Mapping) else own  # such as `colors`


_named: _Merge = partial(_by_name, spelling=as_name)
_MERGES: dict[str, _Merge] = {
    "theme": _theme,
    "params": _named,
    "strings": partial(_by_name, spelling=as_word, merge=_named),
    "define": partial(_by_name, spelling=as_word),
}
