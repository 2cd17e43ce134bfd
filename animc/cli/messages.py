"""Messages for people, on standard error."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys

import click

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
    click.echo(text, file=sys.stderr)


def discard_unwritable_output() -> None:
    """Otherwise Python complains as it exits, when it fails once more to write what is left."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def make_streams_forgiving() -> None:
    """Lets any text be printed in any locale."""
    codecs.register_error("animc", _bytes_or_escapes)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            ascii_only = codecs.lookup(stream.encoding).name == "ascii"
            stream.reconfigure(encoding="utf-8" if ascii_only else stream.encoding, errors="animc")


def _bytes_or_escapes(error: UnicodeError) -> tuple[str | bytes, int]:
    """A file name that the locale could not decode goes out as it came in; other text is escaped."""
    assert isinstance(error, UnicodeEncodeError)
    try:
        return codecs.lookup_error("surrogateescape")(error)
    except UnicodeError:
        return codecs.backslashreplace_errors(error)
