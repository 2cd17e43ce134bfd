"""Room for rays in an automatic view, and word of those that are cut short."""

import pytest

from tests.scenes import findings, load, read

PRISM = "{type: polygon, points: [[-1, 0], [1, 0], [0, 1.73]], refractive_index: 1.5 + 9000/wavelength^2}"
FIBRE = "{type: rect, at: [100, 0], size: [200, 1], refractive_index: 1.5}"


def text_of(*objects):
    return f"view: auto\nobjects: [{', '.join(objects)}]"


def shown(*objects):
    loaded = load(text_of(*objects))._scene
    loaded.layout.watch(loaded.run)
    return loaded.layout.midway_viewport(loaded.plan.scene.inside)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_light_goes_out_as_far_as_it_came_in(unit):
    mirror = f"{{type: line, from: [{-unit / 10}, 0], to: [{unit / 10}, 0], mirror: true}}"
    left, right = shown(mirror, f"{{type: ray, at: [{-3 * unit}, {unit}], towards: [0, 0]}}").x
    assert (left / unit, right / unit) == pytest.approx((-3.3, 3.3), abs=0.05)


def test_a_spectrum_has_room_to_fan_out():
    ray = "{type: ray, at: [-2, 0.3], towards: [-0.5, 0.87], wavelength: %s}"
    assert shown(PRISM, ray % "white").x[1] > 2.9 > shown(PRISM, ray % "650").x[1]
    assert shown(PRISM, ray % "white, visible: false").x[1] < 2.9


@pytest.mark.parametrize(
    ("keys", "severity"),
    [("", "warning"), ("max_turns: 110", "notice"), ("max_turns: 200", None), ("max_turns: 7", None)],
)
def test_a_ray_that_is_cut_short_says_so(keys, severity):
    """At 60° it is refracted to a slope of 1/√2, and so reflected 141 times."""
    ray = f"{{type: ray, id: r, at: 'polar(1, 240°)', towards: [0, 0], {keys}}}"
    scene, found = findings(text_of(FIBRE, ray))
    assert [one.severity for one in scene._scene.warnings] == [severity] * bool(severity)
    assert all("cut short" in one and "max_turns" in one for one in found)
    assert (read(scene, "r.turns") == 143) == (keys == "max_turns: 200")


@pytest.mark.slow
def test_rays_in_copied_panels_and_by_boxes_are_surveyed():
    trap = "{type: circle, radius: 2, mirror: true}, {type: ray, at: [0, 1]}"
    panel = f"{{type: panel, count: 2, area: [640*index, 0, 640, 720], view: auto, objects: [{trap}]}}"
    assert len(findings(f"objects: [{panel}]")[1]) == 1
    boxed = "{type: circle, id: c, radius: 2, mirror: true}", "{type: ray, at: [0, c.bbox.top/2]}"
    scene, found = findings(text_of(*boxed))
    assert len(found) == 1 and scene.frame(0, size=(64, 36)).min() < 200
