"""`play`, and the client for asyncio."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from kingas_client import ApiError, AsyncClient, Bot, Client, ClientError, Update
from kingas_domain.cards import PACK
from kingas_domain.games.moves import Play
from kingas_domain.partija.events import SeatCameBack

pytestmark = pytest.mark.slow


def seated(server, tables=1):
    client = Client(server.url, server.player().token)
    return client, *(with_bots(client) for _ in range(tables))


def with_bots(client):
    client.sit(table := client.open_table().id)
    for _ in range(3):
        client.add_bot(table)
    return table


def ending_at(deal, client, choose=lambda view: view.legal_moves[0]):
    """Keeps a test short: a lone player's vote ends the partija."""

    def ending(view):
        if view.deal.number == deal:
            client.vote_to_end(view.id)
            return view.legal_moves[0]
        return choose(view)

    return ending


def test_it_plays_through_lost_races_and_steps_back_in(server):
    ona, table = seated(server)
    asked = []

    def choose(view):
        asked.append(view.turn)
        if len(asked) == 3:
            # Another device of the player's moves first.
            ona.move(view, view.legal_moves[-1])
        if len(asked) == 6:
            ona.step_away(table)
        return view.legal_moves[0]

    last = ona.play(table, ending_at(3, ona, choose))
    assert (last.status, last.away, len(last.scores)) == ("finished", (), 2)
    assert last == ona.view(table) == ona.play(table)
    assert [type(it.data) for it in ona.events(table)].count(SeatCameBack) == 1


def test_it_plays_on_after_the_server_is_killed(start_server):
    server = start_server()
    ona, table = seated(server)
    starting = []
    with ThreadPoolExecutor(1) as pool:

        def choose(view):
            if view.turn > 10 and not starting:
                server.kill()
                starting.append(pool.submit(server.start))
            return view.legal_moves[0]

        assert ona.play(table, ending_at(2, ona, choose)).status == "finished"
    assert [it.exception() for it in starting] == [None]


def test_without_a_table_it_outlasts_an_outage_longer_than_its_retries(start_server, monkeypatch):
    monkeypatch.setattr("kingas_client.playing._LOOK_FOR_TABLES_S", 0.05)
    server = start_server()
    ona, _ = seated(server)
    ona.retry_for_s = 0
    starting = []
    with ThreadPoolExecutor(1) as pool:

        def choose(view):
            if not starting:
                server.kill()
                starting.append(pool.submit(server.start))
            return view.legal_moves[0]

        assert [view.status for view in ona.play(choose=ending_at(2, ona, choose))] == ["finished"]


def test_it_can_begin_while_the_server_restarts_but_not_at_an_address_that_never_answered(start_server):
    server = start_server()
    ona, table = seated(server)
    ona.retry_for_s = 120
    server.kill()
    with pytest.raises(ClientError, match="Cannot reach"):
        Client(server.url, ona.token, retry_for_s=float("inf")).play(table)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(server.start)
        assert ona.play(table, ending_at(1, ona)).status == "finished"


def test_without_a_table_it_plays_all_of_the_callers_and_one_that_comes_meanwhile(server):
    ona, *tables = seated(server, 2)
    ona.open_table()
    bot = Bot()

    def choose(view):
        if len(tables) == 2:
            tables.append(with_bots(ona))
        return bot(view)

    views = ona.play(choose=ending_at(2, ona, choose))
    assert {view.id: view.status for view in views} == dict.fromkeys(tables, "finished")
    assert ona.play() == []


def test_a_wrong_choice_or_no_seat_is_an_error_and_not_a_wait(server):
    ona, table = seated(server)
    with pytest.raises(TypeError, match="legal_moves"):
        ona.play(table, lambda view: None)

    def not_held(view):
        card = next(card for card in PACK if card not in view.deal.hand)
        return Play(card) if view.deal.phase == "play" else view.legal_moves[0]

    with pytest.raises(ApiError, match="422"):
        ona.play(table, not_held)
    with pytest.raises(ClientError, match="no seat"):
        ona.play(ona.open_table().id)


def test_it_passes_over_a_table_that_is_left_and_a_seat_that_a_frontend_may_not_play(server):
    ona, table = seated(server)
    other = Client(server.url, server.player().token).open_table()
    ona.sit(other.id, invite=other.invite)
    frontend = Client(server.url, server.staff("frontend", "play").token)
    linked = Client(server.url, frontend.sign_in(code=ona.link_code().code, external_id="1").token)
    assert linked.play() == []
    to_leave = [other.id]

    def choose(view):
        while to_leave:
            ona.leave_seat(to_leave.pop())
        return view.legal_moves[0]

    assert [view.id for view in ona.play(choose=ending_at(2, ona, choose))] == [table]


def test_four_async_clients_play_one_another_on_one_loop(server):
    async def player(name):
        client = AsyncClient(server.url)
        await client.sign_up(name)
        return client

    async def main():
        clients = await asyncio.gather(*map(player, "ABCD"))
        table = await clients[0].open_table()

        async def play(client):
            async def choose(view):
                if view.deal.number == 2 and view.you not in view.votes:
                    await client.vote_to_end(view.id)
                return view.legal_moves[0]

            async with client:
                await client.sit(table.id, invite=table.invite)
                last = await client.play(table.id, choose)
                assert last.id in [it.id async for it in client.tables(mine=True)]
                async for update in client.follow(table.id):
                    assert update.view == last
                    break
                async with client.socket() as socket:
                    await socket.follow(table.id, after=last.seq)
                    assert await socket.receive(30) == Update([], last, {})
                    assert await socket.receive(0) is None
                with pytest.raises(ApiError, match="404"):
                    await client.sheet("nothing")
                return last

        return await asyncio.gather(*map(play, clients))

    views = asyncio.run(main())
    assert sorted((view.you, view.status) for view in views) == [(seat, "finished") for seat in range(4)]


def test_a_blocking_client_works_inside_a_running_loop(server):
    async def main():
        return next(Client(server.url).currencies(limit=1)).code

    assert asyncio.run(main()) == next(Client(server.url).currencies()).code
