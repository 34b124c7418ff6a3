"""The shell examples of the player's, the organiser's and the auditor's guides, run as they stand."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.api.money.books import audit, dispute, four_players, played, store
from tests.api.statements.files import as_camt
from tests.support.clubs import Club
from tests.support.programs import program
from tests.support.server import environment

pytestmark = pytest.mark.slow

DOCS = Path(__file__).parents[3] / "docs"


def examples(page, since="", until=None):
    """The page's shell examples between two headings."""
    text = (DOCS / page).read_text()
    return re.findall(r"```sh\n(.*?)```", text[text.index(since) : until and text.index(until)], re.S)


@pytest.fixture
def follow(club, tmp_path):
    def run(blocks, token=None, typed="", **variables):
        folders = [Path(sys.executable).parent, *(program(it).parent for it in ("hledger", "curl", "jq"))]
        variables |= environment(url=club.url, token=token) | {
            "PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]]),
            "LC_ALL": "C.UTF-8",
            "XDG_CONFIG_HOME": str(tmp_path),
        }
        script = ["sh", "-euc", "\n".join(blocks)]
        result = subprocess.run(
            script, cwd=tmp_path, env=variables, input=typed, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr + result.stdout[-2000:]
        return result.stdout

    return run


@pytest.fixture(scope="module")
def example(club):
    return store(club, played(four_players(club, ["Žilvinas", "Rūta", "Jonas", "Ona"])))


def test_the_players_guide_works(club, follow, example, tmp_path):
    (tmp_path / "record.json").write_bytes(club.admin.send("GET", f"/v1/partijas/{example}/record").content)
    output = follow(examples("player.md"), typed="scores\nquit\n")
    assert "SOUND" in output
    assert (tmp_path / "kingas" / "tokens.json").exists()


def test_the_organisers_guide_works(club, follow, tmp_path):
    kaunas = Club(club, ["Aldona", "Petras", "Milda", "Tomas"], Petras=["treasurer"])
    aldona, petras, *_ = kaunas.members
    kaunas.sheet()
    (tmp_path / "bank.xml").write_bytes(as_camt([(club.now()[:10], "0.26", "PETRAS", "", "Už kortas")]))
    code = petras.post(f"/v1/players/{petras.id}/link-codes")["code"]
    output = follow(examples("clubs.md"), CLUB=kaunas.id, CODE=code)
    assert "SOUND: 0 staked partijas, 1 paper sheet, 1 payment" in output
    assert kaunas.balances()[aldona.id] == 56 - 26


def test_the_auditors_guide_works(club, follow, example):
    blocks = examples("auditor.md", until="## Disputes\n") + examples("auditor.md", "## Audit the books")
    output = follow(blocks, club.staff("auditor").token)
    assert "is as it was at" in output
    assert "\nRECONCILED: matches 4," in output


def test_the_guides_way_back_from_a_changed_entry_works(club, example):
    club.caught_up()
    club.sql("UPDATE ledger_entries SET hash = reverse(hash) WHERE number = 1")
    assert club.run("rebuild", "ledger").returncode != 0
    assert club.run("rebuild", "ledger", "--force").returncode == 0
    assert audit(club)["faults"] == []


def test_the_arbiters_guide_works(club, follow, example):
    blocks = examples("auditor.md", until="## Audit the books")
    output = follow(blocks, club.staff("arbiter").token, PARTIJA=example, DISPUTE=dispute(club, example))
    assert output.count('"amount_changes":[32,-32,0,0]') == 2
    assert club.admin.get(f"/v1/partijas/{example}")["settlement"]["revision"] == 2
