"""Checks that each part which a step or a formula names is drawn: a piece, an item, a line or a row."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from animc.bind.entity import Entity
from animc.bind.steps.storyboard import JUST_BEFORE, StepTarget, Storyboard
from animc.compose.box_measurer import BoxMeasurer
from animc.diagnostics import Report, Span, did_you_mean
from animc.evaluate.value_ranges import sampled_states
from animc.expr.state import State
from animc.scenegraph.nodes import GroupNode, SceneNode, TextNode
from animc.scenegraph.parts import ObjectPart, leaves, occurrences
from animc.simulate.run import Run
from animc.text.pieces import Maths

_SAMPLES = 24  # instants at which a text that changes by itself is looked at
_QUOTED = 80  # characters


def check_parts(run: Run, measurer: BoxMeasurer) -> None:
    """Raises one InputError for all that are missing."""
    story, report = run.plan.storyboard, Report()

    def check(entity: Entity, part: ObjectPart, span: Span | None, states: Iterable[State]) -> None:
        first = None
        if entity.item_names and part.piece is None and part.item is not None:
            if part.item >= len(names := entity.item_names.get()):
                listed = ", ".join(f"{entity.name}.{name}" for name in names) or "none"
                report.error(f"there is no {entity.name}[{part.item}]", span, f"its parts are {listed}")
            return  # a force may be zero just then
        for state in states:
            node = GroupNode(tuple(measurer.laid_out(entity, state)))
            if any(occurrences(copy, part) for copy in node.children):
                return
            first = first or node
        message, hint = _why_missing(entity, part, first or GroupNode(()))
        report.error(message, span, hint)

    for target, times in _of_steps(story) if story else ():
        if target.part:
            check(target.entity, target.part, target.span, map(run.shown_at, times))
    for (entity, part), span in (
        run.plan.binding.parts_read.items() if not (story and story.take.start) else ()
    ):
        check(entity, part, span, _all_texts(run, entity))
    report.raise_errors()


def _of_steps(story: Storyboard) -> Iterator[tuple[StepTarget, list[float]]]:
    """Each target, with the times at which it may be found."""

    def within(number: int, shares: tuple[float, ...]) -> list[float]:
        start, end = float(story.steps[number].start), float(story.steps[number].end)
        return [start + max(end - start - JUST_BEFORE, 0.0) * share for share in shares]

    named = [(one.target, one.when.step) for own in story.visibility.values() for one in own.parts]
    named += [(target, zoom.when.step) for zoom in story.zooms for target in zoom.targets]
    yield from ((target, within(step, (1.0,))) for target, step in named if step in story.take)
    for target, step, _, _ in story.highlights:
        if step in story.take:
            yield target, within(step, (1.0, 0.0, 0.5))


def _all_texts(run: Run, entity: Entity) -> Iterator[State]:
    story = run.plan.storyboard
    yield run.shown_at(0.0)
    for one in entity.subtree():
        yield from (
            run.shown_at(change.when.end) for change in (story.text_changes.get(one, ()) if story else ())
        )
    yield from sampled_states(run, _SAMPLES)


def _why_missing(entity: Entity, part: ObjectPart, node: SceneNode) -> tuple[str, str | None]:
    name = entity.name if part.item is None else f"{entity.name}[{part.item}]"
    if part.item is not None and not occurrences(node, ObjectPart(item=part.item)):
        if (items := {item for _, item in leaves(node) if item is not None}) and 0 not in items:
            return f'"{entity.name}" has no line {part.item}', f"it shows {min(items)} to {max(items)}"
        count = 0
        while occurrences(node, ObjectPart(item=count)):
            count += 1
        hint = f"they count from 0 to {count - 1}" if count else 'in a Markdown list, each begins with "- "'
        return f'"{entity.name}" has {count} item{"s" * (count != 1)}, so there is no {name}', hint
    if count := len(occurrences(node, part._replace(occurrence=None))):
        times = "once" if count == 1 else f"{count} times"
        return f'"{part.piece}" is in {name} only {times}', f"occurrences count from 0 to {count - 1}"
    texts = [
        "".join(f"${one.latex}$" if isinstance(one, Maths) else one.text for one in leaf.block.pieces)
        for leaf, item in leaves(node)
        if isinstance(leaf, TextNode) and (part.item is None or item in (None, part.item))
    ]
    if not texts:
        return f'"{entity.name}" has no text, so "{part.piece}" is not in it', "name the object alone"
    source = " ".join(" ".join(texts).split())
    quoted = source if len(source) <= _QUOTED else source[:_QUOTED] + "…"
    near = did_you_mean(part.piece or "", source.replace("$", " ").split())
    rule = "a piece is whole words, or whole numbers and symbols of maths, as written there"
    return f'"{part.piece}" is not in the text of {name}', f"it reads {quoted}\n{near or rule}"
