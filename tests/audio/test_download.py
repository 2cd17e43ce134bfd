"""Fetching a voice, from servers on this machine that misbehave as real networks do."""

import shutil
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from animc.audio import download, voices
from animc.diagnostics import AnimcError, Source, Span

NAME = "en_US-ljspeech-medium"
VOICE = voices.Voice(NAME, None, "en", Span(Source("test")))
SETTINGS, MODEL = b'{"phoneme_id_map": {}}', b"\x08\x07" + bytes(3 << 19)
PAGE = b"\n<!DOCTYPE html><HTML>Please sign in</HTML>"


class Answer(SimpleNamespace):
    status, body, missing, retry_after = 200, None, 0, None


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.asked.append(self.path)
        answer = hub.answers.pop(0) if hub.answers else Answer()
        if answer.status is None:
            return
        right = SETTINGS if self.path.endswith(".json") else MODEL
        body = (right if answer.status == 200 else b"") if answer.body is None else answer.body
        self.send_response(answer.status)
        self.send_header("Content-Length", str(len(body) + answer.missing))
        if answer.retry_after:
            self.send_header("Retry-After", answer.retry_after)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """It gives its `answers` in turn, and then the right ones."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answers, server.asked, server.pauses, server.cache = [], [], [], tmp_path / "cache" / "voices"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("ANIMC_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(voices, "_CATALOGUE", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(download, "time", SimpleNamespace(sleep=server.pauses.append))
        yield server
        server.shutdown()


def failure():
    with pytest.raises(AnimcError) as caught:
        VOICE.model()
    return str(caught.value)


def test_a_voice_is_fetched_once(hub):
    assert VOICE.model().read_bytes() == VOICE.model().read_bytes() == MODEL
    assert hub.asked == [f"/resolve/main/en/en_US/ljspeech/medium/{NAME}.onnx{end}" for end in (".json", "")]


@pytest.mark.parametrize("good_answers", [0, 1])
@pytest.mark.parametrize(
    ("answer", "tries", "words"),
    [
        (Answer(body=PAGE), 1, ["a web page came in its place", "sign in"]),
        (Answer(body=b'{"error": "blocked"}'), 1, ["something else came"]),
        (Answer(body=b""), 1, ["something else came"]),
        (Answer(status=404), 1, ["there is no voice"]),
        (Answer(status=403), 1, ["403 Forbidden", "filter"]),
        (Answer(status=503), 4, ["503 Service Unavailable", "try later"]),
        (Answer(missing=5), 4, ["broke off", "check the connection"]),
        (Answer(body=b'{"pho', missing=5), 4, ["broke off"]),
    ],
)
def test_a_bad_answer_is_named_and_never_kept(hub, good_answers, answer, tries, words):
    hub.answers += [Answer()] * good_answers + [answer] * tries
    message = failure()
    assert all(word in message for word in words), message
    assert len(hub.asked) == good_answers + tries
    assert [file.read_bytes() for file in hub.cache.iterdir()] == [SETTINGS] * good_answers
    assert VOICE.model().read_bytes() == MODEL


@pytest.mark.parametrize(
    ("answers", "pauses"),
    [
        ([Answer(status=503), Answer(status=502), Answer(status=500)], [1, 3, 9]),
        ([Answer(status=429, retry_after="7"), Answer(status=503, retry_after="86400")], [7, 30]),
        ([Answer(status=503, retry_after="Fri, 31 Dec 2100 23:59:59 GMT")], [1]),
        ([Answer(status=None), Answer(), Answer(missing=1)], [1, 1]),
    ],
)
def test_a_passing_fault_is_tried_again(hub, answers, pauses):
    hub.answers += answers
    assert VOICE.model().read_bytes() == MODEL
    assert hub.pauses == pauses


@pytest.mark.parametrize("end", [".onnx", ".onnx.json"])
def test_a_web_page_in_the_cache_is_replaced(hub, end):
    VOICE.model()
    (hub.cache / f"{NAME}{end}").write_bytes(PAGE)
    VOICE.model()
    assert {file.read_bytes() for file in hub.cache.iterdir()} == {MODEL, SETTINGS} and len(hub.asked) == 3


def test_a_cache_that_cannot_be_written_is_not_blamed_on_the_network(hub):
    hub.cache.parent.write_bytes(b"")
    assert "cannot write to the cache" in failure() and not hub.asked


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_an_untrusted_certificate_is_named_and_the_hint_works(hub, tmp_path, monkeypatch):
    options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=school -addext subjectAltName=IP:127.0.0.1"
    files = "-keyout key.pem -out school.pem"
    subprocess.run(
        ["openssl", *options.split(), *files.split()], cwd=tmp_path, check=True, capture_output=True
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "school.pem", tmp_path / "key.pem")

    def accept():
        connection, address = hub.socket.accept()
        return context.wrap_socket(connection, server_side=True), address

    hub.get_request = accept
    monkeypatch.setattr(voices, "_CATALOGUE", f"https://127.0.0.1:{hub.server_port}")
    message = failure()
    assert "certificate is not trusted (self" in message and "SSL_CERT_FILE" in message
    assert "connection" not in message and not hub.pauses
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "school.pem"))
    monkeypatch.setattr("urllib.request._opener", None)  # as in a new process
    assert VOICE.model().read_bytes() == MODEL
