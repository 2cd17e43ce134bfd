"""The Russian symbols of SI prefixes and of electrical units."""

from __future__ import annotations

RUSSIAN_PREFIXES = dict(
    zip("afpnµmkMGTPE", ["а", "ф", "п", "н", "мк", "м", "к", "М", "Г", "Т", "П", "Э"], strict=True)
)
RUSSIAN_UNITS = {"V": "В", "A": "А", "Ω": "Ом", "F": "Ф", "H": "Гн"}


def unit_in(language: str | None, unit: str) -> str:
    return RUSSIAN_UNITS.get(unit, unit) if (language or "").partition("-")[0] == "ru" else unit


def with_prefix_for(unit: str, numeral: str) -> str:
    """The numeral ends in an SI prefix, if it needs one. Before a Cyrillic unit, that is Cyrillic too."""
    if "А" <= unit[:1] <= "я" and numeral[-1:] in RUSSIAN_PREFIXES:
        return numeral[:-1] + RUSSIAN_PREFIXES[numeral[-1]]
    return numeral
