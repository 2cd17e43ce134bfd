"""`target.bbox` in formulas. The expected boxes are closed forms, or are measured on the pixels."""

import math

import numpy as np
import pytest

import animc
from tests.compose.on_white import box, drawn, ink, scene_of
from tests.scenes import error, load, read


def sides(scene, target, t=0):
    return [read(scene, f"{target}.bbox.{side}", t) for side in ("left", "top", "right", "bottom")]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("type: circle, radius: 30, stroke: red, stroke_width: 20", (-30, -30, 30, 30)),
        ("type: circle, radius: 30, scale: [2, 1], rotation: 90°", (-30, -60, 30, 60)),
        ("type: rect, size: [40, 20], anchor: top_left", (0, 0, 40, 20)),
        ("type: rect, size: 20, rotation: 45°", [sign * 10 * math.sqrt(2) for sign in (-1, -1, 1, 1)]),
        ("type: ellipse, size: [80, 60], rotation: 45°", [sign * math.sqrt(1250) for sign in (-1, -1, 1, 1)]),
        ("type: polygon, points: [[0, 0], [30, 5], [-4, 9]]", (-4, 0, 30, 9)),
        ("type: line, from: [-5, 2], to: [20, 2]", (-5, 2, 20, 2)),
        ("type: path, d: M 0 0 L 10 20 L -3 4 Z", (-3, 0, 10, 20)),
        ("type: group, objects: [{type: circle, radius: 5}, {type: rect, at: [20, 10], size: 4}]", (-5, -5, 22, 12)),
        ("type: group, objects: []", (0, 0, 0, 0)),
        ("type: circle, radius: 0", (0, 0, 0, 0)),
        ("type: arrow, from: [3, 4], vector: [0, 0]", (3, 4, 3, 4)),
        ("type: arrow, from: [3, 4], vector: [9, 1], stroke_width: 0", (3, 4, 12, 5)),
        ("type: brace, from: [3, 4], to: [3, 4]", (3, 4, 3, 4)),
        ("type: spring, from: [3, 4], to: [3, 4]", (3, 4, 3, 4)),
        ("type: circle, radius: 9, opacity: 0, reveal: 0.2, start: 0.9, trail: true", (-9, -9, 9, 9)),
    ],
)  # fmt: skip
def test_boxes_of_shapes(keys, expected):
    scene = scene_of(f"id: a, at: [100, 50], {keys}")
    assert sides(scene, "a") == pytest.approx(np.add(expected, (100, 50, 100, 50)), abs=1e-9)


@pytest.mark.parametrize(
    "keys",
    [
        "type: star, radius: 50, rotation: 0.3",
        "type: arrow, to: [90, -40]",
        "type: spring, to: [120, 30], stroke_width: 1",
        "type: arc, radius: 60, angle: [10°, 200°], stroke_width: 1",
        "type: brace, from: [-60, 20], to: [90, -40]",
        "type: curve, y: 30*sin(x/10), range: [-50, 50], stroke_width: 1",
        "type: text, text: Word, box: {fill: black, corner: 0}",
        "type: group, objects: [{type: circle, count: 3, radius: 10 + 9*index}]",
    ],
)
def test_a_box_is_tight_around_the_ink(keys):
    scene = scene_of(f"id: a, at: [200, 100], {keys}")
    assert sides(scene, "a") == pytest.approx(box(ink(scene)), abs=1.6)


def test_a_label_is_outside_of_the_box_and_may_read_it():
    plain = scene_of("type: arrow, id: a, at: [50, 50], to: [90, 0]")
    labelled = scene_of("type: arrow, id: a, at: [50, 50], to: [90, 0], label: '{a.bbox.width}'")
    assert sides(plain, "a") == sides(labelled, "a")
    assert box(ink(labelled))[2] > 160


def test_a_colour_may_read_its_own_box():
    scene = scene_of(
        "type: rect, id: a, at: [50, 50], size: 20 + 20*t, fill: black if a.bbox.width > 30 else white"
    )
    assert (ink(scene, 0).sum(), ink(scene, 1).sum()) == (0, 1600)


def test_the_box_of_a_text_holds_its_ink_and_follows_its_words():
    scene = scene_of("type: text, id: a, at: [200, 100], text: \"{'gH' if t < 0.5 else 'a longer one'}\"")
    for t in (0, 1):
        spare = np.subtract(box(ink(scene, t)), sides(scene, "a", t)) * (1, 1, -1, -1)
        assert all(spare > -1) and all(spare < (4, 12, 4, 12))


@pytest.mark.parametrize("unit", [1e-15, 1, 1.5e11])
def test_sides_are_as_seen_on_screen_at_any_scale(unit):
    scene = load(f"""
        view: {{x: [0, {16 * unit}], y: [0, {9 * unit}]}}
        objects: [{{type: rect, id: a, at: [{3 * unit}, {4 * unit}], size: [{2 * unit}, {unit}]}}]
    """)
    assert sides(scene, "a") == pytest.approx(np.array([2, 4.5, 4, 3.5]) * unit, rel=1e-12)
    assert read(scene, "a.bbox.height") == pytest.approx(unit, rel=1e-12)
    assert read(scene, "a.bbox.center") == pytest.approx([3 * unit, 4 * unit], rel=1e-12)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("y: exp(x)", (-8, 4.5, math.log(4.5), 0)),
        ("y: x^2 - 2", (-math.sqrt(6.5), 4.5, math.sqrt(6.5), -2)),
        ("y: 2*x", (-2.25, 4.5, 2.25, -4.5)),
        ("y: 1/x, range: [0, 2]", (1 / 4.5, 4.5, 2, 0.5)),
        ("y: 3, range: [1, 2], fill: red", (1, 3, 2, 0)),
    ],
)
def test_the_box_of_a_curve_is_its_part_in_view(keys, expected):
    scene = load(f"view: {{x: [-8, 8], y: [-4.5, 4.5]}}\nobjects: [{{type: curve, id: a, {keys}}}]")
    assert sides(scene, "a") == pytest.approx(expected, abs=2e-3)


def test_a_box_follows_a_body():
    scene = scene_of("type: circle, id: a, radius: 5, velocity: [30, 0], acceleration: [0, 100]")
    assert scene.data("a.bbox.bottom", at=[0, 0.5, 1])["a.bbox.bottom"] == pytest.approx([5, 17.5, 55])


def test_a_box_is_in_the_coordinates_of_its_reader():
    scene = scene_of(
        "type: panel, id: p, area: [200, 0, 200, 100], view: {x: [0, 2], y: [0, 1]}, objects: [{type: rect, id: a, at: [1, 0.5], size: 0.2}, {type: circle, id: inner, at: b.bbox.center}]",
        "type: rect, id: b, at: [100, 150], size: 10",
        "type: group, at: [100, 0], scale: 2, objects: [{type: circle, id: scaled, radius: b.bbox.width}]",
    )
    assert sides(scene, "a") == pytest.approx([290, 40, 310, 60])
    assert sides(scene, "p") == pytest.approx([200, 0, 400, 100])
    assert read(scene, "inner.at") == pytest.approx([-1, -0.5])
    assert read(scene, "scaled.radius") == pytest.approx(5)


def test_copies_have_one_box_together_and_one_each():
    scene = scene_of(
        "type: circle, id: dot, count: 4, at: [50 + 50*index, 100], radius: 5 + index",
        "type: rect, id: bar, count: 4, size: 'dot[index].bbox.width'",
        "type: rect, id: all, around: dot, gap: 0",
    )
    assert sides(scene, "all") == pytest.approx([45, 92, 208, 108])
    assert sides(scene, "dot[2]") == pytest.approx([143, 93, 157, 107])
    assert read(scene, "dot.bbox.width") == pytest.approx([10, 12, 14, 16])  # a column each, as for dot.x
    assert read(scene, "sum(dot.bbox.width)") == pytest.approx(10 + 12 + 14 + 16)
    assert read(scene, "bar[3].size") == pytest.approx([16, 16])


def test_the_box_of_many_particles_is_that_of_those_alive():
    scene = scene_of(
        "type: circle, id: a, emit: {rate: 2000, life: 0.25}, at: [20, 100], radius: 2, velocity: [200, 0]",
        "type: rect, id: all, around: a, gap: 0",
    )
    assert sides(scene, "all", 0.75) == pytest.approx([18, 98, 72, 102], abs=0.25)


def test_checks_read_boxes():
    text = "objects: [{{type: rect, id: a, size: 20 + 20*t}}]\nchecks: [{{always: a.bbox.width < {}}}]"
    assert not load(text.format(41))._scene.failed_checks()
    assert load(text.format(39))._scene.failed_checks()


def test_an_automatic_view_ignores_what_depends_on_a_box():
    top = "view: auto"
    ball = "type: circle, id: a, at: [3, 4], radius: 1, fill: black"
    far = "type: circle, at: [a.bbox.right + 1000, 0], radius: 1"
    assert np.array_equal(drawn(ball, top=top), drawn(ball, far, top=top))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("model: {x': a.bbox.width, x(0): 0}", "the simulation cannot read a bbox"),
        ("model: {x': 1, x(0): a.bbox.width}", "the simulation cannot read a bbox"),
        ("model: {x': 1, x(0): 0}\nevents: [{when: x > a.bbox.right, set: {x: 0}}]", "the simulation cannot read a bbox"),
        ("view: {x: [0, a.bbox.right], y: [0, 1]}", "cannot read a bbox"),
        ("params: {w: a.bbox.width}", "w"),
        ("checks: [{always: a.bbox.widht > 0}]", 'did you mean "width"'),
        ("checks: [{always: a.bbox > 0}]", "a.bbox.width"),
    ],
)  # fmt: skip
def test_refusals(text, words):
    assert words in str(error(f"{text}\nobjects: [{{type: rect, id: a}}]"))


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ("type: circle, at: a.bbox.center, velocity: [1, 0]", "the simulation cannot read a bbox"),
        ("type: line, to: a.bbox.center, collide: true}, {type: circle, mass: 1, collide: true", "cannot read a bbox"),
        ("type: circle, count: a.bbox.width", "count"),
        ("type: plot, series: [{y: a.bbox.width}]", "cannot read a bbox"),
        ("type: panel, area: [0, 0, a.bbox.width, 100]", "cannot read a bbox"),
        ("type: rect, id: b, size: b.bbox.width", "depends on itself"),
    ],
)  # fmt: skip
def test_objects_that_may_not_read_a_box(other, words):
    assert words in str(error(f"objects: [{{type: rect, id: a}}, {{{other}}}]"))


def test_a_name_of_the_users_wins_over_bbox():
    """Scenes that were written before there were boxes may have used the word."""
    scene = animc.load({"duration": 1, "objects": [{"type": "rect", "id": "a", "model": {"bbox": "7 + t"}}]})
    assert read(scene, "a.bbox", 1) == 8


@pytest.mark.parametrize(
    ("keys", "first"),
    [
        (r'type: text, markdown: true, text: "Head\n- P\n- Q\n- R"', 0),
        ("type: derivation, lines: [P, Q, R]", 0),
        ("type: table, headings: [Head], rows: [[P], [Q], [R]]", 0),
        (r'type: code, text: "O\nP\nQ\nR", lines: [2, 4]', 2),
    ],
)
def test_a_numbered_part_holds_its_own_piece_and_no_other(keys, first):
    scene = scene_of(f"id: a, at: [200, 100], {keys}")
    middles = [read(scene, f'a["{piece}"].bbox.center.y') for piece in "PQR"]
    for n in range(3):
        _, top, _, bottom = sides(scene, f"a[{first + n}]")
        assert [top < y < bottom for y in middles] == [k == n for k in range(3)]


@pytest.mark.parametrize("step", ["show: a, effect: grow", "show: a, effect: slide", "highlight: a"])
def test_the_effects_of_steps_leave_a_box_as_it_is(step):
    scene = load(f"objects: [{{type: rect, id: a, at: [70, 50], size: 20}}]\nsteps: [{{{step}}}]")
    assert sides(scene, "a", 0.4) == pytest.approx([60, 40, 80, 60])
