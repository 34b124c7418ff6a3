"""An excerpt of the feed leaves out only what is known to be of no use."""

import asyncio

import psycopg
import pytest

from kingas_domain.feed import PAGE
from kingas_migrations.apply import migrate
from kingas_projections.registry import PROJECTIONS, unread_types
from kingas_store.database import Database
from kingas_store.feed import HistoryChanged, StoredFeed

_BODY = '{"at":"","data":{},"prev":"","sealed":null,"seq":%d,"stream":"s","type":"%s"}'


def excerpts(stores, appends, *ranges, epoch=None):
    """Each append is a list of types, with None for an event that is missing."""
    url, seq = stores.new_database(), 0
    with psycopg.connect(url, autocommit=True) as connection:
        migrate(connection)
        with connection.pipeline():
            for position, types in enumerate(appends, 1):
                connection.execute(
                    "INSERT INTO feed VALUES (%s, 's', %s, %s)", [position, seq + 1, seq + len(types)]
                )
                for kind in types:
                    seq += 1
                    if kind:
                        connection.execute(
                            "INSERT INTO events VALUES ('s', %s, '', %s)", [seq, _BODY % (seq, kind)]
                        )
        [(current,)] = connection.execute("SELECT feed_epoch()").fetchall()

    async def read():
        async with Database(url) as database:
            feed, unread = StoredFeed(database), unread_types([PROJECTIONS["ledger"]])
            return [await feed.excerpt(epoch or current, *each, unread) for each in ranges]

    return [(it.upto, [append.position for append in it.appends]) for it in asyncio.run(read())]


def test_what_is_wanted_unknown_or_missing_is_kept(stores):
    appends = [
        ["card_played", "trick_taken"],
        ["card_played", "deal_scored", "partija_settled"],
        ["card_eaten"],
        [None],
        ["card_played", None],
        ["passed"],
        ["payment_recorded"],
    ]
    assert excerpts(stores, appends, (0, 7), (2, 6), (5, 6)) == [
        (7, [2, 3, 4, 5, 7]),
        (6, [3, 4, 5]),
        (6, []),
    ]


def test_a_full_page_ends_at_its_last_append_and_the_next_has_the_rest(stores):
    appends, head = [["card_played"], *[["payment_recorded"]] * (PAGE + 1), ["passed"]], PAGE + 3
    first, second = excerpts(stores, appends, (0, head), (PAGE + 1, head))
    assert first == (PAGE + 1, list(range(2, PAGE + 2)))
    assert second == (head, [PAGE + 2])


def test_even_an_empty_one_is_refused_from_another_history(stores):
    with pytest.raises(HistoryChanged):
        excerpts(stores, [["passed"]], (0, 1), epoch="1-2-3")
