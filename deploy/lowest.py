"""Prints the lower bound of each dependency in pyproject.toml, as constraints for pip."""

import re
import sys
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
for requirement in project["dependencies"]:
    if not (found := re.match(r"([\w.-]+)(?:\[.*\])?>=([\w.]+)", requirement)):
        sys.exit(f"{requirement} in pyproject.toml has no lower bound")
    print(f"{found[1]}=={found[2]}")
