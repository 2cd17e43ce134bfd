"""Limits on scenes inside scenes: no cycles, and a bounded depth, number and total size."""

from __future__ import annotations

import os
from dataclasses import field
from pathlib import Path

from animc import limits
from animc.diagnostics import InputError, Span
from animc.immutable import immutable

_MOST_BYTES = limits.FILE_BYTES  # of the inner scenes' files, each counted as often as it is used


@immutable()
class Nesting:
    """Where a scene stands among scenes that include each other."""

    chain: tuple[str, ...] = ()  # the inner scenes' files, from the outermost to this one
    sizes: list[int] = field(default_factory=list)  # of every inner scene so far; all levels share it

    def enter(self, path: Path, size: int, span: Span) -> Nesting:
        """The nesting inside the file at `path`, of `size` bytes. Raises at a cycle or a limit."""
        name = os.path.normpath(path)
        if name in self.chain:
            loop = " → ".join(Path(each).name for each in (*self.chain[self.chain.index(name) :], name))
            raise InputError(f'"{path.name}" includes itself: {loop}', span)
        limits.require_within(len(self.chain) + 1, limits.SCENE_DEPTH, "scenes inside one another", span)
        if self.full:
            raise InputError([])  # the limit has been reported already
        self.sizes.append(size)
        if self.full:
            limit = f"{limits.INNER_SCENES} scenes and {_MOST_BYTES:,} bytes in all"
            raise InputError(f"too many scenes inside others: the limit is {limit}", span)
        return Nesting((*self.chain, name), self.sizes)

    @property
    def full(self) -> bool:
        return len(self.sizes) > limits.INNER_SCENES or sum(self.sizes) > _MOST_BYTES
