import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from animc.encode.video.pipe import Pipe

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lends memory to a pipe")


def received(sizes, lends=True, prepare=lambda pipe: None):
    """Whether a slow reader gets each message as it was, though its buffer is overwritten once reclaimed."""
    random, buffer, sent = np.random.default_rng(3), np.empty(max(sizes), np.uint8), bytearray()
    reading, writing = os.pipe()

    def read():
        content = bytearray()
        with open(reading, "rb", buffering=0) as file:
            while part := file.read(300_001):
                content += part
                time.sleep(0.001)
        return content

    with ThreadPoolExecutor(1) as pool:
        content = pool.submit(read)
        with open(writing, "wb", buffering=0) as file:
            prepare(pipe := Pipe(file, lends))
            for size in sizes:
                buffer[:size] = random.integers(1, 256, size, np.uint8)
                sent += buffer[:size].tobytes()
                pipe.lend(buffer[:size].data)
                pipe.reclaim()
                buffer[:] = 0
        return content.result() == sent


@pytest.mark.parametrize("lends", [False, True])
def test_a_buffer_may_be_changed_as_soon_as_it_is_reclaimed(lends):
    assert received([3_110_400, 3_110_400, 5, 1 << 20, (1 << 20) + 1, 2_097_153], lends)


@on_linux
def test_reclaiming_does_not_wait_for_a_reader_that_has_gone():
    reading, writing = os.pipe()
    with ThreadPoolExecutor(1) as pool, open(writing, "wb", buffering=0) as file:
        with open(reading, "rb", buffering=0) as reader:
            part = pool.submit(reader.read, 1 << 19)
            (pipe := Pipe(file, lends=True)).lend(np.ones((1 << 20) + 1, np.uint8).data)
            assert part.result()
        pipe.reclaim()


@on_linux
def test_where_lending_is_forbidden_it_writes():
    def forbid(pipe):
        lend = pipe._vmsplice
        pipe._vmsplice = lambda descriptor, *rest: lend(-1, *rest)

    assert received([3_110_400] * 2, prepare=forbid)


def test_a_reader_that_has_gone_is_an_error():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb", buffering=0) as file, pytest.raises(OSError):
        Pipe(file, lends=True).lend(np.ones(3 << 20, np.uint8).data)
