"""The forms that the value of a key can take in a file: a signal, a choice, a list, a file name and so on."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from animc.diagnostics import Span
from animc.expr.signal import WrittenText


class Kind(Enum):
    """The kind of value that a signal must have. Each is named as the reference names it."""

    NUMBER = "number"
    LENGTH = "length"
    PIXELS = "px"
    ANGLE = "angle"
    TIME = "time"
    VOLTAGE = "volts"
    CURRENT = "amperes"
    RESISTANCE = "ohms"
    CAPACITANCE = "farads"
    INDUCTANCE = "henries"
    WAVELENGTH = "nm"
    BOOLEAN = "true or false"
    POINT = "point"
    SIZE = "number or [x, y]"
    POINTS = "list of points"
    MATRIX = "[[a, b], [c, d]]"
    RANGE = "[from, to]"
    ANGLES = "[from, to] angles"
    EQUATION = "equation"
    LEVELS = "count or list of numbers"
    ITEMS = "list of numbers or words"
    DASHES = "list of px"
    AREA = "[left, top, width, height]"
    COLOR = "colour"
    PAINT = "colour or gradient"
    TEXT = "text"
    PER_COPY = "number for each copy"
    TARGET = "id"
    PLACE = "point or id"
    ANY = "value"


class Word(NamedTuple):
    """Text from the file, with its place there."""

    text: str
    span: Span


class Form:
    """The shape that a key's value takes in a file."""


class SignalForm(Form):
    """A value that may be a formula or keyframes. The bounds are checked where it is constant."""

    def __init__(
        self,
        kind: Kind,
        *,
        constant: bool = False,  # it may differ between copies, but not over time
        follows_t: bool = False,  # it belongs to the simulation and not to the video
        sampled: bool = False,  # it sees the sample names of its object, such as a curve's x
        in_depth: bool = False,  # a size that has three numbers in a view with z
        least: float | None = None,
        most: float | None = None,
        positive: bool = False,
        whole: bool = False,
        hint: str | None = None,  # for a value of another kind
    ) -> None:
        self.kind, self.constant, self.follows_t, self.sampled = kind, constant, follows_t, sampled
        self.least, self.most, self.positive, self.whole = least, most, positive, whole
        self.hint, self.in_depth = hint, in_depth


class PerItem(SignalForm):
    """A signal that is bound for each item of its object, such as a network's nodes. Its value is a list."""


class Choice(Form):
    """One of some words; with `otherwise`, anything else is read by that form."""

    def __init__(
        self,
        *words: str,
        otherwise: Form | None = None,
        hint: str | None = None,
        synonyms: dict[str, str] | None = None,
    ) -> None:
        self.words, self.otherwise = (*words, *(synonyms or ())), otherwise
        self.synonyms = synonyms or {}  # further words, each with the one that it is read as
        self.hint = hint  # for what is like none of the words


class Flag(Form):
    """True or false, fixed for the whole run."""


class Plain(Form):
    """Text as typed, read as a Word."""


class Name(Form):
    """A name that formulas can use, read as a Word."""

    def __init__(self, dotted: bool = False, indexed: bool = False) -> None:
        self.dotted = dotted  # it may be an id inside an instance, such as a.wheel
        self.indexed = indexed  # it may end in the number of a copy, such as ball[2]


class FrameSize(Form):
    """`WxH`, `720p` and so on, or two numbers; read as a signal of the two."""

    named: ClassVar = {
        "480p": (854, 480),
        "720p": (1280, 720),
        "1080p": (1920, 1080),
        "1440p": (2560, 1440),
        "4k": (3840, 2160),
    }


class ImageFile(Form):
    """A path, read as a DecodedImage."""


class FontFile(Form):
    """A path, read as the file's bytes."""


class Asset(NamedTuple):
    """A file's contents, with the place that names it."""

    path: Path
    data: bytes
    span: Span


class AnyFile(Form):
    """A path, read as an Asset."""


class CodeText(SignalForm):
    """Text with no markup: braces and dollars are shown as typed."""

    def __init__(self) -> None:
        super().__init__(Kind.TEXT)


class SourceFile(NamedTuple):
    name: str
    text: WrittenText


class CodeFile(AnyFile):
    """A path, read as a SourceFile."""


class Deferred(NamedTuple):
    """A part of the syntax tree that a later stage reads."""

    node: Any
    folder: Path  # which the paths in it are relative to


class Unread(Form):
    """Anything, kept as a Deferred for a later stage to read: another scene, or overrides for one."""


class DefinedTypes(Form):
    """Object types by name. They are read before all else, and have no value of their own."""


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

    def __init__(self, spec: type[Any], switch: bool = False, short: str | None = None) -> None:
        self.spec = spec
        self.switch = switch  # `true` means all defaults, and `false` None
        self.short = short  # the key that a value written without a mapping goes to


class Typed(Form):
    """A mapping whose `type` picks the class. Without `types`, they are those of the object registry."""

    def __init__(self, noun: str, types: Mapping[str, type[Any]] | None = None) -> None:
        self.noun, self.types = noun, types


class ByShape(Form):
    """One form for a mapping that has the key `marker` (or any mapping), and another for the rest."""

    def __init__(self, mapping: Form, otherwise: Form, marker: str | None = None) -> None:
        self.mapping, self.otherwise, self.marker = mapping, otherwise, marker


class ListOr(Form):
    """One form for a list, and another for the rest."""

    def __init__(self, listed: Many, otherwise: Form) -> None:
        self.listed, self.otherwise = listed, otherwise


_SIZE = SignalForm(Kind.SIZE, constant=True, least=1, whole=True)


def signal_form(form: Form) -> SignalForm | None:
    """The form that a key has when its value is a signal."""
    if isinstance(form, FrameSize):
        return _SIZE
    if isinstance(form, Choice | ByShape) and form.otherwise:
        return signal_form(form.otherwise)
    return form if isinstance(form, SignalForm) else None
