"""Reading objects by their ids: one object, one of its copies, or all of them in a reduction."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from animc.bind.bounding_boxes import MEMBERS, BoundingBox, target_box
from animc.bind.entity import Entity, Site
from animc.bind.lazy import Lazy
from animc.bind.scope import Namespace, UserFunction
from animc.diagnostics import InputError, did_you_mean
from animc.expr import stateful_ops
from animc.expr.functions import length
from animc.expr.graph import Node
from animc.expr.parser import Expr
from animc.expr.state import Population, is_within
from animc.expr.values import ADD_Z, BoxNodes, Value, WrongKind, map_nodes, nodes_of
from animc.schema.objects import ObjectSpec

REDUCTIONS = ("sum", "mean", "min", "max")
# The names that copies have, each with the hint for an object that lacks it.
COPY_NAMES = {
    **dict.fromkeys(("index", "count", "age"), 'only copies have it: add "count" or "emit"'),
    "life": 'it needs "emit" with a "life"',
}
_PARTS = {
    "x": (ObjectSpec.at, 0),
    "y": (ObjectSpec.at, 1),
    "z": (ObjectSpec.at, 2),
    "vz": (ObjectSpec.velocity, 2),
    "vx": (ObjectSpec.velocity, 0),
    "vy": (ObjectSpec.velocity, 1),
}
_OF_BODIES = (
    "velocity",
    "vx",
    "vy",
    "vz",
    "speed",
    "acceleration",
    "weight",
    "kinetic_energy",
    "momentum",
    "center_of_mass",
)
_FOUND_ELSEWHERE = {
    "image": "a lens gives the image of a point, as in lens.image([-3, 1])",
    "hits": 'bounces are counted with "edges" or "collide"',
    "tension": "read that of the rod, the rope or the spring force, by its id",
    **dict.fromkeys(("normal", "friction_force", "slipping"), "read that of the body that touches it"),
    "inertia": 'only a body with "rigid: true" has a moment of inertia, or a pulley with a "mass"',
}


def resolved(meaning: Any) -> Any:
    """What a name in a scope stands for, bound now if it is lazy."""
    return meaning.get() if isinstance(meaning, Lazy) else meaning


class Reference(Namespace):
    """An object by its id or as `self`, or with `rows`, some of its copies."""

    def __init__(self, entity: Entity, rows: Node | None = None, is_self: bool = False) -> None:
        self.entity, self.rows, self.is_self = entity, rows, is_self
        self.name = "self" if is_self else entity.name
        self.index: Node | None = None  # as asked for, which `rows` may only be the nearest to

    def copy(self, index: Node, site: Site) -> Reference:
        copies = self.entity.copies
        if copies is None or self.rows is not None:
            raise WrongKind(f'"{self.name}" is a single object, so it takes no index')
        if not is_within(site.scope.copies, copies.parent):
            assert copies.parent
            hint = (
                f'read them from inside "{copies.parent.name}", or reduce over all of them with sum or mean'
            )
            raise WrongKind(f'each copy of "{copies.parent.name}" has its own copies of "{self.name}"', hint)
        one = Reference(self.entity, stateful_ops.locate(copies, index))
        one.index = index
        return one

    def selected(self, node: Node) -> Node:
        """A value of the object, in the copies that this stands for."""
        copies = self.entity.copies
        return node if self.rows is None or copies is None else stateful_ops.gather(node, copies, self.rows)

    def present(self) -> Node:
        """False once it is removed: what holds a copy does not jump to the next living one."""
        present, copies = self.selected(self.entity.present), self.entity.copies
        if copies and copies.dynamic and self.rows is not None and self.index is not None:
            index = self.selected(self.entity.graph.read(copies.index))
            present &= (self.rows >= 0) & index.apply("==", self.index.apply("floor"))
        return present

    @property
    def example(self) -> str:
        return f"{self.name}{'[0]' if self.entity.own_copies else ''}.at"

    def box(self, site: Site) -> BoxNodes:
        box = target_box(self.entity, site, self.rows, each=self.rows is None and self._is_reduced(site))
        if (copies := self.entity.copies) and self.rows is not None and self.index is not None:
            # The row may be that of a neighbour, which must not stand in for a copy that is gone.
            found = stateful_ops.gather(site.graph.read(copies.index), copies, self.rows)
            return box._replace(exists=box.exists & found.apply("==", self.index.apply("floor")))
        return box

    def _is_reduced(self, site: Site) -> bool:
        """Whether the site is inside a reduction that runs over these copies."""
        copies, over = self.entity.copies, site.reducing
        if copies is None or over is None or self.is_self:
            return False
        return over is copies or (is_within(over, copies) and not is_within(site.scope.copies, copies))

    def inner(self, name: str) -> Reference | None:
        """In an instance of a defined type, the object with this id."""
        found = self.entity.local.names.get(name) if self.entity.local else None
        if not isinstance(found, Reference):
            return None
        shares_copies = found.entity.copies is self.entity.copies
        if self.rows is not None and not shares_copies:
            hint = f'let the definition\'s "model" read them, and read that, as in {self.name}[0].total'
            raise WrongKind(f'each copy of "{self.name}" has its own copies of "{name}"', hint)
        one = Reference(found.entity, self.rows, self.is_self and shares_copies)
        one.name, one.index = found.name, self.index
        return one

    def member(self, name: str, site: Site) -> Value | Namespace:
        if self.entity.local and isinstance(found := self.entity.local.names.get(name), Namespace):
            return self.inner(name) or found
        if name == "bbox" and name not in self.entity.names:
            return BoundingBox(self.name, self.box(site))
        copies, rows, reader = self.entity.copies, self.rows, site.scope.copies
        if self.entity.cells:
            return self._of_cells(name, site)
        if copies is None:
            return own_value(self.entity, name)
        if rows is not None:
            with self.entity.binding.resolver.in_another_copy():
                value = own_value(self.entity, name)
            return map_nodes(lambda node: stateful_ops.gather(node, copies, rows), value)
        if name == "count" and self.is_counted():
            within = enclosing(copies, reader)
            counted = not_removed([self.entity], copies, site)
            if counted.constant == 1:
                return live_count(self.entity, within)
            return stateful_ops.reduce("sum", counted, copies, within)
        value, over = own_value(self.entity, name), site.reducing
        if over and self._is_reduced(site):
            return map_nodes(lambda node: stateful_ops.each(node, over), value)
        if not is_within(reader, copies):
            hint = f"read one, as in {self.name}[0].{name}, or all, as in mean({self.name}.{name})"
            raise WrongKind(f'"{self.name}" has many copies', hint)
        return value

    def _of_cells(self, name: str, site: Site) -> Value:
        value, cells, written = own_value(self.entity, name), self.entity.cells, f"{self.name}.{name}"
        if cells not in (site.reducing, site.scope.copies) and any(node.copies for node in nodes_of(value)):
            assert self.entity.lattice
            point = "[x, y]" if self.entity.lattice.get().axes[1:] else "x"
            hint = f"read it at a point, as in sample({written}, {point}), or in all, as in mean({written})"
            raise WrongKind(f'"{self.name}" has many cells', hint)
        return value

    def is_counted(self) -> bool:
        """Whether `.count` means how many there are, and not a name of its model."""
        return not any(word.text == "count" for word, _ in self.entity.spec.model)


def own_value(entity: Entity, name: str) -> Value:
    """What `entity.name` is in each of its copies."""
    meaning = entity.names.get(name)
    if meaning is None and name in COPY_NAMES:
        copied = next((outer for outer in entity.outwards() if outer.own_copies), None)
        meaning = copied.scope.names.get(name) if copied else None
    if meaning is not None and not isinstance(meaning, UserFunction):
        return resolved(meaning)
    if name in ("at", "x", "y", "z") and entity.space.has_depth and entity.target_keys():
        hint = f"read {entity.name}.bbox.center"
        raise WrongKind(f'"{entity.name}" is placed on the screen, so it has no "{name}" in space', hint)
    if name in entity.values.lazies:
        entity.keys_read.add(name)
        return entity.as_written.get(name, entity.values.lazies[name]).get()
    if name in entity.derived:
        return entity.derived[name]()
    if name in _OF_BODIES and not entity.is_body:
        raise WrongKind(f'"{entity.name}" is not a body, so it has no {name}', 'give it a "velocity"')
    if name in _PARTS:
        key, axis = _PARTS[name]
        point = entity.as_written.get(key, entity.values.lazies[key]).get()
        if isinstance(point, Node):  # A key that reads itself in another copy is first taken for a number.
            raise WrongKind(f'"{key}" is not a point')
        if axis == len(point):
            raise WrongKind(f'"{entity.name}" is in a flat view, so it has no "{name}"', ADD_Z)
        return point[axis]
    if name == "speed":
        return length(entity.values[ObjectSpec.velocity])
    if name in entity.spec.spans and name not in entity.spec.given:
        raise InputError([])  # its value could not be read, and that has been reported
    parts = (name for name in _PARTS if "z" not in name or entity.space.has_depth)
    known = [*entity.names, *entity.values.lazies, *entity.derived, *parts, "speed", "bbox"]
    hint = did_you_mean(name, known) or 'define it in the object\'s "model"'
    if entity.local and entity.local.names and not did_you_mean(name, known):
        hint = f"its definition gives it {', '.join(entity.local.names)}"
    if name in _FOUND_ELSEWHERE:
        hint = _FOUND_ELSEWHERE[name]
    elif name == "friction" and entity.spec.has(ObjectSpec.friction):
        hint = 'the force is "friction_force"; to read one of two coefficients, make it a param'
    elif name in MEMBERS:
        hint = f"write {entity.name}.bbox.{name}"
    elif name in COPY_NAMES:
        hint = COPY_NAMES[name]
    raise WrongKind(f'"{entity.name}" has no "{name}"', hint)


def enclosing(copies: Population, reader: Population | None) -> Population | None:
    """The innermost copies around both those read and their reader, which keep a reduction to their own."""
    return next(
        (outer for outer in copies.lineage() if outer is not copies and is_within(reader, outer)), None
    )


def live_count(entity: Entity, within: Population | None) -> Node:
    """How many copies the entity has, in all or for each of the copies `within`."""
    copies = entity.copies
    assert copies
    if (
        entity.own_copies
        and ObjectSpec.count in entity.values
        and not copies.dynamic
        and within is copies.parent
    ):
        return entity.values[ObjectSpec.count]
    return stateful_ops.reduce("sum", entity.graph.number(1), copies, within)


def not_removed(entities: Iterable[Entity], over: Population, site: Site) -> Node:
    """For each of the copies, whether the entities still exist there.

    A removed copy leaves its arrays, but what lies in a removed group, or once in each copy, keeps its rows.
    """
    within, result = enclosing(over, site.scope.copies), site.graph.number(1)
    for outer in dict.fromkeys(outer for entity in entities for outer in entity.outwards()):
        goes_with_reader = outer in site.scope.entity.outwards() and is_within(within, outer.copies)
        if outer.removed and is_within(over, outer.copies) and not goes_with_reader:
            result &= ~site.graph.read(outer.removed)
    return stateful_ops.each(result, over)


def named_copies(tree: Expr, site: Site) -> Population | None:
    """The copies that a reduction of this formula runs over."""
    over = None
    for entity in reduced_entities(tree, site):
        over = site.graph.innermost(over, entity.copies)
    return over


def reduced_entities(tree: Expr, site: Site) -> list[Entity]:
    named: list[Entity] = []
    pending = [tree]
    while pending:
        part = pending.pop()
        if part.kind == "member" and (owner := _object_named(part.parts[0], site)):
            if owner.inner(part.value):  # it is indexed, as in a.wheel[0]
                continue
            if owner.entity.copies and not (part.value == "count" and owner.is_counted()):
                named.append(owner.entity)
        elif (
            not (part.kind == "call" and part.value in REDUCTIONS and len(part.parts) == 1)
            or part.parts[0].kind == "for"
        ):
            pending += part.parts
    return [other for other in named if not is_within(site.scope.copies, other.copies)] or named


def named_grid(tree: Expr, site: Site) -> Population | None:
    """The cells that the formula names, outside any `sample` or reduction of its own."""
    if tree.kind == "member" and (owner := _object_named(tree.parts[0], site)):
        return owner.entity.cells
    parts = tree.parts
    if tree.kind == "call" and (tree.value == "sample" or (tree.value in REDUCTIONS and len(parts) == 1)):
        parts = parts[1:]
    return next(filter(None, (named_grid(part, site) for part in parts)), None)


def _object_named(tree: Expr, site: Site) -> Reference | None:
    """The object that a name stands for, or a path such as a.wheel."""
    if tree.kind == "member":
        around = _object_named(tree.parts[0], site)
        return around.inner(tree.value) if around else None
    found = site.scope.find(tree.value) if tree.kind == "name" else None
    return found if isinstance(found, Reference) else None
