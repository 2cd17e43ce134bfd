"""Refuses formulas that read what is not yet known when they are evaluated."""

from __future__ import annotations

from animc.bind.bounding_boxes import NOT_IN_SIMULATION, NOT_IN_VIEWS, layout_nodes
from animc.bind.embedded import embedded_slots
from animc.bind.entity import Entity
from animc.bind.formulas.smoothing import NOT_SIMULATED
from animc.bind.physics.system import nodes_in
from animc.bind.plan import refuse_reading, video_slots
from animc.bind.timing import NO_VIDEO_TIME
from animc.diagnostics import InputError
from animc.expr.values import nodes_of
from animc.schema.document import Document
from animc.schema.dynamics import EventSpec
from animc.schema.objects import ObjectSpec


def require_simulable(scene: Entity[Document]) -> None:
    """Refuses a simulation, check, view or clock that reads what is not known when it is evaluated."""
    binding, span = scene.binding, scene.spec.span
    _refuse_pauses(scene)
    _refuse_reading_solutions(scene)
    if binding.smooth_marker:
        refuse_reading(binding.system.nodes(), {binding.smooth_marker: NOT_SIMULATED}, span)
    binding.changes.refuse_reading(binding.system.nodes())
    forbidden = video_slots(scene)
    for check in scene.parts(Document.checks):
        refuse_reading(
            (node for value in check.values.by_name().values() for node in nodes_of(value)), forbidden, span
        )
    forbidden[scene.graph.history] = (
        "past() works only in what is drawn",
        "keep the value in a variable instead",
    )
    for event in binding.event_times:
        problem = (
            f"the simulation cannot know when {event.name} will fire",
            "let the event set a variable to t",
        )
        forbidden |= {event.t: problem, event.time: problem}
    forbidden |= embedded_slots(scene) | {binding.box_marker: NOT_IN_SIMULATION}
    if binding.optics:
        forbidden |= binding.optics.not_simulated
    if binding.step_time_marker:
        forbidden[binding.step_time_marker] = NO_VIDEO_TIME, 'use "t"; a tween needs a "duration" of its own'
    for entity in scene.subtree() if binding.boxes else ():
        refuse_reading(layout_nodes(entity), {binding.box_marker: NOT_IN_VIEWS}, entity.spec.span)
    for mechanism in binding.system.mechanisms:
        for of, record in mechanism.owned_records():
            refuse_reading(nodes_in(record), forbidden, of.span)
    refuse_reading(binding.system.nodes(), forbidden, span)
    clock = scene.values.get(Document.clock)
    if clock is not None and clock.reads - {scene.graph.time.data}:
        raise InputError(
            '"clock" can use only "time" and params',
            scene.spec.where(Document.clock),
            "for example clock: time/4",
        )


def _refuse_reading_solutions(scene: Entity[Document]) -> None:
    system, span = scene.binding.system, scene.spec.span
    for circuit in system.circuits:
        problem = "a starting value cannot read the circuit", 'let an event with "at: 0" set a variable to it'
        refuse_reading(system.starts.values(), {circuit.solution: problem}, span)
    solutions = [mechanism.solution for mechanism in system.mechanisms]
    if not solutions:
        return
    problem = "a starting value cannot read what the solver finds", "let an event set a variable to it"
    refuse_reading(system.starts.values(), dict.fromkeys(solutions, problem), span)
    problem = (
        "forces, walls and joints cannot read what the solver finds, as it follows from them",
        'for friction, write "friction"; an event can read it, and set a variable',
    )
    forbidden = dict.fromkeys(solutions, problem)
    for body in scene.subtree():
        if body.is_body:
            refuse_reading(nodes_in(body.applied.get()), forbidden, body.spec.where(ObjectSpec.acceleration))
    refuse_reading(nodes_in(system.mechanisms), forbidden, span)


def _refuse_pauses(scene: Entity[Document]) -> None:
    for event in scene.subtree_events():
        if scene.spec.has_runs and event.has(EventSpec.pause):
            hint = 'give the event an "id", and end a run there with "until"; t stands still between runs'
            raise InputError('steps that run t do not go with "pause"', event.where(EventSpec.pause), hint)
