"""Derivations, and what they share with tables."""

import numpy as np
import pytest

from animc.bind.text_choices import ROW_TEXTS, row_texts
from animc.compose.composer import Composer
from tests.compose.on_white import box, drawn
from tests.scenes import error, load, read


def scene_of(lines, keys="", top=""):
    return load(f"{top}\nobjects:\n  - {{type: derivation, id: d, lines: {lines}, {keys}}}\n")


def lines_of(scene, time=0):
    loaded = scene._scene
    node = Composer(loaded.run, loaded.layout, loaded.size).tree(time)[1].part("d")
    return [child for child in node.children if child.item is not None]


def middle_of(line, piece, occurrence=0):
    text = line.part("text")
    left, _, right, _ = text.block.cluster_boxes[text.block.find(piece)[occurrence][0]]
    return text.transform.point((left + right) / 2, 0)[0]


def test_lines_are_aligned_at_their_first_relation_outside_brackets():
    cases = [
        ("x^2 + 6x = 5 = y", "=", 0),
        ("= 2", "=", 0),
        ("$P(X = 1) < 3$", "<", 0),
        (r"\sum_{i=1}^n i \approx 3", r"\approx", 0),
        (r"\Rightarrow y &= 2", "=", 0),
        (r"\frac{a = b}{c} = 1", "=", 1),
        (r"x \in [0, 1[", r"\in", 0),
    ]
    lines = lines_of(scene_of("[" + ", ".join(f"'{line}'" for line, _, _ in cases) + "]"))
    assert [line.item for line in lines] == list(range(len(cases)))
    assert np.ptp([middle_of(line, *case[1:]) for line, case in zip(lines, cases, strict=True)]) < 1e-6


def test_the_first_line_of_a_chain_stands_over_the_right_hand_sides():
    first, second = lines_of(scene_of("[a + b, = a + c]"))
    assert middle_of(first, "a") == pytest.approx(middle_of(second, "a"), abs=1.5)


def test_a_comma_in_brackets_does_not_end_a_line():
    assert len(lines_of(scene_of("[f(x, y) = 2, 3 = x]"))) == 2


def test_tall_lines_keep_the_same_gap():
    boxes = [line.bounds() for line in lines_of(scene_of(r"[a = 1, 'b = \frac{1}{2}', c = 3, d = 4]"))]
    assert np.ptp([boxes[n + 1][1] - boxes[n][3] for n in range(3)]) < 1e-6
    assert boxes[1][3] - boxes[1][1] > 1.5 * (boxes[0][3] - boxes[0][1])


def test_notes_stand_in_a_muted_column_on_the_baselines():
    lines = lines_of(scene_of("[{maths: x = 1 + 2 + 3, note: first}, y = 2, {maths: z = 3, note: '$-5$'}]"))
    first, none, last = (line.part("note") for line in lines)
    assert none is None
    assert first.bounds()[0] == pytest.approx(last.bounds()[0])
    assert first.bounds()[0] > lines[0].part("text").bounds()[2]
    assert last.baseline() == pytest.approx(lines[2].part("text").baseline())
    assert sum(first.fill[:3]) > sum(lines[0].part("text").fill[:3])


def test_values_and_strings_are_filled_in():
    top = "params: {a: 2}\nstrings: {de: {last: '$y = 1$'}}"
    scene = scene_of(r"""['x = \val{a} + \frac{{t:.1f}}{b}', "{last}"]""", top=top)
    shown = [line.part("text").block.pieces[0].latex for line in lines_of(scene, 0.5)]
    assert shown == [r"x = \val{2} + \frac{\val{0,5}}{b}", "y = 1"]


def test_one_line_looks_like_the_same_text():
    keys = "at: [150, 80], anchor: top_left, box: gold, stroke: red, colors: {x: blue}, rotation: 0.2"
    line, text = (
        drawn(f"type: derivation, lines: [x = 1], {keys}"),
        drawn(f"type: text, text: $x = 1$, {keys}"),
    )
    assert np.abs(line - text).max() < 0.01


def test_it_shrinks_to_fit_and_reveals_in_order():
    many = "type: derivation, lines: [" + "x = 1, " * 12 + "]"
    _, top, _, bottom = box(drawn(many))
    assert 0 < top < 20
    assert 180 < bottom < 200
    assert box(drawn(f"{many}, reveal: 0.5"))[3] == pytest.approx(100, abs=6)


@pytest.mark.parametrize("area", ["right", "top_right"])
def test_axes_make_room_for_it(area):
    scene = scene_of("[x^2 + 6x + 5 = 0, x = 1]", f"area: {area}", "view: {x: [0, 9], y: [0, 5]}\naxes: true")
    loaded = scene._scene
    window = loaded.layout.enter_all(loaded.run.shown_at(0)).window
    assert window[2] < lines_of(scene)[0].bounds()[0] < window[2] + 60


def test_its_box_follows_what_it_says():
    scene = scene_of("[{maths: x = 1, note: {keys: [[0, a], [0.5, a longer note]]}}]", "at: [99, 99]")
    for time in 0, 0.9:
        left, _, right, _ = lines_of(scene, time)[0].bounds()
        assert read(scene, "d.bbox.width", time) == pytest.approx(right - left)
    assert read(scene, "d.bbox.width", 0.9) > read(scene, "d.bbox.width") + 100


def test_copies_have_their_own_values():
    copies = drawn(r"type: derivation, count: 2, at: [100 + 200*index, 100], lines: ['x = \val{index}']")
    single = [f"type: derivation, at: [{100 + 200 * n}, 100], lines: ['x = {n}']" for n in (0, 1)]
    assert np.abs(copies - drawn(*single)).max() < 0.01


def test_binding_knows_its_lines():
    scene = scene_of("[a = 1, {maths: b = 2, note: why}]")
    entity = scene._scene.plan.scene.children[0]
    sources = [entity.binding.templates[int(text.number.data)].source for text in row_texts(entity, 1)]
    assert (len(entity.values[ROW_TEXTS]) - 1, len(row_texts(entity)), sources) == (2, 3, ["b = 2", "why"])


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (r"[a = 1, 'b = \fracc 1 2']", ":2:44"),
        (r"['\val{q} = 1', '\val{r} = 1']", '"r"'),
        ("[x = 2,5]", "the comma after this ends the line"),
        ("[]", "needs a line"),
        ("[{note: a}]", '"maths" is missing'),
        ("[{math: a}]", 'did you mean "maths"'),
        ("x = 1", "expected a list"),
        ("[" + "a, " * 201 + "]", "the limit is 200"),
    ],
    ids=range(8),
)
def test_mistakes(lines, message):
    assert message in str(error(f"objects:\n  - {{type: derivation, lines: {lines}}}"))


@pytest.mark.parametrize(("notes", "side"), [(("one", "a longer one"), 0), (("חוק", "הזווית הקריטית"), 2)])
def test_notes_line_up_at_the_side_that_they_are_read_from(notes, side):
    lines = lines_of(scene_of(f"[{{maths: a = 1, note: {notes[0]}}}, {{maths: b = 2, note: {notes[1]}}}]"))
    first, second = (line.part("note").bounds()[side] for line in lines)
    assert first == pytest.approx(second)
