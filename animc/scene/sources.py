"""The keys that bring in words and numbers: translations and measured data."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from animc.scene import embedded  # noqa: F401 (so that a Document knows the type `scene`)
from animc.scene.forms import AnyFile, Asset, Key, Kind, Named, Plain, Record, Spec, Valued, Word
from animc.signals.signal import Signal

if TYPE_CHECKING:
    import numpy as np

Strings = tuple[tuple[Word, Signal], ...]
NAME_THE_TIME = "name the column of times, as in columns: {t: Time (s)}"


class Readings(NamedTuple):
    """The numbers in a file of measurements."""

    columns: Mapping[str, Callable[[], np.ndarray]]  # each read when first needed, with nan for an empty cell
    line_of: Callable[[int], int]  # a row's line in the file


class Measurements(Spec):
    """A table of measured data. Under the name `run`, `run.h` is its column `h` at `t`, interpolated."""

    file = Key[Asset](AnyFile(), "A CSV, TSV or text file.", required=True)
    columns = Key[tuple[tuple[Word, Word], ...]](
        Named(Plain()), "A name for each heading that you use, as in `{t: Time (s), h: y}`; `t` is the time."
    )
    offset = Key[Signal](Valued(Kind.TIME, constant=True), "Seconds added to every time in the file.", "0")
    decimal = Key[Word | None](
        Plain(), "`point` or `comma`, where the file leaves the decimal mark in doubt."
    )
    encoding = Key[Word | None](Plain(), "Such as `cp1252`, where the file leaves it in doubt.")

    @property
    def readings(self) -> Readings | None:
        """None if the file could not be read."""
        return self.given.get("readings")


class Sourced(Spec):
    data = Key[tuple[tuple[Word, Measurements], ...]](
        Named(Record(Measurements, short="file")), "Tables of measured data, each under a name."
    )
    strings = Key[tuple[tuple[Word, Strings], ...]](
        Named(Named(Valued(Kind.TEXT))), "For each language, named texts that any text shows as `{name}`."
    )
    language = Key[Word | None](
        Plain(),
        "A code such as `de`. It picks the strings and the decimal mark; by default the first listed.",
    )
