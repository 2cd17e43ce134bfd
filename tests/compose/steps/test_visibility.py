"""`show`, `hide` and `next`, against plain scenes that hold just what should show."""

import numpy as np
import pytest

from tests.compose.on_white import box
from tests.compose.steps.boards import board, darkness, plain, same

A, B, C = (
    f"type: rect, id: {name}, at: [{x}, 100], size: 40, fill: black"
    for name, x in zip("abc", (100, 200, 300), strict=True)
)
GROUP = f"type: group, id: g, objects: [{{{A}}}, {{{B}}}, {{{C}}}]"
DOTS = "type: rect, id: d, count: 3, at: [100 + 100*index, 100], size: 40, fill: black"
TEXT = "type: text, id: w, at: [200, 100], text: MMM WWW HHH"
LIST = r'type: text, id: w, at: [200, 100], markdown: true, text: "Head\n- M\n- W\n- H"'


def columns(scene, time):
    """Which of the three squares show."""
    ink = darkness(scene.frame(time))
    return "".join(name for name, x in zip("abc", (100, 200, 300), strict=True) if ink[100, x] == 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("objects", "steps", "expected"),
    [
        ([A, B, C], ["show: a", "hide: b", "hide: a", "show: [a, b]"], ["bc", "abc", "ac", "c", "abc"]),
        ([GROUP], ["next: g", "next: g"], ["", "a", "ab"]),
        ([GROUP], ["show: b", "next: g", "next: g"], ["", "b", "ab", "abc"]),
        ([GROUP], ["show: b", "show: g"], ["", "b", "abc"]),
        ([GROUP], ["show: g", "show: b"], ["", "ac", "abc"]),
        ([GROUP], ["hide: b", "hide: g", "show: g", "show: g"], ["abc", "ac", "", "ac", "abc"]),
        ([GROUP], ["{hide: g, stagger: 0.2, duration: 0.6}", "show: g"], ["abc", "", "abc"]),
        ([GROUP], ["hide: g", "{show: g, stagger: 0.2, duration: 0.6}"], ["abc", "", "abc"]),
        ([DOTS], ["show: d[1]", "hide: d[0]"], ["ac", "abc", "bc"]),
        ([DOTS], ["next: d", "show: d", "hide: d[1]", "show: d"], ["", "a", "abc", "ac", "abc"]),
        ([A, B], ["morph: [a, b]", "morph: [b, a]"], ["a", "b", "a"]),
        ([A], [f"show: {{{B}}}", "hide: b"], ["a", "ab", "a"]),
    ],
)
def test_what_shows_before_and_after_each_step(objects, steps, expected):
    scene = board(objects, *steps)
    assert [columns(scene, time) for time in range(len(expected))] == expected


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["members", "copies", "items"])
@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("next: all; show: all; hide: C", ["", "a", "abc", "ab"]),
        ("next: all; show: all; hide: C; show: C", ["", "a", "abc", "ab", "abc"]),
        ("show: A; show: all; hide: B; show: B", ["", "a", "abc", "ac", "abc"]),
        ("next: all; hide: C", ["c", "ac", "a"]),
        ("next: all; show: all; show: C", ["", "a", "ab", "abc"]),
    ],
)
def test_members_copies_and_items_come_and_go_alike(kind, steps, expected):
    rows = "type: derivation, id: p, at: [200, 100], lines: [M, M, M]"
    shown, whole, parts = {
        "members": (GROUP, "g", "abc"),
        "copies": (DOTS, "d", ["d[0]", "d[1]", "d[2]"]),
        "items": (rows, "p", ["p[0]", "p[1]", "p[2]"]),
    }[kind]
    for name, target in zip(("all", "A", "B", "C"), (whole, *parts), strict=True):
        steps = steps.replace(name, target)
    scene = board([shown], *steps.split("; "))

    def seen(time):
        if kind != "items":
            return columns(scene, time)
        thirds = np.split(darkness(scene.frame(time)), [80, 120])
        return "".join(name for name, ink in zip("abc", thirds, strict=True) if ink.max() > 0.5)

    assert [seen(time + 1e-4) for time in range(len(expected))] == expected


@pytest.mark.parametrize("last", ["next: p", "show: p[1]"])
def test_a_piece_that_is_hidden_later_does_not_show_before_its_line(last):
    lines = "type: derivation, id: p, at: [200, 100], lines: [x = 1, x = 2]"
    assert not darkness(board([lines], "next: p", """hide: 'p["x"]'""", last).frame(0)).any()


@pytest.mark.slow
@pytest.mark.parametrize("effect", ["", "fade", "draw", "grow", "slide"])
@pytest.mark.parametrize(
    "shown",
    [
        "type: circle, at: [200, 100], radius: 40, stroke: red, fill: blue",
        "type: text, at: [200, 100], text: Hello, box: true",
        "type: group, objects: [{type: arrow, from: [50, 50], to: [300, 90], label: v}, {type: rect, at: [99, 150]}]",
        "type: circle, count: 200, at: [10 + 20*(index % 20), 20*floor(index/20) + 10], radius: 7",
        "type: plot, series: [{bar: 1}]",
    ],
    ids=lambda text: text[6:20],
)
def test_an_entrance_begins_blank_and_ends_as_the_plain_object(shown, effect):
    how = f", effect: {effect}" * bool(effect)
    scene = board([f"id: it, {shown}"], f"{{show: it{how}}}", f"{{hide: it{how}}}")
    whole = plain(shown)
    assert same(scene.frame(0), plain()) and same(scene.frame(2), plain()) and same(scene.frame(1), whole)
    for time in (0.4, 1.6):
        assert 0 < darkness(scene.frame(time)).sum() < darkness(whole).sum()


def test_the_background_of_a_panel_fades_in():
    scene = board(["type: panel, id: p, background: black"], "{show: p, ease: linear}")
    assert [darkness(scene.frame(time))[100, 200] for time in (0.001, 0.15, 1)] == pytest.approx(
        [0, 0.5, 1], abs=0.01
    )


def test_by_default_a_fill_fades_and_a_stroke_draws_itself():
    line = "type: line, id: l, from: [0, 20], to: [400, 20]"
    ink = darkness(board([A, line], "{show: [a, l], ease: linear}").frame(0.5))
    assert ink[80:120, 80:120] == pytest.approx(0.5, abs=0.01)
    assert box(ink[:40])[2] == pytest.approx(200, abs=2)


def test_grow_and_stagger_keep_time():
    scene = board([A, B], "{show: [a, b], effect: grow, stagger: 0.25, ease: linear}")
    ink = darkness(scene.frame(0.5))
    assert (ink[:, :150].sum(), ink[:, 150:].sum()) == pytest.approx((20**2, 10**2), abs=1)


def words(scene, time):
    ink = darkness(scene.frame(time))
    return "".join(
        name for name, x in (("M", 120), ("W", 200), ("H", 280)) if ink[:, x - 10 : x + 10].max() > 0.9
    )


def test_pieces_come_and_go_and_leave_the_rest_in_place():
    scene = board([TEXT], """show: w["WWW"]""", """hide: w["MMM"]""", """show: w["MMM"]""")
    assert [words(scene, time) for time in range(4)] == ["MH", "MWH", "WH", "MWH"]
    assert same(scene.frame(1), plain(TEXT), 1)


def test_the_whole_after_a_piece_brings_the_rest():
    scene = board([TEXT], """show: w["WWW"]""", "show: w")
    assert [words(scene, time) for time in range(3)] == ["", "W", "MWH"]


def test_a_piece_that_waits_stays_hidden_while_the_whole_is_written():
    scene = board([TEXT], "show: w", """show: w["MMM"]""")
    assert [words(scene, time) for time in (0, 0.95, 1, 2)] == ["", "WH", "WH", "MWH"]


def test_a_hidden_piece_belongs_to_the_text_that_it_was_named_in():
    scene = board([TEXT], """hide: w["WWW"]""", "change: {w.text: MMM WWW HHH.}")
    assert [words(scene, time) for time in range(3)] == ["MWH", "MH", "MWH"]


def lines(scene, time):
    rows = darkness(scene.frame(time)).max(axis=1) > 0.5
    return int((rows[1:] & ~rows[:-1]).sum())


@pytest.mark.parametrize(
    ("shown", "counts"),
    [
        (LIST, [1, 2, 3, 4]),
        ("type: derivation, id: w, at: [200, 100], lines: [2x = 6, x = 3, y = 1]", [0, 1, 2, 3]),
    ],
)
def test_next_shows_items_in_turn_and_show_the_rest(shown, counts):
    scene = board([shown], "next: w", "next: w", "show: w")
    assert [lines(scene, time) for time in range(4)] == counts
    assert same(scene.frame(3), plain(shown), 1)


def test_the_rows_of_a_table_come_under_its_headings():
    table = "type: table, id: w, at: [200, 100], headings: [a, b], rows: [[1, 2], [3, 4]]"
    scene = board([table], "next: w", "next: w")
    assert lines(scene, 2) == lines(scene, 1) + 1 == lines(scene, 0) + 2
    assert same(scene.frame(2), plain(table), 1)


def test_a_line_of_a_derivation_travels_down_from_the_one_above():
    scene = board(["type: derivation, id: w, at: [200, 100], lines: [MM = 0, MM = 1]"], "next: w", "next: w")
    bottoms = [box(darkness(scene.frame(time))[:, :200])[3] for time in (1, 1.3, 1.5, 1.7, 2)]
    assert bottoms == sorted(set(bottoms))


def test_a_trail_is_hidden_with_its_object():
    for trail in ("true", "{every: 0.2}"):
        ball = f"type: circle, id: b, at: [20, 100], velocity: [100, 0], trail: {trail}"
        scene = board([ball], "run: 2", "show: b", "hide: b")
        assert same(scene.frame(2), plain()) and same(scene.frame(4), plain())
        assert same(scene.frame(3), plain(ball, time=2), 40)


def test_without_an_effect_it_comes_and_goes_at_once():
    scene = board([A], "wait: 1", "{show: a, effect: none, wait: 1}", "{hide: a, effect: none, wait: 1}")
    assert [columns(scene, time) for time in (0.99, 1.01, 1.99, 2.01)] == ["", "a", "a", ""]


def test_by_default_a_text_writes_itself():
    scene = board([TEXT], "{show: w, ease: linear}")
    assert [words(scene, time) for time in (0.4, 0.7, 1)] == ["M", "MW", "MWH"]


def test_a_slide_comes_from_elsewhere_and_a_fade_does_not():
    slid, faded = (board([A], f"{{show: a, effect: {effect}}}").frame(0.5) for effect in ("slide", "fade"))
    assert box(darkness(slid) > 0.05) != box(darkness(faded) > 0.05) == (80, 80, 120, 120)
