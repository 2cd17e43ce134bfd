"""What the command line and the package promise as a whole."""

import pytest
from click.testing import CliRunner

import animc
from animc.cli.check import command as check


def checked(folder, objects):
    path = folder / "scene.yaml"
    path.write_text(f"duration: 1\nsize: 320x180\nobjects: [{objects}]\n", encoding="utf-8")
    return CliRunner().invoke(check, [str(path)])


@pytest.mark.parametrize(
    "objects",
    [
        "{type: circle, radius: abs(1/(t - 0.5))}",
        "{type: group, count: 3, objects: [{type: circle, at: [1/(index*time - 1), 0]}]}",
        "{type: text, text: '{1/(t - 0.5)}'}",
        "{type: arrow, to: [9, 9], label: {keys: [[0, A], [0.4, '{1/(t - 0.5)}']]}}",
        "{type: plot, series: [{y: 1/(t - 0.5)}]}",
    ],
)
def test_check_finds_a_drawn_value_that_is_not_finite(tmp_path, objects):
    done = checked(tmp_path, objects)
    assert done.exit_code == 1
    assert "has no finite value at t = 0.5" in done.output


@pytest.mark.parametrize(
    "objects",
    [
        "{type: circle, radius: 1/t, start: 0.1}",
        "{type: group, start: 0.1, objects: [{type: text, text: '{1/t}'}]}",
        "{type: text, text: {keys: [[0, A], [0.1, '{1/t}']]}}",
        "{type: curve, y: 1/x}",
        "{type: panel, count: 2, view: auto, objects: [{type: circle, at: [t, 0]}]}",
    ],
)
def test_check_passes_what_a_render_would(tmp_path, objects):
    assert checked(tmp_path, objects).exit_code == 0


def test_the_package_says_that_its_modules_are_private():
    assert "Every module below this one is private" in animc.__doc__
