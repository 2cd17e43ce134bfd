"""Which painter draws which type of object. Each is imported only when a scene needs it."""

from __future__ import annotations

from importlib import import_module

from animc.bind.entity import Entity
from animc.compose.sketch import Painter
from animc.scene import annotations as notes
from animc.scene import containers, document, embedded, shapes

_PAINTERS: dict[type, str] = {
    document.Document: "stages.StagePainter",
    containers.Group: "stages.GroupPainter",
    containers.Panel: "stages.StagePainter",
    containers.Plot: "plots.PlotPainter",
    embedded.Embedded: "insets.InsetPainter",
    notes.Label: "labels.LabelPainter",
    notes.Arrow: "arrows.ArrowPainter",
    notes.Spring: "springs.SpringPainter",
    notes.Arc: "arcs.ArcPainter",
    notes.Curve: "curves.CurvePainter",
    notes.Field: "fields.FieldPainter",
    shapes.Circle: "figures.CirclePainter",
    shapes.Ellipse: "figures.EllipsePainter",
    shapes.Rect: "figures.RectPainter",
    shapes.Polygon: "figures.PolygonPainter",
    shapes.Star: "figures.StarPainter",
    shapes.Line: "figures.LinePainter",
    shapes.Outline: "figures.OutlinePainter",
    shapes.Picture: "figures.ImagePainter",
}


def painter_for(entity: Entity) -> Painter:
    module, name = _PAINTERS[type(entity.spec)].split(".")
    return getattr(import_module(f"animc.compose.{module}"), name)(entity)
