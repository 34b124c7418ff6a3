"""Clients generated from a running server's schema, as the guide tells a front-end developer to."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.npm import npm_project
from tests.support.programs import program

HERE = Path(__file__).parent


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_played_a_partija(server, output):
    said = json.loads(output)
    path = f"/v1/partijas/{said['id']}"
    view = server.admin.get(path)
    own = [event for event in server.admin.items(f"{path}/events") if event["data"].get("by") == "player"]
    assert (view["status"], view["rules"]["last_trick_penalty"]) == ("finished", True)
    assert said == {
        "id": view["id"],
        "results": view["settlement"]["results"],
        "moves": len(own),
        "dealt": 12 * 8,
        "false_pass": "penalise",
    }


@pytest.mark.slow
def test_a_generated_typescript_client_type_checks_and_plays_a_partija(server, tmp_path):
    tools, node = npm_project(HERE / "typescript") / "node_modules", program("node")
    (tmp_path / "node_modules").symlink_to(tools)
    for name in ("package.json", "play.ts"):
        shutil.copy(HERE / "typescript" / name, tmp_path)
    run(tmp_path, node, tools / ".bin/openapi-typescript", f"{server.url}/openapi.json", "-o", "kingas.d.ts")
    run(
        tmp_path,
        node,
        tools / ".bin/tsc",
        "--strict",
        "--target",
        "es2022",
        "--module",
        "nodenext",
        "play.ts",
    )
    assert_played_a_partija(server, run(tmp_path, node, "play.js", server.url))


@pytest.mark.slow
def test_a_generated_python_client_type_checks_and_plays_a_partija(server, tmp_path):
    shutil.copy(HERE / "python/play.py", tmp_path)
    # The hooks only run ruff over the output.
    (tmp_path / "config.json").write_text('{"post_hooks": []}')
    options = [
        "--config",
        "config.json",
        "--meta",
        "none",
        "--output-path",
        "kingas_client",
        "--fail-on-warning",
    ]
    generator = [sys.executable, "-m", "openapi_python_client", "generate"]
    run(tmp_path, *generator, "--url", f"{server.url}/openapi.json", *options)
    # Some of the generated casts are redundant, which is no error of types.
    run(
        tmp_path,
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--no-warn-redundant-casts",
        "play.py",
        "kingas_client",
    )
    assert_played_a_partija(server, run(tmp_path, sys.executable, "play.py", server.url))
