"""The shell examples of the two guides, run as they stand."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.api.money.books import dispute, four_players, pay, played, store
from tests.support.programs import program
from tests.support.server import environment

pytestmark = pytest.mark.slow

DOCS = Path(__file__).parents[3] / "docs"


@pytest.fixture
def follow(club, tmp_path):
    def run(role, **variables):
        script = "\n".join(re.findall(r"```sh\n(.*?)```", (DOCS / f"{role}.md").read_text(), re.S))
        path = os.pathsep.join(
            [str(Path(sys.executable).parent), str(Path(program("hledger")).parent), os.environ["PATH"]]
        )
        variables |= environment(url=club.url, token=club.staff(role).token) | {
            "PATH": path,
            "LC_ALL": "C.UTF-8",
        }
        result = subprocess.run(
            ["sh", "-euc", script], cwd=tmp_path, env=variables, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr + result.stdout[-2000:]
        return result.stdout

    return run


@pytest.fixture(scope="module")
def example(club):
    players = four_players(club, ["Žilvinas", "Rūta", "Jonas", "Ona"])
    return store(club, played(players)), players[0].id


def test_the_auditors_guide_works(club, follow, example):
    mistake = pay(club, "house", example[1], 56)["id"]
    output = follow("auditor", PLAYER=example[1], PAYMENT=mistake, ADMIN_KEY=club.admin.token)
    assert "is as it was at" in output
    assert "\nRECONCILED: matches 4," in output


def test_the_arbiters_guide_works(club, follow, example):
    output = follow("arbiter", PARTIJA=example[0], DISPUTE=dispute(club, example[0]))
    assert output.count('"amount_changes":[32,-32,0,0]') == 2
    assert club.admin.get(f"/v1/partijas/{example[0]}")["settlement"]["revision"] == 2
