"""What binding and layout ask of an object type. Each type overrides the answers that differ for it.

Geometry here is symbolic, made of formula nodes, because the simulation and the fitting of views need it
before any frame exists. What is drawn is measured on the scene tree instead.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self, cast

from animc.diagnostics import Instantiation
from animc.expr.graph import Node
from animc.expr.signal import Signal
from animc.expr.values import Point, Text, Value
from animc.schema.common_forms import TARGET
from animc.schema.dynamics import ModelKeys
from animc.schema.keys import AnyKey, Key, Pair, Properties, SignalKey, TargetKey, Values
from animc.schema.text_box import TextBoxSpec

if TYPE_CHECKING:
    from animc.geometry.collision.shapes import ShapeKind

DefaultPaint = tuple[Literal["fill", "stroke"], Literal["accent", "ink"]]


class TextExtent(NamedTuple):
    """The text of an object, for which layout makes room."""

    text: Text
    font_size: Node
    point: Point | None = None  # where it is in the object's own coordinates; by default at the origin
    anchor: str | None = None  # its point that lies there; None if it may be on any side
    max_width: Node | None = None
    bold: bool = False
    font: bytes | None = None
    clearance: float = 0.0  # px at 720p by which text with no anchor may stand off its point


class CurveExtent(NamedTuple):
    """A curve as a formula of its sample names, which an automatic view samples."""

    point: Point
    range: Point | None  # of the parameter; None where it is the view's x


class CollisionOutline(NamedTuple):
    """An outline about the object's middle, as a `CollisionShape` takes it."""

    kind: ShapeKind
    numbers: tuple[Node, ...]
    source: Any = None

    @staticmethod
    def through(kind: ShapeKind, points: list[Point]) -> CollisionOutline:
        return CollisionOutline(kind, tuple(node for point in points for node in point))


GLIDE_SAMPLES = 60  # a second of video, at which what glides looks for changes


class HiddenMotion(NamedTuple):
    """What changes an object's picture, besides its keys."""

    formulas: tuple[Node, ...] = ()
    glide: float = 0.0  # s of video before and after any change, in which it may move
    plays: bool = False  # all the time, as an animated image does


class EntitySpec(ModelKeys):
    """The scene, or an object in it."""

    is_group: ClassVar[bool] = False  # its children are drawn in its own coordinates
    merges: ClassVar[bool] = False  # a group that draws one shape in place of its children
    is_stage: ClassVar[bool] = False  # it has a view, as the scene, a panel and a plot do
    fills_area: ClassVar[bool] = False  # it covers its `area`, by default all of the stage around it
    is_round: ClassVar[bool] = False  # turning it does not change its outline
    is_point: ClassVar[bool] = False  # in formulas, its id stands for its `at`
    is_circular: ClassVar[bool] = False  # it lies on the circle of its `radius` about its `at`
    is_curve: ClassVar[bool] = False  # see `curve_extent`
    is_circuit_part: ClassVar[bool] = False
    has_cells: ClassVar[bool] = False  # each of which has its model
    has_baseline: ClassVar[bool] = False  # beside another such object, it is aligned by that
    passes_axes: ClassVar[bool] = False  # it is not cut off at the window that axes leave
    carries_terms: ClassVar[bool] = False  # as one of its items is shown, terms travel from the one before
    collider: ClassVar[Literal["disc", "cart"] | None] = None  # its shape as a colliding body
    is_wall: ClassVar[bool] = False  # even without `collide`
    takes_log_axes: ClassVar[bool] = False  # its keys are places, or lengths that can be given in px
    shows_forces: ClassVar[bool] = False  # its shape follows the simulation, whatever its keys are

    faces_viewer: ClassVar[bool] = True  # in a view with z; see `InSpace`
    is_ray: ClassVar[bool] = False
    follows_others: ClassVar[bool] = False  # its shape depends on the formulas of `hidden_motion`

    unmeasured: ClassVar[tuple[str, ...]] = ()  # drawn keys that its bbox does not depend on

    usual_paint: ClassVar[DefaultPaint | None] = None  # see `default_paint`
    stroke_weight: ClassVar[float] = 1.0  # its default stroke width, in those of the theme
    has_inside: ClassVar[bool] = True  # if not, a `fill` colours its line, transparency and all
    stroke_is_halo: ClassVar[bool] = False  # then a `stroke` never replaces the fill, and is not inherited

    @property
    def default_paint(self) -> DefaultPaint | None:
        """Where it has no colour of its own: the key that gets one, and the theme's colour for it."""
        return self.usual_paint

    def settling_time(self, entity: Any) -> float:
        """Seconds of video that a step lasts after its run, so that this object has come to rest."""
        return 0.0

    def settled_in(self, parent: EntitySpec) -> Self:
        """With the keys filled in that follow from its others, or from what stands beside it."""
        return self

    def declared_by_itself(self, entity: Any) -> tuple[AnyKey, ...]:
        """Declares the keys that their forms alone cannot bind, and returns them."""
        return ()

    @property
    def instantiation(self) -> Instantiation | None:
        """For an instance of a defined type: what marks the spans of all that its definition wrote."""
        return None

    @property
    def param_defaults(self) -> Mapping[str, Signal]:
        """For such an instance: the keys that are params of its type."""
        return {}

    @property
    def samples(self) -> tuple[str, ...]:
        """The names that its `sampled` keys see, such as a curve's x."""
        return ()

    def hidden_motion(self, entity: Any) -> HiddenMotion:
        """A frame is not drawn if no key changes, so a type that moves otherwise must say how."""
        return HiddenMotion()

    @property
    def has_items(self) -> bool:
        """Whether `id[0]` names an item, a line or a row of it."""
        return False

    @property
    def label_side(self) -> str | None:
        """The `side` of its label. None if it has no label, or if its own builder places that."""
        return None

    @property
    def label_keys(self) -> tuple[AnyKey, ...]:
        """The keys that only its label needs, and its bbox does not."""
        return ()

    @property
    def target_keys(self) -> list[TargetKey]:
        """The keys of its type that name another object, to which it keeps a `gap`."""
        return [cast(TargetKey, key) for key in self.keys.values() if key.form is TARGET]

    def text_box_key(self) -> Key[TextBoxSpec | None] | None:
        """The key of a box behind its text."""
        return None

    @property
    def is_body(self) -> bool:
        return False

    @property
    def is_rigid(self) -> bool:
        return False

    @property
    def is_optical(self) -> bool:
        """Whether it is a ray, or something that rays meet."""
        return False

    @property
    def is_hollow(self) -> bool:
        """Whether its middle shows the paper, though it has a fill."""
        return False

    @property
    def bounces_off_edges(self) -> bool:
        return "bounce" in self.edge_actions.values()

    @property
    def edge_actions(self) -> dict[str, str]:
        """What it does at each edge where it does anything."""
        return {}

    @property
    def removable(self) -> bool:
        return any(event.remove for event in self.events) or "remove" in self.edge_actions.values()

    @property
    def keeps_proportions(self) -> bool:
        """Whether it keeps its proportions in a stretched view, measured by the x scale."""
        return False

    @property
    def stretched(self) -> bool:
        """For a stage: whether its view has different scales along x and y."""
        return False

    @property
    def has_depth(self) -> bool:
        """For a stage: whether its view has z."""
        return False

    @property
    def logs(self) -> tuple[bool, bool]:
        """For a stage: whether its x axis and its y axis are logarithmic."""
        return False, False

    @property
    def has_axes(self) -> bool:
        return False

    @property
    def fits_view(self) -> bool:
        """Whether an automatic view must show it. Not so for what lies on the screen, or everywhere."""
        return not (self.is_group or self.fills_area)

    @property
    def follows_view(self) -> bool:
        """Whether it reaches as far as the view does, and so has no size of its own."""
        return False

    @property
    def is_height_map(self) -> bool:
        """Whether it is the graph of a z over x and y, whose unit need not be theirs."""
        return "z" in self.keys and "y" in self.samples and "z" in self.spans and not self.param_defaults

    @property
    def pin(self) -> str | None:
        """The name of the edge or corner of its stage that it is pinned to."""
        return None

    @property
    def anchor_shares(self) -> Pair:
        """Its anchor, as shares of its width and height from the top left."""
        return 0.5, 0.5

    @property
    def completes(self) -> tuple[SignalKey[Any, Any, Any], ...]:
        """The keys whose values go through `completed`."""
        return ()

    def completed(self, key: AnyKey, written: Value | None, values: Values, px: Node) -> Value:
        """A key's value, with anything left out filled in. `px` is the length of a pixel."""
        raise NotImplementedError

    def center(self, values: Values, down: float) -> Point | None:
        """Its middle, if that is not at `at`. `down` is 1 where y points down the screen, else -1."""
        return None

    def corners(self, values: Values) -> list[Point]:
        """The points of its outline about its middle, if that is straight-edged."""
        return []

    def wall(self, values: Values) -> list[Point]:
        """The line along which bodies bounce off it, about its middle; empty if it cannot be a wall."""
        return []

    def collision_outline(self, values: Values) -> CollisionOutline | None:
        """Its exact outline in a mechanism. A curve has its `curve_extent` instead."""
        return None

    def round_radius(self, values: Values) -> Node | None:
        """For a disc."""
        return None

    def half_size(self, values: Values, scale: Point) -> Point:
        """For a `collider`: half its width and height, at this scale."""
        raise NotImplementedError

    def reach(self, values: Values, direction: Point) -> Node:
        """The furthest that its outline goes from its middle along a vector, times that vector's length."""
        furthest = [x * direction[0] + y * direction[1] for x, y in self.corners(values)]
        reach = furthest.pop() if furthest else direction[0].graph.number(0)
        for other in furthest:
            reach = reach.apply("max", other)
        return reach

    def circumradius(self, values: Values) -> Node:
        """A bound on `reach`, for a type whose `corners` can raise WrongKind."""
        raise NotImplementedError

    def bare_points(self, props: Properties) -> list[Pair]:
        """The points, relative to `at`, that its bbox holds while it draws nothing."""
        return [(0.0, 0.0)]

    def moving_end(self, values: Values) -> Point | None:
        """The point that its trail follows while `at` stays in place."""
        return None

    def text_extent(self, values: Values) -> TextExtent | None:
        return None

    def curve_extent(self, values: Values, samples: Mapping[str, Node]) -> CurveExtent:
        """For a type that `is_curve`. `samples` has a node for each of its sample names."""
        raise NotImplementedError

    def curve_extents(self, values: Values, samples: Mapping[str, Node]) -> list[CurveExtent]:
        """The same, with any other curve that bounds what it draws."""
        return [self.curve_extent(values, samples)]
