"""Reads a scene's files, and keeps their contents for workers and for change detection."""

from __future__ import annotations

import os
from pathlib import Path

from animc import limits
from animc.diagnostics import InputError, Span, did_you_mean

SCENE_SUFFIXES = (".yaml", ".yml", ".toml")


class Files:
    """Reads each file once. A pickled copy serves the same contents on a machine that lacks the files."""

    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}

    def read(self, path: Path, span: Span | None = None, most_bytes: int | None = None) -> bytes:
        key = path.as_posix()
        if key not in self.contents:
            self.contents[key] = _read(path, span, most_bytes)
        return self.contents[key]

    def read_scene(self, path: Path, span: Span | None = None) -> bytes:
        return self.read(path, span, limits.FILE_BYTES)


def resolve_path(folder: Path, written: str) -> Path:
    """A path that a file in `folder` names. Backslashes separate too, for scenes made on Windows."""
    return folder / written.replace("\\", "/")


def _read(path: Path, span: Span | None, most_bytes: int | None) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f'"{path}" is a folder, not a file', span)
        if path.exists() and not path.is_file():
            raise InputError(f'"{path}" is not an ordinary file', span)
        if most_bytes is not None:
            limits.require_within(path.stat().st_size, most_bytes, f'bytes in "{path}"', span)
        return path.read_bytes()
    except FileNotFoundError:
        hint = _similar_name_hint(path) or (
            "paths are relative to the file that names them" if span else None
        )
        raise InputError(f'there is no file "{path}"', span, hint) from None
    except (OSError, ValueError) as error:
        raise InputError(f'cannot read "{path}": {getattr(error, "strerror", None) or error}', span) from None


def _similar_name_hint(path: Path) -> str | None:
    try:
        others = sorted(map(Path, os.listdir(path.parent)))
    except OSError:
        return None
    # A scene is often named after its table or picture, and must not be suggested in its place.
    is_scene = path.suffix.lower() in SCENE_SUFFIXES
    names = [
        other.name
        for other in others
        if is_scene or not path.suffix or other.suffix.lower() not in SCENE_SUFFIXES
    ]
    return did_you_mean(path.name, names)
