"""The ledger as an hledger journal.

Users' text stands only in comment lines of its own. Anywhere else, hledger would look in it for tags and dates.
"""

from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from datetime import tzinfo

from kingas_client.wire.books import LedgerEntry, PeriodBalance
from kingas_domain.books.payments import HOUSE
from kingas_domain.settlement.currencies import DECIMALS, show_amount
from kingas_domain.text import isolate
from kingas_server.core.period import Period, local_time
from kingas_store.shares import in_slices

_START = "; The Kingas ledger. A positive balance is owed to the account. Dates are in {}.\ndecimal-mark .\n"


async def as_journal(
    pages: AsyncIterator[list[LedgerEntry]], period: Period, totals: Sequence[PeriodBalance] | None
) -> AsyncGenerator[bytes, None]:
    zone, declared = period.zone, set[str]()
    # As a transaction, the opening would count twice when hledger reads two periods' files.
    start = _START.format(zone) + "".join(await in_slices(map(_totals, totals or ())))
    async for entries in pages:
        lines = await in_slices(
            line
            for entry in entries
            for line in (*_declarations(entry, declared), *_transaction(entry, zone))
        )
        yield (start + "".join(f"{line}\n" for line in lines)).encode()
        start = ""
    if start:
        yield start.encode()


def journal_account(account: str) -> str:
    return account if account == HOUSE else f"players:{account}"


def _totals(it: PeriodBalance) -> str:
    figures = (
        f"{name} {show_amount(getattr(it, name), it.currency)}" for name in ("opening", "change", "closing")
    )
    return f"; {journal_account(it.account)} in {it.currency}: {', '.join(figures)}\n"


def _declarations(entry: LedgerEntry, declared: set[str]) -> Iterator[str]:
    """What `hledger check --strict` wants, each at its first use."""
    if entry.currency not in declared:
        yield from ("", f"commodity 1000.{'0' * DECIMALS[entry.currency]} {entry.currency}")
    for account, name in entry.names.items():
        if account not in declared:
            yield from ("", f"; {isolate(name)}") if name else ("",)
            yield f"account {journal_account(account)}"
    declared.update((entry.currency, *entry.names))


def _transaction(entry: LedgerEntry, zone: tzinfo) -> Iterator[str]:
    yield ""
    if entry.reference:
        yield f"; {isolate(entry.reference)}"
    if entry.ruling and entry.ruling.reason:
        yield f"; {isolate(entry.ruling.reason)}"
    at = local_time(entry.at, zone)
    subject = "partija" if entry.partija else "payment"
    tags = {subject: entry.source.stream, "at": at, "hash": entry.hash}
    extras = {name: getattr(entry, name) for name in ("revision", "reverses", "shuffle", "paid_on")}
    extras["paper"] = "yes" if entry.partija and not entry.shuffle else None
    extras["outcome"] = entry.ruling and entry.ruling.outcome
    yield f"{at[:10]} ({entry.number}) {entry.kind} | {subject} {entry.source.stream}"
    yield "    ; " + ", ".join(f"{name}:{value}" for name, value in (tags | extras).items() if value)
    for posting in entry.postings:
        amount = show_amount(posting.amount, entry.currency)
        yield f"    {journal_account(posting.account):29}  {amount:>12} {entry.currency}"
