"""Reads a step's `show`, `hide`, `next`, `morph` and `zoom` as actions on targets."""

from __future__ import annotations

from collections.abc import Iterator

from animc import limits
from animc.bind.entity import Entity, Space
from animc.bind.steps.storyboard import Interval, StepTarget, Zoom
from animc.bind.steps.targets import drawn_target_of, target_of, whole
from animc.bind.steps.visibility import ActionList, TextInStep
from animc.diagnostics import InputError
from animc.expr.signal import Formula
from animc.scenegraph.parts import ObjectPart
from animc.schema.document import Document
from animc.schema.objects import AreaKeys, ObjectSpec
from animc.schema.steps import StepSpec


def listed_actions(scene: Entity[Document], text: TextInStep) -> ActionList:
    """All that comes or goes, in order."""
    listed = ActionList(text)
    written_out = iter(scene.children[len(scene.children) - len(scene.spec.shown_objects) :])
    for number, spec in enumerate(scene.spec.steps):
        _add_step(scene, listed, number, written_out)
        count, hint = len(listed.actions), "split the lesson into parts"
        limits.require_within(count, limits.STEP_TARGETS, "targets shown or hidden", spec.span, hint)
    return listed


def _add_step(
    scene: Entity[Document], listed: ActionList, number: int, written_out: Iterator[Entity]
) -> None:
    spec, report = scene.spec.steps[number], scene.binding.report
    is_part_by_part = len(spec.hide + spec.show + spec.next) == 1 and spec.has(StepSpec.stagger)
    for shows, items in ((False, spec.hide), (True, spec.show)):
        effect = spec.effect or ("write" if shows else "fade")
        for place, item in enumerate(items):
            with report.collecting():
                target = (
                    whole(next(written_out), item.span)
                    if isinstance(item, ObjectSpec)
                    else target_of(scene, item)
                )
                if is_part_by_part:
                    listed.add_part_by_part(target, number, shows, effect)
                else:
                    listed.add(target, number, shows, effect, place)
    for place, item in enumerate(spec.next, len(spec.show)):
        with report.collecting():
            part = listed.next_part(target_of(scene, item), number)
            listed.add(part, number, True, spec.effect or "write", place)
    if len(spec.morph) == 2:
        with report.collecting():
            source, goal = morph_ends(scene, spec)
            listed.add(source, number, False, "none")
            listed.add(goal, number, True, "none", at_end=True, implied=True)  # it may be there already


def morph_ends(scene: Entity[Document], spec: StepSpec) -> tuple[StepTarget, StepTarget]:
    source, goal = (drawn_target_of(scene, item) for item in spec.morph)
    for target in (source, goal):
        if (parent := target.entity.parent) and parent.copies:
            message = f'"{target.text}" lies in each copy of "{parent.copies.name}", so it cannot morph'
            raise InputError(message, target.span, f'morph "{parent.copies.name}" as a whole')
    if _holds(source, goal) or _holds(goal, source):
        hint = 'write a second object; to give one new words, use "change"'
        raise InputError("a target cannot morph into itself, or into what it is part of", goal.span, hint)
    return source, goal


def zoom_of(scene: Entity[Document], spec: StepSpec, when: Interval) -> Zoom:
    first = spec.zoom[0]
    if isinstance(first, Formula) and first.text == "out" and scene.scope.find("out") is None:
        if len(spec.zoom) > 1:
            raise InputError('"out" stands alone', first.span, "write zoom: out")
        return Zoom((), None, when)
    targets = tuple(drawn_target_of(scene, item) for item in spec.zoom)
    space = targets[0].entity.space
    if not all(_grows_with_view(target, space) for target in targets):
        return Zoom(targets, None, when)
    space.has_camera = True
    return Zoom(targets, space, when)


def _holds(outer: StepTarget, inner: StepTarget) -> bool:
    """Whether one target is the other, or has it as a member, a copy or a part."""
    if outer.entity is not inner.entity:
        return outer.entity in inner.entity.outwards()
    fields = ((outer.copy, *(outer.part or ObjectPart())), (inner.copy, *(inner.part or ObjectPart())))
    return all(own in (None, other) for own, other in zip(*fields, strict=True))


def _grows_with_view(target: StepTarget, space: Space) -> bool:
    """Whether moving this view can enlarge the target. Text and what is pinned keep their size."""
    entity = target.entity
    if entity.space is not space or entity.space.in_pixels or entity.space.stage.copies or target.part:
        return False
    if (
        any(one.spec.has(AreaKeys.area) for one in (entity, *entity.groups_around()))
        or entity.spec.fills_area
    ):
        return False
    return not all(one.spec.stroke_is_halo or one.spec.is_group for one in entity.subtree())
