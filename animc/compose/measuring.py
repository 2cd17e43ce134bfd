"""The size of text for which room is made before the simulation has run."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from animc.bind.entity import Binding
from animc.compose.lettering import Lettering, blanks_of, choices_of, texts_in
from animc.compose.viewport import Size
from animc.signals.graph import Node
from animc.signals.state import State
from animc.signals.values import Text, nodes_of


class _Draft(Lettering):
    """Fills in 0 for every number that is not yet known."""

    def values(self, number: int, state: State, row: int) -> Mapping[Node, float]:
        values: dict[Node, float] = {}
        for blank in blanks_of(self.binding.passages[number]):
            values |= {node: node.constant or 0.0 for node in nodes_of(blank.value)}
            for text in texts_in(blank):
                choices = [choice for choice in choices_of(self.binding, text) if choice != number]
                if not choices:
                    raise LookupError(text)
                values[text.number] = max(choices, key=lambda n: len(self.binding.passages[int(n)].source))
        return values


def largest_size(binding: Binding, text: Text, size: float, **style: Any) -> Size:
    """The most width and height among all that the text can say, and at least the height of a line."""
    draft, width, height = _Draft(binding), 0.0, 1.2 * size
    for number in choices_of(binding, text):
        try:
            block = draft.block(number, [], size=size, **style)
        except (LookupError, RecursionError):  # only the run can tell which words are filled in
            continue
        width, height = max(width, block.width), max(height, block.height)
    return width, height
