"""Where goldens lie, how they are written, and what happens when they are not as they were written."""

import io
import json
import os
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from animc.diagnostics import RunError
from animc.golden.fingerprint import Sketcher, checksum
from animc.golden.pictures import from_png, to_png
from animc.golden.storage import FORMAT, Fingerprint, read_golden

SCENE = """
    size: 96x54
    duration: 1
    fps: 12
    params: {r: 8, k: 1}
    model: {q': k}
    objects: [{type: circle, at: [10 + 70*t, 27], radius: r if t > 0.9 else 8}]
"""
GOLDEN = Path("golden/scene-yaml")
FORMAT_1 = Path(__file__).parent / "format-1"


def touched(before, after):
    return {Path(name).name for name in {*before, *after} if before.get(name) != after.get(name)}


def test_a_missing_golden_fails_and_nothing_is_written(course):
    course.write(SCENE)
    assert "missing: there is no golden" in course.test(status=1)
    assert os.listdir() == ["scene.yaml"]


@pytest.mark.slow
def test_update_touches_only_what_changed(course):
    course.record(SCENE)
    first = course.files()
    assert sorted(os.listdir(GOLDEN)) == [
        *(f"frame-{n:04}.png" for n in (0, 3, 6, 9, 11)),
        "frames.txt",
        "golden.json",
    ]
    assert "1 passed" in course.test("--update", status=0)
    course.test("--set", "r=9", status=1)
    assert course.files() == first
    assert "1 updated" in course.test("--update", "--set", "k=2", status=0)
    second = course.files()
    assert touched(first, second) == {"golden.json"}
    course.test("--update", "--set", "r=9", status=0)
    assert touched(second, course.files()) == {"golden.json", "frames.txt", "frame-0011.png"}


def test_update_removes_stale_pictures_and_no_other_file(course):
    course.record(SCENE)
    (GOLDEN / "notes.png").write_bytes(b"mine")
    course.test("--update", "--duration", "1/12", status=0)
    assert sorted(os.listdir(GOLDEN)) == ["frame-0000.png", "frames.txt", "golden.json", "notes.png"]


@pytest.mark.slow
@pytest.mark.parametrize("failing_move", range(6))
def test_an_update_that_fails_leaves_the_old_golden(course, monkeypatch, failing_move):
    course.record(SCENE)
    before, replace, moves = course.files(), os.replace, iter(range(99))

    def unreliable(source, destination):
        if next(moves) == failing_move:
            raise OSError(28, "No space left on device")
        replace(source, destination)

    monkeypatch.setattr(os, "replace", unreliable)
    assert "the disk is full" in course.test("--update", "--set", "r=9", status=1)
    assert course.files() == before


def test_failing_checks_fail_and_are_never_recorded(course):
    course.write(SCENE + "    checks: [{at: 1, expect: q, near: 1}]")
    assert "is not recorded" in course.test("--update", "--set", "k=2", status=1)
    assert not GOLDEN.exists()
    course.test("--update", status=0)
    output = course.test("--set", "k=2", status=1)
    assert "check: at t = 1 this is 2, not 1" in output and "scene.yaml:8" in output


@pytest.mark.slow
def test_a_bad_scene_exits_2_and_the_others_still_run_in_order(course):
    for name in "acd":
        course.write(SCENE, f"{name}.yaml")
    course.write(SCENE + "    test: {levls: 2}", "b.yaml")
    output = course.test("--update", status=2, jobs=2)
    verdicts = [line.split() for line in output.splitlines() if line.endswith(".yaml")]
    assert verdicts == [
        ["recorded", "a.yaml"],
        ["FAILED", "b.yaml"],
        ["recorded", "c.yaml"],
        ["recorded", "d.yaml"],
    ]
    assert 'did you mean "levels"' in output and "1 failed, 3 recorded" in output


@pytest.mark.slow
def test_a_scene_can_ask_for_pictures(course):
    course.record(SCENE)
    course.write(SCENE + "    test: {pictures: [1/12, 420ms, 1]}")
    assert "missing: the golden has no picture at 0.083 s, 0.417 s" in course.test(status=1)
    course.test("--update", status=0)
    assert (GOLDEN / "frame-0001.png").exists() and (GOLDEN / "frame-0005.png").exists()
    course.write(SCENE + "    test: {pictures: 2}")
    assert "the video ends at 1 s" in course.test(status=2)


@pytest.mark.slow
@pytest.mark.parametrize("option", [[], ["--golden", "tests/kept"]])
def test_scenes_with_one_stem_do_not_collide_and_orphans_are_reported(course, option):
    names = ["a/x.yaml", "a/x.yml", "b/x.yaml", "x.yaml", "tests/a/x.yaml", "tests/_up/a/x.yaml"]
    for number, name in enumerate(names):
        course.write(SCENE.replace("k: 1", f"k: {number}"), name)
    course.write('duration = 0.1\nsize = "8x8"', "a/x.toml")
    assert "7 recorded" in course.test("--update", *option, status=0)
    output = course.test(*option, status=0)
    assert "7 passed" in output and "orphan" not in output
    assert "orphan" not in course.test("a/x.yml", *option, status=0)

    Path("a/x.yml").unlink()
    output = course.test("a", "--update", *option, status=0)
    assert output.count("orphaned golden") == 1 and Path(output.split('"')[1]).name == "x-yml"
    assert Path(output.split('"')[1]).is_dir()
    assert "orphan" not in course.test("b", *option, status=0)


def test_the_working_folder_does_not_matter(course, monkeypatch):
    course.write(SCENE, "scenes/x.yaml")
    course.test("scenes", "--golden", "kept", "--update", status=0)
    assert Path("kept/scenes/x-yaml/golden.json").exists()
    monkeypatch.chdir("scenes")
    assert "1 passed" in course.test("x.yaml", "../scenes/x.yaml", "--golden", "../kept", status=0)


def test_line_endings_and_another_png_encoder_change_nothing(course):
    course.record(SCENE)
    for file in GOLDEN.iterdir():
        if file.suffix == ".png":
            Image.open(io.BytesIO(file.read_bytes())).convert("RGBA").save(file, compress_level=0)
        else:
            file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    before = course.files()
    course.test(status=0)
    course.test("--update", status=0)
    assert course.files() == before


LFS = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 629\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "harm", "message"),
    [
        ("frame-0003.png", lambda data: LFS, "is a Git LFS pointer"),
        ("golden.json", lambda data: LFS, "is a Git LFS pointer"),
        ("frame-0003.png", lambda data: data[:-60], "is damaged"),
        ("frame-0003.png", lambda data: (GOLDEN / "frame-0006.png").read_bytes(), "is damaged"),
        ("frame-0003.png", lambda data: data.replace(b"\r\n", b"\n"), "line endings"),
        ("frame-0003.png", None, "has lost"),
        ("golden.json", None, "has lost"),
        ("golden.json", lambda data: b"", "is damaged"),
        ("golden.json", lambda data: b"[]", "is damaged"),
        ("golden.json", lambda data: b"<<<<<<< HEAD\n" + data, "merge conflict"),
        ("frames.txt", lambda data: b"".join(data.splitlines(True)[:-1]), "is damaged"),
    ],
)
def test_damage_is_named_and_update_mends_it(course, name, harm, message):
    course.record(SCENE)
    file = GOLDEN / name
    file.write_bytes(harm(file.read_bytes())) if harm else file.unlink()
    output = course.test(status=1)
    assert "damaged: " in output and message in output and name in output and "drawing" not in output
    course.test("--update", status=0)
    course.test(status=0)


@pytest.mark.slow
def test_no_damage_ends_in_a_crash(course):
    course.record(SCENE)
    chance, refused = random.Random(5), 0
    for _ in range(300):
        file = chance.choice(sorted(GOLDEN.iterdir()))
        data = file.read_bytes()
        place = chance.randrange(len(data))
        file.write_bytes(data[:place] + bytes([chance.choice(b'09-"[]{}. \xff')]) + data[place + 1 :])
        try:
            read_golden(GOLDEN)
        except RunError:
            refused += 1
        file.write_bytes(data)
    assert refused > 250


def test_a_newer_format_is_refused_and_never_overwritten(course):
    course.record(SCENE)
    (GOLDEN / "golden.json").write_text(json.dumps({"format": FORMAT + 1}), encoding="utf-8")
    before = course.files()
    assert "install a newer animc" in course.test("--update", status=1)
    assert course.files() == before


@pytest.mark.slow
def test_a_golden_of_format_1_still_passes_and_still_catches(course):
    shutil.copytree(FORMAT_1, "old")
    assert "1 passed" in course.test(status=0)
    course.write(Path("old/blocks.yaml").read_text("utf-8").replace("[0, 20]", "[0, 30]"), "old/blocks.yaml")
    output = course.test(status=1)
    assert "mean(flake.vy) is 30, not 20" in output and "first at 0.1 s (frame 1)" in output


def test_fingerprints_of_format_1_are_still_computed_alike():
    golden = read_golden(FORMAT_1 / "golden" / "blocks-yaml")
    sketcher = Sketcher(golden.size)
    assert len(golden.pictures) == 5
    for frame, png in golden.pictures.items():
        pixels = from_png(png, golden.size)
        assert Fingerprint.of(checksum(pixels), sketcher.sketch(pixels)) == golden.fingerprints[frame]


@pytest.mark.parametrize(("colors", "opaque"), [(2, True), (6, True), (256, True), (256, False)])
def test_pictures_are_lossless_and_a_sketch_does_not_depend_on_the_frames_before(colors, opaque):
    frames = np.random.default_rng(3).integers(0, colors, (2, 75, 101, 4), np.uint8)
    frames[1, :40] = frames[0, :40]
    if opaque:
        frames[..., 3] = 255
    assert np.array_equal(from_png(to_png(frames[0]), (101, 75)), frames[0])
    used = Sketcher((101, 75))
    used.sketch(frames[0])
    assert np.array_equal(used.sketch(frames[1]), Sketcher((101, 75)).sketch(frames[1]))
