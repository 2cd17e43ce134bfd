"""Measures a video's PSNR against the frames that were drawn for it.

    python benchmarks/fidelity.py SCENE WIDTH FPS SECONDS [KEY=VALUE]...

prints a scene's frames as the encoder gets them.
"""

from __future__ import annotations

import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from typing import IO

import imageio_ffmpeg


def psnr(video: Path, frames: IO[bytes], layout: str, width: int) -> tuple[float, float]:
    """In dB, from the mean squared error of all frames: of luma, and of all three planes."""
    numbered = "settb=1,setpts=N,setparams=colorspace=unknown:range=tv"
    command = [
        *(imageio_ffmpeg.get_ffmpeg_exe(), "-nostats", "-i", str(video)),
        *("-f", "rawvideo", "-pix_fmt", layout, "-s", f"{width}x{width * 9 // 16}", "-i", "-"),
        *("-lavfi", f"[0:v]{numbered}[a];[1:v]scale,format=yuv420p,{numbered}[b];[a][b]psnr=shortest=1"),
        *("-f", "null", "-"),
    ]
    log = subprocess.run(command, stdin=frames, capture_output=True, check=True).stderr.decode()
    found = re.search(r"PSNR y:(\S+) .* average:(\S+)", log)
    assert found, log
    return float(found[1]), float(found[2])


def write_frames(file: IO[bytes], scene: Path, width: int, fps: int, seconds: int, **keys: str) -> None:
    from animc.encode.video.yuv import YuvFrame
    from animc.pipeline.loaded_scene import load_scene

    size = width, width * 9 // 16
    draw, yuv = load_scene(scene, keys).frame_pipeline(size, True), YuvFrame(size, False)
    for frame in range(seconds * fps):
        file.write(yuv.update(draw(Fraction(frame, fps))))


if __name__ == "__main__":
    keys = dict(pair.split("=") for pair in sys.argv[5:])
    write_frames(sys.stdout.buffer, Path(sys.argv[1]), *map(int, sys.argv[2:5]), **keys)
