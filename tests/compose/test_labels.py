"""Labels, found as nodes of the scene tree."""

import re
from pathlib import Path

import numpy as np
import pytest

from animc.compose.composer import Composer
from animc.objects.registry import OBJECT_TYPES
from animc.scenegraph.nodes import GroupNode, TextNode
from animc.scenegraph.parts import ObjectPart, occurrences
from tests.scenes import error, load, read

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
DOT = "type: circle, id: a, at: [600, 300], radius: 20"
VIEW = "view: {x: [-8, 8], y: [-4.5, 4.5]}"


def scene_of(*objects, top=""):
    return load(f"{top}\nobjects:\n" + "".join(f"  - {{{one}}}\n" for one in objects))


def tree(scene, time=0, size=(1280, 720)):
    return Composer(scene._scene.run, scene._scene.layout, size).tree(time)[1]


def labels(node):
    if node.name == "label":
        return [node]
    return [one for child in node.children for one in labels(child)] if isinstance(node, GroupNode) else []


def letters(label):
    return next(one for one in label.children if isinstance(one, TextNode))


def middle(node):
    left, top, right, bottom = node.bounds()
    return np.array([(left + right) / 2, (top + bottom) / 2])


def side(scene, time=0, name="a", **options):
    """From the object to its label, as -1, 0 or 1 along each axis of the screen."""
    node = tree(scene, time, **options).part(name)
    offset = middle(letters(node.part("label"))) - middle(node)
    return (np.sign(offset) * (abs(offset) > 3)).tolist()


@pytest.mark.parametrize(
    "keys",
    [
        "type: circle",
        "type: rect",
        "type: ellipse",
        "type: star",
        "type: polygon, sides: 6",
        "type: path, d: M 0 0 L 1 0 L 1 1 L 0 1 Z",
        "type: line, to: [2, 0]",
        "type: spring, to: [2, 0]",
        "type: text, text: words",
        "type: table, rows: [[a, b]]",
        "type: group, objects: [{type: rect}]",
    ],
)
def test_a_label_stands_above_by_default_and_outside_the_box(keys):
    scene, bare = (scene_of(f"{keys}, id: a{label}", top=VIEW) for label in (", label: name", ""))
    node = tree(scene).part("a")
    assert side(scene) == [0, -1]
    assert 0 < node.bounds()[1] - letters(node.part("label")).ink_bounds()[3] < 16
    assert read(scene, "a.bbox.top") == read(bare, "a.bbox.top")


@pytest.mark.parametrize(
    ("name", "way"),
    [
        ("bottom", [0, 1]),
        ("left", [-1, 0]),
        ("above right", [1, -1]),
        ("below_left", [-1, 1]),
        ("inside", [0, 0]),
    ],
)
@pytest.mark.parametrize(
    "keys", ["type: rect, rotation: 30°", "type: line, to: [2, 1]", "type: arrow, vector: [0, 2]"]
)
def test_a_written_side_is_as_seen_on_screen(keys, name, way):
    assert side(scene_of(f"{keys}, id: a, label: {{text: x, side: {name}}}", top=VIEW)) == way


@pytest.mark.parametrize(
    "obstacle",
    [
        "type: line, from: [600, 0], to: [600, 300]",
        "type: text, at: [600, 255], text: taken",
        "type: rect, at: [600, 140], size: 275",
        "type: circle, at: [600, 225], radius: 5, label: {text: taken, side: below}",
        "type: circle, count: 200, at: [500 + index, 260], radius: 2",
    ],
)
def test_it_avoids_what_is_drawn(obstacle):
    assert side(scene_of(f"{DOT}, label: x", obstacle))[1] >= 0


def test_it_keeps_one_side_off_its_trail_and_the_edge_at_every_size():
    scene = scene_of("type: circle, id: a, at: [1255, 100 + 500*t], trail: true, label: ball")
    assert {tuple(side(scene, time)) for time in (1, 0, 0.5)} == {(-1, 0)}
    small, large = (letters(labels(tree(scene, 0.3, size))[0]) for size in ((640, 360), (1920, 1080)))
    assert middle(large) == pytest.approx(3 * middle(small), abs=0.2)


@pytest.mark.parametrize("shown", ["start: 50, end: 50.05", "visible: 50 <= time and time < 51"])
def test_an_object_that_shows_briefly_is_surveyed_then(shown):
    line = f"type: line, from: [600, 0], to: [600, 300], {shown}"
    assert side(scene_of(f"{DOT}, label: x, {shown}", line, top="duration: 100"), 50.01) == [1, 0]


def test_the_label_of_a_turning_line_stays_on_its_flank_and_level():
    scene = scene_of("type: line, id: a, to: [3*cos(6*t), 3*sin(6*t)], label: r", top=VIEW)
    flanks = set()
    for time in np.linspace(0, 1, 7):
        node = tree(scene, time).part("a")
        text = letters(node.part("label"))
        x, y = middle(text) - middle(node)
        flanks.add(np.sign(x * np.sin(6 * time) + y * np.cos(6 * time)))
        assert text.transform[:4] == (1, 0, 0, 1)
    assert len(flanks) == 1


def test_the_label_of_a_curve_is_near_it_and_off_it():
    scene = scene_of("type: curve, y: x^2 - 4, label: parabola", top=VIEW)
    left, top, right, bottom = letters(labels(tree(scene))[0]).ink_bounds()
    x = np.linspace(-3, 3, 2000)
    points = np.stack([640 + 80 * x, 360 - 80 * (x * x - 4)], axis=1)
    assert 2 < np.maximum((left, top) - points, points - (right, bottom)).max(axis=1).min() < 25


def test_copies_choose_their_own_sides_and_never_overlap():
    scene = scene_of("type: circle, count: 8, radius: 6, at: [300 + 45*index, 300], label: 'No. {index}'")
    boxes = [letters(one).ink_bounds() for one in labels(tree(scene))]
    assert len(boxes) == 8
    for n, one in enumerate(boxes):
        assert all(max(one[0] - b[2], b[0] - one[2], one[1] - b[3], b[1] - one[3]) > 0 for b in boxes[:n])


def test_it_fades_in_where_it_will_stand_and_goes_with_its_object():
    scene = scene_of("type: line, at: [100, 300], to: [400, 0], reveal: t, label: x")
    late, whole = (labels(tree(scene, time))[0] for time in (0.75, 1))
    assert (labels(tree(scene, 0.25)), late.opacity) == ([], 0.5)
    assert middle(letters(late)).tolist() == middle(letters(whole)).tolist()
    assert not labels(tree(scene_of("type: circle, at: [1400, 300], label: x")))


def test_the_label_of_a_group_is_live_and_ignores_what_is_hidden():
    parts = "{type: rect, size: 40}, {type: rect, at: [0, -100], size: 40, start: 0.5}"
    scene = scene_of(f"type: group, at: [600, 300], label: '{{t:.0f}}', objects: [{parts}]")
    composer = Composer(scene._scene.run, scene._scene.layout, (1280, 720))
    first, last = (letters(labels(composer.tree(time)[1])[0]) for time in (0, 1))
    assert (first.block.pieces[0].text, last.block.pieces[0].text) == ("0", "1")
    assert middle(first)[1] == middle(last)[1] < 180


def test_colours_can_be_read():
    def ink(keys):
        return letters(labels(tree(scene_of(f"{DOT}, {keys}")))[0]).fill

    assert ink("fill: '#c0000080', label: x") == (192, 0, 0, 1)
    assert max(ink("fill: yellow, label: x")[:3]) < 140
    assert ink("fill: navy, label: {text: x, side: inside}") == (255, 255, 255, 1)


def test_an_arrow_keeps_its_label_at_the_tip_unless_it_has_a_side():
    wall = "type: line, from: [2.2, -3], to: [2.2, 3]"
    sides = [
        side(scene_of(f"type: arrow, id: a, vector: [2, 0], label: {label}", wall, top=VIEW))
        for label in ("F", "{text: F}", "{text: F, side: auto}")
    ]
    assert sides == [[1, 0], [1, 0], [1, -1]]


def test_an_automatic_view_leaves_room():
    moon = "type: circle, id: a, at: [4e8, 0], radius: 2e6, label: {text: the Moon as we see it, side: right}"
    scene = scene_of("type: circle, radius: 6e6", moon, top="view: auto")
    node = tree(scene).part("a")
    assert side(scene) == [1, 0]
    assert node.bounds()[2] < letters(node.part("label")).bounds()[0]


def test_neighbours_keep_off_a_label_that_cannot_give_way():
    brace = "type: brace, id: b, from: [400, 300], to: [600, 300], label: length"
    root = tree(scene_of(brace, "type: rect, id: c, below: b"))
    assert root.part("c").bounds()[1] > labels(root)[0].ink_bounds()[3]
    dots = "{type: circle, count: 2, label: a long name}"
    one, other = labels(tree(scene_of(f"type: group, layout: row, objects: [{dots}]")))
    assert one.ink_bounds()[2] < other.ink_bounds()[0]
    assert one.ink_bounds()[1] == other.ink_bounds()[1] > 360


def test_strobe_pictures_repeat_only_a_label_that_changes():
    moving = "type: circle, at: [100 + 600*t, 300], trail: {every: 0.4}"
    assert [len(labels(tree(scene_of(f"{moving}, label: '{text}'"), 1))) for text in ("ball", "{t}")] == [
        1,
        4,
    ]


def test_label_is_still_free_as_a_name():
    scene = scene_of(
        f"{DOT}, model: {{label: 2*t}}, label: '{{label}}'",
        "type: rect, id: b, size: label",
        top="params: {label: 7}",
    )
    assert read(scene, "[a.label, b.size.x]", 1) == [2, 7]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("label: {side: above}", '"text" is missing'),
        ("label: {text: x, side: abve}", '"above"'),
        ("label: {text: x, sid: above}", '"side"'),
        ("font_size: 20", 'no effect without "label"'),
        ("count: 1001, label: x", "1,001 copies with a label: the limit is 1,000"),
    ],
)
def test_mistakes_are_located(keys, message):
    found = str(error(f"objects:\n  - {{type: circle, {keys}}}"))
    assert message in found
    assert "scene.yaml:2:" in found


@pytest.mark.slow
def test_a_label_keeps_its_side_through_a_change_a_zoom_and_a_rerun():
    scene = load("""
        view: {x: [-8, 8], y: [-4.5, 4.5]}
        duration: 5
        params: {way: 1}
        objects:
          - {type: circle, id: a, radius: 0.2, label: before}
          - {type: line, to: [0, 4*way]}
          - {type: arrow, id: v, at: [-5, -3], vector: [1, 0], label: v}
          - {type: rect, around: v}
        steps:
          - change: {a.label: after, v.label: w}
          - zoom: a
          - {zoom: out, rerun: {way: -1}}
    """)
    composers = []
    for take in scene._scene.takes:
        composers.append(
            Composer(take.run, take.layout, (1280, 720), earlier=[one.trees for one in composers])
        )
    composers[0].tree(0.5)
    for take, time, words in ((1, 4, "after"), (0, 0, "before"), (0, 1.9, "after")):
        node = composers[take].tree(time)[1].part("a")
        text = letters(node.part("label"))
        assert text.block.pieces[0].text == words
        assert text.bounds()[0] > node.bounds()[2]


def test_the_label_of_a_text_is_no_part_of_it_and_keeps_off_its_line():
    scene = scene_of("type: text, id: a, area: top, text: '$x + y$', label: '$x$'")
    assert side(scene) == [0, 1]
    assert len(occurrences(tree(scene).part("a"), ObjectPart(piece="x"))) == 1


def test_an_arc_keeps_its_label_outside_its_middle_unless_it_has_a_side():
    def place(label, *others):
        arc = f"type: arc, radius: 2, angle: [-30°, 30°], label: {label}"
        return middle(letters(labels(tree(scene_of(arc, *others, top=VIEW)))[0])).tolist()

    wall = "type: rect, at: [2.5, 0], size: [0.8, 1]"
    assert place("w", wall) == place("w") != place("{text: w, side: auto}", wall)


@pytest.mark.slow
@pytest.mark.parametrize("kind", OBJECT_TYPES)
def test_every_type_draws_its_label(kind):
    """The first object of that type in the reference's example gets the only label."""
    text = (EXAMPLES / f"{kind}.yaml").read_text(encoding="utf-8")
    text = re.sub(r"""(?m)(, |^ +)label: ('[^']*'|"[^"]*"|\{[^}]*\}|[^,}\n]*)""", "", text)
    label = "Marked" if kind == "network" else "{text: Marked, side: above}"  # a network labels its nodes
    text, found = re.subn(rf"\{{type: {kind}\b", rf"\g<0>, label: {label}", text, count=1)
    if not found:
        text = re.sub(rf"(?m)^( *)- type: {kind}$", rf"\g<0>\n\1  label: {label}", text, count=1)
    scene = load(
        re.sub(r"file: ([\w./-]+)", lambda file: f"file: '{EXAMPLES / file[1]}'", text), duration=0.1
    )
    texts = [letters(one) for one in labels(tree(scene, 0.1))]
    assert any("Marked" in getattr(piece, "text", "") for one in texts for piece in one.block.pieces)
