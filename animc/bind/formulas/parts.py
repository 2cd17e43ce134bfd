"""Parts of objects in formulas: `eq["x"]`, `eq["x"][1]`, `list[0]` and `fbd.weight`."""

from __future__ import annotations

from animc.bind.bounding_boxes import BoundingBox, target_box
from animc.bind.entity import Site
from animc.bind.formulas.references import COPY_NAMES, Reference
from animc.bind.scope import Namespace
from animc.diagnostics import did_you_mean
from animc.expr.graph import Node
from animc.expr.values import BoxNodes, Text, Value, WrongKind, as_number
from animc.scenegraph.parts import ObjectPart


class PartReference(Namespace):
    def __init__(self, owner: Reference, part: ObjectPart, name: str) -> None:
        self.owner, self.part, self.name = owner, part, name
        owner.entity.parts_named.add(part)

    @property
    def example(self) -> str:
        return f"{self.name}.bbox.center"

    def box(self, site: Site) -> BoxNodes:
        entity = self.owner.entity
        entity.binding.parts_read.setdefault((entity, self.part), site.graph.span)
        return target_box(entity, site, self.owner.rows, part=self.part)

    def member(self, name: str, site: Site) -> Value | Namespace:
        if name != "bbox":
            raise WrongKind(f'a part has no "{name}"', f"it has only a box, as in {self.example}")
        return BoundingBox(self.name, self.box(site))


def is_text(base: Reference | PartReference) -> bool:
    """Whether what follows it in brackets is likely to be a piece."""
    entity = base.owner.entity if isinstance(base, PartReference) else base.entity
    return entity.spec.stroke_is_halo and not entity.own_copies


def named_item(base: Reference, name: str) -> PartReference | None:
    """`base.name`, for an object whose items have names, unless that is something else of it."""
    entity = base.entity
    if entity.item_names is None or name in entity.names or name in entity.values.lazies:
        return None
    if name in (names := entity.item_names.get()):
        return PartReference(base, ObjectPart(item=names.index(name)), f"{base.name}.{name}")
    if name in ("bbox", "x", "y", *COPY_NAMES):
        return None
    hint = did_you_mean(name, names) or f"its parts are {', '.join(names) or 'none'}"
    raise WrongKind(f'"{base.name}" has no "{name}"', hint)


def indexed(base: Reference | PartReference, index: Value, site: Site) -> Namespace:
    """`base[index]`. A number picks a copy first, and then an item or an occurrence."""
    owner, part = (base.owner, base.part) if isinstance(base, PartReference) else (base, ObjectPart())
    entity = owner.entity
    if isinstance(index, Text):
        if part.piece is not None:
            raise WrongKind("a piece of text has no pieces of its own", "name the smaller piece alone")
        piece = _piece(index, site)
        return PartReference(owner, part._replace(piece=piece), f'{base.name}["{piece}"]')
    number = as_number(index)
    is_copied = entity.own_copies or (entity.copies and site.scope.copies is None)
    if isinstance(base, Reference) and ((is_copied and owner.rows is None) or not entity.spec.has_items):
        if entity.copies is None and entity.spec.has_baseline:
            hint = f'for the items of a list add "markdown: true"; a piece is named as in {base.name}["x"]'
            raise WrongKind(f'"{base.name}" has neither copies nor items, so it takes no number', hint)
        return base.copy(number, site)
    place = _place(number)
    if part.piece is None and part.item is None:
        return PartReference(owner, ObjectPart(item=place), f"{base.name}[{place}]")
    if part.piece is None or part.occurrence is not None:
        raise WrongKind(f"{base.name} is a single part, so it takes no number")
    return PartReference(owner, part._replace(occurrence=place), f"{base.name}[{place}]")


def _piece(text: Text, site: Site) -> str:
    """It may be one of the `strings`, so that it is translated with the text that it is in."""
    number = text.number.constant
    template = None if number is None else site.scope.entity.binding.templates[int(number)]
    parts = (
        [item for part in template.parts for item in (part if isinstance(part, tuple) else (part,))]
        if template
        else []
    )
    if template is None or not all(isinstance(part, str) for part in parts):
        raise WrongKind("a piece is fixed text, without values", 'write it as in eq["6x"]')
    if not (piece := "".join(map(str, parts))).strip():
        raise WrongKind("this piece is empty", 'write it as in eq["6x"]')
    return piece


def _place(number: Node) -> int:
    if number.constant is None:
        raise WrongKind("the number of a part must be a constant", "write it as in list[0]")
    if number.constant < 0 or number.constant % 1:
        hint = "count from the first: the last of three is [2]" if number.constant < 0 else None
        raise WrongKind(f"parts are numbered 0, 1, 2 and so on, not {number.constant:g}", hint)
    return int(number.constant)
