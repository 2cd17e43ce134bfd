"""Downloads a file into the cache, with retries, and explains any failure."""

from __future__ import annotations

import ssl
import sys
import time
from collections.abc import Callable, Iterator
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import urlopen

from animc.audio.cache import BLOCK, cache_entry

_TIMEOUT_SECONDS = 60
_PAUSES = (1, 3, 9)  # s before each further try
_LONGEST_PAUSE = 30  # s, whatever a server asks for
_BUSY = (408, 429, 500, 502, 503, 504)
_CERTIFICATE_DATES = (9, 10)  # OpenSSL's "not yet valid" and "has expired"
_FILTERED = "a login page or a school's filter may be in the way: sign in, or try another network"


class DownloadError(Exception):
    def __init__(self, cause: str, remedy: str, status: int | None = None, pause: int | None = None) -> None:
        """With a `pause`, it is worth another try after at least so many seconds."""
        super().__init__(cause)
        self.remedy, self.status, self.pause = remedy, status, pause


def download(url: str, file: Path, is_right: Callable[[bytes], bool]) -> None:
    """`is_right` checks the first block, as a captive portal may answer 200 OK with its own page."""
    for pause in (*_PAUSES, None):
        try:
            with cache_entry(file) as draft:
                blocks = _blocks(url)
                first = next(blocks)
                if not is_right(first):
                    what = "a web page" if b"<html" in first.lower() else "something else"
                    raise DownloadError(f"{what} came in its place", _FILTERED)
                draft.write(first)
                draft.writelines(blocks)
            return
        except DownloadError as error:
            if pause is None or error.pause is None:
                raise
            time.sleep(min(max(pause, error.pause), _LONGEST_PAUSE))


def _blocks(url: str) -> Iterator[bytes]:
    """Only reading happens here, so that a full disk is not blamed on the network."""
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as answer:
            while len(block := answer.read(BLOCK)) == BLOCK:
                yield block
            if answer.length:
                raise IncompleteRead(b"", answer.length)
            yield block
    except HTTPError as error:
        with error:
            raise _refusal(error) from None
    except (OSError, HTTPException) as error:
        raise _failure(error.reason if isinstance(error, URLError) else error) from None


def _refusal(error: HTTPError) -> DownloadError:
    cause = f"the server answered {error.code} {error.reason}".strip()
    if error.code not in _BUSY:
        return DownloadError(cause, _FILTERED, error.code)
    asked = error.headers.get("Retry-After", "").strip()[:9]
    return DownloadError(
        cause, "it is busy or down: try later", error.code, int(asked) if asked.isdecimal() else 0
    )


def _failure(reason: BaseException | str) -> DownloadError:
    if isinstance(reason, ssl.SSLCertVerificationError):
        cause = f"the server's certificate is not trusted ({reason.verify_message})"
        if reason.verify_code in _CERTIFICATE_DATES:
            return DownloadError(cause, "check this computer's date and time")
        remedy = "if your network inspects traffic, set SSL_CERT_FILE to the file of its certificate"
        if sys.platform == "darwin":  # Python from python.org starts out trusting no one.
            remedy = f'open "Install Certificates.command" in Python\'s folder in Applications\n{remedy}'
        return DownloadError(cause, remedy)
    if isinstance(reason, IncompleteRead | ConnectionResetError | ConnectionAbortedError | ssl.SSLEOFError):
        return DownloadError("the connection broke off", "check the connection", pause=0)
    return DownloadError(str(reason), "check the connection")
