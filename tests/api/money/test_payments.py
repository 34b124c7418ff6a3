from concurrent.futures import ThreadPoolExecutor

import pytest

from kingas_domain.books.payments import LARGEST_BALANCE
from tests.api.money.books import balances, dispute, entries, four_players, pay, played, reverse, rule, store
from tests.support.api import refusal
from tests.support.racing import at_once


def test_a_payment_raises_the_payers_balance_and_a_reversal_undoes_it(server):
    ona, jonas = four_players(server, ["Ona", "Jonas"])
    payment = pay(server, ona, jonas, 48, "eur", paid_on="2026-01-06", reference="Grynais, ačiū")
    assert (payment["currency"], payment["paid_on"], payment["reversal"]) == ("EUR", "2026-01-06", None)
    assert payment["names"] == {ona.id: "Ona", jonas.id: "Jonas"}
    pay(server, ona, jonas, 500, "JPY")
    assert (balances(server, [ona, jonas]), balances(server, [ona, jonas], "JPY")) == ([48, -48], [500, -500])

    undone = reverse(server, payment)
    assert undone["reversal"]["reason"] == "A mistake"
    assert (balances(server, [ona, jonas]), balances(server, [ona, jonas], "JPY")) == ([0, 0], [500, -500])
    paid, _, reversal = entries(server, player=ona.id)
    assert (paid["partija"], paid["reference"], paid["paid_on"]) == (None, "Grynais, ačiū", "2026-01-06")
    assert (reversal["reverses"], reversal["reference"]) == (paid["number"], "A mistake")
    assert reversal["postings"] == [{"account": ona.id, "amount": -48}, {"account": jonas.id, "amount": 48}]
    assert server.admin.items("/v1/payments", player=jonas.id, limit=1)[0] == undone


def test_free_text_is_stored_only_as_a_secret_that_can_be_erased(server):
    payment = pay(server, server.player(), "house", 1, reference="needle-7781")
    server.caught_up()
    tables = server.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    holders = [
        name for (name,) in tables if server.sql(f"SELECT 1 FROM {name} t WHERE t::text ~ 'needle-7781'")
    ]
    assert holders == ["secrets"]
    server.sql("DELETE FROM secrets WHERE stream = %s", [payment["id"]])
    assert server.admin.items("/v1/payments", player=payment["from"]) == [payment | {"reference": None}]


def test_copies_of_a_payment_or_a_reversal_take_effect_once_on_any_node(server, second_server):
    ona = server.player()
    body = {"from": ona.id, "to": "house", "amount": 5, "currency": "EUR"}

    def race(path, body, key):
        with ThreadPoolExecutor(8) as pool:
            return list(
                pool.map(
                    lambda node: node.admin.send("POST", path, body, key=key), [server, second_server] * 4
                )
            )

    [payment] = {response.json()["id"] for response in race("/v1/payments", body, ona.id)}
    changed = server.admin.send("POST", "/v1/payments", body | {"amount": 6}, key=ona.id)
    assert refusal(changed) == (422, "idempotency_mismatch")
    undoings = race(f"/v1/payments/{payment}/reversal", {"reason": "No"}, payment)
    assert {response.status_code for response in undoings} == {201}

    unkeyed = race(f"/v1/payments/{pay(server, ona, 'house', 7)['id']}/reversal", {"reason": "No"}, None)
    assert [refusal(response) for response in unkeyed if response.is_error] == [(409, "already_reversed")] * 7
    assert [entry["kind"] for entry in entries(server, player=ona.id)] == ["payment", "reversal"] * 2


@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [
        ({"amount": 0}, 400, "amount"),
        ({"amount": 10**12 + 1}, 400, "amount"),
        ({"amount": 1.5}, 400, "amount"),
        ({"amount": "5"}, 400, "amount"),
        ({"currency": "LTL"}, 400, "LTL"),
        ({"paid_on": "2026-02-30"}, 400, "paid_on"),
        ({"paid_on": "2099-01-01"}, 400, "paid_on"),
        ({"paid_on": "0001-01-01"}, 400, "paid_on"),
        ({"reference": "a\0b"}, 400, "NUL"),
        ({"reference": "x" * 2001}, 400, "reference"),
        ({"from": "house"}, 400, "different accounts"),
        ({"from": "a\0"}, 400, "NUL"),
        ({"from": "admin"}, 422, "`from` is neither"),
        ({"to": "Ona"}, 422, "`to` is neither"),
        ({"note": "x"}, 400, "note"),
    ],
)
def test_a_bad_payment_is_refused_with_its_cause_and_changes_nothing(server, change, status, cause):
    count = "SELECT count(*) FROM streams WHERE kind = 'payment'"
    before, body = (
        server.sql(count),
        {"from": server.player().id, "to": "house", "amount": 5, "currency": "EUR"},
    )
    response = server.admin.send("POST", "/v1/payments", body | change)
    assert refusal(response)[0] == status
    assert cause in response.json()["detail"]
    assert server.sql(count) == before


def test_a_payer_and_other_staff_neither_record_nor_reverse_and_only_payments_are_reversed(server):
    ona = server.player()
    payment = pay(server, ona, "house", 5)
    body = {member: payment[member] for member in ("from", "to", "amount", "currency")}
    for caller in (ona, *(server.staff(role) for role in ("auditor", "arbiter", "frontend"))):
        assert refusal(caller.send("POST", "/v1/payments", body)) == (403, "forbidden")
        undoing = caller.send("POST", f"/v1/payments/{payment['id']}/reversal", {"reason": "No"})
        assert refusal(undoing) == (403, "forbidden")
    for other in ("p1", ona.post("/v1/partijas")["id"]):
        undoing = server.admin.send("POST", f"/v1/payments/{other}/reversal", {"reason": "No"})
        assert refusal(undoing) == (404, "not_found")
    assert refusal(server.admin.send("GET", f"/v1/partijas/{payment['id']}")) == (404, "not_found")


def test_a_player_with_a_balance_is_erased_only_by_an_admins_force(server):
    owing, cleared = four_players(server, ["Owing", "Cleared"])
    pay(server, "house", owing, 5, "JPY")
    reverse(server, pay(server, "house", cleared, 5))
    path = f"/v1/players/{owing.id}"
    assert (
        refusal(owing.send("DELETE", path))
        == refusal(server.admin.send("DELETE", path))
        == (409, "balance_outstanding")
    )
    assert refusal(owing.send("DELETE", path, force="true")) == (409, "balance_outstanding")

    cleared.delete(f"/v1/players/{cleared.id}")
    server.admin.delete(path, force="true")
    [balance] = server.admin.items("/v1/ledger/balances", player=owing.id)
    assert (balance["amount"], balance["names"]) == (-5, {owing.id: None})


def test_a_paid_winner_is_not_erased_while_a_dispute_is_open(server):
    winner, *_ = players = four_players(server)
    opened = dispute(server, store(server, played(players)))
    pay(server, "house", winner, 56)
    assert refusal(winner.send("DELETE", f"/v1/players/{winner.id}")) == (409, "money_contestable")
    server.admin.post(f"/v1/disputes/{opened}/ruling", {"outcome": "dismissed", "reason": "As played"})
    winner.delete(f"/v1/players/{winner.id}")


def test_transfers_stay_among_those_whom_money_has_linked(server):
    ours, theirs = four_players(server), four_players(server)
    store(server, played(ours, currency="ISK"))
    store(server, played(theirs[::-1], 3, "ISK"))
    # Neither the house, nor another currency, nor money that has been taken back links the two.
    pay(server, ours[1], "house", 7, "ISK")
    pay(server, "house", theirs[3], 7, "ISK")
    pay(server, ours[0], theirs[0], 1, "JPY")
    mistaken = pay(server, ours[2], theirs[2], 5, "ISK")
    reverse(server, mistaken)
    rule(server, store(server, played(ours[:2] + theirs[:2], currency="ISK")), "void")
    for group in (ours, theirs):
        for player, balance in zip(group, balances(server, group, "ISK"), strict=True):
            transfers = [t for t in player.items("/v1/ledger/transfers") if t["currency"] == "ISK"]
            assert {t[side] for t in transfers for side in ("from", "to")} <= {
                "house",
                *(p.id for p in group),
            }
            assert sum(t["amount"] * (1 if t["to"] == player.id else -1) for t in transfers) == balance


def test_no_payment_or_reversal_takes_a_balance_past_the_limit(start_server):
    server = start_server()
    ona, jonas = four_players(server, ["Ona", "Jonas"])
    back = pay(server, jonas, ona, 1)
    server.caught_up()
    server.sql("UPDATE ledger_balances SET amount = %s WHERE account = %s", [LARGEST_BALANCE - 5, ona.id])
    body = {"from": ona.id, "to": jonas.id, "amount": 5, "currency": "EUR"}
    last = server.admin.post("/v1/payments", body, key="last")
    assert balances(server, [ona]) == [LARGEST_BALANCE]
    assert server.admin.post("/v1/payments", body, key="last") == last
    for path, asked in [("", body | {"amount": 1}), (f"/{back['id']}/reversal", {"reason": "A slip"})]:
        assert refusal(server.admin.send("POST", f"/v1/payments{path}", asked)) == (422, "balance_too_large")
    reverse(server, last)
    assert balances(server, [ona]) == [LARGEST_BALANCE - 5]


def test_a_payee_records_what_they_are_owed_in_the_servers_book_and_all_can_then_be_erased(server):
    a, b, c, d = players = four_players(server)
    view = server.admin.get(f"/v1/partijas/{store(server, played(players))}")

    def receive(payee, payer, amount):
        body = {"from": payer.id, "to": payee.id, "amount": amount, "currency": "EUR"}
        return payee.send("POST", "/v1/payments", body)

    for payee, payer, amount in ((a, server.player(), 1), (b, a, 1), (a, b, 57), (c, b, 8)):
        assert refusal(receive(payee, payer, amount)) == (403, "forbidden")
    assert b.get(f"/v1/ledger/transfers/{b.id}/{a.id}/EUR")["parts"][0]["id"] == view["id"]
    assert refusal(c.send("GET", f"/v1/ledger/transfers/{b.id}/{a.id}/EUR")) == (403, "forbidden")

    # The result table nets the four, and those payments clear the debts between pairs too.
    first, *others = view["settlement"]["transfers"]
    assert first == {"from": 1, "to": 0, "amount": 48}
    answers = at_once([lambda: receive(a, b, 48)] * 4)
    assert sorted(it.status_code for it in answers) == [201, 403, 403, 403]
    assert balances(server, [b]) == [0]
    assert refusal(b.send("DELETE", f"/v1/players/{b.id}")) == (409, "balance_outstanding")
    for it in others:
        assert receive(players[it["to"]], players[it["from"]], it["amount"]).json()["confirmed_at"]
    for player in (a, b, c, d):
        assert player.items("/v1/ledger/transfers") == []
        player.delete(f"/v1/players/{player.id}")


def test_a_payment_of_over_a_year_ago_needs_insisting(server):
    body = {
        "from": server.player().id,
        "to": "house",
        "amount": 1,
        "currency": "EUR",
        "paid_on": "2007-01-05",
    }
    assert refusal(server.admin.send("POST", "/v1/payments", body)) == (422, "date_too_old")
    assert server.admin.post("/v1/payments", body | {"insist": True})["paid_on"] == "2007-01-05"
