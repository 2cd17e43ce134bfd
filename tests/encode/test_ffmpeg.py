import numpy as np
import pytest

from animc.diagnostics import RunError
from animc.encode.video.ffmpeg import Ffmpeg

COPY = ["-f", "u8", "-i", "pipe:0", "-c", "copy", "-f", "u8", "copy.raw"]


def test_a_buffer_may_be_changed_as_soon_as_it_is_fed(tmp_path):
    random, buffer, sent = np.random.default_rng(3), np.empty(3_110_400, np.uint8), b""
    with Ffmpeg(COPY, tmp_path) as ffmpeg:
        for size in (3_110_400, 5, 1 << 20, (1 << 20) + 1):
            buffer[:size] = random.integers(1, 256, size, np.uint8)
            sent += buffer[:size].tobytes()
            ffmpeg.feed(buffer[:size].data)
            buffer[:] = 0
    assert (tmp_path / "copy.raw").read_bytes() == sent


def test_an_encoder_that_stops_reading_is_an_error(tmp_path):
    with (
        pytest.raises(RunError, match="ended before the last frame"),
        Ffmpeg(["-version"], tmp_path) as ffmpeg,
    ):
        ffmpeg.feed(memoryview(bytes(3 << 20)))
