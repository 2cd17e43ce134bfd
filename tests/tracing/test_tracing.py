import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from animc import limits
from animc.cli.main import main
from animc.tracing.session import trace
from tests.tracing.programs import record_of, traced, variables_at

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("program", sorted(ROOT.glob("scenes/**/*.trace.json")), ids=lambda path: path.name)
def test_the_gallerys_records_are_what_tracing_gives(program):
    source = program.with_name(json.loads(program.read_bytes())["program"])
    assert trace(source).text == program.read_text(encoding="ascii")


def test_recursion_has_depths_and_each_calls_own_variables():
    record = record_of("""
        def f(n):
            if n == 0:
                return 1
            rest = f(n - 1)
            return n * rest
        x = f(2)
    """)
    assert record.lines == [1, 6, 2, 4, 2, 4, 2, 3, 5, 5, 0]
    assert record.depths == [0, 0, 1, 1, 2, 2, 3, 3, 2, 1, 0]
    assert [variables_at(record, step) for step in (6, 8, 9, 10)] == [
        {"n": "0"},
        {"n": "1", "rest": "1"},
        {"n": "2", "rest": "1"},
        {"x": "2"},
    ]


def test_a_statement_is_one_step_and_libraries_are_none():
    record = record_of("""
        import heapq, json
        squares = [k * k for k in range(5)]
        table = {
            "a": sorted(squares, key=lambda k: -k),
            "b": sum(k for k in squares),
        }
        for k in (1, 2): text = json.dumps(k)
        if (k and
                text):
            heapq.heappush(squares, 2)
    """)
    assert record.lines == [1, 2, 3, 7, 7, 7, 8, 10, 0]
    assert list(record.variables) == ["squares", "table", "k", "text"]


def test_what_a_functions_last_line_does_is_kept():
    record = record_of("def f(items):\n    items.append(2)\nf([1])")
    history = record.variables["items"]
    assert not history.exists_at(3) and record.written(history.code_at(3), 20) == "[1, 2]"


def test_values_are_written_as_python_does_without_running_their_code():
    record = record_of("""
        import collections, enum, fractions, os, sys
        class Node:
            __slots__ = ("value", "next")
            def __repr__(self): os._exit(3)
            def __getattr__(self, name): os._exit(3)
        Light = enum.Enum("Light", "RED")
        node = Node(); node.value = 1; node.next = node
        kinds = [1, 1.0, True, None, "1", (1,), set(), {3, 1, 2}, {(0, 1): -float("inf")}, 2**70]
        queue = collections.deque("ab"); counts = collections.Counter("aab")
        light, third, stream = Light.RED, fractions.Fraction(1, 3), sys.stdin
        loop = []; loop.append(loop)
        long, vast, odd = [[0] * 100] * 100, 10**400, "\\ud800שלום"
    """)
    assert variables_at(record, -1) == {
        "node": "Node(next=…, value=1)",
        "kinds": "[1, 1.0, True, None, '1', (1,), set(), {1, 2, 3}, {(0, 1): -inf}, 1180591620717411303424]",
        "queue": "['a', 'b']",
        "counts": "{'a': 2, 'b': 1}",
        "light": "Light.RED",
        "third": "1/3",
        "stream": "<TextIOWrapper>",
        "loop": "[…]",
        "long": "<list too large to record>",
        "vast": "<int too large to record>",
        "odd": "'\\ud800שלום'",
    }


def test_a_caught_exception_goes_on_and_another_ends_the_record_at_its_line():
    source = "def f():\n    return 1 / 0\ntry:\n    f()\nexcept ZeroDivisionError:\n    x = 1\nf()\ny = 2"
    assert record_of(source).lines == [1, 3, 4, 2, 5, 6, 7, 2]
    assert traced(source).ending == ("exception", "ZeroDivisionError: division by zero", 2)


@pytest.mark.parametrize(
    ("source", "options", "reason", "steps"),
    [
        ("while True:\n    try:\n        x = 1\n    except BaseException:\n        pass", {"most_steps": 50}, "steps", 50),
        ("def f(n):\n    f(n + 1)\nf(0)", {}, "depth", limits.TRACE_DEPTH + 2),
        ("import time\nx = 1\ntime.sleep(60)", {"timeout": 0.2}, "timeout", 3),
        ("import os\nx = 1\nos._exit(7)", {}, "crash", 3),
        ("import sys\nsys.settrace(None)\nx = 1", {}, "untraced", 2),
        ("import sys\nsys.exit()\nx = 1", {}, "finished", 2),
    ],
)  # fmt: skip
def test_however_it_ends_the_record_keeps_what_it_has(source, options, reason, steps):
    result = traced(source, **options)
    assert (result.ending.reason, result.steps) == (reason, steps)
    assert len(record_of(source, **options)) == steps + (reason == "finished")


@pytest.mark.slow
def test_a_record_is_stopped_before_it_is_too_large_to_load():
    result = traced("n = 0\nwhile True:\n    n += 1\n    text = str(n) + 'я' * 1900")
    assert result.ending.reason == "size" and 0.9 < len(result.text) / limits.RECORD_BYTES <= 1


@pytest.mark.slow
def test_the_command_passes_input_and_arguments_and_imports_neighbours(tmp_path):
    (tmp_path / "helper.py").write_text("def twice(x):\n    return 2 * x", encoding="utf-8")
    source = "import sys, helper\nif __name__ == '__main__':\n    print(helper.twice(input() + sys.argv[1]))\n    input()"
    (tmp_path / "ask.py").write_text(source, encoding="utf-8")
    command = [sys.executable, "-m", "animc", "trace", str(tmp_path / "ask.py"), "--", "-b"]
    done = subprocess.run(command, input="a\n", capture_output=True, encoding="utf-8", cwd=ROOT)
    assert done.returncode == 0 and done.stdout.splitlines() == ["a-ba-b", str(tmp_path / "ask.trace.json")]
    assert "EOFError" in done.stderr and "pipe them in" in done.stderr
    assert [step[0] for step in json.loads((tmp_path / "ask.trace.json").read_bytes())["steps"]] == [
        1,
        2,
        3,
        4,
    ]


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        (b"x = 1\nif x\n", [], "bad.py:2:"),
        (b"x = '\xe4'", [], "save it as UTF-8"),
        (None, [], "there is no file"),
        (b"x = 1", ["-o", "bad.py"], "a record is a .json file"),
        (b"x = 1", ["--max-steps", "100001"], "100000"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(content, options, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if content:
        Path("bad.py").write_bytes(content)
    result = CliRunner().invoke(main, ["trace", "bad.py", *options])
    assert result.exit_code == 2 and expected in result.stderr and not list(tmp_path.glob("*.json"))


@pytest.mark.slow
def test_a_neighbours_class_is_recorded_and_the_reason_of_an_exit_is_printed(tmp_path, capfd):
    (tmp_path / "pile.py").write_text("class Pile:\n    def __init__(s): s.items = [7]", encoding="utf-8")
    (tmp_path / "a.py").write_text("import pile, sys\np = pile.Pile()\nsys.exit('no more')", encoding="utf-8")
    assert json.loads(trace(tmp_path / "a.py").text)["values"][:4] == ["Pile", "items", 7, ["list", 2]]
    assert "no more" in capfd.readouterr().err


@pytest.mark.slow
def test_arrays_with_the_same_bytes_are_told_apart():
    record = record_of("import numpy as np\na = [np.zeros(2)]\nb = [np.zeros((2, 1))]")
    assert variables_at(record, -1) == {"a": "[[0.0, 0.0]]", "b": "[[[0.0], [0.0]]]"}


def test_an_exception_with_a_note_is_named():
    result = traced("error = ValueError('odd')\nerror.add_note('see above')\nraise error")
    assert result.ending.message == "ValueError: odd"
