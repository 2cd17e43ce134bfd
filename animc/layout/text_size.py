"""Estimates the size of text, to make room for it before the simulation has run."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from animc.bind.entity import Binding, Entity
from animc.bind.text_choices import TextRowsSpec, can_change, choices_of, fields_of, row_texts, texts_in
from animc.evaluate.text_templates import TextFiller, lay_out_plain
from animc.expr.graph import Node
from animc.expr.state import State
from animc.expr.values import Text, nodes_of
from animc.scenegraph.viewport import Size
from animc.schema.objects import ObjectSpec
from animc.schema.text_box import TextBoxSpec

if TYPE_CHECKING:
    from animc.evaluate.text_templates import Pieces

_MORE_DIGITS = 1.8  # em, as live numbers are measured at 0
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


def longest_variant(binding: Binding, text: Text) -> tuple[int, Pieces]:
    """The template with the longest source among those that the text may show, filled with zeros."""
    return max(
        _variants(binding, text), key=lambda own: len(binding.templates[own[0]].source), default=(0, ())
    )


def largest_size(binding: Binding, text: Text, size: float, **style: Any) -> Size:
    """The most width and height among all that the text can say, and at least the height of a line."""
    blocks = [
        TextFiller(binding).lay_out(*variant, size=size, **style) for variant in _variants(binding, text)
    ]
    return max([0.0, *(block.width for block in blocks)]), max(
        [1.2 * size, *(block.height for block in blocks)]
    )


def text_size(label: Entity, room: float | None) -> Size:
    """The most that a text object takes with its box, if it wraps to this width."""
    spec, values, binding = label.spec, label.values, label.binding
    text = spec.text_extent(values)
    assert text
    size = text.font_size.constant or binding.theme.get().font_size
    wrap = text.max_width.constant if text.max_width and label.space.in_pixels else None
    longest = min(filter(None, (wrap, room and max(room, size))), default=None)
    if isinstance(spec, TextRowsSpec):
        wide, high = spec.estimated_size(label, size, longest)
        wide += _MORE_DIGITS * size * any(can_change(binding, cell) for cell in row_texts(label))
    else:
        wide, high = largest_size(binding, text.text, size, bold=text.bold, font=text.font, max_width=longest)
        wide += _MORE_DIGITS * size * can_change(binding, text.text)
    padding = 0.0
    if box := label.text_box:
        written = box.values.get(TextBoxSpec.padding)
        padding = 0.4 * size if written is None else written.constant or 0.0
    across, down = (abs(node.constant or 1.0) for node in values[ObjectSpec.scale][:2])
    return (wide + 2.5 * padding) * across, (high + 2 * padding) * down


def label_size(entity: Entity) -> Size:
    """The most that an object's label takes, with the gap around it."""
    binding, text = entity.binding, entity.values[ObjectSpec.label]
    size = entity.values[ObjectSpec.font_size].constant or binding.theme.get().font_size
    wide, high = largest_size(binding, text, size)
    return wide + (0.5 + _MORE_DIGITS * can_change(binding, text)) * size, high + 0.2 * size


def longest_word(binding: Binding, text: Text) -> float:
    """Its width in em. Scripts that wrap between any two characters have no words."""
    from animc.text.characters import as_drawn

    pieces = (
        as_drawn(getattr(piece, "text", "")) for _, variant in _variants(binding, text) for piece in variant
    )
    words = (word for piece in pieces for word in piece.split() if max(word) < _FIRST_IDEOGRAPH)
    return max((lay_out_plain(binding, word, size=1.0).width for word in words), default=0.0)
