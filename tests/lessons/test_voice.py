import os
import pickle
import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec

import pytest

from animc.audio import speech, voices
from animc.diagnostics import AnimcError, InputError, RunError, Source, Span
from animc.workflows.outputs import Output
from animc.workflows.render import prepare
from tests.lessons.films import bursts, film, rendered, write, write_tone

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


def test_the_real_voice_speaks_on_time_and_the_same_each_time(tmp_path, model, cache):
    shutil.copytree(
        model.parent, cache / "voices", ignore=lambda _, names: [n for n in names if NAME not in n]
    )
    path = rendered(film(tmp_path, SPOKEN % (NAME, 4)), tmp_path / "a.mp4").path
    first, first_end, second, second_end = bursts(path, level=0.03, gap=0.6)
    assert 1 <= first < 1.3 and 2.3 < first_end < 4
    assert 4.5 <= second < 4.8 and second_end < 5.6
    # The same voice as a folder has other cache entries, so this is spoken afresh.
    again = rendered(film(tmp_path, SPOKEN % ("cache/voices", 4)), tmp_path / "b.mp4").path
    assert len(list(cache.glob("speech*/*.wav"))) == 4
    assert again.read_bytes() == path.read_bytes()


def test_a_short_caption_is_told_the_time_it_needs(tmp_path, spoken_lines):
    with pytest.raises(InputError) as caught:
        rendered(film(tmp_path, SPOKEN % (NAME, 2)), tmp_path / "a.mp4")
    (found,) = caught.value.diagnostics
    assert (found.span.line, found.hint) == (6, "let it last until 2.3 s, or use fewer words")
    assert "needs 1.3 s" in found.message
    path = rendered(film(tmp_path, SPOKEN % (NAME, 2.3)), tmp_path / "a.mp4").path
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


def test_a_prepared_lesson_carries_its_speech(tmp_path, spoken_lines, cache):
    write(tmp_path, "part.yaml", "duration: 2\ncaptions: [{start: 0.5, text: Hello}]")
    lesson = film(tmp_path, f"size: 64x36\nfps: 10\nvoice: {NAME}\nparts: [part.yaml, part.yaml]")
    prepare(lesson, [Output(tmp_path / "a.mp4")])
    shutil.rmtree(cache)
    path = rendered(pickle.loads(pickle.dumps(lesson)), tmp_path / "a.mp4").path
    assert spoken_lines == ["Hello"]
    assert bursts(path) == pytest.approx([0.5, 1.75, 2.5, 3.75], abs=0.003)


@pytest.mark.parametrize("voice", [NAME, f"{{en: {NAME}}}"])
def test_a_language_without_a_voice_is_silent_with_a_notice(tmp_path, voice):
    result = rendered(film(tmp_path, SPOKEN % (voice, 4), language="de"), tmp_path / "a.mp4")
    assert '"de" are not spoken' in result.notices[0]
    assert film(tmp_path, SPOKEN % (voice, 4), language="en-GB").narration.has_sound


def test_only_videos_need_the_voice(tmp_path):
    scene = film(tmp_path, SPOKEN % ("missing.onnx", 4))
    assert all(rendered(scene, tmp_path / name).bytes for name in ("a.png", "a.gif", "a.srt"))
    with pytest.raises(InputError, match="there is no voice") as caught:
        rendered(scene, tmp_path / "a.mp4")
    assert caught.value.diagnostics[0].span.line == 4


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setattr(speech, "find_spec", lambda name: None)
    with pytest.raises(RunError, match=re.escape("animc[voice]")):
        speech.speak(VOICE, ["Hello"])


@pytest.mark.parametrize(
    ("status", "missing", "message"), [(200, 0, None), (200, 5, "cannot download"), (404, 0, "no voice")]
)
def test_a_download_is_whole_or_absent(monkeypatch, cache, status, missing, message):
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(status)
            self.send_header("Content-Length", str(5 + missing))
            self.end_headers()
            self.wfile.write(b"voice")

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(voices, "_CATALOGUE", f"http://127.0.0.1:{server.server_port}")
        try:
            if message:
                with pytest.raises(AnimcError, match=message):
                    VOICE.model()
                assert not list(cache.glob("voices/*"))
            else:
                assert VOICE.model().read_bytes() == VOICE.model().read_bytes() == b"voice"
                assert asked == [
                    f"/resolve/main/en/en_US/ljspeech/medium/{NAME}.onnx{end}" for end in (".json", "")
                ]
        finally:
            server.shutdown()
