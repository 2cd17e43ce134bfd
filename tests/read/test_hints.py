"""Hints are followed as a teacher would follow them."""

import json
import math
import random
import re
from pathlib import Path

import pytest
import yaml

import animc
from animc.diagnostics import did_you_mean
from tests.scenes import error, findings, load, read, value

TEMPLATES = sorted((Path(animc.__file__).parent / "templates").iterdir())
YAML_TEMPLATES = [path for path in TEMPLATES if path.suffix == ".yaml"]


def problems(text, suffix=".yaml"):
    try:
        load(text, suffix)
    except animc.AnimcError as caught:
        return [found for found in caught.diagnostics if found.severity == "error"]
    return []


def without_comments(path):
    return re.sub(r"(?m)(?:^| +)# .*", "", path.read_text(encoding="utf-8")).lstrip()


def mistyped(word, chance):
    at = chance.randrange(1, len(word) - 1)
    return chance.choice(
        [
            word[:at] + word[at + 1 :],
            word[:at] + word[at] + word[at:],
            word[:at] + word[at + 1] + word[at] + word[at + 2 :],
            word[:at] + chance.choice("qwzj") + word[at + 1 :],
        ]
    )


@pytest.mark.slow
@pytest.mark.parametrize("path", TEMPLATES, ids=lambda path: path.name)
def test_taking_the_suggestion_for_a_typo_makes_the_file_load(path):
    chance, text = random.Random(path.name), without_comments(path)
    words = list(re.finditer(r"(?<![\w\\])[a-z_]{4,}\b", text))
    refused = mended = 0
    for word in chance.choices(words, k=25):
        typo = mistyped(word[0], chance)
        before, after = text[: word.start()], text[word.end() :]
        # A name that is mistyped where it is defined is only noticed where it is used.
        found = [one for one in problems(before + typo + after, path.suffix) if typo in one.message]
        refused += bool(found)
        if found and (offer := re.match(r'did you mean "(.*?)"', found[0].hint or "")):
            assert not problems(before + offer[1] + after, path.suffix), (typo, offer[1])
            mended += offer[1] == word[0]
    assert mended >= 0.9 * refused > 0


@pytest.mark.slow
@pytest.mark.parametrize("path", YAML_TEMPLATES, ids=lambda path: path.name)
def test_any_missing_colon_is_blamed_on_its_own_key(path):
    text = without_comments(path)
    outside_quotes = re.sub(r""""[^"\n]*"|(?<= )'[^'\n]*'""", lambda found: "_" * len(found[0]), text)
    for colon in re.finditer(r":(?=\s)", outside_quotes):
        broken = text[: colon.start()] + text[colon.end() :]
        first = problems(broken)[0]
        line = text.count("\n", 0, colon.start()) + 1
        assert (first.span.line, "colon is missing" in first.message) == (line, True), first
        assert first.hint.removeprefix("write ").partition("; or ")[0] in text.splitlines()[line - 1]


@pytest.mark.parametrize(
    ("word", "known", "meant"),
    [
        ("len", "ln sin", None),
        ("rope", "group rect", None),
        ("speed", "seed", None),
        ("ball", "wall", None),
        ("frame", "fade", None),
        ("border", "corner", None),
        ("rk2", "rk4", None),
        ("vz", "vx vy", None),
        ("alfa", "alpha", "alpha"),
        ("velosety", "velocity", "velocity"),
        ("Radius", "radius", "radius"),
        ("strokewidth", "stroke stroke_width", "stroke_width"),
        ("sgn", "sin sign", "sign"),
        ("sinus", "sin sign", "sin"),
        ("высата", "высота время", "высота"),
    ],
)
def test_a_suggestion_is_close_enough_to_be_meant(word, known, meant):
    assert did_you_mean(word, known.split()) == (meant and f'did you mean "{meant}"?')


@pytest.mark.parametrize(
    ("kind", "key"),
    [
        *(
            (kind, "color: red")
            for kind in ("circle", "line, to: [9, 9]", "curve, y: x", "panel", "text, text: a")
        ),
        *(
            (kind, "width: 3")
            for kind in ("line, to: [9, 9]", "rect", "text, text: a", "arrow, vector: [1, 1]")
        ),
        *(
            ("circle", key)
            for key in ("x: 1", "vy: 1", "ay: 1", "speed: 1", "pos: [1, 2]", "alpha: 0.5", "r: 2")
        ),
        ("text, text: a", "size: 20"),
    ],
)
def test_another_tools_key_leads_to_one_that_works(kind, key):
    (found,) = problems(f"objects: [{{type: {kind}, {key}}}]")
    renamed = re.fullmatch(r'did you mean "(.*)"\?', found.hint)
    entry = renamed[1] + key[key.index(":") :] if renamed else found.hint.partition("as in ")[2]
    assert entry
    assert not problems(f"objects: [{{type: {kind}, {entry}}}]")


@pytest.mark.parametrize(
    ("name", "x", "expected"),
    [
        ("lg", 1000, 3),
        ("log2", 8, 3),
        ("tg", 1, math.tan(1)),
        ("cot", 1, math.cos(1) / math.sin(1)),
        ("sec", math.pi / 3, 2),
        ("cosec", math.pi / 6, 2),
        ("arcsin", 1, math.pi / 2),
        ("arctg", 1, math.pi / 4),
        ("asinh", 2, math.asinh(2)),
        ("acosh", 2, math.acosh(2)),
        ("atanh", 0.5, math.atanh(0.5)),
        ("cbrt", -8, -2),
        ("sinc", 0, 1),
    ],
)
def test_a_function_that_is_missing_is_spelt_out(name, x, expected):
    (found,) = problems(f"model: {{q: {name}(1)}}")
    assert value(re.sub(r"\bx\b", f"({x})", found.hint.removeprefix("write "))) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("formula", "offered", "withheld"),
    [
        ("1 000 000", "write 1000000", "*"),
        ("1.000.000", "write 1000000", "*"),
        ("1,000,000", "write 1000000", "1.000"),
        ("1,500", "write 1500", "*"),
        ("(3,4)", "write [3, 4]", "3.4"),
        ("100 20", "write [100, 20]", "*"),
        ("sin t", "sin(t)", "*"),
        ("sin^2(t)", "sin(...)^2", "*"),
        ("math.sin(t)", "nothing before", "*"),
        ("e^-2t", "in the exponent", "unit"),
        ("1/2pi", "below the line", "unit"),
        ("9.81 m/s^2", "if m/s^2 is a unit", "?"),
        ("=2*t", 'leave out the "="', "=="),
        ("9.81 // m/s", "start a comment", "*"),
        ("t =< 1", '"<="', "=="),
        ("2*rad", "define it", "red"),
    ],
)
def test_a_formulas_hint_does_not_lead_to_another_value(formula, offered, withheld):
    (found,) = problems(f'model: {{q: "{formula}"}}')
    assert offered in found.hint
    assert withheld not in found.hint


@pytest.mark.parametrize("keys", ["at: [x, 0]", "radius: radius", "velocity: [speed, 0]", "radius: vx"])
def test_self_is_not_offered_where_it_would_fail(keys):
    assert problems(f"objects: [{{type: circle, {keys}}}]")[0].hint.startswith("define it")


@pytest.mark.parametrize(("area", "offered"), [("top-rigth", '"top_right"'), ("middle", "one of center")])
def test_an_unknown_area_is_not_taken_for_a_missing_param(area, offered):
    assert offered in problems(f"objects: [{{type: text, text: a, area: {area}}}]")[0].hint


def test_self_is_offered_where_it_works():
    scene = "objects: [{type: circle, id: a, velocity: [3, 4], radius: %s}]"
    assert "self.speed" in problems(scene % "speed")[0].hint
    assert read(load(scene % "self.speed"), "a.radius") == 5


@pytest.mark.parametrize(
    "keys",
    [
        "at: [random(0, 10), 5]",
        "at: [5, clamp(max(t, 1), 0, 10)]",
        "fill: rgb(255, 0, 0)",
        "fill: {gradient: [rgb(255, 0, 0), blue]}",
        "radius: {keys: [[0, 1], [1, max(2, 3)]]}",
        "radius: {from: max(2, 3), to: 1}",
        "model: {f(a, b): a*b}",
    ],
)
@pytest.mark.parametrize("dump", [yaml.safe_dump, json.dumps])
def test_a_call_that_another_tool_has_split_is_recognised(keys, dump):
    text = f"duration: 1\nobjects: [{{type: circle, {keys}}}]"
    assert not problems(text)
    (found,) = error(dump(yaml.safe_load(text)), suffix=".yml").diagnostics
    assert "another YAML tool has probably split this formula at its comma" in found.message
    assert "put quotes around" in found.hint
    if keys.startswith("at"):
        assert found.hint.partition(": ")[2].strip('"') in keys


def test_texts_may_leave_a_bracket_open():
    assert not problems("objects: [{type: plot, series: [{y: t, label: 'a (b'}, {y: t, label: 'c)'}]}]")
    assert "never closed" in problems("objects: [{type: circle, at: ['max(1', 2]}]")[0].message


GRID = "view: {x: [0, 1], y: [0, 1]}\nobjects:\n- {type: grid, id: g, cells: %s, model: {u(0): x}"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("steps: [{run: {until: t > 1, speed: 0.5}}]", 'it belongs beside "run"'),
        (GRID % "[4, 4]" + ", fill: u}", "write colormap(viridis, p)"),
        (GRID % "4" + "}\n- {type: curve, y: 'sample(g.u*x, x)'}", "a cell's own place is g.x"),
        (GRID % "4" + "}\n- {type: point, count: 2, at: [0, 'sample(g.u*index, 0)']}", 'the cells of "g"'),
    ],
)
def test_first_guesses_with_runs_and_grids(text, words):
    assert words in str(error(text))


def test_a_dash_that_is_true_gets_a_warning():
    line = "objects: [{type: line, to: [100, 0], dash: %s}]"
    assert "dash: 8" in findings(line % "true")[1][0]
    assert not findings(line % "1")[1]
