"""The files of deploy/ as Compose and kustomize read them."""

import json
import os
import shutil
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path

import yaml

from tests.support.programs import program

ROOT = Path(__file__).parents[3]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


@dataclass(frozen=True)
class Deployment:
    directory: Path

    @classmethod
    def copied_to(cls, folder):
        """A copy with secrets of its own, so that no test sees or touches an operator's."""
        shutil.copytree(ROOT / "deploy", folder / "deploy", ignore=shutil.ignore_patterns(".env"))
        subprocess.run([folder / "deploy/new-secrets"], check=True, capture_output=True)
        return cls(folder / "deploy")

    def secrets(self):
        return dict(line.split("=") for line in (self.directory / ".env").read_text().splitlines())

    def compose(self):
        """The services, by name."""
        command = [program("docker-compose"), "--file", "compose.yaml", "config", "--format", "json"]
        return json.loads(self._output(command))["services"]

    def kubernetes(self):
        return list(yaml.safe_load_all(self._output([program("kustomize"), "build", "."])))

    def _output(self, command):
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.directory)}
        result = subprocess.run(command, cwd=self.directory, env=environment, capture_output=True, text=True)
        if result.returncode or result.stderr:
            raise ValueError(result.stderr)
        return result.stdout
