"""What `animc test` must catch, and what it must let pass."""

import re

import pytest

pytestmark = pytest.mark.slow

# Frames 0, 2, 4, 6 and 7 have pictures. Each change here is in frame 3 alone, which has only a fingerprint.
BUSY = """
    size: 1080p
    duration: 0.8
    fps: 10
    view: {x: [0, 1920], y: [0, 1080]}
    axes: true
    params: {gone: 0, digit: 3, shift: 0, tint: 0}
    model:
      now: abs(t - 0.3) < 0.01
    objects:
      - {type: circle, count: 40, at: [random(0, 1920), random(0, 300) + 90*t], radius: 25, stroke: black}
      - {type: circle, at: [300, 900], radius: 4px, fill: crimson, visible: not (gone and now)}
      - {type: text, text: "v = 1.{digit if now else 3:.0f} m/s", at: [900, 900], font_size: 36}
      - {type: circle, at: ["1500px + shift*now*1px", 700], radius: 30px, fill: navy}
      - {type: circle, at: [700, 500], radius: 40px, fill: [45 + tint*now, 140, 180]}
"""
THROW = """
    size: 160x90
    duration: 2
    fps: 30
    params: {g: 9.81, k: 1}
    view: {x: [0, 40], y: [0, 22]}
    objects:
      - {type: circle, id: ball, at: [2, 1], radius: 1, velocity: [12, 15], acceleration: [0, -g]}
"""


def place(output):
    left, right, top, bottom = map(int, re.search(r"x (\d+) to (\d+), y (\d+) to (\d+)", output).groups())
    return left, top, right, bottom


@pytest.mark.parametrize("release", ["same", "later"])
def test_small_changes_in_one_frame_without_a_picture_are_found(course, later_release, release):
    course.record(BUSY)
    if release == "later":
        later_release()
    assert "1 passed" in course.test(status=0)
    for change, (x, y) in [
        ("gone=1", (0.2, 0.2)),
        ("digit=8", (0.5, 0.2)),
        ("shift=1", (0.85, 0.35)),
        ("tint=16", (0.4, 0.5)),
    ]:
        output = course.test("--set", change, status=1)
        assert "drawing: 1 of 8 frames changed, first at 0.3 s (frame 3)" in output, change
        assert "physics" not in output and "only edges" not in output
        assert f"tolerance: levels 0, edge_levels {2 if release == 'later' else 0}" in output
        left, top, right, bottom = place(output)
        assert left - 120 < x * 1920 < right + 120 and top - 70 < y * 1080 < bottom + 70, (change, output)
        assert right - left <= 240 or (release == "later" and bottom - top <= 140)


def test_a_picture_gives_the_very_pixels(course):
    scene = (
        "{size: 64x48, duration: 1, fps: 4, objects: [{type: rect, at: [20, 30], size: [10, 6], fill: %s}]}"
    )
    course.record(scene % "[100, 100, 100]")
    course.write(scene % "[100, 116, 100]")
    assert "60 pixels changed by up to 16 levels, at x 15 to 25, y 27 to 33" in course.test(status=1)
    course.write((scene % "[100, 116, 100]")[:-1] + ", test: {levels: 15}}")
    assert "tolerance: levels 15, edge_levels 15" in course.test(status=1)
    course.write((scene % "[100, 116, 100]")[:-1] + ", test: {levels: 16}}")
    assert "4 frames changed within the tolerance" in course.test(status=0)


def test_a_wide_tolerance_still_sees_a_blank_frame(course):
    scene = (
        THROW
        + "    background: black if k == 2 and abs(time - 0.1) < 0.01 else white\n    test: {levels: 40}"
    )
    course.record(scene)
    assert "1 of 60 frames changed" in course.test("--set", "k=2", status=1)


def test_a_change_of_opacity_alone_is_found(course):
    course.record("""
        size: 50x30
        duration: 1
        background: none
        params: {a: 1}
        objects: [{type: circle, at: [10 + 30*t, 15], radius: 8, fill: black, opacity: a}]
    """)
    course.test(status=0)
    assert "30 of 30 frames" in course.test("--set", "a=0.9", status=1)


@pytest.mark.parametrize("levels", [(2,), (-2,), (-2, -1, 1, 2)])
def test_a_later_release_with_other_edges_passes_and_says_so(course, later_release, levels):
    course.record(THROW + "    axes: true")
    later_release(levels)
    assert "60 frames changed within the tolerance (levels 0, edge_levels 2), by at most 2" in course.test(
        status=0
    )
    assert "updated" in course.test("--update", status=0)


def test_a_later_release_with_much_harder_edges_fails(course, later_release):
    course.record(THROW)
    later_release((-9,))
    output = course.test(status=1)
    assert "by up to 9 levels" in output and "renderer revision" in output and "only edges" not in output


def test_other_edges_from_the_same_renderer_are_named_as_all_that_changed(course, later_release):
    from animc.golden.storage import RENDERER

    course.record(THROW)
    later_release(revision=RENDERER)
    assert "only edges differ, by at most 2 levels" in course.test(status=1)
    course.write(THROW + "    test: {edge_levels: 2}")
    course.test(status=0)


def test_gravity_is_physics(course):
    course.record(THROW)
    output = course.test("--set", "g=9.8", status=1)
    assert "physics: ball.y and 1 other changed, first at 0.033 s (frame 1)" in output
    assert "at 0.1 s, ball.y is 2.451, not 2.45095 (off by +5e-05)" in output  # 1 + 15t - gt²/2
    assert "tolerance: relative 1e-09, absolute 0" in output
    assert "recorded with no overrides, and this run has g=9.8" in output
    course.write(THROW + "    test: {relative: 0.01, edge_levels: 60}")
    course.test("--set", "g=9.8", status=0)


@pytest.mark.parametrize(
    ("hidden", "named"),
    [
        ("model: {q': k}", "q changed, first at 0.033 s"),
        ("model: {charge: k*1.6e-19}", "charge is 3.2e-19, not 1.6e-19"),
        ("model: {p: [1, k*t]}", "p.y changed"),
        ("model: {pulse: k if abs(t - 22/30) < 0.01 else 0}", "pulse changed, first at 0.733 s (frame 22)"),
        ("model: {root: sqrt(k - 1 - t)}", "root is 1, not 0"),
        ("  - {type: group, id: few, count: 3, model: {a': k if index == 2 else 1}}", "few[2].a changed"),
        (
            "  - {type: group, id: many, count: 50, model: {a: k*(index - 24.5)}}",
            "weighted_mean(many.a) changed",
        ),
        ("  - {type: group, id: puff, emit: {rate: 9, life: 0.5}, model: {a': k}}", "mean(puff.a)"),
        ("  - {type: group, id: puff, emit: {rate: 9, life: 0.5}, model: {a: k*age}}", "mean(puff.a)"),
        ("  - {type: group, id: puff, emit: {rate: 9, life: k/2}}", "puff.count changed"),
    ],
)
def test_a_variable_that_is_never_drawn_is_physics(course, hidden, named):
    course.record(THROW + "    " + hidden)
    course.test(status=0)
    output = course.test("--set", "k=2", status=1)
    assert named in output and "physics:" in output and "drawing" not in output


def test_variables_that_come_and_go_are_physics_but_a_new_name_is_not(course):
    course.record(THROW + "    model: {a: t}")
    course.write(THROW.replace("id: ball, ", "") + "    model: {a: t}")
    course.test(status=0)
    course.write(THROW + "    model: {b: 2*t}")
    output = course.test(status=1)
    assert "no longer has a" in output and "does not have b" in output


def test_the_parts_of_a_lesson_have_their_own_physics(course):
    course.write(THROW + "    model: {q': k}", "parts/throw.yaml")
    lesson = "{size: 160x90, parts: [{scene: parts/throw.yaml}, {scene: parts/throw.yaml, set: {k: %d}}], test: {pictures: 3}}"
    course.record(lesson % 1)
    course.write(lesson % 2)
    output = course.test("scene.yaml", status=1)
    assert "physics: part 2: q changed" in output and "part 1" not in output


def test_a_scene_inside_another_has_its_own_physics(course):
    course.write(THROW + "    model: {q': k}", "inner.yaml")
    course.record("""
        size: 160x90
        duration: 1
        params: {rate: 1}
        objects: [{type: scene, id: left, file: inner.yaml, set: {k: rate}}]
    """)
    assert "physics: in left: q changed" in course.test("scene.yaml", "--set", "rate=2", status=1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("duration: 2", "duration: 3", "timing: the duration is 3 s, not 2 s"),
        ("duration: 2", "duration: 1", "timing: the duration is 1 s, not 2 s"),
        ("duration: 2", "duration: 1.99", "timing: the duration is 1.99 s, not 2 s"),
        ("fps: 30", "hold: 1", "timing: the duration is 3 s, not 2 s"),
        ("fps: 30", "fps: 25", "timing: fps is 25, not 30"),
        ("160x90", "162x90", "size: the picture is 162x90, not 160x90"),
    ],
)
def test_timing_and_size(course, old, new, message):
    course.record(THROW)
    course.write(THROW.replace(old, new))
    output = course.test("--report", "report", status=1)
    assert message in output and "physics" not in output and "drawing" not in output
    course.test("--update", status=0)
    course.test(status=0)


@pytest.mark.parametrize("size", ["1x1", "3x70", "67x5"])
def test_tiny_and_odd_sizes(course, size):
    course.record(f"{{size: {size}, duration: 0.4, params: {{k: 0}}, background: [9, 9, 50 + k*(time > 0)]}}")
    assert "11 of 12 frames changed" in course.test("--set", "k=16", status=1)
