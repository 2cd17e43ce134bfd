import numpy as np
import pytest

from animc.diagnostics import InputError
from tests.compose.staged import Staged, overlap, words


def scene_of(*objects, top=""):
    return Staged(f"{{duration: 2, {top} objects: [{', '.join(objects)}]}}")


@pytest.mark.parametrize("kind", ["panel", "plot"])
@pytest.mark.parametrize(
    "key",
    [
        "at: [1, 1]",
        "rotation: 1",
        "scale: 2",
        "velocity: [1, 0]",
        "spin: 1",
        "mass: 2",
        "charge: 1",
        "trail: true",
        "collide: true",
        "edges: wrap",
        "fill: red",
        "dash: 4",
        "stroke_width: 2",
    ],
)
def test_keys_that_could_do_nothing_are_refused(kind, key):
    with pytest.raises(InputError, match=f'"{key.split(":")[0]}"'):
        scene_of(f"{{type: {kind}, {key}}}")


@pytest.mark.parametrize(
    ("thing", "message"),
    [
        ("{type: group, at: [1, 0], objects: [{type: group, objects: [{type: panel}]}]}", "holds a panel"),
        ("{type: plot, axes: false, x_label: a}", "no effect without axes"),
        ("{type: plot, axes: {y_label: a}, y_label: b}", "here and in"),
        ("{type: plot, series: [{bar: 1}, {y: 1}]}", "cannot share"),
        ("{type: plot, series: [{bar: 1}], view: {x: [0, 1]}}", "share the plot's width"),
        ("{type: plot, series: [{y: 1, style: points, dash: 3}]}", "cannot be dashed"),
        ("{type: plot, series: [{bar: 1, window: 2}]}", "no effect without"),
    ],
)
def test_keys_that_do_not_go_together_are_refused(thing, message):
    with pytest.raises(InputError, match=message):
        scene_of(thing)


@pytest.mark.slow
@pytest.mark.parametrize(
    "key",
    [
        "opacity: 0.5",
        "start: 1.5",
        "end: 0.5",
        "fade: 3",
        "visible: false",
        "reveal: 0.5",
        "stroke: red",
        "background: linen",
        "axes: false",
        "axes: {grid: false}",
        "axes: {x_step: 1}",
        "axes: {y_step: 1}",
    ],
)
def test_the_other_keys_show(key):
    plain, keyed = (scene_of(f"{{type: plot, {more} series: [{{y: t}}]}}") for more in ("", f"{key},"))
    assert not np.array_equal(plain.frame(1), keyed.frame(1))


def test_a_border_lies_just_inside_the_area():
    frame = scene_of("{type: panel, area: [100, 100, 200, 200], stroke: red, stroke_width: 4}").frame()
    assert (frame[200, :, 1] == 0).nonzero()[0].tolist() == [100, 101, 102, 103, 296, 297, 298, 299]


@pytest.mark.slow
@pytest.mark.parametrize("area", ["top", "top_left", "bottom"])
@pytest.mark.parametrize("stage", ["", "area: left,", "area: [0, 0, 60%, 100%],", None])
def test_pinned_text_never_overlaps_a_graph(area, stage):
    title = f'{{type: text, area: {area}, text: "A title\\nin two lines at {{t}} s", fill: red}}'
    if stage is None:
        scene = scene_of(title, top="view: auto, axes: {x_label: x},")
    else:
        scene = scene_of(f"{{type: plot, {stage} x_label: x, series: [{{y: t}}]}}", title)
    *others, box = (shape.path.bounds() for shape in words(scene.items(1)))
    assert not any(overlap(box, other) for other in (*others, scene.viewport().window))
    assert (scene.frame(1) == (255, 0, 0)).all(axis=2).sum() > 500  # and it is not clipped away


def test_stacked_plots_share_their_room_and_line_up():
    scene = scene_of(
        "{type: text, area: top, text: Title}",
        "{type: plot, area: top, series: [{y: t}]}",
        "{type: plot, area: bottom, y_label: Large numbers, series: [{y: 10000*t}]}",
    )
    upper, lower = scene.viewport(space=1), scene.viewport(space=2)
    assert upper.window[::2] == lower.window[::2]
    assert upper.area[3] - upper.area[1] == pytest.approx(lower.area[3] - lower.area[1])
