"""The language in a view with z: points, formulas, and what is refused."""

import math

import pytest

from animc.objects.registry import OBJECT_TYPES, SPACE_TYPES
from tests.scenes import error, findings, load, read

BOX = "view: {x: [-2, 2], y: [-2, 2], z: [-2, 2]}\n"
THINGS = """
objects:
  - {type: point, id: A, at: [1, 2]}
  - {type: line, id: l, at: [0, 0, 1], to: [2, 0, 0], rotation: 90°, axis: [0, -3, 0]}
  - {type: point, id: B, at: {from: [0, 0], to: [2, 2, 2]}}
"""


@pytest.fixture(scope="module")
def things():
    return load(BOX + THINGS)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("A", [1, 2, 0]),
        ("B.z", 1),
        ("cross([1, 2, 3], [4, 5, 6])", [-3, 6, -3]),
        ("cross([1, 0], [0, 0, 1])", [0, -1, 0]),
        ("cross([1, 0], [0, 1])", 1),
        ("dot([1, 2, 3], [4, 5, 6])", 32),
        ("length([2, 3, 6])", 7),
        ("distance(A, [3, 5, 6])", 7),
        ("midpoint([2, 2], [0, 0, 4])", [1, 1, 2]),
        ("[0, 0, 1] + polar(2, 90°)", [0, 2, 1]),
        ("foot([3, 4, 7], l)", [0, 0, 7]),
        ("distance(A, l)", math.sqrt(5)),
        ("distance([0, 0, 2], [[0, 0], [1, 1]])", 2),
        ("inverse([[0, -1, 0], [1, 0, 0], [0, 0, 2]]) @ [1, 2, 4]", [2, -1, 2]),
    ],
)
def test_formulas(things, formula, expected):
    assert read(things, formula, 0.5) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    "text",
    [
        "objects: [{type: circle, at: [1, 2, 3]}]",
        "objects: [{type: polygon, points: [[0, 0, 0], [1, 0, 0], [0, 1, 1]]}]",
        "objects: [{type: sphere}]",
        "objects: [{type: rect, axis: [1, 0, 0]}]",
        "objects: [{type: field, vector: [x, z]}]",
        "objects: [{type: rect, id: a}, {type: text, text: '{a.z}'}]",
        "axes: {z_label: h}",
        "steps: [{change: {view.azimuth: 1}}]",
    ],
)
def test_a_flat_view_says_to_add_z(text):
    (found,) = error(f"view: auto\n{text}").diagnostics
    assert 'add "z" to the view' in found.hint


@pytest.mark.parametrize(
    ("objects", "words"),
    [
        ("{type: sphere, mass: 1, collide: true}", '"collide" does not work'),
        ("{type: cuboid, rigid: true}", '"rigid" does not work'),
        ("{type: cuboid, mass: 1, friction: 0.2}", '"friction" does not work'),
        ("{type: rod, between: [[0, 0], [1, 1]]}", '"rod" does not work'),
        ("{type: ground}", '"ground" does not work'),
        ("{type: sphere, mass: 1, edges: {left: bounce}}", 'no "left"'),
        ("{type: text, text: a, axis: [1, 0, 0]}", "faces the viewer"),
        ("{type: sphere, id: s}, {type: sphere, below: s}", "places only text"),
        ("{type: sphere, id: s}, {type: point, at: [0, s.bbox.top]}", "no coordinate"),
        (
            "{type: point, id: s}, {type: text, id: n, text: a, below: s}, {type: point, at: n.at}",
            "on the screen",
        ),
        ("{type: group, layout: row, objects: [{type: text, text: a}]}", "a row or a column is flat"),
        ("{type: plot, view: {z: auto}, series: [{y: t}]}", "a plot is flat"),
        ("{type: sphere, scale: [1, 2]}", "one number or three"),
        ("{type: line, id: l, to: [1, 1, 1]}, {type: point, at: 'intersect(l, l)'}", "only in a flat view"),
        ("{type: panel, view: {z: auto}, axes: {x_scale: log}}", "cannot be logarithmic"),
        ("{type: panel, view: {z: [1, 1]}}", "range is empty"),
    ],
)
def test_what_has_no_meaning_in_space_is_refused_once_and_by_name(objects, words):
    (found,) = error(f"{BOX}objects: [{objects}]").diagnostics
    assert words in found.message


def test_a_type_has_no_key_in_space_that_the_schema_would_not_know():
    assert all(spec.keys.keys() <= OBJECT_TYPES[word].keys.keys() for word, spec in SPACE_TYPES.items())


def test_a_panel_and_a_pinned_group_in_a_space_are_flat():
    scene = load(
        BOX + "objects: [{type: panel, objects: [{type: star, id: a}]}, "
        "{type: group, area: left, layout: row, objects: [{type: star}]}]"
    )
    assert read(scene, "a.at") == [0, 0]


@pytest.mark.parametrize("view", [BOX, "view: auto\n"])
def test_a_definition_that_is_not_used_may_be_for_either_kind_of_view(view):
    types = "{a: {objects: [{type: cuboid}]}, b: {objects: [{type: star}]}, c: {objects: [{type: point, at: [1, 2, 3]}]}}"
    assert findings(f"{view}define: {types}")[1] == []
    assert "radios" in str(error(view + "define: {a: {objects: [{type: circle, radios: 1}]}}"))


def test_a_param_named_axis_is_refused_only_where_it_would_hide_the_key():
    text = "define: {a: {params: {axis: 2}, objects: [{type: point, id: p, at: [axis, 0]}]}}\nobjects: [{type: a, id: one}]"
    assert read(load(text), "one.p.x") == 2
    assert "no param can have that name" in str(error(BOX + text))
