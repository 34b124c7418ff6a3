"""Sheets and rulings, as a dishonest member or owner would try them."""

import pytest

from tests.api.clubs.test_sheets import AMOUNTS, CORRECTED, WHY, assert_sound, booked
from tests.support.api import Partija, refusal
from tests.support.clubs import Club
from tests.support.waiting import eventually

FORBIDDEN = (403, "forbidden")
VOID = {"outcome": "void"} | WHY


@pytest.fixture
def club(server):
    """A, the owner, plays with B, C and D. T is a treasurer and M a plain member. No arbiter is impartial."""
    return Club(server, "ABCDTM", T=["treasurer"])


def leaves(club, player):
    return player.send("DELETE", f"{club.path}/members/{player.id}")


def disputed(player, path, deal=6):
    return "/v1/disputes/" + player.post(f"{path}/disputes", {"deal": deal} | WHY)["id"]


def test_a_treasurer_confirms_only_for_a_guest_who_has_not_claimed_the_account(club):
    a, b, _, _, treasurer, _ = club.members
    guest, claimer = club.guest(), club.guest()
    path = club.sheet(confirmed=False, players=[a.id, b.id, guest.id, claimer.id])
    code = a.post(f"/v1/players/{claimer.id}/link-codes")["code"]
    club.server.anonymous.post("/v1/sign-ins", {"code": code})
    assert b.get(path)["guests"] == [guest.id]
    for officer in (a, treasurer, club.server.admin):
        for player in (b, claimer):
            assert refusal(officer.send("POST", f"{path}/confirmations", {"player": player.id})) == FORBIDDEN
    confirmed = treasurer.post(f"{path}/confirmations", {"player": guest.id})["confirmations"]
    assert (confirmed[-1]["player"], confirmed[-1]["by"]) == (guest.id, treasurer.id)


def test_an_author_voids_a_pending_sheet_only_until_somebody_else_has_confirmed_it(club):
    a, b, *_, friend = club.members
    assert a.post(f"{club.sheet(confirmed=False)}/void", WHY)["status"] == "void"
    path = club.sheet(confirmed=False)
    b.post(f"{path}/confirmations")
    assert refusal(a.send("POST", f"{path}/void", WHY)) == FORBIDDEN
    # A correction does away with the confirmations, but not with the fact that there were some.
    a.post(f"{path}/corrections", {"scores": CORRECTED} | WHY)
    a.put(f"{club.path}/members/{friend.id}", {"roles": ["owner"]})
    for cheat in (a, friend):
        assert refusal(cheat.send("POST", f"{path}/void", WHY)) == FORBIDDEN
    assert refusal(a.send("POST", f"{path}/refusals")) == (409, "already_confirmed")


def test_a_sheet_holds_nobody_who_has_not_confirmed_it_and_books_nothing_once_they_have_left(club):
    a, b, c, *_, stranger = club.members
    path = "/v1/sheets/" + stranger.post(f"{club.path}/sheets", club.sheet_body())["id"]
    assert (leaves(club, b).status_code, c.send("DELETE", f"/v1/players/{c.id}").status_code) == (204, 204)
    assert refusal(a.send("POST", f"{path}/confirmations")) == (422, "not_a_member")


def test_a_losing_owner_does_not_undo_a_sheet_by_removing_a_winner(club):
    a, *others = club.members[:4]
    path = club.sheet(confirmed=False, totals=[-10, 16, -3, 5])
    a.delete(f"{club.path}/members/{others[0].id}")
    for player in others:
        player.post(f"{path}/confirmations")
    assert booked(club)[:2] == [-48, 56]


def test_a_refusal_is_shown_and_lasts_until_the_sheet_is_corrected_or_confirmed(club):
    _, b, c, d, _, member = club.members
    path = club.sheet(confirmed=False)
    assert refusal(member.send("POST", f"{path}/refusals")) == (403, "not_seated")
    assert refusal(b.send("POST", f"{path}/refusals", {"version": 9})) == (409, "sheet_changed")
    refused = b.post(f"{path}/refusals", WHY)
    assert b.post(f"{path}/refusals", WHY) == refused
    assert [(it["player"], it["reason"]) for it in refused["refusals"]] == [(b.id, WHY["reason"])]
    assert c.post(f"{path}/corrections", {"scores": CORRECTED} | WHY)["refusals"] == []
    d.post(f"{path}/refusals")
    assert d.post(f"{path}/confirmations")["refusals"] == []
    assert_sound(club, path)


def test_a_proposal_holds_its_players_until_one_refuses_it(start_server, clock):
    club = Club(start_server(clock=clock))
    a, b, c, d = club.members
    path = club.sheet(totals=[2, 2, 2, 2])
    clock.advance(days=8)
    a.post(f"{path}/corrections", {"totals": [16, -10, -3, 5]} | WHY)
    b.post(f"{path}/confirmations")
    assert refusal(leaves(club, b)) == refusal(leaves(club, c)) == (409, "money_contestable")
    assert refusal(b.send("DELETE", f"/v1/players/{b.id}")) == (409, "money_contestable")
    assert d.post(f"{path}/refusals")["proposal"] is None
    assert leaves(club, b).status_code == 204
    assert_sound(club, path)


def test_what_waits_for_30_days_lapses(start_server, clock):
    club = Club(start_server(clock=clock, timeouts={"LAPSE_POLL_S": 0.02}))
    a, b, *_ = club.members
    pending, settled = club.sheet(confirmed=False), club.sheet()
    dispute = disputed(b, pending)
    clock.advance(days=29)
    a.post(f"{settled}/corrections", {"scores": CORRECTED} | WHY)
    lapses_at = b.post(f"{pending}/confirmations")["lapses_at"]
    clock.advance_to(lapses_at)
    eventually(lambda: a.get(pending)["status"] == "void")
    assert (a.get(pending)["lapsed"], b.get(dispute)["cause"]) == (True, "lapsed")
    clock.advance_to(a.get(settled)["lapses_at"])
    eventually(lambda: a.get(settled)["proposal"] is None)
    assert (a.get(settled)["status"], booked(club)) == ("settled", AMOUNTS)
    for path in (pending, settled):
        assert_sound(club, path)


@pytest.mark.parametrize("on_paper", [True, False])
def test_an_arbiter_who_was_appointed_afterwards_rules_only_once_all_four_accept_them(club, on_paper):
    *players, _, friend = club.members
    path = club.sheet() if on_paper else club.example().path
    dispute = disputed(players[1], path)
    assert players[1].get(dispute)["arbiters"] == []
    accept = {"arbiter": friend.id}
    assert refusal(players[0].send("POST", f"{dispute}/acceptances", accept)) == (422, "not_an_arbiter")
    club.owner.put(f"{club.path}/members/{friend.id}", {"roles": ["arbiter"]})
    assert refusal(friend.send("POST", f"{path}/disputes", {"deal": 1} | WHY)) == FORBIDDEN
    assert refusal(friend.send("POST", f"{dispute}/acceptances", accept)) == (403, "not_seated")
    if on_paper:
        assert friend.send("POST", f"{path}/void", WHY).status_code == 403
    for player in players:
        for preview in (True, False):
            assert refusal(friend.send("POST", f"{dispute}/ruling", VOID, preview=preview)) == FORBIDDEN
        player.post(f"{dispute}/acceptances", accept)
        seen = player.post(f"{dispute}/acceptances", accept)
    assert seen["arbiters"] == [
        {"player": friend.id, "name": "M", "may_rule": True, "accepted_by": [0, 1, 2, 3]}
    ]
    assert friend.items("/v1/disputes", club=club.id) == [seen]
    friend.post(f"{dispute}/ruling", VOID)
    assert booked(club) == [0] * 4
    assert club.owner.get(f"{path}/audit")["ok"]


def test_a_correction_that_all_four_confirm_closes_the_disputes_that_came_before_it(club):
    a, b, c, d, *_ = club.members
    path = club.sheet()
    answered = disputed(b, path)
    a.post(f"{path}/corrections", {"scores": CORRECTED} | WHY)
    b.post(f"{path}/confirmations")
    c.post(f"{path}/confirmations")
    second_thought = disputed(c, path)
    assert d.post(f"{path}/confirmations")["open_disputes"] == 1
    assert [(it["status"], it["cause"]) for it in map(a.get, (answered, second_thought))] == [
        ("withdrawn", "agreed"),
        ("open", None),
    ]
    assert_sound(club, path)


def test_a_dispute_holds_its_players_only_while_somebody_may_rule_on_it(start_server, clock):
    club = Club(start_server(clock=clock), "ABCDR", R=["arbiter"])
    a, b, c, _, arbiter = club.members
    disputed(a, club.sheet(totals=[2, 2, 2, 2]), deal=None)
    clock.advance(days=8)
    assert refusal(leaves(club, b)) == (409, "money_contestable")
    a.put(f"{club.path}/members/{arbiter.id}", {"roles": []})
    club.member("Friend", "arbiter")
    assert (leaves(club, b).status_code, c.send("DELETE", f"/v1/players/{c.id}").status_code) == (204, 204)


def test_a_ruling_that_was_drafted_on_other_scores_is_refused(club):
    arbiter, path = club.member("R", "arbiter"), club.sheet()
    first, second = (disputed(player, path) for player in club.members[:2])
    ruling = {"outcome": "adjusted", "previous_scores": [-8, 0, 0, 0]} | WHY
    arbiter.post(f"{first}/ruling", ruling | {"scores": [0, -8, 0, 0]})
    stale = arbiter.send("POST", f"{second}/ruling", ruling | {"scores": [-7, 0, 0, 0]})
    assert refusal(stale) == (409, "scores_changed")


def test_a_removed_creditor_keeps_their_sheets_and_disputes_and_sees_nobody_elses(club):
    a, b, c, d, treasurer, member = club.members
    own, others = club.sheet(), club.sheet(confirmed=False, players=[a.id, b.id, c.id, treasurer.id])
    for player in (d, member):
        a.delete(f"{club.path}/members/{player.id}", force=True)
    assert d.get(club.path, former=True)["status"] == d.items("/v1/clubs", former=True)[0]["status"] == "left"
    assert d.items(f"{club.path}/sheets") == [d.get(own)]
    for hidden in (club.path, others, f"{club.path}/members", f"{club.path}/history"):
        assert refusal(d.send("GET", hidden)) == (404, "not_found")
    assert refusal(d.send("GET", f"{club.path}/sheets", player=a.id)) == (404, "not_found")
    assert refusal(member.send("GET", club.path, former=True)) == (404, "not_found")
    dispute = disputed(d, own)
    d.post(f"{dispute}/remarks", {"text": "I am still owed"})
    assert d.items("/v1/disputes", partija=own.rpartition("/")[2]) == [d.get(dispute)]
    assert d.items("/v1/disputes", club=club.id) == [d.get(dispute)]
    d.post(f"{own}/corrections", {"scores": CORRECTED} | WHY)
    assert [it.post(f"{own}/confirmations")["settlement"]["revision"] for it in (a, b, c)] == [1, 1, 2]


def test_no_table_of_a_club_has_less_time_to_dispute_than_the_club_gives(club):
    member, days = club.members[1], 86_400
    settings = member.get(club.path)["settings"]
    assert (settings["settles_with"], settings["default_terms"]["dispute_window_s"]) == (
        "opponents",
        3 * days,
    )
    short = member.send("POST", "/v1/partijas", {"club": club.id, "dispute_window_s": 3 * days - 1})
    assert refusal(short) == (422, "window_too_short")
    assert Partija(club.server, [member], club=club.id).view()["dispute_window_s"] == 3 * days
    finished = club.played()
    club.owner.put(f"{club.path}/settings", {"default_terms": {"dispute_window_s": 5 * days}})
    assert member.post(f"{finished.path}/rematch")["dispute_window_s"] == 5 * days


@pytest.mark.parametrize("zone", ["localtime", "Factory", "posixrules"])
def test_a_file_among_the_time_zones_is_no_time_zone(server, zone):
    made = server.player().send("POST", "/v1/clubs", {"name": "K", "time_zone": zone, "currency": "EUR"})
    assert refusal(made) == (400, "malformed")


def test_every_member_reads_who_changed_what_but_not_the_invitation(server):
    club = Club(server, "ABC", C=["owner"])
    a, b, c = club.members
    c.post(f"{club.path}/keys", {"name": "chat"})
    a.put(f"{club.path}/settings", {"settles_with": "house"})
    invite = a.post(f"{club.path}/invite")["invite"]
    a.delete(f"{club.path}/members/{c.id}")
    history = b.items(f"{club.path}/history", limit=3)
    assert [(it["type"], it["by"], it["player"], it["name"]) for it in reversed(history)] == [
        ("club_created", a.id, None, "Kauno kingas"),
        ("safeguards_adopted", None, None, None),
        ("member_joined", b.id, b.id, None),
        ("member_joined", c.id, c.id, None),
        ("roles_changed", a.id, c.id, None),
        ("key_made", c.id, None, "chat"),
        ("settings_changed", a.id, None, None),
        ("invite_replaced", a.id, None, None),
        ("member_left", a.id, c.id, None),
        ("key_revoked", None, None, None),
    ]
    assert (history[1]["names"], history[3]["settings"]["settles_with"]) == ({a.id: "A", c.id: "C"}, "house")
    assert invite not in str(history) and club.invite not in str(history)
