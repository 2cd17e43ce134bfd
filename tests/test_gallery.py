"""The scenes that come with the project."""

from pathlib import Path

import pytest

from animc.pipeline.discovery import find_scenes
from animc.pipeline.loaded_scene import load_scene

ROOT = Path(__file__).parents[1]
GALLERY = sorted(path for path in find_scenes([ROOT / "scenes"]) if path.parent.name == "scenes")
CLASSROOM = """vertical-throw oblique-throw damped-spring aliens stars fountain mixed-fountain many-fountains
    bouncing-ball pixels-per-frame smear bouncing-image easing keyframes"""


def test_the_classroom_set_keeps_its_names_and_place():
    assert {f"{name}.yaml" for name in CLASSROOM.split()} <= {path.name for path in GALLERY}


@pytest.mark.parametrize("path", GALLERY, ids=lambda path: path.name)
def test_a_scene_is_short_titled_and_in_the_gallery_page(path):
    loaded = load_scene(path, {})
    assert loaded.title and all(found.severity == "notice" for found in loaded.warnings)
    assert len(path.read_text(encoding="utf-8").splitlines()) < (40 if path.suffix == ".yaml" else 50)
    assert f"../scenes/{path.name}" in (ROOT / "docs" / "gallery.md").read_text(encoding="utf-8")
