"""Typed keys. A spec class declares them, and reading, validation, the JSON Schema and the reference follow.

A key is also how its value is looked up at every later stage, as in `values[CircleSpec.radius]`,
so mypy checks both its spelling and the type of what it gives.
"""

from __future__ import annotations

from functools import cached_property
from typing import Any, Generic, Never, Protocol, Self, TypeVar, overload

from animc.color import Rgba
from animc.diagnostics import Source, Span
from animc.expr.graph import Node
from animc.expr.signal import Formula, Signal
from animc.expr.values import BoxNodes, Color, GradientNodes, Point, Text
from animc.geometry.path import Box
from animc.scenegraph.paints import GradientValue
from animc.schema.forms import Form, FrameSize, Many, Named, SignalForm

Written = TypeVar("Written", covariant=True)  # as read from the file
Bound = TypeVar("Bound", covariant=True)  # as nodes of the formula graph
Now = TypeVar("Now", covariant=True)  # as numbers, at one instant
Default = TypeVar("Default")


class _Owner(Protocol):
    """A spec. It must exclude None, or mypy finds the overloads of `__get__` ambiguous and infers Any."""

    def has(self, key: Any, /) -> bool: ...


class Key(str, Generic[Written]):
    """One key of a spec class. At run time it equals its name. A signal's default is written as a formula."""

    form: Form
    doc: str
    default: Any
    required: bool

    def __new__(
        cls, form: Form, doc: str, default: Any = None, required: bool = False, name: str = ""
    ) -> Self:
        key = super().__new__(cls, name)
        key.form, key.doc, key.default, key.required = form, doc, default, required
        return key

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (self.name,)

    def __set_name__(self, owner: type, attribute: str) -> None:
        name = attribute.rstrip("_")  # `from_` and `if_` stand for Python's keywords
        setattr(owner, attribute, type(self)(self.form, self.doc, self.default, self.required, name))

    @classmethod
    def named(cls, name: str) -> Self:
        """A key outside any class: for a value that binding adds, or a name that several classes share."""
        return cls(Form(), "", name=name)

    @cached_property
    def name(self) -> str:
        return str(self)

    @cached_property
    def fallback(self) -> Any:
        """What it is where it is not written."""
        if isinstance(self.form, SignalForm | FrameSize) and self.default is not None:
            return Formula.read(self.default, Span(Source(f"the default {self}")))
        return () if isinstance(self.form, Many | Named) and self.default is None else self.default

    @overload
    def __get__(self, spec: None, owner: type) -> Self: ...
    @overload
    def __get__(self, spec: _Owner, owner: type) -> Written: ...
    def __get__(self, spec: Any, owner: type) -> Any:
        return self if spec is None else spec.get(self)

    def __set__(self, spec: object, value: Never) -> None:
        raise AttributeError("a scene specification does not change")


class SignalKey(Key[Written], Generic[Written, Bound, Now]):
    """A key whose value is bound to formulas, and evaluated to numbers."""


Pair = tuple[float, float]
NumberKey = SignalKey[Signal | None, Node, float]
PairKey = SignalKey[Signal | None, Point, Pair]  # a point, a size or a range
Triple = tuple[float, float, float]
TripleKey = SignalKey[Signal | None, tuple[Node, Node, Node], Triple]  # a point or a size in a view with z
PointsKey = SignalKey[Signal | None, tuple[Point, ...], tuple[Pair, ...]]
NumbersKey = SignalKey[Signal | None, tuple[Node, ...], tuple[float, ...]]
AreaKey = SignalKey[Signal | str | None, tuple[Node, ...], Box]  # left, top, width, height
ColorKey = SignalKey[Signal | None, Color, Rgba]
PaintKey = SignalKey[Signal | None, Color | GradientNodes, Rgba | GradientValue]
TextKey = SignalKey[Signal | None, Text, float]  # evaluates to the number of its template
TargetKey = SignalKey[Signal | None, BoxNodes, tuple[float, ...]]  # another object's bounding box
ValueKey = SignalKey[Signal | None, Any, Any]
AnyKey = Key[Any]


class Values(Protocol):
    """A record's keys, bound to the formula graph. A key with no value is absent."""

    def __getitem__(self, key: SignalKey[Any, Bound, Any], /) -> Bound: ...
    def __contains__(self, key: AnyKey, /) -> bool: ...
    def get(self, key: SignalKey[Any, Bound, Any], /) -> Bound | None: ...


class Properties(Protocol):
    """A record's keys, evaluated for one copy at one instant. At run time it is a dict."""

    def __getitem__(self, key: SignalKey[Any, Any, Now], /) -> Now: ...
    def __contains__(self, key: AnyKey, /) -> bool: ...
    @overload
    def get(self, key: SignalKey[Any, Any, Now], /) -> Now | None: ...
    @overload
    def get(self, key: SignalKey[Any, Any, Now], default: Default, /) -> Now | Default: ...


class ArrayProperties(Protocol):
    """The same for many copies at once: each number is an array, or a float where all copies agree."""

    def __getitem__(self, key: AnyKey, /) -> Any: ...
    def __contains__(self, key: AnyKey, /) -> bool: ...
    def __len__(self) -> int: ...
    def get(self, key: AnyKey, default: Any = None, /) -> Any: ...
