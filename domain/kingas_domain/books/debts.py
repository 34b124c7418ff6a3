"""Money runs between pairs. In a partija, one player owes another the difference of their totals times the stake."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise

from msgspec import field

from kingas_domain.books.ledger import Posting
from kingas_domain.values import Value


class Debt(Value, frozen=True):
    """`from` owes `to` this much, in minor units."""

    payer: str = field(name="from")
    to: str
    amount: int


def debts_in(postings: Sequence[Posting]) -> Iterator[Debt]:
    """What an entry adds to the debt of each pair of its accounts. The amount may be negative.

    A posting is the sum of its account's differences from the others, so two postings differ by the pair's
    difference times the number of postings. That holds for a payment too.
    """
    for one, other in combinations(sorted(postings, key=lambda it: it.account), 2):
        yield Debt(one.account, other.account, (other.amount - one.amount) // len(postings))


def owed_by(postings: Sequence[Posting], payer: str, to: str) -> int:
    return Debts(debts_in(postings)).between(payer, to)


class Debts:
    """Who owes whom. What two accounts owe each other is one sum."""

    def __init__(self, debts: Iterable[Debt] = ()) -> None:
        self._owed = Counter[tuple[str, str]]()
        self.add(debts)

    def add(self, debts: Iterable[Debt]) -> None:
        for debt in debts:
            self._owed[debt.payer, debt.to] += debt.amount
            self._owed[debt.to, debt.payer] -= debt.amount

    def between(self, payer: str, to: str) -> int:
        """Negative if it is `to` who owes."""
        return self._owed[payer, to]

    def listed(self) -> tuple[Debt, ...]:
        return _listed(self._owed)


class Circles:
    """Debts that have been set off against each other. Each account is owed as much in them as it owes."""

    def __init__(self, debts: Iterable[Debt] = ()) -> None:
        self._owed = Counter[tuple[str, str]]()
        for debt in debts:
            self._owed[debt.payer, debt.to] += debt.amount

    def reopen(self, debt: Debt) -> Iterator[Debt]:
        """Take out the circles that run through a debt, up to its amount, and give what was owed in them."""
        left = debt.amount
        while left and self._owed[debt.payer, debt.to] and (back := self._way(debt.to, debt.payer)):
            circle = list(pairwise([debt.payer, *back]))
            amount = min(left, *(self._owed[pair] for pair in circle))
            left -= amount
            for pair in circle:
                self._owed[pair] -= amount
                yield Debt(*pair, amount)

    def listed(self) -> tuple[Debt, ...]:
        return _listed(self._owed)

    def _way(self, start: str, end: str) -> list[str] | None:
        """The shortest chain of debts, and of several the first by ids."""
        creditors: dict[str, list[str]] = {}
        for debt in self.listed():
            creditors.setdefault(debt.payer, []).append(debt.to)
        ways, reached = {start: [start]}, [start]
        for account in reached:
            for creditor in creditors.get(account, ()):
                if creditor not in ways:
                    ways[creditor] = [*ways[account], creditor]
                    reached.append(creditor)
        return ways.get(end)


def _listed(owed: Counter[tuple[str, str]]) -> tuple[Debt, ...]:
    return tuple(Debt(*pair, amount) for pair, amount in sorted(owed.items()) if amount > 0)
