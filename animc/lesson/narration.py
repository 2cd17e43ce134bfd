"""A video's captions, speech, sound files and chapters, gathered from all its parts in video time."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from animc.diagnostics import InputError, Report
from animc.encode.video.subtitles import TimedText
from animc.immutable import immutable
from animc.schema.document import Document
from animc.schema.lesson import AudioSpec, PartSpec
from animc.schema.steps import StepSpec

if TYPE_CHECKING:
    from animc.audio.mixer import Sound
    from animc.audio.voices import Voice
    from animc.bind.plan import Plan
    from animc.bind.steps.storyboard import Step
    from animc.compose.cues import Cue
    from animc.lesson.parts import PartScene, PlacedPart
    from animc.schema.forms import Asset, Word
    from animc.simulate.run import Run

_SPEECH_VOLUME = 0.8  # Piper's peaks are at full scale, which would leave no room for other sound
_MOST_HURRIED = Fraction(13, 10)  # what a step says is sped up by no more than this


class _VoiceKey(NamedTuple):
    """A scene's `voice` as written, and the folder that its paths are relative to."""

    written: Word | tuple[tuple[Word, Word], ...]
    folder: Path


@immutable()
class _Track:
    """A scene or lesson within the video. It holds no reference to that scene, which may own it."""

    plan: Plan
    runs: Callable[[], list[Run]]  # one for each take
    parts: Sequence[PlacedPart[PartScene]]
    start: Fraction
    end: Fraction
    voice_key: _VoiceKey | None  # of the outermost scene around it that has one

    @property
    def language(self) -> str | None:
        return self.plan.binding.language

    @cached_property
    def voice(self) -> Voice | None:
        if not (self.voice_key and self.plan.scene.spec.has_captions):
            return None
        from animc.audio.voices import choose_voice

        return choose_voice(self.voice_key.written, self.language, self.voice_key.folder)

    @cached_property
    def cues(self) -> list[Cue]:
        if not self.plan.scene.spec.has_captions:
            return []
        from animc.compose.cues import cues_of

        cues = (cue for run in self.runs() for cue in cues_of(run))
        return [
            replace(cue, start=self.start + cue.start, end=min(self.start + cue.end, self.end))
            for cue in cues
            if self.start + cue.start < self.end
        ]

    def sound_files(self) -> Iterator[Sound]:
        from animc.audio.mixer import Sound
        from animc.compose.cues import to_microseconds
        from animc.evaluate.properties import properties_of

        for audio in self.plan.scene.parts(Document.audio):
            values, file = properties_of(audio, self.runs()[0].at(0.0)), audio.spec.file
            if values[AudioSpec.start] < 0:
                message = f"this sound starts before the video, at {values[AudioSpec.start]:g} s"
                raise InputError(message, audio.spec.where(AudioSpec.start), "use max(0, ...)")
            start = self.start + to_microseconds(values[AudioSpec.start])
            yield Sound(file.data, start, self.end, values[AudioSpec.volume], str(file.path), file.span)
        for start, file in self.recordings:
            yield Sound(file.data, self.start + start, self.end, 1.0, str(file.path), file.span)

    @property
    def steps(self) -> Sequence[Step]:
        return self.plan.storyboard.steps if self.plan.storyboard else ()

    @property
    def recordings(self) -> list[tuple[Fraction, Asset]]:
        says = ((step.start, step.record.spec.say) for step in self.steps)
        return [(start, say.file) for start, say in says if say and say.file]

    def cues_at(self, time: Fraction) -> list[Cue]:
        starts, ends = self._cue_times
        cues = self.cues[bisect_right(ends, time) : bisect_right(starts, time)]
        return [cue for cue in cues if time < cue.end]

    @cached_property
    def _cue_times(self) -> tuple[list[Fraction], list[Fraction]]:
        """The start of each, and the latest end up to each."""
        return [cue.start for cue in self.cues], list(accumulate((cue.end for cue in self.cues), max))

    def step_titles(self) -> Iterator[tuple[Fraction, str]]:
        """Each chapter that a step begins, with its time in the video."""
        if not any(step.record.spec.has(StepSpec.title) for step in self.steps):
            return
        from animc.compose.cues import step_words

        for number, title, _ in (found for run in self.runs() for found in step_words(run)):
            if title and (start := self.start + self.steps[number].start) < self.end:
                yield start, title


def _tracks(
    scene: PartScene, start: Fraction, limit: Fraction, voice_key: _VoiceKey | None
) -> Iterator[_Track]:
    if voice_key is None and (written := scene.plan.scene.spec.voice):
        voice_key = _VoiceKey(written, scene.folder)
    end = min(limit, start + scene.duration + scene.hold)
    yield _Track(scene.plan, scene.runs, scene.parts, start, end, voice_key)
    limit = min(limit, start + scene.plan.settings.duration)
    for part in scene.parts:
        if start + part.start < limit:
            yield from _tracks(part.scene, start + part.start, limit, voice_key)


class Narration:
    """Whether there are captions or sound is known without simulating; their times are not."""

    def __init__(self, scene: PartScene | None = None) -> None:
        self._tracks = list(_tracks(scene, Fraction(0), scene.duration + scene.hold, None)) if scene else []
        self._duration_overridden = scene is not None and "duration" in scene.overrides
        # WAV files by voice and text. They are pickled with the scene.
        self.speech: dict[tuple[str, str], bytes] = {}

    @property
    def language(self) -> str | None:
        return next(filter(None, (track.language for track in self._tracks)), None)

    @property
    def has_captions(self) -> bool:
        return any(track.plan.scene.spec.has_captions for track in self._tracks)

    @property
    def draws_captions(self) -> bool:
        specs = (track.plan.scene.spec for track in self._tracks)
        choice = next((spec.subtitles for spec in specs if spec.has(Document.subtitles)), "drawn")
        return self.has_captions and choice == "drawn"

    @property
    def has_sound(self) -> bool:
        return any(track.voice or track.plan.scene.spec.audio or track.recordings for track in self._tracks)

    @property
    def is_empty(self) -> bool:
        return not (
            self.has_captions or self.has_sound or any(t.parts or any(t.step_titles()) for t in self._tracks)
        )

    @property
    def unspoken_languages(self) -> list[str]:
        """The languages of captions that stay silent because `voice` has no voice for them."""
        spoken = (t for t in self._tracks if t.voice_key and t.plan.scene.spec.has_captions)
        return list(dict.fromkeys(str(track.language) for track in spoken if track.voice is None))

    @property
    def voices(self) -> list[Voice]:
        """The voices in use. They are too large for a scene's `files`, so each has an `identity` hash."""
        return list({track.voice.key: track.voice for track in self._tracks if track.voice}.values())

    def cues_at(self, time: Fraction) -> list[Cue]:
        """The captions shown at that time. Only the part that plays then is simulated."""
        from animc.compose.cues import to_microseconds

        tracks = (track for track in self._tracks if track.start <= time < track.end)
        return [
            cue
            for track in tracks
            for cue in track.cues_at(track.start + to_microseconds(float(time - track.start)))
        ]

    def cue_edges(self, start: Fraction, end: Fraction) -> list[Fraction]:
        """The times at which captions come or go, in the parts that play between these times."""
        tracks = (track for track in self._tracks if track.start <= end and start <= track.end)
        edges = (edge for track in tracks for cue in track.cues for edge in (cue.start, cue.end))
        return [edge for edge in edges if start - 1 <= edge <= end]

    def cues(self) -> list[Cue]:
        """All captions, in order of time."""
        return sorted((cue for track in self._tracks for cue in track.cues), key=lambda cue: cue.start)

    def subtitles(self) -> list[TimedText]:
        return [caption for caption, _ in self.captions()]

    def captions(self) -> list[tuple[TimedText, Voice | None]]:
        """In order of time, each with the voice that speaks it."""
        captions = [
            (TimedText(c.start, c.end, c.text), track.voice) for track in self._tracks for c in track.cues
        ]
        return sorted(captions, key=lambda caption: caption[0].start)

    def sound_files(self) -> list[Sound]:
        return [sound for track in self._tracks for sound in track.sound_files()]

    def chapters(self) -> list[TimedText]:
        names: dict[Fraction, str] = {}
        for track in self._tracks:
            for index, part in enumerate(track.parts):
                if track.start + part.card_start < track.end:
                    names.setdefault(
                        track.start + part.card_start, part_name(track.plan, track.runs, track.parts, index)
                    )
        for start, title in (titled for track in self._tracks for titled in track.step_titles()):
            names.setdefault(start, title)
        if names:  # players need a chapter from the very start
            written = self._tracks[0].plan.scene.spec.title
            names.setdefault(Fraction(0), written.text if written else "1")
        starts = sorted(names)
        ends = [*starts[1:], *(track.end for track in self._tracks[:1])]
        return [TimedText(start, end, names[start]) for start, end in zip(starts, ends, strict=False)]

    def check(self) -> None:
        """Raises one InputError for all faults in the captions and sound files. It needs no voice."""
        from animc.lesson.sound_files import check_sound

        report = Report()
        for track in self._tracks:
            with report.collecting():
                _ = track.cues
            with report.collecting():
                for sound in track.sound_files():
                    with report.collecting():
                        check_sound(sound)
        report.raise_errors()

    def _spoken(self) -> list[tuple[_Track, Voice, Cue]]:
        return [
            (track, track.voice, cue)
            for track in self._tracks
            if track.voice
            for cue in track.cues
            if not cue.is_recorded
        ]

    def speak(self) -> None:
        """Fills in `speech`, and raises for each caption that is too short for its words."""
        from animc.audio.speech import seconds_of, speak

        spoken, report = self._spoken(), Report()
        for voice in self.voices:
            texts = [cue.text for _, other, cue in spoken if other.key == voice.key]
            if missing := [text for text in texts if (voice.key, text) not in self.speech]:
                self.speech |= {(voice.key, text): wav for text, wav in speak(voice, missing).items()}
        # A caption that --duration cuts short is not at fault.
        cut = self._tracks[0].end if spoken and self._duration_overridden else None
        for track, voice, cue in spoken:
            needed = seconds_of(self.speech[voice.key, cue.text])
            if cue.step_seconds is not None:
                if needed > _MOST_HURRIED * cue.step_seconds:
                    _report_too_slow(cue.step_seconds, needed, cue, report)
            elif needed > cue.end - cue.start and cue.end != cut:
                _report_too_short(cue, needed, track, report)
        report.raise_errors()

    def sounds(self) -> list[Sound]:
        from animc.audio.mixer import Sound

        self.speak()
        return self.sound_files() + [
            Sound(wav, cue.start, track.end, _SPEECH_VOLUME, voice.name, cue.span, _tempo(cue, wav))
            for track, voice, cue in self._spoken()
            if (wav := self.speech[voice.key, cue.text])
        ]


def _tempo(cue: Cue, wav: bytes) -> Fraction:
    """By how much speech is sped up to end within its step."""
    from animc.audio.speech import seconds_of

    if cue.step_seconds is None or seconds_of(wav) <= cue.step_seconds:
        return Fraction(1)
    return min(Fraction(math.ceil(100 * seconds_of(wav) / cue.step_seconds) + 1, 100), _MOST_HURRIED)


def _report_too_slow(seconds: Fraction, needed: Fraction, cue: Cue, report: Report) -> None:
    message = (
        f"this step lasts {float(seconds):.3g} s, but the voice needs {float(needed):.3g} s for its words"
    )
    more = math.ceil((needed - seconds) * 10) / 10
    report.error(message, cue.span, f'let the step "wait" {more:g} s more, or write its numbers out in words')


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


def part_name(
    lesson: Plan, runs: Callable[[], list[Run]], parts: Sequence[PlacedPart[PartScene]], index: int
) -> str:
    """Its `title`, else its scene's, else its file's name, else its number."""
    from animc.compose.cues import plain_text
    from animc.evaluate.properties import properties_of
    from animc.evaluate.text_templates import TextFiller

    part, scene = lesson.scene.parts(Document.parts)[index], parts[index].scene
    if PartSpec.title not in part.values:
        return scene.title or (scene.name if isinstance(scene.source, Path) else str(index + 1))
    state = runs()[0].at(0.0)
    pieces = TextFiller(lesson.binding).pieces(properties_of(part, state)[PartSpec.title], state)
    return plain_text(pieces, lesson.binding.language)
