"""What a club's owner can do with its key to a member who has linked it, and to a player whom it made."""

import pytest

from kingas_domain import read_record, verify
from tests.api.accounts.signing_in import (
    PASSWORD,
    account_of,
    attempt,
    is_dead,
    key_of,
    link,
    link_code,
    sign_in,
    with_password,
)
from tests.api.front.streams import events_of, stream, until_view
from tests.support.api import EURO_CENT, Caller, Partija, refusal
from tests.support.clubs import Club
from tests.support.sockets import socket_of
from tests.support.waiting import eventually

FORBIDDEN = (403, "forbidden")


def token_for(key, player):
    return Caller(key.server, key.post(f"/v1/players/{player.id}/tokens")["token"], player.id)


def made_by(key, name="Ieva"):
    made = key.post("/v1/players", {"name": name, "external_id": name})
    return Caller(key.server, made["token"], made["id"])


def allow(player, *allowed):
    [frontend] = account_of(player)["frontends"]
    player.put(f"/v1/players/{player.id}/frontends", {"allow": allowed}, name=frontend["name"])


def in_play(club, players, mover):
    """A staked table in its second deal, at which this seat is to move."""
    table = Partija(club.server, players, opener=club.owner, club=club.id, stake=EURO_CENT)
    return table.seed_play(until=lambda state: state.turn > 36 and state.deal.to_move == mover)


@pytest.fixture
def club(server):
    return Club(server)


def test_a_linked_key_sees_no_hand_and_makes_no_move_at_a_seat_that_was_taken_elsewhere(club):
    key, victim = key_of(club), club.members[1]
    tokens = [link(key, victim), token_for(key, victim)]
    table = in_play(club, club.members, 1)
    own = table.view(1)
    victim.post(f"{table.path}/disputes", {"deal": 1, "reason": "I hold the ace"})
    move = {"turn": own["turn"], "move": own["legal_moves"][0]}
    for spy in tokens:
        seen, frame = spy.get(table.path), spy.get(f"{table.path}/replay/{own['turn']}")
        assert (seen["you"], seen["deal"]["hand"], seen["legal_moves"]) == (None, None, [])
        assert frame["view"]["deal"]["hand"] is None
        assert not [event for event in spy.items(f"{table.path}/events") if "private" in event]
        assert "I hold the ace" not in spy.send("GET", f"{table.path}/record").text
        assert refusal(spy.send("GET", f"{table.path}/replay", seat=1)) == FORBIDDEN
        assert refusal(spy.send("POST", f"{table.path}/moves", move)) == FORBIDDEN
        for method, path in (("PUT", "seats/1/away"), ("POST", "ending"), ("POST", "seats")):
            assert refusal(spy.send(method, f"{table.path}/{path}")) == FORBIDDEN
    assert "I hold the ace" in victim.send("GET", f"{table.path}/record").text

    ticket = tokens[0].post(f"{table.path}/tickets")["ticket"]
    for opened in (stream(tokens[0], table), stream(club.server.anonymous, table, ticket=ticket)):
        with opened as messages:
            *events, view = until_view(messages)
            assert view.data["you"] is None and not [it for it in events_of(events) if "private" in it]
    with socket_of(key) as live:
        live.send("follow", partija=table.id, player=victim.id)
        *events, view = live.until("view")
        assert view["view"]["you"] is None and not [it for it in events if "private" in it["event"]]
        live.send("move", id=1, partija=table.id, player=victim.id, **move)
        assert live.refusal() == FORBIDDEN


def test_taking_seats_back_ends_the_streams_that_show_the_hand_on_every_node(club, second_server):
    key, member = key_of(club).on(second_server), club.members[1]
    through, table = link(key, member, allow=["seats"]), in_play(club, club.members, 1)
    with stream(through, table) as messages, socket_of(key) as live:
        live.send("follow", partija=table.id, player=member.id)
        hands = [until_view(messages)[-1].data, live.until("view")[-1]["view"], table.view(1)]
        assert [it["deal"]["hand"] for it in hands] == [hands[-1]["deal"]["hand"]] * 3 != [None] * 3
        allow(member)
        list(messages)
        assert live.until("view")[-1]["view"]["you"] is None
    eventually(lambda: through.get(table.path)["you"] is None)


def test_a_linked_key_plays_the_seat_that_it_took_and_the_table_sees_who_holds_it(club):
    key = key_of(club)
    through = link(key, club.members[1])
    table = Partija(club.server, [club.owner, through, *club.members[2:]], club=club.id)
    table.play(until=lambda view: view["turn"] > 6)
    assert [(it.get("via"), it.get("key_held_by")) for it in table.view(2)["seats"]] == [
        (None, None),
        (key.id, [club.owner.id]),
        (None, None),
        (None, None),
    ]
    assert club.members[1].get(table.path)["deal"]["hand"] == table.view(1)["deal"]["hand"] != []
    assert link(key_of(club, name="other"), club.members[1]).get(table.path)["you"] is None
    assert verify(read_record(club.owner.send("GET", f"{table.path}/record").content)).ok


def test_a_linked_key_binds_money_only_while_the_player_allows_it(club):
    key, member = key_of(club), club.members[1]
    through, sheet = link(key, member), club.sheet(confirmed=False)
    tables = [Partija(club.server, [], opener=club.owner, club=club.id, stake=EURO_CENT) for _ in range(2)]

    def sit(table):
        return through.send("POST", f"{table.path}/seats", {"invite": table.invite})

    assert refusal(sit(tables[0])) == refusal(through.send("POST", f"{sheet}/confirmations")) == FORBIDDEN
    allow(member, "money")
    assert through.get("/v1/me")["allow"] == account_of(member)["frontends"][0]["allow"] == ["money"]
    assert sit(tables[0]).is_success and through.send("POST", f"{sheet}/confirmations").is_success
    member.delete(f"/v1/players/{member.id}/frontends", name=f"{club.id}/chat")
    assert refusal(sit(tables[1])) == (401, "unauthenticated")


def test_a_linked_key_cannot_free_a_seat_to_take_it_again_or_use_an_officers_rights(club):
    key, treasurer = key_of(club), club.member("T", "treasurer")
    through = link(key, treasurer, allow=[])
    table = Partija(club.server, [treasurer], club=club.id)
    assert refusal(through.send("DELETE", f"{table.path}/seats/0")) == FORBIDDEN
    assert refusal(through.send("GET", f"{club.path}/bank-account")) == FORBIDDEN


@pytest.mark.parametrize("whose", ["a club's", "the operator's"])
def test_a_frontend_that_is_allowed_everything_gets_no_way_to_keep_it(club, whose):
    key = key_of(club) if whose == "a club's" else club.server.staff("frontend", club.id)
    player = club.owner
    through, path = link(key, player, allow=["seats", "money"]), f"/v1/players/{player.id}"
    for method, route, body in (
        ("POST", f"{path}/link-codes", None),
        ("PUT", f"{path}/password", {"login": player.id, "password": PASSWORD}),
        ("POST", f"{path}/passkey-challenges", None),
        ("PUT", f"{path}/bank-account", {"iban": "LT121000011101001000", "name": "Kitas"}),
        ("PUT", f"{path}/name", {"name": "Kitas"}),
        ("GET", f"{path}/data", None),
        ("DELETE", f"{path}/devices", None),
        ("DELETE", path, None),
        ("POST", f"{club.path}/keys", {"name": "mine"}),
    ):
        assert [refusal(it.send(method, route, body)) for it in (key, through)] == [FORBIDDEN] * 2, route
    assert refusal(through.send("POST", f"{path}/tokens")) == FORBIDDEN
    assert refusal(through.send("PUT", f"{path}/frontends", {"allow": []}, name="any")) == FORBIDDEN
    assert len(key.items(f"{path}/devices")) == 1
    key.delete(f"{path}/tokens")
    assert is_dead(through) and not is_dead(player)


def test_a_code_for_a_frontend_signs_no_device_in_and_only_its_player_can_allow_anything(club):
    key, member = key_of(club), club.members[1]
    path = f"/v1/players/{member.id}/link-codes"
    code = member.post(path, {"allow": ["seats"]})["code"]
    for keeper in (club.server.anonymous, club.owner):
        assert refusal(attempt(keeper, code=code)) == (403, "frontend_code")
    assert sign_in(key, code=code).get("/v1/me")["allow"] == ["seats"]
    [seen] = account_of(member)["frontends"]
    assert (seen["external_id"], seen["allow"], seen["held_by"]) == (None, ["seats"], [club.owner.id])
    assert refusal(club.server.admin.send("POST", path, {"allow": ["money"]})) == FORBIDDEN
    assert link(key, member).get("/v1/me")["allow"] == []


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [("PUT", "", {"roles": []}), ("PUT", "/suspension", None), ("DELETE", "", None)],
)
def test_a_key_and_its_tokens_die_with_its_makers_role_and_its_name_passes_on_no_allowance(
    club, method, path, body
):
    maker, member = club.member("M", "owner"), club.members[1]
    key, kept = key_of(club, maker), key_of(club, name="kept")
    through = link(key, member, allow=["seats", "money"])
    assert [it["made_by"] for it in club.owner.items(f"{club.path}/keys")] == [maker.id, club.owner.id]
    assert refusal(club.owner.send("POST", f"{club.path}/keys", {"name": "chat"})) == (409, "name_taken")
    assert token_for(key_of(club, maker), member).get("/v1/me")["allow"] == ["seats", "money"]

    assert club.owner.send(method, f"{club.path}/members/{maker.id}{path}", body).is_success
    assert list(map(is_dead, (key, through, kept, member))) == [True, True, False, False]
    assert token_for(key_of(club), member).get("/v1/me")["allow"] == []


def test_a_key_that_an_owner_or_an_admin_revokes_is_in_the_clubs_stream(club, server):
    first, second = key_of(club), key_of(club, name="other")
    for _ in range(2):
        club.owner.delete(f"{club.path}/keys/{first.id}")
    assert refusal(Club(server, "A").owner.send("DELETE", f"{club.path}/keys/{second.id}"))[0] == 404
    server.admin.delete(f"/v1/keys/{second.id}")
    assert is_dead(first) and is_dead(second)
    revoked = server.sql(
        "SELECT body::jsonb -> 'data' FROM events WHERE stream = %s AND body LIKE '%%key_revoked%%' ORDER BY seq",
        [club.id],
    )
    assert [(it["by"], it["key"]) for (it,) in revoked] == [(club.owner.id, first.id), ("admin", second.id)]


def test_a_player_whom_a_clubs_key_made_does_everything_through_it(club):
    key = key_of(club)
    player = made_by(key)
    path = f"/v1/players/{player.id}"
    player.put(f"{path}/bank-account", {"iban": "LT121000011101001000", "name": "Ieva"})
    for caller in (key, player):
        caller.put(f"{path}/name", {"name": "Ievutė"})
        assert sign_in(club.server.anonymous, code=link_code(player, caller)).id == player.id
    data = player.get(f"{path}/data")
    assert (data["account"]["name"], data["bank_accounts"][0]["name"]) == ("Ievutė", "Ieva")
    player.delete(path)
    assert club.server.sql("SELECT 1 FROM bank_accounts WHERE owner = %s", [player.id]) == []


def test_a_first_password_takes_a_player_out_of_the_hands_of_the_key_that_made_them(club, server):
    key = key_of(club)
    player = made_by(key)
    keepers, phone = (sign_in(server.anonymous, code=link_code(player, key)) for _ in range(2))
    with_password(phone)
    assert list(map(is_dead, (player, keepers, phone))) == [True, True, False]
    assert made_by(key).get("/v1/me")["allow"] == []
    assert refusal(key.send("POST", f"/v1/players/{player.id}/link-codes")) == FORBIDDEN
    allow(phone, "money")
    assert made_by(key).get("/v1/me")["allow"] == ["money"]


def test_a_player_can_limit_the_operators_frontend_that_made_them(server):
    key = server.staff("frontend", "limited")
    player = made_by(key)
    phone = with_password(sign_in(server.anonymous, code=link_code(player, key)))
    assert player.get("/v1/me")["allow"] == ["seats", "money"]
    allow(phone)
    assert refusal(phone.send("DELETE", f"/v1/players/{phone.id}/frontends", name="limited"))[0] == 404
    assert player.get("/v1/me")["allow"] == []
    assert refusal(key.send("POST", f"/v1/players/{player.id}/link-codes")) == FORBIDDEN


def test_an_owner_who_has_been_a_guests_keeper_keeps_nothing_once_the_guest_sets_a_password(club, server):
    key, guest = (
        key_of(club),
        Caller(server, None, club.owner.post(f"{club.path}/members", {"name": "G"})["player"]),
    )
    assert sign_in(key, code=link_code(guest, club.owner), external_id="g").get("/v1/me")["allow"] == []
    keepers = sign_in(server.anonymous, code=link_code(guest, club.owner))
    through, spare = link(key, keepers, allow=["seats", "money"]), link_code(keepers)
    phone = sign_in(server.anonymous, code=link_code(keepers))
    assert not account_of(phone)["secured"]
    with_password(phone)
    assert is_dead(keepers) and is_dead(through) and attempt(server.anonymous, code=spare).status_code == 401
    assert token_for(key, guest).get("/v1/me")["allow"] == []
    assert refusal(club.owner.send("POST", f"/v1/players/{guest.id}/link-codes")) == FORBIDDEN


def test_with_sign_up_closed_a_club_makes_no_players(club, server, start_server):
    closed, key = start_server(beside=server, signup="closed"), key_of(club)
    known = made_by(key)
    assert refusal(club.owner.on(closed).send("POST", f"{club.path}/members", {"name": "G"})) == FORBIDDEN
    assert refusal(key.on(closed).send("POST", "/v1/players", {"name": "G", "external_id": "g"})) == FORBIDDEN
    assert made_by(key.on(closed)).id == known.id
    assert closed.admin.post(f"{club.path}/members", {"name": "G"})["name"] == "G"
