"""The scene and its objects with their keys bound to values."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from animc.bind.lazy import Lazy, Resolver
from animc.bind.physics.system import System
from animc.bind.scope import Scope, Site
from animc.diagnostics import Report, Span
from animc.expr.graph import Graph, Node
from animc.expr.state import Population, Slot
from animc.expr.values import Point, Text, TextTemplate, Value, map_nodes
from animc.schema.containers import StageSpec
from animc.schema.document import Document
from animc.schema.keys import Spec
from animc.schema.theme import Palette, Theme

if TYPE_CHECKING:
    from animc.bind.formulas.event_times import EventTime


class Tween(NamedTuple):
    """Keys that do not repeat, and whose last one changes the value."""

    over: Node
    end: float
    span: Span


class Binding:
    """What all of one scene's entities share."""

    theme: Lazy[Theme]

    def __init__(self, document: Document, report: Report) -> None:
        self.document, self.report = document, report
        self.graph = Graph()
        self.resolver = Resolver(self.graph)
        self.system = System()
        self.language: str | None = None  # its code, such as de
        self.marks: list[EventTime] = []
        self.tweens: list[Tween] = []
        self.passages: list[TextTemplate] = []
        self.inlined = 0  # pieces of formula bound inside calls of functions, which can multiply
        self._plain: dict[str, Text] = {}

    def text(self, passage: TextTemplate) -> Text:
        """Equal plain texts are one passage, so that formulas can compare them."""
        plain = "".join(part for part in passage.parts if isinstance(part, str))
        is_plain = all(isinstance(part, str) for part in passage.parts)
        if is_plain and plain in self._plain:
            return self._plain[plain]
        self.passages.append(passage)
        text = Text(self.graph.number(len(self.passages) - 1))
        return self._plain.setdefault(plain, text) if is_plain else text

    def plain_text(self, words: str, span: Span | None) -> Text:
        return self.text(TextTemplate((words,), words, span))


class Values(Mapping[str, Any]):
    """Keys with their values, each bound when it is first read. A key with no value is absent."""

    def __init__(self) -> None:
        self.lazies: dict[str, Lazy[Any]] = {}

    def __getitem__(self, name: str) -> Any:
        return self.lazies[name].get()

    def __contains__(self, name: object) -> bool:
        return name in self.lazies

    def __iter__(self) -> Iterator[str]:
        return iter(self.lazies)

    def __len__(self) -> int:
        return len(self.lazies)


class BoundRecord:
    """A mapping from the file: its signals as `values`, and the mappings inside it as `parts`."""

    def __init__(self, spec: Spec) -> None:
        self.spec: Any = spec
        self.values = Values()
        self.parts: dict[str, tuple[BoundRecord, ...]] = {}

    def part(self, name: str) -> BoundRecord | None:
        return next(iter(self.parts.get(name, ())), None)

    def records(self) -> Iterator[BoundRecord]:
        yield self
        for parts in self.parts.values():
            for part in parts:
                yield from part.records()


class Space:
    """The coordinates inside the scene or a panel."""

    palette: Lazy[Palette]

    def __init__(self, stage: Entity) -> None:
        self.stage = stage
        spec: StageSpec = stage.spec
        graph = stage.graph
        self.in_pixels = spec.view is None
        # How long a design pixel is along x and y. Only the layout knows, and it fills in these slots.
        self.px_slots: tuple[Slot, ...] = ()
        if not self.in_pixels:
            self.px_slots = tuple(graph.slot("px", stage.copies) for _ in range(2 if spec.stretched else 1))
        lengths = [graph.read(slot) for slot in self.px_slots] or [graph.number(1)]
        self.px: Point = lengths[0], lengths[-1]

    @property
    def size(self) -> Point:
        """In design pixels."""
        values = self.stage.values
        return values["size"] if self.stage.parent is None else values["area"][2:]

    def written_range(self, axis: int) -> Point | None:
        view = self.stage.part("view")
        return view.values.get("xy"[axis]) if view else None

    @property
    def fixed(self) -> bool:
        """Whether the scale is known before the simulation and stays as it is."""
        ranges = [self.written_range(axis) for axis in (0, 1)]
        nodes = [node for pair in ranges if pair for node in pair] + list(self.size)
        return (
            self.stage.copies is None and (self.in_pixels or all(ranges)) and not any(n.reads for n in nodes)
        )

    def direction(self, axis: int) -> float:
        """1 if the coordinate grows rightwards or downwards on the screen, else -1."""
        written = self.written_range(axis)
        backwards = written is not None and (written[1] < written[0]).constant == 1
        return -1.0 if backwards != (axis == 1 and not self.in_pixels) else 1.0

    def measured(self, value: Value, axis: int = 0) -> Any:
        """The value with each `px` in it as long as a pixel is here."""
        graph = self.stage.graph

        def measure(node: Node) -> Node:
            return graph.replace(node, graph.px, self.px[axis]) if graph.px.data in node.reads else node

        return map_nodes(measure, value)


class Entity(BoundRecord):
    """The scene itself, or an object in it."""

    space: Space  # where its own `at` is measured; for the scene, its inside

    def __init__(self, spec: Spec, binding: Binding, parent: Entity | None, place: int = 0) -> None:
        super().__init__(spec)
        self.binding, self.graph, self.parent = binding, binding.graph, parent
        self.children: list[Entity] = []
        named = spec.given.get("id")
        self.id: str | None = named.text if named else None
        self.identity: str = self.id or (f"{parent.identity}/{place}" if parent else "")
        self.name: str = self.id or (self._unnamed(parent, place) if parent else "the scene")

        self.own: Population | None = None  # its own copies
        outer = parent.copies if parent else None
        if parent and (spec.has("count") or spec.has("emit")):
            self.own = self.graph.population(self.name, outer, spec.has("emit") or self.spec.removable)
        self.copies: Population | None = self.own or outer
        self.samples: Population | None = None  # for a curve or a field, whose names are `sample_slots`
        self.sample_slots: dict[str, Slot] = {}
        self.birth: Node = parent.birth if parent else self.graph.number(0)
        self.life: Slot | None = None
        self.death: Slot | None = None  # of its own copies, if they can die
        self.gone: Slot | None = None  # 1 once it is removed, if it can be and has no copies of its own
        self.velocities: list[Slot] = []  # of its body and its second-order variables, which removal halts
        self.keys_read: set[str] = set()  # by formulas
        self.present: Node = parent.present if parent else self.graph.number(1)
        self.scope: Scope = Scope(self, parent.scope if parent else None, self.copies)

        self.inside: Space | None = Space(self) if isinstance(spec, StageSpec) else None
        space = (parent.inside or parent.space) if parent else self.inside
        assert space  # the scene is a stage
        self.space = space

    @staticmethod
    def _unnamed(parent: Entity, place: int) -> str:
        return f"{parent.name}.objects[{place}]" if parent.parent else f"objects[{place}]"

    @property
    def root(self) -> Entity:
        return self.parent.root if self.parent else self

    @property
    def is_body(self) -> bool:
        return self.parent is not None and self.spec.is_body

    def outwards(self) -> Iterator[Entity]:
        yield self
        if self.parent:
            yield from self.parent.outwards()

    def family(self) -> Iterator[Entity]:
        """It and everything in it, in drawing order."""
        yield self
        for child in self.children:
            yield from child.family()

    def site(self, key: str, follows_t: bool, scope: Scope | None = None, firing: Node | None = None) -> Site:
        return Site(scope or self.scope, (self.identity, key), follows_t, firing)

    def lazy(self, key: str, span: Span | None, compute: Any, once: bool = False) -> Lazy[Any]:
        name = f"{self.name}.{key}" if self.parent else key
        return Lazy(self.binding.resolver, name, span, compute, None if once else self.copies, once)

    def slot(self, key: str, span: Span | None = None, varies: bool = True) -> Slot:
        name = f"{self.name}.{key}" if self.parent else key
        return self.graph.slot(name, self.copies, varies, span or self.spec.span)
