"""Declares a group's `layout` and `area`, and refuses what cannot be in such a group."""

from __future__ import annotations

from collections.abc import Iterator

from animc.bind.entity import Entity
from animc.bind.groups.pins import ScreenSpace, declare_pin, is_pinned
from animc.bind.groups.slots import declare_slots, has_layout
from animc.diagnostics import Diagnostic
from animc.schema.keys import AnyKey, NumberKey, PairKey
from animc.schema.objects import BESIDE_KEYS, BODY_KEYS, MOVING_KEYS, WALL_KEYS, LayoutKeys, ObjectSpec

_PHYSICAL: tuple[AnyKey, ...] = (*BODY_KEYS, *WALL_KEYS)
_PLACING = (ObjectSpec.at, *BESIDE_KEYS, ObjectSpec.trail, *_PHYSICAL)
_SIZES = (NumberKey.named("radius"), PairKey.named("size"))
_TINY = 2.5  # px


def enter_group(group: Entity) -> None:
    """Before its children are declared. A layout with no place is centred on a screen, as text is."""
    spec = group.spec
    unplaced = not any(map(spec.has, (*_PLACING, LayoutKeys.area, LayoutKeys.anchor)))
    if has_layout(group) and unplaced and group.space.in_pixels and group.parent is group.space.stage:
        group.spec = spec if group.copies else spec.replacing(area="center")
    if is_pinned(group):
        group.space = ScreenSpace(group.space)


def complete_group(group: Entity) -> None:
    """After its children are declared."""
    mistakes = [*_in_layout(group), *_on_screen(group), *_without_own_size(group)]
    group.binding.report.extend(mistakes)
    if has_layout(group) and not mistakes:
        declare_slots(group)
    if is_pinned(group) and not mistakes:
        declare_pin(group)


def _in_layout(group: Entity) -> Iterator[Diagnostic]:
    layout = group.spec.get(LayoutKeys.layout)
    key: AnyKey
    for child in group.children if has_layout(group) else ():
        for key in filter(child.spec.has, (ObjectSpec.at, *child.spec.target_keys)):
            hint = f'remove "{key}", or move the object out of the group'
            yield Diagnostic(
                f'a {layout} places its objects, so this cannot have "{key}"', child.spec.where(key), hint
            )
        for key in filter(child.spec.has, _PHYSICAL):
            message = f'what a {layout} places is no body or wall, so it cannot have "{key}"'
            yield Diagnostic(
                message, child.spec.where(key), 'move it out of the group, and place it with "at"'
            )


def _on_screen(group: Entity) -> Iterator[Diagnostic]:
    if not is_pinned(group):
        return
    key: AnyKey
    where = group.spec.where(LayoutKeys.area)
    if group.copies:
        yield Diagnostic(
            'a group that "area" pins cannot have copies', where, "copy the objects in it instead"
        )
    for around in group.groups_around():
        for key in filter(around.spec.has, MOVING_KEYS):
            message = f'a group that "area" pins cannot be in a group that has "{key}"'
            yield Diagnostic(message, where, "move it out of that group")
    for one in list(group.subtree())[1:]:
        said = _PHYSICAL if one.parent is group and has_layout(group) else ()
        for key in filter(one.spec.has, (*_PHYSICAL, ObjectSpec.trail)):
            if key not in said:
                message = f'a pinned group lies on the screen, so nothing in it can have "{key}"'
                yield Diagnostic(message, one.spec.where(key), 'use a "panel", or place the group with "at"')


def _without_own_size(group: Entity) -> Iterator[Diagnostic]:
    """What takes its size or its place from the screen cannot be measured and moved."""
    kind = f"a {group.spec.get(LayoutKeys.layout)}" if has_layout(group) else "a pinned group"
    waiting = list(group.children) if has_layout(group) or is_pinned(group) else []
    while waiting:
        one = waiting.pop(0)
        spec = one.spec
        if spec.fills_area:
            hint = 'move it out of the group, and place it with "area"'
            yield Diagnostic(f"a panel, a plot or a scene cannot be in {kind}", spec.span, hint)
        elif spec.has(LayoutKeys.area):
            message = f'what is in {kind} cannot have an "area" of its own'
            yield Diagnostic(
                message, spec.where(LayoutKeys.area), "remove it, or move the object out of the group"
            )
        elif spec.follows_view:
            yield Diagnostic(
                f"a curve that spans the view cannot be in {kind}", spec.span, 'give it a "range"'
            )
        elif not (spec.fits_view or spec.is_group):
            yield Diagnostic(
                f"what fills the view cannot be in {kind}", spec.span, "move it out of the group"
            )
        elif not has_layout(one):  # which has checked its own
            waiting += one.children


def tiny_sizes(entity: Entity) -> Iterator[Diagnostic]:
    """Warns of a size in a pinned group that was probably meant in the view's units."""
    stage = entity.space.stage.inside
    if not isinstance(entity.space, ScreenSpace) or stage is None or stage.in_pixels:
        return
    for key in filter(entity.spec.was_read, (*_SIZES, ObjectSpec.gap)):
        value = entity.values.lazies[key].get()
        sides = [node.constant for node in (value if isinstance(value, tuple) else (value,))]
        if None not in sides and 0 < max(sides) < _TINY:
            message = f'in a pinned group, lengths are px, so this "{key}" is too small to see'
            yield Diagnostic(message, entity.spec.where(key), "write it in px, such as 40", "warning")
