"""Who the other party of a bank row is. Members type their own bank details, so those alone prove little."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from kingas_domain.books.bank_rows import BankRow, words_of
from kingas_domain.values import Value

Words = frozenset[str]


class Party(Value, frozen=True):
    """`names` are the player's own, and then that of their bank account."""

    account: str
    names: tuple[str, ...]
    iban: str | None


class Suspects(NamedTuple):
    """The accounts that a row may be of, and what makes that less than sure."""

    accounts: set[str]
    doubt: Literal["other_name", "ambiguous", "part_of_name"] | None = None


def _words(name: str) -> Words:
    return frozenset(words_of(name))


def _fits(name: Words, written: Words) -> bool:
    """A bank may add a surname, or cut a name to its initial."""
    spelled = {word for word in written if len(word) > 1}
    return bool(name and spelled) and (name <= written or spelled <= name)


class Parties:
    def __init__(self, parties: Sequence[Party]) -> None:
        self._names = {party.account: list(map(_words, party.names)) for party in parties}
        self._by_iban: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[Words, set[str]] = defaultdict(set)
        for party in parties:
            if party.iban:
                self._by_iban[party.iban].add(party.account)
            for name in filter(None, self._names[party.account]):
                self._by_name[name].add(party.account)

    def known(self, row: BankRow) -> set[str]:
        """Whoever has the row's IBAN or its whole name."""
        return self._by_iban.get(row.iban, set()) | self._by_name.get(_words(row.name), set())

    def by_iban(self, row: BankRow) -> Suspects:
        return self._weighed(self._by_iban.get(row.iban, set()), _words(row.name))

    def by_name(self, row: BankRow) -> Suspects:
        return self._weighed(self._by_name.get(written := _words(row.name), set()), written)

    def by_part(self, row: BankRow) -> Suspects:
        """A player called Ona may be the bank's ONA KAZLAUSKIENĖ."""
        written = _words(row.name)
        return Suspects(self._named_within(written) - self._by_name.get(written, set()), "part_of_name")

    def _named_within(self, written: Words) -> set[str]:
        return {account for name, called in self._by_name.items() if name <= written for account in called}

    def _weighed(self, claimants: set[str], written: Words) -> Suspects:
        if claimants and written:
            fitting = {it for it in claimants if any(_fits(name, written) for name in self._names[it])}
            # The club knows a member by their own name, and has never seen the one on their bank account.
            vouched = {it for it in fitting if _fits(self._names[it][0], written)}
            named = self._by_name.get(written, set()) if vouched else self._named_within(written)
            if rivals := named - claimants:
                return Suspects(vouched or rivals, "other_name")
            if not fitting:
                return Suspects(claimants, "other_name")
            claimants = vouched or fitting
        return Suspects(claimants, "ambiguous" if len(claimants) > 1 else None)
