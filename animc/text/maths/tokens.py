"""The LaTeX tokenizer, with its error messages."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from animc.text.boxes import Offsets
from animc.text.errors import TextError

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.|\Z", re.DOTALL)
_BLANKS = re.compile("[ \t\r\n\u200b\u200e\u200f\u061c]*")  # editors slip direction marks in unseen
_MAX_NESTING = 40
_STRAYS = {
    "}": ('this "}" closes nothing', r'remove it, or write "\}" to show a brace'),
    r"\right": (r"\right has no \left", r'add "\left(" before it, or "\left." for no bracket'),
    r"\middle": (r"\middle has no \left", r"put it between \left and \right"),
    r"\end": (r"\end has no \begin", r"begin the environment too, as in \begin{cases} ... \end{cases}"),
    "\\\\": (r"\\ cannot start a new line here", "move it outside the braces or brackets"),
    "&": ('"&" cannot start a new column here', r'move it outside the brackets, or write "\&" to show it'),
    r"\hline": (r"\hline must come first in a row of a table", r"put it after \\ in an array"),
}
ENDINGS = frozenset({"", *_STRAYS})  # the tokens that end a row of symbols; "" is the end of the formula


class LatexTokens:
    def __init__(self, source: str) -> None:
        self.source = source
        self.at = 0
        self._nesting = 0

    def peek(self) -> str:
        """The next token that is not a blank."""
        self.skip(_BLANKS)
        token = self.take_any()
        self.at -= len(token)
        return token

    def take(self) -> str:
        self.skip(_BLANKS)
        return self.take_any()

    def take_any(self) -> str:
        return self.skip(_TOKEN)

    def take_if(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def source_of(self, token: str) -> Offsets:
        """Where the token is that has just been taken."""
        return self.at - len(token), self.at

    def skip(self, pattern: re.Pattern[str]) -> str:
        """Passes over what the pattern matches here, and returns it."""
        match = pattern.match(self.source, self.at)
        self.at = match.end() if match else self.at
        return match[0] if match else ""

    def verbatim(self, command: str, example: str) -> str:
        """An argument in braces that is not LaTeX."""
        if not self.take_if("{"):
            raise TextError(f"{command} needs an argument in braces", f"write it as in {example}", command)
        start = self.at
        content = self.skip(re.compile("[^{}]*"))
        if not self.take_if("}"):
            raise self.unclosed(start - 1)
        return content

    def close(self, start: int) -> None:
        """Takes the brace that closes the one at `start`."""
        if not self.take_if("}"):
            raise self.unclosed(start) if self.peek() in ("", r"\end") else self.stray()

    def unclosed(self, start: int) -> TextError:
        # It ends before any live value, which reads differently in the scene file.
        culprit = self.source[start : start + 20].partition(r"\val")[0]
        return TextError('this "{" is never closed', r'add a "}", or write "\{" to show a brace', culprit)

    def stray(self) -> TextError:
        token = self.peek()
        return TextError(*_STRAYS[token], token)

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._nesting += 1
        if self._nesting > _MAX_NESTING:
            raise TextError("the formula is nested too deeply", "split it into parts", self.source[:20])
        yield
        self._nesting -= 1
