"""Features that meet: copies and panels, events and clocks, px and views."""

import numpy as np
import pytest
from pytest import approx

from tests.scenes import error, load, read


@pytest.mark.slow
def test_each_copy_of_a_panel_is_a_world_of_its_own():
    def speeds(copied):
        bodies = (
            "{type: circle, id: c, count: 2, at: [4*index, 0], mass: 1}, {type: circle, at: [0, 3], mass: 2}"
        )
        panel = f"{{type: panel, {copied} forces: [{{type: attraction}}], objects: [{bodies}]}}"
        return read(load(f"objects: [{panel}]"), "c.speed", 1)

    assert speeds("count: 3,") == approx(3 * speeds(""))


def test_a_panels_forces_stay_inside_it():
    scene = load("""
        objects:
          - type: panel
            view: {x: [0, 1], y: [0, 1]}
            forces: [{type: gravity, acceleration: 2}]
            objects: [{type: circle, id: inside, count: 2, mass: 1}]
          - {type: circle, id: outside, mass: 1}
    """)
    assert read(scene, "[mean(inside.y), outside.y]", 1) == approx([-1, 0])


def test_a_wheel_falls_with_its_cart_and_no_faster():
    scene = load("""
        forces: [{type: gravity, acceleration: 2}]
        objects: [{type: group, id: cart, mass: 1, objects: [{type: circle, id: wheel, spin: 1}]}]
    """)
    assert read(scene, "[cart.y, wheel.y]", 1) == approx([1, 0])


def test_emitted_copies_pause_stop_and_leave_a_mark():
    scene = load("""
        duration: 3
        objects:
          - type: circle
            id: c
            emit: {rate: 4}
            events: [{when: age > 0.1, pause: 0.5}, {id: last, when: age > 0.2 and index == 2, stop: true}]
    """)
    assert read(scene, "[last.t, last.time, c.count]", 0.7) == approx([0.7, 0.7 + 3 * 0.5, 3])


def test_a_mark_allows_for_the_clock_and_earlier_pauses():
    scene = load("duration: 3\nclock: time/2\nevents: [{at: 0.25, pause: 1}, {id: mark, at: 0.5}]")
    assert read(scene, "[mark.t, mark.time]") == approx([0.5, 2])


def test_an_enclosing_index_is_read_by_its_id():
    scene = load("""
        objects:
          - {type: group, id: row, count: 2, objects: [{type: circle, id: c, count: 2, at: [index, row.index]}]}
    """)
    assert read(scene, "c.at") == [[0, 0], [1, 0], [0, 1], [1, 1]]


def test_px_in_a_stretched_view_are_measured_along_their_own_axis():
    scene = load("""
        size: 200x100
        view: {x: [0, 20], y: [0, 1], stretch: true}
        events: [{at: 0.5, set: {b.y: 30px}}]
        objects:
          - {type: rect, id: r, size: 10px}
          - {type: circle, id: b, mass: 1}
          - {type: circle, id: c, radius: 10px, at: [9, 0.5], velocity: [0, -0.5], edges: bounce}
    """)
    assert read(scene, "[r.size.x, r.size.y, c.radius, c.y, b.y]", 1) == approx([1, 0.1, 1, 0.2, 0.3])


def test_text_keys_step_and_hold_placeholders():
    def picture(text, time):
        return load(f"size: 200x60\nobjects: [{{type: text, area: center, text: {text}}}]").frame(time)

    keys = "{keys: [[0, No], [0.5, '{1 + 1}'], [0.75, 3.10]]}"
    for time, shown in ((0.49, "No"), (0.5, "2"), (1, "'3.10'")):
        assert (picture(keys, time) == picture(shown, time)).all()


def test_escapes_and_a_lone_dollar_are_literal():
    def picture(text):
        objects = f"objects: [{{type: text, area: center, text: '{text}'}}]"
        return load(f"size: 400x60\nparams: {{raw: {{text: '{{a}} $1 $2'}}}}\n{objects}").frame(0)

    assert (picture(r"{{a}} \$1 $2") == picture("{raw}")).all()


def test_a_user_name_hides_a_built_in_but_not_a_call():
    scene = load("params: {e: 2, red: 3, width: 4, sin: 5, lambda: 6, θ: 7}")
    assert read(scene, "[e, red, width, sin + sin(0), lambda, θ]") == [2, 3, 4, 5, 6, 7]


def test_the_theme_names_eleven_colours():
    scene, names = load("theme: dark"), ["ink", "paper", "muted", *(f"accent{n}" for n in range(1, 9))]
    assert len({tuple(read(scene, name)) for name in names}) == 11


def test_the_defaults_of_the_top_level():
    scene = load("model: {x': x, x(0): 1}")
    step = 1 / 120
    assert (scene.size, scene.fps, read(scene, "dt")) == ((1280, 720), 30, step)
    assert read(scene, "x", step) == approx(1 + step + step**2 / 2 + step**3 / 6 + step**4 / 24, abs=1e-15)
    assert read(scene, "random(0, 1)") == read(load("seed: 0"), "random(0, 1)")


def test_a_title_is_not_drawn():
    assert (load("size: 64x36\ntitle: Hello").frame(0) == load("size: 64x36").frame(0)).all()


def test_text_meets_the_edge_as_a_point():
    scene = load(
        "size: 100x100\nobjects: [{type: text, id: a, text: Wide, velocity: [150, 0], edges: bounce}]"
    )
    assert read(scene, "a.x", 1) == approx(50)


def test_a_copy_that_is_removed_keeps_its_index_to_itself():
    scene = load("objects: [{type: circle, id: c, emit: {rate: 10, life: 0.15, end: 0.95}}]")
    assert read(scene, "[c.count, c[0].index]", 1) == [1, 9]


def test_newer_copies_draw_on_top():
    dots = "{type: rect, size: 99, emit: {rate: 10}, fill: 'rgb(20*index, 0, 0)'}"
    assert load(f"size: 8x8\nobjects: [{dots}]").frame(0.95)[4, 4, 0] == 180


SQUARE = "view: {x: [-4, 4], y: [-4, 4]}"
GEOMETRY = [
    "type: point, at: [1, 1], radius: 0.5",
    "type: angle, points: [[3, 0], [0, 0], [1, 3]], radius: 2",
    "type: dimension, from: [-3, 1], to: [3, 2]",
    "type: brace, from: [-3, 1], to: [3, 2]",
    "type: line, from: [0, 1], to: [1, 2], extend: true",
    "type: curve, equation: x^2 + y^2 == 4 + t, dash: 8",
    "type: curve, y: x^2, fill_to: 3, range: [-2, 2]",
    "type: field, contours: x*y, levels: 4",
    "type: field, vector: [x, y], lines: 6",
    "type: combine, mode: difference, objects: [{type: circle, radius: 3}, {type: rect, size: 2}]",
    "type: group, matrix: [[1, 1], [0, 1]], objects: [{type: circle, radius: 2, fill: red}]",
]


@pytest.mark.slow
@pytest.mark.parametrize("keys", GEOMETRY)
def test_geometry_looks_the_same_as_a_copy_in_a_group_in_a_panel_and_after_a_step(keys):
    def picture(text):
        scene = load(f"size: 96x96\ntheme: {{stroke_width: 2}}\n{text}")
        return scene.frame(scene.duration).astype(int)

    one = f"id: it, {keys.replace('+ t', '+ min(t, 0)')}" + ", stroke: red" * ("matrix" not in keys)
    plain, empty = picture(f"{SQUARE}\nobjects: [{{{one}}}]"), picture(SQUARE)
    assert (plain != empty).any(axis=2).sum() > 50
    for text in (
        f"{SQUARE}\nobjects: [{{{one}, count: 2, visible: index == 1}}]",
        f"{SQUARE}\nobjects: [{{type: group, objects: [{{{one}}}]}}]",
        f"objects: [{{type: panel, {SQUARE}, objects: [{{{one}}}]}}]",
        f"{SQUARE}\nobjects: [{{{one}}}]\nsteps: [{{show: it}}, {{highlight: it}}, {{wait: 1}}]",
    ):
        assert np.abs(picture(text) - plain).max() <= 8, text
    assert (picture(f"{SQUARE}\nobjects: [{{{one}}}]\nsteps: [{{hide: it}}]") == empty).all()


def test_waiting_for_an_exact_value_is_warned_of():
    with pytest.warns(UserWarning, match="may step past"):
        load("model: {y'': -1, y(0): 1}\nevents: [{when: y == 0, stop: true}]")


def test_objects_that_double_are_refused():
    groups = "".join(f"- &a{n + 1} {{type: group, objects: [*a{n}, *a{n}]}}\n" for n in range(13))
    assert "objects: the limit is 20,000" in str(error(f"objects:\n- &a0 {{type: circle}}\n{groups}"))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("objects: [{type: circle, at: [max(1, 2, 3]}]", 'add ")"'),
        ("objects: [{type: circle, at: [(1, 2]}]", 'add ")"'),
        ("objects: [{type: circle, at: [1), 2]}]", "the bracket that it closes"),
        ("params: {a: [max(1, 2, min(3, 4), 5]}", 'add ")"'),
        ("objects: [{type: circle, at: [50%, 50%]}]", "width/2"),
        ("objects: [{type: circle, at: middle}]", "[width/2, height/2]"),
        ("objects: [{type: circle, fill: e63946}]", "#e63946"),
        (
            "objects: [{type: panel, count: 2, forces: [{type: gravity, bodies: o}]},"
            " {type: rect, id: o, mass: 1}]",
            "which is outside it",
        ),
        ("params: {who: Anna}", "{text: Anna}"),
        ("axes: cross", "{style: cross}"),
        ("axes: log", "{x_scale: log}"),
        ("params: {R: 10k}", "10e3"),
        ("params: {dt: 1}", "is a setting"),
        ("params: {a: {value: 1, min: 2, max: 0}}", "swap them"),
        ("model: {dN/dt: -N}", "write N'"),
        ("model: {d²x/dt²: -x}", "write x''"),
        ("clock: 0.5 - time", "the clock is negative"),
        ("objects: [{type: circle, start: 2, end: 1}]", "not a duration"),
        ("objects: [{type: ｃｉｒｃｌｅ}]", 'did you mean "circle"'),
        ("objects: [{type: text, text: A, size: 9}]", "font_size"),
        ("objects: [{type: text, text: '$v = {t:.1f}$'}]", r"\val{t:.1f}"),
        ("objects: [{type: plot, y: t}]", "series: [{y: ...}]"),
        ("objects: [{type: panel, title: A}]", "area: top"),
        ("objects: [{type: plot, series: [t]}]", "{y: ...}"),
        ("objects: [{type: plot, series: [{y: x^2}]}]", "type: curve"),
        ("objects: [{type: plot, area: [0, 0, 0.5, 1]}]", "write 50%"),
        ("objects: [{type: circle, mass: 1, edges: wrap, restitution: 0.5}]", "never bounces"),
        ("objects: [{type: circle, mass: 1, edges: bounce, radius: 400}]", "too large to bounce"),
        ("forces: [{type: attraction}]\nobjects: [{type: circle, mass: 1}]", "a second object"),
        (
            "objects: [{type: circle, mass: 1, events: [{at: 0, set: {self.x: 1, self.at: [2, 2]}}]}]",
            "a second time",
        ),
        (
            "objects: [{type: panel, count: 2, objects: [{type: circle, mass: 1, collide: true}]}]",
            "inside a copied panel",
        ),
        (f"objects: [{{type: text, text: {'a' * 20_001}}}]", "the limit is 20,000"),
    ],
    ids=lambda text: text[:60],
)
def test_a_slip_is_refused_with_advice(text, advice):
    assert advice in str(error(text))


@pytest.mark.parametrize(
    "name",
    """len factorial binom gcd erf conj arg det inverse midpoint distance foot intersect smooth iterate escape
    derivative integral solve prod range laplace gradient neighbors shift sample""".split(),  # noqa: SIM905
)
def test_a_users_own_param_or_function_hides_a_newer_function(name):
    assert read(load(f"params: {{{name}: 4}}"), f"2*{name}") == 8
    assert read(load(f"model: {{{name}(a): a + 1}}"), f"{name}(2)") == 3
