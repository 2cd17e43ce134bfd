"""The result of one scene's golden test: its findings, and the data for the HTML report."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from animc.diagnostics import printable
from animc.golden.fingerprint import ChangedArea

Kind = Literal[
    "physics",
    "drawing",
    "captions",
    "chapters",
    "sound",
    "timing",
    "size",
    "check",
    "missing",
    "damaged",
    "error",
]
SAME, TOLERATED, CHANGED = range(3)


class Finding(NamedTuple):
    """One reason for failing. The message's first line can stand alone."""

    kind: Kind
    message: str

    def __str__(self) -> str:
        return "\n  ".join(map(printable, f"{self.kind}: {self.message}".split("\n")))


class FrameDiff(NamedTuple):
    """A changed frame as PNG files. The golden may have no picture of it."""

    frame: int
    caption: str
    region: ChangedArea | None
    actual: bytes
    expected: bytes | None = None
    difference: bytes | None = None


class Drift(NamedTuple):
    """A variable that has changed, at its sampled times."""

    name: str
    times: list[float]
    expected: list[float]
    actual: list[float]


@dataclass
class Outcome:
    name: str
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # about the scene file
    written: Literal["recorded", "updated"] | None = None
    exit_status: int = 1  # if it failed
    seconds: float = 0.0
    size: tuple[int, int] = (0, 0)
    fps: float = 1.0
    timeline: bytes = b""  # SAME, TOLERATED or CHANGED for each frame
    frame_diffs: list[FrameDiff] = field(default_factory=list)
    drifts: list[Drift] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        """Once a golden is written, the findings only say what it was that changed."""
        return bool(self.findings) and not self.written

    @property
    def verdict(self) -> str:
        return self.written or ("failed" if self.failed else "ok")

    @property
    def details(self) -> str:
        return "\n".join([*map(str, self.findings), *(printable(f"note: {note}") for note in self.notes)])


def in_seconds(time: float) -> str:
    return f"{time:.3f}".rstrip("0").rstrip(".") + " s"


def summarize(outcomes: list[Outcome]) -> str:
    verdicts = [outcome.verdict for outcome in outcomes]
    words = {"failed": "failed", "recorded": "recorded", "updated": "updated", "ok": "passed"}
    return ", ".join(f"{verdicts.count(each)} {word}" for each, word in words.items() if each in verdicts)
