"""A listing's keys, and its lines with their widths."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from animc.bind.entity import Entity
from animc.bind.text_choices import TextRowsSpec, choices_of, literal_text
from animc.evaluate.text_templates import TextFiller
from animc.objects.programs.sides import (
    SideSpec,
)
from animc.objects.text.block import BlockSpec
from animc.scenegraph.parts import ObjectPart
from animc.schema.forms import CodeFile, CodeText, Flag, Kind, Plain, SignalForm, SourceFile, Word
from animc.schema.keys import Key, NumberKey, PairKey, TextKey
from animc.text.code import CodeLine, code_lines, language_names, language_of_file
from animc.text.layout import TextBlock
from animc.text.pieces import CodeWords

# In em:
PITCH = 1.35  # from line to line
PADDING = 0.6
GUTTER_GAP = 0.9


class ListingKeys(BlockSpec, TextRowsSpec, SideSpec):
    file = Key[SourceFile | None](CodeFile(), "A UTF-8 file, relative to the scene.")
    text = TextKey(CodeText(), "In place of `file`: the code itself. Braces and dollars are shown as typed.")
    language = Key[Word | None](
        Plain(), "Such as `java`, or `text` for no colours. By default from the file's name, or else Python."
    )
    lines = PairKey(SignalForm(Kind.RANGE), "The first and the last line to show, from 1.")
    marker = NumberKey(
        SignalForm(Kind.NUMBER), "The number of the line that is marked and kept in view; 0 for none."
    )
    numbers = Key[bool](Flag(), "Whether the lines are numbered.", True)

    @cached_property
    def lexed_as(self) -> str | None:
        if self.language:
            return language_names().get(self.language.text.strip().lower())
        return language_of_file(self.file.name, self.file.text.text) if self.file else "Python"


class Listing:
    """The lines of every text that one object may show. Lengths are in em."""

    def __init__(self, entity: Entity) -> None:
        assert isinstance(entity.spec, ListingKeys)
        self._spec, self._binding = entity.spec, entity.binding
        self._texts = choices_of(entity.binding, entity.values[ListingKeys.text])
        written = [node.constant for node in entity.values.get(ListingKeys.lines) or ()]
        self.fixed_lines: Any = None if None in written else written
        self._filler = TextFiller(entity.binding)
        self._blocks: dict[CodeWords, TextBlock] = {}

    def lines(self, text: float) -> tuple[CodeLine, ...]:
        return code_lines(literal_text(self._binding.templates[int(text)]), self._spec.lexed_as)

    def numbers(self, text: float) -> range:
        """Those of its lines that may ever show."""
        first, last = self.widest_stretch
        return range(first, min(last, len(self.lines(text))) + 1)

    def block(self, words: CodeWords, text: float = 0) -> TextBlock:
        if words not in self._blocks:
            style = {"size": 1.0, "mono": True, "bold": self._spec.bold, "font": self._spec.font}
            self._blocks[words] = self._filler.lay_out(text, (words,), **style)
        return self._blocks[words]

    def lines_with(self, part: ObjectPart, text: float) -> list[int]:
        """The number of the line for each occurrence of a part, whichever of them it picks."""
        lines = self.lines(text)
        found = [n for n in self.numbers(text) if part.item in (None, n)]
        if part.piece is None:
            return found
        piece = "".join(part.piece.split())
        # Only a line that may hold it is worth laying out.
        bare = {n: lines[n - 1].words.text.replace(" ", "") for n in found}
        likely = (n for n, words in bare.items() if piece in words or not (piece + words).isascii())
        return [n for n in likely for _ in self.block(lines[n - 1].words, text).find(part.piece)]

    @cached_property
    def column(self) -> float:
        return self.block(CodeWords("0")).width

    @cached_property
    def most_lines(self) -> int:
        return max(len(self.lines(text)) for text in self._texts)

    @cached_property
    def widest_stretch(self) -> tuple[int, int]:
        """The first and the last line that may ever show."""
        first, last = self.fixed_lines or (1, self.most_lines)
        return max(int(first), 1), min(int(last), self.most_lines)

    @cached_property
    def gutter(self) -> float:
        return (len(str(self.widest_stretch[1])) * self.column + GUTTER_GAP) * self._spec.numbers

    @cached_property
    def width(self) -> float:
        """It is the same throughout, so that an edit does not resize the lines that stay."""
        return self.gutter + max([self.column, *self.line_widths.values()])

    @cached_property
    def line_widths(self) -> dict[int, float]:
        """By the number of the line, the most that it takes in any of the texts."""
        (first, last), widths = self.widest_stretch, dict[int, float]()
        for text in self._texts:
            for number, line in enumerate(self.lines(text)[first - 1 : last], first):
                widths[number] = max(widths.get(number, 0.0), self._width_of(line, text))
        return widths

    def _width_of(self, line: CodeLine, text: float) -> float:
        if line.words.text.isascii() and not self._spec.font:
            return (line.indent + len(line.words.text)) * self.column
        return line.indent * self.column + self.block(line.words, text).width
