"""The first release, installed from this checkout's history with the dependencies that it pinned."""

import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from kingas_local.conda import cache_dir
from kingas_local.data_dir import locked
from tests.support.server import environment

COMMIT = "c74841e"
GIT = ["git", "-C", Path(__file__).parents[3]]
# PYTHONPATH may name today's sources, whose packages have the same names as the release's.
ISOLATED = ["env", "-u", "PYTHONPATH"]


def in_history():
    """False in a shallow clone or a source archive."""
    ask = [*GIT, "cat-file", "-e", f"{COMMIT}^{{commit}}"]
    return bool(shutil.which("git")) and subprocess.run(ask, capture_output=True).returncode == 0


@cache
def release_program(name="kingas"):
    """The command line of a program in the release's own virtual environment."""
    home = cache_dir() / f"release-{COMMIT}-{sys.implementation.cache_tag}"
    with locked(home, wait_s=600):
        if not (home / "complete").exists():
            _install(home / "venv")
            (home / "complete").touch()
    return [*ISOLATED, str(home / "venv/bin" / name)]


def _install(venv):
    subprocess.run([sys.executable, "-m", "venv", "--clear", "--without-pip", venv], check=True)
    with tempfile.TemporaryDirectory() as source:
        subprocess.run(
            ["tar", "-xC", source], input=subprocess.check_output([*GIT, "archive", COMMIT]), check=True
        )
        pip = [*ISOLATED, sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "--quiet"]
        subprocess.run([*pip, "--constraint", f"{source}/deploy/constraints.txt", source], check=True)


def run_release(*arguments, typed="", **settings):
    """Run a command of the release, which must succeed in silence on standard error. Gives its output."""
    result = subprocess.run(
        [*release_program(), *map(str, arguments)],
        env=environment(**settings),
        input=typed,
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert (result.returncode, result.stderr) == (0, ""), result.stdout[-2000:]
    return result.stdout
