"""Text, captions and graphs keep out of each other's way."""

import numpy as np
import pytest

import animc
from tests.compose.on_black import extent, ink
from tests.compose.staged import Staged, overlap, words

PLOT = {"type": "plot", "x_label": "t in s", "series": [{"y": "t"}]}
LONG = "Eine Welle transportiert Energie, aber keine Materie. " * 2
SCENES = {
    "plot": {"objects": [PLOT]},
    "trimmed": {"objects": [PLOT | {"area": [0, 0, "100%", "100%"]}]},
    "axes": {"view": {"x": [0, 9], "y": [0, 5]}, "axes": {"x_label": "x"}},
    "auto": {"view": "auto", "objects": [{"type": "circle", "radius": 1}]},
    "text": {"objects": [{"type": "text", "area": "bottom", "text": "pinned"}]},
    "square": {"size": "400x400", "objects": [PLOT]},
}


def box(shape):
    return (*shape.path.points.min(axis=0), *shape.path.points.max(axis=0))


@pytest.mark.slow
@pytest.mark.parametrize("in_lesson", [False, True])
@pytest.mark.parametrize("name", SCENES)
def test_a_caption_covers_nothing(name, in_lesson):
    scene = {"duration": 2, **SCENES[name]}
    if in_lesson:
        scene = {"parts": [{"scene": scene}]}
    loaded = animc.load(scene | {"captions": [{"start": 1, "text": LONG}]})
    before, during = loaded.frame(0.5), loaded.frame(1.5)
    plate = np.flatnonzero((during.max(axis=2) < 70).mean(axis=1) > 0.3)
    top = plate[plate > 0.6 * len(during)].min()
    assert (before[top:] == before[-1, before.shape[1] // 2]).all()
    assert before[:top].min() < 150


def test_captions_in_a_track_take_no_room():
    scene = {"duration": 1, "objects": [PLOT]}
    tracked = scene | {"subtitles": "track", "captions": [{"start": 0, "text": LONG}]}
    assert np.array_equal(animc.load(scene).frame(0.5), animc.load(tracked).frame(0.5))


@pytest.mark.slow
@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("text", ["E = {1000*t:.0f} J", LONG])
@pytest.mark.parametrize(
    "around",
    [
        "objects: [{type: plot, series: [{y: t}]}, TEXT]",
        "objects: [{type: plot, area: [0, 0, 100%, 100%], series: [{y: t}]}, TEXT]",
        "objects: [{type: plot, series: [{y: t}], objects: [TEXT]}]",
        "view: {x: [0, 9], y: [0, 5]}\naxes: true\nobjects: [TEXT]",
    ],
)
def test_text_at_a_side_is_beside_the_graph(side, text, around):
    label = f'{{type: text, area: {side}, text: "{text}", fill: red}}'
    staged = Staged("duration: 2\n" + around.replace("TEXT", label))
    shapes = words(staged.items(2))
    (red,) = (box(shape) for shape in shapes if shape.fill[:3] == (255, 0, 0))
    assert not overlap(red, staged.viewport().window)
    assert sum(overlap(red, box(shape)) for shape in shapes) == 1


def test_text_in_a_free_half_wraps_there_and_takes_nothing():
    plot = "{type: plot, area: left, series: [{y: t}]}"
    staged = Staged(f'duration: 1\nobjects: [{plot}, {{type: text, area: right, text: "{LONG}"}}]')
    assert staged.viewport().area == (0, 0, 640, 720)
    assert box(words(staged.items())[-1])[0] >= 640


def beside(graph="", view="{x: [-0.3, 0.3], y: [-1, 2]}", objects="[]"):
    return Staged(f"""
        duration: 4
        objects:
          - {{type: text, area: top, text: Title}}
          - {{type: plot, area: [0, 0, 75%, 100%], view: {{y: [-1, 2]}}, {graph} series: [{{y: t, label: a}}]}}
          - {{type: panel, area: [75%, 0, 25%, 100%], view: {view}, objects: {objects}}}
    """)


@pytest.mark.parametrize("graph", ["", "x_label: time,"])
@pytest.mark.parametrize("view", ["{x: [-0.3, 0.3], y: [-1, 2]}", "{y: [-1, 2]}"])
def test_a_panel_with_the_same_y_is_level_with_the_graph(graph, view):
    staged = beside(graph, view, "[{type: circle, radius: 0.1}]")
    plot, panel = (staged.viewport(space=space).affine for space in (1, 2))
    assert (panel.yy, panel.dy) == pytest.approx((plot.yy, plot.dy))
    assert panel.xx == pytest.approx(-panel.yy)


def test_a_panel_keeps_its_scale_with_another_y_or_a_bounce_in_px():
    assert beside(view="{x: [-0.3, 0.3], y: [-1, 3]}").viewport().ends(1) == pytest.approx((-1, 3))
    ball = "[{type: circle, velocity: [0, 1], edges: bounce}]"
    assert beside(objects=ball).viewport().ends(1) == pytest.approx((-1, 2))


def test_text_without_a_place_is_in_the_middle():
    left, top, right, bottom = extent(ink("{type: text, text: HOH, font_size: 40}"))
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((100, 80), abs=4)


def test_a_label_can_be_read_on_a_fill_of_its_own_colour():
    ground = {"type": "rect", "at": [100, 80], "size": 400, "fill": "red"}
    arrow = {
        "type": "arrow",
        "from": [20, 80],
        "to": [90, 80],
        "stroke": "red",
        "label": "F",
        "font_size": 30,
    }
    assert ink([ground, arrow])[60:100, 90:130].min() < 0.2
    assert ink([ground, arrow], background="none")[60:100, 90:130].min() == 1


@pytest.mark.parametrize("x", [560, 620, 700, 760])
def test_a_long_label_at_the_edge_steps_off_its_arrow(x):
    arrow = f"{{type: arrow, from: [640, 360], to: [{x}, 712], label: refracted ray}}"
    shaft, *_, letters = Staged(f"duration: 1\nobjects: [{arrow}]").items()
    assert not overlap(box(letters), (x - 5, 690, x + 5, 712))
    assert box(shaft)[3] == pytest.approx(712, abs=1)


@pytest.mark.parametrize("sign", [1, -1])
def test_an_axis_does_not_cross_zero_unless_its_data_do(sign):
    plot = f"{{type: plot, area: [0, 0, 50%, 30%], series: [{{y: {sign}*exp(-t)}}]}}"
    assert 0 in Staged(f"duration: 5\nobjects: [{plot}]").viewport().ends(1)


def test_a_narrow_legend_breaks_no_word():
    plot = "{type: plot, area: [0, 0, 25%, 100%], series: [{y: t, label: Bewegungsenergien}]}"
    staged = Staged(f"duration: 1\nobjects: [{plot}]")
    legend = staged.layout.legend(staged.layout.spaces[-1])
    (block,) = legend.blocks(staged.run.at(0.0), 0)
    assert block.width > legend.max_width
    assert block.height < 1.5 * legend.em
