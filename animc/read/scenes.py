"""Reads a scene, from a file or a dictionary, into a `Document`."""

from __future__ import annotations

from collections import abc
from pathlib import Path
from typing import TYPE_CHECKING, Any

from animc import limits
from animc.diagnostics import Report, Span
from animc.read.files import Files, resolve_path
from animc.read.includes import handed_to_parts, with_includes
from animc.read.inner_scenes import inner_overrides, refuse_outermost_keys
from animc.read.nesting import Nesting
from animc.read.overrides import Overrides, apply_overrides, declared_values, is_design_size
from animc.read.signal_reader import read_signal, unexpected
from animc.read.spec_reader import SpecReader, refuse_missing_colon
from animc.read.steps import completed_step, require_few_steps, require_params, with_recorded_seconds
from animc.read.versions import require_version
from animc.schema.document import FORMAT_VERSION, Document
from animc.schema.embedded import EmbeddedSceneSpec, OuterScene
from animc.schema.forms import Kind
from animc.schema.spec import Spec
from animc.schema.steps import SaySpec, StepSpec
from animc.syntax.documents import from_python, read_document
from animc.syntax.nodes import Mapping, Node, Scalar, Sequence, value_under

if TYPE_CHECKING:
    from animc.read.definitions import Definitions

SceneSource = Path | abc.Mapping[str, Any]


class SceneReader(SpecReader):
    """A spec reader that also opens the files of `scene` objects, and knows the scene's defined types."""

    _definitions: Definitions | None = None

    def __init__(self, folder: Path, files: Files, report: Report, nesting: Nesting | None = None) -> None:
        super().__init__(folder, files, report)
        self._nesting = nesting or Nesting()

    def document(self, root: Mapping) -> Document:
        if Document.define not in root.entries:
            return self.record(Document, root)
        from animc.read.definitions import Definitions

        self._definitions = Definitions(root, self.report)
        document = self.record(Document, handed_to_parts(root, self.folder))
        unused = self._definitions.read_unused(self, document.has_depth)
        # A lesson's types are for its parts, whose names they may need.
        return document.replacing(unused_instances=() if document.has(Document.parts) else tuple(unused))

    def defined_types(self, span: Span) -> list[str]:
        return self._definitions.visible_at(span) if self._definitions else []

    def instance(self, name: str, node: Mapping) -> Spec:
        assert self._definitions
        return self._definitions.instance(name, node, self)

    def with_file_contents(self, spec: Any) -> Any:
        if isinstance(spec, EmbeddedSceneSpec) and "file" in spec.given:
            return spec.replacing(opener=self._open_inner)
        if isinstance(spec, StepSpec):
            return completed_step(spec, self.folder, self.files)
        if isinstance(spec, SaySpec):
            return with_recorded_seconds(spec)
        return super().with_file_contents(spec)

    def _open_inner(self, spec: EmbeddedSceneSpec, around: OuterScene, report: Report) -> Document:
        path, span = resolve_path(self.folder_of(spec.file.span), spec.file.text), spec.file.span
        data = self.files.read_scene(path, span)
        nesting = self._nesting.enter(path, len(data), span)
        root = read_document(data, str(path), report)
        refuse_outermost_keys(root, path.name, span)
        overrides: dict[str, Node] = {"language": Scalar(around.language, span)} if around.language else {}
        overrides |= inner_overrides(
            with_includes(root, path.parent, self.files, report), spec.set, around, report
        )
        return read_scene_tree(root, overrides, SceneReader(path.parent, self.files, report, nesting))


def read_scene(source: SceneSource, overrides: Overrides, files: Files, report: Report) -> Document:
    """Reads as much as can be read, noting mistakes in the report. It raises only if nothing can be."""
    if isinstance(source, Path):
        root, folder = read_document(files.read_scene(source), str(source), report), source.parent
    else:
        root, folder = from_python(source, "scene", report), Path()
    return read_scene_tree(root, overrides, SceneReader(folder, files, report))


def read_scene_tree(root: Node, overrides: Overrides, reader: SceneReader) -> Document:
    """Like `read_scene`, for a syntax tree that has been parsed already."""
    if not isinstance(root, Mapping):
        refuse_missing_colon(root, Document.keys)
        raise unexpected(
            root, "a scene", 'a scene is a mapping that has at least a duration, like "duration: 5"'
        )
    require_version(root, FORMAT_VERSION)
    root = with_includes(root, reader.folder, reader.files, reader.report)
    hint = 'use "count" for many like objects'
    limits.require_within(_count_objects(root), limits.OBJECTS, "objects", Span(root.span.source), hint)
    require_few_steps(root)
    tree = apply_overrides(root, overrides, reader.report)
    document = reader.document(tree).replacing(tree=tree)  # for reruns, and for goldens to name a change
    if any(is_design_size(root, name) for name in overrides):
        document = document.replacing(resized=True)  # a lesson hands such a size on to its parts
    return _with_declared(document, root, overrides)


def rerun_of(
    document: Document, step: StepSpec, first_run: OuterScene, folder: Path, files: Files
) -> Document:
    """The scene with the params of a step's `rerun`, which may use those of the first run."""
    root, report = document.given["tree"], Report()
    require_params(document, step)
    overrides = inner_overrides(root, step.rerun, first_run, report)
    if overrides:
        params = apply_overrides(root, overrides, report).entries[Document.params].value
        read = SceneReader(folder, files, report).read(Document.params.form, params)
        document = _with_declared(document.replacing(params=read), root, overrides)
    report.raise_errors()
    return document


def _with_declared(document: Document, root: Mapping, overrides: Overrides) -> Document:
    """Each overridden param keeps what the file says, so that its kind can be checked."""
    declared = declared_values(root, overrides)
    params = tuple(
        (word, param.replacing(declared=read_signal(declared[word.text], Kind.ANY, Report())))
        if word.text in declared
        else (word, param)
        for word, param in document.params
    )
    return document.replacing(params=params) if declared else document


def _count_objects(holder: Node) -> int:
    listed = value_under(holder, "objects")
    objects = listed.items if isinstance(listed, Sequence) else ()
    return len(objects) + sum(map(_count_objects, objects))
