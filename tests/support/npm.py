"""Installs the JavaScript tools that a directory's package.json names."""

import subprocess
from pathlib import Path

from kingas_local.data_dir import locked
from tests.support.programs import program


def npm_project(directory):
    """Install the directory's packages if they are missing or stale, and return the directory."""
    directory = Path(directory).resolve()
    npm = program("npm")
    wanted = (directory / "package.json").read_bytes()
    stamp = directory / "node_modules/.installed-package.json"
    with locked(directory, wait_s=600):
        if not stamp.exists() or stamp.read_bytes() != wanted:
            # A lock file would record this machine's registry, so package.json pins exact versions instead.
            options = ["--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error"]
            subprocess.run([npm, "install", *options], cwd=directory, check=True)
            stamp.parent.mkdir(exist_ok=True)
            stamp.write_bytes(wanted)
    return directory
