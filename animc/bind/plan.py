"""A scene with every name resolved: what the simulation and the drawing work from."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from animc.bind.entity import Binding, Entity
from animc.bind.formulas.references import named_copies, named_grid
from animc.bind.formulas.signals import ANY, bind_signal
from animc.bind.timing import has_pauses
from animc.diagnostics import InputError, Source, Span
from animc.expr import stateful_ops
from animc.expr.graph import Node, walk
from animc.expr.signal import Formula
from animc.expr.state import Slot
from animc.expr.values import Value, WrongKind, map_nodes, nodes_of
from animc.immutable import immutable
from animc.schema.document import Document

if TYPE_CHECKING:
    from animc.bind.steps.storyboard import Storyboard


@immutable()
class Settings:
    """The scene's size, timing and integrator, with the defaults filled in."""

    size: tuple[int, int]
    duration: Fraction
    hold: Fraction
    fps: Fraction
    dt: Fraction
    integrator: str
    tolerance: float


@immutable()
class Plan:
    """It owns the entities and their formulas, which can be used only for as long as it is kept."""

    settings: Settings
    scene: Entity[Document]
    params: dict[str, Value]  # before any step changes them
    storyboard: Storyboard | None = None

    def __del__(self, is_exiting: Callable[[], bool] = sys.is_finalizing) -> None:
        if not is_exiting():  # by then this module's names may be gone, hence the default
            unlink(self.scene)

    @property
    def binding(self) -> Binding:
        return self.scene.binding

    def formula(self, text: str) -> Value:
        """A formula from outside the file, such as a column of data. It may have a value for each copy."""
        formula = Formula.read(text, Span(Source("the formula asked for", text), 1, 1, len(text)))
        site = self.scene.site("column", follows_t=True)
        try:
            over = named_copies(formula.tree, site) or named_grid(formula.tree, site)
            value = bind_signal(formula, ANY, replace(site, reducing=over))
            if over and over.is_grid:
                value = map_nodes(lambda node: stateful_ops.each(node, over), value)
        except WrongKind as error:
            raise error.at(formula.span) from None
        refuse_reading(nodes_of(value), video_slots(self.scene), formula.span)
        return value


def unlink(scene: Entity[Document]) -> None:
    """Empties the entities, so that their images and tables are freed without the garbage collector.

    Parents and children, scopes and lazy values point at each other, as a formula may name any object.
    """
    binding, entities = scene.binding, list(scene.subtree())
    scopes = {scope for entity in entities for scope in entity.scope.outwards()}
    for part in (*binding.resolver.declared, *scopes, *entities, binding.resolver, binding):
        vars(part).clear()


def video_slots(scene: Entity[Document]) -> dict[Slot, tuple[str, str]]:
    """The slots of the video and its layout, with the message and hint for a simulation that reads it."""
    unknown: dict[Slot, tuple[str, str]] = {}
    for entity in scene.subtree():
        if entity.inside and not entity.inside.fixed:
            message = "in a moving or automatic view, the simulation cannot use px"
            if entity.copies:
                message = "in a copied panel with a view, the simulation cannot use px"
            elif entity.inside.has_depth:
                message = 'in a view with "z", the simulation cannot use px'
            hint = "give this size in the view's units; a size that is left out is in px too"
            unknown |= dict.fromkeys(entity.inside.px_slots, (message, hint))
    # While the two clocks agree, an object's keys on `time` can be read as if they were on `t`.
    if scene.spec.has_clock or has_pauses(scene):
        cause = '"simulate"' if scene.spec.has(Document.simulate) else "a clock or a pause"
        cause = 'a step with "run" or "rerun"' if scene.spec.has_runs else cause
        message = f"this follows the video's time, which the simulation cannot read once there is {cause}"
        unknown[scene.graph.time.data] = message, 'use "t", or give the keys "over: t"'
    return unknown


def refuse_reading(nodes: Iterable[Node], forbidden: dict[Slot, tuple[str, str]], span: Span) -> None:
    """Raises the message and hint for the first forbidden slot that the nodes read."""
    for node in nodes:
        for slot in sorted(node.reads.intersection(forbidden), key=lambda slot: slot.index):
            readers = (
                part for part in walk([node]) if slot in part.reads and part.op != "slot" and part.origin
            )
            origin = next(readers, node).origin
            calls = (
                part.data[0] for part in walk([node]) if part.op == "call" and slot is node.graph.time.data
            )
            own = (getattr(function, "without_video_time", None) for function in calls)
            message, hint = next(filter(None, own), forbidden[slot])
            raise InputError(message, origin.span if origin else span, hint)
