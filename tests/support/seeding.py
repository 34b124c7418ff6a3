"""Putting play into the event store without HTTP, which is some thirty times quicker.

The domain decides and seals every event, and the rows are those that a node writes, through to the outbox.
Nodes, projections and streams therefore pick them up as they would another node's.
"""

import os
import random

import msgspec
import psycopg

from kingas_domain.chain import Head, envelope_union, seal
from kingas_domain.events import Secret
from kingas_domain.games.legality import legal_moves
from kingas_domain.games.moves import Move
from kingas_domain.partija.commands import MakeMove
from kingas_domain.partija.decide import PARTIJA, decide
from kingas_domain.partija.due import due_at
from kingas_domain.partija.replay import transactions
from kingas_store.writer import salt


def store(server, partija, upto=None):
    """Append an `OfflinePartija`, or its first events. Gives its id."""
    stream = partija.state.id
    with psycopg.connect(server.database_url) as connection:
        connection.execute("INSERT INTO streams VALUES (%s, 'partija', 1, '')", [stream])
        _append(connection, stream, partija.sealed[:upto], None)
    return stream


def store_by_command(server, partija):
    """As `store`, with an append for each command, which the projections need if there are several disputes."""
    stream = partija.state.id
    with psycopg.connect(server.database_url) as connection:
        connection.execute("INSERT INTO streams VALUES (%s, 'partija', 1, '')", [stream])
        for events in transactions(partija.log):
            _append(connection, stream, partija.sealed[events[0].seq - 1 : events[-1].seq], None)
    return stream


def seed_moves(server, stream, moves):
    """Make moves, spelled as the API spells them, in a partija that the server has."""
    left = iter(msgspec.convert(moves, list[Move]))
    _continue(server, stream, lambda state: next(left, None))


def seed_random_play(server, stream, until=lambda state: False, seed=0):
    """Make random legal moves, for bots too, until the end or until the domain's state pleases `until`."""
    choose = random.Random(seed).choice

    def next_move(state):
        return choose(legal_moves(state.deal)) if state.status == "playing" and not until(state) else None

    _continue(server, stream, next_move)


def force(server, aggregate, stream, command):
    """Append a command's events, whoever sent it and whatever the policy would say. Gives the stream."""
    with psycopg.connect(server.database_url) as connection:
        state, head, at = _load(server, connection, aggregate, stream)
        decision = aggregate.decide(state, command, head.seq, at)
        _append(
            connection, stream, seal(stream, head, at, decision.facts, salt), aggregate.due_at(decision.state)
        )
    return stream


def force_start(server, aggregate, fact):
    """As `force`, for the first event of a new stream."""
    stream, at = f"p{os.urandom(12).hex()}", server.now()
    club = aggregate.club_of(aggregate.begin(stream, fact.event, fact.secret, at))
    with psycopg.connect(server.database_url) as connection:
        row = "INSERT INTO streams (id, kind, seq, hash, club) VALUES (%s, %s, 1, '', %s)"
        connection.execute(row, [stream, aggregate.kind, club])
        _append(connection, stream, seal(stream, Head(), at, [fact], salt), None)
    return stream


def _continue(server, stream, next_move):
    with psycopg.connect(server.database_url) as connection:
        (state, head, at), events = _load(server, connection, PARTIJA, stream), []
        while (move := next_move(state)) is not None:
            seat = state.deal.to_move
            command = MakeMove(state.turn, seat, move, "bot" if state.is_bot(seat) else "player")
            decision = decide(state, command, head.seq, at)
            events += seal(stream, head, at, decision.facts, salt)
            state, head = decision.state, Head(events[-1].seq, events[-1].hash)
        if events:
            _append(connection, stream, events, due_at(state))


def _load(server, connection, aggregate, stream):
    """The state, the head, and the time for the next event."""
    # The lock makes a node's own append, such as a bot's move, wait and then try again.
    connection.execute("SELECT FROM streams WHERE id = %s FOR UPDATE", [stream])
    query = """
        SELECT '[' || string_agg(envelope(hash, body), ',' ORDER BY seq) || ']',
            (SELECT body FROM secrets WHERE stream = %(id)s AND seq = 1)
        FROM events WHERE stream = %(id)s
    """
    log, secret = connection.execute(query, {"id": stream}).fetchone()
    events = msgspec.json.decode(log.encode(), type=list[envelope_union(aggregate.events)])
    state, last = aggregate.fold(events, msgspec.json.decode(secret or "{}", type=Secret)), events[-1]
    return state, Head(last.seq, last.hash), max(server.now(), last.at)


def _append(connection, stream, events, due):
    first, last = events[0], events[-1]
    with connection.cursor() as cursor:
        moved = "UPDATE streams SET seq = %s, hash = %s, due_at = %s WHERE id = %s"
        cursor.execute(moved, [last.seq, last.hash, due, stream])
        with cursor.copy("COPY events (stream, seq, hash, body) FROM STDIN") as copy:
            for event in events:
                copy.write_row((stream, event.seq, event.hash, event.body.decode()))
        secrets = [(stream, event.seq, event.secret.decode()) for event in events if event.secret]
        cursor.executemany("INSERT INTO secrets VALUES (%s, %s, %s)", secrets)
        cursor.execute("INSERT INTO outbox VALUES (DEFAULT, %s, %s, %s)", [stream, first.seq, last.seq])
        cursor.execute("NOTIFY kingas_outbox")
