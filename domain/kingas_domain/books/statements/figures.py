"""A statement's figures, from the ledger's entries. The server and the audit both work them out here.

An entry is in the first statement whose checkpoint reaches it and whose period has not ended before it. So
each is in exactly one, even if a slow clock stamped it with a time in a period that was closed already.

A statement's transfers take the place of the debts that they clear, so the next one starts from them. That keeps
a cancelled circle cancelled, and a netted transfer that was paid from coming back as a debt.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from msgspec import Struct

from kingas_domain.books.debts import Circles, Debt, Debts, debts_in
from kingas_domain.books.ledger import Entry, Posting
from kingas_domain.books.payments import HOUSE
from kingas_domain.books.statements.contents import Contents, Correction, StatementBalance, day_before
from kingas_domain.club.events import SettlesWith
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
        # The first settlement of each of the period's partijas and sheets, by its id.
        self.played: dict[str, Entry] = {}
        self._corrections: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        # The payments and their reversals from after the period.
        self.later: list[Entry] = []
        # The sheets that were first settled after the period.
        self.later_sheets: list[str] = []
        self._debts = Debts(previous.transfers if previous else ())
        self._circles = Circles(_cancelled_by(previous) if previous else ())
        self._payments: set[int] = set()

    def take(self, entry: Entry) -> None:
        previous, stream = self._previous, entry.source.stream
        if previous and entry.number <= previous.checkpoint.seq and entry.at < previous.before:
            return
        if entry.at >= self._before:
            if is_payment(entry):
                self.later.append(entry)
            elif entry.kind == "settlement" and entry.revision == 1 and entry.shuffle is None:
                self.later_sheets.append(stream)
            return
        self._owe(entry, self._debts, self._circles, self._payments)
        if entry.kind == "settlement" and entry.revision == 1:
            self.played[stream] = entry
        for posting in entry.postings:
            sums = self._sums[posting.account]
            if is_payment(entry):
                sums.paid += posting.amount
            elif stream in self.played:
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

    def debts(self, later_payments: Collection[int]) -> tuple[tuple[Debt, ...], tuple[Debt, ...]]:
        """What is due between pairs, and what earlier statements have cancelled."""
        debts, circles, payments = (
            Debts(self._debts.listed()),
            Circles(self._circles.listed()),
            {*self._payments},
        )
        for entry in self.later:
            if entry.number in later_payments:
                self._owe(entry, debts, circles, payments)
        return debts.listed(), circles.listed()

    def netted(self, settles_with: SettlesWith, played: Iterable[str]) -> tuple[str, ...]:
        """Only those who have played under a way of netting have agreed to it. `played` names such partijas."""
        if settles_with == "opponents":
            return ()
        netted = {HOUSE, *(it.account for stream in played for it in self.played[stream].postings)}
        if (previous := self._previous) and previous.settles_with == settles_with:
            netted.update(
                previous.netted or (*previous.name_hashes, *(it.account for it in previous.balances))
            )
        return tuple(sorted(netted))

    def _owe(self, entry: Entry, debts: Debts, circles: Circles, payments: set[int]) -> None:
        if self._previous and self._previous.counts(entry):
            return
        if entry.kind == "payment":
            payments.add(entry.number)
        elif is_payment(entry) and entry.reverses not in payments:
            # A false payment makes its payee a debtor, and a close may have set that debt off against their claim
            # on somebody else. Undoing the payment gives them that very claim back.
            for payer, payee in pairwise(entry.postings):
                debts.add(circles.reopen(Debt(payee.account, payer.account, payee.amount)))
        debts.add(debts_in(entry.postings))

    def corrections(self) -> tuple[Correction, ...]:
        return tuple(
            Correction(stream, tuple(Posting(*pair) for pair in sorted(amounts.items()) if pair[1]))
            for stream, amounts in self._corrections.items()
            if any(amounts.values())
        )


def _cancelled_by(statement: Contents) -> Iterator[Debt]:
    yield from statement.cancelled
    asked = Debts(statement.transfers)
    for debt in statement.debts or ():
        if not statement.nets(debt):
            yield Debt(debt.payer, debt.to, debt.amount - asked.between(debt.payer, debt.to))


def _balance(account: str, sums: _Sums, since: int) -> StatementBalance:
    closing = sums.opening + sums.played + sums.corrections + sums.paid
    return StatementBalance(
        account, sums.opening, sums.played, sums.corrections, sums.paid, closing, since, closing + since
    )
