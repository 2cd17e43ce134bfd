"""Reads a scene's `test` key: the tolerances of its golden test, and the frames to keep pictures of."""

from __future__ import annotations

from typing import NamedTuple

from animc.bind.entity import BoundRecord
from animc.bind.plan import Plan
from animc.diagnostics import InputError
from animc.expr.program import constant_value
from animc.schema.document import Document
from animc.schema.golden import TestSpec, TestTimeSpec
from animc.schema.keys import NumberKey

SLIGHT_LEVELS = 2  # by which another renderer's edges may differ


class Tolerances(NamedTuple):
    """By default pixels must be exact, unless another renderer revision recorded the golden."""

    levels: int
    edge_levels: int
    relative: float
    absolute: float
    another_renderer: bool

    @classmethod
    def of(cls, plan: Plan, another_renderer: bool) -> Tolerances:
        test = plan.scene.part(Document.test)
        levels = int(_number(test, TestSpec.levels, 0))
        edge_levels = int(_number(test, TestSpec.edge_levels, SLIGHT_LEVELS if another_renderer else 0))
        absolute = _number(test, TestSpec.absolute, 1e-12 if another_renderer else 0)
        return cls(
            levels,
            max(levels, edge_levels),
            _number(test, TestSpec.relative, 1e-9),
            absolute,
            another_renderer,
        )

    @property
    def of_drawing(self) -> str:
        return f"levels {self.levels}, edge_levels {self.edge_levels}"

    @property
    def of_physics(self) -> str:
        return f"relative {self.relative:g}, absolute {self.absolute:g}"


def frames_asked_for(plan: Plan, fps: float, duration: float, count: int) -> set[int]:
    """The nearest frame to each of `test.pictures`."""
    test, frames = plan.scene.part(Document.test), set()
    for moment in test.parts(TestSpec.pictures) if test else ():
        time = _number(moment, TestTimeSpec.at, 0)
        if time > duration * (1 + 1e-12):
            message = f"there is no picture at {time:g} s, as the video ends at {duration:g} s"
            raise InputError(message, moment.spec.span_of(TestTimeSpec.at), "use an earlier time")
        frames.add(min(round(time * fps), count - 1))
    return frames


def _number(record: BoundRecord | None, key: NumberKey, default: float) -> float:
    value = constant_value(record.values[key]) if record and key in record.values else None
    return default if value is None else value
