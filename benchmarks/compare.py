"""Renders the same pictures with animc and its peers, each as a whole process, and prints a table.

    python benchmarks/compare.py [--peers PYTHON] [--release CHECKOUT] [--runs 3] [WORKLOAD]...

PYTHON has manim, matplotlib, skia-python and imageio-ffmpeg. CHECKOUT is another version of animc.
It needs Linux or macOS, which report what a process and its children used.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from fidelity import psnr

HERE = Path(__file__).resolve().parent
PEERS = {"Manim": "with_manim.py", "matplotlib": "with_matplotlib.py", "Skia script": "with_skia.py"}
_RSS_BYTES = 1 if sys.platform == "darwin" else 1024


class Workload(NamedTuple):
    scene: str
    suffix: str
    seconds: int
    width: int
    fps: int
    peers: tuple[str, ...] = tuple(PEERS)
    pause: int = 0  # s after each step of a storyboard


WORKLOADS = {
    "lesson": Workload("lesson", ".mp4", 5, 1920, 60),
    "stars": Workload("stars", ".mp4", 5, 1920, 60),
    "fountain": Workload("fountain", ".mp4", 5, 1920, 60),
    "surface": Workload("surface", ".mp4", 6, 1920, 30, ("Manim", "matplotlib")),
    "storyboard": Workload("storyboard", ".mp4", 60, 1920, 30, ("Manim",), pause=3),
    "long-pauses": Workload("storyboard", ".mp4", 465, 1920, 30, (), pause=30),
    "lesson-gif": Workload("lesson", ".gif", 10, 960, 25, ("Manim", "matplotlib")),
}


class Cost(NamedTuple):
    wall: float  # s
    cpu: float  # s, children included
    memory: float  # MB, of the largest process
    size: float  # kB


class Contestant(NamedTuple):
    command: list[str]
    frames: list[str]  # the command that prints what it draws
    layout: str  # of those frames
    module_path: str = ""


def measure(who: Contestant, output: Path) -> Cost:
    environment, began = {**os.environ, "PYTHONPATH": who.module_path}, time.perf_counter()
    with subprocess.Popen(
        who.command, stdout=subprocess.DEVNULL, cwd=output.parent, env=environment
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(who.command)}")
    cpu, memory = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _RSS_BYTES / 1e6
    return Cost(time.perf_counter() - began, cpu, memory, output.stat().st_size / 1e3)


def luma_psnr(who: Contestant, output: Path, width: int) -> float:
    """Luma alone, as each renderer halves the chroma in its own way."""
    with subprocess.Popen(who.frames, stdout=subprocess.PIPE, cwd=output.parent) as drawing:
        assert drawing.stdout
        return psnr(output, drawing.stdout, who.layout, width)[0]


def encoder_arguments(work: Workload) -> list[str]:
    """Ours, with x264 free to use all cores and to place its key frames."""
    from animc.encode.codecs import H264, LONGEST_GROUP, Encoding
    from animc.encode.video.x264 import x264_arguments

    encoding = Encoding(H264, (work.width, work.width * 9 // 16), Fraction(work.fps))
    *others, parameters = x264_arguments(encoding, False, work.seconds * work.fps)
    return [*others, f"{parameters}:keyint={LONGEST_GROUP}", "-threads", "0"]


def contestants(
    work: Workload, peers: str | None, release: str | None, folder: Path
) -> dict[Path, Contestant]:
    """By the file that each writes, which is named after it."""
    scene, (seconds, width, fps) = str(HERE / f"{work.scene}.yaml"), map(str, work[2:5])
    keys = [f"pause={work.pause}"] if work.pause else [f"duration={seconds}"]
    options = ["--size", width, "--fps", fps, "--quiet", "--set", *keys]
    frames = [sys.executable, str(HERE / "fidelity.py"), scene, width, fps, seconds, *keys]
    found = {}
    for who, checkout in ("animc", str(HERE.parent)), ("The release", None if work.pause else release):
        if checkout:
            out = folder / f"{who}{work.suffix}"
            command = [sys.executable, "-m", "animc", "render", scene, "-o", str(out), *options]
            found[out] = Contestant(command, frames, "yuv420p", checkout)
    for who in work.peers if peers else ():
        out, script = (
            folder / f"{who}{work.suffix}",
            [str(peers), str(HERE / "peers" / PEERS[who]), work.scene],
        )
        settings = encoder_arguments(work) if who == "Skia script" else []
        command = [*script, str(out), seconds, width, fps, *settings]
        found[out] = Contestant(command, [*script, "-", seconds, width, fps], "rgba")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(WORKLOADS))
    parser.add_argument("--peers", metavar="PYTHON", type=os.path.abspath)
    parser.add_argument("--release", metavar="CHECKOUT", type=os.path.abspath)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--no-psnr", action="store_true", help="which draws each picture once more")
    options = parser.parse_args()
    print("| Workload | Renderer | Wall s | CPU s | Peak MB | kB | PSNR, dB | Wall ÷ animc's |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for name in options.workloads or WORKLOADS:
        work = WORKLOADS[name]
        with tempfile.TemporaryDirectory() as folder:
            entries = contestants(work, options.peers, options.release, Path(folder))
            rounds = [[measure(who, out) for out, who in entries.items()] for _ in range(options.runs)]
            medians = [
                Cost(*map(statistics.median, zip(*own, strict=True))) for own in zip(*rounds, strict=True)
            ]
            for (out, who), cost in zip(entries.items(), medians, strict=True):
                is_measured = work.suffix == ".mp4" and work.seconds <= 60 and not options.no_psnr
                fidelity = f"{luma_psnr(who, out, work.width):.1f}" if is_measured else ""
                figures = (
                    f"{cost.wall:.2f} | {cost.cpu:.2f} | {cost.memory:.0f} | {cost.size:,.0f} | {fidelity}"
                )
                print(f"| {name} | {out.stem} | {figures} | {cost.wall / medians[0].wall:.2f} |", flush=True)


if __name__ == "__main__":
    main()
