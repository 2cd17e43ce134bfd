"""A scene's captions, chapters and sounds as a golden stores them, and their comparison."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from animc.golden.outcome import Finding, Kind
from animc.golden.tolerances import Tolerances
from animc.lesson.narration import Narration

_LISTED = 6  # changes in a message
_DIGITS = 6  # of a time in seconds


class GoldenCue(NamedTuple):
    """One caption, chapter or sound."""

    start: float  # s
    end: float  # for a sound, where it would be cut off
    text: str  # for a sound, its file's name, which only serves messages
    voice: str = ""  # as the scene names it
    sha256: str = ""
    volume: float = 1.0

    @property
    def content(self) -> str:
        return self.sha256 or self.text


class GoldenCues(NamedTuple):
    """Each list is in order of time."""

    language: str | None  # of the sound and subtitle tracks
    captions: list[GoldenCue]
    chapters: list[GoldenCue]
    sounds: list[GoldenCue]


def cues_of(narration: Narration) -> GoldenCues:
    """The narration's cues. This neither decodes a sound nor needs a voice."""
    captions = [
        _cue(*caption)._replace(voice=_storable(voice.name) if voice else "")
        for caption, voice in narration.captions()
    ]
    sounds = sorted(
        _cue(sound.start, sound.end, Path(sound.name).name)._replace(
            sha256=hashlib.sha256(sound.data).hexdigest(), volume=float(f"{sound.volume:.12g}")
        )
        for sound in narration.sound_files()
        if sound.start < sound.end
    )
    language = narration.language if captions or sounds else None
    return GoldenCues(language, captions, [_cue(*chapter) for chapter in narration.chapters()], sounds)


def _cue(start: Fraction, end: Fraction, text: str) -> GoldenCue:
    return GoldenCue(float(round(start, _DIGITS)), float(round(end, _DIGITS)), _storable(text))


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()


def compare_cues(
    old: GoldenCues, new: GoldenCues, duration: Fraction, tolerances: Tolerances
) -> Iterator[Finding]:
    # A cue may be timed by an event, so it gets a variable's leeway. Another renderer may round it otherwise.
    leeway = tolerances.relative * float(duration) + (
        1.5 * 10**-_DIGITS if tolerances.another_renderer else 0
    )
    lists: list[tuple[Kind, str, list[GoldenCue], list[GoldenCue]]] = [
        ("captions", "caption", old.captions, new.captions),
        ("chapters", "chapter", old.chapters, new.chapters),
        ("sound", "sound", old.sounds, new.sounds),
    ]
    for kind, noun, expected, actual in lists:
        lines = _changes(noun, expected, actual, leeway)
        if not lines and kind == "captions" and [c.text for c in expected] != [c.text for c in actual]:
            lines = ["captions that start together are in another order"]
        if lines:
            more = [f"and {len(lines) - _LISTED:,} more"] if lines[_LISTED:] else []
            yield Finding(kind, "\n".join(lines[:_LISTED] + more))
    if old.language != new.language and all(cues.captions or cues.sounds for cues in (old, new)):
        message = f"the language is {_named(new.language)}, not {_named(old.language)}"
        yield Finding("captions" if new.captions else "sound", message)


def _changes(noun: str, expected: list[GoldenCue], actual: list[GoldenCue], leeway: float) -> list[str]:
    """Pairs cues by ever looser matches, so that adding or removing one does not make all others differ."""
    matchers: list[Callable[[GoldenCue, GoldenCue], bool]] = [
        lambda old, new: old.content == new.content and not any(_differences(old, new, leeway)),
        lambda old, new: old.content == new.content,
        lambda old, new: abs(old.start - new.start) <= leeway,
    ]
    removed, added, changes = list(expected), list(actual), []
    for matches in matchers:
        for old in list(removed):
            if new := next((new for new in added if matches(old, new)), None):
                removed.remove(old)
                added.remove(new)
                changes += [(old, difference) for difference in _differences(old, new, leeway)]
    changes += [(cue, "is gone") for cue in removed] + [(cue, "is new") for cue in added]
    changes.sort(key=lambda change: change[0].start)
    return [f"the {noun} {_quoted(cue.text)} at {_seconds(cue.start)} {what}" for cue, what in changes]


def _differences(old: GoldenCue, new: GoldenCue, leeway: float) -> Iterator[str]:
    if old.sha256 != new.sha256:
        yield "has other content" if old.text == new.text else f"is now {_quoted(new.text)}"
    elif old.content != new.content:
        yield f"now reads {_quoted(new.text)}"
    if abs(old.start - new.start) > leeway:
        yield f"now starts at {_seconds(new.start)}"
    if abs(old.end - new.end) > leeway:
        yield f"{'is cut off' if old.sha256 else 'ends'} at {_seconds(new.end)}, not {_seconds(old.end)}"
    if old.voice != new.voice:
        yield f"has the voice {_named(new.voice)}, not {_named(old.voice)}"
    if old.volume != new.volume:
        yield f"has the volume {new.volume:.12g}, not {old.volume:.12g}"


def _quoted(text: str) -> str:
    """The text in quotes on one line, with its line breaks escaped."""
    return json.dumps(text, ensure_ascii=False)


def _named(name: str | None) -> str:
    return _quoted(name) if name else "none"


def _seconds(time: float) -> str:
    return f"{time:.{_DIGITS}f}".rstrip("0").rstrip(".") + " s"
