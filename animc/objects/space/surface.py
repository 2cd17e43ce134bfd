"""The `surface` object: the graph of a function of two variables, or a surface that two parameters trace."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from animc import color, limits
from animc.bind.entity import Entity
from animc.diagnostics import InputError
from animc.effects.space_lines import strokes
from animc.evaluate.field_sampler import FieldSampler
from animc.expr.graph import Node
from animc.expr.values import Color, Value
from animc.frame.builder import BuildContext
from animc.geometry.solids.cutting import faces_in_box, faces_where, level_lines
from animc.geometry.solids.faces import TriangleMesh
from animc.geometry.solids.surfaces import sample_surface
from animc.geometry.solids.vectors import units
from animc.geometry.space.affine import Affine3
from animc.objects.space.box import SampleBox
from animc.objects.space.builder import DrawnInSpace, SampledBuilder, projected
from animc.objects.space.copies import PlacedCopies
from animc.scenegraph.depth import Mesh, MeshLines, Primitive
from animc.scenegraph.lighting import shaded
from animc.scenegraph.nodes import SceneNode
from animc.scenegraph.paints import rgba, unit_colors
from animc.schema.forms import Kind, RecordForm, SignalForm
from animc.schema.keys import AnyKey, ColorKey, Key, NumberKey, PairKey, TripleKey, Values
from animc.schema.space.keys import SpaceExtent
from animc.schema.spec import Problem, Spec

_RANGE = SignalForm(Kind.RANGE)
_RANGES = PairKey.named("first range"), PairKey.named("second range")  # binding adds those that are written
_COLOR_SCALE = 24.0  # px that the whole range of a channel counts as, when the surface is refined
_TINT = 0.3  # of white in the theme's accent, since a large area of it is heavy
_DARK_MESH, _LIGHT_MESH = (0.04, 0.08, 0.14, 0.33), (1.0, 1.0, 1.0, 0.3)
_MAP_SHADING = 0.6  # for a `fill` that varies, whose colours carry meaning


class SurfaceRangeSpec(Spec):
    """What a surface covers."""

    x = PairKey(_RANGE, "For `z`; by default the view's.")
    y = PairKey(_RANGE, "For `z`; by default the view's.")
    u = PairKey(_RANGE, "For `point`; by default 0 to 1.")
    v = PairKey(_RANGE, "For `point`; by default 0 to 1.")


class SurfaceSpec(DrawnInSpace):
    """In space: the graph of `z`, or a `point` traced by `u` and `v`. It breaks at poles and jumps."""

    usual_paint = ("fill", "accent")
    stroke_is_halo = True
    stroke_weight = 1 / 3
    refused = (DrawnInSpace.dash,)

    z = NumberKey(SignalForm(Kind.NUMBER, sampled=True), "A formula of `x` and `y`.")
    point = TripleKey(SignalForm(Kind.POINT, sampled=True), "A formula of `u` and `v`.")
    range = Key[SurfaceRangeSpec | None](RecordForm(SurfaceRangeSpec), "Of `x` and `y`, or of `u` and `v`.")
    fill = ColorKey(
        SignalForm(Kind.COLOR, sampled=True),
        "A colour, or a formula of `x`, `y` and `z`, and of `u` and `v`. `none` leaves only the mesh.",
    )
    stroke = ColorKey(SignalForm(Kind.COLOR), "The colour of its mesh; `none` removes that.")
    mesh = PairKey(
        SignalForm(Kind.SIZE, least=0, most=1000, whole=True),
        "How many strips the lines of its mesh divide each range into.",
        "12",
    )
    resolution = PairKey(
        SignalForm(Kind.SIZE, constant=True, least=1, whole=True),
        "The cells along each range. Those in which it bends are divided further.",
        "48",
    )

    @property
    def parameters(self) -> tuple[str, str]:
        return ("u", "v") if self.has(SurfaceSpec.point) else ("x", "y")

    @property
    def samples(self) -> tuple[str, ...]:
        """No more than it needs, as they hide the scene's own names."""
        return tuple(dict.fromkeys(self.parameters + ("x", "y", "z") * self.has(SurfaceSpec.fill)))

    @property
    def follows_view(self) -> bool:
        return self.has(SurfaceSpec.z) and not all(self._has_range(name) for name in "xy")

    def _has_range(self, name: str) -> bool:
        return bool(self.range and name in self.range.given)

    def declared_by_itself(self, entity: Any) -> tuple[AnyKey, ...]:
        for key, name in zip(_RANGES, self.parameters, strict=True):
            if self._has_range(name):
                compute = partial(_written_range, entity, name)
                entity.values.lazies[key] = entity.lazy(key, self.where(SurfaceSpec.range), compute)
        return ()

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of("a surface", SurfaceSpec.z, SurfaceSpec.point)
        if self.has(SurfaceSpec.dash):
            yield Problem(SurfaceSpec.dash, "the mesh of a surface cannot be dashed", "remove it")
        first, second = self.parameters
        for name in (name for name in "xyuv" if self._has_range(name) and name not in self.parameters):
            message = f'a surface with "{"z" if first == "x" else "point"}" has no range of "{name}"'
            yield Problem(SurfaceSpec.range, message, f"write range: {{{first}: [0, 1], {second}: [0, 1]}}")

    def traced(self, values: Values, samples: Mapping[str, Node]) -> tuple[Node, ...]:
        return values.get(SurfaceSpec.point) or (samples["x"], samples["y"], values[SurfaceSpec.z])

    def space_extents(self, values: Values, samples: Mapping[str, Node]) -> list[SpaceExtent]:
        number = values[SurfaceSpec.rotation].graph.number
        usual = (number(0), number(1)) if self.has(SurfaceSpec.point) else None
        ranges = {name: values.get(key) or usual for key, name in zip(_RANGES, self.parameters, strict=True)}
        return [SpaceExtent(self.traced(values, samples), ranges=ranges)]


def _written_range(surface: Entity, name: str) -> Value:
    return surface.inner[SurfaceSpec.range][0].values[SurfaceRangeSpec.keys[name]]  # type: ignore[index]


class SurfaceBuilder(SampledBuilder[SurfaceSpec]):
    spec_type = SurfaceSpec

    def __init__(self, entity: Entity[SurfaceSpec]) -> None:
        super().__init__(entity)
        values, slots = entity.values, entity.sample_slots
        point = self.spec.traced(values, {name: entity.graph.read(slot) for name, slot in slots.items()})
        for name in (name for name in slots if name not in self.spec.parameters):
            if any(slots[name] in node.reads for node in point):
                key, (first, second) = "z" if SurfaceSpec.z in values else "point", self.spec.parameters
                hint = (
                    f'write it with {first} and {second}; if the scene has a "{name}" of its own, rename that'
                )
                raise InputError(f'a surface\'s "{key}" cannot read "{name}"', self.spec.where(key), hint)
        self._points, fill = (
            FieldSampler(entity, point),
            FieldSampler(entity, values[SurfaceSpec.fill].channels),
        )
        self._colors = None if fill.is_uniform else fill
        self._samplers = [one for one in (self._points, self._colors) if one]
        self.live = any(one.changing for one in self._samplers)
        if SurfaceSpec.stroke in values and not self.spec.has(SurfaceSpec.stroke):
            message = "a step changes the stroke of this surface, which has no value to start from"
            raise InputError(message, self.spec.span, 'write a "stroke" for it')

    def drawn_values(self) -> dict[str, Value]:
        own, values = self.entity.values, super().drawn_values()
        fill = own[SurfaceSpec.fill]
        is_chosen = any(one.spec.has(SurfaceSpec.fill) for one in (self.entity, *self.entity.groups_around()))
        if not (is_chosen or any(part.reads for part in fill.channels)):  # a step may choose one
            tint = _TINT * (color.luminance(self.palette.paper) > 0.5)
            fill = Color((*(part + (255 - part) * tint for part in fill.channels[:3]), fill.channels[3]))
        return values | own.only(*_RANGES) | ({} if self._colors else {SurfaceSpec.fill: fill})

    def sampled_nodes(self, context: BuildContext, copy: PlacedCopies) -> list[SceneNode]:
        (box, to_eye), props, frame = SampleBox.around(context.transform), context.props, context.frame
        read = [(one.inputs(frame.state), one.px_lengths(frame.state)) for one in self._samplers]
        inputs = box, [props.get(key) for key in _RANGES], read
        faces = frame.memo.keep((self, context.row, "faces"), inputs, lambda: self._sampled(context, box))
        if copy.reveal[0] < 1:
            faces = faces_where(faces, faces.places[:, 0] - copy.reveal[0])
        return projected(copy, self._drawn(copy, faces, to_eye)) if len(faces.triangles) else []

    def _sampled(self, context: BuildContext, box: SampleBox) -> TriangleMesh:
        state, names, colors = context.frame.state, self.spec.parameters, self._colors
        usual = [(0.0, 1.0)] * 2 if "u" in names else box.own_ranges()[:2].tolist()
        ranges = [context.props.get(key, ends) for key, ends in zip(_RANGES, usual, strict=True)]

        def table_at(places: np.ndarray, colored: bool = False) -> np.ndarray:
            given = dict.fromkeys("xyz", places[:, 0])
            for name, (start, end), share in zip(names, ranges, places.T, strict=True):
                given[name] = start * (1 - share) + end * share
            own = self._points(state, context.row, **given)
            points = box.from_own.points(own.T)
            if not (colored and colors):
                return points
            channels = colors(state, context.row, **given | dict(zip("xyz", own, strict=True)))
            return np.column_stack([points, unit_colors(channels.T) * _COLOR_SCALE])

        across, along = (max(round(cells), 1) for cells in context.props[SurfaceSpec.resolution])
        copies = self.entity.copies.size(state) if self.entity.copies else 1
        where = self.spec.where(SurfaceSpec.resolution)
        hint = 'give it a lower "resolution"; each cell has two faces, and is divided further where it bends'
        limits.require_within(2.0 * across * along * copies, limits.FACES, "faces", where, hint)
        with_colors = partial(table_at, colored=True) if colors else None
        faces = sample_surface(table_at, (across, along), *box.ends, with_colors, where)
        return faces_in_box(faces, *box.ends)

    def _drawn(self, copy: PlacedCopies, faces: TriangleMesh, to_eye: Affine3) -> Iterable[Primitive]:
        props, stroke = copy.props, copy.colors(SurfaceSpec.stroke)
        fill = faces.places[:, 2:] / _COLOR_SCALE if self._colors else copy.colors(SurfaceSpec.fill)
        width, strips = (
            props[SurfaceSpec.stroke_width] * float(copy.zoom[0]),
            np.rint(props[SurfaceSpec.mesh]),
        )
        if fill is None:
            if SurfaceSpec.stroke not in props:
                stroke = unit_colors(np.array([self.palette.muted]))
            return () if stroke is None else strokes(to_eye.points(_wires(faces, strips)), stroke, width)
        if SurfaceSpec.stroke not in props:
            stroke = _mesh_on(fill)
        lines = None
        if stroke is not None and width > 0 and strips.any():
            red, green, blue, alpha = stroke[0].tolist()
            coordinates = np.where(strips > 0, faces.places[:, :2] * strips, 0.5)
            lines = MeshLines(coordinates, (red, green, blue, alpha), width)
        normals, strength = units(to_eye.vectors(faces.normals)), _MAP_SHADING if self._colors else 1.0
        front, back = (shaded(fill, side, strength) for side in (normals, -normals))
        return [Mesh(to_eye.points(faces.points), faces.triangles, front, back, lines)]


def _mesh_on(fill: np.ndarray) -> np.ndarray:
    """Dark, but light on a dark fill. It passes smoothly from one to the other while a fill changes."""
    mean = rgba((fill.cumsum(axis=0)[-1] * (255 / len(fill))).tolist())
    return np.array([color.mix(_LIGHT_MESH, _DARK_MESH, (color.luminance(mean) - 0.08) / 0.01)])


def _wires(faces: TriangleMesh, strips: np.ndarray) -> np.ndarray:
    """The lines of its mesh. The outermost lie a little inside, so that they cross its faces."""
    places = (faces.places[:, :2] * (1 + 2e-6) - 1e-6) * strips
    return np.concatenate([level_lines(faces, places[:, n]) for n in range(2)])
