import csv
import io
import os
import subprocess
import sys

import numpy as np
import pytest

import animc

pytestmark = pytest.mark.slow

THROW = """\
duration: 2
fps: 2
size: 64x36
params: {g: 10}
model: {y'': -g, y'(0): 10}
objects: [{type: circle, id: c, count: 2, velocity: [index, 0]}]
checks:
  - {at: 1, expect: y, near: 5}
  - {at: end, expect: "[y, c[1].x]", near: [0, 2], within: 1e-9}
  - {always: y < 5.001}
"""


def run(folder, *arguments):
    (folder / "throw.yaml").write_text(THROW, encoding="utf-8")
    command = [sys.executable, "-m", "animc", *arguments]
    return subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", env=os.environ | {"PYTHONUTF8": "1"}
    )


def test_data_is_all_state_at_every_frame(tmp_path):
    header, *rows = csv.reader(io.StringIO(run(tmp_path, "data", "throw.yaml").stdout))
    assert header[:5] == ["t", "y", "y'", "c[0].x", "c[1].x"]
    assert np.array(rows, float)[:, :2] == pytest.approx(np.array([[0, 0], [0.5, 3.75], [1, 5], [1.5, 3.75]]))


def test_data_takes_columns_times_and_overrides(tmp_path):
    done = run(
        tmp_path,
        "data",
        "throw.yaml",
        "-c",
        "-g",
        "-c",
        "max(1/3, 0)",
        "--at",
        "500ms",
        "--at",
        "2",
        "--set",
        "g=3",
    )
    assert done.stdout == 't,(-g),"max(1/3, 0)"\n0.5,-3.0,0.3333333333333333\n2.0,-3.0,0.3333333333333333\n'
    assert run(tmp_path, "data", "throw.yaml", "-c", "g", "--every", "1", "-o", "new/g.csv").returncode == 0
    assert (tmp_path / "new/g.csv").read_text(encoding="utf-8") == "t,g\n0.0,10.0\n1.0,10.0\n2.0,10.0\n"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-c", "Y"], 2, 'did you mean "y"'),
        (["--at", "3"], 2, "runs from 0 to 2"),
        (["--every", "soon"], 2, "not a time"),
        (["-c", "1/(t - 1)"], 1, "at t = 1"),
    ],
)
def test_data_that_fails_prints_no_table(tmp_path, arguments, status, message):
    done = run(tmp_path, "data", "throw.yaml", *arguments)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr and "Traceback" not in done.stderr


def test_check_passes_fails_and_refuses(tmp_path):
    assert run(tmp_path, "check", ".").stdout == "ok      throw.yaml (3 checks)\n"
    failed = run(tmp_path, "check", "throw.yaml", "--set", "g=9")
    assert failed.returncode == 1
    assert failed.stderr.count("check failed") == 3
    assert "at t = 1 this is 5.5, not 5" in failed.stderr and "throw.yaml:8:21" in failed.stderr
    (tmp_path / "bad.yaml").write_text("duration: soon", encoding="utf-8")
    mixed = run(tmp_path, "check", "bad.yaml", "throw.yaml")
    assert (mixed.returncode, mixed.stdout.split()[:3]) == (2, ["FAILED", "bad.yaml", "ok"])


def test_bad_input_renders_nothing(tmp_path):
    (tmp_path / "bad.yaml").write_text("duration: 1\nobjects: [{type: circle, raduis: 2}]", encoding="utf-8")
    done = run(tmp_path, "render", "bad.yaml")
    assert done.returncode == 2 and "bad.yaml:2:26" in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "outputs").exists()


def test_the_python_api(tmp_path):
    assert animc.__all__ == ["AnimcError", "Scene", "load"]
    (tmp_path / "throw.yaml").write_text(THROW, encoding="utf-8")
    scene = animc.load(tmp_path / "throw.yaml", set={"g": 2}, dt=0.01)
    frames = list(scene.frames())
    assert [(frame.shape, frame.dtype) for frame in frames] == [((36, 64, 3), np.uint8)] * 4
    assert np.array_equal(scene.frame(1.5), frames[3]) and not np.array_equal(frames[0], frames[3])
    assert scene.frame("1s", size=32).shape == (18, 32, 3)
    assert scene.data("y")["y"] == pytest.approx([0, 4.75, 9, 12.75])
    assert "image/gif" in str(scene.render(tmp_path / "throw.gif")._repr_html_())
    assert animc.load({"duration": 1, "size": [4, 2], "background": "none"}).frame().shape == (2, 4, 4)
    with pytest.raises(animc.AnimcError, match="set="):
        animc.load(tmp_path / "throw.yaml", g=2)
