"""What the tests of faults ask of a server, again and again."""

import json
import time
from contextlib import contextmanager

import psycopg

from tests.api.front.streams import stream
from tests.support.api import refusal
from tests.support.waiting import eventually
from tests.system.chaos.evidence import read_log, read_models
from tests.system.chaos.judge.history import History, check_log
from tests.system.chaos.judge.projections import compare_with_folds

STREAM_PATIENCE_S = 120


def assert_equal_to_a_fresh_fold(server):
    server.caught_up()
    history = History(read_log(server.database_url))
    assert history.feed
    assert [*check_log(history, None), *compare_with_folds(history, read_models(server.database_url))] == []


def assert_unavailable(response):
    assert refusal(response) == (503, "unavailable")
    assert int(response.headers["retry-after"]) >= 1


def deals_scored(count):
    return lambda view: len(view["scores"]) >= count


def next_move(partija):
    """A function that sends the next move, and the very same one when called again."""
    player, view = partija.mover()
    body = {"turn": view["turn"], "move": view["legal_moves"][0]}
    return lambda: player.send("POST", f"{partija.path}/moves", body)


def until_accepted(send):
    """Send again after each 503, as a front end does."""

    def answered():
        response = send()
        return response.status_code != 503 and response

    response = eventually(answered, within_s=60)
    assert response.is_success, response.text
    return response.json()


def log_lines(server, **wanted):
    """The log's lines that have the given fields."""
    whole = server.output().rpartition("\n")[0]
    lines = (json.loads(line) for line in whole.splitlines() if line.startswith("{"))
    return [line for line in lines if wanted.items() <= line.items()]


@contextmanager
def following(caller, partija):
    """The events of a live stream, as they come."""

    def events(messages):
        give_up = time.monotonic() + STREAM_PATIENCE_S
        for message in messages:
            # Heartbeats would keep a test waiting for ever for an event that is lost.
            assert time.monotonic() < give_up, "the stream is alive, but the event does not come"
            if message.kind == "event":
                yield message.data

    with stream(caller, partija) as messages:
        yield events(messages)


@contextmanager
def open_transaction(server, statement):
    """Keeps whatever the statement locks until the block ends."""
    with psycopg.connect(server.database_url) as connection:
        connection.execute(statement)
        yield connection
