import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.api.front.streams import events_of, stream, until_view
from tests.support.api import Caller, Partija, refusal
from tests.support.stores import private_redis
from tests.support.waiting import eventually


def test_a_live_stream_carries_the_listed_events_and_the_views_that_a_get_gives(server, second_server):
    partija = Partija(server)
    player = partija.players[2]
    with stream(player.on(second_server), partija) as messages:
        read = until_view(messages)
        for turn in range(1, 40):
            partija.play(until=lambda view, turn=turn: view["turn"] == turn)
            read += until_view(messages, lambda view, turn=turn: view["turn"] == turn)
            assert read[-1].data == player.get(partija.path)
    assert events_of(read) == player.items(f"{partija.path}/events")
    assert [message.id for message in read if message.kind == "event"] == list(
        range(1, read[-1].data["seq"] + 1)
    )
    assert {message.id for message in read if message.kind == "view"} == {None}


@pytest.mark.slow
def test_a_stream_cut_after_every_event_and_resumed_on_another_node_equals_the_uninterrupted_one(
    server, second_server
):
    partija = Partija(server, bots=3)
    player = partija.players[0]

    def uninterrupted():
        with stream(player, partija) as messages:
            return events_of(until_view(messages, lambda view: view["status"] == "finished"))

    with ThreadPoolExecutor() as pool:
        whole, playing, pieces = pool.submit(uninterrupted), pool.submit(partija.play), []
        while not pieces or pieces[-1]["type"] != "partija_settled":
            seq = len(pieces)
            cursor = {"headers": {"Last-Event-ID": str(seq)}} if seq % 4 < 2 else {"after": seq}
            with stream(player.on([server, second_server][seq % 2]), partija, **cursor) as messages:
                pieces.append(next(message.data for message in messages if message.kind == "event"))
        playing.result()
        assert pieces == whole.result()
    assert sum("private" in event for event in pieces) >= 12


def test_last_event_id_overrides_the_query_and_a_cursor_at_the_head_gets_just_the_view(finished):
    player, view = finished.players[0], finished.view()
    with stream(player, finished, after=1, headers={"Last-Event-ID": str(view["seq"] - 2)}) as messages:
        assert [message.id for message in until_view(messages)] == [view["seq"] - 1, view["seq"], None]
    for cursor in (view["seq"], view["seq"] + 1000):
        with stream(player, finished, after=cursor) as messages:
            assert [message.data for message in until_view(messages)] == [view]


@pytest.mark.parametrize("cursor", ["x", "-1", "1.5", "9" * 30])
def test_a_cursor_that_is_no_seq_is_refused(finished, cursor):
    send, path = finished.players[0].send, f"{finished.path}/stream"
    assert refusal(send("GET", path, after=cursor)) == (400, "malformed")
    assert refusal(send("GET", path, headers={"Last-Event-ID": cursor})) == (400, "malformed")


def test_each_seat_gets_only_its_own_cards_and_an_onlooker_none(server):
    partija = Partija(server, visibility="public")
    partija.play(until=lambda view: view["turn"] == 1)
    for caller in (*partija.players, server.anonymous, server.admin):
        with stream(caller, partija) as messages:
            read = until_view(messages)
        dealt = [card for event in events_of(read) for card in event.get("private", {"cards": []})["cards"]]
        assert sorted(dealt) == sorted(read[-1].data["deal"]["hand"] or [])
        assert len(dealt) == (8 if caller in partija.players else 0)
        assert not any("secret" in event for event in events_of(read))


def test_a_stream_with_a_bad_token_gets_nothing_and_does_not_disturb_the_real_player(server):
    partija = Partija(server, visibility="public")
    player, path = partija.players[0], f"{partija.path}/stream"
    ticket = player.post(f"{partija.path}/tickets")["ticket"]
    with stream(player, partija) as messages:
        until_view(messages)
        for token in (player.token[:-1], player.token + "x", player.id, ticket):
            assert refusal(Caller(server, token).send("GET", path)) == (401, "unauthenticated")
        for wrong in (ticket[:-1], ticket.partition(".")[0], "admin.", "", "ž", player.token):
            assert refusal(server.anonymous.send("GET", path, ticket=wrong)) == (401, "unauthenticated")
        partija.play(until=lambda view: view["turn"] == 1)
        assert len(until_view(messages)[-1].data["deal"]["hand"]) == 8


def test_a_private_stream_is_not_found_by_outsiders(server, finished):
    for outsider in (server.anonymous, server.player()):
        assert refusal(outsider.send("GET", f"{finished.path}/stream")) == (404, "not_found")
    assert refusal(server.player().send("POST", f"{finished.path}/tickets")) == (404, "not_found")


@pytest.mark.parametrize("visibility", ["public", "private"])
def test_a_player_who_leaves_with_a_stream_open_never_gets_the_next_sitters_cards(server, visibility):
    leaver, sitters = server.player(), [server.player() for _ in range(4)]
    partija = Partija(server, [leaver], opener=server.admin, visibility=visibility)
    with stream(leaver, partija) as messages:
        assert until_view(messages)[-1].data["you"] == 0
        leaver.delete(f"{partija.path}/seats/0")
        for sitter in sitters:
            sitter.post(f"{partija.path}/seats", {"invite": partija.invite})
        partija.players = sitters
        partija.play(until=lambda view: view["turn"] == 1)
        if visibility == "private":
            assert list(messages) == []
        else:
            read = until_view(messages, lambda view: view["turn"] == 1)
            assert "cards_dealt" in [event["type"] for event in events_of(read)]
            assert not any("private" in event for event in events_of(read))
            assert (read[-1].data["you"], read[-1].data["deal"]["hand"]) == (None, None)


def test_an_onlooker_who_sits_down_gets_their_cards_on_the_same_stream(server):
    partija, late = Partija(server, [server.player() for _ in range(3)], visibility="public"), server.player()
    with stream(late, partija) as messages:
        until_view(messages)
        late.post(f"{partija.path}/seats")
        partija.players.append(late)
        partija.play(until=lambda view: view["turn"] == 1)
        dealt = events_of(until_view(messages, lambda view: view["turn"] == 1))[-1]
    assert sorted(dealt["private"]["cards"]) == sorted(partija.view(3)["deal"]["hand"])


def test_a_ticket_reads_one_stream_as_its_holder_on_any_node_and_is_never_logged(start_server, server):
    partija, node = Partija(server), start_server(beside=server, log_level="debug")
    player = partija.players[1]
    other = Partija(server, [player])
    ticket = player.post(f"{partija.path}/tickets")["ticket"]
    with stream(node.anonymous, partija, ticket=ticket) as messages:
        assert until_view(messages)[-1].data["you"] == 1
    assert refusal(node.anonymous.send("GET", f"{other.path}/stream", ticket=ticket)) == (
        401,
        "unauthenticated",
    )
    assert refusal(node.anonymous.send("GET", partija.path, ticket=ticket)) == (400, "malformed")
    assert "/stream" in node.output()
    assert ticket.partition(".")[2] not in node.output()


def test_revoking_closes_a_players_streams_and_tickets_on_every_node_within_five_seconds(
    server, second_server
):
    partija = Partija(server)
    player, neighbour = partija.players[:2]
    ticket = player.post(f"{partija.path}/tickets")["ticket"]
    with (
        stream(player, partija) as here,
        stream(player.on(second_server), partija) as there,
        stream(second_server.anonymous, partija, ticket=ticket) as by_ticket,
        stream(neighbour.on(second_server), partija) as untouched,
    ):
        for messages in (here, there, by_ticket, untouched):
            until_view(messages)
        player.delete(f"/v1/players/{player.id}/tokens")
        revoked_at = time.monotonic()
        assert events_of([*here, *there, *by_ticket]) == []
        assert time.monotonic() - revoked_at < 5
        server.admin.post(f"{partija.path}/disputes", {"deal": 1, "reason": "Anything to stir the stream"})
        assert events_of(until_view(untouched))[0]["type"] == "dispute_opened"
    answer = server.anonymous.send("GET", f"{partija.path}/stream", ticket=ticket)
    assert refusal(answer) == (401, "unauthenticated")


def test_revoking_a_staff_key_closes_its_stream(server, second_server, finished):
    auditor = server.staff("auditor")
    with stream(auditor.on(second_server), finished) as messages:
        until_view(messages)
        server.admin.delete(f"/v1/keys/{auditor.id}")
        assert events_of(messages) == []


def test_a_stream_stays_open_after_the_end_for_rulings(server):
    partija = Partija(server, [], bots=4)
    with stream(server.admin, partija) as messages:
        until_view(messages, lambda view: view["status"] == "finished")
        dispute = server.admin.post(f"{partija.path}/disputes", {"deal": 3, "reason": "A misdeal"})
        server.admin.post(f"/v1/disputes/{dispute['id']}/ruling", {"outcome": "void", "reason": "So it was"})
        read = until_view(messages, lambda view: view["status"] == "void")
    assert [event["type"] for event in events_of(read)] == [
        "dispute_opened",
        "dispute_ruled",
        "partija_voided",
    ]


@pytest.mark.slow
def test_streams_go_on_from_postgres_while_redis_is_down_and_after_it_is_back(start_server):
    with private_redis() as redis:
        first = start_server(redis_url=redis.url)
        second, partija = start_server(beside=first), Partija(first)
        player = partija.players[0].on(second)

        def play_to(turn, messages):
            partija.play(until=lambda view: view["turn"] == turn)
            return until_view(messages, lambda view: view["turn"] == turn)

        with stream(player, partija) as messages:
            read = play_to(10, messages)
            redis.kill()
            read += play_to(40, messages)
            eventually(lambda: not second.anonymous.get("/health/ready")["redis"])
            with stream(player, partija) as opened_meanwhile:
                assert events_of(until_view(opened_meanwhile)) == events_of(read)
            redis.start()
            eventually(lambda: second.anonymous.get("/health/ready")["redis"])
            read += play_to(50, messages)
        assert events_of(read) == player.items(f"{partija.path}/events")
