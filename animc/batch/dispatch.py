"""Shares jobs out, here or on a cluster, and puts each finished file in its place."""

from __future__ import annotations

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from animc.batch.jobs import Batch, Target
from animc.batch.state import Entry, State, writing
from animc.batch.tally import Tally
from animc.batch.validation import Workload
from animc.batch.work import Order, Outcome, carry_out
from animc.diagnostics import AnimcError, RunError
from animc.encode.png import Numbering
from animc.files.interrupts import uninterrupted
from animc.parallel.pool import ProcessPool
from animc.render.chunks import video_chunks
from animc.render.formats import SEQUENCE
from animc.render.outputs import try_place


class Dispatch:
    def __init__(
        self, batch: Batch, workloads: Sequence[Workload], state: State, tally: Tally, debug: bool
    ) -> None:
        self._batch, self._state, self._tally, self._debug = batch, state, tally, debug
        self._listener = tally.listener
        # Largest first, so that the last job to end is a short one.
        self._workloads = sorted(workloads, key=lambda workload: -workload.pixels)

    def here(self, cores: int) -> None:
        """Even one core gets a worker process, so that a crash cannot take the batch with it."""
        orders = [replace(order, folder=self._folder(order)) for order in self._start(cores)]
        ProcessPool(cores).run(
            carry_out, self._debug, orders, self._listener.advance, self._collect, self._fail
        )

    def on_cluster(self, address: str) -> None:
        from animc.parallel.cluster import connect

        advance = self._listener.advance
        with connect(address, self._listener.notice) as cluster:
            orders = self._start(cluster.slots())
            # A video that makes up much of the batch goes out in chunks, and every other job whole.
            split = [order for order in orders if order.processes > 1 and self._chunks(order) > len(orders)]
            for order in self._with_scenes(split):
                joined_here = replace(order, folder=self._folder(order))
                self._collect(order, carry_out(self._debug, joined_here, advance, cluster))
            whole = [replace(order, processes=1) for order in orders if order not in split]
            cluster.run(carry_out, self._debug, self._with_scenes(whole), advance, self._collect, self._fail)

    def _start(self, cores: int) -> list[Order]:
        """A job may use as many cores as its share of the work."""
        self._listener.start(len(self._workloads), sum(workload.frames for workload in self._workloads))
        total = sum(workload.pixels for workload in self._workloads) or 1
        orders = []
        for number, each in enumerate(self._workloads):
            processes = max(1, round(cores * each.pixels / total))
            order = Order(number, each.job, each.frames, processes, None, self._batch.folder)
            if writable := self._with_writable_targets(order):
                orders.append(writable)
        return orders

    def _with_writable_targets(self, order: Order) -> Order | None:
        """An output that is locked fails now, and costs no other."""
        targets = []
        for target in order.job.targets:
            try:
                try_place(target.output)
            except RunError as error:
                self._tally.fail(str(order.job), [target.output.file], error.diagnostics)
            else:
                targets.append(target)
        if not targets:
            self._listener.job_ended(order.frames)
            return None
        return replace(order, job=replace(order.job, targets=tuple(targets)))

    def _chunks(self, order: Order) -> int:
        return len(video_chunks(self._workloads[order.number].longest_video))

    def _folder(self, order: Order) -> Path:
        return self._state.scratch / str(order.number)

    def _with_scenes(self, orders: Sequence[Order]) -> Iterator[Order]:
        for order in orders:
            try:
                loaded = order.load()
            except AnimcError as error:
                self._fail(order, error)
            else:
                yield replace(order, loaded=loaded)

    def _fail(self, order: Order, error: AnimcError) -> None:
        self._collect(order, Outcome(problems=list(error.diagnostics)))

    def _collect(self, order: Order, outcome: Outcome) -> None:
        job, folder = order.job, self._folder(order)
        placed = 0
        try:
            for target, entry in zip(job.targets, outcome.entries, strict=False):
                with writing(target.file):
                    for name in entry.files if outcome.contents else ():
                        (folder / str(placed)).mkdir(parents=True, exist_ok=True)
                        (folder / str(placed) / name).write_bytes(outcome.contents[f"{placed}/{name}"])
                self._place(target, entry, folder / str(placed))
                placed += 1
        except RunError as error:
            outcome.problems[:0] = error.diagnostics
        self._tally.fail(str(job), (target.output.file for target in job.targets[placed:]), outcome.problems)
        shutil.rmtree(folder, ignore_errors=True)
        self._listener.job_ended(order.frames)

    def _place(self, target: Target, entry: Entry, folder: Path) -> None:
        file = target.output.file
        numbering = Numbering.of(file) if target.output.format is SEQUENCE else None
        left_over = list(numbering.left_over(len(entry.files))) if numbering else []
        with uninterrupted():
            self._state.publish([folder / name for name in entry.files], file.parent, left_over)
            self._state.record(file, entry)
        if not target.deck:
            self._tally.wrote(file, entry)
