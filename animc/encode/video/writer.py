"""A streaming imageio plugin for video: exact size, tagged BT.709, the same bytes every time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from imageio.core import Request
from imageio.core.v3_plugin_api import PluginV3

from animc.encode.codecs import H264, TAGS, Encoding
from animc.encode.video.ffmpeg import Ffmpeg
from animc.encode.video.h264_chunk import H264Chunk
from animc.encode.video.muxer import REPEATABLE
from animc.encode.video.yuv import Box, YuvFrame

_CONVERT = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+bitexact+full_chroma_int"


class _PlainChunk:
    """For a codec that encodes every frame. `fed` is the size of the frames that it gets."""

    def __init__(self, path: Path, encoding: Encoding, fed: tuple[int, int]) -> None:
        codec, size, alpha = encoding.codec, encoding.size, encoding.alpha
        if codec.full_chroma:
            layout, filters = "rgba", [_CONVERT, f"format=yuv{'a' if alpha else ''}444p10le", TAGS]
        else:
            layout, filters = "yuva420p" if alpha else "yuv420p", [TAGS]
        if fed != size:
            filters.append(f"crop={size[0]}:{size[1]}:0:0:exact=1")
        arguments = [
            *("-f", "rawvideo", "-pix_fmt", layout, "-s", f"{fed[0]}x{fed[1]}"),
            *("-framerate", str(encoding.fps), "-threads", "1", "-i", "pipe:0"),
            *("-filter_threads", "1", "-vf", ",".join(filters)),
            *codec.arguments(encoding.quality),
            *REPEATABLE,
            *("-map_metadata", "-1", "-f", codec.container, f"file:{path.name}"),
        ]
        frame_bytes = None if codec.full_chroma else fed[0] * fed[1] * (5 if alpha else 3) // 2
        self._ffmpeg = ffmpeg = Ffmpeg(arguments, path.parent, frame_bytes)
        self.end_input, self.finish, self.abort = ffmpeg.end_input, ffmpeg.finish, ffmpeg.abort

    def write(self, planes: np.ndarray, is_new: bool, count: int) -> None:
        for _ in range(count):
            self._ffmpeg.feed(planes.data)


class VideoPlugin(PluginV3):
    """For `imageio.v3.imopen(path, "w", plugin=VideoPlugin, ...)`. Takes (height, width, 4) uint8 frames.

    It writes one chunk of `count` frames, for `mux` to join.
    """

    _chunk: H264Chunk | _PlainChunk | None = None

    def __init__(self, request: Request, *, encoding: Encoding, count: int) -> None:
        super().__init__(request)
        self._encoding, self._count, self._path = encoding, count, Path(request.filename)
        self._shape = (encoding.size[1], encoding.size[0], 4)
        self._yuv = None if encoding.codec.full_chroma else YuvFrame(encoding.size, encoding.alpha)

    def write(self, ndimage: Any, changed: Sequence[Box] | None = None, count: int = 1) -> None:
        """It shows for `count` frames. `changed` may promise that it is as the last outside these boxes."""
        if ndimage.shape != self._shape or ndimage.dtype != np.uint8:
            raise ValueError(f"expected a uint8 frame of shape {self._shape}, not {ndimage.shape}")
        if self._chunk is None:  # Not in the constructor, whose errors imageio masks.
            fed = self._yuv.size if self._yuv else self._encoding.size
            if self._encoding.codec == H264:
                self._chunk = H264Chunk(self._path, replace(self._encoding, size=fed), self._count)
            else:
                self._chunk = _PlainChunk(self._path, self._encoding, fed)
        if self._yuv:
            planes = self._yuv.update(ndimage, changed)
            self._chunk.write(planes, self._yuv.is_new, count)
        else:
            self._chunk.write(np.ascontiguousarray(ndimage), True, count)

    def end_input(self) -> None:
        """Says that no more frames follow. `close` then waits for the encoder to finish."""
        if self._chunk:
            self._chunk.end_input()

    def close(self) -> None:
        chunk, self._chunk = self._chunk, None
        if chunk:
            chunk.finish()

    def abort(self) -> None:
        chunk, self._chunk = self._chunk, None
        if chunk:
            chunk.abort()

    # imageio's own versions of these two would finish a video that was interrupted.
    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if kind is None:
            self.close()
        else:
            self.abort()

    def __del__(self) -> None:
        self.abort()
