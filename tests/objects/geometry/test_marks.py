import math

import pytest

from tests.compose.on_white import box, centroid, drawn, ink, scene_of
from tests.scenes import error, read

STRETCHED = "view: {x: [0, 4e-9], y: [0, 2e6], stretch: true}"
ANGLE = "type: angle, at: [200, 100], radius: 50, fill: black, stroke: none"


def test_a_point_is_round_in_a_stretched_view():
    cover = drawn("type: point, at: [1e-9, 1e6]", top=STRETCHED)
    assert box(cover) == (94, 94, 106, 106)
    assert cover.sum() == pytest.approx(math.pi * 36, rel=0.01)


@pytest.mark.parametrize(("x", "share"), [(0, 1), (-1e-11, 0)])
def test_axes_cut_no_point(x, share):
    top = STRETCHED + "\naxes: true"
    pixels = scene_of(f"type: point, at: [{x}, 2e6], fill: '#f00'", top=top).frame(0).astype(int)
    assert (pixels[..., 0] - pixels[..., 1] > 127).sum() == pytest.approx(share * math.pi * 36, abs=8)


@pytest.mark.parametrize(
    ("keys", "area", "degrees"),
    [
        ("points: [[90, 0], [0, 0], [90, 90]]", 2500 * math.pi / 8, 45),
        ("points: [[90, 90], [0, 0], [90, 0]]", 2500 * math.pi / 8, 45),
        ("points: [[-90, 90], [0, 0], [-90, 0]], reflex: true", 2500 * math.pi * 7 / 8, 315),
        ("points: [[30, 40], [0, 0], [-40, 30]]", 30 * 30, 90),
        ("points: [[30, 40], [0, 0], [-40, 30]], square: false", 2500 * math.pi / 4, 90),
        ("points: [[90, 0], [0, 0], [-90, 0]]", 2500 * math.pi / 2, 180),
    ],
)
def test_an_angle(keys, area, degrees):
    scene = scene_of(f"{ANGLE}, id: a, {keys}")
    assert ink(scene).sum() == pytest.approx(area, rel=0.005)
    assert read(scene, "degrees(a.angle)") == pytest.approx(degrees)


def test_a_dimension_ends_on_its_points():
    scene = scene_of("type: dimension, id: d, from: [100, 100], to: [300, 100], gap: 30")
    cover = ink(scene)
    assert box(cover)[::2] == (99, 301)
    assert centroid(cover[:, 150:250])[1] == pytest.approx(130, abs=0.01)
    assert read(scene, "d.length") == 200


def test_an_extended_line_reaches_the_edges_of_a_moving_view():
    line = "type: line, from: [0, 0], to: [1e-6, 0.25e-6], extend: true"
    scene = scene_of(line, top="view: {x: [4000*t - 2, 4000*t + 2], y: [1000*t - 1, 1000*t + 1]}")
    for time in (0, 1):
        cover = ink(scene, time)
        assert cover.sum() == pytest.approx(3 * math.hypot(400, 100), rel=0.01)
        assert centroid(cover) == pytest.approx((200, 100), abs=0.05)


def test_extending_leaves_an_automatic_view_as_it_is():
    disc, line = "type: circle, radius: 1, fill: black", "type: line, to: [0.5, 0.5], stroke: none"
    assert (
        drawn(disc, line, top="view: auto") == drawn(disc, f"{line}, extend: true", top="view: auto")
    ).all()


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("type: angle, points: [[0, 0], [1, 1]]", "three points"),
        ("type: angle, points: '[[0, 0], [1, 1]]'", "three points"),
        ("type: angle", "points"),
        ("type: dimension", 'a dimension needs "to" or "of"'),
        ("type: line, points: [[0, 0], [1, 1], [2, 0]], extend: true", "straight"),
        ("type: line, to: [1, 0], collide: true, extend: true", "wall"),
    ],
)
def test_mistakes(keys, words):
    assert words in str(error(f"objects: [{{{keys}}}]"))


def test_a_point_without_a_dot_keeps_its_label():
    assert box(drawn("type: point, at: [200, 100], radius: 0, label: {text: A, side: left}"))[2] in range(
        185, 200
    )


@pytest.mark.parametrize(("side", "length"), [("bottom", 120), ("left", 50)])
def test_a_dimension_spans_a_side_of_its_target(side, length):
    target = "type: rect, id: a, at: [200, 100], size: [120, 50], fill: white"
    scene = scene_of(target, f"type: dimension, id: d, of: a, side: {side}")
    left, top, right, bottom = box(ink(scene))
    assert read(scene, "d.length") == pytest.approx(length)
    assert max(right - left, bottom - top) == pytest.approx(length, abs=3)
    assert top >= 125 if side == "bottom" else right <= 140
