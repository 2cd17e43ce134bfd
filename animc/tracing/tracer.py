"""Runs the user's program in this process, and logs its steps. Only `animc trace` starts such a process.

The log has a line of JSON for each value, each step and the ending. Each is written at once, so that all is
there however the process ends.
"""

from __future__ import annotations

import ast
import json
import os
import sys
import traceback
import types
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from animc import limits
from animc.tracing.snapshots import Snapshots, is_data

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp)
_as_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_SPARE_FRAMES = 300  # for the tracer and for libraries
MOST_ROUNDS = 10_000_000  # of comprehensions and lambdas within one step


class _Statements:
    """Makes one step of a statement, though Python reports its lines and comprehensions in several ways."""

    def __init__(self, tree: ast.Module) -> None:
        self.first_line: dict[int, int] = {}
        self.reported_often: set[int] = set()
        for node in ast.walk(tree):  # outer ones first
            if not isinstance(node, ast.stmt):
                continue
            own = [
                child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr | ast.withitem)
            ]
            parts = [part for child in own for part in ast.walk(child) if isinstance(part, ast.expr)]
            last = max([node.lineno, *(part.end_lineno or 0 for part in parts)])
            if not hasattr(node, "body") and not isinstance(node, ast.Match):
                last = node.end_lineno or last
            first = self.first_line.get(node.lineno, node.lineno)
            self.first_line |= dict.fromkeys(range(node.lineno, last + 1), first)
            if last > first or any(isinstance(part, _COMPREHENSIONS) for part in parts):
                self.reported_often.add(first)


class _Tracer:
    def __init__(self, path: str, tree: ast.Module, log: BinaryIO, most_steps: int) -> None:
        self._path, self._statements, self._log, self._most_steps = path, _Statements(tree), log, most_steps
        self._pending: list[Any] = []
        self._snapshots = Snapshots(
            lambda entry: self._pending.append(["value", entry]), os.path.dirname(path)
        )
        self._visible: dict[str, int] = {}
        self._last_values: dict[str, int] = {}  # of the functions that have returned since the last step
        self._lines: list[int] = []  # for each call that is under way, its latest statement
        self._steps = self._bytes = self._rounds = 0
        self._process = os.getpid()

    def on_call(self, frame: types.FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        if code.co_filename != self._path or os.getpid() != self._process:
            return None
        if code.co_name.startswith("<") and code.co_name != "<module>":  # a lambda or a comprehension
            return self._on_round
        if len(self._lines) > limits.TRACE_DEPTH:
            self.stop("depth")
        self._lines.append(0)
        return self._on_event

    def _on_round(self, frame: types.FrameType, event: str, argument: Any) -> Any:
        self._rounds += 1
        if self._rounds > MOST_ROUNDS:
            self.stop("rounds")
        return self._on_round

    def _on_event(self, frame: types.FrameType, event: str, argument: Any) -> Any:
        if event == "line" and frame.f_lineno:
            line = self._statements.first_line.get(frame.f_lineno, frame.f_lineno)
            if line == self._lines[-1] and line in self._statements.reported_often:
                self._on_round(frame, event, argument)
            else:
                self._lines[-1] = line
                if self._steps >= self._most_steps:
                    self.stop("steps")
                name = frame.f_code.co_name.replace("<module>", "")
                self.step(line, len(self._lines) - 1, name, {**frame.f_globals, **frame.f_locals})
        elif event == "return":
            self._lines.pop()
            if self._lines:
                self._last_values |= self._codes(dict(frame.f_locals))
        return self._on_event

    def _codes(self, variables: dict[str, Any]) -> dict[str, int]:
        code_of = self._snapshots.code_of
        return {name: code_of(value) for name, value in variables.items() if is_data(name, value)}

    def step(self, line: int, depth: int, function: str, variables: dict[str, Any]) -> None:
        before, now = self._visible, self._codes(variables)
        changed = {name: code for name, code in (self._last_values | now).items() if before.get(name) != code}
        gone = [name for name in before | changed if name not in now]
        self._pending.append(["step", [line, depth, function, changed, gone]])
        self._visible, self._last_values, self._rounds = now, {}, 0
        self._steps += 1
        text = self._taken()
        if self._bytes + len(text) > limits.RECORD_BYTES:  # a record is shorter than its log
            self.stop("size")
        self._write(text)

    def end(self, reason: str, message: str = "", line: int | None = None) -> None:
        self._pending.append(["ending", {"reason": reason, "message": message, "line": line}])
        self._write(self._taken())

    def stop(self, reason: str) -> NoReturn:
        """Ends the process, as the program might catch an exception."""
        self.end(reason)
        for stream in (sys.stdout, sys.stderr):
            with suppress(Exception):
                stream.flush()
        os._exit(0)

    def _taken(self) -> str:
        text = "".join(_as_json(entry) + "\n" for entry in self._pending)
        self._pending.clear()
        return text

    def _write(self, text: str) -> None:
        if os.getpid() == self._process:  # and not one that the program has forked
            self._bytes += self._log.write(text.encode("ascii"))
            self._log.flush()


def main() -> None:
    """Its arguments are the log's path, the most steps, the program's path, and the program's arguments."""
    log_path, most_steps, *sys.argv = sys.argv[1:]
    path = os.path.abspath(sys.argv[0])
    tree = ast.parse(Path(path).read_bytes(), path)
    code = compile(tree, path, "exec", dont_inherit=True)
    sys.path[0] = os.path.dirname(path)
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = path
    sys.setrecursionlimit(limits.TRACE_DEPTH + _SPARE_FRAMES)
    with open(log_path, "ab") as log:
        tracer, failure = _Tracer(path, tree, log, int(most_steps)), None
        sys.settrace(tracer.on_call)
        try:
            exec(code, vars(module))
        except BaseException as error:
            failure = error
        was_traced = sys.gettrace() == tracer.on_call
        sys.settrace(None)
        if isinstance(failure, SystemExit) and not isinstance(failure.code, int | None):
            sys.stderr.write(f"{failure.code}\n")  # as Python does with sys.exit("a reason")
        if isinstance(failure, KeyboardInterrupt):
            tracer.stop("interrupted")
        elif failure is not None and not isinstance(failure, SystemExit):
            calls = traceback.walk_tb(failure.__traceback__)
            lines = [line for frame, line in calls if frame.f_code.co_filename == path]
            message = next(one for one in traceback.format_exception_only(failure) if one[0] != " ").strip()
            tracer.end("exception", message[:300], lines[-1] if lines else None)
        elif was_traced:
            tracer.step(0, 0, "", dict(vars(module)))
            tracer.end("finished")
        else:
            tracer.end("untraced")
