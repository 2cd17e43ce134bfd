import numpy as np
import pytest

from tests.compose.on_white import box, drawn, ink, items, scene_of
from tests.scenes import error, read

Y_UP = "view: {x: [0, 400], y: [0, 200]}"
LEVEL = "type: ground, from: [100, 100], to: [300, 100]"
UNSEEN = "type: circle, radius: 5, opacity: 0"


def hatched(*objects, top="", time=0):
    """The side of the ink, about the middle of the picture."""
    left, above, right, below = box(drawn(*objects, top=top, time=time))
    if right - left > below - above:
        return {(True, False): "bottom", (False, True): "top"}[above == 100, below == 100]
    return {(True, False): "right", (False, True): "left"}[left == 200, right == 200]


@pytest.mark.parametrize("view", ["", Y_UP])
@pytest.mark.parametrize("ends", ["from: [100, 100], to: [300, 100]", "from: [300, 100], to: [100, 100]"])
def test_a_floor_is_solid_below_its_surface_whichever_way_it_runs(ends, view):
    cover = drawn(f"type: ground, {ends}", top=view)
    assert not cover[:100].any()
    assert cover[100:103, 100:300].min() == 1
    assert 0.03 < cover[104:108, 110:290].mean() < 0.3


@pytest.mark.parametrize(
    ("others", "side"),
    [
        ([f"{UNSEEN}, at: [200, 160], mass: 1"], "top"),
        ([f"{UNSEEN}, at: [200, 160], mass: 1", f"{UNSEEN}, at: [150, 10], mass: 1"], "bottom"),
        ([f"{UNSEEN}, at: [20, 190], mass: 1"], "bottom"),  # thrown onto a plateau
        ([f"{UNSEEN}, id: a, at: [380, 160], mass: 1", "type: rod, between: [[280, 100], a], opacity: 0"], "top"),
        (["type: spring, from: [280, 100], to: [380, 160 + t], opacity: 0"], "top"),
        ([f"{UNSEEN}, at: [200, 160 + t]"], "top"),
    ],
)  # fmt: skip
def test_a_ceiling_is_told_by_what_is_under_it(others, side):
    assert hatched(LEVEL, *others) == side


@pytest.mark.parametrize(("x", "side"), [(100, "right"), (300, "left")])
def test_a_wall_is_solid_away_from_the_body(x, side):
    assert (
        hatched("type: ground, from: [200, 50], to: [200, 150]", f"{UNSEEN}, at: [{x}, 180], mass: 1") == side
    )


@pytest.mark.parametrize("view", ["", Y_UP])
@pytest.mark.parametrize(("to", "side"), [("[90, 0]", "top"), ("[-90, 0]", "top"), ("[0, 60]", "left"), ("[0, 60]", "right")])  # fmt: skip
def test_a_written_side_is_on_the_screen(to, side, view):
    assert hatched(f"type: ground, at: [200, 100], to: {to}, side: {side}", top=view) == side


def test_an_unknown_side_is_refused():
    assert "bottom" in str(error("objects: [{type: ground, to: [1, 0], side: botom}]"))


def test_the_solid_side_turns_with_it():
    assert (
        hatched("type: ground, at: [200, 100], from: [-90, 0], to: [90, 0], rotation: pi*t", time=1) == "top"
    )


def test_a_closed_ground_is_a_block_unless_it_holds_a_body():
    square = "type: ground, points: [[150, 50], [250, 50], [250, 150], [150, 150], [150, 50]]"
    assert box(drawn(square)) == (150, 50, 250, 150)
    assert not drawn(square, f"{UNSEEN}, at: [200, 100], mass: 1")[50:150, 150:250].any()
    assert not drawn(f"{square}, side: outside")[50:150, 150:250].any()


def test_hatching_stays_inside_a_sharp_wedge():
    cover = drawn("type: ground, points: [[0, 150], [400, 150], [0, 100], [0, 150]]")
    rows, columns = cover.nonzero()
    assert rows.max() < 150
    assert (rows + 1.5 > 100 + columns / 8).all()


@pytest.mark.parametrize("keys", ["at: [7*t, 0], from: [-500, 100], to: [900, 100]", "from: [7*t - 500, 100], to: [7*t + 900, 100]"])  # fmt: skip
def test_hatching_moves_with_it(keys):
    scene = scene_of(f"type: ground, {keys}")
    before, after = ink(scene, 0), ink(scene, 1)
    assert after[:, 7:] == pytest.approx(before[:, :-7], abs=0.01)
    assert np.abs(after - before).max() > 0.1


def test_only_the_strokes_in_sight_are_made():
    long, short = (f"type: ground, from: [-{far}, 100], to: [{far}, 100]" for far in (3e9, 3000))
    assert drawn(long) == pytest.approx(drawn(short), abs=0.01)
    assert len(items(scene_of(long), 0)[0]) <= 2


def test_its_box_is_that_of_its_surface():
    scene = scene_of(f"{LEVEL}, id: a")
    assert read(scene, "[a.bbox.width, a.bbox.bottom]") == [200, 100]


def test_it_reveals_from_its_first_point():
    assert box(drawn(f"{LEVEL}, reveal: 0.5"))[::2] == pytest.approx((100, 200), abs=1)
