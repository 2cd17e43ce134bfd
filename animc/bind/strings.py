"""A scene's language, and its `strings`, which are bound where they are used."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import Any

from animc import limits
from animc.bind.entity import Entity, Scope
from animc.bind.formulas.signals import bind_signal
from animc.bind.lazy import Lazy
from animc.bind.scope import NameScope
from animc.diagnostics import InputError, Report
from animc.expr.signal import Keyframes, Latex, Placeholder, Signal, Unreadable, WrittenText
from animc.expr.tokens import NAME_RULE, as_name
from animc.expr.values import Text, Value
from animc.schema.document import Document, ParamSpec
from animc.schema.forms import Kind, SignalForm, Word
from animc.schema.sources import SourceKeys, Strings

_CODE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*")


class BoundString(Lazy[Value]):
    """A string of the chosen language. Outside any text, it is bound in the scene's scope."""

    def __init__(self, scene: Entity, name: str, signal: Signal) -> None:
        compute = partial(bind_text, signal, SignalForm(Kind.TEXT), f"strings.{name}", scene.scope)
        super().__init__(scene.binding.resolver, name, signal.span, compute)
        self.signal = signal


def declare_strings(scene: Entity[Document]) -> None:
    """Sets the language and gives the scene its strings. All of its other names come first."""
    spec, report = scene.spec, scene.binding.report
    words = {as_name(word.text) or word.text: word for _, table in spec.strings for word, _ in table}
    signals: dict[str, Signal] = {name: Unreadable(word.span) for name, word in words.items()}
    with report.collecting():
        if chosen := spec.language or next((language for language, _ in spec.strings), None):
            scene.binding.language = _code(chosen)
            found = _translations(spec, chosen, words, report)
            _require_finite(found)
            signals |= found
    # A scope of their own, as the binder tries all of the scene's names, and a string may need an object's.
    outer: Scope = NameScope(scene, None, None)
    scene.scope.outer = outer
    for name, word in words.items():
        with report.collecting():
            if as_name(name) is None:
                raise InputError(f'"{name}" cannot be the name of a string', word.span, NAME_RULE)
            if name in scene.scope.names:
                scene.scope.define(name, None, word.span)  # which refuses it
            outer.define(name, BoundString(scene, name, signals[name]), word.span)


def _code(word: Word) -> str:
    """A language's code as it is usually spelt: de, de-CH, zh-Hant."""
    code = word.text.strip().lower().replace("_", "-")
    if not _CODE.fullmatch(code):
        hint = "write a code such as en, de, he, ru, ja or de-CH"
        raise InputError(f'"{word.text}" is not a language code', word.span, hint)
    first, *rest = code.split("-")
    return "-".join([first, *(part.title() if len(part) == 4 else part.upper() for part in rest)])


def _translations(
    spec: SourceKeys, chosen: Word, words: dict[str, Word], report: Report
) -> dict[str, Signal]:
    """The strings of the language. For de-CH, those of de fill its gaps."""
    tables: dict[str, tuple[Word, Strings]] = {}
    for language, table in spec.strings:
        if _code(language) in tables:
            raise InputError(f'"{_code(language)}" is listed twice', language.span, "join the two")
        tables[_code(language)] = language, table
    code = _code(chosen)
    fitting = [tables[other] for other in sorted(tables, key=len) if f"{code}-".startswith(f"{other}-")]
    if tables and not fitting:
        hint = f'add "{code}" to "strings", or choose one of {", ".join(tables)}'
        span = chosen.span if chosen.span.source == spec.span.source else spec.where(SourceKeys.strings)
        raise InputError(f'there are no strings in the language "{code}"', span, hint)
    found = {as_name(word.text) or word.text: signal for _, table in fitting for word, signal in table}
    for name, word in words.items():
        if name not in found:
            language = fitting[-1][0]
            where = f" (see line {word.span.line})" if word.span.line else ""
            hint = f'add a translation of "{name}"{where}'
            report.error(f'the string "{name}" is missing in "{language.text}"', language.span, hint)
    return found


def _require_finite(strings: dict[str, Signal]) -> None:
    """Refuses strings that contain themselves, or that exceed the limits on length and nesting."""
    uses = {name: [used for used in _names_in(signal) if used in strings] for name, signal in strings.items()}
    try:
        order = list(TopologicalSorter(uses).static_order())
    except CycleError as error:
        loop = error.args[1][::-1]
        message = f'the string "{loop[0]}" holds itself: {" → ".join(loop)}'
        raise InputError(
            message, strings[loop[0]].span, "give a string and its value different names"
        ) from None
    sizes: dict[str, int] = {}
    depths: dict[str, int] = {}
    for name in order:
        signal = strings[name]
        own = sum(len(written.text) for written in _texts(signal))
        sizes[name] = own + sum(sizes[used] for used in uses[name])
        depths[name] = 1 + max((depths[used] for used in uses[name]), default=0)
        limits.require_within(sizes[name], limits.STRING_CHARACTERS, "characters in a string", signal.span)
        limits.require_within(depths[name], limits.NESTING, "strings inside one another", signal.span)


def _texts(signal: Signal) -> Iterator[WrittenText]:
    if isinstance(signal, WrittenText):
        yield signal
    elif isinstance(signal, Keyframes):
        for key in signal.keys:
            yield from _texts(key.value)


def _names_in(signal: Signal) -> Iterator[str]:
    for part in (part for written in _texts(signal) for part in written.parts):
        for piece in part.parts if isinstance(part, Latex) else (part,):
            if isinstance(piece, Placeholder):
                yield from piece.formula.tree.names()


def bind_text(signal: Signal, form: SignalForm, stream: str, scope: Scope, markdown: bool = False) -> Any:
    """A text, whose strings see the same names as it does, and are Markdown if it is."""
    entity, signal = scope.entity, _spliced(signal, scope)
    signal = _as_markdown(signal) if markdown else signal
    here = {
        name: entity.lazy(
            name, found.span, partial(bind_text, found.signal, form, stream, scope, markdown), once=True
        )
        for name in _names_in(signal)
        if isinstance(found := scope.find(name), BoundString)
    }
    return bind_signal(
        signal, form, entity.site(stream, form.follows_t, scope.inner(here) if here else scope)
    )


def written_item_count(signal: Signal | None, entity: Entity) -> int | None:
    """The items of a Markdown list, without binding its values. None if those may choose the text."""
    if not (isinstance(signal, WrittenText) and entity.spec.given.get("markdown")):
        return None
    from animc.text import markdown
    from animc.text.errors import TextError

    spliced = _spliced(signal, entity.scope)
    if not (isinstance(spliced, WrittenText) and len(spliced.parts) > 1):
        return None
    try:
        return markdown.item_count(spliced.parts)
    except TextError as error:
        raise InputError(error.message, signal.span, error.hint) from None


def bind_texts(scene: Entity, name: str, param: ParamSpec) -> tuple[Text, ...]:
    """The value of a param that is a list of texts."""
    if not param.texts:
        raise InputError("this list is empty", param.where(ParamSpec.texts), "write texts: [one, two]")
    texts = []
    for place, signal in enumerate(param.texts):
        texts.append(bind_text(signal, SignalForm(Kind.TEXT), f"params.{name}[{place}]", scene.scope))
        if texts[-1].number.reads:
            raise InputError("a param is a constant", signal.span, "list each text, and let the index change")
    return tuple(texts)


def _as_markdown(signal: Signal) -> Signal:
    if isinstance(signal, Keyframes):
        return signal._replace(keys=tuple(key._replace(value=_as_markdown(key.value)) for key in signal.keys))
    return signal._replace(markdown=True) if isinstance(signal, WrittenText) else signal


def _spliced(signal: Signal, scope: Scope) -> Signal:
    """The signal with the string itself in place of each plain `{name}`."""
    if isinstance(signal, Keyframes):
        return signal._replace(
            keys=tuple(key._replace(value=_spliced(key.value, scope)) for key in signal.keys)
        )
    if not isinstance(signal, WrittenText):
        return signal
    parts: list[str | Placeholder | Latex] = []
    for part in signal.parts:
        found = None
        if isinstance(part, Placeholder) and part.formula.tree.kind == "name" and not part.format:
            found = scope.find(part.formula.tree.value)
        inner = _spliced(found.signal, scope) if isinstance(found, BoundString) else None
        if inner and len(signal.parts) == 1:
            return inner  # so that a mistake in it is shown where it is written
        parts += inner.parts if isinstance(inner, WrittenText) else [part]
    return signal._replace(parts=tuple(_joined(parts)))


def _joined(parts: Iterable[str | Placeholder | Latex]) -> list[str | Placeholder | Latex]:
    joined: list[str | Placeholder | Latex] = []
    for part in parts:
        if isinstance(part, str) and joined and isinstance(joined[-1], str):
            joined[-1] += part
        else:
            joined.append(part)
    return joined
