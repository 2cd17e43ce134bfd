"""The object types by name. A type's module is imported when a scene uses it, to keep start-up short."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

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


class ObjectTypes(Mapping[str, type[EntitySpec]]):
    """The spec class of each type."""

    def __init__(self) -> None:
        self._builders: dict[type[EntitySpec], type[Builder[Any]]] = {}

    def __getitem__(self, name: str) -> type[EntitySpec]:
        module, _, class_name = _BUILDERS[name].rpartition(".")
        builder: type[Builder[Any]] = getattr(import_module(f"animc.objects.{module}"), class_name)
        self._builders[builder.spec_type] = builder
        return builder.spec_type

    def __iter__(self) -> Iterator[str]:
        return iter(_BUILDERS)

    def __len__(self) -> int:
        return len(_BUILDERS)

    def builder_for(self, entity: Entity) -> Builder:
        spec_type = next(base for base in type(entity.spec).__mro__ if base in self._builders)
        return self._builders[spec_type](entity)


OBJECT_TYPES = ObjectTypes()
