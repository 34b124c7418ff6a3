"""Clearing balances in as few transfers as can be found.

A group whose balances sum to zero clears with one transfer fewer than it has parties, so the fewest transfers
come from the most such groups. Finding those is NP-hard, and is done exactly only for a few parties.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations

from kingas_domain.settlement.results import clearing

MOST_SEARCHED = 16


def fewest_transfers(balances: Mapping[str, int]) -> list[tuple[str, str, int]]:
    """(payer, payee, amount). The fewest possible if at most 16 parties remain beside those who cancel in pairs."""
    left = {party: amount for party, amount in sorted(balances.items()) if amount}
    # Some best answer always has the pairs. Taking threes is a guess, so it stops as soon as it can.
    groups = [*_take_groups(left, 2, leave=0), *_take_groups(left, 3, leave=MOST_SEARCHED)]
    groups += _most_groups(left) if len(left) <= MOST_SEARCHED else [left]
    return sorted(transfer for group in groups for transfer in clearing(group))


def _take_groups(left: dict[str, int], size: int, leave: int) -> Iterator[dict[str, int]]:
    """Move groups of this size out of `left`, while it has more than `leave` parties."""
    by_amount = defaultdict(list)
    for party, amount in left.items():
        by_amount[amount].append(party)
    for some in combinations(list(left), size - 1):
        if len(left) <= leave:
            return
        if all(party in left for party in some):
            fitting = by_amount.get(-sum(left[party] for party in some), ())
            if last := next((party for party in fitting if party in left and party not in some), None):
                yield {party: left.pop(party) for party in (*some, last)}


def _most_groups(balances: dict[str, int]) -> list[dict[str, int]]:
    parties, sums = list(balances), [0]
    for amount in balances.values():
        sums += [total + amount for total in sums]
    bits = [1 << place for place in range(len(parties))]
    # For each subset: the most times that the sum can be zero as its parties are taken away one by one.
    most = [0] * len(sums)
    for subset in range(1, len(sums)):
        most[subset] = max([most[subset ^ bit] for bit in bits if subset & bit]) + (not sums[subset])
    groups: list[dict[str, int]] = []
    subset = len(sums) - 1
    while subset:
        if not (sums[subset] and groups):
            groups.append({})
        _, bit = max((most[subset ^ bit], bit) for bit in bits if subset & bit)
        party = parties[bit.bit_length() - 1]
        groups[-1][party] = balances[party]
        subset ^= bit
    return groups
