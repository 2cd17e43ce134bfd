"""Listings."""

import json
import pickle
import random
from itertools import pairwise

import numpy as np
import pytest

import animc
from animc import color
from animc.compose.composer import Composer
from animc.effects.morph.lines import paired_lines
from animc.objects.listings.scrolling import ScrollPlan
from animc.scenegraph.nodes import TextNode
from animc.scenegraph.parts import ObjectPart, leaves, occurrences
from tests.scenes import error, findings, load, read
from tests.tracing.programs import traced

SHORT = "x = 1\n\nfor x1 in max_x:\n    x += 1.5"
LONG = "\n".join(f"x = {n}" for n in range(1, 121))


def text_of(code, keys="", top=""):
    return (
        f"{top}\nobjects:\n  - {{type: code, id: c, text: {json.dumps(code, ensure_ascii=False)}, {keys}}}\n"
    )


def drawn(scene, time=0.0):
    loaded = scene._scene
    return Composer(loaded.run, loaded.layout, loaded.size).tree(time)[1].part("c")


def lines_of(node):
    """The lines that show, by their numbers."""
    return {item: leaf for leaf, item in leaves(node) if isinstance(leaf, TextNode) and leaf.only != ()}


def words_of(node):
    return {number: leaf.block.pieces[0].text for number, leaf in lines_of(node).items()}


def middle(node):
    return (node.bounds()[1] + node.bounds()[3]) / 2


def from_file(folder, data, name="a.py", **keys):
    (folder / name).write_bytes(data)
    return animc.load(
        {"duration": 1, "objects": [{"type": "code", "id": "c", "file": folder / name}], **keys}
    )


def test_braces_dollars_and_backslashes_are_shown_as_typed():
    code = r'echo "${a} $b$ {t} \( }}"'
    assert words_of(drawn(load(text_of(code, "language: bash")))) == {1: code}


@pytest.mark.parametrize("data", [b"a\r\n\x0c\r\n\tb\r\n\r\n", b"\xef\xbb\xbfa\n\n    b", b"a\r\r\tb"])
def test_files_from_any_editor(tmp_path, data):
    node = drawn(from_file(tmp_path, data))
    assert words_of(node) == {1: "a", 2: "", 3: "b"}
    first, _, third = (leaf.bounds() for leaf in lines_of(node).values())
    assert third[0] - first[0] == pytest.approx(4 * (first[2] - first[0]))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("a\n# grün".encode("cp1252"), "line 2 of .* is not UTF-8"),
        ("a".encode("utf-16-le"), "is not UTF-8"),
        (b"a\nb\x1b[0m", r"line 2 of .* U\+001B"),
        (b"a\n" * 2001, "2,001 lines"),
        (b"a" * 200_001, "the limit is 200,000"),
        (b"\n", "is empty"),
    ],
    ids=range(6),
)
def test_bad_files(tmp_path, data, message):
    with pytest.raises(animc.AnimcError, match=message):
        from_file(tmp_path, data)


@pytest.mark.parametrize(
    ("keys", "top", "message"),
    [
        ("language: pyhton", "", '"python"'),
        ("lines: [0, 2]", "", "no lines from 0 to 2"),
        ("lines: [3, 2]", "", "no lines from 3 to 2"),
        ("lines: [7, 9]", "", "ends at line 4"),
        ("", "steps: [{highlight: 'c[0]'}]", "it shows 1 to 4"),
        ("lines: [3, 4]", "steps: [{highlight: 'c[1]'}]", "it shows 3 to 4"),
        ("", "steps: [{highlight: 'c[\"max\"]'}]", "not in the text"),
        ("", "steps: [{highlight: 'c[\"3\"]'}]", "not in the text"),
        ("", "steps: [{change: {c.file: missing.py}}]", "there is no file"),
    ],
)
def test_mistakes(keys, top, message):
    with pytest.raises(animc.AnimcError) as caught:
        load(text_of(SHORT, keys, top)).frame(size=64)
    assert message in str(caught.value)


def test_it_needs_code():
    assert 'needs "file" or "text"' in str(error("objects: [{type: code}]"))


@pytest.mark.parametrize(
    ("code", "keys", "warning"),
    [(LONG, "", "too small to read"), ("x" * 200, "", "too wide"), (SHORT, "marker: 9", "cannot be marked")],
    ids=range(3),
)
def test_warnings(code, keys, warning):
    (found,) = findings(text_of(code, keys))[1]
    assert warning in found


def test_a_stretch_keeps_its_numbers_and_pieces_are_whole_names():
    node = drawn(load(text_of(SHORT, "lines: [3, 99]")))
    assert list(words_of(node)) == [3, 4] and node.part("number 3") and not node.part("number 1")
    counts = {
        piece: len(occurrences(node, ObjectPart(piece=piece))) for piece in ("x", "x1", "1", "x += 1.5")
    }
    assert counts == {"x": 1, "x1": 1, "1": 0, "x += 1.5": 1}


@pytest.mark.parametrize("keys", ["theme: light", "theme: dark", "background: '#207050'"])
def test_every_colour_can_be_read(keys):
    node = drawn(load(text_of('def f(): return len("s") + 1  # c', top=keys)))
    line = lines_of(node)[1]
    inks = {line.fill_of(n) for n in line.drawn}
    assert len(inks) == 7 or "background" in keys
    assert min(color.contrast(ink, node.part("box").fill) for ink in inks) >= 4.5


def test_it_stands_alone_in_the_middle_and_else_in_the_left_half():
    assert read(load(text_of(SHORT)), "c.bbox.center") == pytest.approx([640, 360])
    scene = load(text_of("x" * 60) + "  - {type: circle, at: [900, 300]}")
    assert (read(scene, "c.bbox.left"), read(scene, "c.bbox.right")) == pytest.approx((28, 640))


@pytest.mark.slow
def test_a_long_one_scrolls_smoothly_and_keeps_its_marker_in_view():
    scene = load(text_of(LONG, "marker: 1 + 17*floor(t)", "duration: 8"))
    for second in range(8):
        node = drawn(scene, second + 0.5)
        assert middle(node.part("marker")) == pytest.approx(middle(lines_of(node)[1 + 17 * second]))
        assert node.bounds()[1] >= 28 - 1e-6 and lines_of(node)[1 + 17 * second].transform.zoom >= 21
    tops = [min(lines_of(drawn(scene, 1.7 + n / 20))) for n in range(13)]
    assert tops == sorted(tops) and len(set(tops)) > 5


@pytest.mark.parametrize("action", ["highlight: 'c[90]'", "highlight: 'c[\"x\"][89]'", "zoom: 'c[\"90\"]'"])
def test_it_scrolls_to_what_a_step_points_at_and_back(action):
    scene = load(text_of(LONG, "marker: 2", f"steps: [{{wait: 1}}, {{{action}, duration: 2}}, {{zoom: c}}]"))
    shown = [lines_of(drawn(scene, time)) for time in (0.5, 2.0, 3.9)]
    assert [(2 in lines, 90 in lines) for lines in shown] == [(True, False), (False, True), (True, False)]


def boxes_of(text, *names):
    scene = load(text)
    return [
        [read(scene, f"{name}.bbox.{side}") for side in ("left", "top", "right", "bottom")] for name in names
    ]


def test_two_stand_side_by_side_unless_they_take_turns():
    text = text_of(SHORT) + "  - {type: code, id: d, text: y = 2}\n"
    first, second = boxes_of(text, "c", "d")
    assert first[2] < 640 < second[0]
    assert read(load(text + "steps: [{morph: [c, d]}]"), "c.bbox.center") == pytest.approx([640, 360])


@pytest.mark.parametrize("other", ["type: array, values: [1, 2]", "type: network, links: [[A, B], [B, C]]"])
def test_wide_code_takes_more_than_half_and_the_top_of_an_upright_picture(other):
    code, beside = boxes_of(text_of("x" * 70) + f"  - {{id: d, {other}}}", "c", "d")
    assert 750 < code[2] < beside[0]
    code, under = boxes_of(text_of("x" * 70, top="size: [720, 1280]") + f"  - {{id: d, {other}}}", "c", "d")
    assert code[2] - code[0] == pytest.approx(720 - 2 * 28) and code[3] < under[1]


def test_a_marker_that_follows_another_program_gets_a_warning(tmp_path):
    (tmp_path / "run.json").write_text(traced("x = 1").text, encoding="ascii")
    (tmp_path / "b.py").write_text("y = 2", encoding="utf-8")
    code = {"type": "code", "file": tmp_path / "b.py", "marker": "run.trace.line"}
    with pytest.warns(match="follows a record of program.py, and this is b.py"):
        animc.load({"data": {"run": {"file": tmp_path / "run.json"}}, "objects": [code]})


def test_pieces_are_counted_also_where_they_are_out_of_view():
    scene = load(text_of(LONG, "marker: 100") + "  - {type: circle, id: a, at: 'c[\"x\"][99].bbox.center'}")
    assert read(scene, "a.y") == pytest.approx(middle(drawn(scene).part("marker")), abs=3)


def test_a_loop_that_fits_does_not_scroll():
    plan = ScrollPlan([(n, 40 + 5 * n % 14) for n in range(100)], 20, 1, 100)
    assert len({plan.top(n / 3) for n in range(300)}) == 1


@pytest.mark.parametrize("seed", range(10))
def test_any_scroll_plan_is_continuous_and_shows_each_mark(seed):
    draws = random.Random(seed)
    rows, marks = draws.randint(1, 30), [(n, draws.randint(0, 80)) for n in range(30)]
    plan = ScrollPlan(marks, rows, 5, 70)
    for time, line in marks:
        assert not 5 <= line <= 70 or 0 <= line - plan.top(time + 0.5) < rows
    tops = [plan.top(n / 100) for n in range(3000)]
    assert 5 <= min(tops) <= max(tops) <= 71 - rows
    assert max(abs(a - b) for a, b in pairwise(tops)) < 65 * 1.5 / 50


def test_lines_are_paired_when_they_stay_move_or_are_edited():
    before, after = (
        tuple(tuple(line.split()) for line in text.split(";"))
        for text in ("a = 1;;x += v;draw ( x );b = 2 * c", "b = 2 * c;a = 1;if ok :;x += v * dt;;draw ( x )")
    )
    assert paired_lines(before, after) == [(0, 1), (2, 3), (3, 5), (4, 0)]


def test_an_edit_moves_the_lines_that_stay():
    edit = 'steps: [{change: {c.text: "start()\\nif {a}:\\nstop()"}}]'
    scene = load(text_of("start()\nstop()", "at: [100, 100], anchor: top_left", edit))
    start, end = middle(lines_of(drawn(scene))[2]), middle(lines_of(drawn(scene, 1.5))[3])
    texts = [leaf for leaf, _ in leaves(drawn(scene, 0.5)) if isinstance(leaf, TextNode)]
    moving = [leaf for leaf in texts if leaf.block.pieces[0].text == "stop()"]
    assert sum(len(leaf.drawn) for leaf in moving) == 6
    assert [middle(leaf) for leaf in moving] == pytest.approx([(start + end) / 2] * len(moving))


def test_another_file_is_an_edit_and_travels_to_workers(tmp_path):
    (tmp_path / "b.py").write_text("b = {2}", encoding="utf-8")
    scene = from_file(tmp_path, b"a = 1", steps=[{"change": {"c.file": tmp_path / "b.py"}}], duration=2)
    packed = pickle.dumps(scene._scene)
    (tmp_path / "b.py").unlink()
    assert words_of(drawn(animc.Scene(pickle.loads(packed)), 1.5)) == {1: "b = {2}"}


def test_next_shows_the_lines_that_are_not_blank():
    scene = load(text_of(SHORT, top="steps: [{next: c}, {next: c}, {wait: 1}]"))
    assert [n for n, words in words_of(drawn(scene, 2.5)).items() if words] == [1, 3]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "keys", "top"),
    [
        (LONG, "marker: 60", "steps: [{show: c}, {change: {c.text: a}}, {hide: c}]"),
        (LONG, "lines: [1, 9]", "steps: [{change: {c.lines: [20, 40]}}, {zoom: 'c[30]'}, {highlight: c}]"),
        (LONG, "count: 2, at: [300 + 500*index, 360], marker: 9 + 30*index*t, rotation: 5°", "duration: 3"),
        (
            SHORT,
            "box: navy, stroke: red, colors: {x: red}, label: a, numbers: false",
            "steps: [{show: c, stagger: 1}]",
        ),
        (
            SHORT,
            "box: false, fill: {gradient: [red, blue]}, at: [t, 0], trail: true",
            "duration: 3\nview: auto",
        ),
        ("", "marker: t", "duration: 3"),
    ],
    ids=range(6),
)
def test_it_works_with_the_rest(code, keys, top):
    scene = load(text_of(code, keys, top))
    frames = [scene.frame(time, size=240) for time in (0.5, 1.5, 2.5)]
    assert any(frame.min() < 250 for frame in frames)
    assert np.array_equal(load(text_of(code, keys, top)).frame(1.5, size=240), frames[1])


@pytest.mark.parametrize(("name", "colours"), [("a.py", 1), ("a.c", 2)])
def test_the_name_of_the_file_picks_the_colours(tmp_path, name, colours):
    line = lines_of(drawn(from_file(tmp_path, b"unsigned count", name)))[1]
    assert len({line.fill_of(n) for n in line.drawn}) == colours
