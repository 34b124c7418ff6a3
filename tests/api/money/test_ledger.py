"""Entries and balances: what is posted, once, and who reads it."""

import json
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from hashlib import sha256
from itertools import permutations

import pytest
from msgspec import convert, to_builtins

from kingas_domain.books.ledger import Entry, hash_after
from kingas_domain.partija.replay import transactions
from kingas_domain.receipt import Receipt, is_signed
from tests.api.money import books
from tests.api.money.books import balances, dispute, entries, four_players, pay, played, reverse, rule, store
from tests.support.api import Partija, example_partija, refusal
from tests.support.cases import VECTORS
from tests.support.waiting import eventually

HASHED = ("number", "at", "kind", "partija", "source", "currency", "postings")


def test_the_first_entry_has_the_hash_of_the_vector():
    vector = VECTORS["first_ledger_entry"]
    extras = dict.fromkeys(("reverses", "revision", "shuffle", "paid_on", "balances"))
    assert hash_after("0" * 64, convert(vector | extras, Entry)) == vector["hash"]


@pytest.fixture(scope="module")
def random_books(club):
    """Random stakes, rulings and payments, with partijas stored out of their order in time."""
    chance, players = random.Random(4), four_players(club, "ABCDEFG")
    partijas, payments, expected = [], [], Counter()
    for seed in range(1, 9):
        per_point, currency = chance.choice([1, 7, 250, 10**6]), chance.choice(["EUR", "JPY", "KWD"])
        partija = played(
            chance.sample(players, 4), per_point, currency, seed=seed, days_later=chance.randrange(6)
        )
        partijas.append(store(club, partija))
    standing = list(partijas)
    for _ in range(40):
        if chance.random() < 0.5:
            partija = chance.choice(standing)
            [outcome] = chance.choices(["adjusted", "dismissed", "void"], [6, 2, 1])
            scores = [chance.randint(-100, 100) for _ in range(4)] if outcome == "adjusted" else None
            rule(club, partija, outcome, scores, chance.randint(1, 12))
            standing = [each for each in standing if each != partija or outcome != "void"]
        elif payments and chance.random() < 0.3:
            reverse(club, payments.pop(chance.randrange(len(payments))))
        else:
            amount, currency = chance.choice([1, 48, 10**12]), chance.choice(["EUR", "jpy"])
            payments.append(pay(club, *chance.sample([*players, "house"], 2), amount, currency))
    for payment in payments:
        expected[payment["from"], payment["currency"]] += payment["amount"]
        expected[payment["to"], payment["currency"]] -= payment["amount"]
    for view in (club.admin.get(f"/v1/partijas/{partija}") for partija in standing):
        for seat, amount in zip(view["seats"], view["settlement"]["amounts"], strict=True):
            expected[seat["player"], view["stake"]["currency"]] += amount
    return players, expected


def stated(server, **query):
    items = server.admin.items("/v1/ledger/balances", limit=7, **query)
    return Counter({(item["account"], item["currency"]): item["amount"] for item in items})


def test_every_entry_sums_to_zero_and_chains_to_a_signed_checkpoint(club, random_books):
    ledger, previous = entries(club, limit=9), "0" * 64
    assert {entry["kind"] for entry in ledger} == {"settlement", "reversal", "memo", "payment"}
    for number, entry in enumerate(ledger, start=1):
        assert (entry["number"], sum(posting["amount"] for posting in entry["postings"])) == (number, 0)
        hashed = [previous, {member: entry[member] for member in HASHED}]
        previous = sha256(json.dumps(hashed, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
        assert entry["hash"] == previous
    checkpoint = convert(club.admin.get("/v1/ledger/checkpoint"), Receipt)
    assert (checkpoint.stream, checkpoint.seq, checkpoint.hash) == ("ledger", len(ledger), previous)
    assert is_signed(checkpoint)
    assert books.audit(club)["faults"] == []


def test_balances_are_the_standing_settlements_and_payments_and_the_transfers_clear_them(club, random_books):
    _, expected = random_books
    club.caught_up()
    left = stated(club)
    assert left == expected
    transfers = club.admin.items("/v1/ledger/transfers", limit=4)
    lost = Counter()
    for entry in entries(club):
        for one, other in permutations(entry["postings"], 2):
            lost[one["account"], other["account"], entry["currency"]] += Fraction(
                other["amount"] - one["amount"], len(entry["postings"])
            )
    for transfer in transfers:
        assert 0 < transfer["amount"] <= lost[transfer["from"], transfer["to"], transfer["currency"]]
        left[transfer["from"], transfer["currency"]] += transfer["amount"]
        left[transfer["to"], transfer["currency"]] -= transfer["amount"]
    assert not any(left.values())


def test_periods_and_dated_balances_go_by_each_entrys_own_time(club, random_books):
    ledger, player = entries(club), random_books[0][0].id
    times = [entry["at"] for entry in ledger]
    assert times != sorted(times)
    before = {1: "0" * 64} | {entry["number"] + 1: entry["hash"] for entry in ledger}
    for moment in ["2020-01-01T00:00:00.000Z", *times[:8], *times[8::12], "2999-01-01T00:00:00.000Z"]:
        older = [entry for entry in ledger if entry["at"] < moment]
        newer = [entry for entry in ledger if entry["at"] >= moment]
        assert club.admin.items("/v1/ledger/entries", before=moment) == older
        assert club.admin.items("/v1/ledger/entries", since=moment) == newer
        own = club.admin.items("/v1/ledger/entries", since=moment, player=player)
        assert own == [it | {"prev": before[it["number"]]} for it in newer if player in it["names"]]
        sums = Counter()
        for entry in older:
            sums.update({(p["account"], entry["currency"]): p["amount"] for p in entry["postings"]})
        assert dict(stated(club, before=moment)) == dict(sums)


def test_a_period_takes_dates_offsets_and_any_precision_and_nothing_else(server):
    players = four_players(server)
    partija = store(server, played(players))
    [entry] = entries(server, partija=partija)
    assert entry["at"] == "2026-01-05T18:04:15.500Z"
    for since, found in [
        *(("2026-01-05", 1), ("2026-01-06", 0), ("0001-01-01", 1), ("9999-12-31T23:59:59-23:00", 0)),
        *(
            ("2026-01-05T20:04:15.5+02:00", 1),
            ("2026-01-05T20:04:16 02:00", 0),
            ("2026-01-05t18:04:15.500001z", 0),
        ),
    ]:
        assert len(entries(server, partija=partija, since=since)) == found, since
    for wrong in ("yesterday", "2026-02-30", "2026-01-05T18:00:00", "20260105", ""):
        for path in ("/v1/ledger/entries", "/v1/ledger/balances"):
            response = server.admin.send("GET", path, before=wrong)
            assert refusal(response) == (400, "malformed")
            assert "`before` must be a date" in response.json()["detail"]


def test_a_result_is_contestable_while_its_window_or_a_dispute_is_open(server):
    a, b, _, _ = players = four_players(server)
    old = store(server, played(players, 10))
    assert balances(server, players, member="contestable") == [0, 0, 0, 0]
    example_partija(server, players)
    pay(server, b, a, 48)
    assert balances(server, players, member="contestable") == [56, -48, -20, 12]

    opened = dispute(server, old)
    rule(server, old, "adjusted", [0, -8, 0, 0])
    assert balances(server, players, member="contestable") == [936, -848, -220, 132]
    assert balances(server, players, member="contestable", before="2026-01-06") == [560, -480, -200, 120]
    server.admin.post(f"/v1/disputes/{opened}/ruling", {"outcome": "dismissed", "reason": "Mended"})
    assert balances(server, players, member="contestable") == [56, -48, -20, 12]


def test_only_staked_partijas_make_entries_and_a_ruling_in_play_makes_only_a_memo(server):
    friendly, staked = Partija(server), example_partija(server, moves=40)
    rule(server, friendly.id, "void", deal=1)
    rule(server, staked.id, "adjusted", [1, 2, 3, 4], deal=1)
    rule(server, staked.id, "void", deal=2)
    assert entries(server, partija=friendly.id) == []
    assert [(e["kind"], e["postings"]) for e in entries(server, partija=staked.id)] == [("memo", [])] * 2


def test_a_player_reads_only_their_own_account(server):
    a, b, c, _ = players = four_players(server)
    partija, foreign = store(server, played(players)), store(server, played(four_players(server)))
    own, _ = pay(server, b, a, 48), pay(server, c, "house", 5)
    server.caught_up()

    seen = a.items("/v1/ledger/entries")
    assert [(e["source"]["stream"], e["balances"]) for e in seen] == [(partija, None), (own["id"], None)]
    assert a.items("/v1/ledger/entries", partija=partija) == seen[:1]
    assert a.items("/v1/ledger/entries", partija=foreign) == []
    assert foreign not in a.send("GET", "/v1/ledger/entries", format="csv").text
    assert [(item["account"], item["amount"]) for item in a.items("/v1/ledger/balances")] == [(a.id, 8)]
    assert a.items("/v1/payments") == [own]
    assert {a.id in (it["from"], it["to"]) for it in a.items("/v1/ledger/transfers")} == {True}
    for path in ("/v1/ledger/entries", "/v1/ledger/balances", "/v1/payments"):
        assert refusal(a.send("GET", path, player=b.id)) == (403, "forbidden")
        assert refusal(server.anonymous.send("GET", path)) == (401, "unauthenticated")
        for role in ("arbiter", "frontend"):
            assert refusal(server.staff(role).send("GET", path)) == (403, "forbidden")
    assert refusal(a.send("GET", "/v1/ledger/sources")) == (403, "forbidden")


def test_currencies_give_their_decimals_to_anyone(server):
    page = server.anonymous.get("/v1/currencies")
    decimals = {item["code"]: item["decimals"] for item in page["items"]}
    assert (decimals["EUR"], decimals["JPY"], decimals["KWD"], page["next"]) == (2, 0, 3, None)
    assert server.anonymous.items("/v1/currencies", limit=50) == page["items"]


def test_two_rulings_racing_on_two_nodes_give_one(server, second_server):
    players = four_players(server)
    partija = store(server, played(players))
    path = f"/v1/disputes/{dispute(server, partija)}/ruling"

    def send(number):
        body = {"outcome": "adjusted", "scores": [0, -number, 0, 0], "reason": "Mine"}
        return (server, second_server)[number % 2].admin.send("POST", path, body)

    with ThreadPoolExecutor(8) as pool:
        won, *lost = sorted(pool.map(send, range(8)), key=lambda response: response.status_code)
    assert [refusal(response) for response in lost] == [(409, "already_ruled")] * 7
    assert [e["kind"] for e in entries(server, partija=partija)] == [
        "settlement",
        "memo",
        "reversal",
        "settlement",
    ]
    assert balances(server, players) == won.json()["settlement"]["amounts"]


def test_partijas_that_share_a_player_each_post_once_though_the_projector_is_killed_midway(start_server):
    server = start_server()
    shared, last_moves = server.player(), []
    for _ in range(12):
        players = [shared, *four_players(server, "BCD")]
        # Begun today, or the server would end it as idle.
        partija = played(players, at=server.now())
        last = list(transactions(partija.log))[-1][0]
        path = f"/v1/partijas/{store(server, partija, upto=last.seq - 1)}/moves"
        last_moves.append(
            (players[last.data.seat], path, {"turn": last.data.turn, "move": to_builtins(last.data.move)})
        )

    def finish(some):
        with ThreadPoolExecutor(len(some)) as pool:
            list(pool.map(lambda last: last[0].post(*last[1:]), some))

    finish(last_moves[:3])
    server.caught_up()
    with books.ledger_held_back(server):
        finish(last_moves[3:9])
        # It has written entries and postings, and waits to write the balances.
        eventually(
            lambda: server.sql(
                "SELECT 1 FROM pg_locks WHERE relation = 'ledger_balances'::regclass AND NOT granted"
            )
        )
        server.kill()
    assert server.sql("SELECT count(*) FROM ledger_entries") == [(3,)]
    server.start()
    finish(last_moves[9:])

    ledger = entries(server)
    assert [entry["number"] for entry in ledger] == list(range(1, 13))
    assert len({entry["partija"] for entry in ledger}) == 12
    assert balances(server, [shared]) == [12 * 56]
