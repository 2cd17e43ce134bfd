"""Finds the scene files that paths on a command line stand for."""

from __future__ import annotations

import glob
from collections.abc import Iterable
from pathlib import Path

from animc.diagnostics import InputError
from animc.load.files import SCENE_SUFFIXES

_NOT_SCENES = ("pyproject.toml",)


def find_scenes(paths: Iterable[Path]) -> list[Path]:
    """A file stands for itself, and a folder for the scene files in it at any depth, hidden ones aside."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            inside = sorted(file for file in path.rglob("*") if _is_scene(file, path))
            if not inside:
                raise InputError(
                    f'there is no scene in "{path}"', hint="scene files end in .yaml, .yml or .toml"
                )
            found += inside
        else:  # Windows leaves wildcards to the program
            found += [path] if path.exists() else sorted(map(Path, glob.glob(str(path)))) or [path]
    return list(dict.fromkeys(found))


def _is_scene(file: Path, folder: Path) -> bool:
    hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
    return (
        file.suffix.lower() in SCENE_SUFFIXES
        and file.name not in _NOT_SCENES
        and not hidden
        and file.is_file()
    )
