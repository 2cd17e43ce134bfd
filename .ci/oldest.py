"""Prints the oldest versions that pyproject.toml admits for animc and its extras, as pip constraints."""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]
wanted = [*project["dependencies"], *extras["cluster"], *extras["slides"], *extras["voice"]]
sys.stdout.writelines(f"{requirement.replace('>=', '==')}\n" for requirement in wanted)
