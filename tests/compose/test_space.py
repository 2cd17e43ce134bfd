"""A view with z together with boxes, labels, steps, panels and the preview."""

import numpy as np
import pytest

from animc.geometry.path import Affine
from animc.preview.views import ViewLocator
from animc.scenegraph.transform import Transform
from tests.compose.staged import Staged
from tests.scenes import load, read

VIEW = "size: 320x180\nview: {x: [-2, 2], y: [-2, 2], z: [-2, 2]}\n"
RED, BLUE = (255, 0, 0), (0, 0, 255)


def staged(objects, more="duration: 1"):
    return Staged(f"{VIEW}objects: [{objects}]\n{more}")


def box_of(frame, color):
    """Of the pixels that have this pure hue, however they are shaded."""
    hue = np.array(color) > 0
    rows, columns = (frame[..., hue].min(axis=2) - frame[..., ~hue].max(axis=2) > 60).nonzero()
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])


def middle(box):
    return (box[:2] + box[2:]) / 2


def seen(scene, point, time=0.0):
    return Transform.inside(scene.viewport(time), Affine()).space.on_screen(np.array(point, float))[:2]


def test_text_stands_level_at_its_point_however_its_group_turns():
    text = "{type: text, text: HHH, fill: '#f00', font_size: 20, at: [0, 1, 0]}"
    turned = staged(
        f"{{type: group, at: [1, 0], rotation: 90°, axis: [1, 0, 0], scale: 1, objects: [{text}]}}"
    )
    box, plain = box_of(turned.frame(), RED), box_of(staged(text).frame(), RED)
    assert middle(box) == pytest.approx(seen(turned, [1, 0, 1]), abs=1.5)
    assert box[2:] - box[:2] == pytest.approx(plain[2:] - plain[:2], abs=1)


def test_what_is_behind_the_viewer_is_not_drawn():
    behind = "at: [60, 35, 32]"
    frame = staged(f"{{type: text, text: a, {behind}}}, {{type: sphere, radius: 3, {behind}}}").frame()
    assert (frame == 255).all()


def test_a_line_that_runs_past_the_viewer_keeps_its_direction():
    scene = staged("{type: line, to: [1e9, 1e9, 0], stroke: '#f00', stroke_width: 4}")
    x, y = seen(scene, [1.5, 1.5, 0]).astype(int)
    assert tuple(scene.frame()[y, x]) == RED


def test_text_is_placed_beside_the_picture_of_a_solid():
    ball = "{type: sphere, id: s, radius: 0.6, at: [1.5, -1, 1], fill: '#00f'}"
    frame = staged(ball + ", {type: text, text: H, fill: '#f00', font_size: 20, below: s}").frame()
    ball_box, text_box = box_of(frame, BLUE), box_of(frame, RED)
    assert middle(text_box)[0] == pytest.approx(middle(ball_box)[0], abs=1.5)
    assert 2 < text_box[1] - ball_box[3] < 14


def test_the_center_of_a_box_is_a_point_in_space():
    scene = load(
        "view: {z: [-2, 2], x: [0, 4], y: [-2, 2], perspective: false}\n"
        "objects: [{type: cuboid, id: c, size: 1, at: [3, -1, 1]}, {type: sphere, id: s, radius: 0.5}, "
        "{type: sphere, id: gas, radius: 0.5, count: 300, at: [0, 0, index/299]}, "
        "{type: point, id: P, at: gas.bbox.center}]"
    )
    assert read(scene, "c.bbox.center") == pytest.approx([3, -1, 1], abs=1e-6)
    assert read(scene, "s.bbox.width") == pytest.approx(1, rel=0.01)
    assert read(scene, "P.at") == pytest.approx([0, 0, 0.5], abs=0.01)


@pytest.mark.slow
def test_a_label_takes_the_side_that_nothing_in_space_is_on():
    wall = "{type: cuboid, size: [0.1, 3, 1.5], at: [0, 0, %s], fill: '#00f'}"
    for height in (-0.9, 0.9):
        scene = staged(
            wall % height + ", {type: point, fill: '#f00', radius: 0.01, label: HH, font_size: 14}"
        )
        assert (middle(box_of(scene.frame(), RED))[1] - seen(scene, [0, 0, 0])[1]) * height > 0


def test_steps_turn_the_camera_and_change_its_ranges():
    change = "view.azimuth: 130°, view.elevation: 45°, view.z: [0, 4], view.perspective: false"
    scene = staged("", f"steps: [{{change: {{{change}}}, duration: 2, ease: linear}}]")
    halfway = scene.viewport(1.0).projection
    assert np.degrees([halfway.azimuth, halfway.elevation]) == pytest.approx([80, 35])
    assert halfway.ranges[2] == (-1, 3)
    assert scene.viewport(2.0).projection.convergence == 0


@pytest.mark.slow
def test_a_zoom_keeps_its_target_in_the_middle_while_the_camera_turns():
    steps = "steps: [{zoom: s, duration: 1}, {change: {view.azimuth: 200°}, duration: 1}]"
    scene = staged("{type: sphere, id: s, radius: 0.3, at: [1.5, -1, 1], fill: '#00f'}", steps)
    for time in (1.0, 1.5, 2.0):
        box = box_of(scene.frame(time), BLUE)
        assert middle(box) == pytest.approx([160, 90], abs=4)
        assert box[3] - box[1] > 90


@pytest.mark.parametrize(
    "thing", ["cuboid, size: 1", "line, to: [1, 1, 1]", "sphere, count: 300, radius: 0.1"]
)
def test_a_highlight_glows_around_its_target(thing):
    scene = staged(f"{{id: it, fill: '#00f', type: {thing}}}", "steps: [{highlight: it, wait: 1}]")
    frame = scene.frame(0.9)
    own, glow = box_of(frame, BLUE), box_of(frame, (255, 255, 0))
    assert (np.array([-1, -1, 1, 1]) * (glow - own)).tolist() == pytest.approx([2.2] * 4, abs=1.5)


def test_a_magnifier_looks_at_a_point_in_space():
    dot = "{type: sphere, at: [1, -1, -1], radius: 0.1, fill: '#f00'}"
    frame = staged(dot + ", {type: magnifier, of: [1, -1, -1], area: [220, 10, 90, 60]}").frame()
    assert middle(box_of(frame[:70, 220:], RED)) == pytest.approx([45, 40], abs=1)


def test_a_rerun_is_fitted_together_with_the_run_before():
    scene = Staged("""
        params: {v: 1}
        view: {x: [0, 4], y: [0, 4], z: auto}
        axes: true
        objects: [{type: point, velocity: [0, 0, v]}]
        steps: [{run: 1}, {rerun: {v: 5}, run: 1}]
    """)
    assert scene.viewport().projection.ranges[2] == (0, 5)


def test_the_preview_tells_the_camera_in_place_of_a_point():
    scene = staged("")
    (view,) = ViewLocator(scene.run, scene.layout).within((0, 0, 320, 180), scene.run.shown_at(0.0))
    assert view["camera"] == pytest.approx([30, 25])
