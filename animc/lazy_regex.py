"""Regular expressions that compile on first use. Most are for rare mistakes, and would slow every start."""

from __future__ import annotations

import re
from typing import Any, cast


class _LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        found = vars(self)[name] = getattr(re.compile(self.pattern, self._flags), name)
        return found


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Call its methods; the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _LazyPattern(pattern, flags))
