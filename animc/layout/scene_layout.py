"""Where the scene and each panel lie on the screen, and what part of the world their views show."""

from __future__ import annotations

import weakref
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from animc.bind.entity import Entity, Space
from animc.bind.plan import Plan
from animc.diagnostics import RunError
from animc.evaluate.history import history_of
from animc.evaluate.properties import Evaluator, of_rows
from animc.evaluate.series_data import PlotData
from animc.evaluate.value_ranges import video_states
from animc.expr.state import TIME, State, T
from animc.expr.values import nodes_of
from animc.geometry.boxes import FARTHEST_DATA
from animc.layout.auto_view_extents import NO_PX, Extents, with_px
from animc.layout.legend import Legend, is_listed
from animc.layout.memoized import memoized
from animc.layout.pinned_groups import PinnedGroups
from animc.layout.pinned_text import PinnedTextMargins, is_automatic
from animc.layout.view_fit import ViewContents, ViewFit, ViewSample
from animc.scenegraph.viewport import Range, Viewport
from animc.schema.objects import AreaKeys, ObjectSpec
from animc.schema.series import SeriesKeys
from animc.schema.stages import StageKeys, ViewSpec
from animc.simulate.run import Run

if TYPE_CHECKING:
    from animc.layout.camera import Camera, CameraStop, Ranges
    from animc.layout.force_survey import ForceSurvey
    from animc.layout.space.box_view import ZoomAnchor
    from animc.layout.space.survey import SpaceSurvey

_CAMERA_RATE, _MOST_CAMERA_SAMPLES = 30, 2048  # a second, and in all; not the fps, which must not matter
_MOST_ROWS = 32  # copies of a panel that are looked at for its margins


class SceneLayout:
    """The layout of every space. Fixed ones need only the plan; for the others, call `watch` first.

    `caption_height` is the height that captions take, in design px.
    """

    def __init__(self, plan: Plan, caption_height: float = 0.0) -> None:
        self._plan = plan
        self.spaces = [entity.inside for entity in plan.scene.subtree() if entity.inside]
        self._unfixed = [space for space in self.spaces if not space.fixed]
        self._written = {space: _written(space) for space in self.spaces}
        self._evaluators = {
            space: Evaluator(self._written[space], space.stage.copies) for space in self.spaces
        }
        self._run: Run | None = None
        self._contents: dict[Space, ViewContents] = {}
        self.force_surveys: dict[Entity, ForceSurvey] = {}  # by stage
        self._surveys: dict[Space, list[SpaceSurvey]] = {}  # of a view with z, in all takes
        self._fits: dict[Space, ViewFit] = {}
        self._constant_viewports: dict[Space, Viewport] = {}
        story = plan.storyboard
        self._cameras: dict[Space, Camera] = {}
        if story:
            from animc.layout.camera import Camera

            self._cameras = {space: Camera(story, space) for space in self.spaces if space.has_camera}
        self._changed_views: dict[int, Evaluator] = {}  # by the id of a ViewChange
        self.zoomed: dict[int | None, Ranges] = {}  # what each `zoom` shows, by step, once that is measured
        self.zoom_anchors: dict[int | None, ZoomAnchor] = {}  # for those in a view with z
        self.margins = PinnedTextMargins(caption_height)
        self._pinned_groups = PinnedGroups(self.margins, partial(SceneLayout.enter, weakref.proxy(self)))

    def given(self) -> dict[int, float]:
        """The length of a px in each view where that is known before the simulation, by slot."""
        fixed = [space for space in self.spaces if space.px_slots and space.fixed]
        return {
            slot.index: 1 / abs(scale)
            for space in fixed
            for slot, scale in zip(
                space.px_slots, self._midway(space, self._own_fit(space)[0]).scale, strict=False
            )
        }

    def watch(self, run: Run) -> None:
        """Subscribes all views and plots to the run's history, so that one replay serves them all."""
        if run is self._run:
            return
        self._run = run
        run.plan.binding.pinned_groups = weakref.ref(self._pinned_groups)
        without_px = partial(with_px, spaces=self._unfixed, px=NO_PX)
        stages = (one.space.stage for one in run.plan.scene.subtree() if one.spec.shows_forces)
        self.force_surveys = {}
        for stage in dict.fromkeys(stages):
            from animc.layout.force_survey import ForceSurvey

            self.force_surveys[stage] = ForceSurvey(stage, run, without_px, self._fixed_viewport(stage))
        for space in self.spaces:
            if space.has_depth:
                from animc.layout.space import fit, survey

                if fit.needs_survey(space):
                    self._surveys[space] = [survey.SpaceSurvey(space, history_of(run), without_px)]
            elif is_automatic(space) or SeriesKeys.series in space.stage.spec.keys:
                history = history_of(run)
                self._contents[space] = ViewContents(
                    Extents(space, self._unfixed, history, self.force_surveys.get(space.stage)),
                    PlotData(space.stage, history),
                )

    def _fixed_viewport(self, stage: Entity) -> Viewport | None:
        space = stage.inside
        if space is None or not space.fixed or space.has_depth:
            return None
        return self._midway(space, self._own_fit(space)[0])

    @staticmethod
    def fit_together(layouts: Sequence[SceneLayout]) -> None:
        """Makes the automatic views of a storyboard's takes show all of them. Each must watch its run."""
        for surveys in zip(*(layout.force_surveys.values() for layout in layouts), strict=True):
            from animc.layout.force_survey import ForceSurvey

            ForceSurvey.share_scale(surveys)
        for spaces in zip(*(layout.spaces for layout in layouts), strict=True):
            surveyed = [layout._surveys.get(space, []) for layout, space in zip(layouts, spaces, strict=True)]
            together = [one[0] for one in surveyed if one]
            for shared in surveyed:
                shared[:] = together
            pairs = [
                (layout, space)
                for layout, space in zip(layouts, spaces, strict=True)
                if space in layout._contents
            ]
            contents = [layout._contents[space] for layout, space in pairs]
            for (layout, space), own in zip(pairs, contents, strict=True):
                layout._contents[space] = own._replace(
                    others=tuple(one for one in contents if one is not own)
                )

    def plot_data(self, space: Space) -> PlotData:
        return self._contents[space].data

    def enter(self, space: Space, state: State, row: int = 0, with_camera: bool = True) -> Viewport:
        """Returns the space's viewport, and writes the length of its px into the state."""
        viewport = self._constant_viewports.get(space)
        if viewport is None:
            viewport = self.view_fit(space).viewport(self._sample(space, state, row))
            if not self.changes(space):
                self._constant_viewports[space] = viewport
        if with_camera and space in self._cameras:
            viewport = self._through_camera(space, state, row, viewport)
        for slot, scale in zip(space.px_slots, viewport.scales, strict=False):
            state[slot.index] = (
                1 / abs(scale) if slot.copies is None else state[slot.copies.index.index] * 0 + 1 / abs(scale)
            )
        return viewport

    def _through_camera(self, space: Space, state: State, row: int, viewport: Viewport) -> Viewport:
        def at_rest(stop: CameraStop) -> Ranges:
            if stop.zoom in self.zoomed:
                (x, y), projection = self.zoomed[stop.zoom], viewport.projection
                return self.zoom_anchors[stop.zoom].followed(x, y, projection) if projection else (x, y)
            if stop.change is None:
                return viewport.x, (viewport.y[1], viewport.y[0])
            if id(stop.change) not in self._changed_views:
                written = {name: ends for name, ends in zip("xy", stop.change[:2], strict=True) if ends}
                self._changed_views[id(stop.change)] = Evaluator(written, space.stage.copies)
            x, y = _ranges(space, of_rows(self._changed_views[id(stop.change)](state), row), state)
            return self.view_fit(space).reframed(self._sample(space, state, row), x, y)

        if not (ranges := self._cameras[space].ranges(state[TIME], at_rest)):
            return viewport
        x, y = _ranges(space, dict(zip("xy", ranges, strict=True)), state)
        return viewport._replace(x=x, y=y[::-1], moved=True)

    def enter_all(self, state: State) -> Viewport:
        """Enters every space that is not copied, and returns the viewport of the scene."""
        viewports = [self.enter(space, state) for space in self.spaces if not space.stage.copies]
        return viewports[0]

    def with_views(self, state: State) -> State:
        """A copy of the state with the length of each px. Where that differs by copy, it is nearly 0."""
        state = with_px(state, self._unfixed, NO_PX)
        self.enter_all(state)
        return state

    def view_fit(self, space: Space) -> ViewFit:
        """Plots in a row or a column align their axes, unless the simulation relies on their scale."""
        if space not in self._fits:
            fit = self._own_fit(space)[0]
            if fit.axes and not space.fixed and space.stage.parent and not space.stage.copies:
                area, margins = fit.samples[0].area, list(fit.margins)
                for other, _ in map(self._own_fit, self._neighbours(space)):
                    for axis in (0, 1):
                        if other.samples[0].area[axis::2] == area[axis::2]:
                            margins[axis::2] = map(max, margins[axis::2], other.margins[axis::2])
                if tuple(margins) != fit.margins:
                    least: Any = tuple(margins)
                    contents, reserved = self._contents.get(space), self.margins.reserved(space.stage)
                    fit = ViewFit(space, fit.samples, contents, reserved, least)
            elif aligned_y := self._aligned_y(space):
                contents, reserved = self._contents.get(space), self.margins.reserved(space.stage)
                fit = ViewFit(space, fit.samples, contents, reserved, aligned_y=aligned_y)
            self._fits[space] = fit
        return self._fits[space]

    def midway_viewport(self, space: Space) -> Viewport:
        """The viewport halfway through the video."""
        return self._midway(space, self.view_fit(space))

    def _midway(self, space: Space, fit: ViewFit) -> Viewport:
        samples = fit.samples or self._samples(space)
        return fit.viewport(samples[len(samples) // 2])

    def _aligned_y(self, space: Space) -> Range | None:
        """The y over a panel's whole height that matches a plot beside it with the same written range."""
        stage, row = space.stage, _row_key(space)
        if stage.spec.has_axes or space.has_depth or row is None or _bounces_by_px(space):
            return None
        plot = next((other for other in self._neighbours(space) if _row_key(other) == row), None)
        if plot is None:
            return None
        affine, area = self.midway_viewport(plot).affine, self._midway(space, self._own_fit(space)[0]).area
        return (area[3] - affine.dy) / affine.yy, (area[1] - affine.dy) / affine.yy

    def _neighbours(self, space: Space) -> Iterator[Space]:
        """The plots and other panels with axes in the same scene or panel."""
        for other in self.spaces:
            stage, is_plot = other.stage, other.stage.spec.has_axes and not other.has_depth
            if stage.parent and stage.space is space.stage.space and is_plot and not stage.copies:
                yield other

    @memoized
    def _own_fit(self, space: Space) -> tuple[ViewFit, bool]:
        """Its fit regardless of its neighbours, and whether it has room for the legend above the window."""
        stage = space.stage
        if space.has_depth:
            from animc.layout.space.fit import SpaceFit

            return SpaceFit(space, self._samples(space), self._surveys.get(space, ()), self.margins), False
        if not (stage.spec.has_axes or is_automatic(space)):
            return ViewFit(space, ()), False
        contents = None if space.fixed else self._contents.get(space)
        fit = ViewFit(space, self._samples(space), contents, self.margins.reserved(stage))
        if self._run and contents and fit.axes and any(map(is_listed, contents.data.series)):
            legend = Legend(self._run, contents, fit, fit.samples)
            if legend.should_move_above:
                left, top, right, bottom = fit.margins
                least = left, top + legend.room_above, right, bottom
                return ViewFit(space, fit.samples, contents, self.margins.reserved(stage), least), True
        return fit, False

    @memoized
    def legend(self, space: Space) -> Legend | None:
        contents = self._contents[space]
        if self._run is None or not any(map(is_listed, contents.data.series)):
            return None
        fit = self.view_fit(space)
        return Legend(self._run, contents, fit, fit.samples or self._samples(space), self._own_fit(space)[1])

    def changes(self, space: Space) -> bool:
        """Whether its viewport can differ from frame to frame or from copy to copy."""
        contents = self._contents.get(space)
        scrolls = contents and contents.data.window and not space.written_range(0)
        nodes = (node for value in self._written[space].values() for node in value)
        return bool(space.stage.copies or scrolls or any(node.reads for node in nodes))

    def _samples(self, space: Space) -> list[ViewSample]:
        """Samples from the whole video, or just one if nothing in them changes."""
        copies = space.stage.copies
        if space.fixed:
            return [self._fixed_sample(space)]
        if not self.changes(space):
            return [self._sample(space, [0.0, 0.0], 0)]
        assert self._run, "no run is watched"
        samples = []
        for state in video_states(self._run, _CAMERA_RATE, _MOST_CAMERA_SAMPLES):
            state = with_px(state, self._unfixed, NO_PX)
            count = copies.size(state) if copies else 1
            samples += [self._sample(space, state, row) for row in range(0, count, count // _MOST_ROWS + 1)]
        return samples or [ViewSample(0.0, (0.0, 0.0, *self._plan.settings.size), None, None)]

    def _fixed_sample(self, space: Space) -> ViewSample:
        """A fixed space can slide about, but that does not change how it is laid out."""
        zero = space.stage.graph.number(0)
        known = {
            key: tuple(zero if node.reads else node for node in nodes)
            for key, nodes in self._written[space].items()
        }
        return self._sample(space, [0.0, 0.0], 0, Evaluator(known))

    def _sample(self, space: Space, state: State, row: int, evaluator: Evaluator | None = None) -> ViewSample:
        written = of_rows((evaluator or self._evaluators[space])(state), row)
        x, y = _ranges(space, written, state)
        if x is None and space in self._contents:
            x = self.plot_data(space).scrolled(state)
        area = self.margins.area(space.stage, written["area"], written["around"][0])
        return ViewSample(state[TIME], area, x, y, written.get("z"), written.get("angles", (0.0, 0.0, 0.0)))

    def sample_at(self, space: Space, time: float) -> ViewSample:
        """Of a space without copies, at any time of the video."""
        assert self._run
        nodes = (node for value in self._written[space].values() for node in value)
        if any(slot.varies and slot.index not in (T, TIME) for node in nodes for slot in node.reads):
            state = self._run.shown_at(time)
        else:  # which spares a replay
            state = self._run.at(0.0)
            state[T], state[TIME] = self._run.clock.t_at(time), time
        return self._sample(space, with_px(state, self._unfixed, NO_PX), 0)


def _ranges(space: Space, evaluated: dict[str, Any], state: State) -> tuple[Any, Any]:
    """Those of x and y, or None where there is none."""
    x, y = evaluated.get("x"), evaluated.get("y")
    for low, high in filter(None, (x, y, evaluated.get("z"))):
        if not max(1 / FARTHEST_DATA, 1e-15 * abs(high)) < abs(high - low) < FARTHEST_DATA:
            message = f"the view is empty or endless at t = {state[T]:.6g}"
            raise RunError(message, space.stage.spec.where(StageKeys.view), "its two ends must differ")
    return x, y


def _row_key(space: Space) -> tuple[float | None, ...] | None:
    """The top and the height of a panel and the ends of its y, if all are written and constant."""
    stage, ends = space.stage, space.written_range(1)
    if stage.parent is None or stage.copies or ends is None:
        return None
    row = tuple(node.constant for node in (*stage.values[AreaKeys.area][1::2], *ends))
    return None if None in row or space.logs[1] else row


def _bounces_by_px(space: Space) -> bool:
    """Whether the simulation has relied on its scale, which then has to stay."""
    solid = (
        one
        for one in space.stage.subtree()
        if one.spec.has(ObjectSpec.collide) or one.spec.has(ObjectSpec.edges)
    )
    nodes = [node for one in solid for value in one.values.by_name().values() for node in nodes_of(value)]
    system = space.stage.binding.system
    nodes += system.nodes() if system.mechanisms else ()
    return any(node.reads.intersection(space.px_slots) for node in nodes)


def _written(space: Space) -> dict[str, Any]:
    """The space's area, the height around it and its written ranges, as formulas."""
    stage, zero = space.stage, space.stage.graph.number(0)
    area = stage.values[AreaKeys.area] if stage.parent else (zero, zero, *space.size)
    ranges: dict[str, Any] = {name: space.written_range(axis) for axis, name in enumerate("xyz")}
    if space.has_depth and (view := stage.part(StageKeys.view)):
        ranges["angles"] = tuple(
            view.values.only(ViewSpec.azimuth, ViewSpec.elevation, ViewSpec.perspective).values()
        )
    return {"area": area, "around": stage.space.size[1:]} | {
        name: ends for name, ends in ranges.items() if ends
    }
