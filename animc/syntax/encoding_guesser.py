"""Guesses the encoding of a YAML file, a TOML file or a table. This module is frozen.

Never extend it, and never use it for a new kind of file, which is UTF-8 or names its encoding.
Files that open in a released animc depend on exactly these guesses, and a library cannot take over: chardet
misread 95 of 1,318 short tables that open with them. Any change would alter what some such file says.
"""

from __future__ import annotations

import codecs
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress

from animc.lazy_regex import regex

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # before UTF-16's, which it starts with
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_SIGNS = "°µ±·€§«»–—‘’“”„…‰\u00a0"  # the same or harmless in the one-byte pages
# Letters such as ø, ì and ð are left out: the same bytes are common letters in Czech, Polish or Turkish.
_WESTERN = "äöüßéèêëáàâãåçíîïóòôõúùûñÄÖÜÉÈÁÀÂÅÇÍÓÚÑ"
_NOT_WESTERN = regex(
    rf"[^\0-\x7f{_WESTERN}{_SIGNS}²³×½]"
    rf"|[{_WESTERN}]{{4}}|(?<!\w)(?![àéÅ]\b)[{_WESTERN}]+(?!\w)"  # a word of accents alone
    r"|[a-z][À-Þ]|[A-Za-z][“”„…‰²³€§][a-z]"
)
_NOT_RUSSIAN = regex(
    rf"[^\0-\x7fА-яёЁ№{_SIGNS}]|[A-Za-z][А-я]|[А-я][A-Za-z]|[а-я]{{2}}[А-Я][а-я]*[А-Я]|[а-я]{{3}}[А-Я]\b"
    r"|(?i:\b[ьы]|ъ(?![еёюя])|[бвгджзклмнпрстфхцчшщъь]й|\bй[^аое\W]|щ[^аеёиуьн\W]|\bщн"
    r"|[аеиоуыэюя][ьы]|\b[бвгджзйклмнпрстфхцчшщ]{4,}\b)"
)
_NOT_HEBREW = regex(
    rf"[^\0-\x7fא-ת׳״־₪²³\u200e\u200f{_SIGNS}]|[A-Za-z][א-ת]|[א-ת][A-Za-z]|[ךםןףץ][א-ת]|[א-ת]{{2}}[מנצ](?![\w'\"׳״.])"
)
_SAMPLE = 100_000  # characters judged


def guess_unicode_encoding(data: bytes) -> str | None:
    """The form of Unicode that a byte-order mark shows, or the zero bytes of UTF-16."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) * 10 > len(data):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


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


def guess_code_page(data: bytes) -> str | None:
    """The Windows code page in which the bytes read as real words, if there is exactly one."""
    foreign = b"\n".join(line for line in data.splitlines() if not line.isascii())
    fitting = []
    for page, fits in _PAGES.items():
        with suppress(UnicodeError):
            if fits(foreign.decode(page)[:_SAMPLE]):
                fitting.append(page)
    return fitting[0] if len(fitting) == 1 else None
