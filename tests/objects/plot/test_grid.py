"""How a grid is drawn, by itself and with the rest."""

import numpy as np
import pytest

from tests.scenes import load, read

BOARD = "{type: grid, id: g, cells: [4, 2], fill: 'white if (column + row) % 2 else black', smooth: false}"


def picture(text, time=0):
    return load(f"size: 80x40\nbackground: red\n{text}").frame(time, size=(80, 40))


@pytest.mark.parametrize(("view", "first_row"), [("", 0), ("view: {x: [0, 2], y: [0, 1]}", 1)])
def test_crisp_cells_fill_their_boxes_and_rows_grow_with_y(view, first_row):
    rows, columns = np.indices((40, 80)) // 20
    assert (picture(f"{view}\nobjects: [{BOARD}]")[..., 0] == 255 * ((rows + columns + first_row) % 2)).all()


def test_smooth_cells_blend_between_their_centres():
    row = picture("objects: [{type: grid, cells: [4, 1], fill: 'rgb(0, 3*x, 0)'}]")[20, :, 1]
    assert row[10:70] == pytest.approx(3 * (np.arange(10, 70) + 0.5), abs=1)


def test_smooth_cells_blend_from_row_to_row_whether_they_rise_or_fall():
    column = picture("objects: [{type: grid, cells: [1, 4], fill: 'rgb(240 - 6*y, 6*y, 0)'}]")[5:35, 40]
    rising = 6 * (np.arange(5, 35) + 0.5)
    assert column[:, :2] == pytest.approx(np.column_stack([240 - rising, rising]), abs=1)


def test_a_close_view_of_a_crisp_grid_shows_a_sharp_corner():
    grid = BOARD.replace("[4, 2]", "[1000, 1000], range: {x: [0, 1000], y: [0, 1000]}")
    pixels = picture(f"view: {{x: [499.9, 500.1], y: [499.95, 500.05]}}\nobjects: [{grid}]")[..., 1]
    assert [pixels[y, x] for y in (18, 21) for x in (38, 41)] == [255, 0, 0, 255]


def test_a_cell_with_no_colour_is_clear():
    pixels = picture("objects: [{type: grid, cells: [2, 1], smooth: false, fill: 'rgb(0, 0, sqrt(x - 35))'}]")
    assert (pixels[20, 10].tolist(), pixels[20, 70].tolist()) == ([255, 0, 0], [0, 0, 5])


def test_it_has_a_box_and_an_automatic_view_shows_it():
    scene = load(
        "view: auto\nobjects: [{type: grid, id: g, cells: [2, 2], range: {x: [50, 54], y: [1, 3]}, fill: blue}]"
    )
    assert read(scene, "[g.bbox.left, g.bbox.top]") == pytest.approx([50, 3])
    assert (scene.frame(0, size=(160, 90)) == (0, 0, 255)).all(axis=2).mean() > 0.5


def test_it_works_in_a_panel_and_in_a_defined_type():
    pixels = picture(
        """
define:
  sheet:
    params: {level: 0}
    objects: [{type: grid, id: g, cells: [2, 2], model: {u': level}, fill: 'rgb(0, u, 0)'}]
objects:
  - {type: panel, area: left, objects: [{type: sheet, level: 100}]}
  - {type: panel, area: right, objects: [{type: sheet, level: 200}]}""",
        time=0.5,
    )
    assert pixels[20, [20, 60], 1].tolist() == [50, 100]


@pytest.mark.slow
def test_steps_run_it_change_its_colours_and_run_it_again():
    text = """
params: {k: 100}
objects: [{type: grid, id: g, cells: [2, 2], model: {u': k}, fill: 'rgb(0, u, 0)'}]
steps:
  - {run: {until: mean(g.u) > 50}, wait: 0.5}
  - {change: {g.fill: 'rgb(0, 0, u)'}, duration: 1, wait: 0.5}
  - {rerun: {k: 10}, run: 1, duration: 1}"""
    assert [picture(text, time)[20, 40].tolist() for time in (0.9, 2.2, 4)] == [
        [0, 50, 0],
        [0, 0, 50],
        [0, 0, 10],
    ]
