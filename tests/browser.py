"""A `page` fixture: a headless tab of the Chromium on PATH that can load only files and loopback URLs."""

import os
import shutil
from urllib.parse import urlsplit

import pytest

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def is_local(url):
    parts = urlsplit(url)
    if parts.scheme == "file":
        return not parts.hostname
    return parts.scheme in ("data", "blob") or parts.hostname in ("127.0.0.1", "::1", "localhost")


def do_without(what):
    if os.environ.get("CI"):
        pytest.fail(f"{what} is not installed, and CI must run the browser tests")
    pytest.skip(f"{what} is not installed")


@pytest.fixture(scope="session")
def browser():
    executable = shutil.which("chromium")
    if executable is None:
        do_without("chromium")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        do_without("playwright")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable, headless=True, args=FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A fresh tab. The test fails if a script in it throws, or if it asks for anything that is not local."""
    faults = []

    def refuse(route):
        faults.append(f"asked for {route.request.url}")
        route.abort()

    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.set_default_timeout(20_000)
    context.route(lambda url: not is_local(url), refuse)
    tab = context.new_page()
    tab.on("pageerror", lambda error: faults.append(f"threw {error}"))
    yield tab
    context.close()
    assert not faults, f"the page {'; '.join(faults)}"
