"""The one error that laying out text can raise."""

from __future__ import annotations


class TextError(Exception):
    """A fault in a text. `culprit` is the part of it to point at, or empty if the font file is at fault."""

    def __init__(self, message: str, hint: str, culprit: str) -> None:
        super().__init__(message, hint, culprit)
        self.message = message
        self.hint = hint
        self.culprit = culprit

    def __str__(self) -> str:
        return self.message
