"""Types the README's set-up and the tutorial's commands into each named shell, in a copy of the project."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def set_up(language: str) -> list[str]:
    blocks = BLOCK.findall((ROOT / "README.md").read_text(encoding="utf-8"))
    lines = next(text for kind, text in blocks if kind == language).splitlines()
    if language == "powershell" and sys.platform != "win32":  # Only the names of things differ here.
        lines = [re.sub("^py ", "python3 ", line).replace(r"\Scripts", "/bin") for line in lines]
        lines = [line.replace("\\", "/").replace(";", ":").replace("env:Path", "env:PATH") for line in lines]
    return lines


def tutorial(folder: Path) -> list[str]:
    """Saves each scene under the name that the page last gave, and returns the commands that end."""
    page, lines = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8"), []
    for block in BLOCK.finditer(page):
        if block[1] == "yaml":
            name = re.findall(r"as `(\S+\.yaml)`", page[: block.start()])[-1]
            (folder / name).write_text(block[2], encoding="utf-8")
        else:
            lines += [line for line in block[2].splitlines() if not line.startswith("animc preview")]
    return lines


def run(shell: str, folder: Path) -> None:
    for name in subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT).split(b"\0")[:-1]:
        (copy := folder / os.fsdecode(name)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / os.fsdecode(name), copy)
    if shell in ("powershell", "pwsh"):
        lines = [f"{line}\nif (-not $?) {{ exit 1 }}" for line in set_up("powershell") + tutorial(folder)]
        (folder / "typed.ps1").write_text("\n".join(lines), encoding="utf-8-sig")
        command = [shell, "-NoProfile", "-ExecutionPolicy", "Bypass", "-File", "typed.ps1"]
    else:
        command = [shell, "-e", "-c", "\n".join(set_up("sh") + tutorial(folder))]
    quiet = {"PIP_QUIET": "1", "POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    subprocess.run(command, cwd=folder, env=os.environ | quiet, check=True)


for shell in sys.argv[1:]:
    with tempfile.TemporaryDirectory(prefix="my lessons ") as name:
        run(shell, Path(name))
