import random
from itertools import combinations, pairwise

import numpy as np
import pytest

import animc
from animc.objects.programs.array import stacked_rows
from animc.objects.programs.array_contents import ArrayContents
from animc.objects.programs.array_motion import ArrayMotion
from animc.objects.programs.moves import ListVersion, origins, values_aside
from animc.objects.programs.variables import VariableRows
from animc.scenegraph.nodes import TextNode
from animc.scenegraph.parts import leaves
from tests.compose.staged import Staged, overlap
from tests.scenes import error, read
from tests.tracing.programs import playing, staged

SWAP = """
    a = [3, 5, 5, 8]
    kept = a[0]
    a[0] = a[3]
    a[3] = kept
    def f(i):
        a.pop(i)
    f(0)
"""


def motion(one, time):
    entity = one.loaded.plan.scene.children[0]
    return ArrayMotion(ArrayContents(entity)).at(one.run.shown_at(float(time)), 0, 0.4)


def places(one, time):
    return sorted((tile.item.label, round(tile.x, 3), round(tile.raised, 3)) for tile in motion(one, time)[0])


def tree_at(one, time):
    return one.composer.trees.tree(float(time), one.composer.screen)[1]


def drawn(one, time, name):
    tree = tree_at(one, time)
    return [leaf for leaf, _ in leaves(tree) if leaf.name == name]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("3558", "8553", [3, 1, 2, 0]),
        ("1212", "2112", [1, 0, 2, 3]),
        ("112", "12", [0, 2]),
        ("123", "1423", [0, None, 1, 2]),
        ("100", "101", [0, 1, 2]),  # written anew, and no copy of the first
    ],
)
def test_values_come_from_where_they_were(before, after, expected):
    assert origins(ListVersion(tuple(before)), ListVersion(tuple(after))) == expected


def test_in_any_insertion_sort_just_the_key_is_aside_and_no_value_appears_from_nowhere():
    chance = random.Random(2)
    for _ in range(200):
        a = [chance.randrange(5) for _ in range(8)]
        versions, keys = [tuple(a)], [None]
        for i in range(1, len(a)):
            key, j = a[i], i
            while j and a[j - 1] > key:
                a[j], j = a[j - 1], j - 1
                if tuple(a) != versions[-1]:
                    versions, keys = [*versions, tuple(a)], [*keys, key]
            a[j] = key
            if tuple(a) != versions[-1]:
                versions, keys = [*versions, tuple(a)], [*keys, None]
        aside = values_aside(versions)
        states = [ListVersion(one, aside.get(n, ())) for n, one in enumerate(versions)]
        assert [[value for value, _ in one.aside] for one in states] == [
            [key] * (key is not None) for key in keys
        ]
        for before, after in pairwise(states):
            assert [before.entries[source] for source in origins(before, after)] == after.entries


def test_a_table_that_is_filled_in_sets_nothing_aside():
    assert values_aside([(0, 0, 0), (1, 0, 0), (1, 1, 0)]) == {}
    assert values_aside([(1, 2), (9, 2), (1, 2)]) == {}


def test_a_swap_through_a_temporary_lifts_one_value_and_carries_it_over():
    one = staged(SWAP, "objects: [{type: array, values: run.a, pointers: {i: run.i}}]")
    fives = [("5", 1, 0), ("5", 2, 0)]
    assert places(one, 3.2) == [("3", 0, 0.875), *fives, ("8", 1.5, 0), ("8", 3, 0)]
    assert places(one, 3.9) == [("3", 0, 1), *fives, ("8", 0, 0), ("8", 3, 0)]
    assert places(one, 4.2)[0] == ("3", 1.5, 0.875)
    assert places(one, 4.5) == [("3", 3, 0), *fives, ("8", 0, 0)]
    assert [len(motion(one, time)[1]) for time in (5.5, 6.5, 7.5)] == [0, 1, 0]  # i exists only in f


def test_a_frame_does_not_depend_on_those_before_it():
    text = "size: 320x180\nobjects: [{type: array, values: run.a, fill: accent2 if value == 5 else none}, {type: variables, of: run}]"
    played = staged(SWAP, text)
    for time in (7.2, 3.1, 4.1):
        played.frame(time)
    assert np.array_equal(played.frame(4.2), staged(SWAP, text).frame(4.2))


@pytest.mark.parametrize("key", ["row.values", "a"])
def test_a_step_moves_values_over_its_whole_length(key):
    one = Staged(f"""
        params: {{a: [3, 1, 2]}}
        objects: [{{type: array, id: row, values: a, pointers: {{i: 0}}}}, {{type: circle, id: c}}]
        steps:
          - {{change: {{{key}: [2, 1, 3], row.pointers.i: 2}}, duration: 2}}
          - {{change: {{{key}: [1, 2, 3], c.radius: 5}}}}
    """)
    assert places(one, 0) == [("1", 1, 0), ("2", 2, 0), ("3", 0, 0)]
    assert places(one, 1) == [("1", 1, 0), ("2", 1, 0), ("3", 1, 0)] and motion(one, 1)[1][0].x == 1
    assert places(one, 2.5) == [("1", 0.5, 0), ("2", 0.5, 0), ("3", 2, 0)]


def test_a_step_can_give_a_plain_array_a_fill():
    one = Staged(
        "objects: [{type: array, id: r, values: [4, 5]}]\nsteps: [{change: {r.fill: red if value == 5 else none}}]"
    )
    plain = drawn(one, 0, "cell")[0].fill
    assert [cell.fill for cell in drawn(one, 1, "cell")] == [plain, (255, 0, 0, 1)]


def test_steps_push_and_pop_words():
    one = Staged("objects: [{type: array, id: q, values: [A, e]}]\nsteps: [{change: {q.values: [A, e, B]}}, {change: {q.values: [e, B]}}]")  # fmt: skip
    assert [[label for label, *_ in places(one, time)] for time in (1, 2)] == [["A", "B", "e"], ["B", "e"]]
    assert places(one, 2) == [("B", 1, 0), ("e", 0, 0)]


def test_fill_reads_index_and_value_in_each_copy():
    one = Staged("""
        duration: 1
        objects: [{type: array, count: 2, at: [300, 100 + 100*index], values: [index, 7], fill: "rgb(10*value, 100*index, 0)"}]
    """)
    assert [cell.fill[:2] for cell in drawn(one, 0, "cell")] == [(0, 0), (70, 100), (10, 0), (70, 100)]


def test_bars_are_in_proportion_at_any_scale():
    for unit in ("e-19", "e30"):
        one = Staged(
            f"duration: 1\nobjects: [{{type: array, style: bars, values: [4{unit}, 1{unit}, -2{unit}]}}]"
        )
        (_, top, _, zero), (_, low, _, _), (_, start, _, end) = (
            bar.bounds() for bar in drawn(one, 0, "cell")
        )
        assert (zero - low, end - start) == pytest.approx(((zero - top) / 4, (zero - top) / 2))


def test_the_names_of_pointers_never_overlap():
    chance = random.Random(3)
    for _ in range(500):
        spans = [
            (chance.randrange(12) * 1.84 / chance.choice([1, 3]), chance.uniform(0.3, 4), 1.0)
            for _ in range(4)
        ]
        boxes = [(x - w / 2, row, x + w / 2, row + 0.999) for (x, w, _), row in zip(spans, stacked_rows(spans), strict=True)]  # fmt: skip
        assert not any(overlap(*pair) for pair in combinations(boxes, 2))


@pytest.mark.parametrize("size", ["1280x720", "720x1280"])
def test_with_no_place_they_stand_clear_of_a_listing_a_title_and_each_other(size):
    one = staged(
        SWAP,
        f"""
        size: {size}
        objects:
          - {{type: text, id: a, text: Title, area: top}}
          - {{type: code, id: b, text: "x = 'a line of code that is quite long'"}}
          - {{type: array, id: c, values: [k for k in range(30)]}}
          - {{type: array, id: d, values: run.a, style: bars}}
          - {{type: variables, id: e, of: run}}
        """,
    )
    tree = tree_at(one, 2.0)
    boxes = [tree.part(name).bounds() for name in "abcde"]
    width, height = one.loaded.size
    assert not any(overlap(*pair) for pair in combinations(boxes, 2))
    assert all(box[0] >= 0 and box[1] >= 0 and box[2] <= width and box[3] <= height for box in boxes)


def test_an_item_is_a_target():
    scene = animc.load({"duration": 1, "objects": [{"type": "array", "id": "row", "values": [4, 5, 6], "at": [640, 360]}]})  # fmt: skip
    assert read(scene, "row[1].bbox.center.x") == pytest.approx(640)
    assert read(scene, "row[2].bbox.left") > read(scene, "row[1].bbox.right")
    assert read(scene, "row['6'].bbox.left") > read(scene, "row[2].bbox.left")
    moving = playing(SWAP, "objects: [{type: array, id: row, values: run.a, at: [640, 360]}]")
    assert read(moving, "row['3'].bbox.left", 0) < 640 < read(moving, "row['3'].bbox.left", 5)
    assert read(moving, "row.bbox.width", 0) == read(moving, "row.bbox.width", 8)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("values: 3", "expected a list of numbers or words"),
        ("values: [[1, 2], [3, 4]]", "use a copy"),
        ("values: [k for k in range(501)]", "the limit is 500"),
        ("values: [A, B], style: bars", "bars need numbers"),
        ("values: [1], pointers: {i: k}", 'unknown name "k"'),
        ("style: bars", '"values" is missing'),
    ],
)
def test_mistakes_are_named(keys, expected):
    assert expected in str(error(f"objects: [{{type: array, {keys}}}]"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("objects: [{type: array, values: run.kept}]", "an array shows a list or a text"),
        (
            "objects: [{type: array, id: r, values: run.a}]\nsteps: [{change: {r.values: [1]}}]",
            "follow a program",
        ),
        ("objects: [{type: array, values: run.a, pointers: {i: i}}]", "write run.i"),
        ("objects: [{type: variables, of: rnu}]", 'did you mean "run"'),
        ("objects: [{type: variables, of: run, names: [kpet]}]", 'did you mean "kept"'),
        ("objects: [{type: table, data: run}]", "and not a table"),
        ("objects: [{type: array, values: [1, 1/(t - t)]}]", "divides by zero"),
        ("objects: [{type: array, values: run.a, fill: 'gray if 1/index else red'}]", "divides by zero"),
    ],
)
def test_mistakes_with_records_are_named(text, expected):
    with pytest.raises(animc.AnimcError, match=expected):
        staged(SWAP, text).frame(0)


def test_variables_show_what_exists_and_mark_what_is_new():
    one = staged(SWAP, "objects: [{type: variables, id: v, of: run, columns: 10}]")
    table = VariableRows(one.loaded.plan.scene.children[0])
    assert table.rows(0) == ()
    assert table.rows(6) == (
        ("a", "[8, 5, 5,…", False, False),
        ("kept", "3", False, False),
        ("i", "0", True, False),
    )
    assert [table.heading(step) for step in (5, 6)] == ["program.py", "f"]
    trees = [tree_at(one, time).part("v") for time in (0.0, 6.5)]
    assert trees[0].bounds() == trees[1].bounds()
    assert sum(isinstance(leaf, TextNode) for leaf, _ in leaves(trees[1])) == 1 + 3 * 3


@pytest.mark.parametrize(("digits", "value", "sign"), [(6, "0.3", "≈"), (17, "0.30000000000000004", "=")])
def test_a_rounded_float_is_not_called_equal(digits, value, sign):
    one = staged("x = 0.1 + 0.2\ny = 0.1", f"objects: [{{type: variables, of: run, digits: {digits}}}]")
    texts = [leaf.block.pieces[0].text for leaf in drawn(one, 2.5, "") if isinstance(leaf, TextNode)]
    assert texts == ["x", sign, value, "y", "=", "0.1"]


HALVES = """
    def f(a):
        if a:
            rest = a[1:]
            f(rest)
    f([1])
    seen = {2, 1}
"""


def test_a_list_is_pale_until_the_running_call_has_set_it():
    one = staged(
        HALVES, "objects: [{type: array, id: r, values: run.rest}, {type: array, id: a, values: run.a}]"
    )
    lines = one.loaded.plan.scene.spec.data[0][1].record.lines
    assert lines == [1, 5, 2, 3, 4, 2, 6, 0]

    def pale(name):
        groups = [tree_at(one, step + 0.5).part(name).children[-1] for step in range(len(lines))]
        return [step for step, group in enumerate(groups) if group.opacity < 1]

    assert (pale("r"), pale("a")) == ([0, 1, 2, 3, 5], [])


@pytest.mark.parametrize(("keys", "count"), [("", 0), (", indices: true", 2)])
def test_a_set_has_no_indices(keys, count):
    one = staged(HALVES, f"objects: [{{type: array, id: s, values: run.seen{keys}}}]")
    assert len(tree_at(one, 7.5).part("s").part("indices").children) == count


def test_a_character_that_no_font_has_is_shown_by_its_escape():
    one = staged("x = 'a\\u0f40'", "objects: [{type: variables, of: run}]")
    texts = [leaf.block.pieces[0].text for leaf in drawn(one, 1.5, "") if isinstance(leaf, TextNode)]
    assert texts[-1] == "'a\\u0f40'"


def test_the_themes_colours_hold_for_variables():
    one = staged("total = 1", "theme: {colors: {total: lime}}\nobjects: [{type: variables, of: run}]")
    assert (animc.Scene(one.loaded).frame(1.5, size=640) == (0, 255, 0)).all(axis=2).any()
