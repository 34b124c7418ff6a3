"""What deals 1 to 6 share: each thing taken has a price."""

from collections.abc import Iterator

from kingas_domain.cards import Card
from kingas_domain.games.deal import Charge, Deal, Reason, Trick
from kingas_domain.games.tricks import TrickGame
from kingas_domain.terms import Rules

SWEEP = 8


class PenaltyGame(TrickGame):
    reason: Reason
    price: int
    penalty_cards: frozenset[Card] = frozenset()
    doubles_and_sweeps = True
    last_trick_rule_applies = True

    def counted(self, trick: Trick, index: int) -> list[int]:
        return [place for place, laid in enumerate(trick.cards) if laid.card in self.penalty_cards]

    def charges(self, deal: Deal, rules: Rules, last_turn: int) -> Iterator[Charge]:
        takers = [seat for seat, taken in enumerate(deal.taken) if taken]
        if self.doubles_and_sweeps and len(takers) == 1:
            yield Charge(takers[0], SWEEP, "sweep", last_turn)
            return
        price = 2 * self.price if self.doubles_and_sweeps and len(takers) < 4 else self.price
        for index, trick in enumerate(deal.tricks):
            for place in self.counted(trick, index):
                yield Charge(trick.winner, -price, self.reason, deal.turn_of(index, place))
        if rules.last_trick_penalty and self.last_trick_rule_applies:
            yield Charge(deal.tricks[-1].winner, -1, "last_trick", last_turn)
