"""What pairs of accounts owe each other, over the whole of a book."""

from collections import Counter

from msgspec.json import encode

from kingas_domain.books.debts import Debt, debts_in
from kingas_domain.books.ledger import Entry
from kingas_projections.ledger.reader import IN_BOOK, BookReader, book_key
from kingas_projections.ports import Connection


async def store_debts(connection: Connection, club: str | None, entries: list[Entry]) -> None:
    amounts, newest = Counter[tuple[str, str, str]](), {}
    for entry in entries:
        for debt in debts_in(entry.postings):
            amounts[key := (debt.payer, debt.to, entry.currency)] += debt.amount
            newest[key] = entry.number
    columns = ("book", "payer", "payee", "currency", "amount", "entry")
    rows = [
        dict(zip(columns, (book_key(club), *key, amounts[key], newest[key]), strict=True)) for key in newest
    ]
    await connection.fetch(
        """
        INSERT INTO ledger_debts SELECT * FROM json_populate_recordset(NULL::ledger_debts, %s::json)
        ON CONFLICT (book, payer, payee, currency)
            DO UPDATE SET amount = ledger_debts.amount + excluded.amount, entry = excluded.entry
        """,
        [encode(rows).decode()],
    )


async def all_debts(book: BookReader) -> dict[str, list[Debt]]:
    """By currency."""
    found: dict[str, list[Debt]] = {}
    for payer, payee, currency, amount in await book.read(
        f"SELECT payer, payee, currency, amount FROM ledger_debts WHERE {IN_BOOK} AND amount <> 0 ORDER BY 1, 2, 3"
    ):
        found.setdefault(currency, []).append(
            Debt(payer, payee, amount) if amount > 0 else Debt(payee, payer, -amount)
        )
    return found


async def debt_between(book: BookReader, payer: str, payee: str, currency: str) -> tuple[int, int]:
    """What the payer owes, and the last entry that is in that."""
    rows = await book.read(
        f"""SELECT amount, entry FROM ledger_debts
        WHERE {IN_BOOK} AND payer = %(lower)s AND payee = %(higher)s AND currency = %(currency)s""",
        lower=min(payer, payee),
        higher=max(payer, payee),
        currency=currency,
    )
    amount, entry = rows[0] if rows else (0, 0)
    return amount if payer < payee else -amount, entry
