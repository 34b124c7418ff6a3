"""The score sheet and the settlement table."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from kingas_domain.games import GAMES
from kingas_domain.settlement.currencies import show_amount
from kingas_domain.settlement.results import Settlement, Transfer, totals_of
from kingas_domain.values import SEATS
from kingas_tools.terminal.text import WORDS, safe, signed


def _sheet(corner: str, names: Sequence[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    table.add_column(corner, overflow="fold")
    for name in names:
        # A figure that a narrow terminal cut short would read as another figure.
        table.add_column(safe(name), justify="right", overflow="fold")
    return table


def score_sheet(scores: Sequence[Sequence[int]], names: Sequence[str]) -> Table:
    table = _sheet("Deal", names)
    for number, row in enumerate(scores, start=1):
        table.add_row(f"{number:2} {WORDS.game(GAMES[number].name)}", *map(signed, row))
    table.add_row("   Total", *map(signed, totals_of(scores)), style="bold")
    return table


def settlement_sheet(settlement: Settlement, names: Sequence[str], *, netted: bool = False) -> Group:
    """The result table, then who wins, who loses and who owes whom.

    The books keep debts between pairs, so `netted` payments are only for a partija that no server has booked.
    """
    currency = settlement.currency
    table = _sheet("", names)
    table.add_row("Total", *map(signed, settlement.totals))
    against_others = ([*row[:seat], *row[seat + 1 :]] for seat, row in enumerate(settlement.differences))
    table.add_row("Differences", *(" ".join(map(signed, row)) for row in against_others))
    table.add_row("Result", *map(signed, settlement.results), style="bold")
    if currency:
        amounts = ("+" * (amount > 0) + show_amount(amount, currency) for amount in settlement.amounts)
        table.add_row(currency, *amounts, style="bold")
    return Group(table, Text(), *_outcome(settlement, names, netted))


def _outcome(settlement: Settlement, names: Sequence[str], netted: bool) -> Iterator[Text]:
    if settlement.winners == settlement.losers:
        yield Text("All four are level.")
    else:
        for seats, verb in ((settlement.winners, "win"), (settlement.losers, "lose")):
            yield safe(f"{' and '.join(names[seat] for seat in seats)} {verb}{'s' * (len(seats) == 1)}.")
    if currency := settlement.currency:
        verb, transfers = ("pays", settlement.transfers) if netted else ("owes", _debts(settlement.amounts))
        for it in transfers:
            yield safe(
                f"{names[it.payer]} {verb} {names[it.to]} {show_amount(it.amount, currency)} {currency}."
            )


def _debts(amounts: Sequence[int]) -> tuple[Transfer, ...]:
    pairs = (Transfer(a, b, (amounts[b] - amounts[a]) // len(SEATS)) for a, b in permutations(SEATS, 2))
    return tuple(it for it in pairs if it.amount > 0)
