"""A small club in a data directory: what the release is asked to store, and the check that it is all there."""

import json
from contextlib import contextmanager

from tests.api.money.books import audit, balances, four_players, pay, reverse, rule
from tests.api.money.lasting import assert_still_holds, vouched_for
from tests.support.api import Caller, example_partija
from tests.support.cases import EXAMPLE_MOVES
from tests.support.server import Server

MOVES_MADE = 40
PAYMENT = {"to": "house", "amount": 20, "currency": "EUR"}
NAMES = ["Žilvinas", "Rūta", "Jonas", "Ona"]


@contextmanager
def serving(data_dir, **options):
    """A node on the directory's own stores and keys."""
    with Server(None, None, data_dir=data_dir, admin_key=None, signing_key=None, **options) as server:
        server.admin = Caller(server, (data_dir / "admin.key").read_text().strip())
        server.database_url = json.loads((data_dir / "running.json").read_text())["database_url"]
        yield server


def fill(server):
    """Store a ruled partija, an unfinished one and payments. Gives, as JSON, all that is needed to check them."""
    players = four_players(server, NAMES)
    finished = example_partija(server, players)
    rule(server, finished.id, "adjusted", [0, -8, 0, 0])
    reverse(server, pay(server, players[1], players[0], 48, reference="Grynais"))
    payment = server.admin.post("/v1/payments", PAYMENT | {"from": players[2].id}, key="slip-1")
    unfinished = example_partija(server, players, moves=MOVES_MADE, stake=None)
    return {
        "vouched": vouched_for(server, [finished.id]),
        "players": [[player.token, player.id] for player in players],
        "auditor": server.staff("auditor").token,
        "payment": payment["id"],
        "unfinished": unfinished.path,
        "hands": [unfinished.view(seat)["deal"]["hand"] for seat in range(4)],
    }


def assert_opens_whole(server, club, folder):
    assert_still_holds(server, club["vouched"], folder)
    assert server.anonymous.items("/v1/signing-keys") == [{"key": club["vouched"]["checkpoint"]["key"]}]
    players, path = [Caller(server, *player) for player in club["players"]], club["unfinished"]
    assert [player.get("/v1/me")["name"] for player in players] == NAMES
    assert [player.get(path)["deal"]["hand"] for player in players] == club["hands"]

    # An idempotency key that the release stored still answers for its request.
    again = server.admin.post("/v1/payments", PAYMENT | {"from": players[2].id}, key="slip-1")
    assert again["id"] == club["payment"]

    view = players[0].get(path)
    for move in EXAMPLE_MOVES[MOVES_MADE : 2 * MOVES_MADE]:
        view = players[view["to_move"]].post(f"{path}/moves", {"turn": view["turn"], "move": move})["view"]
    assert (view["turn"], len(view["scores"])) == (2 * MOVES_MADE, 2)

    pay(server, "house", players[0], 88)
    assert balances(server, players) == [0, -80, 0, 12]
    assert audit(server, "--since", folder / "checkpoint.json", token=club["auditor"])["ok"]
