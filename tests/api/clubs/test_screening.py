import msgspec
import pytest

from kingas_domain import read_record
from kingas_domain.analysis.records import scored_deals
from kingas_domain.screening.flags import screen
from kingas_domain.screening.tallies import tally
from tests.support.api import Partija, refusal
from tests.support.clubs import Club
from tests.support.screening import plant_tallies
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def club(server):
    return Club(server, "ABCDE", B=["arbiter"], E=["treasurer"])


def finished(caller, club, **query):
    def ask():
        answer = caller.get(f"{club.path}/screening", **query)
        return None if answer["pending"] else answer

    return eventually(ask, within_s=120)


def test_only_officers_see_it_and_to_outsiders_there_is_no_club(server, club):
    path = f"{club.path}/screening"
    assert refusal(club.members[2].send("GET", path)) == (403, "forbidden")
    assert refusal(server.player().send("GET", path)) == (404, "not_found")
    suspended = club.member("F", "arbiter")
    club.owner.put(f"{club.path}/members/{suspended.id}/suspension")
    assert refusal(suspended.send("GET", path)) == (403, "forbidden")
    assert refusal(club.owner.send("GET", path, since="soon")) == (400, "malformed")


def test_every_officer_gets_what_the_records_give_and_the_tallies_are_kept(server, club):
    partija, players = club.played(), [member.id for member in club.members[:4]]
    club.sheet()
    Partija(server, club.members[:4], club=club.id)
    server.caught_up()
    record = read_record(club.owner.send("GET", f"{partija.path}/record").content)
    offline = msgspec.json.decode(
        msgspec.json.encode(screen([tally(partija.id, players, scored_deals(record))]))
    )
    names = dict(zip(players, "ABCD", strict=True))
    assert (len(offline["pairs"]), len(offline["players"])) == (6, 4)
    for officer in (club.owner, club.members[1], club.members[4]):
        assert finished(officer, club) == offline | {"pending": 0, "left_out": 0, "names": names}
    assert finished(club.owner, club, before="2020-01-01")["partijas"] == 0

    plant_tallies(server, partija.id, players[1:2])
    for officer in (club.owner, club.members[1]):
        assert [it["player"] for it in finished(officer, club)["players"] if it["flagged"]] == players[1:2]
