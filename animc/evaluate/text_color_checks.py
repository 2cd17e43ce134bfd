"""Finds the mistakes in the colours of texts: an unknown `\\color`, and a piece that is in no text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, product
from typing import TYPE_CHECKING

from animc import color
from animc.bind.entity import Binding, Entity
from animc.bind.text_choices import choices_of, fields_of, literal_text, templates_in, texts_among, texts_in
from animc.diagnostics import InputError, Report, did_you_mean
from animc.evaluate.text_colors import COLORS, named_color
from animc.evaluate.text_templates import TextFiller, style_of
from animc.expr.graph import Node
from animc.expr.signal import Keyframes, Signal, WrittenText
from animc.expr.state import State
from animc.expr.values import nodes_of
from animc.schema.forms import Word
from animc.schema.keys import Key
from animc.text.errors import TextError
from animc.text.layout import lay_out

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

FONT = Key[bytes | None].named("font")
_MOST_READINGS = 64  # of one template, whose fields choose among texts


def require_known_colors(binding: Binding, block: TextBlock) -> None:
    r"""Raises a TextError for a `\color` that names none."""
    palette = binding.theme.get().palette
    for name in dict.fromkeys(block.named_colors.values()):
        if named_color(name, palette) is None:
            hint = did_you_mean(name.lower(), [*palette.named(), *color.NAMED])
            hint = hint or "write a name such as red or accent2, or a code such as #e63946"
            raise TextError(f'unknown colour "{name}"', hint, name)


def check_pieces(entity: Entity, report: Report) -> None:
    """Reports each piece in the object's own `colors` that it can never show.

    It sees every text that the bound keys may choose, so also those of keyframes and steps.
    """
    if COLORS not in entity.values or COLORS in entity.spec.param_defaults:
        return
    binding = entity.binding
    values = (value for record in entity.records() for value in record.values.by_name().values())
    numbers = sorted({number for text in texts_among(values) for number in choices_of(binding, text)})
    blocks = list(_blocks(entity, numbers))
    for piece, _ in entity.spec.get(COLORS):
        if not (any(block.find(piece.text) for block in blocks) or _may_appear(entity, numbers, piece.text)):
            report.error(f'"{piece.text}" is not in this text', piece.span, _hint(piece, blocks))


class _ChosenFiller(TextFiller):
    """Fills in the chosen texts, and 0 for every number that is not known."""

    def __init__(self, binding: Binding, chosen: Mapping[Node, int]) -> None:
        super().__init__(binding)
        self._chosen = chosen

    def values(self, number: int, state: State, row: int) -> Mapping[Node, float]:
        values: dict[Node, float] = {}
        for field in fields_of(self.binding.templates[number]):
            values |= {node: node.constant or 0.0 for node in nodes_of(field.value)}
            values |= {text.number: self._chosen[text.number] for text in texts_in(field)}
        return values


def _blocks(entity: Entity, numbers: Iterable[int]) -> Iterator[TextBlock]:
    """The ways in which the templates may read."""
    binding = entity.binding
    style = style_of(binding, font=entity.spec.get(FONT))
    for number in numbers:
        fields = (field for template in templates_in(binding, number) for field in fields_of(template))
        choices = {text.number: choices_of(binding, text) for field in fields for text in texts_in(field)}
        for chosen in islice(product(*choices.values()), _MOST_READINGS):
            try:
                filler = _ChosenFiller(binding, dict(zip(choices, chosen, strict=True)))
                yield lay_out(filler.pieces(number, []), style)
            except (TextError, InputError, RecursionError):  # reported with the text itself
                continue


def _may_appear(entity: Entity, numbers: list[int], piece: str) -> bool:
    """Whether another language, other params or a live value could bring the piece into the text."""
    binding, scene = entity.binding, entity.root.spec
    wanted = _squeezed(piece)
    if not wanted:
        return False
    others = (table for code, table in scene.strings if code.text.lower() != (binding.language or "").lower())
    if any(wanted in _squeezed(text) for table in others for _, signal in table for text in _written(signal)):
        return True
    fields = [
        field for n in numbers for template in templates_in(binding, n) for field in fields_of(template)
    ]
    texts = [text for field in fields for text in texts_in(field)]
    if any(not texts_in(field) for field in fields) and any(map(str.isdigit, piece)):
        return True
    if not texts:
        return False
    # Only the run knows what a variable holds, and `--set` can make a text param say anything.
    settable = {param.text.text for _, param in scene.params if param.text}
    choices = [choices_of(binding, text) for text in texts]
    if not all(choices) or any(binding.templates[n].source in settable for each in choices for n in each):
        return True
    # A choice that params decide has been made, but the texts that were not chosen are still there.
    near = (n for n, one in enumerate(binding.templates) if wanted in _squeezed(literal_text(one)))
    return any(block.find(piece) for block in _blocks(entity, near))


def _written(signal: Signal) -> Iterator[str]:
    if isinstance(signal, WrittenText):
        yield signal.text
    elif isinstance(signal, Keyframes):
        yield from (text for key in signal.keys for text in _written(key.value))


def _squeezed(text: str) -> str:
    return re.sub(r"[\s$*`]", "", text)


def _hint(piece: Word, blocks: list[TextBlock]) -> str:
    parts = [part for block in blocks for part in block.pieces]
    source = " ".join(getattr(part, "text", None) or getattr(part, "latex", "") for part in parts)
    wanted = _squeezed(piece.text)
    if wanted and wanted in _squeezed(source):
        if _squeezed(piece.text) != re.sub(r"[\s$]", "", piece.text):
            return "write the piece without Markdown's marks"
        return "a piece is made of whole words, numbers and LaTeX commands; write all of it"
    words = source.split()
    length = max(len(piece.text.split()), 1)
    phrases = (" ".join(words[n : n + length]).strip(".,:;!?") for n in range(len(words)))
    return did_you_mean(piece.text, dict.fromkeys(phrases)) or "write it exactly as in the text, or remove it"
