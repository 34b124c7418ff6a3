"""Disputes and rulings, as the replay shows them to a player and to an arbiter."""

import pytest
from playwright.sync_api import expect

from tests.support.api import example_partija
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

NAMES = ("Ona", "Žilvinas", "Rūta", "Jonas")
COVERED = """() => [...document.querySelectorAll(".plate")].flatMap(plate => {
    const bubble = plate.querySelector(".bubble").getBoundingClientRect();
    return [...plate.querySelectorAll(".name, .tally, .total")].filter(part => {
        const box = part.getBoundingClientRect();
        return box.left < bubble.right && bubble.left < box.right && box.top < bubble.bottom && bubble.top < box.bottom;
    }).map(part => part.className);
})"""


def adjust(server, partija, deal, scores):
    dispute = server.admin.post(f"{partija.path}/disputes", {"deal": deal, "reason": "Another look"})
    ruling = {"outcome": "adjusted", "scores": scores, "reason": "A card was shown"}
    return server.admin.post(f"/v1/disputes/{dispute['id']}/ruling", ruling)


def test_an_open_replay_follows_a_ruling_to_its_new_winner_and_totals(visit, server):
    partija = example_partija(server, [server.player(name) for name in NAMES])
    ona = visit(f"/#/replay/{partija.id}/999", player=partija.players[0])
    ona.sees("Ona wins the partija")
    adjust(server, partija, 6, [-40, 40, 0, 0])
    ona.sees("Žilvinas wins the partija")
    expect(ona.page.locator(".near .total, .left .total")).to_have_text(["+30", "−16"])
    ona.sees("The totals include the arbiter’s rulings.")
    ona.sees("A card was shown")


def test_a_ruling_is_kept_while_a_charge_is_followed_and_its_preview_follows_another_arbiter(visit, server):
    partija = example_partija(server, [server.player(name) for name in NAMES])
    dispute = partija.players[0].post(f"{partija.path}/disputes", {"deal": 6, "reason": "Not my king"})
    arbiter = visit("/#/arbiter")
    arbiter.give_key(server.staff("arbiter"))
    arbiter.open(f"/#/replay/{partija.id}?deal=6&dispute={dispute['id']}")
    arbiter.page.get_by_role("radio", name="Change this deal’s scores").check()
    arbiter.page.get_by_role("spinbutton", name="Ona", exact=True).fill("0")
    arbiter.page.get_by_role("spinbutton", name="Žilvinas").fill("-8")
    arbiter.page.get_by_label("Grounds").fill("Half a thought")

    arbiter.button("Ona, The king: −8").click()
    arbiter.page.get_by_role("dialog").get_by_role("link", name="The king of hearts").click()
    arbiter.sees("plays the king of hearts.")
    expect(arbiter.page.get_by_label("Grounds")).to_have_value("Half a thought")
    onas = arbiter.page.locator(".preview tbody tr").first.locator("td")
    expect(onas).to_have_text(["+24", "+32", "+€0.32"])

    arbiter.page.get_by_label("Grounds").focus()
    scores = partija.view()["scores"][0]
    adjust(server, partija, 1, [scores[0] - 5, *scores[1:]])
    expect(onas).to_have_text(["+19", "+32", "+€0.32"])
    expect(arbiter.page.get_by_label("Grounds")).to_be_focused()


def test_a_closed_window_offers_no_dispute_and_a_turns_link_is_copied_on_a_phone(visit, server):
    partija = example_partija(server, dispute_window_s=600)
    ona = visit("/#/rules", player=partija.players[0], width=390)
    ona.page.clock.install()
    ona.open(f"/#/replay/{partija.id}/31?seat=0")
    expect(ona.button("Dispute this move")).to_be_visible()

    def has_run_out():
        # An answer that arrives after the jump sets the page's clock back to the server's.
        ona.page.clock.fast_forward("10:01")
        return ona.page.get_by_text("The time for disputes has run out.").is_visible()

    eventually(has_run_out)
    expect(ona.button("Dispute this move")).to_have_count(0)
    expect(ona.page.locator(".bubble.score")).to_have_count(4)
    assert ona.page.evaluate(COVERED) == []
    ona.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    ona.button("Copy this turn’s link").click()
    ona.sees("The link is copied.")
    assert (
        ona.page.evaluate("navigator.clipboard.readText()") == f"{server.url}/#/replay/{partija.id}/31?seat=0"
    )


def test_a_ruling_during_play_previews_what_it_will_come_to(visit, server):
    partija = example_partija(server, [server.player(name) for name in NAMES], moves=40)
    dispute = partija.players[0].post(f"{partija.path}/disputes", {"deal": 1, "reason": "One too many"})
    arbiter = visit("/#/arbiter")
    arbiter.give_key(server.staff("arbiter"))
    arbiter.open(f"/#/replay/{partija.id}?deal=1&dispute={dispute['id']}")
    arbiter.page.get_by_role("radio", name="Change this deal’s scores").check()
    arbiter.page.get_by_role("spinbutton", name="Ona", exact=True).fill("-1")
    expect(arbiter.page.locator(".preview tbody td")).to_have_text(["+€0.03", "−€0.01", "−€0.01", "−€0.01"])
