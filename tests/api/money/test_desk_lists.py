"""What the lists tell an arbiter, an auditor and a player about rulings and money."""

import pytest

from tests.api.money.books import dispute, entries, four_players, played, rule, store
from tests.api.money.test_exports import export, rows_of
from tests.support.api import Partija, refusal

KING_TO_B, KING_TO_C = [0, -8, 0, 0], [0, 0, -8, 0]


@pytest.fixture(scope="module")
def players(club):
    return four_players(club, ["Žilvinas Ąžuolas", "Rūta", "100%", "Ona"])


@pytest.fixture(scope="module")
def partijas(club, players):
    """One adjusted twice with a dispute still open, one adjusted and then voided, and one in play."""
    mended, void = store(club, played(players)), store(club, played([*players[1:], club.player("Jonas")]))
    rule(club, mended, "adjusted", KING_TO_B)
    rule(club, mended, "dismissed")
    rule(club, mended, "adjusted", KING_TO_C)
    dispute(club, mended)
    rule(club, void, "adjusted", KING_TO_B)
    rule(club, void, "void", deal=1)
    playing = Partija(club, players).id
    club.caught_up()
    return mended, void, playing


def found(caller, **query):
    return [partija["id"] for partija in caller.items("/v1/partijas", **query)]


def test_staff_find_partijas_by_any_part_of_a_name_whatever_its_case_and_accents(club, players, partijas):
    mended, void, playing = partijas
    assert found(club.admin, name="AZUOL") == found(club.admin, name="žilv") == [playing, mended]
    assert found(club.admin, name="ona") == [playing, void, mended]
    assert found(club.admin, name="ona", status="void") == found(club.admin, name="jonas") == [void]
    assert found(club.admin, name="ona", limit=1) == [playing, void, mended]
    assert found(club.admin, name="R%a") == found(club.admin, name="R_ta") == []
    assert refusal(club.admin.send("GET", "/v1/partijas", name="a\0")) == (400, "malformed")
    assert refusal(players[0].send("GET", "/v1/partijas", name="ona")) == (403, "forbidden")


def test_a_short_id_finds_only_what_the_caller_may_read(club, players, partijas):
    void = partijas[1]
    assert found(club.admin, id=void[:8]) == found(players[1], id=void[:8]) == [void]
    assert found(players[0], id=void[:8]) == found(club.anonymous, id=void) == []
    assert refusal(club.admin.send("GET", "/v1/partijas", id="%")) == (400, "malformed")


def test_a_history_has_money_disputes_and_rulings_and_a_void_partija_has_ended(club, players, partijas):
    mended, void, playing = partijas
    history = players[1].items("/v1/partijas", player=players[1].id)
    assert [(it["id"], it["amounts"], it["open_disputes"], it["rulings"]) for it in history] == [
        (playing, None, 0, 0),
        (void, None, 0, 2),
        (mended, [88, -48, -52, 12], 1, 3),
    ]
    assert found(club.admin, ended="true") == [void, mended]
    assert found(club.admin, ended="false") == [playing]


def test_the_queue_has_each_disputes_players_and_stake(club, partijas):
    [waiting] = club.admin.items("/v1/disputes", status="open")
    assert [seat["name"] for seat in waiting["seats"]] == ["Žilvinas Ąžuolas", "Rūta", "100%", "Ona"]
    assert waiting["stake"] == {"per_point": 1, "currency": "EUR"}


def test_an_adjustment_says_what_it_replaced_and_what_replaced_it(club, partijas):
    mended, void, _ = partijas
    rulings = [item["ruling"] for item in club.admin.items("/v1/disputes", status="ruled")]
    assert [(ruling["previous_scores"], ruling["replaced_by"]) for ruling in rulings] == [
        ([-8, 0, 0, 0], f"{mended}-3"),
        (None, None),
        (KING_TO_B, None),
        ([-8, 0, 0, 0], f"{void}-2"),
        (None, None),
    ]
    assert club.admin.get(f"/v1/disputes/{mended}-1")["ruling"] == rulings[0]
    assert club.admin.get(f"/v1/partijas/{mended}")["ruled_deals"] == [{"deal": 6, "played": [-8, 0, 0, 0]}]


def test_a_rulings_entry_has_its_outcome_and_grounds(club, partijas):
    void = partijas[1]
    assert [entry["ruling"] for entry in entries(club, partija=void) if entry["ruling"]] == [
        {"dispute": f"{void}-1", "deal": 6, "outcome": "adjusted", "scores": KING_TO_B, "reason": "So ruled"},
        {"dispute": f"{void}-2", "deal": 1, "outcome": "void", "scores": None, "reason": "So ruled"},
    ]
    rows = rows_of(export(club, format="csv", partija=void))
    assert [(row["kind"], row["outcome"], row["grounds"]) for row in rows if row["outcome"]] == [
        ("memo", "adjusted", "So ruled"),
        ("memo", "void", "So ruled"),
    ]
    assert b"; So ruled\n" in export(club, format="hledger", partija=void)
