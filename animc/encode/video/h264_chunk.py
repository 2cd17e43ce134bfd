"""Encodes one chunk as a bare H.264 stream. x264 sees only what changes; repeats are put in after."""

from __future__ import annotations

import struct
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np

from animc.encode.codecs import LONGEST_GROUP, TAGS, Encoding
from animc.encode.video import x264
from animc.encode.video.ffmpeg import Ffmpeg
from animc.encode.video.h264_stream import coded_frames, with_repeats
from animc.encode.video.muxer import REPEATABLE

_MOST_ZONED = 3000  # frames; more would pass the length of a command line on Windows
_TICKS = 25  # a second. Frames reach ffmpeg as IVF, the simplest container with times; a tick is a frame.


class H264Chunk:
    """`encoding.size` is even. It takes `count` frames, as planar YUV."""

    def __init__(self, path: Path, encoding: Encoding, count: int) -> None:
        self._path, self._encoding, self._count = path, encoding, count
        self._key_interval = -(-count // -(-count // LONGEST_GROUP))  # equal groups
        self._ffmpeg: Ffmpeg | None = None
        self._stream = b""  # from an encoder that has finished
        self._with_crf = x264.needs_crf(encoding)
        self._places: list[int] = []  # of the frames that were fed
        self._next = self._first_fed = 0  # the next frame's place; the present encoder's first in `_places`
        self._changed_since_key = False
        self._unsettled = 0  # how many repeats the encoder still needs, to give the picture its full quality

    def write(self, planes: np.ndarray, is_new: bool, count: int) -> None:
        """`count` frames of one picture, which may be the same as the last."""
        self._changed_since_key |= is_new
        needs_all = x264.references(self._encoding) > 1 and self._next + count < self._count
        for place in range(self._next, self._next + count):
            if is_new or needs_all or self._unsettled or (self._changed_since_key and self._takes_key(place)):
                self._feed(planes, place, is_new)
                is_new = False
        self._next += count

    def _takes_key(self, place: int) -> bool:
        """Not the last frame, as two key frames in a row would need different numbers."""
        return place % self._key_interval == 0 and place < self._count - 1

    def _feed(self, planes: np.ndarray, place: int, is_new: bool) -> None:
        if self._ffmpeg is None or self._turns_shaded(planes, place):
            self._begin(planes, place)
        assert self._ffmpeg
        fed = len(self._places) - self._first_fed
        self._places.append(place)
        _send(self._ffmpeg, planes.data, place - self._places[self._first_fed])
        is_key = fed == 0 or self._takes_key(place)
        self._changed_since_key &= not is_key
        if self._with_crf:
            self._unsettled = x264.LOOKAHEAD if is_new or is_key else max(self._unsettled - 1, 0)
        else:
            self._unsettled = 0 if is_key else -fed % x264.REFRESH

    def _turns_shaded(self, planes: np.ndarray, place: int) -> bool:
        """It is asked only now and then, and never next to a key frame from another encoder."""
        is_due = len(self._places) % x264.REFRESH == 0 and not self._takes_key(place - 1)
        return not self._with_crf and is_due and place < self._count - 1 and self._is_shaded(planes)

    def _is_shaded(self, planes: np.ndarray) -> bool:
        width, height = self._encoding.size
        return x264.is_shaded(planes[: width * height].reshape(height, width))

    def _begin(self, planes: np.ndarray, place: int) -> None:
        self._finish_encoder()
        self._with_crf = self._with_crf or self._is_shaded(planes)
        self._first_fed = len(self._places)
        number = f"(round(t*{_TICKS})+{place})"
        keys = f"expr:not(mod({number},{self._key_interval}))*lt({number},{self._count - 1})"
        arguments = x264.x264_arguments(self._encoding, self._with_crf, min(self._count, _MOST_ZONED))
        self._ffmpeg = _start(self._path, self._encoding, [*arguments, "-force_key_frames", keys])

    def _finish_encoder(self) -> None:
        ffmpeg, self._ffmpeg = self._ffmpeg, None
        if ffmpeg:
            ffmpeg.finish()
            self._stream += self._path.read_bytes()

    def end_input(self) -> None:
        if self._ffmpeg:
            self._ffmpeg.end_input()

    def finish(self) -> None:
        self._finish_encoder()
        frames, skip = list(coded_frames(self._stream)), partial(_skip_frame, self._encoding)
        with self._path.open("wb") as file:
            file.writelines(with_repeats(frames, self._places, self._next, self._key_interval, skip))

    def abort(self) -> None:
        if self._ffmpeg:
            self._ffmpeg.abort()


def _start(path: Path, encoding: Encoding, arguments: list[str]) -> Ffmpeg:
    width, height = encoding.size
    ffmpeg = Ffmpeg(
        [
            *("-f", "ivf", "-probesize", "32", "-threads", "1", "-i", "pipe:0"),
            *("-filter_threads", "1", "-vf", TAGS, "-fps_mode", "passthrough"),
            *(*arguments, *REPEATABLE, "-f", "h264", f"file:{path.name}"),
        ],
        path.parent,
        width * height * 3 // 2,
    )
    ffmpeg.feed(memoryview(struct.pack("<4sHH4sHHIIQ", b"DKIF", 0, 32, b"I420", width, height, _TICKS, 1, 0)))
    return ffmpeg


@cache
def _skip_frame(encoding: Encoding) -> bytes:
    """A P frame that skips every block. x264 writes one for flat grey, which it has stored without loss."""
    grey = bytes([128]) * (encoding.size[0] * encoding.size[1] * 3 // 2)
    with tempfile.TemporaryDirectory(prefix="animc-") as folder:
        path = Path(folder) / "grey.h264"
        with _start(path, encoding, x264.x264_arguments(encoding, x264.needs_crf(encoding), 2)) as ffmpeg:
            for tick in range(2):
                _send(ffmpeg, memoryview(grey), tick)
        return list(coded_frames(path.read_bytes()))[1]


def _send(ffmpeg: Ffmpeg, planes: memoryview, tick: int) -> None:
    ffmpeg.feed(memoryview(struct.pack("<IQ", planes.nbytes, tick)))
    ffmpeg.feed(planes)
