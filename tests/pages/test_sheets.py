"""Paper sheets on a phone: the pad, confirming, correcting and ruling."""

import pytest
from playwright.sync_api import expect

from tests.support.clubs import EXAMPLE_ROWS, Club

pytestmark = pytest.mark.slow

NAMES = ["Ona", "Žilvinas", "Rūta", "Jonas"]


def write(visitor, deal, texts):
    for seat, text in enumerate(texts):
        visitor.page.locator(".pad input").nth(4 * (deal - 1) + seat).fill(text)


def test_a_partija_is_written_on_the_pad_through_a_reload_and_confirmed(visit, server):
    club = Club(server, NAMES)
    ona = visit(f"/#/clubs/{club.id}/sheets", player=club.owner, width=390)
    ona.link("New sheet").click()
    for seat in (1, 2, 3):
        ona.page.get_by_label(f"Player {seat + 1}").first.select_option(club.members[seat].id)
    ona.page.get_by_label("A point is worth").fill("0,01")
    write(ona, 1, ["8"])
    write(ona, 2, ["3", "3", "2", "0"])
    expect(ona.page.locator(".pad input").first).to_have_value("+8")
    ona.sees("No play gives this row, which makes −8. Each of the eight costs 1 if everybody took some")
    ona.button("Enter the sheet").click()
    ona.sees("Check deal 2.")
    for deal, row in enumerate(EXAMPLE_ROWS, start=1):
        write(ona, deal, [str(abs(points) or "") for points in row])
    ona.page.reload()
    expect(ona.settled().row("Total")).to_have_text(["+16", "−10", "−3", "+5"])
    assert ona.page.evaluate("document.documentElement.scrollWidth") == 390
    ona.button("Enter the sheet").click()
    ona.sees("Confirmed by 1 of 4")
    assert ona.kept(f"pad.{club.id}.{club.owner.id}") is None
    [sheet] = club.owner.items(f"{club.path}/sheets")
    assert (sheet["scores"], sheet["amounts"]) == (EXAMPLE_ROWS, [56, -48, -20, 12])

    ruta = visit(f"/#/clubs/{club.id}/sheets", player=club.members[2], width=390, locale="lt-LT")
    ruta.sees("Laukiama jūsų")
    ruta.page.locator(".listing a").click()
    ruta.button("Patvirtinti").click()
    ruta.sees("Patvirtino 2 iš 4")
    ona.button("Confirm for them: Žilvinas").click()
    ona.sees("Confirmed by 3 of 4")
    ona.button("Confirm for them: Jonas").click()
    expect(ona.row("Money")).to_have_text(["+€0.56", "−€0.48", "−€0.20", "+€0.12"])
    ona.sees("The club’s next statement says whom to pay.")
    expect(ona.page.locator("li.sum", has_text=" pays ")).to_have_count(0)
    ruta.open(f"/#/replay/{sheet['id']}").sees("Už žaidėją patvirtino Ona")
    expect(ruta.row("Kingas")).to_have_text(["−8", "0", "0", "0"])


def test_totals_are_corrected_by_agreement_then_disputed_and_voided(visit, server):
    club = Club(server, [*NAMES, "Teisėja"], Teisėja=["arbiter"])
    path = club.sheet(totals=[16, -10, -3, 5])
    page = f"/#{path.removeprefix('/v1')}"
    jonas = visit(page, player=club.members[3], width=390, tolerating="status of 422")
    jonas.link("Correct").click()
    write(jonas, 1, ["24", "-17"])
    jonas.page.get_by_label("Reason").fill("<b>The king</b>")
    jonas.button("Send the correction").click()
    jonas.sees("No partija gives these totals. They make +9")
    write(jonas, 1, ["24", "-18"])
    jonas.button("Send the correction").click()
    jonas.sees("A correction is proposed")
    jonas.sees("<b>The king</b>")
    for member in club.members[:3]:
        member.post(f"{path}/confirmations")
    expect(jonas.open(page).row("Money")).to_have_text(["+€0.88", "−€0.80", "−€0.20", "+€0.12"])
    jonas.button("Dispute").click()
    jonas.page.get_by_label("Reason").fill("Entered twice")
    jonas.button("Send to the arbiter").click()
    jonas.sees("Waiting for a ruling.")
    expect(jonas.page.locator("section:has(blockquote) .actions button")).to_have_count(2)

    arbiter = visit(page, player=club.members[4], width=390)
    arbiter.page.get_by_label("Void the whole partija").check()
    expect(arbiter.page.locator(".preview")).to_contain_text("−€0.88")
    arbiter.page.get_by_label("Grounds").fill("So it was")
    arbiter.button("Make the ruling").click()
    arbiter.button("Void it").click()
    arbiter.sees("The partija was voided.")
    assert set(club.balances().values()) == {0}
