"""A program that follows the last release's docs runs on today's Python client."""

import ast
import re
import subprocess
from importlib import import_module
from pathlib import Path

import pytest

from kingas_client import Client
from tests.system.compatibility.release import LATEST, RELEASES


def released(path):
    """A file's text, or a directory's listing."""
    command = ["git", "-C", Path(__file__).parents[3], "show", f"{RELEASES[LATEST]}:{path}"]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def test_every_wire_type_is_where_it_was():
    names = [
        (module, node.name)
        for module in re.findall(r"^([a-z]+)\.py$", released("services/kingas_client/wire"), re.MULTILINE)
        for node in ast.parse(released(f"services/kingas_client/wire/{module}.py")).body
        if isinstance(node, ast.ClassDef) and node.name[0] != "_"
    ]
    assert len(names) > 100
    assert [it for it in names if not hasattr(import_module(f"kingas_client.wire.{it[0]}"), it[1])] == []


def test_every_documented_method_is_there():
    table = released("docs/python.md").partition("| Methods of `Client` |")[2].partition("\n\n")[0]
    methods = set(re.findall(r"`(\w+)[`(]", table))
    assert len(methods) > 25
    assert methods - set(dir(Client("http://127.0.0.1"))) == set()


@pytest.mark.slow
def test_the_examples_run(server, monkeypatch, capsys):
    monkeypatch.setenv("KINGAS_URL", server.url)
    monkeypatch.delenv("KINGAS_TOKEN", raising=False)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", released("docs/python.md"), re.DOTALL)), names)
    lines = capsys.readouterr().out.splitlines()
    assert str(names["ona"].view(names["table"]).settlement.results) in lines
    assert "no_tricks" in lines
