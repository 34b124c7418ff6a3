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


def test_the_debts_between_pairs_are_worked_out_from_the_postings_that_were_there(stores):
    postings = [("a", 56), ("b", -48), ("c", -20), ("d", 12)], [("b", 6), ("a", -6)]
    with psycopg.connect(stores.new_database(), autocommit=True) as connection:
        migrations = pending(connection)
        for name, text in migrations.items():
            if name < "0024":
                connection.execute(text.encode())
        for number, entry in enumerate(postings, start=1):
            for place, (account, amount) in enumerate(entry):
                connection.execute(
                    "INSERT INTO ledger_postings VALUES (%s, %s, '', %s, 'EUR', %s, 0, NULL, 'club')",
                    [number, place, account, amount],
                )
        connection.execute(migrations["0024_debts.sql"].encode())
        found = dict(connection.execute("SELECT payer || payee, amount FROM ledger_debts").fetchall())
        assert found == {"ab": -20, "ac": -19, "ad": -11, "bc": 7, "bd": 15, "cd": 8}
