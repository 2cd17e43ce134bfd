import pickle

import numpy as np
import pytest

from animc.api import Scene, load
from animc.bind.measurements import LinearInterpolator
from animc.diagnostics import InputError
from animc.pipeline.loaded_scene import load_scene
from tests.samples import SAMPLES, needs_samples

DROP = "Time (s);y;note\n3;10;start\n3,5;;lost\n4;8;\n6;2;end\n"
NAMED = {"columns": {"t": "Time (s)", "h": "y"}, "offset": -3}


@pytest.fixture
def scene(tmp_path):
    def make(text=DROP, run=NAMED, series=None, **keys):
        (tmp_path / "drop.csv").write_text(text, encoding="utf-8")
        plots = [{"type": "plot", "series": [{"data": "run", **series}]}] if series else []
        data = {"run": {"file": str(tmp_path / "drop.csv"), **run}}
        return {"duration": 4, "data": data, "objects": plots, **keys}

    return make


def points(source):
    plan = load_scene(source, {}).plan
    series = plan.scene.children[0].part("series")
    return [array.tolist() for array in series.values["points"][:3]]


def test_a_column_is_interpolated_over_empty_cells_and_holds_its_ends(scene):
    assert load(scene()).data("run.h", at=[0, 0.5, 2, 4])["run.h"].tolist() == [10, 9, 5, 2]
    late = scene(run={**NAMED, "offset": "lag"}, params={"lag": -2})
    assert load(late).data("run.h", at=[0, 1.5])["run.h"].tolist() == [10, 9]


def test_a_model_integrates_a_column(scene):
    area = load(scene(model={"s'": "run.h"})).data("s", at=3)["s"][0]
    assert area == pytest.approx(9 + 10, abs=1e-9)


def test_floats_and_arrays_give_the_same_bits():
    random = np.random.default_rng(1)
    times, values = np.sort(random.integers(0, 50, 80)) / 7, random.normal(size=80)
    line, now = LinearInterpolator(times, values), random.uniform(-1, 8, 300)
    assert line(now).tolist() == [line(t) for t in now.tolist()]
    assert line(now) == pytest.approx(np.interp(now, times, values))


def test_a_series_has_the_measured_points(scene):
    assert points(scene(series={"y": "k*h"}, params={"k": 2})) == [[0, 1, 3], [0, 1, 3], [20, 16, 4]]
    assert points(scene(series={"x": "h", "y": "t^2"})) == [[0, 1, 3], [10, 8, 2], [0, 1, 9]]
    assert points(scene(run={**NAMED, "offset": -4}, series={"y": "run.h"})) == [[0, 2], [0, 2], [8, 2]]


def test_a_table_without_times_shows_all_of_its_points(scene):
    assert points(scene("U,I\n2,4\n1,3\n", {}, {"x": "U", "y": "I"})) == [[0, 0], [2, 1], [4, 3]]


def test_a_film_carries_its_data(scene, tmp_path):
    packed = pickle.dumps(load_scene(scene(model={"s'": "run.h"}), {}))
    (tmp_path / "drop.csv").unlink()
    assert Scene(pickle.loads(packed)).data("run.h", at=1)["run.h"] == 8


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"text": "Time (s);y\n1;1\n3;1\n\n2;1\n"}, r"row 5 goes back, from 3 to 2\n.*drop.csv:5:1"),
        ({"text": "Time (s);y\n1;1\n2;1\n3;high\n4;1\n"}, 'row 4, column "y" is not a number'),
        ({"run": {"columns": {"t": "Time"}}}, r'did you mean "Time \(s\)"'),
        ({"run": {"columns": {"Time (s)": "t"}}}, "your name comes first"),
        ({"run": {"offset": 1}}, "and there is none"),
        ({"run": {**NAMED, "offset": "t"}}, "must not change"),
        ({"run": {"decimal": ";"}}, "not a decimal mark"),
        ({"run": {}, "model": {"a": "run.y"}}, "name the column of times"),
        ({"model": {"a": "run.hh"}}, 'has no column "hh"'),
        ({"series": {"y": "h - s"}, "model": {"s'": 1}}, "only params and the columns"),
        ({"series": {"y": "1/(h - 8)"}}, "no finite value in row 4"),
        ({"series": {"y": "h", "data": "ran"}}, 'did you mean "run"'),
        ({"series": {"y": "h"}, "run": {**NAMED, "offset": -9}}, "no points to show"),
    ],
)
def test_a_mistake_gives_one_error(scene, changes, message):
    with pytest.raises(InputError, match=message) as caught:
        load(scene(**changes))
    assert len(caught.value.diagnostics) == 1


@needs_samples
@pytest.mark.parametrize(
    ("file", "columns", "t", "expected"),
    [
        ("data1_avimeca3.txt", {}, 0.06, 321),
        ("data2_avimeca3.txt", {}, 0.04, -0.21),
        ("data_regavi.txt", {}, 0.16, 1.25),
        ("phyphox Raw Data.csv", {"t": "Time (s)", "y": "Absolute acceleration (m/s^2)"}, 0, 0.07102915),
    ],
)
def test_files_from_instruments(file, columns, t, expected):
    run = {"file": str(SAMPLES / "measurements" / file), "columns": columns}
    found = load({"duration": 1, "data": {"run": run}}).data("run.y", at=t)["run.y"][0]
    assert found == pytest.approx(expected)


TWO_RUNS = "Run #1,,Run #2,Run #2\nTime (s),y,Time (ms),y\n0,0,0,1\n0.5,5,500,2\n1,10,,\n"


@pytest.mark.parametrize(
    ("t", "h", "expected"), [("A", "B", 5), (1, 2, 5), ("C", "D", 2), ("Time (ms)", 4, 2)]
)
def test_a_column_is_named_by_its_letter_or_number(scene, t, h, expected):
    assert load(scene(TWO_RUNS, {"columns": {"t": t, "h": h}})).data("run.h", at=0.5)["run.h"] == expected


def test_repeated_headings_are_told_apart_in_the_error(scene):
    with pytest.raises(InputError, match='letter or number: B or 2, or D or 4 under "Run #2"'):
        load(scene(TWO_RUNS, {"columns": {"t": "A", "h": "y"}}))


@pytest.mark.parametrize("cell", ["n/a", "#N/A", "#NV", "#Н/Д"])
def test_a_value_that_is_not_available_is_skipped_with_a_notice(scene, cell):
    loaded = load_scene(scene(f"h,t\n0,0\n{cell},1\n10,2\n", {}, model={"s": "run.h"}), {})
    (found,) = loaded.warnings
    assert (found.severity, found.span.line) == ("notice", 3)
    assert f'"{cell}" in row 3, column "h" is not a number' in found.message
    assert Scene(loaded).data("s", at=1)["s"] == 5
