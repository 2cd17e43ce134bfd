"""Reads what a step's keys leave open: its new values, its easing, and the length of its recording."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from animc import limits
from animc.diagnostics import InputError, Report, did_you_mean
from animc.expr.tokens import as_name
from animc.read.files import Files
from animc.read.signal_reader import is_signal, read_ease
from animc.read.spec_reader import SpecReader
from animc.schema.document import SETTINGS, Document
from animc.schema.forms import Form, Word
from animc.schema.steps import NewValue, SaySpec, StepSpec
from animc.syntax.nodes import Mapping, Node, Scalar, Sequence

_LONGEST_RECORDING = 3600  # s


def completed_step(step: StepSpec, folder: Path, files: Files) -> StepSpec:
    values = (
        value
        for key, (node, _) in step.change
        for value in _new_values(key, node, partial(_read, folder, files))
    )
    step = step.replacing(new_values=tuple(values))
    if step.ease:
        step = step.replacing(easing=read_ease(Scalar(*step.ease)))
    return step


def _new_values(key: Word, node: Node, read: Callable[[Node, Form], Any]) -> Iterator[NewValue]:
    """TOML nests `box.fill = "red"`, and people nest `box: {fill: red}`. Both are joined up again."""
    if isinstance(node, Mapping) and node.entries and not (is_signal(node) or "gradient" in node.entries):
        for name, entry in node.entries.items():
            yield from _new_values(Word(f"{key.text}.{name}", entry.key.span), entry.value, read)
    else:
        yield NewValue(key, partial(read, node))


def _read(folder: Path, files: Files, node: Node, form: Form) -> Any:
    report = Report()
    value = SpecReader(folder, files, report).read(form, node)
    report.raise_errors()
    return value


def with_recorded_seconds(say: SaySpec) -> SaySpec:
    if say.file is None:
        return say
    from animc.encode.video.sound import SOUND_FORMATS_HINT, length_of_sound

    seconds = length_of_sound(say.file.data, _LONGEST_RECORDING)
    if not seconds:
        message = f'there is no sound that can be read in "{say.file.path}"'
        raise InputError(message, say.file.span, SOUND_FORMATS_HINT)
    if seconds >= _LONGEST_RECORDING:
        raise InputError("this recording is too long: the limit is an hour", say.file.span)
    return say.replacing(recorded_seconds=seconds)


def require_few_steps(root: Mapping) -> None:
    entry = root.entries.get(Document.steps)
    if entry and isinstance(steps := entry.value, Sequence):
        hint = 'split it into scenes, and join them with "parts"'
        limits.require_within(
            len(steps.items), limits.STORYBOARD_STEPS, "steps in a storyboard", entry.key.span, hint
        )
        reruns = [
            step for step in steps.items if isinstance(step, Mapping) and StepSpec.rerun in step.entries
        ]
        limits.require_within(len(reruns), limits.RERUNS, "reruns", entry.key.span, hint)


def require_params(document: Document, step: StepSpec) -> None:
    """Refuses a rerun that sets anything else."""
    names, report = [as_name(word.text) or word.text for word, _ in document.params], Report()
    for word, _ in step.rerun:
        if as_name(word.text) not in names:
            known = f"the params are {', '.join(names)}" if names else 'declare it under "params"'
            hint = "a rerun keeps the settings, and sets only params" if word.text in SETTINGS else known
            message = f'the scene has no param "{word.text}"'
            report.error(message, word.span, did_you_mean(word.text, names) or hint)
    report.raise_errors()
