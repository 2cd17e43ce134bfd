"""How large a scene becomes once its defined types are expanded. It is counted before any is."""

from __future__ import annotations

from collections import abc
from typing import NamedTuple

from animc import limits
from animc.diagnostics import InputError, Span
from animc.objects.registry import OBJECT_TYPES
from animc.read.signal_reader import as_word
from animc.syntax.nodes import Mapping, Node, Scalar, Sequence, value_under

_WITHOUT_OBJECTS = ("define", "parts", "forces")  # a force has a `type` too


class _Size(NamedTuple):
    objects: int = 0
    values: int = 0
    depth: int = 0  # of objects inside one another

    def plus(self, other: _Size) -> _Size:
        return _Size(self.objects + other.objects, self.values + other.values, max(self.depth, other.depth))


class Expansion:
    def __init__(self, bodies: abc.Mapping[str, Mapping]) -> None:
        self._bodies = bodies
        self._sizes: dict[str, _Size] = {}
        self._total = _Size()

    def require_within_limits(self, scene: Mapping) -> None:
        """Refuses too much, and a type that holds itself, used or not."""
        for name, body in self._bodies.items():
            self._of_type(name, body.span, (), 0)
        self._total = _checked(self._of_node(scene, (), 0), Span(scene.span.source))

    def admit(self, name: str) -> bool:
        """Counts one more instance, if there is room for it."""
        total = self._total.plus(self._sizes[name])
        if fits := total.objects < limits.OBJECTS and total.values <= limits.NODES:
            self._total = total
        return fits

    def _of_type(self, name: str, span: Span, chain: tuple[str, ...], depth: int) -> _Size:
        if name in chain:
            loop = " → ".join((*chain[chain.index(name) :], name))
            raise InputError(f'the type "{name}" holds itself: {loop}', span, 'use "count" to repeat objects')
        if name not in self._sizes:
            self._sizes[name] = self._of_node(self._bodies[name], (*chain, name), depth)
        return self._sizes[name]

    def _of_node(self, root: Node, chain: tuple[str, ...], depth: int) -> _Size:
        """The size of what is under `root`. It recurses only into objects, whose depth is limited."""
        size, pending = _Size(), [root]
        while pending:
            node = pending.pop()
            word = value_under(node, "type")
            if node is not root and isinstance(word, Scalar):
                size = _checked(size.plus(self._of_object(node, word, chain, depth + 1)), word.span)
                continue
            size = _Size(size.objects, size.values + 1, size.depth)
            if isinstance(node, Sequence):
                pending += reversed(node.items)
            elif isinstance(node, Mapping):
                pending += (one.value for key, one in node.entries.items() if key not in _WITHOUT_OBJECTS)
        return size

    def _of_object(self, node: Node, word: Scalar, chain: tuple[str, ...], depth: int) -> _Size:
        _checked(_Size(depth=depth), word.span)
        size, name = self._of_node(node, chain, depth), as_word(word.text)
        is_built_in = chain[-1:] == (name,) and name in list(OBJECT_TYPES)
        if name in self._bodies and not is_built_in:
            size = size.plus(self._of_type(name, word.span, chain, depth))
        return _Size(size.objects + 1, size.values, size.depth + 1)


def _checked(size: _Size, span: Span) -> _Size:
    hint = 'use "count" for many like objects'
    limits.require_within(size.objects, limits.OBJECTS, "objects, with those of defined types", span, hint)
    limits.require_within(size.values, limits.NODES, "values, with those of defined types", span, hint)
    limits.require_within(
        size.depth, limits.DEFINITION_DEPTH, "groups and defined types inside one another", span
    )
    return size
