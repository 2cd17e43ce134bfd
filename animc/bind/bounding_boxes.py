"""`target.bbox` in formulas. Binding records what is asked; compose/box_measurer.py answers in each frame.

The `reads` of a box's nodes are those of all that it depends on, so a box varies only if one of these does.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import add

from animc.bind.drawn_keys import measured_keys, sampled_keys
from animc.bind.entity import Entity, Site
from animc.bind.group_matrices import matrix_of
from animc.bind.lazy import Lazy
from animc.bind.scope import Namespace
from animc.bind.text_choices import formula_nodes
from animc.diagnostics import did_you_mean
from animc.expr import stateful_ops
from animc.expr.graph import Node, walk
from animc.expr.state import NEVER, Numbers, Population, State, is_within
from animc.expr.values import BoxNodes, Value, WrongKind, nodes_of
from animc.immutable import immutable
from animc.scenegraph.parts import ObjectPart
from animc.schema.keys import AnyKey
from animc.schema.objects import AreaKeys, ObjectSpec
from animc.schema.series import MEASURED_POINTS, SeriesKeys, SeriesSpec
from animc.schema.stages import StageKeys

NO_BASELINE = NEVER
_SIDES = ("left", "top", "right", "bottom")
MEMBERS = (*_SIDES, "width", "height", "center")
_CYCLE_HINT = 'a box cannot decide its own size or place; give one of these objects a fixed "at" or size'
NOT_IN_VIEWS = (
    "a view, an area, axes and series cannot read a bbox, as boxes are laid out in them",
    'use the object\'s own keys instead, such as "at" and "radius"',
)
NOT_IN_SIMULATION = (
    "the simulation cannot read a bbox, or what is placed by one",
    'use the object\'s own keys instead, such as "at" and "radius"',
)


@immutable(eq=False)
class BoxRequest:
    """One box that formulas read."""

    target: Entity
    reader: Entity  # the box is in the coordinates of its `at`
    copies: Population | None  # there is a box for each of these
    shared: Population | None  # the target's copies are those in the same copy of this
    rows: Node | None  # or else the one copy in this row
    at_origin: frozenset[Entity]  # those whose `at` counts as [0, 0]
    needs: tuple[BoxRequest, ...]  # all the boxes that it depends on, each after those that it needs
    part: ObjectPart | None = None
    labelled: bool = False  # whether it holds the labels whose place is known without a survey
    center: bool = False  # its first three numbers are then its middle, as a point of a view with z

    def skips_matrix_of(self, group: Entity) -> bool:
        """A matrix around both the target and its reader moves both alike, and may have no inverse."""
        is_around = all(group in one.groups_around() for one in (self.target, self.reader))
        is_around &= not group.space.has_depth  # where the picture is measured, and the matrix changes that
        return is_around and (self.rows is None or group.copies is not self.target.copies)

    @property
    def is_sampled(self) -> bool:
        return bool(self.copies and self.copies.sampled)


class BoundingBox(Namespace):
    """What `target.bbox` is in a formula."""

    def __init__(self, name: str, nodes: BoxNodes) -> None:
        self.name, self._nodes = f"{name}.bbox", nodes

    @property
    def example(self) -> str:
        return f"{self.name}.width"

    def member(self, name: str, site: Site) -> Value:
        left, top, right, bottom = self._nodes[:4]
        space = site.scope.entity.space
        if space.has_depth and name in _SIDES:
            hint = (
                'read its "center", "width" or "height", or place text with "below", "left_of" and the like'
            )
            raise WrongKind(f'in a view with "z", the {name} of a box is no coordinate', hint)
        if space.has_depth and name in ("center", "centre"):
            return _center_in_space(self._nodes)
        if name in _SIDES:
            return space.as_written(_SIDES.index(name) % 2, self._nodes[_SIDES.index(name)])
        if name in ("width", "height"):
            if space.logs[name == "height"]:
                raise WrongKind(f"along a logarithmic axis a box has no {name}", "read its sides instead")
            return abs(right - left if name == "width" else bottom - top)
        if name in ("center", "centre"):
            return space.as_written(0, (left + right) / 2), space.as_written(1, (top + bottom) / 2)
        near = None if "_" in name else did_you_mean(name, MEMBERS)  # "left" would not do for "top_left"
        raise WrongKind(f'a bbox has no "{name}"', near or f"it has {', '.join(MEMBERS)}")

    def box(self, site: Site) -> BoxNodes:
        return self._nodes


def target_box(
    target: Entity, site: Site, rows: Node | None = None, each: bool = False, part: ObjectPart | None = None
) -> BoxNodes:
    """The box around the target's copies that the site does not tell apart, or around the one in `rows`.

    With `each`, inside a reduction, it is a box for each copy that is reduced over.
    """
    reader, graph = site.scope.entity, site.graph
    around = reader.parent.copies if reader.parent else None
    if (rows is not None and rows.each) or (each and not is_within(site.reducing, around)):
        raise WrongKind("this reduction cannot read the bbox of each copy", "write it in the scene's model")
    seen_from = site.reducing if each else site.scope.copies
    lineage = target.copies.lineage() if target.copies and rows is None else ()
    shared = next((copies for copies in lineage if is_within(seen_from, copies)), None)
    copies = site.reducing if each else graph.innermost(around, rows.copies if rows is not None else shared)

    # A group around both moves both alike. Leaving it out lets the group be placed by its own box.
    groups = set(target.groups_around()) & set(reader.groups_around())
    if rows is not None or each:
        groups = {group for group in groups if group.copies is not target.copies}
    nodes = _requested(
        target, reader, copies, shared, rows and graph.lift(rows, copies), _unmoved(target, groups), part
    )
    if each and site.reducing:
        return BoxNodes(*(stateful_ops.each(node, site.reducing) for node in nodes))
    return nodes


def box_around(boxes: list[BoxNodes], site: Site) -> BoxNodes:
    """The box around several. It has the baseline of the first, and exists while all of them do."""

    def spanned(first: int, grows_if_flat: bool) -> tuple[Node, Node]:
        """Sides are named as they are seen, so the boxes tell which way the coordinate grows."""
        ends = [end for box in boxes for end in (box[first], box[first + 2])]
        low, high = (reduce(lambda a, b: a.apply(op, b), ends) for op in ("min", "max"))
        extent = reduce(add, (box[first + 2] - box[first] for box in boxes))
        grows = site.graph.number(0).apply("<=" if grows_if_flat else "<", extent)
        return grows.select(low, high), grows.select(high, low)

    (left, right), (top, bottom) = spanned(0, True), spanned(1, site.scope.entity.space.in_pixels)
    exists = reduce(lambda a, b: a.apply("min", b), (box.exists for box in boxes))
    return BoxNodes(left, top, right, bottom, boxes[0].baseline, exists)


def own_box(entity: Entity) -> BoxNodes:
    """The box of each copy as it would be with `at: [0, 0]`."""
    if any(one.spec.follows_view for one in _measured(entity)):
        raise WrongKind("a curve that spans the view has no size by which to place it", 'give it a "range"')
    at_origin = _unmoved(entity, set(entity.groups_around())) | {entity}
    return _requested(entity, entity, entity.copies, entity.copies, None, at_origin)


def local_box(entity: Entity, reader: Entity) -> BoxNodes:
    """The box of each copy, as it would be if it and all groups around it had `at: [0, 0]`."""
    at_origin = frozenset((entity, *entity.groups_around()))
    return _requested(entity, reader, entity.copies, entity.copies, None, at_origin)


def with_labels(box: BoxNodes) -> BoxNodes:
    """The same box, grown to hold the labels that cannot give way, so that neighbours keep off them."""
    request = next(_requests_in(box.left.args[:1]), None)
    if request is None or request.part or not any(map(has_fixed_label, _measured(request.target))):
        return box
    where = request.copies, request.shared, request.rows, request.at_origin
    return _requested(request.target, request.reader, *where, labelled=True)


def _center_in_space(box: BoxNodes) -> Value:
    if box.left.each:
        raise WrongKind('in a view with "z", a reduction cannot read the center of a bbox', 'read "at"')
    asked = next(_requests_in(walk([box.left])))
    where = asked.copies, asked.shared, asked.rows, asked.at_origin, asked.part
    return tuple(_requested(asked.target, asked.reader, *where, center=True)[:3])


def has_fixed_label(entity: Entity) -> bool:
    return ObjectSpec.label in entity.values and entity.spec.label_side != "auto"


def _unmoved(target: Entity, groups: set[Entity]) -> frozenset[Entity]:
    """The groups, unless something in the target is tied to the screen, and does not move with them."""
    on_screen = any(
        one.spec.is_curve or one.space.has_depth or not (one.spec.fits_view or one.spec.is_group)
        for one in _measured(target)
    )
    return frozenset(() if on_screen else groups)


def _measured(target: Entity) -> Iterator[Entity]:
    """The target and what is in it. A panel's box is its area, whatever it holds."""
    yield target
    for child in target.children if target.spec.is_group else ():
        yield from _measured(child)


def _requested(
    target: Entity,
    reader: Entity,
    copies: Population | None,
    shared: Population | None,
    rows: Node | None,
    at_origin: frozenset[Entity],
    part: ObjectPart | None = None,
    labelled: bool = False,
    center: bool = False,
) -> BoxNodes:
    binding, graph = target.binding, target.graph

    def bind() -> BoxNodes:
        inputs = [*_shape_nodes(target, at_origin), *([] if rows is None else [rows])]
        for one in filter(has_fixed_label, _measured(target) if labelled else ()):
            inputs += formula_nodes(binding, one.values.only(*one.spec.label_keys).values())
        for outer in dict.fromkeys((*list(target.outwards())[1:], *(reader.parent or reader).outwards())):
            inputs += view_nodes(outer) if outer.inside else _group_nodes(outer, at_origin)
        needs = dict.fromkeys(
            each for needed in _requests_in(walk(inputs)) for each in (*needed.needs, needed)
        )
        request = BoxRequest(
            target, reader, copies, shared, rows, at_origin, tuple(needs), part, labelled, center
        )
        # The measurer sets the lengths of a px, and curves their sample names.
        px = {slot for one in target.root.subtree() if one.inside for slot in one.inside.px_slots}
        reads = {
            slot for node in inputs for slot in node.reads if not (slot.copies and slot.copies.sampled)
        } - px
        box = graph.node("stateful", (), (_measure, (request,)), copies, reads=reads | {binding.box_marker})
        return BoxNodes(*(graph.node("item", (box,), n, copies) for n in range(len(BoxNodes._fields))))

    key = target, reader.parent or reader, copies, shared, rows, at_origin, part, labelled, center
    if key not in binding.boxes:
        lazy = Lazy(binding.resolver, f"{target.name}.bbox", graph.span, bind, cycle_hint=_CYCLE_HINT)
        with binding.resolver.noting_units() as units:
            binding.boxes[key] = lazy.get()
            units.clear()  # a box is a length, even that of something turned by an angle
    return binding.boxes[key]


def _measure(state: State, request: BoxRequest) -> tuple[Numbers, ...]:
    measure = request.target.binding.measure_box()
    assert measure, "the run is not staged"
    return measure(request, state)


def _requests_in(nodes: Iterable[Node]) -> Iterator[BoxRequest]:
    """What those of the nodes ask for that measure a box."""
    return (node.data[1][0] for node in nodes if node.op == "stateful" and node.data[0] is _measure)


def _shape_nodes(target: Entity, at_origin: frozenset[Entity]) -> Iterator[Node]:
    """All that decides the size and the place of the target in the coordinates of its `at`."""
    for entity in _measured(target):
        if entity.spec.fills_area:
            yield from view_nodes(entity)
            yield from _copy_nodes(entity)
            continue
        keys = [key for key in measured_keys(entity) if key != ObjectSpec.at or entity not in at_origin]
        values = list(entity.values.only(*keys, *sampled_keys(entity)).values())
        if text_box := entity.text_box:
            values += text_box.values.by_name().values()
        if entity.spec.shows_forces:
            values.append(entity.graph.t)
        if entity.spec.follows_others:
            values += entity.spec.hidden_motion(entity).formulas
        yield from formula_nodes(entity.binding, values)
        yield from _copy_nodes(entity)


def _copy_nodes(entity: Entity) -> Iterator[Node]:
    """What tells which of its copies exist."""
    slots = [entity.removed, entity.own_copies.roster if entity.own_copies else None]
    return (entity.graph.read(slot) for slot in slots if slot)


def _group_nodes(group: Entity, at_origin: frozenset[Entity]) -> Iterator[Node]:
    keys: list[AnyKey] = [ObjectSpec.rotation, ObjectSpec.axis, ObjectSpec.scale]
    keys += [] if group in at_origin else [ObjectSpec.at]
    yield from nodes_of(tuple(group.values.only(*keys).values()))
    yield from nodes_of(matrix_of(group) or ())
    yield from _copy_nodes(group)


def view_nodes(stage: Entity) -> Iterator[Node]:
    """What moves a stage on the screen, or its camera."""
    view = stage.part(StageKeys.view)
    lazies = [*(view.values.lazies.values() if view else ()), stage.values.lazies.get(AreaKeys.area)]
    for lazy in filter(None, lazies):
        if lazy.in_progress:
            raise WrongKind(*NOT_IN_VIEWS)
        yield from nodes_of(lazy.get())
    if any(series.spec.has(SeriesSpec.window) for series in stage.parts(SeriesKeys.series)):
        yield stage.graph.t  # it scrolls
    space = stage.inside
    if space and not space.in_pixels and (space.has_camera or stage.root.spec.zooms):
        yield stage.graph.time
    yield from _copy_nodes(stage)


def layout_nodes(entity: Entity) -> Iterator[Node]:
    """The formulas from which a stage is laid out, and which therefore cannot read a box."""
    if entity.inside or entity.spec.fills_area:
        records = [entity.part(StageKeys.view), entity.part(StageKeys.axes), *entity.parts(SeriesKeys.series)]
        values = [entity.values.only(AreaKeys.area, SeriesKeys.title, SeriesKeys.x_label, SeriesKeys.y_label)]
        values += [record.values.by_name() for record in records if record]
        bound = (value for named in values for name, value in named.items() if name != MEASURED_POINTS)
        yield from formula_nodes(entity.binding, bound)
