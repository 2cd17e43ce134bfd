"""Maps the clusters of a laid-out text to the source that they draw, and finds parts of that source.

Layout works on normalised text (`as_drawn`). Offsets here count in that, except in `SourceMap.ranges`.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from animc.text.characters import NEWLINE, as_drawn, is_invisible, original_offsets
from animc.text.fonts import Family
from animc.text.paragraph import Paragraph
from animc.text.pieces import CodeWords, LineStart, Maths, SourceRange, Words
from animc.text.words import split_words

# What a search passes over. Beside maths, that is also LaTeX's spaces, and dollars, which the pieces lack.
_SPACES = re.compile(r"\s+")
_MATHS_SPACES = re.compile(r"(?:[\s~$]|\\[\s,:;>!]|\\(?:q?quad|(?:en|thin|med|thick)space)(?![A-Za-z]))+")
_COMMAND = re.compile(r"\\[A-Za-z]+")


class _Token(NamedTuple):
    """A word, number, sign or LaTeX command. A search matches only whole ones."""

    text: str  # as `_comparable` gives it
    in_maths: bool
    clusters: tuple[int, ...]


class SourceMap:
    def __init__(
        self, pieces: Sequence[Words | Maths], family: Family, paragraphs: Sequence[Paragraph]
    ) -> None:
        self._family = family
        self._is_maths = [isinstance(piece, Maths) for piece in pieces]
        self._markers = {n for n, piece in enumerate(pieces) if isinstance(piece, LineStart)}
        self._is_code = any(isinstance(piece, CodeWords) for piece in pieces)
        self._given = [piece.latex if isinstance(piece, Maths) else piece.text for piece in pieces]
        self._normalised = [as_drawn(text) for text in self._given]
        self._ranges = list(self._cluster_ranges(paragraphs))

    @cached_property
    def ranges(self) -> tuple[SourceRange, ...]:
        """The source of each cluster, in the pieces as they were given."""
        offsets = [original_offsets(text) for text in self._given]
        return tuple(
            SourceRange(piece, offsets[piece][start][0], offsets[piece][end - 1][1])
            for piece, start, end in self._ranges
        )

    def find(self, text: str) -> list[tuple[int, ...]]:
        """The clusters of each occurrence that is drawn. Occurrences do not overlap."""
        wanted, tokens = _comparable(text), self._tokens
        found, first = [], 0
        while first < len(tokens):
            end = _match_end(tokens, first, wanted)
            if clusters := sorted(index for token in tokens[first:end] for index in token.clusters):
                found.append(tuple(clusters))
            first = end if clusters else first + 1
        return found

    def _cluster_ranges(self, paragraphs: Sequence[Paragraph]) -> Iterator[SourceRange]:
        for paragraph, origins in zip(paragraphs, self._character_origins(), strict=True):
            for unit in (unit for line in paragraph.lines for unit in line.units):
                piece, start = origins[unit.source[0]]
                # A ligature or a mark may reach into the next piece, and counts for the first.
                end = start + sum(other == piece for other, _ in origins[slice(*unit.source)])
                for cluster in unit.box.clusters:
                    yield SourceRange(piece, *(cluster[0].source or (start, end)))

    def _character_origins(self) -> list[list[tuple[int, int]]]:
        """The piece and offset of each character of each paragraph. A formula is one character."""
        paragraphs: list[list[tuple[int, int]]] = [[]]
        for piece, text in enumerate(self._normalised):
            if self._is_maths[piece]:
                paragraphs[-1].append((piece, 0))
                continue
            start = 0
            for newline in NEWLINE.finditer(text):
                paragraphs[-1] += [(piece, at) for at in range(start, newline.start())]
                paragraphs.append([])
                start = newline.end()
            paragraphs[-1] += [(piece, at) for at in range(start, len(text))]
        return paragraphs

    @cached_property
    def _tokens(self) -> list[_Token]:
        """The source without spaces and bullets. A cluster belongs to the token in which it starts."""
        starting: dict[tuple[int, int], list[int]] = {}
        for index, (piece, start, _) in enumerate(self._ranges):
            starting.setdefault((piece, start), []).append(index)
        tokens = []
        for piece, (text, in_maths) in enumerate(zip(self._normalised, self._is_maths, strict=True)):
            end = 0
            for part in () if piece in self._markers else self._split(text, in_maths):
                start, end = end, end + len(part)
                if (own := _comparable(part)) and not (in_maths and _MATHS_SPACES.fullmatch(part)):
                    clusters = (index for at in range(start, end) for index in starting.get((piece, at), ()))
                    tokens.append(_Token(own, in_maths, tuple(clusters)))
        return tokens

    def _split(self, text: str, in_maths: bool) -> list[str]:
        if not in_maths:
            return CodeWords.TOKEN.findall(text) if self._is_code else split_words(text)
        from animc.text.maths.formula import split_formula

        return split_formula(text, self._family)


def _comparable(text: str) -> str:
    """Decomposed, without invisible characters or outer spaces, and with a hyphen for a minus."""
    if not text.isascii():
        text = unicodedata.normalize("NFD", "".join(char for char in text if not is_invisible(char)))
    return text.strip().replace("−", "-")


def _match_end(tokens: Sequence[_Token], first: int, wanted: str) -> int:
    """The index after the tokens from `first` on that spell `wanted`, or `first` if they do not."""
    at = 0
    for index in range(first, len(tokens)):
        token = tokens[index]
        spaces = _MATHS_SPACES if token.in_maths else _SPACES
        at = _after(spaces, wanted, at)
        if not wanted.startswith(token.text, at):
            return first
        if token.in_maths and (command := _COMMAND.match(wanted, at)) and command[0] != token.text:
            return first  # \int is not \in t
        at = _after(spaces, wanted, at + len(token.text))
        if at == len(wanted):
            return index + 1
    return first


def _after(pattern: re.Pattern[str], text: str, at: int) -> int:
    return match.end() if (match := pattern.match(text, at)) else at
