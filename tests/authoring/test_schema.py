"""The JSON Schema, tried as an editor would: on what an ordinary parser makes of a file."""

import json
import tomllib
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from jsonschema import Draft7Validator

from animc.authoring.json_schema import scene_schema
from animc.cli.main import main
from animc.pipeline.discovery import find_scenes
from animc.read.signal_reader import _MAPPINGS

ROOT = Path(__file__).parents[2]
VALIDATOR = Draft7Validator(scene_schema())


def is_valid(document):
    return VALIDATOR.is_valid(json.loads(json.dumps(document)))


def test_the_command_writes_a_valid_schema(tmp_path):
    assert CliRunner().invoke(main, ["schema", "-o", str(tmp_path / "s.json")]).exit_code == 0
    written = json.loads((tmp_path / "s.json").read_bytes())
    Draft7Validator.check_schema(written)
    assert written == VALIDATOR.schema


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", find_scenes([ROOT / "scenes", ROOT / "animc/templates"]), ids=lambda path: path.name
)
def test_an_editor_accepts_every_scene_and_template(path):
    parse = tomllib.loads if path.suffix == ".toml" else yaml.safe_load
    assert is_valid(parse(path.read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("fps: 30", "fsp: 30"),
        ("integrator: rk4", "integrator: rk5"),
        ("theme: {base: dark}", "theme: {bass: dark}"),
        ("params: {a: {value: 1, min: 0, max: 2}}", "params: {a: {value: 1, min: 0, mxa: 2}}"),
        ("events: [{at: 1, set: {ball: {vx: 0}}}]", "events: [{at: 1, sett: {y: 0}}]"),
        ("forces: [{type: gravity}]", "forces: [{type: gravty}]"),
        ("parts: [a.yaml, {scene: b.yaml}]", "parts: [{scen: b.yaml}]"),
        ("objects: [{type: circle, radius: 1 + t}]", "objects: [{type: circle, raduis: 1}]"),
        ("objects: [{type: rect, size: 1}]", "objects: [{type: rect, radius: 1}]"),
        ("objects: [{type: text, text: 3}]", "objects: [{type: text}]"),
        ("objects: [{type: star, trail: true}]", "objects: [{type: star, trail: {lenght: 1}}]"),
        ("objects: [{type: star, at: {from: 0, to: 1}}]", "objects: [{type: star, at: {from: 0, too: 1}}]"),
        ("objects: [{type: group, objects: [{type: star}]}]", "objects: [{type: group, objects: [{}]}]"),
        ("objects: [{type: star, fill: rgb(9, 0, 2*t)}]", "objects: [{type: star, fil: rgb(9, 0, 0)}]"),
        ("view: {z: auto, azimuth: 30°}", "view: {z: auto, azimut: 30°}"),
        ("objects: [{type: surface, z: x, axis: [1, 0, 0]}]", "objects: [{type: sphere, size: 1}]"),
        ("background: #e63946", "fps:"),
    ],
)
def test_a_typo_fails(right, wrong):
    assert is_valid(yaml.safe_load(f"duration: 1\n{right}"))
    assert not is_valid(yaml.safe_load(f"duration: 1\n{wrong}"))


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        ("define: {cart: {params: {k: 1}, objects: [{type: b}]}}", True),
        ("define: {cart: {parms: {k: 1}, objects: []}}", False),
        ("duration: 1\ndefine: {rect: {objects: []}}\nobjects: [{type: rect, k: 2}]", True),
        ("duration: 1\ninclude: a.yaml\nobjects: [{type: group, objects: [{type: cart, k: 2}]}]", True),
        ("duration: 1\nobjects: [{type: group, objects: [{type: cart}]}]", False),
    ],
)
def test_defined_types(text, valid):
    assert is_valid(yaml.safe_load(text)) == valid


def test_a_scene_needs_a_duration_or_parts():
    assert (is_valid({"title": "a"}), is_valid({"parts": ["a.yaml"]})) == (False, True)


def test_signals_take_the_keys_that_the_reader_knows():
    shapes = VALIDATOR.schema["definitions"]["signal"]["anyOf"]
    in_schema = [set(shape["properties"]) for shape in shapes if "properties" in shape]
    assert in_schema == list(map(set, _MAPPINGS.values()))
