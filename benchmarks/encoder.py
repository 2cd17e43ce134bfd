"""Encodes the same 1080p frames as animc does and as release 0.1.0 did, and prints a table.

    python benchmarks/encoder.py [--photo FILE.jpg] [--quality low|normal|high] [--keep FOLDER] [PICTURE]...

The CPU time is ffmpeg's. It needs Linux or macOS, and 2 GB of temporary files for the storyboard.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import imageio_ffmpeg
import numpy as np
from fidelity import psnr, write_frames

from animc.encode.codecs import H264, Encoding, Quality
from animc.encode.video.ffmpeg import allocator_settings
from animc.encode.video.h264_chunk import H264Chunk
from animc.encode.video.muxer import VideoExtras, mux

HERE = Path(__file__).resolve().parent
SIZE = 1920, 1080
RELEASED: dict[Quality, str] = {
    "low": "-preset superfast -crf 24",
    "normal": "-preset veryfast -crf 18",
    "high": "-preset medium -rc-lookahead 10 -crf 14",
}


class Picture(NamedTuple):
    scene: str
    fps: int
    seconds: int
    keys: tuple[tuple[str, str], ...] = ()


PICTURES = {
    "plot": Picture("lesson.yaml", 60, 2),
    "stars": Picture("stars.yaml", 60, 2),
    "crowd": Picture("fountain.yaml", 60, 2),
    "small-text": Picture("encoder-scenes/small-text.yaml", 30, 3),
    "storyboard": Picture("storyboard.yaml", 30, 20, (("pause", "1"),)),
    "gradient": Picture("gif-scenes/gradient.yaml", 30, 3),
    "photo": Picture("encoder-scenes/photo.yaml", 30, 3),
    "panned-photo": Picture("encoder-scenes/photo.yaml", 30, 3, (("pan", "40"),)),
}


def as_now(raw: Path, fps: int, quality: Quality, out: Path) -> None:
    frames = np.memmap(raw, np.uint8, "r").reshape(-1, SIZE[0] * SIZE[1] * 3 // 2)
    is_new = [True, *(not np.array_equal(*pair) for pair in pairwise(frames))]
    encoding = Encoding(H264, SIZE, Fraction(fps), quality=quality, has_pauses=not all(is_new))
    chunk = H264Chunk(out.with_name("chunk"), encoding, len(frames))
    for planes, new in zip(frames, is_new, strict=True):
        chunk.write(planes, new, 1)
    chunk.finish()
    mux([("chunk", len(frames))], out, encoding, VideoExtras(), lambda: None)


def as_released(raw: Path, fps: int, quality: Quality, out: Path) -> None:
    source = f"-v error -y -f rawvideo -pix_fmt yuv420p -s {SIZE[0]}x{SIZE[1]} -r {fps} -i".split()
    encoder = f"-c:v libx264 -bf 0 -x264-params cpu-independent=1:stitchable=1 {RELEASED[quality]} -threads 3"
    command = [imageio_ffmpeg.get_ffmpeg_exe(), *source, str(raw), *encoder.split(), str(out)]
    subprocess.run(command, check=True, env={**os.environ, **allocator_settings(SIZE[0] * SIZE[1] * 3 // 2)})


def measure(encode: Callable[[Path], None], raw: Path, out: Path) -> tuple[float, int, float]:
    """CPU seconds, bytes and dB."""
    before = os.times()
    encode(out)
    seconds = sum(os.times()[2:4]) - sum(before[2:4])
    with raw.open("rb") as frames:
        return seconds, out.stat().st_size, psnr(out, frames, "yuv420p", SIZE[0])[1]


def draw(picture: Picture, photo: Path | None, raw: Path) -> None:
    scene = HERE / picture.scene
    if photo and "photo" in picture.scene:
        shutil.copy(photo, raw.with_name("photo.jpg"))
        scene = Path(shutil.copy(scene, raw.parent))
    with raw.open("wb") as file:
        write_frames(file, scene, SIZE[0], picture.fps, picture.seconds, **dict(picture.keys))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pictures", nargs="*", metavar="PICTURE", help=", ".join(PICTURES))
    parser.add_argument("--photo", type=Path, help="without one, the photographs are left out")
    parser.add_argument("--quality", choices=RELEASED, action="append")
    parser.add_argument("--keep", type=Path, help="a folder for the videos")
    options = parser.parse_args()
    print("| Picture | Quality | kB | dB | CPU ÷ 0.1.0's | Size ÷ 0.1.0's | dB more |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for name in options.pictures or [name for name in PICTURES if options.photo or "photo" not in name]:
        with tempfile.TemporaryDirectory() as folder:
            draw(picture := PICTURES[name], options.photo, raw := Path(folder) / "frames.yuv")
            for quality in options.quality or RELEASED:
                new, old = (
                    measure(
                        partial(encode, raw, picture.fps, quality),
                        raw,
                        Path(options.keep or folder) / f"{name}-{quality}-{encode.__name__}.mp4",
                    )
                    for encode in (as_now, as_released)
                )
                ratios = f"{new[0] / old[0]:.2f} | {new[1] / old[1]:.2f} | {new[2] - old[2]:+.1f}"
                print(f"| {name} | {quality} | {new[1] / 1e3:,.0f} | {new[2]:.1f} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
