"""Records under `data`, and their values in formulas."""

import json
import pickle
import random
from pathlib import Path

import pytest
from click.testing import CliRunner

import animc
from animc.assets.traces import read_record
from animc.cli.main import main
from animc.diagnostics import InputError
from animc.evaluate.text_templates import TextFiller
from animc.expr.program import Program
from animc.schema.forms import Asset
from tests.compose.staged import Staged
from tests.scenes import error, read, value
from tests.tracing.programs import playing, staged, traced

PROGRAM = """
    a = [5, 7, 9]
    dist = {"A": 0, "B": float("inf")}; done = set(); u = None; cost = {(0, 1): 4, 2: 8}
    i = -1; word = "abc"; n = 10**15 + 1
    u = "A"; done.add(u); dist["B"] = 2.5; dist["C"] = 1; a.append(1)
    class Ball: pass
    ball = Ball(); ball.x = 3; p = (1, 2); big = [0] * 5000; trace = 6; third = __import__("fractions").Fraction(1, 3)
"""
NAMES = "params: {names: {texts: [A, B, C]}, two: {text: '2'}}\n"


@pytest.fixture(scope="module")
def scene():
    return playing(PROGRAM, NAMES)


@pytest.mark.parametrize(
    ("formula", "before", "after"),
    [
        ("run.trace.line", 4, 0),
        ("run.trace.length", 8, 8),
        ("run.trace.function == ''", 1, 1),
        ("run.a[run.i]", 9, 1),
        ("[len(run.a), sum(run.a), min(run.a), len(run.word)]", [3, 21, 5, 3], [4, 22, 1, 3]),
        ("sum(run.a[k] for k in range(len(run.a)))", 21, 22),
        ("run.dist['B'] > 1e308", 1, 0),
        ("min(run.dist['B'], 10)", 10, 2.5),
        ("run.dist['C'] < 5", 0, 1),
        ("run.dist['C'] if 'C' in run.dist else -1", -1, 1),
        ("[name in run.done for name in names]", [0, 0, 0], [1, 0, 0]),
        ("'A' not in run.done", 1, 0),
        ("[run.u == 'A', 'B' != run.u, run.u == None]", [0, 1, 1], [1, 1, 0]),
        ("1 if run.done else 0", 0, 1),
        ("[run.cost[[0, 1]], run.cost[2], run.cost[two]]", [4, 8, 8], [4, 8, 8]),
        ("run.word[1] == 'b' and 'bc' in run.word", 1, 1),
        ("run.a == [5, 7, 9]", 1, 0),
        ("[run.ball.x, 'ball' in run]", [3, 0], [3, 1]),  # its first value, before it is set
        ("2*run.p + [run.p.y, run['trace']]", [4, 10], [4, 10]),
    ],
)
def test_formulas_read_values_as_python_does(scene, formula, before, after):
    assert [read(scene, formula, t) for t in (3.9, 8)] == [before, after]


def test_keys_may_differ_by_copy():
    copies = "objects: [{type: circle, id: c, count: 3, radius: '5 if names[index] == run.u else min(run.dist[names[index]], 9)'}]"
    assert read(playing(PROGRAM, NAMES + copies), "c.radius", 8) == [5, 2.5, 1]


@pytest.mark.parametrize(
    ("template", "before", "after"),
    [
        ("{run.dist['B']:.2f}|{run.dist['C']}", "∞|", "2,50|1"),
        ("{run.u} {run.done} {run.a}", "None set() [5, 7, 9]", "A {'A'} [5, 7, 9, 1]"),
        ("{run.dist['C'] if 'C' in run.dist else '?'}", "?", "1"),
        ("{run.i} {run.n} {run.third}", "−1 1000000000000001 1/3", "−1 1000000000000001 1/3"),
    ],
)
def test_texts_show_any_value(template, before, after):
    one = staged(PROGRAM, f'language: de\nobjects: [{{type: text, text: "{template}"}}]')
    filler, text = TextFiller(one.loaded.plan.binding), one.loaded.plan.scene.children[0].values["text"]
    said = [filler.pieces(text.number.constant, one.run.shown_at(time))[0].text for time in (3.5, 8.0)]
    assert said == [before, after]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("run.dsit", 'did you mean "dist"'),
        ("run.line", "run.trace.line"),
        ("run.dist.A", 'run.dist["A"]'),
        ("run.dist['D']", "never has an item 'D'"),
        ("run.dist", "no number, text or list"),
        ("run.i[0]", "takes no index"),
        ("1 in run.big", "too large to record"),
        ("run.dist['C'] + 1", "run.dist has no such item then"),
        ("run.dist['B'] + 1", "is missing, infinite or no number"),
        ("run.third < 1", "only a description"),
        ("run", "is not a value"),
    ],
)
def test_what_has_no_answer_is_an_error(scene, formula, expected):
    with pytest.raises(animc.AnimcError) as caught:
        read(scene, formula)
    assert expected in str(caught.value)


def test_in_works_on_any_list_and_is_still_a_name():
    assert value("[2 in [1, 2], 3 not in [1, 2], sum(k for k in range(9) if k in [2, 5])]") == [1, 1, 7]
    assert read(animc.load({"duration": 1, "params": {"in": 2}}), "in*3 + (in in [2])") == 7
    assert "is a unit" in str(error("params: {a: 5 in}"))


def test_steps_begin_on_time_and_the_scene_lasts_as_long_as_the_record(tmp_path):
    (tmp_path / "run.json").write_text(traced(PROGRAM).text, encoding="ascii")
    scene = animc.load({"data": {"run": {"file": str(tmp_path / "run.json"), "rate": "10/3", "offset": 0.1}}})
    assert scene.duration == pytest.approx(2.5)
    assert [read(scene, "run.trace.step", t) for t in (0, 0.39, 0.4, 0.7, 1, 2.5)] == [0, 0, 1, 2, 3, 7]
    (tmp_path / "run.json").unlink()
    assert read(pickle.loads(pickle.dumps(scene)), "run.a[0]") == 5


def test_a_storyboard_runs_it_and_a_simulation_reads_it():
    one = staged(PROGRAM, "model: {s': len(run.a), s(0): 0}\nchecks: [{expect: s, near: 28, within: 0.01}]\nsteps: [{run: {until: run.u == 'A'}}, {run: 4}]")  # fmt: skip
    assert one.loaded.plan.storyboard.steps[0].timing.t_to == pytest.approx(4, abs=1e-6)
    assert not list(one.loaded.failed_checks())


def test_an_inner_scenes_variables_are_read_from_outside():
    text = "duration: 8\nobjects: [{type: scene, id: s, file: inner.yaml}]"
    one = Staged(text, inner_yaml="data: {run: run.json}", run_json=traced(PROGRAM).text)
    assert Program([one.loaded.plan.formula("s.run.i")])(one.run.shown_at(3.0)) == (-1,)


def test_a_listing_that_has_changed_since_is_warned_of():
    def warnings(source):
        one = staged("x = 1\ny = 2\n", "objects: [{type: code, file: program.py}]", program_py=source)
        return [found.message for found in one.loaded.warnings]

    assert warnings("\ufeffx = 1 \ny = 2\n\n") == []
    assert "has changed since it was traced" in warnings("\nx = 1\ny = 2\n")[0]


@pytest.mark.slow
def test_no_other_command_runs_the_program(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p.py").write_text("open('ran', 'w').close()", encoding="utf-8")
    Path("s.yaml").write_text("size: 160x90\nfps: 2\ndata: {run: p.trace.json}\nobjects: [{type: code, file: p.py, marker: run.trace.line}]", encoding="utf-8")  # fmt: skip
    Path("direct.yaml").write_text("data: {run: p.py}", encoding="utf-8")
    assert CliRunner().invoke(main, ["trace", "p.py"]).exit_code == 0
    Path("ran").unlink()
    for command in ("check s.yaml", "test s.yaml --update", "render s.yaml --at 0 -o a.png"):
        assert CliRunner().invoke(main, command.split()).exit_code == 0
    assert "a scene never runs one" in CliRunner().invoke(main, ["check", "direct.yaml"]).stderr
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("data", "content", "expected"),
    [
        ("run.json", '{"format": "animc trace", "version": 2}', "version 2 of the format"),
        ("run.json", '{"a": [1, 2]}', "save measurements as CSV"),
        ("run.json", '{"format": "animc trace",\n', "not valid JSON at line 2"),
        ("{file: run.json, columns: {a: b}}", "{}", "is for tables"),
        ("{rows: {a: [1]}, rate: 2}", "", '"rate" is for the record'),
    ],
)
def test_what_is_no_record_is_refused(data, content, expected):
    with pytest.raises(animc.AnimcError, match=expected):
        Staged(f"duration: 1\ndata: {{run: {data}}}", run_json=content)


def test_a_damaged_record_is_refused_or_can_be_shown():
    chance, refused = random.Random(1), 0
    for _ in range(400):
        content = json.loads(traced(PROGRAM).text)
        around = content[chance.choice(["values", "steps"])]
        while isinstance(around[key := chance.choice(list(around) if isinstance(around, dict) else range(len(around)))], list | dict) and around[key] and chance.random() < 0.8:  # fmt: skip
            around = around[key]
        around[key] = chance.choice([None, -1, 10**6, 10**400, 0.5, "x", [], {}, ["dict", 0], [[]], True])
        try:
            record = read_record(Asset(Path("run.json"), json.dumps(content).encode(), None))
        except InputError:
            refused += 1
            continue
        assert all(
            record.written(code, 30) is not None for one in record.variables.values() for code in one.codes
        )
    assert 200 < refused < 400


def test_the_depth_counts_the_calls_under_way():
    scene = playing("def f():\n    return g()\ndef g():\n    return 1\nf()\n")
    steps = [read(scene, "[run.trace.line, run.trace.depth]", t) for t in (2, 3, 4, 5)]
    assert steps == [[5, 0], [2, 1], [4, 2], [0, 0]]
