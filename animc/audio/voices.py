"""Chooses the Piper voice for a scene's language, and finds or downloads its files."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from animc.audio.cache import BLOCK, cache_folder
from animc.diagnostics import InputError, RunError, Span
from animc.immutable import immutable
from animc.schema.forms import Word

_CATALOGUE = "https://huggingface.co/rhasspy/piper-voices"
_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")


@immutable()
class Voice:
    """A name from the catalogue, or else a `path`. No file is touched until one is needed."""

    name: str
    path: Path | None
    language: str | None
    span: Span

    @property
    def key(self) -> str:
        """Identifies the voice within one scene, and is the same on any machine."""
        return f"{self.path.as_posix()}:{self.language}" if self.path else self.name

    @cached_property
    def identity(self) -> str:
        """Its name, or a hash of its files."""
        import hashlib

        if self.path is None:
            return self.name
        model, digests = self.model(), []
        for path in (model, _settings_of(model)):
            try:
                with path.open("rb") as file:
                    digests.append(hashlib.file_digest(file, "sha256").hexdigest())
            except OSError as error:
                raise InputError(f'cannot read "{path}": {error.strerror}', self.span) from None
        return "-".join(digests)

    def model(self) -> Path:
        """Its .onnx file, which is downloaded if need be."""
        if self.path is None:
            model = cache_folder() / "voices" / f"{self.name}.onnx"
            for file, is_right in ((_settings_of(model), _is_settings), (model, _is_model)):
                if not is_right(_first_block(file)):  # missing, or a web page that an older animc kept
                    self._download(file, is_right)
            return model
        model = self._in_folder(self.path) if os.path.isdir(self.path) else self.path
        if not os.path.isfile(model):
            hint = f"give a .onnx file, its folder, or a name from {_CATALOGUE}, like en_US-ljspeech-medium"
            raise InputError(f'there is no voice "{self.name}"', self.span, hint)
        if not os.path.isfile(_settings_of(model)):
            hint = f'a Piper voice is two files: put "{_settings_of(model).name}" beside "{model.name}"'
            raise InputError("this voice's settings are missing", self.span, hint)
        for file in (model, _settings_of(model)):
            if _first_block(file).lstrip().startswith((b"<", b"version https://git-lfs")):
                hint = "save the file itself, with the download button on the voice's page"
                raise InputError(f'"{file}" is a web page or a link, not a voice', self.span, hint)
        return model.absolute()

    def _in_folder(self, folder: Path) -> Path:
        models = sorted(folder.glob("*.onnx"))
        if len(models) > 1 and self.language:
            models = [model for model in models if _family(model.name) == _family(self.language)] or models
        if len(models) != 1:
            hint = f"name one of {', '.join(m.name for m in models)}" if models else "a voice is a .onnx file"
            raise InputError(f'"{folder}" holds {len(models) or "no"} voices', self.span, hint)
        return models[0]

    def _download(self, file: Path, is_right: Callable[[bytes], bool]) -> None:
        from urllib.parse import quote

        from animc.audio.download import DownloadError, download

        found = _NAME.fullmatch(self.name)
        assert found
        folder = quote("/".join([found[2], found[1], found[3], found[4]]))
        try:
            download(f"{_CATALOGUE}/resolve/main/{folder}/{quote(file.name)}", file, is_right)
        except DownloadError as error:
            if error.status == 404:
                hint = f"the voices are listed at {_CATALOGUE}"
                raise InputError(f'there is no voice "{self.name}"', self.span, hint) from None
            by_hand = f'or download its two files from {_CATALOGUE}/tree/main/{folder} into "{file.parent}"'
            message = f'cannot download the voice "{self.name}": {error}'
            raise RunError(message, self.span, f"{error.remedy}\n{by_hand}") from None

    def settings(self) -> dict[str, Any]:
        """Its .onnx.json file, parsed. Empty if that cannot be read, which Piper will then report."""
        return _parsed(_first_block(_settings_of(self.model())))


def _first_block(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            return opened.read(BLOCK)
    except OSError:
        return b""


def _parsed(settings: bytes) -> dict[str, Any]:
    import json

    with suppress(ValueError, RecursionError):
        if isinstance(parsed := json.loads(settings), dict):
            return parsed
    return {}


def _is_settings(start: bytes) -> bool:
    return "phoneme_id_map" in _parsed(start)


def _is_model(start: bytes) -> bool:
    return start.startswith(b"\x08")  # the tag of ONNX's first field, its version


def _settings_of(model: Path) -> Path:
    return model.with_name(f"{model.name}.json")


def _normal(language: str) -> str:
    return language.lower().replace("_", "-")


def _family(language: str) -> str:
    return _normal(language).partition("-")[0]


def choose_voice(
    written: Word | tuple[tuple[Word, Word], ...], language: str | None, folder: Path
) -> Voice | None:
    """The voice for a language, if there is one. Captions in no stated language get the first."""
    if isinstance(written, Word):
        named = _NAME.fullmatch(written.text)
        word = None if named and language and named[2] != _family(language) else written
    elif language is None:
        word = written[0][1]
    else:
        by_code = {_normal(code.text): name for code, name in written}
        related = (name for code, name in by_code.items() if _family(code) == _family(language))
        word = by_code.get(_normal(language)) or by_code.get(_family(language)) or next(related, None)
    if word is None:
        return None
    path = None if _NAME.fullmatch(word.text) else folder / word.text.replace("\\", "/")
    return Voice(word.text, path, language, word.span)
