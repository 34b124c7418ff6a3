"""Reading balances, now or at a date."""

from collections.abc import Iterable

from kingas_domain.books.ledger import Balance
from kingas_domain.timestamps import Timestamp
from kingas_projections.ledger.entries import ENTRY_NUMBERED, Cut, around
from kingas_projections.ledger.reader import IN_BOOK, BookReader
from kingas_projections.ports import Reader

# With `= ANY`, the planner may read all of a club's balances.
OF_ACCOUNTS = f"""
    SELECT account, currency, amount
    FROM unnest(%(accounts)s::text[]) AS wanted,
        LATERAL (SELECT * FROM ledger_balances WHERE {IN_BOOK} AND account = wanted OFFSET 0) AS found
"""
_OWN = f"{IN_BOOK} AND account = b.account AND currency = b.currency"
_IS_OLDER = f"""
    (number <= %(surely)s OR (SELECT at {ENTRY_NUMBERED.format("p.number")}) < %(before)s)
"""
# The running balance of the last posting that is surely old enough, and then the few near the moment.
_AT_A_DATE = f"""
    SELECT b.account, b.currency, sum(part)::bigint AS amount, max(number) AS entry FROM (
        (SELECT balance AS part, number FROM ledger_postings
         WHERE {_OWN} AND number <= %(surely)s ORDER BY number DESC LIMIT 1)
        UNION ALL
        SELECT amount, number FROM ledger_postings p
        WHERE {_OWN} AND number > %(surely)s AND number <= %(possibly)s AND {_IS_OLDER}
    ) AS parts HAVING count(*) > 0
"""


async def list_balances(
    book: BookReader,
    *,
    account: str | None,
    before: Cut | None,
    now: Timestamp,
    after: tuple[str, str],
    limit: int,
) -> list[Balance]:
    """By account, then currency."""
    surely, possibly = await around(book, before) if before else (0, 0)
    rows = await book.read(
        f"""
        SELECT b.account, b.currency, figures.amount, (
            SELECT coalesce(sum(amount), 0)::bigint FROM ledger_postings p
            WHERE {_OWN} AND contestable_until >= %(now)s AND {_IS_OLDER if before else "true"}
        ), figures.entry
        FROM ledger_balances b, LATERAL ({_AT_A_DATE if before else "SELECT b.amount, b.entry"}) AS figures
        WHERE {IN_BOOK} AND (b.account, b.currency) > (%(after_account)s, %(after_currency)s)
            AND {"true" if account is None else "b.account = %(account)s"}
        ORDER BY b.account, b.currency LIMIT %(limit)s
        """,
        account=account,
        before=before and before.at,
        now=now,
        surely=surely,
        possibly=possibly,
        after_account=after[0],
        after_currency=after[1],
        limit=limit,
    )
    return [Balance(*row) for row in rows]


async def balances_of(book: BookReader, accounts: Iterable[str], currency: str) -> dict[str, int]:
    rows = await book.read(OF_ACCOUNTS, accounts=list(accounts))
    return {account: amount for account, its_currency, amount in rows if its_currency == currency}


async def has_balance(book: BookReader, account: str) -> bool:
    """Whether the account owes or is owed anything, in any currency."""
    return any(amount for _, _, amount in await book.read(OF_ACCOUNTS, accounts=[account]))


async def has_contestable_money(book: BookReader, account: str, now: Timestamp) -> bool:
    """Whether a ruling could still change the account's money, even if that is paid or comes to zero."""
    return bool(
        await book.read(
            f"""SELECT 1 FROM ledger_postings
            WHERE {IN_BOOK} AND account = %(account)s AND contestable_until >= %(now)s LIMIT 1""",
            account=account,
            now=now,
        )
    )


async def contestable_partijas(book: BookReader, account: str, now: Timestamp) -> list[str]:
    """The partijas and sheets in which a ruling could still change the account's money."""
    rows = await book.read(
        f"""SELECT (SELECT partija {ENTRY_NUMBERED.format("p.number")}) FROM ledger_postings p
        WHERE {IN_BOOK} AND account = %(account)s AND contestable_until >= %(now)s""",
        account=account,
        now=now,
    )
    return sorted({partija for (partija,) in rows})


async def clubs_with_account(database: Reader, account: str) -> list[str]:
    rows = await database.read("SELECT book FROM ledger_balances WHERE account = %s", [account])
    return sorted({club for (club,) in rows if club})
