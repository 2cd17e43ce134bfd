"""What teachers of maths and programming type first, across the features that it touches."""

import subprocess
import sys

import numpy as np
import pytest

import animc
from animc.lesson.outline import outline_of
from tests.scenes import error, findings, load, read

LIVE_PARTS = {
    "list": r'{type: text, id: it, markdown: true, text: "- a\n- {k}"}',
    "derivation": r"{type: derivation, id: it, lines: ['x = 1', 'y = \val{k}']}",
    "table": "{type: table, id: it, rows: [[a, 1], [b, '{k}']]}",
}


def rest_of(scene, step):
    return float(outline_of(scene._scene, worded=False)[step].rest)


@pytest.mark.parametrize("kind", LIVE_PARTS)
@pytest.mark.parametrize(("action", "seconds"), [("next: it", 2), ("show: it, stagger: 0.5", 2.5)])
def test_parts_that_show_a_changed_param_can_come_one_by_one(kind, action, seconds):
    scene = load(
        f"params: {{k: 1}}\nhold: 0\nobjects: [{LIVE_PARTS[kind]}]\nsteps: [{{{action}}}, {{change: {{k: 2}}}}]"
    )
    assert scene.duration == seconds


def test_next_takes_an_array_that_a_step_changes():
    scene = load("""
        hold: 0
        objects: [{type: array, id: row, values: [1, 2]}]
        steps: [{next: row}, {next: row}, {change: {row.values: [2, 1]}}]
    """)
    assert scene.duration == 3


@pytest.mark.parametrize(("first", "change"), [("1", "row.values: [3, 2, 1]"), ("k", "k: 5")])
def test_stagger_takes_an_array_that_a_step_changes(first, change):
    scene = load(f"""
        hold: 0
        params: {{k: 1}}
        objects: [{{type: array, id: row, values: [{first}, 2, 3], opacity: k}}]
        steps: [{{show: row, stagger: 0.25}}, {{change: {{{change}}}}}]
    """)
    assert scene.duration == 2.5


def test_the_last_picture_of_a_run_shows_what_it_waited_for():
    scene = load("""
        objects: [{type: rect, at: [640, 360], size: 900, fill: red if t >= 1 else blue}]
        steps: [{run: {until: t >= 1}}, {wait: 1}]
    """)
    assert scene.frame(rest_of(scene, 0), size=64)[18, 32].tolist() == [255, 0, 0]


@pytest.mark.slow
def test_a_step_lasts_until_the_array_of_a_program_has_settled(tmp_path):
    (tmp_path / "p.py").write_text("a = [1]\na.append(2)\nb = 0\n", encoding="utf-8")
    subprocess.run([sys.executable, "-m", "animc", "trace", str(tmp_path / "p.py")], check=True)
    scene = animc.load(
        {
            "data": {"run": str(tmp_path / "p.trace.json")},
            "objects": [{"type": "array", "values": "run.a"}],
            "steps": [{"run": {"until": "len(run.a) == 2"}}, {"wait": 1}],
        }
    )
    rest, later = (scene.frame(rest_of(scene, step), size=320).astype(int) for step in (0, 1))
    assert np.abs(rest - later).max() <= 2


@pytest.mark.parametrize(
    ("thing", "part"),
    [
        ("type: array, values: [4, 7]", "it[1]"),
        ("type: array, values: [4, 7]", 'it["7"]'),
        ("type: network, links: [[A, B]]", 'it["A"]'),
    ],
)
def test_a_highlight_shows_around_a_cell_or_a_node(thing, part):
    scene = load(f"objects: [{{id: it, {thing}}}]\nsteps: [{{highlight: '{part}', wait: 1}}]")
    picture = scene.frame(1, size=640).astype(int)
    assert (picture[..., 0] - picture[..., 2] > 80).sum() > 200


@pytest.mark.parametrize(
    ("view", "top", "bottom"), [("", 10, 55), ("view: {x: [0, 99], y: [0, 99]}", 55, 10)]
)
@pytest.mark.parametrize("targets", ["[a, b]", "'[b, a]'"])
def test_a_list_of_targets_is_the_box_around_them(view, top, bottom, targets):
    scene = load(f"""
        {view}
        objects:
          - {{type: rect, id: a, at: [20, 20], size: 20}}
          - {{type: rect, id: b, at: [70, 50], size: 10}}
          - {{type: brace, id: over, of: {targets}, side: above}}
          - {{type: brace, id: under, of: {targets}, side: below}}
    """)
    assert read(scene, "[over.length, over.x, over.y, under.y]") == pytest.approx([65, 42.5, top, bottom])


@pytest.mark.parametrize("style", ["boxes", "bars"])
@pytest.mark.parametrize("indices", ["true", "false"])
def test_a_brace_below_items_keeps_off_their_indices(style, indices):
    scene = load(f"""
        objects:
          - {{type: array, id: a, values: [3, 1, 4], style: {style}, indices: {indices}}}
          - {{type: brace, id: under, of: ['a[0]', 'a[1]'], side: below}}
    """)
    assert read(scene, "under.bbox.top - a.bbox.bottom") == pytest.approx(8)


@pytest.mark.parametrize(("key", "side"), [("below", "below"), ("left_of", "left")])
def test_a_brace_that_is_put_beside_something_is_told_to_span_it(key, side):
    said = str(error(f"objects: [{{type: rect, id: a}}, {{type: brace, {key}: a}}]"))
    assert f'write "of" in its place, and add "side: {side}"' in said


@pytest.mark.parametrize("model", ["{u: 1, u': -u}", "{u'': -u, u: 1}", '{u": -u, u: 1}'])
def test_a_value_beside_an_equation_is_told_to_be_its_start(model):
    (found,) = error(f"model: {model}\nchecks: [{{always: u < 2}}]").diagnostics
    assert 'write "u(0)"' in found.hint


def test_an_equation_takes_one_equals_sign():
    one, two = (
        load(f"view: {{x: [-3, 3], y: [-3, 3]}}\nobjects: [{{type: curve, equation: x^2 + y^2 {sign} 4}}]")
        for sign in ("=", "==")
    )
    assert np.array_equal(one.frame(size=160), two.frame(size=160))


@pytest.mark.parametrize(("corners", "is_filled"), [("[A, B, C]", False), ("[A, B, [640, 0]]", True)])
def test_a_polygon_through_point_objects_is_an_outline(corners, is_filled):
    scene = load(f"""
        objects:
          - {{type: point, id: A, at: [0, 700]}}
          - {{type: point, id: B, at: [1200, 700]}}
          - {{type: point, id: C, at: [640, 0]}}
          - {{type: polygon, points: {corners}}}
    """)
    picture = scene.frame(size=320)
    assert (picture[90, 160].tolist() != picture[0, 0].tolist()) == is_filled
    assert picture[173:177, 160, 0].min() < 200


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("params: {a: [1, 2, 3]}\nobjects: [{type: text, text: '{a[0:2]}'}]", "no slices"),
        ("params: {a: [1, 2, 3]}\nobjects: [{type: text, text: '{sum(a[:2]):.1f}'}]", "no slices"),
        ("objects: [{type: array, id: a, values: [1, 2]}]\nsteps: [{highlight: 'a[0:2]'}]", "list them"),
        ("objects: [{type: array, id: a, values: [1, 2]}]\nsteps: [{highlight: 'a[-1]'}]", "from the first"),
        ("params: {w: 1}\nsteps: [{change: {w: 1i}}]", "1 + 0i"),
        ("objects:\n  - type: text\n    text: |\n      one\n      two {nothing}\n", "scene.yaml:5:12"),
    ],
)
def test_the_error_says_where_and_what_to_write(text, expected):
    assert expected in str(error(text))


def test_a_column_with_two_dimensions_gets_one_error():
    with pytest.raises(animc.AnimcError, match="each column of a 2-D array") as caught:
        animc.load({"duration": 1, "data": {"d": {"t": [0, 1, 2], "p": np.zeros((3, 2))}}})
    assert str(caught.value).count("error:") == 1


@pytest.mark.parametrize(
    ("columns", "expected"), [(30, None), (120, "line 2 is so long"), (200, "as line 2")]
)
def test_a_line_that_shrinks_a_listing_is_named(columns, expected):
    found = findings(f'objects: [{{type: code, text: "a = 1\\n{"b" * columns}\\nc = 3"}}]')[1]
    assert [expected in warning for warning in found] == [True] * bool(expected)
