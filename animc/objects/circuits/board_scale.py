"""How large a circuit's board is on the screen, as it is at the start."""

from __future__ import annotations

from animc.bind.entity import Entity
from animc.bind.groups.pins import is_pinned
from animc.expr.graph import Node
from animc.frame.context import FrameContext
from animc.objects.mechanics.start import Start
from animc.schema.objects import ObjectSpec


def board_scale(frame: FrameContext, entity: Entity) -> tuple[float, float]:
    """Design px, with y down, for a unit of the board of this part.

    A group's scale enlarges labels and dots alike, so only its mirroring counts.
    """
    parts = entity.binding.system.circuits[0].parts
    board = next(part.board for part in parts if part.identity == entity.identity)
    (across, down), is_outside = Start(frame, entity.space).scale, False
    for group in entity.groups_around():
        if is_outside := is_outside or group.identity == board:  # those within it have placed its parts
            wider, higher = group.values[ObjectSpec.scale]
            across, down = across * _sign(wider), down * _sign(higher)
        if is_pinned(group):
            break
    return across, down


def _sign(factor: Node) -> float:
    return -1.0 if (factor.constant or 0.0) < 0 else 1.0
