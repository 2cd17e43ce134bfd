"""Reads electrical values as they are printed on parts, such as `4.7k`, `4k7` and `100 µF`."""

from __future__ import annotations

import unicodedata

from animc.diagnostics import InputError, Span
from animc.lazy_regex import regex
from animc.text.russian_units import RUSSIAN_PREFIXES, RUSSIAN_UNITS

_POWERS = {
    "f": -15,
    "p": -12,
    "n": -9,
    "u": -6,
    "μ": -6,
    "m": -3,
    "": 0,
    "k": 3,
    "K": 3,
    "M": 6,
    "G": 9,
    "T": 12,
}
_SPELLINGS = {"Ω": ("Ω", "ohm", "ohms", "Ohm", "Ohms", "R"), "V": ("V", "v")}
_FROM_RUSSIAN = {
    russian: unicodedata.normalize("NFKC", latin)
    for latin, russian in (RUSSIAN_PREFIXES | RUSSIAN_UNITS).items()
}
_RUSSIAN = regex("|".join(sorted(_FROM_RUSSIAN, key=len, reverse=True)))
_SUFFIXED = regex(r"([-+]?(?:[0-9]+[.,]?[0-9]*|\.[0-9]+))(?:[eE]([-+]?[0-9]{1,3}))?\s*([^\W\d_]+ ?[^\W\d_]*)")
_INFIXED = regex(r"([0-9]+)([pnuμmkKMGR])([0-9]+)\s*([^\W\d_]*)")


def match_quantity(text: str, unit: str, span: Span) -> float | None:
    """The value in that unit. None if the text is anything but a number with letters."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")  # µ and Ω each have two codes
    if found := _INFIXED.fullmatch(text):
        text = f"{found[1]}.{found[3]}{found[2].replace('R', 'Ω')}{found[4]}"
    if not (found := _SUFFIXED.fullmatch(text)):
        return None
    digits, letters = found[1].replace(",", "."), found[3].replace(" ", "")
    if "," in found[1] and len(found[1].partition(",")[2]) == 3:
        hint = f"write {found[1].replace(',', '')} {letters} or {digits} {letters}"
        raise InputError("this comma may mark decimals or thousands", span, hint)
    if letters == "R":
        raise InputError(
            f'"{text}" may mean ohms or a product', span, f"write {digits} {unit}, or {digits}*R"
        )
    latin = _RUSSIAN.sub(lambda word: _FROM_RUSSIAN[word[0]], letters)
    for spelling in (*_SPELLINGS.get(unit, (unit,)), ""):
        if latin.endswith(spelling) and (prefix := latin.removesuffix(spelling)) in _POWERS:
            value = float(f"{digits}e{int(found[2] or 0) + _POWERS[prefix]}")
            if abs(value) < 1e300 and latin != "f":  # which may be meant as farads
                return value
    hint = (
        f"write {digits} {unit}, with any prefix of p, n, u, m, k, M and G; to multiply, {digits}*{letters}"
    )
    raise InputError(f'"{letters}" is not a unit of this value', span, hint)
