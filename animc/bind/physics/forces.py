"""Applies each force's law to the bodies and the pairs of copies that it acts on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import compress, groupby
from typing import Any, NamedTuple

from animc import limits
from animc.bind import outline_formulas
from animc.bind.entity import AppliedForce, BoundRecord, Entity, Site
from animc.bind.formulas.references import Reference
from animc.bind.formulas.signals import bind_keeping_px, bind_signal, binder_for
from animc.bind.mechanics.targets import named_object, require_copy, require_off_rim, unknown_id
from animc.bind.scope import Namespace
from animc.diagnostics import InputError
from animc.expr import operations, stateful_ops
from animc.expr.graph import Node, walk
from animc.expr.loops.body import close, variable
from animc.expr.loops.pair_tables import PairSum, pair_table
from animc.expr.signal import Formula, Signal
from animc.expr.state import is_within
from animc.expr.values import (
    ADD_Z,
    Point,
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
    PointMass,
    Push,
    SpringForce,
)
from animc.schema.forms import Kind, SignalForm, Word
from animc.schema.keys import AnyKey, Values
from animc.schema.mechanics.apparatus import LinkSpec
from animc.schema.mechanics.ends import OWN_POINT, EndSpec
from animc.schema.objects import ObjectSpec
from animc.schema.stages import StageKeys

_MANY_PAIRS = 256  # of single objects; fewer are quicker as floats than in a table
_FIELD_IN_SPACE = SignalForm(Kind.ANY, follows_t=True)


class _End(NamedTuple):
    """One end of a spring."""

    mass: PointMass
    present: Node
    entity: Entity | None = None
    rows: Node | None = None  # set where the end is one of the entity's copies
    own: Point | None = None  # its place in the entity's coordinates


class SpringName(Namespace):
    """A spring force, by its id."""

    def __init__(self, stage: Entity, force: BoundRecord[Force], name: str) -> None:
        self._stage, self._force, self.name = stage, force, name

    @property
    def example(self) -> str:
        return f"{self.name}.tension"

    def member(self, name: str, site: Site) -> Value:
        stage, spec = self._stage, self._force.spec
        assert isinstance(spec, SpringForce)
        space, lazies = stage.inside or stage.space, self._force.values.lazies
        if name != "tension" and name not in lazies:
            raise WrongKind(f'"{self.name}" has no "{name}"', f"it has tension, {', '.join(lazies)}")
        if not is_within(site.scope.copies, stage.copies):
            raise WrongKind(
                f'each copy of "{stage.name}" has its own "{self.name}"', "read it inside that panel"
            )
        if name in lazies:
            return space.resolve_px(lazies[name].get())
        values: Any = {key: space.resolve_px(lazy.get()) for key, lazy in lazies.items()}
        end, other = _ends(stage, spec)
        tension = (end.present & other.present).select(spec.tension(end.mass, other.mass, values), 0)
        if not is_within(site.scope.copies, tension.copies):
            raise WrongKind(f'"{self.name}" holds many copies', "read it in a key of those copies")
        return tension


def declare_force_ids(stage: Entity) -> None:
    for force in stage.parts(StageKeys.forces):
        if word := force.spec.get(SpringForce.id):
            with stage.binding.report.collecting():
                stage.top_scope_at(word.span).define(
                    word.text, SpringName(stage, force, word.text), word.span
                )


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
        ends = _ends(stage, spec)
        for end, other in (ends, ends[::-1]):
            if end.entity is body and end.own:
                present = other.present & end.present
                pull = tuple(
                    _on_end(present.select(part, 0), end)
                    for part in spec.force_on(end.mass, other.mass, values)
                )
                yield AppliedForce(kind, pull, outline_formulas.arm_to(body, end.own))
    elif isinstance(spec, BodyForce) and body in (members := members_of(stage, spec)):
        if isinstance(spec, FieldForce):
            if spec.moves_groups_whole and any(group in members for group in body.groups_around()):
                return  # it falls with its group already
            down = body.space.direction(1)
            if isinstance(spec, ChargeForce):
                values["field"], down = field_at(body, stage, spec), down * body.space.direction(0)
            arm = outline_formulas.arm_to(body, values[Push.at]) if Push.at in values else None
            try:
                pull = spec.acceleration_of(_mass(body, absolute=False), values, down)
            except WrongKind as error:
                raise error.at(spec.span) from None
            if (chosen := _chosen_copies(body, stage, spec)) is not None:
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
    stand_ins = [_mapped(lambda _: variable(graph), _mass(singles[0])) for _ in range(2)]
    present = variable(graph)
    pull = [present.select(part, 0) for part in force.acceleration_of(stand_ins[0], stand_ins[1], values)]
    own, other = list(nodes_of(tuple(stand_ins[0]))), [*nodes_of(tuple(stand_ins[1])), present]
    # Only what the law reads is handed in, or an attraction would seem to depend on velocities.
    used = [[any(node.data in part.reads for part in pull) for node in nodes] for nodes in (own, other)]
    law, shared = close([*compress(own, used[0]), *compress(other, used[1])], pull)
    known = [[*nodes_of(tuple(_mass(one))), one.present] for one in singles]
    rows = [list(compress(known[column], used[0])) for column in bodies]
    return pair_table(law, rows, [list(compress(nodes, used[1])) for nodes in known], shared, bodies)


def _is_many(entity: Entity) -> bool:
    """Whether one scene or one copy of a panel holds several of it."""
    return entity.copies is not entity.space.stage.copies


def require_effect(stage: Entity, force: Force) -> None:
    """Refuses a force that would do nothing."""
    if isinstance(force, SpringForce):
        acts, needs = any(end.entity and end.entity.is_body for end in _ends(stage, force)), ""
    else:
        assert isinstance(force, BodyForce)
        members = members_of(stage, force)
        acts, needs = any(member.is_body for member in members), ' and a "charge"' * force.on_charges
        if acts and isinstance(force, PairForce) and len(members) == 1 and not _is_many(members[0]):
            message = f'this force acts between two objects, and has only "{members[0].name}"'
            raise InputError(message, force.span, f'give a second object a "{_needed_key(force)}"')
    report = stage.binding.report
    if not acts and report.failed and (report.unread_ids or any(map(_awaits_body, stage.subtree()))):
        return  # that has been reported there
    if not acts:
        raise InputError("this force has no body to act on", force.span, f'give an object a "mass"{needs}')


def _awaits_body(entity: Entity) -> bool:
    return isinstance(entity.spec, LinkSpec) or entity.spec.has(ObjectSpec.rigid)


def _needed_key(force: BodyForce) -> AnyKey:
    return ObjectSpec.charge if force.on_charges else ObjectSpec.mass


def members_of(stage: Entity, force: BodyForce) -> list[Entity]:
    """The entities that a force of this stage acts on, or that exert it."""

    def takes_part(entity: Entity) -> bool:
        return entity.spec.has(ObjectSpec.charge) if force.on_charges else entity.is_body

    if not force.bodies:
        return [entity for entity in stage.subtree() if entity is not stage and takes_part(entity)]
    members: list[Entity] = []
    for word, named, _ in _named_by(stage, force):
        if not is_within(named.copies, stage.copies):
            message = f'the forces of a copied panel cannot act on "{word.text}", which is outside it'
            raise InputError(message, word.span, 'move the force to the "forces" of the scene')
        found = [named] if takes_part(named) else list(filter(takes_part, named.subtree()))
        if not found:
            key = _needed_key(force)
            hint = "name a body" if key in named.spec.refused or named.spec.has(key) else f'give it a "{key}"'
            raise InputError(f'this force cannot act on "{word.text}"', word.span, hint)
        members += [entity for entity in found if entity not in members]
    return members


def _named_by(stage: Entity, force: BodyForce) -> Iterator[tuple[Word, Entity, int | None]]:
    """Each id in `bodies`, its object, and the number of the copy if it names just one."""
    by_id = {entity.id: entity for entity in stage.root.subtree() if entity.id}
    for written in force.bodies:
        text, _, number = written.text.removesuffix("]").partition("[")
        word, index = Word(text, written.span), int(number) if number else None
        named = by_id.get(stage.full_name(word)) or by_id.get(text)
        if named is None:
            raise unknown_id(stage, text, word.span)
        if index is not None:
            if not named.own_copies:
                raise InputError(f'"{text}" has no copies', word.span, f'write just "{text}"')
            if isinstance(force, PairForce):
                hint = f'write just "{text}", or make that copy an object of its own'
                raise InputError("a force between bodies cannot single out one copy", word.span, hint)
            require_copy(named, text, index, word.span)
        yield word, named, index


def _chosen_copies(body: Entity, stage: Entity, force: BodyForce) -> Node | None:
    """Whether the force acts on each copy of one of its members; None if it does on all."""
    if not any(word.text.endswith("]") for word in force.bodies):  # looking ids up walks the whole scene
        return None
    chosen, around = None, list(body.outwards())
    for _, named, index in _named_by(stage, force):
        if named in around:
            if index is None or named.own_copies is None:
                return None
            is_it = body.graph.read(named.own_copies.index).apply("==", index)
            chosen = is_it if chosen is None else chosen.apply("max", is_it)
    return chosen


def _mass(entity: Entity, absolute: bool = True, own: Point | None = None) -> PointMass:
    """The entity as a point: its centre of mass, or one in its own coordinates."""
    values, zero = entity.values, entity.graph.number(0)
    at = outline_formulas.centre_of_mass(entity) if absolute else values[ObjectSpec.at]
    velocity = values[ObjectSpec.velocity] if entity.is_body else entity.space.zero
    if own and (arm := outline_formulas.arm_to(entity, own)):
        spin = values.get(ObjectSpec.spin) or zero
        at = at[0] + arm[0], at[1] + arm[1]
        velocity = velocity[0] - spin * arm[1], velocity[1] + spin * arm[0]
    return PointMass(at, velocity, values[ObjectSpec.mass], values[ObjectSpec.charge])


def _mapped(function: Callable[[Node], Node], mass: PointMass) -> PointMass:
    return PointMass(*map_nodes(function, tuple(mass)))


def _pair(force: PairForce, body: Entity, other: Entity, values: Values) -> Vector:
    """The body's acceleration due to another entity, summed over that one's copies."""
    over = other.copies
    if over is None or not _is_many(other):
        pull = force.acceleration_of(_mass(body), _mass(other), values)
        return map_nodes(lambda part: other.present.select(part, 0), pull)
    count = other.values.get(ObjectSpec.count)
    if count is not None and count.constant is not None and body.copies:
        limits.require_within(
            count.constant, limits.INTERACTING_COPIES, "copies that act on each other", force.span
        )
    pull = force.acceleration_of(
        _mass(body), _mapped(lambda node: stateful_ops.each(node, over), _mass(other)), values
    )
    acts = stateful_ops.each(other.present, over)
    if other is body:
        row = stateful_ops.row(body.graph, over)
        acts &= stateful_ops.each(row, over).apply("!=", row)
    panel = body.space.stage.copies  # each copy of a panel is a world of its own
    return map_nodes(lambda part: stateful_ops.reduce("sum", acts.select(part, 0), over, panel), pull)


def _ends(stage: Entity, force: SpringForce) -> list[_End]:
    if len(force.between) != 2:
        raise InputError([])  # reported when the file was read
    ends = []
    for written in force.between:
        try:
            ends.append(_end(stage, written))
        except WrongKind as error:
            raise error.at(written.span) from None
    held = {len(end.mass.at) for end in ends if end.entity}
    if len(held) > 1 or any(held == {2} and end.mass.at[2:] and end.mass.at[2].constant != 0 for end in ends):
        raise InputError("one end of this spring is in a flat view, and one is not", force.span, ADD_Z)
    if held == {2}:  # a fixed end has three numbers wherever the scene also has a space
        ends = [
            end._replace(mass=end.mass._replace(at=end.mass.at[:2], velocity=end.mass.velocity[:2]))
            for end in ends
        ]
    return ends


def spring_ends(stage: Entity, force: SpringForce) -> list[Entity | None]:
    return [end.entity for end in _ends(stage, force)]


def _end(stage: Entity, written: Signal | EndSpec) -> _End:
    site, zero = stage.site("forces.between", follows_t=True), stage.graph.number(0)
    found, own = None, (zero, zero)
    if isinstance(written, EndSpec):
        found, at = named_object(stage, written.body, "forces.between"), written.get(EndSpec.at)
        if found is None or at is None:
            raise InputError("expected the id of one object", written.where(EndSpec.body))
        require_off_rim(found, written.span)
        own = found.entity.space.resolve_px(bind_keeping_px(at, OWN_POINT, site))
    elif isinstance(written, Formula):
        meaning = binder_for(written, site).value_or_namespace(written.tree)
        found = meaning if isinstance(meaning, Reference) else None
    if found:
        mass = _mapped(found.selected, _mass(found.entity, own=own))
        return _End(mass, found.present(), found.entity, found.rows, own)
    assert not isinstance(written, EndSpec)
    point = bind_signal(written, SignalForm(Kind.POINT), site)
    return _End(PointMass(point, (zero,) * len(point), zero, zero), stage.graph.number(1))


def _on_end(force: Node, end: _End) -> Node:
    """The acceleration of the end's entity, where many springs may pull at one body, or one at one copy."""
    body = end.entity
    assert body
    if end.rows is not None:
        assert body.copies
        if force.copies and not is_within(body.copies.parent, force.copies):
            force = stateful_ops.reduce("sum", stateful_ops.each(force, force.copies), force.copies, None)
        force = stateful_ops.row(body.graph, body.copies).apply("==", end.rows).select(force, 0)
    elif force.copies and not is_within(body.copies, force.copies):
        force = stateful_ops.reduce("sum", stateful_ops.each(force, force.copies), force.copies, body.copies)
    return force / body.values[ObjectSpec.mass]
