"""Going away, against taking on a debt at the same moment. A lock of the test's own decides who comes first."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from tests.support.api import EURO_CENT, Partija
from tests.support.clubs import Club
from tests.support.waiting import eventually

_WAITING = (
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
)


@pytest.fixture
def club(server):
    return Club(server)


def leaving(club, member):
    return ("streams", club.id), lambda: member.send("DELETE", f"{club.path}/members/{member.id}")


def erasure(club, member):
    return ("players", member.id), lambda: member.send("DELETE", f"/v1/players/{member.id}")


def last_seat(club, member, /, **terms):
    table = Partija(club.server, club.members[:3], stake=EURO_CENT, **terms)
    return lambda: member.send("POST", f"{table.path}/seats", {"invite": table.invite})


def clubs_last_seat(club, member):
    return last_seat(club, member, club=club.id)


def own_sheet(club, member):
    return lambda: member.send("POST", f"{club.path}/sheets", club.sheet_body())


def confirmation(club, member):
    sheet = club.sheet(confirmed=False)
    return lambda: member.send("POST", f"{sheet}/confirmations")


RACES = [(leaving, clubs_last_seat), (leaving, own_sheet), (leaving, confirmation), (erasure, last_seat)]


@pytest.mark.parametrize("gets_in_first", [True, False])
@pytest.mark.parametrize(("going", "staying"), RACES)
def test_only_one_of_them_succeeds(server, club, going, staying, gets_in_first):
    member = club.members[3]
    ((table, row), go), stay = going(club, member), staying(club, member)
    with ThreadPoolExecutor() as threads, psycopg.connect(server.database_url) as holder:
        # Either way the departure has passed its checks when it waits. A shared lock lets the other act by.
        holder.execute(
            f"SELECT FROM {table} WHERE id = %s FOR {'SHARE' if gets_in_first else 'UPDATE'}", [row]
        )
        gone = threads.submit(go)
        eventually(lambda: server.sql(_WAITING) == [(1,)])
        stayed = threads.submit(stay)
        eventually(stayed.done if gets_in_first else lambda: server.sql(_WAITING) == [(2,)])
    outcome = gone.result().is_success, stayed.result().is_success
    assert outcome == (not gets_in_first, gets_in_first), (gone.result().text, stayed.result().text)
    assert max(gone.result().status_code, stayed.result().status_code) < 500
    listed = {it["player"]: it["status"] for it in club.owner.items(f"{club.path}/members")}
    assert listed[member.id] == ("active" if gets_in_first else "left")
