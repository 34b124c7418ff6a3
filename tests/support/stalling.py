"""Holding back the relay or the ledger, while play goes on."""

from contextlib import contextmanager

import psycopg

_LOCKS = {
    "relay": "LOCK feed IN SHARE MODE",
    "ledger": "SELECT FROM checkpoints WHERE projection = 'ledger' FOR UPDATE",
}


@contextmanager
def stalled(server, part):
    server.caught_up()
    with psycopg.connect(server.database_url) as connection:
        connection.execute(_LOCKS[part])
        yield
