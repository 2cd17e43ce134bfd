"""The colours that rays, glass, mirrors and stops have where they name none."""

from __future__ import annotations

from collections.abc import Callable

from animc.bind.entity import Entity
from animc.expr.functions import clamp
from animc.expr.values import Color, color_of, map_nodes
from animc.geometry.optics.spectrum import VISIBLE, spectral_channel
from animc.schema.keys import AnyKey
from animc.schema.objects import ObjectSpec
from animc.schema.optics.keys import OpticalKeys, RaySpec

_GLASS_EDGE = 2 / 3  # of the theme's stroke width
_STOP_WIDTH = 2.0


def declare_colors(entity: Entity) -> None:
    spec, graph, owners = entity.spec, entity.graph, (entity, *entity.groups_around())

    def is_written(*keys: AnyKey) -> bool:
        return any(one.spec.has(key) for one in owners for key in keys)

    def default(key: AnyKey, compute: Callable[[], object]) -> None:
        entity.values.lazies[key] = entity.lazy(key, spec.span, compute)

    def themed(name: str) -> Color:
        return color_of(graph, entity.space.palette.get().named()[name])

    def width(weight: float) -> None:
        if not is_written(ObjectSpec.stroke_width):
            default(
                ObjectSpec.stroke_width,
                lambda: graph.number(entity.binding.theme.get().stroke_width * weight),
            )

    if isinstance(spec, RaySpec) and (RaySpec.wavelength in entity.values or spec.is_white):
        if not (spec.has(ObjectSpec.stroke) or spec.has(ObjectSpec.fill)):
            default(
                ObjectSpec.stroke,
                lambda: themed("ink") if spec.is_white else _of_light(entity, themed("muted")),
            )
    elif is_written(ObjectSpec.fill, ObjectSpec.stroke):
        return
    elif isinstance(spec, RaySpec):
        default(ObjectSpec.stroke, lambda: themed("accent2"))
    elif OpticalKeys.refractive_index in entity.values:
        default(ObjectSpec.fill, lambda: _of_glass(entity, themed("accent1"), themed("paper")))
        default(ObjectSpec.stroke, lambda: themed("accent1"))
        width(_GLASS_EDGE)
    elif spec.get(OpticalKeys.mirror):
        default(ObjectSpec.stroke, lambda: themed("ink"))
    elif spec.get(OpticalKeys.opaque) and spec.default_paint:
        is_line = spec.default_paint[0] == "stroke"
        default(ObjectSpec.stroke if is_line else ObjectSpec.fill, lambda: themed("muted"))
        if is_line:
            width(_STOP_WIDTH)


def _of_light(ray: Entity, unseen: Color) -> Color:
    graph, wavelength = ray.graph, ray.values[RaySpec.wavelength]
    seen = Color((*(graph.call(spectral_channel, wavelength, fixed=(n,)) for n in range(3)), graph.number(1)))
    is_visible = (wavelength >= VISIBLE[0]) & (wavelength <= VISIBLE[1])
    return map_nodes(is_visible.select, seen, unseen)


def _of_glass(medium: Entity, tint: Color, paper: Color) -> Color:
    """The denser the darker. Air takes the tint out of what lies beneath it."""
    excess = medium.values[OpticalKeys.refractive_index] - 1
    glass = Color((*tint.channels[:3], clamp(0.05 + 0.25 * excess, 0.05, 0.4)))
    air = Color((*paper.channels[:3], medium.graph.number(0.8)))
    return map_nodes((excess < 0.001).select, air, glass)
