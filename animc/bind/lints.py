"""Warnings about keys that are accepted, but do not do what they seem to."""

from __future__ import annotations

from collections.abc import Iterator

from animc.bind.entity import Entity
from animc.bind.mechanics.lints import lint_mechanics
from animc.bind.mechanics.members import Members
from animc.bind.physics.force_members import members_of, needed_key
from animc.bind.timing import has_pauses
from animc.diagnostics import Diagnostic
from animc.schema.document import Document
from animc.schema.forces import ChargeForce, PairForce
from animc.schema.mechanics.apparatus import PulleySpec
from animc.schema.objects import ObjectSpec
from animc.schema.stages import StageKeys

_SI_CHARGE, _SI_MASS = 1e-3, 1e9  # made-up units keep well within these


def lint(scene: Entity[Document]) -> Iterator[Diagnostic]:
    spec, entities = scene.spec, list(scene.subtree())[1:]
    if _has_only_mechanisms(scene):
        for key in filter(spec.has, (Document.integrator, Document.tolerance)):
            message = (
                f'"{key}" has no effect here: rigid, resting and jointed bodies have a solver of their own'
            )
            yield Diagnostic(message, spec.where(key), "remove it", "warning")
    elif spec.has(Document.tolerance) and spec.integrator != "adaptive":
        message = f'"tolerance" has no effect on the integrator {spec.integrator}'
        yield Diagnostic(
            message, spec.where(Document.tolerance), 'write "integrator: adaptive", or remove it', "warning"
        )

    forces = [
        (force.spec, members_of(stage, force.spec))
        for stage in scene.subtree()
        for force in stage.parts(StageKeys.forces)
        if isinstance(force.spec, PairForce | ChargeForce)
    ]
    charged = {entity for force, members in forces if force.on_charges for entity in members}
    for entity in entities:
        if entity.space is not entity.space.stage.inside:  # it is pinned to the screen
            from animc.bind.groups.declaration import tiny_sizes

            yield from tiny_sizes(entity)
        if entity.spec.has(ObjectSpec.charge) and entity not in charged and "charge" not in entity.keys_read:
            hint = 'add "forces: [{type: coulomb}]", or name this object in the "bodies" of that force'
            yield Diagnostic(
                "no force acts on this charge", entity.spec.where(ObjectSpec.charge), hint, "warning"
            )

    for stage in scene.subtree():
        if stage.inside:
            yield from _of_contacts(stage.inside.members.get())
            yield from lint_mechanics(stage.inside)
    for force, members in forces:
        if isinstance(force, PairForce):
            yield from _hidden_but_acting(members, "it pulls on others")
            yield from _missing_si_constant(force, members)


def _missing_si_constant(force: PairForce, members: list[Entity]) -> Iterator[Diagnostic]:
    if force.has(force.keys["strength"]):
        return
    largest = max(abs(one.values[needed_key(force)].constant or 0.0) for one in members)
    if force.on_charges and 0 < largest < _SI_CHARGE:
        message, value = "Coulomb's constant is 1 here, but these charges seem to be in C", "8.988e9"
    elif not force.on_charges and largest > _SI_MASS:
        message, value = (
            "the gravitational constant is 1 here, but these masses seem to be in kg",
            "6.674e-11",
        )
    else:
        return
    hint = f'for SI units write "strength: {value}", and otherwise "strength: 1"'
    yield Diagnostic(message, force.span, hint, "warning")


def _has_only_mechanisms(scene: Entity) -> bool:
    system = scene.binding.system
    pulleys = sum(isinstance(one.spec, PulleySpec) and not one.spec.has_inertia for one in scene.subtree())
    return bool(system.mechanisms) and not system.motions and len(system.rates) <= pulleys


def _of_contacts(members: Members) -> Iterator[Diagnostic]:
    bodies = [entity for entity in members.colliding if entity.is_body]
    if bodies:
        yield from _hidden_but_acting(members.colliding, "things bounce off it")
    if members.joints:
        yield from _hidden_but_acting([*members.bodies, *members.joints], "it acts on what it joins")


def _hidden_but_acting(members: list[Entity], effect: str) -> Iterator[Diagnostic]:
    """Warns of members that `start` or `end` hides while they still act on bodies that are shown."""
    shown = {entity: _shown_times(entity) for entity in members}
    bodies = [times for entity, times in shown.items() if entity.is_body]
    first, last = min(start for start, _ in bodies), max(end for _, end in bodies)
    for entity, (start, end) in shown.items():
        for owner in list(entity.outwards())[:-1]:
            if end < last and owner.spec.has(ObjectSpec.end) and not owner.spec.removable:
                message = f'"end" only hides "{owner.name}": {effect} as before'
                hint = f'to take it away, give it "events: [{{at: {_t_of(owner, end)}, remove: true}}]"'
                yield Diagnostic(message, owner.spec.where(ObjectSpec.end), hint, "warning")
            if start > first and owner.spec.has(ObjectSpec.start):
                message = f'"start" only hides "{owner.name}" until then: {effect} from the beginning'
                hint = f'in its place, write "emit: {{burst: 1, start: {_t_of(owner, start)}}}"'
                yield Diagnostic(message, owner.spec.where(ObjectSpec.start), hint, "warning")


def _t_of(entity: Entity, time: float) -> str:
    """A video time as the simulation would know it."""
    if has_pauses(entity.root):
        return f"<t at {time:g} s of the video, pauses left out>"
    clock, graph = entity.root.values.get(Document.clock), entity.graph
    t = time if clock is None else graph.replace(clock, graph.time, graph.number(time)).constant
    return f"{time if t is None else t:g}"


def _shown_times(entity: Entity) -> tuple[float, float]:
    """From when to when in the video, as far as constants say."""
    start, end = 0.0, entity.root.values[Document.duration].data
    for owner in list(entity.outwards())[:-1]:
        written = [
            owner.values[key].constant if key in owner.values else None
            for key in (ObjectSpec.start, ObjectSpec.end)
        ]
        if owner.birth.op == "constant":
            start, end = max(start, written[0] or 0.0), min(end, end if written[1] is None else written[1])
    return start, end
