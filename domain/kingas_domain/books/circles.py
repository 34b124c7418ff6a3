"""Who may be told to pay whom: only those whom money has linked, directly or through other players."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from kingas_domain.books.payments import HOUSE


def circles(balances: Mapping[str, int], links: Iterable[Sequence[str]]) -> Iterator[dict[str, int]]:
    """Split one currency's balances into groups that each sum to zero. A link is the accounts of an entry.

    The house deals with everybody, so it links nobody. Each group has its own share of the house's balance.
    """
    neighbours: dict[str, set[str]] = {}
    for link in links:
        players = set(link) - {HOUSE}
        for player in players:
            neighbours.setdefault(player, set()).update(players)
    seen = {HOUSE}
    for first in sorted(balances):
        if first not in seen:
            seen.add(first)
            members = [first]
            for member in members:
                met = neighbours.get(member, set()) - seen
                seen |= met
                members += met
            circle = {member: balances[member] for member in members if member in balances}
            yield circle | {HOUSE: -sum(circle.values())}
