import pytest

from animc.pipeline.loaded_scene import load_scene
from animc.preview.views import ViewLocator


def test_the_pointer_finds_an_inner_scene_that_has_made_room_for_a_heading(tmp_path):
    inner = "size: 320x180\nduration: 1\nview: {x: [0, 16], y: [0, 9]}\n"
    inner += "objects: [{type: rect, at: [8, 4.5], size: [16, 9], fill: red}]"
    outer = "size: 320x180\nduration: 1\n"
    outer += "objects: [{type: text, area: top, text: Heading}, {type: scene, file: inner.yaml}]"
    (tmp_path / "inner.yaml").write_text(inner, encoding="utf-8")
    (tmp_path / "outer.yaml").write_text(outer, encoding="utf-8")
    loaded = load_scene(tmp_path / "outer.yaml", {})

    window = ViewLocator(loaded.run, loaded.layout).within((0, 0, *loaded.size), loaded.run.shown_at(0.0))[
        -1
    ]["window"]

    rows, columns = (loaded.frame_pipeline(loaded.size, True)(0) == (255, 0, 0, 255)).all(axis=2).nonzero()
    assert rows.min() > 5
    assert window == pytest.approx((columns.min(), rows.min(), columns.max() + 1, rows.max() + 1), abs=1)
