"""Reads a batch file, or a folder of scenes, and expands it into jobs. No scene is loaded."""

from __future__ import annotations

import glob
import itertools
import math
import os
from collections import abc
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from animc import limits
from animc.batch.jobs import Batch, Job, Target, as_text
from animc.batch.names import NamePattern
from animc.batch.rows import JobRow, JobTable, settable
from animc.batch.targets import check_distinct, make_target, read_options
from animc.diagnostics import InputError, Report, Span
from animc.pipeline.discovery import SCENE_KEYS, find_scenes, may_be_scene
from animc.read.files import Files, resolve_path
from animc.read.spec_reader import SpecReader
from animc.read.versions import require_version
from animc.render.outputs import Output
from animc.schema.batch import BATCH_VERSION, BatchSpec, JobSpec, OutputSpec
from animc.schema.forms import Word
from animc.syntax.documents import read_document
from animc.syntax.nodes import Broken, Mapping, Node, Scalar, Sequence

_MOST_JOBS = 100_000
_OUTPUTS = Path("outputs")

_Overrides = abc.Mapping[str, str]


def read_batch(path: Path, overrides: _Overrides, report: Report) -> Batch:
    """Gives the jobs that can be read, noting mistakes in the report. It raises only if none can be."""
    batch = _of_folder(path, overrides) if path.is_dir() else _of_file(path, overrides, report)
    check_distinct(batch, report)
    return batch


def _of_folder(folder: Path, overrides: _Overrides) -> Batch:
    jobs = []
    for scene in find_scenes([folder]):
        video = Output(_OUTPUTS / scene.relative_to(folder).with_suffix(".mp4"))
        jobs.append(Job(scene, dict(overrides), {}, (Target(video, None),)))
    return Batch(folder.resolve().name, Path(), _OUTPUTS, tuple(jobs))


def _of_file(path: Path, overrides: _Overrides, report: Report) -> Batch:
    files, folder = Files(), path.parent
    root = read_document(files.read_scene(path), str(path), report)
    if isinstance(root, Mapping) and SCENE_KEYS & root.entries.keys():
        raise InputError(f'"{path}" is a scene, not a batch file', hint=f'run: animc render "{path}"')
    if isinstance(root, Mapping):
        require_version(root, BATCH_VERSION)
        _refuse_empty_lists(root, report)
    spec = SpecReader(folder, files, report).record(BatchSpec, root)

    jobs: list[Job] = []
    folders: list[Path] = []
    for entry in spec.jobs:
        if entry.scene and set(entry.spans) == set(entry.given):  # Otherwise it has been reported.
            with report.collecting():
                expansion = _Expansion(entry, overrides, folder, files, report)
                jobs += expansion.jobs(len(jobs))
                folders += expansion.fixed_folders()
    gallery = resolve_path(folder, spec.gallery.text) if spec.gallery else _common_folder(folders, folder)
    return Batch(spec.title.text if spec.title else path.stem, folder, gallery, tuple(jobs))


def _refuse_empty_lists(root: Mapping, report: Report) -> None:
    def values(node: Node, *names: str) -> list[Node]:
        entries = node.entries.items() if isinstance(node, Mapping) else ()
        return [entry.value for name, entry in entries if not names or name in names]

    lists = values(root, "jobs")
    for job in lists[0].items if lists and isinstance(lists[0], Sequence) else ():
        lists += values(job, "scene", "to", "columns")
        lists += [choices for each in values(job, "each") for choices in values(each)]
    for node in lists:
        if isinstance(node, Sequence) and not node.items:
            report.error("this list is empty", node.span, "fill it in, or remove its key")


def _common_folder(folders: list[Path], base: Path) -> Path:
    """The deepest folder that holds them all, but never one above the batch file."""
    try:
        common = Path(os.path.commonpath([os.path.abspath(folder) for folder in folders]))
        inside = os.path.relpath(common, base)
    except ValueError:  # There are none, or they are on several drives.
        return base
    return base if Path(os.path.abspath(base)).is_relative_to(common) else base / inside


class _Expansion:
    """Expands one entry of `jobs` into a job for each scene, row and combination."""

    def __init__(
        self, spec: JobSpec, overrides: _Overrides, folder: Path, files: Files, report: Report
    ) -> None:
        self._spec, self._given = spec, overrides
        self._folder, self._files, self._report = folder, files, report
        self._rows = JobTable(spec, spec.rows, folder, files) if spec.rows else None
        self._columns = list(self._rows.headings) if self._rows else []
        self._fixed = {name.text: value.node for name, value in spec.set}
        self._each = {
            name.text: [Scalar(overrides[name.text], name.span)]
            if name.text in overrides
            else [choice.node for choice in choices if not isinstance(choice.node, Broken)]
            for name, choices in spec.each
        }
        self._refuse_repeats()
        known = ["scene", *["row"] * bool(self._rows), *self._columns, *self._each, *self._fixed, *overrides]
        self._outputs: list[tuple[NamePattern, Output, Span]] = []
        outputs = (
            [output for output in spec.to if "file" in output.given]
            if spec.has(JobSpec.to)
            else [self._mp4()]
        )
        for output in outputs:
            with report.collecting():
                options, pattern = read_options(output, report), NamePattern(output.file)
                pattern.require_known(dict.fromkeys(known))
                self._outputs.append((pattern, options, output.file.span))
        self._all_outputs_read = len(self._outputs) == len(outputs)

    def _mp4(self) -> OutputSpec:
        varying = ["scene", *["row"] * bool(self._rows), *self._each]
        name = "-".join(f"{{{name}}}" for name in varying)
        return OutputSpec({"file": Word(f"{_OUTPUTS}/{name}.mp4", self._spec.span)}, self._spec.span)

    def _refuse_repeats(self) -> None:
        origins: dict[str, str] = dict.fromkeys(self._columns, JobSpec.rows)
        for key in (JobSpec.each, JobSpec.set):
            for name, _ in self._spec.get(key):
                if origins.setdefault(name.text, key) != key:
                    message = f'"{name.text}" is given by both "{origins[name.text]}" and "{key}"'
                    self._report.error(message, name.span, "keep one of them")

    def fixed_folders(self) -> list[Path]:
        return [pattern.fixed_folder(self._folder) for pattern, _, _ in self._outputs]

    def jobs(self, so_far: int) -> Iterator[Job]:
        scenes = {scene: word.span for word in self._spec.scene for scene in self._scenes(word)}
        rows = {scene: [JobRow({}, {})] for scene in scenes}
        if self._rows:
            params = {scene: settable(scene, scenes[scene], self._files, self._report) for scene in scenes}
            in_names = {name for pattern, _, _ in self._outputs for name in pattern.names}
            if self._rows.sets_size(in_names):
                params = {scene: {"size": True} | names for scene, names in params.items()}
            rows = {scene: self._rows.read(params[scene], self._report) for scene in scenes}
            if self._all_outputs_read:
                every_param = {name for names in params.values() for name in names}
                self._rows.check_use(every_param, in_names, self._report)
        count = so_far + sum(map(len, rows.values())) * math.prod(map(len, self._each.values()))
        limits.require_within(count, _MOST_JOBS, "jobs", self._spec.span, "split the batch")
        for scene, span in scenes.items():
            for number, row in enumerate(rows[scene], 1):
                for choices in itertools.product(*self._each.values()):
                    with self._report.collecting():
                        yield self._job(scene, span, number, row, dict(zip(self._each, choices, strict=True)))

    def _scenes(self, word: Word) -> list[Path]:
        path = resolve_path(self._folder, word.text)
        if os.path.isdir(path):
            try:
                return find_scenes([path])
            except InputError as error:
                raise InputError(replace(each, span=word.span) for each in error.diagnostics) from None
        if os.path.exists(path) or not glob.has_magic(word.text):
            self._files.read_scene(path, word.span)
            return [path]
        names = glob.glob(word.text.replace("\\", "/"), root_dir=self._folder, recursive=True)
        matches = sorted((self._folder / name for name in names), key=lambda match: match.parts)
        if scenes := list(filter(may_be_scene, matches)):
            return scenes
        raise InputError(f'no scene matches "{word.text}"', word.span, "paths are relative to the batch file")

    def _job(self, scene: Path, span: Span, number: int, row: JobRow, choices: dict[str, Node]) -> Job:
        words = {"scene": Word(scene.stem, span), "row": Word(str(number), span)}
        for name, node in (self._fixed | row.cells | choices).items():
            words[name] = Word(as_text(node), node.span)
        words |= {name: Word(text, span) for name, text in self._given.items()}
        job = Job(
            scene,
            {**self._fixed, **row.overrides, **choices, **self._given},
            {name: words[name].text for name in (*row.cells, *choices)},
            (),
        )
        targets = [
            make_target(job, replace(options, file=pattern.path(self._folder, words)), where, self._folder)
            for pattern, options, where in self._outputs
        ]
        return replace(job, targets=tuple(targets))
