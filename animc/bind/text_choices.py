"""Which templates a text may show, as far as that can be told without running the scene."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from animc.bind.entity import Binding, Entity
from animc.diagnostics import InputError
from animc.expr import operations
from animc.expr.graph import Node
from animc.expr.values import TemplateField, Text, TextTemplate, Value, nodes_of
from animc.schema.keys import SignalKey
from animc.text.errors import TextError

TextRows = tuple[tuple[Text, ...], ...]
# Of a derivation or a table. The first row has the headings, if there are any, and each other one is an item.
ROW_TEXTS = SignalKey[None, TextRows, tuple[tuple[float, ...], ...]].named("row_texts")


class TextRowsSpec:
    """What binding and layout ask of a type that has ROW_TEXTS."""

    def bound_rows(self, entity: Entity) -> TextRows:
        raise NotImplementedError

    def items(self, entity: Entity, text: Text | None) -> Iterable[int]:
        """The numbers of the parts that `next` shows in turn, while its `text` key, if any, is this."""
        return range(len(entity.values[ROW_TEXTS]) - 1)

    def estimated_size(self, entity: Entity, font_size: float, longest: float | None) -> tuple[float, float]:
        """In design px and without its box, before the simulation has run."""
        raise NotImplementedError


def row_texts(entity: Entity, item: int | None = None) -> list[Text]:
    """The texts of a derivation or a table in drawing order: all of them, or those of one item."""
    rows = entity.values[ROW_TEXTS]
    return [text for row in (rows if item is None else rows[item + 1 : item + 2]) for text in row]


def texts_among(values: Iterable[Value]) -> Iterator[Text]:
    """The values that are texts, and the texts in those that are lists."""
    for value in values:
        if isinstance(value, Text):
            yield value
        elif type(value) is tuple:
            yield from texts_among(value)


def fields_of(template: TextTemplate) -> Iterator[TemplateField]:
    """The places in a template that are filled with values, in words and in maths."""
    for part in template.parts:
        yield from (
            item for item in (part if isinstance(part, tuple) else (part,)) if isinstance(item, TemplateField)
        )


def literal_text(template: TextTemplate, maths_only: bool = False) -> str:
    """Its words and LaTeX, without what is filled in."""
    parts = (part for part in template.parts if isinstance(part, tuple) or not maths_only)
    items = (item for part in parts for item in (part if isinstance(part, tuple) else (part,)))
    return " ".join(item for item in items if isinstance(item, str))


def texts_in(field: TemplateField) -> list[Text]:
    items = field.value if isinstance(field.value, tuple) else (field.value,)
    return [item for item in items if isinstance(item, Text)]


def chosen_text(template: TextTemplate) -> Text | None:
    """For Markdown that is nothing but another text, such as `{a if t < 1 else b}`: that text."""
    if not (template.markdown and len(template.parts) == 1):
        return None
    field = template.parts[0]
    is_text = isinstance(field, TemplateField) and not field.format
    return field.value if is_text and isinstance(field.value, Text) else None  # type: ignore[union-attr]


def item_count(binding: Binding, text: Text) -> int:
    """The number of items in its Markdown lists, as `TextBlock.items` has them. If it changes, the most."""
    counts = [0]
    for template in (binding.templates[number] for number in choices_of(binding, text)):
        if chosen := chosen_text(template):
            counts.append(item_count(binding, chosen))
        elif template.markdown:
            from animc.text import markdown

            try:
                counts.append(markdown.item_count(template.parts))
            except TextError as error:
                raise InputError(error.message, template.span, error.hint) from None
    return max(counts)


def templates_in(binding: Binding, number: int) -> Iterator[TextTemplate]:
    """A template, and those that may be filled into it."""
    waiting, seen = [number], {number}
    while waiting:
        template = binding.templates[waiting.pop(0)]
        yield template
        texts = (text for field in fields_of(template) for text in texts_in(field))
        fresh = sorted({inner for text in texts for inner in choices_of(binding, text)} - seen)
        seen.update(fresh)
        waiting += fresh


def choices_of(binding: Binding, text: Text) -> list[int]:
    """The numbers of the templates that a text is known to choose from."""
    found, waiting, seen = set(), [text.number], set()
    while waiting:
        if (node := waiting.pop()) in seen:
            continue
        seen.add(node)
        if node.op == "constant":
            found.add(node.data)
        elif node.op == "call" and node.data[0] is operations.look_up:
            found.update(node.data[1][0])
        elif node.op == "select" or (node.op == "call" and node.data[0] is operations.pick):
            waiting += node.args[1:]
        elif node.op == "lift":
            waiting += node.args
    return sorted(int(n) for n in found if 0 <= n < len(binding.templates) and n == int(n))


def nodes_in(binding: Binding, text: Text) -> list[Node]:
    """All that decides how a text reads."""
    numbers = choices_of(binding, text)
    templates = [template for number in numbers for template in templates_in(binding, number)]
    fields = (field for template in templates for field in fields_of(template))
    return [text.number, *(node for field in fields for node in nodes_of(field.value))]


def can_change(binding: Binding, text: Text) -> bool:
    """Whether the text may read differently at another time or in another copy."""
    return any(node.reads for node in nodes_in(binding, text))


def formula_nodes(binding: Binding, values: Iterable[Value]) -> Iterator[Node]:
    """The nodes of the values, with those of all that is filled into their texts."""
    for value in values:
        yield from nodes_of(value)
        yield from (node for text in texts_among([value]) for node in nodes_in(binding, text))
