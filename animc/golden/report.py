"""Writes golden test results as one self-contained HTML page."""

from __future__ import annotations

import base64
import math
from collections.abc import Iterator
from html import escape
from importlib.resources import files
from itertools import groupby
from pathlib import Path

from animc.files.atomic import atomic_output
from animc.golden.outcome import SAME, TOLERATED, Drift, FrameDiff, Outcome, in_seconds, summarize

_CHART = 300, 110  # px


def write_report(folder: Path, outcomes: list[Outcome], orphans: list[Path]) -> Path:
    path = folder / "index.html"
    with atomic_output(path) as unfinished:
        unfinished.write_bytes("\n".join(_page(outcomes, orphans)).encode(errors="replace"))
    return path


def _resource(name: str) -> str:
    return files("animc.golden").joinpath(name).read_text(encoding="utf-8")


def _page(outcomes: list[Outcome], orphans: list[Path]) -> Iterator[str]:
    ordered = list(enumerate(sorted(outcomes, key=lambda outcome: (not outcome.failed, not outcome.details))))
    yield '<!doctype html><html lang="en"><meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>animc test: {summarize(outcomes)}</title><style>{_resource('report.css')}</style>"
    yield f"<header><p>animc test</p><h1>{summarize(outcomes)}</h1><nav>"
    for number, outcome in ordered:
        yield f'<a class="{outcome.verdict}" href="#scene-{number}">{escape(outcome.name)}</a>'
    yield "</nav></header><main>"
    for number, outcome in ordered:
        yield from _scene(outcome, f"scene-{number}")
    if orphans:
        yield '<section class="orphans"><h2>Goldens whose scenes are gone</h2><ul>'
        yield from (f"<li>{escape(str(orphan))}</li>" for orphan in orphans)
        yield "</ul></section>"
    yield f"</main><script>{_resource('report.js')}</script></html>\n"


def _scene(outcome: Outcome, anchor: str) -> Iterator[str]:
    yield f'<section class="scene {outcome.verdict}" id="{anchor}">'
    yield f'<div class="heading"><h2>{escape(outcome.name)}</h2><b>{outcome.verdict}</b></div>'
    for kind, message in [*outcome.findings, *(("note", note) for note in outcome.notes)]:
        headline, _, rest = message.partition("\n")
        yield f'<div class="finding"><b class="kind {kind}">{kind}</b><div><p>{escape(headline)}</p>'
        yield (f"<pre>{escape(rest)}</pre>" if rest else "") + "</div></div>"
    if outcome.drifts:
        yield f'<div class="charts">{"".join(map(_chart, outcome.drifts))}</div>'
    if any(outcome.timeline):
        yield from _timeline(outcome)
    for frame_diff in outcome.frame_diffs:
        yield from _frame_diff(frame_diff, outcome)
    yield "</section>"


def _timeline(outcome: Outcome) -> Iterator[str]:
    count, start = len(outcome.timeline), 0
    yield '<div class="timeline"><div class="track">'
    for status, frames in groupby(outcome.timeline):
        end = start + len(list(frames))
        if status != SAME:
            kind = "tolerated" if status == TOLERATED else "changed"
            span = f"frames {start} to {end - 1}" if end - start > 1 else f"frame {start}"
            style = f"left:{start / count:.4%};width:{(end - start) / count:.4%}"
            yield f'<i class="{kind}" style="{style}" title="{span}: {kind}"></i>'
        start = end
    yield '</div><div class="scale"><span>0 s</span>'
    yield '<span class="legend"><i class="changed"></i>changed <i class="tolerated"></i>within tolerance'
    yield f' <i></i>same</span><span>{in_seconds(count / outcome.fps)}</span></div></div><div class="frames">'
    for frame_diff in outcome.frame_diffs:
        yield f'<button data-at="{(frame_diff.frame + 0.5) / count:.4%}">'
        yield f"{in_seconds(frame_diff.frame / outcome.fps)}</button>"
    yield "</div>"


def _frame_diff(frame_diff: FrameDiff, outcome: Outcome) -> Iterator[str]:
    width, height = outcome.size
    mark = ""
    if frame_diff.region:
        left, top, right, bottom = frame_diff.region
        style = (
            f"inset:{top / height:.3%} {1 - right / width:.3%} {1 - bottom / height:.3%} {left / width:.3%}"
        )
        mark = f'<i class="mark" style="{style}"></i>'

    def figure(name: str, png: bytes, over: str = "") -> str:
        image = f'<img alt="{name}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'
        picture = f'<div class="picture">{image}{over}</div>'
        return f'<figure class="{name}"><figcaption>{name}</figcaption>{picture}</figure>'

    yield f'<div class="frame-diff" style="--ratio:{width / height:.5f}">'
    yield f'<p class="caption">Frame {frame_diff.frame}: {escape(frame_diff.caption)}.'
    if frame_diff.expected and frame_diff.difference:
        yield '</p><div class="three">'
        yield figure("expected", frame_diff.expected) + figure("actual", frame_diff.actual)
        yield figure("difference", frame_diff.difference, mark) + "</div>"
        # The script fills these from the pictures above, which are then in the file only once.
        yield '<figure class="wipe"><figcaption><span>◀ expected</span><span>actual ▶</span></figcaption>'
        yield '<div class="picture"><img alt="expected"><img alt="actual"><i class="handle"></i>'
        yield '<input type="range" min="0" max="100" step="any" value="50" aria-label="Wipe"></div></figure>'
    else:
        yield " The golden has a fingerprint of this frame, but no picture.</p>"
        yield f'<div class="alone">{figure("actual", frame_diff.actual, mark)}</div>'
    yield "</div>"


def _chart(drift: Drift) -> str:
    """Plots actual minus expected, which two curves drawn over each other would hide."""
    width, height = _CHART
    offs = [new - old for old, new in zip(drift.expected, drift.actual, strict=True)]
    points = [(time, off) for time, off in zip(drift.times, offs, strict=True) if abs(off) < 1e300]
    low, high = min([0.0, *(off for _, off in points)]), max([0.0, *(off for _, off in points)])
    if low == high or math.isclose(drift.times[-1], 0):
        return ""
    left, right, top, bottom = 66, width - 6, 8, height - 22

    def y(off: float) -> float:
        return bottom - (off - low) / (high - low) * (bottom - top)

    line = " ".join(
        f"{left + time / drift.times[-1] * (right - left):.1f},{y(off):.1f}" for time, off in points
    )
    labels = [(left - 6, y(off) + 4, "end", f"{off:+.3g}" if off else "0") for off in (low, high)]
    labels += [(left, height - 4, "start", "0 s"), (right, height - 4, "end", in_seconds(drift.times[-1]))]
    texts = "".join(
        f'<text x="{x}" y="{at:.1f}" text-anchor="{side}">{text}</text>' for x, at, side, text in labels
    )
    return (
        f"<figure><figcaption><b>{escape(drift.name)}</b> actual − expected</figcaption>"
        f'<svg viewBox="0 0 {width} {height}" role="img"><path d="M{left} {y(0):.1f}H{right}"/>'
        f'<polyline points="{line}"/>{texts}</svg></figure>'
    )
