"""A Renderable that paints with numpy, and ways to read back what was rendered from it."""

import os
import subprocess
import time
from dataclasses import dataclass
from fractions import Fraction

import imageio_ffmpeg
import numpy as np

from animc.diagnostics import InputError
from animc.lesson.narration import Narration

PAPER = (250, 248, 240)
INK = (200, 30, 60)


def moving_square(frame, t):
    height, width = frame.shape[:2]
    side = max(1, height // 5)
    x = int(t * width / 4) % (width - side)
    frame[2 * side : 3 * side, x : x + side] = (*INK, 255)


def green(frame, t):
    frame[:] = (0, 255, 0, 255)


def clock(frame, t):
    """Spells the time in milliseconds as 16 black or white columns, which survive any codec."""
    bits = (round(t * 1000) >> np.arange(16)) & 1
    frame[..., :3] = (255 * bits[np.arange(frame.shape[1]) * 16 // frame.shape[1]])[:, None]


def read_clock(frame):
    columns = (2 * np.arange(16) + 1) * frame.shape[1] // 32
    return sum(1 << n for n, x in enumerate(columns) if frame[0, x, 1] > 127)


def confetti(frame, t):
    height, width = frame.shape[:2]
    cells = np.random.default_rng(int(t * 1000)).integers(90, 140, (45, 80, 3), np.uint8)
    frame[..., :3] = cells[np.arange(height) * 45 // height][:, np.arange(width) * 80 // width]


def quiet_then_burst(frame, t):
    (confetti if t >= Fraction(3, 2) else moving_square)(frame, t)


def slow(frame, t):
    time.sleep(0.03)
    moving_square(frame, t)


def complain(frame, t):
    if t == 1:
        raise InputError("no such colour", hint="try red")


def crash(frame, t):
    if t == 1:
        os._exit(7)


@dataclass
class FakeScene:
    paint: object = moving_square
    size: tuple = (64, 36)
    fps: Fraction = Fraction(30)
    duration: Fraction = Fraction(1)
    hold: Fraction = Fraction(0)
    transparent: bool = False
    title: str | None = None
    name: str = "fake"
    warnings: tuple = ()
    has_depth: bool = False
    has_steps = False

    def __post_init__(self):
        self.fps, self.duration, self.hold = (Fraction(str(x)) for x in (self.fps, self.duration, self.hold))

    @property
    def narration(self):
        return Narration()

    def simulate(self):
        pass

    def changes(self, times):
        return np.ones(times.count, bool)

    def flat_colors(self):
        return [PAPER, INK]

    def frame_pipeline(self, size, opaque):
        background = np.zeros((size[1], size[0], 4), np.uint8)
        if opaque or not self.transparent:
            background[:] = (*PAPER, 255)
        frame = background.copy()

        def draw(t):
            frame[:] = background
            self.paint(frame, min(t, self.duration))
            return frame

        return draw


def ffmpeg(path, *arguments, level="error"):
    decoder = ["-c:v", "libvpx-vp9"] if path.suffix == ".webm" else []  # ffmpeg's own drops the alpha
    with path.open("rb") as file:
        command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", level, *decoder, "-i", "fd:", *arguments, "-"]
        return subprocess.run(command, stdin=file, capture_output=True, check=True)


def describe(path):
    """What ffmpeg says of the file's container and streams."""
    return (
        ffmpeg(path, "-frames:v", "1", "-f", "null", level="info").stderr.decode().split("Stream mapping")[0]
    )


def decode(path, size):
    raw = ffmpeg(path, "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgba").stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, size[1], size[0], 4)


def timestamps(path):
    """The start of each frame and the end of the last, in exact seconds."""
    lines = ffmpeg(path, "-c", "copy", "-f", "framecrc").stdout.decode().splitlines()
    unit = Fraction(next(line for line in lines if line.startswith("#tb")).split()[-1])
    packets = [[int(field) for field in line.split(",")[2:4]] for line in lines if not line.startswith("#")]
    return [start * unit for start, _ in packets] + [sum(packets[-1]) * unit]
