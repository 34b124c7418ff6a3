"""From debts between pairs to the transfers that clear them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from msgspec.json import decode

from kingas_domain.books.debts import Debt, Debts
from kingas_domain.books.fewest import fewest_transfers
from kingas_domain.books.payments import HOUSE
from kingas_domain.club.events import SettlesWith


def transfers_for(debts: Sequence[Debt], settles_with: SettlesWith, netted: Collection[str]) -> list[Debt]:
    """Debts among the `netted` accounts may be passed on to others. Any other is paid between its own pair."""
    kept, balances = [], Counter[str]()
    for debt in without_circles(debts):
        if debt.payer in netted and debt.to in netted:
            balances.update({debt.payer: -debt.amount, debt.to: debt.amount})
        else:
            kept.append(debt)
    if settles_with == "house":
        owed = ((who, amount) for who, amount in sorted(balances.items()) if amount and who != HOUSE)
        return [
            Debt(HOUSE, who, amount) if amount > 0 else Debt(who, HOUSE, -amount) for who, amount in owed
        ] + kept
    return [Debt(*transfer) for transfer in fewest_transfers(balances)] + kept


def without_circles(debts: Iterable[Debt], account: str | None = None) -> list[Debt]:
    """Cancel as much as goes round in circles. No debt grows, and no balance changes.

    What is left is the cheapest flow that clears the balances along the debts. With an `account`, only its own
    debts are worked out.
    """
    # A node imports this module only to name it to a worker, and can do without the library.
    import networkx  # type: ignore[import-untyped]

    graph = networkx.DiGraph()
    for debt in debts:
        graph.add_edge(debt.payer, debt.to, capacity=debt.amount, weight=1)
    left = {(payer, to): amount for payer, to, amount in graph.edges(data="capacity")}
    for accounts in networkx.strongly_connected_components(graph):
        if len(accounts) > 1 and (account is None or account in accounts):
            # A set's order differs between processes, and the order decides between equally cheap flows.
            group = networkx.DiGraph(
                it for it in graph.edges(sorted(accounts), data=True) if it[1] in accounts
            )
            for who, data in group.nodes(data=True):
                data["demand"] = group.in_degree(who, "capacity") - group.out_degree(who, "capacity")
            _, flow = networkx.network_simplex(group)
            left |= {(payer, to): flow[payer][to] for payer, to in group.edges}
    return [
        Debt(*pair, amount) for pair, amount in sorted(left.items()) if amount and account in (None, *pair)
    ]


def transfers_by_currency(debts: bytes, account: str | None) -> list[tuple[Debt, str]]:
    """From JSON that has a list of debts for each currency."""
    return [
        (transfer, currency)
        for currency, some in sorted(decode(debts, type=dict[str, list[Debt]]).items())
        for transfer in without_circles(Debts(some).listed(), account)
    ]
