"""A statement's figures, from the ledger's entries. The server and the audit both work them out here.

An entry is in the first statement whose checkpoint reaches it and whose period has not ended before it. So
each is in exactly one, even if a slow clock stamped it with a time in a period that was closed already.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from msgspec import Struct

from kingas_domain.books.ledger import Entry, Posting
from kingas_domain.books.statements.contents import Contents, Correction, StatementBalance, day_before
from kingas_domain.timestamps import Timestamp


class _Sums(Struct):
    opening: int = 0
    played: int = 0
    corrections: int = 0
    paid: int = 0


def is_payment(entry: Entry) -> bool:
    """A payment, or the reversal of one."""
    return entry.kind == "payment" or (entry.kind == "reversal" and entry.revision is None)


class Figures:
    """Takes the entries up to the statement's checkpoint, in order. Those of earlier statements may be left out."""

    def __init__(self, previous: Contents | None, before: Timestamp) -> None:
        self._previous, self._before = previous, before
        self._sums: dict[str, _Sums] = defaultdict(_Sums)
        for balance in previous.balances if previous else ():
            if balance.closing:
                self._sums[balance.account].opening = balance.closing
        self._settled: set[str] = set()
        self._corrections: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        # The payments and their reversals from after the period.
        self.later: list[Entry] = []

    def take(self, entry: Entry) -> None:
        previous, stream = self._previous, entry.source.stream
        if previous and entry.number <= previous.checkpoint.seq and entry.at < previous.before:
            return
        if entry.at >= self._before:
            self.later += [entry] if is_payment(entry) else []
            return
        if entry.kind == "settlement" and entry.revision == 1:
            self._settled.add(stream)
        for posting in entry.postings:
            sums = self._sums[posting.account]
            if is_payment(entry):
                sums.paid += posting.amount
            elif stream in self._settled:
                sums.played += posting.amount
            else:
                sums.corrections += posting.amount
                self._corrections[stream][posting.account] += posting.amount

    def paying_old_debts(self, of_transfers: Collection[str], time_zone: str) -> tuple[int, ...]:
        """The later entries that nobody should be asked for again.

        They are the payments of earlier statements' transfers, those that were made by the period's last day
        and recorded late, and the reversals of these and of any payment from before the period's end.
        """
        last_day = day_before(self._before, time_zone)
        counts: dict[int, bool] = {}
        for entry in self.later:
            if entry.reverses is None:
                in_time = entry.paid_on is not None and entry.paid_on <= last_day
                counts[entry.number] = in_time or entry.source.stream in of_transfers
            else:
                counts[entry.number] = counts.get(entry.reverses, True)
        return tuple(number for number, counted in counts.items() if counted)

    def balances(self, later_payments: Iterable[int]) -> tuple[StatementBalance, ...]:
        since, wanted = defaultdict[str, int](int), set(later_payments)
        for posting in (it for entry in self.later if entry.number in wanted for it in entry.postings):
            since[posting.account] += posting.amount
        return tuple(
            _balance(account, self._sums.get(account, _Sums()), since.get(account, 0))
            for account in sorted({*self._sums, *since})
        )

    def corrections(self) -> tuple[Correction, ...]:
        return tuple(
            Correction(stream, tuple(Posting(*pair) for pair in sorted(amounts.items()) if pair[1]))
            for stream, amounts in self._corrections.items()
            if any(amounts.values())
        )


def _balance(account: str, sums: _Sums, since: int) -> StatementBalance:
    closing = sums.opening + sums.played + sums.corrections + sums.paid
    return StatementBalance(
        account, sums.opening, sums.played, sums.corrections, sums.paid, closing, since, closing + since
    )
