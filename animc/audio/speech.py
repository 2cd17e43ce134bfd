"""Text to speech. Piper is under the GPL, so it runs as a program of its own and is never imported."""

from __future__ import annotations

import hashlib
import io
import re
import subprocess
import sys
import tempfile
import unicodedata
import wave
from collections.abc import Iterable
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path

from animc.audio.cache import cache_entry
from animc.audio.voices import Voice, cache_folder
from animc.diagnostics import RunError, printable

# Without its two kinds of noise, Piper says the same words the same way every time.
_OPTIONS = ("--noise-scale", "0", "--noise-w-scale", "0", "--sentence-silence", "0.2")


def speak(voice: Voice, texts: Iterable[str]) -> dict[str, bytes]:
    """A WAV file for each text; no bytes for one with nothing to say. What is cached needs no Piper."""
    lines = {text: _line(text) for text in texts}
    said = {line: _cached(_entry(voice, line)) for line in lines.values() if line}
    if missing := [line for line, wav in said.items() if not wav]:
        for line, wav in zip(missing, _run_piper(voice, missing), strict=True):
            said[line] = wav
            with cache_entry(_entry(voice, line)) as file:
                file.write(wav)
    return {text: said.get(line, b"") for text, line in lines.items()}


def seconds_of(wav: bytes) -> Fraction:
    if not wav:
        return Fraction(0)
    with wave.open(io.BytesIO(wav)) as sound:
        frames = sound.getnframes()
        if len(sound.readframes(frames)) < frames * sound.getsampwidth() * sound.getnchannels():
            raise EOFError
        return Fraction(frames, sound.getframerate())


def _line(text: str) -> str:
    """Piper reads one line at a time, and takes what is in double brackets for phonemes."""
    line = " ".join(printable(unicodedata.normalize("NFKC", text)).split())
    return re.sub(r"\[(?=\[)", "[ ", line) if any(map(str.isalnum, line)) else ""


def _entry(voice: Voice, line: str) -> Path:
    digest = hashlib.sha256("\n".join([*_OPTIONS, voice.identity, line]).encode()).hexdigest()
    return cache_folder() / "speech-1" / f"{digest}.wav"


def _cached(path: Path) -> bytes:
    try:
        wav = path.read_bytes()
        return wav if seconds_of(wav) else b""
    except (OSError, EOFError, wave.Error):
        return b""


def _run_piper(voice: Voice, lines: list[str]) -> list[bytes]:
    if find_spec("piper") is None:
        hint = 'run: pip install "animc[voice]", or remove "voice" for a video without speech'
        raise RunError("speech needs Piper, which is not installed", voice.span, hint)
    model = voice.model()
    with tempfile.TemporaryDirectory(prefix="animc-") as name:
        folder = Path(name)
        (folder / "lines.txt").write_bytes("\n".join(lines).encode())
        files = [f"--model={model}", "--input-file=lines.txt", "--output-dir=."]
        piper = subprocess.run(
            [sys.executable, "-m", "piper", *files, *_OPTIONS],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        # Piper names each file by the time at which it began it.
        made = sorted(folder.glob("*.wav"), key=lambda file: (len(file.name), file.name))
        if piper.returncode or len(made) != len(lines):
            cause = piper.stderr.decode("utf-8", "replace").strip().splitlines()[-1:]
            hint = "check that this is a Piper voice" if voice.path else f'delete "{model}" to fetch it again'
            raise RunError("\n".join([f'the voice "{voice.name}" could not speak', *cause]), voice.span, hint)
        return [file.read_bytes() for file in made]
