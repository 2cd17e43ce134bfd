import json
import random
import tomllib
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import yaml

from animc import limits
from animc.diagnostics import InputError, Report
from animc.syntax import yaml_tree
from animc.syntax.documents import from_python, read_document, read_value
from animc.syntax.nodes import Broken, Mapping, Scalar, Sequence

YAML = """\
title: Gedämpfte 振動
model:
  y'': -k*y  # a spring
  y'(0): 0
objects:
  - &ball {type: circle, at: [random(0, 10), 5], fill: #e63946}
  - <<: *ball
    text: |
      a: [b
    label: 'it''s'
"""
TOML = """\
title = "Gedämpfte \\"振動\\""
set = {ball.vx = 0, "y'" = 1.10}  # [a comment
[[objects]]
at = [
  1e-3,  # x
  'a#b',
]
[objects.trail]
text = \"\"\"two
lines\"\"\"
[[objects]]
when = 1979-05-27 07:32:00
"""


def plain(node):
    if isinstance(node, Mapping):
        return {name: plain(entry.value) for name, entry in node.entries.items()}
    if isinstance(node, Sequence):
        return [plain(item) for item in node.items]
    return None if isinstance(node, Broken) else node.text


def scalars(node):
    if isinstance(node, Scalar):
        yield node
    for item in getattr(node, "items", ()):
        yield from scalars(item)
    for entry in getattr(node, "entries", {}).values():
        yield entry.key
        yield from scalars(entry.value)


def typed(span):
    return span.source.lines[span.line - 1][span.column - 1 :][: span.length]


def attempt(text, name="a.yaml"):
    """The tree, or None if there is none, and everything that was found."""
    report = Report()
    with report.collecting():
        return read_document(text if isinstance(text, bytes) else text.encode(), name, report), report
    return None, report


def read(text, name="a.yaml"):
    node, report = attempt(text, name)
    assert report.diagnostics == []
    return plain(node)


@pytest.fixture(params=["c", "python"])
def either_parser(request, monkeypatch):
    if request.param == "python":
        monkeypatch.setattr(yaml_tree, "_LOADER", yaml.BaseLoader)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        *(
            (text, text)
            for text in ["1e-3", "010", "1:30", "No", "3.10", "9,81", "- g", "|x| < 1", "#e63946"]
        ),
        ("[random(0, 10), 5]", ["random(0, 10)", "5"]),
        ("{fill: rgb(255, 0, 0)}", {"fill": "rgb(255, 0, 0)"}),
        ("[0, bead[index - 1].y]", ["0", "bead[index - 1].y"]),
        ("{set: {bar[j].v: 1}}", {"set": {"bar[j].v": "1"}}),
        ("{f(a, b): a*b, y'(0): y''}", {"f(a, b)": "a*b", "y'(0)": "y''"}),
        ("[polar(1, a) + [0, 1], 2]", ["polar(1, a) + [0, 1]", "2"]),
        ("[max(1,\n    2), 3]", ["max(1, 2)", "3"]),
        ("{a: sad (, b: glad )}", {"a": "sad (", "b": "glad )"}),
        ("#fff  # white", "#fff"),
        ("\n  - #123\n  - #00ff0080", ["#123", "#00ff0080"]),
        ("{fill: #123, gradient: [#f00, #00ff00]}", {"fill": "#123", "gradient": ["#f00", "#00ff00"]}),
        ("mix(red, #00ff00, 0.5)", "mix(red, #00ff00, 0.5)"),
        ("#add\n  - 1", ["1"]),
        ("[\n  50,\n  #100,\n  200, #add\n]", ["50", "200"]),
        ("5 #metres", "5"),
        ("Ball # the first", "Ball"),
        (r'"one\ntwo $a$\n$\\nu$"', "one\ntwo $a$\n$\\nu$"),
        (r"'$\theta$'", r"$\theta$"),
        ("5\u00a0m,\u2028Note:\u00a0x", "5\u00a0m,\u2028Note:\u00a0x"),
        ("„Ja“, sagt sie：gut", "„Ja“, sagt sie：gut"),
        ("|\n  x: [\n   #y\n# comment\n", "x: [\n #y\n"),
    ],
)
def test_values_are_read_as_meant(value, expected, either_parser):
    assert read(f"key: {value}") == {"key": expected}


def test_a_merge_gives_way_to_written_keys():
    text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  x: 3\n  <<: [*a, *b]\n  z: 3"
    assert read(text)["c"] == {"x": "3", "y": "1", "z": "3"}


@pytest.mark.parametrize(("text", "name"), [(YAML, "a.yaml"), (TOML, "a.toml")])
def test_saving_in_any_way_changes_nothing(text, name):
    forms = [text.encode(codec) for codec in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")]
    forms += [text.replace("\n", "\r\n"), text.replace("\n", "\r"), f"```yaml\n{text}```\n"]
    forms += [
        text.replace("0\n", "0\t\n"),
        text.replace("  ", "\u00a0\u00a0").replace(" = ", "\u00a0=\u00a0"),
    ]
    for form in forms:
        assert read(form, name) == read(text, name)


def test_toml_keeps_numbers_as_typed_and_nests_dotted_keys():
    assert read(TOML, "A.TOML") == {
        "title": 'Gedämpfte "振動"',
        "set": {"ball": {"vx": "0"}, "y'": "1.10"},
        "objects": [
            {"at": ["1e-3", "a#b"], "trail": {"text": "two\nlines"}},
            {"when": "1979-05-27 07:32:00"},
        ],
    }


@pytest.mark.parametrize(
    ("text", "name", "not_verbatim"),
    [(YAML, "a.yaml", ["a: [b\n", "it's"]), (TOML, "a.toml", ['Gedämpfte "振動"', "two\nlines"])],
)
def test_spans_cover_the_text(text, name, not_verbatim, either_parser):
    assert [s.text for s in scalars(attempt(text, name)[0]) if typed(s.span) != s.text] == not_verbatim


@pytest.mark.parametrize(
    ("text", "place", "cause", "fix"),
    [
        ("a:\nb: 1", "1:1", "no value", "give it one"),
        ("a: #e6394", "1:1", "no value", '"#e6394"'),
        ("a:\n  -\n  - 1", "2:3", "empty", "remove"),
        (r'a: "$\theta$"', "1:6", "control character", r"'$\theta$'"),
        (r'a: "$\frac12$"', "1:6", r"\frac", "single quotes"),
        (r'a: {b: "$\nu$"}', "1:10", r"\nu", "single quotes"),
        (r'a: "$\sigma$"', "1:6", r"\sigma", "single quotes"),
        ("text: {heading}", "1:7", "mapping", '"{heading}"'),
        ("text: {v:.1f} m", "1:7", "mapping", '"{v:.1f} m"'),
        ("at: [0, 1] + p", "1:5", "list", '"[0, 1] + p"'),
        ("a: {at: [0, 1] + p, b: 1}", "1:9", "list", '"[0, 1] + p"'),
        ("text: a: b", "1:8", "colon", '"a: b"'),
        ("a: {g: 9,81}", "1:10", "decimals", "g: 9.81"),
        ("a: {text: Hi, you}", "1:15", "comma", '"Hi, you"'),
        ("a: {x: 1, y:2}", "1:11", "space", "y: 2"),
        ("a: [[0, 1] [2, 3]]", "1:12", "comma", "[0, 1], [2, 3]"),
        ("a: 1\nb:2", "2:2", "space", "b: 2"),
        ("a: 1\nb = 2", "2:1", "neither", "b: 2"),
        ("a:\n  speed 9\n  g: 1", "2:3", 'colon is missing after "speed"', "speed: 9"),
        ("a:\n  speed 9  # m/s\n\n  # c\n  h 2\n  g: 1", "2:3", "colon is missing", "speed: 9"),
        ("a:\n  speed = 9\n  g: 1", "2:3", '"="', "speed: 9"),
        ("a:\n  высота:9\n  g: 1", "2:9", "space", "высота: 9"),
        ("a:\n  \"y''\" -g\n  g: 1", "2:3", "colon is missing", "\"y''\": -g"),
        ("a\n- b: 1", "1:1", "colon is missing", "a:"),
        ("a: 1\nfill #e63946\nb: 2", "2:1", "colon is missing", "fill: #e63946"),
        ("a: {\n  speed 9\n  g: 1}", "2:3", "colon is missing", "speed: 9"),
        ("a:\n  5\n  g: 1", "3:3", "indented", "line it up"),
        ("a:\n  -b: 1\n   c: 2", "2:3", "dash", "- b: 1"),
        ('// scene\n{\n  "a": 1,\n  "b": 2\n}', "1:1", "comment", '"# "'),
        ('{\n  // speed\n  "a": 1\n}', "2:3", "comment", '"# "'),
        ("a:\n  ; speed\n  b: 1", "2:3", "comment", '"# "'),
        ("a: 1\n// note: fast\nb: 1", "2:1", "comment", '"# "'),
        ("a:\n\tb: 1", "2:1", "tab", "spaces"),
        ("a:\n\u3000b: 1", "2:1", "full-width space", "spaces"),
        ("a: 1\n  b: 2", "2:3", "indented", "line it up"),
        ("a: 1\na: 2", "2:1", "duplicate", "line 1"),
        ("a: “b”", "1:4", "curly", '"b"'),
        ("y’’: 1", "1:1", "curly", "y''"),
        ("a: 1\nb：2", "2:2", "full-width", "b: 2"),
        ("a: [1，2]", "1:6", "full-width", "1, 2"),
        ("a: [1, 2\nb: 3", "1:4", "never closed", '"]"'),
        ('a: "x\nb: "y"', "1:4", "never closed", '"'),
        ("a: !!python/name:os.system x", "1:4", "tags", "remove"),
        ("a: 1\n---\nb: 2", "2:1", "second", "---"),
        ("a: &a [*a]", "1:8", "&a", "mark"),
        ("a: \x1b", "1:4", "control character", "delete"),
        ("a: 1\nb: Höhe".encode("cp1252"), "2:5", "code page", "UTF-8"),
    ],
)
def test_a_yaml_typo_is_explained(text, place, cause, fix, either_parser):
    (found,) = attempt(text)[1].diagnostics
    assert (found.severity, str(found.span)) == ("error", f"a.yaml:{place}")
    assert cause in found.message
    assert fix in found.hint


@pytest.mark.parametrize(
    ("line", "cause", "fix"),
    [
        (r'b = "$\theta$"', "control character", r"'$\theta$'"),
        (r'b = "$\sigma$"', r"\sigma", "single quotes"),
        ("y'' = 1", "quotes", "\"y''\""),
        ("b = 2*x", "quotes", 'b = "2*x"'),
        ("b = #fff", "quotes", 'b = "#fff"'),
        ("g = 9,81", "point", "g = 9.81"),
        ("b = “x”", "curly", 'b = "x"'),
        ("b ＝ 1", "full-width", "b = 1"),
        ("a = 2", "duplicate", "keep one"),
    ],
)
def test_a_toml_typo_is_explained(line, cause, fix):
    (found,) = attempt(f"a = 1\n{line}\n", "a.toml")[1].diagnostics
    assert found.span.line == 2
    assert cause in found.message
    assert fix in found.hint


def test_an_inline_table_may_span_lines_as_in_toml_1_1():
    text = "a = { from = 1,  # }\n  to = {\n    b = [2,\n 3],\n  },\n}\nc = 4"
    assert read(text, "a.toml") == {"a": {"from": "1", "to": {"b": ["2", "3"]}}, "c": "4"}
    assert all(typed(scalar.span) == scalar.text for scalar in scalars(attempt(text, "a.toml")[0]))


@pytest.mark.parametrize(
    ("text", "place", "cause", "fix"),
    [
        ("a = {b = 1,\n c = 2\n[d]\ne = 1", "1:5", "never closed", '"}"'),
        ("a = {b = 1,\n", "1:5", "never closed", '"}"'),
        ("a = [1, 2\nb = 3", "1:5", "never closed", '"]"'),
        ("a = {b = 1\n c = 2}", "1:10", "comma is missing", "put one"),
        ("a = {b = 1,\n c = 2*f(x, y),\n d = 1}", "2:6", "needs quotes", ': "2*f(x, y)"'),
        ("a = [width, 3]", "1:6", "needs quotes", ': "width"'),
        ("a = {b = 1,, c = 2}", "1:12", "stray comma", "delete"),
        ("// scene\na = 1", "1:1", "comment", '"# "'),
        ("a = 1 // m", "1:7", "comment", '"# "'),
        ("a = 1, 2", "1:5", "square brackets", "a = [1, 2]"),
        ("speed 9\ng = 1", "1:1", '"=" is missing after "speed"', "speed = "),
        ("a = {speed: 9, g = 1}", "1:6", '"=" is missing after "speed"', "speed = "),
    ],
)
def test_a_toml_typo_is_blamed_on_its_own_line(text, place, cause, fix):
    (found,) = attempt(text, "a.toml")[1].diagnostics
    assert (str(found.span), cause in found.message, fix in found.hint) == (f"a.toml:{place}", True, True)


def test_all_slips_come_at_once_and_the_rest_is_read():
    node, report = attempt('a: {x}\nb: [0] + p\nc: "\\theta"\nd:\ne: x: y\nf: 1')
    assert [found.span.line for found in report.diagnostics] == [1, 2, 3, 4, 5]
    assert plain(node) == dict.fromkeys("abcde") | {"f": "1"}


def test_a_number_sign_in_text_warns():
    node, report = attempt("text: Ball #1")
    assert plain(node) == {"text": "Ball"}
    assert [(found.severity, typed(found.span)) for found in report.diagnostics] == [("warning", "#1")]


PAST_LIMITS = {
    "size.yaml": ("#" * (limits.FILE_BYTES + 1), limits.FILE_BYTES),
    "brackets.yaml": ("a: " + "[" * 100_000, limits.NESTING),
    "dashes.yaml": ("- " * 100_000, limits.NESTING),
    "indents.yaml": ("".join(" " * level + "a:\n" for level in range(1000)), limits.NESTING),
    "chain.yaml": ("- &a0 x\n" + "".join(f"- &a{i + 1} [*a{i}]\n" for i in range(99)), limits.NESTING),
    "bomb.yaml": ("- &a0 x\n" + "".join(f"- &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40)), limits.NODES),
    "long.yaml": ("-\n" * 600_000, limits.NODES),
    "brackets.toml": ("a = " + "[" * 100_000, limits.NESTING),
    "dots.toml": ("a." * 100_000 + "a = 1", limits.NESTING),
}


@pytest.mark.parametrize("name", PAST_LIMITS)
def test_input_past_a_limit_is_refused(name):
    text, limit = PAST_LIMITS[name]
    with pytest.raises(InputError, match=f"the limit is {limit:,}"):
        read_document(text.encode(), name, Report())


@pytest.mark.parametrize(("start", "name"), [("a: ", "a.yaml"), ("a = ", "a.toml")])
def test_nesting_may_reach_its_limit(start, name):
    assert read(start + "[" * 63 + "]" * 63, name)
    assert attempt(start + "[" * 64 + "]" * 64, name)[0] is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[1, f(2, 3)]", ["1", "f(2, 3)"]),
        ("#ff0000", "#ff0000"),
        ("a: b #1", "a: b #1"),
        ("''", ""),
        ("", None),
    ],
)
def test_one_value(text, expected):
    report = Report()
    assert plain(read_value(text, "--set x", report)) == expected
    assert report.failed == (expected is None)


def test_python_values():
    values = [True, 0.1, Fraction(1, 3), Decimal("1.10"), Path("a.png"), np.int8(3), np.eye(2)[0], np.True_]
    node = from_python({"objects": tuple(values)}, "scene", Report())
    assert plain(node) == {"objects": ["true", "0.1", "1/3", "1.10", "a.png", "3", ["1.0", "0.0"], "true"]}
    assert str(node.entries["objects"].value.items[2].span) == "scene.objects[2]"


def test_python_values_that_a_scene_cannot_hold():
    report = Report()
    assert plain(from_python([None, float("nan"), len, 10**5000], "scene", report)) == [None] * 4
    assert [str(found.span) for found in report.diagnostics] == [f"scene[{i}]" for i in range(4)]


def test_python_cycles_and_limits():
    cycle, bomb, deep = [], [1], []
    cycle.append(cycle)
    for _ in range(40):
        bomb = [bomb, bomb]
    for _ in range(5000):
        deep = [deep]
    for value, cause in [(cycle, "itself"), (bomb, "500,000"), (deep, "nesting"), (range(10**9), "500,000")]:
        with pytest.raises(InputError, match=cause):
            from_python(value, "scene", Report())


def random_tree(chance, depth=0):
    pieces = [*"a1[]{},#'\"-?|>*&%\\\né😀 ", "f(a, b)", "x: y", "y''", "long " * 12]
    if depth and (depth > 3 or chance.random() < 0.4):
        return "".join(chance.choices(pieces, k=chance.randint(1, 3)))
    children = [random_tree(chance, depth + 1) for _ in range(chance.randint(0, 3))]
    return children if chance.random() < 0.4 else {f"ü{i}": child for i, child in enumerate(children)}


def test_whatever_libraries_write_is_read_back():
    chance = random.Random(1)
    for _ in range(200):
        tree = random_tree(chance)
        style = chance.choice([True, False, None])
        assert read(yaml.dump(tree, allow_unicode=True, default_flow_style=style, width=30)) == tree
        assert read(json.dumps(tree, indent=chance.choice([None, "\t"]))) == tree


@pytest.mark.slow
@pytest.mark.parametrize(("text", "name"), [(YAML, "a.yaml"), (TOML, "a.toml")])
def test_a_mangled_file_is_read_truly_or_refused(text, name):
    chance = random.Random(2)
    pieces = [*"[]{}(),:#'\"-?|>&*!%\\\n\t =.：，“\u2028", "", "", ": ", "\n  ", " #f00", "\n---\n", '"""']
    for _ in range(800):
        mangled = text
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(mangled))
            mangled = mangled[:at] + chance.choice(pieces) + mangled[at + chance.randint(0, 2) :]
        node, report = attempt(mangled, name)
        assert all(found.span and found.hint and str(found) for found in report.diagnostics)
        assert node or report.failed
        for scalar in scalars(node):
            assert scalar.span.length != len(scalar.text) or typed(scalar.span) == scalar.text
        if name == "a.toml" and not report.failed:
            assert list(node.entries) == list(tomllib.loads(mangled))
