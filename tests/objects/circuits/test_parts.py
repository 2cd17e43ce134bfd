"""How circuits are drawn."""

import numpy as np
import pytest
from pytest import approx

from animc.compose.tree_builder import TreeBuilder
from animc.geometry.path import Affine
from animc.objects.circuits.survey import survey_of
from animc.scenegraph.nodes import GroupNode
from animc.text.numerals import format_number
from tests.compose.staged import Staged
from tests.scenes import load

LOOP = """
duration: 1
size: 640x360
view: {view}
{top}
objects:
  - {{type: battery, id: B, from: [0, 0], to: [0, 3], voltage: {volts}}}
  - {{type: switch, id: S, from: [0, 3], to: [4, 3], closed: {closed}}}
  - {{type: lamp, id: a, from: [4, 3], to: [4, 0], resistance: 4.7k, {keys}}}
  - {{type: wire, id: top, from: [4, 3], to: [7, 3]}}
  - {{type: lamp, id: b, from: [7, 3], to: [7, 0], resistance: 18.8k}}
  - {{type: wire, id: low, points: [[7, 0], [4, 0], [2, 0]]}}
  - {{type: ammeter, id: M, from: [0, 0], to: [2, 0]}}
"""


def loop(view="{x: [-2, 9], y: [-1.5, 4.5]}", top="", volts=9.4, closed="true", keys=""):
    return Staged(LOOP.format(view=view, top=top, volts=volts, closed=closed, keys=keys))


def tree(staged, time=0.0):
    return TreeBuilder(staged.run, staged.layout).tree(time, Affine())[1]


def middle(node):
    return np.reshape(node.ink_bounds(), (2, 2)).mean(axis=0)


def dots(root, name):
    node = root.part(name).part("dots")
    return np.array([points.mean(axis=0) for points, _ in node.path.contours()]) if node else np.empty((0, 2))


def words(staged, name, time=0.0):
    entity = next(one for one in staged.run.plan.scene.subtree() if one.id == name)
    filler = TreeBuilder(staged.run, staged.layout).builders[entity]._filler
    filler.stabilize_numbers(staged.run)
    pieces = filler.pieces(entity.values["caption"].number.constant, staged.run.shown_at(time))
    return "".join(piece.text for piece in pieces).replace("\u00a0", " ")


@pytest.mark.parametrize(
    ("value", "written", "shown"),
    [
        (4700, "si", "4.7 k"),
        (1e-4, "si", "100 µ"),
        (0.99996, "si", "1 "),
        (-0.0022, ".3si", "−2.20 m"),
        (0, "si", "0 "),
        (470, "+.1si", "+500 "),
        (2e-23, "si", "20×10⁻²⁴ "),
    ],
)
def test_the_format_with_a_prefix(value, written, shown):
    assert format_number(value, written).replace("\u00a0", " ") == shown


def test_the_format_works_in_words_and_in_maths():
    scene = load(r"""objects: [{type: text, text: '{4.7e-6*(1 + t):si}F, $\val{4.7e-6:si}\text{F}$'}]""")
    assert scene.frame(0.5, size=(160, 90)).min() < 200


@pytest.mark.slow
def test_values_and_readings_stand_outside_in_the_scenes_language():
    staged = loop(top="language: de", keys="label: links", closed="t > 0.5")
    assert [words(staged, name, 1) for name in "BaM"] == ["9,4 V", "links\n4,7 kΩ", "−2,5 mA"]
    assert words(staged, "M") == "0 A"
    assert words(loop(keys="label: L, show_value: false"), "a") == "L"
    for root in (tree(staged), tree(loop(view="{x: [-2, 9], y: [4.5, -1.5]}"))):
        centre = middle(root.part("a").part("symbol"))
        for name, axis in (("B", 0), ("b", 0), ("M", 1)):
            label, symbol = (middle(root.part(name).part(part)) for part in ("label", "symbol"))
            assert (label - symbol)[axis] * (symbol - centre)[axis] > 0
    root = tree(loop(keys="label: {text: L, side: left}"))
    assert middle(root.part("a").part("label"))[0] < middle(root.part("a").part("symbol"))[0]


def test_an_automatic_view_shows_all_labels():
    left, top, right, bottom = tree(loop(view="auto", keys="label: a long name")).ink_bounds()
    assert 0 < left < 100 and 540 < right < 640 and top > 0 and bottom < 360


@pytest.mark.parametrize("volts", ["1e-3", "1e7"])
def test_dots_move_with_the_current_on_a_scale_that_suits_it(volts):
    staged = loop(volts=volts)
    before, after = tree(staged, 0.3), tree(staged, 0.3 + 1 / 300)

    def shift(name):
        gaps = dots(after, name)[:, None] - dots(before, name)
        return np.median(gaps[np.arange(len(gaps)), abs(gaps).sum(axis=2).argmin(axis=1)], axis=0)

    spacing = np.diff(dots(before, "top")[:, 0])[0]
    assert shift("top") == approx([spacing * 4 / 5 / 300, 0], abs=1e-6)  # a fifth of the largest current
    assert shift("a")[1] / shift("b")[1] == approx(4, rel=0.1) and shift("B")[1] < 0 and shift("M")[0] < 0
    corner = staged.viewport().affine.point(7, 3)
    around = abs(dots(before, "top")[-1] - corner).sum() + abs(dots(before, "b")[0] - corner).sum()
    assert around == approx(spacing, rel=1e-6)


def test_dots_can_be_turned_off_and_an_open_circuit_has_none():
    assert not tree(loop(closed="false")).part("dots")
    root = tree(loop(top="theme: {dots: false}", keys="dots: true"))
    assert len(dots(root, "a")) and not len(dots(root, "b"))


def test_lamps_glow_on_one_scale_and_junctions_have_dots():
    root = tree(loop())
    a, b = (root.part(name).part("glow").fill.colors[0][3] for name in "ab")
    assert (a, b) == approx((1, 0.5))
    marked = [one.part("junctions") for one in root.children if isinstance(one, GroupNode)]
    assert sum(len(node.path.ends) for node in marked if node) == 2


def test_a_switch_touches_just_as_it_closes():
    staged = loop(closed="t > 0.5")
    roots = [tree(staged, time) for time in (0.1, 0.4, 0.49, 0.51)]
    heights = [root.part("S").children[1].ink_bounds()[1] for root in roots]
    assert heights == sorted(set(heights))
    assert [bool(root.part("glow")) for root in roots] == [False, False, False, True]


def test_ansi_symbols_and_alternating_sources_differ():
    usual, ansi, alternating = loop(), loop(top="theme: {symbols: ansi}"), loop(volts="sin(9*t)")
    for other, name in ((ansi, "a"), (alternating, "B")):
        assert len(tree(usual).part(name).part("symbol").path.points) != len(
            tree(other).part(name).part("symbol").path.points
        )
    assert not survey_of(loop(volts="2 + sin(9*t)").run).alternating


def test_another_palette_keeps_the_symbols_and_the_dots():
    def picture(written, **options):
        text = LOOP.format(view="auto", top=f"theme: {written}", volts=6, closed="true", keys="")
        return np.asarray(load(text, **options).frame(0.5, size=320))

    plain = "symbols: ansi, dots: false"
    assert np.array_equal(picture(f"{{{plain}}}", theme="dark"), picture(f"{{base: dark, {plain}}}"))


@pytest.mark.slow
def test_steps_show_highlight_and_rerun_on_the_first_runs_scale():
    scene = load("""
        size: 320x180
        theme: {dots: false}
        view: auto
        params: {U: 6}
        objects:
          - {type: battery, to: [0, 2], voltage: U}
          - {type: lamp, id: L, from: [0, 2], to: [3, 2], resistance: 1}
          - {type: wire, points: [[3, 2], [3, 0], [0, 0]]}
        steps: [{show: L}, {highlight: L}, {run: 1}, {rerun: {U: 2}, run: 1}]
    """)

    def yellow(time):
        frame = scene.frame(time).astype(int)
        return ((frame[..., 1] - frame[..., 2]).clip(0) * (frame[..., 1] > 170)).sum()

    assert 5 * yellow(0) < 1.5 * yellow(3.9) < yellow(2.9)


def test_labels_of_a_crowded_row_keep_clear_of_each_other():
    row = [
        f"{{type: resistor, id: {name}, from: [{x}, 0], to: [{x + 1}, 0], resistance: 1, label: Resistance}}"
        for x, name in enumerate("abc")
    ]
    root = tree(Staged(f"duration: 1\nview: {{x: [-4, 7], y: [-3, 3]}}\nobjects: [{', '.join(row)}]"))
    assert [middle(root.part(name).part("label"))[1] < 360 for name in "abc"] == [True, False, True]


@pytest.mark.slow
def test_a_dot_at_a_corner_lies_over_both_lines():
    staged = loop()
    corner, seen = staged.viewport().affine.point(7, 3), 0
    for root in (tree(staged, time / 30) for time in range(30)):
        for dot in (dot for dot in dots(root, "top") if abs(dot - corner).sum() < 2):
            assert abs(dots(root, "b") - dot).sum(axis=1).min() < 1e-6
            seen += 1
    assert seen


def test_the_lever_of_a_two_way_switch_swings_from_one_contact_to_the_other():
    staged = Staged("""
        duration: 1
        view: {x: [-1, 3], y: [-2, 2]}
        objects: [{type: switch, id: S, to: [2, 1], open_to: [2, -1], closed: t > 0.5}]
    """)
    tips = [tree(staged, time).part("S").part("lever").path.points[1] for time in (0.1, 0.375, 0.6)]
    assert np.array(tips) == approx(
        np.array([staged.viewport().affine.point(2, y) for y in (-1, 0, 1)]), abs=0.01
    )


@pytest.mark.parametrize(
    ("keys", "side"), [("area: left", 200), ("scale: [-1, 1]", 3), ("at: [t, 0], scale: [-1, 1]", 3)]
)
def test_labels_stay_outside_in_pinned_and_mirrored_groups(keys, side):
    staged = Staged(f"""
        duration: 1
        view: {{x: [-8, 8], y: [-4, 5]}}
        objects:
          - {{type: group, {keys}, objects: [
              {{type: battery, id: B, to: [0, {side}], voltage: 6}},
              {{type: lamp, id: L, from: [{side}, {side}], to: [{side}, 0], resistance: 1}},
              {{type: wire, count: 2, from: [0, {side}*index], to: [{side}, {side}*index]}}]}}
    """)
    root = tree(staged, 0.5)
    places = [
        middle(root.part(name).part(part))[0]
        for name, part in (("B", "label"), ("B", "symbol"), ("L", "symbol"), ("L", "label"))
    ]
    assert sorted(places) in (places, places[::-1]) and len(dots(root, "B"))


def test_values_in_russian():
    staged = loop(top="language: ru", volts="9400 мВ")
    assert [words(staged, name) for name in "BaM"] == ["9,4 В", "4,7 кОм", "−2,5 мА"]


def test_a_prefix_takes_the_script_of_its_unit():
    staged = loop(keys="label: '{1e-6:si}Ф, {1e-6:si}F, {2:si}Ом', show_value: false")
    assert words(staged, "a") == "1 мкФ, 1 µF, 2 Ом"
