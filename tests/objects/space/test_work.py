"""What spares work in a view with z, and what is refused as too much."""

from fractions import Fraction

import pytest

from animc import limits
from animc.diagnostics import InputError
from animc.scenegraph.depth import DepthGroup
from tests.compose.staged import Staged

VIEW = "size: 320x180\nview: {x: [-2, 2], y: [-2, 2], z: [-2, 2]}\n"


def staged(objects, more="duration: 3"):
    return Staged(f"{VIEW}objects: [{objects}]\n{more}")


@pytest.mark.parametrize(
    "changing",
    [
        "size: '0.2 + min(t, 1)/9'",
        "size: 0.3, rotation: 'min(t, 1)*index'",
        "size: 0.3, opacity: '1 - min(t, 1)/2'",
        "size: 0.3, fill: 'rgb(200*min(t, 1), 0, 9*index)'",
    ],
    ids=["size", "rotation", "opacity", "fill"],
)
def test_copies_are_built_again_only_while_they_change(changing):
    scene = staged(f"{{type: cuboid, count: 6, at: [index/2 - 1, 0, 0], {changing}}}")
    first, second, third = (
        next(item for item in scene.items(time) if isinstance(item, DepthGroup)) for time in (0, 1.5, 2)
    )
    assert first != second == third
    draw = scene.loaded.frame_pipeline(scene.loaded.size, True)
    draw(Fraction(0))
    assert (draw(Fraction(2))[..., :3] == scene.frame(2)).all()


@pytest.mark.parametrize("count", ["", ", count: 6, at: [0, 0, 9*index]"])
@pytest.mark.parametrize("effect", ["fade", "draw"])
def test_an_opaque_solid_fades_in_as_a_whole(effect, count):
    scene = staged(
        f"{{type: cuboid, id: c, size: 2, fill: '#00f'{count}}}",
        f"steps: [{{show: c, effect: {effect}, duration: 2}}]",
    )
    half, whole = (255 - scene.frame(time) for time in (1, 2))
    share = half[90, 150, 0] / whole[90, 150, 0]
    assert 0.2 < share < 0.9
    assert abs(half - share * whole).max() <= 3


@pytest.mark.parametrize("glass", ["fill: '#00f', opacity: 0.5", "fill: 'rgba(0, 0, 255, 0.5)'"])
def test_a_translucent_solid_shows_its_far_side_too(glass):
    assert staged(f"{{type: cuboid, size: 2, {glass}}}").frame()[90, 150, 0] == pytest.approx(255 / 4, abs=15)


@pytest.mark.slow
def test_noise_is_refused_before_it_is_searched_for_jumps():
    scene = staged("{type: surface, z: sin(98765*x*y + 54321*x^2), resolution: 200}")
    with pytest.raises(InputError, match=r"(?s)bend sharply or jump: the limit is 100,000.*scene.yaml:3:"):
        scene.frame()


def test_too_many_layers_are_reported_at_their_view(monkeypatch):
    monkeypatch.setattr(limits, "DEPTH_LAYERS", 0)
    with pytest.raises(InputError, match=r"(?s)times over.*scene.yaml:2:1"):
        staged("{type: cuboid, size: 2}").frame()
