"""Estimates the size of text, to make room for it before the simulation has run."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from animc.bind.entity import Binding
from animc.bind.text_choices import choices_of, fields_of, texts_in
from animc.evaluate.text_templates import TextFiller, lay_out_plain
from animc.expr.graph import Node
from animc.expr.state import State
from animc.expr.values import Text, nodes_of
from animc.scenegraph.viewport import Size

if TYPE_CHECKING:
    from animc.evaluate.text_templates import Pieces

_FIRST_IDEOGRAPH = "\u2e80"


class _ZeroFiller(TextFiller):
    """Fills in 0 for every number that is not yet known."""

    def values(self, number: int, state: State, row: int) -> Mapping[Node, float]:
        values: dict[Node, float] = {}
        for field in fields_of(self.binding.templates[number]):
            values |= {node: node.constant or 0.0 for node in nodes_of(field.value)}
            for text in texts_in(field):
                choices = [choice for choice in choices_of(self.binding, text) if choice != number]
                if not choices:
                    raise LookupError(text)
                values[text.number] = max(choices, key=lambda n: len(self.binding.templates[int(n)].source))
        return values


def _variants(binding: Binding, text: Text) -> Iterator[tuple[int, Pieces]]:
    """Each template that the text may show, with its number, and filled with zeros."""
    for number in choices_of(binding, text):
        try:
            yield number, _ZeroFiller(binding).pieces(number, [])
        except (LookupError, RecursionError):  # only the run can tell which words are filled in
            continue


def largest_size(binding: Binding, text: Text, size: float, **style: Any) -> Size:
    """The most width and height among all that the text can say, and at least the height of a line."""
    blocks = [
        TextFiller(binding).lay_out(*variant, size=size, **style) for variant in _variants(binding, text)
    ]
    return max([0.0, *(block.width for block in blocks)]), max(
        [1.2 * size, *(block.height for block in blocks)]
    )


def longest_word(binding: Binding, text: Text) -> float:
    """Its width in em. Scripts that wrap between any two characters have no words."""
    from animc.text.characters import as_drawn

    pieces = (
        as_drawn(getattr(piece, "text", "")) for _, variant in _variants(binding, text) for piece in variant
    )
    words = (word for piece in pieces for word in piece.split() if max(word) < _FIRST_IDEOGRAPH)
    return max((lay_out_plain(binding, word, size=1.0).width for word in words), default=0.0)
