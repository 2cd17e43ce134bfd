"""Output name patterns such as `{scene}-{alpha}.mp4`, filled in by Windows' rules so they work everywhere."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Mapping
from itertools import takewhile
from pathlib import Path

from animc.diagnostics import InputError, did_you_mean
from animc.read.files import resolve_path
from animc.schema.forms import Word
from animc.syntax.typos import shorten

_FIELD = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")
_SEPARATOR = re.compile(r"[/\\](?![^{}]*\})")  # but not the one in {v (m/s)}
# Besides what Windows forbids: % would number frames, and direction overrides disguise an extension.
_UNSAFE = re.compile(r'[<>:"/\\|?*%\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]')
_EDGES = re.compile(r"^[. ]+|[. ]+$")
_DEVICE = re.compile(r"(?i)^(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³])(?= *(?:\.|$))")
_LONGEST_NAME = 255  # bytes


def canonical(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


class NamePattern:
    """A path such as `outputs/{scene}-{alpha}.mp4`. No value can add a folder to it, or leave one."""

    def __init__(self, written: Word) -> None:
        self._span = written.span
        self._parts = _SEPARATOR.split(written.text)
        found = [field for part in self._parts for field in _FIELD.finditer(part)]
        if any(field[0] in ("{", "}") for field in found):
            hint = "write {name} for a value, and {{ or }} for the brace itself"
            raise InputError("a brace in this file name has no partner", self._span, hint)
        self.names = [canonical(field[1]) for field in found if field[1] is not None]

    def require_known(self, known: Collection[str]) -> None:
        for name in self.names:
            if name not in known:
                listed = ", ".join(f"{{{each}}}" for each in known)
                hint = did_you_mean(name, known) or f"this job has {listed}"
                raise InputError(f'there is no value "{name}" to put in this file name', self._span, hint)

    def fixed_folder(self, base: Path) -> Path:
        """The folder that holds the file whatever the values are."""
        fixed = takewhile(lambda part: not _FIELD.search(part), self._parts[:-1])
        return resolve_path(base, "".join(f"{part}/" for part in fixed))

    def path(self, base: Path, values: Mapping[str, Word]) -> Path:
        return resolve_path(base, "/".join(self._filled(part, values) for part in self._parts))

    def _filled(self, part: str, values: Mapping[str, Word]) -> str:
        used: list[Word] = []

        def fill(field: re.Match[str]) -> str:
            if field[1] is None:
                return field[0][0]
            used.append(value := values[canonical(field[1])])
            if not value.text.strip():
                message = f'"{field[1]}" is empty, so it cannot be part of a file name'
                raise InputError(message, value.span, "fill it in, or name the files by {row}")
            return _UNSAFE.sub("_", canonical(value.text))

        name = _FIELD.sub(fill, part)
        if not used:
            return name
        name = _DEVICE.sub(r"\1_", _EDGES.sub(lambda edge: "_" * len(edge[0]), name))
        if len(name.encode(errors="replace")) > _LONGEST_NAME:
            longest = max(used, key=lambda value: len(value.text))
            hint = "shorten this, or name the files by {row}"
            raise InputError(f'"{shorten(name)}" is too long for a file name', longest.span, hint)
        return name
