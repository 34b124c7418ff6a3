"""The filter, the file and the file's name agree on which day an entry falls."""

from zoneinfo import ZoneInfo

import pytest

from kingas_client.periods import read_moment
from tests.api.money.books import balances, entries, four_players, played, store
from tests.api.money.test_exports import export, hledger, rows_of
from tests.support.api import refusal

# The example ends on the evening of 5 January in UTC, which is the morning of the 6th here.
AUCKLAND = {"time_zone": "Pacific/Auckland"}
SIXTH = {"since": "2026-01-06", "before": "2026-01-07"}


@pytest.fixture(scope="module")
def players(club):
    players = four_players(club)
    store(club, played(players))
    club.caught_up()
    return players


def test_a_date_begins_at_midnight_in_the_given_zone(club, players):
    assert [len(entries(club, **SIXTH, **zone)) for zone in ({}, AUCKLAND)] == [0, 1]
    assert balances(club, players, before="2026-01-06") == [56, -48, -20, 12]
    assert balances(club, players, before="2026-01-06", **AUCKLAND) == [None] * 4


def test_exports_date_an_entry_in_that_zone(club, players):
    [entry] = entries(club)
    assert {row["at"] for row in rows_of(export(club, format="csv"))} == {entry["at"]}
    [at] = {row["at"] for row in rows_of(export(club, format="csv", **SIXTH, **AUCKLAND))}
    assert (at[:10], at[-6:], read_moment("at", at)) == ("2026-01-06", "+13:00", entry["at"])
    journal = export(club, format="hledger", **SIXTH, **AUCKLAND)
    assert b"Dates are in Pacific/Auckland." in journal
    assert hledger(journal, "print").startswith("2026-01-06 (1) settlement")


@pytest.mark.parametrize(
    ("zone", "text", "moment"),
    [
        ("Europe/Vilnius", "2026-02-01", "2026-01-31T22:00:00.000Z"),
        ("Europe/Vilnius", "2026-08-01", "2026-07-31T21:00:00.000Z"),
        ("Europe/Vilnius", "2026-08-01T00:00:00Z", "2026-08-01T00:00:00.000Z"),
        ("Europe/Vilnius", "0001-01-01", "1970-01-01T00:00:00.000Z"),
        # The clocks skip this midnight, so the day begins at one o'clock.
        ("America/Havana", "2026-03-08", "2026-03-08T05:00:00.000Z"),
    ],
)
def test_a_day_follows_the_zones_clocks_and_a_time_keeps_its_own_offset(zone, text, moment):
    assert read_moment("since", text, ZoneInfo(zone)) == moment


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ({}, "kingas-ledger.csv"),
        ({"since": "2026-01-01", "before": "2026-02-01"}, "kingas-ledger-2026-01.csv"),
        ({"since": "2025-12-01", "before": "2026-01-01", **AUCKLAND}, "kingas-ledger-2025-12.csv"),
        ({"since": "2026-01-01", "before": "2026-01-16"}, "kingas-ledger-from-2026-01-01-to-2026-01-15.csv"),
        ({"since": "2026-01-05T18:00:00Z", **AUCKLAND}, "kingas-ledger-from-2026-01-06.csv"),
        ({"before": "2026-02-01", "format": "hledger"}, "kingas-ledger-to-2026-01-31.journal"),
    ],
)
def test_an_export_is_named_for_its_period(club, query, name):
    response = club.admin.send("GET", "/v1/ledger/entries", **{"format": "csv"} | query)
    assert response.headers["content-disposition"] == f'attachment; filename="{name}"'


@pytest.mark.parametrize("zone", ["Vilnius", "Europe", "", "+02:00"])
@pytest.mark.parametrize("route", ["entries", "balances"])
def test_an_unknown_zone_is_refused_with_an_example(club, route, zone):
    response = club.admin.send("GET", f"/v1/ledger/{route}", time_zone=zone)
    assert refusal(response) == (400, "malformed")
    assert "Europe/Vilnius" in response.json()["detail"]
