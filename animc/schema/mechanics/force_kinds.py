"""The kinds of force in a free-body diagram, with their colours and their symbols in each language."""

from __future__ import annotations

# In the order in which `next` shows them, each with the accent of the standard themes that it has.
FORCE_COLORS = {
    "weight": "accent2",
    "attraction": "accent2",
    "push": "ink",
    "electric": "accent6",
    "magnetic": "accent7",
    "spring": "accent5",
    "tension": "accent1",
    "hinge": "accent8",
    "normal": "accent3",
    "friction": "accent4",
    "drag": "muted",
}
COMPONENTS = "components"  # the part that holds these two
PARALLEL, PERPENDICULAR = "parallel", "perpendicular"

_ENGLISH = {
    "weight": r"F_\mathrm{g}",
    "attraction": r"F_\mathrm{G}",
    "push": "F",
    "electric": "F_E",
    "magnetic": "F_B",
    "spring": r"F_\mathrm{s}",
    "tension": r"F_\mathrm{T}",
    "hinge": r"F_\mathrm{H}",
    "normal": r"F_\mathrm{N}",
    "friction": r"F_\mathrm{f}",
    "drag": r"F_\mathrm{D}",
}
_SINGLE_LETTERS = {"weight": "mg", "normal": "N", "friction": "f", "tension": "T", "hinge": "R"}
_DIFFERENCES = {
    "de": {
        "weight": r"F_\mathrm{G}",
        "electric": r"F_\mathrm{el}",
        "magnetic": r"F_\mathrm{L}",
        "spring": r"F_\mathrm{F}",
        "tension": r"F_\mathrm{S}",
        "hinge": r"F_\mathrm{Lager}",
        "friction": r"F_\mathrm{R}",
        "drag": r"F_\mathrm{W}",
    },
    "ru": _SINGLE_LETTERS
    | {
        "attraction": r"F_\text{тяг}",
        "electric": r"F_\text{эл}",
        "magnetic": r"F_\text{Л}",
        "spring": r"F_\text{упр}",
        "friction": r"F_\text{тр}",
        "drag": r"F_\text{сопр}",
    },
    "he": _SINGLE_LETTERS | {"spring": r"F_\mathrm{sp}"},
    "ja": _SINGLE_LETTERS,
}


def _without_region(language: str | None) -> str:
    return (language or "en").partition("-")[0]


def symbol_of(kind: str, language: str | None) -> str:
    """As LaTeX."""
    return _DIFFERENCES.get(_without_region(language), {}).get(kind, _ENGLISH[kind])


def newton_in(language: str | None) -> str:
    return "\N{CYRILLIC CAPITAL LETTER EN}" if _without_region(language) == "ru" else "N"
