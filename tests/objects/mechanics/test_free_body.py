import itertools
import math

import numpy as np
import pytest

from animc import color
from animc.schema.mechanics.force_kinds import FORCE_COLORS, symbol_of
from animc.schema.theme import PALETTES
from tests.objects.mechanics.diagrams import (
    BOX,
    DIAGRAM,
    FLOOR,
    GRAVITY,
    INCLINE,
    RAMP,
    VIEW,
    Drawing,
    text_of,
)
from tests.scenes import error, load, read

pytestmark = pytest.mark.slow

G, SLOPE = 9.81, math.atan(0.5)
SCALED = f"{DIAGRAM}, force_scale: 5px"
BALL = "type: circle, id: b, radius: 0.15, mass: 2"
PENDULUM = (f"{BALL}, at: [5.5, 2.5]", "type: rope, between: [[4, 4], b]")
STACK = (FLOOR, f"{BOX}, rest_on: floor", "type: rect, id: top, at: [2, 4], size: 0.5, mass: 1, rigid: true, rest_on: b")  # fmt: skip


def forces(*more):
    return f"forces: [{', '.join(f'{{type: {one}}}' for one in ('gravity', *more))}]"


# The objects, the forces, and the kinds that act on b.
CASES = {
    "incline": (INCLINE, GRAVITY, "weight normal friction"),
    "rolling": ((RAMP, f"{BALL}, at: [1, 4], rigid: true, rest_on: ramp, friction: 1"), GRAVITY, "weight normal friction"),
    "atwood": (
        (
            "type: pulley, id: w, at: [4, 4], radius: 0.4",
            f"{BALL}, at: [3.6, 2.5]",
            "type: rect, id: c, at: [4.4, 2], size: 0.3, mass: 1.5",
            "type: rope, between: [b, c], over: w",
        ),
        GRAVITY,
        "weight tension",
    ),
    "pendulum": (PENDULUM, GRAVITY, "weight tension"),
    "spring": ((f"{BALL}, at: [4.5, 2.5]",), forces("spring, between: [b, [4, 4]], stiffness: 40, length: 1"), "weight spring"),
    "push": ((FLOOR, f"{BOX}, rest_on: floor, friction: 0.4"), forces("push, force: ['14*t', 2]"), "weight push normal friction"),
    "drag": ((f"{BALL}, at: [1, 2], velocity: [6, 6]",), forces("drag, quadratic: 0.2"), "weight drag"),
    "charges": (
        (f"{BALL}, at: [3, 3], charge: 2, velocity: [2, 0]", "type: circle, at: [5, 4], radius: 0.1, charge: -9"),
        forces("coulomb", "electric, field: [1, 8]", "magnetic, field: 3"),
        "weight electric magnetic",
    ),
    "orbit": (
        (f"{BALL}, at: [5, 2], velocity: [0, 2]", "type: circle, at: [4, 2], radius: 0.1, mass: 6"),
        "forces: [{type: attraction}]",
        "attraction",
    ),
    "hinge": (
        ("type: rect, id: b, at: [5, 3.5], size: [2, 0.1], mass: 2, rigid: true", "type: hinge, body: b, at: [4, 3.5]"),
        GRAVITY,
        "weight hinge",
    ),
    "track": (
        ("type: circle, id: hoop, at: [4, 2.5], radius: 1.2, stroke: ink", f"{BALL}, at: [5.2, 2.4], track: hoop, friction: 0.1"),
        GRAVITY,
        "weight normal friction",
    ),
    "stack": (STACK, GRAVITY, "weight normal"),
    "projectile": ((f"{BALL}, at: [1, 1], velocity: [4, 6]",), GRAVITY, "weight"),
    "own acceleration": ((f"{BALL}, at: [1, 3], acceleration: [1, -2]",), "", "push"),
    "edges": ((f"{BALL}, at: [1, 0.6], edges: bounce, restitution: 0.2",), GRAVITY, "weight normal"),
}  # fmt: skip
FRAMES = np.arange(31) / 30


@pytest.mark.parametrize("case", CASES)
def test_the_arrows_sum_to_mass_times_acceleration_in_every_frame(case):
    objects, top, kinds = CASES[case]
    drawing, seen, step = Drawing(*objects, SCALED, top=(VIEW, top)), set(), 1e-6
    for time in FRAMES.tolist():
        arrows = drawing.arrows(time)
        seen.update(arrow.kind for arrow in arrows)
        total = sum(arrow.vector for arrow in arrows) * (1, -1) / 5
        assert total == pytest.approx(2 * np.array(read(drawing.scene, "b.acceleration", time)), abs=1e-3)
        if 0 < time < 1:  # and to the motion itself
            before, after = (np.array(read(drawing.scene, "b.velocity", time + d)) for d in (-step, step))
            assert total == pytest.approx((after - before) / step, abs=0.02)
    assert seen == set(kinds.split())


def test_a_pulley_that_stops_the_body_has_its_arrow_too():
    objects = [one.replace("mass: 1.5", "mass: 6") for one in CASES["atwood"][0]]
    arrows = Drawing(*objects, SCALED).by_kind(1)
    assert sum(arrow.vector for arrow in arrows.values()) == pytest.approx((0, 0), abs=1e-6)
    assert arrows["tension"].length == pytest.approx(5 * 6 * G)


def overlap(a, b):
    return min(a[2], b[2]) > max(a[0], b[0]) and min(a[3], b[3]) > max(a[1], b[1])


@pytest.mark.parametrize("keys", ["", ", values: true", ", at: [6, 2]"])
@pytest.mark.parametrize("case", CASES)
def test_labels_keep_apart_and_in_the_picture(case, keys):
    objects, top, kinds = CASES[case]
    drawing = Drawing(*objects, DIAGRAM + keys + ", components: true" * ("weight" in kinds), top=(VIEW, top))
    for time in FRAMES.tolist():
        boxes = [label.box for label in drawing.labels(time)]
        assert not any(overlap(a, b) for a, b in itertools.combinations(boxes, 2))
        assert keys.startswith(", at") or all(min(b) >= 0 and b[2] <= 1280 and b[3] <= 720 for b in boxes)


@pytest.mark.parametrize(
    "case", ["incline", "pendulum", "spring", "push", "drag", "charges", "hinge", "track"]
)
def test_labels_do_not_leap(case):
    objects, top, _ = CASES[case]
    drawing = Drawing(*objects, f"{DIAGRAM}, components: true", top=("view: auto", top))
    before = {}
    for time in (np.arange(241) / 240).tolist():
        now = {one.text: np.array(one.box) for one in drawing.labels(time) if one.opacity > 0.9}
        assert all(np.abs(now[text] - before[text]).max() < 25 for text in now.keys() & before.keys()), time
        before = now


def test_the_labels_of_several_diagrams_keep_apart():
    drawing = Drawing(*STACK, f"{DIAGRAM}, values: true", "type: free_body, of: top, values: true")
    boxes = [label.box for label in drawing.labels(0.5, None)]
    assert len(boxes) == 5
    assert not any(overlap(a, b) for a, b in itertools.combinations(boxes, 2))


def test_arrows_on_one_line_lie_side_by_side():
    arrows = Drawing(*STACK, DIAGRAM, "type: free_body, of: top").arrows(0.5, None)
    assert len(arrows) == 5
    for a, b in itertools.combinations(arrows, 2):
        (low, high), (other_low, other_high) = (sorted((c.tail[1], c.tail[1] + c.vector[1])) for c in (a, b))
        assert min(high, other_high) - max(low, other_low) < 1 or abs(a.tail[0] - b.tail[0]) > 10


def test_the_incline_has_the_forces_of_the_textbook():
    drawing = Drawing(*INCLINE, f"{SCALED}, components: true")
    arrows, weight = drawing.by_kind(0.5), 5 * 2 * G
    across = weight * math.cos(SLOPE)
    assert {kind: arrow.length for kind, arrow in arrows.items()} == pytest.approx(
        {"weight": weight, "normal": across, "friction": 0.3 * across, "parallel": weight * math.sin(SLOPE), "perpendicular": across}
    )  # fmt: skip
    assert arrows["parallel"].vector + arrows["perpendicular"].vector == pytest.approx(
        arrows["weight"].vector
    )
    x, y = read(drawing.scene, "b.at", 0.5)
    assert arrows["weight"].tail == pytest.approx((160 * x, 720 - 160 * y))
    x, y = arrows["friction"].tail
    assert y == pytest.approx(80 + x / 2)  # on the ramp


def test_a_pendulum_has_components_along_and_across_its_rope():
    arrows = Drawing(*PENDULUM, f"{DIAGRAM}, components: true").by_kind(0.2)
    assert arrows["parallel"].vector @ arrows["tension"].vector == pytest.approx(0, abs=1e-6)
    assert arrows["parallel"].vector + arrows["perpendicular"].vector == pytest.approx(
        arrows["weight"].vector
    )


@pytest.mark.parametrize("objects", [(FLOOR, f"{BOX}, rest_on: floor"), (BOX,)])
def test_no_components_on_level_ground_or_in_flight(objects):
    assert set(Drawing(*objects, f"{DIAGRAM}, components: true").by_kind(0.1)) <= {"weight", "normal"}


@pytest.mark.parametrize("mass", ["1e-16", "1", "1e6"])
def test_the_automatic_scale_suits_any_force(mass):
    (weight,) = Drawing(f"type: circle, id: b, at: [4, 4], mass: {mass}", DIAGRAM).arrows()
    assert weight.length == pytest.approx(140)


def test_a_brief_spike_does_not_shrink_the_rest():
    top = VIEW, forces("push, force: ['1e4 if abs(t - 0.5) < 0.02 else 0', 0]")
    assert Drawing(f"{BALL}, at: [1, 4]", DIAGRAM, top=top).by_kind()["weight"].length == pytest.approx(140)


@pytest.mark.parametrize("keys", ["", ", force_scale: 0.02"])
def test_diagrams_share_one_scale(keys):
    other = "type: circle, id: c, at: [5, 4], mass: 6", f"type: free_body, of: c{keys}"
    light, heavy = Drawing(f"{BALL}, at: [1, 4]", DIAGRAM, *other).arrows(0, None)
    assert heavy.length == pytest.approx(3 * light.length)
    assert not keys or light.length == pytest.approx(2 * G * 0.02 * 160)


def test_a_rerun_keeps_the_scale():
    top = VIEW, GRAVITY, "params: {m: 1}", "steps: [{run: 0.5}, {rerun: {m: 2}, run: 0.5}]"
    drawing = Drawing("type: circle, id: b, at: [4, 4], mass: m", DIAGRAM, top=top)
    first, second = (drawing.arrows(time)[0].length for time in (0.1, float(drawing.scene.duration)))
    assert second == pytest.approx(2 * first)


@pytest.mark.parametrize("keys", ["", ", values: true", ", at: [9, 1]", ", force_scale: 0.2"])
def test_an_automatic_view_shows_all_of_it(keys):
    drawing = Drawing(*PENDULUM, DIAGRAM + keys, top=("view: auto", GRAVITY))
    for time in FRAMES.tolist():
        tips = [arrow.tail + arrow.vector for arrow in drawing.arrows(time)]
        corners = [corner for label in drawing.labels(time) for corner in (label.box[:2], label.box[2:])]
        assert all(0 < x < 1280 and 0 < y < 720 for x, y in tips + corners)


@pytest.mark.parametrize("view", ["", VIEW, "view: {x: [8, 0], y: [4.5, 0]}", "view: {x: [0, 80], y: [0, 5], stretch: true}"])  # fmt: skip
def test_weight_points_down_the_screen_in_any_view(view):
    (weight,) = Drawing(f"{BALL}, at: [4, 3]", DIAGRAM, top=(view, GRAVITY)).arrows()
    assert weight.vector == pytest.approx((0, 140))


def test_it_is_the_same_picture_at_another_size():
    small, large = (Drawing(*INCLINE, DIAGRAM, size=size) for size in ((640, 360), (1280, 720)))
    for a, b in zip(small.arrows(0.5), large.arrows(0.5), strict=True):
        assert [*2 * a.tail, *2 * a.vector] == pytest.approx([*b.tail, *b.vector])
    for a, b in zip(small.labels(0.5), large.labels(0.5), strict=True):
        assert 2 * np.array(a.box) == pytest.approx(b.box, abs=0.5)


@pytest.mark.parametrize(
    ("objects", "masses"),
    [
        (["type: free_body, id: fbd, of: b"], [1, 2, 3]),
        (["type: free_body, id: fbd, of: 'b[1]'"], [2]),
        (["type: free_body, id: fbd, count: 2, of: 'b[2 - index]', at: '[index, 2]'"], [3, 2]),
    ],
)
def test_copies(objects, masses):
    bodies = "type: circle, id: b, count: 3, at: '[2*index + 1, 4]', mass: index + 1, rest_on: floor"
    arrows = Drawing(FLOOR, bodies, *(f"{one}, force_scale: 1px" for one in objects)).arrows()
    assert [one.length / G for one in arrows if one.kind == "normal"] == pytest.approx(masses)


@pytest.mark.parametrize("kind", ["group, at: '[2*index + 1, 0]'", "panel, area: '[600*index, 0, 600, 720]', view: {x: [-1, 1], y: [0, 4]}"])  # fmt: skip
def test_in_a_copied_group_or_panel_it_is_of_the_body_in_the_same_copy(kind):
    inner = f"{{type: circle, id: b, at: [0, 3], mass: index + 1}}, {{{DIAGRAM}, force_scale: 2px}}"
    first, second = Drawing(f"type: {kind}, count: 2, objects: [{inner}]").arrows()
    assert (first.length, second.length) == pytest.approx((2 * G, 4 * G))
    assert second.tail[0] - first.tail[0] == pytest.approx(320 if "group" in kind else 600)


def test_it_goes_with_a_body_that_is_removed_and_comes_with_one_that_is_emitted():
    drawing = Drawing(f"{BALL}, at: [4, 4], events: [{{at: 0.5, remove: true}}]", DIAGRAM)
    assert [len(drawing.arrows(time)) for time in (0.4, 0.6)] == [1, 0]
    drawing = Drawing(f"{BALL}, at: [4, 4], emit: {{rate: 4, start: 0.2}}", DIAGRAM)
    assert [len(drawing.arrows(time)) for time in (0.1, 0.3, 0.6)] == [0, 1, 2]


def test_in_a_turned_group_the_arrows_turn_with_the_motion():
    inner = f"{{{BALL}, acceleration: [1, 0]}}"
    (push,) = Drawing(
        f"type: group, at: [4, 1], rotation: 90°, objects: [{inner}]", SCALED, top=[VIEW]
    ).arrows(1)
    assert [*push.tail, *push.vector] == pytest.approx([640, 480, 0, -10])


@pytest.mark.parametrize(
    "apart",
    [
        f"{SCALED}, at: [6, 3]",
        f"{SCALED}, right_of: b",
        f"type: panel, area: right, objects: [{{{SCALED}, at: [300, 300]}}]",
        f"type: group, area: top_right, layout: column, objects: [{{type: text, text: Box}}, {{{SCALED}}}]",
    ],
)
def test_apart_from_the_body_the_arrows_start_from_one_dot(apart):
    arrows, usual = Drawing(*INCLINE, apart).arrows(0.5), Drawing(*INCLINE, SCALED).arrows(0.5)
    assert len(arrows) == 3
    for arrow, other in zip(arrows, usual, strict=True):
        assert [*arrow.tail, *arrow.vector] == pytest.approx([*arrows[0].tail, *other.vector])


def test_its_box_follows_the_arrows():
    drawing = Drawing(f"type: group, at: [1, 0], objects: [{{{BALL}, at: [3, 4]}}, {{{SCALED}}}, {{type: circle, id: c, below: fbd, gap: 0, radius: 0.1}}]")  # fmt: skip
    for time in (0, 0.5):
        tip = 4 - G * time**2 / 2 - 2 * G * 5 / 160
        assert read(drawing.scene, "fbd.weight.bbox.bottom", time) == pytest.approx(tip)
        assert read(drawing.scene, "c.at", time) == pytest.approx([3, tip - 0.1])


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", [r"F_\mathrm{g}", r"F_\mathrm{N}", r"F_\mathrm{f}"]),
        ("de-CH", [r"F_\mathrm{G}", r"F_\mathrm{N}", r"F_\mathrm{R}"]),
        ("ru", ["mg", "N", r"F_\text{тр}"]),
        ("he", ["mg", "N", "f"]),
        ("ja", ["mg", "N", "f"]),
    ],
)
def test_symbols_follow_the_language(language, words):
    assert Drawing(*INCLINE, DIAGRAM, top=(VIEW, GRAVITY, f"language: {language}")).words() == words
    every = " ".join(f"${symbol_of(kind, language)}$" for kind in FORCE_COLORS)
    assert load(f"objects: [{{type: text, text: '{every}'}}]").frame(0, size=160).min() < 200


def test_kinds_can_be_renamed_and_hidden():
    drawing = Drawing(*INCLINE, f"{DIAGRAM}, labels: {{weight: Gewicht, normal: ''}}, hide: friction")
    assert (drawing.words(), list(drawing.by_kind())) == (["Gewicht"], ["weight", "normal"])


def test_two_of_a_kind_are_numbered_in_the_order_of_the_file():
    ropes = "type: rope, id: z, between: [[3, 4], b]", "type: rope, id: a, between: [[5, 4], b]"
    drawing = Drawing(f"{BALL}, at: [4, 3]", *ropes, f"{DIAGRAM}, labels: {{tension: $T$}}")
    assert drawing.words()[1:] == ["T_{1}", "T_{2}"]
    assert drawing.arrows()[1].vector[0] < 0


def test_values_are_in_newtons():
    words = Drawing(*INCLINE, f"{DIAGRAM}, values: true", top=(VIEW, GRAVITY, "language: de")).words(0.5)
    assert [text.partition("=")[2] for text in words] == [
        rf"\val{{{digits}}}\,\text{{N}}" for digits in ("19,6", "17,5", "5,26")
    ]


@pytest.mark.parametrize("theme", PALETTES)
def test_each_kind_has_one_colour_that_shows(theme):
    colors = {}
    for objects, top, _ in CASES.values():
        for arrow in Drawing(*objects, DIAGRAM, top=(VIEW, top, f"theme: {theme}")).arrows(0.5):
            assert colors.setdefault(arrow.kind, arrow.color) == arrow.color
    assert len(colors) == len(FORCE_COLORS) == len(set(colors.values())) + 1  # attraction is a weight
    assert min(color.contrast(one, PALETTES[theme].paper) for one in colors.values()) > 2.95


def ends_of_steps(drawing):
    return [float(step.end) - 1e-7 for step in drawing.scene._scene.plan.storyboard.steps]


@pytest.mark.parametrize(
    ("steps", "counts"),
    [
        ("[{wait: 1}, {show: fbd.normal}, {hide: fbd.weight}]", [2, 3, 2]),
        ("[{wait: 1}, {next: fbd}, {next: fbd}, {next: fbd}]", [0, 1, 2, 3]),
        ("[{wait: 1}, {show: fbd, stagger: 0.2}]", [0, 3]),
    ],
)
def test_steps_bring_the_forces_in_turn(steps, counts):
    drawing = Drawing(
        RAMP, f"{BOX}, rest_on: ramp, friction: 1", DIAGRAM, top=(VIEW, GRAVITY, f"steps: {steps}")
    )
    assert [len(drawing.arrows(time)) for time in ends_of_steps(drawing)] == counts
    assert [len(drawing.labels(time)) for time in ends_of_steps(drawing)] == counts


def test_a_morph_carries_each_arrow_to_a_diagram_apart():
    apart = "type: free_body, id: apart, of: b, at: [6, 3]"
    top = VIEW, GRAVITY, "steps: [{morph: [fbd, apart], duration: 1}]"
    drawing = Drawing(FLOOR, f"{BOX}, rest_on: floor", DIAGRAM, apart, top=top)
    groups = [node for node in drawing.nodes(0.5, None) if node.name in ("weight", "normal")]
    assert len(groups) == 2
    for left, top_edge, right, bottom in (group.bounds() for group in groups):
        assert 340 < left < right < 940
        assert bottom - top_edge == pytest.approx(140, abs=2)


def test_a_step_highlights_one_force():
    drawing = Drawing(*INCLINE, DIAGRAM, top=(VIEW, GRAVITY, "steps: [{highlight: fbd.normal}]"))
    (time,) = ends_of_steps(drawing)
    (mark,) = (node for node in drawing.nodes(time) if node.name == "highlight")
    normal = drawing.by_kind(time)["normal"]
    assert mark.bounds()[1] == pytest.approx(normal.tail[1] + normal.vector[1])


@pytest.mark.parametrize(
    ("objects", "top", "message"),
    [
        (["type: free_body, of: ramp"], "", '"ramp" is not a body'),
        (["type: free_body, of: [1, 2]"], "", "id"),
        (["type: free_body, of: bx"], "", "bx"),
        (["type: free_body, id: fbd, of: fbd"], "", '"fbd" is not a body'),
        (["type: free_body"], "", '"of" is missing'),
        ([f"{DIAGRAM}, scale: 2"], "", "force_scale"),
        ([f"{DIAGRAM}, hide: frction"], "", "friction"),
        ([f"{DIAGRAM}, labels: {{wieght: W}}"], "", "weight"),
        ([f"{DIAGRAM}, labels: {{weight: '$\\nonsense$'}}"], "", "nonsense"),
        ([f"{DIAGRAM}, labels: {{weight: '{{fbd.bbox.width}}'}}"], "", "cannot read a bbox"),
        (["type: circle, id: c, count: 3, mass: 1", "type: free_body, of: 'c[3]'"], "", "there is no c[3]"),
        (["type: circle, id: c, count: 3, mass: 1", "type: free_body, of: c, at: [1, 1]"], "", "has many copies"),
        (["type: circle, id: c, count: 60, mass: 1", "type: free_body, of: c"], "", "the limit is 50"),
        ([f"{DIAGRAM}, count: 60"], "", "the limit is 50"),
        (["type: group, mass: 1, objects: [{type: circle, id: c}]", "type: free_body, of: c"], "", "name that group"),
        ([f"type: panel, objects: [{{{DIAGRAM}}}]"], "", "in another panel"),
        ([f"{DIAGRAM}, components: true"], "", "no weight to resolve"),
        ([DIAGRAM], "steps: [{show: fbd.tension}]", "its parts are normal, friction"),
        ([DIAGRAM], GRAVITY + "\nsteps: [{show: 'fbd[5]'}]", "there is no fbd[5]"),
    ],
)  # fmt: skip
def test_mistakes_are_located(objects, top, message):
    found = error(text_of(*INCLINE, *objects, top=(VIEW, top)))
    assert message in str(found)
    assert [bool(one.span) for one in found.diagnostics if one.severity == "error"] == [True]


def test_arrows_shrink_to_stay_in_a_written_view():
    def normal(top):
        view = f"view: {{x: [0, 8], y: [{top - 4.5}, {top}]}}"
        return Drawing(FLOOR, f"{BOX}, rest_on: floor", DIAGRAM, top=(view, GRAVITY)).by_kind()["normal"]

    roomy, tight, hopeless = map(normal, (4.5, 2.2, 1.8))
    assert roomy.length == pytest.approx(140, abs=1) == hopeless.length
    assert (tight.tail + tight.vector)[1] == pytest.approx(12, abs=1)
