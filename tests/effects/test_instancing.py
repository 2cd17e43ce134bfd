"""Instances look as the copies do when those are drawn one by one."""

import numpy as np
import pytest
from PIL import Image

from animc.effects import instancing
from tests.compose.on_black import assert_no_memory, scene

pytestmark = pytest.mark.slow

SCATTERED = {"at": ["random(-5, 205)", "random(-5, 165)"], "fill": "hsl(random(0, 360), 80, 60)"}
TURNED = {"rotation": "random(0, 2*pi)"}
PARTS = [
    {"type": "circle", "radius": 6, "at": [1, 2]},
    {"type": "rect", "size": [12, 4], "fill": "white", "at": [3, -1], "anchor": "top_left"},
]
RING = {"type": "circle", "count": "randint(0, 3)", "radius": 3, "at": "polar(4, 2*index)"}
KINDS = {
    "discs": {"type": "circle", "radius": "random(-1, 9)", "stroke": "white", "opacity": "random(0, 1)"},
    "squashed discs": {"type": "circle", "radius": 8, "scale": [1, "random(0.2, 1)"], **TURNED},
    "rects": {"type": "rect", "size": ["random(2, 20)", "random(2, 20)"], "stroke": "white", "anchor": "top"},
    "turned rects": {"type": "rect", "size": ["random(2, 20)", 9], "corner": 2, **TURNED},
    "ellipses": {"type": "ellipse", "size": ["random(2, 20)", "random(2, 20)"]},
    "stars": {"type": "star", "tips": "randint(3, 6)", "radius": "random(4, 9)", **TURNED},
    "lines": {"type": "line", "from": [2, "random(0, 9)"], "to": "polar(random(0, 70), random(0, 7))"},
    "paths": {"type": "path", "d": "M 0 0 L 12 0 L 0 7 Z", "scale": ["choice(-1, 1)", 1]},
    "groups": {"type": "group", "objects": PARTS, "scale": "random(0.5, 1.5)", **TURNED},
    "fading groups": {"type": "group", "objects": PARTS, "opacity": "random(0, 1)"},
    "large fading groups": {
        "type": "group",
        "objects": PARTS,
        "opacity": 0.3,
        "scale": "30 if index < 2 else 1",
    },
    "nested copies": {"type": "group", "objects": [PARTS[1], RING, PARTS[0] | {"radius": 2, "fill": "red"}]},
    "glows": {
        "type": "circle",
        "radius": "random(3, 9)",
        "fill": {"gradient": ["hsl(index, 90, 60)", "none"], "radial": True},
    },
}
VIEWS = {
    "pixels": {},
    "y up": {"view": {"x": [0, 200], "y": [0, 160]}},
    "stretched": {"view": {"x": [0, 200], "y": [0, 260], "stretch": True}},
}


def compare(monkeypatch, item, view, must_instance):
    tables, instances_of = [], instancing.instances_of
    monkeypatch.setattr(
        instancing, "instances_of", lambda *a, **k: tables.append(instances_of(*a, **k)) or tables[-1]
    )
    together = scene(item, **view).frame(0).astype(int)
    monkeypatch.setattr(instancing, "instances_of", lambda *a, **k: None)
    difference = np.abs(together - scene(item, **view).frame(0))
    assert together.mean() > 1
    assert all(tables) or not must_instance
    # A sprite is up to an eighth of a px off along each axis, and as much again in size and turn.
    assert difference.max() <= (110 if item["count"] > 150 or item.get("objects") else 14)
    assert difference.mean() < 4


@pytest.mark.parametrize(("view", "count"), [("pixels", 20), ("y up", 160), ("stretched", 160)])
@pytest.mark.parametrize("kind", KINDS)
def test_shapes(monkeypatch, kind, view, count):
    item = {"count": count, **SCATTERED, **KINDS[kind]}
    item |= {} if kind == "glows" else {"stroke_width": 1.5}
    sheared = view == "stretched" and kind in ("turned rects", "groups")
    compare(monkeypatch, item, VIEWS[view], count > 150 and not sheared)


@pytest.mark.parametrize("view", VIEWS)
def test_sprites_that_face_either_way(monkeypatch, tmp_path, view):
    Image.linear_gradient("L").rotate(30).resize((16, 12)).save(tmp_path / "a.png")
    item = {"type": "image", "file": str(tmp_path / "a.png"), "count": 160, "at": SCATTERED["at"], **TURNED}
    compare(monkeypatch, item | {"scale": ["choice(-1, 1)", 1], "anchor": "top_left"}, VIEWS[view], True)


def test_the_parts_of_a_later_copy_cover_all_of_an_earlier_one():
    parts = [{"type": "rect", "size": 20, "fill": "red"}, {"type": "rect", "size": 10, "fill": "lime"}]
    row = scene({"type": "group", "count": 200, "at": ["index - 100", 80], "objects": parts}).frame(0)[80]
    assert row[[50, 90, 99]].tolist() == [[255, 0, 0], [255, 0, 0], [0, 255, 0]]


@pytest.mark.parametrize("kind", ["discs", "rects", "fading groups", "glows"])
def test_no_frame_depends_on_earlier_ones(kind):
    item = {**SCATTERED, **KINDS[kind], "emit": {"rate": 100, "life": 2}, "velocity": [9, 4]}
    assert_no_memory(lambda: scene(item, dt=0.1), [0, 0.5, 0.52, 2.5])
