"""Applies each force's law to the bodies and the pairs of copies that it acts on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import compress, groupby
from typing import Any, NamedTuple

from animc import limits
from animc.bind import outline_formulas
from animc.bind.entity import AppliedForce, BoundRecord, Entity
from animc.bind.formulas.signals import bind_signal
from animc.bind.physics.force_members import chosen_copies, members_of, needed_key
from animc.bind.physics.point_masses import mapped_mass, point_mass
from animc.bind.physics.springs import spring_ends, spring_pulls
from animc.diagnostics import InputError
from animc.expr import operations, stateful_ops
from animc.expr.graph import Node, walk
from animc.expr.loops.body import close, variable
from animc.expr.loops.pair_tables import PairSum, pair_table
from animc.expr.signal import Formula
from animc.expr.values import (
    Value,
    Vector,
    WrongKind,
    describe,
    is_point,
    is_triple,
    map_nodes,
    nodes_of,
)
from animc.schema.document import Document
from animc.schema.forces import (
    BodyForce,
    ChargeForce,
    FieldForce,
    Force,
    Magnetic,
    PairForce,
    Push,
    SpringForce,
)
from animc.schema.forms import Kind, SignalForm
from animc.schema.keys import Values
from animc.schema.mechanics.apparatus import LinkSpec
from animc.schema.objects import ObjectSpec
from animc.schema.stages import StageKeys

_MANY_PAIRS = 256  # of single objects; fewer are quicker as floats than in a table
_FIELD_IN_SPACE = SignalForm(Kind.ANY, follows_t=True)


class PairForces(NamedTuple):
    """What many single objects add to a body's acceleration, by one force."""

    kind: str
    pulls: PairSum


def total_acceleration(start: Vector, forces: Iterable[AppliedForce | PairForces]) -> Vector:
    total = start
    for force in forces:
        if isinstance(force, PairForces):
            total = tuple(force.pulls.added_to(total))
        else:
            total = tuple(map(Node.__add__, total, force.acceleration))
    return total


def one_by_one(forces: Iterable[AppliedForce | PairForces]) -> Iterator[AppliedForce]:
    for force in forces:
        if isinstance(force, PairForces):
            yield from (AppliedForce(force.kind, tuple(term)) for term in force.pulls.terms())
        else:
            yield force


def applied_forces(body: Entity, *only: type[Force]) -> Iterator[AppliedForce | PairForces]:
    """What each force of the scene, or of those types, adds to the body's acceleration."""
    for stage in body.root.subtree():
        for force in stage.parts(StageKeys.forces):
            if only and not isinstance(force.spec, only):
                continue
            # So that a division by zero in the law points at the force.
            origin = Formula.read("force", force.spec.span)._replace(text=_name(force))
            outer, body.graph.origin = body.graph.origin, origin
            try:
                yield from _applied(body, stage, force)
            finally:
                body.graph.origin = outer


def _name(force: BoundRecord[Force]) -> str:
    return type(force.spec).__name__.lower().removesuffix("force")


def field_at(body: Entity, stage: Entity, force: ChargeForce) -> Value:
    """The field where the body is."""
    key = force.keys["field"]
    if (signal := force.get(key)) is None:
        raise InputError([])  # reported when the file was read
    scope = stage.scope_at(force.span).inner(
        dict(zip("xyz", outline_formulas.centre_of_mass(body), strict=False)), body.copies
    )
    assert isinstance(key.form, SignalForm)
    form = _FIELD_IN_SPACE if body.space.has_depth and isinstance(force, Magnetic) else key.form
    field = bind_signal(signal, form, stage.site("forces.field", True, scope))
    if form is _FIELD_IN_SPACE and not (isinstance(field, Node) or is_point(field) or is_triple(field)):
        raise InputError(f"expected a vector, not {describe(field)}", signal.span, "write it as [0, 0, B]")
    is_found = body.space.has_depth and not body.root.spec.has(Document.integrator)
    return map_nodes(partial(_with_sides, body), field) if is_found else field


def _with_sides(body: Entity, part: Node) -> Node:
    """With a variable for each comparison of the body's place; see field_edges.py."""
    graph, place = body.graph, {node.data for node in body.values[ObjectSpec.at]}

    def side(comparison: Node) -> Node:
        if comparison not in body.field_sides:
            body.field_sides[comparison] = body.binding.system.variable(body.slot("side"), comparison)
        return graph.read(body.field_sides[comparison])

    for node in reversed(walk([part], lambda one: one.op not in operations.SOURCE)):
        if node.op in ("<", "<=", "sign") and node.copies is body.copies and not place.isdisjoint(node.reads):
            new = side(node.args[0] > 0) - side(node.args[0] < 0) if node.op == "sign" else side(node)
            part = graph.replace(part, node, new)
    return part


def _applied(body: Entity, stage: Entity, force: BoundRecord[Force]) -> Iterator[AppliedForce | PairForces]:
    spec, kind = force.spec, _name(force)
    values: Any = {name: body.space.resolve_px(value) for name, value in force.values.by_name().items()}
    if isinstance(spec, SpringForce):
        yield from (AppliedForce(kind, pull, arm) for pull, arm in spring_pulls(body, stage, spec, values))
    elif isinstance(spec, BodyForce) and body in (members := members_of(stage, spec)):
        if isinstance(spec, FieldForce):
            if spec.moves_groups_whole and any(group in members for group in body.groups_around()):
                return  # it falls with its group already
            down = body.space.direction(1)
            if isinstance(spec, ChargeForce):
                values["field"], down = field_at(body, stage, spec), down * body.space.direction(0)
            arm = outline_formulas.arm_to(body, values[Push.at]) if Push.at in values else None
            try:
                pull = spec.acceleration_of(point_mass(body, absolute=False), values, down)
            except WrongKind as error:
                raise error.at(spec.span) from None
            if (chosen := chosen_copies(body, stage, spec)) is not None:
                pull = tuple(chosen.select(part, 0) for part in pull)
            yield AppliedForce(kind, pull, arm)
        elif isinstance(spec, PairForce):
            members = [member for member in members if member.space is body.space]
            singles = {one: column for column, one in enumerate(one for one in members if not one.copies)}
            tables, key = body.binding.pair_tables, (id(force), id(body.space))
            if key not in tables:
                tables[key] = _pair_table(spec, list(singles), values)
            table = tables[key] if body in singles else None
            for is_single, run in groupby(members, singles.__contains__):
                if table and is_single:
                    row, columns = (
                        [one for one in singles if one.is_body].index(body),
                        [singles[one] for one in run],
                    )
                    yield PairForces(kind, PairSum(table, row, columns[0], columns[-1] + 1))
                else:
                    others = (member for member in run if member is not body or _is_many(body))
                    yield from (AppliedForce(kind, _pair(spec, body, other, values)) for other in others)


def _pair_table(force: PairForce, singles: list[Entity], values: Values) -> Node | None:
    """The force on each body among them from each of the others, or None if they are few."""
    bodies = [column for column, one in enumerate(singles) if one.is_body]
    if len(bodies) * len(singles) < _MANY_PAIRS:
        return None
    limits.require_within(
        len(singles), limits.INTERACTING_COPIES, "objects that act on each other", force.span
    )
    graph = singles[0].graph
    stand_ins = [mapped_mass(lambda _: variable(graph), point_mass(singles[0])) for _ in range(2)]
    present = variable(graph)
    pull = [present.select(part, 0) for part in force.acceleration_of(stand_ins[0], stand_ins[1], values)]
    own, other = list(nodes_of(tuple(stand_ins[0]))), [*nodes_of(tuple(stand_ins[1])), present]
    # Only what the law reads is handed in, or an attraction would seem to depend on velocities.
    used = [[any(node.data in part.reads for part in pull) for node in nodes] for nodes in (own, other)]
    law, shared = close([*compress(own, used[0]), *compress(other, used[1])], pull)
    known = [[*nodes_of(tuple(point_mass(one))), one.present] for one in singles]
    rows = [list(compress(known[column], used[0])) for column in bodies]
    return pair_table(law, rows, [list(compress(nodes, used[1])) for nodes in known], shared, bodies)


def _is_many(entity: Entity) -> bool:
    """Whether one scene or one copy of a panel holds several of it."""
    return entity.copies is not entity.space.stage.copies


def require_effect(stage: Entity, force: Force) -> None:
    """Refuses a force that would do nothing."""
    if isinstance(force, SpringForce):
        acts, needs = any(end and end.is_body for end in spring_ends(stage, force)), ""
    else:
        assert isinstance(force, BodyForce)
        members = members_of(stage, force)
        acts, needs = any(member.is_body for member in members), ' and a "charge"' * force.on_charges
        if acts and isinstance(force, PairForce) and len(members) == 1 and not _is_many(members[0]):
            message = f'this force acts between two objects, and has only "{members[0].name}"'
            raise InputError(message, force.span, f'give a second object a "{needed_key(force)}"')
    report = stage.binding.report
    if not acts and report.failed and (report.unread_ids or any(map(_awaits_body, stage.subtree()))):
        return  # that has been reported there
    if not acts:
        raise InputError("this force has no body to act on", force.span, f'give an object a "mass"{needs}')


def _awaits_body(entity: Entity) -> bool:
    return isinstance(entity.spec, LinkSpec) or entity.spec.has(ObjectSpec.rigid)


def _pair(force: PairForce, body: Entity, other: Entity, values: Values) -> Vector:
    """The body's acceleration due to another entity, summed over that one's copies."""
    over = other.copies
    if over is None or not _is_many(other):
        pull = force.acceleration_of(point_mass(body), point_mass(other), values)
        return map_nodes(lambda part: other.present.select(part, 0), pull)
    if (count := other.constant_count) is not None and body.copies:
        limits.require_within(count, limits.INTERACTING_COPIES, "copies that act on each other", force.span)
    pull = force.acceleration_of(
        point_mass(body), mapped_mass(lambda node: stateful_ops.each(node, over), point_mass(other)), values
    )
    acts = stateful_ops.each(other.present, over)
    if other is body:
        row = stateful_ops.row(body.graph, over)
        acts &= stateful_ops.each(row, over).apply("!=", row)
    panel = body.space.stage.copies  # each copy of a panel is a world of its own
    return map_nodes(lambda part: stateful_ops.reduce("sum", acts.select(part, 0), over, panel), pull)
