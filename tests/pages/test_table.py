import json
import re

import pytest
from playwright.sync_api import expect

from tests.pages import engines
from tests.pages.visitor import CHOICES
from tests.support.api import Partija, example_partija
from tests.support.cases import EXAMPLE_ARRANGED, EXAMPLE_MOVES
from tests.support.seeding import seed_random_play
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

NO_CONNECTION = r"net::ERR_|status of 503|WebSocket connection to"
BOTH_WAYS = pytest.mark.parametrize(
    "sockets", [True, pytest.param(False, marks=pytest.mark.slow)], ids=["socket", "stream"]
)
# Notes each different picture of the middle of the table, however briefly it is there.
WATCH = """() => {
    window.pictures = [];
    const look = () => {
        const all = what => [...document.querySelectorAll(`.centre ${what}[data-key]`)].map(it => it.dataset.key);
        const picture = JSON.stringify([all(".card"), all(".winning")]);
        if (pictures.at(-1)?.picture !== picture) pictures.push({ picture, at: performance.now() });
    };
    new MutationObserver(look).observe(document.body, { subtree: true, childList: true, attributes: true });
}"""


def table_id(visitor):
    visitor.page.wait_for_url(re.compile("#/table/"))
    return visitor.page.url.rsplit("/", 1)[1]


def sit_at(visit, partija, seat, **options):
    return visit(f"/#/table/{partija.id}", player=partija.players[seat], **options)


def signed(points):
    return f"{points:+}".replace("-", "−") if points else "0"


@pytest.mark.parametrize(
    ("skipped", "kinds"), [(11, 1), pytest.param(0, 9, marks=pytest.mark.slow)], ids=["last deal", "whole"]
)
def test_a_partija_against_bots_takes_only_a_name_and_clicks(visit, server, skipped, kinds):
    ona = visit()
    ona.page.get_by_label("Your name").fill("Ona")
    ona.button("Play against three bots").click()
    table = table_id(ona)
    path, games = f"/v1/partijas/{table}", set()
    if skipped:
        ona.settled().open("/#/rules")
        seed_random_play(server, table, until=lambda state: state.deal.number > skipped)
        ona.open(f"/#/table/{table}")
    while game := ona.make_a_move():
        games.add(game)

    view = server.admin.get(path)
    assert (view["status"], len(games)) == ("finished", kinds)
    expect(ona.row("Result")).to_have_text([signed(points) for points in view["settlement"]["results"]])
    expect(ona.row("Trumps IV")).to_have_text([signed(points) for points in view["scores"][11]])
    entropy = next(
        e["data"]["entropy"] for e in server.admin.items(f"{path}/events") if e["type"] == "seat_taken"
    )
    assert re.fullmatch("[0-9a-f]{32}", entropy)
    ona.page.wait_for_function(
        "([key, hash]) => localStorage.getItem(key)?.includes(hash)",
        arg=[f"kingas.receipt.{view['id']}", view["hash"]],
    )
    assert json.loads(ona.download("Download my receipt").read_text())["seq"] == view["seq"]


def test_a_shared_link_shows_the_stake_first_and_two_browsers_see_each_others_cards(visit, server):
    ona = visit("/#/new")
    ona.page.get_by_label("Your name").fill("Ona")
    for option in ("The last trick costs a point", "Play for a stake", "Set the clock"):
        ona.page.get_by_label(option).first.check()
    ona.page.get_by_label("A point is worth").fill("0,05")
    ona.page.get_by_label("Seconds a move").fill("600")
    ona.button("Open a table").click()
    ona.button("Sit down without securing it").click()
    link = ona.page.get_by_label("Send this link to the others").input_value()
    path = f"/v1/partijas/{table_id(ona)}"

    jonas = visit(link)
    expect(jonas.page.locator(".terms li")).to_have_text(
        ["€0.05 a point", "10:00 a move, 2:00 in reserve", "The last trick costs a point"]
    )
    jonas.page.get_by_label("Your name").fill("Jonas")
    jonas.button("Sit down").click()
    jonas.button("Sit down without securing it").click()
    ona.sees("Jonas")
    others = {2: server.player("C"), 3: server.player("D")}
    for other in others.values():
        other.post(f"{path}/seats", {"invite": link.split("invite=")[1]})

    seen = set()
    while seen != {0, 1}:
        view = server.admin.get(path)
        seat = view["to_move"]
        if seat in others:
            move = others[seat].get(path)["legal_moves"][0]
            others[seat].post(f"{path}/moves", {"turn": view["turn"], "move": move})
            continue
        mover, watcher = (ona, jonas) if seat == 0 else (jonas, ona)
        mover.at_turn(view["turn"])
        expect(mover.page.get_by_role("timer")).to_contain_text("+ 2:00")
        card = mover.page.locator(CHOICES).first.get_attribute("data-key")
        assert card not in watcher.cards("main")
        mover.make_a_move()
        watcher.at_turn(view["turn"] + 1)
        if card:
            assert card in watcher.cards(":is(.trick, .last-trick)")
            seen.add(seat)


def test_a_stake_that_is_unclear_or_out_of_range_opens_no_table(visit, server):
    ona = visit("/#/new", player=(player := server.player()))
    ona.page.get_by_label("Play for a stake").first.check()
    for typed in ("1,000", "0", "0.001", "10000.01", "ten"):
        ona.page.get_by_label("A point is worth").fill(typed)
        ona.button("Open a table").click()
        ona.sees("A point must be worth from €0.01 to €10,000.00")
    server.caught_up()
    assert player.items("/v1/partijas", player=player.id) == []


@BOTH_WAYS
def test_a_reload_a_lost_connection_and_a_restart_in_mid_deal_lose_nothing(visit, start_server, sockets):
    node = start_server()
    partija = example_partija(node, moves=6)
    player, view = partija.mover()
    ona = sit_at(visit, partija, view["you"], at=node, tolerating=NO_CONNECTION, sockets=sockets)

    def shows_the_servers_view():
        now = player.get(partija.path)
        ona.at_turn(now["turn"])
        assert sorted(ona.cards(".near")) == sorted(now["deal"]["hand"])
        assert ona.cards(".trick") == [laid["card"] for laid in now["deal"]["trick"]]

    def others_play():
        return partija.play(until=lambda now: now["to_move"] == view["you"])

    ona.page.reload()
    shows_the_servers_view()
    ona.make_a_move()
    ona.at_turn(7)
    assert ("stream" in ona.live_paths) != sockets

    ona.page.context.set_offline(True)
    ona.sees("Connection lost")
    turn = others_play()["turn"]
    ona.page.context.set_offline(False)
    shows_the_servers_view()

    node.kill()
    ona.sees("Connection lost")
    node.start()
    ona.make_a_move()
    ona.at_turn(turn + 1)
    others_play()
    shows_the_servers_view()
    expect(ona.page.get_by_text("Connection lost")).to_have_count(0)


def test_a_move_goes_over_the_socket_and_is_made_once_if_its_answer_is_lost(visit, server):
    partija = example_partija(server, moves=0)
    ona, answers, views = visit("/#/rules", player=partija.mover()[0]), [], []

    def lose_the_first_answer(page):
        def pass_on(text):
            message = json.loads(text)
            if message["type"] == "answer":
                answers.append(message["answer"]["replayed"])
                if len(answers) == 1:
                    return page.close()
            views.extend([message["view"]] if message["type"] == "view" else [])
            return page.send(text)

        page.connect_to_server().on_message(pass_on)

    def soon(condition):
        # Playwright calls the handlers only while it is being called itself.
        eventually(lambda: ona.page.evaluate("true") and condition())

    ona.page.route_web_socket("**/v1/socket", lose_the_first_answer)
    ona.page.on("response", lambda it: it.url.endswith("/moves") and answers.append(it.json()["replayed"]))
    ona.page.reload()
    ona.open(f"/#/table/{partija.id}")
    soon(lambda: views)
    ona.make_a_move()
    soon(lambda: len(answers) == 2)
    assert (answers, partija.view()["turn"]) == ([False, True], 1)
    ona.at_turn(1)


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_other_browsers_follow_and_move_over_the_socket_under_the_pages_policy(server, engine):
    partija = example_partija(server, moves=0)
    player, _ = partija.mover()
    open_table = """([me, id]) => {
        localStorage.setItem("kingas.player", me);
        window.sent = [];
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (text) { sent.push(JSON.parse(text).type); send.call(this, text) };
        location.hash = `#/table/${id}`;
    }"""
    with getattr(engines, engine)(f"{server.url}/#/rules") as page:
        page.evaluate(open_table, [json.dumps(player.get("/v1/me") | {"token": player.token}), partija.id])
        eventually(lambda: page.evaluate("() => sent.includes('follow')"))
        page.evaluate("() => document.querySelector('button.legal').click()")
        eventually(lambda: page.evaluate("() => document.querySelector('.felt').dataset.turn === '1'"))
        assert page.evaluate("() => sent") == ["hello", "follow", "move"]


def test_a_revoked_token_ends_the_socket_and_signs_the_player_out(visit, server):
    partija = example_partija(server, moves=0)
    ona = sit_at(visit, partija, 0, tolerating="status of 40[14]")
    partija.play_moves(EXAMPLE_MOVES[:1])
    ona.at_turn(1)
    partija.players[0].delete(f"/v1/players/{partija.players[0].id}/tokens")
    eventually(lambda: ona.kept("player") is None)
    assert ona.live_paths == {"socket"}


def test_without_a_socket_a_move_whose_answer_is_lost_is_sent_again_and_made_once(visit, server):
    partija = example_partija(server, moves=0)
    ona = sit_at(visit, partija, partija.view()["to_move"], tolerating=NO_CONNECTION, sockets=False)
    ona.page.route("**/moves", lambda route: (route.fetch(), route.abort()), times=1)
    with ona.page.expect_response("**/moves") as retried:
        ona.make_a_move()
    assert (retried.value.json()["replayed"], partija.view()["turn"]) == (True, 1)
    ona.at_turn(1)


def test_a_guest_watches_a_public_table_and_sees_no_hand(visit, server):
    partija = example_partija(server, moves=31, visibility="public")
    guest = visit(f"/#/table/{partija.id}")
    partija.play_moves(EXAMPLE_MOVES[31:33])
    guest.at_turn(33)
    assert guest.cards(".stage") == [EXAMPLE_MOVES[32]["card"]]
    expect(guest.row("Tricks")).to_have_text(["−2", "−3", "−2", "−1"])


def test_only_the_legal_cards_can_be_pressed(visit, server):
    partija = example_partija(server, moves=1)
    _, view = partija.mover()
    ona = sit_at(visit, partija, view["you"])
    legal = sorted(move["card"] for move in view["legal_moves"])
    assert len(legal) < len(ona.cards(".near")) == 8
    assert sorted(ona.cards(".near button:enabled")) == legal
    ona.sees("Each trick costs 1")


def test_the_cut_is_made_where_the_player_chose(visit, server):
    partija = Partija(server)
    ona = sit_at(visit, partija, partija.view()["to_move"])
    ona.page.get_by_label("How many cards to lift").fill("5")
    ona.button("Cut at 5").click()
    ona.at_turn(1)
    assert [
        e["data"]["at"] for e in partija.opener.items(f"{partija.path}/events") if e["type"] == "pack_cut"
    ] == [5]


def test_a_false_pass_asks_first(visit, server):
    partija = Partija(server, arranged=EXAMPLE_ARRANGED)
    partija.seed_play(until=lambda state: state.deal.number == 8)
    view = partija.play(until=lambda view: any("card" in move for move in view["legal_moves"]))
    ona = sit_at(visit, partija, view["you"])

    ona.button("Pass").click()
    ona.button("Go back").click()
    assert partija.view()["turn"] == view["turn"]

    ona.button("Pass").click()
    ona.button("Pass anyway").click()
    expect(ona.row("The rows").nth(view["you"])).to_have_text("−8")


def test_cards_come_one_by_one_and_the_finished_trick_stays_to_be_seen(visit, server):
    partija = example_partija(server, moves=0)
    ona = sit_at(visit, partija, 0, pace="normal")
    ona.page.evaluate(WATCH)
    cards = ["7D", "8D", "KD", "9D", "QD"]
    partija.play_moves([{"type": "play", "card": card} for card in cards])
    ona.at_turn(5)

    noted = ona.page.evaluate("pictures")
    pictures = [json.loads(each["picture"]) for each in noted]
    expected = [*([cards[:n], []] for n in (1, 2, 3, 4)), [cards[:4], ["KD"]], [["QD"], []]]
    assert [picture for picture in pictures if picture[0]] == expected
    taken = pictures.index(expected[4])
    assert noted[taken + 1]["at"] - noted[taken]["at"] > 1000


def test_the_trump_is_asked_for_and_its_cards_turn_one_by_one(visit, server):
    packs = [list(pack) for pack in EXAMPLE_ARRANGED["packs"]]
    turned = ["7C", "KD", "KS"]
    rest = [card for card in packs[8] if card not in turned]
    packs[8] = rest[:12] + turned + rest[12:]
    partija = Partija(server, arranged={"first_dealer": 0, "packs": packs})
    view = partija.seed_play(until=lambda state: state.deal.phase == "trump").view()
    ona = sit_at(visit, partija, view["to_move"], pace="brisk")
    assert sorted(ona.cards(".near")) == sorted(rest[:3])
    ona.page.evaluate(WATCH)
    ona.button("Turn for hearts").click()
    ona.at_turn(view["turn"] + 1)

    pictures = [json.loads(each["picture"])[0] for each in ona.page.evaluate("pictures")]
    assert [cards for cards in pictures if cards] == [turned[:1], turned[:2], turned]
    ona.sees("Trump: diamonds")


def test_a_host_seats_a_bot_leaves_the_seat_and_cancels(visit, server):
    partija = Partija(server, [server.player()])
    ona = sit_at(visit, partija, 0)
    ona.button("Seat a bot").last.click()
    ona.sees("Bot D")
    ona.button("Leave my seat").click()
    ona.sees("Play against three bots")
    assert [seat and seat["bot"] for seat in partija.view()["seats"]] == [None, None, None, True]
    ona.open(f"/#/table/{partija.id}").button("Cancel the table").click()
    ona.sees("Play against three bots")
    assert partija.view()["status"] == "cancelled"
