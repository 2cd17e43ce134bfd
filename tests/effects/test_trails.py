import math

import numpy as np
import pytest

import animc
from tests.compose.on_black import assert_no_memory, centroid, extent, ink, scene


def mover(trail=None, **keys):
    """A red trail 4 px wide behind something that cannot be seen."""
    trail = {"stroke": "red", "stroke_width": 4, **(trail or {})}
    return {"type": "circle", "radius": 0, "at": ["20 + 40*t", 80], "trail": trail, **keys}


def test_a_straight_trail_has_the_area_of_its_stroke():
    cover = ink(mover(), 2.503)
    assert cover.sum() == pytest.approx(100.12 * 4 + math.pi * 4, rel=0.005)
    assert centroid(cover) == pytest.approx((70.06, 80), abs=0.03)


@pytest.mark.slow
@pytest.mark.parametrize("width", [0.5, 3, 12])
def test_laps_add_no_ink(width):
    circling = mover(
        {"stroke": "rgba(255, 0, 0, 0.5)", "stroke_width": width}, at="[100, 80] + polar(60, 5*t)"
    )
    assert ink(circling, 4).sum() == pytest.approx(math.tau * 60 * width / 2, rel=0.03)


def test_a_turning_group_draws_a_cycloid():
    wheel = {"type": "group", "at": ["20 + 25*2*t", 80], "rotation": "2*t", "objects": [mover(at=[0, 25])]}
    cover = ink(wheel, math.pi)
    assert cover.sum() == pytest.approx(8 * 25 * 4, rel=0.07)  # an arch is 8 radii long
    assert extent(cover) == (18, 53, 179, 107)


def test_it_lies_beneath_the_object_in_its_colour():
    frame = scene(mover(radius=10, fill="lime")).frame(1)
    assert frame[80, [30, 55]].tolist() == [[255, 0, 0], [0, 255, 0]]
    assert scene(mover(fill="blue") | {"trail": {"stroke_width": 4}}).frame(1)[80, 30].tolist() == [0, 0, 255]


def test_a_camera_carries_it_along():
    view = {"x": ["10*t", "10*t + 200"], "y": [0, 160]}
    assert extent(ink(mover(at=["50 + 40*t", 30]), 3, view=view)) == (18, 128, 142, 132)


@pytest.mark.parametrize("keys", [{"length": 3}, {"fade": True}])
def test_fading_is_a_straight_ramp(keys):
    cover = ink(mover({"stroke_width": 16, **keys}), 3)
    for row in (74, 80):
        assert cover[row, 20:140] == pytest.approx((np.arange(120) + 0.5) / 120, abs=0.006)


def test_length_without_fading():
    assert extent(ink(mover({"length": 1, "fade": False}), 3)) == (98, 78, 142, 82)


@pytest.mark.parametrize("keys", [{}, {"length": 2, "fade": False}])
def test_dashes_stay_where_they_were_laid(keys):
    cover = ink(mover({"dash": [6, 4], **keys}), 3.5)
    assert cover[80, 90:150] == pytest.approx(([1] * 6 + [0] * 4) * 6, abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        {"at": [150, 20], "velocity": [40, 30], "edges": "wrap"},
        {"at": [150, 20], "velocity": [40, 30], "edges": "wrap", "count": 20},
        {"at": [150, 20], "velocity": [40, 30], "events": [{"at": 1, "set": {"self.x": 170}}]},
        {"at": ["(150 + 40*t) % 200", "20 + 30*t"]},
    ],
)
def test_it_breaks_at_a_jump(keys):
    assert ink(mover(**keys), 1.5).sum() == pytest.approx(75 * 4 + 15, abs=18)


def test_a_walk_is_joined():
    walker = mover(at=["x", 80], model={"x(0)": 20}, events=[{"every": 0.5, "set": {"x": "x + 20"}}])
    assert ink(walker, 2)[80, 20:100].min() == 1


def test_a_bounce_is_a_corner():
    ball = mover(at=[20, 20], velocity=[100, 997], edges="bounce", bounds={"y": [0, 120]})
    assert extent(ink(ball, 0.2))[3] == 122


def test_it_follows_t_through_rewinds_and_pauses():
    assert np.array_equal(ink(mover(), 3, clock="2 - abs(time - 2)"), ink(mover(), 1, clock="min(time, 2)"))
    paused = ink(mover({"length": 0.5, "fade": False}), 2.5, events=[{"at": 1, "pause": 2}])
    assert extent(paused) == (38, 78, 62, 82)


@pytest.mark.slow
def test_emitted_copies_trail_from_their_birth_and_take_it_with_them():
    shots = mover(at=[20, "20 + 20*index"], velocity=[100, 0], emit={"rate": 1.7, "life": 1.5})
    cover = ink(shots, 2)
    assert not cover[20].any()
    for index in (1, 2, 3):
        assert cover[20 + 20 * index].sum() == pytest.approx(100 * (2 - index / 1.7) + 4, abs=0.2)


def test_the_trails_in_a_crowd_of_groups_take_each_groups_opacity():
    groups = {"type": "group", "count": 200, "at": [0, "20*index - 70"], "opacity": "1/(1 + index)"}
    assert ink(groups | {"objects": [mover()]}, 1)[[10, 30, 70], 40] == pytest.approx(
        [1, 0.5, 0.25], abs=0.005
    )


def test_a_line_that_turns_about_a_fixed_point_traces_its_end():
    hand = "{type: line, at: [100, 80], to: 'polar(50, 2*t)', stroke: none, trail: {stroke: red, stroke_width: 2}}"
    assert extent(ink(hand, 4)) == (49, 29, 151, 131)


@pytest.mark.slow
@pytest.mark.parametrize("trail", [{"stroke_width": 4}, {"every": 0.1}], ids=str)
def test_each_copy_of_a_panel_has_its_own(trail):
    dot = {"type": "circle", "radius": 3, "fill": "red", "at": ["10 + 20*t", "20 + 40*index"], "trail": trail}
    cover = ink({"type": "panel", "count": 2, "area": ["100*index", 0, 100, 160], "objects": [dot]}, 3)
    assert cover[[20, 60, 60, 20], [40, 140, 40, 140]].tolist() == [1, 1, 0, 0]


def strobed(trail=None, **keys):
    square = {"type": "rect", "size": 10, "at": ["20 + 40*t", 80], "fill": "rgb(255 - 50*t, 0, 0)"}
    return {**square, "trail": {"every": 1, **(trail or {})}, **keys}


def test_strobe_pictures_look_as_the_object_did():
    row = scene(strobed()).frame(2.5)[80, :, 0]
    assert row[[20, 40, 60, 100, 120]].tolist() == [255, 0, 205, 155, 130]
    assert np.count_nonzero(row) == 40


def test_strobe_pictures_with_a_length():
    row = scene(strobed({"length": 2}, fill="red")).frame(2.5)[80, :, 0]
    assert row[[20, 60, 100]] == pytest.approx([0, 64, 191], abs=1)


def test_strobe_pictures_in_a_group_stay_where_they_were_taken():
    group = {"type": "group", "at": [0, "20*t"], "opacity": 0.5, "objects": [strobed(fill="red")]}
    assert ink(group, 1.5)[[80, 100, 110], [20, 60, 80]] == pytest.approx(0.5, abs=0.005)


def test_a_camera_finds_old_strobe_pictures_again():
    view = {"x": ["900*(2 - abs(t - 2))", "900*(2 - abs(t - 2)) + 200"], "y": [0, 160]}
    assert ink(strobed(fill="red"), 4, view=view).sum() == 500


CAMERA = {"view": {"x": ["-20*t", "200 + 30*t"], "y": [0, 160]}}
REWIND = {"clock": "1.5*(2.2 - abs(time - 2.2))"}
WILD = {"at": ["100 + 90*sin(3*t)", "80 + 90*sin(4.1*t)"], "radius": 5, "fill": "hsl(90*t, 80, 50)"}
SPARKS = {"at": [100, 80], "velocity": "polar(60, random(0, 7))", "radius": 2, "fade": 0.3}
SPARKS |= {"emit": {"rate": 20, "life": 1.2}}


@pytest.mark.slow
@pytest.mark.parametrize("keys", [CAMERA, REWIND], ids=["camera", "rewind"])
@pytest.mark.parametrize("motion", [WILD, SPARKS], ids=["one", "sparks"])
@pytest.mark.parametrize("trail", [True, {"length": 0.7, "dash": 5}, {"every": 0.09}], ids=str)
def test_no_frame_depends_on_earlier_ones(trail, motion, keys):
    thing = {"type": "circle", **motion, "trail": trail}
    assert_no_memory(lambda: scene(thing, dt=0.05, **keys), [0.31, 2.1, 2.27])


@pytest.mark.parametrize(
    ("trail", "words"),
    [
        ({"every": 1, "dash": 4}, 'no "dash"'),
        ({"every": 1e-9}, "strobe pictures: the limit"),
        ({"length": "1 + index"}, "same for every copy"),
    ],
)
def test_refusals(trail, words):
    with pytest.raises(animc.AnimcError, match=words):
        scene({"type": "circle", "count": 2, "trail": trail}).frame(1)
