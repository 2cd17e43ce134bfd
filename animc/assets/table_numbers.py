"""Parses numbers as instruments and spreadsheets write them, with either decimal mark."""

from __future__ import annotations

import re

MARKS = (".", ",")
# In lower case. Those with "#" are a spreadsheet's #N/A in its various languages.
NOT_AVAILABLE = frozenset({"n/a", "н/д", "#n/a", "#nv", "#н/д", "#n/d", "#n/b", "#n/v"})
MISSING = NOT_AVAILABLE | {"", "nan", "-nan", "na"}
# Such as #DIV/0!, #ЗНАЧ!, #¿NOMBRE?, #GETTING_DATA and LibreOffice's Err:502.
SPREADSHEET_ERROR = (
    r"#[¡¿]?[A-ZÀ-ÞĀ-žА-ЯЁ][A-ZÀ-ÞĀ-žА-ЯЁ/0._]+[!?]|#(?:N/[AVDB]|NV|Н/Д|GETTING_DATA)|#{3,}"
    r"|(?:Err|Fehler|Ошибка|エラー|שגיאה): ?[57][0-9]{2}"
)

_PLAIN = str.maketrans(
    dict.fromkeys("−–‐‑－", "-")
    | dict.fromkeys("\u00a0\u2009\u202f'’", " ")  # all of these group thousands
    | dict.fromkeys("\u200e\u200f\u202a\u202b\u202c", "")  # direction marks
    | dict(zip("０１２３４５６７８９．，＋", "0123456789.,+", strict=True))
)


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?P<group>[{group} ])\d{{3}}(?:(?P=group)\d{{3}})*(?![eEdD])|\d+|(?=[{mark}]\d)"
    bare_point = r"|\." if mark == "." else ""
    exponent = r"(?:(?:[eE]|[dD](?=[-+])| ?[×·*x] ?10\^)(?P<exponent>[-+]?\d+))?"
    return re.compile(
        rf"(?P<sign>[-+]?)(?P<whole>{whole})(?:[{mark}](?P<fraction>\d+){bare_point})?{exponent}", re.ASCII
    )


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_BARE = {mark: re.compile(rf"(?:-?\d+(?:[{mark}]\d+)?(?:[eE][-+]?\d+)?)?", re.ASCII) for mark in MARKS}


def read_number(cell: str, mark: str) -> str | None:
    """The cell as a plain number like -1234.5e3, if it is one when `mark` is the decimal mark."""
    found = _NUMBER[mark].fullmatch(cell.translate(_PLAIN))
    if not found:
        return None
    sign, whole, group, fraction, exponent = found.groups()
    whole = whole.replace(group, "") if group else whole or "0"
    return (
        sign.strip("+") + whole + (f".{fraction}" if fraction else "") + (f"e{exponent}" if exponent else "")
    )


def bare_numbers(cells: list[str], mark: str) -> bool:
    """Whether each cell is empty or only digits, this mark and an exponent, as most are."""
    return all(map(_BARE[mark].fullmatch, cells))


def is_number(cell: str) -> bool:
    plain = cell.translate(_PLAIN)
    return any(pattern.fullmatch(plain) for pattern in _NUMBER.values())


def is_spreadsheet_error(cell: str) -> bool:
    return bool(re.fullmatch(SPREADSHEET_ERROR, cell))


def shown_mark(cell: str) -> str | None:
    """The decimal mark that a cell proves, by being a number with that one only."""
    plain = cell.translate(_PLAIN)
    with_point, with_comma = (bool(_NUMBER[mark].fullmatch(plain)) for mark in MARKS)
    return None if with_point == with_comma else "." if with_point else ","
