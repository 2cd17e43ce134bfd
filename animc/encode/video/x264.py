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
REFRESH = (
    10  # With a constant quantiser, one frame in so many is finer, which clears what fades leave behind.
)

_QP_AT_60_FPS: Mapping[Quality, int] = {"low": 30, "normal": 27, "high": 22}
_QP_FOR_DOUBLE_FPS = 2.4  # as with CRF, a frame that shows for longer gets more bits
_REFRESH_GAIN = 6  # QP
_KEY_RATIO = 2.5  # makes key frames 8 QP finer; x264 lets no frame be finer than they are

# With one reference and no weights, a repeated frame can go anywhere. Key frames are forced from outside.
_STRUCTURE = "bframes=0:ref=1:weightp=0:scenecut=0:keyint=infinite"
_ALWAYS = f"cpu-independent=1:stitchable=1:chromaloc=1:force-cfr=1:{_STRUCTURE}"
_GENTLE_STEP = 6  # levels of luma
_SHADED_SHARE = 0.25
_SPACING = 8  # px between the samples that are compared


def is_shaded(luma: np.ndarray) -> bool:
    """Whether much of the picture changes in gentle steps. A drawing is flat, with sharp edges."""
    samples = luma[::_SPACING, ::_SPACING].astype(np.int16)
    far = max(1, min(samples.shape) // 16)  # a faint gradient has wide, flat bands
    corner = samples[:-far, :-far]
    steps = np.maximum(abs(samples[far:, :-far] - corner), abs(samples[:-far, far:] - corner))
    return np.count_nonzero((steps > 0) & (steps <= _GENTLE_STEP * far)) > _SHADED_SHARE * steps.size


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
        rate = f"qp={qp}:ipratio={_KEY_RATIO}:zones={zones}"
    parameters = f"{_ALWAYS}:fps={fps.numerator}/{fps.denominator}:{rate}"
    return [*encoding.codec.arguments(encoding.quality), "-x264-params", parameters]
