import re

import pytest
from playwright.sync_api import expect

from tests.support.api import Partija, example_partija
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def test_a_public_replay_opens_without_signing_in_and_shows_all_four_hands(visit, example):
    guest = visit(f"/#/replay/{example.id}/1")
    frame = example.opener.get(f"{example.path}/replay/1")
    for side, hand in zip(("near", "left", "far", "right"), frame["view"]["deal"]["hands"], strict=True):
        assert sorted(guest.cards(f".{side}")) == sorted(hand)
    assert guest.cards(".trick") == ["7D", "8D"]
    assert sorted(guest.cards(".facts")) == sorted(move["card"] for move in frame["view"]["legal_moves"])
    guest.sees("Rūta plays the eight of diamonds.")
    expect(guest.page.locator(".facts")).to_contain_text(
        re.compile(r"the playerSigned bynobodyTook[\d.]+\ss")
    )
    expect(guest.row("Money")).to_have_text(["+€0.56", "−€0.48", "−€0.20", "+€0.12"])
    expect(guest.page.get_by_role("img", name="Running totals: Ona +16, Žilvinas −10")).to_be_visible()
    expect(guest.button("Dispute this move")).to_have_count(0)


def test_a_settlement_asks_for_the_same_payments_as_the_books(visit, example):
    expect(visit(f"/#/replay/{example.id}").page.locator("li.sum")).to_have_count(6)
    ruta = visit(f"/#/table/{example.id}", player=example.players[2])
    debts = ["Žilvinas pays Rūta you€0.07", "Rūta you pays Ona€0.19", "Rūta you pays Jonas€0.08"]
    expect(ruta.page.locator("li.sum")).to_have_text(debts)
    ruta.link("My account").click()
    for debt in debts:
        expect(ruta.page.locator(".transfers")).to_contain_text(debt)


def test_keys_buttons_and_the_slider_move_through_it_and_every_turn_has_its_link(visit, example):
    guest = visit(f"/#/replay/{example.id}")
    for key, turn in [
        ("ArrowRight", 1),
        ("Shift+ArrowRight", 4),
        ("PageDown", 32),
        ("ArrowLeft", 31),
        ("PageUp", 0),
    ]:
        guest.page.keyboard.press(key)
        guest.at_turn(turn)
    for button, turn in [("Next deal", 32), ("Next trick", 36), ("Next move", 37), ("Previous trick", 36)]:
        guest.button(button).click()
        guest.at_turn(turn)
    guest.page.get_by_role("slider").fill("200")
    guest.page.wait_for_url(f"**/#/replay/{example.id}/200")
    guest.page.reload()
    guest.at_turn(200)
    guest.page.get_by_role("slider").press("End")
    guest.sees("Ona wins the partija")


def test_one_seats_eyes_show_only_what_it_knew(visit, example):
    guest = visit(f"/#/replay/{example.id}/1")
    guest.page.get_by_label("Seen by").select_option(label="Jonas")
    guest.sees("known only to that seat")
    hand = example.opener.get(f"{example.path}/replay/1", seat=3)["view"]["deal"]["hand"]
    assert sorted(guest.cards(".stage")) == sorted([*hand, "7D", "8D"])


def test_the_count_and_the_rows_are_drawn_as_the_server_has_them(visit, example):
    frames = example.opener.items(f"{example.path}/replay")
    guest = visit(f"/#/replay/{example.id}")
    for after in frames[1:]:
        deal = after["view"]["deal"]
        if deal["game"] in ("count", "rows") and sum(deal["cards_left"]) in (30, 21, 12):
            guest.page.get_by_role("slider").fill(str(after["turn"] - 1))
            guest.at_turn(after["turn"] - 1)
            if deal["count"]:
                expect(guest.page.locator(".running-total b")).to_have_text(str(deal["count"]["total"]))
            else:
                held = [card for hand in deal["hands"] for card in hand]
                assert len({*guest.cards(".rows"), *held}) == len(guest.cards(".rows")) + len(held) == 32
    guest.sees("Deal 8 of 12")


def test_a_score_opens_its_charges_and_a_charge_lands_on_its_card(visit, example):
    guest = visit(f"/#/replay/{example.id}")
    guest.button("Ona, The king: −8").click()
    guest.page.get_by_role("dialog").get_by_role("link", name="The king of hearts").click()
    guest.sees("plays the king of hearts.")
    assert guest.cards(".chosen") == ["KH"]
    expect(guest.page.get_by_role("dialog")).to_have_count(0)


def test_a_deal_still_in_play_keeps_the_other_hands_hidden(visit, server):
    partija = example_partija(server, moves=34)
    ona = visit(f"/#/replay/{partija.id}/33?seat=2", player=partija.players[0])
    ona.sees("Other hands stay hidden until this deal is scored.")
    assert sorted(ona.cards(".hand")) == sorted(partija.view(0)["deal"]["hand"])


def test_a_notice_of_a_dispute_opens_the_disputed_move_or_deal(visit, server):
    partija = example_partija(server)
    ona = visit(player=partija.players[0])
    for seat, place, turn in ((1, {"deal": 2, "turn": 40}, 40), (2, {"deal": 2}, 32)):
        dispute = partija.players[seat].post(f"{partija.path}/disputes", place | {"reason": "Look"})
        ona.open(f"/#/replay/{partija.id}?dispute={dispute['id']}").at_turn(turn)


def test_a_link_to_a_shuffled_deal_opens_where_there_are_cards(visit, server):
    partija = Partija(server).seed_play(until=lambda state: state.turn > 70)
    assert len(visit(f"/#/replay/{partija.id}?deal=2", player=partija.players[0]).cards(".far")) == 8


def test_a_move_by_the_clock_or_a_bot_is_told_apart(visit, server):
    partija = Partija(server, bots=3, clock={"move_s": 1, "reserve_s": 0})

    def movers():
        frames = partija.opener.items(f"{partija.path}/replay")
        turns = {frame["move"]["by"]: frame["turn"] for frame in frames if frame["move"]}
        return len(turns) == 2 and turns

    turns = eventually(movers)
    ona = visit(player=partija.players[0])
    for by, words in (("clock", "the clock"), ("bot", "a bot")):
        ona.open(f"/#/replay/{partija.id}/{turns[by]}")
        expect(ona.page.locator(".facts dd").first).to_have_text(words)
    # Left alone, the clock would keep the shared server busy.
    dispute = server.admin.post(f"{partija.path}/disputes", {"deal": 1, "reason": "Nobody is playing"})
    server.admin.post(f"/v1/disputes/{dispute['id']}/ruling", {"outcome": "void", "reason": "Abandoned"})
