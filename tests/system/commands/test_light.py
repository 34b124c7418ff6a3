"""The distribution kingas-client. .ci/run installs it, and names its command in KINGAS_LIGHT.

Otherwise the commands run from the checkout, with whatever that distribution or Windows lacks out of their reach.
"""

import os
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from tests.api.front.guide import ROOT
from tests.support.api import example_partija
from tests.support.server import environment

pytestmark = pytest.mark.slow

WHOLE, LIGHT = (
    tomllib.loads((folder / "pyproject.toml").read_text()) for folder in (ROOT, ROOT / "deploy/client")
)
RECORD = ROOT / "tests/fixtures/records/ruled.json"
ONLY_ON_UNIX = ["fcntl", "termios", "tty", "pty", "pwd", "grp", "resource"]


def names(requirements):
    return {re.match(r"[\w.-]+", requirement)[0] for requirement in requirements}


def lacking():
    heavy = names(WHOLE["project"]["dependencies"]) - names(LIGHT["project"]["dependencies"])
    theirs = [
        module for module, found in packages_distributions().items() if heavy & {it.lower() for it in found}
    ]
    ours = {
        path.rpartition("/")[2] for path in WHOLE["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    }
    included = LIGHT["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"].values()
    return [*theirs, *ours.difference(included), *ONLY_ON_UNIX]


@pytest.fixture(scope="module")
def kingas(tmp_path_factory):
    program = f"""
import signal, sys
sys.modules.update(dict.fromkeys({lacking()}))
del signal.SIGPIPE
from kingas_tools.cli import main
if __name__ == "__main__": main()
"""
    command = (
        [os.environ["KINGAS_LIGHT"]] if "KINGAS_LIGHT" in os.environ else [sys.executable, "-c", program]
    )
    home = tmp_path_factory.mktemp("home")

    def run(*arguments, typed="", status=0, **settings):
        env = environment(**settings) | {"XDG_CONFIG_HOME": str(home), "PYTHONPATH": ""}
        done = subprocess.run(
            [*command, *arguments],
            input=typed,
            env=env,
            cwd=home,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def test_its_dependencies_are_some_of_the_wholes():
    assert set(LIGHT["project"]["dependencies"]) < set(WHOLE["project"]["dependencies"])
    assert {"numba", "litestar", "psycopg", "kingas_server", "kingas_local"} <= set(lacking())


def test_it_checks_and_replays_a_record_and_settles_totals(kingas):
    assert "owes Ona" in kingas("verify", RECORD)
    assert "plays A♦" in kingas("replay", RECORD, "--deal", "1")
    assert "+56" in kingas("settle", "16", "-10", "-3", "5")


def test_it_plays_a_partija(kingas, server):
    shown = kingas("play", "--name", "Ona", typed="čirvų dešimtakė ar ne\n" + "1\n" * 300, url=server.url)
    assert "The partija is finished." in shown


def test_it_audits_and_reconciles(kingas, start_server, tmp_path):
    server = start_server()
    example_partija(server, stake={"per_point": 1, "currency": "EUR"})
    server.caught_up()
    auditor = {"url": server.url, "token": server.staff("auditor").token}
    assert "SOUND" in kingas("audit", **auditor)
    (payouts := tmp_path / "payouts.csv").write_text("player,amount,currency\nNobody,1.00,EUR\n")
    assert "Nobody" in kingas("reconcile", payouts, status=1, **auditor)


@pytest.mark.parametrize("command", [["serve", "--port", "1"], ["analyse", RECORD], ["keys", "--help"]])
def test_a_command_that_it_lacks_says_what_to_install(kingas, command):
    assert "pip install" in kingas(*command, status=2)


def test_the_help_lists_every_command(kingas):
    assert re.search(r"serve +Needs the full install", kingas("--help"))
