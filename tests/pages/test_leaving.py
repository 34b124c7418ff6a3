"""A table from which somebody has gone."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages.test_table import signed, sit_at, table_id
from tests.pages.visitor import CHOICES
from tests.support.api import EURO_CENT, Partija
from tests.support.timing import SHORT

pytestmark = pytest.mark.slow

NAMES = ("Ona", "Žilvinas", "Rūta", "Jonas")


def gone_to_move(deal, tricks):
    return lambda state: (
        (state.deal.number, state.deal.to_move) == (deal, 3) and len(state.deal.tricks) >= tricks
    )


def test_three_players_finish_a_staked_partija_whose_fourth_has_gone(visit, start_server, clock):
    server = start_server(clock=clock, timeouts=SHORT)
    partija = Partija(server, [server.player(name) for name in NAMES], stake=EURO_CENT)
    partija.seed_play(gone_to_move(12, tricks=6))
    three = [sit_at(visit, partija, seat, at=server, width=390) for seat in range(3)]
    expect(three[0].button("Play on without Jonas")).to_have_count(0)
    clock.advance_to(partija.view()["deadline"])
    marked = False
    while (view := partija.view())["status"] == "playing":
        if view["to_move"] != 3:
            three[view["to_move"]].at_turn(view["turn"])
            three[view["to_move"]].page.locator(CHOICES).first.click()
        elif view["markable"]:
            three[0].at_turn(view["turn"])
            three[1].button("Play on without Jonas").click()
            marked = True
        expect(three[0].page.locator(f".felt[data-turn='{view['turn']}']")).to_have_count(0)
    assert (marked, len(view["scores"]), view["away"]) == (True, 12, [3])
    for visitor in three:
        expect(visitor.row("Result")).to_have_text(
            [signed(points) for points in view["settlement"]["results"]]
        )
        visitor.sees("Away at the end: Jonas.")


def test_three_players_end_a_partija_whose_fourth_has_gone_and_he_joins_the_rematch(
    visit, start_server, clock
):
    server = start_server(clock=clock)
    partija = Partija(server, [server.player(name) for name in NAMES]).seed_play(gone_to_move(2, tricks=1))
    turn = partija.view()["turn"]
    clock.advance(seconds=120)
    server.tells_the_time()
    ona, zilvinas, ruta = (sit_at(visit, partija, seat, at=server, width=390) for seat in range(3))
    ona.button("Play on without Jonas").click()
    expect(ruta.page.locator(".plate:has(.absence.away) .name")).to_have_text("Jonas")
    ona.button("Vote to end").click()
    ruta.sees("For: Ona. Still to vote: Žilvinas, Rūta.")
    ona.button("Take back my vote").click()
    expect(ruta.page.locator(".absence.voted")).to_have_count(0)
    for voters, visitor in enumerate((ona, zilvinas), start=1):
        visitor.button("Vote to end").click()
        expect(ruta.page.locator(".absence.voted")).to_have_count(voters)
    ruta.button("End the partija").click()
    ruta.page.get_by_role("dialog").get_by_role("button", name="End the partija").click()
    ona.sees("The players voted to end the partija. Deal 2 counts for nothing. Away at the end: Jonas.")
    expect(ona.row("Result")).to_have_text(
        [signed(points) for points in partija.view()["settlement"]["results"]]
    )

    jonas = sit_at(visit, partija, 3, at=server, width=390)
    assert jonas.page.locator(".missed a").first.get_attribute("href") == f"#/replay/{partija.id}/{turn}"
    ona.button("Rematch").click()
    ona.sees("This is a rematch.")
    expect(ona.button("Seat a bot")).to_have_count(0)
    for visitor in (zilvinas, ruta, jonas):
        visitor.button("Join the rematch").click()
    for visitor in (ona, zilvinas, ruta, jonas):
        visitor.at_turn(0)
        assert table_id(visitor) == partija.view()["rematch"]


def test_a_player_steps_away_comes_back_and_finds_the_moves_in_the_replay(visit, server):
    partija = Partija(server).seed_play(lambda state: state.turn > 0 and state.deal.to_move == 0)
    ona = sit_at(visit, partija, 0, locale="lt")
    ona.button("Pasitraukti").click()
    ona.page.get_by_role("dialog").get_by_role("button", name="Pasitraukti").click()
    ona.sees("Jūs pasitraukėte.")
    partija.play(until=lambda view: view["turn"] > 8 and view["to_move"] == 1)
    ona.button("Grįžtu").click()
    missed = partija.view(0)["missed"]
    expect(ona.page.locator(".missed a")).to_have_count(len(missed))
    assert ona.cards(".missed") == [each["move"]["card"] for each in missed]
    with ona.page.context.expect_page() as opening:
        ona.page.locator(".missed a").last.click()
    expect(opening.value).to_have_url(re.compile(f"/replay/{partija.id}/{missed[-1]['turn']}$"))
    expect(opening.value.locator(".facts")).to_contain_text("botas, už pasitraukusį žaidėją")
    expect(opening.value.locator(".near .absence")).to_have_text("pasitraukė")
    ona.button("Supratau").click()
    expect(ona.page.locator(".missed")).to_have_count(0)


def test_a_partija_that_ended_in_its_first_deal_has_no_winner_and_its_ending_can_be_disputed(visit, server):
    partija = Partija(server, stake=EURO_CENT)
    server.admin.post(f"{partija.path}/ending")
    ona = sit_at(visit, partija, 0)
    expect(ona.page.locator(".ending > h2")).to_have_text("The partija ended with no result")
    ona.link("Watch the replay").click()
    expect(ona.page.locator(".turn")).to_contain_text("An admin ended the partija.")
    ona.sees("No deal was scored, so there is no money and no rating.")
    expect(ona.button("Dispute the ending")).to_be_visible()
