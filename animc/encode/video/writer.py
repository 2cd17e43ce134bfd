"""A streaming imageio plugin for video: exact size, tagged BT.709, the same bytes every time."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from imageio.core import Request
from imageio.core.v3_plugin_api import PluginV3

from animc.encode.codecs import Codec, Quality
from animc.encode.video.ffmpeg import Ffmpeg
from animc.encode.video.muxer import REPEATABLE
from animc.encode.video.yuv import Box, YuvFrame

_TAGS = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"
_CONVERT = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+bitexact+full_chroma_int"


class VideoPlugin(PluginV3):
    """For `imageio.v3.imopen(path, "w", plugin=VideoPlugin, ...)`. Takes (height, width, 4) uint8 frames."""

    _ffmpeg: Ffmpeg | None = None

    def __init__(
        self,
        request: Request,
        *,
        codec: Codec,
        size: tuple[int, int],
        fps: Fraction,
        alpha: bool = False,
        quality: Quality = "normal",
        crf: int | None = None,
    ) -> None:
        super().__init__(request)
        self._shape = (size[1], size[0], 4)
        self._path = Path(request.filename)
        self._yuv = None if codec.full_chroma else YuvFrame(size, alpha)
        if self._yuv is None:
            layout, fed = "rgba", size
            filters = [_CONVERT, f"format=yuv{'a' if alpha else ''}444p10le", _TAGS]
        else:
            layout, fed = "yuva420p" if alpha else "yuv420p", self._yuv.size
            filters = [_TAGS]
            if fed != size and not codec.needs_even_size:
                filters.append(f"crop={size[0]}:{size[1]}:0:0:exact=1")
        self._arguments = [
            *("-f", "rawvideo", "-pix_fmt", layout, "-s", f"{fed[0]}x{fed[1]}", "-framerate", str(fps)),
            *("-threads", "1", "-i", "pipe:0"),
            *("-filter_threads", "1", "-vf", ",".join(filters)),
            *codec.arguments(quality, crf),
            *REPEATABLE,
            *("-map_metadata", "-1", "-f", codec.container, f"file:{self._path.name}"),
        ]

    def write(self, ndimage: Any, changed: Sequence[Box] | None = None) -> None:
        """`changed` may promise that the frame is as the last one outside these boxes."""
        if ndimage.shape != self._shape or ndimage.dtype != np.uint8:
            raise ValueError(f"expected a uint8 frame of shape {self._shape}, not {ndimage.shape}")
        if self._ffmpeg is None:  # Not in the constructor, whose errors imageio masks.
            self._ffmpeg = Ffmpeg(self._arguments, self._path.parent, self._yuv.nbytes if self._yuv else None)
        if self._yuv:
            self._ffmpeg.feed(self._yuv.update(ndimage, changed).data)
        else:
            self._ffmpeg.feed(np.ascontiguousarray(ndimage).data)

    def end_input(self) -> None:
        """Says that no more frames follow. `close` then waits for the encoder to finish."""
        if self._ffmpeg:
            self._ffmpeg.end_input()

    def close(self) -> None:
        ffmpeg, self._ffmpeg = self._ffmpeg, None
        if ffmpeg:
            ffmpeg.finish()

    def abort(self) -> None:
        ffmpeg, self._ffmpeg = self._ffmpeg, None
        if ffmpeg:
            ffmpeg.abort()

    # imageio's own versions of these two would finish a video that was interrupted.
    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if kind is None:
            self.close()
        else:
            self.abort()

    def __del__(self) -> None:
        self.abort()
