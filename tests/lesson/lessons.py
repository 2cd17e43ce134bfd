"""Small lessons on disk, and ways to read back their sound."""

import textwrap
import wave
from fractions import Fraction

import numpy as np

from animc.pipeline.loaded_scene import load_scene
from animc.render.outputs import Output
from animc.render.render import render
from tests.fake_scene import ffmpeg

RATE = 48_000


def load_lesson(folder, text, **overrides):
    return load_scene(write(folder, "lesson.yaml", text), overrides)


def write(folder, name, text):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def frame(load_lesson, time):
    return load_lesson.frame_pipeline(load_lesson.size, False)(Fraction(str(time))).copy()


def corner(load_lesson, time):
    return tuple(frame(load_lesson, time)[0, 0, :3].tolist())


def rendered(load_lesson, path, **options):
    return render(load_lesson, [Output(path, **options)], jobs=1)[0]


def write_tone(path, seconds=0.2, rate=44_100, level=0.5):
    """A mono 1 kHz tone that is at full level from its first sample."""
    samples = level * 32767 * np.cos(np.arange(round(seconds * rate)) * 2 * np.pi * 1000 / rate)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())


def samples(path):
    """The left channel, from -1 to 1."""
    raw = ffmpeg(path, "-map", "0:a", "-ac", "2", "-f", "s16le").stdout
    return np.frombuffer(raw, "<i2")[::2] / 32768


def bursts(path, level=0.1, gap=0.05):
    """The start and end of each stretch of sound, in seconds, as one flat list."""
    loud = np.flatnonzero(np.abs(samples(path)) > level) / RATE
    stretches = np.split(loud, np.flatnonzero(np.diff(loud) > gap) + 1) if len(loud) else []
    return [float(time) for stretch in stretches for time in (stretch[0], stretch[-1])]
