"""The officers' screening of a club's partijas."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.clubs import Club
from tests.support.screening import plant_tallies

pytestmark = pytest.mark.slow

NAMES = ["Ona Kazlauskaitė-Petrauskienė", "Jonas <b>Augustinavičius</b>", "Rūta Žemaitytė", "Žilvinas"]


def test_an_officer_follows_a_flag_to_its_move_and_a_member_has_no_such_tab(visit, server):
    club = Club(server, NAMES)
    partija, players = club.played(), [member.id for member in club.members]
    plant_tallies(server, partija.id, players[:2], players[2:3])
    server.caught_up()
    phone, desk = visit("/#/rules", width=390), f"/#/clubs/{club.id}/screening"
    phone.become(club.owner)
    phone.open(f"/#/clubs/{club.id}").link("Screening").click()
    pair, player = phone.page.locator(".finding").first, phone.page.locator(".finding").last
    expect(pair).to_contain_text(NAMES[1])
    expect(pair).to_contain_text("favour each other")
    expect(player).to_contain_text(re.compile(f"{NAMES[2]}.*Worth a look.*hidden cards"))
    expect(player.locator("li")).to_contain_text(re.compile(rf"{NAMES[2]}.*king of hearts.*\+4\.3"))
    player.get_by_role("link").click()
    expect(phone.page).to_have_url(re.compile(f"/replay/{partija.id}/5"))
    phone.open(f"{desk}?before=2020-01-01").sees("finished no partija")

    phone.become(club.members[3])
    phone.open(f"/#/clubs/{club.id}").sees("Standings")
    expect(phone.link("Screening")).to_have_count(0)
