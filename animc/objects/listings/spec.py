"""The `code` object: its place, its size and its mistakes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import Self

from animc.bind.entity import Entity
from animc.bind.programs.playback import playbacks_in
from animc.bind.text_choices import TextRows, choices_of
from animc.diagnostics import InputError, did_you_mean
from animc.expr.graph import walk
from animc.expr.values import Text
from animc.objects.listings.scrolling import SCROLL_SECONDS
from animc.objects.listings.source import PADDING, PITCH, Listing, ListingKeys
from animc.objects.programs.sides import (
    is_alone_with,
    widest_room,
)
from animc.scenegraph.viewport import Size
from animc.schema.behaviour import EntitySpec, HiddenMotion, TextExtent
from animc.schema.keys import AnyKey, Values
from animc.schema.spec import Problem
from animc.text.code import language_names
from animc.tracing.record import checksum_of

_LEGIBLE, _SMALL = 12.0, 20.0  # px at 720p
_OUTLIER = 1.3  # a line this many times as wide as all others is worth breaking


class CodeSpec(ListingKeys):
    """Source code as it is typed, with syntax colours and line numbers."""

    noun = "a listing"
    has_items = True
    is_listing = True
    unmeasured = ("marker",)

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of(self.noun, CodeSpec.file, CodeSpec.text)
        if self.language and (name := self.language.text.strip().lower()) not in language_names():
            usual = 'write python, java, c, cpp, javascript, html, sql and so on, or "text" for no colours'
            hint = did_you_mean(name, language_names()) or usual
            yield Problem(CodeSpec.language, f'unknown language "{self.language.text}"', hint)

    def settled_in(self, parent: EntitySpec) -> Self:
        """With no place, it is pinned to the left, or alone to the middle."""
        spec = self.replacing(text=self.file.text) if self.file else self
        if not (parent.is_stage and self.is_unplaced):
            return spec
        return spec.on_side("center" if is_alone_with(ListingKeys, parent) else "left", parent)

    def hidden_motion(self, entity: Entity) -> HiddenMotion:
        return HiddenMotion(glide=SCROLL_SECONDS * self.has(CodeSpec.marker))

    def text_extent(self, values: Values) -> TextExtent:
        return TextExtent(values[CodeSpec.text], values[CodeSpec.font_size], None, self.anchor)

    def bound_rows(self, entity: Entity) -> TextRows:
        if CodeSpec.text not in entity.values:
            raise InputError([])  # which has been reported
        listing = Listing(entity)
        if written := listing.fixed_lines:
            where, hint = self.where(CodeSpec.lines), "write the first and the last, as in [5, 20]"
            if any(line < 1 or line % 1 for line in written) or written[0] > written[1]:
                raise InputError(f"there are no lines from {written[0]:g} to {written[1]:g}", where, hint)
            if written[0] > listing.most_lines:
                raise InputError(f"the code ends at line {listing.most_lines}", where, hint)
        marker = entity.values[CodeSpec.marker].constant if CodeSpec.marker in entity.values else None
        first, last = listing.widest_stretch
        if marker and not first <= marker <= last:
            message = f"line {marker:g} cannot be marked, as the listing shows lines {first} to {last}"
            entity.binding.report.warn(message, self.where(CodeSpec.marker), "write 0 for no marker")
        self._warn_if_illegible(entity, listing)
        self._warn_if_stale(entity)
        return (), (entity.values[CodeSpec.text],)

    def _warn_if_stale(self, entity: Entity) -> None:
        """With the record of an earlier version, or of another program, the wrong lines would be marked."""
        if not self.file:
            return
        name, marker = self.file.name, entity.values.get(CodeSpec.marker)
        playbacks = [one for one in playbacks_in(entity.root.scope) if one.spec.record]
        records = [one.record for one in playbacks if one.record.program == name]
        message = f"{name} has changed since it was traced, so the record may not fit it"
        if not records and marker and self.lexed_as == "Python":
            read = set(walk([marker]))
            records = [one.record for one in playbacks if one.step in read]
            message = f"the marker follows a record of {records and records[0].program}, and this is {name}"
        if records and checksum_of(self.file.text.text) not in {one.checksum for one in records}:
            entity.binding.report.warn(message, self.where(CodeSpec.file), f"run: animc trace {name}")

    def _warn_if_illegible(self, entity: Entity, listing: Listing) -> None:
        width, height = (side.constant for side in entity.space.size)
        if not (self.pin and width and height):
            return
        unit, (first, last) = entity.binding.theme.get().unit, listing.widest_stretch
        width = widest_room(entity, (width, height))
        where, least = self.where(CodeSpec.file if self.file else CodeSpec.text), _LEGIBLE * unit
        widths, size = listing.line_widths, width / (listing.width + 2 * PADDING)
        longest, *others = sorted(widths, key=lambda number: -widths[number]) or [first]
        small = min(_SMALL * unit, entity.values[CodeSpec.font_size].constant or 0.0)
        if size < least:
            hint = f'break the longest lines, such as line {longest}, leave them out with "lines", '
            hint += 'or give it a wider "area"'
            entity.binding.report.warn("this code is too wide to be read, if it is to fit", where, hint)
        elif (last - first + 1) * PITCH * least > height and not any(map(self.has, _SCROLLING)):
            hint = 'show a stretch with "lines: [1, 20]", or let it scroll to a "marker"'
            message = f"{last - first + 1:,} lines of code are too small to read, if they are to fit"
            entity.binding.report.warn(message, where, hint)
        elif others and widths[longest] > _OUTLIER * widths[others[0]] > 0 and size < small:
            message = f"line {longest} is so long that all of this code shrinks to {size:.0f} px or less"
            entity.binding.report.warn(message, where, 'break that line, or leave it out with "lines"')

    def items(self, entity: Entity, text: Text | None) -> Iterable[int]:
        """The numbers of the lines that are not blank."""
        listing = Listing(entity)
        template = choices_of(entity.binding, text or entity.values[CodeSpec.text])[0]
        lines = listing.lines(template)
        return [n for n in listing.numbers(template) if lines[n - 1].words.text]

    def estimated_size(self, entity: Entity, font_size: float, longest: float | None) -> Size:
        listing = Listing(entity)
        first, last = listing.widest_stretch
        height = ((last - first + 1) * PITCH + 2 * PADDING) * font_size
        if self.has(CodeSpec.marker):
            height = min(height, entity.space.size[1].constant or math.inf)
        return (listing.width + 2 * PADDING) * font_size, height


_SCROLLING: tuple[AnyKey, ...] = CodeSpec.marker, CodeSpec.lines
