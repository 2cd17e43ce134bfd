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


def page(batch: Batch, state: BatchState, results: BatchResults) -> str:
    return _Gallery(batch, state, results).html()


class _Gallery:
    def __init__(self, batch: Batch, state: BatchState, results: BatchResults) -> None:
        self._batch, self._state, self._results = batch, state, results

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
        failures = filter(None, map(self._results.failure, job.targets))
        notes = [problem.message for failure in failures for problem in failure.problems]
        notes += [warning for _, entry in made for warning in entry.warnings]
        return "".join(
            [
                f'<article><div class="screen">{self._thumbnail(made, title)}</div>',
                f'<h2 dir="auto">{escape(title)}</h2><ul class="values">{"".join(values)}</ul>',
                *(f'<p class="failed">{escape(note)}</p>' for note in dict.fromkeys(notes)),
                f'<ul class="files">{"".join(self._link(target) for target, _ in made)}</ul></article>',
            ]
        )

    def _thumbnail(self, made: list[tuple[Target, OutputRecord]], title: str) -> str:
        """A thumbnail, which a click turns into the output: hundreds of players would stall a browser."""
        pictured = [(target, entry) for target, entry in made if entry.thumbnail]
        if not pictured:
            return f"<span>{'subtitles' if made else 'not rendered'}</span>"
        target, entry = min(pictured, key=lambda pair: _preference(pair[0].file.suffix.lower()))
        suffix = target.file.suffix.lower()
        plays = "video" if suffix in _VIDEOS else "img" if suffix in _ANIMATIONS else ""
        length = f"<time>{_minutes_and_seconds(entry.seconds)}</time>" if entry.seconds else ""
        return (
            f'<a href="{self._address(target)}"{f" data-plays={plays}" if plays else ""}>'
            f'<img src="data:image/webp;base64,{escape(entry.thumbnail)}" alt="{escape(title)}">{length}</a>'
        )

    def _link(self, target: Target) -> str:
        size = format_bytes(self._state.entry(target.file).bytes)
        name = escape(target.file.name)
        return f'<li><a href="{self._address(target)}" title="{name}">{name}</a> <span>{size}</span></li>'

    def _address(self, target: Target) -> str:
        first_file = next(iter(self._state.entry(target.file).files))
        path = relative_path(self._batch.gallery, target.file.with_name(first_file))
        return Path(path).as_uri() if Path(path).is_absolute() else quote(os.fsencode(path))


def _preference(suffix: str) -> int:
    return (*_VIDEOS, *_ANIMATIONS, ".png", suffix).index(suffix)


def _minutes_and_seconds(seconds: float) -> str:
    minutes, rest = divmod(max(1, round(seconds)), 60)
    return f"{minutes}:{rest:02}"
