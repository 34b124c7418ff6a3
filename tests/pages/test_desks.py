import json

import pytest
from playwright.sync_api import expect

from tests.support.api import example_partija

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
    ona.page.reload()
    ona.sees(f"Because {MARKUP}")
    for visitor in (ona, arbiter, auditor):
        expect(visitor.page.locator("main img")).to_have_count(0)


def test_any_cent_is_four_clicks_from_the_balances(visit, server):
    partija = example_partija(server, [server.player(f"Payer {letter}") for letter in "ABCD"])
    server.caught_up()
    auditor = visit("/#/auditor")
    auditor.give_key(server.staff("auditor"))
    expect(auditor.page.locator(".listing > li", has_text="Payer A")).to_contain_text("✓ Sound")
    auditor.show_all_balances()

    auditor.link("Payer A").click()
    auditor.page.get_by_role("link", name=f"Settlement · partija {partija.id[:8]}").click()
    expect(auditor.page.locator(".checks .passed")).to_have_count(
        len(server.admin.get(f"{partija.path}/audit")["checks"])
    )
    auditor.button("Payer A, The king: −8").click()
    auditor.page.get_by_role("link", name="The king of hearts").click()
    auditor.sees("plays the king of hearts.")


@pytest.mark.slow
def test_the_exports_are_the_servers_own_bytes(visit, server, example):
    auditor = visit("/#/auditor")
    auditor.give_key(key := server.staff("auditor"))
    assert json.loads(auditor.download("Save a checkpoint").read_text())["stream"] == "ledger"
    account = example.players[0].id
    auditor.open(f"/#/account/{account}")
    for button, form in (("Export CSV", "csv"), ("Export for hledger", "hledger")):
        saved = auditor.download(button).read_bytes()
        assert example.id.encode() in saved
        assert saved == key.send("GET", "/v1/ledger/entries", format=form, player=account).content


def test_a_player_sees_their_own_account(visit, example):
    ona = visit("/#/history", player=example.players[0])
    ona.link("My account").click()
    expect(ona.page.locator(".tiles dd")).to_have_text(["+€0.56"])


@pytest.mark.slow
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
