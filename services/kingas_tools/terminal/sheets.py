"""The score sheet and the settlement table."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from kingas_domain.games import GAMES
from kingas_domain.settlement.currencies import show_amount
from kingas_domain.settlement.results import Settlement, totals_of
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


def settlement_sheet(settlement: Settlement, names: Sequence[str]) -> Group:
    """The result table, then who wins, who loses and who pays whom."""
    currency = settlement.currency
    table = _sheet("", names)
    table.add_row("Total", *map(signed, settlement.totals))
    against_others = ([*row[:seat], *row[seat + 1 :]] for seat, row in enumerate(settlement.differences))
    table.add_row("Differences", *(" ".join(map(signed, row)) for row in against_others))
    table.add_row("Result", *map(signed, settlement.results), style="bold")
    if currency:
        amounts = ("+" * (amount > 0) + show_amount(amount, currency) for amount in settlement.amounts)
        table.add_row(currency, *amounts, style="bold")
    return Group(table, Text(), *_outcome(settlement, names))


def _outcome(settlement: Settlement, names: Sequence[str]) -> Iterator[Text]:
    if settlement.winners == settlement.losers:
        yield Text("All four are level.")
    else:
        for seats, verb in ((settlement.winners, "win"), (settlement.losers, "lose")):
            yield safe(f"{' and '.join(names[seat] for seat in seats)} {verb}{'s' * (len(seats) == 1)}.")
    if currency := settlement.currency:
        for transfer in settlement.transfers:
            amount = show_amount(transfer.amount, currency)
            yield safe(f"{names[transfer.payer]} pays {names[transfer.to]} {amount} {currency}.")
