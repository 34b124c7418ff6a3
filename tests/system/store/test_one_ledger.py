"""The migration that put every book into one set of tables."""

import psycopg

from kingas_migrations.apply import pending

ENTRY = (
    "1, '2026-01-01', 'payment', NULL, 'p1', 1, 'source', 'EUR', '{}', NULL, NULL, NULL, '2025-12-31', 7, 2"
)
ROWS = {
    "entries": ENTRY,
    "postings": "1, 0, 'payment', '{}', 'EUR', 5, 6, NULL",
    "balances": "'{}', 'EUR', 6, 1",
}


def test_every_row_of_every_book_moves_unchanged(stores):
    with psycopg.connect(stores.new_database(), autocommit=True) as connection:
        migrations = pending(connection)
        for name, text in migrations.items():
            if name < "0018":
                connection.execute(text.encode())
        expected = {}
        for table, row in ROWS.items():
            connection.execute(f"INSERT INTO ledger_{table} VALUES ({row.format('own')})")
            for club in ("a", "b"):
                connection.execute(f"INSERT INTO club_ledger_{table} VALUES ('{club}', {row.format(club)})")
            expected[table] = [
                *connection.execute(f"SELECT *, '' FROM ledger_{table}"),
                *((*rest, club) for club, *rest in connection.execute(f"TABLE club_ledger_{table}")),
            ]
        connection.execute(migrations["0018_one_ledger.sql"].encode())
        for table, rows in expected.items():
            assert connection.execute(f"TABLE ledger_{table} ORDER BY book").fetchall() == rows
