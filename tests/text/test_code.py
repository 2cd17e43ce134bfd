"""Source code as coloured lines."""

import random
import re
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest

from animc.text.code import code_lines, language_names, language_of_file
from animc.text.layout import TextStyle, lay_out


def roles(source, language="Python"):
    (line,) = code_lines(source, language)
    return {word[0]: line.roles[word.start()] for word in re.finditer(r"\w+", line.words.text)}


def on_screen(source):
    """Its characters from left to right."""
    (line,) = code_lines(source, "Python")
    block = lay_out((line.words,), TextStyle(1.0, mono=True, language="he"))
    placed = sorted(zip(block.inks, block.sources, strict=True), key=lambda one: one[0][0].x)
    return "".join(line.words.text[source.start] for _, source in placed)


def test_pygments_is_the_pinned_one():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
    assert f"pygments=={version('pygments')}" in project["project"]["dependencies"]


def test_roles():
    assert roles('def f(x): return len("s") or 3  # c') == {
        **{"def": "keyword", "f": "definition", "x": "plain", "return": "keyword", "len": "builtin"},
        **{"s": "string", "or": "keyword", "3": "number", "c": "comment"},
    }
    assert roles("echo 1; // c", "PHP") == {"echo": "keyword", "1": "number", "c": "comment"}


def test_a_string_keeps_its_colour_over_lines_and_blank_lines_count():
    lines = code_lines('\n\nx = """\nif\n"""', "Python")
    assert len(lines) == 5 and set(lines[3].roles) == {"string"}


def test_tabs_go_to_the_next_multiple_of_four():
    (line,) = code_lines(" \tab\tc", None)
    assert (line.indent, line.words.text) == (4, "ab  c")


@pytest.mark.parametrize(
    ("name", "language"),
    [
        ("a.py", "Python"),
        ("A.PY", "Python"),
        ("Ball.java", "Java"),
        ("a.c", "C"),
        ("a.h", "C"),
        ("a.nope", None),
    ],
)
def test_the_language_of_a_file(name, language):
    assert language_of_file(name, "int x;") == language


@pytest.mark.parametrize(
    ("typed", "seen"),
    [
        ("x = 1  # אב גד.", "x=1#.דגבא"),
        ("# אב x גד", "#דגxבא"),
        ('f("אב!", "גד", 3)', 'f("!בא","דג",3)'),
        ("אב = גד - 1", "בא=דג-1"),
    ],
)
def test_code_runs_rightwards_and_hebrew_prose_leftwards(typed, seen):
    assert on_screen(typed) == seen


@pytest.mark.parametrize("language", ["python", "java", "html", "bash", "pycon", "robotframework", "text"])
def test_every_character_stays_as_typed(language):
    draws = random.Random(language)
    for _ in range(40):
        source = "".join(
            draws.choices(["{", "}", "$", "\\", '"', "#", "\n", " ", "if", "<a>", "א", "1", "/*"], k=30)
        )
        lines = code_lines(source, language_names()[language])
        shown = [" " * line.indent + re.sub("[\u2066-\u2069]", "", line.words.text) for line in lines]
        assert shown == [line.rstrip() for line in source.split("\n")]
        assert all(len(line.roles) == len(line.words.text) for line in lines)
