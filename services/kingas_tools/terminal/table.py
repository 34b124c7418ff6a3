"""The card table, as one reader sees it."""

from collections.abc import Iterator, Sequence

from rich.console import Group
from rich.table import Table
from rich.text import Text

from kingas_domain.cards import RANKS, Laid
from kingas_domain.partija.view import DealView, View
from kingas_domain.values import SEATS
from kingas_tools.terminal.cards import show_card, show_cards, show_suit
from kingas_tools.terminal.text import WORDS, safe, seat_names, signed


def show_table(view: View) -> Group:
    """The deal, each seat with whatever cards the view holds, and what lies on the table."""
    names, deal = seat_names(view.seats, view.you), view.deal
    if deal is None:
        sitting = [name for name, seat in zip(names, view.seats, strict=True) if seat]
        return Group(safe(f"The table is {view.status}. Seated: {', '.join(sitting) or 'nobody'}."))
    heading = Text(f"Deal {deal.number} of 12: {WORDS.game(deal.game)}", "bold")
    return Group(heading, _seats(view, deal, names), *_middle(deal, names))


def _seats(view: View, deal: DealView, names: Sequence[str]) -> Table:
    table = Table(box=None, header_style="dim")
    for title in ("", "", "Cards", "Taken", "Total"):
        table.add_column(title, justify="right" if title in ("Taken", "Total") else "left", overflow="fold")
    for seat in SEATS:
        hand = deal.hands[seat] if deal.hands else deal.hand if seat == view.you else None
        table.add_row(
            ">" if seat == view.to_move else "",
            safe(
                names[seat]
                + " (dealer)" * (seat == deal.dealer)
                + " (away)" * (seat in view.away)
                + " (votes to end)" * (seat in view.votes)
            ),
            Text(" ".join("▒" * deal.cards_left[seat]), "dim") if hand is None else show_cards(hand),
            "" if deal.game == "rows" else str(deal.taken[seat]),
            signed(view.totals[seat]),
        )
    return table


def _laid(cards: Sequence[Laid], names: Sequence[str]) -> Text:
    return Text(", ").join(Text.assemble(safe(names[laid.seat]), " ", show_card(laid.card)) for laid in cards)


def _middle(deal: DealView, names: Sequence[str]) -> Iterator[Text]:
    if deal.trump:
        turned = Text.assemble(" (turned: ", show_cards(deal.turned), ")") if deal.turned else ""
        yield Text.assemble("Trump: ", show_suit(deal.trump), turned)
    if last := deal.last_trick:
        yield Text.assemble("Last trick: ", _laid(last.cards, names), safe(f"; {names[last.winner]} took it"))
    if deal.trick:
        yield Text.assemble("On the table: ", _laid(deal.trick, names))
    if deal.count:
        last_cards = _laid(deal.count.cards[-3:], names)
        yield Text.assemble(f"Count: {deal.count.total}", ", after " if last_cards else "", last_cards)
    if deal.rows:
        for suit in "SHDC":
            row = getattr(deal.rows, suit)
            ranks = RANKS[RANKS.index(row.low) : RANKS.index(row.high) + 1] if row else ""
            cards = show_cards(rank + suit for rank in ranks) if row else Text("not opened", "dim")
            yield Text.assemble("Row ", show_suit(suit), ": ", cards)
