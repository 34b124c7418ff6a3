"""The money desk."""

import json

import pytest
from playwright.sync_api import expect

from tests.api.statements.files import as_camt
from tests.api.statements.months import IBAN, close, transfer_of
from tests.support.clubs import Club

pytestmark = pytest.mark.slow

NAMES = ["Ona", "Žilvinas Žemaitaitis-Šležas", "Rūta Šimkutė", "Jonas"]


def fits(visitor):
    return visitor.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def upload(visitor, content):
    file = {"name": "statement", "mimeType": "text/plain", "buffer": content}
    visitor.page.locator("input[type=file]").set_input_files(file)


def test_a_treasurer_closes_a_period_and_settles_it_by_hand_and_from_a_bank_statement(visit, server):
    club = Club(server, NAMES)
    a, b, c, d = club.members
    club.example()
    desk = f"/#/clubs/{club.id}/money"
    ona = visit(desk, player=a, width=390, tolerating="422")
    page = ona.page
    last_day = page.get_by_label("Last day")
    last_day.fill(last_day.get_attribute("max"))
    ona.button("Close the period").click()
    ona.button("Close and sign").click()
    expect(ona.row("Jonas")).to_have_text(["€0.00", "+€0.12", "+€0.12"])
    assert fits(ona)
    statement = json.loads(ona.download("Save the signed file").read_text())
    page.emulate_media(media="print")
    expect(page.locator("#top, button").locator("visible=true")).to_have_count(0)
    expect(page.get_by_role("columnheader", name="Closing")).to_be_visible()
    page.emulate_media(media="screen")

    reference = transfer_of(statement, c, d)["reference"]
    transfer = page.locator(f"[data-reference={reference}]")
    transfer.get_by_role("button", name="Mark paid").click()
    ona.button("The money has come").click()
    transfer.get_by_role("button", name="Reverse").click()
    page.get_by_label("Why?").fill("Too soon")
    ona.button("Reverse the payment").click()
    expect(transfer.locator(".state")).to_have_text("Unpaid")

    ona.open(f"{desk}?show=payments").sees("Reversed: Too soon")
    page.get_by_label("Who paid").select_option(c.id)
    page.get_by_label("To whom").select_option(d.id)
    page.get_by_label("Amount, EUR").fill("0,08")
    page.get_by_label("Reference or note").fill(reference)
    ona.button("Record the payment").click()
    expect(page.locator(".payments li")).to_have_count(2)

    ona.open(f"{desk}?show=bank")
    upload(ona, b"date,amount\n03/02/2026,5\n")
    ona.sees("Row 2. “03/02/2026” could be more than one day.")
    day = server.now()[:10]
    rows = [
        (day, "0.26", "Žilvinas", "", transfer_of(statement, b, a)["reference"]),
        (day, "0.19", "RŪTA MARIJA ŠIMKUTĖ", "", "Kingas"),
        (day, "-1.50", "<b>Bankas</b>", "", "Mokestis"),
    ]
    upload(ona, as_camt(rows))
    summaries = page.locator(".bank-preview summary")
    expect(summaries).to_have_text(["Matched: 1", "Doubtful: 1", "Left: 1"])
    assert fits(ona)
    page.locator(".doubtful input").check()
    ona.button("Accept and book").click()
    expect(summaries).to_have_text(["Left: 1", "Already booked: 2"])
    assert club.balances() == {a.id: 11, b.id: -22, c.id: 7, d.id: 4}


def test_a_treasurer_points_at_unknown_columns_once_and_an_auditor_checks_the_payments(visit, server):
    club = Club(server, NAMES)
    a, b, c, _ = club.members
    club.example()
    close(club)
    bank, day = f"/#/clubs/{club.id}/money?show=bank", server.now()[:10]
    file = f"Kada;Kas;Kiek\n{day};Nepažįstamas Pavardenis-Ilgapavardis;0,07\n".encode()
    ona = visit(bank, player=a, width=360, locale="lt-LT", tolerating="422")
    page = ona.page
    upload(ona, file)
    ona.sees("Neaišku, kuriuose stulpeliuose")
    for header, meaning in (("Kada", "Data"), ("Kas Nepa", "Kita šalis"), ("Kiek", "Suma")):
        page.get_by_role("combobox", name=header).select_option(label=meaning)
    page.get_by_text("Neatpažinta: 1").click()
    ona.button("Nurodyti, kas kam mokėjo").click()
    page.get_by_role("combobox", name="Mokėtojas").select_option(b.id)
    page.get_by_role("combobox", name="Gavėjas").select_option(c.id)
    assert fits(ona)
    ona.button("Patvirtinti ir įrašyti").click()
    ona.sees("Jau įrašyta: 1")
    assert [(it["from"], it["to"], it["amount"]) for it in a.items("/v1/payments", club=club.id)] == [
        (b.id, c.id, 7)
    ]

    ona.become(club.member("Aldona", "auditor"))
    page.reload()
    upload(ona, file)
    ona.sees("Įrašyta mokėjimų: 1. Šiame faile nerasta: 1.")
    assert fits(ona)


def test_a_payee_gives_an_iban_and_the_payer_gets_a_code_and_the_admin_keeps_the_servers_book(visit, server):
    club = Club(server, NAMES)
    _, _, c, d = club.members
    club.example()
    close(club)
    desk = f"/#/clubs/{club.id}/money"
    member = visit(f"{desk}?show=bank", player=d, width=390, locale="lt-LT", tolerating="400")
    page = member.page
    page.get_by_label("Sąskaitos savininkas").fill("Jonas Jonaitis")
    for iban, answer in ((IBAN[:-1] + "1", "Tai ne IBAN."), (IBAN, "Sąskaita išsaugota.")):
        page.get_by_label("IBAN").fill(iban)
        member.button("Išsaugoti sąskaitą").click()
        member.sees(answer)

    member.become(c)
    member.open(desk)
    expect(page.locator(".transfers li")).to_have_count(3)
    expect(member.button("Žymėti sumokėtu")).to_have_count(1)
    page.locator(".transfers li", has_text="Jonas").get_by_role("button", name="Kaip sumokėti").click()
    member.sees("LT12 1000 0111 0100 1000")
    page.wait_for_function("() => document.querySelector('.sepa').naturalWidth > 0")
    assert fits(member)

    member.open("/#/money").give_key(server.admin)
    page.get_by_label("Kas sumokėjo").select_option("by-id")
    page.get_by_role("textbox", name="Kitas žaidėjas pagal ID").fill(c.id)
    page.get_by_role("combobox", name="Kam").select_option("house")
    page.get_by_label("Suma", exact=True).fill("3")
    page.get_by_label("Valiuta").select_option("EUR")
    member.button("Įrašyti mokėjimą").click()
    member.sees("Mokėjimas įrašytas.")
    assert [(it["amount"], it["club"]) for it in c.items("/v1/payments")] == [(300, None)]
