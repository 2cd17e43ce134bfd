"""The base class of everything that is read from a mapping in a scene file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from animc.diagnostics import Span
from animc.expr.signal import Formula
from animc.schema.keys import AnyKey, Key, SignalKey

V = TypeVar("V")


class Problem(NamedTuple):
    """A mistake in how the keys of one mapping go together."""

    key: str | None  # where the error points
    message: str
    hint: str | None = None


class Spec:
    """A mapping from a scene file, read and immutable. Its docstring is its entry in the reference."""

    keys: ClassVar[dict[str, AnyKey]] = {}
    refused: ClassVar[tuple[AnyKey, ...]] = ()  # inherited keys that `problems` rejects, and no hint offers
    references: ClassVar[tuple[str, ...]] = ()  # keys with no one value, such as those that name objects

    def __init_subclass__(cls) -> None:
        """Gathers the keys, a class's own first. Setting an inherited one to None takes it away."""
        found: dict[str, Any] = {}
        for base in cls.__mro__:
            for name, value in vars(base).items():
                found.setdefault(name, value)
        cls.keys = {key.name: key for key in found.values() if isinstance(key, Key)}

    def __init__(self, given: dict[str, Any], span: Span, spans: dict[str, Span] | None = None) -> None:
        self.given = given
        self.span = span
        self.spans = spans or {}  # of every key written, even one whose value could not be read

    def get(self, key: Key[V]) -> V:
        """The value as written, or its default. The key may be one that this class does not have."""
        return self.given[key] if key in self.given else self.keys.get(key, key).fallback

    def has(self, key: AnyKey) -> bool:
        """Whether the key is written."""
        return key in self.spans or key in self.given

    def was_read(self, key: AnyKey) -> bool:
        """Whether the key is written, and its value had no mistake."""
        return key in self.given

    def where(self, key: str | None) -> Span:
        return self.spans.get(key or "", self.span)

    def span_of(self, key: SignalKey[Any, Any, Any]) -> Span:
        """Where the value of a written signal is; `where` gives its key."""
        return self.given[key].span

    def replacing(self, **values: Any) -> Self:
        return type(self)({**self.given, **values}, self.span, self.spans)

    def problems(self) -> Iterator[Problem]:
        """Keys that are missing, or that do not go together."""
        yield from ()

    def one_of(self, noun: str, *keys: AnyKey, needed: bool = True) -> Iterator[Problem]:
        present = [key for key in keys if self.has(key)]
        if len(present) > 1:
            yield Problem(
                present[1], f'{noun} cannot have both "{present[0]}" and "{present[1]}"', "keep one of them"
            )
        elif needed and not present:
            yield Problem(None, f"{noun} needs " + " or ".join(f'"{key}"' for key in keys))

    def not_a_switch(self, key: AnyKey, hint: str) -> Iterator[Problem]:
        """For a number that one might take for a flag, where `true` would count as 1."""
        written = self.given.get(key)
        if isinstance(written, Formula) and written.text.strip().lower() in ("true", "yes", "on"):
            yield Problem(key, f'"{key}" takes a number', hint)

    def only_with(self, needed: AnyKey, *keys: AnyKey) -> Iterator[Problem]:
        for key in keys:
            if self.has(key) and not self.has(needed):
                yield Problem(
                    key, f'"{key}" has no effect without "{needed}"', f'add "{needed}", or remove it'
                )
