"""Which payment each bank row is: by its reference, then by its IBAN, then by its name and amount."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal

from kingas_domain.books.bank_rows import BankRow, words_of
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
]


class Party(Value, frozen=True):
    """`names` are the player's own, and that of their bank account."""

    account: str
    names: tuple[str, ...]
    iban: str | None


class Owing(Value, frozen=True):
    """What a club's statements ask for. `older` holds the earlier statements' transfers that rows name."""

    currency: str
    newest: Sequence[OrderedTransfer] = ()
    older: Sequence[OrderedTransfer] = ()
    paid: frozenset[str] = frozenset()
    # Up to this day, a row without a reference is more likely to have paid the statement before the newest.
    too_early_until: str = ""


class Match(Value, frozen=True):
    """The payment that a row seems to be, if any. It is sure if there is no `doubt`."""

    by: MatchedBy | None = None
    doubt: Doubt | None = None
    parties: tuple[str, str] | None = None
    reference: str | None = None


def match_rows(rows: Sequence[BankRow], parties: Sequence[Party], owing: Owing) -> list[Match]:
    """Better evidence goes first, so that a mere name never takes a transfer from a row with its reference."""
    matcher, found = _Matcher(parties, owing), dict[int, Match]()
    for attempt in (
        matcher.unbookable,
        matcher.by_reference,
        matcher.by_iban,
        matcher.by_name,
        matcher.by_part,
    ):
        for place, row in enumerate(rows):
            if place not in found and (match := attempt(row)):
                found[place] = match
    return [found.get(place, Match(doubt="unknown")) for place in range(len(rows))]


def _other_party(transfer: OrderedTransfer, row: BankRow) -> str:
    return transfer.payer if row.amount > 0 else transfer.to


class _Matcher:
    def __init__(self, parties: Sequence[Party], owing: Owing) -> None:
        self._owing = owing
        self._paid = set(owing.paid)
        self._newest = {transfer.reference: transfer for transfer in owing.newest}
        self._known: Mapping[str, OrderedTransfer] = {it.reference: it for it in owing.older} | self._newest
        self._by_iban: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[frozenset[str], set[str]] = defaultdict(set)
        for party in parties:
            if party.iban:
                self._by_iban[party.iban].add(party.account)
            for words in filter(None, map(words_of, party.names)):
                self._by_name[frozenset(words)].add(party.account)

    def unbookable(self, row: BankRow) -> Match | None:
        if row.currency != self._owing.currency:
            return Match(doubt="other_currency")
        if row.state != "booked":
            return Match(doubt="returned" if row.state in ("returned", "refunded") else "pending")
        return None if row.amount else Match(doubt="unknown")

    def by_reference(self, row: BankRow) -> Match | None:
        named = [self._known[it] for it in references_in(row.text) if it in self._known]
        if len(named) != 1:
            return Match("reference", "ambiguous") if named else None
        [transfer] = named
        parties = (transfer.payer, transfer.to)
        other, known = _other_party(transfer, row), self._by_iban.get(row.iban) or self._called(row)
        # A bank keeps the reference when it sends money back.
        if other not in known and (other == HOUSE or known & set(parties)):
            return Match("reference", "wrong_direction", (transfer.to, transfer.payer))
        if abs(row.amount) != transfer.amount:
            return Match("reference", "other_amount", parties)
        if transfer.reference in self._paid:
            return Match("reference", "already_paid", parties)
        if transfer.reference in self._newest:
            return self._take("reference", transfer)
        for heir in self._owing.newest:
            if (heir.payer, heir.to, heir.amount) == (
                *parties,
                transfer.amount,
            ) and heir.reference not in self._paid:
                return self._take("reference", heir)
        return Match("reference", "carried_over", parties)

    def by_iban(self, row: BankRow) -> Match | None:
        return self._of_accounts("iban", row, self._by_iban.get(row.iban, set()))

    def by_name(self, row: BankRow) -> Match | None:
        return self._of_accounts("name", row, self._called(row))

    def by_part(self, row: BankRow) -> Match | None:
        """A player called Ona may be the bank's ONA KAZLAUSKIENĖ, if the amount is hers too."""
        words = frozenset(words_of(row.name))
        accounts = {it for name, called in self._by_name.items() if name < words for it in called}
        match = self._of_accounts("name", row, accounts, "part_of_name")
        return match if match and match.doubt in ("part_of_name", "already_paid") else None

    def _called(self, row: BankRow) -> set[str]:
        return self._by_name.get(frozenset(words_of(row.name)), set())

    def _of_accounts(
        self, by: MatchedBy, row: BankRow, accounts: set[str], doubt: Doubt | None = None
    ) -> Match | None:
        # The club's own account on a row is the statement's, and not the other party's.
        if not (accounts := accounts - {HOUSE}):
            return None
        theirs = [it for it in self._owing.newest if _other_party(it, row) in accounts]
        fitting = [it for it in theirs if it.amount == abs(row.amount)]
        unpaid = [it for it in fitting if it.reference not in self._paid]
        if unpaid:
            if len(unpaid) > 1:
                doubt = doubt or "ambiguous"
            elif row.date <= self._owing.too_early_until:
                doubt = doubt or "too_early"
            return self._take(by, unpaid[0], doubt)
        if fitting:
            return Match(by, "already_paid", (fitting[0].payer, fitting[0].to))
        if len(accounts) > 1 or len(theirs) > 1:
            return Match(by, "ambiguous")
        if theirs:
            return Match(by, "other_amount", (theirs[0].payer, theirs[0].to))
        [account] = accounts
        return Match(by, "no_transfer", (account, HOUSE) if row.amount > 0 else (HOUSE, account))

    def _take(self, by: MatchedBy, transfer: OrderedTransfer, doubt: Doubt | None = None) -> Match:
        if doubt != "too_early":
            self._paid.add(transfer.reference)
        return Match(by, doubt, (transfer.payer, transfer.to), transfer.reference)
