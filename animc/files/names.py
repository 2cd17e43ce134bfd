"""Rejects file names that this system cannot use."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

from animc.diagnostics import InputError

_FORBIDDEN = re.compile(r'[<>:"|?*\x00-\x1f]')


def require_possible_name(path: Path) -> None:
    try:
        usable = b"\0" not in os.fsencode(path)
    except UnicodeError:
        usable = False
    if not usable:
        raise InputError(f'this system cannot name a file "{path}"', hint="use plain letters and digits")
    # Windows 11 takes some names of devices, such as aux.mp4. Where it does not, it resolves them to \\.\aux.
    if sys.platform == "win32" and (fault := windows_fault(PureWindowsPath(path), _is_device)):
        raise InputError(f'Windows cannot name a file "{path}": {fault}', hint="choose another name")


def windows_fault(path: PureWindowsPath, is_device: Callable[[str], object]) -> str | None:
    """Why Windows cannot use the path, if so. It may not fail: a colon names a stream, NUL discards."""
    for part in path.parts[bool(path.anchor) :]:
        if found := _FORBIDDEN.search(part):
            return f"a name cannot contain {found[0] if found[0].isprintable() else 'a control character'}"
        if is_device(part):
            return f'"{part}" stands for a device'
        if len(part.encode("utf-16-le", "surrogatepass")) > 2 * 255:
            return "a name can have at most 255 characters"
    if any(part.endswith(" ") for part in path.parts[:-1]):
        return "a folder's name cannot end in a space"
    return None


def _is_device(name: str) -> bool:
    return os.path.abspath(name).startswith("\\\\.\\")
