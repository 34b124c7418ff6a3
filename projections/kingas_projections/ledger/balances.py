"""Reading balances, now or at a date."""

from collections.abc import Iterable

from kingas_domain.books.ledger import Balance
from kingas_domain.timestamps import Timestamp
from kingas_projections.ledger.entries import ENTRY_NUMBERED, around
from kingas_projections.ports import Reader

# With `= ANY`, the planner may read all of a club's balances.
OF_ACCOUNTS = """
    SELECT account, currency, amount
    FROM unnest(%s::text[]) AS wanted, LATERAL (SELECT * FROM ledger_balances WHERE account = wanted OFFSET 0) AS found
"""
_OWN = "account = b.account AND currency = b.currency"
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
    book: Reader,
    *,
    account: str | None,
    before: Timestamp | None,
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
        WHERE (b.account, b.currency) > (%(after_account)s, %(after_currency)s)
            AND {"true" if account is None else "b.account = %(account)s"}
        ORDER BY b.account, b.currency LIMIT %(limit)s
        """,
        {"account": account, "before": before, "now": now, "surely": surely, "possibly": possibly}
        | {"after_account": after[0], "after_currency": after[1], "limit": limit},
    )
    return [Balance(*row) for row in rows]


async def outstanding(book: Reader) -> tuple[dict[str, dict[str, int]], int]:
    """Every balance that is not zero, by currency and account, and the last entry that is in them."""
    found: dict[str, dict[str, int]] = {}
    rows = await book.read(
        """SELECT currency, account, amount, (SELECT max(entry) FROM ledger_balances)
        FROM ledger_balances WHERE amount <> 0"""
    )
    for currency, account, amount, _ in rows:
        found.setdefault(currency, {})[account] = amount
    return found, rows[0][3] if rows else 0


async def balances_of(book: Reader, accounts: Iterable[str], currency: str) -> dict[str, int]:
    rows = await book.read(OF_ACCOUNTS, [list(accounts)])
    return {account: amount for account, its_currency, amount in rows if its_currency == currency}


async def has_balance(book: Reader, account: str) -> bool:
    """Whether the account owes or is owed anything, in any currency."""
    return bool(
        await book.read("SELECT 1 FROM ledger_balances WHERE account = %s AND amount <> 0", [account])
    )


async def has_contestable_money(book: Reader, account: str, now: Timestamp) -> bool:
    """Whether a ruling could still change the account's money, even if that is paid or comes to zero."""
    return bool(
        await book.read(
            "SELECT 1 FROM ledger_postings WHERE account = %s AND contestable_until >= %s LIMIT 1",
            [account, now],
        )
    )


async def clubs_with_account(book: Reader, account: str) -> list[str]:
    rows = await book.read("SELECT DISTINCT club FROM club_ledger_balances WHERE account = %s", [account])
    return [club for (club,) in rows]
