"""Trails in a view with `z`. Their steps are kept in the world's coordinates, and projected in each frame."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from animc.effects.space_lines import strokes
from animc.effects.trail_sampling import STEP_PLACES, TRAVELLED, WHEN, TrailSteps
from animc.effects.trails import Trail, TrailCopies
from animc.expr.state import T
from animc.frame.context import FrameContext
from animc.geometry.solids.cutting import dashes_of
from animc.scenegraph.nodes import DepthNode, SceneNode
from animc.scenegraph.paints import dash_of, unit_colors
from animc.scenegraph.transform import Transform


@dataclass
class _Joined:
    """The steps of some chunks as one table."""

    chunks: range = range(0)
    steps: tuple[TrailSteps, ...] = ()


class SpaceTrail(Trail):
    @np.errstate(all="ignore")
    def _drawn(
        self,
        frame: FrameContext,
        stage: Transform,
        copies: TrailCopies,
        finished_chunks: range,
        opacity: float,
    ) -> list[SceneNode]:
        state, placement = frame.state, stage.placement
        steps = TrailSteps.joined([*self._finished(frame, finished_chunks), self._path.latest(state)])
        if self.entity.copies:
            steps = steps.only(np.argsort(steps.serial, kind="stable"))
        ends, style, alpha = self._shown(steps, copies, state[T])
        if dash := dash_of(self._dash(state)["dash"], 1.0):
            # Counted on the screen, they would creep as the tail or the camera moves.
            step, shares = dashes_of(ends[TRAVELLED, 0], ends[TRAVELLED, 1], dash, style[4])
            ends, alpha = (
                one[..., :1, step] * (1 - shares) + one[..., 1:, step] * shares for one in (ends, alpha)
            )
            style = style[:, step]
        # Each step gives a break, its start and its end. One that continues a line gives only its end.
        kept = np.ones((3, style.shape[1]), bool)
        places = ends[STEP_PLACES]
        kept[:2, 1:] = (places[:, 0, 1:] != places[:, 1, :-1]).any(axis=0) | (
            ends[WHEN, 0, 1:] != ends[WHEN, 1, :-1]
        )
        step, part = kept.T.nonzero()
        end = np.maximum(part - 1, 0)
        points = placement.to_eye.points(places[:, end, step].T)
        points[part == 0] = np.nan
        colors = unit_colors(np.stack([*style[:3].take(step, axis=1), alpha[end, step]], axis=1))
        lines = strokes(points, colors, style[4, step] * stage.zoom)
        seen = tuple(map(placement.projected, lines))
        return [DepthNode(seen, name="trail", decoration=True, opacity=opacity)] if seen else []

    def _finished(self, frame: FrameContext, chunks: range) -> tuple[TrailSteps, ...]:
        """A trail that only grows is not put together from all its chunks again."""
        known = frame.memo.keep(self, chunks.start, _Joined)
        if len(known.chunks) > len(chunks):
            known.chunks, known.steps = range(0), ()
        if more := [self._path.chunk(number) for number in chunks[len(known.chunks) :]]:
            known.chunks, known.steps = chunks, (TrailSteps.joined([*known.steps, *more]),)
        return known.steps
