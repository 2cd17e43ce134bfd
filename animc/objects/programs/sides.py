"""How listings, networks, arrays and variables divide a stage, when they have no places of their own.

Each takes a *side*: left, right or center. Beside other things, it is pinned there and keeps to its half. If
they have the stage to themselves, they *share* it: the border suits the code, and in an upright stage the
left side is the top.
"""

from __future__ import annotations

from typing import ClassVar, Self

from animc.bind.entity import Entity
from animc.frame.builder import BuildContext
from animc.geometry.path import Box
from animc.layout.pinned_text import MARGIN
from animc.layout.text_size import text_size
from animc.objects.text.block import PLACING_KEYS
from animc.scenegraph.viewport import Size, size_of
from animc.schema.behaviour import EntitySpec
from animc.schema.objects import AreaKeys, ObjectSpec
from animc.schema.spec import Spec
from animc.schema.stages import ContainerKeys

CODE_GROWTH = 1.3  # of a listing in a shared stage, where there is room
_MOST_FOR_CODE = 0.62, 0.5  # of the width, and of the height of an upright stage
_SHRUNK = 0.75  # of its font size; code takes more than half the width only to stay this large


class SideSpec(Spec):
    is_listing: ClassVar[bool] = False
    fills_side: ClassVar[bool] = False  # it takes all of its side that a column of data leaves

    @property
    def is_unplaced(self) -> bool:
        return not any(map(self.has, PLACING_KEYS))

    def on_side(self, side: str, stage: EntitySpec) -> Self:
        is_shared = not stage.has_axes and all(
            isinstance(one, SideSpec) and one.is_unplaced for one in _in_the_middle(stage)
        )
        return self.replacing(area="center" if is_shared else side, side=side)


def _in_the_middle(stage: EntitySpec) -> list[EntitySpec]:
    return [one for one in stage.get(ContainerKeys.objects) if one.pin not in ("top", "bottom")]


def is_alone_with(kind: type, stage: EntitySpec) -> bool:
    """Whether the stage has only objects of this kind, titles aside."""
    return not stage.has_axes and all(isinstance(one, kind) for one in _in_the_middle(stage))


def given_side(spec: Spec) -> str | None:
    """That of `on_side`; None if it has a place of its own. Other types have a key of the same name."""
    return spec.given.get("side") if isinstance(spec, SideSpec) else None


def side_of(spec: Spec) -> object:
    """The side that it has been given, or else its written area."""
    return given_side(spec) or spec.get(AreaKeys.area)


def shares_stage(entity: Entity) -> bool:
    return bool(given_side(entity.spec)) and entity.spec.get(AreaKeys.area) == "center"


def _has_half(entity: Entity) -> bool:
    return side_of(entity.spec) in ("left", "right") and len(entity.space.stage.children) > 1


def widest_room(listing: Entity, stage: Size) -> float:
    """The most width that a pinned listing can get, in design px."""
    (width, height), margin = stage, MARGIN * listing.binding.theme.get().unit
    if not _has_half(listing) or (shares_stage(listing) and height > width):
        return width - 2 * margin
    return width * (_MOST_FOR_CODE[0] if shares_stage(listing) else 0.5) - margin


def side_room(context: BuildContext, room: Box) -> Box:
    """Its part of the room that its `area` gives. Both are in output px."""
    entity, outer = context.entity, context.outer
    if shares_stage(entity):
        return shared_room(context, room, outer.zoom)
    if not _has_half(entity):
        return room
    left, _, right, _ = outer.on_screen(outer.viewport.area)
    middle = (left + right) / 2
    if side_of(entity.spec) == "left":
        return room[0], room[1], min(room[2], middle), room[3]
    return max(room[0], middle), room[1], room[2], room[3]


def shared_room(context: BuildContext, room: Box, zoom: float) -> Box:
    """Its part of the whole room, of whose units a design px has `zoom`."""
    entity, gap = context.entity, MARGIN * context.entity.binding.theme.get().unit * zoom
    width, height = size_of(context.outer.viewport.area)
    axis, side = int(height > width), side_of(entity.spec)
    children = entity.space.stage.children
    listings = [one for one in children if isinstance(one.spec, SideSpec) and one.spec.is_listing]
    listings = list(filter(shares_stage, listings))
    if side != "center":
        sizes = context.frame.memo.keep(
            (entity.space.stage, "listings"), (), lambda: [text_size(one, None) for one in listings]
        )
        share = _share_of_code(sizes, (size_of(room)[0] / zoom, size_of(room)[1] / zoom), axis, gap / zoom)
        room = _stretch(room, axis, *((0.0, share) if side == "left" else (share, 1.0)), gap)
        axis = 1
    if entity in listings and not any(_leaves(one, context) for one in listings):
        place, count = listings.index(entity), len(listings)
        room = _stretch(room, axis, place / count, (place + 1) / count, gap)
    return room


def _share_of_code(sizes: list[Size], room: Size, axis: int, gap: float) -> float:
    if len(sizes) != 1 or min(room) <= 0:
        return 0.5
    wide, high = sizes[0]
    if axis:
        return min((high * min(room[0] / wide, CODE_GROWTH) + gap) / (room[1] + gap), _MOST_FOR_CODE[1])
    return min(max(_SHRUNK * wide / room[0], 0.5), _MOST_FOR_CODE[0])


def _leaves(entity: Entity, context: BuildContext) -> bool:
    """Listings of which one goes away take turns in one place."""
    story = context.frame.run.plan.storyboard
    own = story.visibility.get(entity) if story else None
    is_timed = any(map(entity.spec.has, (ObjectSpec.end, ObjectSpec.visible)))
    return is_timed or bool(own and not all(one.shows for one in own.whole))


def _stretch(room: Box, axis: int, start: float, end: float, gap: float) -> Box:
    """Between two shares of its width or height, with a gap to its neighbours."""
    length = room[axis + 2] - room[axis] + gap
    low = room[axis] + start * length
    high = max(room[axis] + end * length - gap, low + 1e-3)
    return (room[0], low, room[2], high) if axis else (low, room[1], high, room[3])
