"""Prints messages on standard error, and makes the standard streams safe for any text and a closed pipe."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys
from typing import TextIO

import click

from animc.files.streams import writer

_COLORS = {"error": "red", "warning": "yellow", "notice": "cyan", "hint": "green"}
_LABEL = re.compile(r"^(?:error|warning|notice|  hint):|(?<=\| )\s*\^+$", re.MULTILINE)


def on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def say(message: object) -> None:
    """Prints a message, with its labels in colour on a terminal."""
    text = str(message)
    if on_terminal() and not os.environ.get("NO_COLOR"):
        text = _LABEL.sub(
            lambda m: click.style(m[0], fg=_COLORS.get(m[0].strip(" :"), "red"), bold=True), text
        )
    print_if_read(text, sys.stderr)


def print_if_read(text: str, stream: TextIO) -> None:
    """Prints a line, ignoring a closed pipe: the output files are still wanted."""
    try:
        click.echo(text, file=stream)
    except BrokenPipeError:
        discard_unwritable_output()


def discard_unwritable_output() -> None:
    """Points broken streams at the null device, or Python would complain of them as it exits."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def make_streams_forgiving() -> None:
    """Lets any text be printed in any locale."""
    codecs.register_error("animc", _bytes_or_escapes)
    if sys.platform == "win32":
        _prepare_windows_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            ascii_only = codecs.lookup(stream.encoding).name == "ascii"
            stream.reconfigure(encoding="utf-8" if ascii_only else stream.encoding, errors="animc")


def _prepare_windows_streams() -> None:
    """Otherwise redirected text is limited to one script, and the classic console shows colour codes."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is not None and stream is getattr(sys, f"__{name}__") and not stream.isatty():
            encoding = stream.encoding if os.environ.get("PYTHONIOENCODING") else "utf-8"
            setattr(sys, name, io.TextIOWrapper(writer(stream.fileno()), encoding, line_buffering=True))
    if on_terminal():
        import colorama

        colorama.just_fix_windows_console()


def _bytes_or_escapes(error: UnicodeError) -> tuple[str | bytes, int]:
    """A file name that the locale could not decode goes out as it came in; other text is escaped."""
    assert isinstance(error, UnicodeEncodeError)
    try:
        return codecs.lookup_error("surrogateescape")(error)
    except UnicodeError:
        return codecs.backslashreplace_errors(error)
