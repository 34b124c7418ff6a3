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
    club = Club(server, NAMES[:3])
    club.members.append(club.guest("Jonas"))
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
    expect(ona.page.locator(".pad .fault").last).to_contain_text("Nobody has a score in this deal")
    for deal, row in enumerate(EXAMPLE_ROWS, start=1):
        write(ona, deal, [str(abs(points) or "") for points in row])
    expect(ona.page.get_by_text("Check deal")).to_have_count(0)
    ona.page.reload()
    expect(ona.settled().row("Total")).to_have_text(["+16", "−10", "−3", "+5"])
    assert ona.page.evaluate("document.documentElement.scrollWidth") == 390
    ona.button("Enter the sheet").click()
    ona.sees("Confirmed by 1 of 4")
    assert ona.kept(f"pad.{club.id}.{club.owner.id}") is None
    [sheet] = club.owner.items(f"{club.path}/sheets")
    assert (sheet["scores"], sheet["amounts"]) == (EXAMPLE_ROWS, [56, -48, -20, 12])

    ruta = visit(
        f"/#/clubs/{club.id}/sheets",
        player=club.members[2],
        width=390,
        locale="lt-LT",
        tolerating="status of 404",
    )
    ruta.sees("Laukiama jūsų")
    ruta.page.locator(".listing a").click()
    ruta.button("Patvirtinti").click()
    ruta.sees("Patvirtino 2 iš 4")
    expect(ona.button("Confirm for them: Žilvinas")).to_have_count(0)
    club.members[1].post(f"/v1/sheets/{sheet['id']}/confirmations")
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
    jonas.link("Correct the scores").click()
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


def test_a_sheet_whose_answer_is_lost_is_entered_once_and_an_old_date_is_asked_about(visit, server):
    club = Club(server, NAMES)
    ona = visit(f"/#/clubs/{club.id}/sheets/new", player=club.owner, tolerating="status of 4|ERR_FAILED")
    for seat in (1, 2, 3):
        ona.page.get_by_label(f"Player {seat + 1}").first.select_option(club.members[seat].id)
    ona.page.get_by_label("Enter only the totals").check()
    write(ona, 1, ["16", "-10", "-3", "5"])
    ona.page.get_by_label("Played on").fill("2001-01-05")

    def lose_the_answer(route):
        if (response := route.fetch()).ok:
            route.abort()
        else:
            route.fulfill(response=response)

    def send():
        ona.button("Enter the sheet").click()
        ona.button("The date is right").click()

    ona.page.route("**/sheets", lose_the_answer)
    with ona.page.expect_event("requestfailed"):
        send()
    ona.page.reload()
    ona.sees("Do not enter it again.")
    expect(ona.page.locator(".pad input").first).to_have_value("")
    ona.page.unroute_all(behavior="ignoreErrors")
    ona.sees("Your sheet has been entered.")
    assert [it["played_on"] for it in club.owner.items(f"{club.path}/sheets")] == ["2001-01-05"]


def test_a_player_refuses_a_sheet_and_accepts_a_late_arbiter_whom_the_history_shows(visit, server):
    club = Club(server, NAMES)
    path = club.sheet(confirmed=False)
    dispute = "/v1/disputes/" + club.owner.post(f"{path}/disputes", {"deal": 6, "reason": "Mine"})["id"]
    page, late = f"/#{path.removeprefix('/v1')}", club.member("Teisėja", "arbiter")
    jonas = visit(page, player=club.members[3], width=360)
    jonas.button("Refuse").click()
    jonas.page.get_by_label("Reason, if you like").fill("I was not there")
    jonas.page.get_by_role("dialog").get_by_role("button", name="Refuse").click()
    jonas.sees("Jonas refused this sheet")
    jonas.button("Accept this arbiter: Teisėja").click()
    jonas.button("Accept this arbiter").click()
    jonas.sees("So far: 1 of 4.")
    arbiter = visit(page, player=late)
    expect(arbiter.button("Make the ruling")).to_have_count(0)
    for player in club.members[:3]:
        player.post(f"{dispute}/acceptances", {"arbiter": late.id})
    expect(arbiter.open(f"{page}?again").button("Make the ruling")).to_be_visible()
    jonas.open(f"/#/clubs/{club.id}/history").sees("Teisėja is now: Arbiter.")


def test_enter_makes_no_ruling_and_a_draft_does_not_undo_a_newer_one(visit, server):
    club = Club(server, [*NAMES, "Teisėja"], Teisėja=["arbiter"])
    path = club.sheet()
    dispute, _ = (
        "/v1/disputes/" + player.post(f"{path}/disputes", {"deal": 6, "reason": "Mine"})["id"]
        for player in club.members[:2]
    )
    arbiter = visit(f"/#{path.removeprefix('/v1')}", player=club.members[4], tolerating="status of 409")
    form = arbiter.page.locator("form").last
    form.get_by_role("radio", name="Change this deal’s scores").check()
    form.get_by_label("Grounds").fill("One less")
    form.get_by_role("spinbutton").first.fill("-7")
    form.get_by_role("spinbutton").first.press("Enter")
    server.admin.post(f"{dispute}/ruling", {"outcome": "adjusted", "scores": [0, -8, 0, 0], "reason": "His"})
    form.get_by_role("button", name="Make the ruling").click()
    arbiter.sees("This deal’s scores have changed since you began.")
    assert [it.input_value() for it in form.get_by_role("spinbutton").all()] == ["0", "-8", "0", "0"]
    assert club.owner.get(path)["open_disputes"] == 1


def test_a_name_in_the_standings_opens_its_sheets_and_a_removed_member_finds_theirs(visit, server):
    club = Club(server, NAMES)
    club.sheet()
    jonas = club.members[3]
    club.owner.put(f"{club.path}/members/{jonas.id}/suspension")
    club.owner.delete(f"{club.path}/members/{jonas.id}", force=True)
    ona = visit(f"/#/clubs/{club.id}/standings", player=club.owner)
    ona.page.locator(".standings").get_by_role("link", name="Rūta").click()
    expect(ona.page.locator(".tiles dd").nth(3)).to_have_text("−20")
    expect(ona.page.locator(".results > li")).to_have_count(1)
    ona.open(f"/#/clubs/{club.id}/members")
    expect(ona.page.locator("h2:text('Former members') + ul")).to_contain_text("Jonas")
    removed = visit("/#/clubs", player=jonas)
    removed.link("Kauno kingas").click()
    removed.link("Paper sheets").click()
    removed.page.locator(".listing a").click()
    expect(removed.button("Dispute")).to_be_visible()
