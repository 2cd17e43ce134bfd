"""Builds a batch's PowerPoint decks from the slide GIFs that its jobs rendered."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from animc.batch.inputs import digest_of
from animc.batch.jobs import Batch, Job, Target, fingerprint
from animc.batch.results import BatchResults
from animc.batch.state import BatchState, OutputRecord, writing
from animc.batch.targets import slide_folder
from animc.diagnostics import AnimcError, RunError
from animc.encode.deck import Slide, write_deck


def update_decks(batch: Batch, state: BatchState, results: BatchResults, force: bool) -> None:
    for deck, members in batch.decks.items():
        try:
            if any(results.failure(target) for _, target in members):
                raise RunError("the deck was not written, as one of its slides failed")
            if entry := _update(deck, members, state, force):
                results.wrote(deck, entry)
        except AnimcError as error:
            results.fail(str(deck), [deck], error.diagnostics)
        else:
            with suppress(OSError):
                kept = {target.output.file for _, target in members}
                for slide in set(slide_folder(deck, batch.folder).iterdir()) - kept:
                    slide.unlink()


def _update(
    deck: Path, members: list[tuple[Job, Target]], state: BatchState, force: bool
) -> OutputRecord | None:
    entries = [state.entry(target.output.file) for _, target in members]
    titles = [_title(job, entry) for (job, _), entry in zip(members, entries, strict=True)]
    recipe = fingerprint(titles, [list(entry.files.values()) for entry in entries])
    if not force and state.is_current(deck, recipe):
        return None
    draft = state.scratch / deck.name
    slides = [Slide(title, each.output.file, title) for title, (_, each) in zip(titles, members, strict=True)]
    with writing(deck):
        write_deck(draft, slides)
        entry = OutputRecord(
            recipe,
            inputs={},
            files={deck.name: digest_of(draft) or ""},
            bytes=draft.stat().st_size,
            notices=[f"slide {n}: {text}" for n, each in enumerate(entries, 1) for text in each.notices],
            warnings=[f"slide {n}: {text}" for n, each in enumerate(entries, 1) for text in each.warnings],
        )
    state.publish([draft], deck.parent)
    state.record(deck, entry)
    return entry


def _title(job: Job, entry: OutputRecord) -> str:
    values = ", ".join(f"{name} = {value}" for name, value in job.values.items())
    return (entry.title or job.scene.stem) + (f" ({values})" if values else "")
