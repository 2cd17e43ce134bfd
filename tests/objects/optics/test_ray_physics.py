"""Rays and lenses in scenes, against closed forms."""

import math

import numpy as np
import pytest

from tests.scenes import load, read

VIEW = "view: {x: [-8, 8], y: [-4.5, 4.5]}\n"


def scene(*objects, top=""):
    return load(VIEW + top + "\nobjects:\n" + "".join(f"  - {one}\n" for one in objects))


def misses(loaded, point, t=0):
    """By how far the last stretch of each copy of `r` passes the point."""
    return np.abs(read(loaded, f"cross({point} - r.tip, r.direction)", t)).max()


def angle_of(loaded, t=0):
    x, y = read(loaded, "r.direction", t)
    return math.atan2(y, x)


HALF_DISCS = [
    "{type: arc, radius: 2, angle: [-90°, 90°], refractive_index: 1.5}",
    "{type: arc, radius: 1, scale: 2, rotation: 90°, angle: [0, -180°], refractive_index: 1.5}",
    "{type: path, d: 'M 0 -2 A 2 2 0 0 1 0 2 Z', refractive_index: 1.5}",
    "{type: curve, point: 'polar(2, u)', range: [-90°, 90°], refractive_index: 1.5}",
    "{type: curve, y: 'sqrt(4 - x^2)', range: [-3, 3], rotation: -90°, refractive_index: 1.5}",
    "{type: combine, mode: intersection, refractive_index: 1.5,"
    " objects: [{type: circle, radius: 2}, {type: rect, size: 6, anchor: left}]}",
    "{type: combine, mode: difference, rotation: 90°, refractive_index: 1.5, objects: [{type: ellipse, size: 4},"
    " {type: group, objects: [{type: rect, count: 2, at: [3*index - 1.5, 1.5], size: 3}]}]}",
    "{type: group, at: [1, 1], matrix: [[0, 2], [2, 0]], objects: [{type: arc, at: [-0.5, -0.5], radius: 1,"
    " angle: [0, 180°], refractive_index: 1.5}]}",
]


@pytest.mark.parametrize("glass", HALF_DISCS)
def test_snells_law_on_a_half_disc(glass):
    loaded = scene(glass, "{type: ray, id: r, at: '-polar(3, 50°)', angle: 50°}")
    refracted = math.asin(math.sin(math.radians(50)) / 1.5)
    assert angle_of(loaded) == pytest.approx(refracted, abs=1e-8)
    assert read(loaded, "r.tip") == pytest.approx(
        [2 * math.cos(refracted), 2 * math.sin(refracted)], abs=1e-8
    )
    assert read(loaded, "r.turns") == 2


def test_a_prism_deviates_least_on_the_symmetric_way_and_violet_most():
    loaded = scene(
        "{type: polygon, id: prism, sides: 3, radius: 2, refractive_index: n(wavelength)}",
        "{type: ray, id: r, count: 4, wavelength: 400 + 100*index, model: {i: asin(n(self.wavelength)/2) + t - 0.5},"
        " at: '[-0.866, 0.5] - polar(3, i - 30°)', angle: i - 30°}",
        top="model: {n(w): 1.5046 + 4200/w^2}",
    )
    deviation = "r.angle - atan2(r.direction.y, r.direction.x)"
    least = [2 * math.asin((1.5046 + 4200 / w**2) / 2) - math.pi / 3 for w in (400, 500, 600, 700)]
    assert read(loaded, deviation, 0.5) == pytest.approx(least, abs=1e-9)
    assert all(np.greater(read(loaded, deviation, t), least).all() for t in (0.49, 0.51))
    assert read(loaded, "prism.refractive_index") == pytest.approx(1.5046 + 4200 / 589.3**2)


def test_a_param_called_wavelength_does_not_hide_the_rays_own():
    loaded = scene(
        "{type: rect, size: 9, anchor: left, refractive_index: wavelength/200}",
        "{type: ray, id: r, at: [-1, 0], angle: 0.5, wavelength: 400, max_turns: 1}",
        top="params: {wavelength: 600}",
    )
    assert angle_of(loaded) == pytest.approx(math.asin(math.sin(0.5) / 2))


@pytest.mark.parametrize("scale", [1e-9, 1, 1e3])
def test_a_parabolic_mirror_has_its_focus_as_it_changes(scale):
    loaded = scene(
        "{type: curve, y: x^2/(4*f), range: [-2*s, 2*s], mirror: true}",
        "{type: ray, id: r, count: 9, at: [(index/2 - 2)*s, 4*s], angle: -90°, max_turns: 1}",
        top=f"model: {{s: {scale}, f: (1.1 + t)*s}}",
    )
    assert max(misses(loaded, "[0, f]", t) for t in (0, 0.7)) < 1e-12 * scale


def test_an_ellipse_sends_rays_from_one_focus_to_the_other_also_in_a_defined_type():
    loaded = scene(
        "{type: room, at: [1, 2], rotation: 0.4, scale: 0.5}",
        "{type: ray, id: r, count: 12, at: '[1, 2] - polar(2, 0.4)', angle: index, max_turns: 1}",
        top="define: {room: {objects: [{type: ellipse, size: [10, 6], mirror: true}]}}",
    )
    assert misses(loaded, "[1, 2] + polar(2, 0.4)") < 1e-12


@pytest.mark.parametrize(("reflect_at", "k", "degrees"), [("2", 1, 42.08), ("[2, 3]", 2, 50.89)])
def test_the_rainbows(reflect_at, k, degrees):
    n = 1.333
    i = math.acos(math.sqrt((n * n - 1) / (k * (k + 2))))
    loaded = scene(
        f"{{type: circle, radius: 1, refractive_index: {n}}}",
        f"{{type: ray, id: r, at: [-3, {math.sin(i)}], reflect_at: {reflect_at}}}",
    )
    deviation = 2 * i - 2 * (k + 1) * math.asin(math.sin(i) / n) + k * math.pi
    assert read(loaded, "r.direction") == pytest.approx([math.cos(deviation), -math.sin(deviation)], abs=1e-9)
    assert read(loaded, "degrees(acos(-r.direction.x))") == pytest.approx(degrees, abs=0.01)


def test_a_lens_of_two_circles_has_the_lensmakers_focus():
    loaded = scene(
        "{type: combine, mode: intersection, refractive_index: 1.5, objects: [{type: circle, count: 2,"
        " at: [5*index - 2.5, 0], radius: 3}]}",
        "{type: ray, id: r, at: [-3, 1e-4]}",
    )
    focal_length = 1 / (0.5 * (2 / 3 - 0.5 / (1.5 * 9)))
    crossing = read(loaded, "r.tip.x - r.tip.y*r.direction.x/r.direction.y")
    assert crossing == pytest.approx(0.5 + focal_length * (1 - 0.5 / (1.5 * 3)), abs=1e-7)


@pytest.mark.parametrize(
    ("shape", "tip"),
    [
        ("type: rect, size: 2, corner: 0.5", [-0.5 - math.sqrt(0.25 - 0.09), 0.8]),
        ("type: star, tips: 4, radius: 1, inner_radius: sqrt(0.08)", [-0.05, 0.8]),
        ("type: star, tips: 2, radius: 1", [-0.1, 0.8]),
        ("type: line, points: [[0, 0], [1, 1], [2, 0]]", [0.8, 0.8]),
        ("type: arc, radius: 1, angle: [0, 90°]", [0.6, 0.8]),
        ("type: arc, radius: 1, angle: [0, 90°], fill: red", [0, 0.8]),
        ("type: curve, y: 1/x, range: [-2, 2.1]", [1.25, 0.8]),
        ("type: circle, count: 3, at: [-index, 0], radius: 1, visible: index < 2", [-1.6, 0.8]),
        ("type: circle, radius: 1, opacity: 0", [-0.6, 0.8]),
        ("type: circle, radius: 1, start: 0.5", [-5, 0.8]),
    ],
)
def test_an_opaque_outline_stops_a_ray(shape, tip):
    loaded = scene(f"{{{shape}, opaque: true}}", "{type: ray, id: r, at: [-5, 0.8]}")
    assert read(loaded, "r.tip") == pytest.approx(tip, abs=1e-12)


@pytest.mark.filterwarnings("ignore:.*cut short")
@pytest.mark.parametrize(("written", "turns"), [("", 100), (", max_turns: 7", 7)])
def test_a_trapped_ray_ends(written, turns):
    loaded = scene("{type: circle, radius: 2, mirror: true}", f"{{type: ray, id: r, at: [0, 1]{written}}}")
    assert read(loaded, "r.turns") == turns
    end = math.radians(30 - 120 * turns)
    assert read(loaded, "r.tip") == pytest.approx([2 * math.cos(end), 2 * math.sin(end)], abs=1e-9)


@pytest.mark.parametrize("f", [2, -2])
@pytest.mark.parametrize("side", [1, -1])
def test_the_lens_equation_through_the_focal_point(f, side):
    loaded = scene(
        f"{{type: lens, id: lens, size: 4, focal_length: {f}}}",
        "{type: ray, id: r, count: 5, at: P, towards: [0, index - 2]}",
        top=f"model: {{P: [{side}*(2*t - 3), 0.5]}}",
    )
    for t in (0, 0.499, 0.501, 1):
        u = 3 - 2 * t
        v = 1 / (1 / f - 1 / u)
        assert read(loaded, "lens.image(P)", t) == pytest.approx([side * v, -0.5 * v / u], rel=1e-9)
        assert misses(loaded, "lens.image(P)", t) < 1e-9
    if f > 0:
        assert 1e8 < abs(read(loaded, "lens.image(P).x", 0.5)) < 1e10
        assert np.ptp(read(loaded, "r.direction", 0.5), axis=0).max() < 1e-12


@pytest.mark.parametrize(("u", "gap", "f"), [(3, 8, 1), (3, 2, 3), (3, 5, -2), (2, 1, 3), (1, 1, 9)])
@pytest.mark.parametrize("turn", [0, 2.5])
def test_two_lenses_in_a_row_also_with_a_virtual_object(u, gap, f, turn):
    loaded = scene(
        f"{{type: lens, id: a, size: 9, rotation: {turn}, focal_length: 2}}",
        f"{{type: lens, id: b, at: 'polar({gap}, {turn})', rotation: {turn} + 180°, size: 9, focal_length: {f}}}",
        f"{{type: ray, id: r, count: 3, at: P, angle: {turn} + index/20}}",
        "{type: point, id: between, at: a.image(P)}",
        top=f"model: {{P: 'polar(-{u}, {turn}) + polar(0.2, {turn} + 90°)'}}",
    )
    first = 1 / 2 - 1 / u
    v = 1 / (1 / f - first / (gap * first - 1))
    assert read(loaded, f"dot(b.image(a.image(P)), polar(1, {turn}))") == pytest.approx(gap + v, abs=1e-7)
    assert misses(loaded, "b.image(between)") < 1e-7


def test_copies_of_a_lens_have_images_and_a_ray_that_misses_goes_on():
    loaded = scene(
        "{type: lens, id: lens, count: 2, size: 2, focal_length: 1 + index}",
        "{type: ray, id: r, at: [-1, 1.01]}",
    )
    assert read(loaded, "lens[1].image([-4, 1])") == pytest.approx([4, -1])
    assert read(loaded, "r.turns") == 0


def test_a_tip_is_in_the_coordinates_of_at():
    loaded = scene(
        "{type: line, from: [0, 3], to: [4, 3], opaque: true}",
        "{type: group, at: [1, 1], rotation: 90°, scale: 2, objects: [{type: ray, id: r, angle: 0.2, rotation: -0.2}]}",
    )
    assert read(loaded, "r.tip") + read(loaded, "r.direction") == pytest.approx([1, 0, 1, 0])


def test_a_ray_meets_only_what_is_in_its_own_copy_of_a_panel():
    loaded = load("""
        objects:
          - {type: rect, at: [1, 0], opaque: true}
          - type: panel
            count: 2
            area: [640*index, 0, 640, 720]
            view: {x: [-8, 8], y: [-4, 4]}
            objects: [{type: circle, at: [2 + index, 0], radius: 1, opaque: true}, {type: ray, id: r}]
    """)
    assert read(loaded, "r.tip.x") == pytest.approx([1, 2])


def test_what_steps_hide_is_not_met_and_a_changed_index_is():
    loaded = load(f"""
        {VIEW.strip()}
        objects:
          - {{type: group, id: g, objects: [{{type: rect, id: glass, size: 9, anchor: left, refractive_index: 1.5}}]}}
          - {{type: ray, id: r, at: [-1, 0], angle: 0.5, wavelength: 400, max_turns: 1}}
        steps: [{{wait: 1}}, {{show: g}}, {{change: {{glass.refractive_index: 800/wavelength}}}}, {{hide: glass}}, {{wait: 1}}]
    """)
    indices = [math.sin(0.5) / math.sin(angle_of(loaded, t)) for t in (0.5, 1, 1.01, 3, 3.99, 4)]
    assert indices == pytest.approx([1, 1, 1.5, 2, 2, 1])


def test_copies_are_met_as_steps_show_them():
    loaded = load("""
        objects:
          - {type: rect, id: stop, count: 2, at: [200 - 100*index, 0], opaque: true}
          - {type: ray, id: r}
        steps: [{wait: 1}, {next: stop}, {next: stop}]
    """)
    assert [read(loaded, "r.tip.x", t) for t in (0.5, 1.5, 2.5)] == [0, 180, 80]


@pytest.mark.parametrize(
    ("view", "s", "place"),
    [
        ("view: {x: [-4*s, 4*s], y: [-s, 4*s]}", 1e-6, "at: [0, 0]"),
        ("view: {x: [-s/9, s/9], y: [-4*s, 4*s]}", 1e5, "at: [0, 0]"),
        ("view: {x: [(90 + t)*s, 99*s], y: [0, 5*s]}", 1, "at: [92*s, 2*s], rotation: -90°"),
        ("view: {x: [-4, 4], y: [-1, 4]}", 100, "scale: 0.01"),
        ("", 100, "at: [640, 100]"),
    ],
)
def test_a_graph_without_a_range_is_a_mirror_all_across_the_view(view, s, place):
    loaded = load(
        f"{view}\nmodel: {{s: {s:f}}}\nobjects: [{{type: group, {place}, objects: ["
        "{type: curve, y: x^2/(4*s), mirror: true},"
        "{type: ray, id: r, count: 4, at: [(index - 1.6)*2*s, 4*s], angle: -90°, max_turns: 1}]}]"
    )
    assert list(read(loaded, "r.turns")) == [1] * 4
    assert misses(loaded, "[0, s]") < 1e-9 * s


@pytest.mark.parametrize("role", ["mirror: true", "refractive_index: 1.5, fill_to: -1"])
def test_a_steep_graph_without_a_range_is_met_exactly(role):
    loaded = scene(
        f"{{type: curve, y: exp(3*x), {role}}}", "{type: ray, id: r, at: [-0.01, 1], max_turns: 0}"
    )
    assert read(loaded, "r.tip") == pytest.approx([0, 1], abs=1e-12)
    assert read(loaded, "r.turns") == 0


def test_water_without_a_range_looks_shallower_by_its_index():
    loaded = scene(
        "{type: curve, y: 0, fill_to: -4, refractive_index: 1.33}",
        "{type: ray, id: r, at: [7, -1], angle: 89.99°}",
    )
    seen = read(loaded, "intersect([r.tip, r.tip + r.direction], [[7, 0], [7, 1]])")
    assert seen[1] == pytest.approx(-1 / 1.33)


@pytest.mark.parametrize(("degrees", "leaves"), [(29.9, True), (30.1, False)])
def test_past_the_critical_angle_a_ray_stays_inside(degrees, leaves):
    loaded = scene(
        "{type: rect, size: 8, anchor: right, refractive_index: 2}",
        f"{{type: ray, id: r, at: [-1, 0], angle: {degrees}°, max_turns: 1}}",
    )
    incidence = math.radians(degrees)
    expected = math.asin(2 * math.sin(incidence)) if leaves else math.pi - incidence
    assert angle_of(loaded) == pytest.approx(expected)
