"""Cuts a laid-out text into tokens."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from animc.effects.morph.tokens import ANY_NUMBER, DrawnToken, TextToken, clusters_in
from animc.text.characters import is_cjk, is_hangul
from animc.text.pieces import LineStart, Maths
from animc.text.words import split_words

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

_WRITTEN_NUMBER = re.compile(
    r"((?:−|(?<![A-Za-z\d)\]])\+)?\d+(?:[.,\u202f\xa0]\d+)*(?:e[-−+]?\d+|×10[⁻⁰¹²³⁴-⁹]+)?)"
)


class Reading(NamedTuple):
    tokens: tuple[TextToken, ...]
    clusters: tuple[tuple[int, ...], ...]  # of each token


@lru_cache(maxsize=256)
def tokens_of(block: TextBlock, live: bool = True, only: tuple[int, ...] | None = None) -> Reading:
    """Of all its clusters, or `only` some. With `live`, all numbers that may be live values are alike."""
    starts: list[list[tuple[int, int]]] = [[] for _ in block.pieces]
    sources = block.sources
    for cluster in range(len(sources)) if only is None else only:
        starts[sources[cluster].piece].append((sources[cluster].start, cluster))
    items: list[DrawnToken] = []
    for piece, own in zip(block.pieces, starts, strict=True):
        own.sort()
        if isinstance(piece, Maths):
            from animc.effects.morph.formula_tokens import formula_tokens

            items += formula_tokens(piece.latex, own, live)
        else:
            # A bullet belongs to its line.
            items += _words(piece.marker if isinstance(piece, LineStart) else piece.text, own, live)
    items = [(token, clusters) for token, clusters in items if clusters or not token.weight]
    return Reading(tuple(token for token, _ in items), tuple(clusters for _, clusters in items))


def _words(text: str, starts: Sequence[tuple[int, int]], live: bool) -> Iterator[DrawnToken]:
    end = 0
    for n, stretch in enumerate(_WRITTEN_NUMBER.split(text) if live else [text]):
        for part in [stretch] if n % 2 else _split(stretch):
            start, end = end, end + len(part)
            if part == "\n":
                yield TextToken(part, "break", 0), ()
            elif not (clusters := clusters_in(starts, start, end)):
                continue
            elif n % 2:
                yield TextToken(ANY_NUMBER, "number", 1), clusters
            elif any(char.isalnum() or unicodedata.category(char) == "So" for char in part):
                # A Han character or an emoji says more.
                weight = sum(2 if char >= "\u3400" else 1 for char in part)
                yield TextToken(unicodedata.normalize("NFC", part).casefold(), "word", weight), clusters
            else:
                yield TextToken(part, "stop", 1), clusters


def _split(text: str) -> Iterator[str]:
    """Japanese and Chinese are cut by ICU's dictionary, or single characters would fly about."""
    for unspaced, parts in groupby(
        split_words(text), lambda part: is_cjk(part[0]) and not is_hangul(part[0])
    ):
        if unspaced:
            from icu4py.breakers import WordBreaker

            yield from WordBreaker("".join(parts), "ja")
        else:
            yield from parts
