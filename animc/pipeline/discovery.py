"""Finds scene files: expands the folders and wildcards on a command line, and tells scenes from batches."""

from __future__ import annotations

import difflib
import glob
import re
from collections.abc import Iterable
from pathlib import Path

from animc.diagnostics import InputError, Report
from animc.read.files import SCENE_SUFFIXES, Files
from animc.read.includes import STYLE_KEYS
from animc.syntax.documents import read_document
from animc.syntax.nodes import Mapping, Sequence

SCENE_KEYS = frozenset({"duration", "objects", "parts"})  # any of which tells a scene from a batch file
# A key at the start of a line, in YAML or TOML.
_KEY = re.compile(rb"""^(?:\xef\xbb\xbf)?\[{0,2}["']?([\w-]+)["']?[ \t]*[:=\].]""", re.MULTILINE)
_SURELY_A_SCENE = re.compile(rb"^(?:duration[ \t]*[:=]|objects:|\[\[objects\]\])", re.MULTILINE)
# Other programs' files have these keys too, so one of them proves nothing.
_COMMON_KEYS = frozenset(
    {"version", "title", "theme", "language", "size", "data", "params", "checks", "test", "seed", "strings"}
)


def find_scenes(paths: Iterable[Path]) -> list[Path]:
    """The files among the paths, and the scene files at any depth in the folders, except hidden ones."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            found += _scenes_in(path)
        elif path.exists():
            found.append(path)
        else:  # Windows leaves wildcards to the program
            found += sorted(map(Path, glob.glob(str(path)))) or [path]
    return list(dict.fromkeys(found))


def _scenes_in(folder: Path) -> list[Path]:
    visible = [
        file
        for file in sorted(folder.rglob("*"), key=lambda file: file.parts)
        if not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]
    if scenes := list(filter(may_be_scene, visible)):
        return scenes
    batch = next(filter(is_batch_file, visible), None)
    hint = f'name the batch file itself: "{batch}"' if batch else "scene files end in .yaml, .yml or .toml"
    raise InputError(f'there is no scene in "{folder}"', hint=hint)


def is_batch_file(file: Path) -> bool:
    if not _is_document(file):
        return False
    keys = _top_level_keys(file)
    return "jobs" in keys and SCENE_KEYS.isdisjoint(keys)


def is_style_file(file: Path) -> bool:
    """Whether it has only what another file can include."""
    if not _is_document(file):
        return False
    content = _content(file)
    if _SURELY_A_SCENE.search(content) and b"[define." not in content:  # in TOML, a param may be "duration"
        return False
    keys = set(_top_level_keys(file))
    return keys <= set(STYLE_KEYS) and not keys <= {"version", "title"}


def may_be_scene(file: Path) -> bool:
    """False only for what is clearly something else: a scene with a mistake must get its error."""
    if not _is_document(file) or is_style_file(file):
        return False
    if _SURELY_A_SCENE.search(_content(file)):
        return True
    from animc.schema.document import Document

    keys = _top_level_keys(file)
    if "jobs" in keys:
        return not is_batch_file(file)
    meant = [near for key in keys for near in difflib.get_close_matches(key.lower(), Document.keys, 1, 0.8)]
    return not keys or not _COMMON_KEYS.issuperset(meant) or 2 * len(meant) > len(keys)


def _is_document(file: Path) -> bool:
    return file.suffix.lower() in SCENE_SUFFIXES and file.is_file()


def _content(file: Path) -> bytes:
    try:
        return Files().read(file)
    except InputError:
        return b""


def _top_level_keys(file: Path) -> list[str]:
    """The file's top-level keys, or for a list those of its items. Empty if they are no guide."""
    content = _content(file)
    try:
        root = read_document(content, str(file), Report())
    except InputError:
        return [key.decode() for key in _KEY.findall(content)]
    if isinstance(root, Sequence):
        keys = [key for item in root.items if isinstance(item, Mapping) for key in item.entries]
        return [] if "type" in keys else keys  # objects that have lost their heading
    return list(root.entries) if isinstance(root, Mapping) else []
