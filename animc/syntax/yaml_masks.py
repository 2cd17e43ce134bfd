"""Placeholders for characters that the YAML parser must not treat as syntax.

They are Unicode non-characters, which no file may hold, and each replaces one character, so every
position stays true.
"""

import re

LINE_SEPARATORS = "\x85\u2028\u2029"  # YAML counts these as line ends; editors do not
_SYNTAX = ",[]{}#:?-|>@`%"
_PLACEHOLDER = {character: chr(0xFDD0 + index) for index, character in enumerate(_SYNTAX + LINE_SEPARATORS)}
BROKEN = "\ufdee"  # a value whose problem has been reported
PADDING = "\ufdef"  # nothing

_MASK = str.maketrans(_PLACEHOLDER)
_UNMASK = str.maketrans({masked: character for character, masked in _PLACEHOLDER.items()} | {PADDING: ""})
_SURROGATE_PAIR = re.compile(r"\\\\|\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})", re.IGNORECASE)


def mask(text: str) -> str:
    return text.translate(_MASK)


def unmask(text: str) -> str:
    return text if text.isascii() else text.translate(_UNMASK)


def join_surrogates(quoted: str) -> str:
    """JSON's two escapes for one emoji as YAML's single escape, at the same length."""

    def join(pair: re.Match[str]) -> str:
        if not pair[1]:
            return pair[0]
        character = bytes.fromhex(pair[1] + pair[2]).decode("utf-16-be")
        return f"\\U{ord(character):08x}{PADDING * 2}"

    return _SURROGATE_PAIR.sub(join, quoted)
