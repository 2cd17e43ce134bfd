"""An Executor on a Dask cluster, whose workers share no disk with this machine."""

from __future__ import annotations

import io
import logging
import pickle
import re
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from importlib import metadata, util
from itertools import islice
from pathlib import Path, PurePath
from queue import Empty, SimpleQueue
from typing import Any

from animc.diagnostics import AnimcError, InputError, RunError
from animc.executor import Advance, Result, Shared, Task
from animc.install_hints import EXTRAS, install_hint
from animc.parallel.pool import ProcessPool
from animc.version import VERSION

# The packages that decide an output's bytes, and Dask itself, which cannot talk to its other versions.
_MUST_MATCH = (
    *("numpy", "pillow", "imageio-ffmpeg", "pyclipper", "uharfbuzz", "latex2mathml", "ziafont", "ziamath"),
    "resvg-py",
    *("noto-cjk-sans-jp-regular", "pymupdf-fonts", "distributed"),
)
_ADDRESS = re.compile(r"(?:(?:tcp|tls|wss?)://)?(?:[\w.-]+|\[[\w:.%]+\]):([0-9]{1,5})")
_CONNECT_SECONDS = 10.0
_WORKERLESS_SECONDS = 60.0  # how long to wait for a worker to join, or to come back
_TASKS_AHEAD = 2  # for each slot: enough to keep it busy, and few enough to keep memory flat


def require_usable(address: str) -> None:
    """Raises unless Dask is installed and the address is well formed. It does not connect."""
    if util.find_spec("distributed") is None:
        raise InputError(
            "--scheduler needs Dask, which is not installed", hint=install_hint(EXTRAS["cluster"])
        )
    found = _ADDRESS.fullmatch(address)
    if not (found and 0 < int(found[1]) < 1 << 16):
        hint = 'give the one that "dask scheduler" prints, such as tcp://192.168.1.5:8786'
        raise InputError(f'"{address}" is not the address of a scheduler', hint=hint)


@cache
def versions() -> dict[str, str]:
    found = {"animc": VERSION, "Python": "{}.{}".format(*sys.version_info)}
    for name in _MUST_MATCH:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


def _require_same(machine: str, theirs: object, ours: dict[str, str]) -> None:
    if not isinstance(theirs, dict):
        hint = "there, in a copy of animc's repository, run this with the Python that runs Dask:\n"
        hint += '  python -m pip install ".[cluster]"'
        raise RunError(f"{machine} cannot run animc {ours['animc']}: {theirs}", hint=hint)
    if differing := [name for name in ours if theirs.get(name) != ours[name]]:
        lines = [f"{name}: {theirs.get(name, 'none')} there, {ours[name]} here" for name in differing]
        raise RunError(
            "\n".join([f"{machine} has other versions, so its files could differ", *lines]),
            hint="install the same versions on every machine, and start the workers again",
        )


@contextmanager
def connect(address: str, notify: Callable[[str], None]) -> Iterator[Cluster]:
    require_usable(address)
    from distributed import Client

    level = logging.root.manager.disable
    logging.disable()  # Dask logs tracebacks; whatever matters is reported in our own words.
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="distributed")
            try:
                client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False, name="animc")
            except Exception as error:
                cause = "" if isinstance(error, OSError) else f": {error}"
                raise RunError(
                    f'cannot reach a Dask scheduler at "{address}"{cause}',
                    hint='start one with "dask scheduler", and give the address that it prints',
                ) from error
            try:
                cluster = Cluster(client, address, notify)
                cluster.check_versions()
                yield cluster
            finally:
                with suppress(Exception):
                    client.close(timeout=2)
    finally:
        logging.disable(level)


class Cluster:
    """A connected cluster. Dask gives the tasks of a lost worker to another."""

    shares_disk = False

    def __init__(self, client: Any, address: str, notify: Callable[[str], None]) -> None:
        self._client, self._address, self._notify = client, address, notify

    def slots(self) -> int:
        """How many tasks can run at once. It waits for at least one worker."""
        with self._reporting_failures():
            if not any(self._client.nthreads().values()):
                self._notify(f'waiting for a worker to join "{self._address}"')
            deadline = time.monotonic() + _WORKERLESS_SECONDS
            while not (slots := sum(self._client.nthreads().values())):
                if time.monotonic() > deadline:
                    raise RunError(
                        f'the scheduler at "{self._address}" has no workers',
                        hint=f"start some with: dask worker {self._address} --nworkers auto --nthreads 1",
                    )
                time.sleep(0.2)
            return slots

    def check_versions(self) -> None:
        """Raises if a machine's packages differ from ours. Tasks check workers that join later."""
        self.slots()
        with self._reporting_failures():
            try:
                self._client.run_on_scheduler(versions)
            except ImportError as error:  # It draws nothing, but it unpacks tasks.
                _require_same("the scheduler", error, versions())
            for worker, theirs in self._client.run(versions, on_error="return").items():
                if not isinstance(theirs, OSError):  # That is a worker which has just been lost.
                    _require_same(f"the worker at {worker}", theirs, versions())

    def run(
        self,
        work: Callable[[Shared, Task, Advance], Result],
        shared: Shared,
        tasks: Iterable[Task],
        advance: Advance,
        collect: Callable[[Task, Result], None],
        lost: Callable[[Task, RunError], None] | None = None,
    ) -> None:
        """As Executor.run, taking tasks lazily. `lost` is called for each that keeps killing workers."""
        waiting = iter(tasks)
        running: dict[Any, Task] = {}
        finished: SimpleQueue[Any] = SimpleQueue()
        # Sent with every task. Kept on the cluster, it would draw them all to the worker that holds it.
        packed_shared = _pack((work, shared))
        try:
            while True:
                for task in islice(waiting, max(0, _TASKS_AHEAD * self.slots() - len(running))):
                    packed_task = _pack(task)
                    with self._reporting_failures():
                        future = self._client.submit(
                            _run_on_worker, versions(), packed_shared, packed_task, pure=False
                        )
                        future.add_done_callback(finished.put)
                    running[future] = task
                if not running:
                    return
                try:
                    future = finished.get(timeout=0.5)
                except Empty:
                    continue
                response = self._response(future)
                if response is None:
                    future.add_done_callback(finished.put)
                    continue
                task = running.pop(future)
                future.release()
                if isinstance(response, RunError):
                    if lost is None:  # A new error, as no local may hold what is raised.
                        raise RunError(response.diagnostics)
                    lost(task, response)
                    continue
                for _ in range(response[0]):
                    advance()
                collect(task, response[1])
        finally:
            for future in running:
                future.release()

    def _response(self, future: Any) -> tuple[int, Any] | RunError | None:
        """The count of `advance` calls and the result; or the crash; or None if it must be redone."""
        from distributed import KilledWorker

        with self._reporting_failures():
            try:
                return None if future.status in ("lost", "pending") else pickle.loads(future.result())
            except KilledWorker:
                hint = "if memory ran out, raise the workers' --memory-limit, or use a smaller size"
                return RunError("every worker that tried this was lost", hint=hint)

    @contextmanager
    def _reporting_failures(self) -> Iterator[None]:
        try:
            yield
        except AnimcError:
            raise
        except BaseException as error:  # asyncio's CancelledError is no Exception
            if isinstance(error, KeyboardInterrupt | SystemExit):
                raise
            cause = "the connection was lost" if isinstance(error, OSError) else repr(error)[:500]
            raise RunError(
                f'the cluster at "{self._address}" failed: {cause}',
                hint="see that the scheduler is running, and run the batch again; finished files are kept",
            ) from error


class _Packer(pickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        # A WindowsPath cannot be made on Linux, nor a PosixPath on Windows.
        return (_path, (obj.as_posix(),)) if isinstance(obj, PurePath) else NotImplemented


def _path(text: str) -> Path:
    return Path(text)


def _pack(value: object) -> bytes:
    """Dask is given only bytes, so that its scheduler never loads a scene."""
    packed = io.BytesIO()
    _Packer(packed, pickle.HIGHEST_PROTOCOL).dump(value)
    return packed.getvalue()


@lru_cache(maxsize=1)
def _unpack_shared(packed_shared: bytes) -> Any:
    return pickle.loads(packed_shared)


def _run_on_worker(wanted: dict[str, str], packed_shared: bytes, packed_task: bytes) -> bytes:
    """Runs one task on a Dask worker, and returns its pickled response."""
    from distributed import get_worker

    worker = get_worker()
    _require_same(f"the worker at {worker.address}", versions(), wanted)
    steps: list[None] = []
    responses: list[tuple[int, Any] | RunError] = []

    def advance() -> None:
        steps.append(None)

    def collect(packed_task: bytes, result: Any) -> None:
        responses.append((len(steps), result))

    if worker.state.nthreads == 1:
        collect(packed_task, _work(packed_shared, packed_task, advance))
    else:  # Threads would share one core and the drawing caches, so each hands its task to a process.
        ProcessPool(1).run(
            _work, packed_shared, [packed_task], advance, collect, lambda _, crash: responses.append(crash)
        )
    return _pack(responses[0])


def _work(packed_shared: bytes, packed_task: bytes, advance: Advance) -> Any:
    work, shared = _unpack_shared(packed_shared)
    return work(shared, pickle.loads(packed_task), advance)
