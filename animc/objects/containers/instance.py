"""A type under `define`, and its instances, which are groups."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

from animc.diagnostics import Instantiation
from animc.expr.signal import Signal
from animc.objects.containers.group import GroupSpec
from animc.schema.forms import Named, Unread, Word
from animc.schema.keys import AnyKey, Key
from animc.schema.objects import ObjectSpec

OF_EACH_INSTANCE = (ObjectSpec.id, ObjectSpec.count, ObjectSpec.emit)


class DefinitionSpec(GroupSpec):
    """A type of your own. Its other keys are those of `group`, and are the defaults of its instances."""

    params = Key[tuple[tuple[Word, Any], ...]](
        Named(Unread()),
        "The keys that it adds, with defaults: values, `{text: ...}` or `{texts: [...]}`.",
    )


DefinitionSpec.keys = {name: key for name, key in DefinitionSpec.keys.items() if name not in OF_EACH_INSTANCE}


class InstanceSpec(GroupSpec):
    """An object of a defined type, with the keys of its definition merged in."""

    param_names: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def with_params(cls, params: Mapping[str, AnyKey]) -> type[InstanceSpec]:
        """The class of one defined type. A param is no attribute, as it may be named like one."""
        spec: type[InstanceSpec] = type("Instance", (cls,), {"param_names": tuple(params)})
        spec.keys = {**params, **cls.keys, **params}
        return spec

    def get(self, key: Key[Any]) -> Any:
        return key.fallback if self._is_namesake(key) else super().get(key)

    def has(self, key: AnyKey) -> bool:
        return not self._is_namesake(key) and super().has(key)

    def was_read(self, key: AnyKey) -> bool:
        return not self._is_namesake(key) and super().was_read(key)

    def _is_namesake(self, key: AnyKey) -> bool:
        """Whether it is another type's key, such as `font`, and a param here only has the same name."""
        return key in self.param_names and isinstance(key, Key) and key is not self.keys[key]

    def instantiated(self, instantiation: Instantiation, defaults: Mapping[str, Signal]) -> InstanceSpec:
        return self.replacing(**{"the instantiation": instantiation, "the defaults": defaults})

    @property
    def instantiation(self) -> Instantiation:
        return self.given["the instantiation"]

    @property
    def param_defaults(self) -> Mapping[str, Signal]:
        return self.given["the defaults"]
