"""Short ways to make money move, and to look at it."""

import json
import os
from contextlib import contextmanager

import psycopg

from kingas_domain.terms import Stake
from tests.support import offline
from tests.support.seeding import store as store


def id_of(account):
    return getattr(account, "id", account)


def played(players, per_point=1, currency="EUR", *, seed=None, days_later=0, **terms):
    """A whole staked partija of 5 January 2026, not yet stored: the example, or with a seed a random one."""
    terms |= {"players": [id_of(player) for player in players], "stake": Stake(per_point, currency)}
    if seed is None:
        return offline.example_partija(seed=os.urandom(8).hex(), **terms)
    partija = offline.OfflinePartija(seed, packs=offline.EXAMPLE_PACKS if days_later else None, **terms)
    partija.wait(days_later * 86_400_000)
    return partija.play()


def four_players(server, names="ABCD"):
    return [server.player(name) for name in names]


def pay(server, payer, payee, amount, currency="EUR", **more):
    body = {"from": id_of(payer), "to": id_of(payee), "amount": amount, "currency": currency}
    return server.admin.post("/v1/payments", body | more)


def reverse(server, payment):
    return server.admin.post(f"/v1/payments/{payment['id']}/reversal", {"reason": "A mistake"})


def dispute(server, partija, deal=6):
    return server.admin.post(f"/v1/partijas/{partija}/disputes", {"deal": deal, "reason": "Look again"})["id"]


def rule(server, partija, outcome, scores=None, deal=6):
    body = {"outcome": outcome, "scores": scores, "reason": "So ruled"}
    return server.admin.post(f"/v1/disputes/{dispute(server, partija, deal)}/ruling", body)


def entries(server, **query):
    server.caught_up()
    return server.admin.items("/v1/ledger/entries", **query)


def balances(server, players, currency="EUR", member="amount", **query):
    server.caught_up()
    items = server.admin.items("/v1/ledger/balances", **query)
    found = {item["account"]: item[member] for item in items if item["currency"] == currency}
    return [found.get(id_of(player)) for player in players]


def audit(server, *options, save=os.devnull, **settings):
    """The report of `kingas audit`, whose exit status must agree with it."""
    result = server.run("audit", "--json", "--save", save, *options, **settings)
    assert result.returncode in (0, 1), result.stderr
    report = json.loads(result.stdout)
    assert report["ok"] == (result.returncode == 0) == (not report["faults"])
    return report


def as_superuser(server, statements):
    """With the append-only guard lifted."""
    server.sql(f"SET session_replication_role = replica; {statements}")


@contextmanager
def ledger_held_back(server):
    """The projection stops in mid-step, with its checkpoint moved but not committed. Reading goes on."""
    with psycopg.connect(server.database_url) as connection:
        connection.execute("LOCK TABLE ledger_balances IN SHARE MODE")
        yield
