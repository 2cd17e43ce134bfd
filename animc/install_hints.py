"""Shell commands for error hints: quoting a file name, and installing a package into this Python.

They name the packages themselves: animc is not on PyPI, so "animc[voice]" could fetch a stranger's code.
"""

from __future__ import annotations

import re
import shlex
import shutil
import sys
from importlib.util import find_spec

# As in pyproject.toml, which is not installed.
EXTRAS = {"cluster": "distributed>=2025.1", "slides": "python-pptx>=1.0.2", "voice": "piper-tts>=1.8"}

_PLAIN = re.compile(r"[\w.:/\\-]*")  # what no shell needs quoted


def shell_word(name: str) -> str:
    """A file's name as it has to be typed in a command."""
    if re.fullmatch(r"[\w./-]+", name.replace("\\", "/") if sys.platform == "win32" else name):
        return name
    return f'"{name}"' if sys.platform == "win32" else shlex.quote(name)


def install_hint(requirement: str, *options: str, purpose: str = "to install it") -> str:
    """A hint with the command that installs the requirement, on a line of its own for copying."""
    python = sys.executable
    if sys.platform != "win32":
        # PowerShell takes a command that starts with a quote for a string, so each folder is quoted alone.
        steps = (step if re.fullmatch(r"[\w.-]*", step) else shlex.quote(step) for step in python.split("/"))
        shells = {"run": "/".join(steps)}
    elif _PLAIN.fullmatch(python):
        shells = {"run": python}
    else:  # No quoting suits both.
        literal = re.sub("['‘’‚‛]", r"\g<0>\g<0>", python)
        shells = {"run in PowerShell": f"'{literal}'", "or in the Command Prompt": f'"{python}"'}

    arguments = " ".join([*options, f'"{requirement}"'])
    lines = []
    for heading, quoted in shells.items():
        program = f"& {quoted}" if "PowerShell" in heading else quoted
        if find_spec("pip"):
            commands = [f"{program} -m pip install {arguments}"]
        elif shutil.which("uv"):  # whose environments have no pip
            commands = [f"uv pip install --python {quoted} {arguments}"]
        else:
            commands = [f"{program} -m ensurepip", f"{program} -m pip install {arguments}"]
        lines += [f"{heading}:", *(f"  {command}" for command in commands)]
    return f"{purpose}, " + "\n".join(lines)
