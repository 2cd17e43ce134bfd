"""The functions that read cells, and the mistakes that one can make with a grid."""

import numpy as np
import pytest

from tests.scenes import error, load, read


def text(keys="", top="", cells="[4, 3]", others=""):
    keys = ", ".join(filter(None, [keys, "fill: none" * (cells.startswith("[") and "fill" not in keys)]))
    view = "view: {x: [0, 8], y: [0, 3]}\n" * ("view" not in top)
    return f"{view}{top}\nobjects: [{{type: grid, id: g, cells: {cells}, {keys}}}, {others}]"


def test_cells_know_their_places_in_a_view_and_in_pixels():
    scene = load(text(top="view: {x: [8, 0], y: [0, 3]}"))
    assert read(scene, "[g.x, g.y, g.column, g.row]")[6] == [5, 1.5, 2, 1]
    scene = load("size: 400x300\nobjects: [{type: grid, id: g, cells: [4, 3], fill: red}]")
    assert read(scene, "[max(g.x), min(g.y)]") == [350, 50]


@pytest.mark.parametrize("shape", [(5, 4), (1, 3), (2, 1), (1, 1)])
@pytest.mark.parametrize(("boundary", "mode"), [("zero", "constant"), ("free", "edge"), ("wrap", "wrap")])
def test_stencils_agree_with_a_padded_array(shape, boundary, mode):
    (columns, rows), keys = shape, f"boundary: {boundary}, model: {{u(0): random()}}"
    scene = load(text(keys, cells=str(list(shape))))
    dx, dy, u = 8 / columns, 3 / rows, np.reshape(read(scene, "g.u"), (rows, columns))

    def at(i, j, odd=False):
        padded = np.pad(u, 2, mode)
        if odd and boundary == "zero":
            padded = 2 * padded - np.pad(u, 2, "edge")
        return padded[2 + j : 2 + j + rows, 2 + i : 2 + i + columns]

    east, west, north, south = (at(*way, odd=True) for way in ((1, 0), (-1, 0), (0, 1), (0, -1)))
    expected = {
        "laplace(g.u)": (east + west - 2 * u) / dx**2 + (north + south - 2 * u) / dy**2,
        "gradient(g.u).x": (east - west) / (2 * dx),
        "gradient(g.u).y": (north - south) / (2 * dy),
        "neighbors(g.u)": sum(at(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1)) - u,
        "shift(g.u, 2, -1)": at(2, -1),
    }
    for formula, values in expected.items():
        assert read(scene, formula) == pytest.approx(values.ravel().tolist(), abs=1e-12), formula


def test_sample_is_exact_for_a_plane_up_to_the_rim_and_holds_beyond():
    scene = load(text("model: {u(0): 2*x - y, step(0): column == 0}"))
    for x, y in [*np.random.default_rng(1).uniform(0, (8, 3), (10, 2)), (0, 0), (8, 3)]:
        assert read(scene, f"sample(g.u, [{x}, {y}])") == pytest.approx(2 * x - y)
    assert read(scene, "[sample(g.u, [99, 1]), sample(g.step, [0, 1])]") == [15, 1]
    assert read(scene, "sample(gradient(g.u), [4, 1.5])") == [2, -1]


def test_sample_wraps_and_serves_copies_and_other_grids():
    others = "{type: circle, id: c, count: 2, at: [1 + 2*index, 0]}, "
    others += "{type: grid, id: h, cells: 2, model: {v(0): 'sample(g.u, x)'}}"
    scene = load(text("boundary: wrap, model: {u(0): x}", cells="4", others=others))
    assert read(scene, "[sample(g.u, 8), sample(g.u, -5), sum(sample(g.u, c.x))]") == [4, 3, 4]
    assert read(scene, "h.v") == [2, 6]


def test_reductions_run_over_the_cells_from_inside_too():
    model = "{u(0): x, off: u - mean(u), most: 'max([u, 4])', k: 3, total: sum(self.u)}"
    scene = load(text(f"model: {model}", cells="4"))
    assert read(scene, "g.off") == [-3, -1, 1, 3]
    assert read(scene, "g.most") == [4, 4, 5, 7]
    assert read(scene, "[g.total, g.k, sum(g.k), sum(g.x*g.u), max(g.u - mean(g.u))]") == [16, 3, 12, 84, 3]
    assert list(scene.data(at=0)) == ["t", "min(g.u)", "mean(g.u)", "max(g.u)"]


def test_a_sum_may_run_over_offsets():
    scene = load(text("model: {u(0): 1, n: 'sum(shift(u, i) for i in [-2, -1, 0, 1, 2])'}", cells="6"))
    assert read(scene, "g.n") == [3, 4, 5, 5, 4, 3]


def test_a_users_own_name_hides_a_function_of_grids():
    assert read(load("model: {shift(a): a + 1, sample: 2, gradient: 3}"), "shift(sample*gradient)") == 7


U = "model: {u': laplace(u)}"


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        (text(cells="[100000, 100000]"), "10,000,000,000 cells: the limit is 2,100,000"),
        (text(cells="1e300"), "far too many cells"),
        (text(cells="2000000", others="{type: grid, cells: 2000000}"), "cells in all grids"),
        (text("model: {u(0): '[0 for k in range(9)]'}", cells="2000000"), "numbers in this grid"),
        (text(cells="[4, 0]"), "at least 1"),
        (text(cells="[2, 2, 2]"), "one or two numbers"),
        (text(cells="2.5"), "whole number"),
        (text(top="view: auto"), "needs a fixed range of x"),
        (text(top="view: {x: [0, 1], y: [t, 9]}"), "needs a fixed range of y"),
        (text("range: {x: [1, 1]}"), "this range is empty"),
        (text("fill: red", cells="4"), "one dimension draws nothing"),
        ("objects: [{type: grid, cells: [2, 2]}]", 'needs "fill"'),
        (text("boundary: periodic"), "wrap is periodic"),
        (text("model: {u': nabla^2*u}"), "gradient(u) or laplace(u)"),
        (text("count: 2"), 'a grid cannot have "count"'),
        (text("velocity: [1, 0]"), 'a grid cannot have "velocity"'),
        ("objects: [{type: group, count: 2, objects: [{type: grid, cells: 2}]}]", "inside what has copies"),
        (text(f"{U}, opacity: u"), '"opacity" is for the grid as a whole'),
        (text(f"{U}, boundary: absorb"), "no waves for its rim to absorb"),
        (text(U, "model: {a: g.u}"), "sample(g.u, [x, y])"),
        (text(U, "model: {a: laplace(t)}"), "there are none here"),
        (text(U, "model: {a: 'sample(t, 1)'}"), "name one"),
        (text("model: {u': 'shift(u, 0.5, 0)'}"), "whole numbers of cells"),
        (text(U, "events: [{at: 1, set: {g.u: 0}}]"), "only a grid's own events"),
        (text(f"{U}, events: [{{at: 1, set: {{a: u}}}}]", "model: {a(0): 0}"), "each cell would set a"),
        (text(f"{U}, events: [{{at: x, set: {{u: 1}}}}]"), "its times cannot differ"),
        (text(f"{U}, events: [{{at: 1, remove: true}}]"), "cells cannot be removed"),
        (text(f"{U}, fixed: {{where: x < 1, set: {{a: 1}}}}", "model: {a(0): 0}"), "not belong to the cells"),
        (text(f"{U}, fixed: {{where: x < 2, set: {{u: 1/(x - 1)}}}}"), "divides by zero"),
        (text(f"{U}, fixed: {{where: x < 1, set: {{v: 1}}}}"), 'unknown name "v"'),
        (text("model: {u': b.x}", others="{type: circle, id: b, radius: 1, rigid: true}"), "rigid, resting"),
    ],
    ids=lambda value: value[:30] if "\n" not in value and "objects" not in value else "",
)
def test_a_mistake_is_named_once_and_located(scene, words):
    (found,) = error(scene).diagnostics
    assert words in str(found) and found.span.line


def test_the_rim_is_zero_by_default():
    assert read(load(text("model: {u(0): 1}, range: {x: [0, 4]}", cells="4")), "laplace(g.u)") == [
        -2,
        0,
        0,
        -2,
    ]
