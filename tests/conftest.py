"""Fixtures that every test may use."""

from tests.browser import browser, page

__all__ = ["browser", "page"]
pytest_plugins = ["pytester"]
