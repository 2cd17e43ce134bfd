"""Render lesson animations from short scene files.

The names in `__all__` are the whole public surface. Every module below this one is private.
"""

from animc.api import Scene, load
from animc.diagnostics import AnimcError
from animc.version import VERSION as __version__  # noqa: F401

__all__ = ["AnimcError", "Scene", "load"]
