"""`end` stands for the last instant wherever a time is asked for."""

from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import animc
from animc.cli.main import main
from tests.scenes import load, read

SCENE = "duration: 2\nhold: 1\nsize: 64x36\nobjects: [{type: circle, at: [20*time, 18], radius: 5}]"


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.yaml").write_text(SCENE, encoding="utf-8")
    return lambda line: CliRunner().invoke(main, line.split())


@pytest.mark.parametrize("line", ["render a.yaml --at", "sheet a.yaml --size 200 --at"])
def test_it_is_the_end_of_the_video(command, line):
    for time in ("end", "3", "1"):
        assert command(f"{line} {time} -o {time}.png").exit_code == 0
    assert Path("end.png").read_bytes() == Path("3.png").read_bytes() != Path("1.png").read_bytes()


def test_a_stretch_can_run_to_it_but_not_from_it(command):
    assert command("render a.yaml --fps 2 --from 2 --to end --jobs 1 -o %d.png").exit_code == 0
    assert len(list(Path().glob("*.png"))) == 2
    refused = command("render a.yaml --from end")
    assert refused.exit_code == 2 and "ends at 3 s" in refused.stderr


def test_in_python(command):
    scene = animc.load("a.yaml")
    with Image.open(scene.render("a.png", at="end").path) as still:
        assert np.array_equal(still.convert("RGB"), scene.frame("end"))
    assert np.array_equal(scene.frame("end"), scene.frame(3))


def test_for_data_it_is_the_last_t():
    assert read(load("events: [{at: 0.3, stop: true}]"), "2*t", "end") == pytest.approx(0.6)
