"""The `animc` command: finds the subcommand, and turns whatever goes wrong into a message and a status."""

from __future__ import annotations

import atexit
import gc
import os
import sys
from contextlib import suppress
from copy import copy
from importlib import import_module
from typing import Any

import click
from click.shell_completion import CompletionItem

from animc.cli.messages import discard_unwritable_output, make_streams_forgiving, say
from animc.diagnostics import AnimcError, Diagnostic, did_you_mean
from animc.files.interrupts import unwinding_on_termination
from animc.gc_tuning import collect_garbage_rarely
from animc.install_hints import shell_word
from animc.version import VERSION

# Each is the `command` of the module of its name, which is imported only when it is run.
COMMANDS = {
    "render": "Render a scene to a video, a GIF or pictures.",
    "data": "Print a scene's simulation as CSV.",
    "check": "Validate scenes, simulate them and run their checks.",
    "test": "Compare scenes with their goldens.",
    "batch": "Render many scenes, but only what changed.",
    "preview": "Show a scene in the browser, and follow its changes.",
    "sheet": "Put frames with their times on one page.",
    "new": "Write a commented scene to start from.",
    "trace": "Run a Python program, and record it for a scene to show.",
    "schema": "Print the JSON Schema of scene files, for editors.",
}

# Options that take any text, to give their own errors, but for which a shell should offer these words.
_COMPLETIONS = {
    "--integrator": ("euler", "symplectic_euler", "verlet", "rk4", "adaptive"),
    "--quality": ("low", "normal", "high"),
    "--for": ("google-slides", "powerpoint", "github", "youtube"),
}
_EXAMPLES = """\b
Examples:
  animc new ball.yaml                     a scene to start from
  animc preview ball.yaml                 see it as you edit it
  animc render ball.yaml -o ball.gif      write a GIF

Run animc COMMAND --help for a command's options and examples.
"""

_INTERRUPTED = 130
_BROKEN_PIPE = 141  # as a shell reports a program that SIGPIPE ended


def _note_debug(context: click.Context, option: click.Parameter, given: bool) -> None:
    if given:
        context.meta["animc.debug"] = True


_debug_option = click.option(
    "--debug",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_note_debug,
    help="Show the traceback of an error.",
)


class _Animc(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            is_scene = cmd_name.lower().endswith((".yaml", ".yml", ".toml"))
            hint = (
                f"to render it, run: animc render {shell_word(cmd_name)}"
                if is_scene
                else did_you_mean(cmd_name, COMMANDS)
            )
            raise click.UsageError(f'unknown command "{cmd_name}"' + (f"; {hint}" if hint else ""), ctx)
        command: click.Command = import_module(f"animc.cli.{cmd_name}").command
        if not any(parameter.name == "debug" for parameter in command.params):
            _debug_option(command)
        return _completing(command) if ctx.resilient_parsing else command

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """Offers the commands without importing them."""
        names = [
            CompletionItem(name, help=job) for name, job in COMMANDS.items() if name.startswith(incomplete)
        ]
        return names + click.Command.shell_complete(self, ctx, incomplete)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def main(self, *args: Any, **kwargs: Any) -> Any:
        make_streams_forgiving()
        # animc does no linear algebra, and numpy starts faster without a thread for each core.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        collect_garbage_rarely()
        atexit.register(gc.freeze)  # spares a last search for garbage through every module
        # On Windows click would expand ~, $ and % in every argument, formulas included.
        return super().main(*args, **{"windows_expand_args": False, **kwargs})

    def invoke(self, ctx: click.Context) -> Any:
        with unwinding_on_termination():
            try:
                result = super().invoke(ctx)
                sys.stdout.flush()
                return result
            except (click.exceptions.Exit, click.exceptions.NoArgsIsHelpError):
                raise
            except BrokenPipeError:
                discard_unwritable_output()
                ctx.exit(_BROKEN_PIPE)
            except (Exception, KeyboardInterrupt) as error:
                if ctx.meta.get("animc.debug"):
                    import traceback

                    traceback.print_exc()
                message, status = _explain(error)
                with suppress(OSError):
                    say(message)
                ctx.exit(status)


def _completing(command: click.Command) -> click.Command:
    """A copy of the command that knows the words of its options."""
    command = copy(command)
    command.params = list(map(copy, command.params))
    for parameter in command.params:
        if words := _COMPLETIONS.get(parameter.opts[-1]):
            parameter.type = click.Choice(words)
    return command


def _explain(error: BaseException) -> tuple[object, int]:
    if isinstance(error, AnimcError):
        return error, error.exit_status
    if isinstance(error, KeyboardInterrupt | click.Abort):
        return "interrupted", _INTERRUPTED
    if isinstance(error, click.ClickException):
        text, context = error.format_message(), getattr(error, "ctx", None)
        hint = f"see: {context.command_path} --help" if context else None
        return Diagnostic(text[:1].lower() + text[1:], hint=hint), error.exit_code
    if isinstance(error, MemoryError):
        return Diagnostic("out of memory", hint="try a smaller --size or fewer --jobs"), 1
    if isinstance(error, OSError) and error.strerror:
        discard_unwritable_output()
        return Diagnostic(error.strerror.lower() + (f': "{error.filename}"' if error.filename else "")), 1
    hint = "this is a fault in animc; run it again with --debug, and report what that prints"
    return Diagnostic(f"unexpected {type(error).__name__}: {error}"[:500], hint=hint), 1


@click.group(
    "animc",
    cls=_Animc,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=_EXAMPLES,
)
@click.version_option(VERSION, prog_name="animc", message="%(prog)s %(version)s")
@_debug_option
def main() -> None:
    """Turn short YAML or TOML scenes into lesson videos and GIFs."""
