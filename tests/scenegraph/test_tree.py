"""The scene tree, its emitter and its memo."""

import dataclasses
import pickle
from pathlib import Path as FilePath

import numpy as np
import pytest

import animc
from animc.compose.composer import Composer
from animc.geometry.path import Path
from animc.raster.backdrop import LayeredFrame
from animc.raster.canvas import Canvas
from animc.scenegraph.display_list import Group
from animc.scenegraph.emitter import emit
from animc.scenegraph.memo import Memo
from animc.scenegraph.nodes import GroupNode, InstancesNode, PathNode
from tests.compose.on_white import box, scene_of

EXAMPLES = sorted(FilePath(__file__).parents[2].glob("docs/examples/*.yaml"))


def composer_of(scene, size=None):
    loaded = scene._scene
    return Composer(loaded.run, loaded.layout, size or loaded.size)


def square(left=0, **keys):
    return PathNode(Path.boxes((left, 0, left + 10, 10)), (0, 0, 0, 1), **keys)


@pytest.mark.slow
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_a_display_list_is_plain_data_within_the_bounds_of_its_tree(path):
    scene = animc.load(path)
    composer, time = composer_of(scene, (320, 180)), float(scene.duration)
    copied = pickle.loads(pickle.dumps(composer.display_list(time)))
    pixels = Canvas().draw(LayeredFrame(copied.size, copied.color, (), copied.items))
    assert np.array_equal(pixels[..., :3], scene.frame(time, size=320)[..., :3])

    inked = box((pixels[..., :3] != np.array(copied.color[:3]).round()).any(axis=2))
    assert all(np.subtract(inked, composer.tree(time)[1].ink_bounds()) * (1, 1, -1, -1) >= -1)


def test_parts_are_found_by_id_and_name():
    scene = scene_of(
        "type: group, id: g, at: [100, 50], objects: [{type: text, id: law, text: $F = m a$, box: true}]",
        "type: circle, id: gas, count: 500, at: [index, 150], radius: 1",
    )
    tree = composer_of(scene).tree(0.0)[1]
    text, around = (tree.part("g").part("law").part(name) for name in ("text", "box"))
    assert all(np.subtract(text.bounds(), around.bounds()) * (1, 1, -1, -1) > 0)
    assert text.block.find("m a") == [(2, 3)]
    assert isinstance(tree.part("gas"), InstancesNode)
    assert tree.part("gas").bounds() == pytest.approx((-1, 149, 500, 151), abs=0.05)
    assert tree.part("missing") is None


def test_what_has_not_changed_is_the_same_node_and_the_same_item():
    scene = scene_of("type: rect, id: still", "type: rect, id: moving, at: [100*t, 0]")
    composer = composer_of(scene)
    first, second = (composer.tree(time)[1] for time in (0.0, 0.5))
    assert first.part("still") is second.part("still")
    assert emit(first)[0] is emit(second)[0]
    assert first.part("moving").bounds()[0] + 50 == second.part("moving").bounds()[0]
    with pytest.raises(dataclasses.FrozenInstanceError):
        first.opacity = 0


def test_decorations_are_outside_the_bounds_but_not_the_ink():
    group = GroupNode((square(), square(90, decoration=True)))
    assert (group.bounds(), group.ink_bounds()) == ((0, 0, 10, 10), (0, 0, 100, 10))
    assert GroupNode(()).bounds() is None


def test_only_several_items_need_a_layer_to_fade():
    (single,) = emit(GroupNode((square(opacity=0.5),), opacity=0.5))
    (layer,) = emit(GroupNode((square(), square(5)), opacity=0.5))
    assert single.opacity == 0.25
    assert isinstance(layer, Group) and layer.opacity == 0.5 and len(layer.items) == 2


def test_the_memo_keeps_what_is_used_and_drops_the_rest():
    memo = Memo()
    kept, unused = memo.get("used", list, "a"), memo.get("unused", list, "a")
    for frame in range(4):
        assert memo.get("used", list, "a") is kept
        for number in range(9000):
            memo.get((frame, number), int)
        memo.next_frame()
    assert memo.get("unused", list, "a") is not unused
    assert memo.get("used", list, "b") == ["b"]
