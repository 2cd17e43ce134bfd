"""The object types by name. A type's module is imported when a scene uses it, to keep start-up short."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any, ClassVar

from animc.bind.entity import Entity
from animc.frame.builder import Builder
from animc.schema.behaviour import EntitySpec

_BUILDERS = {
    "circle": "shapes.circle.CircleBuilder",
    "ellipse": "shapes.ellipse.EllipseBuilder",
    "rect": "shapes.rect.RectBuilder",
    "polygon": "shapes.polygon.PolygonBuilder",
    "star": "shapes.star.StarBuilder",
    "line": "shapes.line.LineBuilder",
    "path": "shapes.path.PathBuilder",
    "image": "shapes.image.ImageBuilder",
    "arrow": "annotations.arrow.ArrowBuilder",
    "spring": "annotations.spring.SpringBuilder",
    "arc": "annotations.arc.ArcBuilder",
    "brace": "annotations.brace.BraceBuilder",
    "dimension": "annotations.dimension.DimensionBuilder",
    "point": "geometry.point.PointBuilder",
    "angle": "geometry.angle.AngleBuilder",
    "ground": "mechanics.ground.GroundBuilder",
    "rod": "mechanics.rod.RodBuilder",
    "rope": "mechanics.rope.RopeBuilder",
    "pulley": "mechanics.pulley.PulleyBuilder",
    "hinge": "mechanics.hinge.HingeBuilder",
    "free_body": "mechanics.free_body.FreeBodyBuilder",
    "ray": "optics.ray.RayBuilder",
    "lens": "optics.lens.LensBuilder",
    "wire": "circuits.parts.WireBuilder",
    "battery": "circuits.parts.BatteryBuilder",
    "resistor": "circuits.parts.ResistorBuilder",
    "lamp": "circuits.lamp.LampBuilder",
    "capacitor": "circuits.parts.CapacitorBuilder",
    "inductor": "circuits.parts.InductorBuilder",
    "switch": "circuits.switch.SwitchBuilder",
    "diode": "circuits.parts.DiodeBuilder",
    "ammeter": "circuits.parts.AmmeterBuilder",
    "voltmeter": "circuits.parts.VoltmeterBuilder",
    "curve": "plot.curve.CurveBuilder",
    "field": "plot.field.FieldBuilder",
    "grid": "plot.grid.GridBuilder",
    "text": "text.text.TextBuilder",
    "derivation": "text.derivation.DerivationBuilder",
    "table": "text.table.TableBuilder",
    "code": "listings.listing.CodeBuilder",
    "network": "networks.network.NetworkBuilder",
    "array": "programs.array.ArrayBuilder",
    "variables": "programs.variables.VariablesBuilder",
    "group": "containers.group.GroupBuilder",
    "combine": "containers.combine.CombineBuilder",
    "magnifier": "containers.magnifier.MagnifierBuilder",
    "panel": "containers.panel.PanelBuilder",
    "plot": "plot.plot.PlotBuilder",
    "scene": "containers.scene.EmbeddedSceneBuilder",
}

# What a type is in a view with z, where the reader looks here instead. Its spec derives from `InSpace`
# (schema/space/keys.py), and mostly from the flat type's spec too. A type may be only here.
# One that is in both has the same keys in both, as the JSON Schema and the reference describe it once.
_IN_SPACE = {
    "sphere": "space.sphere.SphereBuilder",
    "cuboid": "space.cuboid.CuboidBuilder",
    "cylinder": "space.cylinder.CylinderBuilder",
    "cone": "space.cylinder.ConeBuilder",
    "surface": "space.surface.SurfaceBuilder",
    "curve": "space.curve.SpaceCurveBuilder",
    "field": "space.field.SpaceFieldBuilder",
    "point": "space.segments.SpacePointBuilder",
    "line": "space.segments.SpaceLineBuilder",
    "spring": "space.segments.SpaceSpringBuilder",
    "arrow": "space.arrow.SpaceArrowBuilder",
    "polygon": "space.flat_shapes.SpacePolygonBuilder",
    "circle": "space.flat_shapes.SpaceCircleBuilder",
    "ellipse": "space.flat_shapes.SpaceEllipseBuilder",
    "rect": "space.flat_shapes.SpaceRectBuilder",
    "arc": "space.flat_shapes.SpaceArcBuilder",
    "group": "containers.group.GroupBuilder",
}
# These are the same there, and face the viewer. All other types are refused.
_FACING = ("text", "derivation", "table", "code", "image", "magnifier", "panel", "plot", "scene")


class ObjectTypes(Mapping[str, type[EntitySpec]]):
    """The spec class of each type."""

    _builders: ClassVar[dict[type[EntitySpec], type[Builder[Any]]]] = {}

    def __init__(self, paths: Mapping[str, str]) -> None:
        self._paths = paths

    def __getitem__(self, name: str) -> type[EntitySpec]:
        module, _, class_name = self._paths[name].rpartition(".")
        builder: type[Builder[Any]] = getattr(import_module(f"animc.objects.{module}"), class_name)
        self._builders[builder.spec_type] = builder
        return builder.spec_type

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def builder_for(self, entity: Entity) -> Builder:
        spec_type = next(base for base in type(entity.spec).__mro__ if base in self._builders)
        return self._builders[spec_type](entity)


OBJECT_TYPES = ObjectTypes(
    _BUILDERS | _IN_SPACE | _BUILDERS
)  # all of them, each as it is in a flat view if it can be
FLAT_TYPES = ObjectTypes(_BUILDERS)
SPACE_TYPES = ObjectTypes(_IN_SPACE | {name: _BUILDERS[name] for name in _FACING})
