"""From totals to results, money and who pays whom."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from msgspec import field

from kingas_domain.settlement.events import PartijaSettled
from kingas_domain.terms import Stake
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import SEATS, ZEROS, BySeat, Seat, Value

Party = TypeVar("Party", int, str)


class Transfer(Value, frozen=True):
    """A payment from one seat to another, in minor units."""

    payer: Seat = field(name="from")
    to: Seat
    amount: int


class Settlement(Value, frozen=True):
    """The result table. Without a stake, `amounts` are zeros and `currency` is null.

    `transfers` are netted, for cash at the table. Do not ask players to pay by them: a server's books keep each
    pair's `differences` times the stake.
    """

    revision: int
    totals: BySeat[int]
    winners: tuple[Seat, ...]
    losers: tuple[Seat, ...]
    differences: BySeat[BySeat[int]]
    results: BySeat[int]
    amounts: BySeat[int]
    currency: str | None
    transfers: tuple[Transfer, ...]
    contestable_until: Timestamp
    open_disputes: int


def totals_of(scores: Sequence[Sequence[int]]) -> tuple[int, ...]:
    return tuple(map(sum, zip(*scores, strict=True))) or ZEROS


def differences_of(totals: Sequence[int]) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(own - other for other in totals) for own in totals)


def settle(revision: int, totals: tuple[int, ...], stake: Stake | None, until: Timestamp) -> PartijaSettled:
    results = tuple(map(sum, differences_of(totals)))
    amounts = tuple(result * stake.per_point for result in results) if stake else ZEROS
    return PartijaSettled(revision, totals, results, amounts, stake.currency if stake else None, until)


def clearing(balances: Mapping[Party, int]) -> list[tuple[Party, Party, int]]:
    """Payments (payer, payee, amount) that clear balances which sum to zero: fewer than there are parties."""
    owing = sorted(((-amount, party) for party, amount in balances.items() if amount < 0), reverse=True)
    owed: dict[int, list[Party]] = {}
    for party, amount in sorted(balances.items()):
        if amount > 0:
            owed.setdefault(amount, []).append(party)
    # A debt that equals a claim clears two parties with one payment.
    payments, debts = [], []
    for debt, payer in owing:
        if owed.get(debt):
            payments.append((payer, owed[debt].pop(0), debt))
        else:
            debts.append((debt, payer))
    claims = sorted((amount, party) for amount, parties in owed.items() for party in parties)
    for debt, payer in debts:
        while debt and claims:
            claim, payee = claims.pop()
            paid = min(debt, claim)
            payments.append((payer, payee, paid))
            debt -= paid
            if claim > paid:
                claims.append((claim - paid, payee))
    return payments


def settlement_table(settled: PartijaSettled, open_disputes: int) -> Settlement:
    totals = settled.totals
    return Settlement(
        revision=settled.revision,
        totals=totals,
        winners=tuple(seat for seat in SEATS if totals[seat] == max(totals)),
        losers=tuple(seat for seat in SEATS if totals[seat] == min(totals)),
        differences=differences_of(totals),
        results=settled.results,
        amounts=settled.amounts,
        currency=settled.currency,
        transfers=tuple(Transfer(*payment) for payment in clearing(dict(enumerate(settled.amounts)))),
        contestable_until=settled.contestable_until,
        open_disputes=open_disputes,
    )
