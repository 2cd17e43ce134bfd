"""Which line of a listing must be in view when: the marker's, or one that a step points at."""

from __future__ import annotations

import math

from animc.bind.entity import Entity
from animc.evaluate.properties import of_rows
from animc.evaluate.value_ranges import video_states
from animc.expr.program import Program
from animc.expr.state import TIME
from animc.objects.listings.scrolling import SCROLL_SECONDS
from animc.objects.listings.source import Listing, ListingKeys
from animc.simulate.run import Run

_MOST_SURVEYED = 20_000  # instants at which the marker is read

_Marks = list[tuple[float, float]]  # video times in order, each with the line that counts from then on


class LineMarks:
    def __init__(self, entity: Entity, listing: Listing) -> None:
        self._entity, self._listing = entity, listing
        self._of_marker: dict[int, _Marks] = {}

    def of(self, run: Run, row: int, text: float) -> _Marks:
        if row not in self._of_marker:
            self._of_marker[row] = self._surveyed(run, row)
        marks, story = self._of_marker[row], run.plan.storyboard
        last = float(story.steps[-1].end) if story and story.steps else 0.0
        for (start, end), lines in self._pointed_at(run, row, text).items():
            resumed = [(end, line) for time, line in marks if time <= end < last][-1:]
            # Where they do not all fit, the last mark wins, and that is to be the first line.
            own = [(start, float(line)) for line in reversed(lines)]
            before, after = [one for one in marks if one[0] < start], [one for one in marks if one[0] > end]
            marks = [*before, *own, *resumed, *after]
        return marks

    def _surveyed(self, run: Run, row: int) -> _Marks:
        marker, copies = self._entity.values[ListingKeys.marker], self._entity.copies
        program, marks = Program([marker.graph.lift(marker, copies)]), _Marks()
        # A scroll must stay within the glide that `hidden_motion` gives, however long the video is.
        most = max(_MOST_SURVEYED, math.ceil(2 * run.plan.settings.duration / SCROLL_SECONDS) + 1)
        for state in video_states(run, float(run.plan.settings.fps), most):
            line = of_rows(program(state)[0], row) if not copies or row < copies.size(state) else 0.0
            if not marks or (line != marks[-1][1] and state[TIME] > marks[-1][0]):
                marks.append((state[TIME], line))
        return marks

    def _pointed_at(self, run: Run, row: int, text: float) -> dict[tuple[float, float], list[int]]:
        """The lines that are zoomed to or highlighted, by the times from and to which they are."""
        found: dict[tuple[float, float], list[int]] = {}
        if story := run.plan.storyboard:
            ends = [*(zoom.when.start for zoom in story.zooms[1:]), math.inf]
            zooms = zip(story.zooms, ends, strict=False)
            spans = [(target, zoom.when.start, end) for zoom, end in zooms for target in zoom.targets]
            for target, start, end in (
                *spans,
                *((one.target, one.start, one.end) for one in story.highlights),
            ):
                is_own = target.entity is self._entity and target.copy in (None, row)
                if is_own and (part := target.part):
                    lines = self._listing.lines_with(part, text)
                    picked = lines if part.occurrence is None else lines[part.occurrence :][:1]
                    found.setdefault((start, end), []).extend(picked)
        return found
