"""The analysis in the replay, at the arbiter's desk and on a player's page; and statements in a dispute."""

import json

import pytest
from playwright.sync_api import expect

from kingas_domain.analysis.results import METHOD
from tests.support.api import Partija, example_partija

pytestmark = pytest.mark.slow

NAMES = ("Konstancija Žemaitaitė-Šležienė", "Žilvinas", "Rūta", "Jonas")
FITS = "document.documentElement.scrollWidth <= innerWidth"


def keep_analysis(server, partija, deal, moves):
    body = json.dumps({"moves": moves})
    server.sql("INSERT INTO analyses VALUES (%s, %s, %s, %s)", [partija.id, deal, METHOD, body])


def analysed(frame, cost):
    """A made-up analysis of a frame's move, in which every other option is better by `cost`."""
    made = frame["move"]
    options = [
        {"move": move, "sure": -8, "expected": -1 - cost * (move == made["move"]), "error": 0}
        for move in frame["view"]["legal_moves"]
    ]
    where = {"deal": frame["view"]["deal"]["number"], "turn": frame["turn"]}
    return where | {name: made[name] for name in ("seat", "move", "by")} | {"cost": cost, "options": options}


def test_a_costly_move_is_a_tap_away_and_shows_both_figures_on_each_card(visit, server):
    partija = example_partija(server, [server.player(name) for name in NAMES])
    moves = partija.players[0].get(f"{partija.path}/deals/6/analysis")["moves"]
    for deal in {*range(1, 13)} - {6}:
        keep_analysis(server, partija, deal, [])
    worst = max(moves, key=lambda move: move["cost"])
    ona = visit(f"/#/replay/{partija.id}?deal=6", player=partija.players[0], width=390)
    ona.button("Show the analysis").click()
    expect(ona.page.locator(".deal-graph polyline")).to_have_count(4)
    ona.page.locator(".costliest").nth(worst["seat"]).get_by_role("link").first.click()
    ona.at_turn(worst["turn"])
    expect(ona.page.locator(".options")).to_be_in_viewport()
    for option in worst["options"]:
        card = ona.page.locator(f".options li:has([data-key='{option['move']['card']}'])")
        expected, sure = (
            float(card.locator(it).inner_text().replace("−", "-")) for it in (".expected", ".sure")
        )
        assert (expected, sure) == (pytest.approx(option["expected"], abs=0.051), option["sure"])
    assert ona.cards(".options .made") == [worst["move"]["card"]]
    assert ona.page.evaluate(FITS)
    hand, controls = (ona.page.locator(it).bounding_box() for it in (".near .hand", ".transport"))
    assert 0 < hand["y"] < hand["y"] + hand["height"] <= controls["y"] < 800 - controls["height"]


def test_the_analysis_opens_with_the_luck_and_the_partijas_three_costliest_moves(visit, server):
    partija = example_partija(server, [server.player(name) for name in NAMES])
    frames = partija.players[1].items(f"{partija.path}/replay")
    costs, turns = {2: 0.5, 5: 3, 9: 1, 12: 2}, {}
    for deal in range(1, 13):
        own = next(it for it in frames if (it["view"]["deal"]["number"], it["move"]["seat"]) == (deal, 1))
        turns[deal] = own["turn"]
        keep_analysis(server, partija, deal, [analysed(own, costs[deal])] if deal in costs else [])
    him = visit(f"/#/replay/{partija.id}", player=partija.players[1], width=390)
    him.button("Show the analysis").click()
    him.page.wait_for_url("**?analysis=1")
    links = him.page.locator(".analysis-summary").get_by_role("link")
    for _ in ("at once", "after a reload"):
        him.sees("Žilvinas had unlucky cards. Of a result of −48, −22 came from the cards and −26 from play.")
        expect(links.locator(".cost")).to_have_text(
            ["−3.0 points−€0.12", "−2.0 points−€0.08", "−1.0 points−€0.04"]
        )
        expect(links.last).to_be_in_viewport(ratio=1)
        him.page.reload()
    links.first.click()
    him.at_turn(turns[5])


def test_the_clocks_cost_is_previewed_as_a_ruling_and_is_not_offered_twice(visit, server):
    partija = example_partija(server, [server.player(name) for name in NAMES], moves=5)
    partija.leave(0)
    view = partija.view()
    while not view["scores"]:
        seat = view["to_move"]
        view = partija.view(seat)
        if seat and view["legal_moves"]:
            body = {"turn": view["turn"], "move": view["legal_moves"][0]}
            view = partija.players[seat].post(f"{partija.path}/moves", body)["view"]
    played = view["scores"][0]
    assert played[0] < 0
    frames = partija.players[0].items(f"{partija.path}/replay", deal=1)
    frame = next(it for it in frames if it["move"]["by"] == "clock" and "card" in it["move"]["move"])
    keep_analysis(server, partija, 1, [analysed(frame, 1.4)])
    body = {"deal": 1, "reason": "The line dropped"}
    dispute = partija.players[0].post(f"{partija.path}/disputes", body)

    def adjust(scores):
        own = server.admin.post(f"{partija.path}/disputes", body)
        ruling = {"outcome": "adjusted", "scores": scores, "reason": "So"}
        server.admin.post(f"/v1/disputes/{own['id']}/ruling", ruling)

    adjust([-20, *played[1:]])
    arbiter = visit("/#/arbiter", width=390)
    arbiter.give_key(server.staff("arbiter"))
    arbiter.open(f"/#/replay/{partija.id}?deal=1&dispute={dispute['id']}")
    expect(arbiter.page.locator(".clock-costs .cost")).to_have_text("−1.4 points−€0.04away")
    arbiter.sees("A ruling has lowered this score.")
    expect(arbiter.button("Preview this ruling")).to_have_count(0)
    adjust(played)
    arbiter.page.reload()
    arbiter.button("Preview this ruling").click()
    expect(arbiter.page.locator(".preview tbody td").first).to_have_text("+€0.03")
    assert arbiter.page.evaluate(FITS)
    expect(arbiter.page.locator(".preview")).to_be_in_viewport()
    arbiter.button("Make the ruling").click()
    arbiter.sees("A ruling has already made up for this.")
    assert partija.view()["scores"][0] == [played[0] + 1, *played[1:]]


def test_a_players_page_splits_the_result_and_sets_the_cards_beside_a_fair_shuffle(visit, server):
    partija = Partija(server).seed_play()
    server.caught_up()
    ona = visit("/#/history", player=partija.players[0], width=390)
    ona.sees("Partijas analysed: 0 of 1.")
    expect(ona.page.locator(".dealt li")).to_have_count(6)
    ona.sees("A fair shuffle gives about 0.25, and by chance anything from 0 to 1.")
    frames = partija.players[0].items(f"{partija.path}/replay", deal=1)
    own = next(it for it in frames if it["move"]["seat"] == 0 and "card" in it["move"]["move"])
    for deal in range(1, 13):
        keep_analysis(server, partija, deal, [analysed(own, 2)] if deal == 1 else [])
    ona.button("Analyse a partija").click()
    ona.sees("Partijas analysed: 1 of 1.")
    result = partija.view()["settlement"]["results"][0]
    shown = [int(text.replace("−", "-")) for text in ona.page.locator(".split dd").all_inner_texts()]
    assert shown == [result, result + 8, -8]
    assert ona.page.evaluate(FITS)


def test_a_statement_is_added_answered_and_withdrawn_and_so_is_the_dispute(visit, server):
    partija = example_partija(server, [server.player(name) for name in NAMES])
    dispute = partija.players[0].post(f"{partija.path}/disputes", {"deal": 6, "reason": "Not my king"})
    path = f"/#/replay/{partija.id}?deal=6&dispute={dispute['id']}"
    ona, other = (visit(path, player=player, width=390) for player in partija.players[:2])
    for visitor, offer, text in (
        (ona, "Add a statement", "<b>It froze</b>"),
        (other, "Answer", "It did not"),
    ):
        visitor.button(offer).click()
        visitor.page.get_by_label("Your statement").fill(text)
        visitor.button("Send to the arbiter").click()
        ona.sees(text)
        other.sees(text)
    expect(other.button("Withdraw the dispute")).to_have_count(0)
    for offer, outcome in (
        ("this statement", "Withdrawn by its author"),
        ("the dispute", "The dispute was withdrawn."),
    ):
        ona.button(f"Withdraw {offer}").click()
        ona.button("Withdraw it").click()
        ona.sees(outcome)
        other.sees(outcome)
    expect(other.page.locator(".remarks blockquote")).to_have_text(["It did not"])
    expect(other.button("Answer")).to_have_count(0)

    record = partija.players[0].send("GET", f"{partija.path}/record").text
    check = "record => import('/static/js/check/record.js').then(it => it.checkRecord(JSON.parse(record)))"
    assert ona.page.evaluate(check, record)["passed"] == ["chain", "receipt", "shuffle", "signatures"]
