"""The keys of the scene and of panels: views, axes, backgrounds, and the objects inside."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar

from animc.color import Rgba
from animc.expr.signal import Formula, Signal
from animc.expr.values import ADD_Z, Color, GradientNodes, nodes_of
from animc.scenegraph.paints import GradientValue
from animc.schema.behaviour import HiddenMotion
from animc.schema.common_forms import PAINT, TEXT
from animc.schema.decoded_image import DecodedImage
from animc.schema.forces import FORCE_TYPES, Force
from animc.schema.forms import ByShape, Choice, Flag, ImageFile, Kind, Many, RecordForm, SignalForm, Typed
from animc.schema.keys import Key, NumberKey, PairKey, SignalKey, TextKey
from animc.schema.objects import ObjectSpec
from animc.schema.spec import Problem, Spec

AXES_FADE = 0.25  # s in which a number fades, as the camera of a view with z takes or gives its room
_STEP = SignalForm(Kind.NUMBER, constant=True, positive=True)
_SCALE = Choice("linear", "log")


class ViewSpec(Spec):
    """A window on the world, with y up. A range left out fits all that happens."""

    x = PairKey(SignalForm(Kind.RANGE), "From left to right. A signal here moves the camera.")
    y = PairKey(SignalForm(Kind.RANGE), "From bottom to top.")
    z = PairKey(
        Choice("auto", otherwise=SignalForm(Kind.RANGE)),
        "Makes it a space of three dimensions, with z up. `auto` fits all that happens.",
    )
    azimuth = NumberKey(SignalForm(Kind.ANGLE), "With `z`: where it is seen from, from +x towards +y.", "30°")
    elevation = NumberKey(SignalForm(Kind.ANGLE), "With `z`: how far above the plane of x and y.", "25°")
    perspective = NumberKey(
        SignalForm(Kind.NUMBER, least=0, most=3),
        "With `z`: `false` is a parallel projection. A number is its strength, where `true` is 1.",
        "true",
    )
    stretch = Key[bool | None](
        Flag(),
        "Keeps both ranges, where otherwise one widens to keep circles round. With `z` the box is a cube; "
        "by default only ranges of very different sizes are stretched.",
    )

    def get(self, key: Key[Any]) -> Any:
        value = super().get(key)
        if key == "perspective" and isinstance(value, Formula) and value.text.lower() in ("yes", "no"):
            return Formula.read("true" if value.text.lower() == "yes" else "false", value.span)
        is_auto = key in ("x", "y") and isinstance(value, Formula) and value.text.strip() == "auto"
        return None if is_auto and self.has(ViewSpec.z) else value

    def problems(self) -> Iterator[Problem]:
        yield from self.only_with(ViewSpec.z, ViewSpec.azimuth, ViewSpec.elevation, ViewSpec.perspective)


class AxesSpec(Spec):
    """Grid, ticks and numbers."""

    x_label = TextKey(TEXT, "Words under the x axis.")
    y_label = TextKey(TEXT, "Words beside the y axis.")
    z_label = TextKey(TEXT, "Words beside the z axis, in a view with `z`.")
    grid = Key[bool](Flag(), "Whether grid lines are drawn.", True)
    x_step = NumberKey(
        SignalForm(Kind.TIME, constant=True, positive=True),
        "From one x tick to the next, as a number or a time; by default a round one.",
    )
    y_step = NumberKey(_STEP, "From one y tick to the next.")
    z_step = NumberKey(_STEP, "From one z tick to the next.")
    x_scale = Key[str](_SCALE, "With `log`, each power of ten takes the same length.", "linear")
    y_scale = Key[str](_SCALE, "The same for y.", "linear")
    style = Key[str](
        Choice("frame", "cross"), "Along the edges, or through the origin with arrowheads.", "frame"
    )

    def problems(self) -> Iterator[Problem]:
        for scale, step in ((AxesSpec.x_scale, AxesSpec.x_step), (AxesSpec.y_scale, AxesSpec.y_step)):
            if self.get(scale) == "log" and self.has(step):
                yield Problem(step, "a logarithmic axis has its ticks at powers of ten", f'remove "{step}"')

    def dimension_problems(self, has_depth: bool) -> Iterator[Problem]:
        for key in filter(self.has, () if has_depth else (AxesSpec.z_label, AxesSpec.z_step)):
            yield Problem(key, "a flat view has no z axis", ADD_Z)
        for scale in (AxesSpec.x_scale, AxesSpec.y_scale) if has_depth else ():
            if self.get(scale) == "log":
                hint = "draw log10(...) of the value, and say so in the label of the axis"
                yield Problem(scale, 'the axes of a view with "z" cannot be logarithmic', hint)


class BackgroundImageSpec(Spec):
    """An image as the background."""

    image = Key[DecodedImage](ImageFile(), "A file, scaled to cover the area.", required=True)


class ContainerKeys(Spec):
    objects = Key[tuple[ObjectSpec, ...]](Many(Typed("object")), "What is drawn; later ones on top.")


class StageKeys(ContainerKeys):
    """The scene or a panel: a part of the screen with its own coordinates."""

    is_stage: ClassVar[bool] = True

    view = Key[ViewSpec | str | None](
        ByShape(RecordForm(ViewSpec), Choice("auto")),
        "World coordinates with y up; without it, pixels with y down.",
    )
    axes = Key[AxesSpec | None](
        RecordForm(AxesSpec, switch=True), "`true` or a mapping: draws axes, with room made for them."
    )
    background = SignalKey[Signal | BackgroundImageSpec | None, Color | GradientNodes, Rgba | GradientValue](
        ByShape(RecordForm(BackgroundImageSpec), PAINT, marker="image"),
        "A colour, a gradient, `{image: file}` or `none`.",
    )
    forces = Key[tuple[Force, ...]](Many(Typed("force", FORCE_TYPES)), "What acts on its bodies.")

    @property
    def stretched(self) -> bool:
        return any(self.logs) or (isinstance(self.view, ViewSpec) and bool(self.view.stretch))

    @property
    def has_depth(self) -> bool:
        return isinstance(self.view, ViewSpec) and self.view.has(ViewSpec.z)

    def hidden_motion(self, entity: Any) -> HiddenMotion:
        view = entity.part(StageKeys.view) if self.has_depth and self.has_axes else None
        values = (*view.values.by_name().values(), entity.inside.size) if view else ()
        return HiddenMotion(glide=AXES_FADE * any(node.varies for node in nodes_of(values)))

    @property
    def logs(self) -> tuple[bool, bool]:
        if self.axes is None or self.has_depth:
            return False, False
        return self.axes.x_scale == "log", self.axes.y_scale == "log"

    @property
    def has_axes(self) -> bool:
        return self.axes is not None
