"""All that a film holds beside its picture, on the film's own clock: captions, sound and chapters."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from animc.audio.voices import Voice, choose_voice
from animc.diagnostics import InputError, Report
from animc.encode.video.subtitles import Timed

if TYPE_CHECKING:
    from animc.audio.mixer import Sound
    from animc.compose.captions import Cue
    from animc.pipeline.scene_film import SceneFilm

_SPEECH_VOLUME = 0.8  # Piper's peaks are at full scale, which would leave no room for other sound


@dataclass(frozen=True)
class _Track:
    """A scene or lesson within the film. `speaker` is the outermost one around it that names a voice."""

    film: SceneFilm
    start: Fraction
    end: Fraction
    speaker: SceneFilm | None

    @property
    def language(self) -> str | None:
        return self.film.plan.binding.language

    @cached_property
    def voice(self) -> Voice | None:
        if not (self.speaker and self.film.plan.scene.spec.captions):
            return None
        return choose_voice(self.speaker.plan.scene.spec.voice, self.language, self.speaker.folder)

    @cached_property
    def cues(self) -> list[Cue]:
        if not self.film.plan.scene.spec.captions:
            return []
        from animc.compose.captions import cues_of

        cues = cues_of(self.film.run)
        return [
            replace(cue, start=self.start + cue.start, end=min(self.start + cue.end, self.end))
            for cue in cues
            if self.start + cue.start < self.end
        ]

    def files(self) -> Iterator[Sound]:
        from animc.audio.mixer import Sound
        from animc.compose.captions import to_microseconds
        from animc.evaluate.properties import Evaluator

        for audio in self.film.plan.scene.parts.get("audio", ()):
            values, file = Evaluator(audio.values)(self.film.run.at(0.0)), audio.spec.file
            if values["start"] < 0:
                message = f"this sound starts before the video, at {values['start']:g} s"
                raise InputError(message, audio.spec.where("start"), "use max(0, ...)")
            start = self.start + to_microseconds(values["start"])
            yield Sound(file.data, start, self.end, values["volume"], str(file.path), file.span)


def _tracks(film: SceneFilm, start: Fraction, limit: Fraction, speaker: SceneFilm | None) -> Iterator[_Track]:
    speaker = speaker or (film if film.plan.scene.spec.voice else None)
    yield _Track(film, start, min(limit, start + film.duration + film.hold), speaker)
    limit = min(limit, start + film.plan.settings.duration)
    for part in film.parts:
        if start + part.start < limit:
            yield from _tracks(part.film, start + part.start, limit, speaker)


class Narration:
    """Whether there are captions or sound is known at once. Their times need the simulation."""

    def __init__(self, film: SceneFilm | None = None) -> None:
        self._tracks = list(_tracks(film, Fraction(0), film.duration + film.hold, None)) if film else []
        # WAV files by voice and text. They travel with the film.
        self.speech: dict[tuple[str, str], bytes] = {}

    @property
    def language(self) -> str | None:
        return next(filter(None, (track.language for track in self._tracks)), None)

    @property
    def has_captions(self) -> bool:
        return any(track.film.plan.scene.spec.captions for track in self._tracks)

    @property
    def draws_captions(self) -> bool:
        specs = (track.film.plan.scene.spec for track in self._tracks)
        choice = next((spec.subtitles for spec in specs if spec.has("subtitles")), "drawn")
        return self.has_captions and choice == "drawn"

    @property
    def has_sound(self) -> bool:
        return any(track.voice or track.film.plan.scene.spec.audio for track in self._tracks)

    @property
    def is_empty(self) -> bool:
        return not (self.has_captions or self.has_sound or any(track.film.parts for track in self._tracks))

    @property
    def unspoken_languages(self) -> list[str]:
        """Those of captions that would be spoken if `voice` had a voice for them."""
        spoken = (t for t in self._tracks if t.speaker and t.film.plan.scene.spec.captions)
        return list(dict.fromkeys(str(track.language) for track in spoken if track.voice is None))

    @property
    def voices(self) -> list[Voice]:
        """They are too large to be among a film's `files`. Each has an `identity` that changes with it."""
        return list({track.voice.key: track.voice for track in self._tracks if track.voice}.values())

    def cues_at(self, time: Fraction) -> list[Cue]:
        """Only the scene on show is simulated for this."""
        from animc.compose.captions import to_microseconds

        tracks = (track for track in self._tracks if track.start <= time < track.end)
        return [
            cue
            for track in tracks
            for cue in track.cues
            if cue.start <= track.start + to_microseconds(float(time - track.start)) < cue.end
        ]

    def subtitles(self) -> list[Timed]:
        return [caption for caption, _ in self.captions()]

    def captions(self) -> list[tuple[Timed, Voice | None]]:
        """In order of time, each with the voice that speaks it."""
        captions = [
            (Timed(c.start, c.end, c.text), track.voice) for track in self._tracks for c in track.cues
        ]
        return sorted(captions, key=lambda caption: caption[0].start)

    def sound_files(self) -> list[Sound]:
        return [sound for track in self._tracks for sound in track.files()]

    def chapters(self) -> list[Timed]:
        names: dict[Fraction, str] = {}
        for track in self._tracks:
            for place, part in enumerate(track.film.parts):
                if track.start + part.opens < track.end:
                    names.setdefault(track.start + part.opens, _chapter_name(track.film, place))
        starts = sorted(names)
        ends = [*starts[1:], *(track.end for track in self._tracks[:1])]
        return [Timed(start, end, names[start]) for start, end in zip(starts, ends, strict=False)]

    def check(self) -> None:
        """Raises all that is wrong with the captions and the sound files. It needs no voice."""
        from animc.render.soundtrack import check_sound

        report = Report()
        for track in self._tracks:
            with report.collecting():
                _ = track.cues
            with report.collecting():
                for sound in track.files():
                    with report.collecting():
                        check_sound(sound)
        report.raise_errors()

    def _spoken(self) -> list[tuple[_Track, Voice, Cue]]:
        return [(track, track.voice, cue) for track in self._tracks if track.voice for cue in track.cues]

    def speak(self) -> None:
        """Fills in `speech`, and raises for each caption that is too short for its words."""
        from animc.audio.speech import seconds_of, speak

        spoken, report = self._spoken(), Report()
        for voice in self.voices:
            texts = [cue.text for _, other, cue in spoken if other.key == voice.key]
            if missing := [text for text in texts if (voice.key, text) not in self.speech]:
                self.speech |= {(voice.key, text): wav for text, wav in speak(voice, missing).items()}
        # A caption that --duration cuts short is not at fault.
        cut = self._tracks[0].end if spoken and "duration" in self._tracks[0].film.overrides else None
        for track, voice, cue in spoken:
            needed = seconds_of(self.speech[voice.key, cue.text])
            if needed > cue.end - cue.start and cue.end != cut:
                _report_too_short(cue, needed, track, report)
        report.raise_errors()

    def sounds(self) -> list[Sound]:
        from animc.audio.mixer import Sound

        self.speak()
        return self.sound_files() + [
            Sound(wav, cue.start, track.end, _SPEECH_VOLUME, voice.name, cue.span)
            for track, voice, cue in self._spoken()
            if (wav := self.speech[voice.key, cue.text])
        ]


def _report_too_short(cue: Cue, needed: Fraction, track: _Track, report: Report) -> None:
    def rounded_up(seconds: Fraction) -> str:
        return f"{math.ceil(seconds * 10) / 10:g} s"

    end = cue.start + needed
    remedy = "make the scene last" if end > track.end else "let it last"
    report.error(
        f"this caption lasts {float(cue.end - cue.start):.2f} s, but its speech needs {rounded_up(needed)}",
        cue.span,
        f"{remedy} until {rounded_up(end - track.start)}, or use fewer words",
    )


def _chapter_name(lesson: SceneFilm, place: int) -> str:
    from animc.compose.captions import plain_text
    from animc.evaluate.properties import Evaluator
    from animc.evaluate.text_templates import TextFiller

    part, film = lesson.plan.scene.parts["parts"][place], lesson.parts[place].film
    if "title" not in part.values:
        return film.title or (film.name if isinstance(film.source, Path) else str(place + 1))
    state = lesson.run.at(0.0)
    return plain_text(TextFiller(lesson.plan.binding).pieces(Evaluator(part.values)(state)["title"], state))
