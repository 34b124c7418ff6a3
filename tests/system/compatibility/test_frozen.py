"""The promises to the first release, held against files that it made."""

import json
from pathlib import Path

import pytest

from tests.api.money.books import rule
from tests.support.api import example_partija
from tests.support.server import run_kingas
from tests.support.waiting import eventually
from tests.system.compatibility.club import assert_opens_whole, serving

pytestmark = pytest.mark.slow
FIXTURES = Path(__file__).parents[2] / "fixtures"


def test_the_frozen_backup_opens_whole(tmp_path, clock):
    restored = run_kingas("restore", FIXTURES / "backups/0.1.0.zip", "--data-dir", tmp_path / "data")
    assert (restored.returncode, restored.stderr) == (0, "")
    club = json.loads((FIXTURES / "backups/0.1.0.json").read_text())
    # Two weeks after the backup was made, its unfinished partija would be ended as idle.
    clock.set_to(club["vouched"]["checkpoint"]["at"])
    clock.advance(days=13)
    with serving(tmp_path / "data", clock=clock) as server:
        assert_opens_whole(server, club, tmp_path)


def test_the_unfinished_partija_of_the_frozen_backup_ends_after_14_idle_days(tmp_path, clock):
    run_kingas("restore", FIXTURES / "backups/0.1.0.zip", "--data-dir", tmp_path / "data")
    club = json.loads((FIXTURES / "backups/0.1.0.json").read_text())
    clock.set_to(club["vouched"]["checkpoint"]["at"])
    clock.advance(days=14)
    with serving(tmp_path / "data", clock=clock) as server:
        eventually(lambda: server.admin.get(club["unfinished"])["ended"] == "idle")
        assert len(server.admin.get(club["unfinished"])["scores"]) == 1


def shapes(record):
    return {(event["type"], *sorted(event), *sorted(event["data"])) for event in record["events"]}


def test_a_partija_without_new_features_has_only_the_events_that_the_release_wrote(server):
    """The release's verifier and its nodes refuse any other type or member."""
    partija = example_partija(server)
    rule(server, partija.id, "adjusted", [0, -8, 0, 0])
    record = server.admin.get(f"{partija.path}/record")
    frozen = json.loads((FIXTURES / "records/ruled.json").read_text())
    assert shapes(record) == shapes(frozen)
    assert (record["format"], record["receipt"].keys()) == (frozen["format"], frozen["receipt"].keys())
