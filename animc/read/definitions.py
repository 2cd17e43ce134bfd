"""`define`: reads each instance of a defined type as a group, with its own copy of the definition."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from animc.diagnostics import InputError, Instantiation, Report, Span
from animc.expr.signal import Listed, Signal
from animc.expr.tokens import NAME_RULE, as_name
from animc.objects.containers.group import GroupSpec
from animc.objects.containers.instance import OF_EACH_INSTANCE, DefinitionSpec, InstanceSpec
from animc.objects.registry import OBJECT_TYPES
from animc.read.expansion import Expansion
from animc.read.key_hints import key_hint
from animc.read.signal_reader import as_word, read_signal, refuse_unknown, unexpected
from animc.read.spec_reader import SpecReader, refuse_missing_colon
from animc.schema.document import Document
from animc.schema.forms import Kind, SignalForm
from animc.schema.keys import AnyKey, ValueKey
from animc.schema.objects import CONTACT_KEYS
from animc.syntax.nodes import Broken, Mapping, MappingEntry, Node, Scalar, Sequence
from animc.syntax.relocation import relocated
from animc.syntax.split_calls import refuse_split_entries

_JOINED = (GroupSpec.objects, GroupSpec.events)  # an instance adds to these
_MARKERS = ("text", "texts", "value")  # of a default that is written as a mapping
_TAKEN = ("type", "params", "t", "time", "dt", "self", "bbox", "hits")


class _Definition(NamedTuple):
    word: Scalar
    spec: type[InstanceSpec]
    body: Mapping  # as the keys of an instance, with each param's default as its value
    text_lists: tuple[str, ...]  # the params that are lists of texts


class Definitions:
    """The types that one scene defines."""

    def __init__(self, scene: Mapping, report: Report) -> None:
        self._report, written = report, scene.entries[Document.define].value
        self._types: dict[str, _Definition | None] = {}  # None if it could not be read
        self._used: set[str] = set()
        self._expands = True
        _ = OBJECT_TYPES["group"]  # which loads the builder of instances
        if not isinstance(written, Mapping):
            refuse_missing_colon(written)
            hint = "for example define: {dot: {objects: [{type: circle}]}}"
            raise unexpected(written, "a mapping of names to definitions", hint)
        for name, entry in written.entries.items():
            with report.collecting():
                if (word := as_word(name)) in self._types:
                    raise InputError(
                        f'the type "{word}" is defined twice', entry.key.span, "rename one of them"
                    )
                self._types[word] = None
                self._types[word] = _definition(entry, report)
        self._expansion = Expansion({name: one.body for name, one in self._types.items() if one})
        self._expansion.require_within_limits(scene)

    def visible_at(self, span: Span) -> list[str]:
        """The defined types. In its own definition, the name of one is left to a built-in type."""
        around = span.source.instantiation
        return [name for name in self._types if not (around and around.type == name)]

    def instance(self, name: str, node: Mapping, reader: SpecReader) -> InstanceSpec:
        named = node.entries[GroupSpec.id].value if GroupSpec.id in node.entries else None
        place = named.span if named else node.entries["type"].value.span
        if self._expands:
            self._used.add(name)
        instantiation = Instantiation(name, named.text if isinstance(named, Scalar) else None, place)
        return self._read(instantiation, node, reader, self._expands)

    def read_unused(self, reader: SpecReader, in_space: bool) -> list[InstanceSpec]:
        """Reads the types that have no instance, for their mistakes. Gives those that can be bound as well.

        One from another file may need names that only some scenes have, so it is only read. So is one
        that suits the other kind of view than the scene's, as a panel might have that.
        """
        found = []
        for name, definition in self._types.items():
            if definition and name not in self._used:
                span = definition.word.span
                self._expands = span.source.folder is None and self._expansion.admit(name)
                own = self._read_unused(name, span, reader, in_space, quietly=True)
                if own is None and self._read_unused(name, span, reader, not in_space, quietly=True):
                    continue
                own = own or self._read_unused(name, span, reader, in_space, quietly=False)
                found += [own] if own and self._expands else []
        return found

    def _read_unused(
        self, name: str, span: Span, reader: SpecReader, in_space: bool, quietly: bool
    ) -> InstanceSpec | None:
        """With `quietly`, one with a mistake gives None and is not reported."""
        take_back, known, instance = self._report.checkpoint(), set(self._report.diagnostics), None
        with self._report.collecting(), reader.reading(in_space):
            instance = self._read(Instantiation(name, None, None), Mapping({}, span), reader, True)
        if quietly and any(one.severity == "error" and one not in known for one in self._report.diagnostics):
            take_back()
            return None
        return instance

    def _read(
        self, instantiation: Instantiation, node: Mapping, reader: SpecReader, with_objects: bool
    ) -> InstanceSpec:
        if (definition := self._types[instantiation.type]) is None:
            raise InputError([])  # reported with the definition
        spec, body = definition.spec, definition.body
        if not with_objects:
            body = Mapping({name: body.entries[name] for name in spec.param_names}, body.span)
        body = relocated(body, lambda source: replace(source, instantiation=instantiation))
        refuse_split_entries(node)
        entries = dict(body.entries)
        for written, entry in node.entries.items():
            name = param if (param := as_name(written)) in spec.param_names and param else written
            entries[name] = _over(name, entry, entries[name]) if name in entries else entry
        defaults = {
            name: self._value(definition, name, body.entries[name].value) for name in spec.param_names
        }
        lists = {
            name: self._value(definition, name, entries.pop(name).value) for name in definition.text_lists
        }
        instance = reader.record(spec, Mapping(entries, node.span), also=("type",))
        return instance.replacing(**lists).instantiated(instantiation, defaults)

    def _value(self, definition: _Definition, name: str, node: Node) -> Signal:
        if name in definition.text_lists and isinstance(node, Sequence):
            return Listed(tuple(read_signal(item, Kind.TEXT, self._report) for item in node.items), node.span)
        return read_signal(node, _kind_of(definition.spec.keys[name]), self._report)


def _kind_of(key: AnyKey) -> Kind:
    assert isinstance(key.form, SignalForm)
    return key.form.kind


def _over(name: str, own: MappingEntry, defined: MappingEntry) -> MappingEntry:
    """An instance's entry, where its definition has the key too."""
    new, old = own.value, defined.value
    if name in _JOINED and isinstance(new, Sequence) and isinstance(old, Sequence):
        return MappingEntry(own.key, Sequence(old.items + new.items, new.span))
    if name == GroupSpec.model and isinstance(new, Mapping) and isinstance(old, Mapping):
        entries = dict(old.entries)
        for key, entry in new.entries.items():  # a name stays the definition's, whoever gives its value
            entries[key] = MappingEntry(entries.get(key, entry).key, entry.value)
        return MappingEntry(own.key, Mapping(entries, new.span))
    return own


def _definition(written: MappingEntry, report: Report) -> _Definition:
    word, node = written.key, written.value
    if as_name(as_word(word.text)) is None:
        raise InputError(f'"{word.text}" cannot be the name of a type', word.span, NAME_RULE)
    under_objects = f"write it like {word.text}: {{objects: [{{type: circle}}]}}"
    if not isinstance(node, Mapping):
        raise unexpected(node, 'a mapping with "objects"', under_objects)
    if "type" in node.entries:
        raise InputError(
            'a definition has no "type" of its own', node.entries["type"].key.span, under_objects
        )
    refuse_split_entries(node)
    entries, found = {}, Report()
    for name, entry in node.entries.items():
        if name in OF_EACH_INSTANCE:
            hint = f'write it on an instance, as in {{type: {word.text}, {name}: ...}}, or under "objects"'
            found.error(f'a definition cannot have "{name}"', entry.key.span, hint)
        elif name not in DefinitionSpec.keys:
            found.error(f'unknown key "{name}"', entry.key.span, key_hint(name, DefinitionSpec, node.entries))
        elif name != DefinitionSpec.params:
            entries[name] = entry
    if not found.failed and GroupSpec.objects not in entries:
        found.error(f'the definition of "{word.text}" has no "objects"', word.span, under_objects)
    keys: dict[str, AnyKey] = {}
    text_lists = []
    for entry in _params(node):
        with found.collecting():
            name = _param_name(entry.key, keys)
            kind, default = _default(entry.value, found)
            keys[name] = ValueKey(SignalForm(kind), f"A param of {word.text}.", name=name)
            entries[name] = MappingEntry(entry.key, default)
            if isinstance(entry.value, Mapping) and "texts" in entry.value.entries:
                text_lists.append(name)
    found.raise_errors()
    return _Definition(word, InstanceSpec.with_params(keys), Mapping(entries, node.span), tuple(text_lists))


def _params(definition: Mapping) -> list[MappingEntry]:
    if DefinitionSpec.params not in definition.entries:
        return []
    node = definition.entries[DefinitionSpec.params].value
    if not isinstance(node, Mapping):
        refuse_missing_colon(node)
        raise unexpected(
            node, "a mapping of names to defaults", "for example params: {color: red, length: 2}"
        )
    refuse_split_entries(node)
    return list(node.entries.values())


def _param_name(word: Scalar, others: dict[str, AnyKey]) -> str:
    name = as_name(word.text)
    if name is None or name.endswith("'"):
        raise InputError(f'"{word.text}" cannot be the name of a param', word.span, NAME_RULE)
    if name in GroupSpec.keys and name not in (GroupSpec.matrix, GroupSpec.axis):  # a param hides those
        hint = f'rename it; or remove it, as every instance takes "{name}" already'
        if name in (*CONTACT_KEYS, GroupSpec.inertia):
            other = "mu" if name == GroupSpec.friction else f"my_{name}"
            hint = f'call it "{other}": here, in the formulas of this definition, and on its instances'
        raise InputError(f'"{name}" is a key of every group, so no param can have that name', word.span, hint)
    if name in _TAKEN or name in others:
        raise InputError(
            f'"{name}" has a meaning already, so no param can have that name', word.span, "rename it"
        )
    return name


def _default(node: Node, report: Report) -> tuple[Kind, Node]:
    """How a param's values are read, and its default."""
    if isinstance(node, Broken):
        raise InputError([])
    if isinstance(node, Mapping) and (key := next((one for one in _MARKERS if one in node.entries), None)):
        refuse_unknown(node, [key], report)
        node = node.entries[key].value
        if key == "text":
            return Kind.TEXT, node
        if key == "texts" and not isinstance(node, Sequence):
            raise unexpected(node, "a list of texts", "for example {texts: [disc, hoop]}")
    is_flag = isinstance(node, Scalar) and node.text.lower() in ("true", "false", "yes", "no")
    return Kind.BOOLEAN if is_flag else Kind.ANY, node
