import random
import re
from datetime import UTC, datetime, timedelta, timezone

import pytest

from animc.api import Scene
from animc.diagnostics import InputError
from animc.pipeline.loaded_scene import load_scene
from tests.scenes import findings, read

PLOT = [{"type": "plot", "series": [{"data": "run", "y": "h"}]}]


@pytest.fixture
def loaded(tmp_path):
    def make(text, scene=None, **keys):
        (tmp_path / "a.csv").write_text(text, encoding="utf-8")
        data = {"run": {"file": str(tmp_path / "a.csv"), **keys}}
        return load_scene({"duration": 2, "data": data, **(scene or {})}, {})

    return make


@pytest.fixture
def times(loaded):
    """The seconds that a column of cells is read as, and what is said about it."""

    def read(cells, heading="t", **keys):
        rows = "".join(f"{cell};{row}\n" for row, cell in enumerate(cells))
        found = loaded(f"{heading};h\n{rows}", columns={"t": heading}, **keys)
        return seconds(found), [f"{one.message}: {one.hint}" for one in found.warnings]

    return read


def seconds(loaded):
    return loaded.plan.scene.scope.names["run"].column("t").tolist()


def height(loaded, t):
    return Scene(loaded).data("run.h", at=t)["run.h"][0]


HEADINGS = {
    1e-9: "t (ns)|t / 10^-9 s",
    1e-6: "Time (µs)|Time (μs)|Time(uS)|time_us|t, мкс|micros|時間（マイクロ秒）|t (×10⁻⁶ s)",
    1e-3: "Time (ms)|Time [msec]|t/ms|t in ms|Zeit t / ms|time_ms|timeMs|millis|ms|Time ms|Время, мс|時間[ミリ秒]|"
    "時間ms|時間（ｍｓ）|זמן (מילי-שניות)|זמן [ms]|Time (ms) Run #1|Time (Run 1, ms)|Time (ms since start)|t (1e-3 s)",
    1: "t|Time|Time (s)|TIME (S)|t in s|Zeit|Время, с|Время, c|時間|時刻 [s]|経過時間(秒)|זמן (שניות)|זמן|t_A|Time A|d|Time in a vacuum|"
    "seconds_elapsed|Time of day|Time (UTC)|Time (Run 1)|Time (s) in steps of 10 ms|Time, day 2 (s)|Time in water",
    60: "Time (min)|Latest: Time (min)|Zeit in Minuten|t [min.]|Minutes|Время (мин)|Время в минутах|時間（分）|"
    "時間〔分〕|זמן (דקות)|זמן בדקות|זמן (דק׳)|זמן [דק']",
    3600: "Time (h)|t/h|t in h|time_h|Hours|Zeit (Std.)|t, ч|経過時間(時間)|זמן (שעות)",
    86400: "t (d)|Zeit in Tagen|Days|t, сут|時間(日)|זמן (ימים)",
    31557600: "t (years)|t in a|Zeit in Jahren|Время, лет|時間(年)|זמן בשנים",
}


@pytest.mark.parametrize(
    ("heading", "unit"), [(heading, unit) for unit, all_ in HEADINGS.items() for heading in all_.split("|")]
)
def test_a_heading_gives_the_unit(times, heading, unit):
    assert times([0, 2, 500], heading) == (pytest.approx([0, 2 * unit, 500 * unit], rel=1e-15, abs=0), [])


@pytest.mark.parametrize(
    "header",
    [
        "t;h\nms;m",
        "t;h\n(ms);(m)\n",
        "Fall\nt;h\n[ms];[mbar]",
        "t;h\nms;mbar",
        "t;h\nмс;Па",
        "t;h\nミリ秒;メートル",
        "t;h\nin ms;in m",
        "t;h;note\nms;mbar;",
        "t;h;note\nMillisekunden;Meter",
        "# t;h\n# ms;m",
    ],
)
def test_a_row_of_units_gives_the_unit(loaded, header):
    note = ";fine" * ("note" in header)
    assert height(loaded(f"{header}\n0;0{note}\n500;5{note}\n1000;10{note}\n"), 0.5) == 5


def test_a_row_of_units_may_leave_out_the_times(loaded):
    assert height(loaded("t;h;v\n;mbar;Ohm\n0:00.0;0;1\n0:01.0;10;1\n"), 0.5) == 5


def test_an_oscilloscope_keeps_the_names_in_its_second_row(loaded):
    found = loaded("x-axis,1\nsecond,Volt\n0,0\n1,10\n", columns={"t": "second"})
    assert Scene(found).data("run.Volt", at=0.5)["run.Volt"] == 5


@pytest.mark.parametrize(
    ("unit", "last"), [("s", 30), ("h", 108000), ("µs", 3e-5), ("1/30", 1), ("20ms", 0.6)]
)
def test_time_unit_overrides_the_heading(times, unit, last):
    assert times([0, 30], "Time (ms)", time_unit=unit) == ([0, last], [])


@pytest.mark.parametrize("heading", ["t (frames)", "Time (m)", "Year", "Tag", "t (10 ms)", "Zeit (min:s)"])
def test_a_doubtful_unit_is_left_as_seconds_with_a_warning(times, heading):
    found, (warning,) = times([0, 30], heading)
    assert found == [0, 30]
    assert "time_unit: s" in warning
    assert times([0, 30], heading, time_unit="s") == ([0, 30], [])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("00:00.0|00:00.5|01:01.0", [0, 0.5, 61]),
        ("00:05,1|00:05,3", [5.1, 5.3]),
        ("0:00|29:30|75:00", [0, 1770, 4500]),
        ("0|59.5|1:00.25", [0, 59.5, 60.25]),
        ("59:59|1:00:01", [3599, 3601]),
        ("0:00:10|0:01:00|25:00:00", [10, 60, 90000]),
        ("14:05:30.1|14:05:30.3||14:06:00", [0, 0.2, None, 29.9]),
        ("14:03:22:100|14:03:22:350", [0, 0.25]),
        ("23:59:59|00:00:01|12:00:00|23:00:00|08:00:00", [0, 2, 43201, 82801, 115201]),
        ("23:50|00:10", [0, 1200]),
        ("11:59 AM|12:01 PM|11:59 p.m.|12:01\u202fAM", [0, 120, 43200, 43320]),
        ("9:05 Uhr|9:07 Uhr", [0, 120]),
        ("午前11:59|午後0:01", [0, 120]),
        ("9時05分|9時07分30秒", [0, 150]),
        ("１４：０５：３０|１４：０５：３１", [0, 1]),
        ("2024-02-28|2024-03-01", [0, 172800]),
        ("2026-01|2026-02", [0, 31 * 86400]),
        ("2026-03-01|2026-03-01 00:30", [0, 1800]),
        ("2026-03-29T01:59:00+01:00|2026-03-29T03:01:00+02:00|2026-03-29T01:02Z", [0, 120, 180]),
        ("2026/3/1 9:05|2026/3/2 9:05", [0, 86400]),
        ("2026年3月1日 9:05|2026年3月1日9:06", [0, 60]),
        ("01.02.2026|01.03.2026", [0, 28 * 86400]),
        ("31.12.99, 23:59|01.01.00, 00:00", [0, 60]),
        ("01/02/2026|13/02/2026", [0, 12 * 86400]),
        ("01/02/2026|01/13/2026", [0, 11 * 86400]),
        ("01/02/2026 10:00|01/02/2026 10:01", [0, 60]),
    ],
)
def test_clock_readings_and_dates(times, cells, expected):
    found, said = times(cells.split("|"))
    assert ([None if time != time else time for time in found], said) == (expected, [])


@pytest.mark.slow
def test_whatever_strftime_writes_is_read_back(times):
    chance = random.Random(1)
    forms = ["%Y-%m-%dT%H:%M:%S.%f%z", "%Y/%m/%d %H:%M:%S,%f", "%d.%m.%Y %H:%M:%S.%f", "%H:%M:%S.%f"]
    forms += ["%m/%d/%Y %I:%M:%S.%f %p", "%d-%m-%y %H:%M:%S.%f"]
    for _ in range(60):
        form = chance.choice(forms)
        start = datetime(2020, 1, 1, chance.randint(1, 23), tzinfo=UTC) + timedelta(chance.randrange(3000))
        steps = sorted(timedelta(seconds=chance.uniform(0, 43000)) for _ in range(4))
        zones = [timezone(timedelta(minutes=30 * chance.randint(-20, 20) * ("%z" in form))) for _ in range(5)]
        steps.insert(0, timedelta())
        cells = [
            (start + step).astimezone(zone).strftime(form) for step, zone in zip(steps, zones, strict=True)
        ]
        keys = {"date_order": order} if (order := {"%m/": "mdy", "%d-": "dmy"}.get(form[:3])) else {}
        assert times(cells, **keys) == ([step.total_seconds() for step in steps], [])


def test_two_fields_may_be_hours_or_minutes(times):
    cells, as_minutes, as_hours = ["14:30", "14:45"], ([870, 885], []), ([0, 900], [])
    found, (warning,) = times(cells)
    assert found == [870, 885]
    assert re.search("minutes and seconds.*time_unit: h.*time_unit: min", warning)
    assert times(cells, time_unit="min") == times(cells, "t (mm:ss)") == times(cells, "t (min)") == as_minutes
    assert times(cells, time_unit="h") == times(cells, "t (hh:mm)") == times(cells, "Uhrzeit") == as_hours


def test_three_fields_may_start_with_minutes(times):
    assert "time_unit: min" in times(["00:00:00", "01:30:00"], "t (mm:ss)")[1][0]
    assert times(["00:00:00", "01:30:75"], time_unit="min") == ([0, 90.75], [])


def test_an_ambiguous_date_is_asked_about(times):
    cells = ["01/02/2026", "01/03/2026"]
    with pytest.raises(
        InputError, match=r"(?s)row 2.*day or the month first.*date_order: dmy or date_order: mdy"
    ):
        times(cells)
    assert times(cells, date_order="dmy")[0] == [0, 28 * 86400]
    assert times(cells, date_order="mdy")[0] == [0, 86400]


def test_a_date_in_the_next_column_counts(loaded):
    assert seconds(loaded("date,t,h\n2026-03-01,08:00,1\n,09:00,2\n2026-03-03,09:00,3\n")) == [
        0,
        3600,
        176400,
    ]
    assert seconds(loaded("date,t,h\n2026-03-01,0:00:00,1\n2026-03-02,0:00:30,2\n")) == [0, 30]


@pytest.mark.parametrize(
    "text",
    [
        "00:00.0,0\n00:00.5,5\n00:01.0,10\n",
        "Fall\nt h\n00:00,0 0,0\n00:00,5 5,0\n00:01,0 10,0\n",
        "Run 1,Run 1\nt,h\nmm:ss,m\n00:00,0\n00:01,10\n",
        "t,h,note\nhh:mm:ss,m\n14:00:00,0,go\n14:00:01,10,stop\n",
    ],
)
def test_a_table_of_clock_readings_keeps_its_first_row(loaded, text):
    found = loaded(text, columns={"t": "A", "h": 2})
    assert (height(found, 0), height(found, 0.5), found.warnings) == (0, 5, [])


@pytest.mark.parametrize(
    ("cells", "keys", "cause"),
    [
        ("0:00.0|soon|0:01.0", {}, '"soon" in row 3, column "t" is not a time'),
        ("0|01.05.2026|2", {}, '"01.05.2026" in row 3, column "t" is not a number'),
        ("14:00:00|5", {}, "row 3.* is not a time"),
        ("00:00:10|00:00:75", {}, "(?s)row 3.* is not a time.*time_unit: min"),
        ("2026-02-28|2026-02-30", {}, "row 3.* no possible date"),
        ("13/01/2026|01/13/2026", {}, "row 3.* no possible date"),
        ("13/01/2026", {"date_order": "mdy"}, "row 2.* no possible date"),
        ("2026-03-01 10:00Z|2026-03-01 11:00", {}, "row 3.* has no time zone"),
        ("2026-03-01 10:00|11:00", {}, "row 3.* has no date"),
        ("12:59:00|1:00:00", {}, "row 3 goes back, from 12:59:00 to 1:00:00"),
        ("0|1", {"time_unit": "m"}, '"m" is not a unit of time'),
        ("0|1", {"time_unit": "0"}, '"0" is not a unit of time'),
    ],
)
def test_a_time_that_cannot_be_read(times, cells, keys, cause):
    with pytest.raises(InputError, match=cause):
        times(cells.split("|"), **keys)


def keys_in(hint):
    return dict(re.findall(r"(offset|time_unit|simulate): ([^\s;]+)", hint))


@pytest.mark.parametrize(
    ("heading", "cells", "keys"),
    [
        ("t", "1772360102.0 1772360102.5 1772360103.0", {}),
        ("t", "1772360102.123456 1772360102.623456 1772360103.123456", {"offset": 7}),
        ("t", "1772360102123 1772360102623 1772360103123", {}),
        ("t", "1772360102123456789 1772360102623456789 1772360103123456789", {}),
        ("t (ms)", "1772360102123 1772360102623 1772360103123", {}),
        ("t", "46082.5 46082.500005787037 46082.500011574074", {}),
        ("t", "35:02.1 35:02.6 35:03.1", {}),
        ("t", "-10 -9.5 -9", {}),
    ],
)
@pytest.mark.parametrize("use", [{"objects": PLOT}, {"model": {"s'": "run.h"}}])
def test_the_offset_that_is_offered_brings_the_rows_into_the_run(loaded, heading, cells, keys, use):
    text = f"{heading},h\n" + "".join(f"{cell},{5 * row}\n" for row, cell in enumerate(cells.split()))
    keys = {"columns": {"t": heading}, **keys}
    try:
        (found,) = loaded(text, use, **keys).warnings
        assert 'no row of "run" falls in the run' in found.message
    except InputError as error:
        (found,) = error.diagnostics
        assert "no points to show" in found.message
    mended = loaded(text, use, **keys | keys_in(found.hint))
    assert (seconds(mended)[0], height(mended, 0.5), mended.warnings) == (0, pytest.approx(5, abs=1e-5), [])


def test_the_run_is_what_the_clock_covers(loaded):
    text = "t,h\n10,0\n20,5\n"
    assert not loaded(text, {"objects": PLOT, "clock": "10*time"}).warnings
    assert (
        "t from 0 to 5 s"
        in loaded(text, {"objects": PLOT, "duration": 20, "clock": "time/4"}).warnings[0].message
    )
    assert not loaded(text).warnings  # nothing uses it
    assert not loaded("t,h\n-1,0\n9,5\n", {"model": {"s'": "run.h"}}).warnings


def test_the_data_of_an_inner_scene_is_checked(tmp_path):
    (tmp_path / "a.csv").write_text("t,h\n10,0\n20,5\n", encoding="utf-8")
    (tmp_path / "in.yaml").write_text("duration: 1\ndata: {run: a.csv}\nmodel: {s: run.h}", encoding="utf-8")
    outer = {"duration": 30, "objects": [{"type": "scene", "file": str(tmp_path / "in.yaml")}]}
    (found,) = load_scene(outer, {}).warnings
    assert found.hint.endswith("write the table as {file: ...} with offset: -10")


@pytest.mark.parametrize(("unit", "whole"), [("min", "2min"), ("ms", "2ms")])
def test_a_unit_that_leaves_little_to_see_is_warned_of(loaded, unit, whole):
    text = f"t,h\n{unit},m\n0,0\n1,5\n2,10\n"
    (found,) = loaded(text, {"objects": PLOT}).warnings
    assert keys_in(found.hint) == {"simulate": whole, "time_unit": "s"}
    assert not loaded(text, {"objects": PLOT}, time_unit="s").warnings


def test_rows_a_nanosecond_before_the_start_are_not_shown(loaded):
    found = loaded("t,h\nns,V\n-1,0\n-0.5,1\n0,2\n1,3\n", {"objects": PLOT})
    assert found.plan.scene.children[0].part("series").values["points"].y.tolist() == [2, 3]


def test_simulate_plays_all_of_a_measurement(loaded):
    for unit, whole, middle in [("min", "2min", 60), ("µs", "2us", 1e-6)]:
        text = f"t,h\n{unit},m\n0,0\n1,5\n2,10\n"
        mended = loaded(text, {"objects": PLOT, "simulate": whole})
        assert (height(mended, middle), mended.warnings) == (5, [])


@pytest.mark.parametrize(("row", "count"), [("NaN,5", 1), (",5", 0), ("n/a,5", 1), ("NaN,NaN", 0), ("1,", 0)])
def test_a_measurement_without_a_time_is_reported_once(tmp_path, row, count):
    (path := tmp_path / "run.csv").write_text(f"t,h\n0,0\n{row}\n2,2\n", encoding="utf-8")
    scene, found = findings(f"duration: 2\ndata: {{run: '{path}'}}")
    assert len(found) == count and all("run.csv:3" in one for one in found)
    assert read(scene, "run.h", 1) == 1
