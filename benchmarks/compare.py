"""Renders the same pictures with animc and its peers, each as a whole process, and prints a table.

    python benchmarks/compare.py --peers PYTHON [--runs 3] [WORKLOAD]...

PYTHON has manim, matplotlib, skia-python and imageio-ffmpeg. Without it, only animc and the floor are timed.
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
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
PEERS = {"Manim": "with_manim.py", "matplotlib": "with_matplotlib.py", "Skia script": "with_skia.py"}
_RSS_BYTES = 1 if sys.platform == "darwin" else 1024


class Workload(NamedTuple):
    scene: str
    suffix: str
    seconds: int
    width: int
    fps: int


WORKLOADS = {
    "lesson": Workload("lesson", ".mp4", 5, 1920, 60),
    "stars": Workload("stars", ".mp4", 5, 1920, 60),
    "fountain": Workload("fountain", ".mp4", 5, 1920, 60),
    "lesson-gif": Workload("lesson", ".gif", 10, 960, 25),
}


class Cost(NamedTuple):
    wall: float  # s
    cpu: float  # s, children included
    memory: float  # MB, of the largest process
    size: float  # kB


def measure(commands: list[list[str]], outputs: list[Path]) -> Cost:
    """Runs the commands side by side, one for each core."""

    def run(command: list[str]) -> tuple[float, float]:
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=outputs[0].parent) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"failed: {' '.join(command)}")
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _RSS_BYTES / 1e6

    began = time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        cpu, memory = zip(*pool.map(run, commands), strict=True)
    return Cost(
        time.perf_counter() - began, sum(cpu), max(memory), sum(p.stat().st_size for p in outputs) / 1e3
    )


def write_raw_chunks(name: str, folder: Path) -> None:
    """The frames as the encoder gets them, and beside each chunk its ffmpeg command."""
    import imageio_ffmpeg

    from animc.encode.codecs import H264
    from animc.encode.video.ffmpeg import allocator_settings
    from animc.encode.video.yuv import YuvFrame
    from animc.pipeline.loaded_scene import load_scene
    from animc.render.chunks import video_chunks

    work = WORKLOADS[name]
    size = work.width, work.width * 9 // 16
    draw, yuv = load_scene(HERE / f"{work.scene}.yaml", {}).frame_pipeline(size, True), YuvFrame(size, False)
    for frames in video_chunks(work.seconds * work.fps):
        raw = folder / f"{frames.start}.yuv"
        with raw.open("wb") as file:
            for frame in frames:
                file.write(yuv.update(draw(Fraction(frame, work.fps))))
        source = f"-v error -y -f rawvideo -pix_fmt yuv420p -s {size[0]}x{size[1]} -r {work.fps} -threads 1"
        command = [
            "env",
            *map("=".join, allocator_settings(yuv.nbytes).items()),
            imageio_ffmpeg.get_ffmpeg_exe(),
            *source.split(),
            "-i",
            raw.name,
            *H264.arguments("normal", None),
        ]
        raw.with_suffix(".txt").write_text("\n".join([*command, f"{raw.stem}.mp4"]), encoding="utf-8")


def contestants(name: str, peers: str | None, folder: Path) -> dict[str, tuple[list[list[str]], list[Path]]]:
    work = WORKLOADS[name]
    out = folder / f"out{work.suffix}"
    seconds, width, fps = map(str, work[2:])
    options = ["-o", str(out), "--duration", seconds, "--size", width, "--fps", fps, "--quiet"]
    found = {
        "animc": (
            [[sys.executable, "-m", "animc", "render", str(HERE / f"{work.scene}.yaml"), *options]],
            [out],
        )
    }
    if work.suffix == ".mp4":
        # In a process of its own, as a child is credited with the memory of the one that starts it.
        subprocess.run([sys.executable, __file__, "--raw", str(folder), name], check=True)
        os.sync()  # or the disk is still busy with the frames during the first runs
        chunks = sorted(folder.glob("*.txt"))
        commands = [chunk.read_text(encoding="utf-8").split("\n") for chunk in chunks]
        found["the encoder alone"] = commands, [chunk.with_suffix(".mp4") for chunk in chunks]
    for peer, script in PEERS.items():
        if peers and (work.suffix == ".mp4" or peer != "Skia script"):
            found[peer] = (
                [[peers, str(HERE / "peers" / script), work.scene, str(out), seconds, width, fps]],
                [out],
            )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(WORKLOADS))
    parser.add_argument("--peers", metavar="PYTHON", type=os.path.abspath)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--raw", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.raw:
        write_raw_chunks(options.workloads[0], options.raw)
        return
    print("| Workload | Renderer | Wall s | CPU s | Peak MB | kB | Wall ÷ animc's | animc's size ÷ its |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for name in options.workloads or WORKLOADS:
        with tempfile.TemporaryDirectory() as folder:
            entries = contestants(name, options.peers, Path(folder))
            rounds = [{who: measure(*entry) for who, entry in entries.items()} for _ in range(options.runs)]
        medians = {
            who: Cost(*map(statistics.median, zip(*(r[who] for r in rounds), strict=True))) for who in entries
        }
        ours = medians["animc"]
        for who, cost in medians.items():
            figures = f"{cost.wall:.2f} | {cost.cpu:.2f} | {cost.memory:.0f} | {cost.size:,.0f}"
            print(
                f"| {name} | {who} | {figures} | {cost.wall / ours.wall:.2f} | {ours.size / cost.size:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
