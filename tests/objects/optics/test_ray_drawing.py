"""How rays, lenses and optical shapes look, and what is refused."""

import numpy as np
import pytest

import animc
from animc import color
from animc.geometry.optics.spectrum import spectral_channel
from animc.schema.theme import PALETTES
from tests.scenes import findings, load, read

VIEW = "view: {x: [-8, 8], y: [-4.5, 4.5]}\n"
SIZE = 640, 360  # so a unit is 40 px


def text_of(*objects, top=""):
    return VIEW + top + "\nobjects:\n" + "".join(f"  - {one}\n" for one in objects)


def picture(*objects, top="", at=0):
    return load(text_of(*objects, top=top)).frame(at, size=SIZE)[..., :3].astype(int)


def part(pixels, left, bottom, right, top):
    return pixels[
        round(180 - 40 * top) : round(180 - 40 * bottom), round(320 + 40 * left) : round(320 + 40 * right)
    ]


def is_inked(pixels, *box):
    return bool((part(pixels, *box) < 235).any())


@pytest.mark.parametrize(("wavelength", "strongest"), [(450, 2), (530, 1), (650, 0)])
def test_a_wavelength_colours_a_ray(wavelength, strongest):
    pixels = picture(f"{{type: ray, wavelength: {wavelength}, stroke_width: 9}}")
    assert pixels[180, 350].argmax() == strongest


def test_spectral_colours_show_on_both_papers_and_other_light_is_grey():
    for wavelength in range(380, 781, 10):
        rgba = (*(spectral_channel(n, float(wavelength)) for n in range(3)), 1.0)
        assert min(color.contrast(rgba, palette.paper) for palette in PALETTES.values()) > 1.5
    infrared = picture("{type: ray, wavelength: 1064, stroke_width: 9}")
    assert tuple(infrared[180, 350]) == PALETTES["light"].muted[:3]


@pytest.mark.parametrize("written", ["wavelength: white", "white: true"])
def test_white_light_is_one_ray_until_it_fans_out_without_gaps(written):
    pixels = picture(
        "{type: polygon, at: [-4, 2], sides: 3, radius: 2, refractive_index: 1.5 + 25000/wavelength^2}",
        f"{{type: ray, at: [-8, 1], towards: [-4.87, 2.5], {written}}}",
    )
    assert np.ptp(part(pixels, -8, 0, -6, 3), axis=2).max() < 25
    column = pixels[:, 440]
    (rows,) = (column.min(axis=1) < 120).nonzero()
    assert len(rows) == rows[-1] - rows[0] + 1 > 30
    assert (column[rows[0]].argmax(), column[rows[-1]].argmax()) == (0, 2)
    assert np.abs(np.diff(column[rows[1:-1]], axis=0)).max() < 90


def test_a_virtual_ray_is_dashed_back_to_its_image():
    mirror, ray = (
        "{type: line, from: [0, -3], to: [0, 3], mirror: true}",
        "{type: ray, at: [-3, 0], angle: 30°",
    )
    pixels = picture(mirror, ray + ", virtual: true}")
    assert is_inked(pixels, 2.7, -0.2, 3.1, 0.2)
    assert not is_inked(pixels, 3.4, -4, 8, 4)
    assert not is_inked(picture(mirror, ray + "}"), 0.4, -4, 8, 4)


def test_without_a_sharp_image_the_dashes_reach_the_edge():
    pixels = picture(
        "{type: rect, size: 20, anchor: right, refractive_index: 1.33, fill: none}",
        "{type: ray, at: [-3, 0], angle: 5°, virtual: true}",
    )
    assert is_inked(pixels, -8, -1, -7.5, 0)


@pytest.mark.parametrize(
    "mirror",
    [
        "type: line, from: [0, -3], to: [0, 3]",
        "type: line, from: [0, -3], to: [0, 3], scale: [-1, 1]",
        "type: arc, at: [-30, 0], radius: 30, angle: [5°, -5°]",
        "type: curve, y: 0, range: [-3, 3], rotation: 90°",
        "type: rect, size: 6, anchor: left",
    ],
)
@pytest.mark.parametrize("side", [1, -1])
def test_a_mirror_is_hatched_where_no_light_comes_from(mirror, side):
    pixels = picture(
        f"{{{mirror}, mirror: true}}", f"{{type: ray, at: [{side}, -1], towards: [0, -1], max_turns: 9}}"
    )
    assert (is_inked(pixels, -0.15, 0, -0.07, 1), is_inked(pixels, 0.05, 0, 0.15, 1)) == (side > 0, side < 0)


def test_glass_is_tinted_and_a_lens_shows_its_kind_and_its_foci():
    assert 200 < picture("{type: circle, radius: 2, refractive_index: 1.5}")[180, 320].min() < 235
    converging, diverging = (picture(f"{{type: lens, size: 4, focal_length: {f}}}") for f in (3, -3))
    assert [is_inked(one, -0.2, 2.08, 0.2, 2.2) for one in (converging, diverging)] == [False, True]
    assert is_inked(converging, 2.9, -0.1, 3.1, 0.1)
    thick, thin = (picture(f"{{type: lens, size: [1, 4], focal_length: {f}, foci: false}}") for f in (3, -3))
    assert [is_inked(one, 0.3, -0.1, 8, 0.1) for one in (thick, thin)] == [True, False]


@pytest.mark.slow
def test_show_draws_a_ray_along_its_way():
    objects = "{type: line, from: [3, -1], to: [5, 1], mirror: true}", "{type: ray, id: r, at: [-8, 0]}"
    half, whole = (picture(*objects, top="steps: [{show: r, ease: linear}]", at=at) for at in (0.5, 1))
    assert (is_inked(half, -1, -1, 0, 1), is_inked(half, 0.5, -1, 2, 1)) == (True, False)
    assert is_inked(whole, 3.9, 4, 4.1, 4.5)


@pytest.mark.parametrize("u", ["2", "2 + 1e-13", "2 - 1e-7", "2 + 1e-5"])
def test_an_image_at_infinity_draws_nothing_in_view(u):
    objects = ["{type: lens, id: lens, size: 4, focal_length: 2}", "{type: ray, at: P, virtual: true}"]
    top = f"model: {{P: [-({u}), 1], Q: lens.image(P)}}"
    image = ["{type: arrow, from: [Q.x, 0], to: Q, dash: 8}", "{type: point, at: Q}"]
    assert np.array_equal(picture(*objects, *image, top=top), picture(*objects, top=top))


def test_a_ray_is_redrawn_and_measured_anew_when_only_a_mirror_moves():
    loaded = load(
        text_of(
            "{type: line, at: [2 + 2*t, 0], from: [0, -1], to: [0, 1], opaque: true}", "{type: ray, id: r}"
        )
    )
    pictures = [loaded.frame(at, size=SIZE)[..., :3] for at in (0, 1)]
    assert [is_inked(one, 3, -1, 3.5, 1) for one in pictures] == [False, True]
    assert [read(loaded, "r.bbox.right", t) for t in (0, 1)] == pytest.approx([2, 4])


@pytest.mark.parametrize(
    ("objects", "message"),
    [
        (["{type: ray, wavelength: 650e-9}"], "is in nm"),
        (["{type: ray, wavelength: 0.65 + t}"], "is in nm"),
        (["{type: ray, angle: 1, towards: [1, 1]}"], "cannot have both"),
        (["{type: ray, towards: [0, 0]}"], "aims at its own start"),
        (["{type: ray, reflect_at: 1.5}"], "whole numbers"),
        (["{type: ray, max_turns: 20000}"], "10000"),
        (["{type: ray, count: 2001}"], "the limit is 2,000"),
        (["{type: ray, direction: [1, 0]}"], '"angle"'),
        (["{type: prism}"], "refractive_index"),
        (["{type: lens, focal_length: 0}"], "cannot be 0"),
        (["{type: circle, mirror: true, refractive_index: 2}"], "cannot have both"),
        (["{type: line, to: [1, 1], refractive_index: 2}"], "no inside"),
        (["{type: line, to: [1, 1], extend: true, mirror: true}"], "extended line"),
        (["{type: curve, y: 0, refractive_index: 1.33}", "{type: ray}"], '"fill_to: -4"'),
        (["{type: curve, x: y^2, mirror: true}", "{type: ray}"], "x as a formula of y"),
        (["{type: ray, from: [1, 0]}"], 'starts "at"'),
        (["{type: ray, to: [1, 0]}"], 'aims "towards"'),
        (["{type: ray, length: 2}"], "until it is stopped"),
        (["{type: lens, power: 2}"], "1/power"),
        (["{type: lens, focal_length: 2, refractive_index: 1.5}"], "for a thick one"),
        (["{type: curve, equation: x^2 + y^2 == 1, mirror: true}"], "rays cannot meet"),
        (["{type: combine, objects: [{type: circle, mirror: true}]}"], "only a part"),
        (
            ["{type: circle, radius: 1, refractive_index: 2 - wavelength}", "{type: ray}"],
            "at a wavelength of",
        ),
        (["{type: ray, id: r}", "{type: circle, acceleration: r.tip}"], "simulation cannot read where a ray"),
        (
            ["{type: ray, id: r}", "{type: circle, at: r.tip, mirror: true}"],
            "none of them can depend on a ray",
        ),
        (["{type: circle, id: c}", "{type: point, at: 'c.image([1, 1])'}"], 'only a "lens"'),
        (["{type: lens, id: c, focal_length: 1}", "{type: point, at: c.image}"], "image of a point"),
    ],
)
def test_mistakes_are_named(objects, message):
    with pytest.raises(animc.AnimcError) as caught:
        picture(*objects)
    assert message in str(caught.value)
    assert "scene.yaml:" in str(caught.value)


@pytest.mark.parametrize(
    ("key", "other"), [("mirror", "{type: ray}"), ("collide", "{type: rect, size: 1, rigid: true}")]
)
@pytest.mark.parametrize(
    "shape", ["line", "line, too: [1, 1]", "ground", "polygon", "curve", "curve, y: x, point: [u, u]"]
)
def test_a_shape_whose_keys_do_not_go_together_gives_one_error(shape, key, other):
    with pytest.raises(animc.AnimcError) as caught:
        load(text_of(f"{{type: {shape}, {key}: true}}", other))
    assert len(caught.value.diagnostics) == 1


@pytest.mark.parametrize(
    "stops",
    [
        "{type: path, d: M 0 3 V 0.1 M 0 -0.1 V -3, opaque: true, stroke_width: 24}",
        "{type: line, count: 2, from: [0, 0.1], to: [0, 3], rotation: index*180°, opaque: true, stroke_width: 24}",
    ],
)
def test_a_slit_is_drawn_as_wide_as_it_is(stops):
    pixels = picture(stops)
    assert not is_inked(pixels, -1, -0.09, 1, 0.09)
    assert is_inked(pixels, -1, 0.11, 1, 0.14)


def test_white_light_keeps_its_width_where_its_colours_cross():
    pixels = picture(
        "{type: polygon, at: [-6, 0], sides: 3, radius: 1, refractive_index: 1.5 + 12000/wavelength^2, opacity: 0}",
        "{type: lens, at: [-3, -1], size: 4, focal_length: 1, rotation: -25°, opacity: 0}",
        "{type: ray, at: '[-6.433, 0.25] - polar(1, 19°)', angle: 19°, white: true, stroke_width: 24}",
    )
    columns = part(pixels, -2.6, -4.5, -0.5, 4.5).swapaxes(0, 1)
    assert (columns.min(axis=2) < 128).sum(axis=1).min() >= 12
    is_red = (columns[..., 0] > 200) & (columns[..., 1] < 150)
    assert is_red.any(axis=1).all()


def test_what_does_not_go_with_rays_is_refused():
    with pytest.raises(animc.AnimcError, match='automatic view, a graph that rays meet needs a "range"'):
        load("view: auto\nobjects: [{type: ray}, {type: curve, y: x^2, mirror: true}]")
    stretched = (
        "view: {x: [0, 9], y: [0, 1], stretch: true}\nobjects: [{type: ray}, {type: circle, mirror: true}]"
    )
    with pytest.raises(animc.AnimcError, match="stretched view"):
        load(stretched)
    top = "steps: [{show: c}, {run: 1}]\nchecks: [{expect: r.turns == 1}]"
    with pytest.raises(animc.AnimcError, match="steps show or hide what this ray meets"):
        load(text_of("{type: ray, id: r}", "{type: circle, id: c, mirror: true}", top=top))


@pytest.mark.parametrize(("formula", "warns"), [("4.2e-15", True), ("0.0042", True), ("4200", False)])
def test_a_dispersion_formula_for_other_units_is_pointed_out(formula, warns):
    _, found = findings(
        text_of(f"{{type: circle, refractive_index: 1.5 + {formula}/wavelength^2}}", "{type: ray}")
    )
    assert any("is in nm" in one for one in found) == warns


@pytest.mark.parametrize("reveal", [1, 0.6])
def test_a_bundle_looks_like_its_rays_one_by_one(reveal):
    glass, ray = (
        "{type: circle, radius: 3, refractive_index: 1.2}",
        "{type: ray, at: [-9, %s*0.6 - 2.4], reveal: %s",
    )
    bundle = picture(glass, ray % ("index", reveal) + ", count: 9}")
    single = picture(glass, *(ray % (n, reveal) + "}" for n in range(9)))
    assert np.abs(bundle - single).max() < 80
    assert np.abs(bundle - single).mean() < 0.1


def test_a_spectrum_has_no_gap_where_only_some_of_it_meets_a_screen():
    pixels = picture(
        "{type: polygon, at: [-4, 2], sides: 3, radius: 2, refractive_index: 1.5 + 35000/wavelength^2}",
        "{type: line, from: [6, -3.5], to: [6, 4], opaque: true}",
        "{type: ray, at: [-8, 1], towards: [-4.87, 2.5], white: true}",
    )
    (rows,) = (pixels[:, 400].min(axis=1) < 120).nonzero()
    assert len(rows) == rows[-1] - rows[0] + 1 > 60


@pytest.mark.parametrize("written", ["650 nm", "650nm", "650.0 нм"])
def test_a_wavelength_may_name_its_unit(written):
    assert read(load(text_of(f"{{type: ray, id: r, wavelength: {written}}}")), "r.wavelength") == 650
