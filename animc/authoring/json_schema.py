"""The JSON Schema of scene files, derived from the keys that the scene classes declare.

Any value may be a formula, which a schema cannot judge. So it checks keys, types of object and fixed words.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from animc.color import NAMED
from animc.expr.easing import EASINGS
from animc.objects.containers.instance import DefinitionSpec
from animc.objects.registry import OBJECT_TYPES
from animc.read.includes import SHARED_KEYS, STYLE_KEYS
from animc.schema import forms
from animc.schema.document import Document
from animc.schema.forms import Form, Kind
from animc.schema.keys import Key
from animc.schema.spec import Spec
from animc.schema.theme import PALETTES

Json = dict[str, Any]

_SCALAR: Json = {"type": ["string", "number", "boolean"]}
_FLAG: Json = {"anyOf": [{"type": "boolean"}, {"enum": ["yes", "no", "on", "off"]}]}
# An editor's parser splits {fill: rgb(255, 0, 0)} at its commas, and sees the empty keys "0" and "0)".
_SPLIT_FORMULA: Json = {r"^[0-9]|[-+*/^%<>=.,'°()\[\] ]": {"type": "null"}}
# A schema cannot know a defined type, which may even hide a built-in one. So an object may be of any type,
# and the root then allows only built-in ones in a file that neither defines nor includes.
_OF_ANY_TYPE: Json = {"type": "object", "required": ["type"], "properties": {"type": {"type": "string"}}}
_ONLY_BUILT_IN: Json = {"properties": {"objects": {"items": {"$ref": "#/definitions/built_in_only"}}}}
_STYLE_FILE: Json = {
    "propertyNames": {"enum": list(STYLE_KEYS)},
    "anyOf": [{"required": [key]} for key in (*SHARED_KEYS, "include")],
}


def schema_text() -> str:
    return json.dumps(scene_schema(), indent=1) + "\n"


def scene_schema() -> Json:
    """Draft 7, which both yaml-language-server and Taplo read."""
    builder = _Builder()
    root = builder.mapping(Document)
    root["anyOf"] = [*({"required": [key]} for key in ("duration", "steps", "parts", "data")), _STYLE_FILE]
    root["allOf"] = [_either({"required": ["define"]}, {"required": ["include"]}, _ONLY_BUILT_IN)]
    builder.definitions["built_in_only"] = {"allOf": [_reference("object"), _ONLY_BUILT_IN]}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "animc scene",
        **root,
        "definitions": builder.definitions,
    }


def summary(spec: type[Spec]) -> str:
    """A class's docstring, on one line."""
    return " ".join((spec.__doc__ or "").split())


def owner_of(key: Key[Any], spec: type[Spec]) -> type:
    """The class that declares a key, which `spec` may only inherit."""
    return next(base for base in spec.__mro__ if any(value is key for value in vars(base).values()))


def written_default(key: Key[Any]) -> str | None:
    if key.default is None or key.default == ():
        return None
    return str(key.default).lower() if isinstance(key.default, bool) else str(key.default)


class _Builder:
    def __init__(self) -> None:
        self.definitions: Json = _signal_definitions()
        self._names: dict[object, str] = {}

    def _defined(self, thing: object, name: str, build: Any) -> Json:
        """A reference to a definition, which is built once and may refer to itself."""
        if thing not in self._names:
            while name in self.definitions:
                name += "_"
            self._names[thing], self.definitions[name] = name, {}
            self.definitions[name] = build()
        return _reference(self._names[thing])

    def mapping(self, spec: type[Spec], type_word: str | None = None) -> Json:
        properties: Json = {"type": {"enum": [type_word], "description": summary(spec)}} if type_word else {}
        required = list(properties) + [name for name, key in spec.keys.items() if key.required]
        for name, key in spec.keys.items():
            label = f"{owner_of(key, spec).__name__}.{name}"
            properties[name] = self._defined(label, label, lambda key=key: self._key(key))
        return {"description": summary(spec), **_closed(properties, required)}

    def _key(self, key: Key[Any]) -> Json:
        default = written_default(key)
        shape = self._form(key.form)
        description = key.doc + (f" Default: `{default}`." if default else "")
        return {**({"allOf": [shape]} if "$ref" in shape else shape), "description": description}

    def _form(self, form: Form) -> Json:
        match form:
            case forms.SignalForm(kind=Kind.COLOR | Kind.PAINT):
                return _reference("color")
            case forms.SignalForm():
                return _reference("signal")
            case forms.Choice():
                words: Json = {"enum": list(form.words)}
                return _either(words, self._form(form.otherwise)) if form.otherwise else words
            case forms.Flag():
                return _FLAG
            case forms.Plain() | forms.Name():
                return _SCALAR
            case forms.ImageFile() | forms.FontFile() | forms.AnyFile() | forms.PathData():
                return {"type": "string"}
            case forms.FrameSize():
                return _either({"enum": ["720p", "1080p", "4k"]}, {"type": ["string", "array"]})
            case forms.ListOr():
                return _either(self._form(form.listed), _SCALAR)
            case forms.Unread():
                return {}
            case forms.DefinedTypes():
                return {"type": "object", "additionalProperties": self.mapping(DefinitionSpec)}
            case forms.Many():
                many: Json = {"type": "array", "items": self._form(form.item)}
                return _either(many, many["items"]) if form.or_one else many
            case forms.Named():
                item = self._form(form.item)
                return {
                    "type": "object",
                    "additionalProperties": _either(item, {"type": ["object", "null"]})
                    if form.dotted
                    else item,
                }
            case forms.RecordForm():
                full = self._defined(form.spec, form.spec.__name__, lambda: self.mapping(form.spec))
                # A short form that takes anything would let a mistyped long one through.
                short = [self._form(form.spec.keys[form.short].form) or _SCALAR] if form.short else []
                return _either(full, *[_FLAG] * form.switch, *short)
            case forms.Typed():
                built_in = self._defined(form.noun, form.noun, lambda: self._typed(form))
                return built_in if form.types else _either(built_in, _OF_ANY_TYPE)
            case forms.ByShape():
                return _either(self._form(form.mapping), self._form(form.otherwise))
        raise TypeError(f"no schema for {type(form).__name__}")

    def _typed(self, form: forms.Typed) -> Json:
        """The list of all types is for editors, which otherwise offer only those that fit so far."""
        types = form.types or OBJECT_TYPES
        shapes = _either(*(self.mapping(spec, word) for word, spec in types.items()))
        return {"type": "object", "properties": {"type": {"enum": list(types)}}, **shapes}


def _reference(name: str) -> Json:
    return {"$ref": f"#/definitions/{name}"}


def _either(*shapes: Json) -> Json:
    return {"anyOf": list(shapes)} if len(shapes) > 1 else shapes[0]


def _closed(properties: Json, required: Iterable[str]) -> Json:
    shape = {"type": "object", "properties": properties, "patternProperties": _SPLIT_FORMULA}
    return shape | {"additionalProperties": False} | ({"required": list(required)} if required else {})


def _signal_definitions() -> Json:
    signal = _reference("signal")

    def described(text: str, shape: Json = signal) -> Json:
        return {"allOf": [shape], "description": text}

    timing = {
        "ease": described("How it gets there.", _either({"enum": list(EASINGS)}, {"type": "string"})),
        "repeat": described("What follows the end.", {"enum": ["loop", "ping_pong"]}),
        "over": described("A formula to follow in place of time."),
    }
    keys = described(
        "Each is [time, value] or [time, value, ease].", {"type": "array", "items": {"type": "array"}}
    )
    tween = {
        "from": described("The first value."),
        "to": described("The last value."),
        "start": described("When it sets off."),
        "duration": described("How long it takes; by default until the scene ends."),
    }
    polar = {"speed": described("Its length."), "angle": described("Its direction, such as 50°.")}
    gradient = {
        "gradient": described("Two or more colours.", {"type": "array", "items": _reference("color")}),
        "angle": described("Its direction."),
        "radial": described("From the middle outwards.", _FLAG),
    }
    return {
        "signal": _either(
            _SCALAR,
            {"type": "array", "items": signal},
            _closed({"keys": keys, **timing}, ["keys"]),
            _closed(tween | timing, ["from", "to"]),
            _closed(polar, polar),
            _closed(gradient, ["gradient"]),
        ),
        # To an editor, the #e63946 of "fill: #e63946" is a comment, which leaves null.
        "color": _either({"enum": [*PALETTES["light"].named(), "none", *NAMED]}, signal, {"type": "null"}),
    }
