"""Puts repeated frames into x264's streams, whose frames have one slice and refer only to the one before."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

_START = b"\0\0\1"  # of each NAL unit
_P_SLICE, _IDR_SLICE = 1, 5  # types of NAL unit
# In a P frame, frame_num follows the NAL header and seven bits of the slice header. A bit that is set comes
# soon after it, so changing it never calls for an emulation prevention byte.
_NUMBER_AT, _NUMBER_SHIFT, _NUMBERS = len(_START) + 2, 5, 16


def coded_frames(stream: bytes) -> Iterator[bytes]:
    """Each frame of an Annex B stream, with the parameter sets that precede it."""
    frame = b""
    for unit in stream.split(_START)[1:]:
        frame += b"\0" + _START + unit.rstrip(b"\0")
        if unit[0] & 31 in (_P_SLICE, _IDR_SLICE):
            yield frame
            frame = b""


def with_repeats(
    frames: Sequence[bytes], places: Sequence[int], count: int, key_interval: int, skip: Callable[[], bytes]
) -> Iterator[bytes]:
    """`count` frames, with those given at their `places`. `skip` gives a P frame that changes nothing.

    Where a key frame is due and none is given, the picture must not have changed since the last. That one is
    then copied, with the frames that refined it, so that a player can seek in a long pause.
    """
    group: list[bytes] = []  # from the last key frame on
    number, last = 0, frames[0]
    for frame, place, end in zip(frames, places, [*places[1:], count], strict=True):
        group = [frame] if _is_key(frame) else [*group, frame]
        waiting = [frame]
        # A copy must be whole before the next frame refers to it, so the last may have to come early.
        due = range(place - place % key_interval + key_interval, min(end, count - 1), key_interval)
        copies = {min(index, end - len(group) - 1) for index in due}
        for index in range(place, end):
            if index in copies and not waiting and not _is_key(last):
                waiting = group[::-1]
            last = waiting.pop() if waiting else skip()
            number = 0 if _is_key(last) else (number + 1) % _NUMBERS
            yield last if _is_key(last) else _numbered(last, number)


def _is_key(frame: bytes) -> bool:
    return frame[_NUMBER_AT - 1] & 31 != _P_SLICE


def _numbered(frame: bytes, number: int) -> bytes:
    bits = int.from_bytes(frame[_NUMBER_AT : _NUMBER_AT + 2], "big") & ~((_NUMBERS - 1) << _NUMBER_SHIFT)
    return frame[:_NUMBER_AT] + (bits | number << _NUMBER_SHIFT).to_bytes(2, "big") + frame[_NUMBER_AT + 2 :]
