"""Compares payouts with what was owed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from msgspec import Struct

from kingas_tools.reconcile.owed import Owed
from kingas_tools.reconcile.payouts import Payout

Status = Literal["matches", "differs", "missing", "unknown", "paid_twice"]
STATUSES: tuple[Status, ...] = get_args(Status)


class Comparison(Struct):
    """In minor units. Without a `partija`, `owed` is from all those that no other item of the player names."""

    status: Status
    player: str | None
    name: str | None
    partija: str | None
    currency: str
    owed: int | None
    paid: int | None
    rows: list[int]
    detail: str | None = None


def match(payouts: Sequence[Payout], owed: Owed) -> list[Comparison]:
    items = []
    paid: dict[tuple[str, str], dict[str | None, list[Payout]]] = defaultdict(lambda: defaultdict(list))
    for payout in payouts:
        if payout.account is None:
            items.append(_unknown(payout, owed, "The ledger has no such player."))
        elif why := _why_unknown(payout, payout.account, owed):
            items.append(_unknown(payout, owed, why))
        else:
            paid[payout.account, payout.currency][payout.partija].append(payout)
    by_partija = any(payout.partija for payout in payouts)
    for (account, currency), amounts in owed.amounts.items():
        for partija, due, own in _pairs(amounts, paid[account, currency], by_partija):
            if own or due:
                sums, rows = [payout.amount for payout in own], [payout.row for payout in own]
                name, total = owed.names.get(account), sum(sums) if own else None
                items.append(
                    Comparison(_status(due, sums), account, name, partija, currency, due, total, rows)
                )
    return sorted(items, key=lambda item: (STATUSES.index(item.status), item.rows, item.name or ""))


def _pairs(
    amounts: dict[str, int], paid: dict[str | None, list[Payout]], by_partija: bool
) -> Iterator[tuple[str | None, int, list[Payout]]]:
    lump_sum = None in paid or not by_partija
    for partija, amount in amounts.items():
        if partija in paid or not lump_sum:
            yield partija, amount, paid.get(partija, [])
    if lump_sum:
        rest = sum(amount for partija, amount in amounts.items() if partija not in paid)
        yield None, rest, paid.get(None, [])


def _status(owed: int, paid: list[int]) -> Status:
    if not paid:
        return "missing"
    # Equal instalments that add up are not a double payment.
    if sum(paid) == owed:
        return "matches"
    repeated = {amount for amount, times in Counter(paid).items() if amount and times > 1}
    explained = sum(paid) - owed in repeated or owed in repeated or sum(set(paid)) == owed
    return "paid_twice" if repeated and explained else "differs"


def _why_unknown(payout: Payout, account: str, owed: Owed) -> str | None:
    own = owed.amounts.get((account, payout.currency), {})
    if payout.partija is None:
        return None if own else f"The player has no settlement in {payout.currency} in the period."
    if (currency := owed.currency_of.get(payout.partija)) is None:
        return "No such partija was settled in the period."
    if currency != payout.currency:
        return f"That partija was played for {currency}."
    return None if payout.partija in own else "The player did not play in that partija."


def _unknown(payout: Payout, owed: Owed, why: str) -> Comparison:
    name = owed.names.get(payout.account) if payout.account else payout.player
    # A row of zero is right for a member who did not play.
    status: Status = "matches" if payout.account and not payout.amount and not payout.partija else "unknown"
    return Comparison(
        status, payout.account, name, payout.partija, payout.currency, None, payout.amount, [payout.row], why
    )
