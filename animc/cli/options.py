"""Options shared by the commands, such as --set and --jobs, and loading a scene with them."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from animc.cli.messages import say
from animc.diagnostics import InputError

if TYPE_CHECKING:
    from animc.pipeline.loaded_scene import LoadedScene

V = TypeVar("V")

# The flag, the key that it sets, what it takes, and its help.
_SHORTHANDS = (
    ("dt", "dt", "TIME", "The simulation's step, such as 0.01 or 1/240."),
    ("fps", "fps", "N", "Frames per second."),
    ("duration", "duration", "TIME", "The video's length, such as 5, 500ms or 1:30."),
    ("seed", "seed", "N", "The seed of all randomness."),
    ("integrator", "integrator", "NAME", "euler, symplectic_euler, verlet, rk4 or adaptive."),
    ("lang", "language", "CODE", "The language of the scene's texts, such as de."),
)


def scene_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Adds --set and its shorthands to a command, which receives them as `overrides: dict[str, str]`."""

    @functools.wraps(function)
    def with_overrides(*args: Any, assignments: tuple[str, ...], **options: Any) -> Any:
        overrides = dict(map(_split, assignments))
        for flag, key, _, _ in _SHORTHANDS:
            if (value := options.pop(flag)) is not None:
                if overrides.get(key, value) != value:
                    raise InputError(f"--{flag} and --set {key} disagree", hint="give only one of them")
                overrides[key] = value
        return function(*args, overrides=overrides, **options)

    for flag, _, metavar, text in reversed(_SHORTHANDS):
        click.option(f"--{flag}", metavar=metavar, help=text)(with_overrides)
    return click.option(
        "--set",
        "assignments",
        metavar="NAME=VALUE",
        multiple=True,
        help="Override a param, the theme or the design size, as in size=1080x1920. Repeats.",
    )(with_overrides)


jobs_option = click.option(
    "--jobs", metavar="N", type=click.IntRange(min=1), help="Processes. [default: the usable cores]"
)


def read_option(flag: str, parse: Callable[..., V], text: str, *more: Any) -> V:
    """Parses an option's text, and names the option in any error."""
    try:
        return parse(text, *more)
    except InputError as error:
        problem = error.diagnostics[0]
        raise InputError(f"{flag}: {problem.message}", hint=problem.hint) from None


def _split(assignment: str) -> tuple[str, str]:
    name, equals, value = assignment.partition("=")
    if not (equals and name.strip()):
        raise InputError(f'--set needs NAME=VALUE, not "{assignment}"', hint="for example: --set alpha=30")
    return name.strip(), value


def open_scene(path: Path, overrides: Mapping[str, str]) -> LoadedScene:
    """Loads a scene, and prints its warnings, also those that simulating it finds later."""
    from animc.pipeline.loaded_scene import load_scene

    scene = load_scene(path, overrides)
    for warning in scene.warnings:
        say(warning)
    scene.listen(say)
    return scene
