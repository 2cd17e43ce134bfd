"""The Executor interface, which runs tasks in this process, in a local pool or on a cluster."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")

Advance = Callable[[], None]


class Executor(Protocol):
    @property
    def shares_disk(self) -> bool:
        """Whether a task can write to the caller's folders. If not, it has to return bytes."""

    def run(
        self,
        work: Callable[[Shared, Task, Advance], Result],
        shared: Shared,
        tasks: Sequence[Task],
        advance: Advance,
        collect: Callable[[Task, Result], None],
    ) -> None:
        """Calls `work(shared, task, advance)` for every task, and `collect` with each result, in any order.

        `work` is a module's function, and all else pickles; `shared` is unpacked once in each process.
        `advance` and `collect` run in the calling thread. The first error stops the rest and is raised.
        """


class InProcess:
    """Runs the tasks in this process, one after another."""

    shares_disk = True

    def run(
        self,
        work: Callable[[Shared, Task, Advance], Result],
        shared: Shared,
        tasks: Sequence[Task],
        advance: Advance,
        collect: Callable[[Task, Result], None],
    ) -> None:
        for task in tasks:
            collect(task, work(shared, task, advance))


def usable_cores() -> int:
    """The cores that this process may run on, within its container's quota if it has one."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        with open("/sys/fs/cgroup/cpu.max", encoding="ascii") as file:
            quota, period = map(int, file.read().split())
    except (OSError, ValueError):
        return cores
    return min(cores, -(-quota // period))
