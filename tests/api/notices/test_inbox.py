"""What needs an answer stays at the top of the inbox until it has one."""

from kingas_server.notices.inbox import MOST_NEWS
from tests.api.accounts.signing_in import link_code, sign_in
from tests.api.notices.hearing import move, noticed
from tests.api.statements.months import close
from tests.support.api import Caller, Partija, example_partija, refusal
from tests.support.clubs import EXAMPLE_ROWS, Club
from tests.support.waiting import eventually


def inbox(player):
    noticed(player.server)
    return player.get("/v1/inbox")


def waiting(*players):
    return [[it["type"] for it in inbox(player)["waiting"]] for player in players]


def test_a_turn_is_listed_apart_for_as_long_as_it_is_open(server):
    partija = Partija(server)
    mover, _ = partija.mover()
    assert [it["partija"] for it in inbox(mover)["turns"]] == [partija.id]
    partija.play(until=lambda view: partija.players[view["to_move"]] is not mover)
    found = inbox(mover)
    assert (found["turns"], found["waiting"], found["unread"]) == ([], [], [])
    assert [it["type"] for it in found["news"]] == ["partija_started"]


def test_a_sheet_waits_until_its_newest_version_is_confirmed(server):
    club = Club(server)
    path, (_, first, second, _) = club.sheet(confirmed=False), club.members
    assert waiting(club.owner, first, second) == [[], ["sheet_to_confirm"], ["sheet_to_confirm"]]
    first.post(f"{path}/confirmations")
    assert first.get("/v1/inbox")["waiting"] == []
    club.owner.post(
        f"{path}/corrections", {"scores": [[-1, -3, -2, -2], *EXAMPLE_ROWS[1:]], "reason": "A slip"}
    )
    for player in (first, second):
        assert [it["version"] for it in inbox(player)["waiting"]] == [player.get(path)["version"]]


def test_votes_at_one_table_are_one_question_which_a_vote_or_a_withdrawal_ends(server):
    partija = Partija(server)
    partija.vote(0, 1)
    assert waiting(*partija.players) == [[], [], ["vote_cast"], ["vote_cast"]]
    assert inbox(partija.players[2])["names"] == {partija.players[0].id: "A", partija.players[1].id: "B"}
    for player in partija.players[:2]:
        player.delete(f"{partija.path}/ending")
    move(partija)
    assert waiting(*partija.players) == [[]] * 4

    partija.vote(0, 1, 2, 3)
    rematch = partija.players[0].post(f"{partija.path}/rematch", {})["id"]
    partija.players[1].post(f"/v1/partijas/{rematch}/seats", {})
    assert waiting(*partija.players[1:]) == [[], ["rematch_offered"], ["rematch_offered"]]


def test_a_dispute_waits_for_each_other_players_remark_until_it_is_ruled(server):
    partija = example_partija(server)
    dispute = partija.players[0].post(f"{partija.path}/disputes", {"deal": 1, "reason": "A revoke"})["id"]
    partija.players[1].post(f"/v1/disputes/{dispute}/remarks", {"text": "It was none"})
    assert waiting(*partija.players) == [[], [], ["dispute_opened"], ["dispute_opened"]]
    server.admin.post(f"/v1/disputes/{dispute}/ruling", {"outcome": "dismissed", "reason": "It was none"})
    assert waiting(*partija.players) == [[]] * 4


def test_a_transfer_waits_until_it_is_paid(start_server, clock):
    club = Club(start_server(clock=clock))
    club.example()
    clock.advance(days=4)
    statement = close(club, before=club.server.now()[:10])
    payer = club.members[1]
    due = [it["reference"] for it in statement["transfers"] if it["from"] == payer.id]
    assert sorted(it["reference"] for it in inbox(payer)["waiting"]) == sorted(due) != []
    club.owner.post(f"/v1/statements/{statement['id']}/transfers/{due[0]}/payment", {})
    assert sorted(it["reference"] for it in inbox(payer)["waiting"]) == sorted(due[1:])


def test_news_is_unread_until_the_player_has_seen_it_on_any_device(server):
    club = Club(server, "AB")
    member = club.members[1]
    roles = f"{club.path}/members/{member.id}"
    club.owner.put(roles, {"roles": ["auditor"]})
    first = inbox(member)
    assert first["unread"] == [first["news"][0]["id"]]
    club.owner.put(roles, {"roles": []})
    noticed(server)
    for cursor in (first["cursor"], "1"):
        member.put("/v1/inbox/seen", {"cursor": cursor})
    assert inbox(member)["unread"] == [inbox(member)["news"][0]["id"]] != first["unread"]

    # A cursor from the future hides nothing that is still to come.
    member.put("/v1/inbox/seen", {"cursor": "9" * 18})
    club.owner.put(roles, {"roles": ["arbiter"]})
    assert len(inbox(member)["unread"]) == 1
    assert refusal(member.send("PUT", "/v1/inbox/seen", {"cursor": "soon"})) == (400, "malformed")


def test_no_frontend_can_mark_a_players_news_as_seen(server):
    club = Club(server)
    key = Caller(server, club.owner.post(f"{club.path}/keys", {"name": "bot"})["token"])
    inside, _ = Partija(server, club.members, club=club.id), Partija(server, club.members)
    confined = sign_in(key, code=link_code(club.owner), external_id="a")
    assert {it["partija"] for it in inbox(confined)["news"]} == {inside.id}
    for caller in (key, confined):
        assert refusal(caller.send("PUT", "/v1/inbox/seen", {"cursor": "1"})) == (403, "forbidden")


def test_a_dispute_waits_for_the_arbiters_who_may_rule_on_it(server):
    club = Club(server, "ABCDE", E=["arbiter"])
    players, early = club.members[:4], club.members[4]
    cases, late = (club.example().path, club.sheet()), club.member("F", "arbiter")
    for case in cases:
        dispute = "/v1/disputes/" + players[1].post(f"{case}/disputes", {"deal": 1, "reason": "So"})["id"]
        assert waiting(club.owner, early, late) == [["dispute_opened"], ["dispute_to_rule"], []]
        for player in players:
            player.post(f"{dispute}/acceptances", {"arbiter": late.id})
        assert waiting(early, late) == [["dispute_to_rule"]] * 2
        late.post(f"{dispute}/ruling", {"outcome": "dismissed", "reason": "No"})
        assert waiting(early, late) == [[], []]


def test_neither_a_flood_nor_a_long_absence_hides_a_payment_that_somebody_else_booked(start_server, clock):
    quick = {"EXPIRE_EVERY_S": 0, "IDLE_STEP_S": 0.02}
    club = Club(server := start_server(clock=clock, timeouts=quick))
    victim = club.members[3]
    club.example()
    server.caught_up()
    club.pay(club.members[1], victim, 5)
    assert waiting(victim, club.members[1]) == [["payment_recorded"], []]
    for number in range(MOST_NEWS + 1):
        club.owner.put(f"{club.path}/settings", {"highest_stake": 10 + number})

    def unread(player):
        found = inbox(player)
        return [it["type"] for it in found["news"] if it["id"] in found["unread"]]

    assert unread(club.members[1]) == ["settings_changed"] * MOST_NEWS + ["payment_recorded"]
    clock.advance(days=31)
    eventually(lambda: not victim.items("/v1/notices"))
    assert unread(victim) == ["payment_recorded"]
    victim.put("/v1/inbox/seen", {"cursor": inbox(victim)["cursor"]})
    assert inbox(victim)["news"] == []
