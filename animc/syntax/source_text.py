"""Turns a file's bytes into a `Source`, with errors that locate binary content and bad characters."""

from __future__ import annotations

import re

from animc.diagnostics import InputError, Source, Span
from animc.syntax.encoding_guesser import guess_unicode_encoding

_SAVE_AS_UTF8 = 'save it as UTF-8 (in Notepad: File, Save As, Encoding "UTF-8")'

_NOT_TEXT = (
    (b"PK\x03\x04", "an Office document or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "an Office document"),
    (b"{\\rtf", "a rich text (RTF) document"),
    (b"%PDF-", "a PDF document"),
    (b"\x89PNG", "an image"),
    (b"\xff\xd8\xff", "an image"),
    (b"GIF89a", "an image"),
)
# Control characters, lone surrogates and Unicode's non-characters.
_FORBIDDEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]"
)
_FENCED = re.compile(r"(\s*+)```\w*+[ \t]*(\n.*\n)```\s*", re.DOTALL)


def refuse_lfs_pointer(data: bytes, name: str, span: Span | None) -> None:
    if data.startswith(b"version https://git-lfs"):
        hint = 'run "git lfs pull" to fetch the real file'
        raise InputError(f'"{name}" is a Git LFS pointer, not the file itself', span, hint)


def refuse_binary(data: bytes, name: str) -> None:
    """Raises an error that says what the file is, if it is plainly not text."""
    whole = Span(Source(name))
    refuse_lfs_pointer(data, name, whole)
    for start, kind in _NOT_TEXT:
        if data.startswith(start):
            raise InputError(f"this is {kind}, not plain text", whole, "save it as plain text, in UTF-8")


def decode_text(data: bytes, name: str, encoding: str, problem: str, hint: str) -> Source:
    """The text with plain line ends. `problem` is reported at the first byte that does not fit."""
    try:
        return Source(name, _unfenced(normalize_text(data.decode(encoding))))
    except UnicodeDecodeError as error:
        before = normalize_text(data[: error.start].decode(encoding, "replace"))
        source = Source(name, normalize_text(data.decode(encoding, "replace")))
        raise InputError(problem, span_at(source, len(before)), hint) from None


def decode_document(data: bytes, name: str) -> Source:
    """The text of a YAML or TOML file."""
    refuse_binary(data, name)
    encoding = guess_unicode_encoding(data)
    problem = (
        f"this file starts as {encoding.upper()} text, but is damaged here"
        if encoding
        else "this file is not UTF-8: it seems to be saved in a Windows code page (ANSI or Shift JIS)"
    )
    source = decode_text(data, name, encoding or "utf-8", problem, _SAVE_AS_UTF8)
    refuse_control_characters(source)
    return source


def normalize_text(text: str) -> str:
    """Without byte-order marks and DOS's end-of-file mark, and with one kind of line end."""
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _unfenced(text: str) -> str:
    """Without the ``` lines that come along when a file is copied from a chat or a web page."""
    fenced = _FENCED.fullmatch(text)
    return fenced[1] + fenced[2] if fenced else text


def refuse_control_characters(source: Source) -> None:
    if found := _FORBIDDEN.search(source.text):
        raise InputError(
            f"there is an invisible control character here (U+{ord(found[0]):04X})",
            span_at(source, found.start()),
            "delete it, or type the line again",
        )


def span_at(source: Source, start: int, end: int | None = None) -> Span:
    """The span between two offsets, cut at the end of its first line. It reads all the text before."""
    text = source.text
    shown = text[start:end].partition("\n")[0] if end else ""
    return Span(source, text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start), len(shown) or 1)
