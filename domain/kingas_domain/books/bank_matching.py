"""Which payment each bank row is: by its reference, then by its IBAN, then by its name and amount."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec.structs import replace

from kingas_domain.books.bank_check import Recorded, rows_of_payments
from kingas_domain.books.bank_parties import Parties, Party, Suspects
from kingas_domain.books.bank_rows import BankRow
from kingas_domain.books.payments import HOUSE
from kingas_domain.books.references import references_in
from kingas_domain.books.statements.contents import OrderedTransfer
from kingas_domain.values import Value

MatchedBy = Literal["reference", "iban", "name"]
Doubt = Literal[
    "already_paid",
    "other_amount",
    "wrong_direction",
    "carried_over",
    "no_transfer",
    "part_of_name",
    "too_early",
    "ambiguous",
    "reversed",
    "other_currency",
    "pending",
    "returned",
    "unknown",
    "other_name",
    "unclear_state",
]


class Owing(Value, frozen=True):
    """What a club's statements ask for. `older` holds the earlier statements' transfers that rows name."""

    currency: str
    newest: Sequence[OrderedTransfer] = ()
    older: Sequence[OrderedTransfer] = ()
    # What is left of each transfer, by its reference.
    left: Mapping[str, int] = {}
    # Before this day, a row without a reference is more likely to have paid the statement before the newest.
    since: str = ""
    # The payments since the newest statement that came from no bank file.
    by_hand: Sequence[Recorded] = ()
    # Whose account the file most likely is.
    holders: frozenset[str] = frozenset({HOUSE})


class Match(Value, frozen=True):
    """The payment that a row seems to be, if any. It is sure if there is no `doubt`."""

    by: MatchedBy | None = None
    doubt: Doubt | None = None
    parties: tuple[str, str] | None = None
    reference: str | None = None


def match_rows(rows: Sequence[BankRow], parties: Sequence[Party], owing: Owing) -> list[Match]:
    """Better evidence goes first, so that a mere name never takes a transfer from a row with its reference."""
    known = Parties(parties)
    matcher = _Matcher(known, owing)
    found = {place: match for place, row in enumerate(rows) if (match := matcher.unbookable(row))}
    places = [place for place in range(len(rows)) if place not in found]
    recorded = rows_of_payments(owing.by_hand, [rows[it] for it in places], known, owing.newest, owing.since)
    for payment in owing.by_hand:
        if payment.id in recorded:
            found[places[recorded[payment.id]]] = Match(None, "already_paid", (payment.payer, payment.to))
    for attempt in (matcher.by_reference, matcher.by_iban, matcher.by_name, matcher.by_part):
        for place in places:
            if place not in found and (match := attempt(rows[place])):
                is_unclear = rows[place].state == "unclear"
                found[place] = replace(match, doubt="unclear_state") if is_unclear else match
    return [found.get(place, Match(doubt="unknown")) for place in range(len(rows))]


class _Matcher:
    def __init__(self, parties: Parties, owing: Owing) -> None:
        self._parties, self._owing = parties, owing
        self._known = {it.reference: it for it in (*owing.older, *owing.newest)}
        self._left = {reference: it.amount for reference, it in self._known.items()} | dict(owing.left)
        self._newest = {(it.payer, it.to): it for it in owing.newest}
        # By the account, and by whether it is the payer.
        self._theirs: dict[tuple[str, bool], list[OrderedTransfer]] = defaultdict(list)
        for transfer in owing.newest:
            self._theirs[transfer.payer, True].append(transfer)
            self._theirs[transfer.to, False].append(transfer)

    def unbookable(self, row: BankRow) -> Match | None:
        if row.currency != self._owing.currency:
            return Match(doubt="other_currency")
        if row.state in ("pending", "returned", "refunded"):
            return Match(doubt="pending" if row.state == "pending" else "returned")
        return None if row.amount else Match(doubt="unknown")

    def by_reference(self, row: BankRow) -> Match | None:
        named = [self._known[it] for it in references_in(row.text) if it in self._known]
        if len(named) != 1:
            return Match("reference", "ambiguous") if named else None
        [transfer] = named
        parties, amount = (transfer.payer, transfer.to), abs(row.amount)
        other, known = transfer.payer if row.amount > 0 else transfer.to, self._parties.known(row)
        # A bank keeps the reference when it sends money back.
        if other not in known and (other == HOUSE or known & set(parties)):
            return Match("reference", "wrong_direction", (transfer.to, transfer.payer))
        if not (left := self._left[transfer.reference]):
            return Match("reference", "already_paid", parties)
        if (heir := self._newest.get(parties)) != transfer:
            if heir and amount == left == self._left[heir.reference]:
                return self._take("reference", heir, row)
            return Match("reference", "carried_over", parties)
        if amount > left:
            return Match("reference", "other_amount", parties)
        return self._take("reference", transfer, row)

    def by_iban(self, row: BankRow) -> Match | None:
        return self._of_suspects("iban", row, self._parties.by_iban(row))

    def by_name(self, row: BankRow) -> Match | None:
        return self._of_suspects("name", row, self._parties.by_name(row))

    def by_part(self, row: BankRow) -> Match | None:
        """Part of a name counts only if the amount fits too."""
        return self._of_suspects("name", row, self._parties.by_part(row), exactly=True)

    def _of_suspects(
        self, by: MatchedBy, row: BankRow, suspects: Suspects, *, exactly: bool = False
    ) -> Match | None:
        # The club's own account on a row is the statement's, and not the other party's.
        if not (accounts := sorted(suspects.accounts - {HOUSE})):
            return None
        came_in, amount, doubt = row.amount > 0, abs(row.amount), suspects.doubt
        theirs = [it for account in accounts for it in self._theirs.get((account, came_in), ())]
        held = [it for it in theirs if (it.to if came_in else it.payer) in self._owing.holders]
        for among in (held, theirs):
            if unpaid := [it for it in among if self._left[it.reference] == amount]:
                return self._take(by, unpaid[0], row, doubt or ("ambiguous" if len(unpaid) > 1 else None))
        if paid := [it for it in theirs if it.amount == amount and not self._left[it.reference]]:
            return Match(by, "already_paid", (paid[0].payer, paid[0].to))
        if exactly:
            return None
        if len(accounts) > 1 or len(theirs := held or theirs) > 1:
            return Match(by, doubt or "ambiguous")
        if theirs and amount < self._left[theirs[0].reference]:
            return self._take(by, theirs[0], row, doubt)
        if theirs:
            return Match(by, doubt or "other_amount", (theirs[0].payer, theirs[0].to))
        return Match(by, doubt or "no_transfer", (accounts[0], HOUSE) if came_in else (HOUSE, accounts[0]))

    def _take(
        self, by: MatchedBy, transfer: OrderedTransfer, row: BankRow, doubt: Doubt | None = None
    ) -> Match:
        """The row pays all that is left of the transfer, or a part."""
        if by != "reference" and row.date < self._owing.since:
            doubt = doubt or "too_early"
        elif abs(row.amount) < self._left[transfer.reference]:
            doubt = doubt or "other_amount"
        # A row that the treasurer is likely to turn down leaves the transfer to the others.
        if doubt not in ("too_early", "other_name") and (by == "reference" or doubt != "other_amount"):
            self._left[transfer.reference] -= abs(row.amount)
        return Match(by, doubt, (transfer.payer, transfer.to), transfer.reference)
