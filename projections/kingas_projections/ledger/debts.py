"""What pairs of accounts owe each other, over the whole of a book."""

from collections import Counter

from msgspec.json import encode

from kingas_domain.books.debts import debts_in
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


async def all_debts(book: BookReader, if_with: str | None) -> bytes | None:
    """As JSON, since they may be many: a list for each currency in which that account has any. Or None."""
    [(found,)] = await book.read(
        f"""
        SELECT convert_to(json_object_agg(currency, debts)::text, 'UTF8') FROM (
            SELECT currency, json_agg(json_build_object('from', payer, 'to', payee, 'amount', amount)) AS debts
            FROM ledger_debts WHERE {IN_BOOK} AND amount <> 0
            GROUP BY currency HAVING bool_or(%(account)s::text IS NULL OR %(account)s IN (payer, payee))
        ) AS of_a_currency
        """,
        account=if_with,
    )
    return bytes(found) if found else None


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
