"""A frame that is foretold to be still must be the very picture of the one before."""

from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from animc.compose.frame_times import FrameTimes
from animc.pipeline.loaded_scene import load_scene

ROOT = Path(__file__).parents[2]
SIZE = 320, 180


def still_stretches(scene, fps=20, start=0):
    times = FrameTimes(Fraction(start), Fraction(fps), int((scene.duration + scene.hold - start) * fps) + 1)
    drawn = [0, *np.flatnonzero(scene.changes(times)[1:]) + 1, times.count]
    return [
        [times.start + Fraction(int(n), fps) for n in range(first, stop)]
        for first, stop in pairwise(drawn)
        if stop - first > 1
    ]


def moments_that_move(scene, fps, start, every):
    """Of those that are foretold to be still."""
    draw, moving = scene.frame_pipeline(SIZE, True), []
    for first, *others in still_stretches(scene, fps, start):
        picture = draw(first).copy()
        moving += [
            time for time in (*others[:-1:every], others[-1]) if not np.array_equal(draw(time), picture)
        ]
    return moving


def share_still(scene, fps=20, start=0):
    assert not moments_that_move(scene, fps, start, every=3)
    repeats = sum(len(each) - 1 for each in still_stretches(scene, fps, start))
    return repeats / (fps * (scene.duration + scene.hold - start))


def loaded(folder, text):
    (folder / "table.csv").write_text("t,y\n0,1\n0.5,3\n1,2\n", encoding="utf-8")
    frames = [Image.new("RGB", (40, 40), color) for color in ("red", "blue", "green")]
    frames[0].save(folder / "blink.gif", save_all=True, append_images=frames[1:], duration=700, loop=0)
    (folder / "inner.yaml").write_text(f"duration: 1\n{VIEW}objects: [{{type: circle, at: [t, 0]}}]", "utf-8")
    (folder / "scene.yaml").write_text(text, encoding="utf-8")
    return load_scene(folder / "scene.yaml", {})


VIEW = "view: {x: [-4, 4], y: [-2, 2]}\n"
PLAIN = f"duration: 4\n{VIEW}"
RAMP = "{from: 0, to: 1, start: 1, duration: 1}"
WAIT = "{wait: 2}"
GRID = "{type: grid, id: g, cells: [8, 4],"

# Each with the least share of its frames that must be known to be still.
CASES = {
    "a camera in space turns, and its numbers fade": (
        0.4,
        "duration: 4\naxes: true\nview: {z: [0, 1], azimuth: {from: 80°, to: 100°, start: 1, duration: 0.5}}",
    ),
    "a mirror turns a bundle of rays": (
        0.6,
        PLAIN + f"objects: [{{type: line, from: [1, -1], to: [1, 1], mirror: true, rotation: {RAMP}}},"
        " {type: ray, id: r, count: 9, angle: index/20}, {type: point, at: 'r[2].tip'}]",
    ),
    "nothing moves": (0.95, PLAIN + "objects: [{type: circle}]"),
    "a tween": (0.7, PLAIN + f"objects: [{{type: circle, radius: {RAMP}}}]"),
    "one frame": (0.9, PLAIN + "objects: [{type: circle, visible: time == 2.35}]"),
    "a fade": (0.6, PLAIN + "objects: [{type: circle, start: 1, end: 3, fade: 0.5}]"),
    "a counter": (0.9, PLAIN + "objects: [{type: text, text: '{floor(t)}'}]"),
    "a clock in a text": (0, PLAIN + "objects: [{type: text, text: '{time:.1f}'}]"),
    "copies": (0.7, PLAIN + f"model: {{a: {RAMP}}}\nobjects: [{{type: circle, count: 3, at: [a*index, 0]}}]"),
    "staggered copies": (0, PLAIN + "objects: [{type: circle, count: 3, at: [index, 0], start: index}]"),
    "a curve": (0.7, PLAIN + f"model: {{a: {RAMP}}}\nobjects: [{{type: curve, y: sin(a*x)}}]"),
    "a sum": (0.7, PLAIN + f"model: {{a: {RAMP}}}\nobjects: [{{type: circle, id: c, count: 2, at: [a, index]}},"
        " {type: text, text: '{sum(c.x)}'}]"),
    "a placed text": (0.7, PLAIN + f"objects: [{{type: circle, id: c, radius: {RAMP}}},"
        " {type: text, text: A, below: c}]"),
    "the box of a changing copy": (0.8, PLAIN + "objects: [{type: circle, id: c, count: 4, at: [index, 0]},"
        " {type: rect, at: ['c[floor(t)].bbox.left', 1]}]"),
    "a view that a step sets moving": (0.3, VIEW + "objects: [{type: circle}]\n"
        f"steps: [{{change: {{view.x: [floor(time) - 8, 4]}}}}, {WAIT}]"),
    "a glide after a change between frames": (0.5, "duration: 4\nobjects: [{type: array, values: [1, 2, 3],"
        " pointers: {i: 2 if t > 2.01 and t < 2.04 else 0}, glide: 0.8}]"),
    "smooth": (0, PLAIN + "objects: [{type: circle, at: ['smooth(floor(t/2), 1)', 0]}]"),
    "the past": (0, PLAIN + "model: {a: floor(t/2)}\nobjects: [{type: circle, at: ['past(a, t - 1)', 0]}]"),
    "a trail": (0, PLAIN + f"objects: [{{type: circle, radius: 0.1, at: [{RAMP}, 0], trail: {{length: 1}}}}]"),
    "an event": (0, PLAIN + "model: {n(0): 0}\nevents: [{every: 1, set: {n: n + 1}}]\n"
        "objects: [{type: circle, at: [n, 0]}]"),
    "an emitter": (0, PLAIN + "objects: [{type: circle, at: [index/2, 0], emit: {rate: 1}}]"),
    "a pause": (0.4, PLAIN + "model: {x': 1}\nevents: [{at: 1, pause: 2}]\nobjects: [{type: circle, at: [x, 0]}]"),
    "a series": (0, "duration: 4\nobjects: [{type: plot, series: [{y: 1}]}]"),
    "measured points": (0.7, "duration: 4\ndata: {d: table.csv}\nobjects: [{type: plot, series: [{data: d, y: y}]}]"),
    "an animated image": (0, PLAIN + "objects: [{type: image, file: blink.gif}]"),
    "an animated background": (0, "duration: 4\nbackground: {image: blink.gif}"),
    "an inset": (0.7, "duration: 4\nobjects: [{type: scene, file: inner.yaml}]"),
    "ticks that fade": (0.5, "duration: 4\naxes: true\n"
        "view: {x: [0, {from: 1, to: 40, start: 1, duration: 0.1}], y: [0, 1]}"),
    "a listing that scrolls": (0.5, "duration: 4\nobjects: [{type: code, marker: 1 if t < 2 else 50, text: \""
        + "x\\n" * 60 + '"}]'),
    "a network": (0.9, "duration: 4\nobjects: [{type: network, links: [[1, 2]], label: '{node*floor(t/2)}',"
        " fill: red if node < t else blue}]"),
    "a still grid": (0.9, PLAIN + f"objects: [{GRID} fill: 'colormap(magma, x)'}}]"),
    "a grid's colours": (0, PLAIN + f"model: {{a: {RAMP}}}\nobjects: [{GRID} fill: 'colormap(magma, laplace(a*x^2))'}}]"),
    "fixed cells": (0, PLAIN + f"objects: [{GRID} model: {{u(0): 0}}, fixed: {{where: x < t, set: {{u: t/4}}}},"
        " fill: 'colormap(magma, u)'}]"),
    "a sampled grid": (0.7, PLAIN + f"model: {{a: {RAMP}}}\nobjects: [{GRID} model: {{u: a*x}}, fill: none}},"
        " {type: curve, y: 'sample(g.u, [x, 0])'}]"),
    "a grid in steps": (0.4, VIEW + f"params: {{k: 1}}\nobjects: [{GRID} model: {{u': 1, u(0): x}},"
        f" fill: 'colormap(magma, k*u)'}}]\nsteps: [{{run: 1}}, {WAIT}, {{change: {{k: 0.3}}}}, {WAIT}]"),
    "captions": (0.7, PLAIN + "captions: [{text: One, start: 1, end: 2}, {text: Two, start: 3}]"),
    "steps": (0.5, VIEW + "params: {a: 1}\nobjects: [{type: circle, id: c, radius: a}, {type: text, id: e, text: A}]\n"
        f"steps: [{{show: [c, e], stagger: 1}}, {WAIT}, {{highlight: e, wait: 1}}, {WAIT}, {{change: {{a: 2}}}},"
        f" {WAIT}, {{change: {{e.text: B}}}}, {{zoom: e}}, {WAIT}, {{say: Done, highlight: c}}]\nhold: 2"),
    "runs": (0.5, VIEW + "params: {v: 1}\nmodel: {x': v}\nobjects: [{type: circle, at: [x, 0], trail: true}]\n"
        f"steps: [{{run: 1}}, {WAIT}, {{rerun: {{v: -1}}}}, {WAIT}, {{run: 1}}, {WAIT}]"),
    "a lesson": (0.3, "parts: [{scene: inner.yaml, title: One}, {scene: inner.yaml, title: Two}]\n"
        "captions: [{text: Hello, start: 1, end: 1.5}]"),
}  # fmt: skip


@pytest.mark.parametrize(("least", "text"), CASES.values(), ids=CASES)
def test_what_is_foretold_to_be_still_is(tmp_path, least, text):
    assert share_still(loaded(tmp_path, text)) >= least


def test_a_stretch_may_start_between_frames(tmp_path):
    assert share_still(loaded(tmp_path, CASES["a lesson"][1]), fps=7, start=Fraction(13, 10)) > 0.1


def test_times_are_the_floats_that_frames_are_drawn_at():
    times = FrameTimes(Fraction(0.1), Fraction(30000, 1001), 500)
    assert times.seconds.tolist() == [float(times.start + n / times.fps) for n in range(500)]


# All examples of the reference, so every type of object, and some storyboards.
EXAMPLES = [
    *sorted((ROOT / "docs/examples").glob("*.yaml")),
    *(ROOT / f"scenes/{name}.yaml" for name in ("completing-the-square", "vertical-throw")),
]


@pytest.mark.slow
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_the_examples_stand_still_where_that_is_foretold(path):
    assert not moments_that_move(load_scene(path, {}), fps=10, start=0, every=8)


@pytest.mark.slow
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_a_forecast_changes_no_pixel(path):
    """It comes before any frame, and must not settle a layout that lacks the run."""
    plain, foretold = load_scene(path, {}), load_scene(path, {})
    still_stretches(foretold, fps=2)
    frames = (scene.frame_pipeline(SIZE, True)(scene.duration / 2) for scene in (plain, foretold))
    assert np.array_equal(*frames)
