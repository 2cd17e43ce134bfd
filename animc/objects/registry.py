"""Which painter draws which type of object. Each is imported only when a scene needs it."""

from __future__ import annotations

from importlib import import_module

from animc.bind.entity import Entity
from animc.frame.builder import Painter
from animc.schema import annotations as notes
from animc.schema import containers, document, embedded, shapes

_PAINTERS: dict[type, str] = {
    document.Document: "containers.panel.StagePainter",
    containers.GroupSpec: "containers.panel.GroupPainter",
    containers.PanelSpec: "containers.panel.StagePainter",
    containers.PlotSpec: "plot.plot.PlotPainter",
    embedded.EmbeddedSceneSpec: "containers.scene.InsetPainter",
    notes.TextSpec: "text.text.LabelPainter",
    notes.ArrowSpec: "annotations.arrow.ArrowPainter",
    notes.SpringSpec: "annotations.spring.SpringPainter",
    notes.ArcSpec: "annotations.arc.ArcPainter",
    notes.CurveSpec: "plot.curve.CurvePainter",
    notes.FieldSpec: "plot.field.FieldPainter",
    shapes.CircleSpec: "shapes.shape.CirclePainter",
    shapes.EllipseSpec: "shapes.shape.EllipsePainter",
    shapes.RectSpec: "shapes.shape.RectPainter",
    shapes.PolygonSpec: "shapes.shape.PolygonPainter",
    shapes.StarSpec: "shapes.shape.StarPainter",
    shapes.LineSpec: "shapes.shape.LinePainter",
    shapes.PathSpec: "shapes.shape.OutlinePainter",
    shapes.ImageSpec: "shapes.shape.ImagePainter",
}


def painter_for(entity: Entity) -> Painter:
    module, name = _PAINTERS[type(entity.spec)].rsplit(".", 1)
    return getattr(import_module(f"animc.objects.{module}"), name)(entity)
