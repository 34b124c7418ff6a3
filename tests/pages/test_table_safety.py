"""At a table on a phone: nothing costs money unseen, and what happens comes into view."""

import json

import pytest
from playwright.sync_api import expect

from tests.api.test_leaving import in_deal
from tests.pages.test_table import NO_CONNECTION, sit_at
from tests.pages.visitor import CHOICES
from tests.support.api import EURO_CENT, Partija, example_partija
from tests.support.cases import EXAMPLE_ARRANGED, EXAMPLE_MOVES
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

NAMES = ("Konstancija Žemaitaitė-Šležienė", "Žygimantas Augustinavičius", "Rūta", "Jonas")
# From now on, the sockets that are open carry nothing either way.
GO_SILENT = """() => {
    window.sockets = [];
    const real = WebSocket;
    window.WebSocket = class extends real {
        constructor(url) {
            super(url);
            sockets.push(this);
            this.addEventListener("message", it => this.dead ? it.stopImmediatePropagation() : (this.heard = it.data));
        }
        send(text) { this.dead || super.send(text) }
    };
}"""


def named(server, **terms):
    return Partija(server, [server.player(name) for name in NAMES], **terms)


def stop_time(visitor):
    visitor.page.clock.install()
    visitor.page.clock.pause_at(visitor.page.evaluate("Date.now() / 1000") + 1)


def tap(visitor, control):
    """Where it is, whether or not it takes taps."""
    box = control.bounding_box()
    visitor.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_a_second_tap_confirms_no_false_pass_nor_plays_the_card_under_the_dialog(visit, server):
    partija = named(server, arranged=EXAMPLE_ARRANGED).seed_play(lambda state: state.deal.number == 8)
    view = partija.play(until=lambda view: any("card" in move for move in view["legal_moves"]))
    ona, other = (sit_at(visit, partija, seat, width=390) for seat in (view["you"], view["you"] - 1))
    stop_time(ona)
    for second in (ona.button("Pass anyway"), ona.page.locator(CHOICES).first):
        (ona.button("Go back") if ona.button("Go back").count() else ona.button("Pass")).click()
        ona.page.clock.run_for(180)
        tap(ona, second)
        ona.page.clock.run_for(320)
        assert partija.view()["turn"] == view["turn"]
    ona.page.clock.resume()
    ona.button("Pass").click()
    ona.button("Pass anyway").click()
    expect(other.page.get_by_text(f"{NAMES[view['you']]} passed with a card to lay")).to_be_in_viewport()


def test_a_second_tap_on_coming_back_marks_nobody_away(visit, start_server, clock):
    server = start_server(clock=clock)
    partija = example_partija(server, moves=6)
    seat = partija.view()["to_move"] - 1
    partija.leave(seat % 4)
    clock.advance(seconds=121)
    server.tells_the_time()
    ona = sit_at(visit, partija, seat, at=server, width=390)
    stop_time(ona)
    ona.button("I am back").click()
    expect(ona.button("I am back")).to_have_count(0)
    ona.page.clock.run_for(499)
    expect(ona.page.locator(".prompt button")).to_have_count(0)
    ona.page.clock.run_for(1)
    expect(ona.page.locator(".prompt button")).to_have_text("Play on")


@pytest.mark.parametrize("moving", [True, False], ids=["with a move on its way", "while waiting"])
def test_a_connection_that_dies_in_silence_is_replaced_within_three_seconds(visit, server, moving):
    partija = example_partija(server, moves=0, clock=None if moving else {"move_s": 600})
    ona = visit("/#/rules", player=partija.players[1 if moving else 2], tolerating=NO_CONNECTION)
    stop_time(ona)
    ona.page.evaluate(GO_SILENT)
    ona.open(f"/#/table/{partija.id}")
    eventually(lambda: ona.page.evaluate("sockets[0]?.heard?.includes('view')"))
    ona.page.evaluate("sockets[0].dead = true")
    if moving:
        ona.make_a_move()
        ona.page.clock.run_for(500)
        ona.sees("Sending…")
    else:
        partija.play_moves(EXAMPLE_MOVES[:1])
    ona.page.clock.run_for(2500 if moving else 3000)
    ona.at_turn(1)


def test_stepping_away_the_pause_a_vote_and_the_result_all_come_into_view(visit, server):
    partija = named(server, stake=EURO_CENT, clock={"move_s": 600})
    partija.seed_play(lambda state: in_deal(2)(state) and state.deal.to_move == 0)
    ona = sit_at(visit, partija, 0, width=390)
    partija.vote(1)
    expect(ona.button("Vote to end")).to_be_in_viewport(ratio=1)
    expect(ona.page.locator(".near .hand")).to_be_in_viewport(ratio=1)
    partija.seed_play(lambda state: state.deal.number == 3 and state.deal.to_move == 0)
    expect(ona.page.get_by_text("The vote to end has lapsed")).to_be_in_viewport()

    for seat in (1, 2, 3):
        partija.leave(seat)
    ona.sees("Away, and played by the server: Žygimantas Augustinavičius, Rūta, Jonas.")
    ona.button("Step away").click()
    ona.page.get_by_role("dialog").get_by_role("button", name="Step away").click()
    expect(ona.button("I am back")).to_be_in_viewport(ratio=1)
    expect(ona.button("I am back")).to_be_focused()
    ona.button("I am back").click()
    ona.sees("Waiting for the others, for")
    expect(ona.page.locator(CHOICES).or_(ona.button("End the partija"))).to_have_count(0)

    for seat in (1, 2, 3):
        partija.players[seat].delete(f"{partija.path}/seats/{seat}/away")
    ona.button("Vote to end").click()
    expect(ona.button("Take back my vote")).to_be_in_viewport(ratio=1)
    partija.vote(1, 2, 3)
    expect(ona.page.locator(".ending > h2")).to_be_in_viewport(ratio=1)
    expect(ona.page.locator(".ending > h2")).to_be_focused()


def test_the_rules_page_calls_a_player_back_on_their_turn(visit, server):
    partija = example_partija(server, moves=0)
    ona = sit_at(visit, partija, 2, width=390).open("/#/rules")
    expect(ona.page.locator(".calling")).to_have_count(0)
    partija.play_moves(EXAMPLE_MOVES[:1])
    ona.page.reload()
    expect(ona.page).to_have_title("● Your turn · Rules · Kingas")
    ona.link("Your turn · Go to the table").click()
    ona.at_turn(1)
    expect(ona.page.locator(".calling")).to_have_count(0)


def test_a_rematch_names_whom_it_waits_for_and_is_on_offer_only_while_it_is_open(visit, server):
    partija = named(server).seed_play()
    ona, ruta = (sit_at(visit, partija, seat, width=390) for seat in (0, 2))
    ona.button("Rematch").click()
    expect(ona.page.locator(".places .free")).to_have_text([f"Kept for {name}" for name in NAMES[1:]])
    ruta.sees("A rematch is on offer")
    for player in partija.players[1:]:
        player.post(f"{partija.path}/rematch", {})
    expect(ruta.link("Go to the rematch")).to_be_visible()
    expect(ruta.page.get_by_text("on offer")).to_have_count(0)


def test_a_void_table_says_who_missed_the_first_move(visit, server):
    partija = named(server, stake=EURO_CENT)
    partija.leave(seat := partija.view()["to_move"])
    sit_at(visit, partija, seat - 1).sees(f"{NAMES[seat]} did not make a first move.")


def test_the_lobby_leaves_out_the_staked_tables_at_which_a_stranger_cannot_sit(visit, server):
    host = server.player()
    staked, free = (Partija(server, [host], visibility="public", stake=stake) for stake in (EURO_CENT, None))
    server.caught_up()
    for player, listed in ((server.player(), 0), (None, 0), (host, 1)):
        lobby = visit("/#/lobby", player=player)
        lobby.sees(free.id[:8])
        expect(lobby.page.get_by_text(staked.id[:8])).to_have_count(listed)


def test_the_check_page_names_a_member_that_was_added_to_the_record(visit, example):
    record = example.opener.get(f"{example.path}/record") | {"winner": "Jonas"}
    checker = visit("/#/check")
    file = {"name": "record.json", "mimeType": "application/json", "buffer": json.dumps(record).encode()}
    checker.page.locator("input[type=file]").set_input_files(file)
    checker.sees("were not checked, so believe nothing in them: winner.")
