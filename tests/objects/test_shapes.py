"""Plain shapes, images, groups and backgrounds, from the scene to the pixels."""

import math

import numpy as np
import pytest
from PIL import Image

import animc
from tests.compose.on_black import assert_no_memory, centroid, extent, ink, scene
from tests.samples import SAMPLES, needs_samples

Y_UP = {"x": [0, 200], "y": [0, 160]}
STRETCHED = {"x": [0, 100], "y": [0, 160], "stretch": True}
SQUARE = {"type": "rect", "size": 40, "at": [100, 80], "fill": "red"}


@pytest.mark.parametrize(
    ("keys", "area"),
    [
        ({"type": "circle", "radius": 20}, math.pi * 400),
        ({"type": "circle", "radius": 2}, math.pi * 4),
        ({"type": "circle", "radius": 20, "scale": [2, -0.5]}, math.pi * 400),
        ({"type": "circle", "radius": 20, "fill": "none", "stroke": "red", "stroke_width": 4}, math.tau * 80),
        ({"type": "ellipse", "size": [60, 20], "rotation": 1}, math.pi * 300),
        ({"type": "rect", "size": [60, 20], "rotation": 1}, 1200),
        ({"type": "rect", "size": [60, 20], "corner": 5}, 1200 - (4 - math.pi) * 25),
        ({"type": "rect", "size": [60, 20], "corner": 500}, 800 + math.pi * 100),
        ({"type": "polygon", "sides": 6, "radius": 30}, 1.5 * math.sqrt(3) * 900),
        ({"type": "polygon", "points": [[-20, -20], [20, 20], [20, -20], [-20, 20]]}, 800),
        ({"type": "star", "radius": 30, "inner_radius": 12}, 5 * 360 * math.sin(math.pi / 5)),
        ({"type": "line", "from": [-30, -40], "to": [30, 40], "stroke_width": 4}, 400 + math.pi * 4),
        ({"type": "path", "d": "M -20 -10 h 40 v 20 h -40 Z"}, 800),
    ],
    ids=str,
)
def test_area_and_centroid(keys, area):
    cover = ink({"at": [100.3, 80.6], "fill": "red", **keys})
    assert cover.sum() == pytest.approx(area, rel=0.005)
    assert centroid(cover) == pytest.approx((100.3, 80.6), abs=0.02)


@pytest.mark.parametrize("view", [{}, {"view": Y_UP}, {"view": {"x": [200, 0], "y": [160, 0]}}], ids=str)
@pytest.mark.parametrize(
    ("anchor", "box"),
    [("top_left", (100, 80, 140, 120)), ("bottom", (80, 40, 120, 80)), ("right", (60, 60, 100, 100))],
)
def test_anchors_are_as_seen_on_screen(anchor, box, view):
    assert extent(ink(SQUARE | {"anchor": anchor}, **view)) == box


@pytest.mark.parametrize(("view", "y"), [({}, 100), ({"view": Y_UP}, 60)])
def test_a_positive_angle_turns_x_towards_y(view, y):
    assert centroid(ink(SQUARE | {"anchor": "left", "rotation": "90°"}, **view)) == pytest.approx((100, y))


def test_a_stretched_view_stretches_rects_but_not_discs_or_strokes():
    assert extent(ink(SQUARE | {"at": [50, 80]}, view=STRETCHED)) == (60, 60, 140, 100)
    assert extent(ink("{type: circle, at: [50, 80], radius: 10, fill: red}", view=STRETCHED)) == (
        80,
        60,
        120,
        100,
    )
    post = "{type: line, from: [50, 20], to: [50, 60], stroke: red, stroke_width: 4}"
    assert extent(ink(post, view=STRETCHED)) == (98, 98, 102, 142)


@pytest.mark.parametrize("stretch", [False, True])
def test_px_lengths_ignore_the_view_and_follow_the_output_size(stretch):
    square = SQUARE | {"at": [0, 0], "size": ["40px", "20px"]}
    drawn = scene(square, view={"x": [-1, 1], "y": [-7, 7], "stretch": stretch})
    assert extent(drawn.frame(0)[..., 0] / 255) == (80, 70, 120, 90)
    assert extent(drawn.frame(0, 400)[..., 0] / 255) == (160, 140, 240, 180)


@pytest.fixture
def quarters(tmp_path):
    pixels = (
        np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]], np.uint8)
        .repeat(20, 0)
        .repeat(20, 1)
    )
    Image.fromarray(pixels).save(tmp_path / "quarters.png")
    return str(tmp_path / "quarters.png"), pixels


@pytest.mark.slow
@pytest.mark.parametrize("count", [1, 10, 200])
@pytest.mark.parametrize("y", [[-1, 1], [1, -1]])
@pytest.mark.parametrize("x", [[-5, 5], [5, -5]])
def test_a_view_never_mirrors_or_stretches_an_image(quarters, x, y, count):
    image = {"type": "image", "file": quarters[0], "count": count}
    frame = scene(image, view={"x": x, "y": y, "stretch": True}).frame(0)
    assert np.array_equal(frame[60:100, 80:120], quarters[1])


@needs_samples
def test_all_of_pngsuite():
    expected = np.load(SAMPLES / "pngsuite" / "expected-rgba.npz")
    places = {name: (number % 13 * 44, number // 13 * 44) for number, name in enumerate(expected.files)}
    images = [
        {
            "type": "image",
            "file": str(SAMPLES / "pngsuite" / f"{name}.png"),
            "at": list(at),
            "anchor": "top_left",
        }
        for name, at in places.items()
    ]
    frame = scene(images, size="572x572", background=[40, 120, 200]).frame(0)
    assert len(places) == 161
    for name, (x, y) in places.items():
        color, alpha = expected[name][..., :3], expected[name][..., 3:] / 255
        drawn = frame[y : y + color.shape[0], x : x + color.shape[1]]
        assert np.abs(drawn - (color * alpha + (1 - alpha) * (40, 120, 200))).max() <= 3, name


def test_opacity_applies_to_the_whole():
    group = {"type": "group", "opacity": 0.5, "objects": [SQUARE, SQUARE | {"at": [120, 80]}]}
    assert ink(group)[80, [90, 110, 130]] == pytest.approx(0.5, abs=0.003)
    assert ink(SQUARE | {"stroke": "red", "stroke_width": 10, "opacity": 0.5}).max() == pytest.approx(
        0.5, abs=0.003
    )


def test_start_end_and_fade():
    drawn = scene(SQUARE | {"start": 1, "end": 3, "fade": 0.5})
    levels = [drawn.frame(time)[80, 100, 0] for time in (0.9, 1, 1.25, 2, 2.875, 3)]
    assert levels == [0, 0, 128, 255, 64, 0]
    drawn = scene(SQUARE | {"start": 1, "end": 3})
    assert [drawn.frame(time)[80, 100, 0] for time in (0.99, 1, 2.99, 3)] == [0, 255, 255, 0]


def test_gradients():
    ramp = (np.arange(40) + 0.5) / 40
    assert ink(SQUARE | {"fill": {"gradient": ["black", "red"], "angle": 0}})[80, 80:120] == pytest.approx(
        ramp, abs=0.005
    )
    upwards = ink(SQUARE | {"fill": {"gradient": ["black", "red"], "angle": "90°"}}, view=Y_UP)
    assert upwards[60:100, 100] == pytest.approx(ramp[::-1], abs=0.005)
    cone = ink("{type: circle, at: [100, 80], radius: 60, fill: {gradient: [red, none], radial: true}}")
    assert cone.sum() == pytest.approx(math.pi * 3600 / 3, rel=0.005)


def test_reveal_and_dashes():
    line = {"type": "line", "from": [20, 80], "to": [180, 80], "stroke": "red", "stroke_width": 2}
    assert extent(ink(line | {"reveal": 0.25})) == (19, 79, 61, 81)
    assert (
        ink({"type": "group", "reveal": 0.25, "objects": [line]}).sum() == ink(line | {"reveal": 0.25}).sum()
    )
    assert ink(line | {"dash": [6, 4]})[80, 20:180].tolist() == ([1] * 6 + [0] * 4) * 16
    assert not ink(SQUARE | {"reveal": 0}).any()


def test_a_width_or_dashes_alone_ask_for_an_outline():
    assert extent(ink(SQUARE | {"stroke_width": 4}, channel=1)) == (78, 58, 122, 102)


def test_backgrounds(quarters):
    frame = scene([], background={"image": quarters[0]}).frame(0)
    assert frame[[0, 0, -1, -1], [0, -1, 0, -1]].tolist() == quarters[1][::20, ::20].reshape(4, 3).tolist()
    frame = scene(SQUARE | {"opacity": 0.5}, background="none").frame(0)
    assert frame[[0, 80], [0, 100]].tolist() == [[0, 0, 0, 0], [255, 0, 0, 128]]
    frame = scene(SQUARE | {"opacity": 0.5}, background="rgba(0, 0, 255, 0.5)").frame(0)
    assert frame[[0, 80], [0, 100]] == pytest.approx(np.array([[0, 0, 255, 128], [170, 0, 85, 191]]), abs=1)


def test_another_aspect_ratio_gets_margins():
    frame = scene(SQUARE | {"size": 1000}).frame(0, (300, 160))
    assert extent(frame[..., 0] / 255) == (50, 0, 250, 160)


@pytest.mark.parametrize(
    ("keys", "area"),
    [
        ({"type": "line", "from": [-1e15, 80], "to": [1e15, 80], "stroke_width": 2}, 400),
        ({"type": "rect", "size": 1e200}, 32000),
        ({"type": "circle", "at": [100, 1e6 + 80], "radius": 1e6}, 16000),
        ({"type": "circle", "at": [1e300, 0], "stroke": "red", "trail": True}, 0),
        ({"type": "star", "at": [1e18, -1e18], "stroke": "red", "count": 200}, 0),
        ({"type": "circle", "radius": 0, "at": ["1e12*(t - 0.501)", 80], "trail": {"stroke_width": 2}}, 400),
    ],
    ids=str,
)
def test_far_off_geometry(keys, area):
    assert ink({"fill": "red", **keys}, 1).sum() == pytest.approx(area, rel=0.01)


@pytest.mark.parametrize(
    "keys",
    [
        {"type": "polygon", "points": [[0, 0], [9, 0], [0, 9]], "radius": 5},
        {"type": "line", "points": [[0, 0], [9, 0]], "to": [1, 1]},
        {"type": "circle", "size": 5},
        {"type": "line", "to": [1, 1], "fill": "red", "stroke": "blue"},
    ],
    ids=str,
)
def test_a_key_that_would_do_nothing_is_refused(keys):
    with pytest.raises(animc.AnimcError):
        scene(keys)


@pytest.mark.slow
@pytest.mark.parametrize(
    "background", ["navy", "none", "rgba(0, 90, 50*t, 0.4)", {"gradient": ["red", "blue"]}], ids=str
)
@pytest.mark.parametrize(
    "view", [{}, {"view": {"x": ["30*max(t - 2, 0)", 200], "y": [0, 160]}}], ids=["still", "camera"]
)
def test_no_frame_depends_on_earlier_ones(quarters, background, view):
    resting = {"keys": [[0, 20], [1, 90.3], [2, 90.3], [3, 20]]}
    objects = [
        SQUARE | {"end": 1.5, "opacity": 0.7},
        {"type": "image", "file": quarters[0], "at": [resting, 60], "rotation": 0.3},
        {
            "type": "group",
            "opacity": 0.6,
            "objects": [SQUARE | {"at": [70, resting]}, SQUARE | {"fill": "lime"}],
        },
        {
            "type": "panel",
            "area": [resting, 10, 80, 80],
            "background": "#fff8",
            "objects": [SQUARE | {"at": [5, 5]}],
        },
        {
            "type": "star",
            "count": 3,
            "at": ["50*index", resting],
            "stroke": "white",
            "visible": "t < index + 1",
        },
    ]
    assert_no_memory(
        lambda: scene(objects, background=background, **view), [0.5, 1.1, 1.2, 1.6, 1.7, 2.5, 3.5]
    )
