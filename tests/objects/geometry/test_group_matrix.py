import math

import pytest

from tests.compose.on_white import box, centroid, drawn, ink, scene_of
from tests.scenes import error

SHEAR, FLAT = "[[2, 1], [0, 1]]", "[[1, 2], [0.5, 1]]"


def group(matrix, *objects):
    inside = ", ".join(f"{{{one}}}" for one in objects)
    return f"type: group, id: g, at: [200, 100], matrix: {matrix}, objects: [{inside}]"


@pytest.mark.parametrize("copies", ["", ", count: 6"])
def test_areas_grow_by_the_determinant(copies):
    cover = drawn(group(SHEAR, f"type: circle, at: [10, 20], radius: 30, fill: black{copies}"))
    assert cover.sum() == pytest.approx(2 * math.pi * 900, rel=0.03)
    assert centroid(cover) == pytest.approx((240, 120), abs=0.1)


@pytest.mark.parametrize(
    ("matrix", "x", "y"),
    [(SHEAR, 40, 20), (FLAT, 50, 25), ("[[0, 0], [0, 0]]", 0, 0), ("[[0, -2], [2, 0]]", -40, 20)],
)
@pytest.mark.parametrize(
    "keys",
    ["type: text, text: Ag, at: P", "type: point, count: 6, at: P", "type: line, to: P", "type: arrow, to: P, label: v"],
)  # fmt: skip
def test_strokes_text_and_points_are_only_moved(matrix, x, y, keys):
    moved = drawn(group(matrix, keys), top="params: {P: [10, 20]}")
    assert (
        abs(
            moved
            - drawn(f"type: group, at: [200, 100], objects: [{{{keys}}}]", top=f"params: {{P: [{x}, {y}]}}")
        ).max()
        < 0.05
    )


def test_a_box_from_outside():
    square = "type: rect, id: r, size: 40, fill: none"
    assert box(drawn(group(SHEAR, square), "type: rect, around: r, gap: 0, fill: black")) == (
        140,
        80,
        260,
        120,
    )


def test_a_trail_follows_the_matrix():
    cover = drawn(group("[[1 + 9*t, 0], [0, 1]]", "type: point, at: [10, 0], radius: 0, trail: true"), time=1)
    assert box(cover)[::2] == pytest.approx((210, 300), abs=2)


def test_a_step_starts_from_the_identity():
    scene = scene_of(
        "type: group, id: g, at: [200, 100], objects: [{type: point, at: [50, 0]}]",
        top="steps: [{change: {g.matrix: [[-1, 0], [0, 1]]}, duration: 1}]",
    )
    assert [centroid(ink(scene, t))[0] for t in (0, 0.5, 1)] == pytest.approx([250, 200, 150], abs=0.05)


def test_an_automatic_view_holds_what_is_moved():
    left, top, right, bottom = box(
        drawn(group("[[9, 4], [0, 1]]", "type: circle, radius: 1, fill: black"), top="view: auto")
    )
    assert 0 < left < 40 and 360 < right < 400 and top > 0 and bottom < 200


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (group(SHEAR, "type: circle, id: ball, velocity: [1, 0], collide: true"), '"ball" collides'),
        (group(SHEAR, "type: circle, id: ball, velocity: [1, 0], edges: bounce"), '"ball" is in a group'),
        (group(SHEAR, "type: panel"), "lies on the screen"),
        (group("[1, 0, 0, 1]"), "two rows and two columns"),
    ],
)
def test_mistakes(keys, words):
    assert words in str(error(f"objects: [{{{keys}}}]"))


def test_contours_keep_their_levels_though_the_plane_collapses_later():
    field = "type: field, contours: x^2 + y^2, levels: 4"
    cover = drawn(group("[[1, 0], [0, max(0, 1 - 20*t)]]", field))
    assert cover.sum() == pytest.approx(drawn(group("[[1, 0], [0, 1]]", field)).sum()) and cover.sum() > 100
