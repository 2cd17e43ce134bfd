"""Tells which Windows code page a spreadsheet saved, where the spelling leaves no doubt."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress

_SIGNS = "°µ±·€§«»–—‘’“”„…‰\u00a0"  # the same or harmless in the one-byte pages
# Letters such as ø, ì and ð are left out: the same bytes are common letters in Czech, Polish or Turkish.
_WESTERN = "äöüßéèêëáàâãåçíîïóòôõúùûñÄÖÜÉÈÁÀÂÅÇÍÓÚÑ"
_NOT_WESTERN = re.compile(
    rf"[^\0-\x7f{_WESTERN}{_SIGNS}²³×½]"
    rf"|[{_WESTERN}]{{4}}|(?<!\w)(?![àéÅ]\b)[{_WESTERN}]+(?!\w)"  # a word of accents alone
    r"|[a-z][À-Þ]|[A-Za-z][“”„…‰²³€§][a-z]"
)
_NOT_RUSSIAN = re.compile(
    rf"[^\0-\x7fА-яёЁ№{_SIGNS}]|[A-Za-z][А-я]|[А-я][A-Za-z]|[а-я]{{2}}[А-Я][а-я]*[А-Я]|[а-я]{{3}}[А-Я]\b"
    r"|(?i:\b[ьы]|ъ(?![еёюя])|[бвгджзклмнпрстфхцчшщъь]й|\bй[^аое\W]|щ[^аеёиуьн\W]|\bщн"
    r"|[аеиоуыэюя][ьы]|\b[бвгджзйклмнпрстфхцчшщ]{4,}\b)"
)
_NOT_HEBREW = re.compile(
    rf"[^\0-\x7fא-ת׳״־₪²³\u200e\u200f{_SIGNS}]|[A-Za-z][א-ת]|[א-ת][A-Za-z]|[ךםןףץ][א-ת]|[א-ת]{{2}}[מנצ](?![\w'\"׳״.])"
)
_SAMPLE = 100_000  # characters judged


def _is_western(text: str) -> bool:
    return not _NOT_WESTERN.search(text)


def _is_russian(text: str) -> bool:
    return bool(re.search("[А-я]{3}", text)) and not _NOT_RUSSIAN.search(text)


def _is_hebrew(text: str) -> bool:
    return bool(re.search("[א-ת]{3}", text)) and not _NOT_HEBREW.search(text)


def _is_japanese(text: str) -> bool:
    """Other text read as Shift JIS gives rare kanji and half-width kana, whose first bytes are high."""
    wide = [character for character in text if not character.isascii()]
    common = sum(character.encode("cp932")[0] <= 0x98 for character in wide)
    is_private = any(unicodedata.category(character) in ("Co", "Cc") for character in wide)
    return bool(re.search("[ぁ-ヿ一-鿿]{2}", text)) and common * 3 >= len(wide) * 2 and not is_private


_PAGES: dict[str, Callable[[str], bool]] = {
    "cp1252": _is_western,
    "cp1251": _is_russian,
    "cp1255": _is_hebrew,
    "cp932": _is_japanese,
}


def sure_code_page(data: bytes) -> str | None:
    """The one page in which the bytes read as real words, if there is exactly one."""
    foreign = b"\n".join(line for line in data.splitlines() if not line.isascii())
    fitting = []
    for page, fits in _PAGES.items():
        with suppress(UnicodeError):
            if fits(foreign.decode(page)[:_SAMPLE]):
                fitting.append(page)
    return fitting[0] if len(fitting) == 1 else None
