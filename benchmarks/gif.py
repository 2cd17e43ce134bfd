"""Compares animc's GIF writer with imageio's stock writer and ffmpeg's palette recipes, on the same frames.

usage: python benchmarks/gif.py [SCENE ...]

Each writer runs as a process of its own and reads frames drawn beforehand, so its CPU time includes start-up
but no drawing. Flicker counts pixels that change in the GIF while the source stands still. The exit status
is 1 if animc's file flickers, takes 150 MB, or is larger or further from the source than ffmpeg's best of
the same kind (dithered or not). CPU time and memory need Linux or macOS.
"""

from __future__ import annotations

import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from multiprocessing import get_context
from pathlib import Path

import numpy as np

FPS = 25  # whole hundredths of a second, so that every writer keeps time
MOST_MEGABYTES = 150
PLAIN_RECIPES = [("full", "none"), ("diff", "none")]  # palettegen's stats_mode and paletteuse's dither
DITHERED_RECIPES = [("full", "bayer:bayer_scale=5"), ("diff", "bayer:bayer_scale=5"), ("full", "sierra2_4a")]


def scene_frames(scene: Path) -> Iterator[np.ndarray]:
    import animc

    return animc.load(scene).frames()


@dataclass(frozen=True)
class RawFrames:
    """Raw RGBA frames in a file."""

    path: Path
    width: int
    height: int

    @classmethod
    def draw(cls, scene: Path, path: Path) -> RawFrames:
        with path.open("wb") as file:
            for frame in scene_frames(scene):
                file.write(np.dstack([frame[..., :3], np.full(frame.shape[:2], 255, np.uint8)]).tobytes())
        return cls(path, frame.shape[1], frame.shape[0])

    @property
    def count(self) -> int:
        return self.path.stat().st_size // (self.width * self.height * 4)

    def frame(self, k: int) -> np.ndarray:
        size = self.width * self.height * 4
        return np.fromfile(self.path, np.uint8, size, offset=k * size).reshape(self.height, self.width, 4)


@dataclass(frozen=True)
class Result:
    size: int
    psnr: float
    flicker: int
    cpu_seconds: float
    megabytes: float


def write(writer: str, raw_frames: RawFrames, gif: Path) -> None:
    if writer == "imageio":
        import imageio.v3 as iio

        frames = [raw_frames.frame(k)[..., :3] for k in range(raw_frames.count)]
        iio.imwrite(gif, frames, duration=1000 // FPS, loop=0)
    else:
        from animc.encode.clip import Clip
        from animc.encode.gif.writer import write_gif

        clip = Clip(
            (raw_frames.width, raw_frames.height), Fraction(FPS), raw_frames.count, raw_frames.frame, False
        )
        write_gif(gif, clip, dither=writer == "animc")


def python_command(writer: str, raw_frames: RawFrames, gif: Path) -> list[str]:
    arguments = (writer, raw_frames.path, raw_frames.width, raw_frames.height, gif)
    return [sys.executable, __file__, "--write", *map(str, arguments)]


def ffmpeg_command(statistics: str, dither: str, raw_frames: RawFrames, gif: Path) -> list[str]:
    import imageio_ffmpeg

    source = (
        f"-v error -y -f rawvideo -pix_fmt rgba -s {raw_frames.width}x{raw_frames.height} -r {FPS} -i".split()
    )
    graph = f"split[a][b];[a]palettegen=stats_mode={statistics}[p];"
    graph += f"[b][p]paletteuse=dither={dither}:diff_mode=rectangle"
    return [imageio_ffmpeg.get_ffmpeg_exe(), *source, str(raw_frames.path), "-vf", graph, str(gif)]


def run(command: list[str]) -> tuple[float, float]:
    """The command's CPU seconds and peak megabytes."""
    if not hasattr(os, "wait4"):
        subprocess.run(command, check=True)
        return math.nan, math.nan
    process = subprocess.Popen(command)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def played(gif: Path) -> Iterator[np.ndarray]:
    """What shows at each source frame's time."""
    from PIL import Image, ImageSequence

    with Image.open(gif) as image:
        for frame in ImageSequence.Iterator(image):
            yield from [np.asarray(frame.convert("RGBA"))] * round(frame.info["duration"] * FPS / 1000)


def score(raw_frames: RawFrames, gif: Path) -> tuple[float, int]:
    """PSNR in dB, and the number of flickering pixels."""
    squares = flicker = 0
    before = None
    for k, shown in zip(range(raw_frames.count), played(gif), strict=True):
        source = raw_frames.frame(k)
        error = np.maximum(shown, source) - np.minimum(shown, source)
        squares += int(np.square(error, dtype=np.uint16).sum(dtype=np.int64))
        now = source.view(np.uint32), shown.view(np.uint32)
        if before:
            flicker += int(np.count_nonzero((now[0] == before[0]) & (now[1] != before[1])))
        before = now
    peak = 255**2 * 3 * raw_frames.width * raw_frames.height * raw_frames.count
    return 10 * math.log10(peak / squares) if squares else math.inf, flicker


def compare(scene: Path, folder: Path, worker: ProcessPoolExecutor) -> bool:
    """Prints the scene's rows of the table, and says whether animc met its targets."""
    raw_frames = worker.submit(RawFrames.draw, scene, folder / "frames.rgba").result()
    gif = folder / "out.gif"

    def measure(name: str, command: list[str]) -> Result:
        cost = run(command)
        found = Result(gif.stat().st_size, *worker.submit(score, raw_frames, gif).result(), *cost)
        figures = f"{found.size / 1000:,.1f} | {found.psnr:.2f} | {found.flicker:,}"
        print(f"| {scene.stem} | {name} | {figures} | {cost[0]:.2f} | {cost[1]:.0f} |", flush=True)
        return found

    def holds(ours: Result, recipes: list[tuple[str, str]]) -> bool:
        rivals = [measure(f"ffmpeg {' '.join(r)}", ffmpeg_command(*r, raw_frames, gif)) for r in recipes]
        best = max(rivals, key=lambda rival: rival.psnr)
        beaten = ours.size > best.size or ours.psnr < best.psnr
        return not (beaten or ours.flicker or ours.megabytes >= MOST_MEGABYTES)

    default = measure("animc", python_command("animc", raw_frames, gif))
    plain = measure("animc, no dither", python_command("plain", raw_frames, gif))
    met = holds(plain, PLAIN_RECIPES)
    if default.size != plain.size:
        met &= holds(default, DITHERED_RECIPES)
    measure("imageio", python_command("imageio", raw_frames, gif))
    return met


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["--write"]:
        writer, raw, width, height, gif = arguments[1:]
        write(writer, RawFrames(Path(raw), int(width), int(height)), Path(gif))
        return 0
    scenes = [*map(Path, arguments)] or sorted(Path(__file__).with_name("gif-scenes").glob("*.yaml"))
    print("| Scene | Writer | kB | PSNR, dB | Flicker, px | CPU s | Peak MB |\n|---|---|--:|--:|--:|--:|--:|")
    # A child's peak memory starts from its parent's, so drawing and scoring happen in a worker.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as worker:
        missed = [scene.stem for scene in scenes if not compare(scene, Path(folder), worker)]
    print(f"\nTargets missed on: {', '.join(missed)}" if missed else "\nAll targets met.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
