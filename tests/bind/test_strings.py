import pytest

from animc.diagnostics import InputError
from animc.expr.program import Program
from animc.expr.values import TemplateField, Text
from animc.pipeline.loaded_scene import load_scene

STRINGS = {"en": {"heading": "Free fall", "unit": "s"}, "de": {"heading": "Freier Fall", "unit": "Sek."}}


def film_of(text, strings=STRINGS, label=None, **keys):
    objects = [{"type": "text", "text": text, **(label or {})}]
    return load_scene({"duration": 2, "strings": strings, "objects": objects, **keys}, {})


def said(loaded, time=0.0):
    state, templates = loaded.run.shown_at(time), loaded.plan.binding.templates

    def show(part):
        if isinstance(part, Text):
            return "".join(map(show, templates[int(Program([part.number])(state)[0])].parts))
        if isinstance(part, TemplateField):
            is_text = isinstance(part.value, Text)
            return format(show(part.value) if is_text else Program([part.value])(state)[0], part.format)
        return part if isinstance(part, str) else f"${''.join(map(show, part))}$"

    return show(loaded.plan.scene.children[0].values["text"])


def test_the_first_language_is_the_default():
    loaded = film_of("1. {heading} ({unit})")
    assert (said(loaded), loaded.plan.binding.language) == ("1. Free fall (s)", "en")


def test_a_region_falls_back_string_by_string():
    loaded = film_of("{heading}, {unit}", {**STRINGS, "de-CH": {"unit": "Sekunde"}}, language="DE_ch")
    assert (said(loaded), loaded.plan.binding.language) == ("Freier Fall, Sekunde", "de-CH")
    assert said(film_of("{heading}", language="de-AT")) == "Freier Fall"


def test_a_language_needs_no_strings():
    assert load_scene({"duration": 1}, {"language": "no"}).plan.binding.language == "no"
    assert load_scene({"duration": 1}, {}).plan.binding.language is None


def test_strings_hold_values_maths_and_strings_and_see_the_names_where_they_are_used():
    strings = {"en": {"all": r"{where} $t=\val{t:.1f}$", "where": "x = {self.x:.0f}", "late": "late"}}
    assert said(film_of("{all}!", strings, {"at": [7, 0]}), 1.5) == "x = 7 $t=1.5$!"
    chosen = film_of("{where if t < 1 else late}", strings, {"at": [7, 0]})
    assert [said(chosen, time) for time in (0.0, 1.5)] == ["x = 7", "late"]


def test_strings_work_in_keyframes():
    loaded = film_of({"keys": [[0, "{heading}"], [1, "in {unit}"]]})
    assert [said(loaded, time) for time in (0.0, 1.5)] == ["Free fall", "in s"]


@pytest.mark.parametrize(
    ("strings", "keys", "message"),
    [
        (STRINGS, {"language": "fr"}, 'no strings in the language "fr"'),
        (STRINGS, {"language": "German"}, "not a language code"),
        (STRINGS, {"params": {"unit": 1}}, 'two things are called "unit"'),
        ({"en": {"heading": "a"}, "EN": {"heading": "b"}}, {}, "listed twice"),
        ({"en": {"heading": "{b}", "b": "{heading if t else 1}"}}, {}, "holds itself"),
        ({"en": {"heading": "{nothing}"}}, {}, 'unknown name "nothing"'),
        ({"en": {"heading": "a", "my text": "b"}}, {}, "cannot be the name"),
        (
            {"en": {"heading": "{s0}", "s40": "ha", **{f"s{n}": f"{{s{n + 1}}}" * 2 for n in range(40)}}},
            {},
            "the limit is 20,000",
        ),
    ],
)
def test_a_mistake_gives_one_error(strings, keys, message):
    with pytest.raises(InputError, match=message) as caught:
        film_of("{heading}", strings, **keys)
    assert len(caught.value.diagnostics) == 1


def test_a_missing_translation_is_located(tmp_path):
    scene = tmp_path / "fall.yaml"
    scene.write_text(
        "duration: 1\nstrings:\n  en: {a: One, b: Two}\n  de: {a: Eins}\nobjects: [{type: text, text: '{b}'}]"
    )
    assert said(load_scene(scene, {})) == "Two"
    with pytest.raises(InputError, match=r'"b" is missing in "de"\n.*fall.yaml:4:3'):
        load_scene(scene, {"language": "de"})
