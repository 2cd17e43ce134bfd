import math
import pickle

import numpy as np
import pytest

import animc
from animc.diagnostics import InputError
from animc.pipeline.loaded_scene import load_scene

GROWTH = """
size: 100x100
duration: 2
dt: 0.25
params: {k: 1, alpha: 50°, lag: 100ms, who: {text: nobody}, tint: red}
model: {y': k*y, y(0): 1}
objects:
  - {type: rect, id: box, at: [10*y, 50], size: [10, 100], fill: tint}
  - {type: circle, at: [40*t, 20 + 9*t^2], radius: 3, trail: true}
  - {type: circle, id: dots, count: 3, at: [index + t, -50], radius: 1}
checks: [{expect: 1 > 2}]
"""


@pytest.fixture
def outer(tmp_path):
    def write(*objects, top="", inner=GROWTH):
        (tmp_path / "growth.yaml").write_text(inner, encoding="utf-8")
        lines = [f"  - {{type: scene, file: growth.yaml, {keys}}}" for keys in objects]
        text = "\n".join(["size: 400x200", "duration: 3", top, "objects:", *lines])
        (tmp_path / "outer.yaml").write_text(text, encoding="utf-8")
        return tmp_path / "outer.yaml"

    return write


def read(path, *formulas, at=1):
    columns = animc.load(path).data(*formulas, at=at)
    return [columns[formula][0] for formula in formulas]


def test_each_has_its_own_integrator_and_step(outer):
    path = outer(
        "id: a, set: {integrator: euler}", "id: b, set: {dt: dt/2, k: 2*half}", top="params: {half: 1}"
    )
    assert read(path, "a.y", "b.y", "b.k") == [1.25**4, pytest.approx(math.exp(2), rel=1e-8), 2]


def test_objects_and_copies_can_be_read_and_the_last_state_holds(outer):
    path = outer("id: a, set: {integrator: euler}")
    assert read(path, "a.box.x", "a.dots[2].x", "a.dots.count", "a.t", at=3) == [10 * 1.25**8, 4, 3, 2]


@pytest.mark.parametrize("value", ["30", "30°", "plain", "angle", "angle/2 + 15°", "degrees(angle)"])
def test_an_angle_arrives_as_meant(outer, value):
    path = outer(
        f"id: a, set: {{alpha: {value}, lag: wait}}", top="params: {plain: 30, angle: 30°, wait: 500ms}"
    )
    assert read(path, "a.alpha", "a.lag") == [pytest.approx(math.pi / 6), 0.5]


def test_text_and_language_are_handed_in(outer):
    path = outer(
        "id: a, set: {who: '{dear} {name}'}", top="params: {name: {text: Anna}}\nstrings: {de: {dear: Liebe}}"
    )
    assert read(path, "a.who == 'Liebe Anna'") == [1]
    outer = load_scene(path, {})
    assert outer.plan.scene.children[0].plan.get().binding.language == "de"


def test_only_the_outer_checks_run(outer):
    checks = "checks: [{at: 1, expect: a.y, near: e, within: 1e-3}, {always: a.y < 2}]"
    (failure,) = load_scene(outer("id: a", top=checks), {}).failed_checks()
    assert "false at t = 0.7" in failure.message


@pytest.mark.slow
def test_it_draws_as_it_would_alone_and_is_cut_to_its_size(outer, tmp_path):
    path = outer("area: left, set: {tint: mine}", "area: [250, 0, 100, 200]", top="params: {mine: blue}")
    frame, growth = animc.load(path).frame(1), tmp_path / "growth.yaml"
    assert np.array_equal(frame[:, :200], animc.load(growth, set={"tint": "blue"}).frame(1, 200))
    assert np.array_equal(frame[50:150, 250:350], animc.load(growth).frame(1))
    assert (frame[:50, 200:] == frame[0, -1]).all()


@pytest.mark.slow
def test_a_frame_does_not_depend_on_those_before(outer):
    path = outer(
        "area: [50*time, 0, 200, 100 + 30*time], start: 0.1, fade: 1", top="fps: 4\nbackground: gold"
    )
    frames = list(animc.load(path).frames())
    assert all(np.array_equal(frames[n], animc.load(path).frame(n / 4)) for n in (2, 7, 11))


@pytest.mark.parametrize(
    ("top", "own", "paper"),
    [
        ("params: {p: navy}\ntheme: {paper: p, accents: [p, red]}", "", (0, 0, 128)),
        ("theme: {paper: navy}", "theme: {paper: lime}", (0, 255, 0)),
        ("theme: dark", "background: blue", (0, 0, 255)),
        ("background: lime", "background: none", (0, 255, 0)),
    ],
)
def test_its_background_is_its_own_or_the_outer_themes(outer, top, own, paper):
    scene = animc.load(outer("area: left", top=top, inner=GROWTH + own))
    assert tuple(scene.frame(0)[100, 150]) == paper


def test_it_pickles_with_its_files(outer, tmp_path):
    loaded = load_scene(outer("area: left"), {})
    packed = pickle.dumps(loaded)
    (tmp_path / "growth.yaml").unlink()
    assert np.array_equal(animc.Scene(pickle.loads(packed)).frame(1), animc.Scene(loaded).frame(1))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "top", "message"),
    [
        ("id: a", "model: {d: a.y, s': d}", 'the simulation cannot read the scene "a"'),
        ("id: a", "model: {d: a.kk}", 'the scene "a" has no "kk"'),
        ("id: a", "model: {d: a.dots.x}", "has many copies"),
        ("id: a, set: {k: a.k}", "", "depends on itself"),
        ("set: {k: s}", "model: {s': 1}", "must be a constant"),
        ("set: {kk: 1}", "", r"no such param\n.*outer.yaml:5"),
        ("rotation: 1", "", 'takes no "rotation"'),
        ("velocity: [1, 0]", "", 'takes no "velocity"'),
        ("count: 2", "", 'takes no "count"'),
    ],
)
def test_a_mistake_gives_one_error(outer, keys, top, message):
    with pytest.raises(InputError, match=message) as caught:
        animc.load(outer(keys, top=top))
    assert len(caught.value.diagnostics) == 1


def test_a_mistake_inside_is_located_there_once(outer):
    with pytest.raises(InputError, match=r"growth.yaml:1:11") as caught:
        animc.load(outer("area: left", "area: right", inner="duration: long"))
    assert len(caught.value.diagnostics) == 1


def chain(folder, depth, fan_out):
    for level in range(depth):
        inner = ", ".join(f"{{type: scene, id: s{n}, file: {level + 1}.yaml}}" for n in range(fan_out))
        (folder / f"{level}.yaml").write_text(f"duration: 1\nsize: 20x20\nobjects: [{inner}]")
    (folder / f"{depth}.yaml").write_text("duration: 1\nsize: 9x9\nbackground: red\nmodel: {x': 2}")
    return folder / "0.yaml"


@pytest.mark.slow
def test_scenes_go_sixteen_deep(tmp_path):
    assert read(chain(tmp_path, 16, 1), "s0." * 16 + "x") == [pytest.approx(2)]
    assert tuple(animc.load(tmp_path / "0.yaml").frame(0)[10, 10]) == (255, 0, 0)
    with pytest.raises(InputError, match="the limit is 16"):
        animc.load(chain(tmp_path, 17, 1))


@pytest.mark.slow
def test_a_fan_out_is_refused(tmp_path):
    with pytest.raises(InputError, match="the limit is 256 scenes") as caught:
        animc.load(chain(tmp_path, 15, 10))
    assert len(caught.value.diagnostics) == 1


def test_a_file_cannot_include_itself(outer):
    with pytest.raises(InputError, match=r"includes itself: growth.yaml → outer.yaml → growth.yaml"):
        animc.load(outer("id: a", inner="duration: 1\nobjects: [{type: scene, file: ./outer.yaml}]"))
