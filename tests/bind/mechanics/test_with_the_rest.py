"""Mechanisms together with events, models, steps, other files and the commands."""

import filecmp
import gc
import subprocess
import sys
import weakref

import pytest
import yaml
from jsonschema import Draft7Validator
from pytest import approx

from animc.authoring.json_schema import scene_schema
from animc.preview.inspector import Inspector
from tests.apparatus import FLOOR, G, apparatus, text
from tests.scenes import error, findings, load, read

BOX = "type: rect, id: box, size: [2, 1], mass: 2, rest_on: floor"
SLIDING = FLOOR, f"{{{BOX}, friction: mu, velocity: [3, 0]}}"
MU = "params: {mu: 0.5}\n"
EVERYTHING = text(
    FLOOR,
    f"{{{BOX}, rigid: true, friction: {{static: 0.3, kinetic: 0.2}}, trail: true, label: '{{self.normal.y}}'}}",
    "{type: pulley, id: wheel, at: [3, 4], radius: 0.25}",
    "{type: circle, id: load, at: [3.25, 3], radius: 0.2, rigid: true, inertia: hoop}",
    "{type: rope, id: rope, between: [{body: box, at: [1, 0]}, load], over: wheel}",
    "{type: rect, id: plank, at: [-4, 4], size: [2, 0.2], rigid: true}",
    "{type: hinge, body: plank, motor: 1}",
    "{type: plot, area: top-right, series: [{y: 'past(rope.tension, t/2)'}]}",
    top="size: 160x90",
    duration=0.5,
)


def test_an_event_throws_a_resting_body():
    event = "{at: 0.5, set: {self.at: [1, 4], self.velocity: [1, 0], self.spin: 1}}"
    scene = apparatus(FLOOR, f"{{{BOX}, rigid: true, events: [{event}]}}", duration=1)
    assert read(scene, "[box.x, box.y, box.rotation]", 1) == approx([1.5, 4 - G / 8, 0.5])


def test_a_trapdoor_opens():
    scene = apparatus(FLOOR.replace("}", ", events: [{at: 0.5, remove: true}]}"), f"{{{BOX}}}", duration=1)
    assert read(scene, "box.y", 1) == approx(0.5 - G / 8)


def test_a_model_adds_up_the_work_of_friction_and_a_check_reads_it():
    top = """model: {W': "dot(box.friction_force, box.velocity)", W(0): 0}
checks: [{always: abs(box.kinetic_energy - W - 9) < 1e-6}]"""
    scene, found = findings(text(*SLIDING, top=MU + top, duration=1))
    assert not found and not scene._scene.failed_checks()
    assert read(scene, "W", 1) == approx(-9)


def with_steps(steps):
    return text(*SLIDING, top=f"{MU}steps: {steps}").partition("\n")[2]


def test_a_run_lasts_until_it_sticks_and_a_rerun_has_other_friction():
    run = "{run: {until: not box.slipping}}"
    takes = load(with_steps(f"[{run}, {{rerun: {{mu: 0.25}}}}, {run}]"))._scene.takes
    assert [take.run.last_t for take in takes] == approx([3 / (0.5 * G), 3 / (0.25 * G)])


@pytest.mark.parametrize("change", ["mu: 0.1", "box.friction: 0.1", "floor.at: [0, 1]", "box.rest_on: floor"])
def test_a_step_cannot_change_the_apparatus(change):
    assert "a step cannot change it" in str(error(with_steps(f"[{{run: 1}}, {{change: {{{change}}}}}]")))


def test_an_embedded_scene_has_its_own_mechanism(tmp_path):
    (tmp_path / "inner.yaml").write_text(text(*SLIDING, top=MU))
    scene = load(f"objects: [{{type: scene, id: inner, file: '{tmp_path / 'inner.yaml'}', area: left}}]")
    assert read(scene, "inner.box.friction_force.x", 0.1) == approx(-G)


def test_toml_says_the_same():
    scene = load(
        """
        duration = 1
        view = {x = [-8, 8], y = [-1, 8]}
        forces = [{type = "gravity"}]
        objects = [
          {type = "ground", id = "floor", from = [-8, 0], to = [8, 0], friction = {static = 0.6, kinetic = 0.5}},
          {type = "circle", id = "b", radius = 0.5, rigid = true, inertia = "hoop", rest_on = "floor", velocity = [3, 0]},
        ]
        """,
        ".toml",
    )
    assert read(scene, "b.vx", 1) == approx(1.5)


def test_the_new_keys_are_free_as_names():
    box = f"{{{BOX}, friction: friction, model: {{weight: 3, normal: 4, inertia: 5}}}}"
    top = "params: {friction: 0.2, track: 1, tension: 2}\ndefine: {rod: {objects: [{type: rect}]}}"
    scene, found = findings(text(FLOOR, box, "{type: rod}", top=top, duration=0.1))
    assert not found
    assert read(scene, "box.weight + box.normal + box.inertia + track + tension") == 15


@pytest.mark.slow
def test_the_json_schema_accepts_apparatus():
    assert not list(Draft7Validator(scene_schema()).iter_errors(yaml.safe_load(EVERYTHING)))


def test_the_inspector_reads_a_solved_body():
    values = dict(Inspector(apparatus(*SLIDING, top=MU)._scene, ()).read(0.2, (320, 180))["values"])
    assert values["box.velocity"] == approx([3 - 0.1 * G, 0], abs=1e-9)


@pytest.mark.slow
def test_two_workers_render_the_same_file(tmp_path):
    for jobs in (1, 2):
        load(EVERYTHING.replace("duration: 0.5", "duration: 2")).render(tmp_path / f"{jobs}.gif", jobs=jobs)
    assert filecmp.cmp(tmp_path / "1.gif", tmp_path / "2.gif", shallow=False)


@pytest.mark.slow
def test_a_dropped_mechanism_is_freed_at_once():
    gc.disable()
    try:
        scene = load(EVERYTHING)
        scene.frame(0.2)
        graph = weakref.ref(scene._scene.plan.scene.graph)
        del scene
        assert graph() is None
    finally:
        gc.enable()


@pytest.mark.slow
def test_a_scene_without_apparatus_does_not_load_the_solver():
    code = """
import sys, animc
animc.load({"duration": 1, "objects": [{"type": "circle", "velocity": [1, 0], "collide": True}]}).frame(0.5)
sys.exit(" ".join(name for name in sys.modules if "simulate.mechanics" in name or "geometry.collision" in name) or None)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(("condition", "fall"), [("self.y <= 0.1", 1), ("self.y < 0.101", 0.999)])
def test_an_event_sees_what_holds_only_around_a_bounce(condition, fall):
    ball = "type: circle, id: ball, at: [0, 1.1], radius: 0.1, rigid: true, restitution: 0.8"
    scene = apparatus(FLOOR, f"{{{ball}, events: [{{when: {condition}, set: {{self.vx: 1}}}}]}}", duration=1)
    assert read(scene, "ball.x", 1) == approx(1 - (2 * fall / G) ** 0.5)
