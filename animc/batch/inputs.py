"""Hashes of the files that an output was made from, to tell whether it is out of date."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from animc.audio.voices import Voice
from animc.batch.jobs import stored_name
from animc.diagnostics import InputError, Source, Span

if TYPE_CHECKING:
    from animc.pipeline.loaded_scene import LoadedScene


class VoiceInput(TypedDict):
    path: str
    language: str | None
    identity: str


def digest_of(path: Path) -> str | None:
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def files_of(scene: LoadedScene, folder: Path) -> dict[str, str]:
    """Digests of the bytes that were read, so that a file saved during the render still counts as changed."""
    return {
        stored_name(Path(name), folder): hashlib.sha256(content).hexdigest()
        for name, content in scene.files.contents.items()
    }


def voices_of(scene: LoadedScene, folder: Path) -> list[VoiceInput]:
    """The voices given as paths. Any other is named in the scene's text, which is hashed already."""
    return [
        VoiceInput(path=stored_name(voice.path, folder), language=voice.language, identity=voice.identity)
        for voice in scene.narration.voices
        if voice.path
    ]


class Inputs:
    """Input files as they are on disk now. Each is hashed once, however many outputs come from it."""

    def __init__(self, folder: Path) -> None:
        self._digest = cache(lambda name: digest_of(folder / name))
        self._identity = cache(lambda name, language: _identity(folder / name, language))

    def match(self, files: dict[str, str], voices: list[VoiceInput]) -> bool:
        return all(self._digest(name) == digest for name, digest in files.items()) and all(
            self._identity(voice["path"], voice["language"]) == voice["identity"] for voice in voices
        )


def _identity(path: Path, language: str | None) -> str | None:
    try:
        return Voice(path.name, path, language, Span(Source(str(path)))).identity
    except InputError:  # Validating the job will say what is wrong.
        return None
