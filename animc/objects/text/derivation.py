"""The `derivation` object."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from animc import limits
from animc.bind.entity import Entity
from animc.bind.records import bind_key
from animc.bind.text_choices import TextRows
from animc.diagnostics import InputError
from animc.effects.morph.reading import tokens_of
from animc.effects.morph.tokens import IMPLICATIONS
from animc.expr.templates import read_maths, read_template
from animc.expr.values import Text
from animc.lazy_regex import regex
from animc.objects.text.rows import (
    Cell,
    CellArrangement,
    CellSetter,
    PlacedCell,
    RowsBuilder,
    RowsSpec,
    bound_together,
)
from animc.objects.text.table_layout import is_right_to_left
from animc.schema.common_forms import TEXT
from animc.schema.forms import Many, Plain, RecordForm, Word
from animc.schema.keys import Key, TextKey
from animc.schema.spec import Problem, Spec

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

# Lengths in em.
_LINE_GAP = 0.45
_NOTE_GAP = 1.6
_NARROWEST_NOTE = 7.0
_AFTER_RELATION = 0.7  # from the middle of an equals sign to what follows it
_NOTE_SCALE = 0.9
# A line that has dollars, or only names a string.
_IS_TEXT = regex(r"(?<!\\)(?:\$|\\[(\[])|^\s*\{[^\W\d][\w.]*(?:\[[^{}]*\])?\}\s*$")


class DerivationLineSpec(Spec):
    """One line of a derivation."""

    maths = Key[Word](
        Plain(), "LaTeX, which needs no dollars. `\\val{v}` or `{v:.1f}` shows a value.", required=True
    )
    note = TextKey(TEXT, "Words at its side.")


class DerivationSpec(RowsSpec):
    """Lines of maths, one under another and aligned at their first relation."""

    noun = "a derivation"
    carries_terms = True

    lines = Key[tuple[DerivationLineSpec, ...]](
        Many(RecordForm(DerivationLineSpec, short="maths")),
        "Each is LaTeX, or `{maths: ..., note: ...}`.",
        required=True,
    )

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if self.was_read(DerivationSpec.lines) and not self.lines:
            yield Problem(
                DerivationSpec.lines, "a derivation needs a line", "write lines: ['2x = 6', 'x = 3']"
            )

    def _split_lines(self) -> Iterator[Word]:
        """The first halves of lines that YAML has cut at a decimal comma, as in [x = 2,5]."""
        words = [line.maths for line in self.lines if line.was_read(DerivationLineSpec.maths)]
        for first, second in pairwise(words):
            gap = second.span.column - first.span.column - first.span.length  # quotes would make it wider
            is_beside = gap == 1 and first.span.line == second.span.line != 0
            if is_beside and (first.text[-1:] + second.text[:1]).isdigit():
                yield first

    def items(self, entity: Entity, text: Text | None) -> Iterable[int]:
        """As written, since the values in its lines may depend on the times of steps."""
        return range(len(self.lines)) or super().items(entity, text)

    def bound_rows(self, entity: Entity) -> TextRows:
        where = self.where(DerivationSpec.lines)
        limits.require_within(
            len(self.lines), limits.DERIVATION_LINES, "lines in a derivation", where, "split it"
        )
        if not self.lines:
            raise InputError([])  # which has been reported
        if cut := next(self._split_lines(), None):
            raise InputError(
                "the comma after this ends the line", cut.span, "put the whole line in single quotes"
            )

        def texts(place: int, line: DerivationLineSpec) -> Iterator[Callable[[], Text]]:
            yield partial(_bound_maths, entity, line, f"lines[{place}]")
            if line.note:
                record = entity.parts(DerivationSpec.lines)[place]
                yield record.values.lazies.pop(DerivationLineSpec.note).get

        return bound_together(entity, [(), *(texts(*line) for line in enumerate(self.lines))])

    def arranged(
        self, rows: Sequence[Sequence[Cell]], setter: CellSetter, longest: float | None
    ) -> CellArrangement:
        em, lines = setter.size, [setter(row[0], align="left") for row in rows[1:]]
        lefts = _lefts(lines)
        width = max(left + line.width for left, line in zip(lefts, lines, strict=True))
        notes_left = width + _NOTE_GAP * em
        room = None if longest is None else max(longest - notes_left, _NARROWEST_NOTE * em)
        cells, gap = [], _LINE_GAP * em
        bottom = notes_bottom = -gap  # a long note runs on beside the lines below that have none
        for row, (line, left) in enumerate(zip(lines, lefts, strict=True), 1):
            maths, words = rows[row][0], rows[row][-1]
            note = setter(words, _NOTE_SCALE, max_width=room) if rows[row][1:] and words.pieces else None
            baseline = max(bottom + line.baseline, notes_bottom + note.baseline if note else bottom) + gap
            bottom = baseline + line.height - line.baseline
            cells.append(PlacedCell(row, maths, line, left, baseline - line.baseline))
            if note:
                top = baseline - note.baseline
                cells.append(PlacedCell(row, words, note, notes_left, top, "note", muted=True))
                width, notes_bottom = max(width, notes_left + note.width), top + note.height
        notes = [(row[-1],) for row in rows[1:] if row[1:]]
        if is_right_to_left([(), *notes], setter.language):
            cells = [one._replace(left=width - one.block.width) if one.muted else one for one in cells]
        return CellArrangement((width, max(bottom, notes_bottom)), cells)


class DerivationBuilder(RowsBuilder[DerivationSpec]):
    spec_type = DerivationSpec


def _bound_maths(entity: Entity, line: DerivationLineSpec, stream: str) -> Text:
    if not line.was_read(DerivationLineSpec.maths):
        raise InputError([])  # which has been reported
    text, span = line.maths
    return bind_key(
        entity, (read_template if _IS_TEXT.search(text) else read_maths)(text, span), TEXT, stream
    )


def _lefts(lines: Sequence[TextBlock]) -> list[float]:
    """Where each line begins.

    One without a relation is centred, or in a chain such as a, = b, = c, stands over the right-hand sides.
    """
    relations = list(map(_relation, lines))
    if not any(relations):
        return [0.0] * len(lines)
    is_chain = any(found and found[1] for found in relations)
    lefts = [
        -found[0] if found else _AFTER_RELATION * line.size if is_chain else -line.width / 2
        for line, found in zip(lines, relations, strict=True)
    ]
    return [left - min(lefts) for left in lefts]


def _relation(line: TextBlock) -> tuple[float, bool] | None:
    """The x of the middle of its first relation outside brackets and fractions, and whether that comes first.

    An arrow of implication counts only where there is no other.
    """
    tokens, clusters = tokens_of(line)
    balanced = sum((token.kind == "open") - (token.kind == "close") for token in tokens) == 0
    depth, found = 0, []
    for place, token in enumerate(tokens):
        if balanced or not token.weight:  # an interval such as [0, 1[ is never closed
            depth += (token.kind == "open") - (token.kind == "close")
        if depth <= 0 and clusters[place] and (token.kind == "relation" or token.key in ("=", "<", ">", "≈")):
            found.append((token.key in tuple(IMPLICATIONS), place))
    if not found:
        return None
    place = min(found)[1]
    left, _, right, _ = line.cluster_boxes[clusters[place][0]]
    return (left + right) / 2, place == 0
