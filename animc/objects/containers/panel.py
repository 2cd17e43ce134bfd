"""The `panel` object."""

from __future__ import annotations

from collections.abc import Iterator

from animc.objects.containers.stage import StageBuilder
from animc.schema.objects import MATERIAL_KEYS, MOVING_KEYS, AreaKeys, ObjectSpec
from animc.schema.spec import Problem
from animc.schema.stages import StageKeys

_OF_BODIES = (*MATERIAL_KEYS, ObjectSpec.edges, ObjectSpec.bounds)


class PanelSpec(AreaKeys, StageKeys, ObjectSpec):
    """A part of the screen with its own view. It clips what it holds."""

    refused = (*MOVING_KEYS, *_OF_BODIES, ObjectSpec.fill)
    fills_area = True

    def problems(self) -> Iterator[Problem]:
        for key in filter(self.has, (*MOVING_KEYS, *_OF_BODIES)):
            hint = f'place it with "area", or give "{key}" to an object or a group inside it'
            yield Problem(key, f'a panel or a plot cannot have "{key}"', hint)
        if self.has(PanelSpec.fill):
            yield Problem(
                PanelSpec.fill, 'a panel or a plot cannot have "fill"', 'write "background" instead'
            )
        yield from self.one_of("an object", PanelSpec.count, PanelSpec.emit, needed=False)
        yield from self.only_with(PanelSpec.stroke, PanelSpec.stroke_width, PanelSpec.dash)


class PanelBuilder(StageBuilder[PanelSpec]):
    spec_type = PanelSpec
