from tests.api.money.books import balances, entries, pay, rule
from tests.support.api import example_partija


def test_the_example_is_paid_ruled_twice_and_voided_in_ten_entries(start_server):
    server = start_server()
    partija = example_partija(server, over_http=True)
    a, b, _, _ = players = partija.players
    assert balances(server, players) == [56, -48, -20, 12]

    pay(server, b, a, 48)
    assert balances(server, players) == [8, 0, -20, 12]
    assert rule(server, partija.id, "adjusted", [0, -8, 0, 0])["amount_changes"] == [32, -32, 0, 0]
    assert balances(server, players) == [40, -32, -20, 12]
    rule(server, partija.id, "adjusted", [0, 0, -8, 0])
    assert balances(server, players) == [40, 0, -52, 12]
    rule(server, partija.id, "void")

    assert balances(server, players) == [-48, 48, 0, 0]
    assert [(e["number"], e["kind"], e["revision"], e["reverses"]) for e in entries(server)] == [
        (1, "settlement", 1, None),
        (2, "payment", None, None),
        (3, "memo", None, None),
        (4, "reversal", 1, 1),
        (5, "settlement", 2, None),
        (6, "memo", None, None),
        (7, "reversal", 2, 5),
        (8, "settlement", 3, None),
        (9, "memo", None, None),
        (10, "reversal", 3, 8),
    ]
    assert {entry["shuffle"] for entry in entries(server, partija=partija.id)} == {"arranged"}
    [transfer] = server.admin.items("/v1/ledger/transfers")
    assert transfer == {
        "from": a.id,
        "to": b.id,
        "amount": 48,
        "currency": "EUR",
        "names": {a.id: "A", b.id: "B"},
    }
    audit = server.admin.get(f"{partija.path}/audit")
    assert audit["ok"]
    assert [check["name"] for check in audit["checks"]] == [
        "chain",
        "receipt",
        "shuffle",
        "moves",
        "outcomes",
        "ledger",
    ]
