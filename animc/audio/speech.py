"""Text to speech. Piper is under the GPL, so it runs as a program of its own and is never imported."""

from __future__ import annotations

import hashlib
import io
import os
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

from animc.audio.cache import cache_entry, cache_folder
from animc.audio.voices import Voice
from animc.diagnostics import RunError, printable
from animc.install_hints import EXTRAS, install_hint

# Without its two kinds of noise, Piper says the same words the same way every time.
_OPTIONS = ("--noise-scale", "0", "--noise-w-scale", "0", "--sentence-silence", "0.2")
_ENVIRONMENT = {
    "ORT_DISABLE_TELEMETRY": "1",  # onnxruntime would report to Microsoft
    "HF_HUB_DISABLE_TELEMETRY": "1",  # and the tokenizer of pinyin voices to Hugging Face
    "ESPEAK_DATA_PATH": ".",
    "PYTHONIOENCODING": "utf-8",
}
_PIPER_EXTRAS = {"japanese": "ja", "pinyin": "zh", "thai": "th"}  # by a voice's phoneme_type


def speak(voice: Voice, texts: Iterable[str]) -> dict[str, bytes]:
    """A WAV file for each text; no bytes for one with nothing to say. What is cached needs no Piper."""
    lines = {text: _line(text) for text in texts}
    wavs = {line: _cached(_entry(voice, line)) for line in lines.values() if line}
    if missing := [line for line, wav in wavs.items() if not wav]:
        for line, wav in zip(missing, _run_piper(voice, missing), strict=True):
            wavs[line] = wav
            with cache_entry(_entry(voice, line)) as file:
                file.write(wav)
    return {text: wavs.get(line, b"") for text, line in lines.items()}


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
    package = find_spec("piper")
    if package is None or package.origin is None:
        hint = f'{install_hint(EXTRAS["voice"])}\nor remove "voice" for a video without speech'
        raise RunError("speech needs Piper, which is not installed", voice.span, hint)
    model, phonemes = voice.model(), str(voice.settings().get("phoneme_type", "espeak"))
    with tempfile.TemporaryDirectory(prefix="animc-") as name:
        folder = Path(name).absolute()
        (folder / "lines.txt").write_bytes("\n".join(lines).encode())
        files = [f"--model={model}", f"--input-file={folder / 'lines.txt'}", f"--output-dir={folder}"]
        piper = subprocess.run(
            # -P keeps the working folder's modules from hiding others.
            [sys.executable, "-P", "-m", "piper", *files, *_OPTIONS],
            # On Windows eSpeak cannot open its data by a path that is not ASCII. It then tries
            # ESPEAK_DATA_PATH. Other kinds of voice may write to their working folder.
            cwd=Path(package.origin).parent if phonemes == "espeak" else folder,
            env=os.environ | _ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        # Piper names each file by the time at which it began it.
        made = sorted(folder.glob("*.wav"), key=lambda file: (len(file.name), file.name))
        if piper.returncode or len(made) != len(lines):
            raise _failure(voice, phonemes, piper.stderr.decode("utf-8", "replace"))
        return [file.read_bytes() for file in made]


def _failure(voice: Voice, phonemes: str, log: str) -> RunError:
    # The first error is the cause. Closing the empty WAV file then raises another.
    cause = log.partition("\nDuring handling of the above")[0].strip().splitlines()[-1:]
    problem = f'the voice "{voice.name}" could not speak'
    if re.search(r"^(ModuleNotFound|Import)Error", log, re.MULTILINE):
        if extra := _PIPER_EXTRAS.get(phonemes):
            problem = f'the voice "{voice.name}" needs Piper\'s extra "{extra}", which is not installed'
            hint = install_hint(EXTRAS["voice"].replace(">", f"[{extra}]>"))
        else:
            hint = install_hint(EXTRAS["voice"], "--force-reinstall", purpose="to install Piper again")
    elif "is not a valid PhonemeType" in log:
        hint = install_hint(EXTRAS["voice"], "--upgrade", purpose="to try a newer Piper")
    elif voice.path:
        hint = "check that this is a Piper voice"
    else:
        hint = f'delete "{voice.model()}" to fetch it again'
    return RunError("\n".join([problem, *cause]), voice.span, hint)
