import numpy as np
import pytest

from tests.compose.staged import Staged
from tests.scenes import error, load, read

TABLE = 'data: {run: {rows: {F: [1, 2, 3, 6], x: [0.5, "", 1.5, 4]}}}\n'


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("run.F[3] + run.x[0]", 6.5),
        ("run.F[floor(t)]", 2),
        ("len(run.F)", 4),
        ("[sum(run.F), mean(run.F), min(run.x), max(run.x)]", [12, 3, 0.5, 4]),
        ("mean(run.x)", 2),
        ("sum(run.F * run.x)", 29),
        ("sum((run.F - mean(run.F))^2)", 14),
        ("sum((run.F - t*mean(run.F))^2)", 14),
        ("max(run.F - run.F[0])", 5),
    ],
)
def test_rows(formula, expected):
    assert read(load(TABLE), formula, 1) == expected


def test_each_copy_reads_its_row():
    scene = load(
        TABLE + "objects: [{type: circle, id: c, count: len(run.F), at: ['run.F[index]', sum(index*run.F)]}]"
    )
    assert read(scene, "c.at") == [[1, 0], [2, 12], [3, 24], [6, 36]]


def test_lists_and_copies_still_read_a_column_at_t():
    scene = load("""
        data: {a: {rows: {t: [0, 1], h: [0, 10]}}, b: {rows: {t: [0, 1], h: [4, 4]}}}
        objects: [{type: circle, id: c, count: 2, at: [index, 0]}]""")
    assert read(scene, "[max([a.h, b.h]), sum(c.x + a.h), max(a.h, 1), max(a.h)]", 0.5) == [5, 11, 5, 10]


def test_error_bars_are_drawn_and_fit_the_view():
    scene = Staged(
        f"duration: 1\n{TABLE}objects: [{{type: plot, series: [{{data: run, x: F, y: x, x_error: F/2, y_error: 200%}}]}}]"
    )
    level, upright = (scene.in_view(path.points).reshape(-1, 6, 2)[:, :2] for path in scene.lines(0))
    assert level[-1] == pytest.approx(np.array([(3, 4), (9, 4)]))
    assert upright[:, :, 1] == pytest.approx(np.array([(-0.5, 1.5), (-1.5, 4.5), (-4, 12)]))
    view = scene.viewport()
    assert view.ends(0)[1] >= 9 and view.ends(1)[0] <= -4 and view.ends(1)[1] >= 12


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TABLE + "model: {a: 'run.F[4]'}", "no row 4"),
        (TABLE + "model: {a: 'run.x[1]'}", "empty in row 1"),
        (TABLE + "model: {a: sum(run.G)}", 'no column "G"'),
        (TABLE + "model: {a: sum(1/(run.F - 1))}", "divides by zero"),
        (TABLE + "model: {a: run.F}", "mean(run.F)"),
        (TABLE + "objects: [{type: plot, series: [{data: run, y: F}]}]", 'give it an "x"'),
        (TABLE + "objects: [{type: plot, series: [{data: run, x: F, y: x, y_error: -1}]}]", "is negative"),
        ("objects: [{type: plot, series: [{y: t, y_error: 1}]}]", 'without "data"'),
        ("data: {run: {rows: {F: [1, 2], x: [0,5, 1,1]}}}", '"F" has 2 values, but "x" has 4'),
        ("data: {run: {rows: {F: [1, 2 N]}}}\nmodel: {a: sum(run.F)}", '"2 N" in row 2'),
        ("data: {run: {sheet: 1}}", 'needs "file" or "rows"'),
    ],
)
def test_mistakes(text, expected):
    assert expected in str(error(text))
