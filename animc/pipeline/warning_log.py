"""The warnings and notices of one scene, and the listener that is told of new ones."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from animc.diagnostics import Diagnostic

Listener = Callable[[Diagnostic], None]


class WarningLog:
    """It does not refer to its scene, so the scene's parts can report to it without a reference cycle."""

    def __init__(self) -> None:
        self.found: list[Diagnostic] = []
        self.listener: Listener | None = None

    def add(self, diagnostic: Diagnostic) -> None:
        if diagnostic not in self.found:
            self.found.append(diagnostic)
            if self.listener:
                self.listener(diagnostic)

    def extend(self, diagnostics: Iterable[Diagnostic]) -> None:
        for diagnostic in diagnostics:
            self.add(diagnostic)
