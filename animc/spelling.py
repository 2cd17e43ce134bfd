"""Spelling suggestions for "did you mean". It is strict, as a wrong suggestion is worse than none."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable

_LONGEST = 80  # characters that are compared
_SIMILAR = 0.65  # difflib's ratio; it only picks the candidates
_PARTS = re.compile(r"[\W_]+")
_DOUBLED = re.compile(r"([^\W\d])\1+")
# Ordinary words in a lesson, which are meant as typed although one letter would make them another.
_WORDS = frozenset(
    {"speed", "weight", "heat", "range", "ground", "sound", "sun", "ray", "rod", "fall", "tide", "inf"}
)


def probably_meant(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is probably a typo for, or None.

    Case is ignored. Of known words that differ only in case, the last is taken.
    """
    by_lower = {name.lower(): name for name in known}
    typed = word.lower()[:_LONGEST]
    similar = difflib.get_close_matches(typed, by_lower, n=40, cutoff=_SIMILAR)
    similar = [name for name in similar if not _is_numbered_otherwise(typed, name)]
    close = [name for name in similar if _is_typo(typed, name) or _is_part(typed, name)]
    return by_lower[min(close, key=lambda name: _rank(typed, name))] if close else None


def _rank(typed: str, name: str) -> tuple[bool, int, bool, bool]:
    """A sort key: swapped letters are likelier than other typos, and a dropped letter than a wrong one."""
    return (
        not _is_typo(typed, name),
        _edit_distance(typed, name),
        sorted(typed) != sorted(name),
        len(name) <= len(typed),
    )


def _is_numbered_otherwise(typed: str, name: str) -> bool:
    """Whether the two have different digits: whoever types rk2 or run3 does not mean rk4 or run2."""
    one, other = (set(filter(str.isdigit, word)) for word in (typed, name))
    return bool(one and other and one != other)


def _is_typo(typed: str, name: str) -> bool:
    typed, name = (word.lstrip("\\.") for word in (typed, name))  # of LaTeX commands and extensions
    if _phonetic(typed) == _phonetic(name):
        return True
    shorter = min(len(typed), len(name))
    if typed in _WORDS or len(name) < 3:
        return False
    # Among short words, most are one letter from another.
    starts_alike = typed[:1] == name[:1]
    if max(len(typed), len(name)) <= 4 and not starts_alike and sorted(typed) != sorted(name):
        return name[1:] == typed
    allowed = 1 if shorter < 7 or not starts_alike else 2 if shorter < 12 else 3
    return (
        min(_edit_distance(typed, name), _edit_distance(_phonetic(typed), _phonetic(name)) + (shorter < 5))
        <= allowed
    )


def _is_part(typed: str, name: str) -> bool:
    """Whether one is a prefix or a word of the other: `sinus` and `sin`, or `label` and `x_label`."""
    short, long = sorted((typed, name), key=len)
    return len(short.lstrip("\\.")) >= 3 and (long.startswith(short) or short in _PARTS.split(long))


def _phonetic(word: str) -> str:
    return _DOUBLED.sub(r"\1", word.replace("ph", "f").replace("k", "c"))


def _edit_distance(one: str, other: str) -> int:
    """The optimal string alignment distance: letters added, dropped, changed, or swapped with the next."""
    rows = [list(range(len(other) + 1))]
    for i, letter in enumerate(one, 1):
        row = [i]
        for j, facing in enumerate(other, 1):
            best = min(rows[-1][j] + 1, row[-1] + 1, rows[-1][j - 1] + (letter != facing))
            if i > 1 and j > 1 and letter == other[j - 2] and facing == one[i - 2]:
                best = min(best, rows[-2][j - 2] + 1)
            row.append(best)
        rows.append(row)
    return rows[-1][-1]
