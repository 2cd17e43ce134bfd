import json
import os
import pickle
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import pytest

from animc.audio import speech, voices
from animc.diagnostics import InputError, RunError, Source, Span
from animc.render.outputs import Output
from animc.render.render import prepare
from tests.lesson.lessons import bursts, load_lesson, rendered, write, write_tone

NAME = "en_US-ljspeech-medium"
VOICE = voices.Voice(NAME, None, "en", Span(Source("test")))
SPOKEN = """
    size: 64x36
    fps: 10
    duration: 6
    voice: %s
    captions:
      - {start: 1, end: %s, text: The ball rises and then it falls.}
      - {start: 4, text: "..."}
      - {start: 4.5, text: Stop.}
"""


@pytest.fixture(scope="module")
def model():
    """The real voice, which stays in the user's cache from one run to the next."""
    if find_spec("piper") is None and not os.environ.get("CI"):
        pytest.skip("the voice extra is not installed")
    return VOICE.model()


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ANIMC_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def spoken_lines(tmp_path, monkeypatch):
    """Piper gives way to one that hums for 1.25 s."""
    write_tone(tmp_path / "hum.wav", seconds=1.25)
    lines = []

    def hum(voice, wanted):
        lines.extend(wanted)
        return [(tmp_path / "hum.wav").read_bytes()] * len(wanted)

    monkeypatch.setattr(speech, "_run_piper", hum)
    return lines


@pytest.mark.slow
def test_the_real_voice_speaks_on_time_and_the_same_each_time(tmp_path, model, cache):
    shutil.copytree(
        model.parent, cache / "voices", ignore=lambda _, names: [n for n in names if NAME not in n]
    )
    path = rendered(load_lesson(tmp_path, SPOKEN % (NAME, 4)), tmp_path / "a.mp4").path
    first, first_end, second, second_end = bursts(path, level=0.03, gap=0.6)
    assert 1 <= first < 1.3 and 2.3 < first_end < 4
    assert 4.5 <= second < 4.8 and second_end < 5.6
    # The same voice as a folder has other cache entries, so this is spoken afresh.
    again = rendered(load_lesson(tmp_path, SPOKEN % ("cache/voices", 4)), tmp_path / "b.mp4").path
    assert len(list(cache.glob("speech*/*.wav"))) == 4
    assert again.read_bytes() == path.read_bytes()


@pytest.mark.slow
def test_a_short_caption_is_told_the_time_it_needs(tmp_path, spoken_lines):
    with pytest.raises(InputError) as caught:
        rendered(load_lesson(tmp_path, SPOKEN % (NAME, 2)), tmp_path / "a.mp4")
    (found,) = caught.value.diagnostics
    assert (found.span.line, found.hint) == (6, "let it last until 2.3 s, or use fewer words")
    assert "needs 1.3 s" in found.message
    path = rendered(load_lesson(tmp_path, SPOKEN % (NAME, 2.3)), tmp_path / "a.mp4").path
    assert bursts(path) == pytest.approx([1, 2.25, 4.5, 5.75], abs=0.003)


def test_speech_is_cached_and_a_damaged_entry_is_made_again(spoken_lines, cache):
    said = speech.speak(VOICE, ["One", "Two\n[[x]]"])
    assert speech.speak(VOICE, list(said)) == said
    assert spoken_lines == ["One", "Two [ [x]]"]
    entry = next(cache.glob("speech*/*.wav"))
    entry.write_bytes(entry.read_bytes()[:-10])
    assert speech.speak(VOICE, list(said)) == said
    assert len(spoken_lines) == 3


def test_writers_at_once_all_get_whole_speech(spoken_lines, cache):
    texts = [f"Line {number}" for number in range(10)]
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda _: speech.speak(VOICE, texts), range(6)))
    assert {speech.seconds_of(wav) for said in results for wav in said.values()} == {1.25}
    assert len(list(cache.glob("speech*/*"))) == 10


@pytest.mark.slow
def test_a_prepared_lesson_carries_its_speech(tmp_path, spoken_lines, cache):
    write(tmp_path, "part.yaml", "duration: 2\ncaptions: [{start: 0.5, text: Hello}]")
    lesson = load_lesson(tmp_path, f"size: 64x36\nfps: 10\nvoice: {NAME}\nparts: [part.yaml, part.yaml]")
    prepare(lesson, [Output(tmp_path / "a.mp4")])
    shutil.rmtree(cache)
    path = rendered(pickle.loads(pickle.dumps(lesson)), tmp_path / "a.mp4").path
    assert spoken_lines == ["Hello"]
    assert bursts(path) == pytest.approx([0.5, 1.75, 2.5, 3.75], abs=0.003)


@pytest.mark.parametrize("voice", [NAME, f"{{en: {NAME}}}"])
def test_a_language_without_a_voice_is_silent_with_a_notice(tmp_path, voice):
    result = rendered(load_lesson(tmp_path, SPOKEN % (voice, 4), language="de"), tmp_path / "a.mp4")
    assert '"de" are not spoken' in result.notices[0]
    assert load_lesson(tmp_path, SPOKEN % (voice, 4), language="en-GB").narration.has_sound


def test_only_videos_need_the_voice(tmp_path):
    scene = load_lesson(tmp_path, SPOKEN % ("missing.onnx", 4))
    assert all(rendered(scene, tmp_path / name).bytes for name in ("a.png", "a.gif", "a.srt"))
    with pytest.raises(InputError, match="there is no voice") as caught:
        rendered(scene, tmp_path / "a.mp4")
    assert caught.value.diagnostics[0].span.line == 4


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setattr(speech, "find_spec", lambda name: None)
    with pytest.raises(RunError, match='install "piper-tts>='):
        speech.speak(VOICE, ["Hello"])


@pytest.fixture
def own_voice(tmp_path, model):
    """Gives the real voice under a name that is not ASCII, with some settings changed."""

    def changed(**settings):
        path = tmp_path / "Stimmen für 先生" / "קול.onnx"
        path.parent.mkdir()
        shutil.copyfile(model, path)
        own = json.loads(Path(f"{model}.json").read_bytes()) | settings
        Path(f"{path}.json").write_text(json.dumps(own), encoding="utf-8")
        return voices.Voice("mine", path, None, VOICE.span)

    return changed


@pytest.mark.slow
def test_piper_speaks_under_a_path_that_is_not_ascii(tmp_path, own_voice, monkeypatch):
    site = tmp_path / "Jürgen 先生"
    shutil.copytree(Path(find_spec("piper").origin).parent, site / "piper")
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site))
    monkeypatch.setattr(tempfile, "tempdir", str(site))
    assert 0.3 < speech.seconds_of(speech.speak(own_voice(), ["Hello"])["Hello"]) < 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("phonemes", "module", "hint"),
    [
        ("japanese", "pyopenjtalk", 'install "piper-tts[ja]>='),
        ("pinyin", "unicode_rbnf", 'install "piper-tts[zh]>='),
        ("thai", "tltk", 'install "piper-tts[th]>='),
        ("espeak", "onnxruntime", '--force-reinstall "piper-tts>='),
        ("of the future", "nothing", '--upgrade "piper-tts>='),
    ],
)
def test_a_voice_that_needs_more_says_what_to_install(
    tmp_path, own_voice, monkeypatch, phonemes, module, hint
):
    write(tmp_path, f"hiding/{module}.py", "raise ModuleNotFoundError('it is hidden')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "hiding"))
    with pytest.raises(RunError) as caught:
        speech.speak(own_voice(phoneme_type=phonemes), ["Hello"])
    assert hint in str(caught.value) and "wave" not in str(caught.value)


@pytest.mark.slow
def test_telemetry_is_off_before_onnxruntime_loads(tmp_path, own_voice, monkeypatch):
    spy = "import os\nraise ValueError('disabled: ' + os.environ['ORT_DISABLE_TELEMETRY'])"
    write(tmp_path, "spy/onnxruntime.py", spy)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "spy"))
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    with pytest.raises(RunError, match="disabled: 1"):
        speech.speak(own_voice(), ["Hello"])


def test_a_web_page_saved_as_a_voice_is_named(tmp_path):
    write(tmp_path, "v.onnx", "<!doctype html><html></html>")
    write(tmp_path, "v.onnx.json", "{}")
    with pytest.raises(InputError, match=r'v\.onnx" is a web page'):
        rendered(load_lesson(tmp_path, SPOKEN % ("v.onnx", 4)), tmp_path / "a.mp4")
