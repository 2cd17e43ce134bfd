"""Networks."""

import subprocess
import sys

import numpy as np
import pytest

import animc
from animc.compose.composer import Composer
from animc.scenegraph.nodes import TextNode
from animc.scenegraph.parts import leaves
from tests.scenes import error, findings, load, read
from tests.tracing.programs import staged

LINKS = "links: [[A, B, 4], [C, B, 2.5], [C, A, 1]]"
RED, BLUE = (255, 0, 0, 1), (0, 0, 255, 1)


def text_of(keys, top=""):
    return f"{top}\nobjects:\n  - {{type: network, id: net, {keys}}}\n"


def parts(scene, name, time=0.0, size=None):
    loaded = scene._scene
    node = Composer(loaded.run, loaded.layout, size or loaded.size).tree(time)[1].part("net")
    return [child for child in node.children if child.name == name]


def words(nodes):
    texts = (leaf for node in nodes for leaf, _ in leaves(node) if isinstance(leaf, TextNode))
    return ["".join(piece.text for piece in text.block.pieces) for text in texts]


def middles(nodes):
    boxes = np.array([node.children[0].bounds() for node in nodes])
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def strokes(scene):
    return [next(leaves(link))[0].pen.paint for link in parts(scene, "link")]


def test_the_side_of_a_brace_is_no_side_of_the_stage():
    brace = "  - {type: brace, from: [50, 50], to: [50, 200], side: left}"
    assert read(load(text_of(LINKS) + brace), "net.bbox.left") == read(load(text_of(LINKS)), "net.bbox.left")


def test_names_and_weights_are_shown_as_typed():
    scene = load(text_of("links: [[no, 007, 1.50], [007, '{x}'], [שלום]]"))
    assert words(parts(scene, "node")) == ["no", "007", "{x}", "שלום"]
    assert words(parts(scene, "weight")) == ["1.50"]


def test_fill_and_label_read_the_node():
    scene = load(text_of(f"{LINKS}, fill: red if node == 'B' and t > 0.5 else blue, label: '{{node}}!'"))
    assert [node.children[0].fill for node in parts(scene, "node", 0.75)] == [BLUE, RED, BLUE]
    assert words(parts(scene, "label")) == ["A!", "B!", "C!"]


def test_names_that_are_all_numbers_are_numbers():
    scene = load(text_of("links: [[2, 0], [0, 1]], label: '{cost[node]}'", "params: {cost: [5, 6, 7]}"))
    assert words(parts(scene, "label")) == ["7", "5", "6"]


@pytest.mark.parametrize(("directed", "expected"), [("false", [BLUE, RED, BLUE]), ("true", [BLUE] * 3)])
def test_only_a_directed_link_minds_the_order_of_its_ends(directed, expected):
    stroke = "stroke: red if tail == 'B' and head == 'C' else blue"
    assert strokes(load(text_of(f"{LINKS}, directed: {directed}, {stroke}"))) == expected


def test_stroke_reads_the_weight():
    assert strokes(load(text_of(f"{LINKS}, stroke: red if weight > 2 else blue"))) == [RED, RED, BLUE]


def test_an_arrow_ends_on_the_rim_of_its_head():
    scene = load(text_of("links: [[A, B]], directed: true, positions: {A: [100, 50], B: [400, 50]}"))
    tip = parts(scene, "link")[0].children[1].path.points[0]
    assert tip == pytest.approx([parts(scene, "node")[1].bounds()[0], 50], abs=0.1)


def test_positions_are_coordinates_or_fill_an_area():
    keys, view = (
        f"{LINKS}, positions: {{C: [4, 3], A: [0, 0], B: [4, 0]}}",
        "view: {x: [-8, 8], y: [-4.5, 4.5]}",
    )
    expected = np.array([(640, 360), (960, 360), (960, 120)])
    assert middles(parts(load(text_of(keys, view)), "node")) == pytest.approx(expected)
    a, b, c = middles(parts(load(text_of(f"{keys}, area: right", view)), "node"))
    assert (b[0] - a[0]) / (b[1] - c[1]) == pytest.approx(4 / 3) and 640 < a[0] < 720 and 1200 < b[0] < 1280


def test_positions_too_close_are_warned_of():
    (found,) = findings(text_of("links: [[A, B]], positions: {A: [0, 0], B: [1, 0]}"))[1]
    assert "overlap" in found


def test_it_keeps_clear_of_a_listing_and_a_title():
    others = "  - {type: code, text: x}\n  - {type: text, id: title, area: top, text: Title}"
    scene = load(text_of(f"{LINKS}, layout: circle, font_size: 90") + others)
    assert read(scene, "net.bbox.left") > 640 and read(scene, "net.bbox.top") > read(
        scene, "title.bbox.bottom"
    )


def test_the_layout_is_the_same_at_any_size_and_while_labels_change():
    scene = load(text_of(f"{LINKS}, label: '{{10^(4*t):.0f}}'"))
    large, small = middles(parts(scene, "node")), middles(parts(scene, "node", 0.9, (320, 180)))
    assert small * 4 == pytest.approx(large)


def test_a_step_changes_the_colour_of_each_node():
    scene = load(
        text_of(f"{LINKS}, fill: blue", "steps: [{change: {net.fill: red if node == 'A' else blue}}]")
    )
    assert [node.children[0].fill for node in parts(scene, "node", 0.5)] == [(127.5, 0, 127.5, 1), BLUE, BLUE]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("links: []", "needs a node"),
        ("links: [[A, B, 1,5]]", "as in 1.5"),
        ("links: [A, B]", "expected a list"),
        ("links: 3", "expected a list of links"),
        (f"{LINKS}, positions: {{A: [0, 0]}}", '"B" has no position'),
        (f"{LINKS}, positions: {{a: [0, 0]}}", 'no node "a"'),
        (f"{LINKS}, fill: red if node == A else blue", "put quotes around"),
        (f"{LINKS}, fill: red if node == 'a' else blue", 'no node "a"'),
        (f"{LINKS}, stroke: red if node == 'A' else blue", "tail"),
        (f"{LINKS}, velocity: [1, 0]", 'cannot have "velocity"'),
        (f"links: {[[n] for n in range(101)]}", "the limit is 100"),
    ],
    ids=range(11),
)
def test_mistakes(keys, message):
    assert message in str(error(text_of(keys)))


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    program = tmp_path_factory.mktemp("network") / "graphs.py"
    lines = [
        'weighted = {"A": {"B": 4}, "B": {"A": 4, "C": 2}, "C": {"B": 2}}',
        'pairs = {"A": [(4, "B")], "B": [("C", 2)]}',
        'rows = [(4, "A", "B"), ("B", "C", 2)]',
        "matrix = [[0, 1], [1, 0]]",
        'dist = {"A": 0, "B": float("inf")}',
    ]
    program.write_text("\n".join(lines), encoding="utf-8")
    subprocess.run([sys.executable, "-m", "animc", "trace", program], check=True, capture_output=True)
    return f"duration: 9\ndata: {{run: '{program.with_suffix('.trace.json')}'}}"


@pytest.mark.slow
@pytest.mark.parametrize(("variable", "has_arrows"), [("weighted", False), ("pairs", True), ("rows", False)])
def test_links_from_a_traced_program(traced, variable, has_arrows):
    scene = load(text_of(f"links: run.{variable}, label: '{{run.dist[node]}}'", traced))
    assert words(parts(scene, "node")) == ["A", "B", "C"] and words(parts(scene, "weight")) == ["4", "2"]
    assert [hasattr(link, "children") for link in parts(scene, "link")] == [has_arrows] * 2
    assert words(parts(scene, "label", 8)) == ["0", "∞"]


@pytest.mark.slow
def test_variables_stand_under_it_beside_a_listing(traced):
    others = "  - {type: code, text: x}\n  - {type: variables, id: shown, of: run}"
    scene = load(text_of("links: run.weighted, layout: circle, font_size: 90", traced) + others)
    assert read(scene, "net.bbox.bottom") < read(scene, "shown.bbox.top")
    assert min(read(scene, "net.bbox.left"), read(scene, "shown.bbox.left")) > 640


@pytest.mark.slow
@pytest.mark.parametrize("variable", ["matrix", "dist"])
def test_a_variable_that_is_no_network(traced, variable):
    assert "which is no network" in str(error(text_of(f"links: run.{variable}", traced)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "top"),
    [
        ("label: a", "steps: [{show: net}, {change: {net.label: '{node}'}}, {highlight: 'net[\"A\"]'}]"),
        ("directed: true, dash: 6", "steps: [{zoom: 'net[\"B\"]'}, {highlight: net}, {hide: net}]"),
        ("count: 2, at: [300 + 600*index, 360], label: '{index + t:.1f}', rotation: t", "duration: 3"),
        ("positions: {A: [0, 0], B: [1e-9, 0], C: [0, 2e-9]}", "duration: 3\nview: auto"),
        ("fill: none, stroke: none, area: [0, 0, 50%, 10*t]", "duration: 3"),
    ],
    ids=range(5),
)
def test_it_works_with_the_rest(keys, top):
    scene = load(text_of(f"{LINKS}, {keys}", top))
    frames = [scene.frame(time, size=240) for time in (0.5, 1.5, 2.5)]
    assert any(frame.min() < 250 for frame in frames)
    assert np.array_equal(load(text_of(f"{LINKS}, {keys}", top)).frame(1.5, size=240), frames[1])


def test_a_character_that_no_font_has_is_located():
    with pytest.raises(animc.AnimcError, match=r"(?s)no font has.*scene.yaml:2"):
        load(text_of("links: [[\u1b05, B]]")).frame(size=64)


def test_a_missing_child_is_no_node():
    one = staged(
        "tree = {'A': ['B', None], 'B': [None, None]}", "objects: [{type: network, links: run.tree}]"
    )
    entity = one.loaded.plan.scene.children[0]
    assert entity.spec.network(entity).names == ("A", "B")


def test_the_layout_may_be_a_tree_or_a_circle():
    links = "links: [[R, L], [R, M], [L, P], [L, Q]]"
    r, left, m, p, q = middles(parts(load(text_of(f"{links}, layout: tree")), "node"))[:, 1]
    assert r < left == pytest.approx(m) and m < p == pytest.approx(q)
    around = middles(parts(load(text_of(f"{links}, layout: circle")), "node"))
    assert np.ptp(np.hypot(*(around - around.mean(axis=0)).T)) < 0.01
