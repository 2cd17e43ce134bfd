"""Copies a syntax tree with other sources in its spans, which tell where its text is used."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from animc.diagnostics import Source, Span
from animc.syntax.nodes import Broken, Mapping, MappingEntry, Node, PythonImage, Scalar, Sequence

N = TypeVar("N", bound=Node)


def relocated(root: N, change: Callable[[Source], Source]) -> N:
    """What YAML aliases share stays shared."""
    sources: dict[int, Source] = {}
    copies: dict[int, Node] = {}

    def copy(node: Node) -> Any:
        if id(node) not in copies:
            old = node.span
            if id(old.source) not in sources:
                sources[id(old.source)] = change(old.source)
            copies[id(node)] = copy_at(node, Span(sources[id(old.source)], old.line, old.column, old.length))
        return copies[id(node)]

    def copy_at(node: Node, span: Span) -> Node:
        if isinstance(node, PythonImage):
            return PythonImage(node.text, span, picture=node.picture)
        if isinstance(node, Scalar):
            return Scalar(node.text, span, node.quoted)
        if isinstance(node, Sequence):
            return Sequence(tuple(map(copy, node.items)), span)
        if isinstance(node, Mapping):
            entries = node.entries.items()
            return Mapping(
                {name: MappingEntry(copy(one.key), copy(one.value)) for name, one in entries}, span
            )
        return Broken(span)

    return copy(root)
