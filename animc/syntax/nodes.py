"""The nodes of the syntax tree. They hold text as it was typed, and its position."""

from __future__ import annotations

from dataclasses import field

from animc.diagnostics import Span
from animc.immutable import immutable


@immutable(slots=True)
class Scalar:
    """A value as typed. The key that it belongs to decides what it means."""

    text: str
    span: Span  # inside any quotes; its length is len(text) only if the text stands there verbatim
    quoted: bool = False


@immutable(slots=True)
class PythonImage(Scalar):
    """An array or a Pillow image, which a Python program gives in place of a file's name."""

    picture: object = field(default=None, compare=False)


@immutable(slots=True)
class Sequence:
    """A list."""

    items: tuple[Node, ...]
    span: Span


@immutable(slots=True)
class MappingEntry:
    """A key with its value."""

    key: Scalar
    value: Node


@immutable(slots=True)
class Mapping:
    """Keys with their values, in the order of the file."""

    entries: dict[str, MappingEntry]  # in written order
    span: Span


@immutable(slots=True)
class Broken:
    """Stands in for a value whose problem has been reported, so that the rest can still be checked."""

    span: Span


Node = Scalar | Sequence | Mapping | Broken


def value_under(node: Node | None, key: str) -> Node | None:
    """None unless the node is a mapping with that key."""
    return node.entries[key].value if isinstance(node, Mapping) and key in node.entries else None
