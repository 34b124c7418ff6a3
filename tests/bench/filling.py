"""Storing thousands of finished partijas, with the rows that play would have written, but much sooner."""

import random
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import psycopg

from kingas_domain.partija.replay import transactions
from kingas_domain.terms import Stake
from tests.support.offline import OfflinePartija

CHUNK = 25


def filled_partija(seed, players):
    seated, visibility = random.Random(seed).sample(players, 4), "public" if seed % 2 else "private"
    # Without the safeguards, so that the last release can read it too.
    terms = {"stake": Stake(1, "EUR"), "visibility": visibility, "safeguarded": False}
    return OfflinePartija(seed, players=seated, **terms).play()


def _rows(seeds, players):
    """The text of a COPY for each table. No value has a tab, a line end or a backslash."""
    streams, events, secrets, appends = [], [], [], []
    for seed in seeds:
        partija = filled_partija(seed, players)
        stream = partija.state.id.encode()
        streams.append(b"%b\tpartija\t%d\t%b\n" % (stream, partija.head.seq, partija.head.hash.encode()))
        events += [b"%b\t%d\t%b\t%b\n" % (stream, e.seq, e.hash.encode(), e.body) for e in partija.sealed]
        secrets += [b"%b\t%d\t%b\n" % (stream, e.seq, e.secret) for e in partija.sealed if e.secret]
        appends += [
            b"%b\t%d\t%d\n" % (stream, group[0].seq, group[-1].seq) for group in transactions(partija.log)
        ]
    return b"".join(streams), b"".join(events), b"".join(secrets), appends


def _store(connection, streams, events, secrets, appends):
    with connection.transaction(), connection.cursor() as cursor:
        # The relay waits meanwhile, so the positions stay dense.
        cursor.execute("LOCK TABLE feed IN EXCLUSIVE MODE")
        [(head,)] = cursor.execute("SELECT coalesce(max(position), 0) FROM feed").fetchall()
        feed = b"".join(b"%d\t%b" % numbered for numbered in enumerate(appends, head + 1))
        tables = {
            "streams (id, kind, seq, hash)": streams,
            "events": events,
            "secrets (stream, seq, body)": secrets,
        }
        for table, text in (tables | {"feed": feed}).items():
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                copy.write(text)


def fill(server, count):
    """Add `count` staked partijas among new players, and wait for the projections. Gives the players."""
    players = [server.player(f"Player {number}") for number in range(max(8, count // 10))]
    ids = [player.id for player in players]
    [(stored,)] = server.sql("SELECT count(*) FROM streams")
    seeds = range(stored, stored + count)
    chunks = [seeds[start : start + CHUNK] for start in range(0, count, CHUNK)]
    with (
        ProcessPoolExecutor(1, get_context("spawn")) as pool,
        psycopg.connect(server.database_url, autocommit=True) as connection,
    ):
        upcoming = pool.submit(_rows, chunks[0], ids)
        for following in [*chunks[1:], None]:
            rows = upcoming.result()
            upcoming = following and pool.submit(_rows, following, ids)
            _store(connection, *rows)
            server.caught_up()
    server.sql("VACUUM ANALYZE")
    return players
