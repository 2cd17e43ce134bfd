"""The scene and its objects as entities: specs whose keys are bound to formulas."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, cast

from animc import portable_math
from animc.bind.formulas.event_times import EventTime
from animc.bind.lazy import Lazy, Resolver
from animc.bind.physics.system import System
from animc.bind.scope import FormulaSite, NameScope
from animc.bind.steps.change_markers import ChangeMarkers, marked
from animc.diagnostics import InputError, Report, Span
from animc.expr.graph import Graph, Node
from animc.expr.state import Numbers, Population, Slot, State
from animc.expr.values import BoxNodes, Point, Text, TextTemplate, Value, Vector, map_nodes
from animc.scenegraph.parts import ObjectPart
from animc.schema.behaviour import EntitySpec
from animc.schema.document import Document
from animc.schema.dynamics import EventSpec
from animc.schema.forms import Word
from animc.schema.keys import AnyKey, Key, SignalKey, TargetKey
from animc.schema.objects import AreaKeys, ObjectSpec
from animc.schema.spec import Spec
from animc.schema.stages import StageKeys, ViewSpec
from animc.schema.text_box import TextBoxSpec
from animc.schema.theme import Palette, Theme

if TYPE_CHECKING:  # only mypy needs the defaults, which typing has from Python 3.13 on
    from typing_extensions import TypeVar

    S = TypeVar("S", bound=EntitySpec, covariant=True, default=EntitySpec)
    R = TypeVar("R", bound=Spec, covariant=True, default=Spec)
else:
    from typing import TypeVar

    S, R = TypeVar("S"), TypeVar("R")
Inner = TypeVar("Inner", bound=Spec)
V = TypeVar("V")


Scope = NameScope["Entity"]
Site = FormulaSite["Entity"]


class Tween(NamedTuple):
    """Keyframes that do not repeat, and whose last one changes the value: on which clock, and until when."""

    over: Node
    end: float
    span: Span


class AppliedForce(NamedTuple):
    """One force on a body, divided by its mass."""

    kind: str  # its type, or "acceleration" for that key
    acceleration: Vector
    arm: Point | None = None  # from the centre of mass to where it acts


class Binding:
    """What all of one scene's entities share."""

    theme: Lazy[Theme]

    def __init__(self, document: Document, report: Report) -> None:
        self.document, self.report = document, report
        self.graph = Graph()
        self.resolver = Resolver(self.graph)
        self.system = System()
        self.language: str | None = None  # its code, such as de
        self.event_times: list[EventTime] = []
        self.tweens: list[Tween] = []
        self.templates: list[TextTemplate] = []  # a Text is an index into these
        self.complex_variables: set[int] = set()  # ids of the words of those that start real; see `bind`
        self.inlined = 0  # syntax nodes bound inside function calls, counted as nested calls multiply them
        self.box_marker = self.graph.slot("bbox", varies=False)  # every value from a bbox reads it
        self.boxes: dict[Hashable, BoxNodes] = {}  # see bounding_boxes.py
        # Set once the scene is simulated. It is weak, as what measures holds the run, and so this binding.
        self.measure_box: Callable[[], Callable[[Any, State], tuple[Numbers, ...]] | None] = lambda: None
        self.pinned_groups: Callable[[], Any] = lambda: None  # as weak; see layout/pinned_groups.py
        self.parts_read: dict[tuple[Entity, ObjectPart], Span | None] = {}  # whose boxes formulas read
        self.pair_tables: dict[tuple[int, int], Node | None] = {}  # see physics/forces.py
        self.changes = ChangeMarkers(self.graph)
        self.step_time_marker: Slot | None = None  # every value from the times of steps reads it
        self.smooth_marker: Slot | None = None  # every value from smooth() reads it
        self.optics: Any = None  # see optics/declaration.py
        self.wavelength: Node | None = None  # see `wavelength_node`
        self.image_ways: dict[Slot, Point] = {}  # of the light of each lens.image(), by the tag that it reads
        self.grids: dict[Population, Entity] = {}  # by their cells
        self.has_depth = False  # whether any view has z, so that three numbers may be a point
        self._plain: dict[str, Text] = {}

    def video_time(self, seconds: float) -> Node:
        """A time that follows from the lengths of steps, marked so that what decides those cannot read it."""
        self.step_time_marker = self.step_time_marker or self.graph.slot("step times", varies=False)
        return marked(self.graph.number(seconds), self.step_time_marker)

    def text(self, template: TextTemplate) -> Text:
        """Equal plain texts are one template, so that formulas can compare them."""
        plain = "".join(part for part in template.parts if isinstance(part, str))
        is_plain = not template.markdown and all(isinstance(part, str) for part in template.parts)
        if is_plain and plain in self._plain:
            return self._plain[plain]
        self.templates.append(template)
        text = Text(self.graph.number(len(self.templates) - 1))
        return self._plain.setdefault(plain, text) if is_plain else text

    def reads_bbox(self, nodes: Iterable[Node]) -> bool:
        return any(self.box_marker in node.reads for node in nodes)

    def plain_text(self, words: str, span: Span | None) -> Text:
        return self.text(TextTemplate((words,), words, span))


class BoundValues:
    """Keys with their values, each bound when it is first read. A key with no value is absent."""

    def __init__(self) -> None:
        self.lazies: dict[str, Lazy[Any]] = {}
        self.may_lack_keys = False  # the file has mistakes, such as a line without "to"

    def __getitem__(self, key: SignalKey[Any, V, Any]) -> V:
        if self.may_lack_keys and key not in self.lazies:
            raise InputError([])  # which has been reported
        return self.lazies[key].get()

    def __contains__(self, key: AnyKey) -> bool:
        return key in self.lazies

    def get(self, key: SignalKey[Any, V, Any]) -> V | None:
        return self.lazies[key].get() if key in self.lazies else None

    def only(self, *keys: AnyKey) -> dict[str, Value]:
        """The values of those of the keys that have one."""
        return {key: self.lazies[key].get() for key in keys if key in self.lazies}

    def by_name(self) -> dict[str, Any]:
        return {name: lazy.get() for name, lazy in self.lazies.items()}


class BoundRecord(Generic[R]):
    """A mapping from the file: its signals as `values`, and the mappings inside it as its parts."""

    def __init__(self, spec: R) -> None:
        self.spec = spec
        self.values = BoundValues()
        self.inner: dict[str, tuple[BoundRecord[Any], ...]] = {}  # by key

    def part(self, key: Key[Inner | str | None]) -> BoundRecord[Inner] | None:
        """The mapping under a key such as `trail`."""
        return self.inner[key][0] if key in self.inner else None

    def parts(self, key: Key[tuple[Inner | tuple[Word, Inner], ...]]) -> tuple[BoundRecord[Inner], ...]:
        """The mappings under a key such as `series` or `params`."""
        return self.inner.get(key, ())

    def records(self) -> Iterator[BoundRecord]:
        """It and all the mappings inside it."""
        yield self
        for parts in self.inner.values():
            for part in parts:
                yield from part.records()


class Space:
    """The coordinate system inside a *stage*, which is the scene or a panel."""

    palette: Lazy[Palette]
    members: Lazy[Any]  # see mechanics/members.py
    logs = False, False  # whether x and y are logarithmic; see plots/log_scales.py
    has_depth = False  # whether its view has z; then `px` is for the picture, which has the scale of x

    def __init__(self, stage: Entity) -> None:
        self.stage = stage
        spec, graph = stage.spec, stage.graph
        self.in_pixels = spec.get(StageKeys.view) is None
        self.logs = (False, False) if self.in_pixels else spec.logs
        self.has_camera = False  # whether steps move its view, which only drawing knows of
        # How long a design pixel is along x and y. Only the layout knows, and it fills in these slots.
        self.px_slots: tuple[Slot, ...] = ()
        self.has_depth = spec.has_depth
        stage.binding.has_depth |= self.has_depth
        if not self.in_pixels:
            count = 3 if self.has_depth else 2 if spec.stretched else 1
            self.px_slots = tuple(graph.slot("px", stage.copies) for _ in range(count))
        lengths = [graph.read(slot) for slot in self.px_slots] or [graph.number(1)]
        self.px: Point = lengths[0], lengths[0 if self.has_depth else -1]

    @property
    def size(self) -> Point:
        """In design pixels."""
        if self.stage.parent is None:
            return self.stage.values[Document.size]
        _, _, width, height = self.stage.values[AreaKeys.area]
        return width, height

    @property
    def zero(self) -> Vector:
        """With as many numbers as its points have."""
        return (self.stage.graph.number(0),) * (3 if self.has_depth else 2)

    def written_range(self, axis: int) -> Point | None:
        view = self.stage.part(StageKeys.view)
        return view.values.get((ViewSpec.x, ViewSpec.y, ViewSpec.z)[axis]) if view else None

    def extent(self, axis: int) -> Point | None:
        """Its ends along an axis, in its own coordinates. None where they are automatic."""
        return (self.stage.graph.number(0), self.size[axis]) if self.in_pixels else self.written_range(axis)

    @property
    def fixed(self) -> bool:
        """Whether the scale is known before the simulation and stays as it is."""
        if self.has_depth:  # it depends on all the directions that it is seen from
            return False
        ranges = [self.written_range(axis) for axis in (0, 1)]
        nodes = [node for pair in ranges if pair for node in pair] + list(self.size)
        return (
            self.stage.copies is None and (self.in_pixels or all(ranges)) and not any(n.reads for n in nodes)
        )

    def lacks_scale(self, nodes: Iterable[Node]) -> bool:
        """Whether any of the nodes is in px, and the simulation cannot know how long one is."""
        return any(not node.reads.isdisjoint(self.px_slots) for node in nodes) and not self.fixed

    def direction(self, axis: int) -> float:
        """1 if the coordinate grows rightwards or downwards on the screen, else -1."""
        written = None if self.has_depth else self.written_range(axis)  # there it is that of the picture
        backwards = written is not None and (written[1] < written[0]).constant == 1
        return -1.0 if backwards != (axis == 1 and not self.in_pixels) else 1.0

    def as_written(self, axis: int, coordinate: Node) -> Node:
        """A coordinate of the view as formulas know it, which differs along a logarithmic axis."""
        return coordinate.graph.call(portable_math.power, 10.0, coordinate) if self.logs[axis] else coordinate

    def resolve_px(self, value: Value, axis: int = 0) -> Any:
        """The value with each `px` in it replaced by the length of a design px along this axis."""
        graph = self.stage.graph

        length = graph.read(self.px_slots[axis]) if self.has_depth else self.px[min(axis, 1)]

        def resolve(node: Node) -> Node:
            return graph.replace(node, graph.px, length) if graph.px.data in node.reads else node

        return map_nodes(resolve, value)

    def resolve_points(self, value: Any) -> Any:
        """The same for a point or a list of points, with each number along its own axis."""
        if isinstance(value[0], Node):
            return tuple(self.resolve_px(node, axis) for axis, node in enumerate(value))
        return tuple(map(self.resolve_points, value))


class Entity(BoundRecord[S]):
    """The scene itself, or an object in it."""

    space: Space  # where its own `at` is measured; for the scene, its inside
    applied: Lazy[list[AppliedForce]]  # on a body: all but the forces of contacts and joints
    diagram: Lazy[Any]  # if it `shows_forces`; see mechanics/free_bodies.py
    cells: Population | None = None  # of a grid
    lattice: Lazy[Any] | None = None  # of a grid; see grids/declaration.py
    item_names: Lazy[tuple[str, ...]] | None = None  # if its items have names, as in fbd.weight

    def __init__(self, spec: S, binding: Binding, parent: Entity | None, place: int = 0) -> None:
        super().__init__(spec)
        self.binding, self.graph, self.parent = binding, binding.graph, parent
        self.children: list[Entity] = []
        named = spec.get(ObjectSpec.id)
        self.id: str | None = parent.full_name(named) if named and parent else None
        self.identity: str = self.id or (f"{parent.identity}/{place}" if parent else "")
        self.name: str = self.id or (self._unnamed(parent, place) if parent else "the scene")

        self.own_copies: Population | None = None  # if it has `count` or `emit`
        outer = parent.copies if parent else None
        if parent and (spec.has(ObjectSpec.count) or spec.has(ObjectSpec.emit)):
            self.own_copies = self.graph.population(
                self.name, outer, spec.has(ObjectSpec.emit) or self.spec.removable
            )
        self.copies: Population | None = self.own_copies or outer  # those, or the innermost ones around it
        self.samples: Population | None = None  # for a curve or a field, whose names are `sample_slots`
        self.sample_slots: dict[str, Slot] = {}
        self.sample_extras: dict[str, Any] = {}  # more names for its sampled keys, made from those
        self.contents: Any = None  # what its type has `declared_by_itself`
        self.birth: Node = parent.birth if parent else self.graph.number(0)
        self.life: Slot | None = None
        self.death: Slot | None = None  # of its own copies, if they can die
        self.removed: Slot | None = None  # 1 once it is removed, if it can be and has no copies of its own
        self.velocities: list[Slot] = []  # of its body and its second-order variables, which removal halts
        self.field_sides: dict[Node, Slot] = {}  # of a charge in space; see physics/field_edges.py
        self.derived: dict[str, Callable[[], Value]] = {}  # what formulas can read besides its keys
        self.as_written: dict[str, Lazy[Any]] = {}  # the keys that logarithmic axes have converted
        self.parts_named: set[ObjectPart] = set()  # by formulas and steps
        self.keys_read: set[str] = set()  # by formulas
        self.present: Node = parent.present if parent else self.graph.number(1)  # 0 once it is removed
        self.scope: Scope = NameScope(self, parent.scope_at(spec.span) if parent else None, self.copies)
        self.local: Scope | None = None  # in an instance of a defined type: what its definition sees
        if spec.instantiation:
            self.local = NameScope(self, NameScope(self, self.root.scope, self.copies), self.copies)

        self.inside: Space | None = Space(self) if spec.is_stage else None
        space = (parent.inside or parent.space) if parent else self.inside
        assert space  # the scene is a stage
        self.space = space

    @staticmethod
    def _unnamed(parent: Entity, place: int) -> str:
        return f"{parent.name}.objects[{place}]" if parent.parent else f"objects[{place}]"

    @property
    def root(self) -> Entity[Document]:
        return self.parent.root if self.parent else cast("Entity[Document]", self)

    @property
    def is_body(self) -> bool:
        return self.spec.is_body

    @property
    def constant_count(self) -> float | None:
        """None unless it has a fixed `count` of its own."""
        count = self.values.get(ObjectSpec.count)
        return None if count is None else count.constant

    @property
    def text_box(self) -> BoundRecord[TextBoxSpec] | None:
        """The box behind its text."""
        key = self.spec.text_box_key()
        return self.part(key) if key else None

    def outwards(self) -> Iterator[Entity]:
        """It, its parent, and so on up to the scene."""
        yield self
        if self.parent:
            yield from self.parent.outwards()

    def scope_at(self, span: Span) -> Scope:
        """The scope of something under one of its keys, which its definition may have written."""
        return (
            self.local if self.local and span.source.instantiation is self.spec.instantiation else self.scope
        )

    def top_scope_at(self, span: Span) -> Scope:
        """The scope that an id written there belongs to: that of an instance, or of the scene."""
        instances = (one for one in self.outwards() if one.local and one.scope_at(span) is one.local)
        around = next(instances, None) if span.source.instantiation else None
        return around.scope_at(span) if around else self.root.scope

    def full_name(self, word: Word) -> str:
        """An id as it is read from outside all definitions, such as a.wheel."""
        owner = self.top_scope_at(word.span).entity
        return f"{owner.name}.{word.text}" if owner.parent else word.text

    @property
    def names(self) -> dict[str, Any]:
        """What it defines itself: its model, and for an instance also its params and the ids in it."""
        return self.scope.names | self.local.names if self.local else self.scope.names

    def sample_names(self) -> dict[str, Any]:
        """What its sampled keys see, such as a curve's x."""
        read = {name: self.graph.read(slot) for name, slot in self.sample_slots.items()}
        read |= self.sample_extras
        return read | {
            name: self.space.as_written(axis, read[name]) for axis, name in enumerate("xy") if name in read
        }

    def target_keys(self) -> tuple[TargetKey, ...]:
        """The keys by which it names another object."""
        return tuple(key for key in self.spec.target_keys if key in self.values)

    def groups_around(self) -> Iterator[Entity]:
        """From the innermost, up to its stage."""
        if self.parent and self.parent.spec.is_group:
            yield self.parent
            yield from self.parent.groups_around()

    def subtree(self) -> Iterator[Entity]:
        """It and everything in it, in drawing order."""
        yield self
        for child in self.children:
            yield from child.subtree()

    def subtree_events(self) -> Iterator[EventSpec]:
        """The events that are written on it, or on anything in it."""
        return (event for one in self.subtree() for event in one.spec.events)

    def site(self, key: str, follows_t: bool, scope: Scope | None = None, firing: Node | None = None) -> Site:
        """Where a formula under this key stands, which decides the names that it sees."""
        return FormulaSite(scope or self.scope, (self.identity, key), follows_t, firing)

    def lazy(self, key: str, span: Span | None, compute: Any, once: bool = False) -> Lazy[Any]:
        """A value that is bound when it is first read."""
        name = f"{self.name}.{key}" if self.parent else key
        return Lazy(self.binding.resolver, name, span, compute, None if once else self.copies, once)

    def declare(self, key: AnyKey, compute: Callable[[], Any]) -> None:
        """Gives a key a value that makes slots, in place of any that was written."""
        self.values.lazies[key] = self.lazy(key, self.spec.where(key), compute, once=True)

    def slot(self, key: str, span: Span | None = None, varies: bool = True) -> Slot:
        """A new place in the state, with a value for each of its copies."""
        name = f"{self.name}.{key}" if self.parent else key
        return self.graph.slot(name, self.copies, varies, span or self.spec.span)
