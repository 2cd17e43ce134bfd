"""Formats counts, picture sizes and file sizes for messages."""

from __future__ import annotations


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def format_size(size: tuple[int, int]) -> str:
    return f"{size[0]}x{size[1]}"


def format_bytes(count: int) -> str:
    for unit, factor in (("GB", 1_000_000_000), ("MB", 1_000_000), ("kB", 1000)):
        if count >= factor * 0.9995:
            return f"{count / factor:.3g} {unit}"
    return f"{count} bytes"
