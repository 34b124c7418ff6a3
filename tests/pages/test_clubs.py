"""A club, run from the pages alone."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.support.api import Partija
from tests.support.clubs import Club

pytestmark = pytest.mark.slow

ONA, JONAS, RUTA = "Ona Kazlauskaitė-Petrauskienė", "Jonas Augustinavičius", "Rūta Žemaitytė"


def tab(visitor, name):
    visitor.page.locator(".club-tabs").get_by_role("link", name=name).click()
    expect(visitor.page.locator(".club-tabs [aria-current]")).to_have_text(name)


def fill(visitor, values):
    for label, value in values.items():
        visitor.page.get_by_label(label, exact=True).fill(value)


def test_an_organiser_founds_a_club_sets_its_terms_and_a_member_joins_and_opens_a_table(visit, server):
    ona = visit("/#/clubs", width=390)
    fill(ona, {"Your name": ONA, "The club’s name": "Kauno <b>kingas</b>"})
    ona.page.get_by_label("Time zone").select_option("Europe/Vilnius")
    ona.button("Found the club").click()
    old_link = ona.page.get_by_label("Whoever has this link can join").input_value()
    ona.sees("Only this browser knows that you own the club")
    expect(ona.page.locator("h1")).to_have_text("Kauno <b>kingas</b>")
    club = re.search(r"#/clubs/(\w+)", old_link)[1]
    path = f"/v1/clubs/{club}"
    ona.button("Replace the link").click()
    ona.button("Make a new link").click()
    expect(ona.page.locator("#invitation")).not_to_have_value(old_link)
    link = ona.page.locator("#invitation").input_value()

    tab(ona, "Settings")
    for option in ("Play for a stake", "Set a highest stake", "Open to all members", "Each settles with"):
        ona.page.get_by_label(option).first.check()
    fill(ona, {"A point is worth": "0,20", "The most for a point, EUR": "0.10"})
    ona.button("Save the settings").click()
    ona.sees("A point must be worth from €0.01 to €0.10")
    fill(ona, {"A point is worth": "0,05"})
    ona.button("Save the settings").click()
    ona.sees("The settings are saved")
    ona.link("Seasons").click()
    fill(ona, {"The season’s name": "Žiema", "First day": "2026-01-01", "Last day": "2026-03-31"})
    ona.button("Add the season").click()
    ona.sees("1 Jan 2026 – 31 Mar 2026")
    ona.link("Keys").click()
    fill(ona, {"The program’s name": "Botas"})
    ona.button("Make a key").click()
    key = ona.page.get_by_role("dialog").get_by_role("textbox").input_value()
    saved = server.anonymous.get(path, headers={"Authorization": f"Bearer {key}"})
    assert (saved["time_zone"], saved["seasons"][0]["before"]) == ("Europe/Vilnius", "2026-04-01")
    assert (saved["settings"]["highest_stake"], saved["settings"]["settles_with"]) == (10, "house")
    ona.button("Close").click()
    ona.button("Revoke: Botas").click()
    ona.button("Revoke").click()
    expect(ona.button("Revoke: Botas")).to_have_count(0)
    assert server.admin.items(f"{path}/keys") == []

    jonas = visit(old_link, width=390, locale="lt-LT", tolerating="status of 404")
    jonas.sees("Šis kvietimas negalioja")
    jonas.open(link).sees("0,05 € už tašką")
    fill(jonas, {"Jūsų vardas": JONAS})
    jonas.button("Įstoti į klubą").click()
    jonas.link("Sukurti stalą").click()
    expect(jonas.page.get_by_label("Taško vertė", exact=True)).to_have_value("0,05")
    expect(jonas.page.locator(".club-tabs")).not_to_contain_text("Nustatymai")
    jonas.page.get_by_label("Žaisti iš pinigų").first.uncheck()
    jonas.button("Sukurti stalą").click()
    jonas.sees("Klubo stalas")
    server.caught_up()
    [table] = server.admin.items("/v1/partijas", club=club)
    assert (table["stake"], table["visibility"]) == (None, "public")
    jonas.open("/#/")
    expect(jonas.page.locator(".resume h2")).to_have_text(["Jūsų stalai, laukiantys žaidėjų", "Jūsų klubai"])
    tab(ona, "Tables")
    expect(ona.page.locator(".listing > li")).to_contain_text([JONAS])


def test_an_owner_manages_members_and_nobody_who_owes_leaves_unnoticed(visit, server):
    club = Club(server, [ONA, JONAS, RUTA])
    _, jonas, ruta = club.members
    club.pay(jonas, "house", 100)
    ona = visit(f"/#/clubs/{club.id}/members", player=club.owner, width=390, tolerating="status of 409")

    def row(name):
        return ona.page.locator(".listing > li", has_text=name)

    fill(ona, {"The guest’s name": "Senelis"})
    ona.button("Add the guest").click()
    ona.button("Manage: Senelis").click()
    ona.button("Make a code").click()
    code = ona.page.locator(".link-code").inner_text()
    assert (
        server.anonymous.post("/v1/sign-ins", {"code": code})["id"]
        == club.owner.items(f"{club.path}/members")[-1]["player"]
    )
    ona.page.keyboard.press("Escape")
    ona.page.keyboard.press("Escape")

    ona.button(f"Manage: {RUTA}").click()
    ona.page.get_by_role("checkbox", name="Treasurer").check()
    ona.button("Save the roles").click()
    expect(row(RUTA).locator(".terms li")).to_have_text(["Treasurer"])
    ona.button(f"Manage: {RUTA}").click()
    ona.button("Suspend").click()
    expect(row(RUTA)).to_contain_text("Suspended")
    assert ruta.get(club.path)["status"] == "suspended"

    ona.button("Leave the club").click()
    ona.button("Leave").click()
    expect(ona.page.locator("#notice :popover-open")).to_contain_text("owner")
    ona.become(jonas)
    ona.open(f"/#/clubs/{club.id}/members?jonas").button("Leave the club").click()
    ona.button("Leave").click()
    ona.page.get_by_role("dialog").get_by_role("link", name="My account").click()
    expect(ona.page.locator(".tiles dd")).to_contain_text("€1.00")

    ona.become(club.owner)
    ona.open(f"/#/clubs/{club.id}/members").button(f"Manage: {JONAS}").click()
    ona.button("Remove from the club").click()
    ona.button("Remove from the club").last.click()
    ona.button("Remove anyway").click()
    expect(ona.page.locator("h2:text('Former members') + ul")).to_contain_text(JONAS)


def test_the_standings_follow_a_season_and_officers_use_the_desks_in_the_clubs_time(visit, server):
    # Fourteen hours from the browser's zone, so no time of day is the same in both.
    zone = "Pacific/Kiritimati"
    club = Club(
        server, [ONA, JONAS, RUTA, "Vytautas", "Teisėja"], time_zone=zone, Teisėja=["arbiter", "auditor"]
    )
    *players, officer = club.members
    partija = club.played()
    sheet = {
        "players": [player.id for player in players],
        "per_point": 1,
        "played_on": "2026-01-10",
        "insist": True,
    }
    paper = club.owner.post(f"{club.path}/sheets", sheet | {"totals": [10, -10, 4, -4]})
    for player in players[1:]:
        player.post(f"/v1/sheets/{paper['id']}/confirmations", {})
    club.owner.post(f"{club.path}/seasons", {"name": "Sausis", "since": "2026-01-01", "before": "2026-02-01"})
    dispute = club.owner.post(f"{partija.path}/disputes", {"deal": 1, "reason": "Per anksti"})
    # Neither of these is the club's, so no page of the club may show them.
    outside = Partija(
        server, [server.player("Svetimas"), *players[1:]], stake={"per_point": 1, "currency": "EUR"}
    )
    outside.seed_play().opener.post(f"{outside.path}/disputes", {"deal": 1, "reason": "Svetimas"})
    server.caught_up()

    ona = visit(f"/#/clubs/{club.id}/standings", player=club.owner, width=390, locale="lt-LT")
    ona.page.get_by_label("Sezonas").select_option("Sausis")
    ona.sees("2026-01-01 – 2026-01-31")
    expect(ona.page.locator(".standings td:first-of-type")).to_have_text(["+40", "+16", "−16", "−40"])
    expect(ona.page.locator(".results .flag")).to_have_text(["Popieriuje"])
    ona.page.locator(".results-chart button", has_text=JONAS).click()
    expect(ona.page.locator(".series.picked")).to_have_attribute("data-key", players[1].id)
    expect(ona.page.locator(".series .on-paper")).to_have_count(1)
    ona.page.get_by_label("Sezonas").select_option("days")
    ona.page.locator("[type=date]").first.fill("2026-01-11")
    ona.button("Rodyti").click()
    expect(ona.page.locator(".results .flag")).to_have_count(0)
    expect(ona.page.locator(".series.picked circle")).not_to_have_count(0)
    tab(ona, "Ginčai")
    ona.sees("spręsti turi kitas teisėjas")
    ona.page.locator(".listing .actions a").click()
    ona.sees("Per anksti")
    expect(ona.page.locator("[name=outcome]")).to_have_count(0)

    ona.become(officer)
    ona.open(f"/#/clubs/{club.id}")
    tab(ona, "Ginčai")
    opened = datetime.fromisoformat(dispute["opened_at"]).astimezone(ZoneInfo(zone))
    expect(ona.page.locator(".listing > li")).to_contain_text([f"{opened:%Y-%m-%d %H:%M}"])
    ona.page.locator(".listing .actions a").click()
    ona.page.locator("[value=dismissed]").check()
    ona.page.locator("form textarea").fill("Viskas gerai")
    ona.page.locator("form:has(textarea) > button").click()
    expect(ona.page.locator(".ruling blockquote")).to_have_text("Viskas gerai")

    ona.open(f"/#/auditor?club={club.id}")
    expect(ona.page.locator(".badge.passed").first).to_be_visible()
    expect(ona.page.locator("main")).not_to_contain_text("Svetimas")
    ona.page.locator(".balances").get_by_role("link", name=JONAS).click()
    expect(ona.page.locator(".tiles dd")).to_contain_text(
        f"{abs(club.balances()[players[1].id]) / 100:.2f}".replace(".", ",")
    )
    ona.page.locator(".entries").get_by_role("link", name=partija.id[:8]).click()
    expect(ona.page.locator(".dossier .badge.passed")).to_be_visible()
