"""The keys of light rays, of lenses, and of the shapes that rays meet."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from animc import limits
from animc.expr.graph import Node
from animc.expr.signal import Signal
from animc.expr.values import Point
from animc.schema.behaviour import HiddenMotion
from animc.schema.common_forms import POINT, SIZE
from animc.schema.forms import Choice, Flag, Kind, SignalForm
from animc.schema.keys import Key, NumberKey, PairKey, SignalKey, ValueKey, Values
from animc.schema.objects import ObjectSpec
from animc.schema.spec import Problem

SODIUM_LINE = 589.3  # nm; tables give refractive indices for it
USUAL_TURNS = 100
OF_WAVELENGTH = SignalForm(Kind.NUMBER, positive=True)  # a number whose formula sees `wavelength`


class OpticalKeys(ObjectSpec):
    """What a shape does to light rays."""

    refractive_index = NumberKey(
        OF_WAVELENGTH,
        "Makes its inside a medium that refracts rays. It may be a formula of `wavelength` in nm.",
    )
    mirror = Key[bool](Flag(), "Its outline reflects rays, from both sides.", False)
    opaque = Key[bool](Flag(), "Its outline stops rays.", False)

    @property
    def is_optical(self) -> bool:
        return self.has(OpticalKeys.refractive_index) or self.mirror or self.opaque

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.not_a_switch(OpticalKeys.refractive_index, "write 1.5 for glass, or 1.33 for water")
        roles: list[str] = [key for key in (OpticalKeys.mirror, OpticalKeys.opaque) if self.get(key)]
        roles += [OpticalKeys.refractive_index] * self.has(OpticalKeys.refractive_index)
        if len(roles) > 1:
            hint = "keep one of them; to coat one face of a medium, lay a line or an arc on it"
            yield Problem(roles[1], f'a shape cannot have both "{roles[0]}" and "{roles[1]}"', hint)


class RaySpec(ObjectSpec):
    """A ray of light, which media, mirrors and lenses turn. Formulas read its `tip` and `direction`."""

    usual_paint = ("stroke", "ink")
    stroke_weight = 5 / 6
    has_inside = False
    is_optical = True
    follows_others = True
    is_ray = True

    angle = NumberKey(SignalForm(Kind.ANGLE), "Its way from `at`, +x towards +y.", "0")
    towards = PairKey(POINT, "In place of `angle`: a point that it aims at, in the coordinates of `at`.")
    wavelength = SignalKey[Signal | str | None, Node, float](
        Choice("white", otherwise=SignalForm(Kind.WAVELENGTH, positive=True)),
        "In nm; it gives the ray its colour. Without it, the ray is refracted as 589.3 nm is.",
    )
    white = Key[bool](Flag(), "The same as `wavelength: white`: it fans out where a medium disperses.", False)
    virtual = NumberKey(SignalForm(Kind.BOOLEAN), "Dashes its last stretch backwards.", "false")
    reflect_at = ValueKey(
        SignalForm(Kind.ANY),
        "A number or a list: which of the boundaries between media on its way reflect it, from 1.",
    )
    max_turns = NumberKey(
        SignalForm(Kind.NUMBER, least=0, most=limits.RAY_TURNS, whole=True),
        "After so many refractions and reflections, it ends at the next thing that it meets.",
        str(USUAL_TURNS),
    )
    arrows = Key[bool](Flag(), "Whether its stretches have arrowheads.", True)

    @property
    def is_white(self) -> bool:
        return self.white or self.wavelength == "white"

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of("a ray", RaySpec.angle, RaySpec.towards, needed=False)
        yield from self.one_of("a ray", RaySpec.rotation, RaySpec.towards, needed=False)
        yield from self.not_a_switch(RaySpec.reflect_at, "write 2 for the inner reflection of a raindrop")
        if self.white:
            yield from self.one_of("a ray", RaySpec.wavelength, RaySpec.white)

    def hidden_motion(self, entity: Any) -> HiddenMotion:
        return HiddenMotion(entity.contents.get().inputs)


class LensSpec(ObjectSpec):
    """An ideal thin lens with its axis along x. `lens.image(P)` is the image of a point."""

    usual_paint = ("stroke", "ink")
    has_inside = False
    is_optical = True

    focal_length = NumberKey(SignalForm(Kind.LENGTH), "Negative for a diverging lens.", required=True)
    size = PairKey(
        SIZE, "Its height; with [width, height] it is drawn as glass. Rays that miss it go on.", "300px"
    )
    foci = Key[bool](Flag(), "Whether it marks its two focal points.", True)

    def corners(self, values: Values) -> list[Point]:
        half, focus = values[LensSpec.size][1] / 2, values[LensSpec.focal_length]
        zero = half.graph.number(0)
        return [(zero, -half), (zero, half), *[(-focus, zero), (focus, zero)] * self.foci]
