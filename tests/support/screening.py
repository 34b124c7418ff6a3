"""A flag takes many partijas of cheating, so the tests of the desk put its tallies straight into the store."""

import psycopg
from msgspec.json import encode

from kingas_domain.games.moves import Play
from kingas_domain.screening.results import WeighedMove
from kingas_domain.screening.tallies import METHOD, Tally


def plant_tallies(server, partija, *suspects):
    """Each suspect is a list of one player or two. The weightiest move is at turn 5."""
    tallies = [
        Tally(tuple(sorted(who)), (1.0,) * 40, (WeighedMove(partija, 1, 5, who[0], Play("KH"), 4.25),))
        for who in suspects
    ]
    keep = """
        INSERT INTO screening_tallies VALUES (%s, %s, %s)
        ON CONFLICT (partija, method) DO UPDATE SET body = excluded.body
    """
    with psycopg.connect(server.database_url) as connection:
        connection.execute(keep, [partija, METHOD, encode(tallies).decode()])
