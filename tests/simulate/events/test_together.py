"""Events of copies with `together: true`."""

import pytest

from tests.scenes import error, load, read

CELLS = """
duration: 8
model: {total(0): 0}
objects:
  - type: circle
    id: cell
    count: 9
    radius: 1
    model: {v(0): %s}
    events: [%s]
"""
PASCAL = "set: {v: 'v + cell[(index - 1) % 9].v'}"


def test_all_read_before_any_is_set():
    scene = load(CELLS % ("index == 0", f"{{every: 1, together: true, {PASCAL}}}"))
    assert read(scene, "cell.v", 6.5) == [1, 6, 15, 20, 15, 6, 1, 0, 0]


def test_without_it_each_sees_those_before():
    assert read(load(CELLS % ("index == 0", f"{{every: 1, {PASCAL}}}")), "cell.v", 1.5) == [1] * 9


def test_guards_too_are_all_tested_first():
    spread = "{every: 1, together: true, if: 'cell[(index - 1) % 9].v', set: {v: 1}}"
    assert read(load(CELLS % ("index == 0", spread)), "cell.v", 2.5) == [1, 1, 1, 0, 0, 0, 0, 0, 0]


def test_each_mapping_of_a_list_is_set_for_all_before_the_next():
    event = "{at: 1, together: true, set: [{v: v - mean(cell.v)}, {v: v/max(cell.v)}]}"
    assert read(load(CELLS % ("index", event)), "cell.v", 2) == [n / 4 for n in range(-4, 5)]


@pytest.mark.parametrize("target", ["total", "'cell[0].v'"])
def test_a_variable_that_several_copies_could_set_is_refused(target):
    found = error(CELLS % (0, f"{{every: 1, together: true, set: {{{target}: 1}}}}"))
    assert "set only their own variables" in str(found)


def test_it_needs_copies():
    found = error("model: {n(0): 0}\nevents: [{every: 1, together: true, set: {n: 1}}]")
    assert "for an event of copies" in str(found)
