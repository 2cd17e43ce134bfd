"""Where a field in space ends or jumps: an event finds the instant at which a charge crosses there.

Which side it is on is a variable, so the field is smooth within each step, and the step can stay long.
"""

from __future__ import annotations

from collections.abc import Iterator

from animc.bind.entity import Entity
from animc.bind.physics.conditions import margin_of
from animc.bind.physics.copies import is_alive
from animc.bind.physics.events import counter
from animc.bind.physics.system import Assignment, Condition, Event


def crossing_events(body: Entity) -> Iterator[Event]:
    """For the comparisons that forces.py has replaced with variables."""
    for comparison, slot in body.field_sides.items():
        side, holds = body.graph.read(slot), body.graph.lift(comparison, body.copies)
        margin, active = margin_of(comparison), is_alive(body)
        crossed = Condition(
            active & side.apply("!=", holds),
            active.select(side.select(-margin, margin), -1),
            counter(body, "status"),
        )
        name = f'the edge of a field, for "{body.name}"'
        event = Event(name, body.spec.span, body.copies, counter(body, "firings"))
        yield event._replace(condition=crossed, steps=((Assignment(slot, holds),),))
