"""Default sizes at each shape of picture, and overriding the design size."""

from pathlib import Path

import pytest
from click.testing import CliRunner
from pytest import approx

import animc
from animc.batch.run import check_batch
from animc.cli.test import command as golden_command
from animc.diagnostics import Report
from animc.pipeline.loaded_scene import load_scene
from tests.batch.course import write
from tests.scenes import error, load, read

TEXT = "objects: [{type: text, id: a, text: A}, {type: line, id: b, to: [9, 9]}]"
WITH_A_PARAM = "params: {size: 3}"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, plain_yaml=f"duration: 0.1\n{TEXT}", own_yaml=f"duration: 0.1\n{WITH_A_PARAM}")


@pytest.mark.parametrize(
    ("size", "font_size"),
    [
        ("1280x720", 30),
        ("1920x1080", 45),
        ("640x70", 15),
        ("1080x1080", 45),
        ("640x720", 30),
        ("1080x1350", 45),
        ("1080x1920", 45),
        ("720x1280", 30),
        ("70x640", 15),
    ],
)
def test_default_sizes(size, font_size):
    scene = load(f"size: {size}\n{TEXT}")
    assert read(scene, "[a.font_size, b.stroke_width]") == approx([font_size, font_size / 10])


def test_a_scale_multiplies_only_defaults_and_outlasts_a_change_of_colours():
    scene = load(f"size: 1080x1920\ntheme: {{scale: 16/9, stroke_width: 2}}\n{TEXT}", theme="dark")
    assert read(scene, "[a.font_size, b.stroke_width]") == approx([80, 2])


@pytest.mark.parametrize(("outer", "font_size"), [("1280x720", 30), ("720x1280", 16.875)])
def test_a_tall_scene_inside_another_suits_the_outer_screen(outer, font_size):
    inner = {"type": "scene", "id": "tall", "file": "plain.yaml", "set": {"size": "400x720"}}
    scene = animc.load({"size": outer, "duration": 1, "objects": [inner]})
    assert read(scene, "tall.a.font_size") == approx(font_size)
    lesson = load_scene({"size": outer, "parts": [{"scene": "plain.yaml", "set": {"size": "400x720"}}]}, {})
    assert lesson.scenes[0].plan.binding.theme.get().font_size == approx(font_size)


@pytest.mark.parametrize("size", ["90x160", "90 × 160", "[90, 160]", (90, 160), [90, 160]])
def test_setting_the_size_is_writing_it(size):
    written = load(f"size: 90x160\n{TEXT}").frame()
    for options in ({"set": {"size": size}}, {"size": size}):
        assert (load(f"size: 4k\n{TEXT}", **options).frame() == written).all()


@pytest.mark.parametrize(
    ("size", "message"), [("1080", "1280x720"), ("0x5", "size"), ("99999x5", "px on a side")]
)
def test_a_bad_size_is_refused_where_it_was_set(size, message):
    (problem,) = error(TEXT, set={"size": size}).diagnostics
    assert message in str(problem)
    assert problem.span.source.name == "the value set for size"


def test_a_param_named_size_comes_first():
    scene = load(WITH_A_PARAM, set={"size": 5})
    assert (read(scene, "size"), scene.size) == (5, (1280, 720))
    for options in ({"set": {"size": 5, "scene.size": "90x160"}}, {"set": {"size": 5}, "size": "90x160"}):
        scene = load(WITH_A_PARAM, **options)
        assert (read(scene, "size"), scene.size) == (5, (90, 160))


def test_an_inner_scene_takes_a_size_from_formulas_unless_it_has_that_param():
    objects = [
        {"type": "scene", "id": "one", "file": "plain.yaml", "set": {"size": ["2*width", "height"]}},
        {"type": "scene", "id": "two", "file": "own.yaml", "set": {"size": "2*n"}},
    ]
    scene = animc.load({"duration": 1, "params": {"n": 4}, "objects": objects})
    assert read(scene, "[one.a.font_size, two.size]") == [60, 8]


def test_a_lesson_hands_a_set_size_to_parts_that_name_none():
    parts = [
        "plain.yaml",
        "own.yaml",
        {"scene": {"parts": ["plain.yaml"]}},
        {"scene": {"size": "64x40", "duration": 1}},
        {"scene": "plain.yaml", "set": {"size": "50x50"}},
    ]
    resized = load_scene({"parts": parts}, {"size": "90x160"})
    assert [scene.size for scene in resized.scenes] == [(90, 160)] * 3 + [(64, 40), (50, 50)]
    assert resized.scenes[1].plan.params["size"].constant == 3
    assert load_scene({"size": "90x160", "parts": parts}, {}).scenes[0].size == (1280, 720)


@pytest.mark.parametrize(
    ("job", "rows", "sizes"),
    [
        ("scene: plain.yaml, set: {size: 90x160}", "", [(90, 160)]),
        ("scene: plain.yaml, each: {size: [720p, 90x160, [50, 60]]}", "", [(1280, 720), (90, 160), (50, 60)]),
        ("scene: plain.yaml, rows: p.csv", "size,seed\n90x160,1", [(90, 160)]),
        ("scene: plain.yaml, rows: p.csv, to: '{size}.png'", "size,seed\n720x1280,1", [(720, 1280)]),
        ("scene: plain.yaml, rows: p.csv, to: '{size}.png'", "size,seed\nXL,1\n3x4,2", [(1280, 720)] * 2),
        ("scene: plain.yaml, rows: p.csv, to: '{Size}.png'", "Size,seed\nXL,1", [(1280, 720)]),
        ("scene: own.yaml, rows: p.csv", "size;seed\n2,5;1", [(1280, 720)]),
    ],
)
def test_batches(job, rows, sizes):
    write(Path(), b_yaml=f"jobs: [{{{job}}}]", p_csv=rows)
    jobs = check_batch(Path("b.yaml"), {}, Report()).jobs
    assert [load_scene(each.scene, each.overrides).size for each in jobs] == sizes


def test_a_golden_holds_the_size_that_was_set():
    def status(*arguments):
        return CliRunner().invoke(golden_command, ["plain.yaml", "--jobs", "1", *arguments]).exit_code

    assert status("--set", "size=90x160", "--update") == 0
    assert status("--set", "size=90x160") == 0
    assert status("--set", "size=160x90") == 1
