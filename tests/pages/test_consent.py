"""What a payer and a payee can do about their money."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.api.money.books import dispute, four_players, played, store
from tests.api.statements.months import close, mark_paid, settle_with_house, transfer_of
from tests.pages.test_money import NAMES, fits
from tests.support.clubs import Club

pytestmark = pytest.mark.slow


def in_dialog(visitor, name):
    return visitor.page.get_by_role("dialog").get_by_role("button", name=name)


def test_a_payer_reports_and_a_payee_takes_a_part_undoes_a_false_payment_and_confirms_a_true_one(
    visit, server
):
    club = Club(server, NAMES)
    a, b, c, d = club.members
    partija = club.example()
    club.sheet(confirmed=False)
    statement = close(club)
    dispute(server, partija.id)
    path = f"/#/clubs/{club.id}/money/{statement['id']}"
    member = visit(path, player=b, width=360, locale="lt-LT")
    page = member.page
    transfer = page.locator(f"[data-reference={transfer_of(statement, b, d)['reference']}]")
    member.sees("nebuvo laiku patvirtinti")
    expect(transfer).to_contain_text("Ginčijama šios sumos dalis: 0,15")
    transfer.get_by_role("button", name="Už ką?").click()
    expect(page.locator(".parts a")).to_have_attribute("href", f"#/replay/{partija.id}")
    page.keyboard.press("Escape")
    transfer.get_by_role("button", name="Jau sumokėjau").click()
    in_dialog(member, "Jau sumokėjau").click()
    expect(transfer).to_contain_text("Mokėtojas praneša, kad sumokėjo.")
    assert fits(member)

    member.become(d)
    member.open(f"/#/clubs/{club.id}/money")
    transfer.get_by_role("button", name="Žymėti sumokėtu").click()
    page.get_by_label("Suma, EUR").fill("0,05")
    in_dialog(member, "Pinigai gauti").click()
    expect(transfer.locator(".state")).to_contain_text("Liko 0,10")

    false = mark_paid(a, statement, transfer_of(statement, b, d)).json()
    true = mark_paid(a, statement, transfer_of(statement, c, d)).json()
    member.open(f"/#/account/{d.id}?club={club.id}")
    newest, older = (page.locator(".payments li").nth(place) for place in (0, 1))
    expect(older).to_contain_text("Gavėjas dar nepatvirtino.")
    assert fits(member)
    older.get_by_role("button", name="Pinigų negavau").click()
    page.get_by_label("Kodėl?").fill("Sąskaitoje nėra")
    member.button("Atšaukti mokėjimą").click()
    expect(older).to_contain_text("Atšaukta")
    newest.get_by_role("button", name="Pinigai gauti").click()
    in_dialog(member, "Pinigai gauti").click()
    expect(newest.get_by_role("button")).to_have_count(0)
    assert d.get(f"/v1/payments/{false['id']}")["reversal"]["recorded_by"] == d.id

    a.post(f"/v1/payments/{true['id']}/reversal", {"reason": "Klaida"})
    member.become(c)
    member.open(f"/#/account/{c.id}?club={club.id}")
    member.button("Atkurti mokėjimą").click()
    in_dialog(member, "Atkurti mokėjimą").click()
    member.sees("Po atšaukimo atkūrė mokėtojas.")


def test_a_payee_records_a_payment_in_the_servers_book_once_though_the_answer_is_lost(visit, server):
    a, b, *_ = players = four_players(server, NAMES)
    store(server, played(players))
    winner = visit(f"/#/account/{a.id}", player=a, width=360, tolerating="ERR_FAILED")
    page = winner.page
    page.locator(".transfers li", has_text="Žilvinas").get_by_role("button", name="Mark paid").click()
    page.get_by_label("Amount, EUR").fill("0.10")
    page.route("**/v1/payments", lambda route: (route.fetch(), route.abort()))
    winner.button("The money has come").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).not_to_be_empty(timeout=60_000)
    page.unroute("**/v1/payments")
    winner.button("The money has come").click()
    expect(page.locator(".transfers li", has_text="Žilvinas")).to_contain_text("€0.16")
    assert [it["amount"] for it in b.items("/v1/payments")] == [10]


def test_an_export_has_the_dates_that_are_typed_and_the_figures_of_the_page(visit, server):
    club = Club(server, NAMES)
    club.sheet()
    club.sheet(confirmed=False)
    club.owner.put(f"{club.path}/settings", {"settles_with": "members"})
    auditor = visit(f"/#/clubs/{club.id}/money", player=club.owner, width=360, locale="lt-LT")
    page = auditor.page
    auditor.sees("Nuo kito laikotarpio tvarka keičiasi")
    expect(page.locator(".left-out a")).to_have_count(1)
    auditor.open(f"/#/auditor?club={club.id}")
    page.get_by_label("Pirma diena").fill("2020-02-03")
    with page.expect_download() as download:
        auditor.button("Eksportuoti CSV").click()
    assert download.value.suggested_filename == "kingas-ledger-from-2020-02-03.csv"
    rows = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")), delimiter=";")
    assert [it["amount"] for it in rows if it["name"] == "Jonas"] == ["0,00", "0,12", "0,12", "0,12"]
    auditor.button("Rodyti").click()
    expect(auditor.row("Jonas")).to_contain_text(["0,00", "+0,12", "+0,12"])
    assert fits(auditor)


def test_a_statement_says_why_a_debt_has_not_gone_through_the_cash_box(visit, server):
    club = Club(server, NAMES)
    club.sheet()
    close(club)
    settle_with_house(club)
    page, why = f"/#/clubs/{club.id}/money/", "A debt stays between two members"
    jonas = visit(page + close(club)["id"], player=club.members[3], width=360)
    jonas.sees(why)
    club.sheet()
    jonas.open(page + close(club)["id"]).sees("Each settles with the cash box")
    expect(jonas.page.locator("main")).not_to_contain_text(why)


def test_an_arbiter_is_told_that_correcting_a_pending_sheet_is_no_ruling(visit, server):
    club = Club(server, [*NAMES, "Teisėja"], Teisėja=["arbiter"])
    path, arbiter = club.sheet(confirmed=False), club.members[4]
    page = f"/#{path.removeprefix('/v1')}/correct"
    visitor = visit(page, player=arbiter, width=360)
    visitor.sees("This is no ruling")
    opened = arbiter.post(f"{path}/disputes", {"deal": 6, "reason": "Not hers"})["id"]
    ruling = {"outcome": "adjusted", "scores": [0, -8, 0, 0], "reason": "His"}
    arbiter.post(f"/v1/disputes/{opened}/ruling", ruling)
    visitor.open(f"{page}?again").sees("All four players then confirm anew.")
