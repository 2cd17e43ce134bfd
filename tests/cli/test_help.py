"""Help and shell completion."""

import shlex
import subprocess
import sys

import pytest
from click.shell_completion import ShellComplete
from click.testing import CliRunner

from animc.authoring.starters import TEMPLATES
from animc.cli.main import COMMANDS, main
from animc.schema.document import INTEGRATORS


def offered(line):
    *typed, begun = line.split(" ")
    items = ShellComplete(main, {}, "animc", "_ANIMC_COMPLETE").get_completions(typed, begun)
    return [item.value if item.type == "plain" else f"<{item.type}>" for item in items]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", list(COMMANDS)),
        ("pre", ["preview"]),
        ("--v", ["--version"]),
        ("render ", ["<file>"]),
        ("render a.yaml -o ", ["<file>"]),
        ("render a.yaml --qual", ["--quality"]),
        ("render a.yaml --quality ", ["low", "normal", "high"]),
        ("render a.yaml --for g", ["google-slides", "github"]),
        ("preview a.yaml --integrator ", list(INTEGRATORS)),
        ("new ", list(TEMPLATES)),
        ("new spring ", ["<file>"]),
    ],
)
def test_completion(line, expected):
    assert offered(line) == expected


@pytest.mark.parametrize(
    ("shell", "word"), [("bash", "complete "), ("zsh", "compdef "), ("fish", "complete ")]
)
def test_each_shell_gets_its_script(shell, word):
    result = CliRunner().invoke(main, env={"_ANIMC_COMPLETE": f"{shell}_source"}, prog_name="animc")
    assert result.exit_code == 0 and word in result.stdout


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples_that_the_command_accepts(name):
    examples = CliRunner().invoke(main, [name, "--help"]).stdout.partition("Examples:")[2].splitlines()
    lines = [line.strip().split("  ")[0] for line in examples if line.strip().startswith(f"animc {name}")]
    assert lines
    context = main.make_context("animc", [name])
    for line in lines:
        main.get_command(context, name).make_parser(context).parse_args(shlex.split(line)[2:])


def test_help_imports_nothing_heavy():
    code = """
import sys
from animc.cli.main import COMMANDS, main
for name in COMMANDS:
    main([name, "--help"], standalone_mode=False)
sys.exit(" ".join({"numpy", "PIL", "yaml", "rich", "imageio"} & set(sys.modules)) or None)
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
