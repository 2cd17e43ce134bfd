import numpy as np
import pytest

from animc.compose.composer import Composer
from tests.compose.on_white import box, drawn, scene_of
from tests.scenes import error

BLOCK = "type: rect, id: a, at: [200, 100], size: [160, 80], fill: white"
Y_UP = "view: {x: [0, 400], y: [0, 200]}"


@pytest.mark.slow
def test_it_is_symmetric_and_ends_on_its_points():
    cover = drawn("type: brace, from: [100, 100], to: [300, 100]")
    left, top, right, bottom = box(cover)
    assert (left, top, right) == (100, 100, 300)
    assert cover == pytest.approx(cover[:, ::-1], abs=0.02)
    assert box(cover[bottom - 1 :])[::2] == pytest.approx((199, 201), abs=1)
    assert cover[:, 150].sum() == pytest.approx(4, abs=0.1)


@pytest.mark.parametrize("view", ["", Y_UP])
@pytest.mark.parametrize(
    ("keys", "below"),
    [("to: [90, 0]", True), ("to: [-90, 0]", False), ("to: [90, 0], side: top", False), ("to: [-90, 0], side: bottom", True)],
)  # fmt: skip
def test_the_side_between_points(keys, below, view):
    _, top, _, bottom = box(drawn(f"type: brace, at: [200, 100], gap: 5, {keys}", top=view))
    assert top == 105 if below else bottom == 95


@pytest.mark.parametrize("view", ["", Y_UP])
@pytest.mark.parametrize(
    ("side", "edges"),
    [
        ("bottom", {0: 120, 1: 145, 2: 280}),
        ("top", {0: 120, 3: 55, 2: 280}),
        ("left", {1: 60, 2: 115, 3: 140}),
        ("right", {1: 60, 0: 285, 3: 140}),
    ],
)
def test_it_spans_a_side_of_its_target(side, edges, view):
    found = box(drawn(BLOCK, f"type: brace, of: a, side: {side}, gap: 5", top=view))
    assert {edge: found[edge] for edge in edges} == edges


@pytest.mark.slow
def test_no_view_stretches_it():
    stretched = "view: {x: [0, 4e-9], y: [0, 2e11], stretch: true}"
    assert drawn(
        "type: brace, from: [1e-9, 1.5e11], to: [3e-9, 0.5e11], label: s", top=stretched
    ) == pytest.approx(drawn("type: brace, from: [100, 50], to: [300, 150], label: s"), abs=0.01)


@pytest.mark.slow
def test_it_is_mirrored_with_its_group():
    group = "type: group, at: [200, 100], scale: [{}, 1], objects: [{{type: rect, id: a, size: 80}}, {{type: brace, of: a, side: right}}]"
    assert drawn(group.format(-1)) == pytest.approx(drawn(group.format(1))[:, ::-1], abs=0.02)


def test_its_parts_have_names_and_the_label_lies_beyond_the_tip():
    loaded = scene_of(BLOCK, "type: brace, id: b, of: a, label: width")._scene
    _, tree = Composer(loaded.run, loaded.layout, loaded.size).tree(0.0)
    whole = tree.part("b")
    brace, label = whole.part("brace").bounds(), whole.part("label").bounds()
    assert whole.bounds() == brace
    assert (label[0] + label[2]) / 2 == pytest.approx(200, abs=1.5)
    assert 0 < label[1] - brace[3] < 10


def test_it_opens_from_the_middle_and_shrinks_to_nothing():
    assert box(drawn("type: brace, from: [100, 100], to: [300, 100], reveal: 0.5, label: x"))[::2] == (
        150,
        250,
    )
    inks = [drawn(f"type: brace, at: [200, 100], to: [{span}, 0]").sum() for span in (0, 1e-3, 2, 10, 40)]
    assert inks[0] == 0 and np.all(np.diff(inks) >= 0) and inks[2] < 1


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("label: x", 'a brace needs "to" or "of"'),
        ("of: a, to: [1, 1]", 'both "to" and "of"'),
        ("of: a, from: [1, 1]", 'both "of" and "from"'),
        ("of: a, at: [1, 1]", 'both "at" and "of"'),
        ("of: a, dash: 3", "cannot be dashed"),
        ("of: a, side: up", "top"),
    ],
)
def test_refusals(keys, words):
    assert words in str(error(f"objects: [{{type: rect, id: a}}, {{type: brace, {keys}}}]"))
