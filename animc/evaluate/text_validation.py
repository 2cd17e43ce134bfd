"""Lays out every text of a scene once, to find its mistakes before anything is drawn."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from animc.bind.entity import Binding
from animc.bind.plan import Plan
from animc.bind.text_choices import choices_of, fields_of, item_count, texts_among, texts_in
from animc.diagnostics import InputError, Report, Span
from animc.evaluate.text_color_checks import FONT, check_pieces, require_known_colors
from animc.evaluate.text_lints import notice_chinese_forms, notice_plain_emoji, warn_of_unfilled_values
from animc.evaluate.text_templates import located, style_of
from animc.expr.values import Text, TextTemplate
from animc.schema.theme import ThemeSpec
from animc.text.errors import TextError
from animc.text.layout import Maths, Words, lay_out

_MOST_GLYPHS = 5  # missing ones named for one text


def validate_texts(plan: Plan) -> None:
    """Raises every missing glyph, bad font and LaTeX mistake in the scene as one InputError."""
    binding, report, theme = plan.binding, Report(), plan.scene.spec.theme
    if isinstance(theme, ThemeSpec) and theme.font is not None:
        _check_font(binding, theme.font, theme.where(ThemeSpec.font))
    done: dict[tuple[int, bytes | None], None] = {}
    drawable: dict[bytes | None, set[str]] = defaultdict(set)
    for record in (record for entity in plan.scene.subtree() for record in entity.records()):
        font = record.spec.get(FONT)
        with report.collecting():
            if font is not None:
                _check_font(binding, font, record.spec.where(FONT))
            texts = list(texts_among(record.values.by_name().values()))
            for text in texts:
                item_count(binding, text)  # which refuses lists that are nested too deeply
            for number in _shown(binding, texts):
                if (number, font) not in done:
                    done[number, font] = None
                    _check_template(binding, binding.templates[number], font, drawable[font], report)
    # Markup that no object shows may be a caption's. Plain text may be a param that is never drawn.
    shown = {number for number, _ in done}
    for number, template in enumerate(binding.templates):
        if number not in shown:
            maths = tuple(part for part in template.parts if isinstance(part, tuple))
            _check_template(binding, TextTemplate(maths, template.source, template.span), None, set(), report)
    report.raise_errors()
    for entity in plan.scene.subtree():
        check_pieces(entity, report)
    report.raise_errors()
    notice_chinese_forms(binding, ((binding.templates[number], font) for number, font in done))
    notice_plain_emoji(binding, ((binding.templates[number], font) for number, font in done))
    for template in binding.templates:
        warn_of_unfilled_values(plan.scene, template)


def _shown(binding: Binding, texts: list[Text]) -> Iterator[int]:
    """The numbers of the templates that the texts may show, nested ones included. It empties the list."""
    seen = set()
    while texts:
        for number in choices_of(binding, texts.pop()):
            if number not in seen:
                seen.add(number)
                yield number
                texts += [text for field in fields_of(binding.templates[number]) for text in texts_in(field)]


def _check_font(binding: Binding, font: bytes, span: Span) -> None:
    try:
        lay_out((Words("H"),), style_of(binding, font=font))
    except TextError as error:
        raise InputError(error.message, span, error.hint) from None


def _check_template(
    binding: Binding, template: TextTemplate, font: bytes | None, drawable: set[str], report: Report
) -> None:
    """`drawable` gathers the characters that have been laid out, so that a long script is checked quickly."""
    style = style_of(binding, font=font)
    for part in template.parts:
        if isinstance(part, tuple):
            piece: Any = Maths("".join(item if isinstance(item, str) else r"\val{0}" for item in part))
        elif isinstance(part, str) and not drawable.issuperset(part):
            piece = Words(_telling_lines(part))
        else:
            continue
        for _ in range(_MOST_GLYPHS):
            try:
                require_known_colors(binding, lay_out((piece,), style))
                # Symbols and marks may be drawn only in a sequence, as in an emoji.
                drawable.update(c for c in getattr(piece, "text", "") if unicodedata.category(c)[0] in "LNPZ")
                break
            except TextError as error:
                with report.collecting():
                    raise located(error, [template]) from None
                if not (isinstance(piece, Words) and error.culprit and error.culprit in piece.text):
                    break
                piece = Words(piece.text.replace(error.culprit, ""))


def _telling_lines(words: str) -> str:
    """Without the lines that have only ASCII characters of those before them, as most of a listing's do."""
    seen, kept = set[str](), []
    for line in words.split("\n"):
        if not (line.isascii() and seen.issuperset(line)):
            seen.update(line)
            kept.append(line)
    return "\n".join(kept)
