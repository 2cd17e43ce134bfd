"""How a scene class declares its keys. Reading, checking, the schema and the manual all follow from it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar, overload

from animc.diagnostics import Source, Span
from animc.expr.signal import Formula

V = TypeVar("V")


class Kind(Enum):
    """What a signal must come to, in the words of the manual."""

    NUMBER = "number"
    LENGTH = "length"
    PIXELS = "px"
    ANGLE = "angle"
    TIME = "time"
    BOOLEAN = "true or false"
    POINT = "point"
    SIZE = "number or [x, y]"
    POINTS = "list of points"
    RANGE = "[from, to]"
    ANGLES = "[from, to] angles"
    DASHES = "list of px"
    AREA = "[left, top, width, height]"
    COLOR = "colour"
    PAINT = "colour or gradient"
    TEXT = "text"
    SPREAD = "number for each copy"
    ANY = "value"


class Word(NamedTuple):
    text: str
    span: Span


class Form:
    """The shape that a key's value takes in a file."""


class SignalForm(Form):
    """A signal."""

    def __init__(
        self,
        kind: Kind,
        *,
        constant: bool = False,  # it may differ between copies, but not over time
        follows_t: bool = False,  # it belongs to the simulation and not to the video
        sampled: bool = False,  # it sees the sample names of its object, such as a curve's x
        least: float | None = None,
        most: float | None = None,
        positive: bool = False,
        whole: bool = False,
    ) -> None:
        self.kind, self.constant, self.follows_t, self.sampled = kind, constant, follows_t, sampled
        self.least, self.most, self.positive, self.whole = least, most, positive, whole


class Choice(Form):
    """One of some words; with `otherwise`, anything else is read by that form."""

    def __init__(self, *words: str, otherwise: Form | None = None) -> None:
        self.words, self.otherwise = words, otherwise


class Flag(Form):
    """True or false, fixed for the whole run."""


class Plain(Form):
    """Text as typed, read as a Word."""


class Name(Form):
    """A name that formulas can use, read as a Word."""


class PictureSize(Form):
    """`WxH`, `720p` and so on, or two numbers; read as a signal of the two."""

    named: ClassVar = {
        "480p": (854, 480),
        "720p": (1280, 720),
        "1080p": (1920, 1080),
        "1440p": (2560, 1440),
        "4k": (3840, 2160),
    }


class ImageFile(Form):
    """A path, read as an Image."""


class FontFile(Form):
    """A path, read as the file's bytes."""


class Asset(NamedTuple):
    path: Path
    data: bytes
    span: Span


class AnyFile(Form):
    """A path, read as an Asset."""


class Deferred(NamedTuple):
    node: Any
    folder: Path  # which the paths in it are relative to


class Unread(Form):
    """Anything, kept as a Deferred for a later stage to read: another scene, or overrides for one."""


class PathData(Form):
    """SVG path data, read as an SvgPath."""


class Many(Form):
    """A list, read as a tuple. With `or_one`, a lone item needs no list around it."""

    def __init__(self, item: Form, or_one: bool = False) -> None:
        self.item, self.or_one = item, or_one


class Named(Form):
    """A mapping with keys of the user's choosing, read as a tuple of (Word, value)."""

    def __init__(self, item: Form, dotted: bool = False) -> None:
        self.item = item
        self.dotted = dotted  # TOML nests `ball.vx = 0`; this joins it up again


class RecordForm(Form):
    """A mapping with the keys of a class."""

    def __init__(self, spec: type[Spec], switch: bool = False, short: str | None = None) -> None:
        self.spec = spec
        self.switch = switch  # `true` means all defaults, and `false` None
        self.short = short  # the key that a value written without a mapping goes to


class Typed(Form):
    """A mapping whose `type` picks the class."""

    def __init__(self, noun: str, types: Mapping[str, type[Spec]]) -> None:
        self.noun, self.types = noun, types


class ByShape(Form):
    """One form for a mapping that has the key `marker` (or any mapping), and another for the rest."""

    def __init__(self, mapping: Form, otherwise: Form, marker: str | None = None) -> None:
        self.mapping, self.otherwise, self.marker = mapping, otherwise, marker


class Key(Generic[V]):
    """One key of a scene class. A signal's default is written as a formula."""

    def __init__(self, form: Form, doc: str, default: Any = None, required: bool = False) -> None:
        self.form, self.doc, self.default, self.required = form, doc, default, required

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name.rstrip("_")  # `from_` and `if_` stand for Python's keywords

    @cached_property
    def fallback(self) -> Any:
        if isinstance(self.form, SignalForm | PictureSize) and self.default is not None:
            return Formula.read(self.default, Span(Source(f"the default {self.name}")))
        return () if isinstance(self.form, Many | Named) and self.default is None else self.default

    @overload
    def __get__(self, spec: None, owner: type) -> Self: ...
    @overload
    def __get__(self, spec: Spec, owner: type) -> V: ...
    def __get__(self, spec: Spec | None, owner: type) -> Any:
        return self if spec is None else spec.get(self.name)

    def __set__(self, spec: Spec, value: V) -> None:
        raise AttributeError("a scene specification does not change")


class Problem(NamedTuple):
    key: str | None  # where to point
    message: str
    hint: str | None = None


class Spec:
    """A mapping from a scene file, read and immutable. Its docstring is its entry in the manual."""

    keys: ClassVar[dict[str, Key[Any]]] = {}
    refused: ClassVar[tuple[str, ...]] = ()  # inherited keys that `problems` explains, and no hint offers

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

    def get(self, name: str) -> Any:
        return self.given[name] if name in self.given else self.keys[name].fallback

    def has(self, name: str) -> bool:
        return name in self.spans or name in self.given

    def where(self, name: str | None) -> Span:
        return self.spans.get(name or "", self.span)

    def replacing(self, **values: Any) -> Self:
        return type(self)({**self.given, **values}, self.span, self.spans)

    def problems(self) -> Iterator[Problem]:
        """Keys that are missing, or that do not go together."""
        yield from ()

    def one_of(self, noun: str, *names: str, needed: bool = True) -> Iterator[Problem]:
        present = [name for name in names if self.has(name)]
        if len(present) > 1:
            yield Problem(
                present[1], f'{noun} cannot have both "{present[0]}" and "{present[1]}"', "keep one of them"
            )
        elif needed and not present:
            yield Problem(None, f"{noun} needs " + " or ".join(f'"{name}"' for name in names))

    def only_with(self, needed: str, *names: str) -> Iterator[Problem]:
        for name in names:
            if self.has(name) and not self.has(needed):
                yield Problem(
                    name, f'"{name}" has no effect without "{needed}"', f'add "{needed}", or remove it'
                )
