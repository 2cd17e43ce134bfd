"""x264's settings for drawings and for shaded pictures, and the test that tells the two apart.

A constant quantiser needs no look-ahead, which is half of x264's work on a drawing. On gradients and moving
photographs it loses to CRF, whose adaptive quantisation spends bits where they show.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from animc.encode.codecs import X264_CRF, Encoding, Quality
from animc.portable_math import ln

LOOKAHEAD = 10  # frames, with CRF; looking further costs memory
# With a constant quantiser, one frame in so many is finer, which clears what fades leave behind.
REFRESH = 10

_QP_AT_60_FPS: Mapping[Quality, int] = {"low": 29, "normal": 27}
_QP_FOR_DOUBLE_FPS = 2.4  # as with CRF, a frame that shows for longer gets more bits
_REFRESH_GAIN = 6  # QP
_KEY_RATIO = 2  # makes key frames as fine, which they must be: x264 lets no frame be finer
_DEAD_ZONE = 24  # x264's is 21; it saves the bytes that the finer colour takes
_SEARCH = "me=dia:subme=1:partitions=p8x8"  # A closer search takes 15% longer, for 5% of the size.

# Without B-frames and weights, a repeated frame can be put in. Key frames are forced from outside.
_STRUCTURE = "bframes=0:weightp=0:scenecut=0:keyint=infinite"
_ALWAYS = f"cpu-independent=1:stitchable=1:chromaloc=1:chroma-qp-offset=-1:force-cfr=1:{_STRUCTURE}"
_GENTLE_STEP = 6  # levels of luma, from one macroblock to the next
_SHADED_SHARE = 0.1  # A translucent crowd has 3% of gentle steps, and a photograph 18% or more.
_MACROBLOCK = 16  # px


def needs_crf(encoding: Encoding) -> bool:
    """Whatever the picture. At high quality no one quantiser suits both plots and crowds."""
    return encoding.crf is not None or encoding.quality not in _QP_AT_60_FPS


def references(encoding: Encoding) -> int:
    """More than one makes a slow pan far smaller, but then no frame can be put in before another."""
    return 3 if encoding.quality == "high" and not encoding.has_pauses else 1


def is_shaded(luma: np.ndarray) -> bool:
    """Whether much of the picture changes in gentle steps. A drawing is flat, with sharp edges."""
    samples = luma[::_MACROBLOCK, ::_MACROBLOCK].astype(np.int16)
    corner = samples[:-1, :-1]
    steps = np.maximum(abs(samples[1:, :-1] - corner), abs(samples[:-1, 1:] - corner))
    return bool(np.count_nonzero((steps > 0) & (steps <= _GENTLE_STEP)) > _SHADED_SHARE * steps.size)


def x264_arguments(encoding: Encoding, with_crf: bool, most_frames: int) -> list[str]:
    """Both kinds give the same parameter sets, so that one stream can hold both."""
    fps = encoding.fps.limit_denominator(10_000)
    if with_crf:
        rate = f"crf={encoding.crf or X264_CRF[encoding.quality]}:rc-lookahead={LOOKAHEAD}"
    else:
        qp = _QP_AT_60_FPS[encoding.quality] + round(
            _QP_FOR_DOUBLE_FPS * ln(max(float(fps), 1.0) / 60) / ln(2.0)
        )
        zones = "/".join(
            f"{n},{n},q={qp - _REFRESH_GAIN}" for n in range(REFRESH, most_frames + REFRESH + 1, REFRESH)
        )
        rate = f"{_SEARCH}:deadzone-inter={_DEAD_ZONE}:qp={qp}:ipratio={_KEY_RATIO}:zones={zones}"
    parameters = f"{_ALWAYS}:ref={references(encoding)}:fps={fps.numerator}/{fps.denominator}:{rate}"
    return [*encoding.codec.arguments(encoding.quality), "-x264-params", parameters]
