"""Builds spec objects from syntax nodes, reading each value by the `Form` that its key declares."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from animc import limits
from animc.diagnostics import InputError, Report, Span, did_you_mean
from animc.expr.signal import Formula, Signal, part_of
from animc.expr.tokens import as_name
from animc.expr.values import ADD_Z
from animc.lazy_regex import regex
from animc.objects.registry import FLAT_TYPES, OBJECT_TYPES, SPACE_TYPES
from animc.read.files import Files, resolve_path
from animc.read.signal_reader import (
    as_word,
    is_signal,
    read_choice,
    read_flag,
    read_signal,
    truth_of,
    unexpected,
)
from animc.schema import forms
from animc.schema.dynamics import BoundsSpec
from animc.schema.forms import Kind, Word
from animc.schema.objects import LayoutKeys, ObjectSpec
from animc.schema.sources import DataSpec
from animc.schema.spec import Problem, Spec
from animc.schema.stages import AxesSpec, StageKeys, ViewSpec
from animc.syntax.nodes import Mapping, MappingEntry, Node, PythonImage, Scalar, Sequence, value_under
from animc.syntax.split_calls import refuse_split_entries, refuse_split_items
from animc.syntax.typos import colon_missing

S = TypeVar("S", bound=Spec)

_WORD_AND_NUMBER = regex(r"\w+ +[0-9]")  # which no formula starts with
_COPY_NUMBER = regex(r"[0-9]{1,9}\]")
_SIZE = regex(r"([0-9]+)\s*[x×х*]\s*([0-9]+)")


def _entry_for(node: Node, spec: type[Spec]) -> str | None:
    """What a lone word may be short for, as "cross" is for "style: cross"."""
    word = node.text if isinstance(node, Scalar) else None
    choices = ((name, key.form) for name, key in spec.keys.items() if isinstance(key.form, forms.Choice))
    return next((f"{name}: {word}" for name, form in choices if word in form.words), None)


class SpecReader:
    """Reads the values of one file, and the files that it names."""

    def __init__(self, folder: Path, files: Files, report: Report) -> None:
        self.folder, self.files, self.report = folder, files, report
        self._images: dict[Path, Any] = {}
        self.in_space = False  # whether the objects that it is reading are in a view with z

    def record(self, spec: type[S], node: Node, also: tuple[str, ...] = ()) -> S:
        """Reads a mapping as a spec. `also` names keys that the caller has read, such as `type`."""
        if not isinstance(node, Mapping):
            refuse_missing_colon(node, spec.keys)
            keys = list(spec.keys)[:3]
            hint = f"write it like {{{_entry_for(node, spec) or f'{keys[0]}: ...'}}}"
            raise unexpected(node, f"a mapping with keys such as {', '.join(keys)}", hint)
        refuse_split_entries(node)
        given: dict[str, Any] = {}
        spans = {}
        mistyped = False
        with self.reading(_holds_space(spec, node, self.in_space)):
            for name, entry in node.entries.items():
                if name in spec.keys:
                    spans[name] = entry.key.span
                    with self.report.collecting():
                        given[name] = self.read(spec.keys[name].form, entry.value)
                elif name not in also:
                    from animc.read.key_hints import key_hint

                    mistyped = True
                    self.report.error(
                        f'unknown key "{name}"', entry.key.span, key_hint(name, spec, node.entries)
                    )
        result = spec(given, node.span, spans)
        if not mistyped:  # what seems to be missing is probably the mistyped key
            self._report_problems(result)
        return self.with_file_contents(result)

    def with_file_contents(self, spec: Any) -> Any:
        """Completes a spec whose file can only be read once its other keys are known, such as a table."""
        if isinstance(spec, DataSpec) and spec.is_record:
            from animc.assets.traces import read_record

            with self.report.collecting():
                return spec.replacing(record=read_record(spec.file))
        elif isinstance(spec, DataSpec):
            from animc.assets.measurements import with_readings

            return with_readings(spec, self.report)
        return spec

    def _report_problems(self, spec: Spec) -> None:
        for key in spec.keys.values():
            if key.required and not spec.has(key):
                self.report.error(f'"{key.name}" is missing', spec.span, f"add {key.name}. {key.doc}")
        misplaced = list(self._dimension_problems(spec))
        for problem in misplaced or spec.problems():
            self.report.error(problem.message, spec.where(problem.key), problem.hint)
        for name in (problem.key for problem in misplaced if problem.key):  # so they bring no other mistakes
            spec.given.pop(name, None)
            spec.spans.pop(name, None)

    def _dimension_problems(self, spec: Spec) -> Iterator[Problem]:
        if isinstance(spec, ObjectSpec) and self.in_space:
            from animc.schema.space.keys import problems_in_space

            yield from problems_in_space(spec)
        elif isinstance(spec, AxesSpec):
            yield from spec.dimension_problems(self.in_space)
        elif isinstance(spec, BoundsSpec) and spec.has(BoundsSpec.z) and not self.in_space:
            yield Problem(BoundsSpec.z, 'a flat view has no bounds along "z"', ADD_Z)
        elif isinstance(spec, ObjectSpec) and spec.has(ObjectSpec.axis):
            yield Problem(ObjectSpec.axis, 'a flat view has no "axis" to turn about', ADD_Z)

    def read(self, form: forms.Form, node: Node) -> Any:
        match form:
            case forms.CodeText():
                from animc.read.source_code import read_code

                return read_code(node)
            case forms.CodeFile():
                from animc.read.source_code import read_source_file

                data = self.files.read(self.path(node), node.span, limits.CODE_BYTES)
                return read_source_file(forms.Asset(self.path(node), data, node.span))
            case forms.SignalForm():
                return read_signal(node, form.kind, self.report)
            case forms.Choice():
                return self._choice(form, node)
            case forms.Flag():
                return read_flag(node)
            case forms.Plain():
                return _word(node, "text")
            case forms.Name():
                return _name(node, form.dotted, form.indexed)
            case forms.FrameSize():
                return self._frame_size(node)
            case forms.ImageFile():
                return self._image(node)
            case forms.FontFile():
                return self.files.read(self.path(node), node.span)
            case forms.AnyFile():
                return forms.Asset(self.path(node), self.files.read(self.path(node), node.span), node.span)
            case forms.Unread():
                return forms.Deferred(node, self.folder_of(node.span))
            case forms.DefinedTypes():
                return None
            case forms.PathData():
                return _path_data(_word(node, "SVG path data"))
            case forms.Many():
                return tuple(self._many(form, node))
            case forms.Named():
                return tuple(self._named(form, node))
            case forms.RecordForm():
                return self._record(form, node)
            case forms.Typed():
                return self._typed(form, node)
            case forms.ListOr():
                return self.read(form.listed if isinstance(node, Sequence) else form.otherwise, node)
            case forms.ByShape():
                is_mapping = isinstance(node, Mapping) and (
                    form.marker is None or form.marker in node.entries
                )
                return self.read(form.mapping if is_mapping else form.otherwise, node)
        raise TypeError(f"no reader for {type(form).__name__}")

    def path(self, node: Node) -> Path:
        return resolve_path(self.folder_of(node.span), _word(node, "a file name").text)

    def folder_of(self, span: Span) -> Path:
        """What a path is relative to, which may be an included file."""
        return span.source.folder or self.folder

    @contextmanager
    def reading(self, in_space: bool) -> Iterator[None]:
        """Objects that are in a view with z, or in a flat one."""
        around, self.in_space = self.in_space, in_space
        try:
            yield
        finally:
            self.in_space = around

    def defined_types(self, span: Span) -> list[str]:
        """The user's own object types that can be used there."""
        return []

    def instance(self, name: str, node: Mapping) -> Spec:
        """An object of such a type."""
        raise NotImplementedError

    def _choice(self, form: forms.Choice, node: Node) -> Any:
        if form.otherwise is not None:
            is_word = isinstance(node, Scalar) and (
                as_word(node.text) in form.words or _is_typo_of_choice(node.text, form)
            )
            if not is_word:
                return self.read(form.otherwise, node)
        word = read_choice(node, form.words, form.hint)
        return form.synonyms.get(word, word)

    def _frame_size(self, node: Node) -> Signal:
        if not isinstance(node, Scalar):
            return read_signal(node, Kind.SIZE, self.report)
        text = node.text.strip().lower()
        written = _SIZE.fullmatch(text)
        if not (size := written.groups() if written else forms.FrameSize.named.get(text)):
            raise unexpected(node, "a size", "write it like 1280x720, [1280, 720], 1080p or 4k")
        return Formula.read(f"[{size[0]}, {size[1]}]", node.span)

    def _image(self, node: Node) -> Any:
        from animc.assets.images import decode_image

        if isinstance(node, PythonImage):
            from animc.assets.python_images import image_from_python

            return image_from_python(node.picture, node.span, self.report)
        path = self.path(node)
        if path not in self._images:
            data = self.files.read(path, node.span)
            self._images[path] = decode_image(data, str(path), node.span, self.report)
        return self._images[path]

    def _many(self, form: forms.Many, node: Node) -> Iterator[Any]:
        if not (isinstance(node, Sequence) or form.or_one):
            raise unexpected(node, "a list", 'begin each item with "- ", or put [ ] around them')
        if (
            isinstance(node, Sequence)
            and isinstance(form.item, forms.SignalForm)
            and form.item.kind is not Kind.TEXT
        ):
            refuse_split_items(node)
        items = node.items if isinstance(node, Sequence) else ()
        if isinstance(form.item, forms.Plain) and items and all(isinstance(one, Sequence) for one in items):
            hint = "make it flat; in a table, give each column of a 2-D array a name, as in x: p[:, 0]"
            raise InputError("expected a list of single values, not a list of lists", node.span, hint)
        for item in node.items if isinstance(node, Sequence) else [node]:
            with self.report.collecting():
                yield self.read(form.item, item)

    def _named(self, form: forms.Named, node: Node, prefix: str = "") -> Iterator[tuple[Word, Any]]:
        if not isinstance(node, Mapping):
            refuse_missing_colon(node)
            raise unexpected(
                node, "a mapping of names to values", 'write "name: value", with a space after the colon'
            )
        refuse_split_entries(node)
        for name, entry in node.entries.items():
            if form.dotted and isinstance(entry.value, Mapping) and not is_signal(entry.value):
                yield from self._named(form, entry.value, f"{prefix}{name}.")
                continue
            with self.report.collecting():
                yield Word(prefix + name, entry.key.span), self.read(form.item, entry.value)

    def _record(self, form: forms.RecordForm, node: Node) -> Spec | None:
        if form.switch and (on := truth_of(node)) is not None:
            return form.spec({}, node.span) if on else None
        if form.short and not (isinstance(node, Mapping) and not is_signal(node)):
            short = form.spec.keys[form.short].form
            is_formula = isinstance(short, forms.SignalForm) and short.kind is not Kind.TEXT
            if is_formula and isinstance(node, Scalar) and _WORD_AND_NUMBER.match(node.text):
                refuse_missing_colon(node, form.spec.keys)
            node = Mapping({form.short: MappingEntry(Scalar(form.short, node.span), node)}, node.span)
        return self.record(form.spec, node)

    def _typed(self, form: forms.Typed, node: Node) -> Spec:
        classes = form.types or OBJECT_TYPES
        defined = [] if form.types else self.defined_types(node.span)
        types = list(dict.fromkeys([*defined, *classes]))
        if not isinstance(node, Mapping):
            refuse_missing_colon(node, ["type"])
            raise unexpected(node, f"a mapping such as {{type: {types[0]}}}")
        try:
            word = _type_of(node, form.noun, types)
        except InputError:
            self._note_unread_id(node)
            raise
        if as_word(word.text) in defined:
            return self.instance(as_word(word.text), node)
        if not form.types:
            classes = SPACE_TYPES if self.in_space else FLAT_TYPES
        if as_word(word.text) not in classes:
            self._note_unread_id(node)
            from animc.read.key_hints import misplaced_type

            raise misplaced_type(as_word(word.text), word.span, self.in_space, list(classes))
        return self.record(classes[as_word(word.text)], node, also=("type",))

    def _note_unread_id(self, node: Mapping) -> None:
        """So that what names this object brings no second error."""
        if isinstance(written := value_under(node, "id"), Scalar):
            self.report.unread_ids.add(as_name(written.text) or written.text)


def _holds_space(spec: type[Spec], node: Mapping, around: bool) -> bool:
    """Whether the objects in this mapping are in a view with z. A pinned group lies on the screen."""
    if issubclass(spec, StageKeys):
        view = value_under(node, StageKeys.view)
        return isinstance(view, Mapping) and ViewSpec.z in view.entries
    return around and not (issubclass(spec, LayoutKeys) and LayoutKeys.area in node.entries)


def _type_of(node: Mapping, noun: str, types: list[str]) -> Word:
    if "type" not in node.entries:
        raise InputError(f'this {noun} has no "type"', node.span, f"add one of {', '.join(types)}")
    word = _word(node.entries["type"].value, f"the type of the {noun}")
    if as_word(word.text) not in types:
        from animc.read.key_hints import type_hint

        raise InputError(f'unknown {noun} type "{word.text}"', word.span, type_hint(word.text, types))
    return word


def refuse_missing_colon(node: Node, keys: Collection[str] | None = None) -> None:
    """YAML takes the only line of a mapping for text, if it lacks its colon."""
    if isinstance(node, Scalar) and not node.quoted and node.span.line:
        typo = colon_missing(node.text, 0, len(node.text))
        if typo and (keys is None or node.text[: typo.end] in keys):
            raise InputError(typo.message, part_of(node.span, node.text, typo.start, typo.end), typo.hint)


def _is_typo_of_choice(text: str, form: forms.Choice) -> bool:
    """Whether a word is a typo for one of many choices, and so not meant as a formula."""
    return (
        len(form.words) > 1 and text.replace("_", "").isalpha() and did_you_mean(text, form.words) is not None
    )


def _word(node: Node, expected: str) -> Word:
    if not isinstance(node, Scalar):
        raise unexpected(node, expected)
    return Word(node.text, node.span)


def _name(node: Node, dotted: bool, indexed: bool = False) -> Word:
    word = _word(node, "a name")
    text, bracket, index = word.text.partition("[") if indexed else (word.text, "", "")
    if bracket and not _COPY_NUMBER.fullmatch(index):
        raise InputError("expected the number of one copy", word.span, f'write it as "{text}[0]"')
    names = [as_name(part) or "" for part in (text.split(".") if dotted else [text])]
    if not all(name and not name.endswith("'") for name in names):
        hint = "a name has letters, digits and _, begins with a letter, and is not and, or, not, if or else"
        raise InputError(f'"{word.text}" cannot be a name', word.span, hint)
    return Word(".".join(names) + bracket + index, word.span)


def _path_data(word: Word) -> Any:
    from animc.geometry.svg_path import SvgPathError, parse

    try:
        return parse(word.text)
    except SvgPathError as error:
        raise InputError(
            error.message, part_of(word.span, word.text, error.offset, error.offset + 1)
        ) from None
