"""What the rewriting of a formula depends on, and siunitx's options for it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from animc.diagnostics import did_you_mean
from animc.text.errors import TextError
from animc.text.maths.expansion.traced import Traced

_OPTIONS: dict[str, dict[str, dict[str, str]]] = {  # for each option and value, the settings that it changes
    "per-mode": {
        "power": {"per": "power"},
        "reciprocal": {"per": "power"},
        "symbol": {"per": "symbol"},
        "fraction": {"per": "fraction"},
    },
    "output-decimal-marker": {mark: {"decimal": mark} for mark in ".,"},
    "exponent-product": {sign: {"times": sign} for sign in (r"\cdot", r"\times")},
    "inter-unit-product": {sign: {"between_units": sign} for sign in (r"\cdot", r"\,")},
    "locale": {
        "DE": {"decimal": ",", "times": r"\cdot"},
        "FR": {"decimal": ",", "times": r"\times"},
        **{code: {"decimal": ".", "times": r"\times"} for code in ("UK", "US")},
    },
    "separate-uncertainty": {"true": {}},
    "uncertainty-mode": {"separate": {}},
}
_OPTION = re.compile(r"(?:\{[^{}]*\}|\\.|[^,])+")


class RewriteSettings(NamedTuple):
    rewrite: Callable[[Traced, RewriteSettings], Traced]  # for the ordinary maths in an argument
    plain: bool  # the result is for subtitles, so it needs no typographic spaces
    decimal: str
    per: str = "power"
    times: str = r"\times"
    between_units: str = r"\,"
    depth: int = 0

    def maths(self, latex: Traced) -> Traced:
        return self.rewrite(latex, self)

    def deeper(self, latex: Traced) -> RewriteSettings:
        if self.depth >= 20:
            raise TextError("the formula is nested too deeply", "split it into parts", latex.text[:20])
        return self._replace(depth=self.depth + 1)

    def with_options(self, written: str) -> RewriteSettings:
        changed = self
        for option in filter(str.strip, _OPTION.findall(written)):
            key, _, value = (part.strip() for part in option.partition("="))
            if key not in _OPTIONS:
                hint = did_you_mean(key, _OPTIONS) or f"remove it; the options are {', '.join(_OPTIONS)}"
                raise TextError(f'unknown option "{key}" for numbers and units', hint, key)
            value = re.sub(r"[{}\s]|\\ensuremath", "", value) or "true"
            if value not in _OPTIONS[key]:
                raise TextError(f'{key} cannot be "{value}"', f"choose from {'  '.join(_OPTIONS[key])}", key)
            changed = changed._replace(**_OPTIONS[key][value])  # type: ignore[arg-type]
        return changed
