import pickle
import re
import shutil
from fractions import Fraction

import numpy as np
import pytest
from click.testing import CliRunner

from animc.cli import check, data
from animc.diagnostics import InputError
from animc.simulate.run import Run
from tests.fake_scene import describe
from tests.lesson.lessons import corner, frame, load_lesson, rendered, write

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
TWO = """
    size: 160x90
    fps: 10
    parts:
      - scene: {duration: 1, hold: 0.5, background: red, size: 1080p, fps: 60}
      - {scene: {duration: 2, background: blue}, %s}
"""
FALL = """
    duration: 1
    params: {g: 10, alpha: 50°, who: {text: nobody}}
    model: {y'': -g}
    objects: [{type: circle, at: [600, -100*y], radius: 80}]
    checks: [{expect: y, near: -5}]
"""


def test_parts_play_in_turn_at_the_lessons_size_and_rate(tmp_path):
    lesson = load_lesson(tmp_path, TWO % "transition: cut")
    assert (lesson.size, lesson.fps, lesson.duration) == ((160, 90), 10, Fraction(7, 2))
    assert [corner(lesson, time) for time in (0, 1.49, 1.5, 3.5, 9)] == [RED, RED, BLUE, BLUE, BLUE]


def test_a_fade_dissolves_the_last_picture_and_takes_no_time(tmp_path):
    lesson = load_lesson(tmp_path, TWO % "transition: fade")
    assert lesson.duration == Fraction(7, 2)
    assert [corner(lesson, time) for time in (1.5, 2)] == [RED, BLUE]
    assert corner(lesson, 1.75) == pytest.approx((127.5, 0, 127.5), abs=1)


@pytest.mark.slow
def test_a_title_is_a_card_and_a_chapter(tmp_path):
    lesson = load_lesson(tmp_path, TWO % r"title: 'Über $v_0^2$; a=b #1 \'")
    assert [corner(lesson, time) for time in (1.4, 1.5, 3.9, 4)] == [RED, WHITE, WHITE, BLUE]
    assert (frame(lesson, 2)[..., :3] < 100).all(axis=2).sum() > 30
    for name, start, wanted in [("a.mp4", 0, [0, 1.5, 1.5, 6]), ("b.webm", 1, [0, 0.5, 0.5, 5])]:
        about = describe(rendered(lesson, tmp_path / name, start=Fraction(start)).path)
        times = re.findall(r"Chapter #0:\d: start ([\d.]+), end ([\d.]+)", about)
        assert [float(time) for pair in times for time in pair] == wanted
        assert "Über v₀²; a=b #1 \\" in about


def test_a_frame_does_not_depend_on_those_before_it(tmp_path):
    write(tmp_path, "fall.yaml", FALL + "    captions: [{start: 0.2, end: 0.7, text: Down}]")
    lesson = load_lesson(
        tmp_path, "size: 160x90\nparts: [fall.yaml, {scene: fall.yaml, title: B, transition: fade}]"
    )
    draw = lesson.frame_pipeline(lesson.size, True)
    for time in (4.4, 0.3, 0.4, 3.7, 3.8, 1.2, 0.9, 2, 3.7):
        assert np.array_equal(draw(Fraction(str(time))), frame(lesson, time))


def test_set_uses_the_lessons_params_and_keeps_kind_and_unit(tmp_path):
    write(tmp_path, "inner/fall.yaml", FALL)
    text = """
        params: {steep: 60°, n: 3, name: {text: x}}
        parts:
          - {scene: inner/fall.yaml, set: {alpha: 30, g: 2*n, who: n}}
          - {scene: inner/fall.yaml, set: {alpha: steep, who: "{name}"}}
    """
    first, second = (scene.plan for scene in load_lesson(tmp_path, text, steep="45", name="a {b}").scenes)
    assert (first.params["alpha"].constant, first.params["g"].constant) == pytest.approx((np.pi / 6, 6))
    assert second.params["alpha"].constant == pytest.approx(np.pi / 4)
    said = [plan.binding.templates[int(plan.params["who"].number.constant)].parts for plan in (first, second)]
    assert said == [("n",), ("a {b}",)]


def test_language_theme_and_step_flow_down_unless_a_part_is_set(tmp_path):
    write(tmp_path, "middle.yaml", "parts: [scene: {duration: 1, theme: light, language: en}]")
    text = """
        size: 160x90
        params: {shade: 255}
        theme: {paper: [0, 0, shade]}
        parts: [middle.yaml, {scene: middle.yaml, set: {theme: light, language: ru}}]
    """
    lesson = load_lesson(tmp_path, text, language="de", dt="1/50", seed="7")
    assert [corner(lesson, 0), corner(lesson, 1)] == [BLUE, WHITE]
    assert [scene.plan.binding.language for scene in lesson.scenes] == ["de", "ru"]
    assert {scene.plan.settings.dt for scene in lesson.scenes} == {Fraction(1, 50)}


def test_a_duration_cuts_or_holds_the_parts(tmp_path):
    assert corner(load_lesson(tmp_path, TWO % "transition: cut", duration="1"), 3) == RED
    assert corner(load_lesson(tmp_path, TWO % "transition: cut", duration="9"), 8) == BLUE


def test_a_pickled_lesson_needs_no_disk_and_no_simulation(tmp_path, monkeypatch):
    write(tmp_path / "course", "fall.yaml", FALL)
    lesson = load_lesson(
        tmp_path / "course", "size: 160x90\nparts: [fall.yaml, {scene: fall.yaml, set: {g: 3}}]"
    )
    lesson.simulate()
    packed = pickle.dumps(lesson)
    shutil.rmtree(tmp_path / "course")
    monkeypatch.delattr(Run, "simulate")
    assert np.array_equal(frame(pickle.loads(packed), 1.9), frame(lesson, 1.9))


@pytest.mark.parametrize(
    ("text", "message", "line"),
    [
        ("parts: [fall.yaml]\nobjects: []", 'both "parts" and "objects"', 2),
        ("size: 720p\nparts: []", '"parts" is empty', 2),
        ("parts:\n- fall.yaml\n- fal.yaml", "there is no file", 3),
        ("parts:\n- ./sub/../lesson.yaml", "cannot be a part of itself", 2),
        ("parts:\n- scene: {parts: [lesson.yaml]}", "cannot be a part of itself", 2),
        ("parts:\n- scene: fall.yaml\n  set: {gee: 1}", 'cannot set "gee"', 3),
        ("parts:\n- scene: fall.yaml\n  set: {fps: 1}", "the lesson's fps", 3),
        ("parts:\n- scene: {size: 720p}", '"duration" is missing', 2),
        ("parts: [fall.yaml]\nvoice: a.onnx", "no effect without captions", 2),
        ("duration: 1\ncaptions: [{start: 0, text: a}]\nvoice: {}", "names no voice", 3),
        ("parts:\n- title: A", '"scene" is missing', 2),
        ("parts:\n- scene: [1]", "a scene", 2),
        ("parts:\n- {scene: fall.yaml, transition: spin}", "spin", 2),
    ],
)
def test_mistakes_are_located(tmp_path, text, message, line):
    write(tmp_path, "fall.yaml", FALL)
    with pytest.raises(InputError) as caught:
        load_lesson(tmp_path, text)
    (found,) = caught.value.diagnostics
    assert message in found.message
    assert found.span.line == line


@pytest.mark.slow
@pytest.mark.parametrize(("copies", "depth", "message"), [(1, 20, "scenes deep"), (10, 9, "too many parts")])
def test_runaway_nesting_is_refused(tmp_path, monkeypatch, copies, depth, message):
    monkeypatch.setattr("animc.lesson.parts.MOST_PARTS", 50)
    write(tmp_path, "0.yaml", "duration: 1")
    for level in range(depth):
        write(tmp_path, f"{level + 1}.yaml", f"parts: {[f'{level}.yaml'] * copies}")
    with pytest.raises(InputError, match=message):
        load_lesson(tmp_path, f"parts: [{depth}.yaml]")


def test_check_runs_every_parts_checks_and_data_says_what_to_do(tmp_path):
    write(tmp_path, "fall.yaml", FALL)
    good = write(tmp_path, "good.yaml", "parts: [fall.yaml, fall.yaml]")
    bad = write(tmp_path, "bad.yaml", "parts: [fall.yaml, {scene: fall.yaml, set: {g: 2}}]")
    assert "(2 checks)" in CliRunner().invoke(check.command, [str(good)]).output
    assert CliRunner().invoke(check.command, [str(bad)]).exit_code == 1
    assert "fall.yaml" in CliRunner().invoke(data.command, [str(good)]).exception.diagnostics[0].hint
