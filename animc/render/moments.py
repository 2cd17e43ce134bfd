"""What --from, --to and --at take: a time, or a name that only the scene can turn into one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from animc.diagnostics import InputError, did_you_mean
from animc.expr.times import match_time, parse_time
from animc.lazy_regex import regex

if TYPE_CHECKING:
    from animc.lesson.outline import Section
    from animc.render.renderable import Renderable

Moment = Fraction | str  # a video time; or "end", or a step's id, as in launch, launch.end or 2:launch
Role = Literal["at", "start", "end"]

_NAME = regex(r"(?:([0-9]{1,4}(?:\.[0-9]{1,4})*):)?([^\W\d][^\s.:]*)(?:\.(start|end))?")
_MOST_LISTED = 12


def parse_moment(text: str) -> Moment:
    """A name is kept for `time_of`. What can be neither is refused."""
    if match_time(text) is None and _NAME.fullmatch(text.strip()):
        return text.strip()
    return parse_time(text)


def time_of(scene: Renderable, moment: Moment, role: Role) -> Fraction:
    """An id stands for its step's start, its end, or with "at" its last picture."""
    if not isinstance(moment, str):
        return moment
    length, name = scene.duration + scene.hold, _NAME.fullmatch(moment)
    if not (name and scene.has_steps):
        return parse_time(moment, length)
    named = [section for section in scene.outline(worded=False) if section.id]
    part = tuple(int(number) - 1 for number in re.findall("[0-9]+", name[1] or ""))
    found = [step for step in named if step.id == name[2] and step.part[: len(part)] == part]
    if moment.lower() == "end":
        if any(step.end != length for step in found) or (found and role == "start"):
            hint = "for the step, write end.start or end.end; or give it another id"
            raise InputError('"end" is both the end of the video and the id of a step', hint=hint)
        return found[0].rest if found and role == "at" else length
    if not found:
        raise InputError(f'"{moment}" is neither a time nor the id of a step', hint=_hint(name[2], named))
    if len(found) > 1:
        choices = _listed([_with_part(step) for step in found])
        raise InputError(
            f'{len(found)} parts have a step "{name[2]}"', hint=f"put its part's number first: {choices}"
        )
    return _time_in(found[0], name[3], role)


def _time_in(step: Section, edge: str | None, role: Role) -> Fraction:
    from animc.lesson.outline import JUST_BEFORE

    if edge == "end":  # as in a formula, so without a hold
        return min(step.end, step.rest + JUST_BEFORE)
    return {"at": step.rest, "start": step.start, "end": step.end}[edge or role]


def _with_part(step: Section) -> str:
    return f"{step.part_number}:{step.id}" if step.part else str(step.id)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_LISTED]) + ", ..." * (len(names) > _MOST_LISTED)


def _hint(wanted: str, named: Sequence[Section]) -> str:
    ids = list(dict.fromkeys(str(step.id) for step in named))
    if not ids:
        return f'write a time such as 2.5 or 1:30, or give a step "id: {wanted}"'
    if wanted in ids:
        return f"write {_listed([_with_part(step) for step in named if step.id == wanted])}"
    return did_you_mean(wanted, ids) or f"the ids are: {_listed(ids)}"


def times_of(scene: Renderable, *given: tuple[str, Moment | None, Role]) -> list[Fraction | None]:
    """For options, each with its flag, which an error then names."""
    times = []
    for flag, moment, role in given:
        try:
            times.append(None if moment is None else time_of(scene, moment, role))
        except InputError as error:
            problem = error.diagnostics[0]
            raise InputError(f"{flag}: {problem.message}", hint=problem.hint) from None
    return times


def stretch_of(
    scene: Renderable, start: Moment | None, end: Moment | None
) -> tuple[Fraction | None, Fraction | None]:
    """The times of --from and --to. Names that are out of order are refused with the times that they mean."""
    first, last = times_of(scene, ("--from", start, "start"), ("--to", end, "end"))
    if last is not None and last <= (first or 0) and (isinstance(start, str) or isinstance(end, str)):
        hint = f"here --from is at {float(first or 0):g} s, and --to at {float(last):g} s"
        if start == end != "end":
            hint = f'the step "{start}" takes no time; give it a "wait"'
        raise InputError("--to must be later than --from", hint=hint)
    return first, last
