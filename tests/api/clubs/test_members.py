from functools import partial

import pytest

from tests.support.api import Caller, Partija, refusal
from tests.support.clubs import Club
from tests.support.racing import at_once

NEW = {"name": "Šiaulių klubas", "time_zone": "Europe/Vilnius", "currency": "eur"}


def statuses(club):
    return [(member["name"], member["status"]) for member in club.owner.items(f"{club.path}/members")]


def test_a_player_founds_a_club_and_others_join_with_its_invite(server):
    ona, jonas = server.player(), server.player("Jonas")
    made = ona.post("/v1/clubs", NEW, key="once")
    assert ona.post("/v1/clubs", NEW, key="once") == made
    assert (made["name"], made["currency"], made["roles"][0]) == (NEW["name"], "EUR", "owner")
    path, invite = f"/v1/clubs/{made['id']}", made["invite"]

    assert refusal(jonas.send("POST", f"{path}/members", {"invite": "wrong"})) == (404, "not_found")
    assert jonas.get(path, invite=invite)["status"] is None
    assert [jonas.send("POST", f"{path}/members", {"invite": invite}).status_code for _ in "12"] == [201, 200]
    [seen] = jonas.items("/v1/clubs")
    assert (seen["id"], seen["members"], seen["roles"], seen["invite"]) == (made["id"], 2, [], None)

    fresh, late = ona.post(f"{path}/invite")["invite"], server.player()
    assert refusal(late.send("POST", f"{path}/members", {"invite": invite})) == (404, "not_found")
    assert late.post(f"{path}/members", {"invite": fresh})["status"] == "active"
    assert ona.put(f"{path}/name", {"name": "Saulė"})["name"] == jonas.get(path)["name"] == "Saulė"


@pytest.mark.parametrize(
    ("member", "value"),
    [("time_zone", "Vilnius"), ("time_zone", "../passwd"), ("currency", "LTL"), ("name", "\u200b")],
)
def test_a_club_needs_a_real_name_zone_and_currency(server, member, value):
    answer = server.player().send("POST", "/v1/clubs", NEW | {member: value})
    assert refusal(answer) == (400, "malformed")
    assert member in answer.json()["detail"] or value in answer.json()["detail"]


def test_an_owner_adds_a_guest_who_claims_the_account_with_a_link_code(server):
    club = Club(server, "AB")
    add = partial(club.owner.post, f"{club.path}/members", {"name": "Senelis Žygimantas"}, key="guest")
    guest = add()
    assert (add(), guest["guest"]) == (guest, True)
    roles, codes = f"{club.path}/members/{guest['player']}", f"/v1/players/{guest['player']}/link-codes"
    assert refusal(club.owner.send("PUT", roles, {"roles": ["owner"]})) == (409, "still_a_guest")
    assert refusal(club.members[1].send("POST", codes)) == (403, "forbidden")
    assert refusal(club.members[1].send("POST", f"{club.path}/members", {"name": "X"})) == (403, "forbidden")

    claimed = server.anonymous.post("/v1/sign-ins", {"code": club.owner.post(codes)["code"]})
    assert Caller(server, claimed["token"]).get(club.path)["status"] == "active"
    assert refusal(club.owner.send("POST", codes)) == (403, "forbidden")
    assert club.owner.put(roles, {"roles": ["treasurer"]})["guest"] is False


def test_a_club_never_loses_its_last_owner(server, second_server):
    club = Club(server, "AB")
    a, b = club.members
    own = f"{club.path}/members/{a.id}"
    for method, path, body in (
        ("PUT", own, {"roles": ["auditor"]}),
        ("PUT", f"{own}/suspension", None),
        ("DELETE", own, None),
        ("DELETE", f"/v1/players/{a.id}", None),
    ):
        assert refusal(a.send(method, path, body)) == (409, "last_owner")

    a.put(f"{club.path}/members/{b.id}", {"roles": ["owner"]})
    leaving = [(a, a.id), (b.on(second_server), b.id)]
    answers = at_once(partial(who.send, "DELETE", f"{club.path}/members/{id}") for who, id in leaving)
    assert sorted(answer.status_code for answer in answers) == [204, 409]


def test_a_suspended_member_reads_but_neither_sits_nor_rules_nor_slips_back_in(server):
    club = Club(server, "AB", B=["treasurer"])
    b = club.members[1]
    table = Partija(server, [club.owner], club=club.id)
    club.owner.put(f"{club.path}/members/{b.id}/suspension")
    assert (b.get(club.path)["status"], b.get(club.path)["roles"]) == ("suspended", [])
    assert b.items("/v1/ledger/balances", club=club.id) == []
    assert refusal(b.send("POST", f"{table.path}/seats", {"invite": table.invite})) == (403, "suspended")
    assert refusal(b.send("POST", "/v1/partijas", {"club": club.id})) == (403, "suspended")

    b.delete(f"{club.path}/members/{b.id}")
    listed = club.owner.items(f"{club.path}/members")[1]
    assert (listed["status"], listed["suspended"]) == ("left", True)
    assert refusal(b.send("POST", f"{club.path}/members", {"invite": club.invite})) == (409, "suspended")
    club.owner.delete(f"{club.path}/members/{b.id}/suspension")
    assert b.post(f"{club.path}/members", {"invite": club.invite})["roles"] == []


def test_a_member_who_owes_or_is_owed_cannot_leave_unnoticed(server):
    club = Club(server, "ABC")
    _, b, c = club.members
    club.pay(b, c, 100)
    for player in (b, c):
        assert refusal(player.send("DELETE", f"{club.path}/members/{player.id}")) == (
            409,
            "balance_outstanding",
        )
    assert refusal(b.send("DELETE", f"{club.path}/members/{b.id}", force=True)) == (403, "forbidden")

    club.owner.delete(f"{club.path}/members/{b.id}", force=True)
    assert statuses(club) == [("A", "active"), ("B", "left"), ("C", "active")]
    assert refusal(b.send("GET", club.path)) == (404, "not_found")
    assert refusal(b.send("DELETE", f"/v1/players/{b.id}")) == (409, "balance_outstanding")

    [own] = b.get(f"/v1/players/{b.id}/data")["clubs"]
    assert (own["id"], own["member"]["left"], len(own["ledger_entries"])) == (club.id, True, 1)

    club.pay(c, b, 100)
    c.delete(f"/v1/players/{c.id}")
    assert statuses(club)[2] == (None, "left")


def test_a_clubs_name_outlasts_the_erasure_of_its_founder(server):
    club = Club(server, "AB", B=["owner"])
    club.owner.delete(f"/v1/players/{club.owner.id}")
    seen = club.members[1].get(club.path)
    assert (seen["name"], seen["invite"], seen["members"]) == ("Kauno kingas", club.invite, 1)
    assert not server.sql(
        "SELECT 1 FROM events WHERE strpos(body, 'Kauno') > 0 OR strpos(body, %s) > 0", [club.invite]
    )
