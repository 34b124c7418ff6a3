"""The client against answers of a newer release, and what importing it loads."""

import copy
import subprocess
import sys
from typing import get_args

import pytest

from kingas_client import ClientError, View
from kingas_client.reading import read
from kingas_client.updates import Cursor
from kingas_client.wire.books import AccountBalance
from kingas_client.wire.common import Page
from kingas_domain.games.moves import Move
from kingas_domain.partija.events import CardPlayed
from kingas_domain.partija.replay import Frame
from tests.support.api import example_partija


@pytest.fixture(scope="module")
def partija(server):
    return example_partija(server, moves=45)


def with_new_members(value):
    if isinstance(value, dict):
        return {name: with_new_members(member) for name, member in value.items()} | {"novelty": [{"a": 1}]}
    return list(map(with_new_members, value)) if isinstance(value, list) else value


def test_a_new_member_at_any_depth_changes_nothing(partija):
    _, view = partija.mover()
    frames = partija.players[0].get(f"{partija.path}/replay", deal=1)
    assert read(View, with_new_members(view)) == read(View, view)
    assert read(Page[Frame], with_new_members(frames)) == read(Page[Frame], frames)
    assert len(frames["items"]) > 30


def test_a_new_enum_value_is_kept_and_a_new_type_of_move_is_left_out(partija):
    _, view = partija.mover()
    newer = copy.deepcopy(view) | {"status": "paused", "ended": "earthquake"}
    newer["rules"]["false_pass"] = "forgive"
    newer["legal_moves"].append({"type": "claim"})
    newer["deal"]["request"] = {"type": "no_trump"}
    got = read(View, newer)
    assert (got.status, got.ended, got.rules.false_pass) == ("paused", "earthquake", "forgive")
    assert (got.legal_moves, got.deal.request) == (read(View, view).legal_moves, None)
    assert type(got.legal_moves[0]) in get_args(Move)


def test_a_new_type_of_event_is_left_out_but_moves_the_cursor(partija):
    events, cursor = partija.players[0].items(f"{partija.path}/events"), Cursor(0)
    dealt = {it["seq"]: tuple(it["private"]["cards"]) for it in events if "private" in it}
    events[-2]["type"] = "table_shaken"
    for event in with_new_members(events):
        cursor.take_event(event)
    assert cursor.after == len(events)
    update = cursor.take_view(partija.view(0))
    assert [it.seq for it in update.events] == [it["seq"] for it in events if it is not events[-2]]
    assert update.dealt == dealt != {}
    assert any(isinstance(it.data, CardPlayed) for it in update.events)


@pytest.mark.parametrize(
    ("amount", "cause"), [({}, "is missing"), ({"amount": "5"}, "has an unexpected type")]
)
def test_money_is_never_guessed(amount, cause):
    balance = {"account": "a", "currency": "EUR", "contestable": 0, "entry": 1, "names": {}}
    with pytest.raises(ClientError, match=rf"`\$\.amount` {cause}"):
        read(AccountBalance, balance | amount)


@pytest.mark.parametrize(
    ("statement", "unwanted"),
    [
        ("from kingas_client import *", {"kingas_server", "kingas_store", "litestar", "psycopg", "numba"}),
        ("import kingas_client.wire.socket", {"httpx", "websockets"}),
    ],
)
def test_importing_loads_no_more_than_it_needs(statement, unwanted):
    program = f"import sys; {statement}; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert ("kingas_client" in loaded, loaded & unwanted) == (True, set())
