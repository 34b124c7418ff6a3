"""Deal 8: each suit is a row that grows both ways from its jack. The last seat with cards pays."""

from collections.abc import Iterator
from itertools import pairwise

from kingas_domain.cards import SUITS, Cards
from kingas_domain.errors import AgainstTheRules
from kingas_domain.games.deal import Charge, Deal
from kingas_domain.games.game import Game
from kingas_domain.terms import Rules

PRICE = 8
# The card that must be on the table before each card. Jacks need none.
NEEDS = {
    outer + suit: inner + suit
    for suit in SUITS
    for side in ("JQKA", "JT987")
    for inner, outer in pairwise(side)
}


class Rows(Game):
    name = "rows"
    has_passes = True

    def playable(self, deal: Deal) -> Cards:
        laid = {laid.card for laid in deal.table}
        return tuple([card for card in deal.hand if card not in NEEDS or NEEDS[card] in laid])

    def objection(self, deal: Deal) -> AgainstTheRules:
        return AgainstTheRules("does_not_fit", "Lay a jack, or the next card at either end of an open row.")

    def is_over(self, deal: Deal, rules: Rules) -> bool:
        return deal.false_pass is not None or deal.cards_left.count(0) == 3

    def charges(self, deal: Deal, rules: Rules, last_turn: int) -> Iterator[Charge]:
        if deal.false_pass is not None:
            yield Charge(deal.false_pass, -PRICE, "false_pass", last_turn)
        else:
            last_out = next(seat for seat, left in enumerate(deal.cards_left) if left)
            yield Charge(last_out, -PRICE, "last_out", last_turn)
