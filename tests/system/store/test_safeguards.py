"""The migration by which every club adopts the safeguards."""

import psycopg
import pytest
from msgspec.json import decode

from kingas_domain.chain import Head, envelope_union, seal
from kingas_domain.club import events as e
from kingas_domain.club.decide import CLUB
from kingas_domain.events import Fact, Secret
from kingas_migrations.apply import pending

LATE = "2999-01-01T00:00:00.000Z"
CHOSEN = e.ClubSettings(e.DefaultTerms(dispute_window_s=600), settles_with="house")
CREATED = Fact(e.ClubCreated("u1", "UTC", "EUR", "hash"))
CLUBS = {
    "plain": ("2026-01-01T00:00:00.000Z", [CREATED]),
    "chosen": (LATE, [CREATED, Fact(e.SettingsChanged("u1", CHOSEN))]),
}


@pytest.fixture(scope="module")
def migrated(stores):
    with psycopg.connect(stores.new_database(), autocommit=True) as connection:
        migrations = pending(connection)
        for name, text in migrations.items():
            if name < "0021":
                connection.execute(text.encode())
        for club, (at, facts) in CLUBS.items():
            for it in seal(club, Head(), at, facts, str):
                connection.execute(
                    "INSERT INTO events VALUES (%s, %s, %s, %s)", [club, it.seq, it.hash, it.body.decode()]
                )
            connection.execute("INSERT INTO streams VALUES (%s, 'club', %s, %s)", [club, it.seq, it.hash])
        connection.execute(migrations["0021_clubs.sql"].encode())
        yield connection


@pytest.mark.parametrize(
    ("club", "settles_with", "window_s"), [("plain", "opponents", 3 * 86_400), ("chosen", "house", 600)]
)
def test_the_event_is_what_a_node_would_append_and_replaces_only_the_defaults(
    migrated, club, settles_with, window_s
):
    rows = migrated.execute(
        "SELECT envelope(hash, body), body FROM events WHERE stream = %s ORDER BY seq", [club]
    ).fetchall()
    *earlier, last = log = [decode(row[0], type=envelope_union(e.ClubEvent)) for row in rows]
    [sealed] = seal(
        club, Head(earlier[-1].seq, earlier[-1].hash), last.at, [Fact(e.SafeguardsAdopted())], str
    )
    assert (rows[-1][1].encode(), last.hash) == (sealed.body, sealed.hash)
    assert last.at >= earlier[-1].at
    assert migrated.execute("SELECT seq, hash FROM streams WHERE id = %s", [club]).fetchall() == [
        (last.seq, last.hash)
    ]
    waiting = migrated.execute("SELECT first_seq, last_seq FROM outbox WHERE stream = %s", [club])
    assert waiting.fetchall() == [(last.seq, last.seq)]
    settings = CLUB.fold(log, Secret()).settings
    assert (settings.settles_with, settings.default_terms.dispute_window_s) == (settles_with, window_s)
