"""Makes a deck's slides from its encoded frames, with their words and sound."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from animc.encode.slide import VideoSlide
from animc.encode.video import subtitles
from animc.encode.video.muxer import VideoExtras, mux
from animc.encode.video.subtitles import TimedText
from animc.render import chunks
from animc.render.formats import STEP_DECK
from animc.render.frame_source import SampleLog
from animc.render.renderable import Renderable
from animc.render.settings import RenderSettings
from animc.render.slides import slide_texts

_PHOTO_BYTES_PER_PIXEL = 0.4  # a PNG of drawings and text takes a tenth of this


class SlideContent(NamedTuple):
    """What a slide holds beside its picture. It is the same in every attempt to fit a budget."""

    title: str
    words: str
    language: str | None
    captions: list[TimedText]  # those that are not drawn, timed from the slide's start
    sound: Path | None


def slide_contents(
    scene: Renderable, settings: RenderSettings, bitrate: int | None, folder: Path
) -> list[SlideContent]:
    """With a bitrate, it leaves each slide's sound in the folder."""
    narration, spans = scene.narration, settings.slides
    sounds: Sequence[Path | None] = [None] * len(spans)
    if bitrate:
        from animc.render.soundtrack import write_slide_sounds

        sounds = write_slide_sounds(narration.sounds(), settings, bitrate, folder)
    contents, in_a_track, language = [], not narration.draws_captions, narration.language
    for span, text, sound in zip(spans, slide_texts(scene, spans), sounds, strict=True):
        # Like a drawn caption, one that lasts to the end stays on the last picture.
        seconds = span.count(settings.fps) / settings.fps
        captions = [
            TimedText(cue.start, span.start + seconds if cue.end > span.rest else cue.end, cue.text)
            for cue in text.cues
            if in_a_track
        ]
        contents.append(
            SlideContent(
                text.chapter or scene.title or scene.name,
                "\n".join(cue.text for cue in text.cues),
                next((cue.scene.binding.language for cue in text.cues), None) or language,
                subtitles.within(captions, span.start, seconds),
                sound,
            )
        )
    return contents


def finished_slides(
    settings: RenderSettings,
    of_slides: Sequence[Sequence[range]],
    contents: Sequence[SlideContent],
    samples: SampleLog,
    folder: Path,
) -> Iterator[VideoSlide]:
    """Joins the chunks in the folder into a clip for each slide. `of_slides` has their frames."""
    for ranges, content in zip(of_slides, contents, strict=True):
        parts = [(chunks.file_name(settings, each.start), len(each)) for each in ranges]
        clip = folder / f"clip-{ranges[0].start}.mp4"
        # A page shows captions itself, and some browsers would show a track's as well.
        track = content.captions if settings.format is STEP_DECK else ()
        extras = VideoExtras(subtitles=track, sound=content.sound, language=content.language)
        mux(parts, clip, settings.encoding, extras, meanwhile=lambda: None)
        for name, _ in parts:
            (folder / name).unlink()
        poster = folder / chunks.poster_name(ranges[0].start)
        yield VideoSlide(
            clip,
            _compact(poster) if settings.format is STEP_DECK else b"",
            settings.stored_size,
            samples.edge_color(ranges[-1][-1]),
            content.title,
            content.words,
            content.language,
            content.captions,
            has_sound=content.sound is not None,
        )


def _compact(poster: Path) -> Path:
    """As PNGs, the posters of a scene with a photograph would outweigh its clips."""
    from PIL import Image

    with Image.open(io.BytesIO(data := poster.read_bytes())) as image:
        if len(data) > max(_PHOTO_BYTES_PER_PIXEL * image.width * image.height, 20_000):
            image.save(poster, "JPEG", quality=90)
    return poster
