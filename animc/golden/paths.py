"""Maps a scene file to its golden's folder, and finds orphaned goldens whose scene is gone."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from animc.diagnostics import InputError
from animc.golden.storage import INDEX
from animc.read.files import SCENE_SUFFIXES

_BESIDE = "golden"
_UP = re.compile(r"_+up")  # "_up" stands for "..", so a real folder of such a name gains a "_"


def golden_folder(file: Path, root: Path | None) -> Path:
    """In golden/ beside the file, or under `root` by the file's path from `root`'s parent."""
    name = f"{file.stem}-{file.suffix[1:]}"
    if root is None:
        return file.parent / _BESIDE / name
    try:
        way = Path(os.path.relpath(file.parent.resolve(), root.resolve().parent)).parts
    except ValueError:
        raise InputError(f'"{root}" and "{file}" are on different drives', hint="keep them on one") from None
    return root.joinpath(
        *("_up" if step == ".." else "_" * bool(_UP.fullmatch(step)) + step for step in way), name
    )


def orphans(paths: Iterable[Path], root: Path | None) -> list[Path]:
    """The goldens of scenes that would lie in the folders among `paths`, but do not exist."""
    found = [
        golden
        for folder in paths
        if folder.is_dir()
        for golden, scene in (_under(root) if root else _beside(folder))
        if scene.suffix.lower() in SCENE_SUFFIXES
        and not scene.exists()
        and scene.resolve().is_relative_to(folder.resolve())
    ]
    return sorted(set(found))


def _scene_name(golden: Path) -> str:
    stem, _, suffix = golden.name.rpartition("-")
    return f"{stem}.{suffix}"


def _beside(folder: Path) -> Iterator[tuple[Path, Path]]:
    for index in folder.rglob(f"{_BESIDE}/*/{INDEX}"):
        if not any(part.startswith(".") for part in index.relative_to(folder).parts):
            yield index.parent, index.parents[2] / _scene_name(index.parent)


def _under(root: Path) -> Iterator[tuple[Path, Path]]:
    for index in root.glob(f"*/**/{INDEX}"):
        way = index.parent.relative_to(root).parts[:-1]
        steps = (".." if step == "_up" else step[1:] if _UP.fullmatch(step) else step for step in way)
        yield (
            index.parent,
            Path(os.path.normpath(root.resolve().parent.joinpath(*steps, _scene_name(index.parent)))),
        )
