"""`below`, `above`, `left_of`, `right_of` and `around`."""

import math

import numpy as np
import pytest

import animc
from tests.bind.test_bounding_boxes import sides
from tests.compose.on_black import assert_no_memory
from tests.compose.on_white import box, drawn, ink, scene_of
from tests.scenes import error, load, read

TARGET = "type: rect, id: a, at: [200, 100], size: [60, 40], fill: white"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("below: a", (190, 130, 210, 140)),
        ("above: a", (190, 60, 210, 70)),
        ("left_of: a", (140, 95, 160, 105)),
        ("right_of: a", (240, 95, 260, 105)),
        ("below: a, anchor: left", (170, 130, 190, 140)),
        ("right_of: a, anchor: bottom", (240, 110, 260, 120)),
        ("below: a, rotation: 90°, scale: 2", (190, 130, 210, 170)),
    ],
)
@pytest.mark.parametrize("view", ["", "view: {x: [0, 400], y: [0, 200]}"])
def test_sides_are_those_of_the_screen(keys, expected, view):
    assert (
        box(drawn(f"type: rect, size: [20, 10], fill: black, gap: 10, {keys}", TARGET, top=view)) == expected
    )


def test_the_default_gap_is_16_px_at_720p_in_any_view():
    scene = load("""
        view: {x: [0, 1e-9], y: [0, 7200], stretch: true}
        objects:
          - {type: rect, id: a, at: [5e-10, 3600], size: [1e-10, 1000]}
          - {type: text, id: b, below: a, text: x}
          - {type: text, id: c, right_of: a, text: x}
    """)
    assert read(scene, "a.bbox.bottom - b.bbox.top") == pytest.approx(160)
    assert read(scene, "c.bbox.left - a.bbox.right") == pytest.approx(16e-9 / 1280, rel=1e-9, abs=0)


@pytest.mark.parametrize("view", ["", "view: {x: [0, 400], y: [0, 200]}"])
def test_texts_side_by_side_share_a_baseline(view):
    cover = drawn(
        "type: text, id: a, at: [100, 100], text: H, font_size: 90",
        "type: text, right_of: a, text: H, font_size: 20, gap: 100",
        top=view,
    )
    assert box(cover[:, :180])[3] == pytest.approx(box(cover[:, 180:])[3], abs=1)


@pytest.mark.slow
def test_it_follows_its_target_and_leaves_a_trail():
    def make():
        return scene_of(
            "type: circle, id: a, at: [20, 50], radius: 10, velocity: [300, 0], fill: white",
            "type: rect, id: b, below: a, gap: 5, size: 10, fill: black, trail: true",
        )

    assert read(make(), "b.at", 0.5) == pytest.approx([170, 70])
    assert box(ink(make(), 0.5)) == pytest.approx((18, 65, 175, 75), abs=1)
    assert_no_memory(make, [0, 0.3, 0.9])


def test_strobe_pictures_stand_where_it_stood():
    keys = "type: rect, size: 10, fill: black, trail: {every: 0.25}"
    mover = "type: circle, id: a, at: [20 + 300*t, 50], radius: 10"
    assert np.array_equal(
        drawn(mover, f"{keys}, below: a, gap: 5", time=1),
        drawn(mover, f"{keys}, at: [20 + 300*t, 70]", time=1),
    )


def test_a_group_is_placed_by_its_own_box():
    scene = scene_of(
        TARGET,
        "type: group, id: g, below: a, gap: 10, objects: [{type: rect, id: b, at: [500, 500], size: 10}, {type: rect, right_of: b, gap: 20, size: 10}]",
    )
    assert sides(scene, "g") == pytest.approx([180, 130, 220, 140])


def test_each_copy_has_its_own_target():
    scene = scene_of(
        "type: circle, id: dot, count: 3, at: [100 + 100*index, 50], radius: 10 + 10*index",
        "type: rect, id: b, count: 3, below: 'dot[index]', gap: 0, size: 10",
        "type: group, count: 2, at: [100*index, 150], objects: [{type: circle, id: c, radius: 5 + index}, {type: rect, id: d, right_of: c, gap: 0, size: 2}]",
    )
    assert np.array(read(scene, "b.at")) == pytest.approx(np.array([[100, 65], [200, 75], [300, 85]]))
    assert read(scene, "d.x") == pytest.approx([6, 7])


def test_copies_cannot_be_placed_by_each_other():
    with pytest.raises(animc.AnimcError, match="depends on itself"):
        scene_of("type: rect, id: a, count: 3, right_of: 'a[max(index - 1, 0)]'")


def test_a_target_in_another_panel():
    cover = drawn(
        "type: panel, area: [200, 0, 200, 100], view: {x: [0, 2], y: [0, 1]}, objects: [{type: rect, id: a, at: [1, 0.5], size: 0.2, fill: white}]",
        "type: rect, below: a, gap: 50, size: 10, fill: black",
    )
    assert box(cover) == (295, 110, 305, 120)


def test_below_pinned_text():
    scene = scene_of(
        "type: text, id: a, text: Title, area: top", "type: text, id: b, text: more, below: a, gap: 0"
    )
    assert sides(scene, "b")[1] == pytest.approx(sides(scene, "a")[3])
    assert read(scene, "b.bbox.center")[0] == pytest.approx(200)


def test_every_output_size_has_the_same_layout():
    scene = scene_of(
        "type: text, id: a, at: [200, 60], text: $x^2$ words, fill: white",
        "type: rect, around: a, fill: black",
    )
    large = 1 - scene.frame(0, size=1600)[..., 1] / 255
    assert np.array(box(large)) / 4 == pytest.approx(box(ink(scene)), abs=1)


@pytest.mark.parametrize(
    ("target", "named", "shown"),
    [
        ("events: [{at: 0.5, remove: true}]", "a", [True, False]),
        ("emit: {burst: 1, start: 0.5}", "a", [False, True]),
        ("emit: {burst: 1, life: 0.5}", "'a[0]'", [True, False]),
        ("end: 0.5", "a", [True, True]),
    ],
)
def test_it_goes_when_its_target_is_removed_but_not_when_that_is_hidden(target, named, shown):
    scene = scene_of(
        f"type: circle, id: a, at: [99, 99], fill: white, {target}", f"type: rect, around: {named}"
    )
    assert [ink(scene, t).any() for t in (0.25, 0.75)] == shown


@pytest.mark.parametrize("view", ["auto", "{x: [t - 2, t + 2]}"])
def test_data_reads_boxes_in_a_view_that_moves(view):
    scene = load(f"""
        view: {view}
        objects:
          - {{type: circle, id: a, at: [t, t], radius: 0.5}}
          - {{type: text, id: b, below: a, gap: 0.25, text: x}}
    """)
    assert read(scene, "b.bbox.top", 1) == pytest.approx(0.25)


@pytest.mark.slow
def test_going_and_waiting_pass_along_a_chain():
    scene = scene_of(
        "type: circle, id: a, at: [99, 50], emit: {burst: 1, start: 0.3, life: 0.4}",
        "type: group, id: g, below: a, objects: [{type: rect, id: b, size: 9}]",
        "type: rect, id: c, below: b, size: 9",
        "type: brace, of: c",
    )
    assert [ink(scene, t).any() for t in (0.1, 0.5, 0.9)] == [False, True, False]


def test_the_label_of_a_removed_copy_does_not_pass_to_another():
    scene = scene_of(
        "type: circle, id: a, count: 3, at: [100 + 100*index, 50], fill: white, events: [{when: t > 0.5 and index == 0, remove: true}]",
        "type: rect, count: 3, below: 'a[index]', size: 10, fill: black, opacity: 0.5",
    )
    assert ink(scene, 0).sum() == pytest.approx(150, rel=0.01)
    assert ink(scene, 1).sum() == pytest.approx(100, rel=0.01) and ink(scene, 1).max() < 0.6


@pytest.mark.parametrize(
    "keys",
    [
        "type: curve, point: 'polar(30, u)', range: [0, 2*pi]",
        "type: curve, y: 30*sin(x/5), range: [-30, 30]",
        "type: group, objects: [{type: curve, point: 'polar(30, u)', range: [0, 2*pi]}]",
    ],
)
def test_a_curve_is_placed_by_its_whole_length(keys):
    cover = drawn(TARGET, f"{keys}, below: a, gap: 5, stroke: black, stroke_width: 1")
    assert box(cover) == pytest.approx((170, 125, 230, 185), abs=1)
    assert 'give it a "range"' in str(error("objects: [{type: rect, id: a}, {type: curve, y: x, below: a}]"))


@pytest.mark.parametrize(
    "keys",
    [
        "type: rect, around: a",
        "type: line, from: [a.bbox.left, a.bbox.top], to: [a.bbox.right, a.bbox.top]",
        "type: brace, from: [1, 0], to: [4, 0], label: s",
    ],
)
def test_axes_do_not_cut_off_annotations(keys):
    top, title = (
        "view: {x: [0, 10], y: [0, 5], stretch: true}\naxes: true",
        "type: text, id: a, area: top, text: Title",
    )
    assert (drawn(title, f"{keys}, stroke: black", top=top) - drawn(title, top=top)).sum() > 150


def test_empty_text_keeps_its_neighbour_in_place():
    scene = scene_of(
        "type: text, id: a, area: top, text: \"{'' if t < 0.5 else 'hi'}\"", "type: rect, id: b, below: a"
    )
    assert read(scene, "b.at", 0) == pytest.approx(read(scene, "b.at", 1))


@pytest.mark.slow
def test_a_long_chain():
    rows = [{"type": "rect", "id": f"r{n}", "size": 1, "gap": 1, "below": f"r{n - 1}"} for n in range(1, 300)]
    first = {"type": "rect", "id": "r0", "size": 1, "at": [5, "t"]}
    scene = animc.load({"duration": 1, "objects": [first, *rows]})
    assert read(scene, "r299.y", 1) == pytest.approx(599)
    assert scene.frame(1).min() < 255


def test_a_rect_around_is_an_outline_at_its_gap():
    cover = drawn(TARGET, "type: rect, around: a, gap: [10, 5], stroke: black, stroke_width: 2")
    assert box(cover) == (159, 74, 241, 126)
    assert cover.sum() == pytest.approx(82 * 52 - 78 * 48)
    assert drawn(TARGET, "type: rect, around: a")[100, 200] == 0


def test_an_ellipse_around_touches_the_corners():
    scene = scene_of(TARGET, "type: ellipse, id: b, around: a, gap: 0")
    assert read(scene, "b.size") == pytest.approx([60 * math.sqrt(2), 40 * math.sqrt(2)])


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("below: aa", 'did you mean "a"'),
        ("below: 3", "id"),
        ("below: a.x", "id"),
        ("below: b", "depends on itself"),
        ("below: a, at: [0, 0]", 'both "at" and "below"'),
        ("below: a, right_of: a", 'both "below" and "right_of"'),
        ("below: a, mass: 1", "is no body or wall"),
        ("around: a, collide: true", "is no body or wall"),
        ("around: a, size: 3", 'both "around" and "size"'),
        ("under: a", 'did you mean "below"'),
        ("size: a.width", "write a.bbox.width"),
        ("gap: 3", '"gap" has no effect'),
    ],
)
def test_refusals(keys, words):
    assert words in str(error(f"objects: [{{type: rect, id: a}}, {{type: rect, id: b, {keys}}}]"))


def test_a_cycle_is_located_and_spelt_out():
    found = str(error("objects:\n- {type: rect, id: a, below: b}\n- {type: rect, id: b, right_of: a}"))
    assert "a.bbox" in found and "b.bbox" in found and "scene.yaml:" in found


def test_the_simulation_cannot_read_where_it_is():
    text = "model: {x': b.y, x(0): 0}\nobjects: [{type: rect, id: a}, {type: rect, id: b, below: a}]"
    assert "the simulation cannot read a bbox, or what is placed by one" in str(error(text))
