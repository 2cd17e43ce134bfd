"""The theme, and the colours and sizes that objects get where they name none."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from animc import color
from animc.bind.entity import BoundRecord, Entity, Space
from animc.bind.records import bind_key, bind_named, declare_keys
from animc.color import Rgba
from animc.diagnostics import InputError
from animc.expr.values import Color, GradientNodes, Value, color_of
from animc.schema import theme as themes
from animc.schema.common_forms import ANCHORS
from animc.schema.document import Document
from animc.schema.forms import Kind, SignalForm
from animc.schema.keys import AnyKey, NumberKey, ValueKey
from animc.schema.objects import AreaKeys, ObjectSpec
from animc.schema.stages import BackgroundImageSpec, StageKeys
from animc.schema.text_box import TextBoxSpec
from animc.schema.theme import Palette, Theme, ThemeSpec

_INHERITED = (ObjectSpec.fill, ObjectSpec.stroke, ObjectSpec.stroke_width, ObjectSpec.dash)
THEME_COLORS = ValueKey.named("theme.colors")  # a value of the scene: a colour for each piece
_FONT_SIZE = NumberKey.named("font_size")


def _rgba(value: Color) -> Rgba | None:
    r, g, b, a = (channel.constant for channel in value.channels)
    return None if r is None or g is None or b is None or a is None else (r, g, b, a)


def _custom_theme(scene: Entity[Document]) -> dict[str, Any]:
    """The values of a theme that is written as a mapping, by key."""
    spec = scene.spec.theme
    if not isinstance(spec, ThemeSpec):
        return {}
    given = declare_keys(BoundRecord(spec), scene, scene.scope, "theme.").values.by_name()
    if spec.accents:
        form = SignalForm(Kind.COLOR, constant=True)
        given["accents"] = [bind_key(scene, accent, form, "theme.accents") for accent in spec.accents]
    try:
        return {
            name: tuple(map(_constant, value)) if name == "accents" else _constant(value)
            for name, value in given.items()
        }
    except ValueError:
        raise InputError("a theme is made of plain numbers and colours", spec.span) from None


def _constant(value: Any) -> Any:
    known = _rgba(value) if isinstance(value, Color) else value.constant
    if known is None:
        raise ValueError(value)
    return known


def _palette_on(scene: Entity[Document], paper: Rgba | None, custom: dict[str, Any]) -> Palette:
    spec = scene.spec.theme
    base = spec.base if isinstance(spec, ThemeSpec) else spec if scene.spec.has(Document.theme) else None
    palette = themes.PALETTES[base or (themes.base_for(paper) if paper else "light")]
    own = {name: custom[name] for name in ("ink", "muted", "grid", "accents") if name in custom}
    return themes.on_paper(palette._replace(**own), paper or palette.paper)._replace(**own)


def is_portrait(scene: Entity[Document]) -> bool:
    """A tall scene inside a landscape one is not: it is seen on a wide screen, beside other text."""
    width, height = (node.data for node in scene.values[Document.size])
    return themes.is_portrait(width, height) and not scene.spec.given.get("in_landscape")


def bind_theme(scene: Entity[Document]) -> Theme:
    custom, spec = _custom_theme(scene), scene.spec.theme
    width, height = (node.data for node in scene.values[Document.size])
    unit = themes.unit_for(width, height, is_portrait(scene)) * custom.get("scale", 1.0)
    return Theme(
        _palette_on(scene, custom.get("paper"), custom),
        spec.font if isinstance(spec, ThemeSpec) else None,
        custom.get("font_size", themes.FONT_SIZE_AT_720P * unit),
        custom.get("stroke_width", themes.STROKE_WIDTH_AT_720P * unit),
        unit,
    )


def declare_theme_colors(scene: Entity[Document]) -> None:
    """They are bound after the rest of the theme, as they may name its accents."""
    spec = scene.spec.theme
    if not (isinstance(spec, ThemeSpec) and spec.colors):
        return

    def compute() -> tuple[Color, ...]:
        form = SignalForm(Kind.COLOR, constant=True)
        colors = bind_named(scene, spec.colors, form, THEME_COLORS, scene.scope)
        for (_, signal), value in zip(spec.colors, colors, strict=True):
            if _rgba(value) is None:
                raise InputError("a theme is made of plain numbers and colours", signal.span)
        return colors

    scene.values.lazies[THEME_COLORS] = scene.lazy(THEME_COLORS, spec.where(ThemeSpec.colors), compute)


def palette_of(space: Space) -> Palette:
    """The theme's colours, made legible on the background of the scene or panel."""
    stage = space.stage
    around = stage.space.palette.get() if stage.parent else stage.binding.theme.get().palette
    background = stage.spec.get(StageKeys.background)
    seen = (
        background.image.mean_color
        if isinstance(background, BackgroundImageSpec) and background.was_read(BackgroundImageSpec.image)
        else None
    )
    paper = _over_paper(
        around.paper, _mean_color(_at_first(stage, stage.values.get(StageKeys.background))) or seen
    )
    return _palette_on(stage.root, paper, _custom_theme(stage.root)) if paper else around


def _at_first(entity: Entity, paint: Value | None) -> Value | None:
    return paint and entity.binding.changes.at_first(paint)


def _mean_color(paint: Value | None) -> Rgba | None:
    if not isinstance(paint, Color | GradientNodes):
        return None
    known = [
        rgba for rgba in map(_rgba, paint.colors if isinstance(paint, GradientNodes) else (paint,)) if rgba
    ]
    r, g, b, a = (math.fsum(rgba[n] for rgba in known) / max(1, len(known)) for n in range(4))
    return r, g, b, a


def _over_paper(paper: Rgba, cover: Rgba | None) -> Rgba | None:
    """What a colour looks like over the paper, if it shows at all."""
    if cover is None or cover[3] == 0:
        return None
    r, g, b, _ = color.mix(paper, (cover[0], cover[1], cover[2], 1.0), cover[3])
    return float(round(r)), float(round(g)), float(round(b)), 1.0


def declare_defaults(entity: Entity, accents: Iterator[int]) -> None:
    """Fills in what an object's keys leave out. `accents` hands out the theme's accents in turn."""
    spec, graph, lazies = entity.spec, entity.graph, entity.values.lazies
    fill, stroke = ObjectSpec.fill, ObjectSpec.stroke

    def default(key: AnyKey, compute: Callable[[], Any]) -> None:
        if key in spec.keys and not spec.has(key) and key not in lazies:
            lazies[key] = entity.lazy(key, spec.span, compute)

    if spec.default_paint:
        if any(group.spec.merges for group in entity.groups_around()):
            accents = iter([0])  # it is not drawn itself, so it uses up no colour
        for key in (fill,) if spec.stroke_is_halo else _INHERITED:
            owners = (
                group for group in entity.groups_around() if group.spec.has(key) and key in group.values
            )
            if group := next(owners, None):
                default(key, group.values.lazies[key].get)
        name, role = spec.default_paint
        key = fill if name == "fill" else stroke
        if key == stroke and fill in lazies:
            default(key, lambda: _outline_for(entity, entity.values[fill]))
        elif key not in lazies and (key == stroke or stroke not in lazies or spec.stroke_is_halo):
            default(key, partial(_theme_color, entity, next(accents) if role == "accent" else None))
    if entity.space.has_depth and (spec.is_group or not spec.faces_viewer):
        default(ObjectSpec.axis, lambda: (graph.number(0), graph.number(0), graph.number(1)))
    theme = entity.binding.theme
    if spec.merges or not spec.is_group:
        default(ObjectSpec.stroke_width, lambda: graph.number(theme.get().stroke_width * spec.stroke_weight))
    if spec.has(ObjectSpec.label) or spec.keys.get(_FONT_SIZE) is not ObjectSpec.font_size:
        default(_FONT_SIZE, lambda: graph.number(theme.get().font_size))
    if spec.fills_area and AreaKeys.area not in lazies:
        lazies[AreaKeys.area] = entity.lazy(
            AreaKeys.area, spec.where(AreaKeys.area), partial(_named_area, entity)
        )


def _theme_color(entity: Entity, accent: int | None) -> Color:
    palette = entity.space.palette.get()
    if text_box := entity.text_box:
        behind = _over_paper(
            palette.paper, _mean_color(_at_first(entity, text_box.values.get(TextBoxSpec.fill)))
        )
        palette = themes.on_paper(palette, behind or palette.paper)
    return color_of(
        entity.graph, palette.ink if accent is None else palette.accents[accent % len(palette.accents)]
    )


def _outline_for(entity: Entity, fill: Value) -> Value:
    """A line takes its fill as its colour, but solid, since a fill is often a faint shade."""
    if not isinstance(fill, Color):
        return fill
    if fill.channels[3].constant == 0:
        return _theme_color(entity, None)
    if not entity.spec.has_inside:
        return fill
    return Color((*fill.channels[:3], entity.graph.number(1)))


def _named_area(panel: Entity) -> Value:
    """A side is half of the whole, a corner a quarter, and the centre the middle half each way."""
    written, box = panel.spec.get(AreaKeys.area), []
    name = written if isinstance(written, str) else None
    for whole, anchor in zip(panel.space.size, ANCHORS[name or "center"], strict=True):
        share = 1.0 if name is None or (anchor == 0.5 and name != "center") else 0.5
        box.append((whole * (anchor * (1 - share)), whole * share))
    (left, width), (top, height) = box
    return left, top, width, height
