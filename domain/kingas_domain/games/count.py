"""Deal 7: pips add up in one count, and the card that reaches a mark pays for it."""

from collections.abc import Iterator

from kingas_domain.cards import PACK, Card, Laid
from kingas_domain.games.deal import Charge, Deal
from kingas_domain.games.game import Game
from kingas_domain.terms import Rules
from kingas_domain.values import SEATS

PIPS = {card: {"A": 11, "T": 10, "K": 4, "Q": 3, "J": 2}.get(card[0], 0) for card in PACK}
MARKS = {25: 1, 50: 3, 75: 5, 100: 7}


def total(table: tuple[Laid, ...]) -> int:
    return sum([PIPS[laid.card] for laid in table])


def _marks_reached(deal: Deal) -> Iterator[Charge]:
    count, ahead = 0, list(MARKS)
    for turn, laid in enumerate(deal.table, start=deal.first_card_turn):
        count += PIPS[laid.card]
        while ahead and count >= ahead[0]:
            yield Charge(laid.seat, -MARKS[ahead.pop(0)], "mark", turn)


class Count(Game):
    name = "count"

    def count_with(self, deal: Deal, card: Card) -> int:
        return total(deal.table) + PIPS[card]

    def taken(self, deal: Deal) -> tuple[int, ...]:
        payers = [charge.seat for charge in _marks_reached(deal)]
        return tuple(map(payers.count, SEATS))

    def is_over(self, deal: Deal, rules: Rules) -> bool:
        return total(deal.table) >= 100

    def charges(self, deal: Deal, rules: Rules, last_turn: int) -> Iterator[Charge]:
        return _marks_reached(deal)
