"""`change`, `morph`, `highlight`, `zoom` and `rerun`, against plain scenes and exact geometry."""

import math

import numpy as np
import pytest

from tests.compose.on_black import assert_no_memory
from tests.compose.on_white import box, centroid
from tests.compose.steps.boards import board, darkness, plain, same
from tests.scenes import read

BOX = "type: rect, id: box, at: [100, 100], size: 40, fill: black"
VIEW = "view: {x: [0, 40], y: [0, 20]}"


def test_a_key_moves_from_its_present_value_with_the_easing():
    scene = board([BOX], "{change: {box.x: 300}, ease: linear}", "change: {box.at: box.at - [100, 50]}")
    assert [read(scene, "box.at", time) for time in (0, 0.25, 1, 1.5, 2)] == [
        [100, 100],
        [150, 100],
        [300, 100],
        [250, 75],
        [200, 50],
    ]
    assert 275 < read(scene, "box.x", 1.25) < 300  # it eases in


def test_both_ends_may_be_live_and_two_objects_can_swap():
    other = "type: circle, id: dot, at: [10*t, 0]"
    scene = board([BOX, other], "wait: 1", "change: {box.at: dot.at, dot.at: box.at}", "wait: 2")
    assert (read(scene, "box.at", 3), read(scene, "dot.at", 3)) == ([30, 0], [100, 100])


def test_params_that_are_made_from_a_changed_one_follow_it():
    scene = board(
        ["type: circle, id: c, radius: double"], "change: {k: k + 2}", top="params: {k: 1, double: 2*k}"
    )
    assert [read(scene, "c.radius", time) for time in (0, 0.5, 1)] == [2, 4, 6]
    assert [value.constant for value in scene._scene.plan.params.values()] == [1, 2]  # as sliders show them


def test_copies_change_by_their_index_or_singly():
    dots = "type: circle, id: d, count: 3, radius: 1"
    scene = board([dots], "change: {d.radius: 2 + index}", """change: {"d[1].radius": 9}""")
    assert read(scene, "d.radius", 2) == [2, 9, 4]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "change", "after", "top"),
    [
        (
            BOX,
            "box: {fill: red, size: [80, 20]}",
            "type: rect, at: [100, 100], size: [80, 20], fill: red",
            "",
        ),
        (BOX, "box.stroke: red", BOX + ", stroke: red", ""),
        (
            "type: text, id: e, text: '$a + b = c$'",
            "e.text: '$a = c - b$'",
            "type: text, text: '$a = c - b$'",
            "",
        ),
        (
            "type: text, id: e, text: '*a*', markdown: true",
            "e.text: '**b**'",
            "type: text, text: '**b**', markdown: true",
            "",
        ),
        (
            "type: arrow, id: v, to: [99, 99], label: a",
            "v.label: b",
            "type: arrow, to: [99, 99], label: b",
            "",
        ),
        ("type: curve, id: f, y: x/2", "f.y: 10 + sin(x)", "type: curve, y: 10 + sin(x)", VIEW),
        (
            "type: cart, id: c, at: [99, 99]",
            "c.length: 80, c.wheel.fill: red",
            "type: cart, at: [99, 99], length: 80, tyre: red",
            "define: {cart: {params: {length: 9, tyre: blue}, objects: [{type: rect, size: length}, {type: circle, id: wheel, fill: tyre}]}}",
        ),
    ],
)
def test_a_change_begins_and_ends_as_the_plain_scenes(before, change, after, top):
    scene = board([before], f"change: {{{change}}}", top=top)
    first, last = plain(before, top=top), plain(after, top=top)
    assert same(scene.frame(0), first) and same(scene.frame(1), last)
    assert not same(scene.frame(0.5), first, 20) and not same(scene.frame(0.5), last, 20)


def test_text_keeps_its_ink_while_the_background_changes():
    text = "type: text, text: Hello"
    scene = board([text], "change: {background: navy}", top="background: black", theme="dark")
    assert same(scene.frame(0), board([text], top="background: black", theme="dark").frame(0))


def test_a_box_glides_while_its_text_changes():
    scene = board(["type: text, id: e, text: M"], "{change: {e.text: M and more}, ease: linear}")
    first, quarter, last = (read(scene, "e.bbox.width", time) for time in (0, 0.25, 1))
    assert last > 3 * first and quarter == pytest.approx(0.75 * first + 0.25 * last)


def test_the_box_of_a_piece_is_that_of_its_ink():
    text = "type: text, id: e, at: [200, 100], text: '$x + 6x + x$', fill: white, colors: {6x: black}"
    scene = board([text])
    sides = [read(scene, f'e["6x"].bbox.{side}') for side in ("left", "top", "right", "bottom")]
    assert sides == pytest.approx(box(darkness(scene.frame(0))), abs=1.1)
    assert read(scene, 'e["x"][1].bbox.right') == sides[2] < read(scene, 'e["x"].bbox.right')


def test_a_square_turns_into_a_circle_on_its_way():
    disc = "type: circle, id: disc, at: [300, 100], radius: 20, fill: black"
    scene = board([BOX, disc], "morph: [box, disc]")
    assert same(scene.frame(0), plain(BOX)) and same(scene.frame(1), plain(disc))
    ink = darkness(scene.frame(0.5))
    assert centroid(ink) == pytest.approx((200, 100), abs=0.1) and math.pi * 400 < ink.sum() < 1600


def test_a_morph_crosses_from_one_panel_to_another():
    panels = [
        f"type: panel, area: {side}, view: {{x: [-5, 5], y: [-5, 5]}}, objects: [{{type: rect, id: {side}, size: 2, fill: black}}]"
        for side in ("left", "right")
    ]
    ink = darkness(board(panels, "morph: [left, right]").frame(0.5))
    assert box(ink) == (180, 80, 220, 120)


def yellow(frame):
    return (frame[..., 0].astype(int) - frame[..., 2] > 60) * 1.0


def test_a_highlight_lies_behind_its_piece_for_the_length_of_the_step():
    text = "type: text, id: e, at: [200, 100], text: one two three, box: white"
    scene = board([text], """{highlight: 'e["two"]', wait: 2}""", "wait: 1")
    assert same(scene.frame(0), plain(text)) and same(scene.frame(3.2), plain(text))
    left, right = (read(scene, f'e["two"].bbox.{side}') for side in ("left", "right"))
    for time in (0.5, 2.999):
        frame = scene.frame(time)
        assert box(yellow(frame))[::2] == pytest.approx((left, right), abs=5)
        assert (frame.max(axis=2) == 0).sum() == (plain(text).max(axis=2) == 0).sum()


@pytest.mark.parametrize("count", [3, 300])
def test_one_copy_is_highlighted(count):
    scene = board(
        [f"type: circle, id: d, count: {count}, at: [50 + 100*index, 100], radius: 9"],
        *["highlight: d[2]"] * 2,
    )
    assert centroid(yellow(scene.frame(1))) == pytest.approx(
        (250, 100), abs=0.5
    )  # also between the two steps


def test_a_zoom_moves_the_view_and_lines_keep_their_width():
    square = "type: rect, id: s, at: [10, 5], size: 2, stroke: black, stroke_width: 2"
    scene = board([square], "zoom: s", "zoom: out", top=VIEW)
    ink = darkness(scene.frame(1))
    assert box(ink) == (129, 29, 271, 171) and ink.sum() == pytest.approx(4 * 140 * 2, rel=0.01)
    assert same(scene.frame(2), scene.frame(0))


def test_a_zoom_to_text_magnifies_the_picture():
    scene = board(["type: text, id: e, at: [200, 100], text: Hello you"], "zoom: e", "zoom: out", top="")
    left, _, right, _ = box(darkness(scene.frame(1)))
    assert (left, right) == pytest.approx((60, 340), abs=8)
    assert same(scene.frame(2), scene.frame(0))


@pytest.mark.parametrize("action", ["zoom: b", "change: {view: {x: [0, 4], y: [0, 2]}}"])
def test_the_camera_moves_no_edges(action):
    ball = "type: circle, id: b, at: [3, 1], velocity: [30, 7], edges: bounce"
    moved, still = (board([ball], step, "wait: 3", top=VIEW) for step in (action, "wait: 1"))
    assert read(moved, "b.at", 4) == read(still, "b.at", 4)


@pytest.mark.parametrize("view", [VIEW, "view: auto"])
def test_a_changed_view_ends_as_the_written_one(view):
    shapes = (
        "type: circle, at: [2, 1], radius: 0.5",
        "type: text, right_of: t1, text: a",
        "type: text, id: t1, at: [1, 1], text: b",
    )
    scene = board(shapes, "change: {view.x: [0, 4], view.y: [0, 2]}", top=view)
    scene.frame(0)
    assert same(scene.frame(1), plain(*shapes, top="view: {x: [0, 4], y: [0, 2]}"), 1)


@pytest.mark.parametrize(
    "drawing",
    [
        "type: circle, radius: 0, at: [t, h], trail: {stroke: black}",
        "type: plot, axes: false, series: [{y: h, stroke: black}]",
    ],
)
def test_earlier_runs_stay_paler_and_an_automatic_view_shows_them_all(drawing):
    top = "params: {h: 1}" + "\nview: auto" * ("circle" in drawing)
    scene = board([drawing], "{run: 4, wait: 1}", "{rerun: {h: 2}, run: 4}", top=top)
    first, last = (darkness(scene.frame(time))[:, 200] for time in (4.5, 9))
    row = first.argmax()
    assert first[row] == 1 and last[row] == pytest.approx(0.35, abs=0.01)
    assert last[: row - 20].max() == 1


@pytest.mark.slow
def test_a_frame_is_a_function_of_its_time_alone():
    objects = [
        "type: circle, id: b, velocity: [v, 12], acceleration: [0, -10], trail: true, label: ball",
        "type: text, id: e, area: top, text: '$x = \\val{b.x:.1f} + y$'",
        "type: derivation, id: p, at: [30, 10], lines: [2x = 6, x = 3]",
        "type: rect, id: r, around: 'p[1][\"3\"]'",
        "type: star, id: s, at: [20, 10], radius: 2",
    ]
    steps = [
        "{run: {until: b.vy < 0}, next: p, say: Up.}",
        "{zoom: b, next: p, change: {e.text: $y = x$}}",
        "{rerun: {v: 12}, run: 1, morph: [r, s], highlight: 'e[\"x\"]'}",
        "{zoom: p, hide: 'p[0]', effect: slide, run: {to: 0.5}}",
    ]
    top = f"{VIEW}\naxes: true\nparams: {{v: 8}}"
    assert_no_memory(lambda: board(objects, *steps, top=top), np.arange(0.3, 4.6, 0.45).tolist())


def test_a_highlight_marks_only_its_piece_while_the_text_changes():
    words = "type: text, id: w, at: [200, 100], text: "
    marks = """highlight: 'w["2"]'"""
    changing = board([words + "$1 + 2 = 3$"], f"{{{marks}, change: {{w.text: $2 + 1 = 3$}}, wait: 1}}")
    at_rest = board([words + "$2 + 1 = 3$"], marks)
    assert np.array_equal(yellow(changing.frame(0.999)).any(axis=0), yellow(at_rest.frame(0.5)).any(axis=0))


def test_a_highlight_shows_on_a_panel_with_a_background():
    scene = board(["type: panel, id: p, area: left, background: white"], "highlight: p")
    assert yellow(scene.frame(0.5))[100, 2]


def test_a_piece_that_has_just_come_can_morph():
    objects = ["type: text, id: w, at: [200, 50], text: M + M", "type: rect, id: r, at: [200, 150], size: 20"]
    piece = """'w["M"][1]'"""
    scene = board(objects, f"{{show: {piece}, ease: linear}}", f"morph: [{piece}, r]")
    assert darkness(scene.frame(1.001)).sum() == pytest.approx(darkness(scene.frame(0.9999)).sum(), rel=0.05)


def test_a_trail_fades_while_its_object_morphs():
    objects = [
        "type: circle, id: a, at: [100 + 200*t, 100], radius: 5, fill: black, trail: {stroke_width: 6}",
        "type: rect, id: b, at: [300, 150], size: 10",
    ]
    scene = board(objects, "run: 1", "{morph: [a, b], ease: linear}")
    ink = [darkness(scene.frame(time))[100, 200] for time in (0.999, 1.001, 1.5, 2)]
    assert ink == pytest.approx([1, 1, 0.5, 0], abs=0.02)


def test_a_hidden_copy_has_no_trail_from_earlier_runs():
    dots = "type: circle, id: d, count: 2, at: [100 + 200*t, 50 + 100*index], radius: 5, trail: true"
    scene = board([dots], "run: 1", "{rerun: {}, wait: 1}", "hide: d[0]")
    seen = [[darkness(scene.frame(time))[y, 200] > 0 for y in (50, 150)] for time in (1.5, 3)]
    assert seen == [[True, True], [False, True]]


def test_a_legend_keeps_clear_of_every_run():
    """The first run fills the top right, and the second the top left."""
    plot = "type: plot, id: p, view: {x: [0, 1], y: [0, 1]}, series: [{y: 0.9*abs(t - k)^0.2, label: s, stroke: red}]"
    scene = board([plot], "run: 1", "{rerun: {k: 1}, run: 1}", top="params: {k: 0}")
    words = [scene.frame(time)[..., :3].max(axis=2) < 40 for time in (0, 1.01)]
    assert words[0].any()
    assert np.array_equal(*words)


@pytest.mark.parametrize(
    ("shown", "steps"),
    [
        ("type: text, text: $x + y$", ["show: w"]),
        ("type: derivation, lines: [2x = 4, x = 2]", ["next: w"]),
        ("type: derivation, lines: [2x = 4, x = 2]", ["next: w", "next: w"]),
    ],
)
def test_a_piece_is_marked_in_its_place_while_it_comes(shown, steps):
    last = f"""{{{steps[-1]}, highlight: 'w["x"]', wait: 1}}"""
    scene = board([f"id: w, at: [200, 100], {shown}"], *steps[:-1], last)
    coming, at_rest = (box(yellow(scene.frame(len(steps) - 1 + time))) for time in (0.5, 1.5))
    assert coming == pytest.approx(at_rest, abs=1)


def test_an_item_that_is_hidden_gets_no_mark():
    items = r'type: text, id: w, at: [200, 100], markdown: true, text: "- x\n- x"'
    scene = board([items], """{next: w, highlight: 'w["x"]'}""", "next: w")
    for time in (0.9, 1.01):  # it fades as the next item comes
        marked_rows = yellow(scene.frame(time)).any(axis=1)
        assert marked_rows[:100].any()
        assert not marked_rows[100:].any()


def test_the_hold_keeps_the_highlight_of_the_last_step():
    scene = board(["type: rect, id: r, at: [200, 100]"], "highlight: r", "highlight: r")
    assert same(scene.frame(2.5), scene.frame(0.5))


def test_a_change_eases_in_and_out_by_default():
    scenes = [board([BOX], f"{{change: {{box.x: 300}}{ease}}}") for ease in ("", ", ease: ease_in_out")]
    for time in (0.2, 0.9):
        assert read(scenes[0], "box.x", time) == read(scenes[1], "box.x", time) != 100 + 200 * time


PAIR = [f"type: rect, id: {name}, at: [{x}, 10], size: 2, fill: black" for name, x in (("a", 10), ("b", 18))]


def test_a_highlight_and_a_zoom_take_several_targets():
    scene = board([*PAIR, "type: rect, at: [35, 10], size: 2"], "highlight: [a, b]", "zoom: [a, b]", top=VIEW)
    marked = yellow(scene.frame(0.5)).any(axis=0)
    assert marked[[100, 140, 180, 350]].tolist() == [True, False, True, False]
    left, _, right, _ = box(darkness(scene.frame(2)))
    assert 0 < left < 100 and left + right == pytest.approx(400, abs=1)


@pytest.mark.parametrize("action", ["zoom: a", "change: {view: {x: [0, 4], y: [0, 2]}}"])
def test_the_camera_moves_no_grid(action):
    grid = "type: grid, id: g, cells: [4, 2], fill: gold"
    scene = board([grid, *PAIR], action, "wait: 1", top=VIEW)
    assert read(scene, "[min(g.x), max(g.x), max(g.y)]", 2) == [5, 35, 15]


def test_a_rerun_comes_first_and_keeps_what_was_shown_or_changed():
    scene = board(
        ["type: rect, id: a, at: [start + 100*t, 100], size: 20, fill: black", BOX],
        "{run: 1, change: {a.size: 40}, show: a, hide: box}",
        "{rerun: {start: 200}, run: 1}",
        top="params: {start: 50}",
    )
    assert [box(darkness(scene.frame(time))) for time in (1, 2)] == [(180, 80, 220, 120), (280, 80, 320, 120)]
