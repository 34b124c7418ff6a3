import psycopg
import pytest

from kingas_migrations import apply
from tests.api.accounts.signing_in import link_code, sign_in
from tests.api.front.streams import stream, until_view
from tests.api.notices.hearing import (
    cursor_of,
    move,
    new_frontend,
    notice_stream,
    noticed,
    notices,
    players_of,
    turn_at,
    turns,
)
from tests.api.statements.months import close
from tests.support.api import Caller, Partija, example_partija, refusal
from tests.support.clubs import EXAMPLE_ROWS, Club
from tests.support.offline import OfflinePartija
from tests.support.seeding import store
from tests.support.server import Server
from tests.support.timing import SHORT
from tests.support.waiting import eventually

EXPIRED = (409, "cursor_expired")


@pytest.fixture
def frontend(server):
    return new_frontend(server)


def types(caller, **query):
    return [notice["type"] for notice in notices(caller, **query)]


def test_a_turn_is_told_to_its_player_and_their_frontend_for_as_long_as_it_is_true(server, frontend):
    partija = Partija(server, players_of(frontend), clock={"move_s": 3600})
    for _ in range(3):
        mover, view = partija.mover()
        [notice] = notices(frontend, "your_turn")
        about = {
            "player": mover.id,
            "partija": partija.id,
            "turn": view["turn"],
            "deadline": view["deadline"],
        }
        assert {name for name, value in notice.items() if value is not None} == {"id", "type", "at", *about}
        assert about.items() <= notice.items()
        for player in partija.players:
            assert notices(player, "your_turn") == [notice] * (player is mover)
        move(partija)
    assert types(frontend) == ["partija_started"] * 4 + ["your_turn"]
    assert notices(new_frontend(server)) == []


def test_whoever_resumes_misses_no_open_turn_whichever_node_took_the_moves(server, second_server, frontend):
    players = players_of(frontend)
    tables = [Partija(node, [it.on(node) for it in players]) for node in (server, second_server) * 2]
    cursor = cursor_of(frontend)
    for times in (1, 7):
        for partija in tables[:3]:
            move(partija, times)
        assert sorted(turns(frontend, after=cursor, limit=1)) == sorted(map(turn_at, tables[:3]))
        cursor = cursor_of(frontend)
    assert notices(frontend.on(second_server), after=cursor) == []


def test_a_vote_does_not_repeat_a_turn_and_an_early_end_withdraws_it(server, frontend):
    partija = Partija(server, players_of(frontend))
    before, ids = notices(frontend, "your_turn"), [player.id for player in partija.players]
    partija.vote(0)
    assert notices(frontend, "your_turn") == before
    assert [(it["player"], it["by"]) for it in notices(frontend, "vote_cast")] == [
        (it, ids[0]) for it in ids[1:]
    ]
    partija.vote(1, 2, 3)
    assert types(frontend) == ["partija_started"] * 4 + ["vote_cast"] * 12 + ["partija_settled"] * 4

    rematch = partija.players[1].post(f"{partija.path}/rematch", {})["id"]
    invited = [(it["player"], it["partija"]) for it in notices(frontend, "rematch_offered")]
    assert invited == [(partija.players[seat].id, rematch) for seat in (0, 2, 3)]


def test_neither_a_bot_nor_an_away_seat_has_a_turn_and_coming_back_restores_it(server):
    partija = Partija(server, bots=3)
    [player] = partija.players
    eventually(lambda: partija.view()["to_move"] == 0)
    assert turns(player) == [turn_at(partija)]
    partija.leave(0)
    cursor = cursor_of(player)
    assert types(player) == ["partija_started"]
    player.delete(f"{partija.path}/seats/0/away")
    assert turns(player, after=cursor) == [turn_at(partija)]


def test_a_player_hears_of_being_marked_away_and_notices_expire_after_30_days(start_server, clock):
    server = start_server(clock=clock, timeouts=SHORT | {"EXPIRE_EVERY_S": 0, "IDLE_STEP_S": 0.02})
    frontend = new_frontend(server)
    early, partija = cursor_of(frontend), Partija(server, players_of(frontend))
    mover, view = partija.mover()
    clock.advance(minutes=3)
    partija.players[view["you"] - 1].put(f"{partija.path}/seats/{view['you']}/away")
    assert [it["player"] for it in notices(frontend, "marked_away")] == [mover.id]
    server.admin.post(f"{partija.path}/ending")
    late = cursor_of(frontend)

    clock.advance(days=29)
    again = Partija(server, partija.players)
    assert {it["partija"] for it in notices(frontend, after=early)} == {partija.id, again.id}
    clock.advance(days=2)
    eventually(lambda: {it["partija"] for it in notices(frontend)} == {again.id})
    assert notices(frontend, after=late) == notices(frontend)
    for path in ("/v1/notices", "/v1/notices/stream"):
        answer = frontend.send("GET", path, after=early)
        assert refusal(answer) == EXPIRED
        assert "30 days" in answer.json()["detail"]


def test_a_late_notice_of_something_old_does_not_spoil_the_cursors_of_those_before_it(start_server, clock):
    server = start_server(clock=clock, timeouts=SHORT | {"EXPIRE_EVERY_S": 0, "IDLE_STEP_S": 0.02})
    clock.advance(days=400)
    frontend = new_frontend(server)
    partija = Partija(server, players_of(frontend))
    started = notices(frontend, "partija_started")
    store(server, OfflinePartija(1, players=[it.id for it in partija.players]).play())
    noticed(server)
    # The notifier has been round once more when this move's notice is there.
    move(partija)
    assert notices(frontend, limit=1)[:4] == started


def test_all_four_hear_of_a_dispute_and_its_ruling_without_the_reasons(server):
    partija = example_partija(server)
    player = partija.players[2]
    for ruling in ({"outcome": "adjusted", "scores": [0] * 4}, {"outcome": "void"}):
        cursor = cursor_of(player)
        dispute = partija.players[0].post(f"{partija.path}/disputes", {"deal": 1, "reason": "Revoke"})["id"]
        server.admin.post(f"/v1/disputes/{dispute}/ruling", ruling | {"reason": "Revoke"})
        told = notices(player, after=cursor)
        assert [(it["type"], it["dispute"], it["outcome"]) for it in told] == [
            ("dispute_opened", dispute, None),
            ("dispute_ruled", dispute, ruling["outcome"]),
            ("partija_voided" if ruling["outcome"] == "void" else "partija_settled", None, None),
        ]
        assert "Revoke" not in repr(told)


def test_a_sheet_is_put_to_those_who_have_yet_to_confirm_this_version(server):
    club = Club(server)
    path, member = club.sheet(confirmed=False), club.members[1]
    sheet = path.rpartition("/")[2]
    assert notices(club.owner) == []
    member.post(f"{path}/confirmations")
    club.owner.post(
        f"{path}/corrections", {"scores": [[-1, -3, -2, -2], *EXAMPLE_ROWS[1:]], "reason": "A slip"}
    )
    version = member.get(path)["version"]
    noticed(server)
    for other in club.members[1:]:
        other.post(f"{path}/confirmations")
    assert [(it["type"], it["club"], it["sheet"], it["version"]) for it in notices(member)] == [
        ("sheet_to_confirm", club.id, sheet, 1),
        ("sheet_to_confirm", club.id, sheet, version),
        ("partija_settled", club.id, sheet, None),
    ]


def test_the_other_players_hear_that_a_sheet_is_refused(server):
    club = Club(server)
    refuser = club.members[1]
    refuser.post(f"{club.sheet(confirmed=False)}/refusals")
    heard = [[it["by"] for it in notices(member, "sheet_refused")] for member in club.members]
    assert heard == [[refuser.id], [], [refuser.id], [refuser.id]]


def test_each_payer_hears_of_their_transfers_when_a_statement_is_closed(start_server, clock):
    club = Club(start_server(clock=clock))
    club.example()
    clock.advance(days=2)
    statement = close(club, before=club.server.now()[:10])
    due = [notice for member in club.members for notice in notices(member, "payment_due")]
    assert {(it["club"], it["statement"], it["currency"]) for it in due} == {
        (club.id, statement["id"], "EUR")
    }
    assert sorted((it["player"], it["to"], it["amount"], it["reference"]) for it in due) == sorted(
        (it["from"], it["to"], it["amount"], it["reference"]) for it in statement["transfers"]
    )

    owner, loser = club.members[:2]
    club.pay(loser, owner.id, 7)
    club.server.caught_up()
    inbox = loser.get("/v1/inbox")
    assert [it["amount"] for it in inbox["waiting"] if it["to"] == owner.id] == [26 - 7]
    assert "payment_due" not in [it["type"] for it in inbox["news"]]


def test_a_member_hears_of_what_others_change_in_their_club(server):
    club = Club(server, "ABC")
    owner, member, other = club.members
    owner.put(f"{club.path}/members/{member.id}", {"roles": ["treasurer"]})
    for send in (owner.put, owner.delete):
        send(f"{club.path}/members/{member.id}/suspension")
    owner.put(f"{club.path}/settings", {"highest_stake": 5})
    noticed(server)
    owner.delete(f"{club.path}/members/{member.id}")
    other.delete(f"{club.path}/members/{other.id}")
    told = notices(member)
    assert {(it["club"], it["by"]) for it in told} == {(club.id, owner.id)}
    assert [(it["type"], it["roles"] or it["change"]) for it in told] == [
        ("roles_changed", ["treasurer"]),
        ("membership_changed", "suspended"),
        ("membership_changed", "reinstated"),
        ("settings_changed", None),
        ("membership_changed", "removed"),
    ]
    assert (types(other), types(owner)) == (["settings_changed"], [])


def test_a_frontend_hears_of_a_linked_player_until_they_unlink_it_or_are_erased(server, frontend):
    partija = Partija(server)
    mover, cursor = partija.mover()[0], cursor_of(frontend)
    [own] = players_of(frontend, "E")
    sign_in(frontend, code=link_code(mover), external_id="linked")
    assert turns(frontend, after=cursor) == [turn_at(partija)]
    listed = {it["id"]: it["external_id"] for it in frontend.items("/v1/players", limit=1)}
    assert listed == {mover.id: "linked", own.id: "chat-E"}

    mover.delete(f"/v1/players/{mover.id}/frontends", name=frontend.get("/v1/me")["name"])
    assert notices(frontend) == []
    assert turns(mover) == [turn_at(partija)]

    ended = Partija(server, [own], bots=3)
    ended.vote(0)
    assert types(frontend) == ["partija_started", "partija_settled"]
    assert own.get(f"/v1/players/{own.id}/data")["notices"] == notices(own)
    own.delete(f"/v1/players/{own.id}")
    assert notices(frontend) == frontend.items("/v1/players") == []
    assert server.sql("SELECT id FROM notices WHERE player = %s", [own.id]) == []


def test_a_clubs_frontend_and_its_tokens_hear_only_of_that_club(server):
    club = Club(server)
    frontend = Caller(server, club.owner.post(f"{club.path}/keys", {"name": "bot"})["token"])
    confined = sign_in(frontend, code=link_code(club.owner), external_id="owner")
    inside, outside = Partija(server, club.members, club=club.id), Partija(server, club.members)
    assert {it["partija"] or it["change"] for it in notices(club.owner)} == {
        inside.id,
        outside.id,
        "frontend_linked",
    }
    assert {(it["club"], it["partija"]) for it in notices(frontend)} == {(club.id, inside.id)}
    assert notices(confined) == notices(frontend)
    assert refusal(frontend.send("GET", outside.path)) == (404, "not_found")
    for partija in (inside, outside):
        partija.play(until=lambda view: view["to_move"] == 0)
    noticed(server)
    server.caught_up()
    for caller, query, expected in (
        (club.owner, {}, [outside, inside]),
        (frontend, {"club": club.id}, [inside]),
    ):
        listed = caller.items("/v1/partijas", waiting_for=club.owner.id, **query)
        assert [it["id"] for it in listed] == [partija.id for partija in expected]


def test_waiting_for_lists_only_the_tables_that_the_caller_may_see(server, frontend):
    players = players_of(frontend)
    private, public, other = (
        Partija(server, players, visibility=it) for it in ("private", "public", "public")
    )
    for partija, seat in ((private, 1), (public, 1), (other, 2)):
        partija.play(until=lambda view, seat=seat: view["to_move"] == seat)
    noticed(server)
    server.caught_up()

    def waiting(caller):
        return [it["id"] for it in caller.items("/v1/partijas", waiting_for=players[1].id)]

    assert waiting(players[1]) == waiting(frontend) == waiting(server.admin) == [public.id, private.id]
    assert waiting(server.anonymous) == waiting(new_frontend(server)) == [public.id]


def test_a_frontend_reads_the_tables_that_its_players_opened_as_an_onlooker(server, frontend):
    players = players_of(frontend)
    opened, joined = Partija(server, players), Partija(server, players, opener=server.player())
    move(opened, 2)
    view = frontend.get(opened.path)
    assert view["you"] is None
    assert not view["deal"]["hand"]
    with stream(frontend, opened) as messages:
        assert not any("private" in message.data for message in until_view(messages))
    server.caught_up()
    assert [it["id"] for it in frontend.items("/v1/partijas", opened_by=players[0].id)] == [opened.id]
    stranger = new_frontend(server)
    assert stranger.items("/v1/partijas", opened_by=players[0].id) == []
    for caller, partija in ((frontend, joined), (stranger, opened)):
        assert refusal(caller.send("GET", partija.path)) == (404, "not_found")


def test_the_stream_is_live_resumes_on_any_node_and_ends_with_its_token(server, second_server, frontend):
    with notice_stream(frontend) as messages:
        partija = Partija(server, players_of(frontend))
        heard = [next(messages) for _ in range(5)]
    assert [it.data for it in heard] == notices(frontend)
    assert [str(it.id) for it in heard] == [it.data["id"] for it in heard]
    ticket = frontend.post("/v1/notices/tickets")["ticket"]
    resumed = {"Last-Event-ID": str(heard[2].id)}
    with notice_stream(second_server.anonymous, resumed, ticket=ticket, after="0") as messages:
        assert [next(messages), next(messages)] == heard[3:]
        move(partija)
        assert next(messages).data["turn"] == 1
        server.admin.delete(f"/v1/keys/{frontend.id}")
        assert list(messages) == []


def test_only_players_and_frontends_have_notices_and_a_cursor_is_checked(server, frontend):
    assert refusal(server.anonymous.send("GET", "/v1/notices")) == (401, "unauthenticated")
    assert refusal(server.admin.send("GET", "/v1/notices")) == (403, "forbidden")
    assert refusal(server.player().send("GET", "/v1/players")) == (403, "forbidden")
    assert refusal(frontend.send("GET", "/v1/notices", after="soon")) == (400, "malformed")
    assert refusal(frontend.send("GET", "/v1/notices", after="9" * 18)) == EXPIRED
    partija = Partija(server, [server.player()])
    ticket = partija.opener.post(f"{partija.path}/tickets")["ticket"]
    assert server.anonymous.send("GET", "/v1/notices/stream", ticket=ticket).status_code == 401


def test_after_a_restore_a_lost_cursor_is_refused_and_no_id_is_given_twice(stores, start_server):
    server = start_server()
    frontend = new_frontend(server)
    partija = Partija(server, players_of(frontend))
    kept = cursor_of(frontend)
    server.stop()
    backup = stores.new_database(copy_of=server.database_url)
    server.start()
    move(partija)
    lost = cursor_of(frontend)

    frontend = frontend.on(restored := start_server(database_url=backup))
    assert refusal(frontend.send("GET", "/v1/notices", after=lost)) == EXPIRED
    other = Partija(restored, [player.on(restored) for player in partija.players])
    since = notices(frontend, after=kept)
    assert {it["partija"] for it in since} == {other.id}
    assert min(int(it["id"]) for it in since) > int(lost)
    assert refusal(frontend.send("GET", "/v1/notices", after=lost)) == EXPIRED


def test_an_upgrade_announces_the_open_turns_and_none_of_the_history(stores, monkeypatch, clock):
    server = Server(stores.new_database(), stores.redis_url, clock=clock)
    earlier = {name: text for name, text in apply._migrations().items() if name < "0013"}
    monkeypatch.setattr(apply, "_migrations", lambda: earlier)
    with psycopg.connect(server.database_url, autocommit=True) as connection:
        apply.migrate(connection)
    finished, in_play = OfflinePartija(seed=1), OfflinePartija(seed=2)
    finished.play()
    for partija in (finished, in_play):
        store(server, partija)
    server.sql("WITH taken AS (DELETE FROM outbox RETURNING *) INSERT INTO feed TABLE taken")
    server.sql("INSERT INTO players SELECT id, id FROM unnest(%s::text[]) AS id", [in_play.state.players])
    clock.set_to(in_play.state.moved_at)
    with server:
        noticed(server)
        assert server.sql("SELECT type, turn_at FROM notices") == [("your_turn", in_play.state.id)]
