"""Fills values into text templates, and lays the text out.

Sizes are in design px. The text engine is imported only when something is laid out.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from animc.bind.entity import Binding
from animc.bind.text_choices import chosen_text, fields_of, templates_in
from animc.diagnostics import InputError, Span
from animc.evaluate.text_emoji import has_color_emoji
from animc.evaluate.value_ranges import extremes
from animc.expr.graph import Node
from animc.expr.program import Program, not_finite
from animc.expr.signal import part_of
from animc.expr.state import Population, State
from animc.expr.values import TemplateField, Text, TextTemplate, nodes_of
from animc.text.errors import TextError
from animc.text.numerals import (
    FIGURE_SPACE,
    LiveFormat,
    as_latex,
    format_number,
    live_format_for,
    separators_of,
)
from animc.text.pieces import LineStart, Maths, Words
from animc.text.russian_units import with_prefix_for

if TYPE_CHECKING:
    from animc.simulate.run import Run
    from animc.text.layout import TextBlock, TextStyle

    Pieces = tuple[Words | Maths, ...]


_LATEX_ESCAPES = str.maketrans(
    {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\n": " "}
    | {char: f"\\{char}" for char in "{}$%&#_"}
)


class TextFiller:
    """Fills in the texts of one object, which has these `copies`. It caches, so keep it between frames.

    A `number` is an index into the binding's templates, as an Evaluator gives it for a Text. `style` takes
    the fields of TextStyle: size, bold, font, align, max_width. Size and font default to the theme's.
    """

    def __init__(self, binding: Binding, copies: Population | None = None) -> None:
        self.binding, self.copies = binding, copies
        self._programs: dict[int, Program] = {}
        self._latest: dict[int, tuple[State, dict[Node, Any]]] = {}
        self._run: Run | None = None
        self._live_formats: dict[tuple[Node, str], LiveFormat] = {}

    def stabilize_numbers(self, run: Run) -> None:
        """From now on, each changing number keeps the digits and the width that the whole run needs."""
        self._run = run

    def block(self, number: float, state: State, row: int = 0, **style: Any) -> TextBlock:
        """The template as it reads in this state. The same words give the same object."""
        return self.lay_out(number, self.pieces(number, state, row), **style)

    def lay_out(self, number: float, pieces: Pieces, **style: Any) -> TextBlock:
        from animc.text.layout import lay_out

        try:
            return lay_out(pieces, style_of(self.binding, **style))
        except TextError as error:
            raise located(error, list(templates_in(self.binding, int(number)))) from None

    def pieces(self, number: float, state: State, row: int = 0) -> Pieces:
        """The template with its fields filled in, as Words and Maths."""
        template = self.binding.templates[int(number)]
        parts: list[str | Sequence[Words | Maths]] = []
        values = self.values(int(number), state, row)
        alone = len(template.parts) == 1
        if chosen := chosen_text(template):
            return self.pieces(values[chosen.number], state, row)
        for part, after in zip(template.parts, (*template.parts[1:], ""), strict=False):
            if isinstance(part, tuple):
                parts.append([Maths("".join(self._latex(inner, values, state, row) for inner in part))])
            elif isinstance(part, str):
                parts.append(part if template.markdown else [Words(part)])
            elif part is template.parts[-1] and isinstance(node := part.value, Node):
                parts.append([Words(self._numeral(node, values[node], part.format, last=True, alone=alone))])
            elif (
                part.format.endswith("si") and isinstance(after, str) and isinstance(node := part.value, Node)
            ):
                parts.append([Words(with_prefix_for(after, self._numeral(node, values[node], part.format)))])
            else:
                parts.append(self._filled(part, values, state, row))
        if not template.markdown:
            return _joined(piece for part in parts for piece in part)
        from animc.text.markdown import marked_up

        try:
            return _joined(marked_up(parts))
        except TextError as error:
            raise located(error, [template]) from None

    def values(self, number: int, state: State, row: int) -> Mapping[Node, float]:
        """The values of the nodes in the template's fields, for one copy."""
        columns, values = self.columns(number, state), {}
        for position, (node, column) in enumerate(columns.items()):
            many = isinstance(column, np.ndarray)
            values[node] = column.item(row) if many else column
            if not math.isfinite(values[node]):
                rows = np.arange(len(column)) == row if many else True
                raise not_finite(self._programs[number].outputs[position], state, rows)
        return values

    def columns(self, number: int, state: State) -> dict[Node, Any]:
        """The same for all copies at once, unchecked."""
        if number in self._latest and self._latest[number][0] is state:
            return self._latest[number][1]
        fields = fields_of(self.binding.templates[number])
        nodes = list(dict.fromkeys(node for field in fields for node in nodes_of(field.value)))
        if number not in self._programs:
            self._programs[number] = Program([node.graph.lift(node, self.copies) for node in nodes])
        columns = dict(zip(nodes, self._programs[number](state), strict=True)) if nodes else {}
        if self.copies:
            self._latest[number] = state, columns
        return columns

    def _numeral(
        self, node: Node, value: float, written: str, last: bool = False, alone: bool = False
    ) -> str:
        """A count at the end of a text is padded on its far side, and one that stands alone not at all."""
        binding = self.binding
        if not node.varies:
            return format_number(value, written, binding.language)
        if (node, written) not in self._live_formats:
            fields = [field for template in binding.templates for field in fields_of(template)]
            live = [node for field in fields for node in nodes_of(field.value) if node.varies]
            # One pass serves all numbers, but for those that read a bbox, which may need this very text.
            live = [other for other in live if other is node or not binding.reads_bbox([other])]
            seen = extremes(self._run, live)[node] if self._run else []
            self._live_formats[node, written] = live_format_for(seen, written, binding.language)
        live_format = self._live_formats[node, written]
        digits = live_format.digits(value)
        if live_format.whole and last:
            return digits if alone else digits.ljust(live_format.width, FIGURE_SPACE)
        return digits.rjust(live_format.width, FIGURE_SPACE)

    def _filled(
        self, field: TemplateField, values: Mapping[Node, float], state: State, row: int
    ) -> list[Words | Maths]:
        def item(value: Node | Text) -> Pieces:
            if isinstance(value, Node):
                return (Words(self._numeral(value, values[value], field.format)),)
            pieces = _joined(map(_inline, self.pieces(values[value.number], state, row)))
            if field.format and len(pieces) == 1 and isinstance(pieces[0], Words):
                return (Words(format(pieces[0].text, field.format)),)
            return pieces

        if not isinstance(field.value, tuple):
            return list(item(field.value))  # type: ignore[arg-type]
        between = Words(separators_of(self.binding.language).between)
        listed = [piece for value in field.value for piece in (between, *item(value))]
        return [Words("("), *listed[1:], Words(")")]

    def _latex(self, part: str | TemplateField, values: Mapping[Node, float], state: State, row: int) -> str:
        if isinstance(part, str):
            return part

        def item(value: Any) -> str:
            if isinstance(value, Node):
                return as_latex(self._numeral(value, values[value], part.format))
            return "".join(
                f"{{{piece.latex}}}"
                if isinstance(piece, Maths)
                else f"\\text{{{piece.text.translate(_LATEX_ESCAPES)}}}"
                for piece in self._filled(replace(part, value=value), values, state, row)
            )

        if isinstance(part.value, tuple):
            return f"{{({separators_of(self.binding.language).between.join(map(item, part.value))})}}"
        return item(part.value) or "{}"


def _inline(piece: Words | Maths) -> Words | Maths:
    """Inside another text, a list's bullets are ordinary characters."""
    return Words(f"{piece.marker} ".lstrip()) if isinstance(piece, LineStart) else piece


def _style(piece: Words | Maths) -> tuple[bool, ...] | None:
    """What the words that can be joined with these have in common."""
    return (piece.bold, piece.italic, piece.code) if type(piece) is Words else None


def _joined(pieces: Iterable[Any]) -> Pieces:
    joined: list[Any] = []
    for piece in pieces:
        style = _style(piece)
        if style and joined and _style(joined[-1]) == style:
            joined[-1] = Words(joined[-1].text + piece.text, *style)
        elif not style or piece.text:
            joined.append(piece)
    return tuple(joined)


def style_of(binding: Binding, **style: Any) -> TextStyle:
    from animc.text.layout import TextStyle

    theme = binding.theme.get()
    given = {name: value for name, value in style.items() if value is not None}
    given["color_emoji"] = has_color_emoji(binding)
    return TextStyle(**{"size": theme.font_size, "font": theme.font, "language": binding.language, **given})


def lay_out_plain(binding: Binding, words: str, span: Span | None = None, **style: Any) -> TextBlock:
    """A string with no markup, such as a tick's number."""
    from animc.text.layout import lay_out

    try:
        return lay_out((Words(words),), style_of(binding, **style))
    except TextError as error:
        raise located(error, [TextTemplate((words,), words, span)]) from None


def located(error: TextError, templates: list[TextTemplate]) -> InputError:
    """The error with the span of the text that caused it, in the first template that holds that text."""
    for template in templates:
        if error.culprit and template.span and (start := template.source.find(error.culprit)) >= 0:
            span = part_of(template.span, template.source, start, start + len(error.culprit))
            return InputError(error.message, span, error.hint)
    return InputError(error.message, templates[0].span, error.hint)
