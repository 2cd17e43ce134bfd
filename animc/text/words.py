"""Word boundaries, also in Thai, Lao, Khmer and Myanmar, which are written without spaces."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

from animc.lazy_regex import regex
from animc.text.characters import OBJECT, is_cjk, is_hangul, is_invisible

UNSPACED = regex("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
_LONE_CONSONANT = regex("[ก-ฮ]์?")
_THAI_ONSET = regex("[กขคปพ][รล]|[กขค]ว|[ตท]ร|ผล|ห[งญนมยรลว]|อย")  # two letters that can open a syllable
_SHORT = 2  # characters
# Over the classes of `_word_class`. The l of l'eau and the s of Newton's are not words by themselves.
_WORD = r"a'(?=[am]{3})|(?<=[am])'aa?(?![am])|a[am]*|u[um]*|0+(?:[.,]0+)*m*|.m*"


@lru_cache(maxsize=256)
def word_starts(text: str) -> dict[int, bool]:
    """The places in and around these scripts before which a line may end, and whether each is certain.

    ICU's dictionary cuts a word that it lacks, such as นิวตัน, into scraps, and reads มา-กระทำ as มาก-ระ-ทำ.
    So a place beside a short piece is doubtful, and one that may well lie inside a syllable is left out.
    """
    if not UNSPACED.search(text):
        return {}
    starts, at = {}, 0
    for before, after in pairwise(_dictionary_words(text)):
        at += len(before)
        pieces, pair = (before.strip(), after.strip()), text[at - 1 : at + 1]
        is_scrap = any(map(_LONE_CONSONANT.fullmatch, pieces))
        if UNSPACED.search(pair) and not is_scrap and not _THAI_ONSET.fullmatch(pair):
            starts[at] = min(map(len, pieces)) > _SHORT
    for at, (before, after) in enumerate(pairwise(text), 1):
        if _changes_script(before, after):
            starts[at] = True
    return starts


def _dictionary_words(text: str) -> list[str]:
    from icu4py.breakers import LineBreaker

    return list(LineBreaker(text, "th"))  # the script picks the dictionary


def _changes_script(before: str, after: str) -> bool:
    if UNSPACED.match(before):
        return not UNSPACED.match(after) and (after.isalnum() or after in f"([“‘{OBJECT}")
    return bool(UNSPACED.match(after)) and (before.isalnum() or before in f")]”’{OBJECT}")


def words_in(phrase: str) -> list[str]:
    """Text without spaces, cut where it is certain that a word begins."""
    certain = sorted(at for at, is_certain in word_starts(phrase).items() if is_certain)
    return [phrase[start:end] for start, end in pairwise([0, *certain, len(phrase)])]


def split_words(text: str) -> list[str]:
    """The whole text, cut into words, numbers and single other characters, each with its marks."""
    parts = []
    for match in re.finditer(_WORD, "".join(map(_word_class, text))):
        part = text[match.start() : match.end()]
        parts += _dictionary_words(part) if match[0][0] == "u" else [part]
    return parts


@lru_cache(maxsize=4096)
def _word_class(char: str) -> str:
    """a: letter, u: letter of an unspaced script, m: mark, 0: digit, #: what stands alone."""
    category = unicodedata.category(char)
    if category[0] == "M" or (is_invisible(char) and char != "\u200b"):
        return "m"
    if category[0] == "L":
        is_han_or_kana = is_cjk(char) and not is_hangul(char) and not "Ａ" <= char <= "ｚ"
        return "u" if UNSPACED.match(char) else "#" if is_han_or_kana else "a"
    return "0" if category == "Nd" else {"'": "'", "’": "'", ".": ".", ",": ","}.get(char, "#")
