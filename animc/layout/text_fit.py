"""Fits centred text, such as a title or a caption, in a box, with lines of about equal length."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

from animc.evaluate.text_templates import TextFiller

if TYPE_CHECKING:
    from animc.evaluate.text_templates import Pieces
    from animc.text.layout import TextBlock

_WORD = r"[^\s\u2e80-\uffef]+"  # Chinese and Japanese break between any two characters
_BISECTIONS = 5


def fitted(
    filler: TextFiller,
    template: int,
    pieces: Pieces,
    sizes: Sequence[float],
    box: tuple[float, float],
    bold: bool = False,
) -> TextBlock:
    """At the first of the sizes at which it fits with no word broken, or else at the last."""
    from animc.text.characters import as_drawn
    from animc.text.layout import Words
    from animc.text.words import words_in

    def block_of(pieces: Pieces, size: float, width: float | None) -> TextBlock:
        return filler.lay_out(template, pieces, size=size, bold=bold, align="center", max_width=width)

    texts = (as_drawn(piece.text) for piece in pieces if isinstance(piece, Words))
    phrases = [phrase for text in texts for phrase in re.findall(_WORD, text)]
    # Thai has spaces only between phrases, which stay whole if any size allows it.
    split = [word for phrase in phrases for word in words_in(phrase)]
    for words, size in product([phrases] if split == phrases else [phrases, split], sizes):
        block = block_of(pieces, size, box[0])
        wraps = block.height > block_of(pieces, size, None).height
        longest = block_of((Words("\n".join(words)),), size, None).width if wraps and words else 0.0
        if max(block.width, longest) <= box[0] and block.height <= box[1]:
            break
    narrow, wide = max(longest, block.width / 2), block.width
    for _ in range(_BISECTIONS if wraps and narrow < wide else 0):
        middle = (narrow + wide) / 2
        if (tried := block_of(pieces, size, middle)).height <= block.height:
            block, wide = tried, middle
        else:
            narrow = middle
    return block
