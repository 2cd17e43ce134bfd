"""index.html: a batch's outputs on one page, which needs no server and no network."""

from __future__ import annotations

import os
from html import escape
from importlib import resources
from pathlib import Path
from string import Template
from urllib.parse import quote

from animc.batch.jobs import Batch, Job, Target
from animc.batch.manifest import relative_path
from animc.batch.results import BatchResults
from animc.batch.state import BatchState, OutputRecord
from animc.render.humanize import counted, format_bytes

NAME = "index.html"
MARK = '<meta name="generator" content="animc">'

_VIDEOS = (".mp4", ".webm")
_ANIMATIONS = (".gif", ".webp", ".apng")
_PURPOSES = {
    ".html": "slides",
    ".pptx": "slides",
    ".pdf": "handout",
    ".srt": "subtitles",
    ".vtt": "subtitles",
}


def page(batch: Batch, state: BatchState, results: BatchResults) -> str:
    return _Gallery(batch, state, results).html()


class _Gallery:
    def __init__(self, batch: Batch, state: BatchState, results: BatchResults) -> None:
        self._batch, self._state, self._results = batch, state, results
        self._first_slides = results.first_slides(state)
        self._shared = {deck for deck, members in batch.decks.items() if members[1:]}

    def html(self) -> str:
        written, unchanged, failed = self._results.counts
        summary = f"{counted(len(self._batch.jobs), 'job')} · {counted(written + unchanged, 'file')}"
        template = resources.files(__package__).joinpath("gallery.html").read_text(encoding="utf-8")
        return Template(template).substitute(
            mark=MARK,
            title=escape(self._batch.title),
            summary=summary + (f' · <b class="failed">{failed:,} failed</b>' if failed else ""),
            cards="\n".join(map(self._card, self._batch.jobs)),
        )

    def _card(self, job: Job) -> str:
        made = [
            (target, self._state.entry(target.output.file))
            for target in job.targets
            if not self._results.failure(target)
        ]
        title = next((entry.title for _, entry in made if entry.title), job.scene.stem)
        values = [
            f"<li><bdi>{escape(name)}</bdi> <b><bdi>{escape(value)}</bdi></b></li>"
            for name, value in job.values.items()
        ]
        failures = list(filter(None, map(self._results.failure, job.targets)))
        notes = [problem.message for failure in failures for problem in failure.problems]
        warnings = [warning for _, entry in made for warning in entry.warnings]
        files = [
            self._link(each) if not self._results.failure(each) else _lacking(each) for each in job.targets
        ]
        return "".join(
            [
                f'<article><div class="screen">{self._thumbnail(made, title)}</div>',
                f'<h2 dir="auto">{escape(title)}</h2><ul class="values">{"".join(values)}</ul>',
                *(f'<p class="failed">{escape(note)}</p>' for note in dict.fromkeys(notes)),
                *(f'<p class="warning">warning: {escape(note)}</p>' for note in dict.fromkeys(warnings)),
                f'<ul class="files">{"".join(files)}</ul></article>',
            ]
        )

    def _thumbnail(self, made: list[tuple[Target, OutputRecord]], title: str) -> str:
        """A thumbnail, which a click turns into the output: hundreds of players would stall a browser."""
        pictured = [(target, entry) for target, entry in made if entry.thumbnail]
        if not pictured:
            purposes = (_PURPOSES.get(target.file.suffix.lower(), "") for target, _ in made)
            return f"<span>{', '.join(dict.fromkeys(purposes)) or 'not rendered'}</span>"
        target, entry = min(pictured, key=lambda pair: _preference(pair[0].file.suffix.lower()))
        suffix = target.file.suffix.lower()
        plays = "video" if suffix in _VIDEOS else "img" if suffix in _ANIMATIONS else ""
        length = f"<time>{_minutes_and_seconds(entry.seconds)}</time>" if entry.seconds else ""
        if suffix in _PURPOSES:
            length = f"<small>{counted(entry.slides, 'slide') if target.deck else _PURPOSES[suffix]}</small>"
        return (
            f'<a href="{self._address(target)}"{f" data-plays={plays}" if plays else ""}>'
            f'<img src="data:image/webp;base64,{escape(entry.thumbnail)}" alt="{escape(title)}">{length}</a>'
        )

    def _link(self, target: Target) -> str:
        size = format_bytes(self._state.entry(target.file).bytes)
        purpose = _PURPOSES.get(target.file.suffix.lower(), "")
        if target.file in self._shared:  # The file is the same on several cards, so say which of it is meant.
            first, count = self._first_slides[id(target)], self._state.entry(target.output.file).slides
            purpose = (
                f"slides <data>{first} to {first + count - 1}</data>"
                if count > 1
                else f"slide <data>{first}</data>"
            )
        aside = f"<em>{purpose}</em> " * bool(purpose)
        link = f'<a href="{self._address(target)}">{_named(target)}</a>'
        return f"<li>{link} <small>{aside}<data>{size}</data></small></li>"

    def _address(self, target: Target) -> str:
        first_file = next(iter(self._state.entry(target.file).files))
        path = relative_path(self._batch.gallery, target.file.with_name(first_file))
        address = Path(path).as_uri() if Path(path).is_absolute() else quote(os.fsencode(path))
        opens_within = target.file in self._shared and target.file.suffix.lower() == ".html"
        return f"{address}#{self._first_slides[id(target)]}" if opens_within else address


def _named(target: Target) -> str:
    """The format comes first, where no length of a name can hide it."""
    kind, name = escape(target.file.suffix[1:].upper()), escape(target.file.name)
    return f"<b>{kind}</b> <bdi>{name}</bdi>"


def _lacking(target: Target) -> str:
    return f'<li><span>{_named(target)}</span> <small class="failed">failed</small></li>'


def _preference(suffix: str) -> int:
    return (*_VIDEOS, *_ANIMATIONS, ".html", ".png", ".pdf", suffix).index(suffix)


def _minutes_and_seconds(seconds: float) -> str:
    minutes, rest = divmod(max(1, round(seconds)), 60)
    return f"{minutes}:{rest:02}"
