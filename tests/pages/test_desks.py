import json
import re

import pytest
from playwright.sync_api import expect

from tests.api.money.books import four_players, pay, played, rule, store
from tests.support.api import example_partija

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_dispute_from_the_replay_is_ruled_on_and_changes_the_auditors_balance(visit, start_server):
    node = start_server()
    partija = example_partija(node, [node.player(name) for name in ("Ona", MARKUP, "Rūta", "Jonas")])
    turn = partija.opener.get(f"{partija.path}/deals/6")["charges"][0]["turn"]
    node.caught_up()
    auditor = visit("/#/auditor", at=node)
    auditor.give_key(node.staff("auditor"))
    expect(auditor.row("Ona").first).to_have_text("+€0.56")

    ona = visit(f"/#/replay/{partija.id}/{turn}", at=node, player=partija.players[0])
    ona.button("Dispute this move").click()
    ona.page.get_by_label("What went wrong?").fill(f"Why {MARKUP}")
    ona.button("Send to the arbiter").click()
    ona.sees("Waiting for a ruling.")

    arbiter = visit("/#/arbiter", at=node)
    arbiter.give_key(node.staff("arbiter"))
    arbiter.sees(f"Why {MARKUP}")
    arbiter.link("See the cards").click()
    arbiter.at_turn(turn)
    arbiter.page.get_by_role("radio", name="Change this deal’s scores").check()
    arbiter.page.get_by_role("spinbutton", name="Ona", exact=True).fill("0")
    arbiter.page.get_by_role("spinbutton", name=MARKUP).fill("-8")
    expect(arbiter.page.locator(".preview td:last-child")).to_have_text(
        ["+€0.32", "−€0.32", "€0.00", "€0.00"]
    )
    assert partija.view()["settlement"]["revision"] == 1
    arbiter.page.get_by_label("Grounds").fill(f"Because {MARKUP}")
    arbiter.button("Make the ruling").click()
    arbiter.sees("Revision 2, after a ruling.")

    node.caught_up()
    auditor.page.reload()
    expect(auditor.row("Ona").first).to_have_text("+€0.88")
    expect(auditor.row(MARKUP).first).to_have_text("−€0.80")
    ona.sees(f"Because {MARKUP}")
    for visitor in (ona, arbiter, auditor):
        expect(visitor.page.locator("main img")).to_have_count(0)


def test_any_cent_is_four_clicks_from_the_balances(visit, server):
    partija = example_partija(server, [server.player(f"Payer {letter}") for letter in "ABCD"])
    server.caught_up()
    auditor = visit("/#/auditor")
    auditor.give_key(server.staff("auditor"))
    partijas = auditor.page.locator(".listing > li", has_text="Finished")
    expect(partijas.filter(has_text="Payer A")).to_contain_text("✓ Sound")
    auditor.show_all_balances()

    auditor.link("Payer A").click()
    auditor.page.get_by_role("link", name=f"Settlement · partija {partija.id[:8]}").click()
    expect(auditor.page.locator(".checks .passed")).to_have_count(
        len(server.admin.get(f"{partija.path}/audit")["checks"])
    )
    auditor.button("Payer A, The king: −8").click()
    auditor.page.get_by_role("link", name="The king of hearts").click()
    auditor.sees("plays the king of hearts.")


def test_the_exports_are_the_servers_own_bytes(visit, server, example):
    auditor = visit("/#/auditor")
    auditor.give_key(key := server.staff("auditor"))
    assert json.loads(auditor.download("Save a checkpoint").read_text())["stream"] == "ledger"
    account = example.players[0].id
    auditor.open(f"/#/account/{account}?time_zone=UTC")
    for button, form in (("Export CSV", "csv"), ("Export for hledger", "hledger")):
        saved = auditor.download(button).read_bytes()
        assert example.id.encode() in saved
        assert (
            saved
            == key.send("GET", "/v1/ledger/entries", format=form, player=account, time_zone="UTC").content
        )


def test_a_player_sees_their_own_account(visit, example):
    ona = visit("/#/history", player=example.players[0])
    ona.link("My account").click()
    expect(ona.page.locator(".tiles dd")).to_have_text(["+€0.56"])


def test_voiding_asks_first_and_the_table_learns_of_it(visit, server):
    partija = example_partija(server, moves=3)
    dispute = server.admin.post(f"{partija.path}/disputes", {"deal": 1, "reason": "A card was shown"})
    ona = visit(f"/#/table/{partija.id}", player=partija.players[0])
    arbiter = visit("/#/arbiter")
    arbiter.give_key(server.staff("arbiter"))
    arbiter.open(f"/#/replay/{partija.id}?deal=1&dispute={dispute['id']}")
    arbiter.page.get_by_label("Void the whole partija").check()
    arbiter.page.get_by_label("Grounds").fill("So it was")
    arbiter.button("Make the ruling").click()
    arbiter.sees("No later ruling can undo this.")
    assert partija.view()["status"] == "playing"
    arbiter.button("Void it").click()
    ona.sees("This partija is void")


def test_a_wrong_key_or_another_roles_opens_no_desk(visit, server):
    guest = visit("/#/arbiter", tolerating="status of 401")
    for key, answer in (
        ("no-such-key", "needs a valid token or key"),
        (server.staff("auditor").token, "for another role"),
    ):
        guest.page.get_by_label("Staff key").fill(key)
        guest.page.keyboard.press("Enter")
        guest.sees(answer)
    assert guest.page.evaluate("sessionStorage.length") == 0


def test_an_arbiter_finds_a_partija_mends_its_ruling_and_voids_it(visit, server):
    players = four_players(server, ["Šarūnė", "Benas", "Cezaris", "Dalia"])
    partija = store(server, played(players))
    rule(server, partija, "adjusted", [0, -8, 0, 0])
    server.caught_up()
    arbiter = visit("/#/arbiter")
    arbiter.give_key(server.staff("arbiter"))
    arbiter.link("All partijas").click()
    for typed in ("sarune", partija[:8]):
        arbiter.page.get_by_role("searchbox").fill(typed)
        arbiter.page.keyboard.press("Enter")
        arbiter.page.wait_for_url(f"**search={typed}")
        found = arbiter.settled().page.locator(".listing > li")
        expect(found).to_have_count(1)
        expect(found).to_contain_text(re.compile("Šarūnė.24.€0.88.*Rulings: 1"))

    arbiter.open(f"/#/replay/{partija[:8]}")
    assert partija in arbiter.page.url
    expect(arbiter.page.locator(".scores .ruled")).to_have_text(["0*", "−8*"])
    expect(arbiter.page.locator(".ruling tbody tr").first).to_have_text("Šarūnė−80")

    def begin(button):
        arbiter.button(button).click()
        arbiter.page.get_by_label("What went wrong?").fill("My mistake")
        arbiter.button("Go on to the ruling").click()
        expect(arbiter.page.get_by_label("Grounds")).to_have_value("My mistake")

    begin("Mend this ruling")
    server.caught_up()
    queue = visit("/#/arbiter")
    queue.give_key(server.admin)
    waiting = queue.page.locator(".listing > li", has=queue.link(f"Partija {partija[:8]}"))
    expect(waiting).to_contain_text("ŠarūnėBenasCezarisDalia€0.01 a point")
    arbiter.page.get_by_role("spinbutton", name="Benas").fill("-4")
    arbiter.button("Make the ruling").click()
    expect(arbiter.page.locator(".replaced")).to_contain_text("Replaced by a later ruling")

    begin("Void this partija")
    expect(arbiter.page.locator(".preview td:last-child").first).to_have_text("−€0.84")
    arbiter.button("Make the ruling").click()
    arbiter.button("Void it").click()
    arbiter.sees("This partija is void")
    expect(arbiter.button("Mend this ruling")).to_have_count(0)


def test_an_auditor_exports_one_month_and_follows_its_trail_without_losing_it(visit, start_server):
    node = start_server()
    players = four_players(node, ["Ona", "Benas", "Rūta", "Jonas"])
    partija = store(node, played(players))
    rule(node, partija, "void")
    payment = pay(node, players[1], players[0], 48, paid_on="2026-01-06")
    node.caught_up()
    auditor = visit("/#/auditor", at=node)
    auditor.give_key(node.staff("auditor"))
    expect(auditor.page.locator(".listing > li", has_text="Void")).to_contain_text("✓ Sound")
    auditor.page.get_by_label("First day").fill("2026-01-01")
    auditor.page.get_by_label("Last day").fill("2026-01-31")
    auditor.page.get_by_label("Time zone").select_option("Pacific/Auckland")
    auditor.button("Show").click()
    expect(auditor.row("Ona")).to_have_text(figures := ["€0.00", "+€0.56", "+€0.56"])

    auditor.link("Ona").click()
    expect(auditor.page.locator(".tiles dd")).to_have_text(figures)
    expect(auditor.page.locator(".entries > li")).to_have_text([re.compile("Settlement.*6 Jan 2026")])
    with auditor.page.expect_download() as saving:
        auditor.button("Export CSV").click()
    assert saving.value.suggested_filename == f"kingas-ledger-2026-01-ona-{players[0].id[:8]}.csv"
    assert {row.split(",")[1][:10] for row in saving.value.path().read_text().splitlines()} == {
        "at",
        "",
        "2026-01-06",
    }

    auditor.page.get_by_role("link", name="Settlement · partija").click()
    expect(auditor.page.locator(".entries > li", has_text="Ruling")).to_contain_text(
        re.compile("The partija was voided.*So ruled")
    )
    auditor.link("The auditor’s desk").click()
    expect(auditor.page.get_by_label("Last day")).to_have_value("2026-01-31")
    auditor.open(f"/#/account/{players[0].id}")
    auditor.sees(f"paid on 6 Jan 2026The payment’s id: {payment['id']}")
