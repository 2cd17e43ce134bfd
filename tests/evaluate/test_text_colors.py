"""Colours of pieces of text."""

import pytest

from animc.effects.reveal import written_on
from animc.evaluate.text_colors import cluster_colors
from animc.geometry.path import Affine
from animc.scenegraph.nodes import TextNode
from animc.text.layout import Maths, TextStyle, Words, lay_out
from tests.scenes import error, load

RED, BLUE = (255.0, 0.0, 0.0, 1.0), (0.0, 0.0, 255.0, 1.0)


def colors(latex, own="{}", theme="{}"):
    """A letter for each cluster: r, b, or . for the fill."""
    scene = load(f"theme: {{colors: {theme}}}\nobjects: [{{type: text, text: '${latex}$', colors: {own}}}]")
    entity = scene._scene.plan.scene.children[0]
    props = {"colors": [[n.data for n in c.channels] for c in entity.values["colors"]]} if own != "{}" else {}
    found = cluster_colors(entity, lay_out((Maths(latex),), TextStyle(30)), props)
    return "".join({RED: "r", BLUE: "b", None: "."}[color] for color in found)


def count(scene, color, time=0):
    return (scene.frame(time)[..., :3] == color[:3]).all(axis=2).sum()


def test_the_longest_piece_comes_first_in_whichever_order_they_are_written():
    for own in ("{v: blue, v_x: red}", "{v_x: red, v: blue}"):
        assert colors("v_x + v_y", own) == "rr.b."


def test_a_colour_in_the_maths_beats_the_objects_which_beats_the_themes():
    assert colors("a b", "{a: red}", "{a: blue, b: blue}") == "rb"
    assert colors(r"\textcolor{blue}{a} a", "{a: red}") == "br"


def test_a_colour_may_be_live():
    scene = load(
        "size: 80x80\nobjects: [{type: text, font_size: 60, text: H, colors: {H: red if t < 0.5 else blue}}]"
    )
    assert count(scene, RED) == count(scene, BLUE, 0.8) > 100 and not count(scene, RED, 0.8)


@pytest.mark.slow
@pytest.mark.parametrize(
    "content",
    [
        "objects: [{type: text, text: H}]",
        "objects: [{type: arrow, at: [20, 90], vector: [50, 0], label: H}]",
        "view: {x: [0, 1], y: [0, 1]}\naxes: {x_label: H}",
        "objects: [{type: plot, series: [{y: t, label: H}, {y: 2*t, label: B}]}]",
        "objects: [{type: table, rows: [[H]]}]",
        "captions: [{start: 0, text: H}]",
        "objects: [{type: code, text: H = 1}]",
        "objects: [{type: network, links: [[H, B]]}]",
        "objects: [{type: array, values: [H, B]}]",
        "objects: [{type: array, values: [1], pointers: {H: 0}}]",
    ],
)
def test_the_themes_colours_hold_for_all_text_also_in_another_theme(content):
    scene = load(f"size: 400x300\ntheme: {{font_size: 40, colors: {{H: lime}}}}\n{content}", theme="dark")
    assert count(scene, (0, 255, 0)) > 20


@pytest.mark.slow
def test_a_role_suits_the_panel_that_the_text_is_in():
    panel = "{type: panel, background: '#141a23', objects: [{type: text, text: H, font_size: 60%s}]}"
    themed = load(f"size: 80x80\ntheme: {{colors: {{H: accent1}}}}\nobjects: [{panel % ''}]")
    assert (themed.frame(0) == load(f"size: 80x80\nobjects: [{panel % ', fill: accent1'}]").frame(0)).all()


def test_writing_keeps_to_the_chosen_clusters_and_their_colours():
    block = lay_out((Words("abcdef"),), TextStyle(30))
    node = TextNode(block, BLUE, Affine(), only=(1, 3, 5), colors=(None, RED, None, None, None, None))
    parts = written_on(node, 0.7)
    assert [(part.only, part.filled_paths()[0][1]) for part in parts] == [
        ((1,), RED),
        ((3,), BLUE),
        ((5,), BLUE),
    ]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("text: the base case, colors: {base cse: red}", 'did you mean "base case"'),
        ("text: velocity, colors: {v: red}", "whole words"),
        (r"text: '$\color{accnt2} x$'", 'did you mean "accent2"'),
    ],
)
def test_mistakes_are_located(keys, expected):
    found = str(error(f"objects: [{{type: text, {keys}}}]"))
    assert expected in found and "scene.yaml:1:" in found


@pytest.mark.parametrize(
    ("top", "text", "piece"),
    [
        ("strings: {en: {a: force}, de: {a: Kraft}}", "'{a}'", "Kraft"),
        ("steps: [{change: {e.text: later}}]", "now", "later"),
        ("params: {a: {text: hoop}}", "'{a}'", "disc"),
        ("params: {a: {texts: [hoop, disc]}}", "'{a[0]}'", "disc"),
        ("params: {a: {texts: [hoop, disc]}}", "'a {a[t]}'", "a disc"),
        ("", "'{floor(9*t)}'", "7"),
    ],
)
def test_a_piece_that_the_text_may_show_is_no_mistake(top, text, piece):
    scene = load(
        f"size: 80x80\n{top}\nobjects: [{{type: text, id: e, text: {text}, colors: {{{piece}: red}}}}]"
    )
    assert not count(scene, RED)
