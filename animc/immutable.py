"""Immutable dataclasses that are quick to define, for the modules that every render imports.

`dataclass(frozen=True)` compiles six methods for each class at every start, which came to a seventh of the
time for a still. Here only `__init__` is compiled, and it is mypy that refuses an assignment to a field.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import Field, dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

_T = TypeVar("_T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(
    *, eq: bool = True, kw_only: bool = False, slots: bool = False
) -> Callable[[type[_T]], type[_T]]:
    """The options are those of `dataclass`. With `eq=False` an object is equal only to itself."""

    def define(written: type[_T]) -> type[_T]:
        cls: Any = dataclass(eq=False, repr=False, kw_only=kw_only, slots=slots)(written)
        methods: dict[str, Callable[..., object]] = {"__repr__": _described}
        if eq:
            methods |= _comparisons([each for each in fields(cls) if each.compare])
        for name, method in methods.items():
            if vars(cls).get(name) is None:  # the class's own comes first
                setattr(cls, name, method)
        return cls  # type: ignore[no-any-return]

    return define


def _comparisons(compared: list[Field[Any]]) -> dict[str, Callable[..., object]]:
    values, hashed = _getter(compared), _getter([each for each in compared if each.hash is not False])

    def equal(self: object, other: object) -> object:
        return values(self) == values(other) if type(other) is type(self) else NotImplemented

    return {"__eq__": equal, "__hash__": lambda self: hash(hashed(self))}


def _getter(wanted: list[Field[Any]]) -> Callable[[object], tuple[object, ...]]:
    names = [each.name for each in wanted]
    return attrgetter(*names) if len(names) > 1 else lambda self: tuple([getattr(self, n) for n in names])


def _described(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"
