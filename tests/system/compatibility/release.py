"""The releases, each installed from this checkout's history with the dependencies that it pinned."""

import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from kingas_local.conda import cache_dir
from kingas_local.data_dir import locked

RELEASES = {"0.1.0": "c74841e", "0.2.0": "46eb84a"}
LATEST = list(RELEASES)[-1]
# PYTHONPATH may name today's sources, whose packages have the same names as the release's.
ISOLATED = ["env", "-u", "PYTHONPATH"]


@cache
def release_program(release=LATEST, name="kingas"):
    """The command line of a program in the release's own virtual environment."""
    home = cache_dir() / f"release-{RELEASES[release]}-{sys.implementation.cache_tag}"
    with locked(home, wait_s=600):
        if not (home / "complete").exists():
            _install(RELEASES[release], home / "venv")
            (home / "complete").touch()
    return [*ISOLATED, str(home / "venv/bin" / name)]


def _install(commit, venv):
    archive = subprocess.run(["git", "-C", Path(__file__).parents[3], "archive", commit], capture_output=True)
    if archive.returncode:
        raise RuntimeError(
            f"This needs the commit {commit}. In a shallow clone, run `git fetch --unshallow`."
        )
    subprocess.run([sys.executable, "-m", "venv", "--clear", "--without-pip", venv], check=True)
    with tempfile.TemporaryDirectory() as source:
        subprocess.run(["tar", "-xC", source], input=archive.stdout, check=True)
        pip = [*ISOLATED, sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "--quiet"]
        subprocess.run([*pip, "--constraint", f"{source}/deploy/constraints.txt", source], check=True)
